/* An array of real or complex numbers in memory, and its correspondence with pictures. */
#pragma once

#include "io/picture.h"

typedef struct io_array {
    io_shape shape; /* Rank 1 or more, and no empty axis. */
    bool is_complex;
    texfft_precision precision;
    bool from_picture; /* Its file was a picture, so a leading axis holds channels or pages. */
    void *data;        /* Floats or doubles in C order, real part first. From malloc(). */
    /* A letter for each axis, as in io_axes. Empty unless the file or --layout named them. */
    char names[IO_MAX_RANK + 1];
} io_array;

size_t io_shape_count(const io_shape *shape);
size_t io_array_bytes(const io_array *array);

/* Allocates an uninitialised array with the fields of `like`, whose `data` is ignored. Sizes are
 * checked against the available memory first. On failure *array is zeroed. */
texfft_status io_array_create(io_array *array, const io_array *like);

/* Gives a real array a zero imaginary part, or drops a complex array's, in place. */
texfft_status io_array_set_complex(io_array *array, bool is_complex);

/* Whether the shape is (H, W, 3) or (H, W, 4) from a .npy file: perhaps a colour picture saved from
 * Python, whose last two axes are not its rows and columns. */
bool io_array_may_be_colour(const io_array *array);

/* Makes an array of shape ([pages,] [channels,] H, W), without the axes of length one, or of the
 * axes that its file named. The array takes over the
 * picture's memory, and the picture is zeroed. */
texfft_status io_array_from_picture(io_array *array, io_picture *picture,
                                    texfft_precision precision);

/* Makes a float picture of the real part. Unless its axes have names, the axis before the last two
 * holds the channels, unless it is the first of three and longer than four; all other leading axes
 * hold pages. A vector is one row. `alpha` is false, so every channel is filtered alike, but the
 * last of two or four is written to a picture file as opacity. The picture takes over the array's
 * memory. After a failure the array is fit only to be freed. */
texfft_status io_picture_from_array(io_picture *picture, io_array *array);

/* Frees and zeroes the array. Accepts null, and a zeroed array. */
void io_array_free(io_array *array);

/* Gives an array the fields of a smaller one. It keeps its first bytes, and frees the rest. */
void io_array_shrink(io_array *array, const io_array *like);
