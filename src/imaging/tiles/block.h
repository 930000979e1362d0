/* Places and sizes in a picture or a volume. */
#pragma once

#include "imaging/picture.h"

enum { IMAGING_Z, IMAGING_Y, IMAGING_X, IMAGING_AXES };

typedef struct imaging_axes {
    ptrdiff_t along[IMAGING_AXES];
} imaging_axes;

/* It may reach beyond the picture. */
typedef struct imaging_block {
    imaging_axes origin, size;
} imaging_block;

static inline imaging_axes imaging_axes_of(const imaging_picture *picture)
{
    return (imaging_axes){
        {(ptrdiff_t)imaging_depth(picture), (ptrdiff_t)picture->height, (ptrdiff_t)picture->width}};
}

static inline size_t imaging_product(imaging_axes size)
{
    return (size_t)size.along[0] * (size_t)size.along[1] * (size_t)size.along[2];
}

static inline imaging_axes imaging_plus(imaging_axes a, imaging_axes b)
{
    return (imaging_axes){
        {a.along[0] + b.along[0], a.along[1] + b.along[1], a.along[2] + b.along[2]}};
}

static inline imaging_axes imaging_minus(imaging_axes a, imaging_axes b)
{
    return (imaging_axes){
        {a.along[0] - b.along[0], a.along[1] - b.along[1], a.along[2] - b.along[2]}};
}

/* The place of the index-th sample in an array of this size, and the reverse. */
static inline imaging_axes imaging_place_of(imaging_axes size, size_t index)
{
    const ptrdiff_t i = (ptrdiff_t)index, row = i / size.along[2];
    return (imaging_axes){{row / size.along[1], row % size.along[1], i % size.along[2]}};
}

static inline size_t imaging_index_of(imaging_axes size, imaging_axes place)
{
    return (size_t)((place.along[0] * size.along[1] + place.along[1]) * size.along[2] +
                    place.along[2]);
}

/* What two blocks share. Its size is zero along an axis where they do not meet. */
static inline imaging_block imaging_intersect(imaging_block a, imaging_block b)
{
    const imaging_axes a_end = imaging_plus(a.origin, a.size),
                       b_end = imaging_plus(b.origin, b.size);
    for (int i = 0; i < IMAGING_AXES; i++) {
        const ptrdiff_t end = a_end.along[i] < b_end.along[i] ? a_end.along[i] : b_end.along[i];
        if (b.origin.along[i] > a.origin.along[i])
            a.origin.along[i] = b.origin.along[i];
        a.size.along[i] = end > a.origin.along[i] ? end - a.origin.along[i] : 0;
    }
    return a;
}

/* A picture of one channel of floats. */
static inline imaging_picture imaging_floats(imaging_axes size, void *data)
{
    return (imaging_picture){.width = (size_t)size.along[IMAGING_X],
                             .height = (size_t)size.along[IMAGING_Y],
                             .depth = (size_t)size.along[IMAGING_Z],
                             .channels = 1,
                             .sample = IMAGING_FLOAT32,
                             .data = data};
}
