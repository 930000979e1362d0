/* An outline says how a problem falls into passes. This turns it into those passes. */
#pragma once

#include "compute/plan/storage.h"

/* The factors of an axis, each of which is a dimension of some pass. Their product is the axis's
 * length or, for Bluestein's method, at least twice that. */
typedef struct tf_cut {
    int count;
    size_t factor[TF_MOST_FACTORS];
    bool joins; /* The first shares a pass with the last of the axis before. */
    bool swaps; /* There are two, the first divides the second, and they are sorted in place. */
} tf_cut;

typedef struct tf_outline {
    bool reversed;       /* The axes go from the slowest to x. Not for real data. */
    tf_cut cut[TF_AXES]; /* In the order of tf_outline_axes(). */
    /* One pass puts the other cut axes from time order into frequency order, and cannot work in
     * place. It is the one at the end where the signal is, or with this the one where the spectrum
     * is. */
    bool sorts_late;
    tf_scratch_kind scratch;
} tf_outline;

/* The problem's operations on axes, in the order that leads from the signal to the spectrum.
 * Returns their number. */
int tf_outline_axes(const tf_problem *problem, bool reversed, tf_operation axes[TF_AXES]);

/* The length of the Fourier transform that does an operation. */
size_t tf_fourier_length(const tf_operation *operation);

static inline bool tf_is_real_axis(const tf_operation *operation)
{
    return operation->kind == TF_REAL_TO_COMPLEX || operation->kind == TF_COMPLEX_TO_REAL;
}

/* Fills in all but the passes' shapes. False if the outline cannot solve the problem. */
bool tf_outline_passes(const tf_problem *problem, const tf_outline *outline, tf_passes *passes);
