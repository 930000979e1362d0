/* Each line of a striped picture has an offset or a gain of its own. A linear filter can only take
 * a line's mean for it, and so takes a bright star for a stripe. Here the step from each line to
 * the next is the value on which most of their pixels agree, flat areas above all. The steps add up
 * to a profile, whose slow changes and lasting jumps are the scene's. The rest is the stripes. */
#include "imaging/filter/destripe.h"

#include "base/pool.h"
#include "base/system.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_PROBES = 2048, /* The pixels of a line that are looked at. */
    ROUGH_REACH = 4,    /* Roughness is a mean over this many probes on each side. */
    TREND_REACH = 32,   /* Changes over more lines than this belong to the scene. */
    STRIPE_REACH = 8,   /* Lines this far apart seldom share a stripe. */
    /* A stripe may change along its length, from one section to the next. Each is measured twice,
     * on alternate blocks, and the scene is what the two do not share. */
    SECTION_PIXELS = 128,
    MOST_SECTIONS = 16,
    SECTION_BLOCKS = 4,
};

/* A line's steps, and then its offsets: by the mean, by agreement, and each half section's. */
enum { BY_MEAN, BY_AGREEMENT, HALVES, MOST_PROFILES = HALVES + 2 * MOST_SECTIONS };

/* One channel, as lines along its stripes. */
typedef struct lines {
    float *values;
    const float *opacity;         /* Or null. */
    const unsigned char *missing; /* Or null. All three take the same index. */
    size_t count, length, line_stride, pixel_stride;
    size_t probes, sections;
    bool periodic;
    float least, most; /* Samples at these may be clipped. */
    double zero;       /* The value that a gain leaves as it is. */
} lines;

/* The stripes as offsets, or as gains, which are offsets of the logarithm. */
typedef struct model {
    const lines *of;
    bool gains;
    double *profiles[MOST_PROFILES]; /* A number for each line. */
    double *scratch;                 /* The same. */
} model;

/* The differences between two lines, at the probes that have a say. */
typedef struct comparison {
    size_t count;
    float step[MOST_PROBES], tolerance[MOST_PROBES];
    unsigned char half[MOST_PROBES]; /* Twice the section, and one for its odd blocks. */
} comparison;

/* Reorders the values, of which there is at least one. This is Hoare's selection. */
static float quantile(float *values, size_t count, double part)
{
    const ptrdiff_t rank = (ptrdiff_t)(part * (double)(count - 1) + 0.5);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const float pivot = values[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                const float swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}

/* ---- From one line to the next --------------------------------------------------------------- */

/* Probes are spread evenly, but not regularly, so that none locks on to a pattern. */
static size_t probe_index(const lines *all, size_t line, size_t probe)
{
    const size_t jitter = (probe * 40503 & 0xffff) * (all->length - all->probes) >> 16;
    return line * all->line_stride +
           (probe * all->length + jitter) / all->probes * all->pixel_stride;
}

static bool is_seen(const lines *all, size_t at)
{
    return !(all->missing && all->missing[at]) && !(all->opacity && all->opacity[at] <= 0);
}

static bool is_clipped(const lines *all, size_t at, size_t beside)
{
    const float value = all->values[at];
    return value == all->values[beside] && (value == all->least || value == all->most);
}

/* Clipped areas show no stripes, and are passed over. Where they are most of the line they are its
 * background, and say that it has none. */
static void compare(const model *m, size_t line, comparison *found)
{
    const lines *all = m->of;
    const size_t before = (line ? line : all->count) - 1;
    size_t clipped = 0;
    for (size_t probe = 0; probe < all->probes; probe++)
        clipped += is_clipped(all, probe_index(all, line, probe), probe_index(all, before, probe));
    found->count = 0;
    for (size_t probe = 0; probe < all->probes; probe++) {
        const size_t a = probe_index(all, before, probe), b = probe_index(all, line, probe);
        const double first = all->values[a] - all->zero, second = all->values[b] - all->zero;
        if (!is_seen(all, a) || !is_seen(all, b) || (m->gains && !(first > 0 && second > 0)) ||
            (2 * clipped < all->probes && is_clipped(all, a, b)))
            continue;
        const size_t block = probe * all->sections * SECTION_BLOCKS / all->probes;
        found->half[found->count] = (unsigned char)(block / SECTION_BLOCKS * 2 + block % 2);
        found->step[found->count++] =
            m->gains ? (float)log(second / first) : all->values[b] - all->values[a];
    }
}

/* A stripe does not make the steps vary along the line, so where they do, the scene is at work. */
static void set_tolerances(comparison *c, float *scratch)
{
    const float *step = c->step;
    double mean = 0, size = 0;
    for (size_t i = 0; i < c->count; i++) {
        const size_t first = i - tf_min(i, ROUGH_REACH),
                     last = tf_min(i + ROUGH_REACH, c->count - 1);
        float sum = 0;
        for (size_t j = first; j < last; j++)
            sum += fabsf(step[j + 1] - step[j]);
        scratch[i] = c->tolerance[i] = sum / (float)tf_max(last - first, 1);
        mean += scratch[i] / (double)c->count;
        size += fabsf(step[i]) / (double)c->count;
    }
    const float least =
        quantile(scratch, c->count, 0.25) + (float)(0.1 * mean + 1e-6 * size + 1e-30);
    for (size_t i = 0; i < c->count; i++)
        c->tolerance[i] = 0.7F * (c->tolerance[i] + least);
}

/* Moves each group's estimate to the likeliest centre of its steps under Cauchy's distribution,
 * whose long tails let an outlier pull very little. The groups are the halves, or else all is one.
 */
static void agree(const comparison *c, bool halves, double *centres)
{
    enum { ROUNDS = 6, GROUPS = 2 * MOST_SECTIONS };
    for (int round = 0; round < ROUNDS; round++) {
        double pull[GROUPS] = {0}, weights[GROUPS] = {0};
        for (size_t i = 0; i < c->count; i++) {
            const size_t group = halves ? c->half[i] : 0;
            const double off = c->step[i] - centres[group], tolerance = c->tolerance[i];
            const double weight = 1 / (tolerance * tolerance + off * off);
            pull[group] += weight * off;
            weights[group] += weight;
        }
        for (size_t group = 0; group < GROUPS; group++)
            if (weights[group] > 0)
                centres[group] += pull[group] / weights[group];
    }
}

static void measure_steps(void *user, size_t line)
{
    const model *m = user;
    comparison c;
    float scratch[MOST_PROBES];
    compare(m, line, &c);
    if (c.count == 0)
        return;
    set_tolerances(&c, scratch);
    for (size_t i = 0; i < c.count; i++) {
        scratch[i] = c.step[i];
        m->profiles[BY_MEAN][line] += c.step[i] / (double)c.count;
    }
    double centres[2 * MOST_SECTIONS] = {quantile(scratch, c.count, 0.5)};
    agree(&c, false, centres);
    const double whole = m->profiles[BY_AGREEMENT][line] = centres[0];
    for (size_t half = 0; half < 2 * m->of->sections; half++)
        centres[half] = whole;
    agree(&c, true, centres);
    for (size_t half = 0; half < 2 * m->of->sections; half++)
        m->profiles[HALVES + half][line] = centres[half] - whole;
}

/* ---- From steps to stripes ------------------------------------------------------------------- */

/* NaN beyond the ends, unless the picture is periodic. */
static double profile_at(const lines *all, const double *profile, size_t line, int shift)
{
    const ptrdiff_t count = (ptrdiff_t)all->count, at = (ptrdiff_t)line + shift;
    if (at >= 0 && at < count)
        return profile[at];
    return all->periodic ? profile[(at % count + count) % count] : NAN;
}

/* The median of a window that shrinks towards the ends, so that it stays centred on a slope. */
static double median_near(const lines *all, const double *profile, size_t line)
{
    const size_t room = all->periodic ? TREND_REACH : tf_min(line, all->count - 1 - line);
    const int reach = (int)tf_min(tf_max(room, 3), TREND_REACH);
    float near[2 * TREND_REACH + 1] = {0};
    size_t count = 0;
    for (int shift = -reach; shift <= reach; shift++) {
        const double value = profile_at(all, profile, line, shift);
        if (!isnan(value))
            near[count++] = (float)(value - profile[line]);
    }
    return profile[line] + quantile(near, tf_max(count, 1), 0.5);
}

/* How far the usual slope near a line carries the profile across the whole window. */
static double rise_near(const lines *all, const double *profile, size_t line)
{
    float rises[2 * TREND_REACH] = {0};
    size_t count = 0;
    for (int shift = -TREND_REACH; shift + STRIPE_REACH <= TREND_REACH; shift++) {
        const double from = profile_at(all, profile, line, shift);
        const double to = profile_at(all, profile, line, shift + STRIPE_REACH);
        if (!isnan(to - from))
            rises[count++] = (float)(to - from);
    }
    return fabsf(quantile(rises, tf_max(count, 1), 0.5)) * 2 * TREND_REACH / STRIPE_REACH;
}

/* A straight line through the neighbours that lie within `band` of their median. Lines across a
 * horizon, and a lone bad one, lie outside it. */
static double trend_at(const lines *all, const double *profile, size_t line, double band)
{
    const double median = median_near(all, profile, line);
    band += rise_near(all, profile, line);
    double total = 0, by_t = 0, by_tt = 0, by_v = 0, by_tv = 0;
    for (int shift = -TREND_REACH; shift <= TREND_REACH; shift++) {
        const double value = profile_at(all, profile, line, shift);
        if (!(fabs(value - median) < band))
            continue;
        const double t = shift / (TREND_REACH + 1.0), v = value - median;
        const double root = (1 - t * t) * (1 - (v / band) * (v / band)), weight = root * root;
        total += weight;
        by_t += weight * t;
        by_tt += weight * (t * t + 1e-3); /* The addition steadies a slope through few lines. */
        by_v += weight * v;
        by_tv += weight * t * v;
    }
    return total > 0 ? median + (by_v * by_tt - by_t * by_tv) / (total * by_tt - by_t * by_t)
                     : median;
}

/* About eight times the stripes' usual height. Second differences are blind to a slope, and the
 * three distances do not all miss any one period. */
static double band_of(const model *m, const double *profile)
{
    float *bends = (float *)m->scratch;
    double band = 0;
    for (size_t apart = STRIPE_REACH - 2; apart <= STRIPE_REACH; apart++) {
        const size_t lag = tf_min(apart, (m->of->count - 1) / 2), count = m->of->count - 2 * lag;
        for (size_t i = 0; i < count; i++)
            bends[i] = (float)fabs(profile[i] - 2 * profile[i + lag] + profile[i + 2 * lag]);
        band = fmax(band, 3 * quantile(bends, count, 0.7));
    }
    return band;
}

/* Turns steps into the stripes' offsets, whose mean is zero. */
static void integrate(const model *m, double *profile)
{
    const size_t count = m->of->count;
    double drift = 0, mean = 0;
    for (size_t line = 0; m->of->periodic && line < count; line++)
        drift += profile[line] / (double)count;
    for (size_t line = 0; line < count; line++)
        profile[line] = line ? profile[line - 1] + profile[line] - drift : 0;
    const double band = band_of(m, profile);
    for (size_t line = 0; line < count; line++) {
        m->scratch[line] = profile[line] - trend_at(m->of, profile, line, band);
        mean += m->scratch[line] / (double)count;
    }
    for (size_t line = 0; line < count; line++)
        profile[line] = m->scratch[line] - mean;
}

/* The mean is the better measure under even noise or texture. Both hold the stripes and some of the
 * scene, so the mixture with the least energy holds the least of the scene. */
static void mix_measures(const model *m)
{
    const double *by_mean = m->profiles[BY_MEAN];
    double *mixed = m->profiles[BY_AGREEMENT], along = 0, squares = 0;
    for (size_t line = 0; line < m->of->count; line++) {
        along += mixed[line] * (mixed[line] - by_mean[line]);
        squares += (mixed[line] - by_mean[line]) * (mixed[line] - by_mean[line]);
    }
    const double share = along > 0 ? fmin(along / squares, 1) : 0;
    for (size_t line = 0; line < m->of->count; line++)
        mixed[line] += share * (by_mean[line] - mixed[line]);
}

/* Makes each section's first half its own share of the stripes, as far as the halves bear each
 * other out. Chance and the scene's long edges make them agree a little, which counts for nothing.
 */
static void weigh_sections(const model *m)
{
    const size_t count = m->of->count;
    for (size_t section = 0; section < m->of->sections; section++) {
        double *first = m->profiles[HALVES + 2 * section],
               *second = m->profiles[HALVES + 2 * section + 1];
        integrate(m, first);
        integrate(m, second);
        double shared = 0, squares = 0;
        for (size_t line = 0; line < count; line++) {
            shared += 2 * first[line] * second[line];
            squares += first[line] * first[line] + second[line] * second[line];
        }
        const double trust = shared > 0 ? fmin(fmax((shared / squares - 0.4) / 0.4, 0), 1) : 0;
        for (size_t line = 0; line < count; line++)
            first[line] = trust * (first[line] + second[line]) / 2;
    }
}

/* ---- Undoing them ---------------------------------------------------------------------------- */

/* `place` runs from 0 to 1 along the line. */
static double offset_at(const model *m, size_t line, double place)
{
    const size_t sections = m->of->sections;
    const double at = fmin(fmax(place * (double)sections - 0.5, 0), (double)sections - 1);
    const size_t left = (size_t)at, right = tf_min(left + 1, sections - 1);
    const double first = m->profiles[HALVES + 2 * left][line],
                 second = m->profiles[HALVES + 2 * right][line];
    return m->profiles[BY_AGREEMENT][line] + first + (at - (double)left) * (second - first);
}

static double undo(const model *m, double value, double offset)
{
    return m->gains ? value + (value - m->of->zero) * expm1(-offset) : value - offset;
}

/* How much the lines still differ once the model's stripes are undone. */
static double misfit(const model *m)
{
    const lines *all = m->of;
    const double *offsets = m->profiles[BY_AGREEMENT];
    double sum = 0;
    for (size_t line = 1; line < all->count; line++)
        for (size_t probe = line % 4; probe < all->probes; probe += 4) {
            const size_t a = probe_index(all, line - 1, probe), b = a + all->line_stride;
            if (is_seen(all, a) && is_seen(all, b))
                sum += fabs(undo(m, all->values[b], offsets[line]) -
                            undo(m, all->values[a], offsets[line - 1]));
        }
    return sum;
}

/* Goes in the order of memory. A clipped area stays as it is, since it shows no stripes. */
static void undo_all(const model *m)
{
    const lines *all = m->of;
    const bool rows = all->pixel_stride < all->line_stride;
    for (size_t y = 0; y < (rows ? all->count : all->length); y++)
        for (size_t x = 0; x < (rows ? all->length : all->count); x++) {
            const size_t line = rows ? y : x, pixel = rows ? x : y;
            const size_t at = line * all->line_stride + pixel * all->pixel_stride;
            if ((line > 0 && is_clipped(all, at, at - all->line_stride)) ||
                (line + 1 < all->count && is_clipped(all, at, at + all->line_stride)))
                continue;
            const double place = ((double)pixel + 0.5) / (double)all->length;
            all->values[at] = (float)undo(m, all->values[at], offset_at(m, line, place));
        }
}

/* `memory` is zeroed. */
static model fit(const lines *all, bool gains, double *memory)
{
    model m = {all, gains, .scratch = memory};
    for (size_t i = 0; i < HALVES + 2 * all->sections; i++)
        m.profiles[i] = memory + (i + 1) * all->count;
    const bool large = all->count * all->probes > 1 << 16;
    tf_pool *pool = tf_pool_create(large ? tf_cores() - 1 : 0);
    tf_pool_run(pool, all->count, measure_steps, &m);
    tf_pool_destroy(pool);
    integrate(&m, m.profiles[BY_MEAN]);
    integrate(&m, m.profiles[BY_AGREEMENT]);
    mix_measures(&m);
    return m;
}

/* On an even sky the two models fit alike, and a false gain would change every star. So gains must
 * win clearly. */
static texfft_status destripe_lines(lines all)
{
    if (all.count < 3)
        return TEXFFT_OK;
    all.probes = tf_min(all.length, MOST_PROBES);
    all.sections = tf_min(tf_max(all.length / SECTION_PIXELS, 1), MOST_SECTIONS);
    const size_t each = (1 + HALVES + 2 * all.sections) * all.count;
    double *memory = calloc(2 * each, sizeof *memory);
    if (!memory)
        return TF_OUT_OF_MEMORY();
    const model offsets = fit(&all, false, memory), gains = fit(&all, true, memory + each);
    const model *best = misfit(&gains) < 0.98 * misfit(&offsets) ? &gains : &offsets;
    weigh_sections(best);
    undo_all(best);
    free(memory);
    return TEXFFT_OK;
}

static lines rows_of(const imaging_work *work, size_t channel)
{
    const imaging_picture *picture = &work->source;
    const size_t channels = picture->channels, colours = imaging_colours(picture);
    float *data = picture->data;
    lines rows = {.values = data + channel,
                  .opacity = colours < channels ? data + colours : NULL,
                  .missing = work->missing ? work->missing + channel : NULL,
                  .count = picture->height,
                  .length = picture->width,
                  .line_stride = picture->width * channels,
                  .pixel_stride = channels,
                  .least = INFINITY,
                  .most = -INFINITY,
                  .zero = -work->units.offset[channel] / work->units.scale};
    for (size_t at = 0; at < rows.count * rows.line_stride; at += channels) {
        rows.least = rows.values[at] < rows.least ? rows.values[at] : rows.least;
        rows.most = rows.values[at] > rows.most ? rows.values[at] : rows.most;
    }
    return rows;
}

texfft_status imaging_destripe(const imaging_work *work, const imaging_recipe *recipe)
{
    const size_t colours = imaging_recipe_destripes(recipe) ? imaging_colours(&work->source) : 0;
    for (size_t channel = 0; channel < colours; channel++) {
        lines rows = rows_of(work, channel);
        rows.periodic = recipe->edge == IMAGING_EDGE_WRAP;
        lines columns = rows;
        columns.count = rows.length;
        columns.length = rows.count;
        columns.line_stride = rows.pixel_stride;
        columns.pixel_stride = rows.line_stride;
        if (recipe->destripe[IMAGING_HORIZONTAL])
            TF_TRY(destripe_lines(rows));
        if (recipe->destripe[IMAGING_VERTICAL])
            TF_TRY(destripe_lines(columns));
    }
    return TEXFFT_OK;
}
