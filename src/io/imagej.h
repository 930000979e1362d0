/* The description in which ImageJ keeps a TIFF's scale, and the meaning of its pages. */
#pragma once

#include "io/io.h"

/* Keeps in metadata.imagej what stays true after filtering, as a string. Any other description is
 * ignored. */
texfft_status io_keep_imagej(io_picture *picture, const char *description, io_warnings *warnings);
