/* The spy's stand-ins. Each counts, then either fails as the real one would or calls it. */
#include "api/spy.h"

#include "support/support.h"

#include <time.h>

spy_state spy;
static GLenum pending_error;

static bool fails(void)
{
    return ++spy.allocations == spy.failing;
}

static bool gl_fails(void)
{
    if (!fails())
        return false;
    pending_error = GL_OUT_OF_MEMORY;
    return true;
}

#define LINKED(type, name, parameters)                                                             \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type spy_##name parameters __asm__("__wrap_" #name);                                           \
    type spy_##name parameters

static void *counted(void *block)
{
    spy.blocks += block != NULL;
    return block;
}

LINKED(void *, malloc, (size_t bytes))
{
    return fails() ? NULL : counted(real_malloc(bytes));
}

LINKED(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : counted(real_calloc(count, size));
}

LINKED(void *, realloc, (void *block, size_t bytes))
{
    if (!block)
        return spy_malloc(bytes);
    return fails() ? NULL : real_realloc(block, bytes);
}

LINKED(void, free, (void *block))
{
    spy.blocks -= block != NULL;
    real_free(block);
}

LINKED(int, clock_gettime, (clockid_t clock, struct timespec *now))
{
    static time_t gained;
    const int result = real_clock_gettime(clock, now);
    gained += spy.hurried;
    now->tv_sec += gained;
    return result;
}

#define LOADED(type, name, parameters)                                                             \
    static __typeof__(&gl##name) real_##name;                                                      \
    static type spy_##name parameters

LOADED(GLenum, GetError, (void))
{
    spy.error_reads++;
    const GLenum error = pending_error;
    pending_error = GL_NO_ERROR;
    return error ? error : real_GetError();
}

LOADED(void, Finish, (void))
{
    spy.finishes++;
    real_Finish();
}

LOADED(GLboolean, IsTexture, (GLuint name))
{
    return !spy.lost && real_IsTexture(name);
}

LOADED(void, TexImage2D,
       (GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height, GLint border,
        GLenum layout, GLenum type, const void *texels))
{
    if (!gl_fails())
        real_TexImage2D(target, level, internal, width, height, border, layout, type, texels);
}

LOADED(void, TexImage3D,
       (GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height, GLsizei depth,
        GLint border, GLenum layout, GLenum type, const void *texels))
{
    if (!gl_fails())
        real_TexImage3D(target, level, internal, width, height, depth, border, layout, type,
                        texels);
}

LOADED(void, BufferData, (GLenum target, GLsizeiptr bytes, const void *data, GLenum usage))
{
    if (!gl_fails())
        real_BufferData(target, bytes, data, usage);
}

LOADED(void, BufferStorage, (GLenum target, GLsizeiptr bytes, const void *data, GLbitfield flags))
{
    if (!gl_fails())
        real_BufferStorage(target, bytes, data, flags);
}

LOADED(void *, MapBufferRange, (GLenum target, GLintptr first, GLsizeiptr bytes, GLbitfield access))
{
    return gl_fails() ? NULL : real_MapBufferRange(target, first, bytes, access);
}

LOADED(GLuint, CreateShader, (GLenum type))
{
    return gl_fails() ? 0 : real_CreateShader(type);
}

LOADED(GLuint, CreateProgram, (void))
{
    return gl_fails() ? 0 : real_CreateProgram();
}

LOADED(GLsync, FenceSync, (GLenum condition, GLbitfield flags))
{
    if (gl_fails())
        return NULL;
    spy.fences++;
    return real_FenceSync(condition, flags);
}

LOADED(void, DeleteSync, (GLsync fence))
{
    spy.fences--;
    real_DeleteSync(fence);
}

LOADED(GLboolean, IsBuffer, (GLuint name))
{
    return !spy.lost && real_IsBuffer(name);
}

/* The reset itself is taken to be over, or read by the host, so its status tells nothing. */
LOADED(GLboolean, IsSampler, (GLuint name))
{
    return !spy.lost && real_IsSampler(name);
}

#define INSTALL(name) (real_##name = gl->name, gl->name = spy_##name)

LINKED(const char *, tf_gl_load, (tf_gl * gl, tf_gl_lookup lookup))
{
    const char *missing = real_tf_gl_load(gl, lookup);
    INSTALL(GetError);
    INSTALL(Finish);
    INSTALL(IsTexture);
    INSTALL(TexImage2D);
    INSTALL(TexImage3D);
    INSTALL(BufferData);
    INSTALL(BufferStorage);
    INSTALL(MapBufferRange);
    INSTALL(CreateShader);
    INSTALL(CreateProgram);
    INSTALL(FenceSync);
    INSTALL(DeleteSync);
    INSTALL(IsBuffer);
    INSTALL(IsSampler);
    return missing;
}

/* OpenGL cannot list its objects. Drivers give names counting up or fill the gaps, so the living
 * lie no further than a little above a new name. */
static long count_named(PFNGLGENBUFFERSPROC generate, PFNGLDELETEBUFFERSPROC delete,
                        PFNGLISBUFFERPROC exists)
{
    GLuint fresh = 0;
    generate(1, &fresh);
    delete (1, &fresh);
    long count = 0;
    for (GLuint name = 1; name < fresh + 256; name++)
        count += exists(name);
    return count;
}

static void GLAPIENTRY generate_program(GLsizei count, GLuint *name)
{
    (void)count;
    *name = real_CreateProgram();
}

static void GLAPIENTRY delete_program(GLsizei count, const GLuint *name)
{
    (void)count;
    glDeleteProgram(*name);
}

long spy_census(void)
{
    return spy.blocks + spy.fences + count_named(glGenBuffers, glDeleteBuffers, glIsBuffer) +
           count_named(glGenTextures, glDeleteTextures, glIsTexture) +
           count_named(glGenFramebuffers, glDeleteFramebuffers, glIsFramebuffer) +
           count_named(glGenVertexArrays, glDeleteVertexArrays, glIsVertexArray) +
           count_named(glGenSamplers, glDeleteSamplers, glIsSampler) +
           count_named(glGenQueries, glDeleteQueries, glIsQuery) +
           count_named(generate_program, delete_program, glIsProgram) +
           count_named(generate_program, delete_program, glIsShader);
}
