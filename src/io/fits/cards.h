/* The cards of a FITS header that say what the pixels mean: axes, scale and world coordinates. */
#pragma once

#include "io/metadata.h"

enum { IO_CARD_BYTES = 80, IO_FITS_BLOCK_BYTES = 2880 };

/* The card in which texfft names the axes of a cube, slowest first, where nothing else does. */
#define IO_LAYOUT_KEY "TXLAYOUT"

/* Both read the first card with this keyword. Text has no quotes, and needs a card's room. */
double io_card_number(const io_blob *cards, const char *key, double fallback);
bool io_card_text(const io_blob *cards, const char *key, char *text);

/* Appends a card, padded with spaces. */
texfft_status io_card_add(io_blob *cards, const char *format, ...) TF_PRINTF(2);

/* Keeps the cards of a header that say what the pixels mean, and not how they are stored. Checksums
 * stay, as a sign that the result should have them. */
texfft_status io_fits_keep_cards(io_blob *cards, const io_blob *header, bool compressed);

/* Given the shape in metadata->axes, names the axes and sets the spacing from the cards. */
void io_fits_describe(io_metadata *metadata);

/* Moves the reference pixel of each coordinate system with the content. */
texfft_status io_fits_move(io_metadata *metadata, double dz, double dy, double dx);
