/* The order of samples in a file, beside their order in a picture. */
#pragma once

#include "io/axes.h"
#include "io/format.h"

/* The product of the lengths of the axes that have one of these names. */
size_t io_axes_length(const io_axes *axes, const char *names);
void io_axes_add(io_axes *axes, char name, size_t length);

/* The picture's own axes if they still describe it, and otherwise ([pages,] Y, X[, S]). */
io_axes io_picture_axes(const io_picture *picture);

/* The same as an array has them, where the colours of a pixel are planes. */
io_axes io_planar_axes(const io_picture *picture);

/* What an array's axes are taken for when nothing names them. The last two are Y and X. The one
 * before is C, unless it is the first of three and longer than four. */
io_axes io_guess_axes(const io_shape *shape);

/* Gives the axes the names of a layout. */
texfft_status io_name_axes(io_axes *axes, const char *layout);

/* Takes samples that lie in the order of `axes`, puts them in a picture's order in place, and sets
 * the picture's sizes and axes. */
texfft_status io_picture_gather(io_picture *picture, const io_axes *axes);

/* The reverse. The picture is then fit only to be gathered or freed. */
texfft_status io_picture_scatter(const io_picture *picture, const io_axes *axes);

/* Makes all the axes that came before the rows one axis of pages, in the file's order. */
texfft_status io_picture_join_pages(io_picture *picture);

/* Steps through a picture's samples in the order of some axes. */
typedef struct io_walk {
    const io_picture *picture;
    int rank;
    size_t size[IO_MAX_RANK + 1], stride[IO_MAX_RANK + 1];
    size_t done;
} io_walk;

io_walk io_walk_of(const io_picture *picture, const io_axes *axes);

/* Encodes the next `count` samples. */
void io_walk_pack(io_walk *walk, unsigned char *bytes, const io_encoding *encoding, size_t count);

/* Writes them to the sink, in the host's byte order or in the other. */
void io_walk_write(io_walk *walk, const io_sink *sink, bool swap, size_t count);
