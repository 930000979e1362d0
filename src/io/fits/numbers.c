/* FITS numbers are big-endian, and an offset of half their range is their top bit. */
#include "io/bytes.h"
#include "io/fits/fits.h"
#include "io/reorder.h"

double io_fits_offset(const io_encoding *encoding)
{
    if (encoding->floating || encoding->is_signed != (encoding->bits == 8))
        return 0;
    return encoding->bits == 8 ? -128 : ldexp(1, encoding->bits - 1);
}

static void flip_top_bits(unsigned char *codes, const io_encoding *encoding, size_t count)
{
    const size_t bytes = (size_t)encoding->bits / 8;
    const size_t end = io_fits_offset(encoding) != 0 ? count * bytes : 0;
    for (size_t at = 0; at < end; at += bytes)
        codes[at] ^= 0x80;
}

void io_fits_to_host(unsigned char *codes, const io_encoding *encoding, size_t count)
{
    flip_top_bits(codes, encoding, count);
    if (!IO_HOST_BIG_ENDIAN)
        io_reverse_bytes(codes, (size_t)encoding->bits / 8, count);
}

void io_fits_from_host(unsigned char *codes, const io_encoding *encoding, size_t count)
{
    if (!IO_HOST_BIG_ENDIAN)
        io_reverse_bytes(codes, (size_t)encoding->bits / 8, count);
    flip_top_bits(codes, encoding, count);
}
