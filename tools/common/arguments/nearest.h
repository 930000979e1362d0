/* Finds the word that a mistyped one was meant to be. */
#pragma once

#include <stddef.h>

typedef struct args_nearest {
    const char *word;
    size_t length;
    const char *best; /* Null while no candidate is near enough to suggest. */
    size_t distance;
} args_nearest;

args_nearest args_nearest_to(const char *word, size_t length);

/* Offers a candidate, which must outlive the search. The first of equals wins. */
void args_consider(args_nearest *nearest, const char *candidate);
