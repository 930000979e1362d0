/* A printer's screen and interference carry a picture, or cross one. A fabric or a sheet of graph
 * paper has only light and shade beneath it, and a fence hides what is behind it. */
#include "imaging/descreen/subject.h"

#include <math.h>
#include <stdlib.h>

/* ---- Places ---------------------------------------------------------------------------------- */

enum { GRID = 32, PLACES = GRID * GRID };

/* The mean and the standard deviation under a Gaussian window, at each of a grid of places. */
typedef struct places {
    float tone[PLACES], depth[PLACES];
    float detail[PLACES]; /* The tone's curvature, over a period or so. */
} places;

typedef struct moments {
    double mean, deviation;
} moments;

static moments window_at(imaging_raster grey, int x, int y, int reach)
{
    /* A wide window need not look at every pixel, but its steps must not keep time with a wave. */
    const int step = 1 + reach / 24;
    const double origin = *imaging_raster_at(grey, x, y);
    double sum = 0, squares = 0, total = 0;
    for (int j = -reach; j <= reach; j += step)
        for (int i = -reach + (j + reach) / step % step; i <= reach; i += step) {
            const double u = 1 - (double)(i * i + j * j) / (reach * reach);
            const double weight = u > 0 ? u * u * u : 0;
            const double value = *imaging_raster_at(grey, x + i, y + j) - origin;
            sum += weight * value;
            squares += weight * value * value;
            total += weight;
        }
    return (moments){origin + sum / total, sqrt(fmax(squares / total - pow(sum / total, 2), 0))};
}

/* Null if the picture is too small. The caller frees them. */
static places *visit(imaging *gpu, imaging_raster grey, double period)
{
    const int shorter = grey.size.width < grey.size.height ? grey.size.width : grey.size.height;
    const int reach = (int)fmin(ceil(1.8 * period), 0.2 * shorter), margin = reach + reach / 2;
    places *all = reach >= 2 ? imaging_allocate(gpu, 1, sizeof *all) : NULL;
    for (int i = 0; all && i < PLACES; i++) {
        const int x = margin + i % GRID * (grey.size.width - 1 - 2 * margin) / (GRID - 1);
        const int y = margin + i / GRID * (grey.size.height - 1 - 2 * margin) / (GRID - 1);
        const moments here = window_at(grey, x, y, reach);
        const int dx = i % 2 * reach / 2, dy = reach / 2 - dx;
        all->tone[i] = (float)here.mean;
        all->depth[i] = (float)here.deviation;
        all->detail[i] = (float)fabs(window_at(grey, x - dx, y - dy, reach).mean +
                                     window_at(grey, x + dx, y + dy, reach).mean - 2 * here.mean);
    }
    return all;
}

/* The part of the places within `tolerance` of a quadratic surface. Each of its terms is refitted
 * in turn to the places that are near, with "near" shrinking, so that marks do not bend it. */
static double even_part(const float *tones, double median, double tolerance)
{
    enum { TERMS = 6, ROUNDS = 12 };
    double rest[PLACES];
    for (int i = 0; i < PLACES; i++)
        rest[i] = tones[i] - median;
    for (int round = 0; round < ROUNDS * TERMS; round++) {
        const double near = tolerance * (1 + 4.0 * (ROUNDS * TERMS - round) / (ROUNDS * TERMS));
        double term[PLACES], along = 0, norm = 1e-9;
        for (int i = 0; i < PLACES; i++) {
            const double x = 2.0 * (i % GRID) / (GRID - 1) - 1;
            const double y = 2.0 * (i - i % GRID) / (PLACES - GRID) - 1;
            const double terms[TERMS] = {1, x, y, x * y, x * x - 1.0 / 3, y * y - 1.0 / 3};
            term[i] = terms[round % TERMS];
            along += fabs(rest[i]) < near ? term[i] * rest[i] : 0;
            norm += fabs(rest[i]) < near ? term[i] * term[i] : 0;
        }
        for (int i = 0; i < PLACES; i++)
            rest[i] -= along / norm * term[i];
    }
    int count = 0;
    for (int i = 0; i < PLACES; i++)
        count += fabs(rest[i]) < tolerance;
    return (double)count / PLACES;
}

/* Each place takes the lightest tone within two places. */
static void lighten(const float *tones, float *lightest)
{
    for (int i = 0; i < PLACES; i++) {
        lightest[i] = tones[i];
        for (int j = 0; j < 25; j++) {
            const int x = i % GRID + j % 5 - 2, y = i / GRID + j / 5 - 2;
            if (x >= 0 && x < GRID && y >= 0 && y < GRID)
                lightest[i] = fmaxf(lightest[i], tones[y * GRID + x]);
        }
    }
}

imaging_ground imaging_look_beneath(imaging *gpu, imaging_raster grey, double period)
{
    places *all = grey.values ? visit(gpu, grey, period) : NULL;
    if (!all)
        return (imaging_ground){0};
    places sorted = *all;
    imaging_ground ground = {imaging_quantile(sorted.tone, PLACES, 0.5),
                             .depth = imaging_quantile(sorted.depth, PLACES, 0.5)};
    const double darkest = imaging_quantile(sorted.tone, PLACES, 0.02);
    const double lightest = imaging_quantile(sorted.tone, PLACES, 0.99);
    ground.paper = ground.tone > 0.82 * lightest;
    ground.smooth = imaging_quantile(sorted.detail, PLACES, 0.98) < 0.025 * ground.tone;
    /* A ramp from black to white is a picture too. */
    if (ground.paper || darkest > 0.5 * lightest)
        ground.even = even_part(all->tone, ground.tone, 0.03 * ground.tone + 0.05 * ground.depth);
    if (ground.paper) {
        lighten(all->tone, sorted.tone);
        ground.marked = even_part(sorted.tone, (ground.tone + lightest) / 2, 0.04 * lightest) > 0.9;
    }
    float *ratio = sorted.depth;
    for (int i = 0; i < PLACES; i++)
        ratio[i] = all->depth[i] / fmaxf(all->tone[i], 1e-30F);
    ground.lit = imaging_quantile(ratio, PLACES, 0.1) > 0.8 * imaging_quantile(ratio, PLACES, 0.9);
    free(all);
    return ground;
}

bool imaging_is_bare(imaging_ground ground)
{
    return ground.even > (ground.paper ? 0.65 : 0.95) || (ground.paper && ground.marked) ||
           (ground.lit && ground.smooth);
}

/* ---- Bars ------------------------------------------------------------------------------------ */

enum { PHASES = 16, CELL_SIDE = 6, MOST_BINS = CELL_SIDE * CELL_SIDE };

/* The pixels at each phase of a pattern. */
typedef struct folded {
    double count[MOST_BINS], mean[MOST_BINS], deviation[MOST_BINS];
    double most; /* The largest deviation. */
} folded;

static int phase_of(imaging_point wave, int x, int y, int phases)
{
    const double turns = wave.fx * x + wave.fy * y;
    return (int)((turns - floor(turns)) * phases) % phases;
}

/* With `columns` phases of the first wave, by `rows` of the second. */
static folded fold(imaging_raster grey, imaging_point first, int columns, imaging_point second,
                   int rows)
{
    folded bins = {0};
    for (int y = 0; grey.values && y < grey.size.height; y++)
        for (int x = 0; x < grey.size.width; x++) {
            const double value = *imaging_raster_at(grey, x, y);
            const int bin = phase_of(second, x, y, rows) * columns + phase_of(first, x, y, columns);
            bins.count[bin]++;
            bins.mean[bin] += value;
            bins.deviation[bin] += value * value;
        }
    for (int i = 0; i < rows * columns; i++) {
        const double n = fmax(bins.count[i], 1);
        bins.mean[i] /= n;
        bins.deviation[i] = sqrt(fmax(bins.deviation[i] / n - pow(bins.mean[i], 2), 0));
        bins.most = fmax(bins.most, bins.count[i] > 100 ? bins.deviation[i] : 0);
    }
    return bins;
}

bool imaging_has_solid_dots(imaging_raster grey, imaging_point first, imaging_point second)
{
    const folded bins = fold(grey, first, CELL_SIDE, second, CELL_SIDE);
    int darkest = -1, lightest = -1;
    for (int i = 0; i < MOST_BINS; i++)
        if (bins.count[i] > 100) {
            darkest = darkest < 0 || bins.mean[i] < bins.mean[darkest] ? i : darkest;
            lightest = lightest < 0 || bins.mean[i] > bins.mean[lightest] ? i : lightest;
        }
    return darkest >= 0 &&
           fmax(bins.deviation[darkest], bins.deviation[lightest]) < 0.6 * bins.most;
}

bool imaging_hides_scene(imaging_raster grey, imaging_point wave)
{
    const folded bins = fold(grey, wave, PHASES, wave, 1);
    const double *count = bins.count, *deviation = bins.deviation, most = bins.most;
    const double pixels = (double)imaging_area(grey.size);
    double hidden = 0, open = 0;
    /* A screen of lines is even in the middle of its gaps too. Behind bars, those vary most. */
    int gaps = 0;
    for (int i = 0; i < PHASES; i++) {
        const bool bar = count[i] > 100 && deviation[i] < 0.25 * most;
        hidden += bar ? count[i] : 0;
        open += deviation[i] > 0.8 * most ? count[i] : 0;
        for (int j = -1; bar && j <= 1; j++) {
            const int opposite = (i + PHASES / 2 + j) % PHASES;
            gaps += count[opposite] > 100 && deviation[opposite] < 0.7 * most;
        }
    }
    return hidden > 0.1 * pixels && open > 0.3 * pixels && gaps == 0;
}

/* ---- Overlays -------------------------------------------------------------------------------- */

double imaging_roughness(imaging_raster grey, double period)
{
    const int distance = (int)ceil(period / 3);
    double sum = 0;
    for (int y = 0; y + distance < grey.size.height; y += 2)
        for (int x = y / 2 % 3; x + distance < grey.size.width; x += 3) {
            const float here = *imaging_raster_at(grey, x, y);
            sum += sqrtf(fabsf(*imaging_raster_at(grey, x + distance, y) - here) +
                         fabsf(*imaging_raster_at(grey, x, y + distance) - here));
        }
    return sum;
}

/* Any pattern may fade in the dark, and one that darkens does so in proportion. */
static bool is_everywhere(const places *scene, const places *pattern, double least)
{
    places sorted = *scene;
    const double lightest = imaging_quantile(sorted.tone, PLACES, 0.95);
    const double rms = fmin(fabs(lightest), 10 * (lightest - sorted.tone[PLACES / 20]));
    float plain[PLACES], relative[PLACES];
    size_t count = 0;
    for (int i = 0; i < PLACES; i++)
        if (scene->tone[i] > 0.3 * lightest || lightest <= 0) {
            plain[count] = pattern->depth[i];
            relative[count++] = pattern->depth[i] / fmaxf(scene->tone[i], 1e-30F);
        }
    const double strong = imaging_quantile(plain, count, 0.75);
    return strong > least * rms && (imaging_quantile(plain, count, 0.15) > 0.4 * strong ||
                                    imaging_quantile(relative, count, 0.15) >
                                        0.4 * imaging_quantile(relative, count, 0.75));
}

bool imaging_was_overlay(imaging *gpu, imaging_raster before, imaging_raster after, double period,
                         double strength)
{
    const size_t count = imaging_area(before.size);
    const imaging_raster taken = {before.size, imaging_allocate(gpu, count, sizeof(float))};
    for (size_t i = 0; taken.values && i < count; i++)
        taken.values[i] = before.values[i] - after.values[i];
    places *scene = visit(gpu, after, period / 2);
    places *pattern = taken.values ? visit(gpu, taken, period / 2) : NULL;
    const bool overlay =
        scene && pattern && is_everywhere(scene, pattern, 0.008 / (strength * strength));
    free(scene);
    free(pattern);
    free(taken.values);
    return overlay;
}
