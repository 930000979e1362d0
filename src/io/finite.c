/* Counts and replaces NaN and infinite samples. */
#include "io/finite.h"

#include "io/bytes.h"
#include "io/format.h"

/* Numbers in the order [page][pixel][channel]. A complex array has two channels. */
typedef struct planes {
    void *data;
    io_sample sample;
    size_t pages, pixels, channels;
    bool is_complex, declared; /* The file has a no-data value, which is NaN by now. */
} planes;

static size_t count_bad(const planes *all)
{
    const size_t count = all->pages * all->pixels * all->channels;
    size_t bad = 0;
    if (all->is_complex)
        for (size_t i = 0; i < count; i += 2)
            bad += !isfinite(io_load(all->data, all->sample, i)) ||
                   !isfinite(io_load(all->data, all->sample, i + 1));
    else if (io_is_float(all->sample))
        for (size_t i = 0; i < count; i++)
            bad += isfinite(io_load(all->data, all->sample, i)) ? 0 : 1;
    return bad;
}

/* Zero for a plane with no finite sample. */
static double finite_mean(io_run plane, size_t count)
{
    long double sum = 0;
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = io_load(plane.data, plane.sample, plane.start + i * plane.stride);
        if (isfinite(value)) {
            sum += value;
            finite++;
        }
    }
    return finite ? (double)(sum / finite) : 0;
}

static void fill(io_run plane, size_t count, double value)
{
    for (size_t i = 0, at = plane.start; i < count; i++, at += plane.stride)
        if (!isfinite(io_load(plane.data, plane.sample, at)))
            io_store(plane.data, plane.sample, at, value);
}

static texfft_status make_finite(const planes *all, const io_read_options *options)
{
    const size_t bad = count_bad(all);
    const char *plural = bad == 1 ? "" : "s";
    const char *kind = all->declared ? "NaN or no-data" : "NaN or infinite";
    if (bad == 0)
        return TEXFFT_OK;
    if (options->keep_nan) {
        fill((io_run){.data = all->data, .sample = all->sample, .stride = 1},
             all->pages * all->pixels * all->channels, NAN);
        return TEXFFT_OK;
    }
    if (!options->fill_nan)
        return IO_REFUSE("it has %zu %s sample%s, which --fill-nan replaces "
                         "and --keep-nan leaves missing",
                         bad, kind, plural);
    if (options->has_fill_value && all->sample == IO_FLOAT32 &&
        !isfinite((float)options->fill_value))
        return IO_REFUSE("the value of --fill-nan is beyond single precision");
    for (size_t page = 0; page < all->pages; page++)
        for (size_t channel = 0; channel < all->channels; channel++) {
            const io_run plane = {.data = all->data,
                                  .sample = all->sample,
                                  .start = page * all->pixels * all->channels + channel,
                                  .stride = all->channels};
            const double given = all->is_complex && channel == 1 ? 0 : options->fill_value;
            fill(plane, all->pixels,
                 options->has_fill_value ? given : finite_mean(plane, all->pixels));
        }
    io_warn(options->warnings, "replaced %zu %s sample%s", bad, kind, plural);
    return TEXFFT_OK;
}

texfft_status io_make_picture_finite(io_picture *picture, const io_read_options *options)
{
    return make_finite(&(planes){picture->data, picture->sample, picture->pages,
                                 picture->width * picture->height, picture->channels, false,
                                 picture->metadata.has_no_data},
                       options);
}

texfft_status io_make_array_finite(io_array *array, const io_read_options *options)
{
    const io_shape *shape = &array->shape;
    const size_t pixels =
        shape->size[shape->rank - 1] * (shape->rank > 1 ? shape->size[shape->rank - 2] : 1);
    return make_finite(&(planes){array->data, io_float_sample(array->precision),
                                 io_shape_count(shape) / pixels, pixels, array->is_complex ? 2 : 1,
                                 array->is_complex, false},
                       options);
}

double io_largest_magnitude(const float *values, size_t count)
{
    /* Without their signs, floats are ordered as their bits are, and this loop vectorises. */
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        bits &= INT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    return io_float_value((uint64_t)largest, 32);
}
