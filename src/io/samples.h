/* Converting samples: between the types in memory, and to and from the codes in files. */
#pragma once

#include "io/picture.h"

#include <math.h>

/* How a file codes its samples.
 *
 * In a photograph, an unsigned integer runs from 0 to 1. So does a signed one of up to 16 bits,
 * whose zero is mid-grey, while a wider one runs from -1 to 1. */
typedef struct io_encoding {
    int bits;
    bool floating, is_signed;
    bool counts;    /* A measurement's: the number stands for itself, after `scale`. */
    io_scale scale; /* From the number to the value. */
    bool has_no_data;
    double no_data; /* The number that stands for NaN, and that no other value may take. */
} io_encoding;

static inline double io_least_code(const io_encoding *integer)
{
    return integer->is_signed ? -ldexp(1, integer->bits - 1) : 0;
}

static inline double io_most_code(const io_encoding *integer)
{
    return ldexp(1, integer->bits - integer->is_signed) - 1;
}

enum { IO_WIDEST_OFFSET_BITS = 16 };

static inline io_sample io_float_sample(texfft_precision precision)
{
    return precision == TEXFFT_DOUBLE ? IO_FLOAT64 : IO_FLOAT32;
}

static inline bool io_is_float(io_sample sample)
{
    return sample == IO_FLOAT32 || sample == IO_FLOAT64;
}

/* What io_load() divides a sample by. */
static inline double io_white(io_sample sample)
{
    return sample == IO_UINT8 ? UINT8_MAX : sample == IO_UINT16 ? UINT16_MAX : 1;
}

/* The number that sample `index` of a photograph stands for. */
static inline double io_load(const void *data, io_sample sample, size_t index)
{
    switch (sample) {
    case IO_UINT8:
        return ((const uint8_t *)data)[index] / 255.0;
    case IO_UINT16:
        return ((const uint16_t *)data)[index] / 65535.0;
    case IO_FLOAT32:
        return ((const float *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

/* Limits a value to 0..1. NaN becomes 0. */
static inline double io_clip(double value)
{
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

static inline void io_store(void *data, io_sample sample, size_t index, double value)
{
    switch (sample) {
    case IO_UINT8:
        ((uint8_t *)data)[index] = (uint8_t)lrint(io_clip(value) * 255);
        break;
    case IO_UINT16:
        ((uint16_t *)data)[index] = (uint16_t)lrint(io_clip(value) * 65535);
        break;
    case IO_FLOAT32:
        ((float *)data)[index] = (float)value;
        break;
    default:
        ((double *)data)[index] = value;
    }
}

/* Samples that lie `stride` samples apart, from sample `start` of `data` on. */
typedef struct io_run {
    void *data;
    io_sample sample;
    size_t start, stride;
    bool counts; /* Integers stand for themselves. */
    /* Unless the first is zero, `data` has pixels of so many samples. One of them is opacity, and
     * the second counts those that follow it. */
    size_t alpha_period, after_alpha;
} io_run;

/* What the samples stand for. */
void io_load_values(double *values, io_run from, size_t count);

/* Keeps what the samples stand for. Both runs hold counts if `from` does. */
void io_convert(io_run to, io_run from, size_t count);

/* The narrowest type that holds every integer from 0 to `white` exactly, once scaled. */
io_sample io_sample_for_white(uint64_t white, texfft_precision precision);
io_sample io_sample_for_encoding(io_encoding encoding, texfft_precision precision);

/* From a photograph's 0..1 to the numbers that stand for it. */
io_scale io_fraction_scale(const io_encoding *encoding);

/* Whether the codes are already samples of this type. */
bool io_is_native(const io_encoding *encoding, io_sample sample);

/* Code `index` of a row. Codes of 16, 24, 32 and 64 bits are in the host's byte order; all others
 * are packed, high bit first. */
uint64_t io_code(const unsigned char *row, int bits, size_t index);

/* Decodes the first `count` codes of a row. False if one was too large for a float. */
bool io_unpack(io_run to, const unsigned char *row, const io_encoding *encoding, size_t count);

/* Its two halves: from codes to their numbers, and from those, which it overwrites, to samples. */
void io_read_numbers(double *numbers, const unsigned char *row, const io_encoding *encoding,
                     size_t first, size_t count);
bool io_store_numbers(io_run to, double *numbers, const io_encoding *encoding, size_t count);

/* The reverse, for codes of 8, 16, 32 and 64 bits. */
void io_pack(unsigned char *row, const io_encoding *encoding, io_run from, size_t count);
