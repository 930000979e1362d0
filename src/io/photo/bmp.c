/* BMP, through stb_image, which gets a run-length coded file with its runs expanded. */
#include "io/memory.h"
#include "io/orientation.h"
#include "io/photo/stb.h"

#include <stb_image_write.h>
#include <stdlib.h>

/* Offsets in the file. OS/2's header is shorter, and has 16-bit sizes. */
enum { PIXELS = 10, HEADER_SIZE = 14, WIDTH = 18, COMPRESSION = 30, RESOLUTION = 38, END = 54 };
enum { OS2_HEADER_BYTES = 12, UNCOMPRESSED = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, BIT_FIELDS = 3 };
enum { V5_HEADER_BYTES = 124, COLOUR_SPACE = 70, PROFILE = 126 };
enum { END_OF_ROW, END_OF_PICTURE, JUMP }; /* After a zero count. More is a literal run. */

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "BM");
}

/* Rows of palette indices, which start zeroed, and the place that a run goes next. */
typedef struct canvas {
    unsigned char *rows;
    size_t width, height, bits, row_bytes, x, y;
} canvas;

/* Takes the indices from `codes`, round and round after `period` of them. Some programs code a
 * row's padding too, so a run may reach into that. */
static bool paint(canvas *to, const unsigned char *codes, size_t period, size_t count)
{
    if (to->y >= to->height || (to->x + count) * to->bits > 8 * to->row_bytes)
        return false;
    for (size_t i = 0; i < count; i++, to->x++) {
        const size_t bit = to->x * to->bits;
        to->rows[to->y * to->row_bytes + bit / 8] |=
            (unsigned char)(io_code(codes, (int)to->bits, i % period) << (8 - to->bits - bit % 8));
    }
    return true;
}

static texfft_status expand_runs(io_scanner file, canvas *to)
{
    for (bool fits = true; fits;) {
        const unsigned char *pair = file.at;
        if (!io_scan_skip(&file, 2))
            return IO_TRUNCATED("BMP");
        const size_t count = pair[0], code = pair[1];
        if (count > 0) {
            fits = paint(to, pair + 1, 8 / to->bits, count);
        } else if (code == END_OF_PICTURE) {
            return TEXFFT_OK;
        } else if (code == END_OF_ROW) {
            to->x = 0;
            fits = ++to->y <= to->height;
        } else if (!io_scan_skip(&file, code == JUMP ? 2 : 2 * tf_ceil_div(code * to->bits, 16))) {
            return IO_TRUNCATED("BMP");
        } else if (code == JUMP) {
            to->x += pair[2];
            to->y += pair[3];
        } else {
            fits = paint(to, pair + 2, code, code);
        }
    }
    return IO_CORRUPT("BMP", "a run does not fit its row");
}

/* Makes the same file without compression, which the caller frees, after a failure too. */
static texfft_status decompress(unsigned char **plain, size_t *size, const io_source *source,
                                canvas rows, size_t start)
{
    if (start < END)
        return IO_CORRUPT("BMP", "its header is malformed");
    if (start > source->size)
        return IO_TRUNCATED("BMP");
    *size = tf_add(start, tf_multiply(rows.row_bytes, rows.height));
    TF_TRY(io_check_memory((double)*size));
    *plain = calloc(*size, 1);
    if (!*plain)
        return TF_OUT_OF_MEMORY();
    memcpy(*plain, source->bytes, start);
    io_put_integer(*plain + COMPRESSION, 4, false, UNCOMPRESSED);
    rows.rows = *plain + start;
    return expand_runs((io_scanner){source->bytes + start, source->bytes + source->size}, &rows);
}

/* `rows` describes the file's uncompressed rows, which begin at `start`. */
static texfft_status decode_rows(io_picture *picture, const io_source *source, canvas rows,
                                 size_t start, size_t colours)
{
    if (tf_add(start, tf_multiply(rows.row_bytes, rows.height)) > source->size)
        return IO_TRUNCATED("BMP");
    /* stb_image would take a colour beyond the palette from uninitialised memory. */
    const size_t bits = rows.bits;
    for (size_t y = 0; bits <= 8 && colours < (size_t)1 << bits && y < rows.height; y++)
        for (size_t x = 0; x < rows.width; x++)
            if (io_code(source->bytes + start + y * rows.row_bytes, (int)bits, x) >= colours)
                return IO_CORRUPT("BMP", "a pixel lies outside its palette");
    return io_stb_decode(picture, source, "BMP");
}

static texfft_status decode_runs(io_picture *picture, const io_source *source, canvas rows,
                                 size_t start, size_t colours)
{
    io_source plain = {.options = source->options};
    unsigned char *bytes = NULL;
    texfft_status status = decompress(&bytes, &plain.size, source, rows, start);
    plain.bytes = bytes;
    if (status == TEXFFT_OK)
        status = decode_rows(picture, &plain, rows, start, colours);
    free(bytes);
    return status;
}

static texfft_status read_bmp(io_picture *picture, const io_source *source)
{
    const unsigned char *bytes = source->bytes;
    if (source->size < HEADER_SIZE + OS2_HEADER_BYTES)
        return IO_TRUNCATED("BMP");
    const size_t header_bytes = io_little(bytes + HEADER_SIZE, 4);
    const bool os2 = header_bytes == OS2_HEADER_BYTES;
    if (!os2 && source->size < END)
        return IO_TRUNCATED("BMP");
    const size_t field = os2 ? 2 : 4, bits = io_little(bytes + WIDTH + 2 * field + 2, 2);
    const size_t height = io_little(bytes + WIDTH + field, field);
    picture->width = io_little(bytes + WIDTH, field);
    picture->height = (size_t)fabs(io_signed_value(height, 32)); /* Negative if top row first. */
    picture->pages = picture->channels = 1;
    TF_TRY(io_check_picture(picture, source, 0));

    const size_t compression = os2 ? UNCOMPRESSED : io_little(bytes + COMPRESSION, 4);
    const bool runs =
        (compression == RUNS_OF_8 && bits == 8) || (compression == RUNS_OF_4 && bits == 4);
    if (compression != UNCOMPRESSED && compression != BIT_FIELDS && !runs)
        return IO_REFUSE("the BMP file uses compression %zu, which is not supported", compression);
    const size_t start = io_little(bytes + PIXELS, 4);
    if (!(tf_is_power_of_two(bits) || bits == 24) || bits > 32 ||
        start < HEADER_SIZE + header_bytes)
        return IO_CORRUPT("BMP", "its header is malformed");
    const canvas rows = {.width = picture->width,
                         .height = picture->height,
                         .bits = bits,
                         .row_bytes = tf_ceil_div(picture->width * bits, 32) * 4};
    const size_t colours = (start - HEADER_SIZE - header_bytes) / (os2 ? 3 : 4);
    TF_TRY((runs ? decode_runs : decode_rows)(picture, source, rows, start, colours));
    if (bits <= 8)
        io_drop_unused_colour(picture);
    else if (compression == UNCOMPRESSED) /* The fourth byte is padding, unless it is used. */
        io_drop_unused_alpha(picture);
    if (!os2) /* It is in pixels a metre. */
        io_set_resolution(&picture->metadata, (double)io_little(bytes + RESOLUTION, 4) / 100,
                          (double)io_little(bytes + RESOLUTION + 4, 4) / 100, 3);
    if (header_bytes == V5_HEADER_BYTES && io_bytes_at(source, COLOUR_SPACE, "DEBM", 4) &&
        source->size >= HEADER_SIZE + V5_HEADER_BYTES) {
        const size_t at = HEADER_SIZE + io_little(bytes + PROFILE, 4);
        const size_t size = io_little(bytes + PROFILE + 4, 4);
        if (at + size > source->size)
            return IO_TRUNCATED("BMP");
        return io_blob_set(&picture->metadata.blocks[IO_ICC], bytes + at, size);
    }
    return TEXFFT_OK;
}

typedef struct writer {
    FILE *stream;
    size_t position;
    unsigned char resolution[8];
} writer;

/* stb_image_write leaves the resolution zero, so it is filled in as the header goes by. */
static void write_with_resolution(void *context, void *bytes, int count)
{
    writer *state = context;
    for (int i = 0; i < count; i++, state->position++) {
        const size_t at = state->position - RESOLUTION;
        putc_unlocked(at < sizeof state->resolution ? state->resolution[at]
                                                    : ((unsigned char *)bytes)[i],
                      state->stream);
    }
}

static texfft_status write_bmp(const io_picture *picture, const io_sink *sink)
{
    TF_TRY(io_stb_check_writable(picture, "BMP"));
    writer state = {.stream = sink->stream};
    for (size_t axis = 0; axis < 2 && !picture->metadata.unitless; axis++)
        io_put_integer(state.resolution + 4 * axis, 4, false,
                       (uint64_t)fmin(rint(picture->metadata.dpi[axis] / 0.0254), INT32_MAX));
    stbi_write_bmp_to_func(write_with_resolution, &state, (int)picture->width, (int)picture->height,
                           (int)picture->channels, picture->data);
    io_stb_write_mark(sink);
    return TEXFFT_OK;
}

const io_format io_bmp = {
    .name = "BMP",
    .extensions = {"bmp"},
    .capabilities = IO_HAS_8 | IO_HAS_RGB | IO_HAS_ALPHA | IO_HAS_RESOLUTION,
    .longest_side = IO_STB_LONGEST_SIDE,
    .recognise = recognise,
    .read = read_bmp,
    .write = write_bmp,
    .is_marked = io_stb_is_marked,
};
