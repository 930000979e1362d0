/* Names the axes of k-space, and refuses to guess where the lengths leave doubt. */
#include "common/kspace.h"

#include "io/order.h"
#include "math/integer.h"

#include <string.h>

/* No picture has so few rows or columns. */
enum { SHORT_AXIS = 4 };

static bool may_be_pairs(const io_array *array)
{
    return !array->is_complex && array->shape.rank > 1 &&
           array->shape.size[array->shape.rank - 1] == 2;
}

/* Without a layout they are ([slices, [coils,]] H, W), unless the lengths say otherwise. */
static texfft_status guess_axes(io_array *array)
{
    const int rank = array->shape.rank;
    const size_t *end = array->shape.size + rank;
    if (may_be_pairs(array))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "its last axis, of length 2, may hold real and imaginary parts; if it does, "
                       "name the axes before it with --layout, such as --layout %s",
                       rank > 4    ? "ZCYX"
                       : rank == 4 ? "CYX"
                                   : "YX");
    const size_t side = tf_min(end[-1], end[-2]);
    if (rank > 2 && (side <= SHORT_AXIS || end[-3] > side))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "its axis of length %zu may be coils, and that of %zu rows or columns; say "
                       "where the coils "
                       "are with --layout, such as --layout %sYXC or --layout %sCYX",
                       side, end[-3], rank > 3 ? "Z" : "", rank > 3 ? "Z" : "");
    static const char names[] = "???TZCYX";
    _Static_assert(sizeof names == IO_MAX_RANK + 1, "a letter for every axis");
    memcpy(array->names, names + IO_MAX_RANK - rank, (size_t)rank + 1);
    return TEXFFT_OK;
}

static texfft_status name_axes(io_array *array, const char *layout)
{
    if (may_be_pairs(array) && strlen(layout) + 1 == (size_t)array->shape.rank) {
        array->shape.rank--;
        array->is_complex = true;
    }
    io_axes axes = io_guess_axes(&array->shape);
    TF_TRY(io_name_axes(&axes, layout));
    memcpy(array->names, axes.names, sizeof array->names);
    return io_array_arrange(array, "?TZCYX");
}

texfft_status common_arrange_kspace(io_array *array, const char *layout)
{
    if (array->from_picture)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "k-space is a .npy array, but this is a picture");
    if (array->shape.rank < 2)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "k-space has the shape (H, W), (coils, H, W) or "
                                             "(slices, coils, H, W), but this has one axis");
    TF_TRY(layout ? name_axes(array, layout) : guess_axes(array));
    return io_array_set_complex(array, true);
}

size_t common_kspace_coils(const io_array *kspace)
{
    const char *axis = strchr(kspace->names, 'C');
    return axis ? kspace->shape.size[axis - kspace->names] : 1;
}
