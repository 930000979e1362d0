/* The spectra of small square blocks, which show a pattern that fills only a part of the picture or
 * changes across it. A trip to the GPU costs more than a block's transform, so they go in batches.
 */
#pragma once

#include "imaging/descreen/cut.h"
#include "imaging/descreen/peaks.h"

enum {
    IMAGING_BLOCK_PEAKS = 8,
    IMAGING_LARGEST_BLOCK = 512, /* Its side. */
    IMAGING_BLOCK_BATCH = 32,    /* As in block_window.glsl. */
};

/* The most blocks of this side that the GPU takes at once, and at least one. */
size_t imaging_block_batch(imaging *gpu, const imaging_picture *picture, size_t side);

/* Writes the values of `count` spectra, one after another. A batch has `batch` blocks, so that one
 * plan serves all. The first is for the mean of the channels, in regions of an opaque texture of
 * one layer. The second is for all channels of a stack from imaging_cut_stack(). */
void imaging_measure_blocks(imaging *gpu, const imaging_texture *source,
                            const imaging_region *regions, size_t count, size_t batch,
                            float *values);
void imaging_measure_stack(imaging *gpu, const imaging_picture *stack, size_t batch, float *values);

static inline size_t imaging_block_bins(int side)
{
    return imaging_area(imaging_half((imaging_size){side, side}));
}

/* One of those spectra. It borrows the values. */
static inline imaging_amplitudes imaging_block_spectrum(float *values, int side, size_t index)
{
    return (imaging_amplitudes){
        {side, side}, values + index * imaging_block_bins(side), .columns = side / 2 + 1};
}

/* Strongest first. Only their frequency, amplitude and prominence are known. */
typedef struct imaging_block_peaks {
    size_t count;
    imaging_peak peak[IMAGING_BLOCK_PEAKS];
} imaging_block_peaks;

/* In each of `count` spectra from the first on, the bins of at least this many cycles that stand
 * out from their ring, and from their ray. After a failure there are none. */
void imaging_find_block_peaks(imaging *gpu, imaging_amplitudes first, size_t count,
                              double least_cycles, double least_prominence,
                              imaging_block_peaks *peaks);
