/* A screen of dots shows as two peaks of one frequency: at right angles for a square grid, and at
 * others for a hexagonal one, or for the lines of two inks. Two plain waves may do the same. But a
 * screen's dots grow with the tone, which gives its peaks skirts, and they have hard edges, which
 * puts more peaks at the sums of the first two. */
#include "imaging/descreen/screen.h"

#include "math/integer.h"

enum { LEADING = 8 }; /* Four inks have this many peaks at the screen's frequency. */

static bool is_sharp(const imaging_peak *peak)
{
    return peak->prominence > 100;
}

static bool is_modulated(const imaging_peak *peak)
{
    return peak->radius > 0.04 * imaging_peak_frequency(peak);
}

/* Under a coarse screen the scene's own spectrum may hide a peak's skirt, but not its impurity. */
static bool may_be_modulated(const imaging_peak *peak)
{
    return is_modulated(peak) || peak->impurity > 0.1;
}

static bool combines(const imaging_peak *peak, const imaging_peak *a, const imaging_peak *b,
                     double tolerance)
{
    const imaging_point sum = {a->at.fx + b->at.fx, a->at.fy + b->at.fy};
    const imaging_point difference = {a->at.fx - b->at.fx, a->at.fy - b->at.fy};
    return peak != a && peak != b &&
           fmin(imaging_separation(peak->at, sum), imaging_separation(peak->at, difference)) <
               tolerance;
}

bool imaging_is_combination(const imaging_peaks *peaks, const imaging_peak *peak, size_t among)
{
    enum { MOST = 6 };
    /* Zero, and each peak with its mirror image. */
    imaging_point terms[2 * MOST + 1] = {{0}};
    size_t count = 1;
    for (const imaging_peak *term = peaks->peak; term < peaks->peak + tf_min(among, MOST); term++) {
        terms[count++] = term->at;
        terms[count++] = (imaging_point){-term->at.fx, -term->at.fy};
    }
    for (size_t i = 1; i < count; i += 2)
        for (size_t j = 0; j < count; j++)
            for (size_t k = 0; k <= j; k++) {
                const imaging_point sum = {terms[i].fx + terms[j].fx + terms[k].fx,
                                           terms[i].fy + terms[j].fy + terms[k].fy};
                if (imaging_separation(peak->at, sum) < peaks->bin)
                    return true;
            }
    return false;
}

/* The third wave of a hexagonal set is such a sum too, but proves nothing. */
static bool has_cross_term(const imaging_peaks *peaks, const imaging_peak *a, const imaging_peak *b)
{
    for (const imaging_peak *peak = peaks->peak; peak < peaks->peak + peaks->count; peak++)
        if (combines(peak, a, b, 2.5 * peaks->bin) && peak->amplitude > 0.02 * b->amplitude &&
            fabs(imaging_peak_frequency(peak) / imaging_peak_frequency(a) - 1) > 0.08)
            return true;
    return false;
}

/* Three inks of lines have a peak each, all of one frequency. */
static bool has_third(const imaging_peaks *peaks, const imaging_peak *a, const imaging_peak *b)
{
    for (const imaging_peak *peak = peaks->peak; peak < peaks->peak + peaks->count; peak++)
        if (peak != a && peak != b && is_sharp(peak) && peak->amplitude > 0.4 * a->amplitude &&
            fabs(imaging_peak_frequency(peak) / imaging_peak_frequency(a) - 1) < 0.01)
            return true;
    return false;
}

/* `b` is the weaker, by far for elliptical dots. */
static bool form_a_screen(const imaging_peaks *peaks, const imaging_peak *a, const imaging_peak *b)
{
    const double fa = imaging_peak_frequency(a), fb = imaging_peak_frequency(b);
    const double cosine = fabs(a->at.fx * b->at.fx + a->at.fy * b->at.fy) / (fa * fb);
    const double mismatch = fabs(fa / fb - 1);
    if (!is_sharp(a) || !is_sharp(b) || mismatch > 0.08 || cosine > 0.97)
        return false;
    const bool modulated = is_modulated(a) || is_modulated(b);
    if (modulated && b->amplitude > 0.4 * a->amplitude &&
        ((may_be_modulated(a) && may_be_modulated(b)) ||
         (mismatch < 0.01 && has_third(peaks, a, b))))
        return true;
    const bool regular = mismatch < 0.02 && (cosine < 0.03 || fabs(cosine - 0.5) < 0.03);
    return regular && b->amplitude > 0.1 * a->amplitude &&
           (modulated || has_cross_term(peaks, a, b));
}

static const imaging_peak *peak_near(const imaging_peaks *peaks, imaging_point at, double amplitude)
{
    for (const imaging_peak *peak = peaks->peak;
         peak < peaks->peak + peaks->count && peak->amplitude > amplitude; peak++)
        if (imaging_separation(peak->at, at) < 1.5 * peaks->bin)
            return peak;
    return NULL;
}

/* The frequency of the screen that two peaks belong to. Among the many inks of a coarse one, its
 * harmonics may stand out more clearly than its own, stronger waves. */
static double fundamental(const imaging_peaks *peaks, const imaging_peak *a, const imaging_peak *b)
{
    const imaging_point u = {a->at.fx / 2, a->at.fy / 2}, v = {b->at.fx / 2, b->at.fy / 2};
    const imaging_point below[][2] = {{u, v},
                                      {{u.fx + v.fx, u.fy + v.fy}, {u.fx - v.fx, u.fy - v.fy}}};
    for (size_t i = 0; i < TF_COUNT(below); i++) {
        const imaging_peak *first = peak_near(peaks, below[i][0], a->amplitude);
        const imaging_peak *second = peak_near(peaks, below[i][1], b->amplitude);
        if (first && second)
            return (imaging_peak_frequency(first) + imaging_peak_frequency(second)) / 2;
    }
    return (imaging_peak_frequency(a) + imaging_peak_frequency(b)) / 2;
}

double imaging_screen_frequency(const imaging_peaks *peaks)
{
    const imaging_peak *leading[LEADING];
    size_t count = 0;
    for (size_t i = 0; i < peaks->count && count < LEADING; i++)
        if (is_sharp(&peaks->peak[i]))
            leading[count++] = &peaks->peak[i];
    for (size_t i = 0; i < count && leading[i]->amplitude > 0.4 * leading[0]->amplitude; i++)
        for (size_t j = i + 1; j < count; j++)
            if (form_a_screen(peaks, leading[i], leading[j]))
                return fundamental(peaks, leading[i], leading[j]);
    return 0;
}

double imaging_line_screen_frequency(const imaging_amplitudes *spectrum, const imaging_peaks *peaks)
{
    const imaging_peak *peak = &peaks->peak[0];
    const double f = imaging_peak_frequency(peak);
    const double mean = spectrum->values[0] / 2;
    return is_sharp(peak) && f < 0.45 && peak->radius > 0.15 * f && peak->amplitude > 0.25 * mean
               ? f
               : 0;
}

static bool is_ink(const imaging_peak *peak, const imaging_peak *first, double screen)
{
    /* Yellow is often screened a little finer than the other inks. */
    return fabs(imaging_peak_frequency(peak) - screen) < 0.1 * screen &&
           (!first || (peak->amplitude > 0.1 * first->amplitude && peak->prominence > 40));
}

static size_t find_inks(const imaging_peaks *peaks, double screen,
                        const imaging_peak *inks[LEADING])
{
    size_t count = 0;
    for (size_t i = 0; i < peaks->count && count < LEADING; i++) {
        bool fresh = is_ink(&peaks->peak[i], count ? inks[0] : NULL, screen);
        for (size_t j = 0; j < count; j++)
            fresh &= imaging_separation(peaks->peak[i].at, inks[j]->at) > 0.15 * screen;
        if (fresh)
            inks[count++] = &peaks->peak[i];
    }
    return count;
}

bool imaging_has_dots(const imaging_peaks *peaks, double screen)
{
    const imaging_peak *inks[LEADING];
    const size_t count = find_inks(peaks, screen, inks);
    return count > 3 || (count > 1 && has_cross_term(peaks, inks[0], inks[1]));
}

imaging_screen imaging_screen_waves(const imaging_peaks *peaks, double screen)
{
    const imaging_peak *inks[LEADING];
    imaging_screen waves = {.wave_count = find_inks(peaks, screen, inks)};
    for (size_t i = 0; i < waves.wave_count; i++)
        waves.waves[i] =
            (imaging_point){round(inks[i]->at.fx * 1e5) / 1e5, round(inks[i]->at.fy * 1e5) / 1e5};
    return waves;
}

bool imaging_is_moire(const imaging_peaks *peaks, const imaging_peak *peak, double screen)
{
    enum { ORDER = 8 };
    imaging_point waves[LEADING];
    size_t count = 0;
    for (size_t i = 0; i < peaks->count && count < LEADING; i++)
        if (fabs(imaging_peak_frequency(&peaks->peak[i]) / screen - 1) < 0.03 &&
            peaks->peak[i].amplitude > 0.1 * peaks->peak[0].amplitude)
            waves[count++] = peaks->peak[i].at;
    for (const imaging_point *a = waves; a < waves + count; a++)
        for (const imaging_point *b = waves; b < a; b++)
            for (int m = 0; m <= ORDER; m++)
                for (int n = m - ORDER; n <= ORDER - m; n++) {
                    const imaging_point sum = {m * a->fx + n * b->fx, m * a->fy + n * b->fy};
                    if (imaging_separation(peak->at, sum) < 0.8 * peaks->bin)
                        return true;
                }
    return false;
}

/* A scene's power falls at least as f^-2.5, so whatever falls more slowly is the screen's residue.
 * Of the cutoffs near the screen's frequency, this takes the one with the least expected error. */
imaging_parting imaging_screen_cutoff(const imaging_amplitudes *spectrum, double screen,
                                      double factor)
{
    enum { RINGS = 128, CUTOFFS = 16 };
    double f[RINGS], total[RINGS], scene[RINGS], bound = INFINITY;
    double floor = INFINITY;
    for (int i = 0; i < RINGS; i++) {
        f[i] = screen / 8 + (M_SQRT1_2 - screen / 8) * i / RINGS;
        total[i] = imaging_radial_power(spectrum, f[i]);
        floor = f[i] < 1.1 * screen ? fmin(floor, total[i]) : floor;
    }
    for (int i = 0; i < RINGS; i++) {
        /* Some of the residue is white, and so lies under the scene's slow waves too. */
        const double white = f[i] < 0.56 * screen ? 0.4 * floor : 0;
        bound = fmin(bound, (total[i] - white) * pow(f[i], 2.5));
        scene[i] = bound / pow(f[i], 2.5);
    }
    double best = screen, least = INFINITY;
    for (int k = 0; k < CUTOFFS; k++) {
        const double cutoff = screen * (0.68 + 0.82 * k / (CUTOFFS - 1));
        double error = 0;
        for (int i = 0; i < RINGS; i++) {
            const double gain = 1 / (1 + pow(f[i] / cutoff, 4));
            error +=
                f[i] * ((1 - gain) * (1 - gain) * scene[i] + gain * gain * (total[i] - scene[i]));
        }
        best = error < least ? cutoff : best;
        least = fmin(least, error);
    }
    /* A ring's median power is ln 2 of its mean, and Parseval's theorem gives the rest. */
    const double cutoff = best * factor;
    double variance = 0;
    for (int i = 0; i < RINGS; i++)
        variance += 2 * M_PI * f[i] * (f[1] - f[0]) * (total[i] - scene[i]) /
                    pow(1 + pow(f[i] / cutoff, 4), 2);
    return (imaging_parting){cutoff,
                             sqrt(variance * (double)imaging_area(spectrum->size) / (9 * M_LN2))};
}
