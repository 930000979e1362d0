/* How long a pass will take, from its work and the properties of the GPU. */
#pragma once

#include "compute/plan/target.h"
#include "compute/plan/work.h"

/* What a pass runs on, and among. */
typedef struct tf_setting {
    const tf_target *target;
    double footprint; /* The bytes of all the plan's arrays. */
} tf_setting;

/* The microseconds that memory and the caches need. It reads only the work's traffic. */
double tf_memory_time(const tf_work *work, const tf_gpu *gpu, double footprint);

/* The microseconds of the whole pass, given those. */
double tf_pass_time(const tf_work *work, const tf_gpu *gpu, double footprint, double memory_time);

/* A first pass that stores to the caller's array starts with a barrier, which has nothing to wait
 * for. */
static inline double tf_leading_barrier_time(const tf_gpu *gpu)
{
    return gpu->dispatch_time / 5;
}

/* A pass's time on a software renderer, with a share of the time to compile the kernel. */
double tf_software_time(const tf_work *work);

/* The registers that a thread has left when all the pass's groups run at once. */
int tf_spare_registers(const tf_pass *pass, const tf_phases *phases, const tf_target *target);

/* The shared memory that a group of `bytes` may grow to by padding. */
size_t tf_padded_shared_bytes(size_t bytes, const tf_target *target);
