/* What a pass asks of memory, with some number of lines in a group. */
#pragma once

#include "compute/pass.h"

typedef struct tf_traffic {
    size_t groups;
    double time; /* Microseconds on a large GPU, were nothing else to take time. */
    /* Its parts. Moving the data and translating its pages overlap, but misses add to both. */
    double moving, translating, missing;
    size_t run[TF_PORTS]; /* Bytes in a row that a group touches. Zero where there is no port. */
    bool across[TF_PORTS];
} tf_traffic;

/* `footprint` is all the memory that the plan goes through. */
tf_traffic tf_pass_traffic(const tf_pass *pass, size_t lines, size_t footprint);
