/* Automatic descreening: find a spectrum's peaks, set aside those that belong to the scene, and
 * write the recipe that removes the rest. */
#include "imaging/descreen/descreen.h"

#include "imaging/descreen/resolve.h"
#include "imaging/descreen/scenery.h"
#include "imaging/descreen/screen.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WAVES = 12, REFINEMENTS = 2 };

/* A Gaussian notch closes more slowly than the best filter does, and is widened to make up. */
static const double notch_widening = 1.25;

/* With this part of the samples clipped, peaks are too distorted to be fitted as they stand. */
static const double heavy_clipping = 0.25;

/* To the nearest multiple of 1 / per_unit, so that a recipe is easy to read. */
static double tidy(double value, double per_unit)
{
    return round(value * per_unit) / per_unit;
}

static imaging_notch notch_at(imaging_point at, double radius, bool steady)
{
    return (imaging_notch){tidy(at.fx, 1e7), tidy(at.fy, 1e7), tidy(radius, 1e6), steady};
}

static texfft_status add_lowpass(imaging_recipe *recipe, double cutoff)
{
    return imaging_recipe_add_pass(recipe, (imaging_pass){.cutoff = tidy(cutoff, 1e6)});
}

/* Smoothing spares edges, so it takes over some of the low-pass's work. */
static texfft_status part_from_screen(imaging_recipe *recipe, const imaging_amplitudes *spectrum,
                                      double screen, double strength)
{
    const imaging_parting parting = imaging_screen_cutoff(spectrum, screen, 1.55 / sqrt(strength));
    recipe->smoothing =
        (imaging_smoothing){fmin(tidy(1.55 * strength * parting.residue, 1e6), 1e9),
                            (int)fmin(fmax(round(0.12 / screen), 1), IMAGING_MAX_SPACING)};
    return add_lowpass(recipe, parting.cutoff);
}

/* ---- Clipped interference ---------------------------------------------------------------------
 */

static double clipped_part(imaging *gpu, const imaging_texture *source)
{
    const int colours = imaging_texture_colours(source);
    double part = 0;
    for (int channel = 0; channel < colours; channel++) {
        const imaging_plane plane = imaging_load_plain(gpu, source, channel);
        part += imaging_clipped_part(gpu, plane) / colours;
        imaging_give(gpu, plane);
    }
    return part;
}

/* The spectrum that is left when these waves are subtracted through clipping. */
static imaging_amplitudes unclipped_spectrum(imaging *gpu, const imaging_texture *source,
                                             const imaging_waves *waves, bool *speckled)
{
    const imaging_repair repair = {imaging_fit_create(gpu, waves, source->size), .unclip = true};
    const imaging_amplitudes rest = imaging_measure(gpu, source, &repair, speckled);
    imaging_fit_give(gpu, repair.fit);
    return rest;
}

/* Clipping makes skirts, and combinations of the first `waves` peaks. So do a screen's dots, but
 * theirs outlast unclipping. */
static bool clipping_explains(const imaging_peaks *peaks, size_t waves,
                              const imaging_amplitudes *rest, bool speckled)
{
    for (size_t i = 0; i < waves; i++)
        if (imaging_has_skirt(rest, peaks->peak[i].at))
            return false;
    double before = 0, after = 0;
    for (const imaging_peak *peak = peaks->peak + waves; peak < peaks->peak + peaks->count; peak++)
        if (imaging_is_combination(peaks, peak, waves)) {
            before += pow(peak->amplitude, 2);
            after += pow(imaging_height_at(rest, peak->at), 2);
        }
    return imaging_screen_frequency(peaks) == 0 || (!speckled && after <= 0.1 * before);
}

/* Tries the strongest peaks as plain waves that were clipped. If they are, it keeps them in the
 * recipe, and replaces the peaks by what then remains. */
static void try_unclipping(imaging *gpu, const imaging_texture *source, double strength,
                           double clipped, imaging_peaks *peaks, imaging_recipe *recipe)
{
    const imaging_peak strongest = peaks->peak[0];
    const double frequency = imaging_peak_frequency(&strongest);
    if (strongest.impurity > 0.1 &&
        (strongest.radius > 0.1 * frequency || imaging_screen_frequency(peaks) > 0))
        return;
    if (clipped < 0.002 || clipped > 0.7)
        return;
    imaging_waves waves = {0};
    size_t strong = 0;
    while (strong < peaks->count && strong < MOST_WAVES &&
           peaks->peak[strong].amplitude > 0.25 * strongest.amplitude)
        waves.frequency[waves.count++] = peaks->peak[strong++].at;
    /* A weaker peak is a wave too, unless clipping could have made it. */
    for (size_t i = strong; i < peaks->count && waves.count < MOST_WAVES; i++) {
        const imaging_peak *peak = &peaks->peak[i];
        if (peak->convincing && peak->radius == 0 && peak->amplitude > 0.08 * strongest.amplitude &&
            !imaging_is_combination(peaks, peak, strong))
            waves.frequency[waves.count++] = peak->at;
    }
    bool speckled = false;
    imaging_amplitudes rest = unclipped_spectrum(gpu, source, &waves, &speckled);
    recipe->unclip = imaging_ok(gpu) && clipping_explains(peaks, strong, &rest, speckled);
    if (recipe->unclip && clipped > heavy_clipping) {
        for (int i = 0; i < REFINEMENTS; i++)
            imaging_refine_clipped_waves(gpu, source, clipped, &waves);
        free(rest.values);
        speckled = false;
        rest = unclipped_spectrum(gpu, source, &waves, &speckled);
    }
    if (recipe->unclip && imaging_ok(gpu)) {
        for (size_t i = 0; i < waves.count; i++)
            imaging_note(gpu,
                         imaging_recipe_add_notch(recipe, notch_at(waves.frequency[i], 0, true)));
        /* So noisy a picture has little else beyond its waves' frequency. */
        recipe->despeckle = speckled;
        if (speckled)
            imaging_note(gpu, part_from_screen(recipe, &rest, frequency, strength));
        imaging_find_peaks(&rest, strength, INFINITY, peaks);
        const imaging_repair repair = imaging_repair_create(gpu, recipe, source->size);
        imaging_drop_coarse(gpu, source, &repair, strength, peaks);
        imaging_drop_local(gpu, source, strength, peaks);
    }
    free(rest.values);
}

/* ---- The recipe ------------------------------------------------------------------------------ */

static bool any_convincing(const imaging_peaks *peaks)
{
    for (size_t i = 0; i < peaks->count; i++)
        if (peaks->peak[i].convincing)
            return true;
    return false;
}

/* The scene's edges bury a slow, faint wave in the spectrum, though it is plain to see in a sky. */
static void search_flat_areas(imaging *gpu, const imaging_texture *source, double rms,
                              double strength, imaging_peaks *peaks)
{
    imaging_waves known = {0};
    for (size_t i = 0; i < peaks->count && known.count < MOST_WAVES; i++)
        if (peaks->peak[i].convincing && imaging_is_steady(&peaks->peak[i]))
            known.frequency[known.count++] = peaks->peak[i].at;
    const imaging_amplitudes flat = imaging_measure_flat_areas(gpu, source, &known);
    if (flat.values)
        imaging_add_slow_peaks(&flat, imaging_pull_gain, rms, strength, peaks);
    free(flat.values);
}

/* Leaves the peaks that lie over the picture, as exactly placed as they can be. */
static void sift(imaging *gpu, const imaging_texture *source, double strength, double clipped,
                 imaging_peaks *peaks)
{
    imaging_drop_coarse(gpu, source, &(imaging_repair){0}, strength, peaks);
    /* Two waves account for almost any peak that is no taller than this. */
    const bool low = peaks->peak[0].prominence < 1000;
    if (any_convincing(peaks) && low)
        imaging_drop_local(gpu, source, strength, peaks);
    if (any_convincing(peaks) && imaging_ok(gpu))
        imaging_resolve(gpu, source, clipped > heavy_clipping, peaks);
    if (any_convincing(peaks) && !low)
        imaging_drop_local(gpu, source, strength, peaks);
}

static texfft_status write_recipe(const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                                  double strength, imaging_recipe *recipe)
{
    double screen = recipe->unclip ? 0 : imaging_screen_frequency(peaks);
    if (screen == 0 && !recipe->unclip)
        screen = imaging_line_screen_frequency(spectrum, peaks);
    if (screen > 0)
        TF_TRY(part_from_screen(recipe, spectrum, screen, strength));
    const double cutoff = recipe->passes[0].cutoff;
    const double bin = 1 / fmin(spectrum->size.width, spectrum->size.height);
    size_t steady = recipe->notch_count;
    for (const imaging_peak *peak = peaks->peak; peak < peaks->peak + peaks->count; peak++) {
        /* The low-pass leaves nothing of it to see. */
        if (screen > 0 && peak->amplitude < 1e-3 * peaks->peak[0].amplitude *
                                                pow(imaging_peak_frequency(peak) / cutoff, 4))
            continue;
        /* Among plain waves, a faint peak on a wide base is the scene's own. */
        if (screen == 0 && !recipe->unclip && !peak->convincing && !imaging_is_steady(peak))
            continue;
        /* The faint peaks that unclipping leaves are its own errors, which follow the picture. */
        const bool fit =
            imaging_is_steady(peak) && steady < IMAGING_MAX_STEADY &&
            (!recipe->unclip || (!recipe->despeckle && peak->convincing && peak->impurity < 0.1));
        steady += fit;
        /* All of a halftone's peaks follow the picture, even where its own spectrum hides that. */
        const double least =
            fmax(fmin(0.032 * screen, 0.064 * imaging_peak_frequency(peak)), fit ? 0 : 2.5 * bin);
        const double radius = notch_widening * sqrt(strength) * fmax(peak->radius, least);
        /* However strong, a notch stays clear of the picture's slowest waves. */
        TF_TRY(imaging_recipe_add_notch(
            recipe,
            notch_at(peak->at,
                     fmin(radius, (screen > 0 ? 0.25 : 0.3) * imaging_peak_frequency(peak)), fit)));
    }
    return TEXFFT_OK;
}

void imaging_descreen_texture(imaging *gpu, const imaging_texture *source, double strength,
                              imaging_recipe *recipe, imaging_findings *findings)
{
    imaging_findings found = {0};
    *recipe = (imaging_recipe){0};
    if (!(strength >= 0.01 && strength <= 100) && imaging_ok(gpu))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_INVALID,
                                  "the strength is %g, but must be from 0.01 to 100", strength));
    const imaging_repair none = {0};
    const imaging_amplitudes spectrum = imaging_measure(gpu, source, &none, NULL);
    imaging_peaks *peaks = imaging_allocate(gpu, 1, sizeof *peaks);
    if (peaks) {
        imaging_find_peaks(&spectrum, strength, INFINITY, peaks);
        const double screen = imaging_screen_frequency(peaks);
        if (screen > 0)
            imaging_find_peaks(&spectrum, strength, 0.4 * screen, peaks);
        else
            search_flat_areas(gpu, source, imaging_root_mean_square(&spectrum), strength, peaks);
        const double clipped = any_convincing(peaks) ? clipped_part(gpu, source) : 0;
        if (any_convincing(peaks))
            sift(gpu, source, strength, clipped, peaks);
        if (any_convincing(peaks) && imaging_ok(gpu)) {
            found.strongest = peaks->peak[0].at;
            try_unclipping(gpu, source, strength, clipped, peaks, recipe);
            imaging_note(gpu, write_recipe(&spectrum, peaks, strength, recipe));
            found.peaks = recipe->notch_count;
            found.halftone = recipe->pass_count > 0 && !recipe->unclip;
        }
    }
    free(peaks);
    free(spectrum.values);
    if (findings)
        *findings = found;
}

texfft_status imaging_descreen(imaging *gpu, const imaging_picture *source, double strength,
                               imaging_recipe *recipe, imaging_findings *findings)
{
    imaging_begin(gpu);
    const imaging_texture texture = imaging_upload_subject(gpu, source);
    imaging_descreen_texture(gpu, &texture, strength, recipe, findings);
    const texfft_status status = imaging_end(gpu);
    if (status != TEXFFT_OK)
        imaging_recipe_free(recipe);
    return status;
}
