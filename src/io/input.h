/* A whole file's bytes: mapped, so that only what a decoder touches is read. */
#pragma once

#include "base/error.h"

typedef struct io_input {
    const unsigned char *bytes;
    size_t size;
    bool mapped;
    int descriptor; /* Open while the file is mapped. */
} io_input;

/* A pipe is read to its end. The message of a failure does not name the file. */
texfft_status io_input_open(io_input *input, const char *path);

/* The same bytes, which outlive the first input, and the file's name. */
texfft_status io_input_duplicate(io_input *copy, const io_input *input);

/* Mapped pages that were touched count as the process's memory, and a file can be larger than its
 * picture. So bulk is copied past the mapping, or its pages are released, to return when touched.
 * The range must lie inside the file. Copying fails only if the file or its disk does. */
bool io_input_copy(const io_input *input, void *to, size_t offset, size_t count);
void io_input_release(const io_input *input);

/* For a decoder to call at each row, of `samples` samples. */
void io_release_now_and_then(const io_input *input, size_t row, size_t samples);

/* Accepts a zeroed input. */
void io_input_close(io_input *input);
