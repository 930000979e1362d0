/* EGLs unlike this machine's: that of an old phone, and one that lists a GPU too old to use. The
 * linker sends the library's search for EGL's functions here. */
#include "gl/native/native.h"
#include "math/integer.h"
#include "support/support.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

static bool phone;   /* No extensions, and no desktop OpenGL. */
static char old_gpu; /* Its address is a device, and that device's display. */

static const char *query_string(EGLDisplay display, EGLint name)
{
    return phone || display == &old_gpu ? "" : eglQueryString(display, name);
}

static EGLBoolean bind_api(EGLenum api)
{
    return !(phone && api == EGL_OPENGL_API) && eglBindAPI(api);
}

static EGLBoolean initialize(EGLDisplay display, EGLint *major, EGLint *minor)
{
    return display == &old_gpu || eglInitialize(display, major, minor);
}

static EGLBoolean query_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count)
{
    devices[0] = &old_gpu;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(most - 1, devices + 1,
                                                                         count);
    ++*count;
    return EGL_TRUE;
}

static EGLDisplay get_display(EGLenum platform, void *device, const EGLint *attributes)
{
    (void)attributes;
    return device == &old_gpu ? device : eglGetPlatformDisplay(platform, device, NULL);
}

static void *find(const char *name)
{
    static const struct {
        const char *name;
        tf_gl_function function;
    } stand_ins[] = {
        {"eglBindAPI", (tf_gl_function)bind_api},
        {"eglGetPlatformDisplayEXT", (tf_gl_function)get_display},
        {"eglGetProcAddress", (tf_gl_function)find},
        {"eglInitialize", (tf_gl_function)initialize},
        {"eglQueryDevicesEXT", (tf_gl_function)query_devices},
        {"eglQueryString", (tf_gl_function)query_string},
    };
    for (size_t i = 0; i < TF_COUNT(stand_ins); i++)
        if (strcmp(name, stand_ins[i].name) == 0)
            return tf_gl_address(stand_ins[i].function);
    return tf_gl_address(eglGetProcAddress(name));
}

void *real_symbol(void *library, const char *name) __asm__("__real_tf_library_symbol");
void *find_symbol(void *library, const char *name) __asm__("__wrap_tf_library_symbol");
void *find_symbol(void *library, const char *name)
{
    return strncmp(name, "egl", 3) == 0 ? find(name) : real_symbol(library, name);
}

static void a_gpu_that_gives_no_context_is_passed_over(void **state)
{
    (void)state;
    phone = false;
    texfft_context *context = NULL;
    assert_ok(texfft_context_create_headless(&context, NULL));
    assert_ptr_not_equal(eglGetCurrentDisplay(), &old_gpu);
    texfft_context_destroy(context);
    const int count = texfft_device_count();
    assert_ok(
        texfft_context_create_headless(&context, &(texfft_context_desc){.device = count - 1}));
    texfft_context_destroy(context);
    assert_refused(
        texfft_context_create_headless(&context, &(texfft_context_desc){.device = count}),
        TEXFFT_ERROR_INVALID, "the last one");
}

static void a_phone_gets_es_on_a_pbuffer(void **state)
{
    (void)state;
    phone = true;
    texfft_context *context = NULL;
    texfft_plan *plan = NULL;
    const float input[] = {3, 1, 1, 2};
    float output[4];
    assert_int_equal(texfft_device_count(), 1);
    assert_ok(texfft_context_create_headless(&context, NULL));
    assert_true(texfft_context_device(context)->es);
    assert_ptr_not_equal(eglGetCurrentSurface(EGL_DRAW), EGL_NO_SURFACE);
    assert_ok(texfft_plan_create(context, &plan, &(texfft_plan_desc){.rank = 1, .size = {2}}));
    assert_ok(
        texfft_execute(plan, texfft_host(input, sizeof input), texfft_host(output, sizeof output)));
    assert_memory_equal(output, ((float[]){4, 3, 2, -1}), sizeof output);
    texfft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_that_gives_no_context_is_passed_over),
        cmocka_unit_test(a_phone_gets_es_on_a_pbuffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
