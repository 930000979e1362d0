/* Slicing a pass into dispatches that stay within the device's storage blocks and grid. */
#pragma once

#include "compute/plan/pass.h"
#include "compute/plan/target.h"

/* The part of a buffer that a dispatch binds. */
typedef struct tf_range {
    size_t start, bytes;
} tf_range;

/* The shaders' `slice` uniform. */
typedef struct tf_slice {
    uint32_t first_line, end_line;
    uint32_t bound, later; /* A staging copy: the elements that it reaches, and whether it adds. */
    uint32_t origin[4];    /* Where each port's array starts, in elements from its binding. */
} tf_slice;

enum { TF_SLICE_VECTORS = sizeof(tf_slice) / sizeof(uint32_t[4]) };

typedef struct tf_dispatch {
    tf_port_name copies; /* The port that it stages, or TF_PORTS for the pass's own kernel. */
    uint32_t groups;
    tf_range range[TF_PORTS];
    tf_slice slice;
} tf_dispatch;

typedef struct tf_slicing {
    /* Where a single line spans more than a block, the kernel finds its values in a staging buffer
     * of this many bytes. A second kernel copies them, once for each block that they lie in. */
    size_t staging_bytes[TF_PORTS];
    size_t group_points;
    size_t count, capacity;
    tf_dispatch *dispatch; /* The caller frees it, even after a failure. */
} tf_slicing;

/* More work than this in one submission could wake a slow GPU's watchdog. */
enum { TF_MOST_QUEUED_POINTS = 1 << 27 };

texfft_status tf_slice_pass(const tf_pass *pass, const tf_target *target, tf_slicing *slicing);
