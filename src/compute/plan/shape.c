/* Each limit on the values in a thread gives a set of stages. Those are then tried with each number
 * of lines, threads and turns. */
#include "compute/plan/shape.h"

#include "compute/plan/radices.h"
#include "math/integer.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TILE_POINTS = 16384,
    MOST_LINES = 256,
    TURN_COUNTS = 4,
    MOST_TURNS = 1 << (TURN_COUNTS - 1),
    SMALL_TILE = 256,
    MOST_THREAD_VALUES = 72
};

static const struct {
    int most;
    bool quick;
} radix_limits[] = {{4, true},  {6, false},  {8, true},   {10, false}, {12, false},
                    {16, true}, {20, false}, {25, false}, {32, true},  {40, false}};

typedef struct ranking {
    tf_pass pass; /* With the shape that is being tried. */
    const tf_setting *setting;
    tf_rated_shape *ranked;
    int count, most;
    double ceiling; /* It falls once the ranks are full. */
    bool quick;
    tf_shape tried; /* The latest stages. */
} ranking;

size_t tf_tile_capacity(const tf_target *target, bool double_precision)
{
    enum { THREAD_POINTS = 32 };
    const size_t number = tf_value_bytes(true, double_precision);
    size_t points = MOST_TILE_POINTS * sizeof(float) / number;
    points = tf_min(points, THREAD_POINTS * target->limits.group_threads);
    points = tf_min(points, 2 * target->limits.shared_bytes / number);
    /* A staging copy holds a tile, and some room to spare. */
    return tf_min(points, target->limits.storage_block_bytes / (4 * number));
}

static size_t warp_of(const tf_target *target)
{
    enum { SOFTWARE_LANES = 8 };
    return target->software ? SOFTWARE_LANES : (size_t)target->gpu.warp;
}

static bool fits(const tf_pass *pass, const tf_phases *phases, const tf_target *target)
{
    const size_t threads = (size_t)pass->shape.threads, values = tf_thread_values(pass, phases);
    return threads <= target->limits.group_threads && values <= MOST_THREAD_VALUES &&
           values * threads * tf_value_bytes(false, pass->double_precision) <=
               target->limits.storage_block_bytes;
}

static bool multiplies_to(const tf_stages *radices, size_t length)
{
    if (radices->count < 0 || radices->count > TF_MOST_STAGES)
        return false;
    for (int i = 0; i < radices->count; i++) {
        const int radix = radices->radix[i];
        if (radix < 1 || radix > TF_LARGEST_RADIX || length % (size_t)radix != 0)
            return false;
        length /= (size_t)radix;
    }
    return length == 1;
}

bool tf_shape_is_sound(const tf_pass *pass, const tf_target *target)
{
    const tf_shape *shape = &pass->shape;
    const size_t prime = tf_max((size_t)shape->prime, 1);
    bool sound = shape->lines >= 1 && shape->lines <= MOST_LINES && shape->threads >= 1 &&
                 shape->turns >= 1 && shape->turns <= MOST_TURNS &&
                 (size_t)shape->shared_bytes <= target->limits.shared_bytes &&
                 multiplies_to(&shape->inner, tf_max((size_t)shape->padded, 1));
    for (int d = 0; d < pass->dimensions; d++)
        sound = sound && pass->index[d].count % prime == 0 &&
                multiplies_to(&shape->stages[d], pass->index[d].count / prime);
    if (!sound)
        return false;
    tf_phases phases;
    tf_find_phases(pass, &phases);
    return fits(pass, &phases, target) &&
           tf_shared_bytes(pass, &phases) <= (size_t)shape->shared_bytes;
}

static bool is_like(const tf_shape *a, const tf_shape *b)
{
    return a->lines == b->lines && a->prime == b->prime && tf_by_rader(a) == tf_by_rader(b) &&
           4 * a->threads < 5 * b->threads && 4 * b->threads < 5 * a->threads;
}

static void keep(ranking *r, double cost)
{
    const tf_shape *shape = &r->pass.shape;
    int place = 0;
    if (cost >= r->ceiling)
        return;
    while (place < r->count && !is_like(&r->ranked[place].shape, shape))
        place++;
    if (place == r->count && r->count < r->most)
        r->count++;
    else if (cost >= r->ranked[place = place < r->most ? place : r->most - 1].cost)
        return;
    for (; place > 0 && cost < r->ranked[place - 1].cost; place--)
        r->ranked[place] = r->ranked[place - 1];
    r->ranked[place] = (tf_rated_shape){*shape, cost};
    r->ceiling = r->count == r->most ? r->ranked[r->most - 1].cost : r->ceiling;
}

/* What is known of a tile before its threads are. */
typedef struct tile {
    tf_phases phases;
    tf_work work;
    double memory_time;
    size_t shared_bytes[TURN_COUNTS]; /* With 1, 2, 4 and 8 turns; filled in when first needed. */
} tile;

/* More turns need less shared memory, which leaves room for more groups. */
static void try_turns(ranking *r, tile *t)
{
    enum { NEGLIGIBLE_BYTES = 2048, HOPELESS = 2 };
    const tf_target *target = r->setting->target;
    tf_shape *shape = &r->pass.shape;
    double cost = INFINITY;
    /* Between unpacking and a further dimension, or where a cosine transform's halves interleave,
     * each value would need its own test in each turn. */
    const bool regroups = tf_reorders(&r->pass) || (r->pass.packing == TF_HALVES &&
                                                    r->pass.dimensions > 1 && !shape->joined);
    for (int i = 0; i < (regroups ? 2 : TURN_COUNTS); i++) {
        shape->turns = 1 << i;
        const size_t bytes = t->shared_bytes[i] =
            t->shared_bytes[i] ? t->shared_bytes[i] : tf_shared_bytes(&r->pass, &t->phases);
        if (bytes > target->limits.shared_bytes)
            continue;
        shape->shared_bytes = (int)tf_padded_shared_bytes(bytes, target);
        tf_count_instructions(&r->pass, &t->phases, warp_of(target), &t->work);
        const double fewer = cost;
        cost = target->software
                   ? tf_software_time(&t->work)
                   : tf_pass_time(&t->work, &target->gpu, r->setting->footprint, t->memory_time);
        keep(r, cost);
        if (bytes <= NEGLIGIBLE_BYTES || cost > HOPELESS * r->ceiling || target->software ||
            (cost > fewer && bytes * 4 <= (size_t)target->gpu.shared_bytes))
            break;
    }
}

/* Some phase should give every thread one butterfly, or two. */
static void try_threads(ranking *r, tile *t)
{
    const tf_target *target = r->setting->target;
    size_t tried[2 * TF_MOST_PHASES], count = 0;
    for (int i = 0; i < 2 * t->phases.count; i++) {
        const tf_phase *phase = &t->phases.phase[i / 2];
        const size_t butterflies = phase->line_butterflies * (size_t)r->pass.shape.lines;
        const size_t rounds =
            tf_max(1 + (size_t)i % 2, tf_ceil_div(butterflies, target->limits.group_threads));
        size_t earlier = 0;
        tried[count] = tf_ceil_div(butterflies, rounds);
        while (tried[earlier] != tried[count])
            earlier++;
        if (earlier < count || (phase->held >> TF_STAGE_DIGITS == 0 && r->pass.dimensions > 0) ||
            (phase->held & tf_bit(TF_SIDE_DIGIT)))
            continue;
        r->pass.shape.threads = (int)tried[count++];
        if (fits(&r->pass, &t->phases, target))
            try_turns(r, t);
    }
}

/* Returns a bit for each end of the pass that even the widest tile does not reach contiguously. */
static unsigned try_lines(ranking *r)
{
    const tf_target *target = r->setting->target;
    tf_pass *pass = &r->pass;
    tile t;
    pass->shape.lines = 1;
    tf_find_phases(pass, &t.phases);
    const size_t capacity = tf_tile_capacity(target, pass->double_precision) / 8 * 9;
    const size_t all_lines = tf_pass_lines(pass);
    size_t points = 0, lines = 1;
    for (const tf_phase *phase = t.phases.phase; phase < t.phases.phase + t.phases.count; phase++)
        points = tf_max(points, phase->held_values * phase->line_butterflies);
    while (lines < MOST_LINES && lines < all_lines && 2 * lines * points <= capacity)
        lines *= 2;
    unsigned scattered = ~0U;
    /* Fewer lines only make memory slower. */
    for (t.memory_time = 0; lines > 0 && t.memory_time < r->ceiling; lines /= 2) {
        t.phases.digit[TF_LINE_DIGIT].count = lines;
        pass->shape.lines = (int)lines;
        memset(t.shared_bytes, 0, sizeof t.shared_bytes);
        tf_count_traffic(pass, &t.phases, warp_of(target), &t.work);
        scattered = scattered == ~0U ? t.work.scattered : scattered;
        t.memory_time =
            target->software ? 0 : tf_memory_time(&t.work, &target->gpu, r->setting->footprint);
        if (t.memory_time < r->ceiling)
            try_threads(r, &t);
        /* Nor do they help, once a tile is too small to fill a few warps. */
        if (lines * points <= SMALL_TILE && r->count > 0 && !target->software)
            break;
    }
    return scattered == ~0U ? 0 : scattered;
}

static void try_stages(ranking *r, const tf_shape *stages)
{
    if (memcmp(stages->stages, r->tried.stages, sizeof stages->stages) == 0 &&
        memcmp(&stages->inner, &r->tried.inner, sizeof stages->inner) == 0 &&
        stages->joined == r->tried.joined && r->tried.lines > 0)
        return;
    r->pass.shape = r->tried = *stages;
    r->tried.lines = 1;
    const unsigned scattered = try_lines(r);
    for (unsigned ends = 1; ends <= scattered; ends++)
        if ((ends & scattered) == ends) {
            r->pass.shape.transposes[0] = ends & 1;
            r->pass.shape.transposes[1] = ends & 2;
            try_lines(r);
        }
}

static void reverse(tf_stages *radices)
{
    for (int i = 0, j = radices->count - 1; i < j; i++, j--) {
        const int radix = radices->radix[i];
        radices->radix[i] = radices->radix[j];
        radices->radix[j] = radix;
    }
}

static double stages_instructions(const tf_stages *radices, size_t length)
{
    enum { BETWEEN_STAGES = 16 };
    double each = 0;
    for (int i = 0; i < radices->count; i++)
        each += tf_butterfly_instructions(radices->radix[i]) / radices->radix[i] + BETWEEN_STAGES;
    return each * (double)length;
}

/* Bluestein's convolution may be padded further than it must, to a length with better radices. */
static bool find_padding(tf_shape *shape, int most)
{
    enum { QUICK_PRIME = 7 };
    const size_t least = 2 * (size_t)shape->prime - 1;
    double cheapest = 0;
    for (size_t length = tf_next_smooth(least, QUICK_PRIME);
         4 * length < 5 * least || cheapest == 0;
         length = tf_next_smooth(length + 1 + length / 128, QUICK_PRIME)) {
        tf_stages radices;
        if (!tf_find_radices(length, most, 1, &radices))
            return cheapest > 0;
        if (cheapest == 0 || stages_instructions(&radices, length) < cheapest) {
            cheapest = stages_instructions(&radices, length);
            shape->padded = (int)length;
            shape->inner = radices;
        }
    }
    return true;
}

/* With a first stage of radix `prime`, which may be a product of primes. */
static void try_convolutions(ranking *r, size_t prime, int most)
{
    const size_t largest_prime = (size_t)r->setting->target->largest_radix;
    tf_shape shape = {.prime = (int)prime, .padded = (int)prime - 1};
    if (!tf_find_radices(r->pass.index[0].count / prime, most, 1, &shape.stages[0]))
        return;
    if (tf_least_factor(prime) == prime && tf_rough_part(prime - 1, largest_prime) == 1 &&
        tf_find_radices(prime - 1, most, 1, &shape.inner))
        try_stages(r, &shape);
    if (find_padding(&shape, most))
        try_stages(r, &shape);
}

static void try_butterflies(ranking *r, int most)
{
    const tf_pass *pass = &r->pass;
    tf_shape shape = {0};
    for (int d = 0; d < pass->dimensions; d++) {
        if (!tf_find_radices(pass->index[d].count, most, 1, &shape.stages[d]))
            return;
        if (shape.stages[d].count == 0)
            shape.stages[d] = (tf_stages){1, {1}};
    }
    try_stages(r, &shape);
    if (pass->dimensions > 1) {
        const int company = shape.stages[1].radix[0];
        shape.joined = true;
        if (pass->packing == TF_HALVES
                ? 2 * company <= most
                : tf_find_radices(pass->index[0].count, most, company, &shape.stages[0]))
            try_stages(r, &shape);
    } else if (pass->lanes > 1 && !tf_swaps(pass) && pass->dimensions == 1 &&
               tf_find_radices(pass->index[0].count, most, (int)pass->lanes, &shape.stages[0])) {
        /* A texture is at one end or the other, where a thread holds every lane. */
        try_stages(r, &shape);
        reverse(&shape.stages[0]);
        try_stages(r, &shape);
    }
}

static void search(ranking *r)
{
    const tf_pass *pass = &r->pass;
    const tf_setting *setting = r->setting;
    const size_t largest = tf_max((size_t)setting->target->largest_radix, TF_LARGEST_RADIX_PRIME);
    size_t length = 1;
    for (int d = 0; d < pass->dimensions; d++)
        length *= pass->index[d].count;
    /* What has no butterfly at all, what has only a large one, and the whole length. */
    const size_t rough[] = {tf_rough_part(length, largest),
                            tf_rough_part(length, TF_LARGEST_RADIX_PRIME), length};
    for (int i = (int)TF_COUNT(radix_limits) - 1; i >= 0; i--) {
        const int radix = radix_limits[i].most;
        if ((r->quick && (!radix_limits[i].quick || (radix < 8 && r->count > 0))) ||
            radix > setting->target->largest_radix)
            continue;
        if (rough[0] == 1)
            try_butterflies(r, radix);
        for (size_t j = 0; j < TF_COUNT(rough) && rough[1] > 1 && pass->dimensions == 1; j++)
            if (rough[j] > (j == 0 ? 1 : rough[j - 1]))
                try_convolutions(r, rough[j], radix);
    }
}

bool tf_best_shape(const tf_pass *pass, const tf_setting *setting, bool quick, tf_rated_shape *best)
{
    ranking r = {*pass, setting, best, .most = 1, .ceiling = best->cost, .quick = quick};
    search(&r);
    return r.count > 0;
}

int tf_rank_shapes(const tf_pass *pass, const tf_setting *setting, tf_rated_shape *ranked, int most)
{
    ranking r = {*pass, setting, ranked, .most = most, .ceiling = INFINITY};
    search(&r);
    return r.count;
}
