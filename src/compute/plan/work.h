/* What a pass does, counted without regard to any GPU's speed. */
#pragma once

#include "compute/plan/phases.h"

enum { TF_SECTOR_BYTES = 32, TF_LINE_BYTES = 128, TF_PAGE_BYTES = 65536 };

/* Of one tile, at one port. */
typedef struct tf_traffic {
    double bytes;
    double run;      /* The bytes in each contiguous stretch of them. */
    double requests; /* For lines of cache, by its warps. */
    double sectors;  /* That those requests move. */
    double pages;
} tf_traffic;

typedef struct tf_work {
    double groups;
    double swept; /* The bytes of the arrays that the pass goes through. */
    bool follows; /* It works in place on the result of the pass before. */
    tf_traffic port[TF_PORTS];
    unsigned scattered; /* A bit for the load and one for the store, if its warps waste sectors. */

    /* Of one group. Its threads are counted in whole warps. */
    double threads, words; /* Of data in a thread's registers. */
    double instructions;
    double chain,
        thread_accesses;   /* The instructions of one thread, and its accesses among them. */
    double shared_traffic; /* Bytes to and from shared memory and the tables. */
    double shared_bytes;
} tf_work;

/* The search calls these millions of times, and fmin and fmax are not inlined. */
static inline double tf_smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double tf_larger(double a, double b)
{
    return a > b ? a : b;
}

/* The part that depends on the lines in a tile, but not on the threads or the turns. */
void tf_count_traffic(const tf_pass *pass, const tf_phases *phases, size_t warp, tf_work *work);

/* The rest. */
void tf_count_instructions(const tf_pass *pass, const tf_phases *phases, size_t warp,
                           tf_work *work);
