/* Files that gzip has wrapped, as archives of FITS images often are. */
#pragma once

#include "io/input.h"

bool io_is_gzip(const io_input *input);

/* Unpacks the whole file into memory, unless it is larger than `max_pixels` pixels could need. The
 * caller closes *plain, after a failure too. */
texfft_status io_gunzip(io_input *plain, const io_input *packed, size_t max_pixels);
