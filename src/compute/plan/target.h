/* What planning knows of a device. */
#pragma once

#include "texfft.h"

/* The properties of a GPU that OpenGL does not tell. texfft-calibrate measures them. */
typedef struct tf_gpu {
    double processors;       /* Multiprocessors. */
    double warp;             /* Threads that run in step. */
    double resident_threads; /* That one multiprocessor holds, */
    double resident_groups;
    double registers;        /* with this many registers, */
    double shared_bytes;     /* and this much shared memory. */
    double instruction_rate; /* Of one multiprocessor: threads' instructions in a microsecond, */
    double shared_rate;      /* bytes to or from shared memory in that time, */
    double processor_rate;   /* and bytes to or from the cache. */
    double dependent_time;   /* Microseconds from an instruction to one that needs its result, */
    double latency;          /* from a load to its value, */
    double dispatch_time;    /* and for an empty dispatch with its barrier. */
    double cache_bytes;
    double cache_rate;  /* Bytes in a microsecond, while the data stays in the cache, */
    double memory_rate; /* and when it does not. */
    double run_bytes;   /* The bytes' worth of time that memory loses with each separate run. */
    double reach_bytes; /* That a group can stride over before address translation slows it, */
    double miss_time;   /* and the microseconds that each run then costs. */
} tf_gpu;

/* An NVIDIA H100, which stands for any GPU that has not been measured. */
extern const tf_gpu tf_default_gpu;

typedef struct tf_target {
    texfft_limits limits;
    size_t alignment;      /* Of a storage buffer binding, in bytes. */
    size_t texture_layers; /* Zero where scratch memory cannot be a texture. */
    int largest_radix;
    bool software; /* Compiling is most of the cost. */
    tf_gpu gpu;
} tf_target;
