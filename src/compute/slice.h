/* Slicing a pass into dispatches that stay within the device's storage blocks and grid. */
#pragma once

#include "compute/pass.h"

/* The part of a buffer that a dispatch binds. */
typedef struct tf_window {
    size_t start, bytes;
} tf_window;

/* The shaders' `slice` uniform. See line.glsl and ferry.glsl. */
typedef struct tf_slice {
    uint32_t first_line, end_line, channel, strip_line;
    uint32_t origin[4];
    uint32_t first_point, points, member, unused;
} tf_slice;

/* Uniform locations: the slice's vectors, then the corner of each port's texture. */
enum {
    TF_SLICE_VECTORS = sizeof(tf_slice) / sizeof(uint32_t[4]),
    TF_CORNER_LOCATION = TF_SLICE_VECTORS
};

enum { TF_NO_FERRY = TF_PORTS, TF_FERRY_THREADS = 32 };

typedef struct tf_dispatch {
    int ferry; /* The port whose points it moves, or TF_NO_FERRY for the pass's own kernel. */
    uint32_t groups;
    tf_window window[TF_PORTS];
    tf_slice slice;
} tf_dispatch;

typedef struct tf_slicing {
    /* Where one line spans more than a block, the kernel finds its lines in a strip of this many
     * bytes, and a ferry kernel moves them. Zero for the other ports. */
    size_t strip_bytes[TF_PORTS];
    size_t strip_lines;
    size_t count, capacity;
    tf_dispatch *dispatch; /* The caller frees it, even after a failure. */
} tf_slicing;

bool tf_pass_is_one_dispatch(const tf_pass *pass, const tf_target *target);

texfft_status tf_slice_pass(const tf_pass *pass, const tf_target *target, tf_slicing *slicing);
