/* Copying between strided host arrays and packed memory, on several threads when there is much. */
#pragma once

#include "base/pool.h"

#include <stdbool.h>
#include <stddef.h>

enum { TF_REGION_LEVELS = 4 };

/* Runs of contiguous bytes, repeated along up to four levels, the fastest first. Its packed form is
 * the runs one after another. */
typedef struct tf_region {
    char *start;
    size_t run_bytes;
    int levels;
    size_t count[TF_REGION_LEVELS], step[TF_REGION_LEVELS]; /* Steps are in bytes. */
} tf_region;

/* One run. The memory is written only where the region is a copy's target. */
tf_region tf_region_of(const void *start, size_t bytes);

/* Repeats the region `count` times, `step` bytes apart. Runs that touch are joined. */
void tf_region_repeat(tf_region *region, size_t count, size_t step);

/* The size of the packed form. */
size_t tf_region_bytes(const tf_region *region);

/* Bytes `first` to `first + bytes` of a region's packed form, and where they lie when packed. */
typedef struct tf_copy {
    const tf_region *region;
    size_t first, bytes;
    char *packed;
    bool to_region;
} tf_copy;

/* One core cannot fill a PCIe link, so a large copy is shared with the pool, which may be null.
 * Returns when the copy is complete. */
void tf_copy_run(tf_pool *pool, tf_copy copy);
