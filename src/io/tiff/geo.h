/* GeoTIFF's tags, which place a picture on the Earth, and GDAL's, which say what its values mean.
 */
#pragma once

#include "io/format.h"
#include "io/tags.h"

bool io_is_geo_tag(unsigned id);
bool io_is_map(const io_metadata *metadata);

/* Sets the spacing, the no-data value and the declared scaling. */
texfft_status io_geo_describe(io_metadata *metadata, const io_tags *tags);

/* Adds GDAL's tags from among `original`, made true of a file with this encoding. */
texfft_status io_geo_write(io_tags *tags, const io_tags *original, const io_metadata *metadata,
                           const io_encoding *encoding);

/* Moves the map with the content. */
void io_geo_move(io_metadata *metadata, double dy, double dx);
