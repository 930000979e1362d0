/* Contexts on macOS, whose OpenGL stops at the core profile of 4.1. */
#include "base/system.h"
#include "gl/native/native.h"

#include <string.h>

enum {
    CGL_ACCELERATED = 73,
    CGL_ALLOW_OFFLINE_RENDERERS = 96, /* Those that drive no display. */
    CGL_OPENGL_PROFILE = 99,
    CGL_CORE_PROFILE = 0x3200, /* 3.2 or later: the system gives its highest. */
};

/* An int result is an error, or 0. */
#define CGL_FUNCTIONS(F)                                                                           \
    F(int, ChoosePixelFormat, (const int *, void **, GLint *))                                     \
    F(int, CreateContext, (void *, void *, void **))                                               \
    F(int, DestroyContext, (void *))                                                               \
    F(int, DestroyPixelFormat, (void *))                                                           \
    F(void *, GetCurrentContext, (void))                                                           \
    F(int, SetCurrentContext, (void *))

/* Written once, by load_cgl(). */
static struct {
    void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FIELD(result, name, parameters) result(*name) parameters;
    CGL_FUNCTIONS(FIELD)
    const GLubyte *(*GetString)(GLenum);
    GLenum (*GetError)(void);
} cgl;

static void *library_symbol(const char *name)
{
    return tf_library_symbol(cgl.library, name);
}

static bool load_cgl(void)
{
    static tf_mutex lock = TF_MUTEX_INIT;
    tf_lock(&lock);
    if (!cgl.library) {
        cgl.library = tf_library_open("/System/Library/Frameworks/OpenGL.framework/OpenGL", false);
#define LOAD(result, name, parameters) tf_gl_load_one(&cgl.name, library_symbol, "CGL" #name);
        CGL_FUNCTIONS(LOAD)
        tf_gl_load_one(&cgl.GetString, library_symbol, "glGetString");
        tf_gl_load_one(&cgl.GetError, library_symbol, "glGetError");
    }
    const bool loaded = cgl.library != NULL;
    tf_unlock(&lock);
    return loaded;
}

/* With no context current, any OpenGL call crashes. These two are how the library finds out. */
static const GLubyte *get_string(GLenum name)
{
    return cgl.GetCurrentContext() ? cgl.GetString(name) : NULL;
}

static GLenum get_error(void)
{
    return cgl.GetCurrentContext() ? cgl.GetError() : GL_NO_ERROR;
}

static void *lookup(const char *name)
{
    if (strcmp(name, "glGetString") == 0)
        return tf_gl_address((tf_gl_function)get_string);
    if (strcmp(name, "glGetError") == 0)
        return tf_gl_address((tf_gl_function)get_error);
    return library_symbol(name);
}

tf_gl_lookup tf_native_lookup(void)
{
    return tf_native_current().context ? lookup : NULL;
}

tf_native tf_native_current(void)
{
    return (tf_native){.context = load_cgl() ? cgl.GetCurrentContext() : NULL};
}

texfft_status tf_native_make_current(const tf_native *native)
{
    const int error = cgl.SetCurrentContext(native->context);
    if (error)
        return TF_FAIL(TEXFFT_ERROR_NO_GL,
                       "the headless context cannot be made current (CGL error %d)", error);
    return TEXFFT_OK;
}

static void *create_with(const int *attributes)
{
    void *format = NULL;
    void *context = NULL;
    GLint screens = 0;
    if (cgl.ChoosePixelFormat(attributes, &format, &screens) != 0 || !format)
        return NULL;
    const int error = cgl.CreateContext(format, NULL, &context);
    cgl.DestroyPixelFormat(format);
    return error ? NULL : context;
}

/* On a GPU if there is one, and otherwise in Apple's software renderer. */
static void *create(void)
{
    const int attributes[] = {CGL_ACCELERATED, CGL_ALLOW_OFFLINE_RENDERERS, CGL_OPENGL_PROFILE,
                              CGL_CORE_PROFILE, 0};
    if (!load_cgl())
        return NULL;
    void *context = create_with(attributes);
    return context ? context : create_with(attributes + 1);
}

int tf_native_count(void)
{
    const tf_native trial = {.context = create()};
    tf_native_destroy(&trial);
    return trial.context != NULL;
}

texfft_status tf_native_create(tf_native *made, int device, bool es)
{
    if (es)
        return TF_UNSUPPORTED("flags has TEXFFT_CONTEXT_ES, but macOS has no OpenGL ES");
    if (device != 0)
        return TF_INVALID("device is %d, but the last one is 0", device);
    made->context = create();
    return made->context ? TEXFFT_OK
                         : TF_FAIL(TEXFFT_ERROR_NO_GL, "macOS offers no core OpenGL context");
}

void tf_native_destroy(const tf_native *made)
{
    if (made->context)
        cgl.DestroyContext(made->context);
}
