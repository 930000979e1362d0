/* Saves, sets and restores the parameters that decide which levels of a texture can be reached. */
#include "gl/exposure.h"

#include <string.h>

enum { BASE, MAXIMUM, MINIFY, MAGNIFY };
static const GLenum parameters[TF_EXPOSED_PARAMETERS] = {
    GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};

void tf_exposure_add(tf_exposure *exposure, const tf_array *array, GLuint name, bool image)
{
    if (!tf_is_texture(array))
        return;
    struct tf_exposed *texture = exposure->at;
    while (texture < exposure->at + exposure->count && texture->name != name)
        texture++;
    if (texture == exposure->at + exposure->count) {
        exposure->count++;
        *texture = (struct tf_exposed){
            .kind = tf_texture_kind_of(array), .name = name, .lowest = array->level};
    }
    texture->lowest = array->level < texture->lowest ? array->level : texture->lowest;
    texture->highest = array->level > texture->highest ? array->level : texture->highest;
    texture->image |= image;
}

/* Reads of the base level take their filter from a sampler, so they need nothing more. */
static void choose_parameters(struct tf_exposed *texture)
{
    GLint *needed = texture->needed;
    const bool several = texture->lowest < texture->highest;
    memcpy(needed, texture->own, sizeof texture->own);
    needed[BASE] = texture->lowest;
    if (several || needed[MAXIMUM] < texture->highest)
        needed[MAXIMUM] = texture->highest;
    if (several) {
        needed[MINIFY] = GL_NEAREST_MIPMAP_NEAREST;
        needed[MAGNIFY] = GL_NEAREST;
    } else if (texture->image && needed[MINIFY] != GL_LINEAR) {
        needed[MINIFY] = GL_NEAREST;
    }
}

/* Returns the texture that was bound. */
static GLuint bind(const tf_gl *gl, const struct tf_exposed *texture)
{
    GLint previous = 0;
    gl->GetIntegerv(texture->kind->binding, &previous);
    gl->BindTexture(texture->kind->target, texture->name);
    return (GLuint)previous;
}

static void set_parameters(const tf_gl *gl, const struct tf_exposed *texture, const GLint *values)
{
    for (int i = 0; i < TF_EXPOSED_PARAMETERS; i++)
        if (texture->own[i] != texture->needed[i])
            gl->TexParameteri(texture->kind->target, parameters[i], values[i]);
}

void tf_exposure_begin(const tf_gl *gl, tf_exposure *exposure)
{
    for (int at = 0; at < exposure->count; at++) {
        struct tf_exposed *texture = &exposure->at[at];
        const GLuint previous = bind(gl, texture);
        for (int i = 0; i < TF_EXPOSED_PARAMETERS; i++)
            gl->GetTexParameteriv(texture->kind->target, parameters[i], &texture->own[i]);
        choose_parameters(texture);
        set_parameters(gl, texture, texture->needed);
        gl->BindTexture(texture->kind->target, previous);
    }
}

void tf_exposure_end(const tf_gl *gl, const tf_exposure *exposure)
{
    for (int at = 0; at < exposure->count; at++) {
        const struct tf_exposed *texture = &exposure->at[at];
        if (memcmp(texture->own, texture->needed, sizeof texture->own) == 0)
            continue;
        const GLuint previous = bind(gl, texture);
        set_parameters(gl, texture, texture->own);
        gl->BindTexture(texture->kind->target, previous);
    }
}
