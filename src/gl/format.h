/* The texture formats: what each holds, and how a shader writes it. */
#pragma once

#include "base/text.h"
#include "gl/device.h"

typedef struct tf_format {
    const char *gl_name;   /* For messages, such as "GL_RGBA16F". */
    const char *qualifier; /* Of a GLSL image, such as "rgba16f". Null if no image can have it. */
    GLenum internal;
    GLenum type; /* Of host data that every version of OpenGL can upload to it. */
    int channels;
    /* The bits of each channel's fraction, in a format of half floats or smaller. Otherwise 0. */
    int fraction_bits[4];
} tf_format;

/* Null for the default and for values outside the enumeration. */
const tf_format *tf_format_find(texfft_format format);

/* The name of any internal format, for messages. */
const char *tf_format_gl_name(GLenum internal);

/* GL_RED, GL_RG, GL_RGB or GL_RGBA: how the format's texels lie in host memory. */
GLenum tf_format_layout(const tf_format *format);

/* Appends GLSL that defines `vec4 storable(vec4 texel)`, through which every result must go on its
 * way into a texture. Left to themselves, drivers may truncate a small float, and turn one that is
 * too large into the largest finite one. It rounds to nearest and overflows to infinity. */
void tf_format_add_storable(tf_text *source, texfft_format format);
