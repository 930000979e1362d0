/* Trying every outline that might be the best, and ranking them by the cost model. */
#include "compute/schedule.h"

#include "base/error.h"
#include "compute/shaping.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

/* Up to this length, one pass is always best. */
static const size_t short_axis = 512;
/* The model is never so wrong that an outline this much dearer than the best would win. */
static const double worth_tuning = 1.3;
/* Nor does a relay gain more than this. */
static const double most_relay_gain = 1.25;

enum { COLUMNS = TF_LAST_AXIS - 1, PLAIN_OUTLINES = 3 };

static const struct {
    size_t width, height;
} lodgings[] = {{0, 0}, {1, 1}, {16, 1}, {4, SIZE_MAX}, {8, SIZE_MAX}};

static void move_outline(tf_planner *planner, int to, int from)
{
    planner->outline[to] = planner->outline[from];
    planner->cost[to] = planner->cost[from];
}

static int count_factors(const tf_outline *outline)
{
    int count = 0;
    for (int axis = 0; axis < TF_AXES; axis++)
        count += outline->factors[axis].count;
    return count;
}

/* Drops the dearest, but leaves tuning some variety: the best with the fewest passes, and a few
 * without relays for a GPU with a smaller cache. */
static void drop_outline(tf_planner *planner)
{
    const tf_outline *outline = planner->outline;
    int plain = 0, simplest = 0, dropped = --planner->outlines;
    for (int i = 0; i <= planner->outlines; i++) {
        plain += outline[i].relays == 0;
        simplest = count_factors(&outline[i]) < count_factors(&outline[simplest]) ? i : simplest;
    }
    while (dropped == simplest || (plain <= PLAIN_OUTLINES && outline[dropped].relays == 0))
        dropped--;
    for (; dropped < planner->outlines; dropped++)
        move_outline(planner, dropped, dropped + 1);
}

static void rank_outline(tf_planner *planner, const tf_outline *outline, double cost)
{
    /* Bluestein aside, a second copy of the data is a last resort, and any copy loses a tie. */
    const size_t *bytes = planner->route.bytes;
    const int copies = (bytes[TF_HOME_SCRATCH] > 0) + (bytes[TF_HOME_SPARE] > 0);
    bool padded = false;
    for (int axis = 0; axis < TF_AXES; axis++)
        padded |= outline->factors[axis].padded != outline->factors[axis].length;
    cost *= copies == 2 && !padded ? 100 : 1 + 0.02 * copies;
    /* A convolution keeps to three passes, unless five are clearly faster. */
    if (tf_is_convolution(planner->problem->kind) && outline->factors[COLUMNS].count > 1)
        cost *= 1.2;

    int place = planner->outlines++;
    for (; place > 0 && cost < planner->cost[place - 1]; place--)
        move_outline(planner, place, place - 1);
    planner->outline[place] = *outline;
    planner->cost[place] = cost;
    if (planner->outlines > TF_MOST_OUTLINES)
        drop_outline(planner);
}

static void try_outline(tf_planner *planner, tf_outline outline)
{
    tf_route *route = &planner->route;
    /* Each call has two serials, the second for the same passes with relays. */
    planner->serial += 2;
    outline.serial = planner->serial - 1;
    if ((planner->only && planner->only - outline.serial > 1) ||
        !tf_route_make(planner->problem, &outline, route))
        return;
    for (int i = 0; i < route->passes; i++)
        if (tf_pass_lines(&route->pass[i], 1) > INT32_MAX)
            return;
    const bool lopsided = outline.factors[COLUMNS].lopsided;
    const double ceiling = planner->outlines > 0 ? worth_tuning * planner->cost[0] : INFINITY;
    const double cost = tf_shape_route(planner, (tf_choice){0}.shape,
                                       lopsided ? most_relay_gain * ceiling : ceiling);
    if (isinf(cost))
        return;
    if (!lopsided && planner->only != planner->serial)
        rank_outline(planner, &outline, cost);
    if (!planner->target.relays || planner->only == outline.serial)
        return;
    outline.serial++;
    const double relayed = cost - tf_choose_relays(planner, &outline);
    if (relayed < ceiling)
        rank_outline(planner, &outline, relayed);
}

static void try_layouts(tf_planner *planner, tf_outline outline)
{
    const tf_problem *problem = planner->problem;
    int axes = 0;
    for (int axis = 0; axis < TF_AXES; axis++)
        axes += tf_axis_is_active(problem, axis);
    const int orders = axes > 1 && !tf_is_real(problem->kind) ? 2 : 1;
    /* Padding and tiles pay on large pictures, where they also add next to no memory. */
    enum { LARGE = 256, PLAIN_LODGINGS = 2, UNTILED_LODGINGS = 3 };
    const size_t width = problem->size[TF_LAST_AXIS] / (tf_is_real(problem->kind) ? 2 : 1);
    const bool large = axes > 1 && width >= LARGE && problem->size[TF_LAST_AXIS - 1] >= LARGE;
    tf_factors *columns = &outline.factors[COLUMNS];
    const size_t tries = !large               ? PLAIN_LODGINGS
                         : columns->count > 1 ? UNTILED_LODGINGS
                                              : TF_COUNT(lodgings);
    for (int order = 0; order < orders; order++) {
        /* The short factor stays next to the rows. */
        if (order == 1 && columns->lopsided) {
            columns->factor[1] = columns->factor[0];
            columns->factor[0] = columns->length / columns->factor[1];
        }
        for (size_t i = 0; i < tries; i++) {
            outline.rows_last = order == 1;
            outline.tile_width = lodgings[i].width;
            outline.tile_height = tf_min(lodgings[i].height, problem->size[TF_LAST_AXIS - 1]);
            /* Rows that need no padding were tried as they are. */
            if (i < PLAIN_LODGINGS || outline.tile_height > 1 ||
                (width + tf_is_real(problem->kind)) % outline.tile_width != 0)
                try_outline(planner, outline);
        }
    }
}

static void cut_axes(tf_planner *planner, tf_outline outline, int axis);

/* Tries the fewest factors that fit, and for a long axis more, which let a group take more lines.
 * Returns how many cuts there were. */
static int cut_axis(tf_planner *planner, tf_outline outline, int axis, size_t padded)
{
    const tf_problem *problem = planner->problem;
    const size_t length = problem->size[axis];
    const bool real = axis == TF_LAST_AXIS && tf_is_real(problem->kind);
    const int wanted = length > short_axis ? 2 : 1;
    int found = 0;
    for (int count = padded == length ? 1 : 2; count <= TF_MOST_FACTORS && found < wanted;
         count++) {
        outline.factors[axis] = (tf_factors){.length = length, .padded = padded, .count = count};
        if (tf_factorise(&outline.factors[axis], real, problem->double_precision,
                         &planner->target)) {
            found++;
            cut_axes(planner, outline, axis + 1);
        }
    }
    return found;
}

/* Long columns are slow in one pass. In two they are not, and a short one costs little in a relay.
 */
static void cut_lopsided(tf_planner *planner, tf_outline outline)
{
    enum { SHORT = 16, LONGEST_SHORT = 32, LONG_COLUMN = 1024, CACHED_POINTS = 1 << 22 };
    const tf_problem *problem = planner->problem;
    const size_t points = problem->batch * problem->size[0] * problem->size[1] * problem->size[2];
    if (!planner->target.relays || problem->size[COLUMNS] <= LONG_COLUMN ||
        points <= CACHED_POINTS || !tf_axis_is_active(problem, TF_LAST_AXIS))
        return;
    for (size_t most = SHORT; most <= LONGEST_SHORT; most *= 2) {
        outline.factors[COLUMNS] = (tf_factors){.length = problem->size[COLUMNS]};
        if (tf_factorise_lopsided(&outline.factors[COLUMNS], most, problem->double_precision,
                                  &planner->target))
            cut_axes(planner, outline, COLUMNS + 1);
    }
}

static void cut_axes(tf_planner *planner, tf_outline outline, int axis)
{
    while (axis < TF_AXES && !tf_axis_is_active(planner->problem, axis))
        axis++;
    if (axis == TF_AXES) {
        try_layouts(planner, outline);
        return;
    }
    const size_t length = planner->problem->size[axis];
    const int cuts = cut_axis(planner, outline, axis, length);
    if (!tf_is_smooth(length, TF_LARGEST_RADIX_PRIME) && (cuts == 0 || length > short_axis))
        cut_axis(planner, outline, axis, tf_padded_length(length));
    if (axis == COLUMNS)
        cut_lopsided(planner, outline);
}

texfft_status tf_planner_recall(const tf_problem *problem, const tf_target *target, uint32_t serial,
                                tf_planner **planner)
{
    tf_planner *made = calloc(1, sizeof *made);
    *planner = NULL;
    if (!made)
        return TF_OUT_OF_MEMORY();
    made->problem = problem;
    made->target = *target;
    made->only = serial;
    cut_axes(made, (tf_outline){0}, 0);
    if (made->outlines > 0)
        *planner = made;
    else
        free(made);
    return TEXFFT_OK;
}

texfft_status tf_planner_create(const tf_problem *problem, const tf_target *target,
                                tf_planner **planner)
{
    TF_TRY(tf_planner_recall(problem, target, 0, planner));
    if (!*planner)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                       "the compute engine needs fewer than 2^31 lines from size and batch, and "
                       "limits that leave a group room for a butterfly");
    return TEXFFT_OK;
}

const tf_route *tf_planner_route(tf_planner *planner, const tf_choice *choice)
{
    const tf_outline *outline = &planner->outline[choice->outline % planner->outlines];
    tf_route_make(planner->problem, outline, &planner->route);
    tf_shape_route(planner, choice->shape, INFINITY);
    return &planner->route;
}
