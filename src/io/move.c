/* Makes world coordinates follow a picture's content. */
#include "io/move.h"

#include "io/fits/cards.h"
#include "io/tiff/geo.h"

texfft_status io_volume_moved(io_picture *picture, size_t volume, double dz, double dy, double dx)
{
    if (volume > 0)
        return TEXFFT_OK;
    io_geo_move(&picture->metadata, dy, dx);
    return io_fits_move(&picture->metadata, dz, dy, dx);
}

texfft_status io_page_moved(io_picture *picture, size_t page, double dy, double dx)
{
    return io_volume_moved(picture, page, 0, dy, dx);
}
