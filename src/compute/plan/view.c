/* Making and comparing views of arrays. */
#include "compute/plan/view.h"

#include "math/integer.h"

#include <string.h>

size_t tf_view_distance(const tf_view *view, int coordinate, size_t index)
{
    if (tf_is_texture(&view->array)) {
        for (int faster = TF_X; faster > coordinate; faster--)
            index *= tf_view_extent(view, faster);
        return index;
    }
    const size_t strip = coordinate == TF_X ? tf_max(view->strip, 1) : 1;
    return tf_multiply(index / strip, tf_view_stride(view, coordinate)) + index % strip;
}

size_t tf_view_bytes(const tf_view *view, bool double_precision)
{
    const tf_array *array = &view->array;
    if (!tf_is_texture(array))
        return tf_value_bytes(array->real, double_precision);
    if (array->format >= TEXFFT_R11F_G11F_B10F)
        return array->format == TEXFFT_RGB32F ? 16 : array->format == TEXFFT_RGB16F ? 8 : 4;
    const size_t channel = array->format >= TEXFFT_R32F ? 4 : array->format >= TEXFFT_R16 ? 2 : 1;
    return channel << (array->format - TEXFFT_R8) % 3;
}

tf_view tf_view_of_scratch(tf_object object, const size_t extent[TF_COORDINATES], bool real,
                           size_t strip)
{
    /* Rows start on cache lines, where that adds little. */
    enum { ALIGNMENT = 16, LONG_ROW = 16 * ALIGNMENT, SHORT_ALIGNMENT = 4 };
    const size_t columns = extent[TF_X], rows = extent[TF_Y];
    const size_t alignment = columns >= LONG_ROW ? ALIGNMENT : SHORT_ALIGNMENT;
    const size_t pitch = strip > 1 || columns >= 16 * alignment
                             ? tf_round_up(columns, tf_max(alignment, strip))
                             : columns;
    const size_t plane = tf_multiply(pitch, rows);
    return (tf_view){
        .object = object,
        .strip = strip,
        .array = {.storage = TEXFFT_BUFFER,
                  .real = real,
                  .batch = extent[TF_BATCH],
                  .extent = {extent[1], rows, columns},
                  .distance = tf_multiply(plane, extent[1]),
                  .stride = {plane, strip > 1 ? strip : pitch, strip > 1 ? strip * rows : 1}}};
}

size_t tf_view_span(const tf_view *view)
{
    size_t last = view->array.offset;
    for (int c = 0; c < TF_COORDINATES; c++)
        last = tf_add(last, tf_view_distance(view, c, tf_view_extent(view, c) - 1));
    return tf_add(last, 1);
}

bool tf_view_is_nested(const tf_view *view)
{
    for (int c = 0; c < TF_COORDINATES; c++) {
        size_t inside = 0;
        for (int other = 0; other < TF_COORDINATES; other++)
            if (other != c && tf_view_stride(view, other) <= tf_view_stride(view, c))
                inside += tf_view_distance(view, other, tf_view_extent(view, other) - 1);
        if (tf_view_extent(view, c) > 1 && tf_view_stride(view, c) <= inside)
            return false;
    }
    return true;
}

static bool textures_coincide(const tf_array *a, const tf_array *b)
{
    return a->real == b->real && a->level == b->level && a->layer == b->layer &&
           memcmp(a->origin, b->origin, sizeof a->origin) == 0 && a->extent[0] == b->extent[0] &&
           a->extent[1] == b->extent[1];
}

bool tf_views_coincide(const tf_view *a, const tf_view *b)
{
    if (memcmp(a->array.centred, b->array.centred, sizeof a->array.centred) != 0)
        return false;
    if (tf_is_texture(&a->array))
        return textures_coincide(&a->array, &b->array);
    /* Both must lie within one nested array, which is counted in the larger values. */
    const tf_view *large = a->array.real ? b : a, *small = a->array.real ? a : b;
    const size_t ratio = a->array.real == b->array.real ? 1 : 2;
    tf_view both = *large;
    for (int c = 0; c < TF_COORDINATES; c++) {
        const bool narrows = ratio == 2 && c == TF_X;
        const size_t stride = tf_view_stride(large, c);
        const size_t extent = tf_max(tf_view_extent(large, c),
                                     tf_ceil_div(tf_view_extent(small, c), narrows ? 2 : 1));
        if (c != TF_BATCH)
            both.array.extent[c - 1] = extent;
        if (narrows ? tf_view_stride(small, c) != 1 || stride != 1
                    : extent > 1 && tf_view_stride(small, c) != ratio * stride)
            return false;
    }
    return small->array.offset == ratio * large->array.offset && tf_view_is_nested(&both);
}

bool tf_view_can_widen(const tf_view *view, size_t columns)
{
    const tf_array *array = &view->array;
    size_t odd = array->offset | columns;
    for (int c = 0; c < TF_X; c++)
        odd |= tf_view_extent(view, c) > 1 ? tf_view_stride(view, c) : 0;
    return array->real && !tf_is_texture(array) && tf_view_stride(view, TF_X) == 1 &&
           odd % 2 == 0 && !array->centred[TF_LAST_AXIS] && !array->window;
}
