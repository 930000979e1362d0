/* TIFF's directories of tags, which are also what an Exif block is made of. Tags are carried as the
 * bytes that they are, so that none needs to be understood in order to survive. */
#pragma once

#include "io/metadata.h"

#include <tiff.h>

typedef enum io_directory {
    IO_MAIN_DIRECTORY,
    IO_EXIF_DIRECTORY,
    IO_GPS_DIRECTORY,
    IO_INTEROP_DIRECTORY,
} io_directory;

typedef struct io_tag {
    io_directory directory;
    unsigned id;
    TIFFDataType type;
    bool owned; /* The value is freed with the list. */
    size_t count;
    const unsigned char *value; /* In the byte order of its list. */
} io_tag;

/* Start from {0}. Once an allocation fails, `failed` is set and serialising fails. */
typedef struct io_tags {
    bool big_endian, failed;
    size_t count;
    io_tag *list;
    size_t link; /* Where the parsed directory keeps the place of the next one, or zero. */
} io_tags;

/* Lists the directory at `offset`, or the first if that is zero, with its Exif and GPS directories.
 * The values are borrowed. Whatever makes no sense is left out, as viewers do. */
io_tags io_tags_parse(const unsigned char *bytes, size_t size, size_t offset);
void io_tags_free(io_tags *tags);

static inline io_tags io_tags_of(const io_blob *block)
{
    return io_tags_parse(block->bytes, block->size, 0);
}

/* The first with this number in the main directory, or else in Exif's. Or null. */
const io_tag *io_tags_find(const io_tags *tags, unsigned id);
size_t io_tag_bytes(const io_tag *tag);

/* `fallback` if there is no such tag or no such number in it. */
double io_tags_number(const io_tags *tags, unsigned id, size_t index, double fallback);

/* Overwrites a number, if it exists, in the bytes that were parsed. They must be writable. */
void io_tags_put(const io_tags *tags, unsigned id, size_t index, double number);

/* The tag's bytes up to the first zero. A null tag gives nothing. */
texfft_status io_tag_text(io_blob *text, const io_tag *tag);

/* The first borrows the value, and the others copy theirs to the main directory. */
void io_tags_add(io_tags *tags, io_tag tag);
void io_tags_add_numbers(io_tags *tags, unsigned id, TIFFDataType type, size_t count,
                         const double *numbers);
void io_tags_add_text(io_tags *tags, unsigned id, const char *text);
void io_tags_add_resolution(io_tags *tags, const io_metadata *metadata);

static inline void io_tags_add_number(io_tags *tags, unsigned id, TIFFDataType type, double number)
{
    io_tags_add_numbers(tags, id, type, 1, &number);
}

/* Where directories are to lie in a file. */
typedef struct io_tags_place {
    bool big;    /* In a BigTIFF. */
    size_t base; /* Of the first byte. At zero, the file's header comes first. */
    size_t next; /* The main directory that follows, or zero. */
} io_tags_place;

/* Replaces *bytes by the directories and their values. With no tags it is empty. */
texfft_status io_tags_serialise(io_blob *bytes, const io_tags *tags, io_tags_place place);
