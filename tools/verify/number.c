/* Converts between doubles and stored numbers on the CPU, so that no driver has a say in it. A code
 * is the bits of one channel. */
#include "verify/number.h"

#include "common/opengl.h"

#include <math.h>

static const verify_format formats[VERIFY_LAST_FORMAT + 1] = {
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
    [TEXFFT_R11F_G11F_B10F] = {"r11f_g11f_b10f", GL_R11F_G11F_B10F, VERIFY_FLOAT11_11_10, 3},
    [TEXFFT_SRGB8_ALPHA8] = {"srgb8_alpha8", GL_SRGB8_ALPHA8, VERIFY_SRGB8, 4},
    [TEXFFT_RGB10_A2] = {"rgb10_a2", GL_RGB10_A2, VERIFY_UNORM10_10_10_2, 4},
    [TEXFFT_RGB16F] = {"rgb16f", GL_RGB16F, VERIFY_HALF, 3},
    [TEXFFT_RGB32F] = {"rgb32f", GL_RGB32F, VERIFY_FLOAT, 3},
};

/* How codes fill the words of host memory, from the lowest bit. */
static const struct {
    size_t word_bytes, codes;
    int bits[4];
} packings[] = {
    [VERIFY_UNORM8] = {1, 1, {8}},
    [VERIFY_SRGB8] = {1, 1, {8}},
    [VERIFY_UNORM10_10_10_2] = {4, 4, {10, 10, 10, 2}},
    [VERIFY_UNORM16] = {2, 1, {16}},
    [VERIFY_FLOAT11_11_10] = {4, 3, {11, 11, 10}},
    [VERIFY_HALF] = {2, 1, {16}},
    [VERIFY_FLOAT] = {4, 1, {32}},
    [VERIFY_DOUBLE] = {8, 1, {64}},
};

const verify_format *verify_format_of(texfft_format format, bool real)
{
    if (format == TEXFFT_FORMAT_DEFAULT)
        format = real ? TEXFFT_R32F : TEXFFT_RG32F;
    return &formats[format];
}

size_t verify_bytes(verify_type type, size_t count)
{
    return count / packings[type].codes * packings[type].word_bytes;
}

static int code_bits(verify_type type, size_t index)
{
    return packings[type].bits[index % packings[type].codes];
}

static long last_code(verify_type type, size_t index)
{
    return (1L << code_bits(type, index)) - 1;
}

static int code_shift(verify_type type, size_t index)
{
    return (int)(index % packings[type].codes) * packings[type].bits[0];
}

static long get_code(const void *array, verify_type type, size_t index)
{
    if (packings[type].word_bytes == 1)
        return ((const uint8_t *)array)[index];
    if (packings[type].word_bytes == 2)
        return ((const uint16_t *)array)[index];
    const uint32_t word = ((const uint32_t *)array)[index / packings[type].codes];
    return (long)(word >> code_shift(type, index)) & last_code(type, index);
}

static void set_code(void *array, verify_type type, size_t index, long code)
{
    if (packings[type].word_bytes == 1) {
        ((uint8_t *)array)[index] = (uint8_t)code;
    } else if (packings[type].word_bytes == 2) {
        ((uint16_t *)array)[index] = (uint16_t)code;
    } else {
        uint32_t *word = (uint32_t *)array + index / packings[type].codes;
        *word ^= (uint32_t)(get_code(array, type, index) ^ code) << code_shift(type, index);
    }
}

static bool is_srgb_colour(verify_type type, size_t index)
{
    return type == VERIFY_SRGB8 && index % 4 < 3;
}

static long normalised_code(verify_type type, size_t index, double number)
{
    double level = fmin(fabs(number), 1);
    if (is_srgb_colour(type, index))
        level = level <= 0.0031308 ? 12.92 * level : 1.055 * pow(level, 1 / 2.4) - 0.055;
    return lrint(level * (double)last_code(type, index));
}

static double normalised_value(verify_type type, size_t index, long code)
{
    const double level = (double)code / (double)last_code(type, index);
    if (!is_srgb_colour(type, index))
        return level;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

/* A small float is 5 bits of exponent and then its fraction. A half has a sign before them. */
enum { HALF_SIGN = 0x8000, LEAST_EXPONENT = -14, INFINITE_EXPONENT = 31 };

static int fraction_bits(verify_type type, size_t index)
{
    return code_bits(type, index) - (type == VERIFY_HALF ? 6 : 5);
}

/* Counted in units of its last place, a normal number has a leading bit above the fraction, which
 * carries into the exponent's bits. */
static long magnitude_code(int bits, double number)
{
    const long infinity = (long)INFINITE_EXPONENT << bits;
    if (isnan(number) || fabs(number) >= 0x1p16)
        return infinity | (isnan(number) ? 1L << (bits - 1) : 0);
    const int exponent = fabs(number) < 0x1p-14 ? LEAST_EXPONENT : ilogb(number);
    return ((long)(exponent - LEAST_EXPONENT) << bits) +
           lrint(ldexp(fabs(number), bits - exponent));
}

/* It gives infinity's code the value that would come next, 2^16. */
static double magnitude_value(int bits, long code)
{
    const int exponent = (int)(code >> bits);
    const long units = code % (1L << bits) + (exponent > 0 ? 1L << bits : 0);
    return ldexp((double)units, LEAST_EXPONENT + (exponent > 0 ? exponent - 1 : 0) - bits);
}

void verify_store(void *array, verify_type type, size_t index, double number)
{
    if (type == VERIFY_DOUBLE)
        ((double *)array)[index] = number;
    else if (type == VERIFY_FLOAT)
        ((float *)array)[index] = (float)number;
    else if (verify_is_normalised(type))
        set_code(array, type, index, normalised_code(type, index, number));
    else
        set_code(array, type, index,
                 magnitude_code(fraction_bits(type, index), number) |
                     (type == VERIFY_HALF && signbit(number) ? HALF_SIGN : 0));
}

double verify_load(const void *array, verify_type type, size_t index)
{
    if (type == VERIFY_DOUBLE)
        return ((const double *)array)[index];
    if (type == VERIFY_FLOAT)
        return ((const float *)array)[index];
    const long code = get_code(array, type, index);
    if (verify_is_normalised(type))
        return normalised_value(type, index, code);
    const double plain = magnitude_value(fraction_bits(type, index), code % HALF_SIGN);
    const double magnitude = plain < 0x1p16 ? plain : plain == 0x1p16 ? INFINITY : NAN;
    return code & HALF_SIGN ? -magnitude : magnitude;
}

/* OpenGL may round to either neighbour. */
static long double unround_normalised(verify_type type, size_t index, double stored,
                                      long double wanted)
{
    const long code = normalised_code(type, index, stored);
    const double low = code > 0 ? normalised_value(type, index, code - 1) : -INFINITY;
    const double high =
        code < last_code(type, index) ? normalised_value(type, index, code + 1) : INFINITY;
    return fminl(fmaxl(wanted, low), high);
}

/* The library rounds to nearest. Below the normal numbers it is left to the driver, which may round
 * either way or give zero. */
static long double unround_small_float(verify_type type, size_t index, double stored,
                                       long double wanted)
{
    const int bits = fraction_bits(type, index);
    const long code = magnitude_code(bits, stored);
    if (code == 0)
        return fminl(fmaxl(wanted, type == VERIFY_HALF ? -0x1p-14 : -INFINITY), 0x1p-14);
    const double magnitude = magnitude_value(bits, code);
    const double reach = magnitude <= 0x1p-14 ? 1 : 0.5;
    const double low = magnitude - reach * (magnitude - magnitude_value(bits, code - 1));
    const double high = isinf(stored)
                            ? INFINITY
                            : magnitude + reach * (magnitude_value(bits, code + 1) - magnitude);
    return stored < 0 ? -fminl(fmaxl(-wanted, low), high) : fminl(fmaxl(wanted, low), high);
}

long double verify_unround(verify_type type, size_t index, double stored, long double wanted)
{
    if (type >= VERIFY_FLOAT || isnan(stored))
        return stored;
    return verify_is_normalised(type) ? unround_normalised(type, index, stored, wanted)
                                      : unround_small_float(type, index, stored, wanted);
}
