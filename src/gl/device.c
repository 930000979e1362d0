/* Loads OpenGL, reads the context's capabilities, and turns its errors into statuses. */
#include "gl/device.h"

#include "base/error.h"
#include "gl/cache.h"
#include "gl/lookup.h"
#include "gl/pinned.h"
#include "gl/program.h"
#include "gl/scratch.h"
#include "gl/state.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

static const char *driver_text(const tf_gl *gl, GLenum name)
{
    const char *text = (const char *)gl->GetString(name);
    return text ? text : "";
}

static size_t driver_number(const tf_gl *gl, GLenum name)
{
    GLint64 value = 0;
    gl->GetInteger64v(name, &value);
    return value > 0 ? (size_t)value : 0;
}

/* The least of a limit's values along x and y. Dispatches do not lean on z, which can be small. */
static size_t driver_grid_limit(const tf_gl *gl, GLenum name)
{
    GLint x = 0;
    GLint y = 0;
    gl->GetIntegeri_v(name, 0, &x);
    gl->GetIntegeri_v(name, 1, &y);
    return (size_t)(x < y ? x : y);
}

static bool driver_lists(const tf_gl *gl, const char *extension)
{
    const size_t count = driver_number(gl, GL_NUM_EXTENSIONS);
    for (GLuint i = 0; i < count; i++) {
        const char *listed = (const char *)gl->GetStringi(GL_EXTENSIONS, i);
        if (listed && strcmp(listed, extension) == 0)
            return true;
    }
    return false;
}

/* 10 * major + minor; 0 for OpenGL ES, whose string does not start with a digit. */
static int parse_version(const char *text)
{
    char *rest = NULL;
    const long major = strtol(text, &rest, 10);
    return *rest == '.' ? (int)(10 * major + strtol(rest + 1, NULL, 10)) : 0;
}

static tf_driver examine_driver(const tf_gl *gl, int version)
{
    tf_driver driver = {
        .version = version,
        .compatibility = (driver_number(gl, GL_CONTEXT_PROFILE_MASK) &
                          GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0,
        .storage_buffers = version >= 43,
        .images = version >= 42,
        .viewport_arrays = version >= 41 || driver_lists(gl, "GL_ARB_viewport_array"),
        .clip_control = version >= 45 || driver_lists(gl, "GL_ARB_clip_control"),
        .feedback_pause = version >= 40 || driver_lists(gl, "GL_ARB_transform_feedback2"),
        .direct_access = version >= 45,
        .draw_buffers = (int)tf_min(driver_number(gl, GL_MAX_DRAW_BUFFERS), TF_DRAW_BUFFERS),
        .clip_distances = (int)tf_min(driver_number(gl, GL_MAX_CLIP_DISTANCES), 32),
        .viewports = 1,
    };
    if (driver.viewport_arrays)
        driver.viewports = (int)tf_min(driver_number(gl, GL_MAX_VIEWPORTS), TF_VIEWPORTS);
    if (version >= 45 || driver_lists(gl, "GL_ARB_robustness"))
        driver.reports_resets =
            driver_number(gl, GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
    return driver;
}

static bool is_software(const char *renderer)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; i < TF_COUNT(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

static size_t lowered(size_t own, size_t wanted)
{
    return wanted == 0 ? own : tf_min(own, wanted);
}

static void read_limits(tf_device *device, const texfft_limits *wanted)
{
    const tf_gl *gl = &device->gl;
    texfft_limits *limits = &device->info.limits;
    limits->gl_version = (int)lowered((size_t)device->driver.version, (size_t)wanted->gl_version);
    limits->texture_side = lowered(driver_number(gl, GL_MAX_TEXTURE_SIZE), wanted->texture_side);
    device->array_layers = driver_number(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    device->volume_side = lowered(driver_number(gl, GL_MAX_3D_TEXTURE_SIZE), wanted->texture_side);
    device->buffer_texels = lowered(driver_number(gl, GL_MAX_TEXTURE_BUFFER_SIZE),
                                    tf_ceil_div(wanted->storage_block_bytes, sizeof(float)));
    device->info.compute = limits->gl_version >= 43;
    device->info.double_precision = device->info.compute;
    if (!device->info.compute) {
        limits->storage_block_bytes = device->buffer_texels * sizeof(float);
        device->storage_alignment = 1;
        return;
    }
    device->storage_alignment = driver_number(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    limits->storage_block_bytes =
        lowered(driver_number(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE), wanted->storage_block_bytes);
    limits->shared_bytes =
        lowered(driver_number(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE), wanted->shared_bytes);
    limits->group_threads = lowered(tf_min(driver_number(gl, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                                           driver_grid_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_SIZE)),
                                    wanted->group_threads);
    limits->groups_per_axis =
        lowered(driver_grid_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_COUNT), wanted->groups_per_axis);
}

static texfft_status context_lost(void)
{
    return TF_FAIL(TEXFFT_ERROR_CONTEXT_LOST, "the GPU was reset, and the OpenGL context is lost");
}

texfft_status tf_check_current(const tf_device *device)
{
    const tf_gl *gl = &device->gl;
    if (gl->GetString && gl->GetString(GL_VERSION))
        return TEXFFT_OK;
    if (gl->GetError && gl->GetError() == GL_CONTEXT_LOST)
        return context_lost();
    return TF_FAIL(TEXFFT_ERROR_NO_GL, "no OpenGL context is current on this thread");
}

static texfft_status examine(tf_device *device, const texfft_context_desc *desc)
{
    const tf_gl *gl = &device->gl;
    const tf_gl_lookup lookup =
        desc->get_proc_address ? desc->get_proc_address : tf_current_lookup();
    const char *missing = lookup ? tf_gl_load(&device->gl, lookup) : NULL;
    TF_TRY(tf_check_current(device));
    texfft_device_info *info = &device->info;
    info->vendor = driver_text(gl, GL_VENDOR);
    info->renderer = driver_text(gl, GL_RENDERER);
    info->version = driver_text(gl, GL_VERSION);
    const int version = parse_version(info->version);
    if (version < 33)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "desktop OpenGL 3.3 is needed, but %s offers only %s",
                       info->renderer, info->version);
    if (missing)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "%s lacks the function %s", info->renderer, missing);

    info->software = is_software(info->renderer);
    device->driver = examine_driver(gl, version);
    if (version < 45)
        tf_gl_load_one(&device->gl.GetGraphicsResetStatus, lookup, "glGetGraphicsResetStatusARB");
    device->driver.takes_turns = strstr(info->renderer, "llvmpipe") != NULL;
    device->extensions = !(desc->flags & TEXFFT_CONTEXT_NO_EXTENSIONS);
    device->restores_state = !(desc->flags & TEXFFT_CONTEXT_NO_STATE_RESTORE);
    /* OpenGL promises no group any progress. NVIDIA's GPUs give it, and CUDA's scans rely on it. */
    device->groups_can_wait = device->extensions && strstr(info->vendor, "NVIDIA") != NULL;
    read_limits(device, &desc->limits);
    device->buffer_storage =
        info->limits.gl_version >= 44 || tf_device_has_extension(device, "GL_ARB_buffer_storage");
    return TEXFFT_OK;
}

static texfft_status build(tf_device *device, const texfft_context_desc *desc)
{
    TF_TRY(examine(device, desc));
    TF_TRY(tf_programs_create(&device->programs));
    TF_TRY(tf_scratch_create(&device->scratch));
    TF_TRY(tf_staging_create(&device->staging));
    if (desc->flags & TEXFFT_CONTEXT_CACHE)
        TF_TRY(tf_cache_create(&device->cache, desc->cache_directory, &device->info));

    const tf_gl *gl = &device->gl;
    gl->GenVertexArrays(1, &device->empty_vertex_array);
    gl->GenSamplers(1, &device->nearest_sampler);
    if (!device->empty_vertex_array || !device->nearest_sampler)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create an object");
    gl->SamplerParameteri(device->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(device->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return TEXFFT_OK;
}

texfft_status tf_device_create(tf_device **device, const texfft_context_desc *desc)
{
    *device = calloc(1, sizeof **device);
    if (!*device)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = build(*device, desc ? desc : &(texfft_context_desc){0});
    if (status != TEXFFT_OK) {
        tf_device_destroy(*device);
        *device = NULL;
    }
    return status;
}

void tf_device_destroy(tf_device *device)
{
    if (!device)
        return;
    tf_pinned_free_all(device);
    tf_staging_destroy(&device->gl, device->staging);
    tf_scratch_destroy(&device->gl, device->scratch);
    tf_programs_destroy(&device->gl, device->programs);
    tf_cache_destroy(device->cache);
    if (device->nearest_sampler)
        device->gl.DeleteSamplers(1, &device->nearest_sampler);
    if (device->empty_vertex_array)
        device->gl.DeleteVertexArrays(1, &device->empty_vertex_array);
    free(device);
}

bool tf_device_has_extension(const tf_device *device, const char *name)
{
    return device->extensions && driver_lists(&device->gl, name);
}

texfft_status tf_device_check_reset(const tf_device *device)
{
    if (!device->driver.reports_resets)
        return TEXFFT_OK;
    const GLenum reset = device->gl.GetGraphicsResetStatus();
    /* A reset is reported only until it is over, but a lost context knows no object ever again. */
    return reset == GL_NO_ERROR && device->gl.IsSampler(device->nearest_sampler) ? TEXFFT_OK
                                                                                 : context_lost();
}

/* The gravest pending error. A broken driver may never run out of them, hence the bound. */
static GLenum drain_errors(const tf_gl *gl)
{
    GLenum gravest = GL_NO_ERROR;
    for (int i = 0; i < 16 && gravest != GL_CONTEXT_LOST; i++) {
        const GLenum error = gl->GetError();
        if (error == GL_NO_ERROR)
            break;
        if (gravest == GL_NO_ERROR || error == GL_OUT_OF_MEMORY || error == GL_CONTEXT_LOST)
            gravest = error;
    }
    return gravest;
}

texfft_status tf_device_forget_errors(const tf_device *device)
{
    return drain_errors(&device->gl) == GL_CONTEXT_LOST ? context_lost()
                                                        : tf_device_check_reset(device);
}

texfft_status tf_device_check(const tf_device *device, const char *doing)
{
    const GLenum error = drain_errors(&device->gl);
    if (error == GL_NO_ERROR)
        return TEXFFT_OK;
    if (error == GL_CONTEXT_LOST)
        return context_lost();
    TF_TRY(tf_device_check_reset(device));
    if (error == GL_OUT_OF_MEMORY)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "GPU memory ran out while %s", doing);
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "OpenGL raised error 0x%04x while %s", error, doing);
}
