/* Converting samples: between the types in memory, and to and from the codes in files. */
#include "io/samples.h"

#include "io/bytes.h"
#include "math/integer.h"

#include <float.h>

enum { PIECE = 512 };

#define ALWAYS_INLINE inline __attribute__((always_inline))

static ALWAYS_INLINE double load_count(const void *data, io_sample sample, size_t index)
{
    return sample == IO_UINT8    ? ((const uint8_t *)data)[index]
           : sample == IO_UINT16 ? ((const uint16_t *)data)[index]
                                 : io_load(data, sample, index);
}

static ALWAYS_INLINE void store_count(void *data, io_sample sample, size_t index, double value)
{
    const double positive = value > 0 ? value : 0, white = io_white(sample);
    const int code = (int)((positive < white ? positive : white) + 0.5);
    if (sample == IO_UINT8)
        ((uint8_t *)data)[index] = (uint8_t)code;
    else if (sample == IO_UINT16)
        ((uint16_t *)data)[index] = (uint16_t)code;
    else
        io_store(data, sample, index, value);
}

/* Inlined with constant types, this becomes tight loops for each pair of them. */
static ALWAYS_INLINE void convert_as(io_run to, io_sample to_sample, io_run from,
                                     io_sample from_sample, size_t count)
{
    if (from.counts && to.stride == 1 && from.stride == 1)
        for (size_t i = 0; i < count; i++)
            store_count(to.data, to_sample, to.start + i,
                        load_count(from.data, from_sample, from.start + i));
    else if (from.counts)
        for (size_t i = 0; i < count; i++)
            store_count(to.data, to_sample, to.start + i * to.stride,
                        load_count(from.data, from_sample, from.start + i * from.stride));
    else
        for (size_t i = 0; i < count; i++)
            io_store(to.data, to_sample, to.start + i * to.stride,
                     io_load(from.data, from_sample, from.start + i * from.stride));
}

static ALWAYS_INLINE void convert_from(io_run to, io_run from, io_sample sample, size_t count)
{
    if (to.sample == IO_UINT8)
        convert_as(to, IO_UINT8, from, sample, count);
    else if (to.sample == IO_UINT16)
        convert_as(to, IO_UINT16, from, sample, count);
    else if (to.sample == IO_FLOAT32)
        convert_as(to, IO_FLOAT32, from, sample, count);
    else
        convert_as(to, IO_FLOAT64, from, sample, count);
}

static bool is_opacity(io_run run, size_t i)
{
    return run.alpha_period &&
           (run.start + i * run.stride + 1 + run.after_alpha) % run.alpha_period == 0;
}

static io_run advanced(io_run run, size_t count)
{
    run.start += count * run.stride;
    return run;
}

void io_convert(io_run to, io_run from, size_t count)
{
    const size_t bytes = io_sample_bytes(to.sample);
    if (to.sample == from.sample && to.stride == 1 && from.stride == 1) {
        memcpy((char *)to.data + to.start * bytes, (char *)from.data + from.start * bytes,
               count * bytes);
        return;
    }
    if (from.sample == IO_UINT8)
        convert_from(to, from, IO_UINT8, count);
    else if (from.sample == IO_UINT16)
        convert_from(to, from, IO_UINT16, count);
    else if (from.sample == IO_FLOAT32)
        convert_from(to, from, IO_FLOAT32, count);
    else
        convert_from(to, from, IO_FLOAT64, count);
    for (size_t i = 0; from.counts && (from.alpha_period || to.alpha_period) && i < count; i++)
        if (is_opacity(from, i) || is_opacity(to, i))
            io_store(to.data, to.sample, to.start + i * to.stride,
                     io_load(from.data, from.sample, from.start + i * from.stride));
}

void io_load_values(double *values, io_run from, size_t count)
{
    io_convert((io_run){.data = values, .sample = IO_FLOAT64, .stride = 1}, from, count);
}

static uint64_t largest_code(int bits)
{
    return UINT64_MAX >> (64 - bits);
}

io_sample io_sample_for_white(uint64_t white, texfft_precision precision)
{
    if (UINT8_MAX % white == 0)
        return IO_UINT8;
    return UINT16_MAX % white == 0 ? IO_UINT16 : io_float_sample(precision);
}

io_sample io_sample_for_encoding(io_encoding encoding, texfft_precision precision)
{
    return encoding.floating ? io_float_sample(precision)
                             : io_sample_for_white(largest_code(encoding.bits), precision);
}

bool io_is_native(const io_encoding *encoding, io_sample sample)
{
    return (size_t)encoding->bits == 8 * io_sample_bytes(sample) &&
           encoding->floating == io_is_float(sample) && !encoding->is_signed &&
           io_is_identity(encoding->scale) && !encoding->has_no_data;
}

uint64_t io_code(const unsigned char *row, int bits, size_t index)
{
    const size_t width = (size_t)bits;
    if (bits == 8 || bits == 16 || bits == 24 || bits == 32 || bits == 64)
        return io_integer(row + index * width / 8, width / 8, IO_HOST_BIG_ENDIAN);
    uint64_t code = 0;
    for (size_t bit = index * width, left = width; left > 0;) {
        const size_t in_byte = 8 - bit % 8, taken = left < in_byte ? left : in_byte;
        code = code << taken | (((unsigned)row[bit / 8] >> (in_byte - taken)) & ~(~0u << taken));
        bit += taken;
        left -= taken;
    }
    return code;
}

/* Inlined with a constant width, reading a code is one load. */
static ALWAYS_INLINE void read_numbers_of(double *numbers, const unsigned char *row,
                                          const io_encoding *encoding, int bits, size_t first,
                                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t code = 0;
        if (bits % 8 == 0 && bits <= 32 && !IO_HOST_BIG_ENDIAN)
            memcpy(&code, row + (first + i) * (size_t)bits / 8, (size_t)bits / 8);
        else
            code = io_code(row, bits, first + i);
        numbers[i] = encoding->floating    ? io_float_value(code, bits)
                     : encoding->is_signed ? io_signed_value(code, bits)
                                           : (double)code;
    }
}

void io_read_numbers(double *numbers, const unsigned char *row, const io_encoding *encoding,
                     size_t first, size_t count)
{
    if (encoding->bits == 64 && encoding->floating)
        memcpy(numbers, row + first * sizeof(double), count * sizeof(double));
    else if (encoding->bits == 16)
        read_numbers_of(numbers, row, encoding, 16, first, count);
    else if (encoding->bits == 32)
        read_numbers_of(numbers, row, encoding, 32, first, count);
    else
        read_numbers_of(numbers, row, encoding, encoding->bits, first, count);
}

io_scale io_fraction_scale(const io_encoding *encoding)
{
    if (encoding->floating)
        return (io_scale){1, 0};
    const bool offset = encoding->is_signed && encoding->bits <= IO_WIDEST_OFFSET_BITS;
    const double least = offset ? io_least_code(encoding) : 0;
    return (io_scale){io_most_code(encoding) - least, least};
}

/* The no-data value as the file's type holds it. Programs write FLT_MAX with a digit too many. */
static double stored_mark(const io_encoding *encoding)
{
    if (!encoding->has_no_data || isnan(encoding->no_data))
        return NAN;
    const double mark = encoding->no_data;
    return encoding->floating && encoding->bits == 32 ? (float)fmax(-FLT_MAX, fmin(mark, FLT_MAX))
                                                      : mark;
}

bool io_store_numbers(io_run to, double *numbers, const io_encoding *encoding, size_t count)
{
    const io_scale fraction = io_fraction_scale(encoding);
    const double mark = stored_mark(encoding);
    /* Most measurements are their numbers, and only doubles can be too large. */
    const bool as_they_are = encoding->counts && io_is_identity(encoding->scale) && isnan(mark) &&
                             !to.alpha_period && (encoding->bits < 64 || to.sample == IO_FLOAT64);
    bool fits = true;
    for (size_t i = 0; !as_they_are && i < count; i++) {
        const bool opacity = is_opacity(to, i);
        if (numbers[i] == mark && !opacity)
            numbers[i] = NAN;
        else if (encoding->counts && !opacity)
            numbers[i] = io_apply(encoding->scale, numbers[i]);
        else
            numbers[i] = io_unapply(fraction, numbers[i]);
        fits = fits && !(fabs(numbers[i]) > FLT_MAX && isfinite(numbers[i]));
    }
    io_convert(to, (io_run){numbers, IO_FLOAT64, 0, 1, .counts = encoding->counts}, count);
    return fits || to.sample == IO_FLOAT64;
}

bool io_unpack(io_run to, const unsigned char *row, const io_encoding *encoding, size_t count)
{
    const size_t bytes = io_sample_bytes(to.sample);
    if (io_is_native(encoding, to.sample) && to.stride == 1) {
        memcpy((char *)to.data + to.start * bytes, row, count * bytes);
        return true;
    }
    bool fits = true;
    double piece[PIECE];
    for (size_t done = 0; done < count; done += PIECE, to = advanced(to, PIECE)) {
        const size_t part = tf_min(PIECE, count - done);
        io_read_numbers(piece, row, encoding, done, part);
        fits = io_store_numbers(to, piece, encoding, part) && fits;
    }
    return fits;
}

static void write_floats(unsigned char *row, const io_encoding *encoding, const double *numbers,
                         size_t count)
{
    const double mark = stored_mark(encoding);
    for (size_t i = 0; i < count; i++) {
        const bool missing = isnan(numbers[i]);
        if (encoding->bits == 64) {
            double number = missing ? mark : numbers[i];
            number = !missing && number == mark ? nextafter(number, mark == 0) : number;
            memcpy(row + i * sizeof number, &number, sizeof number);
        } else {
            float number = (float)(missing ? mark : numbers[i]);
            number =
                !missing && number == mark ? nextafterf(number, mark == 0 ? 1.0f : 0.0f) : number;
            memcpy(row + i * sizeof number, &number, sizeof number);
        }
    }
}

static ALWAYS_INLINE void write_integers_of(unsigned char *row, const io_encoding *encoding,
                                            size_t bytes, io_run from, const double *numbers,
                                            size_t count)
{
    const double least = io_least_code(encoding), most = io_most_code(encoding);
    const double mark = stored_mark(encoding);
    const uint64_t top = largest_code(encoding->bits - encoding->is_signed);
    for (size_t i = 0; i < count; i++) {
        const double wanted = numbers[i];
        double number = rint(wanted > least ? wanted < most ? wanted : most : least);
        if (isnan(wanted) && !isnan(mark))
            number = mark;
        else if (number == mark && !is_opacity(from, i))
            number += mark == least || (wanted >= mark && mark < most) ? 1 : -1;
        /* At 64 bits `most` itself has been rounded up, past the largest code. */
        const uint64_t code = number >= most ? top
                              : number < 0   ? (uint64_t)(int64_t)number
                                             : (uint64_t)number;
        io_put_integer(row + i * bytes, bytes, IO_HOST_BIG_ENDIAN, code);
    }
}

void io_pack(unsigned char *row, const io_encoding *encoding, io_run from, size_t count)
{
    from.counts = encoding->counts;
    for (io_sample sample = IO_UINT8; sample <= IO_FLOAT64; sample++)
        if (io_is_native(encoding, sample)) {
            io_convert((io_run){.data = row, .sample = sample, .stride = 1}, from, count);
            return;
        }
    const io_scale fraction = io_fraction_scale(encoding);
    const bool as_they_are =
        encoding->counts && io_is_identity(encoding->scale) && !from.alpha_period;
    const size_t bytes = (size_t)encoding->bits / 8;
    double piece[PIECE];
    for (size_t done = 0; done < count; done += PIECE, from = advanced(from, PIECE)) {
        const size_t part = tf_min(PIECE, count - done);
        io_load_values(piece, from, part);
        for (size_t i = 0; !as_they_are && i < part; i++)
            piece[i] = encoding->counts && !is_opacity(from, i)
                           ? io_unapply(encoding->scale, piece[i])
                           : io_apply(fraction, piece[i]);
        if (encoding->floating)
            write_floats(row + done * bytes, encoding, piece, part);
        else if (bytes == 2)
            write_integers_of(row + done * bytes, encoding, 2, from, piece, part);
        else
            write_integers_of(row + done * bytes, encoding, bytes, from, piece, part);
    }
}
