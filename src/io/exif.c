/* Exif is edited where it lies, because a camera's maker notes hold offsets into the block. */
#include "io/exif.h"

#include "io/bytes.h"
#include "io/orientation.h"
#include "io/tags.h"
#include "io/xml.h"
#include "math/integer.h"

#include <stdlib.h>

bool io_is_exif_tag(unsigned id)
{
    enum { RATING = 18246, RATING_PERCENT = 18249, WINDOWS_TITLE = 40091, WINDOWS_SUBJECT = 40095 };
    return id == TIFFTAG_DOCUMENTNAME || id == TIFFTAG_MAKE || id == TIFFTAG_MODEL ||
           id == TIFFTAG_PAGENAME || id == TIFFTAG_DATETIME || id == TIFFTAG_ARTIST ||
           id == TIFFTAG_HOSTCOMPUTER || id == TIFFTAG_COPYRIGHT || id == TIFFTAG_WHITEPOINT ||
           id == TIFFTAG_PRIMARYCHROMATICITIES || id == RATING || id == RATING_PERCENT ||
           (id >= WINDOWS_TITLE && id <= WINDOWS_SUBJECT) ||
           /* Some programs put these in the main directory. */
           id == EXIFTAG_EXPOSURETIME || id == EXIFTAG_FNUMBER ||
           (id >= EXIFTAG_EXPOSUREPROGRAM && id <= EXIFTAG_SUBSECTIMEDIGITIZED &&
            id != TIFFTAG_STONITS) ||
           (id >= EXIFTAG_FLASHPIXVERSION && id <= EXIFTAG_LENSSERIALNUMBER &&
            id != TIFFTAG_GDAL_METADATA && id != TIFFTAG_GDAL_NODATA);
}

/* The second directory is the thumbnail's. */
static void drop_thumbnail(io_blob *exif, const io_tags *tags)
{
    const size_t place = tags->link ? io_integer(exif->bytes + tags->link, 4, tags->big_endian) : 0;
    if (place == 0)
        return;
    io_tags second = io_tags_parse(exif->bytes, exif->size, place);
    const double start = io_tags_number(&second, TIFFTAG_JPEGIFOFFSET, 0, 0);
    const double end = start + io_tags_number(&second, TIFFTAG_JPEGIFBYTECOUNT, 0, 0);
    io_tags_free(&second);
    memset(exif->bytes + tags->link, 0, 4);
    if (!(start > 0 && start + 2 <= end && end <= (double)exif->size) ||
        memcmp(exif->bytes + (size_t)start, "\xff\xd8", 2) != 0)
        return;
    memset(exif->bytes + (size_t)start, 0, (size_t)(end - start));
    if (end + 2 > (double)exif->size)
        exif->size = (size_t)start;
}

static void exchange(const io_tags *tags, unsigned x_id, unsigned y_id)
{
    const double x = io_tags_number(tags, x_id, 0, 0), y = io_tags_number(tags, y_id, 0, 0);
    if (x > 0 && y > 0 && x != y) {
        io_tags_put(tags, x_id, 0, y);
        io_tags_put(tags, y_id, 0, x);
    }
}

static unsigned edit_exif(io_metadata *metadata, unsigned orientation)
{
    io_tags tags = io_tags_of(&metadata->blocks[IO_EXIF]);
    if (orientation == 0)
        orientation = (unsigned)fmax(1, fmin(io_tags_number(&tags, TIFFTAG_ORIENTATION, 0, 1), 9));
    if (metadata->dpi[0] == 0)
        io_set_resolution(
            metadata, io_tags_number(&tags, TIFFTAG_XRESOLUTION, 0, 0),
            io_tags_number(&tags, TIFFTAG_YRESOLUTION, 0, 0),
            (unsigned)fmax(0, fmin(io_tags_number(&tags, TIFFTAG_RESOLUTIONUNIT, 0, 2), 4)));
    io_tags_put(&tags, TIFFTAG_ORIENTATION, 0, ORIENTATION_TOPLEFT);
    if (orientation >= ORIENTATION_LEFTTOP && orientation <= ORIENTATION_LEFTBOT) {
        exchange(&tags, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION);
        exchange(&tags, TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH);
        exchange(&tags, EXIFTAG_PIXELXDIMENSION, EXIFTAG_PIXELYDIMENSION);
        exchange(&tags, EXIFTAG_FOCALPLANEXRESOLUTION, EXIFTAG_FOCALPLANEYRESOLUTION);
    }
    drop_thumbnail(&metadata->blocks[IO_EXIF], &tags);
    io_tags_free(&tags);
    return orientation;
}

/* XMP writes a property as an element or as an attribute. These are false of a turned picture. */
static const char *const geometry[] = {"tiff:Orientation",
                                       NULL,
                                       "tiff:ImageWidth",
                                       NULL,
                                       "tiff:ImageLength",
                                       NULL,
                                       "exif:PixelXDimension",
                                       NULL,
                                       "exif:PixelYDimension",
                                       NULL,
                                       NULL};

static io_verdict edit_xmp(io_xml *xml, const io_element *element)
{
    const bool turned = *(const bool *)xml->user;
    if (strcmp(element->name, "Thumbnails") == 0)
        return IO_DROP;
    for (const char *const *name = geometry; turned && *name; name += 2) {
        if (strcmp(element->full_name, *name) == 0)
            return IO_DROP;
        if (io_attribute(element, *name))
            return io_xml_replace(xml, element, geometry);
    }
    return IO_KEEP;
}

/* Photoshop's resources each have a signature, a number, a name and a size, padded to be even. */
static void drop_photoshop_thumbnails(io_blob *block)
{
    enum { OLD_THUMBNAIL = 1033, THUMBNAIL = 1036, SHORTEST = 12 };
    for (size_t at = 0;
         at + SHORTEST <= block->size && memcmp(block->bytes + at, "8BIM", 4) == 0;) {
        const size_t id = io_integer(block->bytes + at + 4, 2, true);
        const size_t size_at = at + 6 + tf_round_up(block->bytes[at + 6] + 1u, 2);
        if (size_at + 4 > block->size)
            return;
        const size_t end = tf_min(
            size_at + 4 + tf_round_up(io_integer(block->bytes + size_at, 4, true), 2), block->size);
        if (id != THUMBNAIL && id != OLD_THUMBNAIL) {
            at = end;
            continue;
        }
        memmove(block->bytes + at, block->bytes + end, block->size - end + 1);
        block->size -= end - at;
    }
}

texfft_status io_finish_photograph(io_picture *picture, unsigned orientation)
{
    io_metadata *metadata = &picture->metadata;
    orientation = edit_exif(metadata, orientation);
    bool turned = orientation > ORIENTATION_TOPLEFT && orientation <= ORIENTATION_LEFTBOT;
    io_blob *xmp = &metadata->blocks[IO_XMP];
    if (xmp->size && (turned || strstr((const char *)xmp->bytes, "Thumbnails")))
        TF_TRY(io_xml_edit(&(io_xml){.start = edit_xmp, .user = &turned}, xmp));
    drop_photoshop_thumbnails(&metadata->blocks[IO_IPTC]);
    return io_orient(picture, orientation);
}
