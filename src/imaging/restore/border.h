/* A pedestal at a zero edge. */
#pragma once

#include "imaging/restore/taps.h"

/* From one channel of a result of doubles, takes the pedestal times the taps that lay outside the
 * picture. The taps are used up. */
void imaging_darken_border(const imaging_picture *result, size_t channel, imaging_taps *taps,
                           double pedestal);
