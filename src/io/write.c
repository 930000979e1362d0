/* Writes a picture or an array in the format that a path's extension names. */
#include "io/io.h"

#include "io/fit.h"
#include "io/npy.h"
#include "io/output.h"

#include <stdlib.h>

enum { DEFAULT_QUALITY = 95 };

static const io_write_options defaults = {0};

bool io_path_is_array(const char *path)
{
    return io_has_extension(path, "npy");
}

/* *format is null for .npy. */
static texfft_status choose_format(const char *path, const io_write_options *options,
                                   const io_format **format)
{
    *format = NULL;
    if (!io_path_is_array(path))
        TF_TRY(io_format_of_path(path, format));
    const int depth = options->depth;
    if (options->quality < 0 || options->quality > 100)
        return IO_REFUSE("the quality must be from 1 to 100, not %d", options->quality);
    if (depth == 0)
        return TEXFFT_OK;
    if (depth != 8 && depth != 16 && depth != 32)
        return IO_REFUSE("the depth must be 8, 16 or 32, not %d", depth);
    const unsigned needed = depth == 8 ? IO_HAS_8 : depth == 16 ? IO_HAS_16 : IO_HAS_FLOAT;
    if (!(needed & (*format ? (*format)->capabilities : IO_HAS_FLOAT)))
        return IO_REFUSE("%s cannot be written with a depth of %d bits, but TIFF can",
                         *format ? (*format)->name : ".npy", depth);
    return TEXFFT_OK;
}

texfft_status io_check_format(const char *path, const io_write_options *options)
{
    const io_format *format = NULL;
    return io_name_failure(path, choose_format(path, options ? options : &defaults, &format));
}

io_sample io_stored_sample(const io_picture *picture, const char *path,
                           const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    if (choose_format(path, options, &format) != TEXFFT_OK || !format)
        return IO_FLOAT32;
    return io_sample_for_encoding(io_choose_encoding(picture, format, options->depth),
                                  TEXFFT_SINGLE);
}

static void warn_of_depth(const io_metadata *source, const io_format *format, const io_sink *sink)
{
    const io_encoding stored = sink->encoding;
    if (stored.bits < source->bits || (source->floating && !stored.floating))
        io_warn(sink->warnings, "%s cannot hold %d-bit%s samples, so the depth fell to %d bits",
                format->name, source->bits, source->floating ? " floating-point" : "", stored.bits);
}

static texfft_status write_picture(const io_picture *picture, const char *path,
                                   const io_format *format, const io_write_options *options)
{
    io_output output;
    TF_TRY(io_output_open(&output, path));
    const io_sink sink = {.stream = output.stream,
                          .encoding = io_choose_encoding(picture, format, options->depth),
                          .quality = options->quality ? options->quality : DEFAULT_QUALITY,
                          .warnings = options->warnings};
    if (!options->depth)
        warn_of_depth(&picture->metadata, format, &sink);

    io_picture fitted;
    texfft_status status = io_fit(&fitted, picture, format, &sink);
    if (status == TEXFFT_OK)
        status = format->write(&fitted, &sink);
    if (fitted.data != picture->data)
        free(fitted.data);
    /* After a failed write, committing gives the system's cause and not the library's symptom. */
    if (status == TEXFFT_OK || ferror(output.stream))
        return io_output_commit(&output);
    io_output_abandon(&output);
    return io_name_failure(path, status);
}

texfft_status io_picture_write(const io_picture *picture, const char *path,
                               const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    TF_TRY(io_name_failure(path, choose_format(path, options, &format)));
    if (format)
        return write_picture(picture, path, format, options);
    io_output output;
    TF_TRY(io_output_open(&output, path));
    io_npy_write_picture(picture, output.stream);
    return io_output_commit(&output);
}

texfft_status io_array_write(io_array *array, const char *path, const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    TF_TRY(io_name_failure(path, choose_format(path, options, &format)));
    if (!format) {
        io_output output;
        TF_TRY(io_output_open(&output, path));
        io_npy_write(array, output.stream);
        return io_output_commit(&output);
    }
    io_picture picture;
    TF_TRY(io_name_failure(path, io_picture_from_array(&picture, array)));
    /* Doubles that the file will not keep would only crowd the encoder's own copy. */
    texfft_status status = TEXFFT_OK;
    if (io_choose_encoding(&picture, format, options->depth).bits < 64)
        status = io_picture_convert(&picture, IO_FLOAT32);
    if (status == TEXFFT_OK)
        status = write_picture(&picture, path, format, options);
    io_picture_free(&picture);
    return status;
}
