/* How much storage an operand spans. */
#include "math/problem.h"

#include "math/integer.h"

size_t tf_array_bytes(const tf_array *array, bool double_precision)
{
    size_t last = tf_add(array->offset, tf_multiply(array->batch - 1, array->distance));
    for (int axis = 0; axis < TF_AXES; axis++)
        last = tf_add(last, tf_multiply(array->extent[axis] - 1, array->stride[axis]));
    return tf_multiply(tf_add(last, 1), tf_value_bytes(array->real, double_precision));
}

/* The planes of extent[1] by extent[2] texels. */
static size_t slices(const tf_array *array)
{
    return tf_multiply(tf_ceil_div(array->batch, array->per_texel), array->extent[0]);
}

size_t tf_array_rows(const tf_array *array)
{
    return tf_multiply(tf_has_layers(array) ? 1 : slices(array), array->extent[1]);
}

size_t tf_array_layers(const tf_array *array)
{
    return tf_has_layers(array) ? slices(array) : 1;
}

size_t tf_array_right(const tf_array *array)
{
    return tf_add(array->origin[0], array->extent[TF_LAST_AXIS]);
}

size_t tf_array_bottom(const tf_array *array)
{
    return tf_add(array->origin[1], tf_array_rows(array));
}

size_t tf_array_back(const tf_array *array)
{
    return tf_add((size_t)array->layer, tf_array_layers(array));
}

static bool starts_before_end(const tf_array *a, const tf_array *b)
{
    return a->origin[0] < tf_array_right(b) && a->origin[1] < tf_array_bottom(b) &&
           (size_t)a->layer < tf_array_back(b);
}

bool tf_arrays_share_texels(const tf_array *a, const tf_array *b)
{
    return a->level == b->level && starts_before_end(a, b) && starts_before_end(b, a);
}
