/* The table of texture formats. */
#include "gl/format.h"

#include "math/integer.h"

#include "storable.glsl.h"

static const tf_format formats[] = {
    [TEXFFT_R8] = {"GL_R8", "r8", GL_R8, GL_UNSIGNED_BYTE, 1, {0}},
    [TEXFFT_RG8] = {"GL_RG8", "rg8", GL_RG8, GL_UNSIGNED_BYTE, 2, {0}},
    [TEXFFT_RGBA8] = {"GL_RGBA8", "rgba8", GL_RGBA8, GL_UNSIGNED_BYTE, 4, {0}},
    [TEXFFT_R16] = {"GL_R16", "r16", GL_R16, GL_UNSIGNED_SHORT, 1, {0}},
    [TEXFFT_RG16] = {"GL_RG16", "rg16", GL_RG16, GL_UNSIGNED_SHORT, 2, {0}},
    [TEXFFT_RGBA16] = {"GL_RGBA16", "rgba16", GL_RGBA16, GL_UNSIGNED_SHORT, 4, {0}},
    [TEXFFT_R16F] = {"GL_R16F", "r16f", GL_R16F, GL_FLOAT, 1, {10, 10, 10, 10}},
    [TEXFFT_RG16F] = {"GL_RG16F", "rg16f", GL_RG16F, GL_FLOAT, 2, {10, 10, 10, 10}},
    [TEXFFT_RGBA16F] = {"GL_RGBA16F", "rgba16f", GL_RGBA16F, GL_FLOAT, 4, {10, 10, 10, 10}},
    [TEXFFT_R32F] = {"GL_R32F", "r32f", GL_R32F, GL_FLOAT, 1, {0}},
    [TEXFFT_RG32F] = {"GL_RG32F", "rg32f", GL_RG32F, GL_FLOAT, 2, {0}},
    [TEXFFT_RGBA32F] = {"GL_RGBA32F", "rgba32f", GL_RGBA32F, GL_FLOAT, 4, {0}},
    [TEXFFT_R11F_G11F_B10F] =
        {"GL_R11F_G11F_B10F", "r11f_g11f_b10f", GL_R11F_G11F_B10F, GL_FLOAT, 3, {6, 6, 5, 5}},
    [TEXFFT_SRGB8_ALPHA8] = {"GL_SRGB8_ALPHA8", NULL, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE, 4, {0}},
    [TEXFFT_RGB10_A2] =
        {"GL_RGB10_A2", "rgb10_a2", GL_RGB10_A2, GL_UNSIGNED_INT_2_10_10_10_REV, 4, {0}},
    [TEXFFT_RGB16F] = {"GL_RGB16F", NULL, GL_RGB16F, GL_FLOAT, 3, {10, 10, 10, 10}},
    [TEXFFT_RGB32F] = {"GL_RGB32F", NULL, GL_RGB32F, GL_FLOAT, 3, {0}},
};

const tf_format *tf_format_find(texfft_format format)
{
    return format != TEXFFT_FORMAT_DEFAULT && (size_t)format < TF_COUNT(formats) ? &formats[format]
                                                                                 : NULL;
}

GLenum tf_format_layout(const tf_format *format)
{
    static const GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    return layouts[format->channels - 1];
}

void tf_format_add_storable(tf_text *source, texfft_format format)
{
    const tf_format *found = tf_format_find(format);
    if (!found || found->fraction_bits[0] == 0) {
        tf_text_add(source, "vec4 storable(vec4 texel) { return texel; }\n");
        return;
    }
    const int *bits = found->fraction_bits;
    tf_text_printf(source, "#define FRACTION_BITS uvec4(%d, %d, %d, %d)\n", bits[0], bits[1],
                   bits[2], bits[3]);
    tf_text_add(source, embedded_storable_glsl);
}

/* Those that a renderer may pass by mistake. */
static const struct {
    GLenum internal;
    const char *gl_name;
} foreign_formats[] = {
    /* clang-format off */
    {0x1903, "GL_RED"}, {0x8227, "GL_RG"}, {0x1907, "GL_RGB"}, {0x1908, "GL_RGBA"},
    {0x1906, "GL_ALPHA"}, {0x1909, "GL_LUMINANCE"}, {0x190a, "GL_LUMINANCE_ALPHA"},
    {0x803c, "GL_ALPHA8"}, {0x8040, "GL_LUMINANCE8"}, {0x8045, "GL_LUMINANCE8_ALPHA8"},
    {0x8c40, "GL_SRGB"}, {0x8c42, "GL_SRGB_ALPHA"}, {0x8c41, "GL_SRGB8"}, {0x2a10, "GL_R3_G3_B2"},
    {0x804f, "GL_RGB4"}, {0x8050, "GL_RGB5"}, {0x8d62, "GL_RGB565"}, {0x8051, "GL_RGB8"},
    {0x8052, "GL_RGB10"}, {0x8053, "GL_RGB12"}, {0x8054, "GL_RGB16"}, {0x8055, "GL_RGBA2"},
    {0x8056, "GL_RGBA4"}, {0x8057, "GL_RGB5_A1"}, {0x805a, "GL_RGBA12"}, {0x8c3d, "GL_RGB9_E5"},
    {0x906f, "GL_RGB10_A2UI"}, {0x8f94, "GL_R8_SNORM"}, {0x8f98, "GL_R16_SNORM"},
    {0x8231, "GL_R8I"}, {0x8232, "GL_R8UI"}, {0x8233, "GL_R16I"}, {0x8234, "GL_R16UI"},
    {0x8235, "GL_R32I"}, {0x8236, "GL_R32UI"}, {0x8f95, "GL_RG8_SNORM"}, {0x8f99, "GL_RG16_SNORM"},
    {0x8237, "GL_RG8I"}, {0x8238, "GL_RG8UI"}, {0x8239, "GL_RG16I"}, {0x823a, "GL_RG16UI"},
    {0x823b, "GL_RG32I"}, {0x823c, "GL_RG32UI"}, {0x8f96, "GL_RGB8_SNORM"},
    {0x8f9a, "GL_RGB16_SNORM"}, {0x8d8f, "GL_RGB8I"}, {0x8d7d, "GL_RGB8UI"}, {0x8d89, "GL_RGB16I"},
    {0x8d77, "GL_RGB16UI"}, {0x8d83, "GL_RGB32I"}, {0x8d71, "GL_RGB32UI"},
    {0x8f97, "GL_RGBA8_SNORM"}, {0x8f9b, "GL_RGBA16_SNORM"}, {0x8d8e, "GL_RGBA8I"},
    {0x8d7c, "GL_RGBA8UI"}, {0x8d88, "GL_RGBA16I"}, {0x8d76, "GL_RGBA16UI"}, {0x8d82, "GL_RGBA32I"},
    {0x8d70, "GL_RGBA32UI"}, {0x1902, "GL_DEPTH_COMPONENT"}, {0x81a5, "GL_DEPTH_COMPONENT16"},
    {0x81a6, "GL_DEPTH_COMPONENT24"}, {0x81a7, "GL_DEPTH_COMPONENT32"},
    {0x8cac, "GL_DEPTH_COMPONENT32F"}, {0x84f9, "GL_DEPTH_STENCIL"},
    {0x88f0, "GL_DEPTH24_STENCIL8"}, {0x8cad, "GL_DEPTH32F_STENCIL8"},
    {0x8d48, "GL_STENCIL_INDEX8"}, {0x8dbb, "GL_COMPRESSED_RED_RGTC1"},
    {0x8dbd, "GL_COMPRESSED_RG_RGTC2"}, {0x8e8c, "GL_COMPRESSED_RGBA_BPTC_UNORM"},
    {0x8e8d, "GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM"},
    {0x8e8e, "GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT"},
    {0x8e8f, "GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT"}, {0x9274, "GL_COMPRESSED_RGB8_ETC2"},
    {0x9278, "GL_COMPRESSED_RGBA8_ETC2_EAC"}, {0x83f0, "GL_COMPRESSED_RGB_S3TC_DXT1_EXT"},
    {0x83f1, "GL_COMPRESSED_RGBA_S3TC_DXT1_EXT"}, {0x83f2, "GL_COMPRESSED_RGBA_S3TC_DXT3_EXT"},
    {0x83f3, "GL_COMPRESSED_RGBA_S3TC_DXT5_EXT"},
    /* clang-format on */
};

const char *tf_format_gl_name(GLenum internal)
{
    for (size_t i = TEXFFT_FORMAT_DEFAULT + 1; i < TF_COUNT(formats); i++)
        if (formats[i].internal == internal)
            return formats[i].gl_name;
    for (size_t i = 0; i < TF_COUNT(foreign_formats); i++)
        if (foreign_formats[i].internal == internal)
            return foreign_formats[i].gl_name;
    return "a compressed or legacy one";
}
