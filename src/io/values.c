/* Decides what a file's numbers stand for, and applies its scaling and its no-data value. */
#include "io/values.h"

#include "io/bytes.h"
#include "math/integer.h"

#include <float.h>

/* A float holds every integer of this many bits. */
enum { FLOAT_BITS = 24 };

texfft_precision io_precision_for(const io_encoding *stored, const io_source *source)
{
    const bool wide = stored->bits > (stored->floating ? 32 : FLOAT_BITS);
    return wide && source->options.keep_doubles ? TEXFFT_DOUBLE : source->options.precision;
}

io_encoding io_begin_values(io_picture *picture, const io_source *source)
{
    io_metadata *metadata = &picture->metadata;
    const io_read_options *options = &source->options;
    if (options->values != IO_VALUES_AUTO)
        metadata->measured = options->values == IO_VALUES_COUNTS;
    const bool scaled = !io_is_identity(metadata->declared);
    metadata->measured = metadata->measured || scaled;
    const io_encoding encoding = {.bits = metadata->bits,
                                  .floating = metadata->floating,
                                  .is_signed = metadata->is_signed,
                                  .counts = metadata->measured,
                                  .scale = metadata->declared,
                                  .has_no_data = metadata->has_no_data,
                                  .no_data = metadata->no_data};

    const texfft_precision precision = io_precision_for(&encoding, source);
    if (scaled || encoding.has_no_data || (encoding.counts && encoding.is_signed))
        picture->sample = io_float_sample(precision);
    else if (encoding.counts && !encoding.floating && encoding.bits <= 16)
        picture->sample = encoding.bits <= 8 ? IO_UINT8 : IO_UINT16;
    else
        picture->sample = io_sample_for_encoding(encoding, precision);
    return encoding;
}

/* The formats of photographs decode to 0..1, which is undone when they hold counts. */
static texfft_status take_as_counts(io_picture *picture, texfft_precision precision)
{
    io_metadata *metadata = &picture->metadata;
    const double white = metadata->white ? metadata->white : ldexp(1, metadata->bits) - 1;
    const bool as_stored = metadata->floating || white == io_white(picture->sample);
    if (!as_stored)
        TF_TRY(io_picture_convert(picture, io_float_sample(precision)));
    for (size_t i = 0, count = io_picture_samples(picture); !as_stored && i < count; i++)
        if (!picture->alpha || i % picture->channels < picture->channels - 1)
            io_store(picture->data, picture->sample, i,
                     rint(white * io_load(picture->data, picture->sample, i)));
    metadata->measured = true;
    metadata->full_scale = metadata->floating ? 0 : white;
    return TEXFFT_OK;
}

texfft_status io_finish_values(io_picture *picture, const io_source *source)
{
    io_metadata *metadata = &picture->metadata;
    const bool told = source->options.values == IO_VALUES_COUNTS;
    if (told && !metadata->measured)
        TF_TRY(take_as_counts(picture, source->options.precision));
    metadata->may_be_scan = metadata->may_be_scan && metadata->measured && !told;
    if (!metadata->measured || source->for_array || !io_is_identity(metadata->declared))
        return TEXFFT_OK;
    if (!metadata->floating) {
        if (!metadata->is_signed && metadata->full_scale == 0 &&
            (metadata->bits <= 8 || metadata->may_be_scan))
            metadata->full_scale = ldexp(1, metadata->bits) - 1;
    } else if (!told) {
        const io_range range = io_picture_range(picture);
        metadata->full_scale = range.least >= IO_UNIT_LEAST && range.most <= IO_UNIT_MOST &&
                               range.most > IO_UNIT_FAINTEST;
    }
    return TEXFFT_OK;
}

enum { PIECE = 1024 };

/* With opacity the channels are taken one by one, and without it all as one. */
static size_t load_piece(double *piece, const io_picture *picture, size_t channel, size_t first)
{
    const size_t stride = picture->alpha ? picture->channels : 1u;
    const size_t count = tf_min(PIECE, io_picture_samples(picture) / stride - first);
    io_load_values(piece, io_picture_run(picture, first * stride + channel, stride), count);
    return count;
}

/* With the sign folded in, floats are ordered as their bits are, and this loop vectorises. An end
 * of the range is not finite if any of the floats is not. */
static io_range range_of_floats(const float *values, size_t count)
{
    int32_t ends[] = {INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        bits ^= bits < 0 ? INT32_MAX : 0;
        ends[0] = bits < ends[0] ? bits : ends[0];
        ends[1] = bits > ends[1] ? bits : ends[1];
    }
    double value[2];
    for (size_t i = 0; i < 2; i++)
        value[i] = io_float_value((uint32_t)(ends[i] < 0 ? ends[i] ^ INT32_MAX : ends[i]), 32);
    return (io_range){value[0], value[1], 0};
}

bool io_floats_are_finite(const float *values, size_t count)
{
    int missing = 0; /* A loop with no exit is vectorised. */
    for (size_t i = 0; i < count; i++)
        missing |= !(fabsf(values[i]) <= FLT_MAX);
    return !missing;
}

io_range io_picture_range(const io_picture *picture)
{
    if (picture->sample == IO_FLOAT32 && !picture->alpha) {
        const io_range range = range_of_floats(picture->data, io_picture_samples(picture));
        if (isfinite(range.least) && isfinite(range.most))
            return range;
    }
    io_range range = {INFINITY, -INFINITY, 0};
    double piece[PIECE];
    for (size_t channel = 0; channel < (picture->alpha ? picture->channels - 1 : 1u); channel++)
        for (size_t first = 0, count; (count = load_piece(piece, picture, channel, first));
             first += count)
            for (size_t i = 0; i < count; i++) {
                if (piece[i] >= range.least && piece[i] <= range.most)
                    continue;
                range.missing += isfinite(piece[i]) ? 0 : 1;
                if (isfinite(piece[i])) {
                    range.least = fmin(range.least, piece[i]);
                    range.most = fmax(range.most, piece[i]);
                }
            }
    return range;
}

size_t io_count_beyond(const io_picture *picture, double least, double most)
{
    size_t beyond = 0;
    double piece[PIECE];
    for (size_t channel = 0; channel < (picture->alpha ? picture->channels - 1 : 1u); channel++)
        for (size_t first = 0, count; (count = load_piece(piece, picture, channel, first));
             first += count)
            for (size_t i = 0; i < count; i++)
                beyond += piece[i] < least || piece[i] > most;
    return beyond;
}

void io_nominal_range(const io_picture *picture, double *black, double *white)
{
    const io_metadata *metadata = &picture->metadata;
    *black = 0;
    *white = 1;
    if (!metadata->measured || metadata->floating || metadata->bits == 0)
        return;
    const io_encoding type = {.bits = metadata->bits, .is_signed = metadata->is_signed};
    *black = io_apply(metadata->declared, io_least_code(&type));
    *white = io_apply(metadata->declared, metadata->white ? metadata->white : io_most_code(&type));
}
