/* Compiles and links programs, counts their users, and keeps their binaries in the disk cache. */
#include "gl/program.h"

#include "base/text.h"
#include "gl/cache.h"
#include "gl/hash.h"
#include "math/integer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct shared_program {
    GLuint name;
    size_t users;
    tf_text key; /* All its sources. */
    struct shared_program *next;
} shared_program;

struct tf_programs {
    shared_program *first;
};

enum { LOG_BYTES = 2048, LINES_AROUND_FAULT = 12 };

/* The first line that a compiler's log blames, or 0. Drivers write "0:12", or "0(12)". */
static long blamed_line(const char *log)
{
    for (const char *at = strchr(log, '0'); at; at = strchr(at + 1, '0'))
        if ((at[1] == ':' || at[1] == '(') && isdigit((unsigned char)at[2]))
            return strtol(at + 2, NULL, 10);
    return 0;
}

/* A whole kernel would not fit the message, so it shows the lines round the first fault. */
static texfft_status report_compile_failure(const tf_gl *gl, GLuint shader, const char *stage,
                                            const char *source)
{
    char log[LOG_BYTES] = "";
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    const long blamed = blamed_line(log);
    tf_text listing = {0};
    for (long line = 1; *source && (blamed == 0 || line - LINES_AROUND_FAULT <= blamed); line++) {
        const size_t length = strcspn(source, "\n");
        if (line + LINES_AROUND_FAULT >= blamed)
            tf_text_printf(&listing, "\n%4ld  %.*s", line, (int)length, source);
        source += length + (source[length] == '\n');
    }
    tf_set_error("the driver rejected a %s shader: %s%s", stage, log,
                 listing.data ? listing.data : "");
    tf_text_free(&listing);
    return TEXFFT_ERROR_DRIVER;
}

/* A call that made no object may or may not have raised an error. */
static texfft_status report_no_object(const tf_device *device)
{
    TF_TRY(tf_device_check(device, "building a shader program"));
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create a shader or a program");
}

static texfft_status attach(const tf_device *device, GLuint program, GLenum type, const char *stage,
                            const char *source)
{
    const tf_gl *gl = &device->gl;
    if (!source)
        return TEXFFT_OK;
    const GLuint shader = gl->CreateShader(type);
    if (!shader)
        return report_no_object(device);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    texfft_status status = tf_device_check(device, "compiling a shader");
    if (status == TEXFFT_OK && !compiled)
        status = report_compile_failure(gl, shader, stage, source);
    if (status == TEXFFT_OK)
        gl->AttachShader(program, shader);
    gl->DeleteShader(shader); /* It lives on while it is attached. */
    return status;
}

static bool is_linked(const tf_gl *gl, GLuint program)
{
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

static texfft_status link_sources(const tf_device *device, GLuint program, tf_sources sources)
{
    const tf_gl *gl = &device->gl;
    TF_TRY(attach(device, program, GL_VERTEX_SHADER, "vertex", sources.vertex));
    TF_TRY(attach(device, program, GL_FRAGMENT_SHADER, "fragment", sources.fragment));
    TF_TRY(attach(device, program, GL_COMPUTE_SHADER, "compute", sources.compute));
    gl->LinkProgram(program);
    TF_TRY(tf_device_check(device, "linking a shader program"));
    if (is_linked(gl, program))
        return TEXFFT_OK;
    char log[LOG_BYTES] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "the driver could not link a shader program: %s", log);
}

static bool keeps_binaries(const tf_device *device)
{
    if (!device->cache || (device->info.limits.gl_version < 41 &&
                           !tf_device_has_extension(device, "GL_ARB_get_program_binary")))
        return false;
    GLint formats = 0;
    device->gl.GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    return formats > 0;
}

/* A cached value is the binary's format, then the binary. A driver may refuse its own binary at
 * any time, which is a miss like any other. */
static bool load_binary(const tf_device *device, GLuint program, tf_bytes key)
{
    const tf_gl *gl = &device->gl;
    size_t bytes = 0;
    GLenum *value = tf_cache_load(device->cache, key, &bytes);
    bool loaded = false;
    if (value && bytes > sizeof *value) {
        gl->ProgramBinary(program, value[0], value + 1, (GLsizei)(bytes - sizeof *value));
        loaded = gl->GetError() == GL_NO_ERROR && is_linked(gl, program);
    }
    free(value);
    return loaded;
}

static void store_binary(const tf_device *device, GLuint program, tf_bytes key)
{
    const tf_gl *gl = &device->gl;
    GLint capacity = 0;
    gl->GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &capacity);
    GLenum *value = capacity > 0 ? malloc(sizeof *value + (size_t)capacity) : NULL;
    if (!value)
        return;
    GLsizei bytes = 0;
    gl->GetProgramBinary(program, capacity, &bytes, value, value + 1);
    if (gl->GetError() == GL_NO_ERROR && bytes > 0)
        tf_cache_store(device->cache, key, (tf_bytes){value, sizeof *value + (size_t)bytes});
    free(value);
}

static texfft_status build(const tf_device *device, shared_program *program, tf_sources sources)
{
    program->name = device->gl.CreateProgram();
    if (!program->name)
        return report_no_object(device);
    if (!keeps_binaries(device))
        return link_sources(device, program->name, sources);

    /* An earlier failure must not pass for a refused binary. */
    TF_TRY(tf_device_check(device, "building a shader program"));
    const tf_bytes key = {program->key.data, program->key.length};
    if (load_binary(device, program->name, key))
        return TEXFFT_OK;
    device->gl.ProgramParameteri(program->name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    TF_TRY(link_sources(device, program->name, sources));
    store_binary(device, program->name, key);
    return TEXFFT_OK;
}

static void destroy(const tf_gl *gl, shared_program *program)
{
    if (program->name)
        gl->DeleteProgram(program->name);
    tf_text_free(&program->key);
    free(program);
}

static void write_key(tf_text *key, tf_sources sources)
{
    const char *const stages[] = {sources.vertex, sources.fragment, sources.compute};
    tf_text_add(key, "program");
    for (size_t i = 0; i < TF_COUNT(stages); i++) {
        tf_text_append(key, "", 1);
        tf_text_add(key, stages[i] ? stages[i] : "");
    }
}

/* Copies the sources to the folder that TEXFFT_DUMP_SHADERS names, each under its own hash. */
static void dump(tf_sources sources)
{
    const char *const stages[] = {sources.vertex, sources.fragment, sources.compute};
    static const char *const suffixes[] = {"vert", "frag", "comp"};
    for (size_t i = 0; i < TF_COUNT(stages); i++) {
        tf_text path = {0};
        if (!stages[i] || !tf_environment("TEXFFT_DUMP_SHADERS", &path))
            continue;
        const tf_bytes source = {stages[i], strlen(stages[i])};
        tf_text_printf(&path, "/%016" PRIx64 ".%s",
                       tf_hash(TF_HASH_START, source.data, source.count), suffixes[i]);
        if (!path.failed)
            tf_file_replace(path.data, &source, 1);
        tf_text_free(&path);
    }
}

static shared_program *find(const struct tf_programs *programs, const tf_text *key)
{
    shared_program *program = programs->first;
    while (program && (program->key.length != key->length ||
                       memcmp(program->key.data, key->data, key->length) != 0))
        program = program->next;
    return program;
}

texfft_status tf_program_acquire(tf_device *device, tf_sources sources, GLuint *program)
{
    *program = 0;
    shared_program *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return TF_OUT_OF_MEMORY();
    write_key(&fresh->key, sources);
    texfft_status status = fresh->key.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
    shared_program *shared = status == TEXFFT_OK ? find(device->programs, &fresh->key) : NULL;
    if (status == TEXFFT_OK && !shared) {
        dump(sources);
        status = build(device, fresh, sources);
    }
    if (status == TEXFFT_OK && !shared) {
        fresh->next = device->programs->first;
        device->programs->first = shared = fresh;
    } else {
        destroy(&device->gl, fresh);
    }
    if (shared) {
        shared->users++;
        *program = shared->name;
    }
    return status;
}

void tf_program_release(tf_device *device, GLuint program)
{
    if (!program)
        return;
    shared_program **link = &device->programs->first;
    while (*link && (*link)->name != program)
        link = &(*link)->next;
    shared_program *shared = *link;
    if (shared && --shared->users == 0) {
        *link = shared->next;
        destroy(&device->gl, shared);
    }
}

texfft_status tf_programs_create(struct tf_programs **programs)
{
    *programs = calloc(1, sizeof **programs);
    return *programs ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

void tf_programs_destroy(const tf_gl *gl, struct tf_programs *programs)
{
    while (programs && programs->first) {
        shared_program *program = programs->first;
        programs->first = program->next;
        destroy(gl, program);
    }
    free(programs);
}
