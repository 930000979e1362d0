/* Which butterflies there are, and the stages that make up a length. */
#pragma once

#include "compute/plan/pass.h"

enum {
    TF_LARGEST_DIRECT_PRIME = 23, /* A larger prime's butterfly is Rader's, within registers. */
    TF_LARGEST_RADIX = 61,
};

/* The first of the two factors from which a composite radix's butterfly is built. */
int tf_butterfly_rows(int radix);

double tf_butterfly_instructions(int radix);

/* The part of a length whose prime factors are all above `largest_prime`. */
size_t tf_rough_part(size_t length, size_t largest_prime);

/* The fewest and most even stages, largest first, of which only primes exceed `most`. The last is
 * sized to share its thread with `company` other values. False if there are none. */
bool tf_find_radices(size_t length, int most, int company, tf_stages *radices);
