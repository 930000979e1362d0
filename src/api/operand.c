/* Compares host arrays, buffers and textures with what the plan was made for. */
#include "api/operand.h"

#include "base/error.h"
#include "gl/probe.h"
#include "gl/texture.h"
#include "math/integer.h"

/* Data does not say which kind of texture it names. */
static texfft_storage family_of(texfft_storage storage)
{
    return storage == TEXFFT_TEXTURE_ARRAY || storage == TEXFFT_TEXTURE_3D ? TEXFFT_TEXTURE
                                                                           : storage;
}

static const char *storage_name(texfft_storage storage)
{
    static const char *const names[] = {"host memory", "a buffer", "a texture"};
    return (unsigned)storage <= TEXFFT_TEXTURE_3D ? names[family_of(storage)]
                                                  : "of no known storage";
}

static texfft_status check_size(const tf_endpoint *endpoint, size_t bytes)
{
    if (bytes < endpoint->bytes)
        return TF_INVALID("the %s is too small: it has %zu bytes, but the plan needs %zu",
                          tf_role_name(endpoint->role), bytes, endpoint->bytes);
    return TEXFFT_OK;
}

static GLint64 buffer_value(const tf_device *device, GLuint buffer, GLenum name)
{
    const tf_gl *gl = &device->gl;
    GLint64 value = 0;
    if (device->driver.direct_access) {
        gl->GetNamedBufferParameteri64v(buffer, name, &value);
        return value;
    }
    GLint previous = 0;
    gl->GetIntegerv(GL_COPY_READ_BUFFER, &previous);
    gl->BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl->GetBufferParameteri64v(GL_COPY_READ_BUFFER, name, &value);
    gl->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)previous);
    return value;
}

static texfft_status check_buffer(const tf_device *device, const tf_endpoint *endpoint,
                                  GLuint buffer)
{
    const char *name = tf_role_name(endpoint->role);
    if (!device->gl.IsBuffer(buffer))
        return TF_INVALID("the %s, %u, is not a buffer of the current OpenGL context", name,
                          buffer);
    TF_TRY(check_size(endpoint, (size_t)buffer_value(device, buffer, GL_BUFFER_SIZE)));
    if (!device->web && buffer_value(device, buffer, GL_BUFFER_MAPPED) &&
        !(buffer_value(device, buffer, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
        return TF_INVALID("the %s buffer is mapped, and not persistently", name);
    return TEXFFT_OK;
}

typedef struct level_facts {
    GLint size[3], internal, red_bits;
} level_facts;

/* False unless the texture is of that kind. Before OpenGL 4.5 the only way to tell is to bind it,
 * which raises an error for any other kind. */
static bool examine_level(const tf_device *device, const tf_texture_kind *kind, GLuint texture,
                          int level, level_facts *facts)
{
    const tf_gl *gl = &device->gl;
    *facts = (level_facts){0};
    if (!gl->IsTexture(texture))
        return false;
    if (device->driver.direct_access && !device->driver.compatibility) {
        GLint target = 0;
        gl->GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
        if ((GLenum)target != kind->target)
            return false;
    }
    GLint previous = 0;
    GLint bound = 0;
    gl->GetIntegerv(kind->binding, &previous);
    gl->BindTexture(kind->target, texture);
    gl->GetIntegerv(kind->binding, &bound);
    if (device->texture_queries) {
        gl->GetTexLevelParameteriv(kind->target, level, GL_TEXTURE_WIDTH, &facts->size[0]);
        gl->GetTexLevelParameteriv(kind->target, level, GL_TEXTURE_HEIGHT, &facts->size[1]);
        gl->GetTexLevelParameteriv(kind->target, level, GL_TEXTURE_DEPTH, &facts->size[2]);
        gl->GetTexLevelParameteriv(kind->target, level, GL_TEXTURE_INTERNAL_FORMAT,
                                   &facts->internal);
        gl->GetTexLevelParameteriv(kind->target, level, GL_TEXTURE_RED_SIZE, &facts->red_bits);
    }
    gl->BindTexture(kind->target, (GLuint)previous);
    return (GLuint)bound == texture;
}

/* OpenGL ES 3.0 tells only whether a level is large enough, so its size counts as just that. */
static texfft_status probe_level(const tf_device *device, const tf_endpoint *endpoint,
                                 GLuint texture, level_facts *facts)
{
    const tf_array *array = &endpoint->array;
    const tf_probe probe = tf_texture_probe(device, array, texture);
    const size_t size[] = {tf_array_right(array), tf_array_bottom(array), tf_array_back(array)};
    if (!probe.fits)
        return TF_INVALID("the %s texture is too small: the plan needs %zux%zux%zu at level %d",
                          tf_role_name(endpoint->role), size[0], size[1], size[2], array->level);
    if (probe.exists)
        *facts = (level_facts){{(GLint)size[0], (GLint)size[1], (GLint)size[2]},
                               (GLint)probe.internal,
                               probe.internal == GL_RGB8 || probe.internal == GL_SRGB8 ? 8 : 0};
    return TEXFFT_OK;
}

static bool has_format(const tf_endpoint *endpoint, const level_facts *facts)
{
    const tf_array *array = &endpoint->array;
    const tf_format *format = tf_format_find(array->format);
    const GLenum internal = (GLenum)facts->internal;
    if (internal == format->internal)
        return true;
    /* Pictures are often loaded with three channels, or with no size in their format. */
    const bool srgb = array->format == TEXFFT_SRGB8_ALPHA8;
    const bool three_channels = srgb ? internal == GL_SRGB8 || internal == GL_SRGB
                                     : internal == GL_RGB8 || internal == GL_RGB;
    const bool alpha_unused = array->batch < array->per_texel;
    return endpoint->role != TF_OUTPUT && format->type == GL_UNSIGNED_BYTE &&
           facts->red_bits == 8 &&
           ((!srgb && internal == tf_format_layout(format)) ||
            (three_channels && format->channels == 4 && alpha_unused));
}

static texfft_status check_texture(const tf_device *device, const tf_endpoint *endpoint,
                                   GLuint texture)
{
    const char *name = tf_role_name(endpoint->role);
    const tf_array *array = &endpoint->array;
    const tf_texture_kind *kind = tf_texture_kind_of(array);
    level_facts facts;
    if (!examine_level(device, kind, texture, array->level, &facts))
        return TF_INVALID("the %s, %u, is not %s of the current OpenGL context", name, texture,
                          kind->name);
    if (!device->texture_queries)
        TF_TRY(probe_level(device, endpoint, texture, &facts));
    if (facts.size[0] == 0)
        return TF_INVALID("the %s texture has no level %d", name, array->level);
    if ((size_t)facts.size[0] < tf_array_right(array) ||
        (size_t)facts.size[1] < tf_array_bottom(array))
        return TF_INVALID(
            "the %s texture is too small: level %d is %dx%d, but the plan needs %zux%zu", name,
            array->level, facts.size[0], facts.size[1], tf_array_right(array),
            tf_array_bottom(array));
    if (tf_has_layers(array) && (size_t)facts.size[2] < tf_array_back(array))
        return TF_INVALID(
            "the %s texture is too small: level %d has %d layers, but the plan needs %zu", name,
            array->level, facts.size[2], tf_array_back(array));
    if (!has_format(endpoint, &facts))
        return TF_INVALID("the %s texture's internal format is %s, but %s.format is %s", name,
                          tf_format_gl_name((GLenum)facts.internal), name,
                          tf_format_find(array->format)->gl_name);
    return TEXFFT_OK;
}

texfft_status tf_operand_check(const tf_device *device, const tf_endpoint *endpoint,
                               texfft_data data)
{
    const char *name = tf_role_name(endpoint->role);
    if (family_of(data.storage) != family_of(endpoint->storage))
        return TF_INVALID("the %s is %s, but the plan's %s.storage is %s", name,
                          storage_name(data.storage), name, storage_name(endpoint->storage));
    if (data.storage == TEXFFT_HOST && !data.pointer)
        return TF_INVALID("the %s is null", name);
    if (data.storage == TEXFFT_HOST)
        return check_size(endpoint, data.bytes);

    const texfft_status status = data.storage == TEXFFT_BUFFER
                                     ? check_buffer(device, endpoint, data.name)
                                     : check_texture(device, endpoint, data.name);
    /* A lost context knows no objects, so it is found here at no cost to a call that succeeds. */
    if (status != TEXFFT_OK)
        TF_TRY(tf_device_check_reset(device));
    return status;
}

bool tf_operands_overlap(const tf_endpoint *a, texfft_data a_data, const tf_endpoint *b,
                         texfft_data b_data)
{
    const bool host = a->storage == TEXFFT_HOST;
    if (a->storage != b->storage || (!host && a_data.name != b_data.name))
        return false;
    if (tf_is_texture(&a->array))
        return tf_arrays_share_texels(&a->array, &b->array);
    const uintptr_t a_base = host ? (uintptr_t)a_data.pointer : 0;
    const uintptr_t b_base = host ? (uintptr_t)b_data.pointer : 0;
    return a_base + a->array.offset * a->value_bytes < b_base + b->bytes &&
           b_base + b->array.offset * b->value_bytes < a_base + a->bytes;
}

static bool is_next_mipmap(const tf_array *array, const level_facts *above, const level_facts *next)
{
    const int halved_axes = array->storage == TEXFFT_TEXTURE_3D ? 3 : 2;
    bool is = next->internal == above->internal;
    for (int i = 0; i < 3; i++)
        is &= next->size[i] ==
              (i < halved_axes ? (GLint)tf_max((size_t)above->size[i] / 2, 1) : above->size[i]);
    return is;
}

texfft_status tf_operands_check_levels(const tf_device *device, const tf_endpoint *a,
                                       texfft_data a_data, const tf_endpoint *b, texfft_data b_data)
{
    if (!tf_is_texture(&a->array) || a->storage != b->storage || a_data.name != b_data.name ||
        a->array.level >= b->array.level || !device->texture_queries)
        return TEXFFT_OK;
    const tf_texture_kind *kind = tf_texture_kind_of(&a->array);
    level_facts above;
    examine_level(device, kind, a_data.name, a->array.level, &above);
    for (int level = a->array.level + 1; level <= b->array.level; level++) {
        level_facts next;
        examine_level(device, kind, a_data.name, level, &next);
        if (!is_next_mipmap(&a->array, &above, &next))
            return TF_INVALID("the %s and the %s are two levels of one texture, but its level %d "
                              "is not the mipmap of level %d",
                              tf_role_name(a->role), tf_role_name(b->role), level, level - 1);
        above = next;
    }
    return TEXFFT_OK;
}
