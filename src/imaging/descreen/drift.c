/* Such bands smear over the whole picture's spectrum, but make a peak in that of each block, which
 * moves a little from one block to the next. A chain of those across most of the picture proposes
 * them, and a trial confirms them. Slow ones are looked for in the picture shrunk. */
#include "imaging/descreen/drift.h"

#include "imaging/descreen/blocks.h"
#include "imaging/descreen/subject.h"
#include "imaging/descreen/writing.h"
#include "imaging/filter/repair.h"
#include "imaging/patterns/bands.h"
#include "imaging/spectrum/analysis.h"
#include "math/integer.h"

#include <stdlib.h>

enum { GRID = 5, BLOCKS = GRID * GRID, BLOCK_SIDE = 128, LEADING = 4, LARGEST_TRIAL = 512 };

/* A band's spread has this much to spare, in a block's bins. */
static const double spare = 0.3;

typedef struct block {
    imaging_block_peaks peaks;
    bool hard[LEADING];  /* The peak has harmonics, as edges make. */
    bool taken[LEADING]; /* By a chain. */
} block;

/* The picture at one scale. */
typedef struct level {
    imaging *gpu;
    double strength;
    const imaging_pattern *whole;
    const imaging_picture *page;
    const imaging_picture *picture; /* The page, or a smaller copy. */
    size_t step;                    /* Of `picture`'s pixels, for each of the level's. */
    double scale;                   /* The same for the page's. */
    bool anchored;                  /* The bands on trial are a steady wave's. */
    bool rivalled;                  /* Some bands have been tried against a steady wave. */
    int side;                       /* Of a block. */
    block blocks[BLOCKS];
} level;

/* ---- Blocks ---------------------------------------------------------------------------------- */

/* Replaces a channel by the divergence of its gradient, with the gradient softly limited to about
 * its median size. Edges and stars then count no more than a gentle slope does. */
static void take_curvature(float *values, size_t side, size_t n)
{
    const size_t row = n * side;
    double roots = 0;
    for (size_t i = 0; i < row * (side - 1); i += n)
        roots += sqrtf(fabsf(values[i + n] - values[i]) + fabsf(values[i + row] - values[i]));
    const float limit = (float)pow(roots / (double)(side * (side - 1)), 2) + 1e-15F;
    float above[BLOCK_SIDE] = {0};
    for (size_t y = 0; y < side; y++) {
        float left = 0;
        for (size_t x = 0; x < side; x++) {
            float *here = values + y * row + x * n;
            const bool inside = x + 1 < side && y + 1 < side;
            const float across = inside ? here[n] - *here : 0,
                        down = inside ? here[row] - *here : 0;
            const float scale = limit / sqrtf(limit * limit + across * across + down * down);
            *here = left + above[x] - scale * (across + down);
            left = scale * across;
            above[x] = scale * down;
        }
    }
}

static void bend_block(void *user, size_t index)
{
    const imaging_picture *stack = user;
    const size_t side = stack->width, n = stack->channels;
    for (size_t channel = 0; channel < n; channel++)
        take_curvature((float *)stack->data + index * side * side * n + channel, side, n);
}

/* The blocks' spectra of the limited gradient, which is about level for a scene. The caller frees
 * them. The stack is overwritten. */
static float *slope_spectra(imaging *gpu, imaging_picture *stack)
{
    const int side = (int)stack->width;
    const size_t samples = imaging_pixels(stack) * stack->channels, bins = imaging_block_bins(side);
    float *values = imaging_allocate(gpu, BLOCKS * bins, sizeof *values);
    if (values)
        imaging_share(gpu, BLOCKS, samples / BLOCKS, bend_block, stack);
    imaging_measure_stack(gpu, stack, tf_min(imaging_block_batch(gpu, stack, stack->width), BLOCKS),
                          values);
    for (int y = 0; values && y < side; y++)
        for (int x = 0; x <= side / 2; x++) {
            const float across = sinf((float)M_PI * (float)x / (float)side);
            const float down = sinf((float)M_PI * (float)y / (float)side);
            const float gain = x || y ? 0.5F / sqrtf(across * across + down * down) : 0;
            const size_t bin = imaging_bin_index((imaging_size){side, side}, x, y, NULL);
            for (size_t i = 0; i < BLOCKS; i++)
                values[i * bins + bin] *= gain;
        }
    return values;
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
    imaging_region regions[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++)
        regions[i] = (imaging_region){i % GRID * (picture->width - span) / (GRID - 1),
                                      i / GRID * (picture->height - span) / (GRID - 1),
                                      {work->side, work->side},
                                      work->step};
    imaging_picture stack = imaging_cut_stack(work->gpu, picture, regions, BLOCKS, false);
    float *values = slope_spectra(work->gpu, &stack);
    free(stack.data);
    imaging_block_peaks peaks[BLOCKS] = {{0}};
    if (values)
        imaging_find_block_peaks(work->gpu, imaging_block_spectrum(values, work->side, 0), BLOCKS,
                                 2, 14, peaks);
    for (size_t i = 0; i < BLOCKS; i++) {
        block *here = &work->blocks[i];
        *here = (block){.peaks = peaks[i]};
        here->peaks.count = tf_min(here->peaks.count, LEADING);
        for (size_t j = 0; j < here->peaks.count; j++) {
            const imaging_amplitudes spectrum = imaging_block_spectrum(values, work->side, i);
            here->hard[j] = has_harmonics(&spectrum, &here->peaks.peak[j]);
        }
    }
    free(values);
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
                         room * hypot(high.fx - low.fx, high.fy - low.fy) / 2 + spare / work->side,
                         false};
    band.spread = fmin(band.spread, fmin(0.85 * hypot(band.fx, band.fy), IMAGING_WIDEST_SPREAD));
    return band;
}

/* ---- Trials ---------------------------------------------------------------------------------- */

/* Gives the plane back. */
static imaging_raster read_raster(imaging *gpu, imaging_plane plane)
{
    const imaging_raster raster = {plane.size, imaging_read(gpu, plane)};
    imaging_give(gpu, plane);
    return raster;
}

/* Deep ripples with nothing beneath are corduroy, or a corrugated roof. */
static bool is_subject(imaging *gpu, imaging_raster grey, double period)
{
    const imaging_ground ground = imaging_look_beneath(gpu, grey, period);
    return ground.depth > 0.1 * ground.tone && ground.depth < ground.tone &&
           (ground.even > 0.95 || (ground.lit && ground.smooth));
}

/* With the other waves gone too, the bands must leave a channel smoother than it is in `rival`.
 * This chooses how they act. */
static bool try_channel(const level *work, imaging_plane plane, const imaging_repair *others,
                        imaging_raster before, imaging_raster rival, imaging_band *band)
{
    imaging *gpu = work->gpu;
    const double period = 1 / hypot(band->fx, band->fy);
    imaging_raster after[2];
    for (int i = 0; i < 2; i++) {
        band->proportional = i;
        after[i] = read_raster(
            gpu, imaging_repair_plane(gpu, others, imaging_subtract_band(gpu, plane, *band)));
    }
    bool passed = imaging_ok(gpu);
    if (passed) {
        const double added = imaging_roughness(after[0], period);
        const double multiplied = imaging_roughness(after[1], period);
        band->proportional = multiplied < added;
        passed =
            fmin(added, multiplied) < fmin(0.97 * imaging_roughness(before, period),
                                           0.995 * imaging_roughness(rival, period)) &&
            imaging_was_overlay(gpu, before, after[band->proportional], period, work->strength) &&
            (work->strength >= IMAGING_FORCEFUL || !is_subject(gpu, before, period));
    }
    free(after[0].values);
    free(after[1].values);
    return passed;
}

/* The recipe's steady waves: `all` of them, or those that the bands would not replace. */
static imaging_repair steady_waves(const level *work, imaging_band band, bool all,
                                   imaging_size size)
{
    const imaging_recipe *recipe = &work->whole->recipe;
    imaging_waves waves = {.weighted = true};
    for (size_t i = 0; work->whole->steady && i < recipe->notch_count; i++) {
        const imaging_notch *notch = &recipe->notches[i];
        const imaging_point at = {notch->fx * work->scale, notch->fy * work->scale};
        const bool near = imaging_separation(at, (imaging_point){band.fx, band.fy}) <
                          band.spread + 2.0 / work->side;
        if (notch->steady && (all || !near) && fmax(fabs(at.fx), fabs(at.fy)) <= 0.5)
            waves.frequency[waves.count++] = at;
    }
    return (imaging_repair){.fit = imaging_fit_create(work->gpu, &waves, size)};
}

/* Bands may drift by cycles across a large picture, and still be steady in the trial's piece. */
static bool drifts_beyond(const level *work, imaging_band band, size_t piece)
{
    const size_t side = tf_min(work->picture->width, work->picture->height) / work->step;
    return !work->anchored && side > 2 * piece &&
           (band.spread - spare / work->side) * (double)side > 3;
}

/* Coloured bands may cancel in grey, so the colours of those that are plain to see are tried in
 * turn. */
static bool passes_trial(level *work, imaging_band *band, bool plain_to_see)
{
    imaging *gpu = work->gpu;
    const size_t most = imaging_workable_side(gpu, work->picture, LARGEST_TRIAL);
    const imaging_picture piece =
        imaging_cut(gpu, work->picture, imaging_middle(work->picture, most, work->step));
    const imaging_texture texture = imaging_upload(gpu, &piece);
    const imaging_repair others = steady_waves(work, *band, false, texture.size);
    const imaging_repair repair =
        steady_waves(work, *band, !drifts_beyond(work, *band, most), texture.size);
    work->rivalled |= repair.fit.waves.size.width > others.fit.waves.size.width;
    bool passed = false;
    for (int channel = 0; !passed && channel < texture.channels && channel < (plain_to_see ? 3 : 1);
         channel++) {
        const imaging_plane plane = imaging_load_plain(gpu, &texture, channel);
        const imaging_raster before = read_raster(
            gpu, imaging_repair_plane(gpu, &others, imaging_load_plain(gpu, &texture, channel)));
        const imaging_raster rival = read_raster(
            gpu, imaging_repair_plane(gpu, &repair, imaging_load_plain(gpu, &texture, channel)));
        passed = try_channel(work, plane, &others, before, rival, band);
        free(before.values);
        free(rival.values);
        imaging_give(gpu, plane);
    }
    imaging_fit_give(gpu, others.fit);
    imaging_fit_give(gpu, repair.fit);
    imaging_give_texture(gpu, &texture);
    free(piece.data);
    return passed;
}

static void accept(const level *work, imaging_band band, imaging_patterns *found)
{
    found->bands[found->band_count++] = (imaging_band){
        round(band.fx / work->scale * 1e7) / 1e7, round(band.fy / work->scale * 1e7) / 1e7,
        floor(band.spread / work->scale * 1e7) / 1e7, band.proportional};
}

/* A wave that passed for steady may bend a little, or follow the tone. If it is slow, no block need
 * show it, so it is tried in any case. */
static void try_steady_wave(level *work, imaging_patterns *found)
{
    const imaging_point at = work->whole->findings.strongest;
    const double f = hypot(at.fx, at.fy);
    if (f >= IMAGING_SLOW)
        return;
    work->step = (size_t)fmax(IMAGING_SLOW / f, 1);
    work->scale = (double)work->step;
    imaging_band band = {at.fx * work->scale, at.fy * work->scale,
                         .spread = 0.15 * f * work->scale};
    work->anchored = true;
    if (passes_trial(work, &band, false))
        accept(work, band, found);
    work->anchored = false;
}

static void search(level *work, imaging_patterns *found)
{
    look_at_blocks(work);
    for (size_t trial = 0; trial <= found->band_count + 1 && found->band_count < IMAGING_MAX_BANDS;
         trial++) {
        const chain links = best_chain(work);
        imaging_band band = enclose(work, &links);
        if (links.count < 3 * BLOCKS / 5 || links.score < log(35) * (double)links.count ||
            hypot(band.fx, band.fy) * work->side < 1.5)
            return;
        /* Bars and lines of text. Their harmonics are no better. */
        const imaging_point at = {band.fx / work->scale, band.fy / work->scale};
        if (work->strength < IMAGING_FORCEFUL &&
            (2 * links.hard > links.count || imaging_is_writing(work->gpu, work->page, at)))
            return;
        if (passes_trial(work, &band,
                         !work->whole->steady && links.score > log(100) * (double)links.count))
            accept(work, band, found);
    }
}

void imaging_find_bands(imaging *gpu, const imaging_picture *picture, double strength,
                        const imaging_pattern *whole, imaging_patterns *found)
{
    const size_t shorter = tf_min(picture->width, picture->height), coarsest = shorter / 200;
    const int side = shorter >= 200 ? BLOCK_SIDE : BLOCK_SIDE / 2;
    found->band_count = 0;
    if (shorter < 100 || imaging_workable_side(gpu, picture, (size_t)side) < (size_t)side)
        return;
    level work = {gpu, strength, whole, picture, picture, .side = side};
    /* Shrinking turns a fine pattern into false bands, so the search ends before that. */
    for (size_t step = 1; step < tf_max(coarsest / 2, 2) && found->band_count == 0; step *= 6) {
        work.step = step;
        work.scale = (double)step;
        if (step == 1 || whole->finest * work.scale < 0.5)
            search(&work, found);
    }
    if (found->band_count == 0 && coarsest >= 2 && whole->finest * (double)coarsest < 0.5) {
        /* These blocks overlap much, so the picture is shrunk once for all. */
        const imaging_picture small =
            imaging_cut(gpu, picture, imaging_middle(picture, SIZE_MAX, coarsest));
        work.picture = &small;
        work.step = 1;
        work.scale = (double)coarsest;
        if (small.data)
            search(&work, found);
        free(small.data);
        work.picture = picture;
    }
    if (found->band_count == 0 && whole->steady && !work.rivalled)
        try_steady_wave(&work, found);
}
