/* Contexts in a browser, through Emscripten. Link with -sMAX_WEBGL_VERSION=2. */
#include "base/error.h"
#include "gl/native/native.h"
#include "math/integer.h"

#include <emscripten/em_js.h>
#include <emscripten/html5_webgl.h>
#include <string.h>

/* Emscripten's own lookup would link every OpenGL function that it has. */
#define WEBGL_FUNCTIONS(F)                                                                         \
    TF_GL_COMMON_FUNCTIONS(F)                                                                      \
    F(void, GetBufferSubData, (GLenum, GLintptr, GLsizeiptr, void *))                              \
    F(void, GetSynciv, (GLsync, GLenum, GLsizei, GLsizei *, GLint *))                              \
    F(void, PauseTransformFeedback, (void))                                                        \
    F(void, ResumeTransformFeedback, (void))                                                       \
    F(void, TexStorage2D, (GLenum, GLsizei, GLenum, GLsizei, GLsizei))                             \
    F(void, TexStorage3D, (GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLsizei))

#define DECLARE(result, name, parameters) result gl##name parameters;
WEBGL_FUNCTIONS(DECLARE)

/* With no context current, any OpenGL call throws. These two are how the library finds out. */
static const GLubyte *get_string(GLenum name)
{
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
    return context && !emscripten_is_webgl_context_lost(context) ? glGetString(name) : NULL;
}

static GLenum get_error(void)
{
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
    if (!context)
        return GL_NO_ERROR;
    return emscripten_is_webgl_context_lost(context) ? GL_CONTEXT_LOST : glGetError();
}

static const struct {
    const char *name;
    tf_gl_function function;
} functions[] = {{"glGetString", (tf_gl_function)get_string},
                 {"glGetError", (tf_gl_function)get_error},
#define ROW(result, name, parameters) {"gl" #name, (tf_gl_function)gl##name},
                 WEBGL_FUNCTIONS(ROW)};

static void *lookup(const char *name)
{
    for (size_t i = 0; i < TF_COUNT(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return tf_gl_address(functions[i].function);
    return NULL;
}

tf_gl_lookup tf_native_lookup(void)
{
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
    if (!context)
        return NULL;
    /* WebGL lists the extensions that it could have, but each works only once it is asked for. */
    emscripten_webgl_enable_extension(context, "EXT_color_buffer_float");
    emscripten_webgl_enable_extension(context, "EXT_texture_norm16");
    return lookup;
}

static EMSCRIPTEN_WEBGL_CONTEXT_HANDLE handle_of(const tf_native *native)
{
    return (EMSCRIPTEN_WEBGL_CONTEXT_HANDLE)(intptr_t)native->context;
}

static tf_native native_of(intptr_t handle)
{
    return (tf_native){.context = (void *)handle}; /* NOLINT(performance-no-int-to-ptr) */
}

tf_native tf_native_current(void)
{
    return native_of((intptr_t)emscripten_webgl_get_current_context());
}

texfft_status tf_native_make_current(const tf_native *native)
{
    if (emscripten_webgl_make_context_current(handle_of(native)) == EMSCRIPTEN_RESULT_SUCCESS)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_NO_GL, "the WebGL context cannot be made current");
}

/* Emscripten's C functions make a context only for a canvas that is part of the page. */
/* clang-format off */
EM_JS(int, tf_webgl_create, (void), {
    var canvas = typeof document != "undefined" ? document.createElement("canvas")
               : typeof OffscreenCanvas != "undefined" ? new OffscreenCanvas(1, 1) : null;
    if (!canvas)
        return 0;
    canvas.width = canvas.height = 1;
    return GL.createContext(canvas, {
        majorVersion: 2, "antialias": false, "depth": false, "powerPreference": "high-performance"});
})

/* A page may have only a few contexts, and would keep this one until it is collected. */
EM_JS(void, tf_webgl_lose, (int handle), {
    var extension = GL.getContext(handle).GLctx.getExtension("WEBGL_lose_context");
    if (extension)
        extension.loseContext();
})
/* clang-format on */

int tf_native_count(void)
{
    const tf_native trial = native_of(tf_webgl_create());
    tf_native_destroy(&trial);
    return trial.context != NULL;
}

texfft_status tf_native_create(tf_native *made, int device, bool es)
{
    (void)es;
    if (device != 0)
        return TF_INVALID("device is %d, but the last one is 0", device);
    *made = native_of(tf_webgl_create());
    return made->context ? TEXFFT_OK
                         : TF_FAIL(TEXFFT_ERROR_NO_GL, "this browser offers no WebGL 2 context");
}

void tf_native_destroy(const tf_native *made)
{
    if (!made->context)
        return;
    tf_webgl_lose((int)handle_of(made));
    emscripten_webgl_destroy_context(handle_of(made));
}
