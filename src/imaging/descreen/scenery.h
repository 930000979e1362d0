/* Telling a pattern that lies over a picture from one that is in it. */
#pragma once

#include "imaging/descreen/peaks.h"
#include "imaging/filter/repair.h"

/* Each takes out peaks that belong to the scene, and fewer at a strength above 1. */

/* Those of coarse tiles, and slow ones whose removal harms the picture as it is after `repair`. */
void imaging_drop_coarse(imaging *gpu, const imaging_texture *source, const imaging_repair *repair,
                         double strength, imaging_peaks *peaks);

/* The impure ones, if the strongest of them cover only a part of the picture, or bend. Waves that
 * beat may seem to do both, until they are resolved. */
void imaging_drop_local(imaging *gpu, const imaging_texture *source, double strength,
                        imaging_peaks *peaks);

/* Those of any frequency whose removal paints ripples onto flat areas. */
void imaging_drop_roughening(imaging *gpu, const imaging_texture *source,
                             const imaging_repair *repair, imaging_peaks *peaks);
