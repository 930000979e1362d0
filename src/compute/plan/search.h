/* Planning: a problem and a target in, the best ways to run it out. It needs no GPU. */
#pragma once

#include "compute/plan/outline.h"
#include "compute/plan/shape.h"

/* All that decides a plan, and so what the cache keeps of one. */
typedef struct tf_choice {
    tf_outline outline;
    tf_shape shape[TF_MOST_PASSES];
} tf_choice;

/* Writes up to `most` choices with different outlines, the cheapest first, and their number. */
texfft_status tf_rank_choices(const tf_problem *problem, const tf_target *target, tf_choice *ranked,
                              int most, int *count);

/* The choice's passes, with their shapes. False if it does not solve the problem on the target. */
bool tf_choice_passes(const tf_problem *problem, const tf_target *target, const tf_choice *choice,
                      tf_passes *passes);

tf_setting tf_setting_of(const tf_problem *problem, const tf_target *target,
                         const tf_passes *passes);
