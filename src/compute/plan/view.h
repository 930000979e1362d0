/* The arrays that passes read and write: the caller's, and the engine's own. */
#pragma once

#include "math/problem.h"

/* A value's coordinates are its place in the batch, then along z, y and x. */
enum { TF_COORDINATES = 1 + TF_AXES, TF_Y = TF_COORDINATES - 2, TF_X = TF_COORDINATES - 1 };

/* The objects that a plan works on. */
typedef enum tf_object {
    TF_INPUT_OBJECT,
    TF_KERNEL_OBJECT,
    TF_OUTPUT_OBJECT,
    TF_SCRATCH_OBJECT, /* There are two, for a pass that cannot work in place. */
    TF_CHIRP_OBJECT = TF_SCRATCH_OBJECT + 2, /* Bluestein's spectrum, one for each axis. */
    TF_OBJECTS = TF_CHIRP_OBJECT + TF_AXES,
} tf_object;

typedef struct tf_view {
    tf_object object;
    tf_array array;
    /* If above 1, the array is stored as strips of this many columns, and the stride along x goes
     * from strip to strip. */
    size_t strip;
    bool wide; /* Two real neighbours along x are moved as one complex element. */
} tf_view;

static inline size_t tf_view_extent(const tf_view *view, int coordinate)
{
    return coordinate == TF_BATCH ? view->array.batch : view->array.extent[coordinate - 1];
}

static inline size_t tf_view_stride(const tf_view *view, int coordinate)
{
    return coordinate == TF_BATCH ? view->array.distance : view->array.stride[coordinate - 1];
}

/* How many values lie between index 0 and `index`. A texture counts as if it were stored by rows.
 */
size_t tf_view_distance(const tf_view *view, int coordinate, size_t index);

/* The bytes of one value, or of a texel. */
size_t tf_view_bytes(const tf_view *view, bool double_precision);

/* A buffer of the engine's own, stored by rows or in strips of that many columns. */
tf_view tf_view_of_scratch(tf_object object, const size_t extent[TF_COORDINATES], bool real,
                           size_t strip);

/* The values from the start of a buffer to the end of the array. */
size_t tf_view_span(const tf_view *view);

/* Whether every value has a place of its own, with each coordinate nested in the next. */
bool tf_view_is_nested(const tf_view *view);

/* For two views of one object: whether each row of one overlaps only the same row of the other, and
 * each value only itself unless one is real. A pass between them can then work in place. */
bool tf_views_coincide(const tf_view *a, const tf_view *b);

/* Whether the first `columns` of its real rows can be read as complex elements. */
bool tf_view_can_widen(const tf_view *view, size_t columns);
