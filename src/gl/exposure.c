/* Saves, sets and restores the parameters that decide which levels of a texture can be reached. */
#include "gl/exposure.h"

#include "base/error.h"

#include <string.h>

enum { BASE, MAXIMUM, MINIFY, MAGNIFY };
static const GLenum parameters[TF_EXPOSED_PARAMETERS] = {
    GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};

void tf_exposure_add(tf_exposure *exposure, const tf_array *array, GLuint name, tf_texture_use use)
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
    texture->written |= use != TF_SAMPLED;
    texture->image |= use == TF_STORED_TO;
}

/* Of the bound texture: the width, height, depth and internal format of a level. */
static void examine_level(const tf_gl *gl, GLenum target, GLint level, GLint facts[4])
{
    static const GLenum names[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH,
                                   GL_TEXTURE_INTERNAL_FORMAT};
    for (int i = 0; i < 4; i++)
        gl->GetTexLevelParameteriv(target, level, names[i], &facts[i]);
}

/* The last level of the bound texture that follows from `base` as an unbroken chain of mipmaps. */
static GLint end_of_chain(const tf_gl *gl, GLenum target, GLint base)
{
    GLint expected[4] = {0};
    examine_level(gl, target, base, expected);
    for (GLint level = base;; level++) {
        bool shrinks = false;
        for (int i = 0; i < (target == GL_TEXTURE_3D ? 3 : 2); i++) {
            shrinks |= expected[i] > 1;
            expected[i] = expected[i] > 1 ? expected[i] / 2 : 1;
        }
        GLint next[4] = {0};
        if (shrinks)
            examine_level(gl, target, level + 1, next);
        if (memcmp(next, expected, sizeof next) != 0)
            return level;
    }
}

/* NVIDIA's driver 580 can lose the uploaded contents of the levels below the base when a texture is
 * written. So its base is never raised past a level that exists. */
static texfft_status keep_base(const tf_device *device, struct tf_exposed *texture)
{
    const tf_gl *gl = &device->gl;
    if (!texture->written || (device->info.es && device->driver.version < 31))
        return TEXFFT_OK;
    for (GLint base = texture->own[BASE]; base < texture->lowest; base++) {
        GLint width = 0;
        gl->GetTexLevelParameteriv(texture->kind->target, base, GL_TEXTURE_WIDTH, &width);
        if (width == 0)
            continue;
        const GLint end = end_of_chain(gl, texture->kind->target, base);
        if (end < texture->highest)
            return TF_INVALID("the output is above its texture's base level, but level %d is not "
                              "the mipmap of level %d",
                              end + 1, end);
        texture->lowest = base;
        texture->highest = end;
    }
    return TEXFFT_OK;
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

texfft_status tf_exposure_begin(const tf_device *device, tf_exposure *exposure)
{
    const tf_gl *gl = &device->gl;
    for (int at = 0; at < exposure->count; at++) {
        struct tf_exposed *texture = &exposure->at[at];
        const GLuint previous = bind(gl, texture);
        for (int i = 0; i < TF_EXPOSED_PARAMETERS; i++)
            gl->GetTexParameteriv(texture->kind->target, parameters[i], &texture->own[i]);
        const texfft_status status = keep_base(device, texture);
        if (status == TEXFFT_OK) {
            choose_parameters(texture);
            set_parameters(gl, texture, texture->needed);
        }
        gl->BindTexture(texture->kind->target, previous);
        if (status != TEXFFT_OK) {
            exposure->count = at;
            tf_exposure_end(gl, exposure);
            return status;
        }
    }
    return TEXFFT_OK;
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
