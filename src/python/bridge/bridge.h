/* What the Python package calls through ctypes. texfft/_library.py declares the same functions and
 * structs. On failure texfft_last_error() names the cause, on the calling thread. */
#pragma once

#include "imaging/imaging.h"

/* Maps the pages of a large, fresh block on many threads, and leaves its contents undefined. */
TEXFFT_API void texfft_python_touch(void *memory, size_t bytes);

/* For a child of fork. A driver's exit handlers wait for threads that only the parent has, so none
 * that the child has inherited will run. */
TEXFFT_API void texfft_python_skip_exit_handlers(void);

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
TEXFFT_API void texfft_python_mirror(python_device *device, void *spectrum, size_t rank,
                                     const size_t *shape, const bool *transformed,
                                     bool double_precision, bool inverse);

/* ---- Pictures -------------------------------------------------------------------------------- */

/* A tight array of [plane][row][column][channel]. */
typedef struct python_picture {
    void *data;
    size_t depth, height, width, channels;
    int sample; /* An imaging_sample. */
    double black, white;
} python_picture;

typedef enum python_operation {
    PYTHON_CONVOLVE,
    PYTHON_DECONVOLVE,
    PYTHON_REGISTER,
    PYTHON_SHIFT,
    PYTHON_DESCREEN,
} python_operation;

/* One operation on one picture. It reads and fills only the fields that concern it. */
typedef struct python_task {
    int operation, edge;
    python_picture source, result;
    python_picture other; /* The kernel, the PSF or the reference. */
    double sigma[3];      /* In place of a kernel that has no data. */
    bool normalise, keep_gaps;

    int iterations; /* Of Richardson-Lucy, or zero for Wiener's filter. */
    double balance, background;
    double psf_background; /* NaN: find it. */

    int channel;
    double shift[3]; /* To apply, or as measured. */

    double strength;
    bool everywhere;
    const imaging_recipe *recipe; /* To apply in place of a search, or null. */
    char *found_recipe;           /* JSON, for texfft_python_free(). */
    char findings[IMAGING_FINDINGS_TEXT];

    bool doubtful; /* The match is weak, or what was removed may have been the subject. */

    /* Other threads may use these two while the task runs. */
    _Atomic double done;
    _Atomic bool cancelled;
} python_task;

/* Creates *gpu if it is null, and says how much memory it holds afterwards, even on failure. */
TEXFFT_API texfft_status texfft_python_process(python_device *device, imaging **gpu,
                                               python_task *task, size_t *kept_bytes);
TEXFFT_API void texfft_python_destroy_imaging(python_device *device, imaging *gpu);
TEXFFT_API void texfft_python_free(void *memory);

/* ---- Reading recipes ------------------------------------------------------------------------- */

/* These are in a library of their own, with its own texfft_last_error(), so that nothing else in
 * the package needs Jansson. */
TEXFFT_API texfft_status texfft_python_parse_recipe(imaging_recipe **recipe, const char *json,
                                                    size_t bytes);
TEXFFT_API void texfft_python_free_recipe(imaging_recipe *recipe);
