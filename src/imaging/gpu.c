/* The life of an `imaging`, its jobs, and its pool of textures. */
#include "imaging/gpu.h"

#include "api/engine_choice.h"
#include "base/system.h"
#include "gl/program.h"
#include "gl/storage.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include <stdlib.h>

static size_t free_memory(const tf_device *device)
{
    GLint kib[4] = {0};
    if (device->info.software)
        return 0;
    if (tf_device_has_extension(device, "GL_NVX_gpu_memory_info"))
        device->gl.GetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, kib);
    else if (tf_device_has_extension(device, "GL_ATI_meminfo"))
        device->gl.GetIntegerv(GL_TEXTURE_FREE_MEMORY_ATI, kib);
    return kib[0] > 0 ? tf_multiply((size_t)kib[0], 1024) : 0;
}

texfft_status imaging_create(imaging **gpu, texfft_context *context, const imaging_desc *desc)
{
    *gpu = NULL;
    imaging_desc chosen = desc ? *desc : (imaging_desc){0};
    const texfft_device_info *info = texfft_context_device(context);
    if (chosen.engine == TEXFFT_ENGINE_COMPUTE)
        TF_TRY(tf_check_compute(tf_context_device(context)));
    /* OpenGL ES stores to few formats, so there each compute transform needs a copy as well. */
    if (chosen.engine == TEXFFT_ENGINE_AUTO)
        chosen.engine = info->es ? TEXFFT_ENGINE_FRAGMENT : tf_faster_engine(info, chosen.schedule);
    imaging *made = calloc(1, sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    made->context = context;
    made->device = tf_context_device(context);
    made->desc = chosen;
    made->dispatches = chosen.engine == TEXFFT_ENGINE_COMPUTE && !info->es;
    made->free_memory = free_memory(made->device);
    made->device->gl.GenFramebuffers(1, &made->framebuffer);
    *gpu = made;
    return TEXFFT_OK;
}

void imaging_release_staging(imaging *gpu)
{
    const tf_gl *gl = &gpu->device->gl;
    imaging_staging *staging = &gpu->staging;
    if (!staging->mapped)
        free(staging->memory);
    gl->DeleteBuffers(1, &staging->mapped);
    gl->DeleteBuffers(1, &staging->buffer);
    tf_fence_clear(gl, &staging->busy[0]);
    tf_fence_clear(gl, &staging->busy[1]);
    *staging = (imaging_staging){0};
}

void imaging_destroy(imaging *gpu)
{
    if (!gpu)
        return;
    const tf_gl *gl = &gpu->device->gl;
    for (size_t i = 0; i < IMAGING_PLANES; i++)
        gl->DeleteTextures(1, &gpu->slots[i].plane.name);
    for (size_t i = 0; i < IMAGING_PLANS; i++)
        texfft_plan_destroy(gpu->plans[i].plan);
    for (size_t i = 0; i < IMAGING_PROGRAMS; i++)
        tf_program_release(gpu->device, gpu->programs[i].name);
    gl->DeleteFramebuffers(1, &gpu->framebuffer);
    imaging_release_staging(gpu);
    tf_pool_destroy(gpu->pool);
    tf_text_free(&gpu->description);
    free(gpu);
}

size_t imaging_kept_bytes(const imaging *gpu)
{
    size_t bytes = 0;
    for (size_t i = 0; i < IMAGING_PLANES; i++) {
        const imaging_plane plane = gpu->slots[i].plane;
        if (plane.name)
            bytes += imaging_area(plane.size) * tf_max((size_t)plane.layers, 1) *
                     (size_t)tf_format_find(plane.format)->channels * sizeof(float);
    }
    for (size_t i = 0; i < IMAGING_PLANS; i++)
        if (gpu->plans[i].plan)
            bytes += texfft_plan_describe(gpu->plans[i].plan)->scratch_bytes;
    return bytes;
}

texfft_engine imaging_engine(const imaging *gpu)
{
    return gpu->desc.engine;
}

void imaging_set_progress(imaging *gpu, imaging_progress *progress, void *user)
{
    gpu->progress = progress;
    gpu->progress_user = user;
}

/* ---- Jobs ------------------------------------------------------------------------------------ */

void imaging_begin(imaging *gpu)
{
    const unsigned compute_only = TF_STATE_COMPUTE | TF_STATE_IMAGES;
    const bool compute = gpu->dispatches;
    tf_state_enter(gpu->device, TF_STATE_ALL & ~(compute ? TF_STATE_DRAW : compute_only),
                   &gpu->host_state);
    /* The host may still be drawing from a plane, and a store waits for that only after a barrier.
     * Each pass ends with one for the next. */
    if (compute)
        gpu->device->gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gpu->status = TEXFFT_OK;
    gpu->downloaded = false;
    gpu->job++;
}

texfft_status imaging_end(imaging *gpu)
{
    for (size_t i = 0; i < IMAGING_PLANES; i++)
        if (gpu->slots[i].use == IMAGING_TAKEN)
            gpu->slots[i].use = IMAGING_IDLE;
    if (imaging_ok(gpu))
        gpu->status = tf_device_check(gpu->device, "working on a picture");
    if (!imaging_ok(gpu))
        imaging_trim(gpu);
    tf_state_leave(&gpu->host_state);
    return gpu->status;
}

bool imaging_note(imaging *gpu, texfft_status status)
{
    if (imaging_ok(gpu))
        gpu->status = status;
    return imaging_ok(gpu);
}

void imaging_report(imaging *gpu, double done)
{
    if (imaging_ok(gpu) && gpu->progress && !gpu->progress(gpu->progress_user, done))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_INVALID, "the work was cancelled"));
}

void *imaging_allocate(imaging *gpu, size_t count, size_t size)
{
    if (!imaging_ok(gpu))
        return NULL;
    void *memory = calloc(tf_max(count, 1), size);
    if (!memory)
        imaging_note(gpu, TF_OUT_OF_MEMORY());
    return memory;
}

typedef struct shared_loop {
    void (*body)(void *user, size_t item);
    void *user;
    size_t count, at_once;
} shared_loop;

static void run_items(void *user, size_t group)
{
    const shared_loop *loop = user;
    const size_t first = group * loop->at_once, end = tf_min(first + loop->at_once, loop->count);
    for (size_t item = first; item < end; item++)
        loop->body(loop->user, item);
}

void imaging_share(imaging *gpu, size_t count, size_t samples,
                   void (*body)(void *user, size_t item), void *user)
{
    enum { SAMPLES_AT_ONCE = 1 << 14, LEAST_GROUPS = 8, MOST_THREADS = 12 };
    shared_loop loop = {body, user, count, tf_ceil_div(SAMPLES_AT_ONCE, tf_max(samples, 1))};
    const size_t groups = tf_ceil_div(count, loop.at_once);
    if (!gpu->pool && groups >= LEAST_GROUPS)
        gpu->pool = tf_pool_create((int)tf_min((size_t)tf_cores(), MOST_THREADS) - 1);
    tf_pool_run(gpu->pool, groups, run_items, &loop);
}

/* ---- Planes ---------------------------------------------------------------------------------- */

imaging_size imaging_checked_size(imaging *gpu, size_t width, size_t height)
{
    const size_t side = gpu->device->info.limits.texture_side;
    if (width > 0 && height > 0 && width <= side && height <= side)
        return (imaging_size){(int)width, (int)height};
    if (imaging_ok(gpu))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                                  "this needs %zu by %zu pixels with its margins, but this "
                                  "device's textures have sides from 1 to %zu",
                                  width, height, side));
    return (imaging_size){1, 1};
}

static imaging_slot *find_slot(imaging *gpu, GLuint name)
{
    for (size_t i = 0; i < IMAGING_PLANES; i++)
        if (gpu->slots[i].plane.name == name)
            return &gpu->slots[i];
    return NULL;
}

static texfft_status create_texture(const tf_device *device, imaging_plane *plane)
{
    const size_t width = (size_t)plane->size.width, height = (size_t)plane->size.height;
    if (!plane->layers)
        return tf_texture_create(device, plane->format, width, height, NULL, &plane->name);
    const tf_gl *gl = &device->gl;
    const tf_format *format = tf_format_find(plane->format);
    gl->GenTextures(1, &plane->name);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, plane->name);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format->internal, (GLsizei)width, (GLsizei)height,
                   plane->layers, 0, tf_format_layout(format), format->type, NULL);
    const texfft_status status = tf_device_check(device, "allocating a volume");
    if (status != TEXFFT_OK) {
        gl->DeleteTextures(1, &plane->name);
        plane->name = 0;
    }
    return status;
}

imaging_plane imaging_take_layers(imaging *gpu, texfft_format format, imaging_size size, int layers)
{
    /* Few OpenGL ES drivers have textures of 16-bit integers. */
    if (gpu->device->info.es && format >= TEXFFT_R16 && format <= TEXFFT_RGBA16)
        format += TEXFFT_R32F - TEXFFT_R16;
    imaging_plane plane = {.format = format, .size = size, .layers = layers};
    if (!imaging_ok(gpu))
        return plane;
    for (imaging_slot *slot = gpu->slots; slot < gpu->slots + IMAGING_PLANES; slot++)
        if (slot->plane.name && slot->use == IMAGING_IDLE && slot->plane.format == format &&
            imaging_same_size(slot->plane.size, size) && slot->plane.layers == layers) {
            slot->use = IMAGING_TAKEN;
            return slot->plane;
        }
    if (!find_slot(gpu, 0))
        imaging_trim(gpu);
    imaging_slot *slot = find_slot(gpu, 0);
    if (!slot)
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "too many textures are in use"));
    else if (imaging_note(gpu, create_texture(gpu->device, &plane)))
        *slot = (imaging_slot){plane, IMAGING_TAKEN};
    return plane;
}

static void set_use(imaging *gpu, imaging_plane plane, imaging_use use)
{
    imaging_slot *slot = plane.name ? find_slot(gpu, plane.name) : NULL;
    if (slot)
        slot->use = use;
}

imaging_plane imaging_hold(imaging *gpu, imaging_plane plane)
{
    set_use(gpu, plane, IMAGING_HELD);
    return plane;
}

void imaging_give(imaging *gpu, imaging_plane plane)
{
    set_use(gpu, plane, IMAGING_IDLE);
}

void imaging_trim(imaging *gpu)
{
    for (imaging_slot *slot = gpu->slots; slot < gpu->slots + IMAGING_PLANES; slot++)
        if (slot->plane.name && slot->use == IMAGING_IDLE) {
            gpu->device->gl.DeleteTextures(1, &slot->plane.name);
            *slot = (imaging_slot){0};
        }
}
