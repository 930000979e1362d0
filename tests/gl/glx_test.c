/* A thread whose context is from GLX. It needs a display. */
#include "gl/native/native.h"
#include "support/support.h"

#include <GL/glx.h>

static void a_glx_context_is_found_and_excludes_headless_ones(void **state)
{
    (void)state;
    const texfft_plan_desc desc = {.rank = 1, .size = {2}};
    texfft_context *headless = NULL, *refused = NULL;
    texfft_plan *plan = NULL;
    assert_ok(texfft_context_create_headless(&headless, NULL));
    assert_ok(tf_native_make_current(&(tf_native){.display = tf_native_current().display}));

    Display *display = XOpenDisplay(NULL);
    assert_non_null(display);
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(
        display, DefaultScreen(display), (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
    assert_true(count > 0);
    const GLXPbuffer surface = glXCreatePbuffer(
        display, configs[0], (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
    GLXContext context = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
    assert_true(glXMakeContextCurrent(display, surface, surface, context));

    assert_refused(texfft_context_create_headless(&refused, NULL), TEXFFT_ERROR_NO_GL,
                   "has a GLX context");
    assert_refused(texfft_plan_create(headless, &plan, &desc), TEXFFT_ERROR_NO_GL,
                   "has a GLX context");
    assert_ptr_equal(glXGetCurrentContext(), context);

    texfft_context *guest = support_attach(NULL);
    const float input[] = {3, 1, 1, 2};
    float output[4];
    assert_ok(texfft_plan_create(guest, &plan, &desc));
    assert_ok(
        texfft_execute(plan, texfft_host(input, sizeof input), texfft_host(output, sizeof output)));
    assert_memory_equal(output, ((float[]){4, 3, 2, -1}), sizeof output);
    texfft_context_destroy(guest);

    glXMakeContextCurrent(display, None, None, NULL);
    texfft_context_destroy(headless);
    glXDestroyContext(display, context);
    glXDestroyPbuffer(display, surface);
    XFree(configs);
    XCloseDisplay(display);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glx_context_is_found_and_excludes_headless_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
