/* Writes a picture or an array in the format that a path's extension names. */
#include "io/io.h"

#include "io/encoding.h"
#include "io/fit.h"
#include "io/npy.h"
#include "io/output.h"
#include "io/values.h"

#include <stdlib.h>

enum { DEFAULT_QUALITY = 95 };

/* No photograph gets this far from 0..1 by being filtered. */
enum { BEYOND_ANY_PHOTOGRAPH = 16 };

static const io_write_options defaults = {0};

bool io_path_is_array(const char *path)
{
    return io_has_extension(path, "npy");
}

static texfft_status choose_format(const char *path, const io_write_options *options,
                                   const io_format **format)
{
    TF_TRY(io_format_of_path(path, format));
    const int depth = options->depth;
    if (options->quality < 0 || options->quality > 100)
        return IO_REFUSE("the quality must be from 1 to 100, not %d", options->quality);
    if (depth == 0)
        return TEXFFT_OK;
    if (depth != 8 && depth != 16 && depth != 32)
        return IO_REFUSE("the depth must be 8, 16 or 32, not %d", depth);
    const unsigned needed = depth == 8 ? IO_HAS_8 : depth == 16 ? IO_HAS_16 : IO_HAS_FLOAT;
    if (!(needed & (*format)->capabilities))
        return IO_REFUSE("%s cannot be written with a depth of %d bits, but TIFF can",
                         (*format)->name, depth);
    return TEXFFT_OK;
}

texfft_status io_check_format(const char *path, const io_write_options *options)
{
    const io_format *format = NULL;
    return io_name_failure(path, choose_format(path, options ? options : &defaults, &format));
}

static io_encoding choose_type(const io_picture *picture, const io_format *format, int depth)
{
    if (format != &io_npy)
        return io_choose_type(picture, format, depth);
    return (io_encoding){.bits = picture->sample == IO_FLOAT64 && !depth ? 64 : 32,
                         .floating = true};
}

io_sample io_stored_sample(const io_picture *picture, const char *path,
                           const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    const io_sample floats = picture->sample == IO_FLOAT64 ? IO_FLOAT64 : IO_FLOAT32;
    const io_metadata *source = &picture->metadata;
    if (source->measured || source->floating || source->has_no_data ||
        choose_format(path, options, &format) != TEXFFT_OK)
        return floats;
    const io_sample stored =
        io_sample_for_encoding(choose_type(picture, format, options->depth), TEXFFT_SINGLE);
    return io_is_float(stored) ? floats : stored;
}

static bool gets_mark(const char *path, const io_write_options *options)
{
    return !options->whole || !io_file_is_original(path);
}

/* All that is decided without looking at the samples. */
static texfft_status plan(const io_picture *picture, const char *path,
                          const io_write_options *options, const io_format **format, io_sink *sink,
                          io_picture *fitted)
{
    *sink = (io_sink){.path = path, .options = options ? *options : defaults};
    TF_TRY(choose_format(path, &sink->options, format));
    sink->options.quality = sink->options.quality ? sink->options.quality : DEFAULT_QUALITY;
    sink->encoding = choose_type(picture, *format, sink->options.depth);
    /* An array is asked for to get at the numbers, so what else it lacks is no news. */
    if (*format == &io_npy)
        sink->options.warnings = NULL;
    TF_TRY(io_check_depth(picture, *format, sink));
    return io_fit_fields(fitted, picture, *format, sink);
}

texfft_status io_check_whole(const io_picture *picture, const char *path,
                             const io_write_options *options)
{
    io_write_options strict = options ? *options : defaults;
    strict.whole = true;
    strict.warnings = NULL;
    const io_format *format = NULL;
    io_sink sink;
    io_picture fitted;
    return io_name_failure(path, plan(picture, path, &strict, &format, &sink, &fitted));
}

/* After a failed write, committing gives the system's cause and not the library's symptom. */
static texfft_status close_output(io_output *output, const char *path, texfft_status status)
{
    if (status == TEXFFT_OK || ferror(output->stream))
        return io_output_commit(output);
    io_output_abandon(output);
    return io_name_failure(path, status);
}

texfft_status io_picture_write(const io_picture *picture, const char *path,
                               const io_write_options *options)
{
    const io_format *format = NULL;
    io_sink sink;
    io_picture fitted;
    TF_TRY(io_name_failure(path, plan(picture, path, options, &format, &sink, &fitted)));
    TF_TRY(io_name_failure(path, io_settle_encoding(&sink, picture, format)));
    io_output output;
    TF_TRY(io_output_open(&output, path));
    sink.stream = output.stream;
    sink.marked = gets_mark(path, &sink.options);
    texfft_status status = io_fit_samples(&fitted, picture, format, &sink);
    if (status == TEXFFT_OK)
        status = format->write(&fitted, &sink);
    if (fitted.data != picture->data)
        free(fitted.data);
    return close_output(&output, path, status);
}

texfft_status io_picture_write_unchanged(const io_picture *picture, const char *source,
                                         const char *path, const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    TF_TRY(io_name_failure(path, choose_format(path, options, &format)));
    io_source original = {0};
    const bool same_quality = options->quality == 0 || options->quality == DEFAULT_QUALITY;
    if (format != &io_jpeg || !same_quality || !io_open_again(&original, source) ||
        !io_jpeg.recognise(&original)) {
        io_input_close(&original.input);
        return io_picture_write(picture, path, options);
    }
    io_output output;
    texfft_status status = io_output_open(&output, path);
    if (status == TEXFFT_OK)
        status = close_output(&output, path,
                              io_jpeg_copy(&original, gets_mark(path, options), output.stream));
    io_input_close(&original.input);
    return status;
}

static void set_values(io_picture *picture, const io_write_options *options)
{
    io_metadata *metadata = &picture->metadata;
    if (options->values == IO_VALUES_AUTO) {
        const io_range range = io_picture_range(picture);
        metadata->measured = fmax(-range.least, range.most) > BEYOND_ANY_PHOTOGRAPH;
    } else if (options->values == IO_VALUES_COUNTS) {
        metadata->measured = true;
        metadata->full_scale = options->depth == 16 ? UINT16_MAX : UINT8_MAX;
    }
}

texfft_status io_array_write(io_array *array, const char *path, const io_write_options *options)
{
    const io_format *format = NULL;
    options = options ? options : &defaults;
    TF_TRY(io_name_failure(path, choose_format(path, options, &format)));
    if (format == &io_npy) {
        io_output output;
        TF_TRY(io_output_open(&output, path));
        io_npy_write(array, output.stream);
        return io_output_commit(&output);
    }
    io_picture picture;
    TF_TRY(io_name_failure(path, io_picture_from_array(&picture, array)));
    set_values(&picture, options);
    /* Doubles that the file will not keep would only crowd the encoder's own copy. */
    texfft_status status = TEXFFT_OK;
    if (!picture.metadata.measured && io_choose_type(&picture, format, options->depth).bits < 64)
        status = io_picture_convert(&picture, IO_FLOAT32);
    if (status == TEXFFT_OK)
        status = io_picture_write(&picture, path, options);
    io_picture_free(&picture);
    return status;
}
