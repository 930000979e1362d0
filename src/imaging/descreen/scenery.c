/* Interference and a printer's screen lie over the whole picture, keep one frequency throughout,
 * and have a picture beneath them. A fence, a fabric or a chessboard fails one of these. */
#include "imaging/descreen/scenery.h"

#include "imaging/descreen/cut.h"
#include "imaging/descreen/screen.h"
#include "imaging/pass.h"
#include "imaging/spectrum/analysis.h"

#include "roughness.glsl.h"
#include "wave_local.glsl.h"

#include <stdlib.h>
#include <string.h>

/* A purer peak is one wave across the whole picture. */
static const double least_impurity = 0.15;

/* ---- A wave from place to place -------------------------------------------------------------- */

/* llvmpipe ends an invocation's loops after 65535 turns, which bounds the window. */
enum { GRID = 16, PLACES = GRID * GRID, LARGEST_WINDOW = 160, MOST_SURVEYED = 4 };

typedef struct place {
    float amplitude, tone, offset[2]; /* As in wave_local.glsl. */
} place;

typedef struct survey {
    double absence;  /* The part of the picture that could show the wave, and does not. */
    double wander;   /* The median distance of its frequency from the peak's, as a part of that. */
    double contrast; /* The standard deviation of the tones, over its amplitude. */
} survey;

/* Looks in the channel where the wave is strongest. False when it is too slow to look at. */
static bool look(imaging *gpu, const imaging_texture *source, const imaging_peak *peak,
                 place places[PLACES])
{
    const double period = 1 / imaging_peak_frequency(peak);
    const double shorter = fmin(source->size.width, source->size.height);
    const double side = fmin(fmin(fmax(6 * period, 24), shorter / 4), LARGEST_WINDOW);
    double most = 0;
    for (int channel = 0; side > 2 * period && channel < imaging_texture_colours(source);
         channel++) {
        const imaging_plane plane = imaging_load_plain(gpu, source, channel);
        const imaging_plane grid =
            imaging_map(gpu, embedded_wave_local_glsl, TEXFFT_RGBA32F, (imaging_size){GRID, GRID},
                        UNIFORMS(U_PLANE("plane", plane), U_SIZE("size", plane.size),
                                 U_INT("side", side), U_VEC2("wave", peak->at.fx, peak->at.fy)));
        float *texels = imaging_read(gpu, grid);
        double sum = 0;
        for (size_t i = 0; texels && i < PLACES; i++)
            sum += texels[4 * i];
        if (texels && sum > most) {
            memcpy(places, texels, PLACES * sizeof *places);
            most = sum;
        }
        free(texels);
        imaging_give(gpu, grid);
        imaging_give(gpu, plane);
    }
    return most > 0;
}

static survey summarise(const place places[PLACES], const imaging_peak *peak, bool screen)
{
    float values[PLACES], tones[PLACES];
    double sum = 0, squares = 0, brightest = 0;
    for (size_t i = 0; i < PLACES; i++) {
        values[i] = places[i].amplitude;
        sum += places[i].tone;
        squares += pow(places[i].tone, 2);
        brightest = fmax(brightest, places[i].tone);
    }
    const double strong = imaging_quantile(values, PLACES, 0.85);
    size_t count = 0;
    for (const place *at = places; at < places + PLACES; at++)
        if (at->amplitude >= 0.6 * strong) {
            tones[count] = at->tone;
            values[count++] = hypotf(at->offset[0], at->offset[1]);
        }
    /* Any pattern may fade in black and in white. A printed picture may also lie among text, which
     * is as light as a tint, so its screen is missed only in tones that show it elsewhere. */
    double darkest = imaging_quantile(tones, count, 0.1),
           lightest = imaging_quantile(tones, count, 0.9);
    if (!screen || lightest - darkest < 0.15 * brightest) {
        darkest = 0.25 * brightest;
        lightest = 0.9 * fmax(brightest, 1);
    }
    survey result = {.wander = imaging_quantile(values, count, 0.5) / imaging_peak_frequency(peak),
                     .contrast = sqrt(fmax(squares / PLACES - pow(sum / PLACES, 2), 0)) / strong};
    for (const place *at = places; at < places + PLACES; at++)
        if (at->amplitude < 0.2 * fmin(strong, 1.5 * peak->amplitude) && at->tone > darkest &&
            at->tone < lightest)
            result.absence += 1.0 / PLACES;
    return result;
}

static bool is_impure(const imaging_peak *peak)
{
    return peak->impurity > least_impurity;
}

/* The scene's own noise makes a faint wave seem to wander, but gives it no skirt. */
static bool is_local(survey found, const imaging_peak *peak, bool screen, double strength)
{
    const double leniency = strength * strength;
    const bool clear =
        found.contrast < 4 && (screen || peak->radius > 0.15 * imaging_peak_frequency(peak));
    return found.absence > (screen ? 0.2 : 0.12) * leniency ||
           (clear && found.wander > 0.028 * leniency);
}

void imaging_drop_local(imaging *gpu, const imaging_texture *source, double strength,
                        imaging_peaks *peaks)
{
    const double screen = imaging_screen_frequency(peaks);
    const imaging_peak *first = NULL;
    for (size_t i = 0, surveyed = 0; i < peaks->count && surveyed < MOST_SURVEYED; i++) {
        const imaging_peak *peak = &peaks->peak[i];
        if (!peak->convincing ||
            (screen > 0 ? fabs(imaging_peak_frequency(peak) / screen - 1) > 0.08
                        : !is_impure(peak)))
            continue;
        if (first && peak->amplitude < 0.6 * first->amplitude)
            break;
        /* Harmonics fade where their wave does not, so that wave speaks for them. */
        place places[PLACES] = {{0}};
        if (!is_impure(peak) ||
            (!first && peaks->peak[0].convincing && imaging_is_combination(peaks, peak, i)) ||
            !look(gpu, source, peak, places) ||
            !is_local(summarise(places, peak, screen > 0), peak, screen > 0, strength))
            return;
        first = first ? first : peak;
        surveyed++;
    }
    size_t kept = 0;
    for (size_t i = 0; i < peaks->count; i++)
        if (!first || !is_impure(&peaks->peak[i]))
            peaks->peak[kept++] = peaks->peak[i];
    peaks->count = kept;
}

/* ---- Coarse lattices ------------------------------------------------------------------------- */

/* Whether the peaks are those of tiles with hard edges: strong combinations of the first few, in
 * other directions than the first. */
static bool is_lattice(const imaging_peaks *peaks)
{
    const imaging_peak *base = &peaks->peak[0];
    int found = 0;
    for (size_t i = 2; i < peaks->count && peaks->peak[i].amplitude > 0.08 * base->amplitude; i++) {
        const imaging_peak *peak = &peaks->peak[i];
        const double off_axis = fabs(peak->at.fx * base->at.fy - peak->at.fy * base->at.fx) /
                                imaging_peak_frequency(base);
        found += off_axis > 2 * peaks->bin && imaging_is_combination(peaks, peak, i);
    }
    return found >= 4;
}

/* A screen carries a picture only if it has many dots, and tones that vary. */
static bool is_tiling(imaging *gpu, const imaging_texture *source, double strength,
                      const imaging_peaks *peaks)
{
    if (peaks->count == 0 || !is_lattice(peaks))
        return false;
    const imaging_peak *base = &peaks->peak[0];
    const double f = imaging_peak_frequency(base) * strength;
    if (f < fmin(fmax(16 * peaks->bin, 1.0 / 32), IMAGING_SLOW))
        return true;
    place places[PLACES] = {{0}};
    return f < 0.1 && look(gpu, source, base, places) &&
           summarise(places, base, true).contrast <
               (imaging_screen_frequency(peaks) > 0 ? 0.12 : 0.25);
}

/* ---- Roughening --------------------------------------------------------------------------------
 * Interference covers flat areas too, so subtracting it makes a picture smoother. Subtracting the
 * rhythm of lines or letters paints ripples onto blank paper instead. */

static imaging_plane without(imaging *gpu, imaging_plane plane, const imaging_waves *waves)
{
    const imaging_fit fit = imaging_fit_create(gpu, waves, plane.size);
    const imaging_plane result = imaging_subtract_waves(gpu, fit, plane);
    imaging_fit_give(gpu, fit);
    return result;
}

/* The change in roughness, as a part of what it was. */
static double roughening(imaging *gpu, imaging_plane observed, imaging_plane before,
                         imaging_plane after)
{
    const imaging_plane terms =
        imaging_map(gpu, embedded_roughness_glsl, TEXFFT_RG32F, before.size,
                    UNIFORMS(U_PLANE("observed", observed), U_PLANE("before", before),
                             U_PLANE("after", after)));
    double sum[4];
    imaging_read_texel(gpu, imaging_sum(gpu, terms), sum);
    imaging_give(gpu, terms);
    return (sum[1] - sum[0]) / fmax(sum[0], 1e-30);
}

/* A peak is its own first harmonic. */
static bool is_harmonic(const imaging_peak *peak, const imaging_peak *base, imaging_size size)
{
    const double f = imaging_peak_frequency(base);
    const double multiple =
        round((peak->at.fx * base->at.fx + peak->at.fy * base->at.fy) / (f * f));
    const double miss =
        hypot(peak->at.fx - multiple * base->at.fx, peak->at.fy - multiple * base->at.fy);
    return miss < 1.5 / fmin(size.width, size.height) + 0.02 * imaging_peak_frequency(peak) &&
           peak->amplitude < 1.5 * base->amplitude;
}

/* Gives each peak below `limit` and its harmonics a number from 1, and returns how many there are.
 * Each number costs a trial, and clipping makes hundreds of fine peaks, so the finest share one. */
static int group_families(const imaging_peaks *peaks, imaging_size size, double limit, int *family)
{
    enum { MOST_FINE = 6 };
    for (int count = 0, fine = 0;; count++) {
        const imaging_peak *base = NULL;
        for (size_t i = 0; i < peaks->count; i++)
            if (!family[i] && imaging_peak_frequency(&peaks->peak[i]) <
                                  (base ? imaging_peak_frequency(base) : limit))
                base = &peaks->peak[i];
        if (!base)
            return count;
        fine += imaging_peak_frequency(base) >= IMAGING_SLOW;
        for (size_t i = 0; i < peaks->count; i++)
            if (!family[i] && (fine == MOST_FINE || is_harmonic(&peaks->peak[i], base, size)))
                family[i] = count + 1;
    }
}

static imaging_waves family_waves(const imaging_peaks *peaks, const int *family, int number)
{
    imaging_waves waves = {0};
    for (size_t i = 0; i < peaks->count && waves.count < IMAGING_MAX_STEADY; i++)
        if (family[i] == number && (number > 0 || imaging_is_steady(&peaks->peak[i])))
            waves.frequency[waves.count++] = peaks->peak[i].at;
    return waves;
}

/* Adds to change[n] what subtracting family n does to one channel's roughness. `plane` is
 * the channel repaired. Both are given back. */
static void try_families(imaging *gpu, imaging_plane observed, imaging_plane plane,
                         const imaging_peaks *peaks, const int *family, int families,
                         double *change)
{
    /* The fine patterns go first, or they would hide the flat areas. */
    const imaging_waves fine = family_waves(peaks, family, 0);
    if (fine.count > 0) {
        const imaging_plane raw = plane;
        plane = without(gpu, raw, &fine);
        imaging_give(gpu, raw);
    }
    /* So does one slow wave for another, and those that fail are tried again without it. */
    double result[IMAGING_MAX_PEAKS + 1] = {0};
    bool retry = true;
    for (int round = 0; round < 2 && retry; round++) {
        retry = false;
        for (int number = 1; number <= families; number++) {
            if (result[number] < 0)
                continue;
            const imaging_waves waves = family_waves(peaks, family, number);
            const imaging_plane trial = without(gpu, plane, &waves);
            result[number] = roughening(gpu, observed, plane, trial);
            if (result[number] < 0) {
                imaging_replace(gpu, &plane, trial);
                retry = true;
            } else {
                imaging_give(gpu, trial);
            }
        }
    }
    for (int number = 1; number <= families; number++)
        change[number] += result[number];
    imaging_give(gpu, observed);
    imaging_give(gpu, plane);
}

static void drop_roughening(imaging *gpu, const imaging_texture *source,
                            const imaging_repair *repair, double slow, imaging_peaks *peaks)
{
    enum { PATTERN = -1, SCENE = -2 };
    int family[IMAGING_MAX_PEAKS] = {0};
    double change[IMAGING_MAX_PEAKS + 1] = {0};
    const double screen = imaging_screen_frequency(peaks);
    const double limit = screen > 0 ? fmin(slow, 0.8 * screen) : slow;
    /* A screen's noise spoils the trial. Its own beats go in any case, and other low peaks stay. */
    for (size_t i = 0; screen > 0 && i < peaks->count; i++) {
        const imaging_peak *peak = &peaks->peak[i];
        if (imaging_peak_frequency(peak) < limit)
            family[i] = imaging_is_moire(peaks, peak, screen) ? PATTERN
                        : peak->prominence < 100              ? SCENE
                                                              : 0;
    }
    const int families = group_families(peaks, source->size, limit, family);
    for (int channel = 0; families > 0 && channel < imaging_texture_colours(source); channel++)
        try_families(gpu, imaging_load_plain(gpu, source, channel),
                     imaging_repair_plane(gpu, repair, imaging_load_plain(gpu, source, channel)),
                     peaks, family, families, change);
    size_t kept = 0;
    for (size_t i = 0; i < peaks->count; i++) {
        if (family[i] == PATTERN || (family[i] != SCENE && change[family[i]] <= 0))
            peaks->peak[kept++] = peaks->peak[i];
    }
    peaks->count = kept;
}

void imaging_drop_coarse(imaging *gpu, const imaging_texture *source, const imaging_repair *repair,
                         double strength, imaging_peaks *peaks)
{
    if (is_tiling(gpu, source, strength, peaks))
        peaks->count = 0;
    drop_roughening(gpu, source, repair, IMAGING_SLOW, peaks);
}

void imaging_drop_roughening(imaging *gpu, const imaging_texture *source,
                             const imaging_repair *repair, imaging_peaks *peaks)
{
    drop_roughening(gpu, source, repair, INFINITY, peaks);
}
