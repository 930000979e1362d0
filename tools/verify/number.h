/* The ways in which an operand stores a number. */
#pragma once

#include "texfft.h"

/* In a texture's types, a number's index also says which channel it is in. */
typedef enum verify_type {
    VERIFY_UNORM8,
    VERIFY_SRGB8,
    VERIFY_UNORM10_10_10_2,
    VERIFY_UNORM16,
    VERIFY_FLOAT11_11_10,
    VERIFY_HALF,
    VERIFY_FLOAT,
    VERIFY_DOUBLE,
} verify_type;

enum { VERIFY_LAST_FORMAT = TEXFFT_RGB32F };

typedef struct verify_format {
    const char *name;
    unsigned internal; /* OpenGL's name for it. */
    verify_type type;
    size_t channels;
} verify_format;

/* A texture format, with the default chosen for real or complex data. */
const verify_format *verify_format_of(texfft_format format, bool real);

/* Whether the type stands for 0 to 1. */
static inline bool verify_is_normalised(verify_type type)
{
    return type <= VERIFY_UNORM16;
}

/* Of `count` numbers, which fill whole texels. */
size_t verify_bytes(verify_type type, size_t count);

/* Rounds `number` into element `index`. A type with no sign takes its magnitude, and a normalised
 * one takes at most 1. */
void verify_store(void *array, verify_type type, size_t index, double number);
double verify_load(const void *array, verify_type type, size_t index);

/* Of the results that the library may store as `stored` in element `index`, the one nearest to
 * `wanted`. So the difference from `wanted` is the error that rounding and clamping do not explain.
 */
long double verify_unround(verify_type type, size_t index, double stored, long double wanted);
