/* A picture in memory, at its own depth, so that the GPU receives it unexpanded. */
#pragma once

#include "base/error.h"

enum { IO_MAX_RANK = 8 };

/* Integer samples stand for 0 to 1; floating-point samples stand for themselves. A picture is
 * IO_FLOAT64 only when double precision was asked for. Integers that neither 8 nor 16 bits hold
 * exactly, such as those of 12 bits, are scaled to 0..1 and kept as floating-point. */
typedef enum io_sample { IO_UINT8, IO_UINT16, IO_FLOAT32, IO_FLOAT64 } io_sample;

/* The meaning of the leading channels: one, three or four of them. Any others are just data. */
typedef enum io_colour { IO_GREY, IO_RGB, IO_CMYK } io_colour;

typedef struct io_shape {
    int rank;
    size_t size[IO_MAX_RANK]; /* Slowest axis first. */
} io_shape;

typedef struct io_blob {
    unsigned char *bytes;
    size_t size;
} io_blob;

/* What a picture's file said beside its samples. It is written back where the format allows. */
typedef struct io_metadata {
    double dpi[2];  /* Pixels an inch along x and y; zero when unknown. */
    bool unitless;  /* `dpi` gives only the pixels' proportions. */
    io_blob icc;    /* The colour profile. */
    io_blob cards;  /* A FITS header's own 80-byte cards, such as its world coordinates. */
    io_blob imagej; /* A string: what ImageJ calls the unit of length, and the pages. */
    int bits;       /* Of one sample in the file: 1 to 64. Zero for a picture made from nothing. */
    bool floating;  /* The file's samples were floating-point. */
    bool is_signed; /* They were signed integers: see io_encoding. */
    unsigned white; /* A Netpbm file's maxval, or zero. */
    io_shape array; /* The shape of the array that the picture was made from, or rank 0. */
} io_metadata;

typedef struct io_picture {
    size_t width, height, channels, pages;
    io_sample sample;
    io_colour colour;
    bool alpha; /* The last channel is opacity. The others are not premultiplied by it. */
    void *data; /* [page][row][column][channel], top row first, tight. From malloc(). */
    io_metadata metadata;
} io_picture;

size_t io_sample_bytes(io_sample sample);
size_t io_picture_page_bytes(const io_picture *picture);
size_t io_picture_bytes(const io_picture *picture);
void *io_picture_page(const io_picture *picture, size_t page);

/* Allocates an uninitialised picture with the fields of `like`, whose `data` is ignored and whose
 * metadata is copied. Sizes are checked against the available memory first. On failure *picture is
 * zeroed. For the result of filtering `in`, pass a copy of `in` with `sample` changed. */
texfft_status io_picture_create(io_picture *picture, const io_picture *like);

/* Changes the type of the samples, in place. Integers are rounded and clipped. */
texfft_status io_picture_convert(io_picture *picture, io_sample sample);

/* Frees and zeroes the picture. Accepts null, and a zeroed picture. */
void io_picture_free(io_picture *picture);
