/* Lines of text repeat as a wave does, and small type is as fine as grain. Both are told by the
 * blank rows between the lines, which hold none of the detail. */
#include "imaging/descreen/writing.h"

#include <math.h>
#include <stdlib.h>

/* ---- Lines as a wave ------------------------------------------------------------------------- */

/* Of the troughs, and of the crests. */
typedef struct detail {
    double sum[2], count[2];
} detail;

enum { GREY, BLACK_OR_WHITE, TONES };

/* Adds the changes along the wave's fronts in one square, which has a phase of its own. */
static void add_detail(detail totals[TONES], imaging_raster grey, int left, int top, int side,
                       imaging_point wave)
{
    const double f = hypot(wave.fx, wave.fy);
    const int dx = (int)lround(-2 * wave.fy / f), dy = (int)lround(2 * wave.fx / f);
    const int step = 1 + side / 48;
    double mean = 0, count = 0, cosine = 0, sine = 0;
    for (int pass = 0; pass < 3; pass++)
        for (int y = top; y < top + side; y += step)
            for (int x = left; x < left + side; x += step) {
                const float value = *imaging_raster_at(grey, x, y);
                const double angle = 2 * M_PI * (wave.fx * x + wave.fy * y);
                if (pass == 0) {
                    mean += (value - mean) / ++count;
                } else if (pass == 1) {
                    cosine += (value - mean) * cos(angle);
                    sine += (value - mean) * sin(angle);
                } else {
                    const bool is_grey = fabsf(value) > 1e-3F && fabsf(value - 1) > 1e-3F;
                    detail *total = &totals[is_grey ? GREY : BLACK_OR_WHITE];
                    const bool crest = cosine * cos(angle) + sine * sin(angle) > 0;
                    total->sum[crest] += fabsf(*imaging_raster_at(grey, x + dx, y + dy) - value);
                    total->count[crest]++;
                }
            }
}

bool imaging_is_writing(imaging *gpu, const imaging_picture *picture, imaging_point wave)
{
    enum { PERIODS = 3, SQUARES = 6, MARGIN = 2, LARGEST_SAMPLE = 2048 };
    const double period = 1 / hypot(wave.fx, wave.fy);
    if (period < 6 || PERIODS * period > LARGEST_SAMPLE)
        return false;
    const int side = (int)(PERIODS * period);
    const size_t wanted = (size_t)fmin(fmax(SQUARES * side, 512), LARGEST_SAMPLE);
    const imaging_raster grey = imaging_cut_grey(gpu, picture, imaging_middle(picture, wanted, 1));
    detail totals[TONES] = {0};
    for (int y = MARGIN; grey.values && y + side + MARGIN <= grey.size.height; y += side)
        for (int x = MARGIN; x + side + MARGIN <= grey.size.width; x += side)
            add_detail(totals, grey, x, y, side, wave);
    free(grey.values);
    /* Clipping flattens a crest too, so black and white count only where there is nothing else. */
    const detail total =
        totals[totals[GREY].count[0] + totals[GREY].count[1] > 0 ? GREY : BLACK_OR_WHITE];
    /* Light type has its detail in the crests, but so has a wave that multiplies the picture. */
    const double troughs = total.sum[0] * total.count[1], crests = total.sum[1] * total.count[0];
    return troughs > 1.4 * crests || crests > 2 * troughs;
}

/* ---- Small type ------------------------------------------------------------------------------ */

/* A square is narrow enough for the lines of a page that lay askew. */
enum { SQUARE = 64 };

/* How often the rows of a square turn from blank to busy. `along` and `across` are the steps within
 * a row and between rows. */
static int count_lines(const float *corner, ptrdiff_t along, ptrdiff_t across, double *busy)
{
    float changes[SQUARE] = {0}, sorted[SQUARE];
    for (int row = 0; row < SQUARE; row++) {
        const float *pixel = corner + row * across;
        for (int i = 2; i < SQUARE; i++)
            changes[row] += fabsf(pixel[i * along] - pixel[(i - 2) * along]);
        sorted[row] = changes[row];
    }
    *busy = imaging_quantile(sorted, SQUARE, 0.8);
    int lines = 0;
    bool blank = false;
    for (int row = 0; row < SQUARE; row++) {
        lines += blank && changes[row] > 0.8 * *busy;
        blank = changes[row] < (blank ? 0.8 : 0.35) * *busy;
    }
    return lines;
}

bool imaging_is_small_type(imaging *gpu, const imaging_picture *picture)
{
    enum { LARGEST_SAMPLE = 1024, LEAST_LINES = 3, MOST_LINES = SQUARE / 6 };
    const imaging_raster grey =
        imaging_cut_grey(gpu, picture, imaging_middle(picture, LARGEST_SAMPLE, 1));
    const ptrdiff_t steps[2] = {1, grey.size.width};
    bool found = false;
    for (int way = 0; grey.values && way < 2; way++) {
        double all = 0, written = 0;
        for (int y = 0; y + SQUARE <= grey.size.height; y += SQUARE)
            for (int x = 0; x + SQUARE <= grey.size.width; x += SQUARE) {
                double busy;
                const int lines =
                    count_lines(imaging_raster_at(grey, x, y), steps[way], steps[!way], &busy);
                all += busy;
                written += lines >= LEAST_LINES && lines <= MOST_LINES ? busy : 0;
            }
        found |= written > 0.7 * all;
    }
    free(grey.values);
    return found;
}
