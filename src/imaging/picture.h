/* One page of a picture, as the imaging functions read and fill it. */
#pragma once

#include "texfft.h"

/* Integer samples stand for 0 to 1, and floats for themselves. */
typedef enum imaging_sample { IMAGING_UINT8, IMAGING_UINT16, IMAGING_FLOAT32 } imaging_sample;

/* It only borrows `data`. A result is allocated by the caller, with its source's size and channels
 * unless a function says otherwise, and with any type of sample: integers are rounded and clipped.
 * A result may overlap its source, which is on the GPU before any of the result returns. */
typedef struct imaging_picture {
    size_t width, height, channels; /* Any number of channels. */
    imaging_sample sample;
    bool alpha; /* The last channel is opacity. The others are not premultiplied by it. */
    void *data; /* [row][column][channel], top row first, tight. */
} imaging_picture;

/* What lies outside a picture. */
typedef enum imaging_edge {
    IMAGING_EDGE_MIRROR, /* c b a | a b c */
    IMAGING_EDGE_CLAMP,
    IMAGING_EDGE_ZERO,
    IMAGING_EDGE_WRAP,
} imaging_edge;

/* The words of the flag and of a recipe, in the enumeration's order, and then null. */
extern const char *const imaging_edge_names[];

static inline size_t imaging_sample_bytes(imaging_sample sample)
{
    return (size_t)1 << sample;
}

/* The channels that are not opacity. */
static inline size_t imaging_colours(const imaging_picture *picture)
{
    return picture->channels - (picture->alpha && picture->channels > 1);
}
