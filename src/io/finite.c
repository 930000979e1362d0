/* Counts missing samples, and replaces them by NaN or by a constant. */
#include "io/finite.h"

#include "io/values.h"

/* `parts` numbers make one sample: two if it is complex. */
static size_t count_missing(io_run all, size_t count, size_t parts)
{
    if (all.sample == IO_FLOAT32 && io_floats_are_finite(all.data, count * parts))
        return 0;
    size_t missing = 0;
    for (size_t i = 0; io_is_float(all.sample) && i < count * parts; i += parts)
        if (!isfinite(io_load(all.data, all.sample, i)) ||
            !isfinite(io_load(all.data, all.sample, i + parts - 1)))
            missing++;
    return missing;
}

static texfft_status make_finite(io_run all, size_t count, size_t parts, const char *kind,
                                 const io_read_options *options)
{
    const size_t missing = count_missing(all, count, parts);
    const char *plural = missing == 1 ? "" : "s";
    if (missing == 0)
        return TEXFFT_OK;
    if (!options->keep_nan && !options->fill_nan)
        return IO_REFUSE("it has %zu %s sample%s, which --fill-nan replaces and --keep-nan leaves "
                         "missing",
                         missing, kind, plural);
    if (!options->keep_nan && all.sample == IO_FLOAT32 && !isfinite((float)options->fill_value))
        return IO_REFUSE("the value of --fill-value is beyond single precision");
    for (size_t i = 0; i < count * parts; i++)
        if (!isfinite(io_load(all.data, all.sample, i)))
            io_store(all.data, all.sample, i,
                     options->keep_nan ? NAN
                     : i % parts       ? 0
                                       : options->fill_value);
    if (!options->keep_nan)
        io_warn(options->warnings, "replaced %zu %s sample%s", missing, kind, plural);
    return TEXFFT_OK;
}

texfft_status io_make_picture_finite(io_picture *picture, const io_read_options *options)
{
    return make_finite(io_picture_run(picture, 0, 1), io_picture_samples(picture), 1,
                       picture->metadata.has_no_data ? "NaN or no-data" : "NaN or infinite",
                       options);
}

texfft_status io_make_array_finite(io_array *array, const io_read_options *options)
{
    const io_run all = {.data = array->data, .sample = io_float_sample(array->precision)};
    return make_finite(all, io_shape_count(&array->shape), array->is_complex ? 2 : 1,
                       "NaN or infinite", options);
}
