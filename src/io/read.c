/* Reads any file as a picture or as an array. */
#include "io/io.h"

#include "io/finite.h"
#include "io/fit.h"
#include "io/gzip.h"
#include "io/input.h"
#include "io/npy.h"
#include "io/order.h"
#include "io/values.h"

#include <string.h>
#include <sys/stat.h>

/* What is wanted of a file. One of the two stays zeroed. */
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

/* As (H, W, 3) does, which is how Python holds a colour picture. */
static bool ends_in_short_axis(const io_shape *shape)
{
    const size_t *end = shape->size + shape->rank;
    return shape->rank >= 3 && end[-1] <= 4 && (end[-2] > 4 || end[-3] > 4) && end[-2] > end[-1];
}

static texfft_status name_array(io_array *array, const char *layout)
{
    io_axes axes = io_guess_axes(&array->shape);
    TF_TRY(io_name_axes(&axes, layout));
    memcpy(array->names, axes.names, sizeof array->names);
    return TEXFFT_OK;
}

/* An array's numbers are counts, unless --values says that its integers are a photograph's. */
static void describe_array(io_picture *picture, const io_encoding *stored, io_values values)
{
    io_metadata *metadata = &picture->metadata;
    metadata->bits = stored->bits;
    metadata->floating = stored->floating;
    metadata->is_signed = stored->is_signed;
    metadata->measured = values != IO_VALUES_UNIT;
    if (metadata->measured || stored->floating)
        return;
    for (size_t i = 0, count = io_picture_samples(picture); i < count; i++)
        io_store(picture->data, picture->sample, i,
                 io_unapply(io_fraction_scale(stored), io_load(picture->data, picture->sample, i)));
}

static texfft_status decode_array(content *found, const io_source *source)
{
    io_array *array = &found->array;
    const io_read_options *options = &source->options;
    io_encoding stored;
    TF_TRY(io_npy_read(array, &stored, source));
    if (options->layout)
        TF_TRY(name_array(array, options->layout));
    if (found->for_array)
        return io_make_array_finite(array, options);
    if (array->is_complex)
        return IO_REFUSE("the array is complex, and a picture must be real");
    if (!options->layout && ends_in_short_axis(&array->shape))
        return IO_REFUSE("its last axis, of length %zu, may be columns or channels; say which with "
                         "--layout, such as --layout %sYXC for a picture with its channels last",
                         array->shape.size[array->shape.rank - 1],
                         array->shape.rank > 3 ? "T" : "");
    TF_TRY(io_picture_from_array(&found->picture, array));
    describe_array(&found->picture, &stored, options->values);
    TF_TRY(io_finish_values(&found->picture, source));
    return io_make_picture_finite(&found->picture, options);
}

static texfft_status decode_plain(content *found, io_input input, const io_read_options *options)
{
    const io_source source = {input.bytes, input.size, with_defaults(options), found->for_array,
                              input};
    const io_format *format = NULL;
    TF_TRY(io_format_of_content(&source, &format));
    if (format == &io_npy)
        return decode_array(found, &source);
    io_picture *picture = &found->picture;
    options = &source.options;
    TF_TRY(format->read(picture, &source));
    io_input_release(&input);
    TF_TRY(io_finish_values(picture, &source));
    if (options->layout)
        TF_TRY(io_picture_set_layout(picture, options->layout));
    TF_TRY(io_make_picture_finite(picture, options));
    if (options->rgb && picture->colour == IO_CMYK)
        TF_TRY(io_cmyk_to_rgb(picture));
    if (!found->for_array)
        return TEXFFT_OK;
    /* Nothing in a .npy file could tell the inverse transform a short axis of pages from colours.
     */
    if (format == &io_tiff && !options->layout)
        TF_TRY(io_picture_join_pages(picture));
    return io_array_from_picture(
        &found->array, picture, picture->sample == IO_FLOAT64 ? TEXFFT_DOUBLE : options->precision);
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

/* Hands over what was found, or frees it. `picture` or `array` is null. */
static texfft_status finish(content *found, io_picture *picture, io_array *array, const char *name,
                            texfft_status status)
{
    if (status != TEXFFT_OK) {
        io_picture_free(&found->picture);
        io_array_free(&found->array);
    }
    if (picture)
        *picture = found->picture;
    if (array)
        *array = found->array;
    return io_name_failure(name, status);
}

texfft_status io_picture_read(io_picture *picture, const char *path, const io_read_options *options)
{
    content found = {0};
    return finish(&found, picture, NULL, path, load(&found, path, options));
}

texfft_status io_array_read(io_array *array, const char *path, const io_read_options *options)
{
    content found = {.for_array = true};
    return finish(&found, NULL, array, path, load(&found, path, options));
}

texfft_status io_picture_decode(io_picture *picture, const void *bytes, size_t size,
                                const char *name, const io_read_options *options)
{
    content found = {0};
    return finish(&found, picture, NULL, name,
                  decode(&found, (io_input){.bytes = bytes, .size = size}, options));
}

texfft_status io_array_decode(io_array *array, const void *bytes, size_t size, const char *name,
                              const io_read_options *options)
{
    content found = {.for_array = true};
    return finish(&found, NULL, array, name,
                  decode(&found, (io_input){.bytes = bytes, .size = size}, options));
}

bool io_file_is_original(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0)
        return false;
    io_source source;
    const io_format *format = NULL;
    const bool marked = io_open_again(&source, path) &&
                        io_format_of_content(&source, &format) == TEXFFT_OK && format->is_marked &&
                        format->is_marked(&source);
    io_input_close(&source.input);
    return !marked;
}

bool io_file_is_array(const char *path)
{
    io_source source;
    const bool is_array = io_open_again(&source, path) && io_npy.recognise(&source);
    io_input_close(&source.input);
    return is_array;
}
