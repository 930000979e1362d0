/* Writes TIFF as uncompressed strips, which is the fastest kind and the one every program reads.
 * The first directory leads, and the others follow the last pixel, because ImageJ reads a stack as
 * one run of bytes. Nothing is sought, so the file may be a pipe. */
#include "io/bytes.h"
#include "io/order.h"
#include "io/tiff/tiff.h"
#include "math/integer.h"

enum { STRIP_BYTES = 256 << 10, ALIGNMENT = 16 };

typedef struct layout {
    const io_picture *picture;
    const io_encoding *encoding;
    io_axes axes;
    size_t pages, samples;
    size_t planes; /* Of a page: its samples if they are planar, or else one. */
    size_t row_bytes, strip_rows;
    size_t start; /* Of the pixels. */
    bool big;
    bool indexed; /* The samples are shown through a colour table. */
} layout;

/* The axes of the pages. `names` are those that can be among them. */
static io_axes page_axes(io_axes given, const char *names, const io_blob *blocks, bool ome)
{
    /* OME has a name for every axis but that of its images. */
    if (ome && !blocks[IO_OME].size && !strchr(given.names, 'Z') && strchr(given.names, '?')) {
        *strrchr(given.names, '?') = 'Z';
        given.guessed = false;
    }
    io_axes axes = {.guessed = given.guessed};
    const bool imagej = blocks[IO_IMAGEJ].size, described = imagej || ome;
    if (described && io_axes_length(&given, "?") > 1)
        io_axes_add(&axes, '?', io_axes_length(&given, "?"));
    for (const char *name = imagej ? "TZC" : given.names; *name; name++) {
        const char *axis = imagej ? strchr(given.names, *name) : name;
        if (axis && strchr(names, *name) && !(described && *name == '?'))
            io_axes_add(&axes, *name, given.shape.size[axis - given.names]);
    }
    return axes;
}

/* The axes as the file will have them: those of the pages, and then [S]YX[S]. */
static io_axes file_axes(const io_picture *picture, const io_sink *sink)
{
    const io_axes given = io_picture_axes(picture);
    const io_blob *blocks = picture->metadata.blocks;
    const bool ome = io_tiff_is_ome(picture, sink);
    const char *y = strchr(given.names, 'Y'), *c = strchr(given.names, 'C');
    /* Channels get a page each, unless they are colours or came last. */
    const bool plain = picture->colour == IO_GREY && !picture->alpha;
    const bool paged = c && (strchr(given.names, 'S') || (plain && (ome || (y && c < y))));
    const size_t samples = paged ? io_axes_length(&given, "S") : picture->channels;
    const bool planar = samples > 1 && picture->metadata.planar && !blocks[IO_IMAGEJ].size;

    io_axes axes = page_axes(given, paged ? "T?ZC" : "T?Z", blocks, ome);
    if (planar)
        io_axes_add(&axes, 'S', samples);
    io_axes_add(&axes, 'Y', picture->height);
    io_axes_add(&axes, 'X', picture->width);
    if (!planar && samples > 1)
        io_axes_add(&axes, 'S', samples);
    return axes;
}

static void add_repeated(io_tags *tags, unsigned id, size_t count, double number)
{
    io_tags_add_numbers(tags, id, TIFF_SHORT, count, NULL);
    for (size_t i = 0; i < count; i++)
        io_tags_put(tags, id, i, number);
}

static void add_channels(io_tags *tags, const layout *file)
{
    static const int photometrics[] = {[IO_GREY] = PHOTOMETRIC_MINISBLACK,
                                       [IO_RGB] = PHOTOMETRIC_RGB,
                                       [IO_CMYK] = PHOTOMETRIC_SEPARATED};
    const io_picture *picture = file->picture;
    const io_encoding *encoding = file->encoding;
    const bool whole = file->samples == picture->channels;
    const io_colour colour = whole ? picture->colour : file->samples == 3 ? IO_RGB : IO_GREY;
    int photometric = photometrics[colour];
    if (colour == IO_GREY && (file->indexed || picture->metadata.inverted))
        photometric = file->indexed ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_MINISWHITE;
    io_tags_add_number(tags, TIFFTAG_PHOTOMETRIC, TIFF_SHORT, photometric);
    io_tags_add_number(tags, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, (double)file->samples);
    io_tags_add_number(tags, TIFFTAG_PLANARCONFIG, TIFF_SHORT,
                       file->planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    add_repeated(tags, TIFFTAG_BITSPERSAMPLE, file->samples, encoding->bits);
    add_repeated(tags, TIFFTAG_SAMPLEFORMAT, file->samples,
                 encoding->floating    ? SAMPLEFORMAT_IEEEFP
                 : encoding->is_signed ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT);
    const size_t extras = file->samples - io_colour_channels(colour);
    if (extras > 0)
        add_repeated(tags, TIFFTAG_EXTRASAMPLES, extras, EXTRASAMPLE_UNSPECIFIED);
    if (extras > 0 && whole && picture->alpha)
        io_tags_put(tags, TIFFTAG_EXTRASAMPLES, extras - 1 - picture->metadata.after_alpha,
                    EXTRASAMPLE_UNASSALPHA);
}

static void add_structure(io_tags *tags, const layout *file)
{
    const size_t height = file->picture->height;
    const size_t strips = file->planes * tf_ceil_div(height, file->strip_rows);
    io_tags_add_number(tags, TIFFTAG_IMAGEWIDTH, TIFF_LONG, (double)file->picture->width);
    io_tags_add_number(tags, TIFFTAG_IMAGELENGTH, TIFF_LONG, (double)height);
    io_tags_add_number(tags, TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE);
    io_tags_add_number(tags, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, (double)file->strip_rows);
    io_tags_add_numbers(tags, TIFFTAG_STRIPOFFSETS, file->big ? TIFF_LONG8 : TIFF_LONG, strips,
                        NULL);
    io_tags_add_numbers(tags, TIFFTAG_STRIPBYTECOUNTS, file->big ? TIFF_LONG8 : TIFF_LONG, strips,
                        NULL);
    add_channels(tags, file);
    io_tags_add_resolution(tags, &file->picture->metadata);
}

static void place_strips(const io_tags *tags, const layout *file, size_t page)
{
    const size_t height = file->picture->height;
    size_t strip = 0;
    for (size_t plane = page * file->planes; plane < (page + 1) * file->planes; plane++)
        for (size_t top = 0; top < height; top += file->strip_rows, strip++) {
            io_tags_put(tags, TIFFTAG_STRIPOFFSETS, strip,
                        (double)(file->start + (plane * height + top) * file->row_bytes));
            io_tags_put(tags, TIFFTAG_STRIPBYTECOUNTS, strip,
                        (double)(tf_min(file->strip_rows, height - top) * file->row_bytes));
        }
}

/* Both lists lack the structure, which depends on the size of the file. */
static texfft_status write_file(layout *file, io_tags *first, io_tags *later, io_blob *bytes,
                                const io_sink *sink)
{
    const io_picture *picture = file->picture;
    const size_t pixel_bytes = file->pages * file->planes * picture->height * file->row_bytes;
    const size_t limit =
        sink->options.classic_tiff_bytes ? sink->options.classic_tiff_bytes : UINT32_MAX / 100 * 99;
    const size_t page_tags = 8 * file->planes * tf_ceil_div(picture->height, file->strip_rows) +
                             6 * file->samples + picture->metadata.blocks[IO_ICC].size +
                             (file->indexed ? (size_t)6 << file->encoding->bits : 0) + 512;
    TF_TRY(io_tags_serialise(bytes, first, (io_tags_place){0}));
    const bool large = bytes->size + pixel_bytes + file->pages * page_tags > limit;
    /* ImageJ has no BigTIFF. It saves a large stack behind the first page's directory alone. */
    const bool one_directory = large && picture->metadata.blocks[IO_IMAGEJ].size &&
                               !io_tiff_is_ome(picture, sink) &&
                               bytes->size + pixel_bytes / file->pages + page_tags <= limit;
    const size_t directories = one_directory ? 1 : file->pages;
    file->big = large && !one_directory;
    add_structure(first, file);
    add_structure(later, file);

    TF_TRY(io_tags_serialise(bytes, first, (io_tags_place){.big = file->big}));
    file->start = tf_round_up(bytes->size, ALIGNMENT);
    size_t next = tf_round_up(file->start + pixel_bytes, 2);
    place_strips(first, file, 0);
    TF_TRY(
        io_tags_serialise(bytes, first, (io_tags_place){file->big, 0, directories > 1 ? next : 0}));
    TF_TRY(io_blob_append(bytes, NULL, file->start - bytes->size));
    fwrite(bytes->bytes, 1, bytes->size, sink->stream);
    io_walk walk = io_walk_of(picture, &file->axes);
    io_walk_write(&walk, sink, first->big_endian != IO_HOST_BIG_ENDIAN,
                  io_picture_samples(picture));

    if (directories > 1 && pixel_bytes % 2)
        putc(0, sink->stream);
    TF_TRY(io_tags_serialise(bytes, later, (io_tags_place){file->big, next, 0}));
    for (size_t page = 1, size = bytes->size; page < directories; page++, next += size) {
        place_strips(later, file, page);
        TF_TRY(io_tags_serialise(
            bytes, later,
            (io_tags_place){file->big, next, page + 1 < directories ? next + size : 0}));
        fwrite(bytes->bytes, 1, size, sink->stream);
    }
    return TEXFFT_OK;
}

texfft_status io_tiff_write(const io_picture *picture, const io_sink *sink)
{
    layout file = {picture, &sink->encoding, .axes = file_axes(picture, sink)};
    file.pages = io_axes_length(&file.axes, "T?ZC");
    file.samples = io_axes_length(&file.axes, "S");
    if (file.samples > UINT16_MAX)
        return IO_REFUSE("TIFF holds at most 65535 channels, not %zu", file.samples);
    file.planes = file.axes.names[file.axes.shape.rank - 1] == 'S' ? 1 : file.samples;
    file.row_bytes = picture->width * file.samples / file.planes * (size_t)sink->encoding.bits / 8;
    file.strip_rows = tf_min(STRIP_BYTES / (file.row_bytes + 1) + 1, picture->height);

    io_tags first = {0};
    io_blob bytes = {0};
    texfft_status status = io_tiff_write_tags(&first, picture, &file.axes, sink);
    io_tags later = {.big_endian = first.big_endian};
    const io_tag *profile = io_tags_find(&first, TIFFTAG_ICCPROFILE);
    if (profile && profile->directory == IO_MAIN_DIRECTORY)
        io_tags_add(&later, *profile);
    /* Beside wider samples, ImageJ still reads its table of 256 colours, and others ignore it. */
    const io_tag *table = io_tags_find(&first, TIFFTAG_COLORMAP);
    if (table && file.samples == 1 && !sink->encoding.is_signed && sink->encoding.bits <= 16 &&
        table->count == (size_t)3 << sink->encoding.bits) {
        io_tags_add(&later, *table);
        file.indexed = true;
    }
    if (status == TEXFFT_OK)
        status = write_file(&file, &first, &later, &bytes, sink);
    io_tags_free(&first);
    io_tags_free(&later);
    io_blob_free(&bytes);
    return status;
}
