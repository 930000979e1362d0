/* Thin lines make a comb of faint peaks, at every multiple of their frequency. No one of those need
 * be convincing, so the comb proposes the lines and the picture itself confirms them. */
#include "imaging/descreen/grid.h"

#include "imaging/descreen/subject.h"
#include "math/integer.h"

#include <stdlib.h>

enum { LEADING = 40, LARGEST_SAMPLE = 1536, MOST_TRIALS = 4 };

static const double shortest_period = 5.5, least_lines = 5;

typedef struct comb {
    imaging_point frequency;
    double score;
} comb;

static double dot(imaging_point a, imaging_point b)
{
    return a.fx * b.fx + a.fy * b.fy;
}

/* Follows the multiples of a frequency outwards. Each that is found makes the frequency more exact.
 */
static comb follow(const imaging_peaks *peaks, imaging_point f)
{
    imaging_point sum = {0};
    double weights = 0, score = 0;
    int found = 0, common = 0, multiple = 1;
    for (; multiple * fmax(fabs(f.fx), fabs(f.fy)) < 0.5 + 0.3 * peaks->bin; multiple++) {
        const imaging_point expected = {multiple * f.fx, multiple * f.fy};
        const imaging_peak *peak = peaks->peak, *end = peak + peaks->count;
        while (peak < end && !(fabs(fabs(peak->at.fx) - fabs(expected.fx)) < peaks->bin &&
                               imaging_separation(peak->at, expected) < 0.6 * peaks->bin))
            peak++;
        if (peak == end)
            continue;
        found++;
        common = (int)tf_gcd((size_t)common, (size_t)multiple);
        score += log(peak->prominence);
        /* Beside Nyquist's frequency a peak merges with its mirror image. */
        if (fmax(fabs(expected.fx), fabs(expected.fy)) > 0.5 - 2 * peaks->bin)
            continue;
        const double weight = copysign(fmin(peak->prominence, 1e4) * multiple, dot(peak->at, f));
        sum = (imaging_point){sum.fx + weight * peak->at.fx, sum.fy + weight * peak->at.fy};
        weights += fabs(weight) * multiple;
        f = (imaging_point){sum.fx / weights, sum.fy / weights};
    }
    const int missing = multiple - 1 - found;
    return (comb){f, found >= 3 && common == 1 && missing < 3 * found ? score - missing : 0};
}

/* The best comb that runs another way than those tried. Two neighbouring teeth give its step. */
static comb find_comb(const imaging_peaks *peaks, const comb *tried, size_t count)
{
    comb best = {0};
    const imaging_peak *end = peaks->peak + tf_min(peaks->count, LEADING * (count + 1));
    for (const imaging_peak *a = peaks->peak; a < end; a++)
        for (const imaging_peak *b = peaks->peak; b <= a; b++) {
            const double sign = a == b ? 0 : copysign(1, dot(a->at, b->at));
            const imaging_point step = {a->at.fx - sign * b->at.fx, a->at.fy - sign * b->at.fy};
            const double f = hypot(step.fx, step.fy), multiple = round(dot(a->at, step) / (f * f));
            if (!(f > least_lines * peaks->bin && f * shortest_period < 1) || multiple == 0)
                continue;
            const imaging_point exact = {a->at.fx / multiple, a->at.fy / multiple};
            bool fresh = hypot(exact.fx - step.fx, exact.fy - step.fy) < 0.5 * peaks->bin;
            for (const comb *old = tried; old < tried + count; old++)
                fresh &= fabs(dot(old->frequency, step)) <
                         0.95 * f * hypot(old->frequency.fx, old->frequency.fy);
            const comb made = fresh ? follow(peaks, exact) : best;
            best = made.score > best.score ? made : best;
        }
    return best;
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

static size_t find_lines(imaging *gpu, const imaging_picture *picture, const imaging_peaks *peaks,
                         imaging_raster *grey, imaging_lines lines[IMAGING_MAX_LINES])
{
    comb tried[MOST_TRIALS];
    size_t count = 0;
    for (size_t i = 0; i < MOST_TRIALS && i < count + 2 && count < IMAGING_MAX_LINES; i++) {
        tried[i] = find_comb(peaks, tried, i);
        if (tried[i].score > 0 && !grey->values)
            *grey = imaging_cut_grey(gpu, picture, imaging_middle(picture, LARGEST_SAMPLE, 1));
        if (tried[i].score <= 0 || !grey->values)
            break;
        /* Where two sets cross, they make combs along the diagonals. Those go with the lines. */
        const imaging_point f = tried[i].frequency;
        const imaging_ruling ruling = imaging_measure_ruling(gpu, *grey, f);
        const double widest = fmin(0.2 / hypot(f.fx, f.fy) + 1, IMAGING_WIDEST_LINE);
        if (ruling.width > widest || fabs(ruling.contrast) < 0.004 || !lies_over(*grey, &ruling))
            continue;
        lines[count] = (imaging_lines){round(f.fx * 1e8) / 1e8, round(f.fy * 1e8) / 1e8,
                                       round(ruling.width * 100) / 100};
        imaging_erase_lines(gpu, *grey, &lines[count++], 1);
    }
    return count;
}

void imaging_find_grid(imaging *gpu, const imaging_picture *picture, const imaging_peaks *peaks,
                       double strength, imaging_pattern *pattern)
{
    imaging_patterns *found = &pattern->recipe.patterns;
    imaging_raster grey = {0};
    const size_t count = find_lines(gpu, picture, peaks, &grey, found->lines);
    const imaging_point first = {found->lines[0].fx, found->lines[0].fy};
    /* One set of close lines is a scanner's, and a few steady waves describe it better. */
    pattern->settled = count > 1 || (count == 1 && hypot(first.fx, first.fy) < IMAGING_SLOW);
    if (pattern->settled) {
        const bool subject =
            strength < IMAGING_FORCEFUL && imaging_is_bare(imaging_look_beneath(gpu, grey, 3));
        if (subject || strength <= IMAGING_CAUTIOUS) {
            pattern->findings.kept = first;
        } else {
            found->line_count = count;
            pattern->findings = (imaging_findings){count, first, .lines = count, .doubtful = true};
        }
    }
    free(grey.values);
}
