/* What OpenGL ES 3.0, which has no query for either, lets one learn of a texture's format and size.
 */
#pragma once

#include "gl/texture.h"

typedef struct tf_probe {
    bool exists;     /* The texture has the array's level. */
    GLenum internal; /* 0 if it is none that the library knows. */
    bool fits;       /* The level reaches as far as the array does. */
} tf_probe;

/* The texture must be of the array's kind. It consumes pending OpenGL errors, and changes no state.
 */
tf_probe tf_texture_probe(const tf_device *device, const tf_array *array, GLuint texture);
