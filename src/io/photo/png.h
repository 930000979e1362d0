/* What the parts of the PNG reader and writer share. */
#pragma once

#include "io/format.h"

#define IO_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define IO_PNG_XMP "XML:com.adobe.xmp"
#define IO_INCHES_A_METRE (1 / 0.0254)

enum { IO_CHUNK_OVERHEAD = 12 }; /* Its length, type and checksum. */

/* An animation's fcTL chunk: its size, and its fields after the sequence number. */
enum { IO_FRAME_WIDTH = 4, IO_FRAME_HEIGHT = 8, IO_FRAME_LEFT = 12, IO_FRAME_TOP = 16 };
enum { IO_FRAME_DELAY = 20, IO_FRAME_DISPOSAL = 24, IO_FRAME_BLEND, IO_FRAME_BYTES };

/* Writes one chunk, whose content is `lead` and then `rest`. */
void io_png_write_chunk(FILE *stream, const char *type, io_blob lead, io_blob rest);

/* Writes the pixels of an 8- or 16-bit picture's first page. With a `sequence` they are the chunks
 * of a later frame, which it numbers. */
texfft_status io_png_write_rows(const io_picture *picture, uint32_t *sequence, FILE *stream);

texfft_status io_png_write(const io_picture *picture, const io_sink *sink);
