/* The floor that a measured PSF stands on: the camera's offset, with its noise. */
#pragma once

#include "base/error.h"
#include "imaging/tiles/block.h"

typedef struct imaging_floor {
    double level; /* Zero if there is no floor. */
    double noise; /* Of one sample at the border. */
} imaging_floor;

texfft_status imaging_find_floor(const double *psf, imaging_axes size, imaging_floor *floor);

/* Subtracts the level, and clears the samples where only noise is left. */
texfft_status imaging_remove_floor(double *psf, imaging_axes size, imaging_floor floor);
