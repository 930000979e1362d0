/* Doubles go to the GPU without their pedestal, which comes back times the kernel's sum. At a zero
 * edge only the taps inside the picture should have met it. The rest is taken off again here, in
 * double precision, from a table of the taps' running sums. */
#include "imaging/restore/border.h"

static void accumulate(imaging_taps *taps)
{
    size_t step = 1;
    for (int axis = IMAGING_X; axis >= 0; step *= (size_t)taps->size.along[axis--])
        for (size_t i = 0; i < imaging_product(taps->size); i++)
            if (imaging_place_of(taps->size, i).along[axis] > 0)
                taps->weights[i] += taps->weights[i - step];
}

static double sum_of(const imaging_taps *sums, imaging_block block)
{
    double sum = 0;
    for (int corner = 0; corner < 1 << IMAGING_AXES; corner++) {
        imaging_axes place;
        double sign = 1;
        for (int axis = 0; axis < IMAGING_AXES; axis++) {
            const bool low = corner >> axis & 1;
            place.along[axis] = block.origin.along[axis] - 1 + (low ? 0 : block.size.along[axis]);
            sign *= place.along[axis] < 0 ? 0 : low ? -1 : 1;
        }
        sum += sign != 0 ? sign * sums->weights[imaging_index_of(sums->size, place)] : 0;
    }
    return sum;
}

void imaging_darken_border(const imaging_picture *result, size_t channel, imaging_taps *taps,
                           double pedestal)
{
    const imaging_axes size = imaging_axes_of(result);
    const imaging_block all = {.size = taps->size};
    double *values = (double *)result->data + channel;
    accumulate(taps);
    for (size_t i = 0; i < imaging_pixels(result); i++) {
        const imaging_block inside = imaging_intersect(
            all, (imaging_block){imaging_minus(taps->lead, imaging_place_of(size, i)), size});
        if (imaging_product(inside.size) < imaging_product(all.size))
            values[i * result->channels] -= pedestal * (taps->sum - sum_of(taps, inside));
    }
}
