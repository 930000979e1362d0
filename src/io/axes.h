/* The meaning of a file's axes, and the way between their order and a picture's. */
#pragma once

#include "io/array.h"

/* The pages in one volume: the length of Z, or else of the last unnamed axis of pages, or 1. */
size_t io_slices(const io_picture *picture);

/* Whether the file or --layout named this axis, so that it is no guess. */
bool io_has_axis(const io_axes *axes, char name);

/* Fails, naming --layout, when the channels are a guess: planes that may as well be slices or
 * frames. Call it where that would change the result. */
texfft_status io_require_known_channels(const io_picture *picture);

/* Fails unless `layout` has Y and X, and no letters but those of TZCYX, each once. */
texfft_status io_check_layout(const char *layout);

/* Names the file's axes anew, as --layout does, and reorders the samples in place. The layout may
 * leave out a pixel's colours, and may have more leading axes than the file. */
texfft_status io_picture_set_layout(io_picture *picture, const char *layout);

/* Transposes the array in place, so that its named axes come in this order, such as "?TZCYX".
 * Every name that it has must be in `order`. */
texfft_status io_array_arrange(io_array *array, const char *order);
