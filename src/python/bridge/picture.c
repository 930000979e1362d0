/* The operations of the picture commands, run on the device's thread. */
#include "base/error.h"
#include "imaging/register/register.h"
#include "imaging/restore/restore.h"
#include "python/bridge/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(IMAGING_FINDINGS_TEXT == 256, "texfft/_library.py repeats this size");
_Static_assert(IMAGING_MAX_CHANNELS == 256, "texfft/_frames.py repeats this count");

/* An array's integers stand for themselves. */
static imaging_picture picture_of(python_picture array, bool keep_gaps)
{
    return (imaging_picture){
        .width = array.width,
        .height = array.height,
        .depth = array.depth,
        .channels = array.channels,
        .sample = (imaging_sample)array.sample,
        .data = array.data,
        .counts = true,
        .keep_gaps = keep_gaps,
        .black = array.black,
        .white = array.white,
    };
}

static imaging_kernel kernel_of(const python_task *task)
{
    imaging_kernel kernel = {.weights = picture_of(task->other, false),
                             .normalise = task->normalise};
    memcpy(kernel.sigma, task->sigma, sizeof kernel.sigma);
    return kernel;
}

static texfft_status deconvolve(imaging *gpu, const python_task *task,
                                const imaging_picture *source, const imaging_picture *result)
{
    const imaging_kernel psf = kernel_of(task);
    const bool given = !isnan(task->psf_background);
    const imaging_deconvolution how = {
        .method = task->iterations ? IMAGING_LUCY : IMAGING_WIENER,
        .iterations = task->iterations,
        .balance = task->balance,
        .edge = (imaging_edge)task->edge,
        .background = task->background,
        .psf_background_given = given,
        .psf_background = given ? task->psf_background : 0,
    };
    return imaging_deconvolve(gpu, source, &psf, &how, result);
}

static texfft_status measure(imaging *gpu, python_task *task, const imaging_picture *moving)
{
    const imaging_picture reference = picture_of(task->other, false);
    imaging_match match;
    TF_TRY(imaging_register(gpu, &reference, moving, task->channel, &match));
    memcpy(task->shift, match.shift, sizeof task->shift);
    task->doubtful = match.weak;
    return TEXFFT_OK;
}

static texfft_status find_recipe(imaging *gpu, python_task *task, const imaging_picture *source,
                                 imaging_recipe *recipe)
{
    imaging_findings findings;
    TF_TRY(imaging_descreen(gpu, source, task->strength, recipe, &findings));
    imaging_findings_text(&findings, "strength=", task->findings);
    task->doubtful = findings.doubtful;
    return TEXFFT_OK;
}

static texfft_status descreen(imaging *gpu, python_task *task, const imaging_picture *source,
                              const imaging_picture *result)
{
    imaging_recipe recipe = {0};
    texfft_status status = task->recipe ? imaging_recipe_copy(&recipe, task->recipe)
                                        : find_recipe(gpu, task, source, &recipe);
    if (status == TEXFFT_OK) {
        if (task->everywhere)
            imaging_recipe_everywhere(&recipe);
        if (task->edge >= 0)
            recipe.edge = (imaging_edge)task->edge;
        status = imaging_filter(gpu, source, &recipe, NULL, result);
    }
    if (status == TEXFFT_OK)
        status = imaging_recipe_format(&recipe, &task->found_recipe);
    imaging_recipe_free(&recipe);
    return status;
}

static texfft_status operate(imaging *gpu, python_task *task)
{
    const imaging_picture source = picture_of(task->source, false);
    const imaging_picture result = picture_of(task->result, task->keep_gaps);
    const imaging_kernel kernel = kernel_of(task);
    switch ((python_operation)task->operation) {
    case PYTHON_CONVOLVE:
        return imaging_convolve(gpu, &source, &kernel, (imaging_edge)task->edge, &result);
    case PYTHON_DECONVOLVE:
        return deconvolve(gpu, task, &source, &result);
    case PYTHON_REGISTER:
        return measure(gpu, task, &source);
    case PYTHON_SHIFT:
        return imaging_shift(gpu, &source, task->shift, (imaging_edge)task->edge, &result);
    case PYTHON_DESCREEN:
        return descreen(gpu, task, &source, &result);
    }
    return TF_INVALID("there is no operation %d", task->operation);
}

static bool report(void *user, double done)
{
    python_task *task = user;
    task->done = done;
    return !task->cancelled;
}

typedef struct processing {
    imaging **gpu;
    python_task *task;
    size_t *kept_bytes;
} processing;

static texfft_status process(texfft_context *context, void *arguments)
{
    const processing *call = arguments;
    if (call->task->cancelled)
        return TF_INVALID("the work was cancelled");
    if (!*call->gpu)
        TF_TRY(imaging_create(call->gpu, context, NULL));
    imaging_set_progress(*call->gpu, report, call->task);
    const texfft_status status = operate(*call->gpu, call->task);
    *call->kept_bytes = imaging_kept_bytes(*call->gpu);
    return status;
}

texfft_status texfft_python_process(python_device *device, imaging **gpu, python_task *task,
                                    size_t *kept_bytes)
{
    return python_run(device, process, &(processing){gpu, task, kept_bytes});
}

static texfft_status destroy(texfft_context *context, void *gpu)
{
    (void)context;
    imaging_destroy(gpu);
    return TEXFFT_OK;
}

void texfft_python_destroy_imaging(python_device *device, imaging *gpu)
{
    python_run(device, destroy, gpu);
}

void texfft_python_free(void *memory)
{
    free(memory);
}
