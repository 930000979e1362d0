/* The OpenGL functions of one context. The library links to no OpenGL library and keeps no global
 * pointers, so it sits beside any loader, and serves contexts of different drivers at once. */
#pragma once

#include "gl/constants.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The same types as in the Khronos headers, which a program may include after this one. */
typedef unsigned int GLenum, GLbitfield, GLuint;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean, GLubyte;
typedef char GLchar;
typedef float GLfloat;
typedef int64_t GLint64;
typedef uint64_t GLuint64;
typedef ptrdiff_t GLintptr, GLsizeiptr;
typedef struct __GLsync *GLsync; /* NOLINT(bugprone-reserved-identifier) */

#ifdef _WIN32
#define TF_GL_CALL __stdcall
#else
#define TF_GL_CALL
#endif

/* OpenGL 3.3, OpenGL ES 3.0 and WebGL 2 all have these. */
#define TF_GL_COMMON_FUNCTIONS(F)                                                                  \
    F(void, ActiveTexture, (GLenum))                                                               \
    F(void, AttachShader, (GLuint, GLuint))                                                        \
    F(void, BeginQuery, (GLenum, GLuint))                                                          \
    F(void, BindBuffer, (GLenum, GLuint))                                                          \
    F(void, BindBufferBase, (GLenum, GLuint, GLuint))                                              \
    F(void, BindBufferRange, (GLenum, GLuint, GLuint, GLintptr, GLsizeiptr))                       \
    F(void, BindFramebuffer, (GLenum, GLuint))                                                     \
    F(void, BindSampler, (GLuint, GLuint))                                                         \
    F(void, BindTexture, (GLenum, GLuint))                                                         \
    F(void, BindVertexArray, (GLuint))                                                             \
    F(void, BlitFramebuffer,                                                                       \
      (GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield, GLenum))                \
    F(void, BufferData, (GLenum, GLsizeiptr, const void *, GLenum))                                \
    F(void, BufferSubData, (GLenum, GLintptr, GLsizeiptr, const void *))                           \
    F(GLenum, CheckFramebufferStatus, (GLenum))                                                    \
    F(void, ColorMask, (GLboolean, GLboolean, GLboolean, GLboolean))                               \
    F(void, CompileShader, (GLuint))                                                               \
    F(void, CopyBufferSubData, (GLenum, GLenum, GLintptr, GLintptr, GLsizeiptr))                   \
    F(GLuint, CreateProgram, (void))                                                               \
    F(GLuint, CreateShader, (GLenum))                                                              \
    F(void, DeleteBuffers, (GLsizei, const GLuint *))                                              \
    F(void, DeleteFramebuffers, (GLsizei, const GLuint *))                                         \
    F(void, DeleteProgram, (GLuint))                                                               \
    F(void, DeleteQueries, (GLsizei, const GLuint *))                                              \
    F(void, DeleteSamplers, (GLsizei, const GLuint *))                                             \
    F(void, DeleteShader, (GLuint))                                                                \
    F(void, DeleteSync, (GLsync))                                                                  \
    F(void, DeleteTextures, (GLsizei, const GLuint *))                                             \
    F(void, DeleteVertexArrays, (GLsizei, const GLuint *))                                         \
    F(void, Disable, (GLenum))                                                                     \
    F(void, DrawArrays, (GLenum, GLint, GLsizei))                                                  \
    F(void, DrawArraysInstanced, (GLenum, GLint, GLsizei, GLsizei))                                \
    F(void, DrawBuffers, (GLsizei, const GLenum *))                                                \
    F(void, Enable, (GLenum))                                                                      \
    F(void, EndQuery, (GLenum))                                                                    \
    F(GLsync, FenceSync, (GLenum, GLbitfield))                                                     \
    F(void, Finish, (void))                                                                        \
    F(void, Flush, (void))                                                                         \
    F(void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint))                         \
    F(void, FramebufferTextureLayer, (GLenum, GLenum, GLuint, GLint, GLint))                       \
    F(void, GenBuffers, (GLsizei, GLuint *))                                                       \
    F(void, GenFramebuffers, (GLsizei, GLuint *))                                                  \
    F(void, GenQueries, (GLsizei, GLuint *))                                                       \
    F(void, GenSamplers, (GLsizei, GLuint *))                                                      \
    F(void, GenTextures, (GLsizei, GLuint *))                                                      \
    F(void, GenVertexArrays, (GLsizei, GLuint *))                                                  \
    F(void, GetBooleanv, (GLenum, GLboolean *))                                                    \
    F(void, GetBufferParameteri64v, (GLenum, GLenum, GLint64 *))                                   \
    F(GLenum, GetError, (void))                                                                    \
    F(void, GetFloatv, (GLenum, GLfloat *))                                                        \
    F(void, GetFramebufferAttachmentParameteriv, (GLenum, GLenum, GLenum, GLint *))                \
    F(void, GetInteger64i_v, (GLenum, GLuint, GLint64 *))                                          \
    F(void, GetInteger64v, (GLenum, GLint64 *))                                                    \
    F(void, GetIntegeri_v, (GLenum, GLuint, GLint *))                                              \
    F(void, GetIntegerv, (GLenum, GLint *))                                                        \
    F(void, GetProgramInfoLog, (GLuint, GLsizei, GLsizei *, GLchar *))                             \
    F(void, GetProgramiv, (GLuint, GLenum, GLint *))                                               \
    F(void, GetQueryObjectuiv, (GLuint, GLenum, GLuint *))                                         \
    F(void, GetShaderInfoLog, (GLuint, GLsizei, GLsizei *, GLchar *))                              \
    F(void, GetShaderiv, (GLuint, GLenum, GLint *))                                                \
    F(const GLubyte *, GetString, (GLenum))                                                        \
    F(const GLubyte *, GetStringi, (GLenum, GLuint))                                               \
    F(void, GetTexParameteriv, (GLenum, GLenum, GLint *))                                          \
    F(GLint, GetUniformLocation, (GLuint, const GLchar *))                                         \
    F(GLboolean, IsBuffer, (GLuint))                                                               \
    F(GLboolean, IsEnabled, (GLenum))                                                              \
    F(GLboolean, IsProgram, (GLuint))                                                              \
    F(GLboolean, IsSampler, (GLuint))                                                              \
    F(GLboolean, IsTexture, (GLuint))                                                              \
    F(void, LinkProgram, (GLuint))                                                                 \
    F(void, PixelStorei, (GLenum, GLint))                                                          \
    F(void, ReadPixels, (GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *))                  \
    F(void, SamplerParameteri, (GLuint, GLenum, GLint))                                            \
    F(void, Scissor, (GLint, GLint, GLsizei, GLsizei))                                             \
    F(void, ShaderSource, (GLuint, GLsizei, const GLchar *const *, const GLint *))                 \
    F(void, TexImage2D,                                                                            \
      (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *))               \
    F(void, TexImage3D,                                                                            \
      (GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *))      \
    F(void, TexParameteri, (GLenum, GLenum, GLint))                                                \
    F(void, TexSubImage2D,                                                                         \
      (GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, const void *))               \
    F(void, TexSubImage3D,                                                                         \
      (GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei, GLenum, GLenum,              \
       const void *))                                                                              \
    F(void, Uniform1f, (GLint, GLfloat))                                                           \
    F(void, Uniform1fv, (GLint, GLsizei, const GLfloat *))                                         \
    F(void, Uniform1i, (GLint, GLint))                                                             \
    F(void, Uniform1iv, (GLint, GLsizei, const GLint *))                                           \
    F(void, Uniform2fv, (GLint, GLsizei, const GLfloat *))                                         \
    F(void, Uniform2i, (GLint, GLint, GLint))                                                      \
    F(void, Uniform2iv, (GLint, GLsizei, const GLint *))                                           \
    F(void, Uniform2ui, (GLint, GLuint, GLuint))                                                   \
    F(void, Uniform3fv, (GLint, GLsizei, const GLfloat *))                                         \
    F(void, Uniform3iv, (GLint, GLsizei, const GLint *))                                           \
    F(void, Uniform4fv, (GLint, GLsizei, const GLfloat *))                                         \
    F(void, Uniform4iv, (GLint, GLsizei, const GLint *))                                           \
    F(void, Uniform4uiv, (GLint, GLsizei, const GLuint *))                                         \
    F(void, UseProgram, (GLuint))                                                                  \
    F(void, Viewport, (GLint, GLint, GLsizei, GLsizei))

/* Call these only where the device's capabilities say so. That a pointer is not null means nothing,
 * since some drivers give one for any name. */
#define TF_GL_OPTIONAL_FUNCTIONS(F)                                                                \
    F(void, BindImageTexture, (GLuint, GLuint, GLint, GLboolean, GLint, GLenum, GLenum))           \
    F(void, BufferStorage, (GLenum, GLsizeiptr, const void *, GLbitfield))                         \
    F(void, ClampColor, (GLenum, GLenum))                                                          \
    F(GLenum, ClientWaitSync, (GLsync, GLbitfield, GLuint64))                                      \
    F(void, ClipControl, (GLenum, GLenum))                                                         \
    F(void, ColorMaski, (GLuint, GLboolean, GLboolean, GLboolean, GLboolean))                      \
    F(void, DispatchCompute, (GLuint, GLuint, GLuint))                                             \
    F(void, Enablei, (GLenum, GLuint))                                                             \
    F(void, GetBooleani_v, (GLenum, GLuint, GLboolean *))                                          \
    F(void, GetBufferSubData, (GLenum, GLintptr, GLsizeiptr, void *))                              \
    F(void, GetFloati_v, (GLenum, GLuint, GLfloat *))                                              \
    F(GLenum, GetGraphicsResetStatus, (void))                                                      \
    F(void, GetNamedBufferParameteri64v, (GLuint, GLenum, GLint64 *))                              \
    F(void, GetProgramBinary, (GLuint, GLsizei, GLsizei *, GLenum *, void *))                      \
    F(void, GetQueryObjectui64v, (GLuint, GLenum, GLuint64 *))                                     \
    F(void, GetSynciv, (GLsync, GLenum, GLsizei, GLsizei *, GLint *))                              \
    F(void, GetTexImage, (GLenum, GLint, GLenum, GLenum, void *))                                  \
    F(void, GetTexLevelParameteriv, (GLenum, GLint, GLenum, GLint *))                              \
    F(void, GetTextureParameteriv, (GLuint, GLenum, GLint *))                                      \
    F(GLboolean, IsEnabledi, (GLenum, GLuint))                                                     \
    F(void *, MapBufferRange, (GLenum, GLintptr, GLsizeiptr, GLbitfield))                          \
    F(void, MaxShaderCompilerThreadsKHR, (GLuint))                                                 \
    F(void, MemoryBarrier, (GLbitfield))                                                           \
    F(void, PauseTransformFeedback, (void))                                                        \
    F(void, PixelTransferf, (GLenum, GLfloat))                                                     \
    F(void, PolygonMode, (GLenum, GLenum))                                                         \
    F(void, ProgramBinary, (GLuint, GLenum, const void *, GLsizei))                                \
    F(void, ProgramParameteri, (GLuint, GLenum, GLint))                                            \
    F(void, ProvokingVertex, (GLenum))                                                             \
    F(void, QueryCounter, (GLuint, GLenum))                                                        \
    F(void, ResumeTransformFeedback, (void))                                                       \
    F(void, ScissorArrayv, (GLuint, GLsizei, const GLint *))                                       \
    F(void, TexStorage2D, (GLenum, GLsizei, GLenum, GLsizei, GLsizei))                             \
    F(void, TexStorage3D, (GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLsizei))                    \
    F(GLboolean, UnmapBuffer, (GLenum))                                                            \
    F(void, ViewportArrayv, (GLuint, GLsizei, const GLfloat *))

typedef struct tf_gl {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TF_GL_FIELD(result, name, parameters) result(TF_GL_CALL *name) parameters;
    TF_GL_COMMON_FUNCTIONS(TF_GL_FIELD)
    TF_GL_OPTIONAL_FUNCTIONS(TF_GL_FIELD)
#undef TF_GL_FIELD
} tf_gl;

typedef void *(*tf_gl_lookup)(const char *name);

/* A function's address, in the form that a lookup gives. */
typedef void (*tf_gl_function)(void);
void *tf_gl_address(tf_gl_function function);

/* Fills the table. The result is the name of a common function that was not found, or null. */
const char *tf_gl_load(tf_gl *gl, tf_gl_lookup lookup);

/* Puts an extension's function, such as "glBufferStorageEXT", in a field, and tells if it exists.
 */
bool tf_gl_load_one(void *field, tf_gl_lookup lookup, const char *name);
