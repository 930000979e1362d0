/* A leg: the passes that take the data through one axis. */
#pragma once

#include "compute/factors.h"

enum { TF_MOST_LEG_PASSES = 2 * TF_MOST_FACTORS - 1 };

typedef enum tf_direction {
    TF_LEG_COPY, /* One pass that transforms nothing. */
    TF_LEG_FORWARD,
    TF_LEG_INVERSE,
    TF_LEG_ROUND_TRIP, /* Forward and back, with the multiply between them in one kernel. */
} tf_direction;

typedef struct tf_leg {
    tf_direction direction;
    int coordinate;
    tf_factors factors;
    bool real;        /* The axis is real in time, and half as long in frequency. */
    bool multiply;    /* The spectrum is multiplied by the problem's kernel. */
    tf_view from, to; /* With the extents that the data has at each end. */
    /* Where the data waits between factors, and how the axis is ordered there. */
    tf_view between;
    tf_order between_order;
    /* A leg of one pass that moves its lines anyway can put them in the order that the next leg's
     * axis ends in. That leg is then `sorted`, and all its passes work in place. */
    const struct tf_leg *sorts;
    bool sorted;
} tf_leg;

/* The length of the axis between its factors. */
size_t tf_leg_between_length(const tf_leg *leg);

/* Writes the leg's passes, without their shapes, and returns their number. */
int tf_leg_passes(const tf_leg *leg, const tf_problem *problem, tf_pass *passes);
