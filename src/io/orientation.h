/* Turning a picture upright, as its TIFF or Exif tag asks. */
#pragma once

#include "io/picture.h"

/* Orientations are numbered from 1 (upright) to 8. Any other number is taken for upright. */
texfft_status io_orient(io_picture *picture, unsigned orientation);

/* Sets the resolution from TIFF's tags, whose units are 1 (none), 2 (inch) and 3 (centimetre). */
void io_set_resolution(io_metadata *metadata, double x, double y, unsigned unit);
