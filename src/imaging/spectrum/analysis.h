/* Looking at spectra: windows before the transform, and the host's copy after it. */
#pragma once

#include "imaging/channels.h"

/* Where a window lies, in pixels from the picture's top left corner. */
typedef struct imaging_box {
    float left, top, right, bottom;
} imaging_box;

#define IMAGING_HANN_TAPER 0.5

static inline imaging_box imaging_whole_box(imaging_size size)
{
    return (imaging_box){0, 0, (float)size.width, (float)size.height};
}

/* The spectrum of a plane under the window of window.glsl, padded with zeros to `size`. With
 * `centred`, its mean is taken out first. The plane is kept. */
imaging_plane imaging_windowed_spectrum(imaging *gpu, imaging_plane plane, imaging_box box,
                                        double taper, bool centred, imaging_size size);

/* hypot(total, |term|). `total` may be "none". Both are given back. */
imaging_plane imaging_accumulate(imaging *gpu, imaging_plane total, imaging_plane term);

/* A picture's spectrum, for showing. */
typedef struct imaging_analysis {
    imaging_size size;   /* Of the picture. */
    imaging_plane plane; /* Half of the spectrum, */
    float *values;       /* and the host's copy of it, which the caller frees. */
    double white, knee;  /* The automatic contrast, as magnitudes. */
    double pedestal;     /* The level that was added after the transform. */
} imaging_analysis;

imaging_analysis imaging_analyse(imaging *gpu, const imaging_texture *source,
                                 imaging_window window);

imaging_plane imaging_draw_levels(imaging *gpu, const imaging_analysis *analysis,
                                  const imaging_view *view, imaging_size size);

/* Where bin (x, y) lies in a stored half spectrum. Any integers will do. *mirrored, unless it is
 * null, says that the value there must be conjugated. */
static inline size_t imaging_bin_index(imaging_size size, long x, long y, bool *mirrored)
{
    const long width = size.width > 0 ? size.width : 1, height = size.height > 0 ? size.height : 1;
    x = x >= 0 && x < width ? x : (x % width + width) % width;
    const bool mirror = 2 * x > width;
    x = mirror ? width - x : x;
    y = mirror ? -y : y;
    y = y >= 0 && y < height ? y : (y % height + height) % height;
    if (mirrored)
        *mirrored = mirror;
    return (size_t)(y * (width / 2 + 1) + x);
}

/* Orders floats, for qsort. */
int imaging_compare_floats(const void *a, const void *b);

/* As imaging_session_probe() and imaging_session_snap(). */
imaging_bin imaging_probe(const imaging_analysis *analysis, imaging_point at);
imaging_point imaging_snap(const imaging_analysis *analysis, imaging_window window,
                           imaging_point near, double reach);
