/* What the TIFF reader and writer share: a libtiff handle that prints nothing. */
#pragma once

#include "io/format.h"

#include <tiffio.h>

typedef struct io_tiff_file {
    TIFF *tiff;
    const io_source *source; /* Either this, */
    FILE *stream;            /* or this. */
    uint64_t position;
    bool overrun;        /* A read went past the end of the source. */
    char complaint[200]; /* libtiff's first error since this was last emptied. */
    size_t next_strip;   /* While a strip is written: the place that libtiff takes for the end. */
} io_tiff_file;

/* Sets `tiff`, given `source` or `stream`. Close it with TIFFClose(). */
texfft_status io_tiff_open(io_tiff_file *file, const char *mode);

/* Sets the message from libtiff's complaint. */
void io_tiff_set_error(const io_tiff_file *file);
#define IO_TIFF_FAIL(file) (io_tiff_set_error(file), TEXFFT_ERROR_INVALID)

/* How one page stores its pixels. */
typedef struct io_tiff_page {
    uint32_t width, height;
    uint16_t samples, photometric, orientation;
    io_encoding encoding;
    bool planar, premultiplied;
    bool lab;          /* CIELAB of 8 or 16 bits, which becomes sRGB. */
    bool through_rgba; /* Only libtiff's converter to 8-bit RGB understands its colours. */
} io_tiff_page;

/* Decodes the current directory into a one-page view of the picture. */
texfft_status io_tiff_read_page(io_tiff_file *file, const io_tiff_page *page,
                                const io_picture *view);

texfft_status io_tiff_read(io_picture *picture, const io_source *source);
texfft_status io_tiff_write(const io_picture *picture, const io_sink *sink);
