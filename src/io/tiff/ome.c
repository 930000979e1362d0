/* An Image has one Pixels element, which gives the sizes and their order. Its TiffData children say
 * which directory, of which file, holds each plane. */
#include "io/tiff/ome.h"

#include "io/order.h"
#include "io/xml.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

static bool is(const io_element *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

bool io_is_ome(const io_blob *description)
{
    const char *text = (const char *)description->bytes;
    return description->size && text[strspn(text, " \r\n\xef\xbb\xbf")] == '<' &&
           strstr(text, "openmicroscopy.org") && strstr(text, "OME");
}

static size_t count_of(const io_element *element, const char *lead, char axis, double fallback)
{
    char name[16];
    snprintf(name, sizeof name, "%s%c", lead, axis);
    return (size_t)fmax(0, fmin(io_attribute_number(element, name, fallback), INT32_MAX));
}

/* All three axes of the pages. SizeC counts the samples of a pixel too. */
static io_axes axes_of(const io_element *pixels, size_t samples)
{
    const char *order = io_attribute(pixels, "DimensionOrder");
    if (!order || strlen(order) != 5 || !strchr(order + 2, 'Z') || !strchr(order + 2, 'C') ||
        !strchr(order + 2, 'T'))
        order = "XYCZT";
    io_axes axes = {0};
    for (size_t i = 5; i-- > 2;)
        io_axes_add(
            &axes, order[i],
            tf_max(count_of(pixels, "Size", order[i], 1) / (order[i] == 'C' ? samples : 1), 1));
    return axes;
}

typedef struct reader {
    size_t pages, samples, *place;
    size_t images, planes; /* So far, and in each. */
    io_axes axes;
    io_spacing spacing;
    bool mapped, mixed;
} reader;

/* A length in micrometres, which is also the default unit. */
static double micrometres(const io_element *pixels, const char *name, const char *unit_name)
{
    static const struct {
        const char *unit;
        double length;
    } units[] = {{"µm", 1},    {"um", 1},   {"μm", 1},   {"pm", 1e-6}, {"Å", 1e-4},
                 {"nm", 1e-3}, {"mm", 1e3}, {"cm", 1e4}, {"m", 1e6},   {"in", 25400}};
    const char *unit = io_attribute(pixels, unit_name);
    for (size_t i = 0; i < TF_COUNT(units); i++)
        if (!unit || strcmp(unit, units[i].unit) == 0)
            return units[i].length * fmax(0, io_attribute_number(pixels, name, 0));
    return 0;
}

static void read_pixels(reader *state, const io_element *pixels)
{
    const io_axes axes = axes_of(pixels, state->samples);
    if (state->images++ > 0) {
        state->mixed = state->mixed || strcmp(axes.names, state->axes.names) != 0 ||
                       memcmp(axes.shape.size, state->axes.shape.size, sizeof axes.shape.size) != 0;
        return;
    }
    state->axes = axes;
    state->planes = io_shape_count(&axes.shape);
    state->spacing = (io_spacing){micrometres(pixels, "PhysicalSizeX", "PhysicalSizeXUnit"),
                                  micrometres(pixels, "PhysicalSizeY", "PhysicalSizeYUnit"),
                                  micrometres(pixels, "PhysicalSizeZ", "PhysicalSizeZUnit"), "µm"};
    if (state->spacing.y == 0)
        state->spacing.y = state->spacing.x;
}

static void read_tiff_data(reader *state, const io_element *data)
{
    size_t plane = 0;
    for (int i = 0; i < state->axes.shape.rank; i++)
        plane = tf_add(tf_multiply(plane, state->axes.shape.size[i]),
                       count_of(data, "First", state->axes.names[i], 0));
    const bool placed = io_attribute(data, "IFD");
    const size_t first = count_of(data, "IF", 'D', 0);
    const double count = io_attribute_number(
        data, "PlaneCount", io_attribute_number(data, "NumPlanes", placed ? 1 : INFINITY));
    const size_t base = tf_multiply(state->images - 1, state->planes);
    for (size_t i = 0;
         (double)i < count && tf_add(plane, i) < state->planes && first + i < state->pages; i++)
        state->place[first + i] = tf_add(base, plane + i);
    state->mapped = true;
}

static io_verdict read_element(io_xml *xml, const io_element *element)
{
    reader *state = xml->user;
    if (is(element, "Pixels") && element->depth == 3)
        read_pixels(state, element);
    else if (is(element, "TiffData") && state->images > 0)
        read_tiff_data(state, element);
    return IO_DROP;
}

static bool is_permutation(const size_t *place, size_t count)
{
    bool *seen = count ? calloc(count, sizeof *seen) : NULL, good = seen;
    for (size_t i = 0; good && i < count; i++) {
        good = place[i] < count && !seen[place[i]];
        seen[good ? place[i] : 0] = true;
    }
    free(seen);
    return good;
}

bool io_ome_read(io_axes *axes, size_t *place, io_metadata *metadata, size_t pages, size_t samples)
{
    reader state = {pages, samples, place, .images = 0};
    io_xml xml = {.start = read_element, .user = &state};
    const bool parsed = io_xml_visit(&xml, &metadata->blocks[IO_OME]);
    tf_text_free(&xml.copy);
    if (parsed && state.spacing.x > 0)
        metadata->spacing = state.spacing;
    *axes = (io_axes){0};
    if (state.images > 1)
        io_axes_add(axes, '?', state.images);
    for (int i = 0; i < state.axes.shape.rank; i++)
        if (state.axes.shape.size[i] > 1)
            io_axes_add(axes, state.axes.names[i], state.axes.shape.size[i]);
    const bool good = parsed && !state.mixed && tf_multiply(state.images, state.planes) == pages &&
                      is_permutation(place, pages);
    for (size_t i = 0; !good && i < pages; i++)
        place[i] = i;
    return good;
}

typedef struct writer {
    const io_axes *axes;
    const io_encoding *encoding;
    bool big_endian;
    size_t images;   /* So far. */
    char prefix[32]; /* Of the elements' names. */
    bool in_pixels, needs_data;
    bool resized; /* The old Channel and Plane elements speak of other axes. */
} writer;

static size_t images_of(const io_axes *axes)
{
    return axes->names[0] == '?' ? axes->shape.size[0] : 1;
}

static io_verdict write_pixels(io_xml *xml, writer *state, const io_element *pixels)
{
    const io_axes *axes = state->axes;
    const size_t samples = io_axes_length(axes, "S");
    const io_axes old = axes_of(pixels, samples);
    char order[6] = "XY", old_order[4] = "", size[5][24], type[16];
    for (int i = axes->shape.rank; i-- > 0;)
        if (strchr("TZC", axes->names[i]) && axes->shape.size[i] > 1)
            order[strlen(order)] = axes->names[i];
    for (int i = old.shape.rank; i-- > 0;)
        if (old.shape.size[i] > 1)
            old_order[strlen(old_order)] = old.names[i];
    const bool same_order = strcmp(order + 2, old_order) == 0;
    for (const char *name = "CZT"; *name; name++)
        if (!strchr(order, *name))
            order[strlen(order)] = *name;
    static const char *const lengths[] = {"X", "Y", "Z", "CS", "T"};
    for (size_t i = 0; i < TF_COUNT(lengths); i++)
        snprintf(size[i], sizeof *size, "%zu", io_axes_length(axes, lengths[i]));
    state->resized = !io_attribute(pixels, "SizeC");
    for (const char *name = "Z\0C\0T\0"; *name; name += 2)
        state->resized = state->resized || io_axes_length(axes, name) != io_axes_length(&old, name);

    const io_encoding *encoding = state->encoding;
    if (encoding->floating)
        snprintf(type, sizeof type, "%s", encoding->bits == 64 ? "double" : "float");
    else
        snprintf(type, sizeof type, "%sint%d", encoding->is_signed ? "" : "u", encoding->bits);
    const char *type_key = io_attribute(pixels, "PixelType") ? "PixelType" : "Type";
    const char *old_order_text = io_attribute(pixels, "DimensionOrder");
    snprintf(state->prefix, sizeof state->prefix, "%.*s", (int)(pixels->name - pixels->full_name),
             pixels->full_name);
    state->in_pixels = state->needs_data = true;
    /* clang-format off */
    return io_xml_replace(xml, pixels, (const char *[]){
        "DimensionOrder", same_order && old_order_text ? old_order_text : order,
        type_key, type,
        "SizeX", size[0], "SizeY", size[1], "SizeZ", size[2], "SizeC", size[3], "SizeT", size[4],
        "BigEndian", !io_attribute(pixels, "BigEndian") ? NULL : state->big_endian ? "true" : "false",
        "SignificantBits", NULL, /* A result may use more of them. */
        NULL});
    /* clang-format on */
}

/* The planes of each image follow one another in this file. */
static void write_tiff_data(io_xml *xml, writer *state)
{
    const io_axes *axes = state->axes;
    const size_t planes = io_axes_length(axes, "TZC");
    for (size_t i = 0; state->resized && i < io_axes_length(axes, "C"); i++)
        tf_text_printf(&xml->copy, "<%sChannel ID=\"Channel:%zu:%zu\" SamplesPerPixel=\"%zu\"/>",
                       state->prefix, state->images, i, io_axes_length(axes, "S"));
    tf_text_printf(&xml->copy, "<%sTiffData IFD=\"%zu\" PlaneCount=\"%zu\"/>", state->prefix,
                   state->images++ * planes, planes);
    state->needs_data = false;
}

static io_verdict write_element(io_xml *xml, const io_element *element)
{
    writer *state = xml->user;
    /* The original's identity would lead a reader back to the original's pixels. */
    if (element->depth == 1)
        return io_xml_replace(xml, element, (const char *[]){"UUID", NULL, NULL});
    if (element->depth == 2 && is(element, "Image") && state->images >= images_of(state->axes))
        return IO_DROP;
    if (element->depth == 3 && is(element, "Pixels") && state->images < images_of(state->axes))
        return write_pixels(xml, state, element);
    if (element->depth != 4 || !state->in_pixels)
        return IO_KEEP;
    if (state->needs_data && !is(element, "Channel"))
        write_tiff_data(xml, state);
    const bool data =
        is(element, "TiffData") || is(element, "BinData") || is(element, "MetadataOnly");
    return data || state->resized ? IO_DROP : IO_KEEP;
}

static void end_element(io_xml *xml, const io_element *element, const char *text)
{
    (void)text;
    writer *state = xml->user;
    if (element->depth == 3 && state->needs_data)
        write_tiff_data(xml, state);
    state->in_pixels = state->in_pixels && element->depth > 3;
}

static texfft_status make_outline(io_blob *description, const io_metadata *metadata, size_t images)
{
    const io_spacing *spacing = &metadata->spacing;
    const double size[] = {spacing->x, spacing->y, spacing->z};
    const bool micrometres = strcmp(spacing->unit, "µm") == 0 || strcmp(spacing->unit, "um") == 0 ||
                             strncmp(spacing->unit, "micron", 6) == 0;
    tf_text text = {0};
    tf_text_add(&text, "<?xml version=\"1.0\"?>"
                       "<OME xmlns=\"http://www.openmicroscopy.org/Schemas/OME/2016-06\">");
    for (size_t image = 0; image < images; image++) {
        tf_text_printf(&text, "<Image ID=\"Image:%zu\"><Pixels ID=\"Pixels:%zu\"", image, image);
        for (int axis = 0; micrometres && axis < 3; axis++)
            if (size[axis] > 0)
                tf_text_printf(&text, " PhysicalSize%c=\"%.15g\"", 'X' + axis, size[axis]);
        tf_text_add(&text, "/></Image>");
    }
    tf_text_add(&text, "</OME>");
    return io_blob_take_text(description, &text);
}

texfft_status io_ome_write(io_blob *description, const io_metadata *metadata, const io_axes *axes,
                           const io_encoding *encoding, bool big_endian)
{
    const io_blob *original = &metadata->blocks[IO_OME];
    TF_TRY(original->size ? io_blob_set(description, original->bytes, original->size)
                          : make_outline(description, metadata, images_of(axes)));
    writer state = {axes, encoding, big_endian, .images = 0};
    return io_xml_edit(&(io_xml){.start = write_element, .end = end_element, .user = &state},
                       description);
}
