/* Small blocks all over the page propose screens. Each proposal is traced to its borders, and a
 * piece from within them is then examined like any halftone that fills its frame. */
#include "imaging/descreen/page.h"

#include "imaging/descreen/blocks.h"
#include "imaging/descreen/trace.h"
#include "imaging/patterns/screens.h"
#include "math/integer.h"

#include <stdlib.h>

enum { MOST_PROPOSALS = 48, MOST_EXAMINED = 10 };

typedef struct proposal {
    imaging_screen screen; /* Two waves for dots, and one for lines. */
    double weight;         /* The blocks that show it, each by how clearly. */
    double clearest;
    size_t x, y; /* The middle of the clearest block. */
} proposal;

typedef struct page {
    imaging *gpu;
    const imaging_picture *picture;
    const imaging_texture *resident; /* The picture, if blocks can be read from it; or null. */
    double strength;
    const imaging_pattern *whole;
    size_t block; /* A block's side. */
    size_t count;
    proposal proposals[MOST_PROPOSALS];
} page;

/* ---- Proposals ------------------------------------------------------------------------------- */

static bool form_a_lattice(const imaging_peak *a, const imaging_peak *b, double bin)
{
    const double fa = imaging_peak_frequency(a), fb = imaging_peak_frequency(b);
    const double cosine = fabs(a->at.fx * b->at.fx + a->at.fy * b->at.fy) / (fa * fb);
    const double slack = 0.025 + 0.2 * bin / fa;
    return b->amplitude > 0.15 * a->amplitude && fabs(fa / fb - 1) < slack &&
           (cosine < slack || fabs(cosine - 0.5) < slack);
}

/* With no waves if the block shows no screen. */
static proposal propose(const imaging_block_peaks *peaks, const imaging_amplitudes *spectrum)
{
    const imaging_peak *first = peaks->peak, *end = first + peaks->count;
    for (const imaging_peak *a = first; a < end && a->amplitude > 0.4 * first->amplitude; a++)
        for (const imaging_peak *b = a + 1; b < end; b++)
            if (form_a_lattice(a, b, 1.0 / spectrum->size.width))
                return (proposal){{2, .waves = {a->at, b->at}},
                                  .clearest = b->amplitude * log(b->prominence)};
    /* A lone wave must be deep, and finer than lines of text. The mean reads double. */
    if (first < end && first->prominence > 300 && imaging_peak_frequency(first) > 0.1 &&
        first->amplitude > 0.07 * spectrum->values[0])
        return (proposal){{1, .waves = {first->at}},
                          .clearest = 0.25 * first->amplitude * log(first->prominence)};
    return (proposal){0};
}

static bool has_waves(const imaging_screen *screen, const imaging_screen *other, double tolerance)
{
    size_t found = 0;
    for (size_t i = 0; i < other->wave_count; i++) {
        bool near = false;
        for (size_t j = 0; j < screen->wave_count; j++)
            near |= imaging_separation(screen->waves[j], other->waves[i]) < tolerance;
        found += near;
    }
    return found == other->wave_count;
}

/* When the list is full, the lightest proposal makes way. */
static void file_proposal(page *work, proposal made)
{
    proposal *lightest = work->proposals;
    made.weight = made.clearest;
    for (proposal *known = work->proposals; known < work->proposals + work->count; known++) {
        if (known->screen.wave_count == made.screen.wave_count &&
            has_waves(&known->screen, &made.screen, 0.7 / (double)work->block)) {
            const double weight = known->weight + made.weight;
            *known = made.clearest > known->clearest ? made : *known;
            known->weight = weight;
            return;
        }
        lightest = known->weight < lightest->weight ? known : lightest;
    }
    if (work->count < MOST_PROPOSALS)
        work->proposals[work->count++] = made;
    else if (made.weight > lightest->weight)
        *lightest = made;
}

static int heaviest_first(const void *a, const void *b)
{
    const double first = ((const proposal *)a)->weight, second = ((const proposal *)b)->weight;
    return (first < second) - (first > second);
}

/* `values` has room for a batch's spectra. */
static void survey_blocks(page *work, const imaging_region *regions, size_t count, size_t batch,
                          float *values)
{
    imaging *gpu = work->gpu;
    if (work->resident) {
        imaging_measure_blocks(gpu, work->resident, regions, count, batch, values);
    } else {
        const imaging_picture stack = imaging_cut_stack(gpu, work->picture, regions, count, true);
        imaging_measure_stack(gpu, &stack, batch, values);
        free(stack.data);
    }
    imaging_block_peaks peaks[IMAGING_BLOCK_BATCH];
    imaging_find_block_peaks(gpu, imaging_block_spectrum(values, (int)work->block, 0), count, 7, 50,
                             peaks);
    for (size_t i = 0; i < count; i++) {
        const imaging_amplitudes spectrum = imaging_block_spectrum(values, (int)work->block, i);
        proposal made = propose(&peaks[i], &spectrum);
        made.x = regions[i].x + work->block / 2;
        made.y = regions[i].y + work->block / 2;
        if (made.screen.wave_count > 0)
            file_proposal(work, made);
    }
}

static void survey(page *work)
{
    const imaging_picture *picture = work->picture;
    const size_t side = work->block, batch = imaging_block_batch(work->gpu, picture, side);
    const size_t stride = imaging_pixels(picture) <= 64 * side * side ? side / 2 : side;
    const size_t across = 1 + tf_ceil_div(picture->width - side, stride);
    const size_t total = across * (1 + tf_ceil_div(picture->height - side, stride));
    float *values =
        imaging_allocate(work->gpu, batch * imaging_block_bins((int)side), sizeof *values);
    for (size_t first = 0; first < total && imaging_ok(work->gpu); first += batch) {
        imaging_region regions[IMAGING_BLOCK_BATCH];
        const size_t count = tf_min(batch, total - first);
        for (size_t i = 0; i < count; i++)
            regions[i] = imaging_region_round(picture, side / 2 + (first + i) % across * stride,
                                              side / 2 + (first + i) / across * stride, side, 1);
        survey_blocks(work, regions, count, batch, values);
    }
    free(values);
    qsort(work->proposals, work->count, sizeof *work->proposals, heaviest_first);
}

/* ---- Tracing --------------------------------------------------------------------------------- */

enum { GRID = 61, PLACES = GRID * GRID };

/* The tones at those of a grid of places that the screen does not cover. Returns their number. */
static size_t tones_outside(const imaging_trace *found, float tones[PLACES])
{
    size_t count = 0;
    for (int i = 0; found->cover.values && i < PLACES; i++) {
        const int x = i % GRID * found->grey.size.width / GRID;
        const int y = i / GRID * found->grey.size.height / GRID;
        if (imaging_cover_at(found, x, y) == 0)
            tones[count++] = *imaging_raster_at(found->grey, x, y);
    }
    return count;
}

/* Whether most of what lies round the screen has one tone, and the lightest. Solid ink is left out,
 * since a picture's shadows show no screen. */
static bool is_on_paper(const imaging_trace *found)
{
    float tones[PLACES];
    const size_t count = tones_outside(found, tones);
    if (count < PLACES / 20)
        return false;
    const double paper = imaging_quantile(tones, count, 0.8);
    size_t blank = 0, solid = 0;
    for (size_t i = 0; i < count; i++) {
        blank += fabs(tones[i] - paper) < 0.1 * paper;
        solid += tones[i] < 0.1 * paper;
    }
    return paper > 0.85 * imaging_quantile(tones, count, 0.99) &&
           (double)blank > fmax(0.55 * (double)(count - solid), 0.35 * (double)count);
}

static bool is_near(size_t start, int length, size_t place, double near)
{
    return fabs((double)start + length / 2.0 - (double)place) <= length / 2.0 + near;
}

/* The piece with the most cover that comes within `near` of a proposal's place, where a gap counts
 * against it. Its sides come from a short list, so that plans serve again. Its size is zero if none
 * is worth examining. The cover is overwritten. */
static imaging_region best_piece(const imaging_trace *found, const proposal *made, double near)
{
    static const int sides[] = {64, 96, 128, 192, 256, 384, 512, 768, 1024};
    const imaging_raster sums = found->cover;
    for (int y = 0; y < sums.size.height; y++) {
        float row = 0;
        for (int x = 0; x < sums.size.width; x++) {
            row += *imaging_raster_at(sums, x, y) - 0.6F;
            *imaging_raster_at(sums, x, y) = row + (y ? *imaging_raster_at(sums, x, y - 1) : 0);
        }
    }
    imaging_region best = {.step = 1};
    double most = 0;
    for (size_t i = 0; i < TF_COUNT(sides) * TF_COUNT(sides); i++) {
        const imaging_size size = {sides[i % TF_COUNT(sides)], sides[i / TF_COUNT(sides)]};
        const int across = size.width / found->cell, down = size.height / found->cell;
        const int stride = 1 + (across < down ? across : down) / 16;
        if (size.width > 2 * size.height || size.height > 2 * size.width)
            continue;
        for (int y = 0; y + down < sums.size.height; y += stride)
            for (int x = 0; x + across < sums.size.width; x += stride) {
                const double sum = *imaging_raster_at(sums, x + across, y + down) -
                                   *imaging_raster_at(sums, x, y + down) -
                                   *imaging_raster_at(sums, x + across, y) +
                                   *imaging_raster_at(sums, x, y);
                const imaging_region piece = {found->region.x + (size_t)(x * found->cell),
                                              found->region.y + (size_t)(y * found->cell), size, 1};
                if (sum > most && is_near(piece.x, size.width, made->x, near) &&
                    is_near(piece.y, size.height, made->y, near)) {
                    most = sum;
                    best = piece;
                }
            }
    }
    return best;
}

/* ---- Examining ------------------------------------------------------------------------------- */

/* A screen's harmonics and its other inks make proposals of their own. */
static bool is_known(const page *work, const proposal *made, const imaging_patterns *known)
{
    const imaging_region block =
        imaging_region_round(work->picture, made->x, made->y, work->block, 1);
    for (const imaging_screen *screen = known->screens;
         screen < known->screens + known->screen_count; screen++) {
        if (has_waves(screen, &made->screen, 0.015 / imaging_screen_period(screen)))
            return true;
        const imaging_trace old = imaging_trace_screen(work->gpu, work->picture, screen, block);
        const imaging_trace own =
            imaging_trace_screen(work->gpu, work->picture, &made->screen, block);
        imaging_trace_free(old);
        imaging_trace_free(own);
        /* But a screen that is much like a known one still needs notches of its own. */
        const bool sibling = made->weight > 0.1 * work->proposals[0].weight &&
                             has_waves(screen, &made->screen, 0.15 / imaging_screen_period(screen));
        if (old.part > 0.7 * own.part && !sibling)
            return true;
    }
    return false;
}

static void adopt(imaging *gpu, const imaging_pattern *pattern, imaging_recipe *recipe,
                  imaging_findings *findings)
{
    const imaging_screen *known = recipe->patterns.screens;
    for (size_t i = 0; i < recipe->patterns.screen_count; i++)
        if (has_waves(&known[i], &pattern->screen, 0.01 / imaging_screen_period(&known[i])))
            return;
    imaging_note(gpu, imaging_recipe_add_screen(recipe, &pattern->screen, &pattern->recipe));
    if (findings->screens++ == 0)
        findings->strongest = pattern->findings.strongest;
    findings->halftone = true;
    findings->doubtful |= pattern->findings.doubtful;
    findings->peaks += pattern->findings.peaks;
}

/* Returns whether the screen fills the picture, which has then been examined already. */
static bool examine(const page *work, const proposal *made, imaging_recipe *recipe,
                    imaging_findings *findings)
{
    const imaging_picture *picture = work->picture;
    const size_t side = imaging_workable_side(work->gpu, picture, IMAGING_LARGEST_TRACE);
    const imaging_trace found =
        imaging_trace_screen(work->gpu, work->picture, &made->screen,
                             imaging_region_round(picture, made->x, made->y, side, 1));
    const double period = imaging_screen_period(&made->screen);
    const bool paper = found.part < 0.9 && is_on_paper(&found);
    /* The rest may be the picture's shadows, and the larger the piece, the better its recipe. */
    const bool same = has_waves(&work->whole->screen, &made->screen, 0.015 / period);
    const bool fills = found.part > (same && !paper ? 0.6 : 0.9) && picture->width <= side &&
                       picture->height <= side;
    if (!fills && imaging_ok(work->gpu)) {
        const imaging_setting setting = paper               ? IMAGING_ON_PAPER
                                        : found.part > 0.35 ? IMAGING_LARGE
                                                            : IMAGING_IN_SCENE;
        const imaging_region region = best_piece(&found, made, (double)work->block / 2);
        if (fmin(region.size.width, region.size.height) >= 10 * period) {
            const imaging_picture piece = imaging_cut(work->gpu, picture, region);
            const imaging_sheet sheet = imaging_upload_sheet(work->gpu, &piece);
            imaging_pattern pattern =
                imaging_find_pattern(work->gpu, &sheet, work->strength, setting,
                                     made->screen.wave_count > 1 ? 1 / period : 0);
            /* In a small piece of even tone, a dither passes for a printer's screen. */
            const bool mistaken = same && work->whole->dither && !pattern.dither;
            if (pattern.screen.wave_count > 0)
                adopt(work->gpu, mistaken ? work->whole : &pattern, recipe, findings);
            imaging_recipe_free(&pattern.recipe);
            imaging_give_texture(work->gpu, &sheet.texture);
            free(piece.data);
        }
    }
    imaging_trace_free(found);
    return fills;
}

/* A print has no middle tones without its screen. Where there seem to be many, the screen is too
 * faint beside the picture's own detail to be traced. */
static bool is_traceable(const page *work, const imaging_screen *screen)
{
    const size_t side = imaging_workable_side(work->gpu, work->picture, IMAGING_LARGEST_TRACE);
    const imaging_trace found = imaging_trace_screen(work->gpu, work->picture, screen,
                                                     imaging_middle(work->picture, side, 1));
    float tones[PLACES];
    const size_t count = tones_outside(&found, tones);
    const double lightest = count > 0 ? imaging_quantile(tones, count, 0.98) : 0;
    size_t middling = 0;
    for (size_t i = 0; i < count; i++)
        middling += tones[i] > 0.25 * lightest && tones[i] < 0.8 * lightest;
    const bool paper = is_on_paper(&found);
    imaging_trace_free(found);
    return (paper && found.part > 0) ||
           (found.part > 0.1 && (middling < PLACES / 20 || 3 * middling < count));
}

void imaging_find_screens(imaging *gpu, const imaging_picture *picture, const imaging_sheet *sheet,
                          double strength, const imaging_pattern *whole, imaging_recipe *recipe,
                          imaging_findings *findings)
{
    /* A block is about a twelfth of a page's width, whatever the scanner's resolution. */
    const size_t shorter = tf_min(picture->width, picture->height);
    const size_t block = shorter < 160    ? 64
                         : shorter < 2000 ? 128
                         : shorter < 4500 ? 256
                                          : IMAGING_LARGEST_BLOCK;
    const bool resident = sheet->picture == picture && !sheet->starry && !sheet->texture.alpha &&
                          imaging_texture_layers(&sheet->texture) == 1;
    page work = {gpu,      picture, resident ? &sheet->texture : NULL,
                 strength, whole,   .block = imaging_workable_side(gpu, picture, block)};
    if (shorter >= block)
        survey(&work);
    bool spare = whole->screen.wave_count > 0;
    for (size_t i = 0, examined = 0; i < work.count && examined < MOST_EXAMINED; i++) {
        if (recipe->patterns.screen_count == IMAGING_MAX_SCREENS ||
            is_known(&work, &work.proposals[i], &recipe->patterns))
            continue;
        examined++;
        if (!examine(&work, &work.proposals[i], recipe, findings))
            continue;
        if (!spare)
            break;
        adopt(gpu, whole, recipe, findings);
        spare = false;
    }
    if (spare && recipe->patterns.screen_count == 0)
        adopt(gpu, whole, recipe, findings);
    if (whole->screen.wave_count > 0 && recipe->patterns.screen_count == 1 &&
        !is_traceable(&work, &recipe->patterns.screens[0])) {
        imaging_recipe_free(recipe);
        *findings = (imaging_findings){0};
    }
}
