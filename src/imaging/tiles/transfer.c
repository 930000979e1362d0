/* Moves blocks to and from the GPU a strip at a time, so that the host never holds one whole. Where
 * buffers can stay mapped, rows are converted straight into or out of one of two slots while the
 * GPU works on the other. */
#include "imaging/tiles/planes.h"

#include "gl/storage.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include "clear.glsl.h"
#include "strip.glsl.h"

#include <stdlib.h>

enum { STRIP_SAMPLES = 1 << 20 };

/* ---- Staging --------------------------------------------------------------------------------- */

static bool reserve(imaging *gpu, size_t samples)
{
    imaging_staging *staging = &gpu->staging;
    if (!imaging_ok(gpu) || samples <= staging->samples)
        return imaging_ok(gpu);
    imaging_release_staging(gpu);
    samples = tf_min((size_t)1 << tf_log2_ceil(samples), tf_max(samples, STRIP_SAMPLES));
    const size_t bytes = samples * sizeof(float);
    if (gpu->device->buffer_storage && !gpu->device->info.es)
        imaging_note(gpu, tf_mapped_buffer_create(gpu->device, 2 * bytes, &staging->mapped,
                                                  &staging->memory));
    else if (imaging_note(gpu, tf_transfer_reserve(gpu->device, bytes)))
        staging->memory = imaging_allocate(gpu, 2, bytes);
    if (imaging_ok(gpu) &&
        imaging_note(gpu, tf_buffer_create(gpu->device, bytes, NULL, &staging->buffer)))
        staging->samples = samples;
    return imaging_ok(gpu);
}

/* Waits until the GPU has done with the slot. Null after a failure. */
static float *open_slot(imaging *gpu, size_t slot)
{
    imaging_staging *staging = &gpu->staging;
    if (!imaging_ok(gpu) ||
        !imaging_note(gpu, tf_fence_pass(gpu->device, &staging->busy[slot], true)))
        return NULL;
    return (float *)staging->memory + slot * staging->samples;
}

/* Between a mapped slot and the buffer. */
static void copy_slot(imaging *gpu, size_t slot, size_t samples, bool to_gpu)
{
    const tf_gl *gl = &gpu->device->gl;
    imaging_staging *staging = &gpu->staging;
    const GLintptr offset = (GLintptr)(slot * staging->samples * sizeof(float));
    gl->BindBuffer(GL_COPY_READ_BUFFER, to_gpu ? staging->mapped : staging->buffer);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, to_gpu ? staging->buffer : staging->mapped);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, to_gpu ? offset : 0,
                          to_gpu ? 0 : offset, (GLsizeiptr)(samples * sizeof(float)));
    imaging_note(gpu, tf_fence_place(gpu->device, &staging->busy[slot]));
}

/* ---- Strips ---------------------------------------------------------------------------------- */

static size_t row_count(imaging_axes size)
{
    return (size_t)(size.along[IMAGING_Z] * size.along[IMAGING_Y]);
}

/* As even as can be, so that one plane serves every strip with little waste. */
static size_t strip_rows(const imaging *gpu, imaging_axes size)
{
    const size_t most = tf_min(tf_max(STRIP_SAMPLES / (size_t)size.along[IMAGING_X], 1),
                               gpu->device->info.limits.texture_side);
    return tf_ceil_div(row_count(size), tf_ceil_div(row_count(size), most));
}

/* From the start of `buffer`. */
static void unpack_rows(const tf_gl *gl, GLuint buffer, imaging_plane plane, int first, int count)
{
    const int width = plane.size.width, height = plane.size.height;
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    gl->BindTexture(plane.layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, plane.name);
    for (int done = 0, run; done < count; done += run) {
        const int layer = (first + done) / height, y = (first + done) % height;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
        const void *offset = (const void *)((size_t)done * (size_t)width * sizeof(float));
        run = count - done < height - y ? count - done : height - y;
        if (plane.layers)
            gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, y, layer, width, run, 1, GL_RED, GL_FLOAT,
                              offset);
        else
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, y, width, run, GL_RED, GL_FLOAT, offset);
    }
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

imaging_plane imaging_load_block(imaging *gpu, const imaging_channel *channel, imaging_block block,
                                 bool volume)
{
    const imaging_plane plane = imaging_take_block(gpu, TEXFFT_R32F, block.size, volume);
    const size_t width = (size_t)plane.size.width;
    if (!imaging_ok(gpu) || !reserve(gpu, strip_rows(gpu, block.size) * width))
        return plane;
    const size_t rows = row_count(block.size), strip = strip_rows(gpu, block.size);
    /* NVIDIA's driver 580 takes tens of milliseconds, and 20 MiB of host memory, over a part of a
     * large texture that was never written. */
    if (rows > strip)
        imaging_merge(gpu, embedded_clear_glsl, plane, IMAGING_ALL_CHANNELS,
                      &(imaging_uniform){.type = IMAGING_END});
    for (size_t first = 0, slot = 0; first < rows; first += strip, slot = !slot) {
        const size_t count = tf_min(strip, rows - first);
        float *values = open_slot(gpu, slot);
        if (!values)
            break;
        imaging_read_rows(gpu, channel, block, first, count, values);
        if (gpu->staging.mapped)
            copy_slot(gpu, slot, count * width, true);
        else
            imaging_note(gpu, tf_upload(gpu->device, gpu->staging.buffer, 0,
                                        tf_region_of(values, count * width * sizeof *values)));
        unpack_rows(&gpu->device->gl, gpu->staging.buffer, plane, (int)first, (int)count);
    }
    return plane;
}

/* The strip is there once the slot is opened. */
static void start_reading(imaging *gpu, imaging_plane strip, size_t slot)
{
    const tf_gl *gl = &gpu->device->gl;
    if (!gpu->staging.mapped) {
        imaging_read_texels(gpu, strip,
                            (imaging_texels){open_slot(gpu, slot), IMAGING_FLOAT32, 1, 1});
    } else if (imaging_ok(gpu)) {
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, gpu->staging.buffer);
        gl->BindTexture(GL_TEXTURE_2D, strip.name);
        gl->GetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, NULL);
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        copy_slot(gpu, slot, imaging_area(strip.size), false);
    }
}

void imaging_store_block(imaging *gpu, imaging_plane plane, imaging_axes origin,
                         const imaging_channel *channel, imaging_block block)
{
    const imaging_block inside =
        imaging_intersect(block, (imaging_block){.size = imaging_axes_of(channel->picture)});
    if (!imaging_ok(gpu) || imaging_product(inside.size) == 0 ||
        !imaging_note(gpu, tf_device_check(gpu->device, "working on a picture")))
        return;
    origin = imaging_plus(origin, imaging_minus(inside.origin, block.origin));
    /* The strip's shape follows the plane's, so one serves tiles whose cores differ. */
    const imaging_size size = {plane.size.width, (int)strip_rows(gpu, imaging_plane_axes(plane))};
    const size_t rows = row_count(inside.size);
    const size_t count = imaging_area(size) / (size_t)inside.size.along[IMAGING_X];
    const imaging_plane strip = imaging_take(gpu, TEXFFT_R32F, size);
    reserve(gpu, imaging_area(size));
    for (size_t next = 0, slot = 0; next < rows + count && imaging_ok(gpu);
         next += count, slot = !slot) {
        if (next < rows) {
            imaging_merge(gpu, embedded_strip_glsl, strip, IMAGING_ALL_CHANNELS,
                          UNIFORMS(U_PLANE("block", plane), U_AXES("origin", origin),
                                   U_AXES("size", inside.size), U_INT("first", next)));
            start_reading(gpu, strip, slot);
        }
        float *values = next > 0 ? open_slot(gpu, !slot) : NULL;
        if (values)
            imaging_write_rows(gpu, channel, inside, next - count,
                               tf_min(count, rows + count - next), values);
    }
    imaging_give(gpu, strip);
}
