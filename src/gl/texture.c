/* The three kinds of texture, and the few OpenGL calls in which they differ. */
#include "gl/texture.h"

#include "math/integer.h"

static const tf_texture_kind kinds[] = {
    [TEXFFT_TEXTURE] = {"a 2D texture", GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, "sampler2D",
                        "image2D"},
    [TEXFFT_TEXTURE_ARRAY] = {"a 2D array texture", GL_TEXTURE_2D_ARRAY,
                              GL_TEXTURE_BINDING_2D_ARRAY, "sampler2DArray", "image2DArray"},
    [TEXFFT_TEXTURE_3D] = {"a 3D texture", GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, "sampler3D",
                           "image3D"},
};

const tf_texture_kind *tf_texture_kind_of(const tf_array *array)
{
    return &kinds[array->storage];
}

texfft_status tf_texture_check_size(const tf_device *device, const tf_array *array,
                                    const char *name)
{
    const bool solid = array->storage == TEXFFT_TEXTURE_3D;
    const size_t side = (solid ? device->volume_side : device->info.limits.texture_side);
    const size_t level_side = side >> array->level;
    const size_t depth = solid ? level_side : device->array_layers;
    if (!device->norm16 && tf_format_find(array->format)->type == GL_UNSIGNED_SHORT)
        return TF_UNSUPPORTED("%s.format is %s, which OpenGL ES has only with EXT_texture_norm16",
                              name, tf_format_find(array->format)->gl_name);
    if (tf_array_right(array) > level_side || tf_array_bottom(array) > level_side)
        return TF_UNSUPPORTED("the %s needs a texture of %zux%zu at level %d, but %s is %zu", name,
                              tf_array_right(array), tf_array_bottom(array), array->level,
                              solid ? "the longest side of a 3D texture" : "limits.texture_side",
                              side);
    if (tf_array_back(array) > depth)
        return TF_UNSUPPORTED("the %s needs %zu layers, but %s has at most %zu on this device",
                              name, tf_array_back(array), tf_texture_kind_of(array)->name, depth);
    return TEXFFT_OK;
}

/* Gives the bound texture its one level. OpenGL ES takes only immutable textures as images. */
static void allocate(const tf_device *device, const tf_array *array)
{
    const tf_gl *gl = &device->gl;
    const GLenum target = tf_texture_kind_of(array)->target;
    const tf_format *format = tf_format_find(array->format);
    /* Mesa infers level 0 from a lone mipmap, and cannot draw to one with a side of 1. */
    const size_t least = array->level > 0 ? 2 : 1;
    const GLsizei width = (GLsizei)tf_max(tf_array_right(array), least);
    const GLsizei height = (GLsizei)tf_max(tf_array_bottom(array), least);
    const GLsizei depth = (GLsizei)tf_max(tf_array_back(array), least);
    const bool immutable = device->driver.images && array->level == 0;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_BASE_LEVEL, array->level);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, array->level);
    if (immutable && tf_has_layers(array))
        gl->TexStorage3D(target, 1, format->internal, width, height, depth);
    else if (immutable)
        gl->TexStorage2D(target, 1, format->internal, width, height);
    else if (tf_has_layers(array))
        gl->TexImage3D(target, array->level, (GLint)format->internal, width, height, depth, 0,
                       tf_format_layout(format), format->type, NULL);
    else
        gl->TexImage2D(target, array->level, (GLint)format->internal, width, height, 0,
                       tf_format_layout(format), format->type, NULL);
}

texfft_status tf_texture_create_for(const tf_device *device, const tf_array *array, GLuint *texture)
{
    const tf_gl *gl = &device->gl;
    const GLenum target = tf_texture_kind_of(array)->target;
    gl->GenTextures(1, texture);
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindTexture(target, *texture);
    allocate(device, array);
    gl->BindTexture(target, 0);
    const texfft_status status = tf_device_check(device, "allocating a texture");
    if (status != TEXFFT_OK) {
        gl->DeleteTextures(1, texture);
        *texture = 0;
    }
    return status;
}

/* OpenGL ES stores to few formats, never to a mutable texture, and cannot keep a channel. */
bool tf_texture_is_storable(const tf_device *device, const tf_array *array)
{
    return tf_format_find(array->format)->qualifier && device->driver.images && !device->info.es;
}

static void attach(const tf_gl *gl, const tf_array *array, GLuint texture, int slice)
{
    if (tf_has_layers(array))
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture,
                                    array->level, array->layer + slice);
    else
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                                 array->level);
}

texfft_status tf_texture_check_renderable(const tf_device *device, const tf_array *array)
{
    if (array->format >= TEXFFT_R32F && array->format <= TEXFFT_RGBA32F)
        return TEXFFT_OK;
    const tf_gl *gl = &device->gl;
    const tf_array texel = {.storage = array->storage,
                            .format = array->format,
                            .extent = {1, 1, 1},
                            .batch = 1,
                            .per_texel = 1};
    GLuint texture = 0;
    const texfft_status status = tf_texture_create_for(device, &texel, &texture);
    /* The driver's refusal only means that it lacks the format. */
    if (status != TEXFFT_ERROR_DRIVER)
        TF_TRY(status);
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    attach(gl, &texel, texture, 0);
    const GLenum state = gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteTextures(1, &texture);
    if (state == GL_FRAMEBUFFER_COMPLETE)
        return TEXFFT_OK;
    TF_TRY(tf_device_check(device, "trying the output's format"));
    return TF_UNSUPPORTED("output.format is %s, which this device cannot render to",
                          tf_format_find(array->format)->gl_name);
}

int tf_texture_bind(const tf_device *device, GLuint unit, const tf_array *array, GLuint texture)
{
    const tf_gl *gl = &device->gl;
    const GLenum target = tf_texture_kind_of(array)->target;
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(target, texture);
    GLint base = 0;
    if (array->level > 0)
        gl->GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &base);
    /* Only a mipmap filter reaches past the base level, and then the texture's own is one. */
    gl->BindSampler(unit, array->level == base ? device->nearest_sampler : 0);
    return array->level - base;
}

void tf_texture_bind_image(const tf_device *device, GLuint unit, const tf_array *array,
                           GLuint texture, GLenum access)
{
    device->gl.BindImageTexture(unit, texture, array->level, tf_has_layers(array), 0, access,
                                tf_format_find(array->format)->internal);
}

/* Lets draws reach `rows` rows from the array's row `first`, and there only `members` arrays. */
static void confine(const tf_gl *gl, const tf_array *array, size_t first, size_t rows,
                    size_t members)
{
    const size_t used = array->real ? members : 2 * members;
    /* A mask that hides no channel that exists spares the driver a read of each texel. */
    const bool all = used >= (size_t)tf_format_find(array->format)->channels;
    gl->ColorMask(GL_TRUE, all || used > 1, all || used > 2, all);
    gl->Viewport((GLint)array->origin[0], (GLint)(array->origin[1] + first),
                 (GLsizei)array->extent[TF_LAST_AXIS], (GLsizei)rows);
}

void tf_texture_draw(const tf_device *device, const tf_array *array, GLuint texture,
                     GLuint framebuffer, tf_texture_drawer *draw, const void *user)
{
    const tf_gl *gl = &device->gl;
    /* OpenGL ES always encodes, and has no switch. */
    const bool encodes = !device->info.es && array->format == TEXFFT_SRGB8_ALPHA8;
    const size_t slices = tf_ceil_div(array->batch, array->per_texel) * array->extent[0];
    const size_t full_slices = array->batch / array->per_texel * array->extent[0];
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (encodes)
        gl->Enable(GL_FRAMEBUFFER_SRGB);
    /* A 2D texture takes one draw for its full texels, and one for the rest of the batch. */
    for (size_t slice = 0, end; slice < slices; slice = end) {
        const bool full = slice < full_slices;
        const int layer = tf_has_layers(array) ? (int)slice : 0;
        end = tf_has_layers(array) ? slice + 1 : full ? full_slices : slices;
        attach(gl, array, texture, layer);
        confine(gl, array, (slice - (size_t)layer) * array->extent[1],
                (end - slice) * array->extent[1],
                full ? array->per_texel : array->batch % array->per_texel);
        draw(user, layer);
    }
    if (encodes)
        gl->Disable(GL_FRAMEBUFFER_SRGB);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    /* The caller may delete its texture. Drivers warn while an empty framebuffer is bound. */
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}
