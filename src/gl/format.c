/* The table of texture formats. */
#include "gl/format.h"

#include "math/integer.h"

#include "storable.glsl.h"

static const tf_format formats[] = {
    [TEXFFT_R8] = {"GL_R8", "r8", GL_R8, 1, {0}},
    [TEXFFT_RG8] = {"GL_RG8", "rg8", GL_RG8, 2, {0}},
    [TEXFFT_RGBA8] = {"GL_RGBA8", "rgba8", GL_RGBA8, 4, {0}},
    [TEXFFT_R16] = {"GL_R16", "r16", GL_R16, 1, {0}},
    [TEXFFT_RG16] = {"GL_RG16", "rg16", GL_RG16, 2, {0}},
    [TEXFFT_RGBA16] = {"GL_RGBA16", "rgba16", GL_RGBA16, 4, {0}},
    [TEXFFT_R16F] = {"GL_R16F", "r16f", GL_R16F, 1, {10, 10, 10, 10}},
    [TEXFFT_RG16F] = {"GL_RG16F", "rg16f", GL_RG16F, 2, {10, 10, 10, 10}},
    [TEXFFT_RGBA16F] = {"GL_RGBA16F", "rgba16f", GL_RGBA16F, 4, {10, 10, 10, 10}},
    [TEXFFT_R32F] = {"GL_R32F", "r32f", GL_R32F, 1, {0}},
    [TEXFFT_RG32F] = {"GL_RG32F", "rg32f", GL_RG32F, 2, {0}},
    [TEXFFT_RGBA32F] = {"GL_RGBA32F", "rgba32f", GL_RGBA32F, 4, {0}},
    [TEXFFT_R11F_G11F_B10F] =
        {"GL_R11F_G11F_B10F", "r11f_g11f_b10f", GL_R11F_G11F_B10F, 3, {6, 6, 5, 5}},
    [TEXFFT_SRGB8_ALPHA8] = {"GL_SRGB8_ALPHA8", NULL, GL_SRGB8_ALPHA8, 4, {0}},
    [TEXFFT_RGB10_A2] = {"GL_RGB10_A2", "rgb10_a2", GL_RGB10_A2, 4, {0}},
    [TEXFFT_RGB16F] = {"GL_RGB16F", NULL, GL_RGB16F, 3, {10, 10, 10, 10}},
    [TEXFFT_RGB32F] = {"GL_RGB32F", NULL, GL_RGB32F, 3, {0}},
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
