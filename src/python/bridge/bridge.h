/* What the Python package calls through ctypes. texfft/_library.py declares the same functions and
 * structs. On failure texfft_last_error() names the cause, on the calling thread. */
#pragma once

#include "texfft.h"

/* ---- Devices --------------------------------------------------------------------------------- */

/* A headless context, and the thread that keeps it current. Any thread may call it. */
typedef struct python_device python_device;

TEXFFT_API texfft_status texfft_python_open(python_device **device, int index);
TEXFFT_API void texfft_python_close(python_device *device);
TEXFFT_API const texfft_device_info *texfft_python_describe(const python_device *device);

/* ---- Transforms ------------------------------------------------------------------------------ */

/* The part of texfft_plan_desc that a transform between NumPy arrays needs. */
typedef struct python_axis {
    size_t size, skip, input_extent, input_stride, output_stride;
} python_axis;

typedef struct python_problem {
    size_t kind, norm, precision, in_place;
    size_t batch, input_distance, output_distance;
    size_t rank;
    python_axis axis[TEXFFT_MAX_RANK];
} python_problem;

TEXFFT_API texfft_status texfft_python_plan(python_device *device, const python_problem *problem,
                                            texfft_plan **plan, size_t *scratch_bytes);
TEXFFT_API void texfft_python_destroy_plan(python_device *device, texfft_plan *plan);

/* The arrays must have the sizes and strides that were planned for. */
TEXFFT_API texfft_status texfft_python_execute(python_device *device, texfft_plan *plan,
                                               const void *input, void *output);

/* Completes the spectrum of real data, on the CPU. `spectrum` is a tight complex array, of which
 * the first n / 2 + 1 values along the last transformed axis are set. With `inverse` the whole is
 * conjugated too. */
TEXFFT_API void texfft_python_mirror(void *spectrum, size_t rank, const size_t *shape,
                                     const bool *transformed, bool double_precision, bool inverse);
