/* A host with a loader of its own, whose global pointers have the names of OpenGL's functions. It
 * links to no OpenGL library, only to EGL. */
#include "texfft.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <cmocka.h>
#include <string.h>

void *glGetString, *glGetError, *glGetIntegerv, *glBindTexture, *glDrawArrays;

static void expect_transform(texfft_context *context)
{
    float values[2][2] = {{3, 1}, {1, 2}};
    const texfft_data data = texfft_host(values, sizeof values);
    const texfft_plan_desc desc = {.rank = 1, .size = {2}, .flags = TEXFFT_PLAN_IN_PLACE};
    texfft_plan *plan = NULL;
    assert_int_equal(texfft_plan_create(context, &plan, &desc), TEXFFT_OK);
    assert_int_equal(texfft_execute(plan, data, data), TEXFFT_OK);
    assert_memory_equal(values, ((float[]){4, 3, 2, -1}), sizeof values);
    texfft_plan_destroy(plan);
}

static void expect_refusal(texfft_status status, texfft_status wanted, const char *words)
{
    assert_int_equal(status, wanted);
    assert_non_null(strstr(texfft_last_error(), words));
}

static const char *hidden = "";
static int lookups;

static void *find(const char *name)
{
    lookups++;
    void (*function)(void) = strcmp(name, hidden) == 0 ? NULL : eglGetProcAddress(name);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

static void the_hosts_lookup_is_used(void **state)
{
    (void)state;
    const texfft_context_desc desc = {.get_proc_address = find};
    texfft_context *owner = NULL, *guest = NULL;
    expect_refusal(texfft_context_create(&guest, &desc), TEXFFT_ERROR_NO_GL, "is current");
    expect_refusal(texfft_context_create_headless(&owner, &desc), TEXFFT_ERROR_INVALID,
                   "get_proc_address");
    assert_int_equal(texfft_context_create_headless(&owner, NULL), TEXFFT_OK);
    expect_transform(owner);

    lookups = 0;
    assert_int_equal(texfft_context_create(&guest, &desc), TEXFFT_OK);
    assert_true(lookups > 0);
    expect_transform(guest);
    texfft_context_destroy(guest);

    const char *const needed[] = {"glGetString", "glFenceSync", "glClientWaitSync", "glClampColor"};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        hidden = needed[i];
        expect_refusal(texfft_context_create(&guest, &desc), TEXFFT_ERROR_NO_GL, hidden);
    }
    hidden = "";
    expect_refusal(
        texfft_context_create(&guest, &(texfft_context_desc){.flags = TEXFFT_CONTEXT_ES}),
        TEXFFT_ERROR_INVALID, "TEXFFT_CONTEXT_ES");
    texfft_context_destroy(owner);
}

static void desktop_and_es_contexts_live_side_by_side(void **state)
{
    (void)state;
    const EGLenum apis[] = {EGL_OPENGL_ES_API, EGL_OPENGL_API};
    texfft_context *contexts[2];
    for (int es = 0; es < 2; es++) {
        const texfft_context_desc desc = {.flags = es ? TEXFFT_CONTEXT_ES : 0};
        assert_true(eglBindAPI(apis[es]));
        assert_true(texfft_device_count() > 0);
        assert_int_equal(texfft_context_create_headless(&contexts[es], &desc), TEXFFT_OK);
        assert_int_equal(texfft_context_device(contexts[es])->es, es);
        assert_int_equal(eglQueryAPI(), apis[es]);
    }
    for (int es = 0; es < 2; es++) {
        expect_transform(contexts[es]);
        texfft_context_destroy(contexts[es]);
        assert_int_equal(eglQueryAPI(), apis[1]);
    }
    assert_null(eglGetCurrentContext());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_lookup_is_used),
        cmocka_unit_test(desktop_and_es_contexts_live_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
