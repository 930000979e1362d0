/* Quantiles from one pass over a channel, through a histogram of each float's leading bits. */
#include "imaging/restore/range.h"

#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* The sign, the exponent and three more bits. */
enum { DROPPED_BITS = 20, BINS = 1 << (32 - DROPPED_BITS), NEGATIVE = BINS / 2 };

/* Gaussian noise round zero then gets a pedestal of 3.7 deviations, and what is still cut off adds
 * 2e-5 of one to the mean. A few dead pixels, however dark, do not raise it. */
enum { SAMPLES_FOR_EACH_CUT = 10000 };

/* Each part of the rows has a thread, and histograms of its own. Neighbours go to different ones,
 * since they tend to share a bin, and each count would wait for the one before. */
enum { MOST_PARTS = 12, LANES = 2, SAMPLES_IN_A_PART = 1 << 18 };

typedef struct counting {
    const imaging_channel *channel;
    size_t rows, rows_each;
    size_t (*bins)[BINS];
} counting;

static void count_row(const imaging_channel *channel, size_t row, size_t (*lanes)[BINS])
{
    const imaging_picture *picture = channel->picture;
    float values[IMAGING_PIECE];
    for (size_t x = 0; x < picture->width; x += IMAGING_PIECE) {
        const size_t count = tf_min(picture->width - x, IMAGING_PIECE);
        imaging_read_row(channel,
                         imaging_place_of(imaging_axes_of(picture), row * picture->width + x),
                         count, values);
        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            lanes[i % LANES][bits >> DROPPED_BITS]++;
        }
    }
}

static void count_part(void *user, size_t part)
{
    const counting *job = user;
    const size_t first = part * job->rows_each;
    for (size_t row = first; row < tf_min(first + job->rows_each, job->rows); row++)
        count_row(job->channel, row, job->bins + part * LANES);
}

/* The magnitude that no more than `beyond` samples of one sign pass. The first bin is zero. */
static double magnitude_with(const size_t *bins, size_t beyond)
{
    size_t count = 0;
    for (uint32_t bin = NEGATIVE - 1; bin > 0; bin--) {
        count += bins[bin];
        if (count > beyond) {
            const uint32_t bits = (bin + 1) << DROPPED_BITS;
            float edge;
            memcpy(&edge, &bits, sizeof edge);
            return edge;
        }
    }
    return 0;
}

imaging_range imaging_range_of(imaging *gpu, const imaging_channel *channel)
{
    const size_t samples = imaging_pixels(channel->picture);
    const size_t rows = samples / channel->picture->width;
    const size_t parts = tf_min(tf_ceil_div(samples, SAMPLES_IN_A_PART), MOST_PARTS);
    counting job = {channel, rows, tf_ceil_div(rows, parts),
                    imaging_allocate(gpu, parts * LANES, sizeof *job.bins)};
    if (!job.bins)
        return (imaging_range){0};
    imaging_share(gpu, parts, samples / parts, count_part, &job);
    size_t *bins = job.bins[0], positive = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        for (size_t part = 1; part < parts * LANES; part++)
            bins[bin] += job.bins[part][bin];
        positive += bin > 0 && bin < NEGATIVE ? bins[bin] : 0;
    }
    const double pedestal = magnitude_with(bins + NEGATIVE, samples / SAMPLES_FOR_EACH_CUT);
    const imaging_range range = {pedestal, pedestal + magnitude_with(bins, 0),
                                 pedestal + magnitude_with(bins, positive / 2)};
    free(job.bins);
    return range;
}
