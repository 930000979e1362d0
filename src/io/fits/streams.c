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

/* The tile's two sides follow a signature. The rest of its header takes 15 bytes. */
static bool holds_hcompress(const io_input *packed, size_t count)
{
    return packed->size >= 25 &&
           io_integer(packed->bytes + 2, 4, true) * io_integer(packed->bytes + 6, 4, true) == count;
}

bool io_fits_holds_tile(const fitsfile *file, const io_input *packed, size_t count)
{
    const FITSfile *unit = file->Fptr;
    switch (unit->compress_type) {
    case RICE_1:
        return holds_rice(packed, count, unit->rice_blocksize, unit->rice_bytepix);
    case PLIO_1:
        return holds_plio(packed);
    case HCOMPRESS_1:
        return holds_hcompress(packed, count);
    default:
        return true;
    }
}
