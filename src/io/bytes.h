/* Numbers as files store them: unaligned, and in either byte order. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define IO_HOST_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* An unsigned integer of one to eight bytes. */
static inline uint64_t io_integer(const unsigned char *bytes, size_t count, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

static inline size_t io_little(const unsigned char *bytes, size_t count)
{
    return (size_t)io_integer(bytes, count, false);
}

static inline void io_put_integer(unsigned char *bytes, size_t count, bool big_endian,
                                  uint64_t value)
{
    for (size_t i = 0; i < count; i++, value >>= 8)
        bytes[big_endian ? count - 1 - i : i] = (unsigned char)value;
}

/* The value of a two's complement integer of 1 to 64 bits. */
static inline double io_signed_value(uint64_t word, int bits)
{
    const uint64_t sign = (uint64_t)1 << (bits - 1);
    return word & sign ? -(double)((~word & (sign - 1)) + 1) : (double)word;
}

/* The value of an IEEE 754 number of 16, 32 or 64 bits, or of TIFF's 24-bit kind. */
static inline double io_float_value(uint64_t word, int bits)
{
    if (bits == 64) {
        double value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    if (bits == 32) {
        const uint32_t narrow = (uint32_t)word;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    const int fraction_bits = bits == 16 ? 10 : 16, bias = bits == 16 ? 15 : 63;
    const int one = 1 << fraction_bits, fraction = (int)word & (one - 1);
    const int exponent = (int)(word >> fraction_bits) & (2 * bias + 1);
    double magnitude =
        ldexp(fraction + (exponent ? one : 0), (exponent ? exponent : 1) - bias - fraction_bits);
    if (exponent == 2 * bias + 1)
        magnitude = fraction ? NAN : INFINITY;
    return word >> (bits == 16 ? 15 : 23) & 1 ? -magnitude : magnitude;
}
