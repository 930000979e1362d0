/* Converts between doubles and stored numbers on the CPU, so that no driver has a say in it. */
#include "verify/number.h"

#include "common/opengl.h"
#include <math.h>

static const verify_format formats[] = {
    [TEXFFT_R8] = {"r8", GL_R8, VERIFY_UNORM8, 1},
    [TEXFFT_RG8] = {"rg8", GL_RG8, VERIFY_UNORM8, 2},
    [TEXFFT_RGBA8] = {"rgba8", GL_RGBA8, VERIFY_UNORM8, 4},
    [TEXFFT_R16] = {"r16", GL_R16, VERIFY_UNORM16, 1},
    [TEXFFT_RG16] = {"rg16", GL_RG16, VERIFY_UNORM16, 2},
    [TEXFFT_RGBA16] = {"rgba16", GL_RGBA16, VERIFY_UNORM16, 4},
    [TEXFFT_R16F] = {"r16f", GL_R16F, VERIFY_HALF, 1},
    [TEXFFT_RG16F] = {"rg16f", GL_RG16F, VERIFY_HALF, 2},
    [TEXFFT_RGBA16F] = {"rgba16f", GL_RGBA16F, VERIFY_HALF, 4},
    [TEXFFT_R32F] = {"r32f", GL_R32F, VERIFY_FLOAT, 1},
    [TEXFFT_RG32F] = {"rg32f", GL_RG32F, VERIFY_FLOAT, 2},
    [TEXFFT_RGBA32F] = {"rgba32f", GL_RGBA32F, VERIFY_FLOAT, 4},
};

const verify_format *verify_format_of(texfft_format format, bool real)
{
    if (format == TEXFFT_FORMAT_DEFAULT)
        format = real ? TEXFFT_R32F : TEXFFT_RG32F;
    return &formats[format];
}

size_t verify_type_bytes(verify_type type)
{
    static const size_t bytes[] = {1, 2, 2, 4, 8};
    return bytes[type];
}

/* A half is a sign, 5 bits of exponent and 10 of fraction. Counted in units of its last place, a
 * normal number is 1024 to 2047, and that leading 1024 carries into the exponent's bits. */
static uint16_t to_half(double number)
{
    const unsigned sign = signbit(number) ? 0x8000 : 0;
    if (isnan(number) || fabs(number) >= 65520)
        return (uint16_t)(sign | (isnan(number) ? 0x7e00 : 0x7c00));
    const int exponent = fabs(number) < 0x1p-14 ? -14 : ilogb(number);
    const long units = lrint(ldexp(fabs(number), 10 - exponent));
    return (uint16_t)(sign | (unsigned)((exponent + 14) * 1024L + units));
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                             : exponent == 0 ? ldexp(fraction, -24)
                                             : ldexp(1024 + fraction, exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

void verify_store(void *array, verify_type type, size_t index, double number)
{
    switch (type) {
    case VERIFY_UNORM8:
        ((uint8_t *)array)[index] = (uint8_t)lrint(UINT8_MAX * fmin(fabs(number), 1));
        break;
    case VERIFY_UNORM16:
        ((uint16_t *)array)[index] = (uint16_t)lrint(UINT16_MAX * fmin(fabs(number), 1));
        break;
    case VERIFY_HALF:
        ((uint16_t *)array)[index] = to_half(number);
        break;
    case VERIFY_FLOAT:
        ((float *)array)[index] = (float)number;
        break;
    case VERIFY_DOUBLE:
        ((double *)array)[index] = number;
        break;
    }
}

double verify_load(const void *array, verify_type type, size_t index)
{
    switch (type) {
    case VERIFY_UNORM8:
        return ((const uint8_t *)array)[index] / (double)UINT8_MAX;
    case VERIFY_UNORM16:
        return ((const uint16_t *)array)[index] / (double)UINT16_MAX;
    case VERIFY_HALF:
        return from_half(((const uint16_t *)array)[index]);
    case VERIFY_FLOAT:
        return ((const float *)array)[index];
    default:
        return ((const double *)array)[index];
    }
}
