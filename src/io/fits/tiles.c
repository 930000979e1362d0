/* A compressed image is a table with a row for each tile. One whole tile at a time is decoded to
 * its stored numbers, most kinds by CFITSIO. Offsets, scaling and blanks are applied here, as they
 * are to a plain image, because CFITSIO 4.2 forgets them for some kinds of tile. */
#include "io/bytes.h"
#include "io/fits/cards.h"
#include "io/fits/fits.h"
#include "io/gzip.h"
#include "io/memory.h"
#include "io/reorder.h"
#include "math/integer.h"

#include <stdlib.h>

typedef struct tiling {
    fitsfile *file;
    const io_source *source;
    const io_encoding *encoding;
    const io_picture *picture;
    const io_blob *header;
    char method[IO_CARD_BYTES];
    int rank;
    long image[IO_MAX_RANK], tile[IO_MAX_RANK]; /* Fastest axis first, as FITS counts. */
    double offset; /* From the numbers that CFITSIO gives to those of the encoding. */
    bool quantised;
    double *numbers;
} tiling;

typedef struct tile {
    long row; /* Of the table, from 1, as are the corners. */
    long first[IO_MAX_RANK], last[IO_MAX_RANK];
    size_t count;
} tile;

/* The tile's bytes in the table's heap. It has none if another column holds it. */
static texfft_status find_bytes(const tiling *all, const tile *one, const char *name,
                                io_input *bytes)
{
    int code = 0, column = 0;
    LONGLONG count = 0, offset = 0;
    *bytes = (io_input){0};
    if (fits_get_colnum(all->file, CASEINSEN, (char *)name, &column, &code) == COL_NOT_FOUND)
        return TEXFFT_OK;
    if (fits_read_descriptll(all->file, column, one->row, &count, &offset, &code))
        return io_fits_failure(code);
    if (count == 0)
        return TEXFFT_OK;
    const io_blob *header = all->header;
    const double table = io_card_number(header, "NAXIS1", 0) * io_card_number(header, "NAXIS2", 0);
    const double start = (double)(header->bytes + header->size - all->source->bytes) +
                         io_card_number(header, "THEAP", table) + (double)offset;
    /* PLIO's tiles are counted in 16-bit words. */
    const bool words = strcmp(all->method, "PLIO_1") == 0 && strncmp(name, "GZIP", 4) != 0;
    const double size = (double)count * (words ? 2 : 1);
    if (size < 0 || start < 0 || start + size > (double)all->source->size)
        return IO_CORRUPT("FITS", "a tile lies outside the file");
    *bytes = (io_input){.bytes = all->source->bytes + (size_t)start, .size = (size_t)size};
    return TEXFFT_OK;
}

/* A parameter may be a column, with a value for each tile, or a card. NaN if it is neither. */
static double parameter(const tiling *all, const tile *one, const char *name)
{
    int code = 0, column = 0;
    double value = NAN;
    fits_get_colnum(all->file, CASEINSEN, (char *)name, &column, &code);
    fits_read_col(all->file, TDOUBLE, column, one->row, 1, 1, NULL, &value, NULL, &code);
    return code ? io_card_number(all->header, name, NAN) : value;
}

/* Floats were divided by a step and rounded, perhaps after adding a dither. That comes from the
 * standard's list of random numbers, which each tile enters at a place of its own. */
static void dequantise(const tiling *all, const tile *one)
{
    enum { RANDOMS = 10000, EXACT_ZERO = -2147483646 };
    const double step = parameter(all, one, "ZSCALE"), zero = parameter(all, one, "ZZERO");
    const double blank = parameter(all, one, "ZBLANK");
    char method[IO_CARD_BYTES];
    io_card_text(all->header, "ZQUANTIZ", method);
    const bool dithered = strncmp(method, "SUBTRACTIVE_DITHER_", 19) == 0;
    const bool keeps_zero = strcmp(method, "SUBTRACTIVE_DITHER_2") == 0;
    float randoms[RANDOMS];
    uint64_t seed = 1;
    for (size_t i = 0; dithered && i < RANDOMS; i++) {
        seed = seed * 16807 % INT32_MAX;
        randoms[i] = (float)((double)seed / INT32_MAX);
    }
    const double first = fmax(1, fmin(io_card_number(all->header, "ZDITHER0", 1), RANDOMS));
    size_t entry = (size_t)one->row + (size_t)first - 2, next = RANDOMS;
    for (size_t i = 0; i < one->count; i++, next++) {
        if (dithered && next == RANDOMS)
            next = (size_t)(randoms[entry++ % RANDOMS] * 500);
        const double code = all->numbers[i], dither = dithered ? randoms[next] - 0.5 : 0;
        all->numbers[i] = code == blank                      ? NAN
                          : keeps_zero && code == EXACT_ZERO ? 0
                                                             : (code - dither) * step + zero;
    }
}

/* fpack leaves its own stand-in for NaN in the tiles that it does not quantise. */
static void finish_numbers(const tiling *all, const tile *one, double offset)
{
    for (size_t i = 0; i < one->count; i++)
        all->numbers[i] = all->numbers[i] == FLOATNULLVALUE ? NAN : all->numbers[i] + offset;
}

/* Numbers as a plain image has them. With `shuffled`, there is first the top byte of every number,
 * then the next, and so on. Older programs store small integers as 32 bits. */
static texfft_status read_codes(const tiling *all, const tile *one, const io_input *plain,
                                bool quantised, bool shuffled)
{
    const bool widened = !all->encoding->floating && all->encoding->bits < 32 &&
                         plain->size == one->count * sizeof(int32_t);
    const io_encoding stored =
        quantised || widened ? (io_encoding){.bits = 32, .is_signed = true} : *all->encoding;
    const size_t bytes = (size_t)stored.bits / 8;
    unsigned char *codes = (unsigned char *)plain->bytes;
    if (plain->size != one->count * bytes)
        return IO_CORRUPT("FITS", "a tile has the wrong size");
    if (shuffled)
        TF_TRY(io_transpose((io_matrix){codes, bytes, one->count, 1}));
    io_fits_to_host(codes, &stored, one->count);
    io_read_numbers(all->numbers, codes, &stored, 0, one->count);
    if (quantised)
        dequantise(all, one);
    else
        finish_numbers(all, one, widened ? all->offset : 0);
    return TEXFFT_OK;
}

/* CFITSIO lacks Astropy's 64-bit integers and stored tiles, and loops for ever on a gzip stream
 * that ends too soon. */
static texfft_status decode_plain(const tiling *all, const tile *one, const io_input *packed,
                                  const char *method, bool quantised)
{
    io_input plain;
    texfft_status status = strncmp(method, "GZIP", 4) == 0 ? io_gunzip(&plain, packed, one->count)
                                                           : io_input_duplicate(&plain, packed);
    if (status == TEXFFT_OK)
        status = read_codes(all, one, &plain, quantised, strcmp(method, "GZIP_2") == 0);
    io_input_close(&plain);
    return status;
}

static texfft_status decode_tile(const tiling *all, tile *one)
{
    io_input packed, unquantised;
    TF_TRY(find_bytes(all, one, "COMPRESSED_DATA", &packed));
    TF_TRY(find_bytes(all, one, "GZIP_COMPRESSED_DATA", &unquantised));
    if (packed.size == 0 && unquantised.size > 0)
        return decode_plain(all, one, &unquantised, "GZIP_1", false);
    if (packed.size > 0 &&
        (strcmp(all->method, "NOCOMPRESS") == 0 || strncmp(all->method, "GZIP", 4) == 0))
        return decode_plain(all, one, &packed, all->method, all->quantised);
    if (packed.size > 0 && !io_fits_holds_tile(all->file, &packed, one->count, all->numbers))
        return IO_CORRUPT("FITS", "a tile has the wrong size, or a broken code");

    int code = 0, any = 0;
    long steps[IO_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    double missing = NAN;
    if (fits_read_subset(all->file, TDOUBLE, one->first, one->last, steps, &missing, all->numbers,
                         &any, &code))
        return io_fits_failure(code);
    finish_numbers(all, one, all->offset);
    return TEXFFT_OK;
}

static texfft_status place_tile(const tiling *all, const tile *one)
{
    const size_t width = (size_t)(one->last[0] - one->first[0] + 1);
    for (size_t row = 0; row < one->count / width; row++) {
        size_t start = (size_t)one->first[0] - 1, stride = (size_t)all->image[0], rest = row;
        for (int axis = 1; axis < all->rank; stride *= (size_t)all->image[axis++]) {
            const size_t length = (size_t)(one->last[axis] - one->first[axis] + 1);
            start += ((size_t)one->first[axis] - 1 + rest % length) * stride;
            rest /= length;
        }
        if (!io_store_numbers(io_picture_run(all->picture, start, 1), all->numbers + row * width,
                              all->encoding, width))
            return IO_REFUSE("its values are beyond single precision");
    }
    return TEXFFT_OK;
}

static texfft_status read_tiles(const tiling *all)
{
    for (long row = 1;; row++) {
        tile one = {.row = row, .count = 1};
        long rest = row - 1;
        for (int axis = 0; axis < all->rank; axis++) {
            const long length = all->image[axis], side = all->tile[axis];
            const long tiles = (length + side - 1) / side;
            one.first[axis] = rest % tiles * side + 1;
            one.last[axis] = (long)tf_min((size_t)(one.first[axis] + side - 1), (size_t)length);
            one.count *= (size_t)(one.last[axis] - one.first[axis] + 1);
            rest /= tiles;
        }
        if (rest > 0)
            return TEXFFT_OK;
        io_release_now_and_then(&all->source->input, (size_t)row, one.count);
        TF_TRY(decode_tile(all, &one));
        TF_TRY(place_tile(all, &one));
    }
}

texfft_status io_fits_read_tiles(fitsfile *file, const io_blob *header, const io_source *source,
                                 const io_encoding *encoding, const io_picture *picture)
{
    const io_shape *shape = &picture->metadata.axes.shape;
    tiling all = {file, source, encoding, picture, header, .rank = shape->rank};
    if (shape->rank > MAX_COMPRESS_DIM)
        return IO_REFUSE("the compressed FITS image has more than %d axes", MAX_COMPRESS_DIM);
    io_card_text(header, "ZCMPTYPE", all.method);
    all.offset = io_fits_offset(encoding);
    /* PLIO has no negative numbers, so CFITSIO stores unsigned ones whole, and takes their offset
     * off as it reads. Astropy does not store them so. It alone puts BZERO before the table's
     * cards. */
    if (strcmp(all.method, "PLIO_1") == 0 && all.offset == 32768 &&
        memmem(header->bytes, header->size, "BZERO   =", 9) <
            memmem(header->bytes, header->size, "ZCMPTYPE=", 9))
        all.offset *= 2;
    size_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        char key[FLEN_KEYWORD];
        snprintf(key, sizeof key, "ZTILE%d", axis + 1);
        const double length = (double)shape->size[shape->rank - 1 - axis];
        all.image[axis] = (long)length;
        all.tile[axis] =
            (long)fmax(1, fmin(io_card_number(header, key, axis ? 1 : length), length));
        count *= (size_t)all.tile[axis];
    }
    int code = 0, column = 0, lacking = 0;
    fits_get_colnum(file, CASEINSEN, (char[]){"ZSCALE"}, &column, &lacking);
    all.quantised =
        encoding->floating && (!lacking || !isnan(io_card_number(header, "ZSCALE", NAN)));
    if (fits_set_bscale(file, 1, 0, &code))
        return io_fits_failure(code);
    /* CFITSIO has up to three copies of the tile of its own. */
    TF_TRY(io_check_memory(4.0 * sizeof *all.numbers * (double)count));
    all.numbers = io_allocate(count * sizeof *all.numbers);
    const texfft_status status = all.numbers ? read_tiles(&all) : TEXFFT_ERROR_OUT_OF_MEMORY;
    free(all.numbers);
    return status;
}
