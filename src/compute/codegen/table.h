/* The constants that a kernel reads from its table buffer, computed in double precision. */
#pragma once

#include "math/twiddle.h"

/* Start from {0}. After a failure `failed` is set and the functions add nothing. */
typedef struct tf_table {
    tf_complex *value;
    size_t count;
    bool failed;
} tf_table;

/* Two tables whose products give every root of unity of one order. See root() in complex.glsl. */
typedef struct tf_roots {
    size_t coarse, fine;
    int fine_bits; /* Zero where one table is enough. */
} tf_roots;

/* Each function appends a part and returns its offset. */

/* exp(-2 pi i j k / (span * radix)) for k below `span`, and for `count` values of j, taken in
 * pairs: powers[2 p] and powers[2 p + 1] lie at 2 (p * span + k) and the place after. */
size_t tf_table_stage(tf_table *table, size_t span, int radix, const int *powers, int count);

/* The first `count` roots of unity of an order, `step` apart. */
size_t tf_table_turns(tf_table *table, size_t count, size_t step, size_t order);

tf_roots tf_table_roots(tf_table *table, size_t order);

/* For a prime with primitive root g: g^i, as both parts. In that order, the points but the first
 * are transformed, multiplied by the spectrum below, and transformed again. That is Rader's
 * convolution, and with the first point added it gives the outputs in the same order. */
size_t tf_table_rader_order(tf_table *table, size_t prime);

/* The transform of exp(-2 pi i g^-i / prime), divided by its length. */
size_t tf_table_rader_spectrum(tf_table *table, size_t prime, size_t order);

size_t tf_table_chirp(tf_table *table, size_t length);
size_t tf_table_chirp_spectrum(tf_table *table, size_t length, size_t padded);

void tf_table_append(tf_table *table, const tf_table *other);
