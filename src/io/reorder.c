/* A transposition works through the matrix's longer side a band at a time. The band waits in spare
 * memory while the few long rows of the rest slide along to make room. */
#include "io/reorder.h"

#include "io/memory.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

enum { BANDS = 4, BLOCK = 64, SPARE_BYTES = 4096 };

/* Rows of cells that start `pitch` cells apart. */
typedef struct grid {
    char *start;
    size_t pitch;
} grid;

/* Square blocks keep both sides in the cache. `rows` and `columns` are those of `from`. */
static inline __attribute__((always_inline)) void copy_across_as(grid to, grid from, size_t rows,
                                                                 size_t columns, size_t cell)
{
    for (size_t top = 0; top < rows; top += BLOCK)
        for (size_t left = 0; left < columns; left += BLOCK)
            for (size_t x = left; x < tf_min(left + BLOCK, columns); x++)
                for (size_t y = top; y < tf_min(top + BLOCK, rows); y++)
                    memcpy(to.start + (x * to.pitch + y) * cell,
                           from.start + (y * from.pitch + x) * cell, cell);
}

/* For samples and the pixels of photographs, a constant makes the copy inline. */
static void copy_across(grid to, grid from, size_t rows, size_t columns, size_t cell)
{
    if (cell == 1)
        copy_across_as(to, from, rows, columns, 1);
    else if (cell == 2)
        copy_across_as(to, from, rows, columns, 2);
    else if (cell == 3)
        copy_across_as(to, from, rows, columns, 3);
    else if (cell == 4)
        copy_across_as(to, from, rows, columns, 4);
    else if (cell == 8)
        copy_across_as(to, from, rows, columns, 8);
    else
        copy_across_as(to, from, rows, columns, cell);
}

/* The first `done` rows are transposed already, and each band lengthens the rows that they form. */
static void transpose_tall(io_matrix matrix, char *spare, size_t band)
{
    char *data = matrix.data;
    const size_t columns = matrix.columns, cell = matrix.cell_bytes;
    for (size_t done = 0; done < matrix.rows; done += band) {
        const size_t count = tf_min(band, matrix.rows - done), length = done + count;
        memcpy(spare, data + done * columns * cell, count * columns * cell);
        for (size_t i = columns; i-- > 1;)
            memmove(data + i * length * cell, data + i * done * cell, done * cell);
        copy_across((grid){data + done * cell, length}, (grid){spare, columns}, count, columns,
                    cell);
    }
}

/* The same backwards: each band of columns leaves the end of the rows, and takes its final place.
 */
static void transpose_wide(io_matrix matrix, char *spare, size_t band)
{
    char *data = matrix.data;
    const size_t rows = matrix.rows, cell = matrix.cell_bytes;
    for (size_t length = matrix.columns; length > 0;) {
        const size_t count = tf_min(band, length), left = length - count;
        copy_across((grid){spare, rows}, (grid){data + left * cell, length}, rows, count, cell);
        for (size_t i = 1; i < rows; i++)
            memmove(data + i * left * cell, data + i * length * cell, left * cell);
        memcpy(data + left * rows * cell, spare, count * rows * cell);
        length = left;
    }
}

texfft_status io_transpose(io_matrix matrix)
{
    const size_t shorter = tf_min(matrix.rows, matrix.columns);
    const size_t band = tf_ceil_div(tf_max(matrix.rows, matrix.columns), BANDS);
    if (shorter < 2)
        return TEXFFT_OK;
    char *spare = io_allocate(band * shorter * matrix.cell_bytes);
    if (!spare)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    (matrix.rows > matrix.columns ? transpose_tall : transpose_wide)(matrix, spare, band);
    free(spare);
    return TEXFFT_OK;
}

void io_swap_bytes(void *a, void *b, size_t count)
{
    char spare[SPARE_BYTES];
    for (size_t done = 0; done < count; done += sizeof spare) {
        const size_t part = tf_min(sizeof spare, count - done);
        memcpy(spare, (char *)a + done, part);
        memcpy((char *)a + done, (char *)b + done, part);
        memcpy((char *)b + done, spare, part);
    }
}

void io_flip_rows(io_matrix matrix)
{
    char *data = matrix.data;
    const size_t bytes = matrix.columns * matrix.cell_bytes;
    for (size_t y = 0; y < matrix.rows / 2; y++)
        io_swap_bytes(data + y * bytes, data + (matrix.rows - 1 - y) * bytes, bytes);
}

void io_flip_columns(io_matrix matrix)
{
    const size_t cell = matrix.cell_bytes, bytes = matrix.columns * cell;
    for (size_t y = 0; y < matrix.rows; y++) {
        char *left = (char *)matrix.data + y * bytes, *right = left + bytes - cell;
        for (; left < right; left += cell, right -= cell)
            for (size_t i = 0; i < cell; i++) {
                const char kept = left[i];
                left[i] = right[i];
                right[i] = kept;
            }
    }
}

static inline __attribute__((always_inline)) void reverse_as(char *numbers, size_t bytes,
                                                             size_t count)
{
    for (char *at = numbers; at < numbers + bytes * count; at += bytes)
        for (size_t i = 0; i < bytes / 2; i++) {
            const char kept = at[i];
            at[i] = at[bytes - 1 - i];
            at[bytes - 1 - i] = kept;
        }
}

void io_reverse_bytes(void *numbers, size_t bytes, size_t count)
{
    if (bytes == 2)
        reverse_as(numbers, 2, count);
    else if (bytes == 4)
        reverse_as(numbers, 4, count);
    else if (bytes == 8)
        reverse_as(numbers, 8, count);
}
