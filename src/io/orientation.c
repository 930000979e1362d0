/* The eight orientations, and the few Exif tags that bear on a picture's geometry. */
#include "io/orientation.h"

#include "io/bytes.h"
#include "io/reorder.h"
#include "math/integer.h"

/* Each orientation is undone by some of these, in this order. */
enum { FLIP_FIRST = 1, MIRROR = 2, TRANSPOSE = 4, FLIP_LAST = 8 };

static const unsigned moves[] = {
    [2] = MIRROR,
    [3] = FLIP_FIRST | MIRROR,
    [4] = FLIP_FIRST,
    [5] = TRANSPOSE,
    [6] = FLIP_FIRST | TRANSPOSE,
    [7] = FLIP_FIRST | TRANSPOSE | FLIP_LAST,
    [8] = TRANSPOSE | FLIP_LAST,
};

texfft_status io_orient(io_picture *picture, unsigned orientation)
{
    const unsigned move = orientation < TF_COUNT(moves) ? moves[orientation] : 0;
    const size_t width = picture->width, height = picture->height;
    const size_t pixel_bytes = picture->channels * io_sample_bytes(picture->sample);
    for (size_t page = 0; page < picture->pages; page++) {
        const io_matrix stored = {io_picture_page(picture, page), height, width, pixel_bytes};
        if (move & FLIP_FIRST)
            io_flip_rows(stored);
        if (move & MIRROR)
            io_flip_columns(stored);
        if (move & TRANSPOSE)
            TF_TRY(io_transpose(stored));
        if (move & FLIP_LAST)
            io_flip_rows((io_matrix){stored.data, width, height, pixel_bytes});
    }
    if (move & TRANSPOSE) {
        const double across = picture->metadata.dpi[0];
        picture->width = height;
        picture->height = width;
        picture->metadata.dpi[0] = picture->metadata.dpi[1];
        picture->metadata.dpi[1] = across;
    }
    return TEXFFT_OK;
}

void io_set_resolution(io_metadata *metadata, double x, double y, unsigned unit)
{
    /* Square pixels of no stated size are the same as no resolution. */
    if (!(x > 0 && y > 0 && isfinite(x + y)) || (unit == 1 && x == y))
        return;
    metadata->dpi[0] = unit == 3 ? 2.54 * x : x;
    metadata->dpi[1] = unit == 3 ? 2.54 * y : y;
    metadata->unitless = unit == 1;
}

typedef struct exif_block {
    const unsigned char *bytes;
    size_t size;
} exif_block;

/* Zero beyond the block's end. */
static size_t number(exif_block exif, size_t offset, size_t bytes)
{
    if (tf_add(offset, bytes) > exif.size)
        return 0;
    return (size_t)io_integer(exif.bytes + offset, bytes, exif.bytes[0] == 'M');
}

texfft_status io_apply_exif(io_picture *picture, const unsigned char *exif, size_t size)
{
    enum { ORIENTATION = 274, X_RESOLUTION = 282, Y_RESOLUTION = 283, UNIT = 296, LONG = 4 };
    const exif_block block = {exif, size};
    if (number(block, 2, 2) != 42)
        return TEXFFT_OK;
    unsigned orientation = 1, unit = 2;
    double resolution[2] = {0, 0};
    const size_t directory = number(block, 4, 4), entries = number(block, directory, 2);
    for (size_t i = 0, entry = directory + 2; i < entries; i++, entry += 12) {
        const size_t tag = number(block, entry, 2), offset = number(block, entry + 8, 4);
        const size_t value = number(block, entry + 8, number(block, entry + 2, 2) == LONG ? 4 : 2);
        if (tag == ORIENTATION)
            orientation = (unsigned)value;
        else if (tag == UNIT)
            unit = (unsigned)value;
        else if (tag == X_RESOLUTION || tag == Y_RESOLUTION)
            resolution[tag - X_RESOLUTION] =
                (double)number(block, offset, 4) / (double)number(block, offset + 4, 4);
    }
    if (picture->metadata.dpi[0] == 0)
        io_set_resolution(&picture->metadata, resolution[0], resolution[1], unit);
    return io_orient(picture, orientation);
}
