/* The JSON in which Python's tifffile keeps the shape and the axes of the array that it saved. */
#pragma once

#include "io/format.h"

typedef struct io_shaped {
    io_axes axes;   /* Guessed, and all unnamed, if it gives only the shape. */
    bool truncated; /* Only the first page has a directory. */
    bool has_more;  /* It says more than the shape. */
} io_shaped;

/* False if the description is something else. */
bool io_shaped_read(io_shaped *shaped, const io_blob *description);

/* Describes these axes, and keeps whatever else `original` says, which may be empty. */
texfft_status io_shaped_write(io_blob *description, const io_blob *original, const io_axes *axes);
