/* Compares host arrays, buffers and textures with what the plan was made for. */
#include "api/operand.h"

#include "base/error.h"
#include "gl/storage.h"

static const char *storage_name(texfft_storage storage)
{
    static const char *const names[] = {"host memory", "a buffer", "a texture"};
    return (unsigned)storage <= TEXFFT_TEXTURE ? names[storage] : "of no known storage";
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
    if (buffer_value(device, buffer, GL_BUFFER_MAPPED) &&
        !(buffer_value(device, buffer, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
        return TF_INVALID("the %s buffer is mapped, and not persistently", name);
    return TEXFFT_OK;
}

typedef struct texture_facts {
    GLint width, height, internal, red_bits, base_level;
} texture_facts;

/* False unless it is a GL_TEXTURE_2D. Before OpenGL 4.5 the only way to tell is to bind it, which
 * raises an error for any other kind. */
static bool examine_texture(const tf_device *device, GLuint texture, texture_facts *facts)
{
    const tf_gl *gl = &device->gl;
    if (!gl->IsTexture(texture))
        return false;
    if (device->driver.direct_access && !device->driver.compatibility) {
        GLint target = 0;
        gl->GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
        if (target != GL_TEXTURE_2D)
            return false;
    }
    GLint previous = 0;
    GLint bound = 0;
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &previous);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &facts->width);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &facts->height);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &facts->internal);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE, &facts->red_bits);
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &facts->base_level);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)previous);
    return (GLuint)bound == texture;
}

static bool has_format(const tf_array *array, const texture_facts *facts)
{
    const tf_format *format = tf_format_find(array->format);
    const GLenum internal = (GLenum)facts->internal;
    if (internal == format->internal)
        return true;
    /* Pictures are often loaded with three channels, or with no size in their format. */
    const bool bytes = array->format >= TEXFFT_R8 && array->format <= TEXFFT_RGBA8;
    const bool three_channels = internal == GL_RGB8 || internal == GL_RGB;
    const bool alpha_unused = array->batch < array->per_texel;
    return bytes && facts->red_bits == 8 &&
           (internal == tf_format_layout(format) ||
            (three_channels && format->channels == 4 && alpha_unused));
}

static texfft_status check_texture(const tf_device *device, const tf_endpoint *endpoint,
                                   GLuint texture)
{
    const char *name = tf_role_name(endpoint->role);
    const tf_array *array = &endpoint->array;
    texture_facts facts = {0};
    if (!examine_texture(device, texture, &facts))
        return TF_INVALID("the %s, %u, is not a 2D texture of the current OpenGL context", name,
                          texture);
    if ((size_t)facts.width < tf_array_right(array) ||
        (size_t)facts.height < tf_array_bottom(array))
        return TF_INVALID("the %s texture is too small: it is %dx%d, but the plan needs %zux%zu",
                          name, facts.width, facts.height, tf_array_right(array),
                          tf_array_bottom(array));
    if (!has_format(array, &facts))
        return TF_INVALID("the %s texture has internal format 0x%04x, but %s.format is %s", name,
                          (unsigned)facts.internal, name, tf_format_find(array->format)->gl_name);
    if (facts.base_level != 0)
        return TF_INVALID("the %s texture has base level %d, which hides level 0", name,
                          facts.base_level);
    return TEXFFT_OK;
}

texfft_status tf_operand_check(const tf_device *device, const tf_endpoint *endpoint,
                               texfft_data data)
{
    const char *name = tf_role_name(endpoint->role);
    if (data.storage != endpoint->storage)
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
    if (a->storage == TEXFFT_TEXTURE)
        return true;
    const uintptr_t a_base = host ? (uintptr_t)a_data.pointer : 0;
    const uintptr_t b_base = host ? (uintptr_t)b_data.pointer : 0;
    return a_base + a->array.offset * a->value_bytes < b_base + b->bytes &&
           b_base + b->array.offset * b->value_bytes < a_base + a->bytes;
}

GLint tf_texture_swap_filter(const tf_gl *gl, GLuint texture, GLint filter)
{
    GLint previous_texture = 0;
    GLint previous_filter = 0;
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &previous_texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &previous_filter);
    if (filter != previous_filter)
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)previous_texture);
    return previous_filter;
}
