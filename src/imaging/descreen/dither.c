/* A printer's dots have nothing below their own frequency. Bayer's matrix is a chessboard of pixels
 * for middle tones, and ever coarser lattices for the tones between, so its strongest peak is its
 * finest and says little about the filter. Its peaks lie at known places, so the recipe is a fixed
 * one, scaled by the size of the dither's pixels and by the step between its levels. */
#include "imaging/descreen/dither.h"

#include "math/integer.h"

enum { LARGEST_PIXEL = 4 };

/* In eighths of a cycle for each of the dither's pixels. The first waves mark where it lies. */
static const int lattice[][2] = {{4, 0}, {0, 4},  {2, 2}, {2, -2}, {2, 0}, {0, 2},
                                 {4, 4}, {4, -4}, {4, 2}, {2, 4},  {1, 1}, {1, -1},
                                 {3, 1}, {3, -1}, {1, 3}, {1, -3}, {3, 3}, {3, -3}};
enum { MARKING = 8, CHESSBOARD = 6, STRONG = 10 };

static imaging_point wave_at(size_t index, int pixel)
{
    return (imaging_point){lattice[index][0] / (8.0 * pixel), lattice[index][1] / (8.0 * pixel)};
}

static const imaging_peak *peak_at(const imaging_peaks *peaks, size_t index, int pixel)
{
    for (const imaging_peak *peak = peaks->peak; peak < peaks->peak + peaks->count; peak++)
        if (imaging_separation(peak->at, wave_at(index, pixel)) < 1.5 * peaks->bin)
            return peak;
    return NULL;
}

static bool is_dither(const imaging_peaks *peaks, int pixel)
{
    const imaging_peak *chessboard = peak_at(peaks, CHESSBOARD, pixel);
    if (!chessboard || !chessboard->convincing || chessboard->radius == 0 ||
        chessboard->amplitude < 0.5 * peaks->peak[0].amplitude)
        return false;
    /* Enlarged, the chessboard is a printer's screen too, and only the coarser lattices tell. */
    const int finer = (peak_at(peaks, 0, pixel) != NULL) + (peak_at(peaks, 1, pixel) != NULL);
    const int coarser = (peak_at(peaks, 2, pixel) != NULL) + (peak_at(peaks, 3, pixel) != NULL);
    return finer > 0 && (pixel == 1 ? finer + coarser >= 2 : coarser == 2);
}

void imaging_find_dither(imaging *gpu, const imaging_picture *picture,
                         const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                         double strength, imaging_pattern *pattern)
{
    int pixel = 1;
    while (pixel <= LARGEST_PIXEL && !is_dither(peaks, pixel))
        pixel++;
    if (pixel > LARGEST_PIXEL)
        return;
    /* Enlarging and decoding leave faint marks on the same lattice. */
    const double noise = imaging_root_mean_square(spectrum, 0.2 / pixel);
    if (peaks->peak[0].amplitude < 0.35 * noise)
        return;
    /* Dithering between two levels adds a variance of about a sixth of their step squared. */
    const imaging_survey values = imaging_survey_of(picture);
    const double range = values.most - values.least;
    const double step = fmin(sqrt(8) * noise / range, 1);
    const double cutoff = 0.19 / (pow(step, 0.6) * pixel * sqrt(strength));
    imaging_recipe *recipe = &pattern->recipe;
    imaging_note(
        gpu, imaging_recipe_add_pass(recipe, (imaging_pass){.cutoff = round(cutoff * 1e4) / 1e4}));
    recipe->smoothing = (imaging_smoothing){fmin(0.115 * sqrt(step) * range * strength, 1e9), pixel,
                                            .steered = true};
    for (size_t i = 0; i < TF_COUNT(lattice); i++) {
        /* Unless it is enlarged, the chessboard's two waves are one. */
        if (pixel == 1 && i == CHESSBOARD + 1)
            continue;
        const imaging_point at = wave_at(i, pixel);
        const double radius = (i < STRONG ? 0.05 : 0.015) * fmax(step, 0.3) / pixel;
        imaging_note(
            gpu, imaging_recipe_add_notch(
                     recipe, (imaging_notch){at.fx, at.fy, .radius = round(radius * 1e4) / 1e4}));
        if (i < MARKING)
            pattern->screen.waves[pattern->screen.wave_count++] = at;
    }
    /* The few dots of the darkest and lightest tones have no lattice to speak of. */
    pattern->screen.grain = pixel == 1 ? fmin(round(50 * step) / 100 * range, 1e9) : 0;
    pattern->dither = pattern->findings.halftone = true;
    pattern->findings.peaks = recipe->notch_count;
    pattern->findings.strongest = wave_at(CHESSBOARD, pixel);
}
