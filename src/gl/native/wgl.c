/* Contexts on Windows. A headless one draws to a pbuffer, which unlike a hidden window belongs to
 * no thread and needs no message loop. */
#include "base/system.h"
#include "gl/native/native.h"
#include "math/integer.h"

/* Last, since it has macros with the names of OpenGL functions, such as MemoryBarrier. */
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

enum {
    WGL_SUPPORT_OPENGL_ARB = 0x2010,
    WGL_DRAW_TO_PBUFFER_ARB = 0x202D,
    WGL_CONTEXT_MAJOR_VERSION_ARB = 0x2091,
    WGL_CONTEXT_MINOR_VERSION_ARB = 0x2092,
    WGL_LOSE_CONTEXT_ON_RESET_ARB = 0x8252,
    WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB = 0x8256,
    WGL_CONTEXT_PROFILE_MASK_ARB = 0x9126,
    WGL_CONTEXT_CORE_PROFILE_BIT_ARB = 0x0001,
};

/* From opengl32.dll. */
#define WGL_FUNCTIONS(F)                                                                           \
    F(void *, CreateContext, (HDC))                                                                \
    F(BOOL, DeleteContext, (void *))                                                               \
    F(void *, GetCurrentContext, (void))                                                           \
    F(HDC, GetCurrentDC, (void))                                                                   \
    F(void *, GetProcAddress, (const char *))                                                      \
    F(BOOL, MakeCurrent, (HDC, void *))

/* From the driver, which gives them only while a context is current. */
#define WGL_DRIVER_FUNCTIONS(F)                                                                    \
    F(BOOL, ChoosePixelFormatARB, (HDC, const int *, const float *, UINT, int *, UINT *))          \
    F(void *, CreateContextAttribsARB, (HDC, void *, const int *))                                 \
    F(void *, CreatePbufferARB, (HDC, int, int, int, const int *))                                 \
    F(BOOL, DestroyPbufferARB, (void *))                                                           \
    F(HDC, GetPbufferDCARB, (void *))                                                              \
    F(int, ReleasePbufferDCARB, (void *, HDC))

/* Each part is written once, under the lock. */
static tf_mutex lock = TF_MUTEX_INIT;
static struct {
    void *library;
    bool has_driver;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FIELD(result, name, parameters) result(WINAPI *name) parameters;
    WGL_FUNCTIONS(FIELD)
    WGL_DRIVER_FUNCTIONS(FIELD)
} wgl;

static void *library_symbol(const char *name)
{
    return tf_library_symbol(wgl.library, name);
}

/* OpenGL 1.1 comes from opengl32.dll, and all else from the driver. Some drivers answer an unknown
 * name with a number from -1 to 3. */
static void *lookup(const char *name)
{
    void *address = wgl.GetProcAddress(name);
    return (uintptr_t)address + 1 > 4 ? address : library_symbol(name);
}

static bool load_wgl(bool only_if_loaded)
{
    tf_lock(&lock);
    if (!wgl.library) {
        wgl.library = tf_library_open("opengl32.dll", only_if_loaded);
#define LOAD(result, name, parameters) tf_gl_load_one(&wgl.name, library_symbol, "wgl" #name);
        WGL_FUNCTIONS(LOAD)
    }
    const bool loaded = wgl.library != NULL;
    tf_unlock(&lock);
    return loaded;
}

static bool load_driver(void)
{
    tf_lock(&lock);
#define LOAD_AND(result, name, parameters) &&tf_gl_load_one(&wgl.name, lookup, "wgl" #name)
    if (!wgl.has_driver)
        wgl.has_driver = true WGL_DRIVER_FUNCTIONS(LOAD_AND);
    const bool loaded = wgl.has_driver;
    tf_unlock(&lock);
    return loaded;
}

/* ---- The current context --------------------------------------------------------------------- */

tf_gl_lookup tf_native_lookup(void)
{
    return tf_native_current().context ? lookup : NULL;
}

tf_native tf_native_current(void)
{
    if (!load_wgl(true))
        return (tf_native){0};
    return (tf_native){.context = wgl.GetCurrentContext(), .display = wgl.GetCurrentDC()};
}

texfft_status tf_native_make_current(const tf_native *native)
{
    if (wgl.MakeCurrent(native->context ? native->display : NULL, native->context) ||
        !native->context)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_NO_GL,
                   "the headless context cannot be made current here: another thread has it");
}

/* ---- Making a context ------------------------------------------------------------------------ */

static void *create_version(HDC surface, int version)
{
    /* clang-format off */
    const int attributes[] = {
        WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, WGL_LOSE_CONTEXT_ON_RESET_ARB,
        WGL_CONTEXT_MAJOR_VERSION_ARB, version / 10,
        WGL_CONTEXT_MINOR_VERSION_ARB, version % 10,
        WGL_CONTEXT_PROFILE_MASK_ARB, WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
        0,
    };
    /* clang-format on */
    void *context = wgl.CreateContextAttribsARB(surface, NULL, attributes);
    /* Not every driver can tell of a reset. */
    return context ? context : wgl.CreateContextAttribsARB(surface, NULL, attributes + 2);
}

static void create_on_pbuffer(HDC screen, tf_native *made)
{
    const int wanted[] = {WGL_DRAW_TO_PBUFFER_ARB, TRUE, WGL_SUPPORT_OPENGL_ARB, TRUE, 0};
    int format = 0;
    UINT formats = 0;
    if (!wgl.ChoosePixelFormatARB(screen, wanted, NULL, 1, &format, &formats) || formats == 0)
        return;
    made->draw = wgl.CreatePbufferARB(screen, format, 1, 1, (const int[]){0});
    made->display = made->draw ? wgl.GetPbufferDCARB(made->draw) : NULL;
    for (size_t i = 0; i < TF_COUNT(tf_gl_versions) && made->display && !made->context; i++)
        made->context = create_version(made->display, tf_gl_versions[i]);
}

/* The way to a modern context leads through an old one, in a window that is never shown. */
static void create(tf_native *made)
{
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .iPixelType = PFD_TYPE_RGBA,
                                          .cColorBits = 24};
    HWND window = CreateWindowExW(0, L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    if (!window)
        return;
    const tf_native hosts = tf_native_current();
    HDC screen = GetDC(window);
    void *old = SetPixelFormat(screen, ChoosePixelFormat(screen, &format), &format)
                    ? wgl.CreateContext(screen)
                    : NULL;
    if (old) {
        if (wgl.MakeCurrent(screen, old) && load_driver())
            create_on_pbuffer(screen, made);
        tf_native_make_current(&hosts);
        wgl.DeleteContext(old);
    }
    ReleaseDC(window, screen);
    DestroyWindow(window);
}

int tf_native_count(void)
{
    tf_native trial = {0};
    if (load_wgl(false))
        create(&trial);
    tf_native_destroy(&trial);
    return trial.context != NULL;
}

texfft_status tf_native_create(tf_native *made, int device, bool es)
{
    if (es)
        return TF_UNSUPPORTED("flags has TEXFFT_CONTEXT_ES, but WGL makes no OpenGL ES context");
    if (device != 0)
        return TF_INVALID("device is %d, but the last one is 0", device);
    if (load_wgl(false))
        create(made);
    if (!made->context)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "Windows offers no OpenGL 3.3 context: install the "
                                           "GPU's driver, or Mesa to run in software");
    return TEXFFT_OK;
}

void tf_native_destroy(const tf_native *made)
{
    if (made->context)
        wgl.DeleteContext(made->context);
    if (made->display)
        wgl.ReleasePbufferDCARB(made->draw, made->display);
    if (made->draw)
        wgl.DestroyPbufferARB(made->draw);
}
