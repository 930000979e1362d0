/* Checks the objects that a plan is executed on. It raises no OpenGL error and changes no state. */
#pragma once

#include "api/layout.h"
#include "gl/device.h"

/* What a plan expects of one operand. */
typedef struct tf_endpoint {
    tf_role role;
    texfft_storage storage;
    tf_array array;     /* As the caller lays it out. */
    size_t value_bytes; /* Of one real or complex value. */
    size_t bytes;       /* To the end of its last value; zero for a texture. */
    GLuint buffer;      /* Host operands only: the packed copy that the engine works on. */
} tf_endpoint;

texfft_status tf_operand_check(const tf_device *device, const tf_endpoint *endpoint,
                               texfft_data data);

/* Whether two checked operands share a texel, or span memory in common. */
bool tf_operands_overlap(const tf_endpoint *a, texfft_data a_data, const tf_endpoint *b,
                         texfft_data b_data);

/* OpenGL reaches two levels of one texture at once only through a chain of mipmaps. This checks the
 * chain from `a` down to `b`, if they are such levels. */
texfft_status tf_operands_check_levels(const tf_device *device, const tf_endpoint *a,
                                       texfft_data a_data, const tf_endpoint *b,
                                       texfft_data b_data);
