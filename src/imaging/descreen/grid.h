/* Recognising a thin regular grid, or one set of lines, among a spectrum's peaks. */
#pragma once

#include "imaging/descreen/pattern.h"
#include "imaging/descreen/peaks.h"

/* If there is one, this settles the pattern: its lines are in the recipe, or were kept as the
 * subject. */
void imaging_find_grid(imaging *gpu, const imaging_picture *picture,
                       const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                       double strength, imaging_pattern *pattern);
