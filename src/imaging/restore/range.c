/* Quantiles from one pass over a channel, through a histogram of each float's leading bits. */
#include "imaging/restore/range.h"

#include "base/parallel.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* The sign, the exponent and three more bits. */
enum { DROPPED_BITS = 20, BINS = 1 << (32 - DROPPED_BITS), NEGATIVE = BINS / 2 };

/* Gaussian noise round zero then gets a pedestal of 3.7 deviations, and what is still cut off adds
 * 2e-5 of one to the mean. A few dead pixels, however dark, do not raise it. */
enum { SAMPLES_FOR_EACH_CUT = 10000 };

typedef struct counting {
    const imaging_channel *channel;
    size_t (*bins)[BINS]; /* For each thread. */
} counting;

static void count_row(void *user, size_t row, int thread)
{
    const counting *job = user;
    const imaging_picture *picture = job->channel->picture;
    float values[IMAGING_PIECE];
    for (size_t x = 0; x < picture->width; x += IMAGING_PIECE) {
        const size_t count = tf_min(picture->width - x, IMAGING_PIECE);
        imaging_read_row(job->channel,
                         imaging_place_of(imaging_axes_of(picture), row * picture->width + x),
                         count, values);
        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            job->bins[thread][bits >> DROPPED_BITS]++;
        }
    }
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
    const int threads = imaging_threads(samples);
    counting job = {channel, imaging_allocate(gpu, (size_t)threads, sizeof *job.bins)};
    if (!job.bins)
        return (imaging_range){0};
    tf_parallel(samples / channel->picture->width, threads, count_row, &job);
    size_t *bins = job.bins[0], positive = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        for (int thread = 1; thread < threads; thread++)
            bins[bin] += job.bins[thread][bin];
        positive += bin > 0 && bin < NEGATIVE ? bins[bin] : 0;
    }
    const double pedestal = magnitude_with(bins + NEGATIVE, samples / SAMPLES_FOR_EACH_CUT);
    const imaging_range range = {pedestal, pedestal + magnitude_with(bins, 0),
                                 pedestal + magnitude_with(bins, positive / 2)};
    free(job.bins);
    return range;
}
