/* A kernel, made ready on the host for one channel. */
#pragma once

#include "imaging/restore/restore.h"
#include "imaging/tiles/block.h"

/* The kernel backwards, so that result[i] is the sum of weights[j] * source[i - lead + j]. */
typedef struct imaging_taps {
    imaging_axes size, lead;
    double *weights; /* From malloc(). */
    double sum;
} imaging_taps;

typedef struct imaging_taps_options {
    bool normalise;
    double scale;  /* Otherwise the weights are divided by this. */
    bool positive; /* Negative weights count as zero. */
    bool find_background;
    double background;   /* Otherwise this is taken off. */
    imaging_axes period; /* Weights this far apart are added together. Zero for none. */
} imaging_taps_options;

enum { IMAGING_MEAN_COLOUR = IMAGING_MAX_CHANNELS }; /* As a channel. */

/* The kernel's channel that serves one of a source with so many colours. */
static inline size_t imaging_kernel_channel(const imaging_kernel *kernel, size_t colours,
                                            size_t channel)
{
    return colours > 1 && imaging_colours(&kernel->weights) == colours ? channel
                                                                       : IMAGING_MEAN_COLOUR;
}

/* Borders of zeros are left out. On failure there is nothing to free. */
texfft_status imaging_taps_create(imaging_taps *taps, const imaging_kernel *kernel, size_t channel,
                                  const imaging_taps_options *options);

/* A power of two that makes the weights moderate, which is 1 if they are. It refuses a kernel that
 * is empty, too large or not finite. */
texfft_status imaging_kernel_scale(const imaging_kernel *kernel, double *scale);
