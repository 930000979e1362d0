/* Such bands smear over the whole picture's spectrum, but make a peak in that of each block, which
 * moves a little from one block to the next. A chain of those across most of the picture proposes
 * them, and a trial confirms them. Slow ones are looked for in the picture shrunk. */
#include "imaging/descreen/drift.h"

#include "imaging/descreen/blocks.h"
#include "imaging/descreen/subject.h"
#include "imaging/patterns/bands.h"
#include "imaging/spectrum/analysis.h"
#include "math/integer.h"

#include <stdlib.h>

enum { GRID = 5, BLOCKS = GRID * GRID, LEADING = 4, LARGEST_TRIAL = 512 };

typedef struct block {
    imaging_block_peaks peaks;
    bool hard[LEADING];  /* The peak has harmonics, as edges make. */
    bool taken[LEADING]; /* By a chain. */
} block;

/* The picture at one scale. */
typedef struct level {
    imaging *gpu;
    const imaging_picture *picture;
    size_t step;
    int side; /* Of a block. */
    block blocks[BLOCKS];
} level;

/* ---- Blocks ---------------------------------------------------------------------------------- */

/* The divergence of the gradient, with the gradient softly limited to about its median size. Edges
 * and stars then count no more than a gentle slope does. */
static void curvature(const imaging_picture *from, size_t channel, float *to)
{
    const size_t side = from->width, n = from->channels, steps[] = {n, n * side};
    const float *values = from->data;
    double roots = 0;
    for (size_t i = channel; i < n * side * (side - 1); i += n)
        roots += sqrtf(fabsf(values[i + n] - values[i]) + fabsf(values[i + n * side] - values[i]));
    const float limit = (float)pow(roots / (double)(side * (side - 1)), 2) + 1e-15F;
    for (size_t y = 0; y + 1 < side; y++)
        for (size_t x = 0; x + 1 < side; x++) {
            const size_t i = (y * side + x) * n + channel;
            const float slope[] = {values[i + steps[0]] - values[i],
                                   values[i + steps[1]] - values[i]};
            const float scale =
                limit / sqrtf(limit * limit + slope[0] * slope[0] + slope[1] * slope[1]);
            for (int axis = 0; axis < 2; axis++) {
                to[i] -= scale * slope[axis];
                to[i + steps[axis]] += scale * slope[axis];
            }
        }
}

/* The spectrum of the limited gradient, which is about level for a scene. */
static imaging_amplitudes slope_spectrum(imaging *gpu, const imaging_picture *piece)
{
    imaging_picture bent = *piece;
    bent.data = imaging_allocate(gpu, imaging_pixels(piece) * piece->channels, sizeof(float));
    for (size_t channel = 0; bent.data && channel < piece->channels; channel++)
        curvature(piece, channel, bent.data);
    const imaging_amplitudes spectrum = imaging_block_spectrum(gpu, &bent);
    free(bent.data);
    const int side = spectrum.size.width;
    for (int y = 0; spectrum.values && y < side; y++)
        for (int x = 0; x <= side / 2; x++) {
            const float across = sinf((float)M_PI * (float)x / (float)side);
            const float down = sinf((float)M_PI * (float)y / (float)side);
            spectrum.values[imaging_bin_index(spectrum.size, x, y, NULL)] *=
                x || y ? 0.5F / sqrtf(across * across + down * down) : 0;
        }
    return spectrum;
}

static bool has_harmonics(const imaging_amplitudes *spectrum, const imaging_peak *peak)
{
    double power = 0;
    for (int n = 2; n <= 4; n++)
        power +=
            pow(imaging_height_at(spectrum, (imaging_point){n * peak->at.fx, n * peak->at.fy}), 2);
    return power > 0.3 * pow(peak->amplitude, 2);
}

static void look_at_blocks(level *work)
{
    const imaging_picture *picture = work->picture;
    const size_t span = (size_t)work->side * work->step;
    for (size_t i = 0; i < BLOCKS; i++) {
        const imaging_region region = {i % GRID * (picture->width - span) / (GRID - 1),
                                       i / GRID * (picture->height - span) / (GRID - 1),
                                       {work->side, work->side},
                                       work->step};
        const imaging_picture piece = imaging_cut(work->gpu, picture, region);
        const imaging_amplitudes spectrum = slope_spectrum(work->gpu, &piece);
        block *here = &work->blocks[i];
        *here = (block){.peaks = imaging_find_block_peaks(work->gpu, &spectrum, 2, 14)};
        here->peaks.count = tf_min(here->peaks.count, LEADING);
        for (size_t j = 0; j < here->peaks.count; j++)
            here->hard[j] = has_harmonics(&spectrum, &here->peaks.peak[j]);
        free(spectrum.values);
        free(piece.data);
    }
}

/* The recipe's steady waves are accounted for. */
static void take_known(level *work, const imaging_recipe *recipe, double scale)
{
    for (block *here = work->blocks; here < work->blocks + BLOCKS; here++)
        for (size_t j = 0; j < here->peaks.count; j++)
            for (const imaging_notch *n = recipe->notches;
                 n && n < recipe->notches + recipe->notch_count; n++)
                here->taken[j] |=
                    imaging_separation(here->peaks.peak[j].at,
                                       (imaging_point){n->fx * scale, n->fy * scale}) <
                    1.5 / work->side;
}

/* ---- Chains ---------------------------------------------------------------------------------- */

typedef struct chain {
    size_t count, hard;
    int which[BLOCKS];        /* Each block's peak, or -1. */
    imaging_point at[BLOCKS]; /* Its frequency, or the mirror image if that is nearer. */
    double score;
} chain;

static void link_block(chain *links, const level *work, int index, int which, imaging_point at)
{
    links->count++;
    links->hard += work->blocks[index].hard[which];
    links->score += log(work->blocks[index].peaks.peak[which].prominence);
    links->which[index] = which;
    links->at[index] = at;
}

/* The strongest free peak near a neighbour's joins the chain. */
static bool extend(chain *links, const level *work, int index, imaging_point near)
{
    const block *here = &work->blocks[index];
    const double reach = fmin(0.3 * hypot(near.fx, near.fy), 0.04) + 0.5 / work->side;
    for (size_t j = 0; links->which[index] < 0 && j < 2 * here->peaks.count; j++) {
        const double sign = j % 2 ? -1 : 1;
        const imaging_point at = {sign * here->peaks.peak[j / 2].at.fx,
                                  sign * here->peaks.peak[j / 2].at.fy};
        if (!here->taken[j / 2] && hypot(at.fx - near.fx, at.fy - near.fy) < reach) {
            link_block(links, work, index, (int)j / 2, at);
            return true;
        }
    }
    return false;
}

static chain grow(const level *work, int seed, int which)
{
    chain links = {0};
    for (int i = 0; i < BLOCKS; i++)
        links.which[i] = -1;
    link_block(&links, work, seed, which, work->blocks[seed].peaks.peak[which].at);
    int queue[BLOCKS] = {seed};
    for (size_t next = 0; next < links.count; next++)
        for (int i = 0; i < BLOCKS; i++) {
            const int from = queue[next];
            if (abs(i % GRID - from % GRID) + abs(i / GRID - from / GRID) == 1 &&
                extend(&links, work, i, links.at[from]))
                queue[links.count - 1] = i;
        }
    return links;
}

/* Its peaks become taken. */
static chain best_chain(level *work)
{
    chain best = {0};
    for (int i = 0; i < BLOCKS; i++)
        for (size_t j = 0; j < work->blocks[i].peaks.count; j++) {
            const chain links = work->blocks[i].taken[j] ? best : grow(work, i, (int)j);
            best = links.score > best.score ? links : best;
        }
    for (int i = 0; best.count > 0 && i < BLOCKS; i++)
        if (best.which[i] >= 0)
            work->blocks[i].taken[best.which[i]] = true;
    return best;
}

/* A disc round the chain's frequencies, with room for their drift beyond the outer blocks' middles.
 */
static imaging_band enclose(const level *work, const chain *links)
{
    imaging_point low = {1, 1}, high = {-1, -1};
    for (int i = 0; i < BLOCKS; i++)
        if (links->which[i] >= 0) {
            low = (imaging_point){fmin(low.fx, links->at[i].fx), fmin(low.fy, links->at[i].fy)};
            high = (imaging_point){fmax(high.fx, links->at[i].fx), fmax(high.fy, links->at[i].fy)};
        }
    const double shorter =
        (double)tf_min(work->picture->width, work->picture->height) / (double)work->step;
    const double room = 1.1 * shorter / fmax(shorter - work->side, shorter / 2);
    imaging_band band = {remainder((low.fx + high.fx) / 2, 1), remainder((low.fy + high.fy) / 2, 1),
                         room * hypot(high.fx - low.fx, high.fy - low.fy) / 2 + 0.3 / work->side};
    band.spread = fmin(band.spread, fmin(0.85 * hypot(band.fx, band.fy), IMAGING_WIDEST_SPREAD));
    return band;
}

/* ---- Trials ---------------------------------------------------------------------------------- */

static imaging_raster read_raster(imaging *gpu, imaging_plane plane)
{
    return (imaging_raster){plane.size, imaging_read(gpu, plane)};
}

/* Coloured bands may cancel in grey, so the colours are tried in turn. */
static bool passes_trial(const level *work, imaging_band band, double strength, size_t most)
{
    imaging *gpu = work->gpu;
    const double period = 1 / hypot(band.fx, band.fy);
    const imaging_picture piece =
        imaging_cut(gpu, work->picture, imaging_middle(work->picture, most, work->step));
    const imaging_texture texture = imaging_upload(gpu, &piece);
    bool passed = false;
    for (int channel = 0; !passed && channel < texture.channels && channel < 3; channel++) {
        const imaging_plane plane = imaging_load_plain(gpu, &texture, channel);
        const imaging_plane rest = imaging_subtract_band(gpu, plane, band);
        const imaging_raster before = read_raster(gpu, plane), after = read_raster(gpu, rest);
        passed = after.values && imaging_was_overlay(gpu, before, after, period, strength);
        if (passed && strength < IMAGING_FORCEFUL) {
            /* Deep ripples with nothing beneath are corduroy, or a corrugated roof. */
            const imaging_ground ground = imaging_look_beneath(gpu, before, period);
            passed = !(ground.depth > 0.1 * ground.tone && ground.depth < ground.tone &&
                       (ground.even > 0.95 || (ground.lit && ground.smooth)));
        }
        free(before.values);
        free(after.values);
        imaging_give(gpu, plane);
        imaging_give(gpu, rest);
    }
    imaging_give_texture(gpu, &texture);
    free(piece.data);
    return passed;
}

/* A pixel of the level is `scale` pixels of the picture that the recipe is for. */
static void search(level *work, double scale, double strength, const imaging_pattern *whole,
                   imaging_patterns *found)
{
    look_at_blocks(work);
    if (whole->steady)
        take_known(work, &whole->recipe, scale);
    const size_t most = imaging_workable_side(work->gpu, work->picture, LARGEST_TRIAL);
    for (size_t trial = 0; trial <= found->band_count + 1 && found->band_count < IMAGING_MAX_BANDS;
         trial++) {
        const chain links = best_chain(work);
        const imaging_band band = enclose(work, &links);
        if (links.count < 3 * BLOCKS / 5 || links.score < log(35) * (double)links.count ||
            hypot(band.fx, band.fy) * work->side < 1.5)
            return;
        /* Bars and lines of text. Their harmonics are no better. */
        if (2 * links.hard > links.count && strength < IMAGING_FORCEFUL)
            return;
        if (passes_trial(work, band, strength, most))
            found->bands[found->band_count++] = (imaging_band){
                round(band.fx / scale * 1e6) / 1e6, round(band.fy / scale * 1e6) / 1e6,
                ceil(band.spread / scale * 1e6) / 1e6};
    }
}

void imaging_find_bands(imaging *gpu, const imaging_picture *picture, double strength,
                        const imaging_pattern *whole, imaging_patterns *found)
{
    const size_t shorter = tf_min(picture->width, picture->height), coarsest = shorter / 200;
    const int side = shorter >= 200 ? 128 : 64;
    found->band_count = 0;
    if (shorter < 100 || imaging_workable_side(gpu, picture, (size_t)side) < (size_t)side)
        return;
    level work = {gpu, picture, 1, .side = side};
    /* Shrinking turns a fine pattern into false bands, so the search ends before that. */
    for (; work.step < tf_max(coarsest / 2, 2) && found->band_count == 0; work.step *= 6)
        if (work.step == 1 || whole->finest * (double)work.step < 0.5)
            search(&work, (double)work.step, strength, whole, found);
    if (coarsest < 2 || found->band_count > 0 || whole->finest * (double)coarsest >= 0.5)
        return;
    const imaging_picture small =
        imaging_cut(gpu, picture, imaging_middle(picture, SIZE_MAX, coarsest));
    work = (level){gpu, &small, 1, .side = side};
    if (small.data)
        search(&work, (double)coarsest, strength, whole, found);
    free(small.data);
}
