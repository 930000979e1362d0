/* Finding bands that curve, drift in frequency, or are too slow for a whole picture's spectrum. */
#pragma once

#include "imaging/descreen/pattern.h"

/* Overwrites the bands of `found`. `whole` is what the picture's spectrum shows. */
void imaging_find_bands(imaging *gpu, const imaging_picture *picture, double strength,
                        const imaging_pattern *whole, imaging_patterns *found);
