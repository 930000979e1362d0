/* Choosing how a file will store a picture's values. */
#pragma once

#include "io/format.h"

/* The type for a depth of 8, 16 or 32, or for a depth of zero the nearest to the source's. It does
 * not look at the samples. */
io_encoding io_choose_type(const io_picture *picture, const io_format *format, int depth);

/* Fails or warns if the type is narrower than the source's. */
texfft_status io_check_depth(const io_picture *picture, const io_format *format,
                             const io_sink *sink);

/* Given the type in sink->encoding, settles the rest by the samples. A measurement that outgrows
 * its integers becomes floats, or is clipped if that was asked for. In a photograph's format it is
 * scaled. */
texfft_status io_settle_encoding(io_sink *sink, const io_picture *picture, const io_format *format);
