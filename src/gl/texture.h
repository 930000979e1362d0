/* An operand in a 2D, array or 3D texture: how a shader reads it, stores to it and draws into it.
 */
#pragma once

#include "gl/format.h"
#include "math/problem.h"

typedef struct tf_texture_kind {
    const char *name; /* For messages, such as "a 2D texture". */
    GLenum target, binding;
    const char *sampler, *image; /* Its GLSL types. */
} tf_texture_kind;

const tf_texture_kind *tf_texture_kind_of(const tf_array *array);

/* ---- While planning, inside TF_STATE_ALL ----------------------------------------------------- */

/* Whether the device has a texture large enough. The message calls the array `name`. */
texfft_status tf_texture_check_size(const tf_device *device, const tf_array *array,
                                    const char *name);

/* A texture that just holds the array, with that level alone and ready for the functions below.
 * Delete with glDeleteTextures. On failure *texture is 0. */
texfft_status tf_texture_create_for(const tf_device *device, const tf_array *array,
                                    GLuint *texture);

/* Whether any caller's texture of this format can be an image that keeps its other channels. */
bool tf_texture_is_storable(const tf_device *device, const tf_array *array);

/* Tries drawing to the array's format, and gives TEXFFT_ERROR_UNSUPPORTED if the device cannot. */
texfft_status tf_texture_check_renderable(const tf_device *device, const tf_array *array);

/* ---- While executing. A caller's texture must be exposed first: see exposure.h. -------------- */

/* Makes `unit` the active one, and binds the texture and a sampler to it for texelFetch. The result
 * is the lod to fetch, which depends on the other operands. It needs TF_STATE_TEXTURES. */
int tf_texture_bind(const tf_device *device, GLuint unit, const tf_array *array, GLuint texture);

/* Binds the array's level with all its layers. It needs TF_STATE_IMAGES. */
void tf_texture_bind_image(const tf_device *device, GLuint unit, const tf_array *array,
                           GLuint texture, GLenum access);

/* Issues draws that cover the viewport. `slice` counts layers from the array's first. */
typedef void tf_texture_drawer(const void *user, int slice);

/* Calls `draw` for each part of the array, with the layer attached to `framebuffer`, and the
 * viewport and the colour mask set to reach the array's values alone. It needs TF_STATE_DRAW. */
void tf_texture_draw(const tf_device *device, const tf_array *array, GLuint texture,
                     GLuint framebuffer, tf_texture_drawer *draw, const void *user);
