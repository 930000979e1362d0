/* A line may be added to a picture, darken it, or hide it. In each case its pixels are the
 * picture's, times a factor, plus a constant. The pixels on both sides give a guess at the picture,
 * and a whole line's worth of guesses gives the factor and the constant. Where the factor leaves
 * enough of the picture it is undone, and elsewhere the guess stands in. */
#include "imaging/patterns/lines.h"

#include <math.h>
#include <stdlib.h>

enum { PROFILE_STEPS = 4, STRIP_STEPS = 6 }; /* To a pixel. */

static double period_of(const imaging_ruling *ruling)
{
    return 1 / hypot(ruling->frequency.fx, ruling->frequency.fy);
}

double imaging_ruling_offset(const imaging_ruling *ruling, int x, int y, long *line)
{
    const imaging_point f = ruling->frequency;
    const double frequency = sqrt(f.fx * f.fx + f.fy * f.fy);
    const double turns = f.fx * x + f.fy * y - ruling->centre * frequency;
    const double nearest = floor(turns + 0.5);
    if (line)
        *line = (long)nearest;
    return (turns - nearest) / frequency;
}

static const float *across(const imaging_ruling *ruling, imaging_raster raster, int x, int y,
                           int distance)
{
    if (fabs(ruling->frequency.fx) >= fabs(ruling->frequency.fy))
        x += distance;
    else
        y += distance;
    const bool inside = x >= 0 && y >= 0 && x < raster.size.width && y < raster.size.height;
    return inside ? imaging_raster_at(raster, x, y) : NULL;
}

bool imaging_ruling_sides(const imaging_ruling *ruling, imaging_raster raster, int x, int y,
                          int distance, float sides[2])
{
    const float *before = across(ruling, raster, x, y, -distance);
    const float *after = across(ruling, raster, x, y, distance);
    if (!before || !after)
        return false;
    sides[0] = *before;
    sides[1] = *after;
    return true;
}

/* A difference between two sides that is typical of the picture. */
static double typical_step(const imaging_ruling *ruling, imaging_raster raster)
{
    double sum = 0, count = 1;
    float sides[2];
    for (int y = 0; y < raster.size.height; y += 3)
        for (int x = y % 7; x < raster.size.width; x += 7)
            if (imaging_ruling_sides(ruling, raster, x, y, 1, sides)) {
                sum += sqrtf(fabsf(sides[1] - sides[0]));
                count++;
            }
    return fmax(0.5 * pow(sum / count, 2), 1e-20);
}

/* A guess from two sides is good where they agree. */
static double trust(double difference, double typical)
{
    return 1 / (1 + difference * difference / (typical * typical));
}

/* ---- Finding the lines ----------------------------------------------------------------------- */

typedef struct mean {
    double sum, weight;
} mean;

/* The run of steps round the profile's highest that are on the line. Lines along an axis leave most
 * steps empty. */
static void find_line(mean *profile, int steps, imaging_ruling *ruling)
{
    const double step = period_of(ruling) / steps;
    double fullest = 0;
    for (int i = 0; i < steps; i++)
        fullest = fmax(fullest, profile[i].weight);
    /* Type and twigs are ridges too, but add to every step alike. */
    mean level = {0};
    for (int i = 0; i < steps; i++) {
        level.sum += profile[i].sum;
        level.weight += profile[i].weight;
    }
    for (int i = 0; level.weight > 0 && i < steps; i++)
        profile[i].sum -= profile[i].weight * level.sum / level.weight;
    /* The sums favour the line over the troughs beside it, whose sides disagree. */
    int top = 0;
    for (int i = 0; i < steps; i++)
        top = fabs(profile[i].sum) > fabs(profile[top].sum) ? i : top;
    ruling->contrast = fullest > 0 ? profile[top].sum / fmax(profile[top].weight, 1e-30) : 0;
    int ends[2] = {top, top};
    for (int side = 0; side < 2; side++)
        for (int i = 1; i < steps / 2; i++) {
            const int at = top + (side ? i : -i);
            const mean *here = &profile[(at + steps) % steps];
            if (here->weight <= 0.02 * fullest)
                continue;
            if (!(here->sum / here->weight / ruling->contrast > 0.08))
                break;
            ends[side] = at;
        }
    for (int at = ends[1] + 1; at < ends[0] + steps; at++) {
        const mean *here = &profile[(at + steps) % steps];
        if (here->weight > 0.2 * fullest)
            ruling->rival = fmax(ruling->rival, here->sum / here->weight / ruling->contrast);
    }
    ruling->centre = step * (ends[0] + ends[1] + 1 - steps) / 2;
    ruling->width = step * (ends[1] - ends[0] + 1) + 0.5;
}

imaging_ruling imaging_measure_ruling(imaging *gpu, imaging_raster raster, imaging_point frequency)
{
    imaging_ruling ruling = {.frequency = frequency};
    const double period = period_of(&ruling), typical = typical_step(&ruling, raster);
    const int steps = (int)ceil(PROFILE_STEPS * period);
    const int distance = (int)fmin(ceil(period / 3), IMAGING_WIDEST_LINE);
    mean *profile = imaging_allocate(gpu, (size_t)steps + 1, sizeof *profile);
    if (!profile)
        return ruling;
    float sides[2];
    for (int y = 0; y < raster.size.height; y++)
        for (int x = 0; x < raster.size.width; x++) {
            if (!imaging_ruling_sides(&ruling, raster, x, y, distance, sides))
                continue;
            const double weight = trust(sides[1] - sides[0], typical);
            const double place = imaging_ruling_offset(&ruling, x, y, NULL) / period + 0.5;
            mean *step = &profile[(int)(place * steps) % steps];
            step->sum += weight * (*imaging_raster_at(raster, x, y) - (sides[0] + sides[1]) / 2);
            step->weight += weight;
        }
    find_line(profile, steps, &ruling);
    free(profile);
    return ruling;
}

/* ---- Erasing them ---------------------------------------------------------------------------- */

/* The pixels of one line that lie at one distance from its middle, and so are covered alike. With g
 * the guess and d what a pixel has beyond it, d = opacity * (base + slope * g). */
typedef struct strip {
    double count, g, gg, d, dg; /* Weighted sums. */
    double opacity;
} strip;

typedef struct eraser {
    imaging_raster raster;
    const imaging_ruling *all, *own;
    size_t rulings;
    double typical, base, slope;
    long first_line;
    size_t per_line, strip_count;
    strip *strips;
} eraser;

typedef struct guess {
    strip *strip; /* Null for a pixel that is on no line. */
    double value, weight;
    bool crossed_before,
        crossed_after; /* By a set that has been erased, and by one that will be. */
} guess;

static bool is_on_line(const imaging_ruling *ruling, int x, int y)
{
    return fabs(imaging_ruling_offset(ruling, x, y, NULL)) <= ruling->width / 2;
}

/* Interpolates between the nearest pixels that are clear of the line. */
static guess guess_at(const eraser *work, int x, int y)
{
    const imaging_ruling *own = work->own;
    long line;
    const double offset = imaging_ruling_offset(own, x, y, &line), half = own->width / 2;
    if (fabs(offset) > half)
        return (guess){0};
    const imaging_point f = own->frequency;
    const double stride = (fabs(f.fx) >= fabs(f.fy) ? f.fx : f.fy) * period_of(own);
    const double ahead = stride > 0 ? offset : -offset;
    const int back = (int)((half + ahead) / fabs(stride)) + 1;
    const int on = (int)((half - ahead) / fabs(stride)) + 1;
    const float *before = across(own, work->raster, x, y, -back);
    const float *after = across(own, work->raster, x, y, on);
    if (!before && !after)
        return (guess){0};
    const double a = *(before ? before : after), b = *(after ? after : before);
    guess result = {work->strips + (size_t)(line - work->first_line) * work->per_line +
                        (size_t)((offset + half) * STRIP_STEPS),
                    (a * on + b * back) / (back + on), .weight = trust(b - a, work->typical)};
    for (const imaging_ruling *other = work->all; other < work->all + work->rulings; other++)
        if (other != own && is_on_line(other, x, y))
            *(other < own ? &result.crossed_before : &result.crossed_after) = true;
    return result;
}

static void gather_strips(const eraser *work)
{
    for (int y = 0; y < work->raster.size.height; y++)
        for (int x = 0; x < work->raster.size.width; x++) {
            const guess g = guess_at(work, x, y);
            if (!g.strip || g.crossed_before || g.crossed_after)
                continue;
            const double d = *imaging_raster_at(work->raster, x, y) - g.value;
            g.strip->count += g.weight;
            g.strip->g += g.weight * g.value;
            g.strip->gg += g.weight * g.value * g.value;
            g.strip->d += g.weight * d;
            g.strip->dg += g.weight * d * g.value;
        }
}

/* Least squares, in turn for the base and slope that all strips share and for each one's opacity.
 */
static void fit_strips(eraser *work)
{
    enum { ROUNDS = 8 };
    strip *const end = work->strips + work->strip_count;
    for (int round = 0; round < ROUNDS; round++) {
        strip all = {0};
        for (const strip *s = work->strips; s < end; s++) {
            const double opacity = round ? s->opacity : 1;
            all.count += opacity * opacity * s->count;
            all.g += opacity * opacity * s->g;
            all.gg += opacity * opacity * s->gg;
            all.d += opacity * s->d;
            all.dg += opacity * s->dg;
        }
        if (!(all.count > 0))
            return;
        const double variance = all.gg - all.g * all.g / all.count;
        const double v =
            variance > 1e-12 * all.gg ? (all.dg - all.d * all.g / all.count) / variance : 0;
        const double u = (all.d - v * all.g) / all.count;
        for (strip *s = work->strips; s < end; s++) {
            const double norm = u * u * s->count + 2 * u * v * s->g + v * v * s->gg;
            s->opacity = norm > 0 ? (u * s->d + v * s->dg) / norm : 0;
        }
        work->base = u;
        work->slope = v;
    }
}

static void restore(const eraser *work)
{
    /* Wiener's rule: a factor whose square is below this leaves more noise than picture. */
    const double noise = 0.03;
    for (int y = 0; y < work->raster.size.height; y++)
        for (int x = 0; x < work->raster.size.width; x++) {
            const guess g = guess_at(work, x, y);
            if (!g.strip)
                continue;
            float *pixel = imaging_raster_at(work->raster, x, y);
            const double factor = fmax(1 + g.strip->opacity * work->slope, 0);
            const double detail =
                *pixel - g.value - g.strip->opacity * (work->base + work->slope * g.value);
            /* Two lines may or may not add up where they cross. */
            const double gain =
                g.crossed_before ? 0 : factor * (1 + noise) / (factor * factor + noise);
            *pixel = (float)(g.value + gain * detail);
        }
}

static void erase(imaging *gpu, eraser work)
{
    const imaging_size size = work.raster.size;
    long last_line = 0;
    for (int corner = 0; corner < 4; corner++) {
        long line;
        imaging_ruling_offset(work.own, corner % 2 * size.width, corner / 2 * size.height, &line);
        work.first_line = corner == 0 || line < work.first_line ? line : work.first_line;
        last_line = corner == 0 || line > last_line ? line : last_line;
    }
    work.per_line = (size_t)(work.own->width * STRIP_STEPS) + 2;
    work.strip_count = (size_t)(last_line - work.first_line + 1) * work.per_line;
    work.strips = imaging_allocate(gpu, work.strip_count, sizeof *work.strips);
    if (!work.strips)
        return;
    work.typical = typical_step(work.own, work.raster);
    gather_strips(&work);
    fit_strips(&work);
    restore(&work);
    free(work.strips);
}

void imaging_erase_lines(imaging *gpu, imaging_raster raster, const imaging_lines *lines,
                         size_t count)
{
    imaging_ruling rulings[IMAGING_MAX_LINES];
    for (size_t i = 0; i < count; i++) {
        rulings[i] = imaging_measure_ruling(gpu, raster, (imaging_point){lines[i].fx, lines[i].fy});
        rulings[i].width = lines[i].width;
    }
    for (size_t i = 0; i < count; i++)
        erase(gpu, (eraser){raster, rulings, &rulings[i], .rulings = count});
}
