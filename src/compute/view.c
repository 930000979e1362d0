/* Making and comparing views of arrays. */
#include "compute/view.h"

#include "math/integer.h"

#include <string.h>

tf_view tf_view_of_array(const tf_array *array, tf_home home)
{
    tf_view view = {.home = home,
                    .real = array->real,
                    .texture = tf_is_texture(array),
                    .extent = {array->batch, array->extent[0], array->extent[1], array->extent[2]},
                    .tile = {1, 1, 1, 1}};
    if (tf_is_texture(array)) {
        view.format = array->format;
        memcpy(view.corner, array->origin, sizeof view.corner);
        view.tile[TF_BATCH] = array->per_texel;
        view.stride[TF_BATCH] = array->extent[0] * array->extent[1];
        view.stride[1] = array->extent[1];
        view.stride[2] = 1;
    } else {
        view.offset = array->offset;
        view.stride[TF_BATCH] = array->distance;
        memcpy(&view.stride[1], array->stride, sizeof array->stride);
    }
    return view;
}

tf_view tf_view_tiled(tf_home home, const size_t extent[TF_COORDINATES], size_t width,
                      size_t height)
{
    height = tf_min(height, extent[2]);
    tf_view view = {.home = home, .tile = {1, 1, height, height > 1 ? width : 1}};
    memcpy(view.extent, extent, sizeof view.extent);
    const size_t pitch = tf_round_up(extent[3], width);
    view.inner[3] = 1;
    view.inner[2] = width;
    view.stride[3] = view.tile[3] * height;
    view.stride[2] = tf_multiply(pitch, height);
    view.stride[1] = tf_multiply(pitch, tf_round_up(extent[2], height));
    view.stride[0] = tf_multiply(view.stride[1], extent[1]);
    return view;
}

size_t tf_view_values(const tf_view *view)
{
    size_t last = view->offset;
    for (int c = 0; c < TF_COORDINATES; c++)
        last = tf_add(last, tf_view_term(view, c, view->extent[c] - 1));
    return tf_add(last, 1);
}

bool tf_view_is_nested(const tf_view *view)
{
    for (int c = 0; c < TF_COORDINATES; c++) {
        size_t inside = 0;
        for (int other = 0; other < TF_COORDINATES; other++)
            if (other != c && view->stride[other] <= view->stride[c])
                inside += tf_view_term(view, other, view->extent[other] - 1);
        if (view->extent[c] > 1 && view->stride[c] <= inside)
            return false;
    }
    return true;
}

static bool textures_coincide(const tf_view *a, const tf_view *b)
{
    return a->real == b->real && memcmp(a->corner, b->corner, sizeof a->corner) == 0 &&
           memcmp(a->stride, b->stride, sizeof a->stride) == 0;
}

bool tf_views_share_lines(const tf_view *a, const tf_view *b, int coordinate)
{
    if (a->texture)
        return textures_coincide(a, b);
    /* Both must lie within one nested array, which is counted in the larger values. */
    const tf_view *large = a->real ? b : a, *small = a->real ? a : b;
    const size_t ratio = a->real == b->real ? 1 : 2;
    tf_view both = *large;
    for (int c = 0; c < TF_COORDINATES; c++) {
        const bool narrows = ratio == 2 && c == coordinate;
        both.extent[c] = tf_max(large->extent[c], tf_ceil_div(small->extent[c], narrows ? 2 : 1));
        if (narrows ? small->stride[c] != 1 || large->stride[c] != 1
                    : both.extent[c] > 1 && small->stride[c] != ratio * large->stride[c])
            return false;
    }
    return small->offset == ratio * large->offset && tf_view_is_nested(&both);
}

bool tf_view_pair_up(tf_view *view)
{
    size_t odd = view->offset | view->extent[TF_ROW];
    for (int c = 0; c < TF_ROW; c++)
        odd |= view->extent[c] > 1 ? view->stride[c] : 0;
    if (!view->real || view->texture || view->stride[TF_ROW] != 1 || odd % 2 != 0)
        return false;
    view->real = false;
    view->offset /= 2;
    view->extent[TF_ROW] /= 2;
    for (int c = 0; c < TF_ROW; c++)
        view->stride[c] /= 2;
    return true;
}
