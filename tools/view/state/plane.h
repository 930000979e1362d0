/* The part of a page that the window shows, and the range of values to show it with. */
#pragma once

#include "imaging/values.h"

enum { PLANE_ALL_COLOURS = -1 };

/* Copies one channel, or all, with the opacity. With `as_floats`, counts become floats, which hold
 * a result beyond their type. The caller frees plane->data. */
texfft_status plane_copy(imaging_picture *plane, const imaging_picture *page, int channel,
                         bool as_floats);

/* Puts a plane of one channel, and of the page's type, in its place. */
void plane_paste(const imaging_picture *page, int channel, const imaging_picture *plane);

typedef struct view_range {
    double low, high;    /* The values of nearly all pixels lie between these. */
    double black, white; /* What the picture's type calls so. */
    bool needs_stretch;  /* From black to white it would look flat, or be clipped. */
} view_range;

/* Over all planes of `stack`, so that the contrast holds still from one to the next. */
view_range plane_range(const imaging_picture *stack, int channel);
