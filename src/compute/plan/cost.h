/* How long a pass will take, from what it does and the properties of the GPU. */
#pragma once

#include "compute/plan/phases.h"
#include "compute/plan/target.h"

/* What a pass runs on, and among. */
typedef struct tf_setting {
    const tf_target *target;
    size_t footprint; /* The bytes of all the plan's arrays. */
} tf_setting;

/* What a pass does, whatever its threads and turns. */
typedef struct tf_work {
    double arithmetic[TF_MOST_PHASES]; /* Instructions for each value in a phase. */
    double table_reads;                /* For each point. */
    double groups;
    double requests;    /* The lines of cache that a tile's warps ask for, */
    double tile_bytes;  /* and the bytes that reach or leave the multiprocessor. */
    double memory;      /* Microseconds that memory and the cache need for the pass. */
    double least;       /* That the pass can take. */
    unsigned scattered; /* A bit for the load and one for the store, if warps waste sectors. */
} tf_work;

/* The arithmetic, which the lines in a tile do not change. */
void tf_count_work(const tf_pass *pass, const tf_phases *phases, tf_work *work);

/* The rest. */
void tf_count_traffic(const tf_pass *pass, const tf_phases *phases, const tf_setting *setting,
                      tf_work *work);

/* The shared memory that a group may have for padding without crowding out another group. */
size_t tf_padded_shared_bytes(size_t bytes, const tf_target *target);

/* In microseconds. */
double tf_pass_cost(const tf_pass *pass, const tf_phases *phases, const tf_work *work,
                    const tf_setting *setting);
