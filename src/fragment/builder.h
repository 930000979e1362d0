/* What the two schedules share while they list their passes. */
#pragma once

#include "fragment/schedule.h"

typedef struct tf_builder {
    tf_schedule *schedule;
    const tf_problem *problem;
    /* The lowered problem, but with complex axes from the last to the first in both directions. So
     * of a complex operation's extents, only those along its own axis hold. */
    tf_operations operations;
    tf_fragment_limits limits;
    tf_fragment_shape shape; /* Of what the last pass wrote. */
    tf_fragment_packing packing;
    int capacity;
    /* The first failure is kept and later passes go to `spare`, so one check at the end is enough.
     */
    texfft_status status;
    tf_fragment_pass spare;
} tf_builder;

/* Starts with an empty schedule, no packing, and the input's extents in C order. */
void tf_builder_start(tf_builder *builder, tf_schedule *schedule, const tf_problem *problem,
                      tf_fragment_limits limits);

/* Fails the schedule because the data does not fit the limits. */
void tf_builder_refuse(tf_builder *builder);

/* Appends a pass from the current shape to `target`, which is settled and becomes current. The
 * result is never null, and is valid until the next pass is added. */
tf_fragment_pass *tf_builder_add(tf_builder *builder, tf_pass_kind kind, tf_fragment_shape target);

/* The pass that was added last. */
tf_fragment_pass *tf_builder_last(tf_builder *builder);

/* The passes that meet the caller's arrays. The store applies the problem's scale. */
tf_fragment_pass *tf_builder_load(tf_builder *builder, tf_fragment_shape target);
tf_fragment_pass *tf_builder_multiply(tf_builder *builder);
tf_fragment_pass *tf_builder_store(tf_builder *builder);

static inline bool tf_transforms_axis(const tf_problem *problem, int axis)
{
    return !problem->skip[axis] && problem->size[axis] > 1;
}
