/* NaN and infinite samples, one of which would spread over a whole transform. */
#pragma once

#include "io/io.h"

/* Both refuse such samples with their count, or replace them, as the options say. */
texfft_status io_make_picture_finite(io_picture *picture, const io_read_options *options);
texfft_status io_make_array_finite(io_array *array, const io_read_options *options);
