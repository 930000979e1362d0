/* Stands between the library and its allocators, host and OpenGL, to count calls and to fail them.
 * The linker redirects functions here, and the loading of each context's table of OpenGL functions.
 */
#pragma once

#include "gl/device.h"

typedef struct spy_state {
    long allocations; /* Attempts of every kind: memory, GPU storage, shaders, fences, mappings. */
    long failing;     /* The attempt with this number fails. Zero for none. */
    long blocks, fences; /* Alive now. */
    long error_reads, finishes;
    bool lost;    /* Answer as a context does after a GPU reset. */
    bool hurried; /* Each look at the clock takes a second, which cuts every timing short. */
} spy_state;

extern spy_state spy;

/* The OpenGL objects, fences and blocks of host memory that are alive. */
long spy_census(void);
