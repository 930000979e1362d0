/* Finding the peaks that a periodic pattern makes in a spectrum. Knows no OpenGL. */
#pragma once

#include "imaging/spectrum/analysis.h"
#include "math/integer.h"

#include <math.h>

enum { IMAGING_MAX_PEAKS = 512 };

/* Below this frequency a scene can hide a wave, and its lines of text or bricks can pass for one.
 */
#define IMAGING_SLOW 0.08

/* Half of a spectrum under Hann's window, scaled so that a wave on a bin reads as its amplitude. */
typedef struct imaging_amplitudes {
    imaging_size size; /* Of the picture. */
    float *values;
    int columns; /* Those that are stored: all of the half, or only its slowest. */
    double rms;  /* Of the picture. A block's spectrum has none. */
} imaging_amplitudes;

/* That scale. A wave is shared between two bins, and the window halves it along each axis. */
static inline float imaging_amplitude_scale(imaging_size size, int colours)
{
    return (float)(8 / ((double)imaging_area(size) * sqrt(colours)));
}

typedef struct imaging_peak {
    imaging_point at; /* Between bins. */
    double amplitude;
    double prominence; /* Its power over the median power around it. */
    double impurity;   /* The power close by that a steady wave does not explain, over its own. */
    /* Out to here, the pattern outweighs the picture. It is zero for a steady wave, and wide for
     * one whose strength follows the picture's tones. */
    double radius;
    bool convincing; /* It is evidence of a pattern by itself. */
} imaging_peak;

/* Strongest first, and one of each mirrored pair. */
typedef struct imaging_peaks {
    size_t count;
    double bin; /* The coarser of the spectrum's two steps. */
    imaging_peak peak[IMAGING_MAX_PEAKS];
} imaging_peaks;

static inline double imaging_peak_frequency(const imaging_peak *peak)
{
    return hypot(peak->at.fx, peak->at.fy);
}

/* Whether one wave across the whole picture is a fair account of the peak. */
static inline bool imaging_is_steady(const imaging_peak *peak)
{
    return peak->radius == 0 || peak->impurity < 0.3;
}

/* Any integers will do. The last column that is stored stands for those beyond it. */
static inline size_t imaging_amplitude_index(const imaging_amplitudes *spectrum, long x, long y)
{
    const size_t index = imaging_bin_index(spectrum->size, x, y, NULL);
    const size_t half = (size_t)imaging_half(spectrum->size).width;
    const size_t columns = (size_t)spectrum->columns;
    return columns == half ? index : index / half * columns + tf_min(index % half, columns - 1);
}

static inline float imaging_amplitude_at(const imaging_amplitudes *spectrum, long x, long y)
{
    return spectrum->values[imaging_amplitude_index(spectrum, x, y)];
}

/* Whether no bin within two of this one is higher. */
bool imaging_is_summit(const imaging_amplitudes *spectrum, long x, long y, float height);

/* A summit's frequency and amplitude, and its prominence over the amplitude `floor`. */
imaging_peak imaging_place_peak(const imaging_amplitudes *spectrum, long x, long y, double floor);

/* Between two frequencies, or one and the other's mirror image, allowing for aliasing. */
double imaging_separation(imaging_point a, imaging_point b);

/* Above the frequency `crowded`, where many peaks are to be expected, fainter ones count too. */
void imaging_find_peaks(imaging *gpu, const imaging_amplitudes *spectrum, double strength,
                        double crowded, imaging_peaks *peaks);

/* The RMS value of the picture's waves from this frequency up. */
double imaging_root_mean_square(const imaging_amplitudes *spectrum, double from);

/* What the first `columns` bins of a row add to the picture's mean square. */
double imaging_row_power(const float *row, int columns);

/* What a wave's visibility is judged by: the picture's RMS value, unless that is mostly a pedestal.
 */
double imaging_brightness(const imaging_amplitudes *spectrum);

typedef double imaging_gain_at(imaging_point f);

/* The columns of a spectrum that the next function looks at. */
int imaging_slow_columns(imaging_size size);

/* Adds the slow waves that the scene hides in its spectrum, but not in `flat`, that of its flat
 * areas. There a wave reads as `gain` times its amplitude. */
void imaging_add_slow_peaks(const imaging_amplitudes *flat, imaging_gain_at *gain, double rms,
                            double strength, imaging_peaks *peaks);

/* Whether a wide skirt lies round this frequency, with or without a peak in it. */
bool imaging_has_skirt(const imaging_amplitudes *spectrum, imaging_point at);

/* Finds the highest bin within four of this frequency, and says whether it stands out. */
bool imaging_highest_near(const imaging_amplitudes *spectrum, imaging_point at,
                          imaging_point *highest);

/* The highest of the four bins round a frequency. */
double imaging_height_at(const imaging_amplitudes *spectrum, imaging_point at);

/* The median power of the bins of about this frequency, in all directions. */
double imaging_radial_power(const imaging_amplitudes *spectrum, double frequency);
