/* The way into stb_image, for BMP, TGA, GIF and Radiance HDR.
 *
 * stb_image reads on past the end of a file and reports success, which its read callback sees. It
 * also believes any header, so each format first checks that the file is long enough to be true. */
#pragma once

#include "io/bytes.h"
#include "io/format.h"
#include "io/scan.h"

/* The longest side that stb_image reads back. */
enum { IO_STB_LONGEST_SIDE = 1 << 24 };

/* Takes a picture whose sizes and sample type are known, and whose file could hold it. */
texfft_status io_stb_decode(io_picture *picture, const io_source *source, const char *format);

/* Drops an alpha channel that is opaque everywhere, and the copies in a grey picture. */
void io_drop_unused_alpha(io_picture *picture);
void io_drop_unused_colour(io_picture *picture);

/* Fails when stb_image_write's arithmetic would overflow. */
texfft_status io_stb_check_writable(const io_picture *picture, const char *format);

/* BMP and TGA end with texfft's name, after the pixels, where other readers do not look. */
void io_stb_write_mark(const io_sink *sink);
bool io_stb_is_marked(const io_source *source);

/* An stb_image_write callback whose context is a FILE. */
void io_stb_write(void *stream, void *bytes, int count);
