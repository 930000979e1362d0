/* Compiles and links programs, counts their users, and keeps their binaries in the disk cache. */
#include "gl/program.h"

#include "gl/cache.h"
#include "gl/glsl.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 2048 };

typedef struct tf_program {
    GLuint name;
    size_t users;
    tf_text key; /* Each stage's whole source, empty if it is absent, with a zero after it. */
    GLuint shaders[TF_SHADER_STAGES]; /* Kept for their logs until the program is finished. */
    bool finished;
    struct tf_program *next;
} tf_program;

static void write_key(tf_text *key, bool es, tf_sources sources)
{
    const char *const bodies[TF_SHADER_STAGES] = {sources.vertex, sources.fragment,
                                                  sources.compute};
    for (tf_shader_stage stage = 0; stage < TF_SHADER_STAGES; stage++) {
        if (bodies[stage])
            tf_glsl_complete(key, es, stage, bodies[stage]);
        tf_text_append(key, "", 1);
    }
}

static tf_bytes key_of(const tf_program *program)
{
    return (tf_bytes){program->key.data, program->key.length};
}

static const char *source_of(const tf_program *program, tf_shader_stage stage)
{
    const char *source = program->key.data;
    for (tf_shader_stage before = 0; before < stage; before++)
        source += strlen(source) + 1;
    return source;
}

static bool is_linked(const tf_gl *gl, GLuint program)
{
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

/* ---- Binaries -------------------------------------------------------------------------------- */

static bool keeps_binaries(const tf_device *device)
{
    return device->cache && device->program_binaries;
}

/* A cached value is the binary's format, then the binary. A driver may refuse its own binary at
 * any time, which is a miss like any other. */
static bool load_binary(const tf_device *device, const tf_program *program)
{
    const tf_gl *gl = &device->gl;
    size_t bytes = 0;
    GLenum *value = tf_cache_load(device->cache, key_of(program), &bytes);
    bool loaded = false;
    if (value && bytes > sizeof *value) {
        gl->ProgramBinary(program->name, value[0], value + 1, (GLsizei)(bytes - sizeof *value));
        loaded = gl->GetError() == GL_NO_ERROR && is_linked(gl, program->name);
    }
    free(value);
    return loaded;
}

static void store_binary(const tf_device *device, const tf_program *program)
{
    const tf_gl *gl = &device->gl;
    GLint capacity = 0;
    gl->GetProgramiv(program->name, GL_PROGRAM_BINARY_LENGTH, &capacity);
    GLenum *value = capacity > 0 ? malloc(sizeof *value + (size_t)capacity) : NULL;
    if (!value)
        return;
    GLsizei bytes = 0;
    gl->GetProgramBinary(program->name, capacity, &bytes, value, value + 1);
    if (gl->GetError() == GL_NO_ERROR && bytes > 0)
        tf_cache_store(device->cache, key_of(program),
                       (tf_bytes){value, sizeof *value + (size_t)bytes});
    free(value);
}

/* ---- Building -------------------------------------------------------------------------------- */

/* A call that made no object may or may not have raised an error. */
static texfft_status report_no_object(const tf_device *device)
{
    TF_TRY(tf_device_check(device, "building a shader program"));
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create a shader or a program");
}

/* Asks for no status, since that would wait for the compiler. */
static texfft_status compile_and_link(const tf_device *device, tf_program *program)
{
    static const GLenum types[TF_SHADER_STAGES] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER,
                                                   GL_COMPUTE_SHADER};
    const tf_gl *gl = &device->gl;
    for (tf_shader_stage stage = 0; stage < TF_SHADER_STAGES; stage++) {
        const char *source = source_of(program, stage);
        if (!*source)
            continue;
        const GLuint shader = program->shaders[stage] = gl->CreateShader(types[stage]);
        if (!shader)
            return report_no_object(device);
        gl->ShaderSource(shader, 1, &source, NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program->name, shader);
    }
    gl->LinkProgram(program->name);
    return TEXFFT_OK;
}

static texfft_status begin(const tf_device *device, tf_program *program)
{
    for (tf_shader_stage stage = 0; stage < TF_SHADER_STAGES; stage++)
        if (*source_of(program, stage))
            tf_glsl_dump(stage, source_of(program, stage));
    program->name = device->gl.CreateProgram();
    if (!program->name)
        return report_no_object(device);
    if (keeps_binaries(device)) {
        /* An earlier failure must not pass for a refused binary. */
        TF_TRY(tf_device_check(device, "building a shader program"));
        program->finished = load_binary(device, program);
        if (program->finished)
            return TEXFFT_OK;
        device->gl.ProgramParameteri(program->name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    return compile_and_link(device, program);
}

static texfft_status report_rejection(const tf_gl *gl, const tf_program *program)
{
    char log[LOG_BYTES] = "";
    for (tf_shader_stage stage = 0; stage < TF_SHADER_STAGES; stage++) {
        GLint compiled = GL_TRUE;
        if (program->shaders[stage])
            gl->GetShaderiv(program->shaders[stage], GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            gl->GetShaderInfoLog(program->shaders[stage], sizeof log, NULL, log);
            return tf_glsl_rejected(stage, source_of(program, stage), log);
        }
    }
    gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "the driver could not link a shader program: %s", log);
}

static void delete_shaders(const tf_gl *gl, tf_program *program)
{
    for (tf_shader_stage stage = 0; stage < TF_SHADER_STAGES; stage++) {
        if (program->shaders[stage])
            gl->DeleteShader(program->shaders[stage]);
        program->shaders[stage] = 0;
    }
}

static texfft_status complete(const tf_device *device, tf_program *program)
{
    const bool linked = is_linked(&device->gl, program->name);
    TF_TRY(tf_device_check(device, "building a shader program"));
    if (!linked) {
        TF_TRY(tf_device_check_reset(device));
        return report_rejection(&device->gl, program);
    }
    if (keeps_binaries(device))
        store_binary(device, program);
    delete_shaders(&device->gl, program);
    program->finished = true;
    return TEXFFT_OK;
}

/* ---- Sharing --------------------------------------------------------------------------------- */

static void destroy(const tf_gl *gl, tf_program *program)
{
    delete_shaders(gl, program);
    if (program->name)
        gl->DeleteProgram(program->name);
    tf_text_free(&program->key);
    free(program);
}

static tf_program *find_source(const tf_device *device, const tf_text *key)
{
    tf_program *program = device->programs;
    while (program && (program->key.length != key->length ||
                       memcmp(program->key.data, key->data, key->length) != 0))
        program = program->next;
    return program;
}

/* What points to the program; what ends the list if there is none. */
static tf_program **find_name(tf_device *device, GLuint name)
{
    tf_program **link = &device->programs;
    while (*link && (*link)->name != name)
        link = &(*link)->next;
    return link;
}

texfft_status tf_program_start(tf_device *device, tf_sources sources, GLuint *program)
{
    *program = 0;
    tf_program *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return TF_OUT_OF_MEMORY();
    write_key(&fresh->key, device->info.es, sources);
    texfft_status status = fresh->key.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
    tf_program *shared = status == TEXFFT_OK ? find_source(device, &fresh->key) : NULL;
    if (status == TEXFFT_OK && !shared)
        status = begin(device, fresh);
    if (status == TEXFFT_OK && !shared) {
        fresh->next = device->programs;
        device->programs = shared = fresh;
    } else {
        destroy(&device->gl, fresh);
    }
    if (shared) {
        shared->users++;
        *program = shared->name;
    }
    return status;
}

texfft_status tf_program_finish(tf_device *device, GLuint *program)
{
    tf_program *shared = *find_name(device, *program);
    const texfft_status status = !shared || shared->finished ? TEXFFT_OK : complete(device, shared);
    if (status != TEXFFT_OK) {
        tf_program_release(device, *program);
        *program = 0;
    }
    return status;
}

texfft_status tf_program_acquire(tf_device *device, tf_sources sources, GLuint *program)
{
    TF_TRY(tf_program_start(device, sources, program));
    return tf_program_finish(device, program);
}

void tf_program_release(tf_device *device, GLuint program)
{
    tf_program **link = find_name(device, program);
    tf_program *shared = *link;
    if (shared && --shared->users == 0) {
        *link = shared->next;
        destroy(&device->gl, shared);
    }
}

void tf_program_release_all(tf_device *device)
{
    while (device->programs) {
        tf_program *program = device->programs;
        device->programs = program->next;
        destroy(&device->gl, program);
    }
}
