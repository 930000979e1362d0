/* Measuring the shift between two pictures or volumes. What imaging.h says of every function holds
 * here too. */
#pragma once

#include "imaging/imaging.h"

typedef struct imaging_match {
    /* Along z, y and x. It moves B onto A, as imaging_shift() and scipy.ndimage.shift do. */
    double shift[3];
    /* 1 for pictures that differ only by the shift, and near 0 for unrelated ones. */
    double confidence;
    bool weak; /* The shift should not be trusted. */
} imaging_match;

enum { IMAGING_ALL_COLOURS = -1 };

/* The two may differ in size and channels; their first pixels are the common origin. Either both
 * are volumes or neither is. `channel` counts from 0, and a picture with only one uses that.
 *
 * Missing samples, transparent pixels and black surroundings are left out of the comparison. To
 * mask anything else, make it NaN. */
texfft_status imaging_register(imaging *gpu, const imaging_picture *a, const imaging_picture *b,
                               int channel, imaging_match *match);
