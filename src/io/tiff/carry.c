/* Carries a TIFF's tags into the metadata, and back. */
#include "io/bytes.h"
#include "io/exif.h"
#include "io/orientation.h"
#include "io/tiff/geo.h"
#include "io/tiff/imagej.h"
#include "io/tiff/ome.h"
#include "io/tiff/shaped.h"
#include "io/tiff/tiff.h"
#include "math/integer.h"

#include <strings.h>

enum { IMAGEJ_COUNTS = 50838, IMAGEJ_DATA = 50839, FIRST_PRIVATE_TAG = 32768 };

/* The tags that other formats have a place for too. */
static const struct shared_block {
    io_block block;
    unsigned id;
    TIFFDataType type;
} shared_blocks[] = {
    {IO_ICC, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED},
    {IO_XMP, TIFFTAG_XMLPACKET, TIFF_BYTE},
    {IO_IPTC, TIFFTAG_PHOTOSHOP, TIFF_BYTE},
};

/* They say how the pixels are stored. */
static bool is_structural(unsigned id)
{
    if (id < FIRST_PRIVATE_TAG)
        return id != TIFFTAG_XPOSITION && id != TIFFTAG_YPOSITION && id != TIFFTAG_INKNAMES &&
               id != TIFFTAG_TARGETPRINTER;
    return (id >= TIFFTAG_MATTEING && id <= TIFFTAG_TILEDEPTH) || id == TIFFTAG_LERC_PARAMETERS;
}

/* Other private tags may hold offsets, or a copy of the pixels, which no result could keep true. */
static bool can_be_carried(const io_tag *tag)
{
    enum { ZEISS_SEM = 34118, FEI_SFEG = 34680, FEI_HELIOS = 34682, FEI_TITAN = 34683 };
    enum { MICRO_MANAGER = 51123 };
    const unsigned id = tag->id;
    if (id == MICRO_MANAGER) /* It makes readers look for that program's own index of the pages. */
        return false;
    return tag->type == TIFF_ASCII || tag->type == TIFF_DOUBLE || tag->type == TIFF_FLOAT ||
           tag->type == TIFF_RATIONAL || tag->type == TIFF_SHORT || io_is_geo_tag(id) ||
           id == IMAGEJ_COUNTS || id == IMAGEJ_DATA || id == TIFFTAG_RICHTIFFIPTC ||
           id == ZEISS_SEM || id == FEI_SFEG || id == FEI_HELIOS || id == FEI_TITAN;
}

static texfft_status read_description(io_metadata *metadata, const io_tag *tag)
{
    io_blob text = {0};
    io_shaped shaped;
    TF_TRY(io_tag_text(&text, tag));
    io_blob *block = &metadata->blocks[io_is_imagej(&text)              ? IO_IMAGEJ
                                       : io_is_ome(&text)               ? IO_OME
                                       : io_shaped_read(&shaped, &text) ? IO_SHAPED
                                                                        : IO_COMMENT];
    io_blob_free(block);
    *block = text;
    return TEXFFT_OK;
}

/* Puts the tag in a block of its own, or in one of the two lists. */
static texfft_status sort_tag(io_metadata *metadata, const io_tag *tag, io_tags *exif,
                              io_tags *others)
{
    if (tag->directory != IO_MAIN_DIRECTORY) {
        io_tags_add(exif, *tag);
        return TEXFFT_OK;
    }
    if (tag->id == TIFFTAG_IMAGEDESCRIPTION)
        return read_description(metadata, tag);
    for (size_t i = 0; i < TF_COUNT(shared_blocks); i++)
        if (tag->id == shared_blocks[i].id)
            return io_blob_set(&metadata->blocks[shared_blocks[i].block], tag->value,
                               io_tag_bytes(tag));
    const bool colour_table = tag->id == TIFFTAG_COLORMAP &&
                              (metadata->blocks[IO_IMAGEJ].size || metadata->blocks[IO_OME].size);
    if (io_is_exif_tag(tag->id))
        io_tags_add(exif, *tag);
    else if (colour_table || (!is_structural(tag->id) && can_be_carried(tag)))
        io_tags_add(others, *tag);
    else if (!is_structural(tag->id))
        metadata->left_behind = "private TIFF tags";
    return TEXFFT_OK;
}

/* Microscopists' programs put pixels a micron under "no unit", so such figures are kept too. */
static void read_resolution(io_metadata *metadata, const io_tags *tags)
{
    const double x = io_tags_number(tags, TIFFTAG_XRESOLUTION, 0, 0);
    const double unit = io_tags_number(tags, TIFFTAG_RESOLUTIONUNIT, 0, RESUNIT_INCH);
    const bool none = unit == RESUNIT_NONE;
    const bool scale = none && (x != 1 || metadata->blocks[IO_IMAGEJ].size);
    metadata->metric = unit == RESUNIT_CENTIMETER;
    io_set_resolution(metadata, x, io_tags_number(tags, TIFFTAG_YRESOLUTION, 0, 0),
                      metadata->metric ? RESUNIT_CENTIMETER
                      : none && !scale ? RESUNIT_NONE
                                       : RESUNIT_INCH);
    metadata->unitless = none;
}

texfft_status io_tiff_read_tags(io_metadata *metadata, const io_tags *tags)
{
    io_tags exif = {.big_endian = tags->big_endian, .failed = tags->failed}, others = exif;
    texfft_status status = TEXFFT_OK;
    for (size_t i = 0; i < tags->count && status == TEXFFT_OK; i++) {
        status = sort_tag(metadata, &tags->list[i], &exif, &others);
        metadata->measured = metadata->measured || io_is_geo_tag(tags->list[i].id);
    }
    if (status == TEXFFT_OK)
        status = io_tags_serialise(&metadata->blocks[IO_EXIF], &exif, (io_tags_place){0});
    if (status == TEXFFT_OK)
        status = io_tags_serialise(&metadata->blocks[IO_TAGS], &others, (io_tags_place){0});
    io_tags_free(&exif);
    io_tags_free(&others);
    TF_TRY(status);
    metadata->measured =
        metadata->measured || metadata->blocks[IO_IMAGEJ].size || metadata->blocks[IO_OME].size;
    read_resolution(metadata, tags);
    io_imagej_describe(metadata);
    return io_geo_describe(metadata, tags);
}

bool io_tiff_says_more(const io_tags *later, const io_tags *first)
{
    for (const io_tag *tag = later->list; tag && tag < later->list + later->count; tag++) {
        if (tag->directory == IO_MAIN_DIRECTORY && is_structural(tag->id) &&
            !io_is_exif_tag(tag->id) && tag->id != TIFFTAG_IMAGEDESCRIPTION)
            continue;
        /* Bio-Formats repeats the sizes for ImageJ on every page. */
        const io_blob text = {(unsigned char *)tag->value, io_tag_bytes(tag)};
        bool said = tag->type == TIFF_ASCII && (text.bytes[0] == '\0' || io_is_imagej(&text));
        for (const io_tag *own = first->list; own && own < first->list + first->count; own++)
            said = said || (own->id == tag->id && io_tag_bytes(own) == io_tag_bytes(tag) &&
                            memcmp(own->value, tag->value, io_tag_bytes(tag)) == 0);
        if (!said)
            return true;
    }
    return false;
}

bool io_tiff_is_ome(const io_picture *picture, const io_sink *sink)
{
    const char *dot = strrchr(sink->path, '.');
    return picture->metadata.blocks[IO_OME].size ||
           (dot && dot - sink->path >= 4 && strncasecmp(dot - 4, ".ome", 4) == 0);
}

/* Without a description a reader would take the file for one run of pages. */
static bool needs_shape(const io_picture *picture, const io_axes *axes)
{
    const size_t leading = strcspn(axes->names, "YS");
    return picture->metadata.blocks[IO_SHAPED].size || leading > 1 ||
           (leading == 1 && (!axes->guessed || axes->shape.size[0] == 1));
}

static texfft_status add_descriptions(io_tags *tags, const io_picture *picture, const io_axes *axes,
                                      const io_sink *sink)
{
    const io_metadata *metadata = &picture->metadata;
    io_blob text[2] = {{0}};
    texfft_status status = TEXFFT_OK;
    const bool ome = io_tiff_is_ome(picture, sink), imagej = metadata->blocks[IO_IMAGEJ].size;
    if (ome)
        status = io_ome_write(&text[0], metadata, axes, &sink->encoding, tags->big_endian);
    else if (!imagej && needs_shape(picture, axes))
        status = io_shaped_write(&text[0], &metadata->blocks[IO_SHAPED], axes);
    if (imagej && status == TEXFFT_OK)
        status = io_imagej_write(&text[1], metadata, axes, &sink->encoding);
    /* Most readers see only the first description. */
    const io_blob *comment = &metadata->blocks[IO_COMMENT];
    const io_blob *order[] = {ome || imagej ? &text[0] : comment, &text[1],
                              ome || imagej ? comment : &text[0]};
    for (size_t i = 0; i < TF_COUNT(order); i++)
        if (order[i]->size)
            io_tags_add_text(tags, TIFFTAG_IMAGEDESCRIPTION, (const char *)order[i]->bytes);
    io_blob_free(&text[0]);
    io_blob_free(&text[1]);
    return status;
}

texfft_status io_tiff_write_tags(io_tags *tags, const io_picture *picture, const io_axes *axes,
                                 const io_sink *sink)
{
    const io_metadata *metadata = &picture->metadata;
    io_tags exif = io_tags_of(&metadata->blocks[IO_EXIF]);
    io_tags others = io_tags_of(&metadata->blocks[IO_TAGS]);
    /* Some values are bytes that only their maker can put in the other order. */
    *tags = (io_tags){.big_endian = others.count ? others.big_endian
                                    : exif.count ? exif.big_endian
                                                 : IO_HOST_BIG_ENDIAN,
                      .failed = exif.failed || others.failed};
    texfft_status status = add_descriptions(tags, picture, axes, sink);
    const bool described = io_tags_find(tags, TIFFTAG_IMAGEDESCRIPTION);
    for (const io_tag *tag = exif.list; tag && tag < exif.list + exif.count; tag++)
        if (tag->directory != IO_MAIN_DIRECTORY || io_is_exif_tag(tag->id) ||
            (tag->id == TIFFTAG_IMAGEDESCRIPTION && !described))
            io_tags_add(tags, *tag);
    for (const io_tag *tag = others.list; tag && tag < others.list + others.count; tag++)
        if (tag->id != TIFFTAG_GDAL_METADATA && tag->id != TIFFTAG_GDAL_NODATA)
            io_tags_add(tags, *tag);
    for (const struct shared_block *row = shared_blocks;
         row < shared_blocks + TF_COUNT(shared_blocks); row++) {
        const io_blob *block = &metadata->blocks[row->block];
        if (block->size)
            io_tags_add(tags, (io_tag){IO_MAIN_DIRECTORY, row->id, row->type, .count = block->size,
                                       .value = block->bytes});
    }
    io_tags_add_text(tags, TIFFTAG_SOFTWARE, sink->marked ? IO_SOFTWARE : IO_REWRITER);
    if (status == TEXFFT_OK)
        status = io_geo_write(tags, &others, metadata, &sink->encoding);
    io_tags_free(&exif);
    io_tags_free(&others);
    return status;
}
