/* A problem as a list of operations on its axes. An engine decides only how to run them. */
#pragma once

#include "math/problem.h"

typedef enum tf_operation_kind {
    TF_COMPLEX,         /* n complex values to n. */
    TF_REAL_TO_COMPLEX, /* n real values to n / 2 + 1 complex ones. */
    TF_COMPLEX_TO_REAL,
    TF_COSINE,
    TF_SINE,
    TF_MULTIPLY, /* By the kernel. It has no axis. */
} tf_operation_kind;

typedef struct tf_operation {
    tf_operation_kind kind;
    int axis;
    size_t length; /* Of the transform; of the real side, where there is one. */
    bool inverse;  /* The exponent is positive. */
    int type;      /* Of a cosine or sine transform: 1 to 4. */
    /* The values held along each axis, before and after. Input beyond them is zero, and output
     * beyond them is not wanted. */
    size_t before[TF_AXES], after[TF_AXES];
} tf_operation;

enum { TF_MOST_OPERATIONS = 2 * TF_AXES + 1 };

typedef struct tf_operations {
    int count;
    tf_operation at[TF_MOST_OPERATIONS];
} tf_operations;

/* The kind and type of a cosine or sine transform of that length. */
tf_operation tf_real_to_real_operation(texfft_kind kind, size_t length);

/* Forward transforms go from the last axis to the first, and inverse ones back again, so that real
 * data meets its own axis first or last. An axis that nothing would change has no operation, so the
 * list is empty for a mere copy. */
tf_operations tf_lower(const tf_problem *problem);
