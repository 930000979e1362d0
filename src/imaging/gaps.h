/* Filling missing samples from their surroundings. */
#pragma once

#include "imaging/picture.h"

/* In a picture or volume of floats, gives each sample whose byte in `missing` is 1 the mean of its
 * neighbours in its channel. A gap in a slope continues the slope, and no filled value lies outside
 * the range of those round the gap. A channel with no sample left becomes zero. */
texfft_status imaging_fill_gaps(const imaging_picture *picture, const unsigned char *missing);

/* For a stack of floats or doubles whose planes will be filled one by one. Where a plane has no
 * sample in a channel, it is interpolated between the nearest planes that have some. Their gaps
 * carry over. */
void imaging_fill_empty_planes(const imaging_picture *stack);
