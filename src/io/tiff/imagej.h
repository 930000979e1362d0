/* The description in which ImageJ keeps a TIFF's scale, calibration and axes. */
#pragma once

#include "io/format.h"

bool io_is_imagej(const io_blob *description);

/* Sets the spacing and the declared scaling from the description and the resolution. */
void io_imagej_describe(io_metadata *metadata);

/* The pages that it counts, or zero. */
size_t io_imagej_pages(const io_metadata *metadata);

/* The axes of the pages, without Y and X. False if they do not come to `pages`. */
bool io_imagej_axes(io_axes *axes, const io_metadata *metadata, size_t pages);

/* The description, made true of a file with these axes and this encoding. */
texfft_status io_imagej_write(io_blob *description, const io_metadata *metadata,
                              const io_axes *axes, const io_encoding *encoding);
