/* The search narrows in three steps. It deals the axes' factors out to passes in many ways, gives
 * the best of those every storage, and only for the best of these tries every shape. */
#include "compute/plan/search.h"

#include "base/error.h"
#include "compute/plan/radices.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT = 32, KEPT_CUTS = 6, KEPT_STORED = 4, MOST_SHARED_PASSES = 4, MOST_DIVISORS = 1024 };

typedef struct rating {
    tf_outline outline;
    double cost;
} rating;

typedef struct ranking {
    int count, most;
    double slack; /* What costs this many times the best is not kept. */
    rating best[KEPT];
} ranking;

typedef struct axis {
    size_t length;
    bool halved;                   /* Its first factor is real. */
    bool alone;                    /* It shares no pass with another. */
    size_t divisor[MOST_DIVISORS]; /* Those above 1 that fit a tile, in rising order. */
    int divisors;
} axis;

typedef struct search {
    const tf_problem *problem;
    const tf_target *target;
    size_t capacity;
    int axes;
    axis axis[TF_AXES];
    tf_outline outline;
    ranking cuts;
    tf_passes passes;
} search;

static size_t array_bytes(const tf_array *array, bool double_precision)
{
    return array->batch * array->extent[0] * array->extent[1] * array->extent[2] *
           tf_value_bytes(array->real, double_precision);
}

tf_setting tf_setting_of(const tf_problem *problem, const tf_target *target,
                         const tf_passes *passes)
{
    const bool wide = problem->double_precision;
    return (tf_setting){
        target, (double)((problem->in_place ? 0 : array_bytes(&problem->input, wide)) +
                         array_bytes(&problem->kernel, wide) + array_bytes(&problem->output, wide) +
                         passes->scratch_bytes[0] + passes->scratch_bytes[1])};
}

bool tf_choice_passes(const tf_problem *problem, const tf_target *target, const tf_choice *choice,
                      tf_passes *passes)
{
    if (!tf_outline_passes(problem, &choice->outline, passes))
        return false;
    for (int i = 0; i < passes->count; i++) {
        passes->pass[i].shape = choice->shape[i];
        if (!tf_shape_is_sound(&passes->pass[i], target))
            return false;
    }
    return true;
}

/* Gives each of the outline's passes its best shape. Infinite if it cannot be under the ceiling. */
static double rate(search *s, const tf_outline *outline, bool quick, double ceiling)
{
    if (!tf_outline_passes(s->problem, outline, &s->passes))
        return INFINITY;
    const tf_setting setting = tf_setting_of(s->problem, s->target, &s->passes);
    /* Scratch memory loses a tie. */
    const double bias =
        1 + 0.01 * ((s->passes.scratch_bytes[0] > 0) + (s->passes.scratch_bytes[1] > 0));
    /* No pass is faster than a dispatch and a copy. */
    const tf_gpu *gpu = &s->target->gpu;
    const double copy =
        (double)tf_min(array_bytes(&s->problem->input, false),
                       array_bytes(&s->problem->output, false)) *
        2 /
        (setting.footprint > 1.5 * gpu->cache_bytes ? gpu->memory_rate
                                                    : gpu->sector_rate * TF_SECTOR_BYTES);
    double cost = tf_needs_leading_barrier(&s->passes.pass[0]) ? tf_leading_barrier_time(gpu) : 0;
    for (int i = 0; i < s->passes.count; i++) {
        const double later = (s->passes.count - 1 - i) * (gpu->dispatch_time + copy);
        tf_rated_shape best = {.cost = (ceiling - cost) / bias - later};
        if (best.cost < copy || !tf_best_shape(&s->passes.pass[i], &setting, quick, &best))
            return INFINITY;
        s->passes.pass[i].shape = best.shape;
        cost += bias * best.cost;
    }
    return cost;
}

static double ceiling_of(const ranking *r)
{
    const double near = r->count > 0 ? r->slack * r->best[0].cost : INFINITY;
    return r->count < r->most ? near : fmin(near, r->best[r->most - 1].cost);
}

static void keep(ranking *r, const tf_outline *outline, double cost)
{
    for (int i = 0; i < r->count; i++)
        if (cost == r->best[i].cost)
            return;
    if (cost >= ceiling_of(r))
        return;
    int place = (r->count += r->count < r->most) - 1;
    for (; place > 0 && cost < r->best[place - 1].cost; place--)
        r->best[place] = r->best[place - 1];
    r->best[place] = (rating){*outline, cost};
}

/* Rates the cuts with the first storage that serves them. */
static void try_cuts(search *s)
{
    tf_outline outline = s->outline;
    for (outline.scratch = TF_NO_SCRATCH; outline.scratch <= TF_SCRATCH_ROWS; outline.scratch++)
        if (tf_outline_passes(s->problem, &outline, &s->passes)) {
            keep(&s->cuts, &outline, rate(s, &outline, true, ceiling_of(&s->cuts)));
            return;
        }
}

/* The points that a factor takes in a tile. */
static size_t points_of(const search *s, int a, int index, size_t factor)
{
    const size_t points = s->axis[a].halved && index == 0 && factor % 2 == 0 ? factor / 2 : factor;
    const size_t rough =
        tf_rough_part(points, tf_max((size_t)s->target->largest_radix, TF_LARGEST_RADIX_PRIME));
    return rough > 1 ? points / 8 * 13 : points;
}

static size_t nearest_divisor(const axis *a, size_t rest, double wanted)
{
    size_t nearest = 0;
    for (int i = 0; i < a->divisors && a->divisor[i] < rest; i++)
        if (rest % a->divisor[i] == 0 &&
            (nearest == 0 || (double)a->divisor[i] * (double)nearest < wanted * wanted))
            nearest = a->divisor[i];
    return nearest;
}

/* Cuts one axis into `count` factors that are as even as will fit. */
static bool cut_evenly(search *s, int a, size_t rest, int count, size_t capacity)
{
    tf_cut *cut = &s->outline.cut[a];
    const axis *own = &s->axis[a];
    const int index = cut->count - count;
    cut->factor[index] = rest;
    if (count == 1)
        return rest <= 2 * capacity && points_of(s, a, index, rest) <= capacity;
    const double even = pow((double)rest, 1.0 / count);
    int below = 0;
    while (below < own->divisors && (double)own->divisor[below] < even - 0.01)
        below++;
    for (int i = 0; i < own->divisors && even <= 2 * (double)capacity; i++) {
        const size_t factor =
            own->divisor[below + i < own->divisors ? below + i : own->divisors - 1 - i];
        if (rest % factor == 0 && factor < rest && points_of(s, a, index, factor) <= capacity &&
            cut_evenly(s, a, rest / factor, count - 1, capacity)) {
            cut->factor[index] = factor;
            return true;
        }
    }
    return false;
}

static void open_axis(search *s, int a, const tf_operation *operation, bool padded)
{
    enum { QUICK_PRIME = 5 };
    axis *own = &s->axis[a];
    own->length = tf_fourier_length(operation);
    own->length = padded ? tf_next_smooth(2 * own->length - 1, QUICK_PRIME) : own->length;
    own->halved = tf_is_real_axis(operation) && !padded;
    own->alone = padded || operation->type != 0;
    own->divisors = 0;
    for (size_t d = 2;
         d <= tf_min(2 * s->capacity, own->length / 2) && own->divisors < MOST_DIVISORS; d++)
        if (own->length % d == 0)
            own->divisor[own->divisors++] = d;
}

/* Gives each axis the fewest factors that fit, in passes of its own. Returns how many there are. */
static int cut_plainly(search *s, const tf_operation *operations, unsigned padded, size_t capacity)
{
    int factors = 0;
    for (int a = 0; a < s->axes; a++) {
        tf_cut *cut = &s->outline.cut[a];
        bool found = false;
        for (int pads = (int)(padded >> a & 1); pads <= 1 && !found; pads++) {
            open_axis(s, a, &operations[a], pads);
            for (*cut = (tf_cut){.count = pads}; !found && cut->count++ < TF_MOST_FACTORS;)
                found = cut_evenly(s, a, s->axis[a].length, cut->count, capacity);
        }
        if (!found)
            return 0;
        factors += cut->count;
    }
    try_cuts(s);
    return factors;
}

/* Cuts an axis to be sorted in place, if a tile holds few of its lines and no other axis is cut. */
static void cut_to_swap(search *s)
{
    enum { FEW_LINES = 8 };
    const tf_outline plain = s->outline;
    for (int a = 0; a < s->axes; a++) {
        const axis *own = &s->axis[a];
        bool useful = own->length >= s->capacity / FEW_LINES;
        for (int other = 0; other < s->axes; other++)
            useful = useful && (other == a || plain.cut[other].count == 1);
        for (int i = 0; i < own->divisors && useful; i++) {
            const size_t first = own->divisor[i], second = own->length / first;
            s->outline.cut[a] = (tf_cut){2, {first, second}, .swaps = true};
            if (first * first <= s->capacity && second <= s->capacity)
                try_cuts(s);
        }
        s->outline = plain;
    }
}

/* Deals out the `rest` of axis a and all later axes. The current pass has `tile` points so far, and
 * `passes` are left with it. */
static void deal(search *s, int a, size_t rest, size_t tile, int passes)
{
    tf_cut *cut = &s->outline.cut[a];
    const int index = cut->count;
    double points = (double)(tile * rest) / (s->axis[a].halved && index == 0 ? 2 : 1);
    for (int later = a + 1; later < s->axes; later++)
        points *= (double)s->axis[later].length;
    const double even = pow(points, 1.0 / passes);
    if (even > (double)s->capacity + 1 || index == TF_MOST_FACTORS)
        return;
    cut->joins = index == 0 ? tile > 1 : cut->joins;
    cut->count++;

    /* A share of the axis near an even one ends the pass, */
    for (size_t i = 0, last = 0; i < 5 && passes > 1; i++) {
        const double share =
            ldexp(even, (int)i - 2) / (double)tile * (s->axis[a].halved && index == 0 ? 2 : 1);
        const size_t factor = cut->factor[index] = nearest_divisor(&s->axis[a], rest, share);
        if (factor != last && tile * points_of(s, a, index, factor) <= s->capacity)
            deal(s, a, rest / factor, 1, passes - 1);
        last = factor;
    }
    /* and after all of it the pass may go on to the next axis. */
    cut->factor[index] = rest;
    const size_t filled = rest > 2 * s->capacity ? SIZE_MAX : tile * points_of(s, a, index, rest);
    if (filled <= s->capacity && a + 1 == s->axes && passes == 1)
        try_cuts(s);
    if (filled <= s->capacity && a + 1 < s->axes) {
        if (passes > 1)
            deal(s, a + 1, s->axis[a + 1].length, 1, passes - 1);
        if (!s->axis[a].alone && !s->axis[a + 1].alone &&
            !(s->axis[a].halved && index == 0 && rest % 2 != 0))
            deal(s, a + 1, s->axis[a + 1].length, filled, passes);
    }
    cut->count--;
}

static void search_cuts(search *s, bool reversed)
{
    enum { LONG_AXIS = 2048 };
    tf_operation operations[TF_AXES];
    s->axes = tf_outline_axes(s->problem, reversed, operations);
    s->outline = (tf_outline){.reversed = reversed};
    unsigned rough = 0;
    for (int a = 0; a < s->axes; a++)
        rough |= (unsigned)(tf_rough_part(tf_fourier_length(&operations[a]), TF_LARGEST_RADIX) >
                            LONG_AXIS)
                 << a;
    for (unsigned padded = 1; padded <= rough; padded++)
        if ((padded & rough) == padded)
            cut_plainly(s, operations, padded, s->capacity);
    /* Lanes and Bluestein's padding can make a tile larger than it seems here. */
    int factors = cut_plainly(s, operations, 0, s->capacity);
    for (size_t capacity = s->capacity / 2; s->cuts.count == 0 && capacity > 1; capacity /= 2)
        factors = cut_plainly(s, operations, 0, capacity);
    if (s->target->software || s->axes == 0)
        return;
    if (s->problem->in_place && factors > 0)
        cut_to_swap(s);
    memset(s->outline.cut, 0, sizeof s->outline.cut);
    for (int passes = 1; passes <= factors + 1 && passes <= MOST_SHARED_PASSES; passes++)
        deal(s, 0, s->axis[0].length, 1, passes);
}

static void search_storage(search *s, tf_outline outline, ranking *plans)
{
    enum { WIDE = 256 };
    bool cut = false;
    for (int a = 0; a < s->axes; a++)
        cut |= outline.cut[a].count > 1;
    /* In strips, any other pass than whole columns would stride over very many pages. */
    const bool picture = s->axes == 2 && !cut && s->problem->size[TF_LAST_AXIS] >= WIDE &&
                         s->problem->size[0] == 1 && !s->target->software;
    for (int late = 0; late <= (cut && !tf_is_convolution(s->problem->kind)); late++)
        for (outline.scratch = 0;
             outline.scratch < (picture ? TF_SCRATCH_KINDS : TF_SCRATCH_STRIPS);
             outline.scratch++) {
            outline.sorts_late = late;
            keep(plans, &outline, rate(s, &outline, true, ceiling_of(plans)));
        }
}

texfft_status tf_rank_choices(const tf_problem *problem, const tf_target *target, tf_choice *ranked,
                              int most, int *count)
{
    search *s = calloc(1, sizeof *s);
    if (!s)
        return TF_OUT_OF_MEMORY();
    s->problem = problem;
    s->target = target;
    s->capacity = tf_tile_capacity(target, problem->double_precision);
    /* A tuner wants variety, and a default only the best. */
    const double slack = most > 1 ? 3 : 1.12;
    const int kept = (int)tf_min((size_t)most, KEPT);
    s->cuts = (ranking){.most = (int)tf_max(KEPT_CUTS, (size_t)kept / 2), .slack = slack};
    search_cuts(s, false);
    if (s->axes > 1 && !tf_is_real(problem->kind) && !target->software)
        search_cuts(s, true);

    ranking stored = {.most = (int)tf_max(KEPT_STORED, (size_t)kept), .slack = slack};
    for (int i = 0; i < s->cuts.count; i++)
        search_storage(s, s->cuts.best[i].outline, &stored);
    ranking plans = {.most = kept, .slack = slack};
    for (const rating *r = stored.best; r < stored.best + stored.count; r++)
        keep(&plans, &r->outline, rate(s, &r->outline, false, ceiling_of(&plans)));
    for (*count = 0; *count < plans.count; ++*count) {
        tf_choice *choice = memset(&ranked[*count], 0, sizeof *ranked);
        choice->outline = plans.best[*count].outline;
        rate(s, &choice->outline, false, INFINITY);
        for (int i = 0; i < s->passes.count; i++)
            choice->shape[i] = s->passes.pass[i].shape;
    }
    free(s);
    if (*count == 0)
        return TF_UNSUPPORTED("the compute engine needs fewer than 2^31 lines from size and batch, "
                              "and limits that leave a group room for a butterfly");
    return TEXFFT_OK;
}
