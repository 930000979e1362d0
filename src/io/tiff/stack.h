/* What a TIFF's pages are: frames, slices or channels, by whichever description the file has. */
#pragma once

#include "io/format.h"

typedef struct io_tiff_axes {
    io_axes pages; /* Without Y and X. */
    bool planar;
    char samples_name; /* S, unless the description takes a pixel's samples for something else. */
} io_tiff_axes;

/* The pages that the description counts, or zero. */
size_t io_tiff_counted_pages(const io_picture *stack);

/* Directory i is to be decoded to page place[i]. Descriptions that do not fit are dropped. */
io_tiff_axes io_tiff_find_axes(io_picture *stack, bool planar, size_t *place);

/* Once the pages are decoded, puts them in a picture's order. */
texfft_status io_tiff_apply_axes(io_picture *stack, const io_tiff_axes *found);
