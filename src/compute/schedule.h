/* Planning: a problem and a device's limits in, passes with their shapes out. It needs no GPU. */
#pragma once

#include "compute/route.h"
#include "compute/shape.h"

enum { TF_MOST_OUTLINES = 8, TF_MOST_SHAPES = 64 };

/* One of the planner's candidates, by its ranks in the cost model. Zero is the default plan, and
 * any other value gives a correct plan too. */
typedef struct tf_choice {
    uint8_t outline;
    uint8_t shape[TF_MOST_PASSES];
} tf_choice;

typedef struct tf_planner {
    const tf_problem *problem;
    tf_target target;
    uint32_t serial, only; /* The latest outline's, and the one wanted. */
    int outlines;
    tf_outline outline[TF_MOST_OUTLINES + 1]; /* The cheapest first, and room for a newcomer. */
    double cost[TF_MOST_OUTLINES + 1];
    tf_route route; /* The latest one made. */
    tf_shape_memo memo;
} tf_planner;

/* Ranks the outlines. The problem must outlive the planner. Release it with free(). */
texfft_status tf_planner_create(const tf_problem *problem, const tf_target *target,
                                tf_planner **planner);

/* The same, many times sooner, for only the outline with this serial. There may be none: then
 * *planner is null. */
texfft_status tf_planner_recall(const tf_problem *problem, const tf_target *target, uint32_t serial,
                                tf_planner **planner);

/* The route lasts until the next call. */
const tf_route *tf_planner_route(tf_planner *planner, const tf_choice *choice);
