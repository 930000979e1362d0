/* The spectra of small square blocks, which show a pattern that fills only a part of the picture or
 * changes across it. */
#pragma once

#include "imaging/descreen/cut.h"
#include "imaging/descreen/peaks.h"

enum { IMAGING_BLOCK_PEAKS = 8, IMAGING_LARGEST_BLOCK = 512 /* Its side. */ };

/* Strongest first. Only their frequency, amplitude and prominence are known. */
typedef struct imaging_block_peaks {
    size_t count;
    imaging_peak peak[IMAGING_BLOCK_PEAKS];
} imaging_block_peaks;

/* The caller frees the values. */
imaging_amplitudes imaging_block_spectrum(imaging *gpu, const imaging_picture *block);

/* In each of `count` spectra, one or more, the bins of at least this many cycles that stand out
 * from their ring, and from their ray. */
void imaging_find_block_peaks(imaging *gpu, const imaging_amplitudes *spectra, size_t count,
                              double least_cycles, double least_prominence,
                              imaging_block_peaks *peaks);
