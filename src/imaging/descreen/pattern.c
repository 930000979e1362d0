/* Find a spectrum's peaks, set aside those that belong to the scene, and write the recipe that
 * removes the rest. */
#include "imaging/descreen/pattern.h"

#include "imaging/descreen/dither.h"
#include "imaging/descreen/grid.h"
#include "imaging/descreen/resolve.h"
#include "imaging/descreen/scenery.h"
#include "imaging/descreen/screen.h"
#include "imaging/descreen/subject.h"
#include "imaging/descreen/writing.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WAVES = 12, REFINEMENTS = 2 };

/* A Gaussian notch closes more slowly than the best filter does, and is widened to make up. */
static const double notch_widening = 1.25;

/* With this part of the samples clipped, peaks are too distorted to be fitted as they stand. */
static const double heavy_clipping = 0.25;

typedef struct inquiry {
    imaging *gpu;
    const imaging_picture *picture;
    imaging_texture source;
    bool starry; /* The source is the picture without its outliers. */
    double strength;
    imaging_amplitudes spectrum;
    imaging_peaks *peaks;
} inquiry;

static double screen_frequency(const inquiry *work)
{
    const double dots = imaging_screen_frequency(work->peaks);
    return dots > 0 ? dots : imaging_line_screen_frequency(&work->spectrum, work->peaks);
}

/* To the nearest multiple of 1 / per_unit, so that a recipe is easy to read. */
static double tidy(double value, double per_unit)
{
    return round(value * per_unit) / per_unit;
}

static imaging_notch notch_at(imaging_point at, double radius, bool steady)
{
    return (imaging_notch){tidy(at.fx, 1e7), tidy(at.fy, 1e7), tidy(radius, 1e6), .steady = steady};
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
    recipe->smoothing = (imaging_smoothing){
        fmin(tidy(1.55 * strength * parting.residue, 1e6), 1e9),
        (int)fmin(fmax(round(0.12 / screen), 1), IMAGING_MAX_SPACING), .steered = !recipe->unclip};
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
static bool clipping_explains(const imaging_peaks *peaks, size_t waves, bool screen,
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
    return !screen || (!speckled && after <= 0.1 * before);
}

/* Tries the strongest peaks as plain waves that were clipped. If they are, it keeps them in the
 * recipe, and replaces the peaks by what then remains. They may look like a screen. */
static void try_unclipping(const inquiry *work, double clipped, imaging_recipe *recipe)
{
    imaging *gpu = work->gpu;
    const imaging_texture *source = &work->source;
    const double strength = work->strength;
    imaging_peaks *peaks = work->peaks;
    const bool screen = screen_frequency(work) > 0;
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
    recipe->unclip = imaging_ok(gpu) && clipping_explains(peaks, strong, screen, &rest, speckled);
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
        speckled = speckled && !imaging_is_small_type(gpu, work->picture);
        /* So noisy a picture has little else beyond its waves' frequency. */
        recipe->despeckle = speckled;
        if (speckled)
            imaging_note(gpu, part_from_screen(recipe, &rest, frequency, strength));
        imaging_find_peaks(gpu, &rest, strength, INFINITY, peaks);
        const imaging_repair repair = imaging_repair_create(gpu, recipe, source->size);
        imaging_drop_coarse(gpu, source, &repair, strength, peaks);
        imaging_drop_local(gpu, source, strength, peaks);
        if (!speckled && strength < IMAGING_FORCEFUL)
            imaging_drop_roughening(gpu, source, &repair, peaks);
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

/* Leaves the peaks that lie over the picture, as exactly placed as they can be. Returns the
 * frequency of a pattern that covers too little of it, or bends, or else zero. */
static imaging_point sift(imaging *gpu, const imaging_texture *source, double strength,
                          double clipped, imaging_peaks *peaks)
{
    imaging_drop_coarse(gpu, source, &(imaging_repair){0}, strength, peaks);
    const imaging_point strongest = any_convincing(peaks) ? peaks->peak[0].at : (imaging_point){0};
    /* Two waves account for almost any peak that is no taller than this. */
    const bool low = peaks->peak[0].prominence < 1000;
    if (any_convincing(peaks) && low)
        imaging_drop_local(gpu, source, strength, peaks);
    if (any_convincing(peaks) && imaging_ok(gpu))
        imaging_resolve(gpu, source, clipped > heavy_clipping, peaks);
    if (any_convincing(peaks) && !low)
        imaging_drop_local(gpu, source, strength, peaks);
    return any_convincing(peaks) ? (imaging_point){0} : strongest;
}

/* `screen` is a halftone's frequency, or zero. Only a wave that fills the frame can be `fitted`. */
static texfft_status write_recipe(const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                                  double screen, bool fitted, double strength,
                                  imaging_recipe *recipe)
{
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
            fitted && imaging_is_steady(peak) && steady < IMAGING_MAX_STEADY &&
            (!recipe->unclip || (!recipe->despeckle && peak->convincing && peak->impurity < 0.1));
        steady += fit;
        /* All of a halftone's peaks follow the picture, even where its own spectrum hides that. */
        const double least =
            fmax(fmin(0.032 * screen, 0.064 * imaging_peak_frequency(peak)), fit ? 0 : 2.5 * bin);
        /* A picture's border on the page is an edge like any other, though its piece has none. A
         * wide notch at a slow beat would make that edge ring. */
        const double rim = fitted || imaging_peak_frequency(peak) < 0.85 * screen
                               ? 0
                               : 0.15 * screen * sqrt(peak->amplitude / peaks->peak[0].amplitude);
        const double radius =
            notch_widening * sqrt(strength) * fmax(peak->radius, fmax(least, rim));
        /* However strong, a notch stays clear of the picture's slowest waves. */
        TF_TRY(imaging_recipe_add_notch(
            recipe,
            notch_at(peak->at,
                     fmin(radius, (screen > 0 ? 0.25 : 0.3) * imaging_peak_frequency(peak)), fit)));
    }
    return TEXFFT_OK;
}

/* ---- Pattern or subject ---------------------------------------------------------------------- */

typedef enum verdict { OVERLAY, DOUBTFUL, SUBJECT } verdict;

/* Things have edges, which make harmonics, or are woven. Interference is mostly plain waves. */
static bool may_be_a_thing(const imaging_peaks *peaks)
{
    const imaging_peak *first = peaks->peak;
    const double f = imaging_peak_frequency(first);
    for (size_t i = 1; i < peaks->count && first[i].amplitude > 0.08 * first->amplitude; i++) {
        const double other = imaging_peak_frequency(&first[i]);
        const double cosine =
            (first->at.fx * first[i].at.fx + first->at.fy * first[i].at.fy) / (f * other);
        if (imaging_is_combination(peaks, &first[i], i) ||
            (fabs(cosine) < 0.1 && first[i].amplitude > 0.3 * first->amplitude &&
             fabs(log(other / f)) < 0.5))
            return true;
    }
    return false;
}

static verdict judge(const inquiry *work, bool screen)
{
    enum { LARGEST_SAMPLE = 2048 };
    const imaging_peak *first = work->peaks->peak;
    if (work->starry || !(screen || may_be_a_thing(work->peaks)))
        return OVERLAY;
    const imaging_raster grey = imaging_cut_grey(work->gpu, work->picture,
                                                 imaging_middle(work->picture, LARGEST_SAMPLE, 1));
    double lowest = imaging_peak_frequency(first);
    for (size_t i = 1; i < work->peaks->count && first[i].amplitude > 0.4 * first->amplitude; i++)
        lowest = fmin(lowest, imaging_peak_frequency(&first[i]));
    imaging_ground ground = imaging_look_beneath(work->gpu, grey, 1 / lowest);
    const imaging_screen lattice =
        imaging_screen_waves(work->peaks, imaging_screen_frequency(work->peaks));
    const bool hides = imaging_hides_scene(grey, first->at) &&
                       !(lattice.wave_count > 1 &&
                         imaging_has_solid_dots(grey, lattice.waves[0], lattice.waves[1]));
    free(grey.values);
    /* A detector's pattern is faint beside the tone, or has none beneath it. */
    if (!(ground.depth > 0.03 * ground.tone && ground.depth < 2 * ground.tone) && !hides)
        return OVERLAY;
    /* A print may be mostly one tint, but if it is nothing else it cannot be told from a weave. */
    const bool plain = ground.even > 0.8;
    ground.paper &= !screen;
    if (hides || imaging_is_bare(ground))
        return SUBJECT;
    const bool dots = screen && imaging_has_dots(work->peaks, screen_frequency(work));
    return dots && !plain && !ground.lit && !ground.smooth ? OVERLAY : DOUBTFUL;
}

/* Whether the pattern is to be removed. The findings say why not, or that there is doubt. */
static bool is_unwanted(const inquiry *work, bool screen, imaging_findings *findings)
{
    const verdict found = judge(work, screen);
    const bool keep = (found == SUBJECT && work->strength < IMAGING_FORCEFUL) ||
                      (found == DOUBTFUL && work->strength <= IMAGING_CAUTIOUS);
    findings->doubtful = found != OVERLAY && !keep;
    findings->kept = keep ? work->peaks->peak[0].at : (imaging_point){0};
    return !keep;
}

/* ---- Examining ------------------------------------------------------------------------------- */

static void conclude(const inquiry *work, double screen, bool fitted, imaging_pattern *pattern)
{
    imaging_note(work->gpu, write_recipe(&work->spectrum, work->peaks, screen, fitted,
                                         work->strength, &pattern->recipe));
    pattern->findings.peaks = pattern->recipe.notch_count;
    pattern->findings.halftone = screen > 0;
    if (screen * IMAGING_COARSEST_SCREEN > 1.2)
        pattern->screen = imaging_screen_waves(work->peaks, screen);
}

static bool may_be_text(const inquiry *work)
{
    return screen_frequency(work) == 0 && work->strength < IMAGING_FORCEFUL;
}

static void examine_whole(const inquiry *work, imaging_pattern *pattern)
{
    imaging *gpu = work->gpu;
    imaging_peaks *peaks = work->peaks;
    if (imaging_screen_frequency(peaks) == 0)
        search_flat_areas(gpu, &work->source, imaging_brightness(&work->spectrum), work->strength,
                          peaks);
    if (!any_convincing(peaks))
        return;
    const double clipped = clipped_part(gpu, &work->source);
    pattern->findings.kept = sift(gpu, &work->source, work->strength, clipped, peaks);
    if (any_convincing(peaks) && may_be_text(work))
        imaging_drop_roughening(gpu, &work->source, &(imaging_repair){0}, peaks);
    if (!any_convincing(peaks) || !imaging_ok(gpu) ||
        !is_unwanted(work, screen_frequency(work) > 0, &pattern->findings))
        return;
    /* Under noise, subtracting the rhythm of lines of text need not make the paper rougher. */
    if (may_be_text(work) && imaging_is_writing(gpu, work->picture, peaks->peak[0].at)) {
        pattern->findings = (imaging_findings){0};
        return;
    }
    pattern->findings.strongest = peaks->peak[0].at;
    pattern->steady = imaging_is_steady(&peaks->peak[0]);
    try_unclipping(work, clipped, &pattern->recipe);
    pattern->findings.doubtful &= !pattern->recipe.unclip;
    conclude(work, pattern->recipe.unclip ? 0 : screen_frequency(work), true, pattern);
}

/* Whether the strongest peak, lines of text aside, has this frequency. A grid's harmonic has not.
 */
static bool is_strongest(const imaging_peaks *peaks, double frequency)
{
    for (size_t i = 0; i < peaks->count; i++) {
        const double ratio = imaging_peak_frequency(&peaks->peak[i]) / frequency;
        if (ratio > 0.2 && peaks->peak[i].amplitude > 0.3 * peaks->peak[0].amplitude)
            return fabs(ratio - 1) < 0.1;
    }
    return false;
}

/* Lines of text that are printed on a tint make peaks too. */
static void drop_slow(imaging_peaks *peaks, double screen)
{
    bool keep[IMAGING_MAX_PEAKS];
    for (size_t i = 0; i < peaks->count; i++)
        keep[i] = imaging_peak_frequency(&peaks->peak[i]) > 0.25 * screen ||
                  imaging_is_moire(peaks, &peaks->peak[i], screen);
    size_t kept = 0;
    for (size_t i = 0; i < peaks->count; i++)
        if (keep[i])
            peaks->peak[kept++] = peaks->peak[i];
    peaks->count = kept;
}

/* Only a halftone is of interest in a piece. */
static void examine_piece(const inquiry *work, imaging_setting setting, double dots,
                          imaging_pattern *pattern)
{
    imaging_peaks *peaks = work->peaks;
    if (!any_convincing(peaks))
        return;
    double screen = screen_frequency(work);
    if (setting == IMAGING_ON_PAPER && dots > 0) {
        if (screen == 0 && is_strongest(peaks, dots))
            screen = dots;
        if (screen == 0)
            return;
        drop_slow(peaks, screen);
        imaging_drop_coarse(work->gpu, &work->source, &(imaging_repair){0}, work->strength, peaks);
        if (!any_convincing(peaks))
            return;
        /* An even tint may be a swatch of cloth. */
        pattern->findings.doubtful = judge(work, true) == SUBJECT;
        if (pattern->findings.doubtful && work->strength <= IMAGING_CAUTIOUS)
            return;
    } else {
        const bool lines = imaging_screen_frequency(peaks) == 0;
        /* A scanner blurs away the edges of the finest dots, and no weave is so fine and regular.
         */
        const bool needs_proof = setting == IMAGING_IN_SCENE && screen < 0.3;
        if (screen == 0 || (lines && setting != IMAGING_ON_PAPER) ||
            (needs_proof && !imaging_has_dots(peaks, screen)))
            return;
        sift(work->gpu, &work->source, work->strength, 1, peaks);
        if (!any_convincing(peaks) || screen_frequency(work) == 0 ||
            !is_unwanted(work, true, &pattern->findings) ||
            (needs_proof && pattern->findings.doubtful))
            return;
    }
    pattern->findings.strongest = peaks->peak[0].at;
    conclude(work, screen, false, pattern);
}

static void examine(const inquiry *work, imaging_setting setting, double dots,
                    imaging_pattern *pattern)
{
    imaging_peaks *peaks = work->peaks;
    imaging_find_peaks(work->gpu, &work->spectrum, work->strength, INFINITY, peaks);
    for (size_t i = 0; i < peaks->count; i++)
        if (peaks->peak[i].convincing)
            pattern->finest = fmax(pattern->finest, imaging_peak_frequency(&peaks->peak[i]));
    imaging_find_dither(work->gpu, work->picture, &work->spectrum, peaks, work->strength, pattern);
    if (pattern->screen.wave_count > 0)
        return;
    if (setting == IMAGING_WHOLE)
        imaging_find_grid(work->gpu, work->picture, &work->spectrum, peaks, work->strength,
                          pattern);
    if (pattern->settled)
        return;
    const double screen = imaging_screen_frequency(peaks);
    if (screen > 0)
        imaging_find_peaks(work->gpu, &work->spectrum, work->strength, 0.4 * screen, peaks);
    if (setting == IMAGING_WHOLE)
        examine_whole(work, pattern);
    else
        examine_piece(work, setting, dots, pattern);
}

imaging_sheet imaging_upload_sheet(imaging *gpu, const imaging_picture *picture)
{
    if (!imaging_ok(gpu))
        return (imaging_sheet){.picture = picture};
    const imaging_picture calm = imaging_without_outliers(gpu, picture);
    const imaging_sheet sheet = {picture, imaging_upload(gpu, calm.data ? &calm : picture),
                                 calm.data != NULL};
    free(calm.data);
    return sheet;
}

imaging_pattern imaging_find_pattern(imaging *gpu, const imaging_sheet *sheet, double strength,
                                     imaging_setting setting, double dots)
{
    imaging_pattern pattern = {0};
    if (!imaging_ok(gpu))
        return pattern;
    inquiry work = {gpu, sheet->picture, sheet->texture, sheet->starry, .strength = strength};
    work.spectrum = imaging_measure(gpu, &work.source, &(imaging_repair){0}, NULL);
    work.peaks = imaging_allocate(gpu, 1, sizeof *work.peaks);
    if (work.peaks)
        examine(&work, setting, dots, &pattern);
    free(work.peaks);
    free(work.spectrum.values);
    return pattern;
}
