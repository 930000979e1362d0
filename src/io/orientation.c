/* The eight orientations, and the resolution that turns with them. */
#include "io/orientation.h"

#include "io/reorder.h"
#include "math/integer.h"

#include <math.h>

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
        const io_spacing spacing = picture->metadata.spacing;
        picture->metadata.spacing.x = spacing.y;
        picture->metadata.spacing.y = spacing.x;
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
