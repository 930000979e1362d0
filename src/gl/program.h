/* Shader programs, shared between plans by their source and kept in the disk cache. */
#pragma once

#include "gl/device.h"

/* Whole sources, from the #version line on: either `compute`, or `vertex` and `fragment`. */
typedef struct tf_sources {
    const char *vertex, *fragment, *compute;
} tf_sources;

/* Equal sources give the same program, so set its uniforms each time it is used. */
texfft_status tf_program_acquire(tf_device *device, tf_sources sources, GLuint *program);

/* Accepts 0. */
void tf_program_release(tf_device *device, GLuint program);

/* The device's own: the set of live programs. Destroying it deletes any that are left. */
texfft_status tf_programs_create(struct tf_programs **programs);
void tf_programs_destroy(const tf_gl *gl, struct tf_programs *programs);
