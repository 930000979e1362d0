/* Chooses the type and the scale in which a picture's values are stored, and says what changed. */
#include "io/encoding.h"

#include "io/values.h"

#include <float.h>

static const char *plural(size_t count)
{
    return count == 1 ? " was" : "s were";
}

io_encoding io_choose_type(const io_picture *picture, const io_format *format, int depth)
{
    const unsigned has = format->capabilities;
    const io_metadata *source = &picture->metadata;
    const bool any = has & IO_HAS_ANY_NUMBER;
    if (depth)
        return (io_encoding){.bits = depth,
                             .floating = depth == 32,
                             .is_signed = any && depth < 32 && source->measured &&
                                          source->is_signed && (depth == 16 || source->bits <= 8)};

    io_encoding wanted = {
        .bits = source->bits, .floating = source->floating, .is_signed = source->is_signed};
    const bool floats = io_is_float(picture->sample);
    if (source->bits == 0 || (source->from_array && (has & IO_HAS_FLOAT || source->floating)))
        wanted = floats && !(has & IO_HAS_FLOAT)
                     ? (io_encoding){.bits = 8}
                     : (io_encoding){.bits = 8 * (int)io_sample_bytes(picture->sample),
                                     .floating = floats};
    /* Only the source's own format can declare its scaling again. */
    if (!io_is_identity(source->declared) &&
        !(has & IO_HAS_TAGS && (source->blocks[IO_TAGS].size || source->blocks[IO_IMAGEJ].size)))
        wanted = (io_encoding){.bits = picture->sample == IO_FLOAT64 ? 64 : 32, .floating = true};
    int bits = wanted.floating ? 32 : 8;
    while (bits < wanted.bits)
        bits *= 2;
    wanted.bits = bits;

    if (any)
        return wanted;
    if (has & IO_HAS_FLOAT && (bits > 16 || !(has & IO_HAS_8)))
        return (io_encoding){.bits = 32, .floating = true};
    return (io_encoding){.bits = bits > 8 && has & IO_HAS_16 ? 16 : 8};
}

texfft_status io_check_depth(const io_picture *picture, const io_format *format,
                             const io_sink *sink)
{
    const io_metadata *source = &picture->metadata;
    const io_encoding *stored = &sink->encoding;
    if (stored->bits >= source->bits && (stored->floating || !source->floating))
        return TEXFFT_OK;
    const char *kind = source->floating ? " floating-point" : "";
    if (sink->options.depth)
        return !sink->options.whole ? TEXFFT_OK
                                    : io_lose(sink, "--depth %d is less than its %d-bit%s samples",
                                              stored->bits, source->bits, kind);
    if (source->from_array && !sink->options.whole)
        return TEXFFT_OK;
    return io_lose(sink, "%s cannot hold %d-bit%s samples, so the depth fell to %d bits",
                   format->name, source->bits, kind, stored->bits);
}

static texfft_status lose_missing(const io_sink *sink, const io_format *format, size_t missing)
{
    return missing == 0 ? TEXFFT_OK
                        : io_lose(sink, "%s has no missing samples, so %zu became black",
                                  format->name, missing);
}

/* A filter's overshoot on an integer photograph is expected. Floats that were never in 0..1 are
 * not. */
static texfft_status settle_photograph(const io_sink *sink, const io_picture *picture,
                                       const io_format *format)
{
    const io_metadata *source = &picture->metadata;
    if (sink->encoding.floating || !io_is_float(picture->sample))
        return TEXFFT_OK;
    const double margin = 0.5 / UINT8_MAX;
    const io_range range = io_picture_range(picture);
    if ((source->floating || source->bits == 0) &&
        (range.least < -margin || range.most > 1 + margin))
        io_warn(sink->options.warnings,
                "%zu samples outside 0..1 were clipped; a float TIFF or .npy keeps them",
                io_count_beyond(picture, -margin, 1 + margin));
    return sink->encoding.has_no_data ? TEXFFT_OK : lose_missing(sink, format, range.missing);
}

/* The values that round to the type's least and greatest codes. */
static io_range reach(const io_encoding *encoding)
{
    const double one = io_apply(encoding->scale, io_least_code(encoding) - 0.5);
    const double other = io_apply(encoding->scale, io_most_code(encoding) + 0.5);
    return (io_range){fmin(one, other), fmax(one, other), 0};
}

static bool holds(const io_encoding *encoding, io_range range)
{
    return range.least >= reach(encoding).least && range.most <= reach(encoding).most;
}

static void count_clipped(const io_sink *sink, const io_picture *picture, io_range range)
{
    const io_encoding *encoding = &sink->encoding;
    const io_range limits = reach(encoding);
    const size_t clipped =
        holds(encoding, range) ? 0 : io_count_beyond(picture, limits.least, limits.most);
    if (clipped)
        io_warn(sink->options.warnings,
                "%zu sample%s clipped to the range %.6g..%.6g; --depth 32 or .npy keeps them",
                clipped, plural(clipped), io_apply(encoding->scale, io_least_code(encoding)),
                io_apply(encoding->scale, io_most_code(encoding)));
}

/* Whether floats run from about 0 to 1 but for their highlights, as a renderer's do. */
static bool is_high_dynamic_range(const io_picture *picture, io_range range)
{
    return picture->metadata.floating && range.most > IO_UNIT_FAINTEST &&
           io_count_beyond(picture, IO_UNIT_LEAST, IO_UNIT_MOST) < io_picture_samples(picture) / 4;
}

/* A photograph's format has only black to white. */
static texfft_status fill_format(io_sink *sink, const io_picture *picture, const io_format *format,
                                 io_range range)
{
    io_encoding *encoding = &sink->encoding;
    const double codes = io_most_code(encoding);
    double white = picture->metadata.full_scale;
    if (white == 0 && sink->options.depth && is_high_dynamic_range(picture, range))
        white = 1;
    encoding->scale = (io_scale){.gain = white / codes};
    if (white > 0 &&
        (white == 1 || sink->options.clip || sink->options.depth || holds(encoding, range))) {
        count_clipped(sink, picture, range);
        return lose_missing(sink, format, range.missing);
    }
    if (range.least > range.most)
        range.least = range.most = 0;
    /* Zero stays black, unless it is far from the values. */
    const bool flat = range.least == range.most;
    const double black =
        range.least >= 0 && (flat || range.least < range.most / 2) ? 0 : range.least;
    const double top = range.most > black ? range.most : black + fmax(1, fabs(black));
    encoding->scale = (io_scale){top / codes - black / codes, black};
    TF_TRY(io_lose(sink, "its values are scaled to fill the %s: black is %.9g and white is %.9g",
                   format->name, black, top));
    return lose_missing(sink, format, range.missing);
}

static void settle_integers(io_sink *sink, const io_picture *picture, io_range range)
{
    io_encoding *encoding = &sink->encoding;
    const io_metadata *source = &picture->metadata;
    const io_write_options *options = &sink->options;
    if (!options->depth)
        encoding->scale = source->declared;
    else if (source->full_scale == 1 || (options->clip && source->full_scale > 0))
        encoding->scale.gain = source->full_scale / io_most_code(encoding);

    const bool keep_type = options->depth || options->clip;
    if (range.missing && !encoding->has_no_data && keep_type) {
        encoding->has_no_data = true;
        encoding->no_data = encoding->is_signed ? io_least_code(encoding) : io_most_code(encoding);
    }
    if (keep_type) {
        count_clipped(sink, picture, range);
    } else if (!holds(encoding, range) || (range.missing && !encoding->has_no_data)) {
        io_warn(options->warnings,
                "its values run from %.6g to %.6g%s, which %s %d-bit integers cannot hold, so it "
                "was written as float32",
                range.least, range.most, holds(encoding, range) ? " with gaps" : "",
                encoding->is_signed ? "signed" : "unsigned", encoding->bits);
        *encoding = (io_encoding){.bits = 32, .floating = true, .counts = true};
    }
}

/* The source's mark of missing samples is kept where the type has that number. */
static void keep_no_data(io_encoding *encoding, const io_metadata *source, const io_format *format)
{
    const double mark = source->no_data;
    encoding->no_data = mark;
    if (encoding->floating)
        encoding->has_no_data = source->has_no_data && format->capabilities & IO_HAS_TAGS &&
                                source->blocks[IO_TAGS].size && io_is_identity(source->declared) &&
                                (encoding->bits == 64 || !(fabs(mark) > FLT_MAX * 1.0000001));
    else
        encoding->has_no_data = source->has_no_data && format->capabilities & IO_HAS_ANY_NUMBER &&
                                mark >= io_least_code(encoding) && mark <= io_most_code(encoding) &&
                                mark == rint(mark);
}

texfft_status io_settle_encoding(io_sink *sink, const io_picture *picture, const io_format *format)
{
    io_encoding *encoding = &sink->encoding;
    const io_metadata *source = &picture->metadata;
    keep_no_data(encoding, source, format);
    encoding->counts = source->measured;
    if (encoding->floating && encoding->bits == 32 && picture->sample == IO_FLOAT64 &&
        (io_count_beyond(picture, -FLT_MAX, FLT_MAX) ||
         (!io_count_beyond(picture, -FLT_MIN, FLT_MIN) && io_count_beyond(picture, 0, 0))))
        return IO_REFUSE("its values are beyond single precision; a .npy file holds them");
    if (!source->measured)
        return settle_photograph(sink, picture, format);
    const bool as_read = format->capabilities & IO_HAS_ANY_NUMBER && !sink->options.depth &&
                         io_is_identity(source->declared) &&
                         io_is_native(encoding, picture->sample);
    if (encoding->floating || as_read)
        return TEXFFT_OK;
    const io_range range = io_picture_range(picture);
    if (!(format->capabilities & IO_HAS_ANY_NUMBER)) {
        TF_TRY(fill_format(sink, picture, format, range));
        if (source->inverted)
            encoding->scale = (io_scale){-io_gain(encoding->scale),
                                         io_apply(encoding->scale, io_most_code(encoding))};
        return TEXFFT_OK;
    }
    settle_integers(sink, picture, range);
    if (encoding->floating)
        keep_no_data(encoding, source, format);
    return TEXFFT_OK;
}
