/* Contexts on Linux and Android. EGL is loaded when it is first needed, so that the library builds
 * and starts without it. GLX serves only to find the functions of a host's context. */
#include "base/system.h"
#include "gl/native/native.h"
#include "math/integer.h"

#include <string.h>

#ifdef __ANDROID__
#define EGL_LIBRARY "libEGL.so"
#else
#define EGL_LIBRARY "libEGL.so.1"
#endif

enum {
    EGL_SURFACE_TYPE = 0x3033,
    EGL_PBUFFER_BIT = 0x0001,
    EGL_RENDERABLE_TYPE = 0x3040,
    EGL_OPENGL_BIT = 0x0008,
    EGL_OPENGL_ES3_BIT = 0x0040,
    EGL_NONE = 0x3038,
    EGL_EXTENSIONS = 0x3055,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_READ = 0x305A,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 0x0001,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT = 0x3138,
    EGL_PLATFORM_DEVICE_EXT = 0x313F,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY = 0x31BD,
    EGL_LOSE_CONTEXT_ON_RESET = 0x31BF,
};

enum { MOST_DEVICES = 64 };

#define EGL_FUNCTIONS(F)                                                                           \
    F(unsigned, BindAPI, (unsigned))                                                               \
    F(unsigned, ChooseConfig, (void *, const int32_t *, void **, int32_t, int32_t *))              \
    F(void *, CreateContext, (void *, void *, void *, const int32_t *))                            \
    F(void *, CreatePbufferSurface, (void *, void *, const int32_t *))                             \
    F(unsigned, DestroyContext, (void *, void *))                                                  \
    F(unsigned, DestroySurface, (void *, void *))                                                  \
    F(void *, GetCurrentContext, (void))                                                           \
    F(void *, GetCurrentDisplay, (void))                                                           \
    F(void *, GetCurrentSurface, (int32_t))                                                        \
    F(void *, GetDisplay, (void *))                                                                \
    F(void *, GetProcAddress, (const char *))                                                      \
    F(unsigned, Initialize, (void *, int32_t *, int32_t *))                                        \
    F(unsigned, MakeCurrent, (void *, void *, void *, void *))                                     \
    F(unsigned, QueryAPI, (void))                                                                  \
    F(const char *, QueryString, (void *, int32_t))

#define EGL_DEVICE_FUNCTIONS(F)                                                                    \
    F(void *, GetPlatformDisplayEXT, (unsigned, void *, const int32_t *))                          \
    F(unsigned, QueryDevicesEXT, (int32_t, void **, int32_t *))                                    \
    F(const char *, QueryDeviceStringEXT, (void *, int32_t))

/* Written once, by load_egl(). */
static struct {
    void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FIELD(result, name, parameters) result(*name) parameters;
    EGL_FUNCTIONS(FIELD)
    EGL_DEVICE_FUNCTIONS(FIELD)
} egl;

static void *egl_symbol(const char *name)
{
    return tf_library_symbol(egl.library, name);
}

static bool load_egl(bool only_if_loaded)
{
    static tf_mutex lock = TF_MUTEX_INIT;
    tf_lock(&lock);
    if (!egl.library && (egl.library = tf_library_open(EGL_LIBRARY, only_if_loaded))) {
#define LOAD(result, name, parameters) tf_gl_load_one(&egl.name, egl_symbol, "egl" #name);
#define LOAD_EXTENSION(result, name, parameters)                                                   \
    tf_gl_load_one(&egl.name, egl.GetProcAddress, "egl" #name);
        EGL_FUNCTIONS(LOAD)
        EGL_DEVICE_FUNCTIONS(LOAD_EXTENSION)
    }
    const bool loaded = egl.library != NULL;
    tf_unlock(&lock);
    return loaded;
}

/* ---- The current context --------------------------------------------------------------------- */

/* Null unless the thread has a GLX context, which only a library that is loaded can have made. */
static tf_gl_lookup glx_lookup(void)
{
    void *library = tf_library_open("libGLX.so.0", true);
    if (!library)
        library = tf_library_open("libGL.so.1", true);
    const void *addresses[] = {tf_library_symbol(library, "glXGetCurrentContext"),
                               tf_library_symbol(library, "glXGetProcAddressARB")};
    void *(*current)(void);
    tf_gl_lookup lookup;
    memcpy(&current, &addresses[0], sizeof current);
    memcpy(&lookup, &addresses[1], sizeof lookup);
    return current && current() ? lookup : NULL;
}

tf_gl_lookup tf_native_lookup(void)
{
    return tf_native_current().context ? egl.GetProcAddress : glx_lookup();
}

tf_native tf_native_current(void)
{
    if (!load_egl(true))
        return (tf_native){0};
    return (tf_native){egl.GetCurrentContext(), egl.GetCurrentDisplay(),
                       egl.GetCurrentSurface(EGL_DRAW), egl.GetCurrentSurface(EGL_READ)};
}

static texfft_status refuse_beside_glx(void)
{
    return TF_FAIL(
        TEXFFT_ERROR_NO_GL,
        "this thread has a GLX context, which excludes a headless one: attach to it with "
        "texfft_context_create(), release it, or use another thread");
}

texfft_status tf_native_make_current(const tf_native *native)
{
    if (egl.MakeCurrent(native->display, native->draw, native->read, native->context) ||
        !native->context)
        return TEXFFT_OK;
    if (glx_lookup())
        return refuse_beside_glx();
    return TF_FAIL(TEXFFT_ERROR_NO_GL,
                   "the headless context cannot be made current here: another thread has it");
}

/* ---- Making a context ------------------------------------------------------------------------ */

static bool lists(const char *extensions, const char *name)
{
    return extensions && strstr(extensions, name);
}

static void *create_version(void *display, void *config, int version, bool es)
{
    /* clang-format off */
    int32_t attributes[] = {
        es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
           : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_CONTEXT_MAJOR_VERSION, version / 10,
        EGL_CONTEXT_MINOR_VERSION, version % 10,
        es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    /* clang-format on */
    void *context = egl.CreateContext(display, config, NULL, attributes);
    /* Not every driver can tell of a reset. */
    return context ? context : egl.CreateContext(display, config, NULL, attributes + 2);
}

/* Older phones need a configuration and a surface, though nothing is drawn to it. */
static bool create_in_api(tf_native *made, bool es)
{
    static const int es_versions[] = {32, 31, 30};
    const int *versions = es ? es_versions : tf_gl_versions;
    const size_t count = es ? TF_COUNT(es_versions) : TF_COUNT(tf_gl_versions);
    const char *extensions = egl.QueryString(made->display, EGL_EXTENSIONS);
    const bool bare = lists(extensions, "EGL_KHR_no_config_context") &&
                      lists(extensions, "EGL_KHR_surfaceless_context");
    const int32_t wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    void *config = NULL;
    int32_t configs = 0;
    if (!egl.BindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        (!bare && (!egl.ChooseConfig(made->display, wanted, &config, 1, &configs) || configs == 0)))
        return false;
    for (size_t i = 0; i < count && !made->context; i++)
        made->context = create_version(made->display, config, versions[i], es);
    if (made->context && !bare)
        made->draw = made->read = egl.CreatePbufferSurface(
            made->display, config, (const int32_t[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE});
    return made->context != NULL;
}

/* A device may be listed by a driver that cannot run it. Displays are never terminated:
 * eglTerminate counts no references, so it would break every other user in this process. */
static bool create_on(void *display, bool es, tf_native *made)
{
    *made = (tf_native){.display = display};
    if (!display || !egl.Initialize(display, NULL, NULL))
        return false;
    const unsigned hosts_api = egl.QueryAPI();
    const bool created = (!es && create_in_api(made, false)) || create_in_api(made, true);
    egl.BindAPI(hosts_api);
    return created;
}

/* EGL's devices, hardware first. An EGL that cannot list any has one null: its default display. */
static int list_devices(void *devices[MOST_DEVICES])
{
    void *listed[MOST_DEVICES];
    int32_t listed_count = 0;
    devices[0] = NULL;
    if (!lists(egl.QueryString(NULL, EGL_EXTENSIONS), "EGL_EXT_platform_device"))
        return 1;
    if (!egl.QueryDevicesEXT(MOST_DEVICES, listed, &listed_count))
        return 0;
    int count = 0;
    for (int software = 0; software <= 1; software++)
        for (int32_t i = 0; i < listed_count; i++)
            if (lists(egl.QueryDeviceStringEXT(listed[i], EGL_EXTENSIONS),
                      "EGL_MESA_device_software") == software)
                devices[count++] = listed[i];
    return count;
}

/* Counts the devices that give a context, and stops at number `wanted` with its context in *made.
 * Opening a device loads its driver, so those after it are left alone. */
static int find_device(int wanted, bool es, tf_native *made)
{
    void *devices[MOST_DEVICES];
    const int listed = list_devices(devices);
    int count = 0;
    for (int i = 0; i < listed; i++) {
        void *display = devices[i]
                            ? egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)
                            : egl.GetDisplay(NULL);
        if (create_on(display, es, made) && count++ == wanted)
            break;
        tf_native_destroy(made);
        *made = (tf_native){0};
    }
    return count;
}

#ifdef TEXFFT_NO_EGL
enum { HEADLESS = false };
#else
enum { HEADLESS = true };
#endif

int tf_native_count(void)
{
    return HEADLESS && load_egl(false) ? find_device(-1, false, &(tf_native){0}) : 0;
}

texfft_status tf_native_create(tf_native *made, int device, bool es)
{
    if (!HEADLESS)
        return TF_UNSUPPORTED("this build has no EGL, so no headless contexts");
    if (glx_lookup())
        return refuse_beside_glx();
    if (!load_egl(false))
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "a headless context needs " EGL_LIBRARY
                                           ": install a GPU driver, or Mesa to run in software");
    const int count = find_device(device, es, made);
    if (count == 0)
        return TF_FAIL(TEXFFT_ERROR_NO_GL,
                       "EGL finds no device that runs %sOpenGL ES 3.0: install a GPU driver, or "
                       "Mesa to run in software",
                       es ? "" : "OpenGL 3.3 or ");
    if (!made->context)
        return TF_INVALID("device is %d, but the last one is %d", device, count - 1);
    return TEXFFT_OK;
}

void tf_native_destroy(const tf_native *made)
{
    if (made->draw)
        egl.DestroySurface(made->display, made->draw);
    if (made->context)
        egl.DestroyContext(made->display, made->context);
}
