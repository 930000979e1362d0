/* A scan in pure black and white keeps little of a screen that is about as fine as its pixels. The
 * dots that pass the threshold are grain, as are those of error diffusion. Its power is spread over
 * all frequencies, so it needs a low-pass that no peak gives the measure of. */
#include "imaging/descreen/grain.h"

#include "imaging/descreen/subject.h"
#include "imaging/descreen/trace.h"
#include "imaging/descreen/writing.h"
#include "imaging/values.h"
#include "math/integer.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_EDGES = 4000, /* Those of a picture of about 100 pixels a side. */
    ROW_STEP = 3,       /* Of the rows that are counted. It keeps time with no dither. */
};

/* The difference in mean colour between the picture's two kinds of pixel, or zero if it has
 * more or fewer. */
static double step_between_levels(const imaging_picture *picture)
{
    const size_t bytes = picture->channels * imaging_sample_bytes(picture->sample);
    const unsigned char *first = picture->data, *second = NULL;
    const unsigned char *end = first + imaging_picture_bytes(picture);
    for (const unsigned char *pixel = first; pixel < end; pixel += bytes) {
        if (bytes == 1 ? *pixel == *first : memcmp(pixel, first, bytes) == 0)
            continue;
        if (second && (bytes == 1 ? *pixel != *second : memcmp(pixel, second, bytes) != 0))
            return 0;
        second = pixel;
    }
    const size_t other = second ? (size_t)(second - first) / bytes * picture->channels : 0;
    double step = 0;
    for (size_t i = 0; i < imaging_colours(picture); i++)
        step += imaging_value_at(picture, other + i) - imaging_value_at(picture, i);
    return fabs(step) / (double)imaging_colours(picture);
}

/* ---- Counting -------------------------------------------------------------------------------- */

/* Pixels that differ from the next ones to the right and below, from those two further on, and from
 * all their neighbours. */
typedef struct census {
    double edges, far_edges, lone;
} census;

/* Where a known screen lies, where grain does, and everywhere else, which is mostly type. */
typedef enum area { SCREEN, GRAIN, TYPE, AREAS } area;

static void count_pixel(census *sums, const float *pixel, ptrdiff_t row, float least_step)
{
    const ptrdiff_t places[] = {1, row, 2, 2 * row, -1, -row, row + 1, row - 1, 1 - row, -1 - row};
    bool differs[TF_COUNT(places)], lone = true;
    for (size_t i = 0; i < TF_COUNT(places); i++) {
        differs[i] = fabsf(pixel[places[i]] - *pixel) > least_step;
        lone &= differs[i] || i / 2 == 1;
    }
    sums->edges += differs[0] + differs[1];
    sums->far_edges += differs[2] + differs[3];
    sums->lone += lone;
}

static void count_region(imaging *gpu, const imaging_picture *picture, const imaging_screen *grain,
                         const imaging_patterns *known, imaging_region region, census sums[AREAS])
{
    const imaging_trace own = imaging_trace_screen(gpu, picture, grain, region);
    /* A cell of a known screen is marked by a cover below zero. */
    for (size_t i = 0; i < known->screen_count; i++) {
        imaging_screen waves = known->screens[i];
        waves.grain = 0;
        const imaging_trace other = imaging_trace_screen(gpu, picture, &waves, region);
        for (int y = 0; other.part > 0 && y < own.cover.size.height; y++)
            for (int x = 0; x < own.cover.size.width; x++)
                if (imaging_cover_at(&other, x * own.cell, y * own.cell) > 0.5F)
                    *imaging_raster_at(own.cover, x, y) = -1;
        imaging_trace_free(other);
    }
    for (int y = 1; imaging_ok(gpu) && y + 2 < region.size.height; y += ROW_STEP)
        for (int x = 1; x + 2 < region.size.width; x++) {
            const float cover = imaging_cover_at(&own, x, y);
            count_pixel(&sums[cover < 0      ? SCREEN
                              : cover > 0.5F ? GRAIN
                                             : TYPE],
                        imaging_raster_at(own.grey, x, y), region.size.width, (float)grain->grain);
        }
    imaging_trace_free(own);
}

static void count_page(imaging *gpu, const imaging_picture *picture, const imaging_screen *grain,
                       const imaging_patterns *known, census sums[AREAS])
{
    const size_t side = imaging_workable_side(gpu, picture, IMAGING_LARGEST_TRACE);
    const size_t across = tf_ceil_div(picture->width, side);
    const size_t down = tf_ceil_div(picture->height, side);
    const size_t width = picture->width / across, height = picture->height / down;
    for (size_t i = 0; i < across * down; i++) {
        const imaging_region region = {
            i % across * width, i / across * height, {(int)width, (int)height}, 1};
        count_region(gpu, picture, grain, known, region, sums);
    }
}

/* Too little is left to compare the grain with. */
static bool is_nearly_all(const census sums[AREAS])
{
    return sums[TYPE].edges < 0.25 * (sums[GRAIN].edges + sums[SCREEN].edges);
}

/* Type that is tiny or dirty has specks too, and its worst patches pass for grain. */
static bool stands_out(const census sums[AREAS])
{
    const census grain = sums[GRAIN], type = sums[TYPE];
    return is_nearly_all(sums) || grain.lone * type.edges > 8 * type.lone * grain.edges;
}

/* Less is the dirt along a page's edge. */
static bool is_a_picture(const census sums[AREAS])
{
    return ROW_STEP * sums[GRAIN].edges >= LEAST_EDGES &&
           sums[GRAIN].edges > 0.015 * sums[TYPE].edges;
}

/* ---- The recipe ------------------------------------------------------------------------------ */

typedef struct grain_filter {
    imaging_pass pass;
    imaging_smoothing smoothing;
} grain_filter;

/* Error diffusion keeps its noise to the highest frequencies, and so needs less. In other grain, a
 * steep pass or steering would draw worms. */
static grain_filter filter_for(bool diffused, double step, double strength)
{
    const double cutoff = round((diffused ? 0.22e4 : 0.14e4) / sqrt(strength)) / 1e4;
    return (grain_filter){
        {.cutoff = cutoff, .shape = diffused ? IMAGING_BUTTERWORTH : IMAGING_GAUSSIAN},
        {fmin(0.11 * step * strength, 1e9), 1, .steered = diffused}};
}

/* A screen that leaves far more to smooth than grain does is mostly grain. Its notches still serve.
 */
static void coarsen_screens(imaging_recipe *recipe, grain_filter filter, double grain)
{
    for (size_t i = 0; i < recipe->pass_count; i++) {
        imaging_pass *pass = &recipe->passes[i];
        imaging_screen *screen = &recipe->patterns.screens[pass->screen - 1];
        if (screen->smoothing.level < 1.5 * filter.smoothing.level ||
            pass->cutoff < 2 * filter.pass.cutoff)
            continue;
        filter.pass.screen = pass->screen;
        *pass = filter.pass;
        screen->smoothing = filter.smoothing;
        screen->grain = grain;
    }
}

static void add_screen(imaging *gpu, const imaging_screen *screen, grain_filter filter,
                       imaging_recipe *recipe, imaging_findings *findings)
{
    const imaging_recipe own = {
        .smoothing = filter.smoothing, .pass_count = 1, .passes = {filter.pass}};
    imaging_note(gpu, imaging_recipe_add_screen(recipe, screen, &own));
    findings->peaks++;
    findings->halftone = findings->grain = true;
    findings->doubtful |= findings->screens++ == 0;
}

void imaging_find_grain(imaging *gpu, const imaging_picture *picture, double strength,
                        imaging_recipe *recipe, imaging_findings *findings)
{
    const double step = step_between_levels(picture);
    if (!(step > 0))
        return;
    const imaging_screen screen = {.grain = fmin(step / 2, 1e9)};
    census sums[AREAS] = {{0}};
    count_page(gpu, picture, &screen, &recipe->patterns, sums);
    const census grain = sums[GRAIN];
    coarsen_screens(recipe, filter_for(false, step, strength), screen.grain);
    /* One screen takes the grain, unless that would blur type. */
    bool untaken = stands_out(sums);
    for (size_t i = 0; i < recipe->patterns.screen_count; i++) {
        imaging_screen *known = &recipe->patterns.screens[i];
        known->grain = untaken ? known->grain : 0;
        untaken &= known->grain == 0;
    }
    if (untaken && is_a_picture(sums) && strength > IMAGING_CAUTIOUS &&
        recipe->patterns.screen_count < IMAGING_MAX_SCREENS &&
        !(is_nearly_all(sums) && imaging_is_small_type(gpu, picture)))
        add_screen(gpu, &screen, filter_for(grain.edges > 1.2 * grain.far_edges, step, strength),
                   recipe, findings);
}
