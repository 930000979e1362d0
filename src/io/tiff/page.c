/* Decodes the strips or tiles of one TIFF page. A strip is a tile as wide as the page. */
#include "io/memory.h"
#include "io/reorder.h"
#include "io/tiff/tiff.h"
#include "math/integer.h"

#include <stdlib.h>

typedef struct reader {
    io_tiff_file *file;
    const io_tiff_page *page;
    const io_picture *view;
    bool tiled;
    bool by_rows; /* Each row counts as a strip. */
    uint32_t tile_width, tile_height;
    size_t row_bytes;     /* Of a tile. */
    uint16_t *palette[3]; /* Null without one. */
    double palette_white;
} reader;

static texfft_status find_palette(reader *state)
{
    uint16_t **palette = state->palette;
    if (!TIFFGetField(state->file->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return IO_CORRUPT("TIFF", "its palette is missing");
    /* Some old programs wrote 8-bit colours, which would otherwise be all but black. */
    unsigned all = 0;
    for (size_t i = 0; i < (size_t)1 << state->page->encoding.bits; i++)
        all |= (unsigned)(palette[0][i] | palette[1][i] | palette[2][i]);
    state->palette_white = all > UINT8_MAX ? UINT16_MAX : UINT8_MAX;
    return TEXFFT_OK;
}

/* Puts one row of a tile at `pixel`, counted from the page's first. False if a float overflowed. */
static bool place_row(const reader *state, const unsigned char *row, size_t pixel, size_t count,
                      size_t plane)
{
    const io_tiff_page *page = state->page;
    const io_picture *view = state->view;
    const size_t start = pixel * view->channels, samples = page->planar ? 1 : page->samples;
    if (!state->palette[0]) {
        io_run to = io_picture_run(view, start + plane, page->planar ? view->channels : 1);
        to.after_alpha = view->metadata.after_alpha;
        return io_unpack(to, row, &page->encoding, count * samples);
    }
    const double opaque = ldexp(1, page->encoding.bits) - 1;
    for (size_t i = 0; i < count * samples; i++) {
        const uint64_t code = io_code(row, page->encoding.bits, i);
        const size_t at = start + i / samples * view->channels;
        if (plane + i % samples > 0)
            io_store(view->data, view->sample, at + 3, (double)code / opaque);
        else
            for (size_t k = 0; k < 3; k++)
                io_store(view->data, view->sample, at + k,
                         state->palette[k][code] / state->palette_white);
    }
    return true;
}

/* Returns the bytes decoded. */
static tmsize_t decode_tile(const reader *state, unsigned char *to, tmsize_t bytes, size_t left,
                            size_t top, uint16_t plane)
{
    TIFF *tiff = state->file->tiff;
    const io_tiff_page *page = state->page;
    if (page->raw_offset) {
        const size_t sample = (size_t)page->encoding.bits / 8;
        const size_t row = plane * (size_t)page->height + top;
        if (!io_input_copy(&state->file->source->input, to,
                           page->raw_offset + row * state->row_bytes, (size_t)bytes))
            return -1;
        if (TIFFIsByteSwapped(tiff))
            io_reverse_bytes(to, sample, (size_t)bytes / sample);
        return bytes;
    }
    if (state->by_rows)
        return TIFFReadScanline(tiff, to, (uint32_t)top, plane) == 1 ? bytes : -1;
    if (!state->tiled)
        return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, plane), to, bytes);
    return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, (uint32_t)left, (uint32_t)top, 0, plane),
                               to, bytes);
}

/* With a null buffer, the tile is a strip that needs no conversion. */
static texfft_status read_tile(const reader *state, unsigned char *buffer, size_t left, size_t top,
                               uint16_t plane)
{
    io_tiff_file *file = state->file;
    const size_t rows = tf_min(state->tile_height, state->page->height - top);
    const size_t columns = tf_min(state->tile_width, state->page->width - left);
    const tmsize_t wanted =
        (tmsize_t)((state->tiled ? state->tile_height : rows) * state->row_bytes);
    const tmsize_t got =
        decode_tile(state, buffer ? buffer : io_row(state->view, top), wanted, left, top, plane);
    if (got != wanted || file->complaint[0] || file->overrun)
        return IO_TIFF_FAIL(file);
    for (size_t y = 0; buffer && y < rows; y++)
        if (!place_row(state, buffer + y * state->row_bytes, (top + y) * state->page->width + left,
                       columns, plane))
            return IO_REFUSE("its values are beyond single precision");
    return TEXFFT_OK;
}

static texfft_status read_tiles(const reader *state, unsigned char *buffer)
{
    const io_tiff_page *page = state->page;
    const uint16_t planes = page->planar ? page->samples : 1;
    for (uint16_t plane = 0; plane < planes; plane++)
        for (size_t top = 0; top < page->height; top += state->tile_height)
            for (size_t left = 0; left < page->width; left += state->tile_width)
                TF_TRY(read_tile(state, buffer, left, top, plane));
    return TEXFFT_OK;
}

/* A strip may be the whole page, and with wide samples larger than the picture. These codecs can
 * stop after any row. */
static bool is_better_by_rows(const reader *state)
{
    uint16_t codec = COMPRESSION_NONE;
    TIFFGetField(state->file->tiff, TIFFTAG_COMPRESSION, &codec);
    return !state->tiled && state->page->encoding.bits > 16 &&
           (codec == COMPRESSION_LZW || codec == COMPRESSION_ADOBE_DEFLATE ||
            codec == COMPRESSION_DEFLATE || codec == COMPRESSION_ZSTD ||
            codec == COMPRESSION_LZMA) &&
           state->tile_height > state->page->height / 8 &&
           (size_t)TIFFScanlineSize(state->file->tiff) == state->row_bytes;
}

static texfft_status read_samples(io_tiff_file *file, const io_tiff_page *page,
                                  const io_picture *view)
{
    reader state = {file, page, view, TIFFIsTiled(file->tiff), .tile_width = page->width};
    if (state.tiled) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &state.tile_width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &state.tile_height);
    } else {
        TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ROWSPERSTRIP, &state.tile_height);
        state.tile_height = (uint32_t)tf_min(state.tile_height, page->height);
    }
    const size_t row_samples = (size_t)state.tile_width * (page->planar ? 1 : page->samples);
    state.row_bytes = tf_ceil_div(row_samples * (size_t)page->encoding.bits, 8);
    if (state.row_bytes == 0 || state.tile_height == 0)
        return IO_CORRUPT("TIFF", "its strips or tiles are empty");
    if (page->photometric == PHOTOMETRIC_PALETTE)
        TF_TRY(find_palette(&state));

    if (!state.tiled && !page->planar && !state.palette[0] &&
        io_is_native(&page->encoding, view->sample))
        return read_tiles(&state, NULL);
    state.by_rows = is_better_by_rows(&state);
    if (state.by_rows)
        state.tile_height = 1;
    unsigned char *buffer = io_allocate(tf_multiply(state.row_bytes, state.tile_height));
    const texfft_status status = buffer ? read_tiles(&state, buffer) : TEXFFT_ERROR_OUT_OF_MEMORY;
    free(buffer);
    return status;
}

static texfft_status read_through_rgba(io_tiff_file *file, const io_tiff_page *page,
                                       const io_picture *view)
{
    const size_t pixels = view->width * view->height;
    uint32_t *rgba = io_allocate(tf_multiply(pixels, sizeof *rgba));
    if (!rgba)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    const bool read = TIFFReadRGBAImageOriented(file->tiff, page->width, page->height, rgba,
                                                page->orientation, 1) &&
                      !file->complaint[0];
    for (size_t i = 0; read && i < 3 * pixels; i++)
        io_store(view->data, view->sample, i, (rgba[i / 3] >> 8 * (i % 3) & 0xff) / 255.0);
    free(rgba);
    return read ? TEXFFT_OK : IO_TIFF_FAIL(file);
}

/* An integer colour above its alpha shows that the tag is wrong, as it is in some old files. */
static bool is_premultiplied(const io_tiff_page *page, const io_picture *view)
{
    if (!page->premultiplied || page->encoding.floating || page->encoding.counts)
        return page->premultiplied;
    for (size_t at = 0; at < io_picture_samples(view); at += view->channels)
        for (size_t k = at; k < at + io_colour_channels(view->colour); k++)
            if (io_load(view->data, view->sample, k) >
                io_load(view->data, view->sample, at + view->channels - 1) + 2.0 / 255)
                return false;
    return true;
}

/* CIELAB becomes XYZ relative to D50, and then sRGB with Bradford's adaptation, as in a colour
 * management system. libtiff's own conversion leaves greys blue. */
static void convert_lab(const io_tiff_page *page, const io_picture *view)
{
    static const double white[] = {0.96422, 1, 0.82521};
    static const double primaries[3][3] = {{3.1338561, -1.6168667, -0.4906146},
                                           {-0.9787684, 1.9161415, 0.0334540},
                                           {0.0719453, -0.2289914, 1.4052427}};
    const double unit = 256 - ldexp(256, -page->encoding.bits), knee = 6.0 / 29;
    for (size_t at = 0; at < io_picture_samples(view); at += view->channels) {
        const double y = (100 * io_load(view->data, view->sample, at) + 16) / 116;
        const double a = unit * io_load(view->data, view->sample, at + 1);
        const double b = unit * io_load(view->data, view->sample, at + 2);
        const double half = 128 - 1e-3; /* a and b are signed, and were read as unsigned. */
        double xyz[] = {y + (a < half ? a : a - 256) / 500, y, y - (b < half ? b : b - 256) / 200};
        for (size_t k = 0; k < 3; k++) {
            const double f = xyz[k];
            xyz[k] = white[k] * (f > knee ? f * f * f : 3 * knee * knee * (f - 4.0 / 29));
        }
        for (size_t k = 0; k < 3; k++) {
            const double *row = primaries[k];
            const double light = io_clip(row[0] * xyz[0] + row[1] * xyz[1] + row[2] * xyz[2]);
            io_store(view->data, view->sample, at + k,
                     light > 0.0031308 ? 1.055 * pow(light, 1 / 2.4) - 0.055 : 12.92 * light);
        }
    }
}

static void move_alpha_last(const io_picture *view)
{
    const size_t bytes = io_sample_bytes(view->sample), pixel_bytes = view->channels * bytes;
    const size_t after = view->metadata.after_alpha;
    unsigned char *end = io_row(view, view->height);
    for (unsigned char *pixel = view->data; after > 0 && pixel < end; pixel += pixel_bytes)
        for (size_t back = after; back > 0; back--) {
            unsigned char *next = pixel + pixel_bytes - back * bytes;
            io_swap_bytes(next - bytes, next, bytes);
        }
}

/* Makes a photograph's zero mean black, and divides premultiplied colours by their alpha. */
static void normalise(const io_tiff_page *page, const io_picture *view)
{
    const size_t count = io_picture_samples(view), channels = view->channels;
    const bool premultiplied = is_premultiplied(page, view);
    for (size_t at = 0; premultiplied && at < count; at += channels) {
        const double alpha = io_load(view->data, view->sample, at + channels - 1);
        for (size_t k = at; alpha > 0 && k < at + io_colour_channels(view->colour); k++) {
            const double colour = io_load(view->data, view->sample, k) / alpha;
            io_store(view->data, view->sample, k,
                     page->encoding.floating || page->encoding.counts ? colour : io_clip(colour));
        }
    }
    const bool invert = page->photometric == PHOTOMETRIC_MINISWHITE && !page->encoding.counts;
    for (size_t at = 0; invert && at < count; at += channels)
        io_store(view->data, view->sample, at, 1 - io_load(view->data, view->sample, at));
}

texfft_status io_tiff_read_page(io_tiff_file *file, const io_tiff_page *page,
                                const io_picture *view)
{
    file->complaint[0] = '\0'; /* libtiff has got over whatever it said about the tags. */
    TF_TRY(page->through_rgba ? read_through_rgba(file, page, view)
                              : read_samples(file, page, view));
    if (page->lab)
        convert_lab(page, view);
    move_alpha_last(view);
    normalise(page, view);
    return TEXFFT_OK;
}
