/* Reading and writing pictures and arrays. Any file can be read as either, and either can be
 * written to any format: by content when read, by extension when written.
 *
 * Every function may run on several threads at once. A failure leaves its result zeroed and its
 * output file untouched, and texfft_last_error() then reads "NAME: cause". Nothing is printed. */
#pragma once

#include "io/array.h"
#include "io/picture.h"

#define IO_DEFAULT_MAX_PIXELS ((size_t)1000000000)

/* What was lost or changed on the way, a sentence each. Start from {0}. */
typedef struct io_warnings {
    int count;
    char sentence[6][160]; /* Without the file's name. */
} io_warnings;

/* Zero is the default in every field, and a null pointer means all defaults. */
typedef struct io_read_options {
    /* The most pixels in a picture, over all its pages, or values in an array. The message that
     * refuses more names the flag --max-pixels. */
    size_t max_pixels;
    /* Replace each NaN or infinite sample by `fill_value`, or else by the mean of the finite
     * samples of its page and channel (in an array: of its last two axes). Without `fill_nan` they
     * are refused with their count, and the message names the flag --fill-nan. */
    bool fill_nan, has_fill_value;
    double fill_value;
    texfft_precision precision; /* Of an array. */
    bool rgb;                   /* Convert a CMYK picture to RGB. */
    /* A signed integer sample of zero stands for 0, as a kernel needs, and not for mid-grey. */
    bool keep_zero;
    io_warnings *warnings; /* May be null. */
} io_read_options;

typedef struct io_write_options {
    int depth;             /* 8, 16 or 32 (float). Zero keeps the depth of the source file. */
    int quality;           /* Of a JPEG: 1 to 100. Zero means 95. */
    io_warnings *warnings; /* May be null. */
} io_write_options;

/* Orientation tags are applied. As a picture, a .npy file is read by io_picture_from_array()'s
 * rules, and refused when it is complex or io_array_may_be_colour(). */
texfft_status io_picture_read(io_picture *picture, const char *path,
                              const io_read_options *options);
texfft_status io_array_read(io_array *array, const char *path, const io_read_options *options);

/* The same from a file's bytes in memory. `name` is for messages. */
texfft_status io_picture_decode(io_picture *picture, const void *bytes, size_t size,
                                const char *name, const io_read_options *options);
texfft_status io_array_decode(io_array *array, const void *bytes, size_t size, const char *name,
                              const io_read_options *options);

/* Both write a temporary file and rename it. The default depth follows `metadata`, not `sample`:
 * a float result that carries an 8-bit source's metadata is written with 8 bits. An array is
 * written with 8 bits, or as floats to a format that has them; a picture file gets the real part,
 * made in the array's own memory, so that the array is then fit only to be freed. */
texfft_status io_picture_write(const io_picture *picture, const char *path,
                               const io_write_options *options);
texfft_status io_array_write(io_array *array, const char *path, const io_write_options *options);

/* Whether the file's content is a .npy array. False when it cannot be read. */
bool io_file_is_array(const char *path);

/* Whether the path's extension is .npy, in any letter case. */
bool io_path_is_array(const char *path);

/* Fails when the extension names no format that can be written, or the format lacks the depth asked
 * for. It touches no file, so that a wrong call is refused before any work. */
texfft_status io_check_format(const char *path, const io_write_options *options);

/* The samples that io_picture_write() would store for a picture with this one's metadata: never
 * IO_FLOAT64. Reading a result back from the GPU in this type saves a conversion. */
io_sample io_stored_sample(const io_picture *picture, const char *path,
                           const io_write_options *options);
