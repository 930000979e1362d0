/* Moving texels within what OpenGL ES allows. It reads them only from a framebuffer, with all four
 * channels unless the driver offers more, and converts no type or layout. All need
 * TF_STATE_TRANSFER. */
#pragma once

#include "gl/format.h"

typedef struct tf_pixel_rectangle {
    int x, y, width, height;
} tf_pixel_rectangle;

/* Copies the first `channels` floats of each texel of the read framebuffer into a buffer, in rows
 * `pitch` texels apart. It only queues work, except on a driver that reads RGBA alone. */
void tf_pixels_to_buffer(const tf_device *device, tf_pixel_rectangle from, int channels,
                         GLuint buffer, size_t offset, int pitch);

/* Pixels in host memory, in rows without gaps. Integers stand for 0 to 1. */
typedef struct tf_host_pixels {
    void *data;
    GLenum type; /* GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_FLOAT. */
    int channels;
    int samples; /* From one pixel to the next. Those beyond `channels` are left alone. */
} tf_host_pixels;

/* Fills the bound 2D texture, whose format's samples must be of one of the three types. */
void tf_pixels_write(const tf_device *device, const tf_format *format, tf_pixel_rectangle to,
                     tf_host_pixels pixels);

/* Reads from the read framebuffer, whose texture has that format. */
void tf_pixels_read(const tf_device *device, const tf_format *format, tf_pixel_rectangle from,
                    tf_host_pixels pixels);
