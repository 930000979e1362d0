/* Roots of unity and the tables made from them, in double precision on the CPU. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tf_complex {
    double re, im;
} tf_complex;

/* exp(-2 pi i k / n). The angle is reduced in integers, so it is as good for any k and n. */
tf_complex tf_twiddle(uint64_t k, uint64_t n);

/* Bluestein's chirp, exp(-pi i k^2 / n), for k below 2^32. With c this chirp, the forward transform
 * is X[k] = c[k] * sum over j of (x[j] c[j]) conj(c[k - j]): a convolution. */
tf_complex tf_chirp(uint64_t k, uint64_t n);

/* The forward transform of conj(c), wrapped round `padded` >= 2n - 1 points, divided by `padded`.
 * The caller frees it. Null when memory runs out. */
tf_complex *tf_chirp_spectrum(size_t n, size_t padded);

/* The same where only the first `outputs` frequencies are wanted. Then inputs + outputs - 1 points
 * are enough, if the values from `inputs` on are zero. */
tf_complex *tf_cropped_chirp_spectrum(size_t n, size_t padded, size_t outputs);

/* Transforms a table forward, in place. Meant for smooth n. False when memory runs out. */
bool tf_transform_table(tf_complex *values, size_t n);
