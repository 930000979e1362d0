/* Takes channels out of pages, and measures their contrast. */
#include "state/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void nominal_range(const imaging_picture *picture, double *black, double *white)
{
    const bool ranged = picture->white > picture->black;
    *black = ranged ? picture->black : 0;
    *white = ranged ? picture->white : 1;
    if (picture->counts && picture->sample <= IMAGING_UINT16) {
        *black = 0;
        *white = picture->sample == IMAGING_UINT8 ? UINT8_MAX : UINT16_MAX;
    }
}

texfft_status plane_copy(imaging_picture *plane, const imaging_picture *page, int channel,
                         bool as_floats)
{
    const bool widen = as_floats && page->counts && page->sample <= IMAGING_UINT16;
    const size_t first = channel == PLANE_ALL_COLOURS ? 0 : (size_t)channel;
    const size_t colours = channel == PLANE_ALL_COLOURS ? imaging_colours(page) : 1;
    *plane = *page;
    plane->channels = colours + page->channels - imaging_colours(page);
    if (widen) {
        plane->sample = IMAGING_FLOAT32;
        nominal_range(page, &plane->black, &plane->white);
    }
    plane->data = malloc(imaging_picture_bytes(plane));
    if (!plane->data)
        return TF_OUT_OF_MEMORY();

    const size_t bytes = imaging_sample_bytes(page->sample), pixels = imaging_pixels(page);
    for (size_t pixel = 0, to = 0; pixel < pixels; pixel++) {
        for (size_t i = 0; i < plane->channels; i++, to++) {
            const size_t from =
                pixel * page->channels + (i < colours ? first + i : page->channels - 1);
            if (widen)
                ((float *)plane->data)[to] = (float)imaging_value_at(page, from);
            else
                memcpy((char *)plane->data + to * bytes, (char *)page->data + from * bytes, bytes);
        }
    }
    return TEXFFT_OK;
}

void plane_paste(const imaging_picture *page, int channel, const imaging_picture *plane)
{
    const size_t bytes = imaging_sample_bytes(page->sample), pixels = imaging_pixels(page);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        memcpy((char *)page->data + (pixel * page->channels + (size_t)channel) * bytes,
               (char *)plane->data + pixel * bytes, bytes);
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Percentiles of a sample of the pixels, so that a few stars or dead pixels do not set the range.
 * Steps of the golden ratio spread the sample evenly, and lock on to no pattern. */
view_range plane_range(const imaging_picture *stack, int channel)
{
    enum { SAMPLES = 1 << 13 };
    double samples[SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const double place = fmod((double)i * 0.6180339887498949, 1);
        const size_t pixel = (size_t)((double)imaging_pixels(stack) * place);
        const size_t colour =
            channel == PLANE_ALL_COLOURS ? i % imaging_colours(stack) : (size_t)channel;
        samples[count] = imaging_value_at(stack, pixel * stack->channels + colour);
        count += isfinite(samples[count]) != 0;
    }
    view_range range = {0};
    nominal_range(stack, &range.black, &range.white);
    if (count > 0) {
        qsort(samples, count, sizeof samples[0], compare_doubles);
        const size_t outliers = count / 500;
        const size_t skipped = samples[outliers] < samples[count - 1 - outliers] ? outliers : 0;
        range.low = samples[skipped];
        range.high = samples[count - 1 - skipped];
    }
    if (range.low == range.high) {
        range.low = fmin(range.low, range.black);
        range.high = fmax(range.high, range.white);
    }
    const double span = range.white - range.black;
    const bool photograph = stack->sample == IMAGING_UINT8 && !stack->counts;
    range.needs_stretch =
        !photograph && (range.low < range.black - span / 10 ||
                        range.high > range.white + span / 10 || range.high - range.low < span / 4);
    return range;
}
