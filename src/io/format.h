/* What each file format provides, and what this layer provides to it. */
#pragma once

#include "io/failure.h"
#include "io/input.h"
#include "io/samples.h"

#include <stdio.h>

typedef struct io_source {
    const unsigned char *bytes;
    size_t size;
    io_read_options options; /* With max_pixels filled in. */
    bool for_array;          /* Premultiplied colours stay as they are stored. */
    io_input input;          /* The same bytes, to copy from and to release. */
} io_source;

typedef struct io_sink {
    FILE *stream;
    io_encoding encoding; /* One that the format has. */
    const char *path;
    bool marked;              /* The file is to bear the mark. */
    io_write_options options; /* With the quality filled in. */
} io_sink;

/* What a format can hold. */
enum io_capability {
    IO_HAS_8 = 1 << 0,
    IO_HAS_16 = 1 << 1,
    IO_HAS_FLOAT = 1 << 2,
    IO_HAS_ANY_NUMBER = 1 << 3, /* Signed integers, and 32 or 64 bits of any kind. */
    IO_HAS_GREY = 1 << 4,
    IO_HAS_RGB = 1 << 5,
    IO_HAS_CMYK = 1 << 6,
    IO_HAS_ALPHA = 1 << 7,
    IO_HAS_STACKS = 1 << 8, /* Any number of pages and channels. */
    IO_HAS_RESOLUTION = 1 << 9,
    IO_HAS_ICC = 1 << 10,
    IO_HAS_CARDS = 1 << 11,  /* FITS headers and units. */
    IO_HAS_TAGS = 1 << 12,   /* TIFF's, with ImageJ's and OME's descriptions. */
    IO_HAS_CHUNKS = 1 << 13, /* PNG's, with an animation's timing. */
    IO_HAS_PAGES = 1 << 14,  /* But no more than a photograph's channels. */
    IO_HAS_EXIF = 1 << 15,   /* And XMP. */
    IO_HAS_IPTC = 1 << 16,
    IO_HAS_COMMENT = 1 << 17,
    IO_HAS_SEGMENTS = 1 << 18,  /* JPEG's. */
    IO_HAS_VARIABLES = 1 << 19, /* Radiance's. */
    IO_IS_LOSSY = 1 << 20,
};

typedef struct io_format {
    const char *name;
    const char *extensions[3]; /* For writing. */
    unsigned capabilities;
    size_t longest_side; /* That can be written. */
    bool (*recognise)(const io_source *source);
    /* Starts from a zeroed picture, which the caller frees on failure. */
    texfft_status (*read)(io_picture *picture, const io_source *source);
    /* Gets a picture that fits the capabilities. Its samples are of the sink's encoding, unless the
     * format has IO_HAS_ANY_NUMBER. The caller looks for the stream's errors. */
    texfft_status (*write)(const io_picture *picture, const io_sink *sink);
    /* Whether texfft wrote the file, which it recognises. */
    bool (*is_marked)(const io_source *source);
} io_format;

/* Writers put the first where their format has a place for it, and it starts with the second. */
#define IO_SOFTWARE "texfft " TEXFFT_VERSION
#define IO_MARK "texfft "

/* For the history of a file that is not to bear the mark. */
#define IO_REWRITER "Rewritten by " IO_SOFTWARE

/* Says what the file will lack: as a warning, or under --replace as a failure. */
texfft_status io_lose(const io_sink *sink, const char *format, ...) TF_PRINTF(2);

/* Opens a regular file, whose bytes a pipe would not give twice. Close `source->input`. */
bool io_open_again(io_source *source, const char *path);

/* Copies a JPEG file, and may add the mark. */
texfft_status io_jpeg_copy(const io_source *source, bool marked, FILE *stream);

extern const io_format io_png, io_jpeg, io_tiff, io_fits, io_pnm, io_pgm, io_ppm, io_pfm, io_bmp,
    io_tga, io_gif, io_hdr, io_npy;

/* Both fail with a sentence that says which formats there are. */
texfft_status io_format_of_content(const io_source *source, const io_format **format);
texfft_status io_format_of_path(const char *path, const io_format **format);

bool io_has_extension(const char *path, const char *extension);

/* Whether the file has these bytes at `offset`. */
bool io_bytes_at(const io_source *source, size_t offset, const char *bytes, size_t count);
#define IO_STARTS_WITH(source, literal) io_bytes_at(source, 0, literal, sizeof(literal) - 1)

/* Refuses a picture whose sizes are zero or beyond the limit, or that would not fit in memory
 * beside a decoder's own `working_bytes`. */
texfft_status io_check_picture(const io_picture *picture, const io_source *source,
                               double working_bytes);

/* Checks a picture whose sizes a reader has filled in, and allocates its samples. */
texfft_status io_begin_picture(io_picture *picture, const io_source *source, double working_bytes);

static inline size_t io_picture_samples(const io_picture *picture)
{
    return picture->width * picture->height * picture->channels * picture->pages;
}

/* Floats are a picture from 0 to 1, as most programs hold one, if they lie between the first two of
 * these and pass the third. */
#define IO_UNIT_LEAST (-0.25)
#define IO_UNIT_MOST 1.25
#define IO_UNIT_FAINTEST 0.0625

static inline size_t io_row_bytes(const io_picture *picture)
{
    return picture->width * picture->channels * io_sample_bytes(picture->sample);
}

static inline unsigned char *io_row(const io_picture *picture, size_t row)
{
    return (unsigned char *)picture->data + row * io_row_bytes(picture);
}

static inline size_t io_colour_channels(io_colour colour)
{
    return colour == IO_GREY ? 1 : colour == IO_RGB ? 3 : 4;
}

static inline io_run io_picture_run(const io_picture *picture, size_t start, size_t stride)
{
    return (io_run){picture->data,
                    picture->sample,
                    start,
                    stride,
                    picture->metadata.measured,
                    picture->alpha ? picture->channels : 0,
                    0};
}

/* Sets the channels, colour and alpha of grey, grey and alpha, RGB or RGBA. */
static inline void io_set_channels(io_picture *picture, size_t channels)
{
    picture->channels = channels;
    picture->colour = channels >= 3 ? IO_RGB : IO_GREY;
    picture->alpha = channels % 2 == 0;
}
