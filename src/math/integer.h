/* Checked size arithmetic, and the number theory that planning needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The largest prime that has a butterfly of its own. Larger ones need Bluestein or Rader. */
enum { TF_LARGEST_RADIX_PRIME = 13 };

static inline size_t tf_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t tf_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t tf_ceil_div(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

static inline size_t tf_round_up(size_t a, size_t multiple)
{
    return tf_ceil_div(a, multiple) * multiple;
}

static inline bool tf_is_power_of_two(size_t n)
{
    return n != 0 && (n & (n - 1)) == 0;
}

/* Saturating arithmetic: SIZE_MAX stands for "too large", so a formula needs one check at its end.
 */
static inline size_t tf_add(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t tf_multiply(size_t a, size_t b)
{
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/* The least k with 2^k >= n. */
int tf_log2_ceil(size_t n);

size_t tf_gcd(size_t a, size_t b);

/* The least prime factor of n >= 2. */
size_t tf_least_factor(size_t n);

/* Whether n >= 1 has no prime factor above `largest_prime`. */
bool tf_is_smooth(size_t n, size_t largest_prime);

/* The least m >= n with no prime factor above `largest_prime`. SIZE_MAX on overflow. */
size_t tf_next_smooth(size_t n, size_t largest_prime);

/* The least g whose powers reach every non-zero residue of an odd prime below 2^32. */
size_t tf_primitive_root(size_t prime);
