/* Recognising a halftone screen among a spectrum's peaks, and sizing the filter that parts the
 * picture from it. Knows no OpenGL. */
#pragma once

#include "imaging/descreen/peaks.h"

/* The frequency of a screen of dots among the strongest peaks, or zero. */
double imaging_screen_frequency(const imaging_peaks *peaks);

/* The same for a screen of lines: one wave, which is deep and follows the picture. `peaks` is not
 * empty. */
double imaging_line_screen_frequency(const imaging_amplitudes *spectrum,
                                     const imaging_peaks *peaks);

/* Whether a screen of this frequency has dots with hard edges, or several inks. A weave or a row of
 * windows may pass for a screen without either. */
bool imaging_has_dots(const imaging_peaks *peaks, double screen);

/* The waves by which such a screen is known. */
imaging_screen imaging_screen_waves(const imaging_peaks *peaks, double screen);

/* Whether a peak is a beat between two inks, or between a screen's harmonic and the pixels. */
bool imaging_is_moire(const imaging_peaks *peaks, const imaging_peak *peak, double screen);

/* Whether a peak lies at a sum of up to three of the `among` strongest, or their mirror images.
 * Only a pattern that is more than a sum of waves has such peaks. */
bool imaging_is_combination(const imaging_peaks *peaks, const imaging_peak *peak, size_t among);

typedef struct imaging_parting {
    double cutoff;
    double residue; /* The RMS value of the screen's noise that still passes. */
} imaging_parting;

/* The low-pass, of order 2, that best parts a picture from its screen's residue, with its cutoff
 * then multiplied by `factor`. */
imaging_parting imaging_screen_cutoff(const imaging_amplitudes *spectrum, double screen,
                                      double factor);
