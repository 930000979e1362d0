/* The tags are carried as they are. This file reads the few that bear on values and on scale. */
#include "io/tiff/geo.h"

#include "io/xml.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIXEL_SCALE = 33550,
    TIEPOINTS = 33922,
    TRANSFORMATION = 34264,
    RATIONAL_POLYNOMIAL = 50844
};
enum { KEYS = 34735, KEY_DOUBLES = 34736, KEY_TEXT = 34737 };

bool io_is_geo_tag(unsigned id)
{
    return id == PIXEL_SCALE || id == TIEPOINTS || id == TRANSFORMATION ||
           id == RATIONAL_POLYNOMIAL || (id >= KEYS && id <= KEY_TEXT) ||
           id == TIFFTAG_GDAL_METADATA || id == TIFFTAG_GDAL_NODATA;
}

bool io_is_map(const io_metadata *metadata)
{
    io_tags tags = io_tags_of(&metadata->blocks[IO_TAGS]);
    const bool placed = io_tags_find(&tags, TIEPOINTS) || io_tags_find(&tags, TRANSFORMATION);
    io_tags_free(&tags);
    return placed;
}

/* The directory of keys has four numbers for each, of which the last is a short value. */
static const char *unit_of(const io_tags *tags)
{
    enum { MODEL = 1024, GEOGRAPHIC = 2, LINEAR_UNITS = 3076, METRE = 9001, FOOT, US_FOOT };
    const io_tag *keys = io_tags_find(tags, KEYS);
    for (size_t at = 4; keys && at + 3 < keys->count; at += 4) {
        const double key = io_tags_number(tags, KEYS, at, 0);
        const double value = io_tags_number(tags, KEYS, at + 3, 0);
        if (key == MODEL && value == GEOGRAPHIC)
            return "deg";
        if (key == LINEAR_UNITS)
            return value == METRE ? "m" : value == FOOT || value == US_FOOT ? "ft" : "";
    }
    return "";
}

/* GDAL's XML is a list of items, some of which have a role for one band. */
typedef struct scaling {
    double value[2]; /* The scale and the offset. */
    size_t seen[2];
    int role; /* The open item's place in those, or -1. */
    bool differ;
} scaling;

static int role_of(const io_element *item)
{
    const char *role = io_attribute(item, "role");
    return !role ? -1 : strcmp(role, "scale") == 0 ? 0 : strcmp(role, "offset") == 0 ? 1 : -1;
}

static io_verdict open_item(io_xml *xml, const io_element *item)
{
    ((scaling *)xml->user)->role = role_of(item);
    return IO_DROP;
}

static void close_item(io_xml *xml, const io_element *item, const char *text)
{
    (void)item;
    scaling *found = xml->user;
    const int role = found->role;
    if (role < 0)
        return;
    const double value = strtod(text, NULL);
    found->differ = found->differ || !isfinite(value) ||
                    (found->seen[role]++ > 0 && value != found->value[role]);
    found->value[role] = value;
    found->role = -1;
}

/* Scalings that differ between bands stay in the file, with the samples as they are. */
static texfft_status read_scaling(io_metadata *metadata, const io_tags *tags)
{
    io_blob text = {0};
    TF_TRY(io_tag_text(&text, io_tags_find(tags, TIFFTAG_GDAL_METADATA)));
    scaling found = {.value = {1, 0}, .role = -1};
    io_xml xml = {.start = open_item, .end = close_item, .user = &found};
    const double bands = io_tags_number(tags, TIFFTAG_SAMPLESPERPIXEL, 0, 1);
    if (text.size && io_xml_visit(&xml, &text) && !found.differ && found.value[0] != 0 &&
        fmax((double)found.seen[0], (double)found.seen[1]) == bands)
        metadata->declared = (io_scale){found.value[0], found.value[1]};
    tf_text_free(&xml.copy);
    io_blob_free(&text);
    return TEXFFT_OK;
}

texfft_status io_geo_describe(io_metadata *metadata, const io_tags *tags)
{
    double step[2];
    for (size_t axis = 0; axis < 2; axis++)
        step[axis] = fabs(io_tags_number(tags, PIXEL_SCALE, axis,
                                         hypot(io_tags_number(tags, TRANSFORMATION, axis, 0),
                                               io_tags_number(tags, TRANSFORMATION, 4 + axis, 0))));
    if (step[0] > 0 && step[1] > 0) {
        metadata->spacing = (io_spacing){.x = step[0], .y = step[1]};
        snprintf(metadata->spacing.unit, sizeof metadata->spacing.unit, "%s", unit_of(tags));
    }
    io_blob text = {0};
    TF_TRY(io_tag_text(&text, io_tags_find(tags, TIFFTAG_GDAL_NODATA)));
    if (text.size) {
        char *end = NULL;
        metadata->no_data = strtod((const char *)text.bytes, &end);
        metadata->has_no_data = end != (char *)text.bytes;
    }
    io_blob_free(&text);
    return read_scaling(metadata, tags);
}

static io_verdict edit_item(io_xml *xml, const io_element *item)
{
    const char *name = io_attribute(item, "name");
    const bool applied = *(const bool *)xml->user;
    return (name && strncmp(name, "STATISTICS_", 11) == 0) || (applied && role_of(item) >= 0)
               ? IO_DROP
               : IO_KEEP;
}

texfft_status io_geo_write(io_tags *tags, const io_tags *original, const io_metadata *metadata,
                           const io_encoding *encoding)
{
    if (encoding->has_no_data || (encoding->floating && metadata->has_no_data)) {
        char mark[32];
        snprintf(mark, sizeof mark, "%.17g", encoding->has_no_data ? encoding->no_data : NAN);
        io_tags_add_text(tags, TIFFTAG_GDAL_NODATA, mark);
    }
    bool applied = !io_is_identity(metadata->declared) && io_is_identity(encoding->scale);
    io_blob text = {0};
    texfft_status status = io_tag_text(&text, io_tags_find(original, TIFFTAG_GDAL_METADATA));
    if (text.size)
        status = io_xml_edit(&(io_xml){.start = edit_item, .user = &applied}, &text);
    if (text.size)
        io_tags_add_text(tags, TIFFTAG_GDAL_METADATA, (const char *)text.bytes);
    io_blob_free(&text);
    return status;
}

static void add_to(const io_tags *tags, unsigned id, size_t index, double amount)
{
    io_tags_put(tags, id, index, io_tags_number(tags, id, index, 0) + amount);
}

void io_geo_move(io_metadata *metadata, double dy, double dx)
{
    enum { LINE_OFFSET = 2, SAMPLE_OFFSET = 3 };
    io_tags tags = io_tags_of(&metadata->blocks[IO_TAGS]);
    /* A tiepoint is a column, a row, a slice, and their three coordinates on the map. With a scale,
     * programs expect it to stay at the corner. */
    const io_tag *points = io_tags_find(&tags, TIEPOINTS);
    const bool scaled = io_tags_find(&tags, PIXEL_SCALE);
    for (size_t at = 0; points && at + 5 < points->count; at += 6) {
        add_to(&tags, TIEPOINTS, at + (scaled ? 3 : 0),
               -dx * io_tags_number(&tags, PIXEL_SCALE, 0, -1));
        add_to(&tags, TIEPOINTS, at + (scaled ? 4 : 1),
               dy * io_tags_number(&tags, PIXEL_SCALE, 1, 1));
    }
    for (size_t row = 0; row < 12; row += 4)
        add_to(&tags, TRANSFORMATION, row + 3,
               -dx * io_tags_number(&tags, TRANSFORMATION, row, 0) -
                   dy * io_tags_number(&tags, TRANSFORMATION, row + 1, 0));
    add_to(&tags, RATIONAL_POLYNOMIAL, LINE_OFFSET, dy);
    add_to(&tags, RATIONAL_POLYNOMIAL, SAMPLE_OFFSET, dx);
    io_tags_free(&tags);
}
