/* Questions to a device: its extensions, its errors, and whether it is still there. */
#include "gl/device.h"

#include "base/error.h"

#include <string.h>

bool tf_driver_lists(const tf_gl *gl, const char *extension)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *listed = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (listed && strcmp(listed, extension) == 0)
            return true;
    }
    return false;
}

bool tf_device_has_extension(const tf_device *device, const char *name)
{
    return device->extensions && tf_driver_lists(&device->gl, name);
}

texfft_status tf_check_compute(const tf_device *device)
{
    const texfft_device_info *info = &device->info;
    if (info->compute)
        return TEXFFT_OK;
    if (device->web)
        return TF_UNSUPPORTED("the compute engine needs compute shaders, which WebGL lacks");
    return TF_UNSUPPORTED("the compute engine needs OpenGL %s, but this device has %d.%d",
                          info->es ? "ES 3.1" : "4.3", info->limits.gl_version / 10,
                          info->limits.gl_version % 10);
}

static texfft_status context_lost(void)
{
    return TF_FAIL(TEXFFT_ERROR_CONTEXT_LOST, "the GPU was reset, and the OpenGL context is lost");
}

static GLenum next_error(const tf_gl *gl)
{
    const GLenum error = gl->GetError();
    return error == GL_CONTEXT_LOST_WEBGL ? GL_CONTEXT_LOST : error;
}

texfft_status tf_check_current(const tf_device *device)
{
    const tf_gl *gl = &device->gl;
    if (gl->GetString && gl->GetString(GL_VERSION))
        return TEXFFT_OK;
    if (gl->GetError && next_error(gl) == GL_CONTEXT_LOST)
        return context_lost();
    return TF_FAIL(TEXFFT_ERROR_NO_GL, "no OpenGL context is current on this thread");
}

texfft_status tf_device_check_reset(const tf_device *device)
{
    const tf_gl *gl = &device->gl;
    if (!device->driver.reports_resets)
        return TEXFFT_OK;
    const GLenum reset = device->web ? GL_NO_ERROR : gl->GetGraphicsResetStatus();
    /* A reset is reported only until it is over, but a lost context knows no object ever again. */
    return reset == GL_NO_ERROR && gl->IsSampler(device->nearest_sampler) ? TEXFFT_OK
                                                                          : context_lost();
}

/* The gravest pending error. A broken driver may never run out of them, hence the bound. */
static GLenum drain_errors(const tf_gl *gl)
{
    GLenum gravest = GL_NO_ERROR;
    for (int i = 0; i < 16 && gravest != GL_CONTEXT_LOST; i++) {
        const GLenum error = next_error(gl);
        if (error == GL_NO_ERROR)
            break;
        if (gravest == GL_NO_ERROR || error == GL_OUT_OF_MEMORY || error == GL_CONTEXT_LOST)
            gravest = error;
    }
    return gravest;
}

texfft_status tf_device_forget_errors(const tf_device *device)
{
    return drain_errors(&device->gl) == GL_CONTEXT_LOST ? context_lost()
                                                        : tf_device_check_reset(device);
}

texfft_status tf_device_check(const tf_device *device, const char *doing)
{
    const GLenum error = drain_errors(&device->gl);
    if (error == GL_NO_ERROR)
        return TEXFFT_OK;
    if (error == GL_CONTEXT_LOST)
        return context_lost();
    TF_TRY(tf_device_check_reset(device));
    if (error == GL_OUT_OF_MEMORY)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "GPU memory ran out while %s", doing);
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "OpenGL raised error 0x%04x while %s", error, doing);
}
