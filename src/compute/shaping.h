/* Shapes and relays for the whole of the planner's latest route. */
#pragma once

#include "compute/schedule.h"

/* Gives each pass the shape of its rank, and returns the total cost: infinity past the ceiling. */
double tf_shape_route(tf_planner *planner, const uint8_t *ranks, double ceiling);

/* Marks the relays that save the most on the shaped route, and returns that. Where none saves
 * anything, it marks the one that loses least, for tuning to try. */
double tf_choose_relays(tf_planner *planner, tf_outline *outline);
