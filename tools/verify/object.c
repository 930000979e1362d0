/* Creates, fills and reads storage with plain OpenGL 3.3 calls. */
#include "verify/object.h"

#include "base/error.h"
#include "math/integer.h"

#include "common/opengl.h"
#include <stdlib.h>
#include <string.h>

enum { GUARD_NUMBERS = 64, GUARD_TEXELS = 2 };

static const GLenum pixel_formats[] = {0, GL_RED, GL_RG, GL_RGB, GL_RGBA};
static const GLenum pixel_types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_FLOAT};

static size_t object_bytes(const verify_object *object)
{
    return object->count * verify_type_bytes(object->type);
}

static void create_texture(verify_object *object, const texfft_plan_desc *desc, verify_role role,
                           verify_role tenant, size_t largest_side)
{
    size_t size[2], other[2];
    verify_texture_size(desc, role, size);
    verify_texture_size(desc, tenant, other);
    for (int i = 0; i < 2; i++) {
        size[i] = tf_max(size[i], other[i]);
        size[i] = tf_max(size[i], tf_min(size[i] + GUARD_TEXELS, largest_side));
    }
    object->width = size[0];
    object->height = size[1];
    object->format =
        verify_format_of(verify_layout(desc, role)->format, verify_shape(desc, role).real);
    object->type = object->format->type;
    object->count = object->width * object->height * object->format->channels;

    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)object->format->internal, (GLsizei)object->width,
                 (GLsizei)object->height, 0, pixel_formats[object->format->channels],
                 pixel_types[object->type], NULL);
    object->data = texfft_texture(name);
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
                                   verify_role role, const texfft_limits *limits)
{
    const texfft_storage storage = verify_layout(desc, role)->storage;
    const bool shared = role == VERIFY_OUTPUT && desc->flags & TEXFFT_PLAN_IN_PLACE;
    const verify_role tenant = shared ? VERIFY_INPUT : role;
    const verify_map own = verify_map_of(desc, role, 0), other = verify_map_of(desc, tenant, 0);
    const size_t span = tf_max(verify_map_span(&own), verify_map_span(&other));
    *object = (verify_object){
        .type = desc->precision == TEXFFT_DOUBLE ? VERIFY_DOUBLE : VERIFY_FLOAT,
        .lead = storage == TEXFFT_HOST ? GUARD_NUMBERS : 0,
    };
    /* A buffer that is only read has no room to spare, so that binding past its end is an error. */
    const bool exact = storage == TEXFFT_BUFFER && role != VERIFY_OUTPUT;
    object->count = object->lead + span + (exact ? 0 : GUARD_NUMBERS);
    if (storage == TEXFFT_TEXTURE)
        create_texture(object, desc, role, tenant, limits->texture_side);
    else if (storage == TEXFFT_BUFFER)
        create_buffer(object);

    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        return TF_FAIL(error == GL_OUT_OF_MEMORY ? TEXFFT_ERROR_OUT_OF_MEMORY : TEXFFT_ERROR_DRIVER,
                       "creating an operand gave OpenGL error 0x%04x", error);
    const size_t number_bytes = verify_type_bytes(object->type);
    object->before = calloc(object->count, number_bytes);
    object->after = calloc(object->count, number_bytes);
    if (!object->before || !object->after)
        return TF_OUT_OF_MEMORY();
    if (storage == TEXFFT_HOST)
        object->data =
            texfft_host((char *)object->after + object->lead * number_bytes, span * number_bytes);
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
    verify_map map = verify_map_of(desc, role, object->width);
    map.first += object->lead;
    return map;
}

void verify_object_upload(const verify_object *object)
{
    if (object->data.storage == TEXFFT_HOST) {
        memcpy(object->after, object->before, object_bytes(object));
    } else if (object->data.storage == TEXFFT_BUFFER) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, object->data.name);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)object_bytes(object), object->before);
    } else {
        glBindTexture(GL_TEXTURE_2D, object->data.name);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)object->width, (GLsizei)object->height,
                        pixel_formats[object->format->channels], pixel_types[object->type],
                        object->before);
    }
}

/* No barrier comes first: the library owes its caller that. */
void verify_object_download(const verify_object *object)
{
    if (object->data.storage == TEXFFT_BUFFER) {
        glBindBuffer(GL_COPY_READ_BUFFER, object->data.name);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)object_bytes(object), object->after);
    } else if (object->data.storage == TEXFFT_TEXTURE) {
        glBindTexture(GL_TEXTURE_2D, object->data.name);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glGetTexImage(GL_TEXTURE_2D, 0, pixel_formats[object->format->channels],
                      pixel_types[object->type], object->after);
    }
}
