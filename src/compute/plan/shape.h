/* Choosing how a work group does a pass: its radices, lines, threads and turns. */
#pragma once

#include "compute/plan/cost.h"

typedef struct tf_rated_shape {
    tf_shape shape;
    double cost; /* Microseconds, by the model. */
} tf_rated_shape;

/* The most points that a tile can have. */
size_t tf_tile_capacity(const tf_target *target, bool double_precision);

/* Finds the cheapest shape that fits the target, if one costs less than `best` does on entry. A
 * `quick` search tries fewer radices. */
bool tf_best_shape(const tf_pass *pass, const tf_setting *setting, bool quick,
                   tf_rated_shape *best);

/* Writes up to `most` shapes, the cheapest first, and returns their number. No two have the same
 * lines and about the same threads. */
int tf_rank_shapes(const tf_pass *pass, const tf_setting *setting, tf_rated_shape *ranked,
                   int most);

/* Whether the pass's own shape transforms its dimensions, and fits the target. */
bool tf_shape_is_sound(const tf_pass *pass, const tf_target *target);
