/* A cosine or sine transform as one complex Fourier transform between two sparse steps.
 *
 * Each real input, times a weight, is added to one or two places of a complex line. That line is
 * transformed forward. Each result is then the real part of a weighted sum of one or two of its
 * frequencies. A place with its weight is a tap. */
#pragma once

#include "math/lower.h"
#include "math/twiddle.h"

typedef enum tf_cosine_side { TF_COSINE_INPUT, TF_COSINE_RESULT } tf_cosine_side;

typedef struct tf_tap {
    size_t place;
    tf_complex weight;
} tf_tap;

typedef struct tf_taps {
    int count;
    tf_tap at[2];
} tf_taps;

/* The length of the complex line. */
size_t tf_cosine_points(const tf_operation *operation);

/* The most terms in one place of the complex line, or in one result: 1, 2 or 4. */
int tf_cosine_terms(const tf_operation *operation, tf_cosine_side side);

/* The taps of one input or one result, of the unnormalised transform. */
tf_taps tf_cosine_taps(const tf_operation *operation, bool orthogonal, tf_cosine_side side,
                       size_t index);
