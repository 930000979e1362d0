/* FFTW as a contender: single precision, measured plans, and a thread on every core. */
#include "bench/contender.h"

#include "base/system.h"
#include "math/integer.h"

#include <fftw3.h>
#include <stdlib.h>
#include <string.h>

enum { PLANNING_SECONDS = 2, VALUES_A_SLICE = 1 << 14 };

typedef struct plans {
    const bench_workload *work;
    fftwf_plan first, second; /* The second is a convolution's inverse. */
    float *input, *output, *spectrum;
} plans;

static fftwf_plan plan_one(const bench_workload *work, float *from, const bench_array *from_shape,
                           float *to, const bench_array *to_shape, int sign)
{
    const ptrdiff_t from_row = (ptrdiff_t)from_shape->pitch / (from_shape->real ? 1 : 2);
    const ptrdiff_t to_row = (ptrdiff_t)to_shape->pitch / (to_shape->real ? 1 : 2);
    const ptrdiff_t planes = (ptrdiff_t)work->size[0], rows = (ptrdiff_t)work->size[1];
    const fftwf_iodim64 all[] = {{planes, rows * from_row, rows * to_row},
                                 {rows, from_row, to_row},
                                 {(ptrdiff_t)work->size[2], 1, 1}};
    const fftwf_iodim64 *axes = all + TF_AXES - work->rank;
    const fftwf_iodim64 batch = {(ptrdiff_t)work->batch, planes * rows * from_row,
                                 planes * rows * to_row};
    if (from_shape->real)
        return fftwf_plan_guru64_dft_r2c(work->rank, axes, 1, &batch, from, (fftwf_complex *)to,
                                         FFTW_MEASURE);
    if (to_shape->real)
        return fftwf_plan_guru64_dft_c2r(work->rank, axes, 1, &batch, (fftwf_complex *)from, to,
                                         FFTW_MEASURE);
    return fftwf_plan_guru64_dft(work->rank, axes, 1, &batch, (fftwf_complex *)from,
                                 (fftwf_complex *)to, sign, FFTW_MEASURE);
}

static void destroy(void *user)
{
    plans *state = user;
    fftwf_destroy_plan(state->first);
    fftwf_destroy_plan(state->second);
    if (!state->work->in_place) {
        fftwf_free(state->output);
        fftwf_free(state->spectrum);
    }
    fftwf_free(state->input);
    free(state);
}

static texfft_status create(void **user, const bench_workload *work, const bench_settings *settings)
{
    (void)settings;
    plans *state = *user = calloc(1, sizeof *state);
    if (!state)
        return TF_OUT_OF_MEMORY();
    const bool convolution = tf_is_convolution(work->kind);
    state->work = work;
    state->input = fftwf_malloc(work->input.bytes);
    state->output = work->in_place ? state->input : fftwf_malloc(work->output.bytes);
    if (convolution)
        state->spectrum =
            work->in_place ? state->input : fftwf_malloc(work->batch * work->kernel.bytes);
    if (!state->input || !state->output || (convolution && !state->spectrum))
        return TF_OUT_OF_MEMORY();
    if (fftwf_init_threads())
        fftwf_plan_with_nthreads(tf_cores());
    fftwf_set_timelimit(PLANNING_SECONDS);
    state->first =
        plan_one(work, state->input, &work->input, convolution ? state->spectrum : state->output,
                 convolution ? &work->kernel : &work->output,
                 bench_is_inverse(work) ? FFTW_BACKWARD : FFTW_FORWARD);
    if (convolution)
        state->second = plan_one(work, state->spectrum, &work->kernel, state->output, &work->output,
                                 FFTW_BACKWARD);
    if (!state->first || (convolution && !state->second))
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "FFTW has no plan for it");
    memcpy(state->input, work->input.numbers, work->input.bytes);
    return TEXFFT_OK;
}

static size_t kernel_values(const bench_workload *work)
{
    return work->kernel.bytes / sizeof(fftwf_complex);
}

static void multiply_slice(void *user, size_t slice, int part)
{
    (void)part;
    const plans *state = user;
    const size_t values = kernel_values(state->work), first = slice * VALUES_A_SLICE;
    const float complex *kernel = (const float complex *)state->work->kernel.numbers;
    for (size_t array = 0; array < state->work->batch; array++) {
        float complex *spectrum = (float complex *)state->spectrum + array * values;
        for (size_t i = first; i < tf_min(first + VALUES_A_SLICE, values); i++)
            spectrum[i] *= kernel[i];
    }
}

static bool run(void *user)
{
    plans *state = user;
    fftwf_execute(state->first);
    if (state->second) {
        bench_share(tf_ceil_div(kernel_values(state->work), VALUES_A_SLICE), multiply_slice, state);
        fftwf_execute(state->second);
    }
    return true;
}

static bool finish(void *user)
{
    (void)user;
    return true;
}

static bool read_output(void *user)
{
    const plans *state = user;
    memcpy(state->work->output.numbers, state->output, state->work->output.bytes);
    return true;
}

const bench_contender bench_fftw = {create, run, finish, read_output, destroy, 1e-4};
