/* Shader programs, shared between plans by their source and kept in the disk cache. */
#pragma once

#include "gl/device.h"

/* Either `compute`, or `vertex` and `fragment`. They need no #version and no default precisions:
 * see tf_glsl_complete(). */
typedef struct tf_sources {
    const char *vertex, *fragment, *compute;
} tf_sources;

/* Hands the sources to the driver without waiting for it. Start all of a plan's programs before
 * finishing any, and a driver with compiler threads builds them side by side. Equal sources give
 * the same program, so set its uniforms each time it is used. On failure *program is 0. */
texfft_status tf_program_start(tf_device *device, tf_sources sources, GLuint *program);

/* Waits until a started program can be used. If the driver rejects it, which is
 * TEXFFT_ERROR_DRIVER, it is released and *program is 0; other programs are not affected. */
texfft_status tf_program_finish(tf_device *device, GLuint *program);

/* Starts and finishes one program. */
texfft_status tf_program_acquire(tf_device *device, tf_sources sources, GLuint *program);

/* Accepts 0, and a program that is not finished. */
void tf_program_release(tf_device *device, GLuint program);
void tf_program_release_all(tf_device *device);
