/* One channel of a working picture on the host, read and written as rows of floats. */
#pragma once

#include "imaging/imaging.h"
#include "imaging/tiles/block.h"

typedef struct imaging_channel {
    const imaging_picture *picture; /* It has neither doubles nor counts: see values.h. */
    size_t index;
    /* Reading gives the colour times its opacity, plus `offset`. Writing undoes both, and divides
     * by `opacity`, a float for each pixel, unless that is null. */
    float offset;
    const float *opacity;
    size_t colours; /* If not zero, reading gives the luminance of the first so many channels. */
    imaging_edge edge;
    float outside; /* What is read beyond a zero edge. */
} imaging_channel;

/* The index from 0 to length - 1 that an edge mode puts at `index`, or -1 beyond a zero edge. */
ptrdiff_t imaging_edge_index(imaging_edge edge, ptrdiff_t index, ptrdiff_t length);

/* The row may lie anywhere. */
void imaging_read_row(const imaging_channel *channel, imaging_axes first, size_t count, float *row);

/* The row lies in the picture. Integers are rounded and clipped. `row` is used up. */
void imaging_write_row(const imaging_channel *channel, imaging_axes first, size_t count,
                       float *row);

/* The same for a block's rows, counted through its planes, on several threads. */
void imaging_read_rows(imaging *gpu, const imaging_channel *channel, imaging_block block,
                       size_t first, size_t count, float *rows);
void imaging_write_rows(imaging *gpu, const imaging_channel *channel, imaging_block block,
                        size_t first, size_t count, float *rows);

/* Fills `block` of one channel from the place `origin` of another, which it does not overlap. */
void imaging_copy_block(imaging *gpu, const imaging_channel *from, imaging_axes origin,
                        const imaging_channel *to, imaging_block block);

/* Rows are worked on in pieces of this many samples, which fit on a stack. */
enum { IMAGING_PIECE = 2048 };
