/* ImageJ's description is lines of `key=value`. Its pages are in the order T, Z, C. */
#include "io/tiff/imagej.h"

#include "base/text.h"
#include "io/order.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

enum { STRAIGHT_LINE = 0 };

static const struct counter {
    char name;
    const char *key;
} counters[] = {{'T', "frames"}, {'Z', "slices"}, {'C', "channels"}};

bool io_is_imagej(const io_blob *description)
{
    return description->size > 7 && memcmp(description->bytes, "ImageJ=", 7) == 0;
}

static bool has_key(const char *line, const char *key)
{
    return strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == '=';
}

static const char *value_of(const io_metadata *metadata, const char *key)
{
    const char *line = (const char *)metadata->blocks[IO_IMAGEJ].bytes;
    while (line && (line = strchr(line, '\n')))
        if (has_key(++line, key))
            return line + strlen(key) + 1;
    return NULL;
}

static double number_of(const io_metadata *metadata, const char *key, double fallback)
{
    const char *text = value_of(metadata, key);
    char *end = NULL;
    const double number = text ? strtod(text, &end) : NAN;
    return end != text && isfinite(number) ? number : fallback;
}

static size_t count_of(const io_metadata *metadata, const char *key, double fallback)
{
    return (size_t)fmax(0, fmin(number_of(metadata, key, fallback), INT32_MAX));
}

/* ImageJ writes the micro sign as Java does, and older versions as Latin-1. */
static void copy_unit(io_spacing *spacing, const char *unit)
{
    const size_t micro = strncmp(unit, "\\u00B5", 6) == 0 ? 6 : unit[0] == '\xb5';
    snprintf(spacing->unit, sizeof spacing->unit, "%s%.*s", micro ? "µ" : "",
             (int)tf_min(strcspn(unit + micro, "\r\n"), 12), unit + micro);
}

void io_imagej_describe(io_metadata *metadata)
{
    const char *unit = value_of(metadata, "unit");
    if (unit && metadata->dpi[0] > 0) {
        const double length = metadata->metric ? 2.54 : 1;
        metadata->spacing.x = length / metadata->dpi[0];
        metadata->spacing.y = length / metadata->dpi[1];
        metadata->spacing.z = value_of(metadata, "zunit") ? 0 : number_of(metadata, "spacing", 0);
        copy_unit(&metadata->spacing, unit);
    }
    /* ImageJ calibrates only integers. A curve stays in the file, with the samples as they are. */
    if (number_of(metadata, "cf", -1) == STRAIGHT_LINE && !metadata->floating &&
        !metadata->is_signed && number_of(metadata, "c1", 0) != 0)
        metadata->declared = (io_scale){number_of(metadata, "c1", 1), number_of(metadata, "c0", 0)};
}

size_t io_imagej_pages(const io_metadata *metadata)
{
    return count_of(metadata, "images", 0);
}

bool io_imagej_axes(io_axes *axes, const io_metadata *metadata, size_t pages)
{
    *axes = (io_axes){0};
    for (size_t i = 0; i < TF_COUNT(counters); i++)
        if (count_of(metadata, counters[i].key, 1) > 1)
            io_axes_add(axes, counters[i].name, count_of(metadata, counters[i].key, 1));
    return metadata->blocks[IO_IMAGEJ].size && io_axes_length(axes, "TZC") == pages;
}

static bool has_any_key(const char *line, const char *const *keys)
{
    while (*keys && !has_key(line, *keys))
        keys++;
    return *keys;
}

texfft_status io_imagej_write(io_blob *description, const io_metadata *metadata,
                              const io_axes *axes, const io_encoding *encoding)
{
    static const char *const counts[] = {"images",   "frames",     "slices",
                                         "channels", "hyperstack", NULL};
    static const char *const raw_values[] = {"min", "max", "cf", "c0", "c1",
                                             "c2",  "c3",  "c4", NULL};
    /* The display range and the calibration speak of the stored numbers. */
    const bool same_numbers = encoding->counts &&
                              io_gain(encoding->scale) == io_gain(metadata->declared) &&
                              encoding->scale.offset == metadata->declared.offset;
    const char *line = (const char *)metadata->blocks[IO_IMAGEJ].bytes;
    tf_text text = {0};
    tf_text_append(&text, line, strcspn(line, "\n"));
    tf_text_printf(&text, "\nimages=%zu\n", io_axes_length(axes, "T?ZC"));
    int named = 0;
    for (size_t i = TF_COUNT(counters); i-- > 0 && !axes->guessed;) {
        const char name[] = {counters[i].name, counters[i].name == 'T' ? '?' : '\0', '\0'};
        if (io_axes_length(axes, name) > 1)
            tf_text_printf(&text, "%s=%zu\n", counters[i].key, io_axes_length(axes, name));
        named += io_axes_length(axes, name) > 1;
    }
    if (named > 1 || value_of(metadata, "hyperstack"))
        tf_text_add(&text, "hyperstack=true\n");
    while ((line = strchr(line, '\n')) && *++line)
        if (!has_any_key(line, counts) && (same_numbers || !has_any_key(line, raw_values)))
            tf_text_printf(&text, "%.*s\n", (int)strcspn(line, "\n"), line);
    return io_blob_take_text(description, &text);
}
