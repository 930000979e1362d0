/* Makes the host's context, and listens to its debug output. */
#include "api/host.h"

#include "gl/headless.h"
#include "math/integer.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>

static void GLAPIENTRY listen(GLenum source, GLenum type, GLuint id, GLenum severity,
                              GLsizei length, const GLchar *message, const void *user)
{
    (void)source, (void)type, (void)id, (void)length;
    host *h = (host *)user;
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && h->complaints++ == 0)
        snprintf(h->first_complaint, sizeof h->first_complaint, "%s", message);
}

void host_open(host *h, bool compatibility, const texfft_context_desc *desc)
{
    /* A passing headless context finds the display that the other tests run on. */
    tf_headless *finder = NULL;
    assert_ok(tf_headless_create(&finder, 0, false));
    *h = (host){.display = eglGetCurrentDisplay()};
    tf_headless_destroy(finder);

    eglBindAPI(EGL_OPENGL_API);
    const EGLint profile = compatibility ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
                                         : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    for (size_t i = 0; i < TF_COUNT(tf_gl_versions) && !h->context; i++) {
        /* clang-format off */
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION, tf_gl_versions[i] / 10,
            EGL_CONTEXT_MINOR_VERSION, tf_gl_versions[i] % 10,
            EGL_CONTEXT_OPENGL_PROFILE_MASK, profile,
            EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE,
            EGL_NONE,
        };
        /* clang-format on */
        h->context = eglCreateContext(h->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    assert_non_null(h->context);
    assert_true(eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context));

    ((PFNGLDEBUGMESSAGECALLBACKPROC)eglGetProcAddress("glDebugMessageCallback"))(listen, h);
    ((PFNGLDEBUGMESSAGECONTROLPROC)eglGetProcAddress("glDebugMessageControl"))(
        GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    h->guest = support_attach(desc);
}

void host_expect_quiet(const host *h, const char *when)
{
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR || h->complaints > 0)
        support_fail(__FILE__, __LINE__, "%s: error 0x%x and %d complaints: %s", when, error,
                     h->complaints, h->first_complaint);
}

void host_close(host *h)
{
    const bool pauses_feedback = tf_context_device(h->guest)->driver.feedback_pause;
    texfft_context_destroy(h->guest);
    host_expect_quiet(h, "closing");
    /* After a context died while recording, NVIDIA's driver hung the next one. */
    GLint recording = 0;
    if (pauses_feedback)
        glGetIntegerv(GL_TRANSFORM_FEEDBACK_ACTIVE, &recording);
    if (recording)
        glEndTransformFeedback();
    glFinish();
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(h->display, h->context);
}
