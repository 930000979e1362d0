/* The creation of buffers and textures. */
#include "gl/storage.h"

#include "base/error.h"
#include "math/integer.h"

#include <stdio.h>

/* With NVIDIA's driver 580, the first use of a buffer that ends just short of 32 MiB has now and
 * then lost the context, but not that of one in whole large pages, which the driver sets aside
 * anyway. */
static size_t whole_pages(size_t bytes)
{
    enum { LARGE_PAGE = 2 << 20, LARGE_BUFFER = 4 * LARGE_PAGE };
    return bytes < LARGE_BUFFER || bytes > PTRDIFF_MAX ? bytes : tf_round_up(bytes, LARGE_PAGE);
}

/* Leaves the buffer bound to GL_COPY_WRITE_BUFFER. A size that OpenGL cannot express becomes one
 * that it cannot allocate. */
static GLuint allocate(const tf_device *device, size_t bytes, const void *data, GLbitfield access)
{
    const tf_gl *gl = &device->gl;
    const GLsizeiptr size =
        (GLsizeiptr)tf_min(data ? tf_max(bytes, 1) : whole_pages(tf_max(bytes, 1)), PTRDIFF_MAX);
    const void *contents = bytes > 0 ? data : NULL;
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    /* A driver may move a mutable buffer to host memory once it has been read back. */
    if (device->buffer_storage)
        gl->BufferStorage(GL_COPY_WRITE_BUFFER, size, contents, access);
    else
        gl->BufferData(GL_COPY_WRITE_BUFFER, size, contents, GL_DYNAMIC_COPY);
    return buffer;
}

static texfft_status keep_if_allocated(const tf_device *device, size_t bytes, GLuint *buffer)
{
    char doing[64];
    snprintf(doing, sizeof doing, "allocating a buffer of %zu bytes", bytes);
    const texfft_status status = tf_device_check(device, doing);
    if (status != TEXFFT_OK) {
        device->gl.DeleteBuffers(1, buffer);
        *buffer = 0;
    }
    return status;
}

texfft_status tf_buffer_create(const tf_device *device, size_t bytes, const void *data,
                               GLuint *buffer)
{
    *buffer = allocate(device, bytes, data, GL_DYNAMIC_STORAGE_BIT);
    return keep_if_allocated(device, bytes, buffer);
}

GLuint tf_buffer_try(const tf_device *device, size_t bytes)
{
    const GLuint buffer = allocate(device, bytes, NULL, GL_DYNAMIC_STORAGE_BIT);
    GLint64 size = 0;
    device->gl.GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    if ((size_t)size >= bytes)
        return buffer;
    device->gl.DeleteBuffers(1, &buffer);
    return 0;
}

texfft_status tf_mapped_buffer_create(const tf_device *device, size_t bytes, GLuint *buffer,
                                      void **memory)
{
    /* Asking to read as well gets cached memory, which the CPU copies fastest in both directions.
     */
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    *memory = NULL;
    *buffer = allocate(device, bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    TF_TRY(keep_if_allocated(device, bytes, buffer));
    *memory =
        device->gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)tf_max(bytes, 1), access);
    if (*memory)
        return TEXFFT_OK;
    device->gl.DeleteBuffers(1, buffer);
    *buffer = 0;
    TF_TRY(tf_device_forget_errors(device));
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "memory ran out while mapping %zu bytes", bytes);
}

texfft_status tf_texture_create(const tf_device *device, texfft_format format, size_t width,
                                size_t height, const float *texels, GLuint *texture)
{
    const tf_gl *gl = &device->gl;
    *texture = 0;
    const tf_format *found = tf_format_find(format);
    const size_t side = device->info.limits.texture_side;
    if (!found)
        return TF_INVALID("%d is not a texture format", (int)format);
    if (width > side || height > side)
        return TF_UNSUPPORTED("a texture of %zux%zu is beyond this device's %zu texels a side",
                              width, height, side);

    GLint previous = 0;
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &previous);
    gl->GenTextures(1, texture);
    gl->BindTexture(GL_TEXTURE_2D, *texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)found->internal, (GLsizei)width, (GLsizei)height, 0,
                   tf_format_layout(found), texels ? GL_FLOAT : found->type, texels);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)previous);

    char doing[96];
    snprintf(doing, sizeof doing, "allocating a texture of %zux%zu", width, height);
    const texfft_status status = tf_device_check(device, doing);
    if (status != TEXFFT_OK) {
        gl->DeleteTextures(1, texture);
        *texture = 0;
    }
    return status;
}
