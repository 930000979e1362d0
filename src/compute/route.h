/* A route: the passes that solve a problem, and where the data lies between them. */
#pragma once

#include "compute/leg.h"

enum { TF_MOST_LEGS = 2 * TF_AXES, TF_MOST_PASSES = TF_MOST_LEGS * TF_MOST_LEG_PASSES };

/* The choices that decide a route. */
typedef struct tf_outline {
    tf_factors factors[TF_AXES]; /* Of the axes that are transformed. */
    bool rows_last;              /* Complex data only: take the axes slowest first. */
    /* Between axes the data lies in scratch memory with these tiles. With a width of zero it lies
     * in the caller's own array. */
    size_t tile_width, tile_height;
    uint32_t serial; /* From 1, in the order in which the planner thinks of outlines. */
    uint64_t relays; /* A bit for each pass that is the first of a relay. */
} tf_outline;

typedef struct tf_route {
    int passes;
    size_t bytes[TF_HOMES]; /* Of the homes that are not the caller's. */
    tf_pass pass[TF_MOST_PASSES];
} tf_route;

/* Whether an axis needs passes of its own. */
bool tf_axis_is_active(const tf_problem *problem, int axis);

/* Fills in all but the passes' shapes. False if the outline cannot solve the problem. */
bool tf_route_make(const tf_problem *problem, const tf_outline *outline, tf_route *route);
