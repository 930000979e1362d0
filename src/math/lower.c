/* The order of a problem's axes, and the extents between them. */
#include "math/lower.h"

#include <string.h>

/* Appends an operation that leaves `kept` values along its axis. */
static void append(tf_operations *list, const tf_problem *problem, tf_operation operation,
                   size_t kept)
{
    const size_t *before = list->count ? list->at[list->count - 1].after : problem->input.extent;
    memcpy(operation.before, before, sizeof operation.before);
    memcpy(operation.after, before, sizeof operation.after);
    if (operation.kind != TF_MULTIPLY)
        operation.after[operation.axis] = kept;
    list->at[list->count++] = operation;
}

static bool is_transformed(const tf_problem *problem, int axis)
{
    if (axis == TF_LAST_AXIS && tf_is_real(problem->kind))
        return true;
    /* A cosine or sine transform of one value still scales it. */
    return !problem->skip[axis] && (problem->size[axis] > 1 || tf_is_real_to_real(problem->kind));
}

tf_operation tf_real_to_real_operation(texfft_kind kind, size_t length)
{
    const bool sine = kind >= TEXFFT_DST1;
    return (tf_operation){.kind = sine ? TF_SINE : TF_COSINE,
                          .length = length,
                          .type = 1 + (int)kind - (sine ? TEXFFT_DST1 : TEXFFT_DCT1)};
}

static void append_axis(tf_operations *list, const tf_problem *problem, int axis, bool inverse)
{
    tf_operation operation = {.length = problem->size[axis], .inverse = inverse};
    if (tf_is_real_to_real(problem->kind))
        operation = tf_real_to_real_operation(problem->kind, problem->size[axis]);
    else if (tf_is_real(problem->kind) && axis == TF_LAST_AXIS)
        operation.kind = inverse ? TF_COMPLEX_TO_REAL : TF_REAL_TO_COMPLEX;
    operation.axis = axis;
    const bool to_kernel = tf_is_convolution(problem->kind) && !inverse;
    append(list, problem, operation,
           (to_kernel ? &problem->kernel : &problem->output)->extent[axis]);
}

tf_operations tf_lower(const tf_problem *problem)
{
    const bool backward =
        problem->kind == TEXFFT_INVERSE || problem->kind == TEXFFT_COMPLEX_TO_REAL;
    const bool convolution = tf_is_convolution(problem->kind);
    tf_operations list = {0};
    for (int axis = TF_LAST_AXIS; axis >= 0 && !backward; axis--)
        if (is_transformed(problem, axis))
            append_axis(&list, problem, axis, false);
    if (convolution)
        append(&list, problem, (tf_operation){.kind = TF_MULTIPLY}, 0);
    for (int axis = 0; axis < TF_AXES && (backward || convolution); axis++)
        if (is_transformed(problem, axis))
            append_axis(&list, problem, axis, true);
    return list;
}
