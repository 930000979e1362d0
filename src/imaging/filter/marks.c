/* The plane of frequencies is cut into square cells. The table starts with a texel for each cell,
 * holding where its list begins and ends; a list has two texels for each mark, in the recipe's
 * order. gain.glsl reads it. */
#include "imaging/filter/marks.h"

#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 32, CELL_COUNT = CELLS * CELLS }; /* As in gain.glsl. */
enum { TABLE_WIDTH = 1024 };

/* llvmpipe ends an invocation's loops after 65535 turns, and one invocation walks two lists. */
enum { LONGEST_LIST = 30000, LARGEST_TABLE = TABLE_WIDTH * 8192 };

enum { NOTCH, BRUSH, ERASER };

/* A segment, by its middle and half its span. */
typedef struct mark {
    float middle[2], half[2];
    float radius, kind, unused[2];
} mark;

/* It counts on a first walk, when `texels` is null, and writes on a second. */
typedef struct table {
    size_t next[CELL_COUNT];
    size_t last_mark[CELL_COUNT]; /* So that a mark and its mirror image share one entry. */
    size_t marks;
    float *texels;
} table;

static void cell_range(float middle, float reach, int range[2])
{
    reach = fminf(reach, 0.5F) + 1e-6F;
    range[0] = (int)floorf((middle - reach) * CELLS);
    range[1] = (int)floorf((middle + reach) * CELLS);
}

static void add_mark(table *lists, imaging_point from, imaging_point to, double radius, int kind)
{
    const mark entry = {.middle = {(float)(from.fx + to.fx) / 2, (float)(from.fy + to.fy) / 2},
                        .half = {(float)(to.fx - from.fx) / 2, (float)(to.fy - from.fy) / 2},
                        .radius = (float)radius,
                        .kind = (float)kind};
    /* Five radii out, a notch's gain rounds to one. */
    const float reach = entry.radius * (kind == NOTCH ? 5.0F : 1.5F);
    lists->marks++;
    for (int sign = -1; sign <= 1; sign += 2) {
        int columns[2], rows[2];
        cell_range((float)sign * entry.middle[0], fabsf(entry.half[0]) + reach, columns);
        cell_range((float)sign * entry.middle[1], fabsf(entry.half[1]) + reach, rows);
        for (int y = rows[0]; y <= rows[1]; y++)
            for (int x = columns[0]; x <= columns[1]; x++) {
                const int cell = (y + 2 * CELLS) % CELLS * CELLS + (x + 2 * CELLS) % CELLS;
                if (lists->last_mark[cell] == lists->marks)
                    continue;
                lists->last_mark[cell] = lists->marks;
                if (lists->texels)
                    memcpy(lists->texels + 4 * lists->next[cell], &entry, sizeof entry);
                lists->next[cell] += 2;
            }
    }
}

static void add_marks(table *lists, const imaging_recipe *recipe)
{
    for (size_t i = 0; i < recipe->notch_count; i++) {
        const imaging_notch *notch = &recipe->notches[i];
        const imaging_point centre = {notch->fx, notch->fy};
        if (notch->radius > 0)
            add_mark(lists, centre, centre, notch->radius, NOTCH);
    }
    for (size_t i = 0; i < recipe->stroke_count; i++) {
        const imaging_stroke *stroke = &recipe->strokes[i];
        for (size_t j = stroke->point_count > 1; j < stroke->point_count; j++)
            add_mark(lists, stroke->points[j ? j - 1 : 0], stroke->points[j], stroke->radius,
                     stroke->erase ? ERASER : BRUSH);
    }
}

imaging_plane imaging_marks_table(imaging *gpu, const imaging_recipe *recipe)
{
    table lists = {0};
    add_marks(&lists, recipe);
    if (lists.marks == 0 || !imaging_ok(gpu))
        return (imaging_plane){0};
    size_t total = CELL_COUNT, longest = 0;
    for (size_t cell = 0; cell < CELL_COUNT; cell++) {
        total += lists.next[cell];
        longest = tf_max(longest, lists.next[cell] / 2);
    }
    if (longest > LONGEST_LIST || total > LARGEST_TABLE) {
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                                  "too many of the recipe's strokes and notches overlap"));
        return (imaging_plane){0};
    }
    /* Few different heights, so that the pool can reuse the texture while a stroke grows. */
    size_t width = TABLE_WIDTH;
    while (width > gpu->device->info.limits.texture_side)
        width /= 2;
    const size_t rows = (size_t)1 << tf_log2_ceil(tf_ceil_div(total, width));
    lists.texels = imaging_allocate(gpu, rows * width, 4 * sizeof(float));
    if (!lists.texels)
        return (imaging_plane){0};
    for (size_t cell = 0, start = CELL_COUNT; cell < CELL_COUNT; cell++) {
        const size_t end = start + lists.next[cell];
        lists.texels[4 * cell] = (float)start;
        lists.texels[4 * cell + 1] = (float)end;
        lists.next[cell] = start;
        start = end;
    }
    add_marks(&lists, recipe);
    const imaging_plane plane = imaging_take_filled(
        gpu, TEXFFT_RGBA32F, (imaging_size){(int)width, (int)rows}, lists.texels);
    free(lists.texels);
    return plane;
}
