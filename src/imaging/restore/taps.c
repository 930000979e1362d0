/* Reads or computes a kernel's weights, and trims, scales and turns them. */
#include "imaging/restore/taps.h"

#include "imaging/restore/floor.h"
#include "imaging/values.h"

#include <math.h>
#include <stdlib.h>

static const double gaussian_reach = 4; /* In deviations, as SciPy's `truncate`. */
static const double most_gaussian_samples = 1 << 28;

static double gaussian_side(double sigma)
{
    return 2 * floor(gaussian_reach * sigma + 0.5) + 1;
}

bool imaging_kernel_is_volume(const imaging_kernel *kernel)
{
    return kernel->weights.data ? imaging_depth(&kernel->weights) > 1
                                : gaussian_side(kernel->sigma[IMAGING_Z]) > 1;
}

static texfft_status check_gaussian(const double sigma[IMAGING_AXES])
{
    double samples = 1;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        if (!(sigma[axis] >= 0))
            return TF_INVALID("a Gaussian's sigma is %g, but must not be negative", sigma[axis]);
        samples *= gaussian_side(sigma[axis]);
    }
    if (samples > most_gaussian_samples)
        return TF_UNSUPPORTED("so wide a Gaussian has %.3g samples, but at most %.3g are allowed",
                              samples, most_gaussian_samples);
    return TEXFFT_OK;
}

texfft_status imaging_kernel_scale(const imaging_kernel *kernel, double *scale)
{
    *scale = 1;
    const imaging_picture *weights = &kernel->weights;
    if (!weights->data)
        return check_gaussian(kernel->sigma);
    if (imaging_picture_bytes(weights) == 0)
        return TF_INVALID("the kernel is empty");
    const imaging_survey survey = imaging_survey_of(weights);
    if (survey.missing)
        return TF_INVALID("%zu of the kernel's weights are missing", survey.missing);
    const double largest = fmax(-survey.least, survey.most);
    if (largest > 0x1p20 || (largest > 0 && largest < 0x1p-30))
        *scale = exp2(fmax(logb(largest), -1022));
    return TEXFFT_OK;
}

/* ---- The weights, in doubles ----------------------------------------------------------------- */

static double gaussian_at(const double sigma[IMAGING_AXES], imaging_axes size, size_t index)
{
    const imaging_axes place = imaging_place_of(size, index);
    double square = 0;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        const ptrdiff_t distance = place.along[axis] - size.along[axis] / 2;
        square += distance ? pow((double)distance / sigma[axis], 2) : 0;
    }
    return exp(-square / 2);
}

static double weight_at(const imaging_picture *weights, size_t pixel, size_t channel)
{
    const size_t colours = imaging_colours(weights), first = pixel * weights->channels;
    double weight = 0;
    if (channel < colours)
        weight = imaging_value_at(weights, first + channel);
    else
        for (size_t i = 0; i < colours; i++)
            weight += imaging_value_at(weights, first + i) / (double)colours;
    return colours < weights->channels ? weight * imaging_value_at(weights, first + colours)
                                       : weight;
}

/* The caller frees them. Null if memory runs out. */
static double *read_weights(const imaging_kernel *kernel, size_t channel, imaging_axes *size)
{
    *size = imaging_axes_of(&kernel->weights);
    for (int axis = 0; !kernel->weights.data && axis < IMAGING_AXES; axis++)
        size->along[axis] = (ptrdiff_t)gaussian_side(kernel->sigma[axis]);
    const size_t count = imaging_product(*size);
    double *values = calloc(count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = kernel->weights.data ? weight_at(&kernel->weights, i, channel)
                                         : gaussian_at(kernel->sigma, *size, i);
    return values;
}

texfft_status imaging_psf_background(const imaging_picture *psf, double *background)
{
    const imaging_kernel kernel = {.weights = *psf};
    double scale;
    TF_TRY(imaging_kernel_scale(&kernel, &scale));
    imaging_axes size;
    imaging_floor floor = {0};
    double *values = read_weights(&kernel, IMAGING_MEAN_COLOUR, &size);
    if (!values)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = imaging_find_floor(values, size, &floor);
    free(values);
    *background = floor.level;
    return status;
}

static texfft_status take_off_background(double *values, imaging_axes size,
                                         const imaging_taps_options *options)
{
    if (!options->find_background && options->background == 0)
        return TEXFFT_OK;
    imaging_floor floor;
    TF_TRY(imaging_find_floor(values, size, &floor));
    floor.level = options->find_background ? floor.level : options->background;
    return floor.level == 0 ? TEXFFT_OK : imaging_remove_floor(values, size, floor);
}

/* ---- Taps ------------------------------------------------------------------------------------ */

/* The least block that holds the centre and every weight but zeros. */
static imaging_block support(const double *values, imaging_axes size, imaging_axes centre)
{
    imaging_axes low = centre, high = centre;
    for (size_t i = 0; i < imaging_product(size); i++) {
        if (values[i] == 0)
            continue;
        const imaging_axes place = imaging_place_of(size, i);
        for (int axis = 0; axis < IMAGING_AXES; axis++) {
            const ptrdiff_t at = place.along[axis];
            low.along[axis] = at < low.along[axis] ? at : low.along[axis];
            high.along[axis] = at > high.along[axis] ? at : high.along[axis];
        }
    }
    return (imaging_block){low, imaging_plus(imaging_minus(high, low), (imaging_axes){{1, 1, 1}})};
}

static texfft_status arrange(imaging_taps *taps, const double *values, imaging_axes size,
                             imaging_axes period, double divisor)
{
    const imaging_axes centre = {{size.along[0] / 2, size.along[1] / 2, size.along[2] / 2}};
    const imaging_block used = support(values, size, centre);
    const imaging_axes last =
        imaging_minus(imaging_plus(used.origin, used.size), (imaging_axes){{1, 1, 1}});
    taps->size = used.size;
    taps->lead = imaging_minus(last, centre);
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (period.along[axis] && period.along[axis] < used.size.along[axis]) {
            taps->size.along[axis] = period.along[axis];
            taps->lead.along[axis] %= period.along[axis];
        }
    taps->weights = calloc(imaging_product(taps->size), sizeof *taps->weights);
    if (!taps->weights)
        return TF_OUT_OF_MEMORY();
    for (size_t i = 0; i < imaging_product(used.size); i++) {
        imaging_axes place = imaging_place_of(used.size, i);
        const double weight = values[imaging_index_of(size, imaging_minus(last, place))] / divisor;
        for (int axis = 0; axis < IMAGING_AXES; axis++)
            place.along[axis] %= taps->size.along[axis];
        taps->weights[imaging_index_of(taps->size, place)] += weight;
    }
    return TEXFFT_OK;
}

static texfft_status scale_and_arrange(imaging_taps *taps, double *values, imaging_axes size,
                                       const imaging_taps_options *options, bool normalise)
{
    double sum = 0, magnitude = 0;
    for (size_t i = 0; i < imaging_product(size); i++) {
        values[i] = options->positive && values[i] < 0 ? 0 : values[i] / options->scale;
        sum += values[i];
        magnitude += fabs(values[i]);
    }
    if (normalise && !(fabs(sum) > 1e-6 * magnitude))
        return TF_INVALID("the kernel sums to zero%s, so it cannot be scaled to sum 1",
                          options->background != 0 ? " without its background" : "");
    taps->sum = normalise ? 1 : sum;
    return arrange(taps, values, size, options->period, normalise ? sum : 1);
}

texfft_status imaging_taps_create(imaging_taps *taps, const imaging_kernel *kernel, size_t channel,
                                  const imaging_taps_options *options)
{
    *taps = (imaging_taps){0};
    imaging_axes size;
    double *values = read_weights(kernel, channel, &size);
    if (!values)
        return TF_OUT_OF_MEMORY();
    const bool gaussian = !kernel->weights.data;
    texfft_status status = gaussian ? TEXFFT_OK : take_off_background(values, size, options);
    if (status == TEXFFT_OK)
        status = scale_and_arrange(taps, values, size, options, options->normalise || gaussian);
    free(values);
    return status;
}
