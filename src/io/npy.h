/* NumPy's .npy files, the one format that holds arrays and not pictures. */
#pragma once

#include "io/format.h"

/* Reads any numeric type, byte order and memory order, and says which type it was. The caller frees
 * the array on failure. */
texfft_status io_npy_read(io_array *array, io_encoding *stored, const io_source *source);

/* The caller looks for the stream's errors. */
void io_npy_write(const io_array *array, FILE *stream);
