/* Creates, fills and reads storage with plain calls of OpenGL 3.3 or OpenGL ES 3.0. */
#include "verify/object.h"

#include "base/error.h"
#include "math/integer.h"

#include "common/opengl.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_NUMBERS = 64, GUARD_TEXELS = 2, DEFAULT_MAX_LEVEL = 1000 };

static const GLenum pixel_formats[] = {0, GL_RED, GL_RG, GL_RGB, GL_RGBA};
static const GLenum pixel_types[] = {
    [VERIFY_UNORM8] = GL_UNSIGNED_BYTE,
    [VERIFY_SRGB8] = GL_UNSIGNED_BYTE,
    [VERIFY_UNORM10_10_10_2] = GL_UNSIGNED_INT_2_10_10_10_REV,
    [VERIFY_UNORM16] = GL_UNSIGNED_SHORT,
    [VERIFY_FLOAT11_11_10] = GL_UNSIGNED_INT_10F_11F_11F_REV,
    [VERIFY_HALF] = GL_HALF_FLOAT,
    [VERIFY_FLOAT] = GL_FLOAT,
};
static const GLenum targets[] = {
    [TEXFFT_TEXTURE] = GL_TEXTURE_2D,
    [TEXFFT_TEXTURE_ARRAY] = GL_TEXTURE_2D_ARRAY,
    [TEXFFT_TEXTURE_3D] = GL_TEXTURE_3D,
};

static bool is_es(void)
{
    return strstr((const char *)glGetString(GL_VERSION), "OpenGL ES");
}

static size_t object_bytes(const verify_object *object)
{
    return verify_bytes(object->type, object->count);
}

/* Where one level lies in a texture's copies. */
typedef struct level_place {
    size_t size[3], first, count;
} level_place;

static int level_shift(const verify_object *object, int dimension, int level)
{
    return dimension < 2 || object->target == GL_TEXTURE_3D ? level : 0;
}

static level_place place_of(const verify_object *object, int level)
{
    level_place place = {0};
    for (int at = 0; at <= level; at++) {
        place.first += place.count;
        place.count = object->format->channels;
        for (int i = 0; i < 3; i++) {
            place.size[i] = tf_max(object->size[i] >> level_shift(object, i, at), 1);
            place.count *= place.size[i];
        }
    }
    return place;
}

/* Allocates each level if `texels` is null, and otherwise fills it. The texture keeps OpenGL's
 * default filter, under which it lacks mipmaps. */
static void send_levels(const verify_object *object, const char *texels)
{
    const GLenum layout = pixel_formats[object->format->channels], type = pixel_types[object->type];
    const GLint internal = (GLint)object->format->internal;
    glBindTexture(object->target, object->data.name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int level = 0; level < object->levels; level++) {
        const level_place place = place_of(object, level);
        const GLsizei width = (GLsizei)place.size[0], height = (GLsizei)place.size[1];
        const GLsizei depth = (GLsizei)place.size[2];
        const size_t skip = verify_bytes(object->type, place.first);
        if (!texels && object->target == GL_TEXTURE_2D)
            glTexImage2D(object->target, level, internal, width, height, 0, layout, type, NULL);
        else if (!texels)
            glTexImage3D(object->target, level, internal, width, height, depth, 0, layout, type,
                         NULL);
        else if (object->target == GL_TEXTURE_2D)
            glTexSubImage2D(object->target, level, 0, 0, width, height, layout, type,
                            texels + skip);
        else
            glTexSubImage3D(object->target, level, 0, 0, 0, width, height, depth, layout, type,
                            texels + skip);
    }
}

/* Enlarges level 0 until the operand's level holds it, with guards where the limits leave room. */
static void make_room(verify_object *object, const texfft_plan_desc *desc, verify_role role,
                      verify_texture_limits limits)
{
    const texfft_layout *layout = verify_layout(desc, role);
    size_t size[3], most[3];
    verify_texture_size(desc, role, size);
    verify_largest_level(layout, limits, most);
    for (int i = 0; i < 3; i++) {
        const size_t guarded = tf_max(size[i], tf_min(size[i] + GUARD_TEXELS, most[i]));
        object->size[i] = tf_max(object->size[i], guarded << level_shift(object, i, layout->level));
    }
    if (object->levels <= layout->level)
        object->levels = layout->level + 1;
}

static void create_texture(verify_object *object, const texfft_plan_desc *desc, verify_role role)
{
    const texfft_layout *layout = verify_layout(desc, role);
    object->format = verify_format_of(layout->format, verify_shape(desc, role).real);
    object->type = object->format->type;
    object->count = place_of(object, object->levels).first;
    GLuint name;
    glGenTextures(1, &name);
    object->data = texfft_texture(name);
    send_levels(object, NULL);
}

verify_texture_limits verify_texture_limits_of(const texfft_device_info *device)
{
    GLint volume_side = 0, layers = 0;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &volume_side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &layers);
    const size_t side = device->limits.texture_side;
    return (verify_texture_limits){side, tf_min(side, (size_t)volume_side), (size_t)layers};
}

/* Leaves a new framebuffer bound, with one layer of the texture. */
static GLuint attach(const verify_object *object, int level, size_t layer)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (object->target == GL_TEXTURE_2D)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               object->data.name, level);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, object->data.name, level,
                                  (GLint)layer);
    return framebuffer;
}

bool verify_can_render(const texfft_plan_desc *desc)
{
    verify_object texel = {.target = targets[desc->output.storage], .levels = 1, .size = {1, 1, 1}};
    create_texture(&texel, desc, VERIFY_OUTPUT);
    const GLuint framebuffer = attach(&texel, 0, 0);
    const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glDeleteFramebuffers(1, &framebuffer);
    verify_object_destroy(&texel);
    return complete;
}

bool verify_has_format(texfft_format format)
{
    if (!is_es() || verify_format_of(format, true)->type != VERIFY_UNORM16)
        return true;
    return strstr((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_texture_norm16");
}

static void create_buffer(verify_object *object)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)object_bytes(object), NULL, GL_DYNAMIC_COPY);
    object->data = texfft_buffer(name);
}

texfft_status verify_object_create(verify_object *object, const texfft_plan_desc *desc,
                                   verify_role role, verify_role tenant,
                                   verify_texture_limits limits)
{
    const texfft_storage storage = verify_layout(desc, role)->storage;
    const verify_map own = verify_map_of(desc, role, 0, 0),
                     other = verify_map_of(desc, tenant, 0, 0);
    const size_t span = tf_max(verify_map_span(&own), verify_map_span(&other));
    *object = (verify_object){
        .type = desc->precision == TEXFFT_DOUBLE ? VERIFY_DOUBLE : VERIFY_FLOAT,
        .lead = storage == TEXFFT_HOST ? GUARD_NUMBERS : 0,
    };
    /* A buffer that is only read has no room to spare, so that binding past its end is an error. */
    const bool exact = storage == TEXFFT_BUFFER && role != VERIFY_OUTPUT;
    object->count = object->lead + span + (exact ? 0 : GUARD_NUMBERS);
    if (storage >= TEXFFT_TEXTURE) {
        object->target = targets[storage];
        make_room(object, desc, role, limits);
        make_room(object, desc, tenant, limits);
        create_texture(object, desc, role);
    } else if (storage == TEXFFT_BUFFER) {
        create_buffer(object);
    }

    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        return TF_FAIL(error == GL_OUT_OF_MEMORY ? TEXFFT_ERROR_OUT_OF_MEMORY : TEXFFT_ERROR_DRIVER,
                       "creating an operand gave OpenGL error 0x%04x", error);
    object->before = calloc(1, object_bytes(object));
    object->after = calloc(1, object_bytes(object));
    if (!object->before || !object->after)
        return TF_OUT_OF_MEMORY();
    if (storage == TEXFFT_HOST)
        object->data = texfft_host((char *)object->after + verify_bytes(object->type, object->lead),
                                   verify_bytes(object->type, span));
    return TEXFFT_OK;
}

void verify_object_destroy(verify_object *object)
{
    if (object->data.storage == TEXFFT_TEXTURE)
        glDeleteTextures(1, &object->data.name);
    else if (object->data.storage == TEXFFT_BUFFER)
        glDeleteBuffers(1, &object->data.name);
    free(object->before);
    free(object->after);
    *object = (verify_object){0};
}

verify_map verify_object_map(const verify_object *object, const texfft_plan_desc *desc,
                             verify_role role)
{
    const level_place place = object->format ? place_of(object, verify_layout(desc, role)->level)
                                             : (level_place){.first = object->lead};
    verify_map map = verify_map_of(desc, role, place.size[0], place.size[1]);
    map.first += place.first;
    return map;
}

void verify_object_locate(const verify_object *object, size_t index, char *text, size_t bytes)
{
    if (!object->format) {
        snprintf(text, bytes, "number %td", (ptrdiff_t)index - (ptrdiff_t)object->lead);
        return;
    }
    int level = 0;
    while (place_of(object, level + 1).first <= index)
        level++;
    const level_place place = place_of(object, level);
    const size_t texel = (index - place.first) / object->format->channels;
    snprintf(text, bytes, "channel %zu of texel (%zu, %zu) in layer %zu of level %d",
             index % object->format->channels, texel % place.size[0],
             texel / place.size[0] % place.size[1], texel / place.size[0] / place.size[1], level);
}

void verify_object_upload(const verify_object *object)
{
    if (object->data.storage == TEXFFT_HOST) {
        memcpy(object->after, object->before, object_bytes(object));
    } else if (object->data.storage == TEXFFT_BUFFER) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, object->data.name);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)object_bytes(object), object->before);
    } else {
        send_levels(object, object->before);
    }
}

/* Reads the attached layer, whose numbers start at `first`. OpenGL ES gives all four channels, and
 * every kind of float as a whole one. */
static void read_layer(const verify_object *object, level_place place, size_t first)
{
    const size_t texels = place.size[0] * place.size[1], channels = object->format->channels;
    const verify_type type = verify_is_normalised(object->type) ? object->type : VERIFY_FLOAT;
    char *read = calloc(1, verify_bytes(type, 4 * texels));
    if (!read)
        return;
    glReadPixels(0, 0, (GLsizei)place.size[0], (GLsizei)place.size[1], GL_RGBA, pixel_types[type],
                 read);
    for (size_t i = 0; i < texels && type == object->type; i++)
        memcpy((char *)object->after + verify_bytes(type, first + i * channels),
               read + verify_bytes(type, 4 * i), verify_bytes(type, channels));
    for (size_t i = 0; i < texels * channels && type != object->type; i++)
        verify_store(object->after, object->type, first + i,
                     verify_load(read, type, i / channels * 4 + i % channels));
    free(read);
}

static void get_level(const verify_object *object, int level)
{
    glGetTexImage(
        object->target, level, pixel_formats[object->format->channels], pixel_types[object->type],
        (char *)object->after + verify_bytes(object->type, place_of(object, level).first));
}

/* OpenGL ES reads only what it can draw to. The library cannot have changed any other texture. */
static void download_through_framebuffers(const verify_object *object)
{
    /* A level above the base can be attached only in a complete chain. */
    glTexParameteri(object->target, GL_TEXTURE_MAX_LEVEL, object->levels - 1);
    for (int level = 0; level < object->levels; level++) {
        const level_place place = place_of(object, level);
        const size_t count = place.count / place.size[2];
        for (size_t layer = 0; layer < place.size[2]; layer++) {
            const size_t first = place.first + layer * count,
                         skip = verify_bytes(object->type, first);
            const GLuint framebuffer = attach(object, level, layer);
            if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
                read_layer(object, place, first);
            else if (!is_es())
                get_level(object, level);
            else
                memcpy((char *)object->after + skip, (char *)object->before + skip,
                       verify_bytes(object->type, count));
            glDeleteFramebuffers(1, &framebuffer);
        }
    }
    glTexParameteri(object->target, GL_TEXTURE_MAX_LEVEL, DEFAULT_MAX_LEVEL);
}

/* No barrier comes first: the library owes its caller that. */
void verify_object_download(const verify_object *object)
{
    if (object->data.storage == TEXFFT_BUFFER) {
        glBindBuffer(GL_COPY_READ_BUFFER, object->data.name);
        const void *contents = glMapBufferRange(GL_COPY_READ_BUFFER, 0,
                                                (GLsizeiptr)object_bytes(object), GL_MAP_READ_BIT);
        if (contents)
            memcpy(object->after, contents, object_bytes(object));
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    } else if (object->data.storage == TEXFFT_TEXTURE) {
        glBindTexture(object->target, object->data.name);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        /* glGetTexImage may answer from a copy on the host, and hide a level that the GPU lost. */
        if (is_es() || object->levels > 1)
            download_through_framebuffers(object);
        else
            get_level(object, 0);
    }
}
