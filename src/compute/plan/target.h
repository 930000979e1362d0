/* What planning knows of a device. */
#pragma once

#include "texfft.h"

/* The properties of a GPU that OpenGL does not tell. Times are in microseconds, and rates are in
 * each of those. texfft-calibrate measures them. */
typedef struct tf_gpu {
    double processors;       /* Multiprocessors, each of which has: */
    double warp;             /* threads that run in step, */
    double resident_threads; /* threads that it can hold, */
    double registers;
    double shared_bytes;
    double instruction_rate; /* instructions of its threads, */
    double shared_rate;      /* and bytes to or from shared memory and its own cache. */
    double instruction_time; /* From one of a thread's instructions to the next. */
    double fetch_time;       /* Of one instruction from memory. */
    double latency;          /* For a group to start, and to get its first values. */
    double dispatch_time;    /* Of an empty dispatch with its memory barrier. */

    double cache_bytes;
    double store_rate;  /* Requests to store to a line of that cache. */
    double sector_rate; /* To or from it. */
    double memory_rate; /* Bytes. */
    double run_bytes;   /* What memory loses with each separate run of them, */
    double lone_share;  /* and of its time where each multiprocessor holds only one group. */

    double near_pages; /* That the first cache of address translations holds, */
    double near_time;  /* and the cost of each where a tile has more. */
    double far_bytes;  /* That the last cache reaches, */
    double far_time;   /* and the cost of each page where a pass has more. */
} tf_gpu;

/* An NVIDIA H100, which stands for any GPU that has not been measured. */
extern const tf_gpu tf_default_gpu;

typedef struct tf_target {
    texfft_limits limits;
    size_t alignment; /* Of a storage buffer binding, in bytes. */
    int largest_radix;
    bool software; /* Compiling is most of the cost. */
    tf_gpu gpu;
} tf_target;
