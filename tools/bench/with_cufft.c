/* cuFFT as a contender. Its convolution is a forward transform, a multiply kernel and an inverse.
 */
#include "bench/cuda_multiply.h"

#include <cufft.h>
#include <stdlib.h>

typedef struct plans {
    bench_cuda_arrays arrays;
    cufftHandle handles[2]; /* The second is a real convolution's inverse. */
    int handle_count;
    void *spectrum, *own_spectrum;
    CUfunction multiply;
} plans;

static texfft_status check_cufft(cufftResult result, const char *doing)
{
    if (result == CUFFT_SUCCESS)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "cuFFT gave error %d while %s", (int)result, doing);
}

/* With no layout given, cuFFT takes real rows as padded in place and tight otherwise, as the
 * workload has them. */
static texfft_status add_plan(plans *state, cufftType type)
{
    const bench_workload *work = state->arrays.work;
    int size[TF_AXES];
    for (int axis = 0; axis < work->rank; axis++)
        size[axis] = (int)work->size[TF_AXES - work->rank + axis];
    TF_TRY(check_cufft(cufftPlanMany(&state->handles[state->handle_count], work->rank, size, NULL,
                                     1, 0, NULL, 1, 0, type, (int)work->batch),
                       "planning"));
    state->handle_count++;
    return TEXFFT_OK;
}

static texfft_status create(void **user, const bench_workload *work, const bench_settings *settings)
{
    (void)settings;
    plans *state = *user = calloc(1, sizeof *state);
    if (!state)
        return TF_OUT_OF_MEMORY();
    TF_TRY(bench_cuda_create(&state->arrays, work));
    TF_TRY(add_plan(state, work->input.real    ? CUFFT_R2C
                           : work->output.real ? CUFFT_C2R
                                               : CUFFT_C2C));
    state->spectrum = state->arrays.output;
    if (work->kind == TEXFFT_REAL_CONVOLUTION) {
        TF_TRY(add_plan(state, CUFFT_C2R));
        if (!work->in_place) {
            TF_TRY(
                bench_cuda_allocate(&state->own_spectrum, work->batch * work->kernel.bytes, NULL));
            state->spectrum = state->own_spectrum;
        }
    }
    return tf_is_convolution(work->kind) ? bench_cuda_load_multiply(&state->multiply) : TEXFFT_OK;
}

static texfft_status queue(plans *state)
{
    const bench_workload *work = state->arrays.work;
    void *input = state->arrays.input, *spectrum = state->spectrum, *output = state->arrays.output;
    const cufftHandle first = state->handles[0];
    TF_TRY(check_cufft(work->input.real ? cufftExecR2C(first, input, spectrum)
                       : work->output.real
                           ? cufftExecC2R(first, input, output)
                           : cufftExecC2C(first, input, spectrum,
                                          bench_is_inverse(work) ? CUFFT_INVERSE : CUFFT_FORWARD),
                       "executing"));
    if (!tf_is_convolution(work->kind))
        return TEXFFT_OK;
    TF_TRY(bench_cuda_multiply(state->multiply, &state->arrays, spectrum));
    return check_cufft(work->output.real ? cufftExecC2R(state->handles[1], spectrum, output)
                                         : cufftExecC2C(first, spectrum, output, CUFFT_INVERSE),
                       "executing the inverse");
}

static bool run(void *user)
{
    return queue(user) == TEXFFT_OK;
}

static void destroy(void *user)
{
    plans *state = user;
    for (int i = 0; i < state->handle_count; i++)
        cufftDestroy(state->handles[i]);
    cudaFree(state->own_spectrum);
    bench_cuda_destroy(&state->arrays);
    free(state);
}

const bench_contender bench_cufft = {create,          run,     bench_cuda_finish,
                                     bench_cuda_read, destroy, 1e-4};
