/* The ways of looking at a spectrum, shared by the command and the window. */
#pragma once

#include "imaging/picture.h"

typedef enum imaging_show {
    IMAGING_SHOW_MAGNITUDE,
    IMAGING_SHOW_POWER,
    IMAGING_SHOW_PHASE,
    IMAGING_SHOW_REAL,
    IMAGING_SHOW_IMAG,
} imaging_show;

typedef enum imaging_window {
    IMAGING_WINDOW_NONE,
    IMAGING_WINDOW_HANN,
    IMAGING_WINDOW_PERIODIC, /* The periodic part of a periodic-plus-smooth decomposition. */
} imaging_window;

/* In each enumeration's order, and then null. */
extern const char *const imaging_show_names[];
extern const char *const imaging_window_names[];

/* The spectrum of a picture's luminance, as levels from 0 to 1 with automatic contrast. Phase, real
 * and imaginary parts have their zero at one half. In a view of w by h pixels, pixel (x, y) shows
 * fx = (x - w / 2) / w and fy = (y - h / 2) / h, the halves rounded down, as numpy.fft.fftshift. */
typedef struct imaging_view {
    imaging_show show;
    imaging_window window;
    bool linear;
    double exposure; /* In stops. Zero is the automatic contrast, and more is brighter. */
} imaging_view;

/* One value of a spectrum, as numpy.fft.fft2 of what the samples stand for. */
typedef struct imaging_bin {
    double fx, fy; /* Of the bin itself. */
    double real, imag;
} imaging_bin;

/* The mean of |F|^2 / (width * height) over rings: white noise reads as its variance. Ring i is
 * centred on the frequency i * step, and the last one on Nyquist or just below. */
typedef struct imaging_profile {
    /* Set by the caller: a pixel's height over its width, or zero if they are equal. Rings are
     * round in the scene, and their frequencies are in cycles per pixel's width. */
    double aspect;
    size_t count;
    double step;
    double *power; /* The caller frees it. */
} imaging_profile;
