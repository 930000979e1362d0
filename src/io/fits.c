/* FITS, through CFITSIO. Rows keep the file's order, so that y is the FITS coordinate and the
 * header's world coordinates stay true. Files are opened in memory, where CFITSIO's file name
 * syntax, with its filters and URLs, has nothing to act on. */
#include "io/bytes.h"
#include "io/fits_cards.h"
#include "io/format.h"
#include "io/memory.h"
#include "io/order.h"
#include "io/values.h"
#include "math/integer.h"

#include <fitsio.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { CARD_BYTES = 80, BLOCK_BYTES = 2880 };

/* CFITSIO is re-entrant only if it was built so, and its tile decoders not even then. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* CFITSIO's types of image, which allow for the offset that makes an integer unsigned. */
static const struct kind {
    io_encoding encoding;
    int image, element;
} kinds[] = {
    {{8, .floating = false}, BYTE_IMG, TBYTE},
    {{8, .is_signed = true}, SBYTE_IMG, TSBYTE},
    {{16, .floating = false}, USHORT_IMG, TUSHORT},
    {{16, .is_signed = true}, SHORT_IMG, TSHORT},
    {{32, .floating = false}, ULONG_IMG, TUINT},
    {{32, .is_signed = true}, LONG_IMG, TINT},
    {{64, .floating = false}, ULONGLONG_IMG, TULONGLONG},
    {{64, .is_signed = true}, LONGLONG_IMG, TLONGLONG},
    {{32, .floating = true}, FLOAT_IMG, TFLOAT},
    {{64, .floating = true}, DOUBLE_IMG, TDOUBLE},
};

static const struct kind *kind_of(io_encoding encoding)
{
    const struct kind *kind = kinds;
    while (kind + 1 < kinds + TF_COUNT(kinds) &&
           (kind->encoding.bits != encoding.bits || kind->encoding.floating != encoding.floating ||
            (!encoding.floating && kind->encoding.is_signed != encoding.is_signed)))
        kind++;
    return kind;
}

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "SIMPLE  =");
}

static texfft_status read_failure(int code)
{
    char cause[FLEN_STATUS];
    fits_get_errstatus(code, cause);
    return code == END_OF_FILE || code == READ_ERROR || code == NO_END ? IO_TRUNCATED("FITS")
                                                                       : IO_CORRUPT("FITS", cause);
}

static double number_key(fitsfile *file, const char *name, double fallback)
{
    int code = 0;
    double value = fallback;
    return fits_read_key(file, TDOUBLE, name, &value, NULL, &code) ? fallback : value;
}

/* Stays on this header-data unit if it is an image with pixels, or else moves to the next such. */
static bool find_image(fitsfile *file, int *code)
{
    for (int type = 0, rank = 0; !fits_get_hdu_type(file, &type, code);) {
        if (type == IMAGE_HDU && !fits_get_img_dim(file, &rank, code) && rank > 0)
            return true;
        fits_movrel_hdu(file, 1, NULL, code);
    }
    return false;
}

/* Plain integers are scaled to 0..1. Those with a physical scale are taken as the numbers meant. */
static io_encoding encoding_of(fitsfile *file, int bitpix)
{
    const int bits = abs(bitpix);
    const double zero = number_key(file, "BZERO", 0);
    const double flipping_zero = bits == 8 ? -128 : ldexp(1, bits - 1);
    if (bitpix < 0 || number_key(file, "BSCALE", 1) != 1 || (zero != 0 && zero != flipping_zero))
        return (io_encoding){.bits = bitpix < 0 || bits == 64 ? bits : 32, .floating = true};
    return (io_encoding){.bits = bits, .is_signed = (bits == 8) == (zero != 0)};
}

static texfft_status describe(fitsfile *file, io_picture *picture, io_encoding *encoding)
{
    LONGLONG size[IO_MAX_RANK] = {0};
    int code = 0, bitpix = 0, rank = 0;
    if (fits_get_img_paramll(file, IO_MAX_RANK, &bitpix, &rank, size, &code))
        return read_failure(code);
    if (rank > IO_MAX_RANK)
        return IO_REFUSE("the FITS image has more than %d axes", IO_MAX_RANK);
    if (abs(bitpix) < 8 || abs(bitpix) > 64 || !tf_is_power_of_two((size_t)abs(bitpix)))
        return read_failure(BAD_BITPIX);
    *encoding = encoding_of(file, bitpix);
    *picture = (io_picture){.width = (size_t)size[0],
                            .height = rank > 1 ? (size_t)size[1] : 1,
                            .channels = 1,
                            .pages = 1,
                            .metadata = {.bits = encoding->bits,
                                         .floating = encoding->floating,
                                         .is_signed = encoding->is_signed,
                                         .measured = true,
                                         .axes.shape.rank = rank}};
    for (int axis = 0; axis < rank; axis++) {
        picture->metadata.axes.shape.size[rank - 1 - axis] = (size_t)size[axis];
        picture->pages = tf_multiply(picture->pages, axis < 2 ? 1 : (size_t)size[axis]);
    }
    return TEXFFT_OK;
}

/* Keeps the cards that say what the pixels mean, and not those that say how they are stored. */
static texfft_status read_cards(fitsfile *file, io_blob *cards)
{
    char *header = NULL;
    int code = 0, count = 0;
    if (fits_convert_hdr2str(file, 0, NULL, 0, &header, &count, &code))
        return read_failure(code);
    size_t kept = 0;
    for (const char *at = header; strnlen(at, CARD_BYTES) == CARD_BYTES; at += CARD_BYTES) {
        char card[FLEN_CARD] = "";
        memcpy(card, at, CARD_BYTES);
        const int class = fits_get_keyclass(card);
        if (class > TYP_RANG_KEY && class != TYP_CKSUM_KEY) {
            memcpy(header + kept, card, CARD_BYTES);
            kept += CARD_BYTES;
        }
    }
    const texfft_status status = io_blob_set(cards, header, kept);
    fits_free_memory(header, &code);
    return status;
}

static texfft_status read_rows(fitsfile *file, const io_input *input, const io_picture *picture,
                               io_encoding encoding, bool blanks)
{
    const size_t width = picture->width;
    unsigned char *codes = io_allocate(tf_multiply(width, sizeof(double) + 1));
    if (!codes)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    char *undefined = (char *)codes + width * sizeof(double);
    const int element = kind_of(encoding)->element;
    int code = 0, any = 0;
    for (size_t row = 0; !code && row < io_picture_samples(picture) / width; row++) {
        const LONGLONG first = (LONGLONG)row * (LONGLONG)width + 1;
        const io_run to = io_picture_run(picture, row * width, 1);
        io_release_now_and_then(input, row, width);
        if (blanks)
            fits_read_imgnull(file, element, first, (LONGLONG)width, codes, undefined, &any, &code);
        else
            fits_read_img(file, element, first, (LONGLONG)width, NULL, codes, &any, &code);
        if (!code)
            io_unpack(to, codes, &encoding, width);
        for (size_t x = 0; !code && blanks && any && x < width; x++)
            if (undefined[x])
                io_store(to.data, to.sample, to.start + x * to.stride, NAN);
    }
    free(codes);
    return code ? read_failure(code) : TEXFFT_OK;
}

static texfft_status read_image(fitsfile *file, io_picture *picture, const io_source *source)
{
    int code = 0;
    if (!find_image(file, &code) && code == END_OF_FILE && source->size % BLOCK_BYTES == 0)
        return IO_REFUSE("the FITS file holds no image");
    if (code)
        return read_failure(code);
    io_encoding encoding;
    TF_TRY(describe(file, picture, &encoding));
    /* An undefined integer becomes NaN. So does one that stands for a compressed float. */
    const bool blanks = !isnan(number_key(file, "BLANK", NAN)) ||
                        (encoding.floating && fits_is_compressed_image(file, &code));
    picture->metadata.has_no_data = blanks;
    picture->metadata.no_data = NAN;
    encoding = io_begin_values(picture, source);
    TF_TRY(io_check_picture(picture, source, 0));

    LONGLONG end = 0;
    if (fits_get_hduaddrll(file, NULL, NULL, &end, &code) || end < 0 || (size_t)end > source->size)
        return IO_TRUNCATED("FITS");
    int data_sum = 0, header_sum = 0;
    if (!fits_verify_chksum(file, &data_sum, &header_sum, &code) && data_sum < 0)
        return IO_CORRUPT("FITS", "its data does not match its DATASUM");
    TF_TRY(io_begin_picture(picture, source, 0));
    TF_TRY(read_rows(file, &source->input, picture, encoding, blanks));
    TF_TRY(read_cards(file, &picture->metadata.blocks[IO_FITS_CARDS]));
    io_fits_describe(&picture->metadata);
    TF_TRY(io_picture_gather(picture, &picture->metadata.axes));
    if (!fits_movrel_hdu(file, 1, NULL, &code) && find_image(file, &code))
        io_warn(source->options.warnings, "only the first of the FITS file's images was read");
    return TEXFFT_OK;
}

static texfft_status read_fits(io_picture *picture, const io_source *source)
{
    if (source->size < BLOCK_BYTES)
        return IO_TRUNCATED("FITS");
    void *bytes = (void *)source->bytes;
    size_t size = source->size;
    fitsfile *file = NULL;
    int code = 0;
    pthread_mutex_lock(&lock);
    fits_open_memfile(&file, "memory", READONLY, &bytes, &size, 0, NULL, &code);
    const texfft_status status = code ? read_failure(code) : read_image(file, picture, source);
    if (file)
        fits_close_file(file, &code);
    fits_clear_errmsg();
    pthread_mutex_unlock(&lock);
    return status;
}

/* Each call does nothing once *code is set. */
static void set_sizes(fitsfile *file, const io_shape *shape, int *code)
{
    for (int axis = 0; axis < shape->rank; axis++) {
        char key[FLEN_KEYWORD] = "";
        fits_make_keyn("NAXIS", axis + 1, key, code);
        fits_modify_key_lng(file, key, (LONGLONG)shape->size[shape->rank - 1 - axis], "&", code);
    }
}

/* CFITSIO would hold a file's pixels in memory beside the picture, so it makes only the header. The
 * image has its sizes just while the cards are taken, or closing would fill it with zeros. */
static void make_header(fitsfile *file, const io_picture *picture, io_encoding encoding,
                        char **header, int *code)
{
    const io_shape shape = io_planar_axes(picture).shape;
    fits_create_imgll(file, kind_of(encoding)->image, shape.rank, (LONGLONG[IO_MAX_RANK]){0}, code);
    const io_blob *cards = &picture->metadata.blocks[IO_FITS_CARDS];
    for (size_t at = 0; at + CARD_BYTES <= cards->size; at += CARD_BYTES) {
        char card[FLEN_CARD] = "";
        memcpy(card, cards->bytes + at, CARD_BYTES);
        int refused = 0; /* A malformed card is not worth the picture. */
        fits_write_record(file, card, &refused);
    }
    fits_write_history(file, IO_SOFTWARE, code);
    set_sizes(file, &shape, code);
    fits_hdr2str(file, 0, NULL, 0, header, &(int){0}, code);
    set_sizes(file, &(io_shape){.rank = shape.rank}, &(int){0});
}

static void fill_block(FILE *stream, size_t written, int byte)
{
    for (; written % BLOCK_BYTES; written++)
        putc(byte, stream);
}

static texfft_status write_header(const io_picture *picture, const io_sink *sink)
{
    size_t size = BLOCK_BYTES;
    void *bytes = calloc(size, 1);
    int code = bytes ? 0 : MEMORY_ALLOCATION;
    fitsfile *file = NULL;
    char *header = NULL;

    pthread_mutex_lock(&lock);
    if (!code && !fits_create_memfile(&file, &bytes, &size, BLOCK_BYTES, realloc, &code)) {
        make_header(file, picture, sink->encoding, &header, &code);
        fits_close_file(file, &code);
    }
    fits_clear_errmsg();
    pthread_mutex_unlock(&lock);

    if (!code && header)
        fill_block(sink->stream, fwrite(header, 1, strlen(header), sink->stream), ' ');
    fits_free_memory(header, &(int){0});
    free(bytes);
    char cause[FLEN_STATUS];
    fits_get_errstatus(code, cause);
    return code ? IO_REFUSE("cannot be written as FITS: %s", cause) : TEXFFT_OK;
}

/* Numbers are big-endian. Bytes are unsigned and wider integers signed; the other kinds are offset
 * by half their range, which flips their top bit. */
static texfft_status write_fits(const io_picture *picture, const io_sink *sink)
{
    const io_encoding encoding = sink->encoding;
    const size_t width = picture->width, bytes = (size_t)encoding.bits / 8;
    const size_t rows = io_picture_samples(picture) / width;
    const bool offset = !encoding.floating && encoding.is_signed == (bytes == 1);
    const uint64_t flip = (uint64_t)offset << (encoding.bits - 1);
    TF_TRY(write_header(picture, sink));
    unsigned char *codes = io_allocate(width * bytes);
    if (!codes)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    const io_axes axes = io_planar_axes(picture);
    io_walk walk = io_walk_of(picture, &axes);
    for (size_t row = 0; row < rows && !ferror(sink->stream); row++) {
        io_walk_pack(&walk, codes, &encoding, width);
        for (unsigned char *at = codes; at < codes + width * bytes; at += bytes)
            io_put_integer(at, bytes, true, io_integer(at, bytes, IO_HOST_BIG_ENDIAN) ^ flip);
        fwrite(codes, bytes, width, sink->stream);
    }
    fill_block(sink->stream, rows * width * bytes, 0);
    free(codes);
    return TEXFFT_OK;
}

static bool is_marked(const io_source *source)
{
    return memmem(source->bytes, source->size, "HISTORY " IO_MARK, 15);
}

const io_format io_fits = {
    .name = "FITS",
    .extensions = {"fits", "fit", "fts"},
    .capabilities = IO_HAS_8 | IO_HAS_16 | IO_HAS_FLOAT | IO_HAS_ANY_NUMBER | IO_HAS_GREY |
                    IO_HAS_RGB | IO_HAS_STACKS | IO_HAS_CARDS,
    .longest_side = SIZE_MAX,
    .recognise = recognise,
    .read = read_fits,
    .write = write_fits,
    .is_marked = is_marked,
};
