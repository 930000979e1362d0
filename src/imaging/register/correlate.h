/* Correlations of two frames, which propose shifts to the nearest pixel. */
#pragma once

#include "imaging/register/frame.h"

typedef struct imaging_pair {
    imaging_frame frames[2];
    imaging_axes size; /* Of the transforms; no less than either frame's. */
    bool volume;
} imaging_pair;

/* The spectrum of one frame, less its mean, under a window. With a shift of B, the window covers
 * what the two then share; with null, the whole frame. `taper` is the part of it that each slope
 * takes. *kept, unless it is null, is the part of the window that the masks leave. */
imaging_plane imaging_windowed_frame(imaging *gpu, const imaging_pair *pair, int which,
                                     const double *shift, double taper, double *kept);

/* The highest point of the phase correlation within a band, from 0 to the transforms' size. */
imaging_axes imaging_phase_peak(imaging *gpu, const imaging_pair *pair, double band, double taper);

/* The shift with the most significant masked correlation. False if that does not fit the GPU. */
bool imaging_masked_peak(imaging *gpu, const imaging_pair *pair, double shift[IMAGING_AXES]);
