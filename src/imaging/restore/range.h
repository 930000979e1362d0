/* The range of a channel's values, as Richardson-Lucy needs to know it. */
#pragma once

#include "imaging/gpu.h"
#include "imaging/tiles/rows.h"

/* Each is rounded up by at most an eighth. */
typedef struct imaging_range {
    /* What must be added so that no sample is negative, but for one in ten thousand. It depends on
     * the negative samples alone. */
    double pedestal;
    double peak, typical; /* With the pedestal: the largest value, and the median positive one. */
} imaging_range;

imaging_range imaging_range_of(imaging *gpu, const imaging_channel *channel);
