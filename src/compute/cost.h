/* The cost model: how long a pass takes. Only the ranking that it gives matters. */
#pragma once

#include "compute/traffic.h"

/* Counts the shape's `instructions` and `waiting`: a first sieve for radices and threads. */
void tf_count_instructions(tf_shape *shape);

/* Microseconds on a large GPU. Above `ceiling`, it may give infinity instead. */
double tf_hardware_cost(const tf_pass *pass, const tf_shape *shape, const tf_traffic *traffic,
                        double ceiling);

/* Microseconds on a large GPU for both passes of a relay, with their own shapes. */
double tf_relay_cost(const tf_pass pair[2], const tf_traffic traffic[2]);

/* Microseconds on a software renderer. */
double tf_software_cost(const tf_pass *pass, const tf_shape *shape, const tf_traffic *traffic);

/* No pass costs less. */
double tf_least_pass_cost(void);
