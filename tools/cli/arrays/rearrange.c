/* Along any one axis, an array is a row of blocks, each made of that axis's slices. */
#include "arrays/rearrange.h"

#include "io/memory.h"
#include "io/reorder.h"
#include "math/integer.h"

#include <stdio.h>
#include <string.h>

enum { SPARE_BYTES = 16384 };

cli_shape_words cli_shape_text(const io_shape *shape)
{
    cli_shape_words words = {"("};
    for (int axis = 0; axis < shape->rank; axis++) {
        const size_t used = strlen(words.text);
        snprintf(words.text + used, sizeof words.text - used, "%zu%s", shape->size[axis],
                 axis + 1 < shape->rank ? ", "
                 : axis == 0            ? ",)"
                                        : ")");
    }
    return words;
}

io_shape cli_squeeze(const io_shape *shape)
{
    io_shape squeezed = {0, {1}};
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->size[axis] > 1)
            squeezed.size[squeezed.rank++] = shape->size[axis];
    squeezed.rank += squeezed.rank == 0;
    return squeezed;
}

static size_t slice_bytes(const io_array *array, int axis)
{
    size_t bytes = io_array_bytes(array);
    for (int outer = 0; outer <= axis; outer++)
        bytes /= array->shape.size[outer];
    return bytes;
}

/* Exchanges two neighbouring runs. Each swap puts the shorter run in its final place (Gries and
 * Mills), until one fits in the spare bytes; so a large array needs no second copy. */
static void exchange_runs(char *start, size_t left, size_t right)
{
    while (tf_min(left, right) > SPARE_BYTES) {
        if (left <= right) {
            io_swap_bytes(start, start + right, left);
            right -= left;
        } else {
            io_swap_bytes(start, start + left, right);
            start += right;
            left -= right;
        }
    }
    char spare[SPARE_BYTES];
    if (left <= right) {
        memcpy(spare, start, left);
        memmove(start, start + left, right);
        memcpy(start + right, spare, left);
    } else {
        memcpy(spare, start + left, right);
        memmove(start + right, start, left);
        memcpy(start, spare, right);
    }
}

void cli_roll(io_array *array, int axis, size_t count)
{
    const size_t length = array->shape.size[axis], slice = slice_bytes(array, axis);
    const size_t block = length * slice, moved = count % length * slice;
    const size_t total = io_array_bytes(array);
    for (size_t offset = 0; offset < total && moved > 0; offset += block)
        exchange_runs((char *)array->data + offset, block - moved, moved);
}

texfft_status cli_resize_axis(io_array *array, int axis, size_t length)
{
    const size_t slice = slice_bytes(array, axis), before = io_array_bytes(array);
    const size_t old_block = array->shape.size[axis] * slice, blocks = before / old_block;
    const size_t new_block = tf_multiply(length, slice), after = tf_multiply(blocks, new_block);
    const size_t kept = tf_min(old_block, new_block);
    TF_TRY(io_resize(&array->data, before, tf_max(before, after)));
    for (size_t done = 0; done < blocks; done++) {
        const size_t i = after > before ? blocks - 1 - done : done;
        char *to = (char *)array->data + i * new_block;
        memmove(to, (const char *)array->data + i * old_block, kept);
        memset(to + kept, 0, new_block - kept);
    }
    array->shape.size[axis] = length;
    return io_resize(&array->data, tf_max(before, after), after);
}
