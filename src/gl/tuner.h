/* Choosing among an engine's ways to solve a problem, by timing them on the device. */
#pragma once

#include "gl/engine.h"

enum { TF_MOST_CHALLENGERS = 7 };

/* A choice is `choice_bytes` of an engine's own parameters. */
typedef struct tf_contest {
    size_t choice_bytes;
    void *user;
    /* Writes choices that might beat `holder` in a heat, counted from 0, and returns their number.
     * A negative one ends the contest. */
    int (*propose)(void *user, int heat, const void *holder, void *challengers);
    /* Only the default has to succeed. */
    texfft_status (*create)(void *user, const void *choice, void **plan);
    void (*run)(void *plan, tf_operands operands);
    void (*destroy)(void *plan); /* Accepts null. */
    /* The seconds of one run, found within about `budget`. */
    double (*time)(const tf_device *device, const struct tf_contest *contest, void *plan,
                   tf_operands operands, double budget);
} tf_contest;

/* The stopwatch for a contest's `time`. */
double tf_time_plan(const tf_device *device, const tf_contest *contest, void *plan,
                    tf_operands operands, double budget);

/* `choice` comes as the default. The winner of the heats replaces it only if it also wins every
 * round of a rematch against it. */
texfft_status tf_tune(tf_device *device, const tf_problem *problem, const tf_contest *contest,
                      void *choice);
