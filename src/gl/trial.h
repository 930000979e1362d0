/* What tuners need: throw-away operands, a stopwatch, and a memory for the winner. */
#pragma once

#include "gl/engine.h"

/* Makes operands that fit the problem, filled with random values. Destroy accepts a failed set. */
texfft_status tf_trial_create(const tf_device *device, const tf_problem *problem,
                              tf_operands *operands);
void tf_trial_destroy(const tf_gl *gl, const tf_problem *problem, tf_operands *operands);

/* The median seconds of one `run`, queued back to back after a warm-up. It stops after about
 * `budget` seconds, or after the first timed run if that takes longer. */
double tf_trial_time(const tf_gl *gl, void (*run)(void *user), void *user, double budget);

/* The work that raises the clocks of a GPU that was idle, as it is while kernels compile. */
#define TF_WAKING_SECONDS 0.5

/* Keeps `bytes` of an engine's choice for this device and problem, where there is a disk cache.
 * `kind` names the engine and the version of the record. */
void tf_choice_store(const tf_device *device, const char *kind, const tf_problem *problem,
                     const void *choice, size_t bytes);

/* False unless an intact record of that size exists. Check its contents before use all the same. */
bool tf_choice_load(const tf_device *device, const char *kind, const tf_problem *problem,
                    void *choice, size_t bytes);
