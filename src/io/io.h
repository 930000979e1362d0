/* Reading and writing pictures and arrays. Any file can be read as either, and either can be
 * written to any format: by content when read, by extension when written.
 *
 * Every function may run on several threads at once. A failure leaves its result zeroed and its
 * output file untouched, and texfft_last_error() then reads "NAME: cause". Nothing is printed. */
#pragma once

#include "io/array.h"
#include "io/axes.h"
#include "io/move.h"
#include "io/picture.h"

#define IO_DEFAULT_MAX_PIXELS ((size_t)1000000000)

/* What was lost or changed on the way, a sentence each. Start from {0}. */
typedef struct io_warnings {
    int count;
    char sentence[10][200]; /* Without the file's name. */
} io_warnings;

/* Zero is the default in every field, and a null pointer means all defaults. */
typedef struct io_read_options {
    /* The most pixels in a picture, over all its pages, or values in an array. The message that
     * refuses more names the flag --max-pixels. */
    size_t max_pixels;
    /* A sample is missing if it is NaN, infinite, or the file's declared no-data value. Such
     * samples are refused with their count, unless one of these is set. `keep_nan` leaves each as
     * NaN, which a writer stores as missing again. `fill_nan` replaces each by `fill_value`. */
    bool fill_nan, keep_nan;
    double fill_value;
    texfft_precision precision; /* Of an array. */
    bool rgb;                   /* Convert a CMYK picture to RGB. */
    /* --values. By default the file's kind decides, but an array from an unsigned TIFF runs from 0
     * to 1, so that a transform and its inverse return the picture. */
    io_values values;
    /* Whatever `precision` says, keep a file's doubles as doubles. Integers that are
     * too wide for a float become doubles too. */
    bool keep_doubles;
    const char *layout;    /* --layout: a letter of TZCYX for each axis. May be null. */
    const char *hdu;       /* --hdu: a FITS unit's number from 0, NAME, or NAME,VERSION. Or null. */
    io_warnings *warnings; /* May be null. */
} io_read_options;

typedef struct io_write_options {
    /* 8, 16 or 32 (float). Zero keeps the type of the source file, unless a measurement has
     * outgrown it: that is written as floats. A depth of 8 or 16 clips, and counts what it clips.
     */
    int depth;
    bool clip;   /* Keep the source's integer type even then, as for a scan. */
    int quality; /* Of a JPEG: 1 to 100. Zero means 95. */
    /* --values, for an array that is written as a picture. By default it runs from 0 to 1, unless
     * it has values far beyond. */
    io_values values;
    /* --replace: fail rather than write less than the source file held. An original that is so
     * rewritten gets no mark, since it is still the only copy. */
    bool whole;
    /* The command line after the program's name, for a FITS header's history. May be null. */
    const char *command;
    size_t classic_tiff_bytes; /* The largest TIFF with 32-bit offsets. Tests lower it. */
    io_warnings *warnings;     /* May be null. */
} io_write_options;

/* Orientation tags are applied. As a picture, a .npy file is read by io_picture_from_array()'s
 * rules, and refused when it is complex, or has a short last axis and no layout. */
texfft_status io_picture_read(io_picture *picture, const char *path,
                              const io_read_options *options);
texfft_status io_array_read(io_array *array, const char *path, const io_read_options *options);

/* The same from a file's bytes in memory. `name` is for messages. */
texfft_status io_picture_decode(io_picture *picture, const void *bytes, size_t size,
                                const char *name, const io_read_options *options);
texfft_status io_array_decode(io_array *array, const void *bytes, size_t size, const char *name,
                              const io_read_options *options);

/* Both write a temporary file that bears texfft's mark, and rename it. The default depth follows
 * `metadata`, not `sample`: a float result that carries an 8-bit source's metadata is written with
 * 8 bits. An array is written with 8 bits, or as floats to a format that has them; a picture file
 * gets the real part, made in the array's own memory, so that the array is then fit only to be
 * freed. */
texfft_status io_picture_write(const io_picture *picture, const char *path,
                               const io_write_options *options);
texfft_status io_array_write(io_array *array, const char *path, const io_write_options *options);

/* Fails as io_picture_write() would with `whole` set, as far as that is known before the work. */
texfft_status io_check_whole(const io_picture *picture, const char *path,
                             const io_write_options *options);

/* For a picture that is unchanged since it was read from `source`. If that is a JPEG file and
 * `path` names another, copies it with the mark, so that it is not compressed again. Otherwise, or
 * if the options ask for a change, it is io_picture_write(). */
texfft_status io_picture_write_unchanged(const io_picture *picture, const char *source,
                                         const char *path, const io_write_options *options);

/* Whether `path` is somebody's original: a file that exists, is not empty and lacks texfft's mark.
 */
bool io_file_is_original(const char *path);

/* Whether the file's content is a .npy array. False when it cannot be read. */
bool io_file_is_array(const char *path);

/* Whether the path's extension is .npy, in any letter case. */
bool io_path_is_array(const char *path);

/* Fails when the extension names no format that can be written, or the format lacks the depth asked
 * for. It touches no file, so that a wrong call is refused before any work. */
texfft_status io_check_format(const char *path, const io_write_options *options);

/* The samples that io_picture_write() would store for a picture with this one's metadata.
 * Reading a result back from the GPU in this type saves a conversion. It is floating-point for a
 * measurement, whose range must be seen before it is stored, and IO_FLOAT64 only if the picture is.
 */
io_sample io_stored_sample(const io_picture *picture, const char *path,
                           const io_write_options *options);
