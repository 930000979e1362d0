/* What the numbers in a file stand for: a photograph's 0 to 1, or a measurement's own units. */
#pragma once

#include "io/format.h"

/* The precision of the floats that such numbers become. */
texfft_precision io_precision_for(const io_encoding *stored, const io_source *source);

/* For a reader of TIFF or FITS, once the metadata has the file's type, `measured`, `declared` and
 * `no_data`. Applies --values, and returns how to decode. Sets the picture's type of sample. */
io_encoding io_begin_values(io_picture *picture, const io_source *source);

/* Makes the samples of any decoded picture stand for what they should. */
texfft_status io_finish_values(io_picture *picture, const io_source *source);

/* Of the finite values, without opacity. With none, `least` is above `most`. */
typedef struct io_range {
    double least, most;
    size_t missing;
} io_range;

io_range io_picture_range(const io_picture *picture);
bool io_floats_are_finite(const float *values, size_t count);

/* How many values, without opacity, lie beyond the two. */
size_t io_count_beyond(const io_picture *picture, double least, double most);
