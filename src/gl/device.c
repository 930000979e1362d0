/* Loads OpenGL, reads the context's capabilities, and turns its errors into statuses. */
#include "gl/device.h"

#include "base/error.h"
#include "gl/cache.h"
#include "gl/hash.h"
#include "gl/pinned.h"
#include "gl/program.h"
#include "gl/scratch.h"
#include "gl/state.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *driver_text(GLenum name)
{
    const char *text = (const char *)glGetString(name);
    return text ? text : "";
}

static size_t driver_number(GLenum name)
{
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value > 0 ? (size_t)value : 0;
}

/* The least of a limit's values along x and y. Dispatches do not lean on z, which can be small. */
static size_t driver_grid_limit(GLenum name)
{
    GLint x = 0;
    GLint y = 0;
    glGetIntegeri_v(name, 0, &x);
    glGetIntegeri_v(name, 1, &y);
    return (size_t)(x < y ? x : y);
}

static bool driver_lists(const char *extension)
{
    const size_t count = driver_number(GL_NUM_EXTENSIONS);
    for (GLuint i = 0; i < count; i++) {
        const char *listed = (const char *)glGetStringi(GL_EXTENSIONS, i);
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

static bool run_glew(void)
{
    /* Under EGL there is no GLX display, but every OpenGL function has been loaded by then. */
    const GLenum result = glewInit();
    return (result == GLEW_OK || result == GLEW_ERROR_NO_GLX_DISPLAY) && glGenSamplers &&
           glGenVertexArrays && glFenceSync;
}

/* GLEW's pointers belong to the process, and other threads may be calling through them, so they
 * are loaded again only for a different driver. */
static bool load_functions(const texfft_device_info *info)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t loaded_driver;
    const uint64_t driver = tf_hash(tf_hash(TF_HASH_START, info->version, strlen(info->version)),
                                    info->renderer, strlen(info->renderer));
    pthread_mutex_lock(&lock);
    bool loaded = driver == loaded_driver || run_glew();
    if (!loaded) {
        /* GLEW files some core functions under extensions, which a core profile need not list. */
        const GLboolean hosts_choice = glewExperimental;
        glewExperimental = GL_TRUE;
        loaded = run_glew();
        glewExperimental = hosts_choice;
    }
    loaded_driver = loaded ? driver : 0;
    pthread_mutex_unlock(&lock);
    return loaded;
}

static tf_driver examine_driver(int version)
{
    tf_driver driver = {
        .version = version,
        .compatibility =
            (driver_number(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0,
        .storage_buffers = version >= 43,
        .images = version >= 42,
        .viewport_arrays = version >= 41 || driver_lists("GL_ARB_viewport_array"),
        .clip_control = version >= 45 || driver_lists("GL_ARB_clip_control"),
        .feedback_pause = version >= 40 || driver_lists("GL_ARB_transform_feedback2"),
        .direct_access = version >= 45,
        .draw_buffers = (int)tf_min(driver_number(GL_MAX_DRAW_BUFFERS), TF_DRAW_BUFFERS),
        .clip_distances = (int)tf_min(driver_number(GL_MAX_CLIP_DISTANCES), 32),
        .viewports = 1,
    };
    if (driver.viewport_arrays)
        driver.viewports = (int)tf_min(driver_number(GL_MAX_VIEWPORTS), TF_VIEWPORTS);
    if (version >= 45 || driver_lists("GL_ARB_robustness"))
        driver.reports_resets =
            driver_number(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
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
    texfft_limits *limits = &device->info.limits;
    limits->gl_version = (int)lowered((size_t)device->driver.version, (size_t)wanted->gl_version);
    limits->texture_side = lowered(driver_number(GL_MAX_TEXTURE_SIZE), wanted->texture_side);
    device->buffer_texels = lowered(driver_number(GL_MAX_TEXTURE_BUFFER_SIZE),
                                    tf_ceil_div(wanted->storage_block_bytes, sizeof(float)));
    device->info.compute = limits->gl_version >= 43;
    device->info.double_precision = device->info.compute;
    if (!device->info.compute) {
        limits->storage_block_bytes = device->buffer_texels * sizeof(float);
        device->storage_alignment = 1;
        return;
    }
    device->storage_alignment = driver_number(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    limits->storage_block_bytes =
        lowered(driver_number(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), wanted->storage_block_bytes);
    limits->shared_bytes =
        lowered(driver_number(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE), wanted->shared_bytes);
    limits->group_threads = lowered(tf_min(driver_number(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                                           driver_grid_limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE)),
                                    wanted->group_threads);
    limits->groups_per_axis =
        lowered(driver_grid_limit(GL_MAX_COMPUTE_WORK_GROUP_COUNT), wanted->groups_per_axis);
}

static texfft_status context_lost(void)
{
    return TF_FAIL(TEXFFT_ERROR_CONTEXT_LOST, "the GPU was reset, and the OpenGL context is lost");
}

texfft_status tf_check_current(void)
{
    if (glGetString(GL_VERSION))
        return TEXFFT_OK;
    if (glGetError() == GL_CONTEXT_LOST)
        return context_lost();
    return TF_FAIL(TEXFFT_ERROR_NO_GL, "no OpenGL context is current on this thread");
}

static texfft_status examine(tf_device *device, const texfft_context_desc *desc)
{
    TF_TRY(tf_check_current());
    texfft_device_info *info = &device->info;
    info->vendor = driver_text(GL_VENDOR);
    info->renderer = driver_text(GL_RENDERER);
    info->version = driver_text(GL_VERSION);
    const int version = parse_version(info->version);
    if (version < 33)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "desktop OpenGL 3.3 is needed, but %s offers only %s",
                       info->renderer, info->version);
    if (!load_functions(info))
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "GLEW could not load the OpenGL functions of %s",
                       info->renderer);

    info->software = is_software(info->renderer);
    device->driver = examine_driver(version);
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

    glGenVertexArrays(1, &device->empty_vertex_array);
    glGenSamplers(1, &device->nearest_sampler);
    if (!device->empty_vertex_array || !device->nearest_sampler)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create an object");
    glSamplerParameteri(device->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(device->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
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
    tf_staging_destroy(device->staging);
    tf_scratch_destroy(device->scratch);
    tf_programs_destroy(device->programs);
    tf_cache_destroy(device->cache);
    if (device->nearest_sampler)
        glDeleteSamplers(1, &device->nearest_sampler);
    if (device->empty_vertex_array)
        glDeleteVertexArrays(1, &device->empty_vertex_array);
    free(device);
}

bool tf_device_has_extension(const tf_device *device, const char *name)
{
    return device->extensions && driver_lists(name);
}

texfft_status tf_device_check_reset(const tf_device *device)
{
    if (!device->driver.reports_resets)
        return TEXFFT_OK;
    const GLenum reset =
        device->driver.version >= 45 ? glGetGraphicsResetStatus() : glGetGraphicsResetStatusARB();
    /* A reset is reported only until it is over, but a lost context knows no object ever again. */
    return reset == GL_NO_ERROR && glIsSampler(device->nearest_sampler) ? TEXFFT_OK
                                                                        : context_lost();
}

/* The gravest pending error. A broken driver may never run out of them, hence the bound. */
static GLenum drain_errors(void)
{
    GLenum gravest = GL_NO_ERROR;
    for (int i = 0; i < 16 && gravest != GL_CONTEXT_LOST; i++) {
        const GLenum error = glGetError();
        if (error == GL_NO_ERROR)
            break;
        if (gravest == GL_NO_ERROR || error == GL_OUT_OF_MEMORY || error == GL_CONTEXT_LOST)
            gravest = error;
    }
    return gravest;
}

texfft_status tf_device_forget_errors(const tf_device *device)
{
    return drain_errors() == GL_CONTEXT_LOST ? context_lost() : tf_device_check_reset(device);
}

texfft_status tf_device_check(const tf_device *device, const char *doing)
{
    const GLenum error = drain_errors();
    if (error == GL_NO_ERROR)
        return TEXFFT_OK;
    if (error == GL_CONTEXT_LOST)
        return context_lost();
    TF_TRY(tf_device_check_reset(device));
    if (error == GL_OUT_OF_MEMORY)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "GPU memory ran out while %s", doing);
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "OpenGL raised error 0x%04x while %s", error, doing);
}
