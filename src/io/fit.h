/* Fitting a picture to what a format can hold, and saying what that loses. */
#pragma once

#include "io/format.h"

/* Gives *fitted the picture's fields, with the colours, channels and metadata that the format will
 * hold. It borrows the samples as they are, and the metadata's blocks. */
texfft_status io_fit_fields(io_picture *fitted, const io_picture *picture, const io_format *format,
                            const io_sink *sink);

/* Then makes its samples those that the format's writer takes, unless they already are. Free its
 * `data` alone, and only if that is not the picture's. */
texfft_status io_fit_samples(io_picture *fitted, const io_picture *picture, const io_format *format,
                             const io_sink *sink);

/* Converts by the plain formula R = (1 - C)(1 - K), and drops the profile. */
texfft_status io_cmyk_to_rgb(io_picture *picture);
