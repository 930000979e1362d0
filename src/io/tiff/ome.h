/* OME-XML, the microscopists' description of a TIFF's pages, channels and pixel sizes. */
#pragma once

#include "io/format.h"

bool io_is_ome(const io_blob *description);

/* Finds the axes of a file's `pages` pages of `samples` samples each, without Y and X, and sets the
 * spacing. Directory i holds page place[i] in the order of those axes. False if the XML describes
 * other pages, as when this file is one of a set. */
bool io_ome_read(io_axes *axes, size_t *place, io_metadata *metadata, size_t pages, size_t samples);

/* The XML, made true of a file with these axes and this encoding. If the metadata has none, it is
 * made from the spacing. An unnamed axis that leads counts the images. */
texfft_status io_ome_write(io_blob *description, const io_metadata *metadata, const io_axes *axes,
                           const io_encoding *encoding, bool big_endian);
