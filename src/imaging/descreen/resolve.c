/* A spectrum's bins place a wave to a few hundredths of a bin, which still shows at the borders.
 * And two waves that beat, or a wave and its mirror image near Nyquist, merge into one broad peak.
 * Fitting waves to the picture itself mends both. */
#include "imaging/descreen/resolve.h"

#include "imaging/descreen/screen.h"
#include "imaging/spectrum/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WAVES = 12,
    MOST_TRIALS = 3,
    STEPS_ALONE = 4,
    STEPS_IN_A_PAIR = 16,
    WEIGHTED_STEPS = 6
};

/* Adds a plane's spectrum to `total`. Both are given back. */
static imaging_plane add_spectrum(imaging *gpu, imaging_plane total, imaging_plane plane)
{
    total = imaging_accumulate(gpu, total,
                               imaging_windowed_spectrum(gpu, plane, imaging_whole_box(plane.size),
                                                         IMAGING_HANN_TAPER, false, plane.size));
    imaging_give(gpu, plane);
    return total;
}

typedef struct scaling {
    const imaging_amplitudes *spectrum;
    float scale;
    double *powers; /* Of each row. */
} scaling;

static void scale_row(void *user, size_t y)
{
    const scaling *job = user;
    const int columns = job->spectrum->columns;
    const float scale = job->scale;
    float *row = job->spectrum->values + y * (size_t)columns;
    for (int x = 0; x < columns; x++)
        row[x] *= scale;
    job->powers[y] = imaging_row_power(row, columns);
}

static imaging_amplitudes read_amplitudes(imaging *gpu, const imaging_texture *source,
                                          imaging_plane total)
{
    const size_t rows = (size_t)total.size.height;
    imaging_amplitudes spectrum = {source->size, imaging_read(gpu, total),
                                   .columns = total.size.width};
    imaging_give(gpu, total);
    double *powers = imaging_allocate(gpu, rows, sizeof *powers);
    if (!powers)
        return spectrum;
    const float scale = imaging_amplitude_scale(source->size, imaging_texture_colours(source));
    imaging_share(gpu, rows, (size_t)spectrum.columns, scale_row,
                  &(scaling){&spectrum, scale, powers});
    double power = 0;
    for (size_t y = 0; y < rows; y++)
        power += powers[y];
    spectrum.rms = sqrt(power);
    free(powers);
    return spectrum;
}

imaging_amplitudes imaging_measure(imaging *gpu, const imaging_texture *source,
                                   const imaging_repair *repair, bool *speckled)
{
    imaging_plane total = {0};
    for (int channel = 0; channel < imaging_texture_colours(source); channel++) {
        imaging_plane plane =
            imaging_repair_plane(gpu, repair, imaging_load_plain(gpu, source, channel));
        if (speckled && imaging_speckled_part(gpu, plane) > 0.003) {
            *speckled = true;
            plane = imaging_repair_plane(gpu, &(imaging_repair){.despeckle = true}, plane);
        }
        total = add_spectrum(gpu, total, plane);
    }
    return read_amplitudes(gpu, source, total);
}

imaging_amplitudes imaging_measure_flat_areas(imaging *gpu, const imaging_texture *source,
                                              const imaging_waves *known)
{
    const imaging_repair repair = {.fit = imaging_fit_create(gpu, known, source->size)};
    imaging_plane total = {0};
    for (int channel = 0; channel < imaging_texture_colours(source); channel++) {
        const imaging_plane rest =
            imaging_repair_plane(gpu, &repair, imaging_load_plain(gpu, source, channel));
        total = add_spectrum(gpu, total, imaging_pull(gpu, rest));
        imaging_give(gpu, rest);
    }
    imaging_fit_give(gpu, repair.fit);
    const imaging_size slow = {imaging_slow_columns(source->size), source->size.height};
    return read_amplitudes(gpu, source,
                           imaging_place(gpu, total, (imaging_placement){.size = slow}));
}

static void refine(imaging *gpu, const imaging_texture *source, bool weighted, imaging_peaks *peaks)
{
    imaging_waves waves = {.weighted = weighted};
    imaging_peak *owner[MOST_WAVES];
    for (size_t i = 0; i < peaks->count && i < MOST_WAVES; i++)
        if (weighted ? imaging_is_steady(&peaks->peak[i]) : peaks->peak[i].radius == 0) {
            owner[waves.count] = &peaks->peak[i];
            waves.frequency[waves.count++] = peaks->peak[i].at;
        }
    const size_t count = waves.count;
    for (int step = 0; step < (weighted ? WEIGHTED_STEPS : 1); step++)
        imaging_refine_waves(gpu, source, &waves);
    for (size_t i = 0; i < count; i++)
        owner[i]->at = waves.frequency[i];
}

/* Refines the waves, and says whether they leave nothing at the peak. *left is the highest bin that
 * they do leave. */
static bool explains(imaging *gpu, const imaging_texture *source, const imaging_peak *peak,
                     imaging_waves *waves, int steps, imaging_point *left)
{
    for (int step = 0; step < steps; step++)
        imaging_refine_waves(gpu, source, waves);
    const imaging_repair repair = {.fit = imaging_fit_create(gpu, waves, source->size)};
    const imaging_amplitudes rest = imaging_measure(gpu, source, &repair, NULL);
    const bool explained = rest.values && !imaging_highest_near(&rest, peak->at, left) &&
                           !imaging_has_skirt(&rest, peak->at);
    free(rest.values);
    imaging_fit_give(gpu, repair.fit);
    return explained;
}

static void try_as_waves(imaging *gpu, const imaging_texture *source, imaging_peaks *peaks,
                         imaging_peak *peak)
{
    imaging_waves waves = {.count = 1, .frequency = {peak->at}};
    if (!explains(gpu, source, peak, &waves, STEPS_ALONE, &waves.frequency[1])) {
        waves.count = 2;
        if (peaks->count == IMAGING_MAX_PEAKS ||
            !explains(gpu, source, peak, &waves, STEPS_IN_A_PAIR, &(imaging_point){0}))
            return;
    }
    peak->at = waves.frequency[0];
    peak->radius = peak->impurity = 0;
    if (waves.count == 2) {
        memmove(peak + 1, peak, (size_t)(peaks->peak + peaks->count++ - peak) * sizeof *peak);
        peak[1].at = waves.frequency[1];
    }
}

/* Whether the peak is broader than a wave's, but only by a few bins, and has no neighbour there. */
static bool is_doubtful(const imaging_peaks *peaks, const imaging_peak *peak, imaging_size size)
{
    const double bin = 1 / fmin(size.width, size.height);
    for (const imaging_peak *other = peaks->peak; other < peaks->peak + peaks->count; other++)
        if (other != peak &&
            hypot(other->at.fx - peak->at.fx, other->at.fy - peak->at.fy) < 5 * bin)
            return false;
    return peak->convincing && peak->radius < 8 * bin &&
           (peak->radius > 0 || peak->impurity > 0.01);
}

void imaging_resolve(imaging *gpu, const imaging_texture *source, bool distorted,
                     imaging_peaks *peaks)
{
    refine(gpu, source, false, peaks);
    if (distorted || imaging_screen_frequency(peaks) > 0)
        return;
    int trials = 0;
    for (size_t i = 0; i < peaks->count && trials < MOST_TRIALS; i++)
        if (peaks->peak[i].amplitude > 0.2 * peaks->peak[0].amplitude &&
            is_doubtful(peaks, &peaks->peak[i], source->size)) {
            try_as_waves(gpu, source, peaks, &peaks->peak[i]);
            trials++;
        }
    /* The scene moves a wave that does not tower above it. */
    bool low = false;
    for (const imaging_peak *peak = peaks->peak; peak < peaks->peak + peaks->count; peak++)
        low |= peak->convincing && peak->radius == 0 && peak->prominence < 3000;
    if (low)
        refine(gpu, source, true, peaks);
}
