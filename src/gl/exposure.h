/* Lets shaders reach the levels of a caller's textures, whatever their parameters say.
 *
 * OpenGL hides the levels outside a texture's base and maximum, and drops image stores to a texture
 * that lacks the mipmaps which its filter asks for. So those parameters are changed for the length
 * of a call, where they must be. A texture at level 0 with a plain filter is left alone. */
#pragma once

#include "gl/texture.h"

enum { TF_EXPOSED_TEXTURES = 3 + TF_EPILOGUE_OPERANDS, TF_EXPOSED_PARAMETERS = 4 };

/* Start from {0}. Only exposure.c reads the fields. */
typedef struct tf_exposure {
    int count;
    struct tf_exposed {
        const tf_texture_kind *kind;
        GLuint name;
        int lowest, highest; /* Of the levels in use. */
        bool written, image;
        GLint own[TF_EXPOSED_PARAMETERS], needed[TF_EXPOSED_PARAMETERS];
    } at[TF_EXPOSED_TEXTURES];
} tf_exposure;

typedef enum tf_texture_use { TF_SAMPLED, TF_DRAWN_TO, TF_STORED_TO } tf_texture_use;

/* Notes one operand. An array in a buffer is ignored. */
void tf_exposure_add(tf_exposure *exposure, const tf_array *array, GLuint name, tf_texture_use use);

/* Neither changes a binding. After a failure there is nothing to end. */
texfft_status tf_exposure_begin(const tf_device *device, tf_exposure *exposure);
void tf_exposure_end(const tf_gl *gl, const tf_exposure *exposure);
