/* One of the two pictures that are matched, on the GPU. */
#pragma once

#include "imaging/tiles/planes.h"
#include "imaging/values.h"

typedef struct imaging_frame {
    imaging_axes size;
    imaging_plane values; /* What is left out is filled from its surroundings. */
    /* "None" if nothing is. The first is 1 or 0, and the second falls smoothly to 0 at a gap. */
    imaging_plane valid, weights;
    double count;    /* Of the valid samples. */
    double scale;    /* Brings the spectrum near 1. */
    bool surrounded; /* Black surroundings were left out. */
} imaging_frame;

/* Takes the block `part` of a channel, or of the luminance for a negative one. */
imaging_frame imaging_frame_load(imaging *gpu, const imaging_work *work, int channel,
                                 imaging_block part, bool volume, bool mask_black);

/* A Gaussian blur, as a new plane. The operand is kept. */
imaging_plane imaging_frame_blur(imaging *gpu, imaging_plane plane);
