/* Copying, shrinking and clamping on the host. */
#include "imaging/descreen/cut.h"

#include "imaging/spectrum/analysis.h"
#include "imaging/tiles/tiles.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

double imaging_quantile(float *values, size_t count, double part)
{
    qsort(values, count, sizeof *values, imaging_compare_floats);
    return values[(size_t)(part * (double)(count - 1))];
}

size_t imaging_workable_side(imaging *gpu, const imaging_picture *picture, size_t most)
{
    return tf_min(most, imaging_fitting_side(gpu, picture));
}

static size_t start_near(size_t centre, size_t length, size_t whole)
{
    return tf_min(centre - tf_min(centre, length / 2), whole - length);
}

imaging_region imaging_region_round(const imaging_picture *picture, size_t x, size_t y, size_t most,
                                    size_t step)
{
    const size_t width = tf_min(most, picture->width / step);
    const size_t height = tf_min(most, picture->height / step);
    return (imaging_region){start_near(x, width * step, picture->width),
                            start_near(y, height * step, picture->height),
                            {(int)width, (int)height},
                            step};
}

static inline float sample_at(const imaging_picture *picture, size_t index)
{
    if (picture->sample == IMAGING_UINT8)
        return (float)((const uint8_t *)picture->data)[index] / 255;
    if (picture->sample == IMAGING_UINT16)
        return (float)((const uint16_t *)picture->data)[index] / 65535;
    return ((const float *)picture->data)[index];
}

typedef struct gathering {
    const imaging_picture *picture;
    const imaging_region *regions;
    size_t channels;
    float *values;
} gathering;

/* The usual picture, in integers, since shrinking reads all of it. */
static void gather_bytes(const imaging_picture *picture, const uint8_t *from, size_t width,
                         size_t step, size_t channels, float *to)
{
    const size_t colours = picture->channels, row = picture->width * colours;
    const size_t run = step * colours, stride = channels > 1 ? colours : 1;
    const float share = (float)channels / (float)(255 * run * step);
    for (size_t x = 0; x < width; x++, from += run)
        for (size_t c = 0; c < channels; c++) {
            size_t sum = 0;
            for (size_t y = 0; y < step; y++)
                for (size_t i = c; i < run; i += stride)
                    sum += from[y * row + i];
            *to++ = share * (float)sum;
        }
}

static void gather_row(void *user, size_t index)
{
    const gathering *job = user;
    const imaging_picture *picture = job->picture;
    const size_t height = (size_t)job->regions->size.height;
    const imaging_region region = job->regions[index / height];
    const size_t colours = imaging_colours(picture), step = region.step;
    const size_t width = (size_t)region.size.width, channels = job->channels;
    const size_t corner = (region.y + index % height * step) * picture->width + region.x;
    float *row = job->values + index * width * channels;
    if (picture->sample == IMAGING_UINT8 && colours == picture->channels) {
        gather_bytes(picture, (const uint8_t *)picture->data + corner * colours, width, step,
                     channels, row);
        return;
    }
    const float share = (float)channels / (float)(colours * step * step);
    for (size_t y = 0; y < step; y++) {
        size_t from = (corner + y * picture->width) * picture->channels;
        for (float *to = row; to < row + width * channels; to += channels)
            for (size_t i = 0; i < step; i++, from += picture->channels) {
                const float weight = colours < picture->channels
                                         ? share * sample_at(picture, from + colours)
                                         : share;
                for (size_t c = 0; c < colours; c++)
                    to[channels > 1 ? c : 0] += weight * sample_at(picture, from + c);
            }
    }
}

imaging_picture imaging_cut_stack(imaging *gpu, const imaging_picture *picture,
                                  const imaging_region *regions, size_t count, bool grey)
{
    const size_t width = (size_t)regions->size.width, height = count * (size_t)regions->size.height;
    const size_t channels = grey ? 1 : imaging_colours(picture);
    float *values = imaging_allocate(gpu, width * height * channels, sizeof *values);
    if (values)
        imaging_share(gpu, height, width * regions->step * regions->step * picture->channels,
                      gather_row, &(gathering){picture, regions, channels, values});
    return (imaging_picture){width, height, channels, IMAGING_FLOAT32, .data = values};
}

imaging_picture imaging_cut(imaging *gpu, const imaging_picture *picture, imaging_region region)
{
    return imaging_cut_stack(gpu, picture, &region, 1, false);
}

imaging_raster imaging_cut_grey(imaging *gpu, const imaging_picture *picture, imaging_region region)
{
    return (imaging_raster){region.size, imaging_cut_stack(gpu, picture, &region, 1, true).data};
}

imaging_picture imaging_without_outliers(imaging *gpu, const imaging_picture *picture)
{
    enum { SAMPLES = 4093 };
    const size_t pixels = imaging_pixels(picture), colours = imaging_colours(picture);
    float samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        /* Multiples of the golden ratio fall in step with no pattern. */
        const size_t pixel = (size_t)(fmod(0.6180339887498949 * (double)i, 1) * (double)pixels);
        samples[i] = sample_at(picture, pixel * picture->channels + i % colours);
    }
    const double low = imaging_quantile(samples, SAMPLES, 0.02);
    const double high = imaging_quantile(samples, SAMPLES, 0.98), range = high - low;
    /* No two integer samples are more than 1 apart. */
    const bool possible = range > 0 && (picture->sample >= IMAGING_FLOAT32 || 10 * range < 1);
    bool beyond = false;
    for (size_t i = 0; possible && !beyond && i < pixels; i++)
        for (size_t c = 0; c < colours; c++)
            beyond |= fabs(sample_at(picture, i * picture->channels + c) - low) > 10 * range;
    if (!beyond)
        return (imaging_picture){0};
    const imaging_picture copy = imaging_cut(gpu, picture, imaging_middle(picture, SIZE_MAX, 1));
    float *values = copy.data;
    for (size_t i = 0; values && i < pixels * colours; i++)
        values[i] = (float)fmin(fmax(values[i], low - range), high + range);
    return copy;
}
