/* Filling a kernel's table. */
#include "compute/codegen/table.h"

#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* Parts start on cache lines. */
enum { PART_ALIGNMENT = 16 };

static tf_complex *grow(tf_table *table, size_t count, size_t *offset)
{
    *offset = table->count;
    count = tf_round_up(count, PART_ALIGNMENT);
    tf_complex *grown =
        table->failed ? NULL : realloc(table->value, (table->count + count) * sizeof *grown);
    if (!grown) {
        table->failed = true;
        return NULL;
    }
    table->value = grown;
    table->count += count;
    return memset(grown + *offset, 0, count * sizeof *grown);
}

size_t tf_table_stage(tf_table *table, size_t span, int radix, const int *powers, int count)
{
    size_t offset;
    tf_complex *value = grow(table, tf_round_up((size_t)count, 2) * span, &offset);
    for (size_t i = 0; value && i < (size_t)count; i++)
        for (size_t k = 0; k < span; k++)
            value[2 * (i / 2 * span + k) + i % 2] =
                tf_twiddle((size_t)powers[i] * k, span * (size_t)radix);
    return offset;
}

size_t tf_table_turns(tf_table *table, size_t count, size_t step, size_t order)
{
    size_t offset;
    tf_complex *value = grow(table, count, &offset);
    for (size_t k = 0; value && k < count; k++)
        value[k] = tf_twiddle(k * step, order);
    return offset;
}

tf_roots tf_table_roots(tf_table *table, size_t order)
{
    enum { LONGEST_SINGLE_TABLE = 16384 };
    tf_roots roots = {.fine_bits = order > LONGEST_SINGLE_TABLE ? tf_log2_ceil(order) / 2 : 0};
    const size_t step = (size_t)1 << roots.fine_bits;
    roots.coarse = tf_table_turns(table, tf_ceil_div(order, step), step, order);
    roots.fine = tf_table_turns(table, step, 1, order);
    return roots;
}

size_t tf_table_rader_order(tf_table *table, size_t prime)
{
    const size_t length = prime - 1, root = tf_primitive_root(prime);
    size_t offset;
    tf_complex *value = grow(table, length, &offset);
    for (size_t i = 0, power = 1; value && i < length; i++, power = power * root % prime)
        value[i].re = value[i].im = (double)power;
    return offset;
}

size_t tf_table_rader_spectrum(tf_table *table, size_t prime, size_t order)
{
    const size_t length = prime - 1;
    size_t offset;
    tf_complex *value = grow(table, length, &offset);
    for (size_t i = 0; value && i < length; i++) {
        const tf_complex root =
            tf_twiddle((uint64_t)table->value[order + (length - i) % length].re, prime);
        value[i] = (tf_complex){root.re / (double)length, root.im / (double)length};
    }
    table->failed = !value || !tf_transform_table(value, length);
    return offset;
}

size_t tf_table_chirp(tf_table *table, size_t length)
{
    size_t offset;
    tf_complex *value = grow(table, length, &offset);
    for (size_t k = 0; value && k < length; k++)
        value[k] = tf_chirp(k, length);
    return offset;
}

size_t tf_table_chirp_spectrum(tf_table *table, size_t length, size_t padded)
{
    size_t offset;
    tf_complex *value = grow(table, padded, &offset);
    tf_complex *spectrum = value ? tf_chirp_spectrum(length, padded) : NULL;
    if (spectrum)
        memcpy(value, spectrum, padded * sizeof *value);
    table->failed |= !spectrum;
    free(spectrum);
    return offset;
}

void tf_table_append(tf_table *table, const tf_table *other)
{
    size_t offset;
    table->failed |= other->failed;
    tf_complex *value = other->count > 0 ? grow(table, other->count, &offset) : NULL;
    if (value)
        memcpy(value, other->value, other->count * sizeof *value);
}
