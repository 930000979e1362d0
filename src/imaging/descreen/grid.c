/* Thin lines make a comb of faint peaks, at every multiple of their frequency. No one of those need
 * be convincing, so the comb proposes the lines and the picture itself confirms them. */
#include "imaging/descreen/grid.h"

#include "imaging/descreen/screen.h"
#include "imaging/descreen/subject.h"
#include "imaging/descreen/writing.h"

#include <stdlib.h>

enum { MOST_RAYS = 18, LARGEST_SAMPLE = 1024 };

static const double shortest_period = 5.5, least_lines = 4.5;

/* Of a comb: the sum of its teeth's log heights, over the root of their number. */
static const double least_score = 3.5;

typedef struct comb {
    imaging_point frequency;
    double score;
} comb;

static imaging_point scaled(imaging_point f, double factor)
{
    return (imaging_point){factor * f.fx, factor * f.fy};
}

static double amplitude_near(const imaging_amplitudes *spectrum, imaging_point at)
{
    return imaging_amplitude_at(spectrum, lround(at.fx * spectrum->size.width),
                                lround(at.fy * spectrum->size.height)) +
           1e-5 * spectrum->values[0] + 1e-30;
}

/* Those below Nyquist's frequency, which is as far as the first lobe of a sharp line reaches. */
static int count_teeth(imaging_point f)
{
    return (int)(0.505 / hypot(f.fx, f.fy));
}

/* Over the gaps on both sides. */
static double tooth_height(const imaging_amplitudes *spectrum, imaging_point f, int tooth)
{
    return amplitude_near(spectrum, scaled(f, tooth)) /
           sqrt(amplitude_near(spectrum, scaled(f, tooth - 0.5)) *
                amplitude_near(spectrum, scaled(f, tooth + 0.5)));
}

/* The best comb along a ray. A step of half the true one has every other tooth missing, and one of
 * twice it has teeth in its gaps. One tall tooth is a wave, so heights are capped. */
static comb search_ray(imaging *gpu, const imaging_amplitudes *spectrum, imaging_point direction)
{
    const double bin = 1 / fmin(spectrum->size.width, spectrum->size.height);
    const double finest_bin = 1 / fmax(spectrum->size.width, spectrum->size.height);
    const double slowest = fmax(least_lines * bin, 1.0 / LARGEST_SAMPLE * least_lines);
    direction = scaled(direction, 1 / hypot(direction.fx, direction.fy));
    /* The logarithm of the amplitudes along the ray, twice to a bin. */
    const double step = finest_bin / 2;
    const size_t count = (size_t)(0.61 / step) + 2;
    float *logs = imaging_allocate(gpu, count, sizeof *logs);
    for (size_t i = 0; logs && i < count; i++)
        logs[i] = (float)log(amplitude_near(spectrum, scaled(direction, (double)i * step)));
    comb best = {0};
    const long trials = lround(-log(slowest * shortest_period) / finest_bin);
    for (long trial = 0; logs && trial < trials; trial++) {
        const double f = slowest * exp((double)trial * finest_bin), half = f / step / 2;
        comb made = {scaled(direction, f), 0};
        const int teeth = count_teeth(made.frequency);
        for (int i = 2; i <= 2 * teeth; i += 2) {
            const float gaps =
                logs[(size_t)((i - 1) * half + 0.5)] + logs[(size_t)((i + 1) * half + 0.5)];
            const float height = logs[(size_t)(i * half + 0.5)] - gaps / 2;
            made.score += height < 3 ? height : 3;
        }
        made.score /= sqrt(teeth);
        best = made.score > best.score ? made : best;
    }
    free(logs);
    return best;
}

/* A least-squares fit to the teeth's own places. */
static imaging_point refine(const imaging_amplitudes *spectrum, imaging_point f)
{
    const imaging_size size = spectrum->size;
    imaging_point sum = f;
    double weights = 1;
    for (int tooth = 1; tooth <= count_teeth(f); tooth++) {
        const long x = lround(tooth * f.fx * size.width), y = lround(tooth * f.fy * size.height);
        const double weight = tooth * fmin(pow(tooth_height(spectrum, f, tooth), 2), 1e3);
        /* Beside Nyquist's frequency a peak merges with its mirror image. */
        for (int i = 0; i < 9 && 2 * labs(x) < size.width - 4 && 2 * labs(y) < size.height - 4;
             i++) {
            const long u = x + i % 3 - 1, v = y + i / 3 - 1;
            if (!imaging_is_summit(spectrum, u, v, imaging_amplitude_at(spectrum, u, v)))
                continue;
            const imaging_point at = imaging_place_peak(spectrum, u, v, 1).at;
            sum = (imaging_point){sum.fx + weight * at.fx, sum.fy + weight * at.fy};
            weights += weight * tooth;
        }
    }
    return scaled(sum, 1 / weights);
}

static bool is_parallel(imaging_point a, imaging_point b)
{
    return fabs(a.fx * b.fy - a.fy * b.fx) < 0.2 * hypot(a.fx, a.fy) * hypot(b.fx, b.fy);
}

static int highest_first(const void *a, const void *b)
{
    const double first = ((const comb *)a)->score, second = ((const comb *)b)->score;
    return (first < second) - (first > second);
}

/* Along the axes, and along and across the rays of the strongest fine peaks. Returns how many run
 * different ways, and puts the best first. */
static size_t find_combs(imaging *gpu, const imaging_amplitudes *spectrum,
                         const imaging_peaks *peaks, comb combs[MOST_RAYS])
{
    size_t count = 0, kept = 0;
    combs[count++] = search_ray(gpu, spectrum, (imaging_point){1, 0});
    combs[count++] = search_ray(gpu, spectrum, (imaging_point){0, 1});
    for (size_t i = 0; i < peaks->count && count < MOST_RAYS; i++) {
        const imaging_point at = peaks->peak[i].at;
        if (hypot(at.fx, at.fy) > IMAGING_SLOW &&
            fmin(fabs(at.fx), fabs(at.fy)) > 0.05 * peaks->bin) {
            combs[count++] = search_ray(gpu, spectrum, at);
            combs[count++] = search_ray(gpu, spectrum, (imaging_point){-at.fy, at.fx});
        }
    }
    qsort(combs, count, sizeof *combs, highest_first);
    for (size_t i = 0; i < count && combs[i].score > (i ? 0.6 : 1) * least_score; i++) {
        bool fresh = true;
        for (size_t j = 0; j < kept; j++)
            fresh &= !is_parallel(combs[i].frequency, combs[j].frequency);
        if (fresh)
            combs[kept++] = (comb){refine(spectrum, combs[i].frequency), combs[i].score};
    }
    return kept;
}

/* The pixels in the middle of the lines, in one part of the picture. */
typedef struct tally {
    double count, lighter; /* Those lighter than their sides, less those darker. */
    double plain, blank;   /* Those between two like sides, and of these the ones with no line. */
} tally;

static void add_pixel(tally *part, float value, const float sides[2], double contrast)
{
    const double height = value - (sides[0] + sides[1]) / 2;
    const bool marked = fabs(height) > 0.1 * contrast;
    const bool plain = fabsf(sides[1] - sides[0]) < 0.1 * contrast;
    part->count++;
    part->lighter += marked ? copysign(1, height) : 0;
    part->plain += plain;
    part->blank += plain && !marked;
}

/* Lines that were laid over a picture show nearly everywhere, unbroken, and the picture goes on
 * across them. Between tiles it changes, and the joints of bricks are broken. */
static bool lies_over(imaging_raster grey, const imaging_ruling *ruling)
{
    enum { GRID = 6, PARTS = GRID * GRID };
    const double period = 1 / hypot(ruling->frequency.fx, ruling->frequency.fy);
    const double contrast = fabs(ruling->contrast);
    const int distance = (int)ceil(ruling->width / 2 + 1);
    tally parts[PARTS] = {{0}};
    double change[2] = {0}, pixels[2] = {1, 1};
    float sides[2];
    for (int y = 0; y < grey.size.height; y++)
        for (int x = 0; x < grey.size.width; x++) {
            const double offset = fabs(imaging_ruling_offset(ruling, x, y, NULL));
            const bool between = offset > period / 2 - 0.6;
            if ((offset > 0.6 && !between) ||
                !imaging_ruling_sides(ruling, grey, x, y, distance, sides))
                continue;
            change[between] += fabsf(sides[1] - sides[0]);
            pixels[between]++;
            if (!between)
                add_pixel(&parts[y * GRID / grey.size.height * GRID + x * GRID / grey.size.width],
                          *imaging_raster_at(grey, x, y), sides, contrast);
        }
    int seen = 0, missed = 0, broken = 0;
    for (const tally *part = parts; part < parts + PARTS; part++) {
        seen += part->count > 0;
        missed += fabs(part->lighter) < 0.12 * part->count;
        broken += fabs(part->blank - part->plain / 2) < 0.2 * part->plain;
    }
    return 4 * missed <= seen && 2 * broken < seen &&
           change[0] / pixels[0] <= 1.5 * change[1] / pixels[1] + 0.02 * contrast;
}

typedef struct search {
    imaging *gpu;
    imaging_raster grey;       /* The lines that are found are erased from it. */
    double faintest, contrast; /* The least that counts, and that of the first set. */
    size_t count;
    imaging_lines *lines;
} search;

/* Adds the lines of this frequency, if the picture has them. A `twin` of the first set needs less
 * proof, if it looks the same. */
static void try_lines(search *work, imaging_point f, bool twin)
{
    /* Where two sets cross, they make combs along the diagonals. Those go with the lines. */
    for (size_t i = 0; i < work->count; i++)
        if (is_parallel(f, (imaging_point){work->lines[i].fx, work->lines[i].fy}))
            return;
    const double period = 1 / hypot(f.fx, f.fy);
    const imaging_ruling ruling = imaging_measure_ruling(work->gpu, work->grey, f);
    /* Every fifth crest of a wave would pass for a line too. */
    const bool alone = ruling.rival <= 0.5 || (twin && ruling.contrast / work->contrast > 0.5);
    if (!alone || ruling.width > fmin(0.2 * period + 1, IMAGING_WIDEST_LINE) ||
        fabs(ruling.contrast) < work->faintest || !lies_over(work->grey, &ruling))
        return;
    work->contrast = work->count == 0 ? ruling.contrast : work->contrast;
    work->lines[work->count] = (imaging_lines){round(f.fx * 1e8) / 1e8, round(f.fy * 1e8) / 1e8,
                                               round(ruling.width * 100) / 100};
    imaging_erase_lines(work->gpu, work->grey, &work->lines[work->count++], 1);
}

/* A grid is mostly square, and the scene's own edges may bury its second comb. */
static void try_twin(search *work)
{
    if (work->count == 1)
        try_lines(work, (imaging_point){-work->lines[0].fy, work->lines[0].fx}, true);
}

/* Lines that fall on whole and half pixels by turns repeat only after two periods. */
static bool may_be_two_periods(imaging_point f)
{
    const double period = 1 / hypot(f.fx, f.fy);
    return fmin(fabs(f.fx), fabs(f.fy)) * period < 0.01 && period > 2 * shortest_period &&
           fabs(remainder(period - 1, 2)) < 0.2;
}

static void find_lines(search *work, const comb *combs, size_t count)
{
    for (size_t i = 0; work->grey.values && i < count && i + 1 < IMAGING_MAX_LINES; i++) {
        try_lines(work, combs[i].frequency, false);
        if (may_be_two_periods(combs[i].frequency))
            try_lines(work, scaled(combs[i].frequency, 2), false);
        /* A clear second comb is placed more exactly than a twin is. */
        if (i > 0 || count == 1 || combs[1].score <= least_score)
            try_twin(work);
    }
}

/* Thin lines have teeth of about one height. Every second or third crest of a screen makes a comb
 * too, with only one tall tooth among the first three. */
static bool is_made_by_screen(const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                              imaging_point f)
{
    if (imaging_screen_frequency(peaks) == 0)
        return false;
    int tall = 0;
    for (int tooth = 1; tooth <= 3; tooth++)
        tall += imaging_height_at(spectrum, scaled(f, tooth)) > 0.15 * peaks->peak[0].amplitude;
    return tall < 2;
}

void imaging_find_grid(imaging *gpu, const imaging_picture *picture,
                       const imaging_amplitudes *spectrum, const imaging_peaks *peaks,
                       double strength, imaging_pattern *pattern)
{
    imaging_patterns *found = &pattern->recipe.patterns;
    comb combs[MOST_RAYS];
    const size_t comb_count = find_combs(gpu, spectrum, peaks, combs);
    if (comb_count == 0)
        return;
    const imaging_raster grey =
        imaging_cut_grey(gpu, picture, imaging_middle(picture, LARGEST_SAMPLE, 1));
    search work = {gpu, grey, 0.015 * imaging_brightness(spectrum) / strength,
                   .lines = found->lines};
    find_lines(&work, combs, comb_count);
    const size_t count = work.count;
    const imaging_point first = {found->lines[0].fx, found->lines[0].fy};
    /* One set of close lines is a scanner's, and a few steady waves describe it better. */
    pattern->settled = (count > 1 || (count == 1 && hypot(first.fx, first.fy) < IMAGING_SLOW)) &&
                       !is_made_by_screen(spectrum, peaks, first);
    if (pattern->settled) {
        const bool subject = strength < IMAGING_FORCEFUL &&
                             (imaging_is_bare(imaging_look_beneath(gpu, grey, 3)) ||
                              (count == 1 && imaging_is_writing(gpu, picture, first)));
        if (subject || strength <= IMAGING_CAUTIOUS) {
            pattern->findings.kept = first;
        } else {
            found->line_count = count;
            pattern->findings = (imaging_findings){count, first, .lines = count, .doubtful = true};
        }
    }
    free(grey.values);
}
