/* Reordering a matrix in its own memory, so that a large picture needs no second copy. */
#pragma once

#include "base/error.h"

/* Rows of cells, tight. */
typedef struct io_matrix {
    void *data;
    size_t rows, columns, cell_bytes;
} io_matrix;

/* Afterwards it has `columns` rows. It borrows about a quarter of the matrix's size, and when that
 * fails nothing has moved. */
texfft_status io_transpose(io_matrix matrix);

/* Reverses the order of the rows, or of the cells in each row. */
void io_flip_rows(io_matrix matrix);
void io_flip_columns(io_matrix matrix);

/* The two runs do not overlap. */
void io_swap_bytes(void *a, void *b, size_t count);

/* Changes the byte order of `count` numbers of 1, 2, 4 or 8 bytes each. */
void io_reverse_bytes(void *numbers, size_t bytes, size_t count);
