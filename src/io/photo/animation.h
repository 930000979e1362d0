/* The frames of an animation become pages, each as it is shown. */
#pragma once

#include "io/format.h"

/* What becomes of a frame's rectangle before the next is drawn. */
typedef enum io_disposal { IO_LEAVE, IO_CLEAR, IO_RESTORE } io_disposal;

typedef struct io_frame {
    size_t left, top, width, height;
    io_disposal disposal;
    bool blend; /* It is laid over what was there, and does not replace it. */
} io_frame;

/* The block IO_TIMING is these: first one whose `ticks` counts the plays, with 0 for no end, and
 * then one for each frame. */
typedef struct io_delay {
    uint32_t ticks, ticks_a_second;
} io_delay;

/* Zero if the metadata has none for this place. */
io_delay io_delay_at(const io_metadata *metadata, size_t index);

/* Draws frames one after another on the pages of a picture. Start from {picture}. */
typedef struct io_animation {
    const io_picture *picture;
    size_t pages;  /* So far. */
    io_frame last; /* With the pixels that it hid, if they are to be restored. */
    io_blob hidden;
} io_animation;

/* Starts the next page with what the last one leaves. Free `hidden` at the end. */
texfft_status io_begin_frame(io_animation *animation, io_frame frame);

/* Draws a row of the frame, whose pixels are of the picture's kind. */
void io_draw_row(const io_animation *animation, size_t y, const unsigned char *pixels);

/* Says that the pages follow one another in time. */
void io_name_frames(io_picture *picture);
