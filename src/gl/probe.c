/* A framebuffer tells the format of its attachment, and an upload of no texels fails only if its
 * place lies outside the texture. */
#include "gl/probe.h"

#include "gl/state.h"
#include "math/integer.h"

typedef struct channels {
    GLint bits[4];
    GLint type, encoding;
} channels;

static const struct {
    GLenum internal;
    int channels, red_bits;
    GLenum type; /* Of an upload. */
    bool srgb;
} formats[] = {
    {GL_R8, 1, 8, GL_UNSIGNED_BYTE, false},
    {GL_RG8, 2, 8, GL_UNSIGNED_BYTE, false},
    {GL_RGB8, 3, 8, GL_UNSIGNED_BYTE, false},
    {GL_RGBA8, 4, 8, GL_UNSIGNED_BYTE, false},
    {GL_SRGB8, 3, 8, GL_UNSIGNED_BYTE, true},
    {GL_SRGB8_ALPHA8, 4, 8, GL_UNSIGNED_BYTE, true},
    {GL_RGB10_A2, 4, 10, GL_UNSIGNED_INT_2_10_10_10_REV, false},
    {GL_R16, 1, 16, GL_UNSIGNED_SHORT, false},
    {GL_RG16, 2, 16, GL_UNSIGNED_SHORT, false},
    {GL_RGBA16, 4, 16, GL_UNSIGNED_SHORT, false},
    {GL_R11F_G11F_B10F, 3, 11, GL_FLOAT, false},
    {GL_R16F, 1, 16, GL_FLOAT, false},
    {GL_RG16F, 2, 16, GL_FLOAT, false},
    {GL_RGB16F, 3, 16, GL_FLOAT, false},
    {GL_RGBA16F, 4, 16, GL_FLOAT, false},
    {GL_R32F, 1, 32, GL_FLOAT, false},
    {GL_RG32F, 2, 32, GL_FLOAT, false},
    {GL_RGB32F, 3, 32, GL_FLOAT, false},
    {GL_RGBA32F, 4, 32, GL_FLOAT, false},
};

static GLint attachment_value(const tf_gl *gl, GLenum name)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name,
                                            &value);
    return value;
}

static channels read_channels(const tf_device *device, const tf_array *array, GLuint texture)
{
    const tf_gl *gl = &device->gl;
    GLint hosts = 0;
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &hosts);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, device->probe_framebuffer);
    if (tf_has_layers(array))
        gl->FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture,
                                    array->level, 0);
    else
        gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                                 array->level);
    channels found = {.bits = {attachment_value(gl, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE)}};
    if (found.bits[0] > 0) {
        for (GLenum i = 1; i < 4; i++)
            found.bits[i] = attachment_value(gl, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i);
        found.type = attachment_value(gl, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
        found.encoding = attachment_value(gl, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING);
    }
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)hosts);
    return found;
}

static bool matches(size_t row, const channels *found)
{
    const int count = 1 + (found->bits[1] > 0) + (found->bits[2] > 0) + (found->bits[3] > 0);
    return formats[row].channels == count && formats[row].red_bits == found->bits[0] &&
           found->type == (formats[row].type == GL_FLOAT ? GL_FLOAT : GL_UNSIGNED_NORMALIZED) &&
           formats[row].srgb == (found->encoding == GL_SRGB);
}

static bool reaches(const tf_device *device, const tf_array *array, GLuint texture, size_t row)
{
    const tf_gl *gl = &device->gl;
    const tf_texture_kind *kind = tf_texture_kind_of(array);
    const GLenum layout = tf_format_layout(&(tf_format){.channels = formats[row].channels});
    const GLint x = (GLint)tf_array_right(array);
    const GLint y = (GLint)tf_array_bottom(array);
    static const float nothing[4];
    tf_state host;
    tf_state_enter(device, TF_STATE_TRANSFER, &host);
    GLint previous = 0;
    gl->GetIntegerv(kind->binding, &previous);
    gl->BindTexture(kind->target, texture);
    tf_device_forget_errors(device);
    if (tf_has_layers(array))
        gl->TexSubImage3D(kind->target, array->level, x, y, (GLint)tf_array_back(array), 0, 0, 0,
                          layout, formats[row].type, nothing);
    else
        gl->TexSubImage2D(kind->target, array->level, x, y, 0, 0, layout, formats[row].type,
                          nothing);
    const bool inside = gl->GetError() != GL_INVALID_VALUE;
    gl->BindTexture(kind->target, (GLuint)previous);
    tf_state_leave(&host);
    return inside;
}

tf_probe tf_texture_probe(const tf_device *device, const tf_array *array, GLuint texture)
{
    const channels found = read_channels(device, array, texture);
    for (size_t row = 0; row < TF_COUNT(formats); row++)
        if (matches(row, &found))
            return (tf_probe){true, formats[row].internal, reaches(device, array, texture, row)};
    return (tf_probe){.exists = found.bits[0] > 0, .fits = true};
}
