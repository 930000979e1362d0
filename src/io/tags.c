/* Parses and lays out directories of tags. libtiff would interpret each tag, and drop or rewrite
 * those that it does not expect. */
#include "io/tags.h"

#include "io/bytes.h"
#include "math/integer.h"

#include <stdlib.h>

enum { MOST_TAGS = 4096 };

/* The tag that leads to each directory, and the directory that holds it. */
static const struct pointer {
    unsigned id;
    io_directory parent;
} pointers[] = {
    [IO_EXIF_DIRECTORY] = {TIFFTAG_EXIFIFD, IO_MAIN_DIRECTORY},
    [IO_GPS_DIRECTORY] = {TIFFTAG_GPSIFD, IO_MAIN_DIRECTORY},
    [IO_INTEROP_DIRECTORY] = {TIFFTAG_INTEROPERABILITYIFD, IO_EXIF_DIRECTORY},
};

static size_t type_bytes(TIFFDataType type)
{
    static const unsigned char bytes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return (size_t)type < sizeof bytes ? bytes[type] : 0;
}

size_t io_tag_bytes(const io_tag *tag)
{
    return tf_multiply(tag->count, type_bytes(tag->type));
}

void io_tags_add(io_tags *tags, io_tag tag)
{
    io_tag *list = realloc(tags->list, (tags->count + 1) * sizeof *list);
    tags->failed = tags->failed || !list;
    if (list) {
        tags->list = list;
        list[tags->count++] = tag;
    } else if (tag.owned) {
        free((void *)tag.value);
    }
}

void io_tags_free(io_tags *tags)
{
    for (size_t i = 0; i < tags->count; i++)
        if (tags->list[i].owned)
            free((void *)tags->list[i].value);
    free(tags->list);
    *tags = (io_tags){0};
}

static double number_of(const io_tag *tag, size_t index, bool big_endian)
{
    const size_t bytes = type_bytes(tag->type);
    const unsigned char *at = tag->value + index * bytes;
    const uint64_t word = io_integer(at, bytes, big_endian);
    if (tag->type == TIFF_RATIONAL)
        return (double)io_integer(at, 4, big_endian) / (double)io_integer(at + 4, 4, big_endian);
    if (tag->type == TIFF_FLOAT || tag->type == TIFF_DOUBLE)
        return io_float_value(word, 8 * (int)bytes);
    return (double)word;
}

typedef struct parser {
    const unsigned char *bytes;
    size_t size, word; /* The bytes of an offset. */
    size_t budget;     /* Values that overlap must not add up to more than the file. */
    io_tags tags;
} parser;

/* Zero beyond the end. */
static size_t field(const parser *file, size_t offset, size_t bytes)
{
    if (tf_add(offset, bytes) > file->size)
        return 0;
    return (size_t)io_integer(file->bytes + offset, bytes, file->tags.big_endian);
}

/* Notes in `places` where the directories that this one leads to are. */
static void parse_directory(parser *file, io_directory directory, size_t *places)
{
    const size_t word = file->word, lead = word == 8 ? 8 : 2, entry_bytes = 4 + 2 * word;
    const size_t entries = tf_min(field(file, places[directory], lead), MOST_TAGS);
    size_t entry = tf_add(places[directory], lead);
    for (size_t i = 0; i < entries && tf_add(entry, entry_bytes) <= file->size; i++) {
        io_tag tag = {.directory = directory,
                      .id = (unsigned)field(file, entry, 2),
                      .type = (TIFFDataType)field(file, entry + 2, 2),
                      .count = field(file, entry + 4, word)};
        const size_t bytes = io_tag_bytes(&tag), last = entry + 4 + word;
        const size_t start = bytes <= word ? last : field(file, last, word);
        entry += entry_bytes;
        if (bytes == 0 || bytes > file->budget || tf_add(start, bytes) > file->size)
            continue;
        file->budget -= bytes;
        tag.value = file->bytes + start;
        size_t child = TF_COUNT(pointers) - 1;
        while (child > 0 && (pointers[child].id != tag.id || pointers[child].parent != directory))
            child--;
        if (child > 0)
            places[child] = field(file, start, type_bytes(tag.type));
        else if (tag.type != TIFF_IFD && tag.type != TIFF_IFD8)
            io_tags_add(&file->tags, tag);
    }
    if (directory == IO_MAIN_DIRECTORY && entries > 0 && tf_add(entry, word) <= file->size)
        file->tags.link = entry;
}

io_tags io_tags_parse(const unsigned char *bytes, size_t size, size_t offset)
{
    parser file = {bytes, size, .budget = size, .tags.big_endian = size > 0 && bytes[0] == 'M'};
    const size_t version = field(&file, 2, 2);
    if (version != TIFF_VERSION_CLASSIC && version != TIFF_VERSION_BIG)
        return file.tags;
    file.word = version == TIFF_VERSION_BIG ? 8 : 4;
    size_t places[TF_COUNT(pointers)] = {offset ? offset : field(&file, file.word, file.word)};
    for (size_t directory = 0; directory < TF_COUNT(places); directory++)
        if (places[directory])
            parse_directory(&file, (io_directory)directory, places);
    return file.tags;
}

const io_tag *io_tags_find(const io_tags *tags, unsigned id)
{
    for (unsigned directory = IO_MAIN_DIRECTORY; directory <= IO_EXIF_DIRECTORY; directory++)
        for (size_t i = 0; i < tags->count; i++)
            if (tags->list[i].id == id && tags->list[i].directory == directory)
                return &tags->list[i];
    return NULL;
}

double io_tags_number(const io_tags *tags, unsigned id, size_t index, double fallback)
{
    const io_tag *tag = io_tags_find(tags, id);
    const double number = tag && index < tag->count ? number_of(tag, index, tags->big_endian) : NAN;
    return isfinite(number) ? number : fallback;
}

/* The last convergent of the number's continued fraction that has 32-bit terms. */
static void put_rational(unsigned char *at, bool big_endian, double number)
{
    double top[] = {0, 1}, bottom[] = {1, 0};
    number = fmax(0, fmin(number, UINT32_MAX));
    for (double rest = number; !(fabs(top[1] / bottom[1] - number) <= 1e-15 * number);) {
        const double whole = floor(rest);
        const double next[] = {whole * top[1] + top[0], whole * bottom[1] + bottom[0]};
        if (!(next[0] <= UINT32_MAX && next[1] <= UINT32_MAX))
            break;
        top[0] = top[1];
        top[1] = next[0];
        bottom[0] = bottom[1];
        bottom[1] = next[1];
        rest = 1 / (rest - whole);
    }
    io_put_integer(at, 4, big_endian, (uint64_t)top[1]);
    io_put_integer(at + 4, 4, big_endian, (uint64_t)bottom[1]);
}

static void put_number(const io_tag *tag, size_t index, bool big_endian, double number)
{
    const size_t bytes = type_bytes(tag->type);
    unsigned char *at = (unsigned char *)tag->value + index * bytes;
    uint64_t word = (uint64_t)fmax(0, fmin(number, 0x1p63));
    if (tag->type == TIFF_DOUBLE)
        memcpy(&word, &number, sizeof word);
    if (tag->type == TIFF_RATIONAL)
        put_rational(at, big_endian, number);
    else if (tag->type != TIFF_FLOAT)
        io_put_integer(at, bytes, big_endian, word);
}

void io_tags_put(const io_tags *tags, unsigned id, size_t index, double number)
{
    const io_tag *tag = io_tags_find(tags, id);
    if (tag && index < tag->count)
        put_number(tag, index, tags->big_endian, number);
}

texfft_status io_tag_text(io_blob *text, const io_tag *tag)
{
    return io_blob_set(text, tag ? tag->value : NULL,
                       tag ? strnlen((const char *)tag->value, io_tag_bytes(tag)) : 0);
}

void io_tags_add_numbers(io_tags *tags, unsigned id, TIFFDataType type, size_t count,
                         const double *numbers)
{
    const io_tag tag = {IO_MAIN_DIRECTORY, id, type, true, count, calloc(count, type_bytes(type))};
    tags->failed = tags->failed || !tag.value;
    if (!tag.value)
        return;
    for (size_t i = 0; numbers && i < count; i++)
        put_number(&tag, i, tags->big_endian, numbers[i]);
    io_tags_add(tags, tag);
}

void io_tags_add_text(io_tags *tags, unsigned id, const char *text)
{
    const unsigned char *copy = (unsigned char *)strdup(text);
    tags->failed = tags->failed || !copy;
    if (copy)
        io_tags_add(tags,
                    (io_tag){IO_MAIN_DIRECTORY, id, TIFF_ASCII, true, strlen(text) + 1, copy});
}

void io_tags_add_resolution(io_tags *tags, const io_metadata *metadata)
{
    if (metadata->dpi[0] <= 0)
        return;
    const double inch = metadata->metric ? 2.54 : 1;
    io_tags_add_number(tags, TIFFTAG_XRESOLUTION, TIFF_RATIONAL, metadata->dpi[0] / inch);
    io_tags_add_number(tags, TIFFTAG_YRESOLUTION, TIFF_RATIONAL, metadata->dpi[1] / inch);
    io_tags_add_number(tags, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT,
                       metadata->unitless ? RESUNIT_NONE
                       : metadata->metric ? RESUNIT_CENTIMETER
                                          : RESUNIT_INCH);
}

typedef struct writer {
    io_blob *bytes;
    const io_tags *tags;
    io_tags_place place;
    size_t word;
    size_t pointer_at[TF_COUNT(pointers)]; /* Where each directory's offset is still to be put. */
} writer;

static void put_field(const writer *file, size_t at, size_t bytes, size_t value)
{
    io_put_integer(file->bytes->bytes + at, bytes, file->tags->big_endian, value);
}

static int by_number(const void *a, const void *b)
{
    const io_tag *one = *(const io_tag *const *)a, *other = *(const io_tag *const *)b;
    return one->id != other->id ? (one->id > other->id) - (one->id < other->id)
                                : (one > other) - (one < other);
}

static texfft_status write_entries(writer *file, const io_tag **sorted, size_t count, size_t next)
{
    io_blob *out = file->bytes;
    const size_t word = file->word, lead = word == 8 ? 8 : 2, entry_bytes = 4 + 2 * word;
    size_t entry = out->size + lead;
    TF_TRY(io_blob_append(out, NULL, lead + count * entry_bytes + word));
    put_field(file, entry - lead, lead, count);
    for (size_t i = 0; i < count; i++, entry += entry_bytes) {
        const io_tag *tag = sorted[i];
        const size_t bytes = io_tag_bytes(tag), last = entry + 4 + word;
        put_field(file, entry, 2, tag->id);
        put_field(file, entry + 2, 2, tag->type);
        put_field(file, entry + 4, word, tag->count);
        if (!tag->value) {
            file->pointer_at[tag->directory] = last;
        } else if (bytes <= word) {
            memcpy(out->bytes + last, tag->value, bytes);
        } else {
            put_field(file, last, word, file->place.base + out->size);
            TF_TRY(io_blob_append(out, tag->value, bytes));
            TF_TRY(io_blob_append(out, NULL, bytes % 2));
        }
    }
    put_field(file, entry, word, next);
    return TEXFFT_OK;
}

static bool belongs(const writer *file, const io_tag *tag, size_t directory)
{
    return tag->directory == directory && (file->place.big || tag->type < TIFF_LONG8);
}

static texfft_status write_directory(writer *file, io_directory directory, const io_tag **sorted)
{
    const io_tags *tags = file->tags;
    size_t count = 0;
    for (size_t i = 0; i < tags->count; i++)
        if (belongs(file, &tags->list[i], directory))
            sorted[count++] = &tags->list[i];
    /* A tag with no value stands for the pointer to a directory that has some. */
    io_tag leads[TF_COUNT(pointers)];
    for (size_t child = 1; child < TF_COUNT(pointers); child++) {
        size_t i = 0;
        while (i < tags->count && !belongs(file, &tags->list[i], child))
            i++;
        leads[child] = (io_tag){(io_directory)child, pointers[child].id,
                                file->place.big ? TIFF_IFD8 : TIFF_LONG, .count = 1};
        if (i < tags->count && pointers[child].parent == directory)
            sorted[count++] = &leads[child];
    }
    qsort((void *)sorted, count, sizeof(const io_tag *), by_number);
    return write_entries(file, sorted, count,
                         directory == IO_MAIN_DIRECTORY ? file->place.next : 0);
}

static texfft_status write_all(writer *file, const io_tag **sorted)
{
    const size_t word = file->word;
    if (file->place.base == 0) {
        TF_TRY(io_blob_append(file->bytes, NULL, 2 * word));
        memset(file->bytes->bytes, file->tags->big_endian ? 'M' : 'I', 2);
        put_field(file, 2, 2, file->place.big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
        put_field(file, 4, 2, word);
        put_field(file, word, word, 2 * word);
    }
    TF_TRY(write_directory(file, IO_MAIN_DIRECTORY, sorted));
    for (size_t child = 1; child < TF_COUNT(pointers); child++)
        if (file->pointer_at[child]) {
            put_field(file, file->pointer_at[child], word, file->place.base + file->bytes->size);
            TF_TRY(write_directory(file, (io_directory)child, sorted));
        }
    return TEXFFT_OK;
}

texfft_status io_tags_serialise(io_blob *bytes, const io_tags *tags, io_tags_place place)
{
    io_blob_free(bytes);
    if (tags->count == 0 && !tags->failed)
        return TEXFFT_OK;
    const io_tag **sorted = calloc(tags->count + TF_COUNT(pointers), sizeof(const io_tag *));
    writer file = {bytes, tags, place, .word = place.big ? 8 : 4};
    if (!sorted || tags->failed) {
        free((void *)sorted);
        return TF_OUT_OF_MEMORY();
    }
    const texfft_status status = write_all(&file, sorted);
    free((void *)sorted);
    return status;
}
