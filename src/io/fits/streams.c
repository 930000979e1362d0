/* CFITSIO's decoders believe a tile's bytes, and read on past their end if they are damaged. These
 * checks come first. */
#include "io/bytes.h"
#include "io/fits/fits.h"
#include "math/integer.h"

/* Up to 25 bits, from bit number `place` on. Beyond the end there are ones, which end any code. */
static inline uint32_t peek(const io_input *packed, uint64_t place, unsigned bits)
{
    unsigned char last[4] = {255, 255, 255, 255};
    const unsigned char *bytes = last;
    if (place / 8 + 4 <= packed->size)
        bytes = packed->bytes + place / 8;
    else if (place / 8 < packed->size)
        memcpy(last, packed->bytes + place / 8, packed->size - (size_t)(place / 8));
    const uint32_t word =
        (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    return word << (place % 8) >> (32 - bits);
}

/* After the first number come blocks of differences, each led by a code. The lowest code says that
 * they are all zero, and one other that they are stored whole. With the rest, each difference is a
 * run of zeros, a one, and as many more bits as the code less one. */
static bool holds_rice(const io_input *packed, size_t count, int block, int number_bytes)
{
    enum { WINDOW = 24 };
    const unsigned code_bits = number_bytes == 1 ? 3 : number_bytes == 2 ? 4 : 5;
    const unsigned number_bits = 1U << code_bits;
    const unsigned whole = number_bytes == 1 ? 7 : number_bytes == 2 ? 15 : 26;
    const uint64_t end = 8 * (uint64_t)packed->size;
    uint64_t place = number_bits;
    while (count > 0 && block > 0 && place <= end) {
        const size_t length = tf_min(count, (size_t)block);
        const unsigned code = peek(packed, place, code_bits);
        place += code_bits + (code == whole ? (uint64_t)length * number_bits : 0);
        for (size_t i = 0; i < length && code != 0 && code != whole; i++) {
            uint32_t window;
            while ((window = peek(packed, place, WINDOW)) == 0)
                place += WINDOW;
            place += (unsigned)__builtin_clz(window << (32 - WINDOW)) + code;
        }
        count -= length;
    }
    return count == 0 && place <= end;
}

/* A list of 16-bit words starts with its length, in an old form or a new one that also has the
 * length of its header. */
static bool holds_plio(const io_input *packed)
{
    double word[5] = {0};
    const size_t words = packed->size / 2;
    for (size_t i = 0; i < tf_min(words, TF_COUNT(word)); i++)
        word[i] = io_signed_value(io_integer(packed->bytes + 2 * i, 2, true), 16);
    if (word[2] > 0)
        return word[2] <= (double)words;
    return words >= TF_COUNT(word) && word[1] >= 0 && word[4] * 32768 + word[3] <= (double)words;
}

/* ---- Hcompress ---------------------------------------------------------------------------------
 * After the header come four quadrants of coefficients, a plane of bits at a time, and then a sign
 * for each coefficient that is not zero. A plane has four bits for each block of 2 x 2, the highest
 * for the block's first coefficient. */

typedef struct hcompress {
    const io_input *packed;
    uint64_t place;
    unsigned char *blocks; /* Of the plane in hand. */
    unsigned char *used;   /* The same, over all of a quadrant's planes. */
    size_t signs;
} hcompress;

static unsigned char take_nybble(hcompress *stream)
{
    stream->place += 4;
    return (unsigned char)peek(stream->packed, stream->place - 4, 4);
}

/* A block in a canonical Huffman code of 3 to 6 bits. */
static unsigned char take_code(hcompress *stream)
{
    static const unsigned char blocks[] = {1, 2, 4, 8, 3, 5, 10, 12, 15, 6, 7, 9, 11, 13, 0, 14};
    static const unsigned char skipped[] = {[3] = 0, [4] = 4, [5] = 17, [6] = 48};
    const unsigned window = peek(stream->packed, stream->place, 6);
    const unsigned bits = window < 32 ? 3 : window < 52 ? 4 : window < 62 ? 5 : 6;
    stream->place += bits;
    return blocks[(window >> (6 - bits)) - skipped[bits]];
}

static bool has_bit(const unsigned char *blocks, size_t columns, size_t y, size_t x)
{
    return blocks[y / 2 * ((columns + 1) / 2) + x / 2] & 8 >> (y % 2 * 2 + x % 2);
}

/* A quadtree: each bit of one level says whether a block of the next has a code, last block first.
 * So a level can take the place of the one before. */
static void take_quadtree(hcompress *stream, size_t rows, size_t columns)
{
    stream->blocks[0] = take_code(stream);
    for (int level = tf_log2_ceil(tf_max(rows, columns)) - 1; level > 0; level--) {
        const size_t height = ((rows - 1) >> level) + 1, width = ((columns - 1) >> level) + 1;
        for (size_t y = height; y-- > 0;)
            for (size_t x = width; x-- > 0;)
                stream->blocks[y * width + x] =
                    has_bit(stream->blocks, width, y, x) ? take_code(stream) : 0;
    }
}

static bool take_quadrant(hcompress *stream, size_t rows, size_t columns, unsigned planes)
{
    enum { STORED = 0, QUADTREE = 15 };
    const size_t count = (rows + 1) / 2 * ((columns + 1) / 2);
    memset(stream->used, 0, count);
    for (unsigned plane = 0; plane < planes; plane++) {
        const unsigned form = take_nybble(stream);
        if ((form != STORED && form != QUADTREE) || stream->place / 8 > stream->packed->size)
            return false;
        if (form == QUADTREE)
            take_quadtree(stream, rows, columns);
        for (size_t i = 0; i < count; i++)
            stream->used[i] |= form == QUADTREE ? stream->blocks[i] : take_nybble(stream);
    }
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++)
            stream->signs += has_bit(stream->used, columns, y, x);
    return true;
}

/* The header has a signature, the two sides, a scale, a sum, and the planes in each of the three
 * kinds of quadrant. `scratch` has a byte for each number. */
static bool holds_hcompress(const io_input *packed, size_t count, int bitpix, void *scratch)
{
    enum { PLANES_AT = 22, HEADER_BYTES = 25 };
    if (packed->size < HEADER_BYTES)
        return false;
    const size_t rows = (size_t)io_integer(packed->bytes + 2, 4, true);
    const size_t columns = (size_t)io_integer(packed->bytes + 6, 4, true);
    if (rows < 2 || columns < 2 || tf_multiply(rows, columns) != count)
        return false;
    const unsigned most_planes = bitpix == BYTE_IMG || bitpix == SHORT_IMG ? 32 : 64;
    hcompress stream = {packed, (uint64_t)8 * HEADER_BYTES, scratch,
                        (unsigned char *)scratch + count / 2, 0};
    for (size_t lower = 0; lower < 2; lower++)
        for (size_t right = 0; right < 2; right++) {
            const unsigned planes = packed->bytes[PLANES_AT + lower + right];
            if (planes > most_planes ||
                !take_quadrant(&stream, (rows + 1 - lower) / 2, (columns + 1 - right) / 2, planes))
                return false;
        }
    return take_nybble(&stream) == 0 &&
           (stream.place + 7) / 8 + tf_ceil_div(stream.signs, 8) <= packed->size;
}

bool io_fits_holds_tile(const fitsfile *file, const io_input *packed, size_t count, void *scratch)
{
    const FITSfile *unit = file->Fptr;
    switch (unit->compress_type) {
    case RICE_1:
        return holds_rice(packed, count, unit->rice_blocksize, unit->rice_bytepix);
    case PLIO_1:
        return holds_plio(packed);
    case HCOMPRESS_1:
        return holds_hcompress(packed, count, unit->zbitpix, scratch);
    default:
        return true;
    }
}
