/* The library's transforms on planes, with the most recent plans kept. */
#include "imaging/gpu.h"

#include "api/epilogue.h"
#include "math/integer.h"

#include <string.h>

static texfft_plan_desc describe_plan(const imaging_transform *transform)
{
    const int rank = transform->layers ? 3 : 2, first = 3 - rank;
    const int size[] = {transform->layers, transform->size.height, transform->size.width};
    const texfft_storage storage = transform->layers ? TEXFFT_TEXTURE_ARRAY : TEXFFT_TEXTURE;
    texfft_plan_desc desc = {.rank = rank,
                             .batch = (size_t)transform->batch,
                             .kind = transform->kind,
                             .flags = transform->flags,
                             .norm = transform->kind == TEXFFT_DCT3 ? TEXFFT_NORM_FORWARD
                                                                    : TEXFFT_NORM_BACKWARD,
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

bool imaging_is_radix_2(const imaging *gpu, imaging_size size)
{
    const size_t width = (size_t)size.width, height = (size_t)size.height;
    return gpu->desc.engine == TEXFFT_ENGINE_FRAGMENT &&
           gpu->desc.schedule != TEXFFT_SCHEDULE_FAST && tf_is_power_of_two(width) &&
           tf_is_power_of_two(height) &&
           tf_max(width, height) <= gpu->device->info.limits.texture_side;
}

static texfft_status make_plan(const imaging *gpu, imaging_cached_plan *cached)
{
    texfft_plan_desc desc = describe_plan(&cached->transform);
    desc.engine = gpu->desc.engine;
    if (desc.rank == 2 && !cached->transform.store && desc.kind < TEXFFT_DCT1 &&
        imaging_is_radix_2(gpu, cached->transform.size))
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
           a->store == b->store && a->batch == b->batch;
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

imaging_plane imaging_execute(imaging *gpu, texfft_plan *plan, imaging_plane input,
                              imaging_plane output)
{
    if (plan)
        imaging_note(gpu,
                     texfft_execute(plan, texfft_texture(input.name), texfft_texture(output.name)));
    imaging_give(gpu, input);
    return output;
}

static imaging_plane transform(imaging *gpu, texfft_kind kind, imaging_size size,
                               imaging_plane input, imaging_plane output)
{
    texfft_plan *plan = find_plan(gpu, kind, 0, size);
    return imaging_execute(gpu, plan, input, output);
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

imaging_plane imaging_forward_cosine(imaging *gpu, imaging_plane real)
{
    return transform(gpu, TEXFFT_DCT2, real.size, real, imaging_take(gpu, TEXFFT_R32F, real.size));
}

imaging_plane imaging_inverse_cosine(imaging *gpu, imaging_plane cosines)
{
    return transform(gpu, TEXFFT_DCT3, cosines.size, cosines,
                     imaging_take(gpu, TEXFFT_R32F, cosines.size));
}

void imaging_plan_ahead(imaging *gpu, imaging_size size, bool cosines)
{
    find_plan(gpu, cosines ? TEXFFT_DCT2 : TEXFFT_REAL_TO_COMPLEX, 0, size);
    find_plan(gpu, cosines ? TEXFFT_DCT3 : TEXFFT_COMPLEX_TO_REAL, 0, size);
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
