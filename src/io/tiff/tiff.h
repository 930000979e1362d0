/* What the parts of the TIFF reader and writer share. libtiff decodes the pixels. */
#pragma once

#include "io/format.h"
#include "io/tags.h"

#include <tiffio.h>

/* A libtiff handle that reads from memory and prints nothing. */
typedef struct io_tiff_file {
    TIFF *tiff;
    const io_source *source;
    uint64_t position;
    bool overrun;        /* A read went past the end of the source. */
    bool has_masks;      /* Some directories were skipped as such. */
    io_tags first_tags;  /* Of the first page, while the file is read. */
    char complaint[200]; /* libtiff's first error since this was last emptied. */
} io_tiff_file;

/* Sets `tiff`, given `source`. Close it with TIFFClose(). */
texfft_status io_tiff_open(io_tiff_file *file);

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
    size_t raw_offset; /* Unless zero: the page has no directory, and its pixels start here. */
} io_tiff_page;

/* Decodes the current directory into a one-page view of the picture. */
texfft_status io_tiff_read_page(io_tiff_file *file, const io_tiff_page *page,
                                const io_picture *view);

/* Fills the metadata from the first page's tags: its blocks, resolution and declared values. */
texfft_status io_tiff_read_tags(io_metadata *metadata, const io_tags *tags);

/* Whether a later page says anything, beyond how it is stored, that the first does not. */
bool io_tiff_says_more(const io_tags *later, const io_tags *first);

/* Lists the metadata's tags for the first page of a file with these axes, in the byte order that
 * they have. The list borrows from the picture. */
texfft_status io_tiff_write_tags(io_tags *tags, const io_picture *picture, const io_axes *axes,
                                 const io_sink *sink);

/* Whether the result gets OME-XML: its source had some, or its name ends in .ome.tif. */
bool io_tiff_is_ome(const io_picture *picture, const io_sink *sink);

texfft_status io_tiff_read(io_picture *picture, const io_source *source);
texfft_status io_tiff_write(const io_picture *picture, const io_sink *sink);
