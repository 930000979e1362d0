/* Tuning the plans that pictures use, on planes like theirs. */
#include "imaging/gpu.h"

#include "gl/trial.h"

#include <stdlib.h>

typedef struct trial {
    imaging *gpu;
    texfft_plan *plan;
    imaging_plane input, output, kernel;
} trial;

static imaging_plane take_zeros(imaging *gpu, bool real, imaging_size size)
{
    float *zeros = imaging_allocate(gpu, imaging_area(size), 2 * sizeof *zeros);
    const imaging_plane plane =
        imaging_take_filled(gpu, real ? TEXFFT_R32F : TEXFFT_RG32F, size, zeros);
    free(zeros);
    return plane;
}

static void run_trial(void *user)
{
    const trial *t = user;
    const texfft_data input = texfft_texture(t->input.name),
                      output = texfft_texture(t->output.name);
    imaging_note(t->gpu, t->kernel.name ? texfft_convolve(t->plan, input,
                                                          texfft_texture(t->kernel.name), output)
                                        : texfft_execute(t->plan, input, output));
}

static double time_trial(trial *t, imaging_transform transform)
{
    t->plan = imaging_plan(t->gpu, transform);
    const double seconds = t->plan ? tf_trial_time(&t->gpu->device->gl, run_trial, t, 0.1) : 0;
    imaging_drop_plans(t->gpu);
    return seconds;
}

texfft_status imaging_tune(imaging *gpu, texfft_kind kind, size_t width, size_t height,
                           double *before, double *after)
{
    imaging_begin(gpu);
    const imaging_size size = imaging_checked_size(gpu, width, height), half = imaging_half(size);
    const bool forward = kind == TEXFFT_REAL_TO_COMPLEX, inverse = kind == TEXFFT_COMPLEX_TO_REAL;
    const bool convolution = kind == TEXFFT_REAL_CONVOLUTION;
    trial t = {.gpu = gpu};
    const bool real = convolution || kind == TEXFFT_DCT2 || kind == TEXFFT_DCT3;
    t.input = take_zeros(gpu, forward || real, inverse ? half : size);
    t.output = take_zeros(gpu, inverse || real, forward ? half : size);
    if (convolution)
        t.kernel = take_zeros(gpu, false, half);
    *before = time_trial(&t, (imaging_transform){kind, .size = size});
    *after = time_trial(&t, (imaging_transform){kind, TEXFFT_PLAN_TUNE, .size = size});
    const texfft_status status = imaging_end(gpu);
    imaging_trim(gpu);
    return status;
}
