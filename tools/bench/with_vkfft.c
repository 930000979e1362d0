/* VkFFT as a contender, through its CUDA back end. It runs in place, which is its own way. Its
 * convolution is a forward transform, a multiply kernel and an inverse, as cuFFT's is. */
#include "bench/cuda_multiply.h"

#define VKFFT_BACKEND 1
#include <vkFFT.h>

typedef struct application {
    bench_cuda_arrays arrays;
    CUdevice device;
    uint64_t buffer_bytes;
    CUfunction multiply; /* Null unless it convolves. */
    VkFFTApplication plan;
    bool planned;
} application;

static texfft_status check_vkfft(VkFFTResult result, const char *doing)
{
    if (result == VKFFT_SUCCESS)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "VkFFT gave error %d while %s", (int)result, doing);
}

/* VkFFT keeps the pointers, so they point into the state. Its axes run from the fastest. */
static VkFFTConfiguration configure(application *state)
{
    const bench_workload *work = state->arrays.work;
    return (VkFFTConfiguration){
        .FFTdim = (uint64_t)work->rank,
        .size = {work->size[2], work->size[1], work->size[0]},
        .numberBatches = work->batch,
        .performR2C = tf_is_real(work->kind),
        .device = &state->device,
        .buffer = &state->arrays.input,
        .bufferSize = &state->buffer_bytes,
    };
}

static texfft_status create(void **user, const bench_workload *work, const bench_settings *settings)
{
    (void)settings;
    if (!work->in_place)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "VkFFT is not timed in this layout");
    application *state = *user = calloc(1, sizeof *state);
    if (!state)
        return TF_OUT_OF_MEMORY();
    /* This also makes the runtime's context current, which VkFFT's driver calls need. */
    TF_TRY(bench_cuda_create(&state->arrays, work));
    if (cuCtxGetDevice(&state->device) != CUDA_SUCCESS)
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "CUDA has no current device");
    state->buffer_bytes = work->input.bytes;
    VkFFTConfiguration configuration = configure(state);
    if (tf_is_convolution(work->kind))
        TF_TRY(bench_cuda_load_multiply(&state->multiply));
    else if (bench_is_inverse(work))
        configuration.makeInversePlanOnly = 1;
    else
        configuration.makeForwardPlanOnly = 1;
    TF_TRY(check_vkfft(initializeVkFFT(&state->plan, configuration), "planning"));
    state->planned = true;
    return TEXFFT_OK;
}

static texfft_status transform(application *state, bool inverse)
{
    return check_vkfft(VkFFTAppend(&state->plan, inverse ? 1 : -1, &(VkFFTLaunchParams){0}),
                       "executing");
}

static texfft_status queue(application *state)
{
    TF_TRY(transform(state, bench_is_inverse(state->arrays.work)));
    if (!state->multiply)
        return TEXFFT_OK;
    TF_TRY(bench_cuda_multiply(state->multiply, &state->arrays, state->arrays.input));
    return transform(state, true);
}

static bool run(void *user)
{
    return queue(user) == TEXFFT_OK;
}

static void destroy(void *user)
{
    application *state = user;
    if (state->planned)
        deleteVkFFT(&state->plan);
    bench_cuda_destroy(&state->arrays);
    free(state);
}

const bench_contender bench_vkfft = {create,          run,     bench_cuda_finish,
                                     bench_cuda_read, destroy, 1e-4};
