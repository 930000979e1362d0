/* Solves Laplace's equation in the gaps, as a membrane stretches across a hole. Relaxation carries
 * values only a few pixels in a sweep, so it starts from the solution for a picture of half the
 * size, and that from a smaller one still. */
#include "imaging/gaps.h"

#include "imaging/values.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

/* Each smaller grid has a quarter of the samples and gets twice the sweeps. */
enum { FINEST_SWEEPS = 16, MOST_SWEEPS = 256, SETTLING_SWEEPS = 4 };

/* One channel. Sample i is at i * stride in both arrays. */
typedef struct grid {
    float *values;
    const unsigned char *missing;
    size_t stride, size[3]; /* Along x, y and z. */
} grid;

/* Missing samples that follow one another in a row. */
typedef struct run {
    size_t row, first, end;
} run;

typedef struct run_list {
    run *at;
    size_t count, samples;
} run_list;

static size_t row_count(const grid *g)
{
    return g->size[1] * g->size[2];
}

/* Counts the runs, and also notes them if the list has room. */
static void find_runs(const grid *g, run_list *runs)
{
    runs->count = runs->samples = 0;
    for (size_t row = 0; row < row_count(g); row++) {
        const unsigned char *missing = g->missing + row * g->size[0] * g->stride;
        for (size_t x = 0; x < g->size[0]; x++) {
            const size_t first = x;
            while (x < g->size[0] && missing[x * g->stride])
                x++;
            if (x > first && runs->at)
                runs->at[runs->count] = (run){row, first, x};
            runs->count += x > first;
            runs->samples += x - first;
        }
    }
}

/* Moves the samples on one colour of a chessboard `step` times their way to the mean of their
 * neighbours. They do not wait for one another. */
static void relax_run(const grid *g, run gap, size_t parity, float step)
{
    const size_t stride = g->stride, line = g->size[0] * stride, plane = line * g->size[1];
    const size_t y = gap.row % g->size[1], z = gap.row / g->size[1];
    float *row = g->values + gap.row * line;
    const float *beside[4];
    int rows = 0;
    if (y > 0)
        beside[rows++] = row - line;
    if (y + 1 < g->size[1])
        beside[rows++] = row + line;
    if (z > 0)
        beside[rows++] = row - plane;
    if (z + 1 < g->size[2])
        beside[rows++] = row + plane;
    for (size_t x = gap.first + (gap.first + y + z + parity) % 2; x < gap.end; x += 2) {
        const size_t at = x * stride;
        const bool left = x > 0, right = x + 1 < g->size[0];
        float pull =
            (left ? row[at - stride] - row[at] : 0) + (right ? row[at + stride] - row[at] : 0);
        for (int i = 0; i < rows; i++)
            pull += beside[i][at] - row[at];
        row[at] += step * pull / (float)(rows + left + right);
    }
}

/* Overshooting carries values further, but rings. This much dies away within the sweeps. */
static void relax(const grid *g, const run_list *runs, int sweeps)
{
    const float over_relaxation = 2 / (1 + 2.5F / (float)sweeps);
    for (int sweep = 0; sweep < sweeps + SETTLING_SWEEPS; sweep++)
        for (size_t parity = 0; parity < 2; parity++)
            for (size_t i = 0; i < runs->count; i++)
                relax_run(g, runs->at[i], parity, sweep < sweeps ? over_relaxation : 1);
}

/* Where a row of `fine` begins in `coarse`. */
static size_t coarse_row(const grid *fine, const grid *coarse, size_t row)
{
    const size_t height = tf_max(fine->size[1], 1);
    return (row / height / 2 * coarse->size[1] + row % height / 2) * coarse->size[0];
}

/* Each coarse sample is the mean of the fine ones in its block that are not missing. `tally` is the
 * coarse grid's `missing`, and both start zeroed. */
static void halve(const grid *fine, const grid *coarse, unsigned char *tally)
{
    for (size_t row = 0; row < row_count(fine); row++) {
        const size_t start = coarse_row(fine, coarse, row);
        for (size_t x = 0, at = row * fine->size[0] * fine->stride; x < fine->size[0];
             x++, at += fine->stride)
            if (!fine->missing[at]) {
                coarse->values[start + x / 2] += fine->values[at];
                tally[start + x / 2]++;
            }
    }
    for (size_t i = 0; i < row_count(coarse) * coarse->size[0]; i++) {
        coarse->values[i] /= tally[i] ? (float)tally[i] : 1;
        tally[i] = !tally[i];
    }
}

static texfft_status fill(const grid *g, int sweeps);

static texfft_status start_from_half_size(const grid *g, const run_list *runs, int sweeps)
{
    grid coarse = {.stride = 1};
    for (int axis = 0; axis < 3; axis++)
        coarse.size[axis] = (g->size[axis] + 1) / 2;
    const size_t count = row_count(&coarse) * coarse.size[0];
    coarse.values = calloc(count, sizeof(float) + 1);
    if (!coarse.values)
        return TF_OUT_OF_MEMORY();
    unsigned char *missing = (unsigned char *)(coarse.values + count);
    coarse.missing = missing;
    halve(g, &coarse, missing);
    /* A lone sample that is still missing stays zero. */
    const texfft_status status =
        count > 1 ? fill(&coarse, sweeps < MOST_SWEEPS ? 2 * sweeps : sweeps) : TEXFFT_OK;
    for (const run *gap = runs->at; gap < runs->at + runs->count; gap++) {
        const float *from = coarse.values + coarse_row(g, &coarse, gap->row);
        for (size_t x = gap->first; x < gap->end; x++)
            g->values[(gap->row * g->size[0] + x) * g->stride] = from[x / 2];
    }
    free(coarse.values);
    return status;
}

static texfft_status fill(const grid *g, int sweeps)
{
    run_list runs = {0};
    find_runs(g, &runs);
    if (runs.count == 0)
        return TEXFFT_OK;
    runs.at = calloc(runs.count, sizeof *runs.at);
    if (!runs.at)
        return TF_OUT_OF_MEMORY();
    find_runs(g, &runs);
    const texfft_status status = start_from_half_size(g, &runs, sweeps);
    if (status == TEXFFT_OK && runs.samples < row_count(g) * g->size[0])
        relax(g, &runs, sweeps);
    free(runs.at);
    return status;
}

texfft_status imaging_fill_gaps(const imaging_picture *picture, const unsigned char *missing)
{
    for (size_t channel = 0; channel < picture->channels; channel++) {
        const grid whole = {(float *)picture->data + channel,
                            missing + channel,
                            picture->channels,
                            {picture->width, picture->height, imaging_depth(picture)}};
        TF_TRY(fill(&whole, FINEST_SWEEPS));
    }
    return TEXFFT_OK;
}

/* ---- Planes with nothing in them ------------------------------------------------------------- */

/* The first plane from `plane` on that has a sample in the channel, or else the stack's depth. */
static size_t next_with_samples(const imaging_picture *stack, size_t channel, size_t plane)
{
    const size_t samples = stack->width * stack->height * stack->channels;
    for (; plane < imaging_depth(stack); plane++)
        for (size_t i = channel; i < samples; i += stack->channels)
            if (isfinite(imaging_value_at(stack, plane * samples + i)))
                return plane;
    return plane;
}

static void interpolate_plane(const imaging_picture *stack, size_t channel, size_t plane,
                              size_t before, size_t after)
{
    const size_t samples = stack->width * stack->height * stack->channels;
    const double share = before == after ? 0 : (double)(plane - before) / (double)(after - before);
    for (size_t i = channel; i < samples; i += stack->channels) {
        const double value = (1 - share) * imaging_value_at(stack, before * samples + i) +
                             share * imaging_value_at(stack, after * samples + i);
        if (stack->sample == IMAGING_FLOAT64)
            ((double *)stack->data)[plane * samples + i] = value;
        else
            ((float *)stack->data)[plane * samples + i] = (float)value;
    }
}

void imaging_fill_empty_planes(const imaging_picture *stack)
{
    const size_t depth = imaging_depth(stack);
    for (size_t channel = 0; channel < stack->channels; channel++)
        for (size_t first = 0, end; first < depth; first = end + 1) {
            end = next_with_samples(stack, channel, first);
            for (size_t plane = first; plane < end && end - first < depth; plane++)
                interpolate_plane(stack, channel, plane, first > 0 ? first - 1 : end,
                                  end < depth ? end : first - 1);
        }
}
