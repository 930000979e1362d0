/* Giving each port of a plan's passes its array. */
#pragma once

#include "compute/plan/pass.h"

/* Bluestein's method goes through an axis's factors and back, and a convolution does all twice. */
enum { TF_MOST_PASSES = 2 * TF_AXES * (2 * TF_MOST_FACTORS - 1) };

/* Where the data waits between passes. */
typedef enum tf_scratch_kind {
    TF_NO_SCRATCH, /* In the caller's own array. */
    TF_SCRATCH_ROWS,
    TF_SCRATCH_STRIPS,
    TF_SCRATCH_KINDS,
} tf_scratch_kind;

typedef struct tf_passes {
    int count;
    size_t scratch_bytes[2];
    tf_pass pass[TF_MOST_PASSES];
} tf_passes;

/* The ports come with their extents and orders, and say whether they are real. This gives them
 * views, and fits each pass to those. False if the data cannot wait there. */
bool tf_assign_storage(const tf_problem *problem, tf_scratch_kind scratch, tf_passes *passes);
