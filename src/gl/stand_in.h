/* An output that shaders cannot store to, but can draw into. The engine writes an RGBA32F texture
 * that stands in for it, and a draw then copies the values. */
#pragma once

#include "gl/texture.h"

typedef struct tf_stand_in {
    tf_array array; /* For the engine, in place of the output. */
    GLuint texture, framebuffer, program;
    GLint offset_location;
} tf_stand_in;

/* Inside TF_STATE_ALL. `stand_in` arrives zeroed; destroy it even after a failure. It starts at the
 * texture's corner unless `in_position`, which keeps the output's origin and layer. */
texfft_status tf_stand_in_create(tf_device *device, const tf_array *output, bool in_position,
                                 tf_stand_in *stand_in);

/* Leaves it zeroed. */
void tf_stand_in_destroy(tf_device *device, tf_stand_in *stand_in);

size_t tf_stand_in_bytes(const tf_stand_in *stand_in);

/* Inside TF_STATE_DRAW and TF_STATE_TEXTURES. */
void tf_stand_in_copy(const tf_device *device, const tf_stand_in *stand_in, const tf_array *output,
                      GLuint texture);
