/* The units of a FITS file around the one that was read. They stay in the file, which is kept open,
 * until they are copied to the result. */
#pragma once

#include "io/input.h"

#include <stdatomic.h>

typedef struct io_fits_units {
    atomic_int references;
    io_input file;
    size_t before;     /* The bytes before the image's unit. */
    size_t after, end; /* Where the later units start and end. */
} io_fits_units;

texfft_status io_fits_units_create(io_fits_units **units, const io_input *file, size_t before,
                                   size_t after, size_t end);

/* Both accept null. */
void io_fits_units_retain(io_fits_units *units);
void io_fits_units_release(io_fits_units *units);
