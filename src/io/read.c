/* Reads any file as a picture or as an array. */
#include "io/io.h"

#include "io/finite.h"
#include "io/fit.h"
#include "io/gzip.h"
#include "io/input.h"
#include "io/npy.h"

#include <sys/stat.h>

/* What a file holds: one of the two is zeroed. */
typedef struct content {
    bool for_array;
    io_picture picture;
    io_array array;
} content;

static io_read_options with_defaults(const io_read_options *options)
{
    io_read_options full = options ? *options : (io_read_options){0};
    if (full.max_pixels == 0)
        full.max_pixels = IO_DEFAULT_MAX_PIXELS;
    return full;
}

/* Undoes the offset of narrow signed integers. */
static texfft_status restore_zero(io_picture *picture, texfft_precision precision)
{
    io_metadata *metadata = &picture->metadata;
    if (!metadata->is_signed || metadata->bits > IO_WIDEST_OFFSET_BITS)
        return TEXFFT_OK;
    TF_TRY(io_picture_convert(picture, io_float_sample(precision)));
    const double half = ldexp(1, metadata->bits - 1);
    for (size_t i = 0, count = io_picture_samples(picture); i < count; i++) {
        const double code = rint(io_load(picture->data, picture->sample, i) * (2 * half - 1));
        io_store(picture->data, picture->sample, i, (code - half) / fmax(half - 1, 1));
    }
    metadata->bits = 32;
    metadata->floating = true;
    metadata->is_signed = false;
    return TEXFFT_OK;
}

static texfft_status decode_plain(content *found, io_input input, const io_read_options *options)
{
    const io_source source = {input.bytes, input.size, with_defaults(options), found->for_array,
                              input};
    if (io_npy_recognise(&source)) {
        TF_TRY(io_npy_read(&found->array, &source));
        return io_make_array_finite(&found->array, &source.options);
    }
    const io_format *format = NULL;
    io_picture *picture = &found->picture;
    TF_TRY(io_format_of_content(&source, &format));
    TF_TRY(format->read(picture, &source));
    io_input_release(&input);
    TF_TRY(io_make_picture_finite(picture, &source.options));
    if (source.options.rgb && picture->colour == IO_CMYK)
        TF_TRY(io_cmyk_to_rgb(picture));
    return source.options.keep_zero ? restore_zero(picture, source.options.precision) : TEXFFT_OK;
}

static texfft_status decode(content *found, io_input input, const io_read_options *options)
{
    if (!io_is_gzip(&input))
        return decode_plain(found, input, options);
    io_input plain;
    texfft_status status = io_gunzip(&plain, &input, with_defaults(options).max_pixels);
    if (status == TEXFFT_OK)
        status = decode_plain(found, plain, options);
    io_input_close(&plain);
    return status;
}

static texfft_status load(content *found, const char *path, const io_read_options *options)
{
    io_input input;
    TF_TRY(io_input_open(&input, path));
    const texfft_status status = decode(found, input, options);
    io_input_close(&input);
    return status;
}

static texfft_status take_picture(io_picture *picture, content *found,
                                  const io_read_options *options)
{
    io_array *array = &found->array;
    if (!array->data) {
        *picture = found->picture;
        found->picture = (io_picture){0};
        return TEXFFT_OK;
    }
    if (array->is_complex)
        return IO_REFUSE("the array is complex, and a picture must be real");
    if (io_array_may_be_colour(array))
        return IO_REFUSE("the array's shape (%zu, %zu, %zu) may be a colour picture with its "
                         "channels last; save it with numpy.moveaxis(a, -1, 0)",
                         array->shape.size[0], array->shape.size[1], array->shape.size[2]);
    const size_t *size = array->shape.size;
    if (array->shape.rank == 3 && size[2] <= 2 && size[0] > 4)
        io_warn(with_defaults(options).warnings,
                "the shape (%zu, %zu, %zu) is taken as pages, rows and columns; channels belong "
                "before the rows",
                size[0], size[1], size[2]);
    return io_picture_from_array(picture, array);
}

static texfft_status take_array(io_array *array, content *found, const io_read_options *options)
{
    if (!found->array.data)
        return io_array_from_picture(array, &found->picture, with_defaults(options).precision);
    *array = found->array;
    found->array = (io_array){0};
    return TEXFFT_OK;
}

static texfft_status finish(content *found, const char *name, texfft_status status)
{
    io_picture_free(&found->picture);
    io_array_free(&found->array);
    return io_name_failure(name, status);
}

texfft_status io_picture_read(io_picture *picture, const char *path, const io_read_options *options)
{
    content found = {0};
    *picture = (io_picture){0};
    const texfft_status status = load(&found, path, options);
    return finish(&found, path, status ? status : take_picture(picture, &found, options));
}

texfft_status io_array_read(io_array *array, const char *path, const io_read_options *options)
{
    content found = {.for_array = true};
    *array = (io_array){0};
    const texfft_status status = load(&found, path, options);
    return finish(&found, path, status ? status : take_array(array, &found, options));
}

texfft_status io_picture_decode(io_picture *picture, const void *bytes, size_t size,
                                const char *name, const io_read_options *options)
{
    content found = {0};
    *picture = (io_picture){0};
    const texfft_status status = decode(&found, (io_input){.bytes = bytes, .size = size}, options);
    return finish(&found, name, status ? status : take_picture(picture, &found, options));
}

texfft_status io_array_decode(io_array *array, const void *bytes, size_t size, const char *name,
                              const io_read_options *options)
{
    content found = {.for_array = true};
    *array = (io_array){0};
    const texfft_status status = decode(&found, (io_input){.bytes = bytes, .size = size}, options);
    return finish(&found, name, status ? status : take_array(array, &found, options));
}

bool io_file_is_array(const char *path)
{
    /* Looking into a pipe would take its first bytes away from the reader. */
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    unsigned char start[8];
    const io_source source = {.bytes = start, .size = fread(start, 1, sizeof start, file)};
    fclose(file);
    return io_npy_recognise(&source);
}
