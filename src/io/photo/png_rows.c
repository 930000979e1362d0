/* libpng compresses on one thread, and takes longer over a large picture than any filter does. So
 * bands of rows are deflated side by side. Each ends on a byte boundary with no final block, which
 * lets them be joined into one zlib stream. The file does not depend on the number of threads. */
#include "base/pool.h"
#include "base/system.h"
#include "io/bytes.h"
#include "io/photo/png.h"
#include "math/integer.h"

#include <stdlib.h>
#include <zlib.h>

enum { BAND_BYTES = 1 << 20, MAX_THREADS = 16, PAETH_FILTER = 4 };

typedef struct band {
    const io_picture *picture;
    size_t top, rows;
    unsigned char *packed; /* Null on failure. */
    size_t packed_bytes, filtered_bytes;
    uLong checksum;
} band;

/* Of the left, upper and upper-left neighbours, the nearest to left + up - corner. */
static inline int paeth(int left, int up, int corner)
{
    const int from_left = abs(up - corner), from_up = abs(left - corner);
    const int from_corner = abs(left + up - 2 * corner);
    const int other = from_up <= from_corner ? up : corner;
    return ((from_left <= from_up) & (from_left <= from_corner)) ? left : other;
}

static void filter_row(unsigned char *restrict to, const io_picture *picture, size_t y)
{
    const size_t count = io_row_bytes(picture), pixel = count / picture->width;
    const unsigned char *row = io_row(picture, y), *above = io_row(picture, y - (y > 0));
    *to++ = PAETH_FILTER;
    for (size_t i = 0; i < pixel; i++)
        to[i] = (unsigned char)(row[i] - (y ? above[i] : 0));
    if (y == 0)
        for (size_t i = pixel; i < count; i++)
            to[i] = (unsigned char)(row[i] - row[i - pixel]);
    else
        for (size_t i = pixel; i < count; i++)
            to[i] = (unsigned char)(row[i] - paeth(row[i - pixel], above[i], above[i - pixel]));
    /* A filter never mixes high and low bytes, so they can change places after it. */
    if (picture->sample == IO_UINT16 && !IO_HOST_BIG_ENDIAN)
        for (size_t i = 0; i + 1 < count; i += 2) {
            const unsigned char low = to[i];
            to[i] = to[i + 1];
            to[i + 1] = low;
        }
}

static void compress_band(void *bands, size_t index)
{
    band *work = (band *)bands + index;
    const size_t stride = io_row_bytes(work->picture) + 1, bytes = work->rows * stride;
    const bool last = work->top + work->rows == work->picture->height;
    /* Filtered photographs hold few repeats, so runs alone do as well as a search, and faster. */
    z_stream deflater = {0};
    if (deflateInit2(&deflater, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return;
    const size_t room = deflateBound(&deflater, bytes) + 16;
    unsigned char *filtered = calloc(bytes, 1);
    work->packed = filtered ? malloc(room) : NULL;
    if (work->packed) {
        for (size_t row = 0; row < work->rows; row++)
            filter_row(filtered + row * stride, work->picture, work->top + row);
        deflater.next_in = filtered;
        deflater.avail_in = (uInt)bytes;
        deflater.next_out = work->packed;
        deflater.avail_out = (uInt)room;
        deflate(&deflater, last ? Z_FINISH : Z_SYNC_FLUSH);
        work->packed_bytes = deflater.total_out;
        work->filtered_bytes = bytes;
        work->checksum = adler32_z(1, filtered, bytes);
    }
    free(filtered);
    deflateEnd(&deflater);
}

void io_png_write_chunk(FILE *stream, const char *type, io_blob lead, io_blob rest)
{
    unsigned char number[4];
    io_put_integer(number, 4, true, lead.size + rest.size);
    fwrite(number, 1, 4, stream);
    const io_blob parts[] = {{(unsigned char *)type, 4}, lead, rest};
    uLong checksum = 0;
    for (const io_blob *part = parts; part < parts + TF_COUNT(parts); part++)
        if (part->size > 0) {
            fwrite(part->bytes, 1, part->size, stream);
            checksum = crc32_z(checksum, part->bytes, part->size);
        }
    io_put_integer(number, 4, true, checksum);
    fwrite(number, 1, 4, stream);
}

static void write_data(FILE *stream, uint32_t *sequence, io_blob data)
{
    unsigned char number[4];
    io_put_integer(number, 4, true, sequence ? (*sequence)++ : 0);
    io_png_write_chunk(stream, sequence ? "fdAT" : "IDAT", (io_blob){number, sequence ? 4 : 0},
                       data);
}

texfft_status io_png_write_rows(const io_picture *picture, uint32_t *sequence, FILE *stream)
{
    const size_t threads = tf_min((size_t)tf_cores(), MAX_THREADS);
    const size_t band_rows = BAND_BYTES / (io_row_bytes(picture) + 1) + 1;
    tf_pool *pool =
        tf_pool_create((int)tf_min(threads, tf_ceil_div(picture->height, band_rows)) - 1);
    uLong checksum = 1;
    bool whole = true;
    write_data(stream, sequence, (io_blob){(unsigned char[]){0x78, 0x01}, 2}); /* zlib's header. */

    for (size_t top = 0; top < picture->height && whole && !ferror(stream);) {
        band bands[MAX_THREADS];
        size_t count = 0;
        for (; count < threads && top < picture->height; top += bands[count++].rows)
            bands[count] = (band){picture, top, .rows = tf_min(band_rows, picture->height - top)};
        tf_pool_run(pool, count, compress_band, bands);
        for (band *work = bands; work < bands + count; work++) {
            whole = whole && work->packed;
            if (whole)
                write_data(stream, sequence, (io_blob){work->packed, work->packed_bytes});
            checksum = adler32_combine(checksum, work->checksum, (z_off_t)work->filtered_bytes);
            free(work->packed);
        }
    }
    tf_pool_destroy(pool);
    unsigned char trailer[4];
    io_put_integer(trailer, 4, true, checksum);
    write_data(stream, sequence, (io_blob){trailer, sizeof trailer});
    return whole ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}
