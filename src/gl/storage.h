/* Buffers and textures on the GPU. Creation reports exhausted memory, and needs TF_STATE_TRANSFER.
 */
#pragma once

#include "gl/format.h"

/* `data` may be null. The buffer may be immutable, so do not map or resize it: gl/transfer.h moves
 * data in and out. Delete with glDeleteBuffers. On failure *buffer is 0. */
texfft_status tf_buffer_create(const tf_device *device, size_t bytes, const void *data,
                               GLuint *buffer);

/* As tf_buffer_create(), but it leaves OpenGL's errors alone, and gives 0 on failure. */
GLuint tf_buffer_try(const tf_device *device, size_t bytes);

/* A buffer in host memory that stays mapped for reading and writing. It needs
 * device->buffer_storage. Deleting the buffer unmaps it. */
texfft_status tf_mapped_buffer_create(const tf_device *device, size_t bytes, GLuint *buffer,
                                      void **memory);

/* `texels` are tight rows of floats with the format's channels, or null. Delete with
 * glDeleteTextures. On failure *texture is 0. */
texfft_status tf_texture_create(const tf_device *device, texfft_format format, size_t width,
                                size_t height, const float *texels, GLuint *texture);
