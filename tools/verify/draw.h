/* Random cases for the property test: whole descriptors that the library must accept. */
#pragma once

#include "verify/case.h"

typedef struct verify_deck {
    uint64_t seed;
    size_t most_values; /* In one case. Zero means 16384. */
    bool low_limits;    /* Also lower the device's limits, to reach the paths of large data. */
} verify_deck;

/* Eight turns in a row have each Fourier kind, a cosine transform and a sine transform. */
texfft_kind verify_kind_in_turn(size_t index);

/* The same deck, index and engine always give the same case. */
verify_case verify_draw(const verify_deck *deck, size_t index, texfft_engine engine);

/* Lowers some of a case's limits at random, but never below what its own textures need. */
void verify_lower_limits(verify_case *test, uint64_t *seed);
