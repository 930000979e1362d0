/* Reads a context's version, extensions and limits, for OpenGL, OpenGL ES and WebGL alike. */
#include "gl/capabilities.h"

#include "base/error.h"
#include "math/integer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEVER = 1000 }; /* The version that has a feature, where none does. */

/* Something that is core from one version on, and before that may be an extension. */
typedef struct feature {
    int version, es_version;
    /* Each extension, and the suffix on the names of its functions. */
    struct {
        const char *name, *suffix;
    } extensions[3];
    struct {
        const char *name;
        size_t field;
    } functions[5];
} feature;

#define FUNCTION(name)                                                                             \
    {                                                                                              \
        "gl" #name, offsetof(tf_gl, name)                                                          \
    }

/* The version alone brings these, so a lookup that lacks one of them is at fault. */
static const feature essentials[] = {
    {30, 30,
     .functions = {FUNCTION(ClientWaitSync), FUNCTION(MapBufferRange), FUNCTION(UnmapBuffer)}},
    {30, 31, .functions = {FUNCTION(GetTexLevelParameteriv)}},
    {30, NEVER,
     .functions = {FUNCTION(ClampColor), FUNCTION(GetTexImage), FUNCTION(PolygonMode),
                   FUNCTION(ProvokingVertex)}},
    {42, 31,
     .functions = {FUNCTION(BindImageTexture), FUNCTION(MemoryBarrier), FUNCTION(TexStorage2D),
                   FUNCTION(TexStorage3D)}},
    {43, 31, .functions = {FUNCTION(DispatchCompute)}},
    {45, NEVER,
     .functions = {FUNCTION(GetNamedBufferParameteri64v), FUNCTION(GetTextureParameteriv)}},
};

static const feature buffer_storage = {
    44,
    NEVER,
    {{"GL_ARB_buffer_storage", ""}, {"GL_EXT_buffer_storage", "EXT"}},
    {FUNCTION(BufferStorage)}};
static const feature clip_control = {45,
                                     NEVER,
                                     {{"GL_ARB_clip_control", ""}, {"GL_EXT_clip_control", "EXT"}},
                                     {FUNCTION(ClipControl)}};
static const feature feedback_pause = {
    40,
    30,
    {{"GL_ARB_transform_feedback2", ""}},
    {FUNCTION(PauseTransformFeedback), FUNCTION(ResumeTransformFeedback)}};
static const feature indexed_colour = {
    30,
    32,
    {{"GL_OES_draw_buffers_indexed", "OES"}, {"GL_EXT_draw_buffers_indexed", "EXT"}},
    {FUNCTION(ColorMaski), FUNCTION(Enablei), FUNCTION(IsEnabledi)}};
static const feature norm16 = {30, NEVER, .extensions = {{"GL_EXT_texture_norm16", ""}}};
static const feature program_binaries = {
    41,
    30,
    {{"GL_ARB_get_program_binary", ""}},
    {FUNCTION(GetProgramBinary), FUNCTION(ProgramBinary), FUNCTION(ProgramParameteri)}};
static const feature robustness = {45,
                                   32,
                                   {{"GL_ARB_robustness", "ARB"}, {"GL_EXT_robustness", "EXT"}},
                                   {FUNCTION(GetGraphicsResetStatus)}};
static const feature timers = {33,
                               NEVER,
                               {{"GL_EXT_disjoint_timer_query", "EXT"}},
                               {FUNCTION(QueryCounter), FUNCTION(GetQueryObjectui64v)}};
static const feature viewport_arrays = {41,
                                        NEVER,
                                        {{"GL_ARB_viewport_array", ""},
                                         {"GL_OES_viewport_array", "OES"},
                                         {"GL_NV_viewport_array", "NV"}},
                                        {FUNCTION(ViewportArrayv), FUNCTION(ScissorArrayv),
                                         FUNCTION(GetFloati_v), FUNCTION(Enablei),
                                         FUNCTION(IsEnabledi)}};

typedef struct examination {
    tf_device *device;
    tf_gl_lookup lookup;
    int version;
    bool extensions;
} examination;

/* Loads the feature's functions under the names with this suffix, unless one of them is missing. */
static bool load(const examination *exam, const feature *wanted, const char *suffix)
{
    tf_gl loaded = exam->device->gl;
    for (size_t i = 0; i < TF_COUNT(wanted->functions) && wanted->functions[i].name; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", wanted->functions[i].name, suffix);
        if (!tf_gl_load_one((char *)&loaded + wanted->functions[i].field, exam->lookup, name))
            return false;
    }
    exam->device->gl = loaded;
    return true;
}

static bool is_core(const examination *exam, const feature *wanted)
{
    return exam->version >= (exam->device->info.es ? wanted->es_version : wanted->version);
}

static const char *missing_essential(const examination *exam)
{
    for (const feature *row = essentials; row < essentials + TF_COUNT(essentials); row++)
        for (size_t i = 0; i < TF_COUNT(row->functions) && is_core(exam, row); i++)
            if (row->functions[i].name && !exam->lookup(row->functions[i].name))
                return row->functions[i].name;
    return NULL;
}

static bool has(const examination *exam, const feature *wanted)
{
    if (is_core(exam, wanted))
        return load(exam, wanted, "");
    for (size_t i = 0; i < TF_COUNT(wanted->extensions) && exam->extensions; i++) {
        const char *name = wanted->extensions[i].name;
        if (name && tf_driver_lists(&exam->device->gl, name))
            return load(exam, wanted, wanted->extensions[i].suffix);
    }
    return false;
}

static const char *text(const tf_gl *gl, GLenum name)
{
    const char *found = (const char *)gl->GetString(name);
    return found ? found : "";
}

static size_t number(const tf_gl *gl, GLenum name)
{
    GLint64 value = 0;
    gl->GetInteger64v(name, &value);
    return value <= 0 ? 0 : (uint64_t)value > SIZE_MAX ? SIZE_MAX : (size_t)value;
}

/* The least of a limit's values along x and y. Dispatches do not lean on z, which can be small. */
static size_t grid_limit(const tf_gl *gl, GLenum name)
{
    GLint x = 0;
    GLint y = 0;
    gl->GetIntegeri_v(name, 0, &x);
    gl->GetIntegeri_v(name, 1, &y);
    return (size_t)(x < y ? x : y);
}

/* 10 * major + minor, from "4.6.0 NVIDIA" or "OpenGL ES 3.2 Mesa". */
static int parse_version(const char *version)
{
    char *rest = NULL;
    const long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
    return *rest == '.' ? (int)(10 * major + strtol(rest + 1, NULL, 10)) : 0;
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

static tf_driver examine_driver(const examination *exam)
{
    const tf_device *device = exam->device;
    const tf_gl *gl = &device->gl;
    const bool es = device->info.es;
    tf_driver driver = {
        .version = exam->version,
        .images = exam->version >= (es ? 31 : 42),
        .direct_access = !es && exam->version >= 45,
        .takes_turns = !device->web && strstr(device->info.renderer, "llvmpipe"),
    };
    driver.viewport_arrays = has(exam, &viewport_arrays);
    driver.clip_control = has(exam, &clip_control);
    driver.feedback_pause = has(exam, &feedback_pause);
    /* ES 3.0 has the extension, but no query of a draw buffer's colour mask. */
    driver.indexed_colour = exam->version > 30 && has(exam, &indexed_colour);
    driver.viewports = driver.viewport_arrays ? (int)number(gl, GL_MAX_VIEWPORTS) : 1;
    driver.draw_buffers = (int)number(gl, GL_MAX_DRAW_BUFFERS);
    if (exam->version >= (es ? 31 : 43))
        driver.storage_bindings = (int)number(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    if (!es)
        driver.compatibility =
            number(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    if (!es || (!device->web && tf_driver_lists(gl, "GL_EXT_clip_cull_distance")))
        driver.clip_distances = (int)number(gl, GL_MAX_CLIP_DISTANCES);
    driver.reports_resets =
        device->web || (has(exam, &robustness) &&
                        number(gl, GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET);
    return driver;
}

static size_t lowered(size_t own, size_t wanted)
{
    return wanted == 0 ? own : tf_min(own, wanted);
}

/* A descriptor's version is the desktop's. On ES, one without compute shaders stands for 3.0. */
static int lowered_version(const tf_device *device, int wanted)
{
    if (device->info.es && wanted != 0 && wanted < 43)
        return 30;
    return (int)lowered((size_t)device->driver.version, (size_t)wanted);
}

static void read_limits(tf_device *device, const texfft_limits *wanted)
{
    const tf_gl *gl = &device->gl;
    texfft_limits *limits = &device->info.limits;
    limits->gl_version = lowered_version(device, wanted->gl_version);
    limits->texture_side = lowered(number(gl, GL_MAX_TEXTURE_SIZE), wanted->texture_side);
    device->volume_side = lowered(number(gl, GL_MAX_3D_TEXTURE_SIZE), wanted->texture_side);
    device->array_layers = number(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    device->info.compute = limits->gl_version >= (device->info.es ? 31 : 43);
    device->info.double_precision = device->info.compute && !device->info.es;
    device->storage_alignment = 1;
    if (!device->info.compute)
        return;
    device->storage_alignment = number(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    limits->storage_block_bytes =
        lowered(number(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE), wanted->storage_block_bytes);
    limits->shared_bytes =
        lowered(number(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE), wanted->shared_bytes);
    limits->group_threads = lowered(tf_min(number(gl, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                                           grid_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_SIZE)),
                                    wanted->group_threads);
    limits->groups_per_axis =
        lowered(grid_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_COUNT), wanted->groups_per_axis);
}

static void read_features(tf_device *device, tf_gl_lookup lookup)
{
    const texfft_device_info *info = &device->info;
    const examination allowed = {device, lookup, info->limits.gl_version, device->extensions};
    device->buffer_storage = has(&allowed, &buffer_storage);
    /* A format is the host's choice, so it counts even where extensions are not wanted. */
    device->norm16 = has(&(examination){device, lookup, device->driver.version, true}, &norm16);
    device->timers = has(&allowed, &timers);
    device->texture_queries = info->limits.gl_version > 30;
    device->program_binaries =
        has(&allowed, &program_binaries) && number(&device->gl, GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
}

texfft_status tf_read_capabilities(tf_device *device, const texfft_context_desc *desc,
                                   tf_gl_lookup lookup)
{
    const tf_gl *gl = &device->gl;
    if (!lookup)
        return tf_check_current(device);
    const char *missing = tf_gl_load(&device->gl, lookup);
    if (!gl->GetString)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "get_proc_address does not find glGetString");
    TF_TRY(tf_check_current(device));
    texfft_device_info *info = &device->info;
    info->vendor = text(gl, GL_VENDOR);
    info->renderer = text(gl, GL_RENDERER);
    info->version = text(gl, GL_VERSION);
    info->software = is_software(info->renderer);
    info->es = strstr(info->version, "OpenGL ES") == info->version;
    device->web = strstr(info->version, "WebGL") != NULL;
    const int version = parse_version(info->version);
    if (version < (info->es ? 30 : 33))
        return TF_FAIL(TEXFFT_ERROR_NO_GL,
                       "OpenGL 3.3, OpenGL ES 3.0 or WebGL 2 is needed, but %s offers only %s",
                       info->renderer, info->version);
    const examination whole = {device, lookup, version, true};
    if (!missing && !device->web)
        missing = missing_essential(&whole);
    if (missing)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "the function %s of %s is not found", missing,
                       info->renderer);
    if (info->es && version < 32 && !tf_driver_lists(gl, "GL_EXT_color_buffer_float"))
        return TF_FAIL(TEXFFT_ERROR_NO_GL,
                       "%s cannot draw to float textures: it lacks EXT_color_buffer_float",
                       info->renderer);

    device->extensions = !(desc->flags & TEXFFT_CONTEXT_NO_EXTENSIONS);
    device->restores_state = !(desc->flags & TEXFFT_CONTEXT_NO_STATE_RESTORE);
    device->driver = examine_driver(&whole);
    read_limits(device, &desc->limits);
    read_features(device, lookup);
    return TEXFFT_OK;
}
