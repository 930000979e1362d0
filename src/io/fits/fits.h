/* What the parts of the FITS reader and writer share. Rows keep the file's order, so that y is the
 * FITS coordinate and the header's world coordinates stay true. */
#pragma once

#include "io/format.h"

#include <fitsio.h>

/* How the header of a result says that texfft wrote it, and how a long command goes on. */
#define IO_FITS_MARK "HISTORY " IO_MARK
#define IO_FITS_MORE "HISTORY   "

/* Sets the message from CFITSIO's status. */
void io_fits_set_error(int code);

static inline texfft_status io_fits_failure(int code)
{
    io_fits_set_error(code);
    return TEXFFT_ERROR_INVALID;
}

/* Bytes are unsigned and wider integers signed. The other kinds are stored less this offset. */
double io_fits_offset(const io_encoding *encoding);

/* Between the file's codes and the host's, in place. */
void io_fits_to_host(unsigned char *codes, const io_encoding *encoding, size_t count);
void io_fits_from_host(unsigned char *codes, const io_encoding *encoding, size_t count);

/* Whether the bytes of one of the current unit's tiles can give `count` numbers. `scratch` has a
 * byte for each. */
bool io_fits_holds_tile(const fitsfile *file, const io_input *packed, size_t count, void *scratch);

/* Decodes the current unit, a table of compressed tiles, into a picture whose sizes and type are
 * set. `header` is all of its cards. */
texfft_status io_fits_read_tiles(fitsfile *file, const io_blob *header, const io_source *source,
                                 const io_encoding *encoding, const io_picture *picture);

texfft_status io_fits_write(const io_picture *picture, const io_sink *sink);
