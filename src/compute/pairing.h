/* The shapes for a relay, whose two passes share one size of group. */
#pragma once

#include "compute/shape.h"

typedef struct tf_pairing {
    tf_shape shape[2];
    double cost; /* The model's microseconds for the relay. */
} tf_pairing;

/* Writes up to `most` pairings, the cheapest first, and returns how many. There may be none. The
 * ceiling only leaves pairings out: those below it keep their order. */
int tf_rank_pairings(const tf_pass pair[2], tf_shape_search search, tf_pairing *ranked, int most);
