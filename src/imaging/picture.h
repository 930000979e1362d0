/* A picture or a volume, as the imaging functions read and fill it. */
#pragma once

#include "texfft.h"

/* Floats stand for themselves. Integers stand for 0 to 1, unless the picture holds counts. A NaN or
 * an infinity is a missing sample. */
typedef enum imaging_sample {
    IMAGING_UINT8,
    IMAGING_UINT16,
    IMAGING_FLOAT32,
    IMAGING_FLOAT64,
} imaging_sample;

enum { IMAGING_MAX_CHANNELS = 256 };

/* It only borrows `data`. A result is allocated by the caller, with its source's size and channels
 * unless a function says otherwise, and with any type of sample: integers are rounded and clipped.
 * A result may overlap its source. */
typedef struct imaging_picture {
    size_t width, height, channels;
    imaging_sample sample;
    /* The last channel is opacity, always from 0 to 1. The others are not premultiplied by it. */
    bool alpha;
    void *data;     /* [plane][row][column][channel], top row first, tight. */
    size_t depth;   /* The planes of a volume. Zero means one. */
    bool counts;    /* Integer samples stand for themselves. */
    bool keep_gaps; /* Of a result of floats: it is NaN wherever its source had a missing sample. */
    /* Of floats that were integers: the ends of their range, which a recipe's levels call 0 and 1.
     * When the two are equal, those are 0 and 1 themselves. */
    double black, white;
    /* Null, or for a result of floats that will be rounded to its source's counts if they all fit.
     * A function may then store those instead, which takes less memory, and sets this. */
    bool *rounded;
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

static inline size_t imaging_depth(const imaging_picture *picture)
{
    return picture->depth ? picture->depth : 1;
}

static inline size_t imaging_pixels(const imaging_picture *picture)
{
    return picture->width * picture->height * imaging_depth(picture);
}

static inline size_t imaging_picture_bytes(const imaging_picture *picture)
{
    return imaging_pixels(picture) * picture->channels * imaging_sample_bytes(picture->sample);
}
