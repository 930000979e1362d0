/* A picture in memory, at its own depth, so that the GPU receives it unexpanded.
 *
 * A float stands for itself. So does an integer sample of a measurement, while that of a photograph
 * stands for 0 to 1. Opacity always runs from 0 to 1. */
#pragma once

#include "io/metadata.h"

/* A picture is IO_FLOAT64 only when the options of reading allow it. Signed integers, and any that
 * neither 8 nor 16 bits hold exactly, are kept as floating-point. */
typedef enum io_sample { IO_UINT8, IO_UINT16, IO_FLOAT32, IO_FLOAT64 } io_sample;

/* The meaning of the leading channels: one, three or four of them. Any others are just data. */
typedef enum io_colour { IO_GREY, IO_RGB, IO_CMYK } io_colour;

/* Whatever the order of a file's axes, its channels (C) are interleaved here, and its pages are
 * whole volumes one after another: page = frame * io_slices() + slice. */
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

/* Changes the type of the samples in place, and keeps what they stand for. Integers are rounded and
 * clipped. */
texfft_status io_picture_convert(io_picture *picture, io_sample sample);

/* The ends of the range of the source file's integers, as values. For any other, 0 and 1. */
void io_nominal_range(const io_picture *picture, double *black, double *white);

/* Frees and zeroes the picture. Accepts null, and a zeroed picture. */
void io_picture_free(io_picture *picture);
