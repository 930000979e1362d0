/* Writes an image's unit between copies of the source's other units. CFITSIO would hold the whole
 * file in memory beside the picture, so the header is put together here and the pixels streamed. */
#include "base/text.h"
#include "io/bytes.h"
#include "io/fits/cards.h"
#include "io/fits/fits.h"
#include "io/fits/units.h"
#include "io/order.h"
#include "math/integer.h"

#include <inttypes.h>

enum { PIECE_BYTES = 1 << 16 };

/* The ones' complement sum of big-endian words, of which the last may be cut short. */
static uint64_t add_words(uint64_t sum, const unsigned char *bytes, size_t count)
{
    for (size_t at = 0; at < count; at += 4) {
        const size_t part = tf_min(4, count - at);
        sum += io_integer(bytes + at, part, true) << 8 * (4 - part);
    }
    while (sum >> 32)
        sum = (sum & UINT32_MAX) + (sum >> 32);
    return sum;
}

/* Writes the pixels, or with a null stream returns their checksum. */
static uint64_t put_pixels(const io_picture *picture, const io_encoding *encoding, FILE *stream)
{
    double room[PIECE_BYTES / sizeof(double)];
    unsigned char *piece = (unsigned char *)room;
    const io_axes axes = io_planar_axes(picture);
    io_walk walk = io_walk_of(picture, &axes);
    const size_t bytes = (size_t)encoding->bits / 8, total = io_picture_samples(picture);
    uint64_t sum = 0;
    while (walk.done < total && !(stream && ferror(stream))) {
        const size_t count = tf_min(total - walk.done, PIECE_BYTES / bytes);
        io_walk_pack(&walk, piece, encoding, count);
        io_fits_from_host(piece, encoding, count);
        if (stream)
            fwrite(piece, bytes, count, stream);
        else
            sum = add_words(sum, piece, count * bytes);
    }
    return sum;
}

static texfft_status add_structure(io_blob *header, const io_picture *picture,
                                   const io_encoding *encoding)
{
    const io_fits_units *units = picture->metadata.units;
    const bool primary = !units || units->before == 0;
    const io_shape shape = io_planar_axes(picture).shape;
    TF_TRY(primary ? io_card_add(header, "SIMPLE  = %20s", "T")
                   : io_card_add(header, "XTENSION= 'IMAGE   '"));
    TF_TRY(io_card_add(header, "BITPIX  = %20d",
                       encoding->floating ? -encoding->bits : encoding->bits));
    TF_TRY(io_card_add(header, "NAXIS   = %20d", shape.rank));
    for (int axis = 1; axis <= shape.rank; axis++)
        TF_TRY(io_card_add(header, "NAXIS%d  = %20zu", axis, shape.size[shape.rank - axis]));
    TF_TRY(primary ? io_card_add(header, "EXTEND  = %20s", "T")
                   : io_card_add(header, "PCOUNT  = %20d", 0));
    if (!primary)
        TF_TRY(io_card_add(header, "GCOUNT  = %20d", 1));
    if (io_fits_offset(encoding) != 0) {
        TF_TRY(io_card_add(header, "BSCALE  = %20d", 1));
        TF_TRY(io_card_add(header, "BZERO   = %20.0f", io_fits_offset(encoding)));
    }
    if (encoding->has_no_data) /* A double rounds the largest 64-bit integer up. */
        TF_TRY(encoding->no_data - io_fits_offset(encoding) >= 0x1p63
                   ? io_card_add(header, "BLANK   = %20" PRId64, INT64_MAX)
                   : io_card_add(header, "BLANK   = %20.0f",
                                 encoding->no_data - io_fits_offset(encoding)));
    return TEXFFT_OK;
}

/* Only where reading the header so far would not give the same names. */
static texfft_status add_layout(io_blob *header, const io_picture *picture)
{
    const io_axes axes = io_planar_axes(picture);
    io_metadata read = {.axes.shape = axes.shape, .blocks[IO_FITS_CARDS] = *header};
    io_fits_describe(&read);
    if (axes.guessed || (!read.axes.guessed && strcmp(read.axes.names, axes.names) == 0))
        return TEXFFT_OK;
    return io_card_add(header, "%s= '%-8s' / The axes, slowest first", IO_LAYOUT_KEY, axes.names);
}

/* A header holds only printable ASCII. */
static texfft_status add_history(io_blob *header, const io_sink *sink)
{
    const char *command = sink->options.command;
    tf_text text = {0};
    tf_text_printf(&text, "%s%s", sink->marked ? IO_SOFTWARE : IO_REWRITER, command ? ": " : "");
    for (const unsigned char *at = (const unsigned char *)command; at && *at; at++)
        tf_text_printf(&text, *at >= ' ' && *at <= '~' ? "%c" : "\\x%02x", *at);
    texfft_status status = text.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
    for (size_t at = 0; at < text.length && status == TEXFFT_OK;) {
        const char *lead = at ? IO_FITS_MORE : "HISTORY ";
        status = io_card_add(header, "%s%s", lead, text.data + at);
        at += IO_CARD_BYTES - strlen(lead);
    }
    tf_text_free(&text);
    return status;
}

static texfft_status make_header(io_blob *header, const io_picture *picture, const io_sink *sink)
{
    TF_TRY(add_structure(header, picture, &sink->encoding));
    const io_blob *cards = &picture->metadata.blocks[IO_FITS_CARDS];
    bool summed = false;
    for (const unsigned char *card = cards->bytes; card && card < cards->bytes + cards->size;
         card += IO_CARD_BYTES) {
        const bool sum = memcmp(card, "CHECKSUM", 8) == 0 || memcmp(card, "DATASUM ", 8) == 0;
        summed = summed || sum;
        if (!sum && memcmp(card, IO_LAYOUT_KEY, 8) != 0)
            TF_TRY(io_blob_append(header, card, IO_CARD_BYTES));
    }
    TF_TRY(add_layout(header, picture));
    TF_TRY(add_history(header, sink));

    /* The checksum is the text that brings the sum of the whole unit to all ones. */
    const uint64_t data_sum = summed ? put_pixels(picture, &sink->encoding, NULL) : 0;
    const size_t checksum_at = header->size + strlen("CHECKSUM= '");
    if (summed) {
        TF_TRY(io_card_add(header, "CHECKSUM= '0000000000000000'"));
        TF_TRY(io_card_add(header, "DATASUM = '%-8" PRIu64 "'", data_sum));
    }
    TF_TRY(io_card_add(header, "END"));
    while (header->size % IO_FITS_BLOCK_BYTES)
        TF_TRY(io_card_add(header, " "));
    if (summed) {
        char checksum[FLEN_VALUE];
        fits_encode_chksum(add_words(data_sum, header->bytes, header->size), TRUE, checksum);
        memcpy(header->bytes + checksum_at, checksum, 16);
    }
    return TEXFFT_OK;
}

static texfft_status copy_units(const io_input *file, size_t start, size_t end, FILE *stream)
{
    unsigned char piece[PIECE_BYTES];
    for (size_t at = start; at < end && !ferror(stream); at += sizeof piece) {
        const size_t count = tf_min(sizeof piece, end - at);
        if (!io_input_copy(file, piece, at, count))
            return IO_REFUSE("the input's other FITS units can no longer be read");
        fwrite(piece, 1, count, stream);
    }
    return TEXFFT_OK;
}

texfft_status io_fits_write(const io_picture *picture, const io_sink *sink)
{
    const io_fits_units *units = picture->metadata.units;
    if (units)
        TF_TRY(copy_units(&units->file, 0, units->before, sink->stream));
    io_blob header = {0};
    const texfft_status status = make_header(&header, picture, sink);
    if (status == TEXFFT_OK)
        fwrite(header.bytes, 1, header.size, sink->stream);
    io_blob_free(&header);
    TF_TRY(status);
    put_pixels(picture, &sink->encoding, sink->stream);
    for (size_t written = io_picture_samples(picture) * (size_t)sink->encoding.bits / 8;
         written % IO_FITS_BLOCK_BYTES; written++)
        putc(0, sink->stream);
    return units ? copy_units(&units->file, units->after, units->end, sink->stream) : TEXFFT_OK;
}
