/* Cutting an axis into factors that each fit one work group. */
#pragma once

#include "compute/pass.h"

typedef struct tf_factors {
    size_t length; /* Of the axis. */
    /* The product of the factors. Where it exceeds the length, the whole axis is transformed as
     * Bluestein's convolution. */
    size_t padded;
    int count;
    size_t factor[TF_MOST_FACTORS];
    bool lopsided; /* One factor is short, to share a relay with the rows. */
} tf_factors;

/* The length of Bluestein's convolution for a whole axis. */
size_t tf_padded_length(size_t length);

/* Fills in the most even cut of `padded` into `count` factors, if there is one whose lines all fit.
 * The first factor of a `real` axis packs into half its length if it is even. */
bool tf_factorise(tf_factors *factors, bool real, bool double_precision, const tf_target *target);

/* Cuts `length` in two, with the first factor as near `most` as it can be from below. False where
 * that leaves it under half of that, or the other too long. */
bool tf_factorise_lopsided(tf_factors *factors, size_t most, bool double_precision,
                           const tf_target *target);
