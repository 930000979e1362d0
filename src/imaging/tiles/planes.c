/* Moves blocks to and from the GPU a strip at a time, so that the host never holds one whole. */
#include "imaging/tiles/planes.h"

#include "gl/storage.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include "strip.glsl.h"

#include <stdlib.h>

enum { STRIP_SAMPLES = 1 << 21 };

imaging_plane imaging_take_block(imaging *gpu, texfft_format format, imaging_axes size, bool volume)
{
    return imaging_take_layers(gpu, format, imaging_face(size),
                               volume ? (int)size.along[IMAGING_Z] : 0);
}

imaging_plane imaging_map_like(imaging *gpu, const char *operation, imaging_plane like,
                               const imaging_uniform *uniforms)
{
    const imaging_plane result = imaging_take_layers(gpu, TEXFFT_R32F, like.size, like.layers);
    imaging_merge(gpu, operation, result, IMAGING_ALL_CHANNELS, uniforms);
    return result;
}

void imaging_total(imaging *gpu, const char *operation, imaging_size size,
                   const imaging_uniform *uniforms, double sums[4])
{
    const imaging_plane terms = imaging_map(gpu, operation, TEXFFT_RGBA32F, size, uniforms);
    imaging_read_texel(gpu, imaging_sum(gpu, terms), sums);
    imaging_give(gpu, terms);
}

/* ---- To and from the host -------------------------------------------------------------------- */

static size_t row_count(imaging_axes size)
{
    return (size_t)(size.along[IMAGING_Z] * size.along[IMAGING_Y]);
}

/* As even as can be, so that one plane serves every strip with little waste. */
static size_t strip_rows(const imaging *gpu, imaging_axes size)
{
    const size_t most = tf_min(tf_ceil_div(STRIP_SAMPLES, (size_t)size.along[IMAGING_X]),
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
    if (!imaging_ok(gpu))
        return plane;
    const size_t rows = row_count(block.size), strip = strip_rows(gpu, block.size);
    const size_t row_bytes = (size_t)plane.size.width * sizeof(float);
    float *values = imaging_allocate(gpu, strip, row_bytes);
    GLuint buffer = 0;
    if (values && imaging_note(gpu, tf_transfer_reserve(gpu->device, strip * row_bytes)))
        imaging_note(gpu, tf_buffer_create(gpu->device, strip * row_bytes, NULL, &buffer));
    for (size_t first = 0; first < rows && imaging_ok(gpu); first += strip) {
        const size_t count = tf_min(strip, rows - first);
        imaging_read_rows(channel, block, first, count, values);
        if (imaging_note(
                gpu, tf_upload(gpu->device, buffer, 0, tf_region_of(values, count * row_bytes))))
            unpack_rows(&gpu->device->gl, buffer, plane, (int)first, (int)count);
    }
    gpu->device->gl.DeleteBuffers(1, &buffer);
    free(values);
    return plane;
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
    float *values = imaging_allocate(gpu, imaging_area(size), sizeof *values);
    for (size_t first = 0; first < rows && imaging_ok(gpu); first += count) {
        imaging_merge(gpu, embedded_strip_glsl, strip, IMAGING_ALL_CHANNELS,
                      UNIFORMS(U_PLANE("block", plane), U_AXES("origin", origin),
                               U_AXES("size", inside.size), U_INT("first", first)));
        imaging_read_texels(gpu, strip, (imaging_texels){values, IMAGING_FLOAT32, 1, 1});
        if (imaging_ok(gpu))
            imaging_write_rows(channel, inside, first, tf_min(count, rows - first), values);
    }
    free(values);
    imaging_give(gpu, strip);
}

/* ---- Transforms ------------------------------------------------------------------------------ */

imaging_transform imaging_block_transform(texfft_kind kind, imaging_axes size, bool volume)
{
    return (imaging_transform){.kind = kind,
                               .size = imaging_face(size),
                               .layers = volume ? (int)size.along[IMAGING_Z] : 0};
}

imaging_plane imaging_take_spectrum(imaging *gpu, imaging_axes size, bool volume)
{
    size.along[IMAGING_X] = size.along[IMAGING_X] / 2 + 1;
    return imaging_take_block(gpu, TEXFFT_RG32F, size, volume);
}

static imaging_plane transform(imaging *gpu, texfft_kind kind, imaging_axes size,
                               imaging_plane input, imaging_plane output)
{
    texfft_plan *plan = imaging_plan(gpu, imaging_block_transform(kind, size, input.layers));
    if (plan)
        imaging_note(gpu,
                     texfft_execute(plan, texfft_texture(input.name), texfft_texture(output.name)));
    imaging_give(gpu, input);
    return output;
}

imaging_plane imaging_forward_block(imaging *gpu, imaging_plane real)
{
    const imaging_axes size = imaging_plane_axes(real);
    return transform(gpu, TEXFFT_REAL_TO_COMPLEX, size, real,
                     imaging_take_spectrum(gpu, size, real.layers));
}

imaging_plane imaging_inverse_block(imaging *gpu, imaging_plane spectrum, imaging_axes size)
{
    return transform(gpu, TEXFFT_COMPLEX_TO_REAL, size, spectrum,
                     imaging_take_block(gpu, TEXFFT_R32F, size, spectrum.layers));
}
