/* What a file says beside its samples. A result carries its source's, and a writer stores what its
 * format has a place for. */
#pragma once

#include "base/text.h"

enum { IO_MAX_RANK = 8 };

typedef struct io_shape {
    int rank;
    size_t size[IO_MAX_RANK]; /* Slowest axis first. */
} io_shape;

/* A file's axes, in its own order. Each has a letter: T for time, Z for depth, C for the channel,
 * Y for the row, X for the column, S for the colours of one pixel, and ? where nothing says. */
typedef struct io_axes {
    io_shape shape; /* Rank 0 for a plain picture. */
    char names[IO_MAX_RANK + 1];
    bool guessed; /* Neither the file nor --layout named them. */
} io_axes;

/* A photograph's samples run from 0 to 1. A measurement's are counts, or have physical units. */
typedef enum io_values { IO_VALUES_AUTO, IO_VALUES_UNIT, IO_VALUES_COUNTS } io_values;

/* The map from x to offset + gain * x. A gain of zero means 1, so {0} changes nothing. */
typedef struct io_scale {
    double gain, offset;
} io_scale;

static inline double io_gain(io_scale scale)
{
    return scale.gain != 0 ? scale.gain : 1;
}

static inline double io_apply(io_scale scale, double x)
{
    return scale.offset + io_gain(scale) * x;
}

static inline double io_unapply(io_scale scale, double y)
{
    return (y - scale.offset) / io_gain(scale);
}

static inline bool io_is_identity(io_scale scale)
{
    return io_gain(scale) == 1 && scale.offset == 0;
}

/* The distance between pixels, and between slices. Zero where it is unknown. */
typedef struct io_spacing {
    double x, y, z;
    char unit[16]; /* UTF-8, as the file names it: "µm", "deg", "inch". May be empty. */
} io_spacing;

typedef struct io_blob {
    unsigned char *bytes; /* A zero byte follows them, so that text is a string. */
    size_t size;
} io_blob;

/* The parts of the metadata that are kept as the file had them. */
typedef enum io_block {
    IO_ICC,
    IO_EXIF, /* Upright, and without its thumbnail. */
    IO_XMP,
    IO_IPTC,          /* Photoshop's resources, which hold a JPEG's captions and credits. */
    IO_COMMENT,       /* A JPEG's comment, or a plain TIFF's description. */
    IO_PNG_CHUNKS,    /* Colour, text and the like, each with its length, name and checksum. */
    IO_JPEG_SEGMENTS, /* Any others that programs added, each with its marker and length. */
    IO_RADIANCE,      /* The lines of an HDR file's header, such as its exposure. */
    IO_TIMING,        /* An animation's: see animation.h. */
    IO_TAGS,          /* A TIFF's tags that Exif lacks, such as GeoTIFF's: see tags.h. */
    IO_IMAGEJ,        /* ImageJ's description. */
    IO_OME,           /* OME-XML. */
    IO_SHAPED,        /* tifffile's description. */
    IO_FITS_CARDS,    /* The image's own 80-byte cards, such as its world coordinates. */
    IO_BLOCK_COUNT,
} io_block;

typedef struct io_metadata {
    /* How the file stored its samples. */
    int bits;          /* 1 to 64. Zero for a picture made from nothing or from a result array. */
    bool floating;     /* They were floating-point. */
    bool is_signed;    /* They were signed integers. */
    unsigned white;    /* A Netpbm file's maxval, or zero. */
    io_scale declared; /* From a measurement's stored numbers to its values. */
    bool from_array;   /* They were an array's, whose results are floats wherever they can be. */
    bool lossy;        /* They were compressed with loss. */
    bool has_no_data;
    double no_data; /* The stored number that marks a missing sample. */

    /* What they mean. */
    bool measured;      /* A measurement, and not a photograph. */
    bool may_be_scan;   /* Only its being a grey 16-bit TIFF made it a measurement. */
    double full_scale;  /* The value of a measurement that is white, or zero if none is. */
    bool inverted;      /* A measurement's zero is shown as white. */
    bool planar;        /* Each sample of a pixel had a plane of its own. */
    size_t after_alpha; /* In the file, this many channels followed the opacity. */
    io_axes axes;
    io_spacing spacing;
    double dpi[2]; /* Pixels an inch along x and y; zero when unknown. */
    bool unitless; /* `dpi` gives only the pixels' proportions. */
    bool metric;   /* The file counted pixels a centimetre. */

    const char *left_behind; /* A part of the file that no result will have, or null. Static. */
    io_blob blocks[IO_BLOCK_COUNT];
    struct io_fits_units *units; /* A FITS file's other units, shared between copies. Or null. */
} io_metadata;

/* *to owns nothing before, and is zeroed after a failure. */
texfft_status io_metadata_copy(io_metadata *to, const io_metadata *from);
void io_metadata_free(io_metadata *metadata);

/* The spacing that the file declares, or failing that its resolution, in inches. */
io_spacing io_pixel_spacing(const io_metadata *metadata);

/* Replaces the blob by a copy of the bytes, which may be its own. */
texfft_status io_blob_set(io_blob *blob, const void *bytes, size_t size);

/* Null `bytes` are zeros. */
texfft_status io_blob_append(io_blob *blob, const void *bytes, size_t size);

/* Replaces the blob by the text, which it frees. Fails if the text has. */
texfft_status io_blob_take_text(io_blob *blob, tf_text *text);
void io_blob_free(io_blob *blob);
