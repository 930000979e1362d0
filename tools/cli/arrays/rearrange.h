/* Moving an array's values about on the host. */
#pragma once

#include "io/array.h"

/* "(3, 300, 451)", as NumPy writes a shape. */
typedef struct cli_shape_words {
    char text[24 * IO_MAX_RANK];
} cli_shape_words;

cli_shape_words cli_shape_text(const io_shape *shape);

/* Without its axes of length one, but of rank one at least. */
io_shape cli_squeeze(const io_shape *shape);

/* Counts real and imaginary parts alike. */
static inline double cli_number_at(const io_array *array, size_t index)
{
    return array->precision == TEXFFT_SINGLE ? ((const float *)array->data)[index]
                                             : ((const double *)array->data)[index];
}

/* As numpy.roll, in place: value i moves to (i + count) mod n. */
void cli_roll(io_array *array, int axis, size_t count);

/* Crops one axis, or extends it with zeros. On failure the array is unchanged. */
texfft_status cli_resize_axis(io_array *array, int axis, size_t length);
