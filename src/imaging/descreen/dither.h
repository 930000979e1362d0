/* Recognising Bayer's ordered dither. */
#pragma once

#include "imaging/descreen/pattern.h"
#include "imaging/descreen/peaks.h"

/* If the peaks are a dither's, this gives the pattern its screen and its recipe. */
void imaging_find_dither(imaging *gpu, const imaging_picture *picture,
                         const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                         double strength, imaging_pattern *pattern);
