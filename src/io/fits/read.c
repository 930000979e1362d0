/* Finds and reads an image among a FITS file's units, through CFITSIO. Files are opened in memory,
 * where CFITSIO's file name syntax, with its filters and URLs, has nothing to act on. */
#include "base/system.h"
#include "io/bytes.h"
#include "io/fits/cards.h"
#include "io/fits/fits.h"
#include "io/fits/units.h"
#include "io/order.h"
#include "io/values.h"
#include "math/integer.h"

#include <stdlib.h>
#include <strings.h>

/* CFITSIO is re-entrant only if it was built so, and its tile decoders not even then. */
static tf_mutex lock = TF_MUTEX_INIT;

/* A header-data unit. */
typedef struct unit {
    int number;     /* From 0. */
    io_blob header; /* Borrowed from the source. */
    size_t data, end;
    bool is_image, compressed;
} unit;

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "SIMPLE  =");
}

void io_fits_set_error(int code)
{
    char cause[FLEN_STATUS];
    fits_get_errstatus(code, cause);
    if (code == END_OF_FILE || code == READ_ERROR || code == NO_END)
        (void)IO_TRUNCATED("FITS");
    else
        (void)IO_CORRUPT("FITS", cause);
}

/* CFITSIO sees no image in a unit that is empty, and its own in a table of compressed tiles. */
static texfft_status go_to_unit(fitsfile *file, const io_source *source, int number, unit *found)
{
    int code = 0, type = 0, rank = 0;
    LONGLONG start = 0, data = 0, end = 0;
    if (fits_movabs_hdu(file, number + 1, &type, &code) ||
        fits_get_hduaddrll(file, &start, &data, &end, &code))
        return io_fits_failure(code);
    if (start < 0 || data < start || end < data || (size_t)data > source->size)
        return IO_TRUNCATED("FITS");
    const io_blob header = {(unsigned char *)source->bytes + start, (size_t)(data - start)};
    *found = (unit){number, header, (size_t)data, (size_t)end,
                    .compressed = fits_is_compressed_image(file, &code)};
    found->is_image = (type == IMAGE_HDU || found->compressed) &&
                      !fits_get_img_dim(file, &rank, &code) && rank > 0 && end > data &&
                      io_card_number(&header, "NAXIS1", 0) > 0;
    return TEXFFT_OK;
}

/* CFITSIO divides by the sides of a tile and the length of a Rice block as it enters a unit. */
static bool has_zero_divisor(const io_source *source, size_t start)
{
    io_blob header = {(unsigned char *)source->bytes + start, 0};
    while (start + header.size + IO_CARD_BYTES <= source->size &&
           !io_bytes_at(source, start + header.size, "END     ", 8))
        header.size += IO_CARD_BYTES;
    char method[IO_CARD_BYTES];
    if (!io_card_text(&header, "ZCMPTYPE", method))
        return false;
    bool zero = strncmp(method, "RICE", 4) == 0 && io_card_number(&header, "ZVAL1", 1) < 1;
    for (int axis = 1; axis <= MAX_COMPRESS_DIM; axis++) {
        char key[FLEN_KEYWORD];
        snprintf(key, sizeof key, "ZTILE%d", axis);
        const double whole_row = axis == 1 ? io_card_number(&header, "ZNAXIS1", 1) : 1;
        zero |= fabs(io_card_number(&header, key, whole_row)) < 1;
    }
    return zero;
}

static texfft_status go_to_next(fitsfile *file, const io_source *source, unit *each)
{
    if (has_zero_divisor(source, each->end))
        return IO_CORRUPT("FITS", "its tiles or their blocks have a size of zero");
    return go_to_unit(file, source, each->number + 1, each);
}

/* Whatever else follows the last unit is padding, or a special record of no interest. */
static bool has_next(const io_source *source, const unit *last)
{
    return last->end < source->size &&
           io_bytes_at(source, last->end, "XTENSION", tf_min(8, source->size - last->end));
}

/* The unit as --hdu names it, and with `versioned` as NAME,VERSION. */
static void name_unit(char *name, size_t room, const unit *of, bool versioned)
{
    char text[IO_CARD_BYTES];
    if (!io_card_text(&of->header, "EXTNAME", text))
        snprintf(text, sizeof text, "%s", of->number == 0 ? "PRIMARY" : "");
    if (versioned)
        snprintf(name, room, "%s,%.0f", text, io_card_number(&of->header, "EXTVER", 1));
    else
        snprintf(name, room, "%s", text);
}

static bool is_wanted(const unit *candidate, const char *wanted)
{
    if (!wanted)
        return candidate->is_image;
    char name[2 * IO_CARD_BYTES];
    if (wanted[0] && !wanted[strspn(wanted, "0123456789")])
        return strtol(wanted, NULL, 10) == candidate->number;
    name_unit(name, sizeof name, candidate, strchr(wanted, ','));
    return strcasecmp(name, wanted) == 0;
}

/* Looks at every unit, so that a file which is cut short anywhere is seen to be. */
static texfft_status choose_unit(fitsfile *file, const io_source *source, unit *chosen, size_t *end)
{
    const char *wanted = source->options.hdu;
    char images[120] = "";
    int count = 0;
    unit each = {.number = -1};
    *chosen = each;
    do {
        TF_TRY(go_to_next(file, source, &each));
        if (chosen->number < 0 && is_wanted(&each, wanted))
            *chosen = each;
        char name[2 * IO_CARD_BYTES];
        name_unit(name, sizeof name, &each, false);
        const size_t used = strlen(images);
        if (each.is_image && count++ < 6)
            snprintf(images + used, sizeof images - used, "%s%d%s%.12s", used ? ", " : "",
                     each.number, name[0] ? " " : "", name);
    } while (has_next(source, &each));
    *end = each.end;
    const char *more = count > 6 ? ", ..." : "";
    if (!chosen->is_image && *end > source->size)
        return IO_TRUNCATED("FITS");
    if (count == 0)
        return IO_REFUSE("the FITS file holds no image");
    if (!chosen->is_image)
        return IO_REFUSE("--hdu %s names %s; the file's images are %s%s", wanted,
                         chosen->number < 0 ? "no unit" : "a unit that is no image", images, more);
    if (!wanted && count > 1)
        io_warn(source->options.warnings,
                "only the first of its %d images (%s%s) is worked on; --hdu picks another", count,
                images, more);
    return go_to_unit(file, source, chosen->number, chosen);
}

/* An integer whose offset is half its range is of the other sign, and has no scale. */
static void describe_numbers(io_metadata *metadata, const io_blob *header, int bitpix)
{
    const int bits = abs(bitpix);
    const io_scale scale = {io_card_number(header, "BSCALE", 1),
                            io_card_number(header, "BZERO", 0)};
    const bool flipped =
        bitpix > 0 && scale.gain == 1 && scale.offset == (bits == 8 ? -128 : ldexp(1, bits - 1));
    const double blank = io_card_number(header, "BLANK", io_card_number(header, "ZBLANK", NAN));
    metadata->bits = bits;
    metadata->floating = bitpix < 0;
    metadata->is_signed = bitpix > 0 && (bits == 8) == flipped;
    metadata->declared = flipped ? (io_scale){0} : scale;
    metadata->has_no_data = bitpix > 0 && !isnan(blank);
    metadata->no_data = blank + (flipped ? scale.offset : 0);
    metadata->measured = true;
}

static texfft_status describe(fitsfile *file, const unit *image, io_picture *picture)
{
    LONGLONG size[IO_MAX_RANK] = {0};
    int code = 0, bitpix = 0, rank = 0;
    if (fits_get_img_paramll(file, IO_MAX_RANK, &bitpix, &rank, size, &code))
        return io_fits_failure(code);
    if (rank > IO_MAX_RANK)
        return IO_REFUSE("the FITS image has more than %d axes", IO_MAX_RANK);
    if (abs(bitpix) < (bitpix < 0 ? 32 : 8) || abs(bitpix) > 64 ||
        !tf_is_power_of_two((size_t)abs(bitpix)))
        return io_fits_failure(BAD_BITPIX);
    *picture = (io_picture){.width = (size_t)size[0],
                            .height = rank > 1 ? (size_t)size[1] : 1,
                            .channels = 1,
                            .pages = 1,
                            .metadata.axes.shape.rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        picture->metadata.axes.shape.size[rank - 1 - axis] = (size_t)size[axis];
        picture->pages = tf_multiply(picture->pages, axis < 2 ? 1 : (size_t)size[axis]);
    }
    describe_numbers(&picture->metadata, &image->header, bitpix);
    return TEXFFT_OK;
}

static texfft_status read_plain(const unit *image, const io_source *source,
                                const io_encoding *encoding, const io_picture *picture)
{
    double room[1 << 13];
    unsigned char *piece = (unsigned char *)room;
    const size_t bytes = (size_t)encoding->bits / 8, total = io_picture_samples(picture);
    for (size_t done = 0, count; done < total; done += count) {
        count = tf_min(total - done, sizeof room / bytes);
        if (image->data + (done + count) * bytes > image->end ||
            !io_input_copy(&source->input, piece, image->data + done * bytes, count * bytes))
            return IO_TRUNCATED("FITS");
        io_fits_to_host(piece, encoding, count);
        if (!io_unpack(io_picture_run(picture, done, 1), piece, encoding, count))
            return IO_REFUSE("its values are beyond single precision");
    }
    return TEXFFT_OK;
}

static texfft_status read_image(fitsfile *file, const io_source *source, void *result)
{
    io_picture *picture = result;
    io_metadata *metadata = &picture->metadata;
    unit image;
    size_t end = 0;
    TF_TRY(choose_unit(file, source, &image, &end));
    TF_TRY(describe(file, &image, picture));
    const io_encoding encoding = io_begin_values(picture, source);
    TF_TRY(io_check_picture(picture, source, 0));

    if (end > source->size)
        return IO_TRUNCATED("FITS");
    int code = 0, data_sum = 0, header_sum = 0;
    char sum[IO_CARD_BYTES];
    if (io_card_text(&image.header, "DATASUM", sum) &&
        !fits_verify_chksum(file, &data_sum, &header_sum, &code) && data_sum < 0)
        return IO_CORRUPT("FITS", "its data does not match its DATASUM");
    io_input_release(&source->input);
    TF_TRY(io_begin_picture(picture, source, 0));
    TF_TRY(image.compressed ? io_fits_read_tiles(file, &image.header, source, &encoding, picture)
                            : read_plain(&image, source, &encoding, picture));

    TF_TRY(io_fits_keep_cards(&metadata->blocks[IO_FITS_CARDS], &image.header, image.compressed));
    const size_t start = (size_t)(image.header.bytes - source->bytes);
    if (!source->for_array && (start > 0 || end > image.end))
        TF_TRY(io_fits_units_create(&metadata->units, &source->input, start, image.end, end));
    io_fits_describe(metadata);
    if (io_axes_length(&metadata->axes, "S") == 3 || io_axes_length(&metadata->axes, "S") == 4)
        picture->colour = IO_RGB;
    return io_picture_gather(picture, &metadata->axes);
}

static texfft_status with_file(const io_source *source,
                               texfft_status (*work)(fitsfile *, const io_source *, void *),
                               void *result)
{
    if (source->size < IO_FITS_BLOCK_BYTES)
        return IO_TRUNCATED("FITS");
    void *bytes = (void *)source->bytes;
    size_t size = source->size;
    fitsfile *file = NULL;
    int code = 0;
    tf_lock(&lock);
    fits_open_memfile(&file, "memory", READONLY, &bytes, &size, 0, NULL, &code);
    const texfft_status status = code ? io_fits_failure(code) : work(file, source, result);
    if (file)
        fits_close_file(file, &code);
    fits_clear_errmsg();
    tf_unlock(&lock);
    return status;
}

static texfft_status read_fits(io_picture *picture, const io_source *source)
{
    return with_file(source, read_image, picture);
}

/* History is handed down, so the mark counts only as the last entry of a header. */
static texfft_status find_mark(fitsfile *file, const io_source *source, void *result)
{
    bool *marked = result;
    unit each = {.number = -1};
    do {
        TF_TRY(go_to_next(file, source, &each));
        for (size_t at = 0; at < each.header.size; at += IO_CARD_BYTES) {
            const char *card = (const char *)each.header.bytes + at;
            if (strncmp(card, "HISTORY ", 8) == 0 &&
                strncmp(card, IO_FITS_MORE, strlen(IO_FITS_MORE)) != 0)
                *marked = strncmp(card, IO_FITS_MARK, strlen(IO_FITS_MARK)) == 0;
        }
    } while (!*marked && has_next(source, &each));
    return TEXFFT_OK;
}

static bool is_marked(const io_source *source)
{
    bool marked = false;
    return with_file(source, find_mark, &marked) == TEXFFT_OK && marked;
}

const io_format io_fits = {
    .name = "FITS",
    .extensions = {"fits", "fit", "fts"},
    .capabilities = IO_HAS_8 | IO_HAS_16 | IO_HAS_FLOAT | IO_HAS_ANY_NUMBER | IO_HAS_GREY |
                    IO_HAS_RGB | IO_HAS_STACKS | IO_HAS_CARDS,
    .longest_side = SIZE_MAX,
    .recognise = recognise,
    .read = read_fits,
    .write = io_fits_write,
    .is_marked = is_marked,
};
