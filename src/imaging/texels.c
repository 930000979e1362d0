/* Moves texels between the host and planes, through a pixel buffer. Given host memory instead,
 * NVIDIA's driver 580 keeps a second copy of the texture there and takes seven times as long, and
 * its glReadPixels of a large float picture stalls. */
#include "imaging/gpu.h"

#include "gl/pixels.h"
#include "gl/storage.h"
#include "gl/transfer.h"

/* Below this, making a buffer costs more than it saves. */
enum { BUFFERED_BYTES = 256 << 10 };

/* Staging is sized for this fraction of a picture, since host memory matters more than the last of
 * the bus's speed. */
enum { STAGED_SHARE = 4 };

static const GLenum types[] = {[IMAGING_UINT8] = GL_UNSIGNED_BYTE,
                               [IMAGING_UINT16] = GL_UNSIGNED_SHORT,
                               [IMAGING_FLOAT32] = GL_FLOAT};
static const GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};

/* `place` is in the bound pixel buffer, or in host memory if there is none. */
static void move_plane(const tf_gl *gl, imaging_plane plane, imaging_texels texels, void *place,
                       bool write)
{
    const GLenum layout = layouts[texels.channels - 1], type = types[texels.sample];
    gl->BindTexture(GL_TEXTURE_2D, plane.name);
    if (write)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, plane.size.width, plane.size.height, layout, type,
                          place);
    else
        gl->GetTexImage(GL_TEXTURE_2D, 0, layout, type, place);
}

static void move_on_es(const imaging *gpu, imaging_plane plane, imaging_texels texels, bool write)
{
    const tf_gl *gl = &gpu->device->gl;
    const tf_format *format = tf_format_find(plane.format);
    const tf_pixel_rectangle all = {0, 0, plane.size.width, plane.size.height};
    const tf_host_pixels host = {texels.data, types[texels.sample], texels.channels,
                                 texels.pixel_samples};
    if (write) {
        gl->BindTexture(GL_TEXTURE_2D, plane.name);
        tf_pixels_write(gpu->device, format, all, host);
        return;
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, gpu->framebuffer);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, plane.name,
                             0);
    tf_pixels_read(gpu->device, format, all, host);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
}

static void move_texels(imaging *gpu, imaging_plane plane, imaging_texels texels, bool write)
{
    const tf_gl *gl = &gpu->device->gl;
    if (!imaging_ok(gpu))
        return;
    if (gpu->device->info.es) {
        move_on_es(gpu, plane, texels, write);
        return;
    }
    const size_t sample = imaging_sample_bytes(texels.sample);
    tf_region host = tf_region_of(texels.data, sample * (size_t)texels.channels);
    tf_region_repeat(&host, imaging_area(plane.size), sample * (size_t)texels.pixel_samples);
    const size_t bytes = tf_region_bytes(&host);
    if (texels.pixel_samples == texels.channels && bytes < BUFFERED_BYTES) {
        move_plane(gl, plane, texels, texels.data, write);
        return;
    }

    const GLenum target = write ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
    GLuint buffer = 0;
    if (imaging_note(gpu, tf_transfer_reserve(gpu->device, bytes / STAGED_SHARE)) &&
        imaging_note(gpu, tf_buffer_create(gpu->device, bytes, NULL, &buffer)) &&
        (!write || imaging_note(gpu, tf_upload(gpu->device, buffer, 0, host)))) {
        gl->BindBuffer(target, buffer);
        move_plane(gl, plane, texels, NULL, write);
        gl->BindBuffer(target, 0);
        if (!write)
            imaging_note(gpu, tf_download(gpu->device, buffer, 0, host));
    }
    gl->DeleteBuffers(1, &buffer);
}

void imaging_write_texels(imaging *gpu, imaging_plane plane, imaging_texels texels)
{
    move_texels(gpu, plane, texels, true);
}

void imaging_read_texels(imaging *gpu, imaging_plane plane, imaging_texels texels)
{
    move_texels(gpu, plane, texels, false);
}

imaging_plane imaging_take_filled(imaging *gpu, texfft_format format, imaging_size size,
                                  const float *texels)
{
    const imaging_plane plane = imaging_take(gpu, format, size);
    const int channels = tf_format_find(format)->channels;
    imaging_write_texels(gpu, plane,
                         (imaging_texels){(void *)texels, IMAGING_FLOAT32, channels, channels});
    return plane;
}

float *imaging_read(imaging *gpu, imaging_plane plane)
{
    if (!imaging_ok(gpu))
        return NULL;
    const int channels = tf_format_find(plane.format)->channels;
    float *texels =
        imaging_allocate(gpu, imaging_area(plane.size), (size_t)channels * sizeof(float));
    imaging_read_texels(gpu, plane, (imaging_texels){texels, IMAGING_FLOAT32, channels, channels});
    return texels;
}
