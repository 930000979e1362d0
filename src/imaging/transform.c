/* The library's transforms on planes, with the most recent plans kept. */
#include "imaging/gpu.h"

#include "api/epilogue.h"
#include "gl/trial.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

static texfft_plan_desc describe_plan(const imaging_transform *transform)
{
    const int rank = transform->layers ? 3 : 2, first = 3 - rank;
    const int size[] = {transform->layers, transform->size.height, transform->size.width};
    const texfft_storage storage = transform->layers ? TEXFFT_TEXTURE_ARRAY : TEXFFT_TEXTURE;
    texfft_plan_desc desc = {.rank = rank,
                             .kind = transform->kind,
                             .flags = transform->flags,
                             .input = {.storage = storage},
                             .output = {.storage = storage}};
    for (int axis = 0; axis < rank; axis++) {
        desc.size[axis] = (size_t)size[first + axis];
        desc.input.extent[axis] = (size_t)transform->input[first + axis];
        desc.output.extent[axis] = (size_t)transform->output[first + axis];
    }
    if (transform->kind == TEXFFT_REAL_CONVOLUTION)
        desc.kernel.storage = transform->buffered ? TEXFFT_BUFFER : storage;
    else if (transform->buffered)
        desc.output.storage = TEXFFT_BUFFER;
    return desc;
}

static texfft_status make_plan(const imaging *gpu, imaging_cached_plan *cached)
{
    texfft_plan_desc desc = describe_plan(&cached->transform);
    desc.engine = gpu->desc.engine;
    if (desc.engine == TEXFFT_ENGINE_FRAGMENT && desc.rank == 2 && !cached->transform.store &&
        tf_is_power_of_two(desc.size[0]) && tf_is_power_of_two(desc.size[1]))
        desc.schedule = gpu->desc.schedule;
    for (int axis = 0; axis < 2 && desc.schedule == TEXFFT_SCHEDULE_CLASSIC; axis++) {
        const int stages = tf_log2_ceil(desc.size[axis]), wanted = gpu->desc.switch_stage[axis];
        desc.switch_stage[axis] = wanted < stages ? wanted : stages;
    }
    if (cached->transform.store)
        return tf_plan_create_with_epilogue(gpu->context, &cached->plan, &desc,
                                            *cached->transform.store);
    return texfft_plan_create(gpu->context, &cached->plan, &desc);
}

static bool same_transform(const imaging_transform *a, const imaging_transform *b)
{
    return a->kind == b->kind && a->flags == b->flags && imaging_same_size(a->size, b->size) &&
           a->layers == b->layers && memcmp(a->input, b->input, sizeof a->input) == 0 &&
           memcmp(a->output, b->output, sizeof a->output) == 0 && a->buffered == b->buffered &&
           a->store == b->store;
}

texfft_plan *imaging_plan(imaging *gpu, imaging_transform transform)
{
    if (!imaging_ok(gpu))
        return NULL;
    imaging_cached_plan *oldest = gpu->plans;
    for (imaging_cached_plan *cached = gpu->plans; cached < gpu->plans + IMAGING_PLANS; cached++) {
        if (cached->plan && same_transform(&cached->transform, &transform)) {
            cached->last_job = gpu->job;
            cached->last_use = ++gpu->plan_uses;
            return cached->plan;
        }
        if (cached->last_use < oldest->last_use)
            oldest = cached;
    }
    texfft_plan_destroy(oldest->plan);
    *oldest = (imaging_cached_plan){NULL, transform, gpu->job, ++gpu->plan_uses};
    imaging_note(gpu, make_plan(gpu, oldest));
    return oldest->plan;
}

void imaging_drop_plans(imaging *gpu)
{
    for (imaging_cached_plan *cached = gpu->plans; cached < gpu->plans + IMAGING_PLANS; cached++) {
        texfft_plan_destroy(cached->plan);
        *cached = (imaging_cached_plan){0};
    }
}

static texfft_plan *find_plan(imaging *gpu, texfft_kind kind, unsigned flags, imaging_size size)
{
    return imaging_plan(gpu, (imaging_transform){.kind = kind, .flags = flags, .size = size});
}

static imaging_plane transform(imaging *gpu, texfft_kind kind, imaging_size size,
                               imaging_plane input, imaging_plane output)
{
    texfft_plan *plan = find_plan(gpu, kind, 0, size);
    if (plan)
        imaging_note(gpu,
                     texfft_execute(plan, texfft_texture(input.name), texfft_texture(output.name)));
    imaging_give(gpu, input);
    return output;
}

imaging_plane imaging_forward(imaging *gpu, imaging_plane real)
{
    return transform(gpu, TEXFFT_REAL_TO_COMPLEX, real.size, real,
                     imaging_take(gpu, TEXFFT_RG32F, imaging_half(real.size)));
}

imaging_plane imaging_inverse(imaging *gpu, imaging_plane spectrum, imaging_size size)
{
    return transform(gpu, TEXFFT_COMPLEX_TO_REAL, size, spectrum,
                     imaging_take(gpu, TEXFFT_R32F, size));
}

imaging_plane imaging_inverse_complex(imaging *gpu, imaging_plane spectrum)
{
    return transform(gpu, TEXFFT_INVERSE, spectrum.size, spectrum,
                     imaging_take(gpu, TEXFFT_RG32F, spectrum.size));
}

void imaging_plan_ahead(imaging *gpu, imaging_size size)
{
    find_plan(gpu, TEXFFT_REAL_TO_COMPLEX, 0, size);
    find_plan(gpu, TEXFFT_COMPLEX_TO_REAL, 0, size);
}

imaging_plane imaging_convolution(imaging *gpu, imaging_plane real, imaging_plane spectrum)
{
    const imaging_plane result = imaging_take(gpu, TEXFFT_R32F, real.size);
    const unsigned flags = spectrum.format == TEXFFT_R32F ? TEXFFT_PLAN_MASK : 0;
    texfft_plan *plan = find_plan(gpu, TEXFFT_REAL_CONVOLUTION, flags, real.size);
    if (plan)
        imaging_note(gpu,
                     texfft_convolve(plan, texfft_texture(real.name), texfft_texture(spectrum.name),
                                     texfft_texture(result.name)));
    return result;
}

/* ---- Tuning ---------------------------------------------------------------------------------- */

typedef struct trial {
    imaging *gpu;
    imaging_cached_plan cached;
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
    imaging_note(t->gpu, t->kernel.name ? texfft_convolve(t->cached.plan, input,
                                                          texfft_texture(t->kernel.name), output)
                                        : texfft_execute(t->cached.plan, input, output));
}

static double time_trial(const tf_gl *gl, trial *t, unsigned flags)
{
    t->cached.transform.flags = flags;
    if (!imaging_ok(t->gpu) || !imaging_note(t->gpu, make_plan(t->gpu, &t->cached)))
        return 0;
    const double seconds = tf_trial_time(gl, run_trial, t, 0.1);
    texfft_plan_destroy(t->cached.plan);
    return seconds;
}

texfft_status imaging_tune(imaging *gpu, texfft_kind kind, size_t width, size_t height,
                           double *before, double *after)
{
    const tf_gl *gl = &gpu->device->gl;
    imaging_begin(gpu);
    const imaging_size size = imaging_checked_size(gpu, width, height), half = imaging_half(size);
    const bool forward = kind == TEXFFT_REAL_TO_COMPLEX, inverse = kind == TEXFFT_COMPLEX_TO_REAL;
    const bool convolution = kind == TEXFFT_REAL_CONVOLUTION;
    trial t = {gpu, .cached.transform = {.kind = kind, .size = size}};
    t.input = take_zeros(gpu, forward || convolution, inverse ? half : size);
    t.output = take_zeros(gpu, inverse || convolution, forward ? half : size);
    if (convolution)
        t.kernel = take_zeros(gpu, false, half);
    *before = time_trial(gl, &t, 0);
    *after = time_trial(gl, &t, TEXFFT_PLAN_TUNE);
    const texfft_status status = imaging_end(gpu);
    imaging_trim(gpu);
    return status;
}

/* ---- Describing ------------------------------------------------------------------------------ */

const char *imaging_describe(imaging *gpu)
{
    static const char *const kinds[] = {[TEXFFT_INVERSE] = "complex inverse",
                                        [TEXFFT_REAL_TO_COMPLEX] = "real forward",
                                        [TEXFFT_COMPLEX_TO_REAL] = "real inverse",
                                        [TEXFFT_REAL_CONVOLUTION] = "real convolution"};
    tf_text *text = &gpu->description;
    tf_text_free(text);
    uint64_t latest = 0;
    for (size_t i = 0; i < IMAGING_PLANS; i++)
        latest = gpu->plans[i].last_job > latest ? gpu->plans[i].last_job : latest;
    for (imaging_cached_plan *cached = gpu->plans; cached < gpu->plans + IMAGING_PLANS; cached++) {
        if (!cached->plan || cached->last_job != latest)
            continue;
        const char *passes = texfft_plan_describe(cached->plan)->description;
        const bool ended = *passes == 0 || passes[strlen(passes) - 1] == '\n';
        const imaging_transform *transform = &cached->transform;
        tf_text_printf(text, "%s, %dx%d", kinds[transform->kind], transform->size.width,
                       transform->size.height);
        if (transform->layers)
            tf_text_printf(text, "x%d", transform->layers);
        tf_text_printf(text, ":\n%s%s", passes, ended ? "" : "\n");
    }
    return text->data && !text->failed ? text->data : "";
}
