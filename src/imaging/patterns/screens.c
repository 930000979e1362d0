/* Where a screen lies, nearly all of the picture's fine detail is in the screen's few waves. Type
 * has detail at those frequencies too, but at all the others as well. So a place is screened if the
 * waves explain enough of the detail round it, whatever its contrast. Grain has no waves,
 * and is known by its lone pixels, which type lacks. */
#include "imaging/patterns/screens.h"

#include "imaging/filter/filter.h"
#include "imaging/filter/smoothing.h"
#include "imaging/pass.h"
#include "imaging/patterns/blur.h"

#include "grain_cells.glsl.h"
#include "grain_share.glsl.h"
#include "screen_add.glsl.h"
#include "screen_blend.glsl.h"
#include "screen_cells.glsl.h"
#include "screen_close.glsl.h"
#include "screen_cover.glsl.h"
#include "screen_share.glsl.h"

#include <math.h>

/* In periods. A wide window tells a screen from type, and a narrow one finds its border. */
static const double narrow_window = 1.2, wide_window = 3, grain_window = 4.5;

/* In periods: half the width of the holes that are closed, such as a picture's own edges make, and
 * of those in its shadows. */
static const double small_hole = 3, large_hole = 12;

double imaging_screen_period(const imaging_screen *screen)
{
    double period = screen->grain > 0 ? IMAGING_GRAIN_PERIOD : 2;
    for (size_t i = 0; i < screen->wave_count; i++)
        period = fmax(period, 1 / hypot(screen->waves[i].fx, screen->waves[i].fy));
    return period;
}

int imaging_screen_cell(const imaging_screen *screen)
{
    int side = 2;
    while (side < IMAGING_PATTERN_GRID && 2 * side <= 1.25 * imaging_screen_period(screen))
        side *= 2;
    return side;
}

double imaging_screen_reach(const imaging_screen *screen)
{
    const double window = screen->grain > 0 ? narrow_window + grain_window : wide_window;
    return (2.5 * window + 2 * large_hole + 10) * imaging_screen_period(screen);
}

/* ---- Finding --------------------------------------------------------------------------------- */

/* Puts each wave beside the unused one that is nearest to a right angle, as an ink's two are. A
 * wave with no such partner belongs to a screen of lines, and stands beside itself. */
static size_t pair_waves(const imaging_screen *screen, const imaging_point *pairs[][2])
{
    bool used[IMAGING_MAX_SCREEN_WAVES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < screen->wave_count; i++) {
        if (used[i])
            continue;
        const imaging_point *a = &screen->waves[i];
        size_t partner = i;
        double least = 0.55;
        for (size_t j = i + 1; j < screen->wave_count; j++) {
            const imaging_point *b = &screen->waves[j];
            const double cosine =
                fabs(a->fx * b->fx + a->fy * b->fy) / (hypot(a->fx, a->fy) * hypot(b->fx, b->fy));
            if (!used[j] && cosine < least) {
                least = cosine;
                partner = j;
            }
        }
        used[partner] = true;
        pairs[count][0] = a;
        pairs[count++][1] = &screen->waves[partner];
    }
    return count;
}

/* Two blurs whose difference is the detail at about the screen's frequencies. */
static imaging_plane band_pass(imaging *gpu, const imaging_texture *source,
                               const imaging_screen *screen)
{
    double highest = 0;
    for (size_t i = 0; i < screen->wave_count; i++)
        highest = fmax(highest, hypot(screen->waves[i].fx, screen->waves[i].fy));
    imaging_plane plane = imaging_load_plain(gpu, source, IMAGING_LUMINANCE);
    imaging_replace(gpu, &plane,
                    imaging_blur_twice(gpu, plane, 0.15 / highest,
                                       fmax(0.3 * imaging_screen_period(screen), 0.7)));
    return plane;
}

static imaging_size count_cells(imaging_size size, int side)
{
    return (imaging_size){(size.width + side - 1) / side, (size.height + side - 1) / side};
}

/* The projections on a pair of waves, or with no pair the power and the tone. */
static imaging_plane measure_cells(imaging *gpu, imaging_plane blurs, int side,
                                   const imaging_point *const *pair)
{
    const imaging_size size = count_cells(blurs.size, side);
    const imaging_point none = {0}, a = pair ? *pair[0] : none, b = pair ? *pair[1] : none;
    return imaging_map(gpu, embedded_screen_cells_glsl, pair ? TEXFFT_RGBA32F : TEXFFT_RG32F, size,
                       UNIFORMS(U_PLANE("blurs", blurs), U_INT("side", side),
                                U_VEC2("first", a.fx, a.fy), U_VEC2("second", b.fx, b.fy),
                                U_OPTION("POWER", !pair)));
}

/* What is known of each cell. */
typedef struct evidence {
    imaging_plane shares; /* Under the narrow window and the wide one. */
    imaging_plane tones;  /* In green. */
    double narrow, wide;  /* The shares that a screen reaches. */
    double black;
} evidence;

/* `period` is in cells. */
static imaging_plane close_holes(imaging *gpu, const evidence *found, double period)
{
    const imaging_plane shares = found->shares;
    const int small = (int)lround(small_hole * period), large = (int)lround(large_hole * period);
    const imaging_size padded = {shares.size.width + 2 * small, shares.size.height + 2 * small};
    imaging_plane plane = {0};
    for (int stage = 0; stage < 4; stage++)
        imaging_replace(
            gpu, &plane,
            imaging_map(gpu, embedded_screen_close_glsl, stage < 3 ? TEXFFT_RGBA32F : TEXFFT_RG32F,
                        stage < 3 ? padded : shares.size,
                        UNIFORMS(U_PLANE("plane", stage ? plane : shares),
                                 U_PLANE("shares", shares), U_PLANE("tones", found->tones),
                                 U_INT("stage", stage), U_IVEC2("reach", small, large),
                                 U_FLOAT("black", found->black),
                                 U_VEC2("thresholds", found->narrow, found->wide))));
    return plane;
}

static void weigh_waves(imaging *gpu, const imaging_texture *source, const imaging_screen *screen,
                        evidence *found)
{
    const int side = imaging_screen_cell(screen);
    const double period = imaging_screen_period(screen) / side;
    const imaging_plane blurs = band_pass(gpu, source, screen);
    imaging_plane power = measure_cells(gpu, blurs, side, NULL), shares = {0};
    found->tones = imaging_blur(gpu, power, narrow_window * period);
    imaging_replace(gpu, &power,
                    imaging_blur_twice(gpu, power, narrow_window * period, wide_window * period));
    const imaging_point *pairs[IMAGING_MAX_SCREEN_WAVES][2];
    const size_t inks = pair_waves(screen, pairs);
    for (size_t i = 0; i < inks; i++) {
        const bool lone = pairs[i][0] == pairs[i][1];
        const imaging_plane cells = measure_cells(gpu, blurs, side, pairs[i]);
        const imaging_plane narrow = imaging_blur(gpu, cells, narrow_window * period);
        const imaging_plane wide = imaging_blur(gpu, cells, wide_window * period);
        imaging_replace(gpu, &shares,
                        imaging_map(gpu, embedded_screen_share_glsl, TEXFFT_RG32F, cells.size,
                                    UNIFORMS(U_PLANE("total", shares), U_OPTION("MORE", i),
                                             U_PLANE("narrow", narrow), U_PLANE("wide", wide),
                                             U_PLANE("power", power),
                                             U_VEC2("scale", lone ? 0.5 : 1, lone ? 0.3 : 1))));
        imaging_give(gpu, cells);
        imaging_give(gpu, narrow);
        imaging_give(gpu, wide);
    }
    imaging_give(gpu, blurs);
    imaging_give(gpu, power);
    found->shares = shares;
    /* The more waves, the more of anything they explain by chance. */
    found->narrow += 0.05 * (double)inks;
    found->wide += 0.03 * (double)inks;
}

static imaging_plane share_grain(imaging *gpu, const evidence *found, double step,
                                 imaging_plane cells, imaging_plane votes)
{
    return imaging_map(gpu, embedded_grain_share_glsl, TEXFFT_RG32F, found->tones.size,
                       UNIFORMS(U_PLANE("cells", cells), U_PLANE("near", found->tones),
                                U_PLANE("votes", votes), U_OPTION("VOTE", !votes.name),
                                U_PLANE("waves", found->shares),
                                U_OPTION("WAVES", votes.name && found->shares.name),
                                U_VEC2("thresholds", found->narrow, found->wide),
                                U_FLOAT("black", found->black), U_FLOAT("least_step", step)));
}

static void weigh_grain(imaging *gpu, const imaging_texture *source, const imaging_screen *screen,
                        evidence *found)
{
    const int side = imaging_screen_cell(screen);
    const double period = (double)IMAGING_GRAIN_PERIOD / side;
    imaging_plane cells = imaging_load_plain(gpu, source, IMAGING_LUMINANCE);
    imaging_replace(gpu, &cells,
                    imaging_map(gpu, embedded_grain_cells_glsl, TEXFFT_RGBA32F,
                                count_cells(cells.size, side),
                                UNIFORMS(U_PLANE("plane", cells), U_INT("side", side),
                                         U_FLOAT("least_step", screen->grain))));
    imaging_replace(gpu, &found->tones, imaging_blur(gpu, cells, narrow_window * period));
    imaging_plane votes = share_grain(gpu, found, screen->grain, cells, (imaging_plane){0});
    imaging_replace(gpu, &votes, imaging_blur(gpu, votes, grain_window * period));
    imaging_replace(gpu, &found->shares, share_grain(gpu, found, screen->grain, cells, votes));
    imaging_give(gpu, cells);
    imaging_give(gpu, votes);
}

/* For each cell, a score that passes 1 where the screen lies, and the share that it explains. */
static imaging_plane score_cells(imaging *gpu, const imaging_texture *source,
                                 const imaging_screen *screen)
{
    evidence found = {.narrow = 0.21, .wide = 0.1, .black = fmin(imaging_zero_level(source, 0), 0)};
    if (screen->wave_count > 0)
        weigh_waves(gpu, source, screen, &found);
    if (screen->grain > 0)
        weigh_grain(gpu, source, screen, &found);
    const imaging_plane score =
        close_holes(gpu, &found, imaging_screen_period(screen) / imaging_screen_cell(screen));
    imaging_give(gpu, found.shares);
    imaging_give(gpu, found.tones);
    return score;
}

static imaging_plane spread(imaging *gpu, imaging_plane cells, int side, imaging_plane claims,
                            bool claim, imaging_size size)
{
    return imaging_map(gpu, embedded_screen_cover_glsl, claim ? TEXFFT_RG32F : TEXFFT_R32F, size,
                       UNIFORMS(U_PLANE("cells", cells), U_FLOAT("side", side),
                                U_PLANE("claims", claims), U_OPTION("OTHERS", claims.name),
                                U_OPTION("CLAIM", claim)));
}

imaging_plane imaging_screen_cover(imaging *gpu, const imaging_texture *source,
                                   const imaging_screen *screen)
{
    imaging_plane cells = score_cells(gpu, source, screen);
    imaging_replace(gpu, &cells, spread(gpu, cells, 1, (imaging_plane){0}, false, cells.size));
    return cells;
}

/* ---- Filtering ------------------------------------------------------------------------------- */

/* These two return new textures, and give back their last operand. */

static imaging_texture filter_by(imaging *gpu, const imaging_recipe *recipe, imaging_texture source)
{
    const imaging_texture filtered = imaging_floats_like(gpu, &source);
    imaging_filter_into(gpu, &source, recipe, (imaging_plane){0}, &filtered);
    imaging_give_texture(gpu, &source);
    return filtered;
}

static imaging_filtered load_channel(imaging *gpu, void *source, int channel)
{
    return (imaging_filtered){.plane = imaging_load_plain(gpu, source, channel)};
}

static imaging_texture smooth_by(imaging *gpu, imaging_smoothing smoothing, imaging_texture source)
{
    const imaging_texture smooth = imaging_floats_like(gpu, &source);
    imaging_each_channel_smoothed(gpu, &source, IMAGING_AVERAGES, smoothing, load_channel, &source,
                                  &smooth);
    imaging_give_texture(gpu, &source);
    return smooth;
}

/* first + factor * second, with the first one's opacity. */
static imaging_texture add(imaging *gpu, const imaging_texture *first, float factor,
                           const imaging_texture *second)
{
    const imaging_texture sum = imaging_floats_like(gpu, first);
    for (int layer = 0; layer < imaging_texture_layers(&sum); layer++) {
        float factors[4];
        for (int i = 0; i < 4; i++)
            factors[i] = 4 * layer + i < imaging_texture_colours(first) ? factor : 0;
        imaging_merge(gpu, embedded_screen_add_glsl, sum.layers[layer], -1,
                      UNIFORMS(U_PLANE("first", first->layers[layer]),
                               U_PLANE("second", second->layers[layer]),
                               U_VEC4("factors", 1, factors)));
    }
    return sum;
}

/* The whole picture through one screen's filter. A notch rings at a hard edge, and the hardest is
 * the picture's own border with the paper. So a first round makes a sketch that has only such
 * edges, and the gains then act on what the sketch leaves. */
static imaging_texture filter_for(imaging *gpu, const imaging_texture *source,
                                  const imaging_recipe *recipe, int number)
{
    imaging_recipe gains;
    imaging_note(gpu, imaging_recipe_part(&gains, recipe, number));
    const imaging_smoothing fine = gains.smoothing;
    const imaging_smoothing coarse = {4 * fine.level,
                                      .spacing = 2 * imaging_smoothing_spacing(fine)};
    gains.smoothing.level = 0;
    imaging_texture result = imaging_floats_like(gpu, source);
    imaging_filter_into(gpu, source, &gains, (imaging_plane){0}, &result);
    if (fine.level > 0) {
        const imaging_texture sketch = smooth_by(gpu, coarse, result);
        imaging_texture rest = add(gpu, source, -1, &sketch);
        rest.units = NULL;
        rest = filter_by(gpu, &gains, rest);
        result = add(gpu, &sketch, 1, &rest);
        imaging_give_texture(gpu, &sketch);
        imaging_give_texture(gpu, &rest);
        result = smooth_by(gpu, fine, result);
    }
    imaging_recipe_free(&gains);
    return result;
}

imaging_texture imaging_remove_screens(imaging *gpu, const imaging_texture *source,
                                       const imaging_recipe *recipe)
{
    const imaging_screen *screens = recipe->patterns.screens;
    const size_t count = recipe->patterns.screen_count;
    imaging_plane cells[IMAGING_MAX_SCREENS], claims = {0};
    for (size_t i = 0; i < count; i++) {
        cells[i] = score_cells(gpu, source, &screens[i]);
        if (count > 1)
            imaging_replace(gpu, &claims,
                            spread(gpu, cells[i], imaging_screen_cell(&screens[i]), claims, true,
                                   source->size));
    }
    imaging_texture result = *source;
    for (size_t i = 0; i < count; i++) {
        const imaging_texture filtered = filter_for(gpu, source, recipe, (int)i + 1);
        const imaging_plane cover =
            spread(gpu, cells[i], imaging_screen_cell(&screens[i]), claims, false, source->size);
        const imaging_texture so_far = result;
        result = imaging_floats_like(gpu, source);
        for (int layer = 0; layer < imaging_texture_layers(&result); layer++)
            imaging_merge(gpu, embedded_screen_blend_glsl, result.layers[layer], -1,
                          UNIFORMS(U_PLANE("so_far", so_far.layers[layer]),
                                   U_PLANE("source", source->layers[layer]),
                                   U_PLANE("filtered", filtered.layers[layer]),
                                   U_PLANE("cover", cover)));
        if (i > 0)
            imaging_give_texture(gpu, &so_far);
        imaging_give_texture(gpu, &filtered);
        imaging_give(gpu, cover);
        imaging_give(gpu, cells[i]);
    }
    imaging_give(gpu, claims);
    return result;
}
