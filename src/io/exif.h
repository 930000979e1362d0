/* A photograph's Exif, XMP and Photoshop blocks. They are kept byte for byte, except for what would
 * be false of a result: the orientation, which is applied, and thumbnails of the original. */
#pragma once

#include "io/picture.h"

/* Call it once the picture is decoded and its blocks are read. It turns the picture upright by
 * `orientation`, or by Exif's if that is zero, and takes Exif's resolution if it has no other. */
texfft_status io_finish_photograph(io_picture *picture, unsigned orientation);

/* Whether a tag of a main directory describes the photograph, and not how its pixels are stored. */
bool io_is_exif_tag(unsigned id);
