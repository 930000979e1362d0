/* What lies under the cursor, from the host's copy of a spectrum. */
#include "imaging/spectrum/analysis.h"

#include <math.h>
#include <stdlib.h>

/* Among thousands of bins of noise, the strongest is about three and a half times the median. */
static const double least_prominence = 4.5;

static long nearest_bin(double f, int length)
{
    return isfinite(f) ? lround(remainder(f, 1) * length) : 0;
}

static double magnitude(const imaging_analysis *analysis, long x, long y)
{
    const float *value = analysis->values + 2 * imaging_bin_index(analysis->size, x, y, NULL);
    return hypotf(value[0], value[1]);
}

imaging_bin imaging_probe(const imaging_analysis *analysis, imaging_point at)
{
    const imaging_size size = analysis->size;
    if (!analysis->values)
        return (imaging_bin){.fx = at.fx, .fy = at.fy};
    const long x = nearest_bin(at.fx, size.width), y = nearest_bin(at.fy, size.height);
    bool mirrored;
    const float *value = analysis->values + 2 * imaging_bin_index(size, x, y, &mirrored);
    return (imaging_bin){(double)x / size.width, (double)y / size.height, value[0],
                         mirrored ? -value[1] : value[1]};
}

static double surroundings(const imaging_analysis *analysis, long x, long y)
{
    enum { REACH = 6, SIDE = 2 * REACH + 1, COUNT = SIDE * SIDE };
    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)magnitude(analysis, x + i % SIDE - REACH, y + i / SIDE - REACH);
    qsort(values, COUNT, sizeof *values, imaging_compare_floats);
    return values[COUNT / 2];
}

/* How far a lone wave lies from its strongest bin, given the magnitudes there and on each side. */
static double between_bins(imaging_window window, double before, double peak, double after)
{
    if (window == IMAGING_WINDOW_HANN)
        return 2 * (after - before) / (before + 2 * peak + after);
    if (after == before)
        return 0;
    return after > before ? after / (peak + after) : -before / (peak + before);
}

static bool is_summit(const imaging_analysis *analysis, long x, long y, double height)
{
    for (int i = 0; i < 9; i++)
        if (magnitude(analysis, x + i % 3 - 1, y + i / 3 - 1) > height)
            return false;
    return true;
}

imaging_point imaging_snap(const imaging_analysis *analysis, imaging_window window,
                           imaging_point near, double reach)
{
    if (!analysis->values || !(reach > 0))
        return near;
    const int width = analysis->size.width, height = analysis->size.height;
    const long centre_x = nearest_bin(near.fx, width), centre_y = nearest_bin(near.fy, height);
    const double across = ceil(fmin(reach, 0.5) * width), down = ceil(fmin(reach, 0.5) * height);
    double best = 0;
    imaging_point found = near;
    for (long j = (long)-down; j <= (long)down; j++)
        for (long i = (long)-across; i <= (long)across; i++) {
            const long x = centre_x + i, y = centre_y + j;
            const double peak = magnitude(analysis, x, y);
            if (peak <= best || (x == 0 && y == 0) ||
                hypot((double)i / across, (double)j / down) > 1 ||
                !is_summit(analysis, x, y, peak) ||
                peak < least_prominence * surroundings(analysis, x, y))
                continue;
            best = peak;
            const double dx = between_bins(window, magnitude(analysis, x - 1, y), peak,
                                           magnitude(analysis, x + 1, y));
            const double dy = between_bins(window, magnitude(analysis, x, y - 1), peak,
                                           magnitude(analysis, x, y + 1));
            found = (imaging_point){remainder(((double)x + dx) / width, 1),
                                    remainder(((double)y + dy) / height, 1)};
        }
    return found;
}
