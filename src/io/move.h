/* What must follow when a picture's content is moved, as by a registration. */
#pragma once

#include "io/picture.h"

/* Records that a page's content went `dy` rows down and `dx` columns right. The file's
 * world coordinates (FITS or GeoTIFF) follow the first page, so that a star or
 * a street keeps its own. */
texfft_status io_page_moved(io_picture *picture, size_t page, double dy, double dx);

/* The same for a whole volume, which also went `dz` slices on. */
texfft_status io_volume_moved(io_picture *picture, size_t volume, double dz, double dy, double dx);
