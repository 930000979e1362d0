/* Converts texels on the host, a piece at a time, in the device's bounce memory. */
#include "gl/pixels.h"

#include "math/integer.h"

#include <string.h>

enum { PIECE_TEXELS = TF_BOUNCE_BYTES / (4 * sizeof(float)) };

static GLenum layout_of(int channels)
{
    return tf_format_layout(&(tf_format){.channels = channels});
}

/* The piece of `whole` that starts at its texel `first`: some whole rows, or part of one. */
static tf_pixel_rectangle piece_of(tf_pixel_rectangle whole, size_t first)
{
    const int x = (int)(first % (size_t)whole.width);
    const int y = (int)(first / (size_t)whole.width);
    const size_t rows = tf_max(PIECE_TEXELS / (size_t)whole.width, 1);
    return (tf_pixel_rectangle){whole.x + x, whole.y + y,
                                (int)tf_min((size_t)(whole.width - x), PIECE_TEXELS),
                                (int)tf_min((size_t)(whole.height - y), rows)};
}

static size_t area_of(tf_pixel_rectangle rectangle)
{
    return (size_t)rectangle.width * (size_t)rectangle.height;
}

static void read_piece(const tf_gl *gl, tf_pixel_rectangle piece, int channels, GLenum type,
                       void *place)
{
    gl->ReadPixels(piece.x, piece.y, piece.width, piece.height, layout_of(channels), type, place);
}

static bool reads_layout(const tf_device *device, int channels)
{
    if (!device->info.es || channels == 4)
        return true;
    GLint layout = 0;
    GLint type = 0;
    device->gl.GetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &layout);
    device->gl.GetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
    return device->extensions && (GLenum)layout == layout_of(channels) && type == GL_FLOAT;
}

static void to_buffer_through_host(const tf_device *device, tf_pixel_rectangle from,
                                   size_t channels, size_t offset, size_t pitch)
{
    const tf_gl *gl = &device->gl;
    float *texels = device->bounce;
    const size_t texel_bytes = channels * sizeof *texels;
    for (size_t first = 0; first < area_of(from); first += area_of(piece_of(from, first))) {
        const tf_pixel_rectangle piece = piece_of(from, first);
        read_piece(gl, piece, 4, GL_FLOAT, texels);
        for (size_t i = 0; i < area_of(piece); i++)
            memmove(texels + i * channels, texels + 4 * i, texel_bytes);
        const size_t run = pitch == (size_t)piece.width ? area_of(piece) : (size_t)piece.width;
        size_t place = (size_t)(piece.y - from.y) * pitch + (size_t)(piece.x - from.x);
        for (size_t done = 0; done < area_of(piece); done += run, place += pitch)
            gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(offset + place * texel_bytes),
                              (GLsizeiptr)(run * texel_bytes), texels + done * channels);
    }
}

void tf_pixels_to_buffer(const tf_device *device, tf_pixel_rectangle from, int channels,
                         GLuint buffer, size_t offset, int pitch)
{
    const tf_gl *gl = &device->gl;
    if (!reads_layout(device, channels)) {
        gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        to_buffer_through_host(device, from, (size_t)channels, offset,
                               (size_t)(pitch ? pitch : from.width));
        return;
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, pitch);
    read_piece(gl, from, channels, GL_FLOAT,
               (void *)offset); /* NOLINT(performance-no-int-to-ptr) */
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static float sample_at(const tf_host_pixels *pixels, size_t index)
{
    if (pixels->type == GL_UNSIGNED_BYTE)
        return (float)((const uint8_t *)pixels->data)[index] / UINT8_MAX;
    if (pixels->type == GL_UNSIGNED_SHORT)
        return (float)((const uint16_t *)pixels->data)[index] / UINT16_MAX;
    return ((const float *)pixels->data)[index];
}

static void set_sample(const tf_host_pixels *pixels, size_t index, float value)
{
    const double level = value > 1 ? 1 : value > 0 ? value : 0;
    if (pixels->type == GL_UNSIGNED_BYTE)
        ((uint8_t *)pixels->data)[index] = (uint8_t)(unsigned)((2 * level * UINT8_MAX + 1) / 2);
    else if (pixels->type == GL_UNSIGNED_SHORT)
        ((uint16_t *)pixels->data)[index] = (uint16_t)(unsigned)((2 * level * UINT16_MAX + 1) / 2);
    else
        ((float *)pixels->data)[index] = value;
}

/* Channels that the source lacks are 0, and alpha is 1, as in OpenGL. */
static void convert(tf_host_pixels to, size_t to_first, tf_host_pixels from, size_t from_first,
                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t source = (from_first + i) * (size_t)from.samples;
        const size_t target = (to_first + i) * (size_t)to.samples;
        for (size_t c = 0; c < (size_t)to.channels; c++)
            set_sample(&to, target + c,
                       c < (size_t)from.channels ? sample_at(&from, source + c) : (float)(c == 3));
    }
}

static bool alike(tf_host_pixels a, tf_host_pixels b)
{
    return a.type == b.type && a.channels == b.channels && a.samples == b.samples;
}

static void write_piece(const tf_gl *gl, tf_pixel_rectangle piece, tf_host_pixels pixels)
{
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, piece.x, piece.y, piece.width, piece.height,
                      layout_of(pixels.channels), pixels.type, pixels.data);
}

void tf_pixels_write(const tf_device *device, const tf_format *format, tf_pixel_rectangle to,
                     tf_host_pixels pixels)
{
    const tf_host_pixels own = {device->bounce, format->type, format->channels, format->channels};
    if (alike(own, pixels)) {
        write_piece(&device->gl, to, pixels);
        return;
    }
    for (size_t first = 0; first < area_of(to); first += area_of(piece_of(to, first))) {
        convert(own, 0, pixels, first, area_of(piece_of(to, first)));
        write_piece(&device->gl, piece_of(to, first), own);
    }
}

void tf_pixels_read(const tf_device *device, const tf_format *format, tf_pixel_rectangle from,
                    tf_host_pixels pixels)
{
    const tf_host_pixels own = {device->bounce, format->type, 4, 4};
    if (alike(own, pixels)) {
        read_piece(&device->gl, from, 4, own.type, pixels.data);
        return;
    }
    for (size_t first = 0; first < area_of(from); first += area_of(piece_of(from, first))) {
        read_piece(&device->gl, piece_of(from, first), 4, own.type, own.data);
        convert(pixels, first, own, 0, area_of(piece_of(from, first)));
    }
}
