/* Enumerating shapes. A "ladder" is a shape's radices and threads for one line; the promising ones
 * are found once for each length, and then tried with each number of lines in a group. */
#include "compute/shape.h"

#include "compute/cost.h"
#include "math/integer.h"

#include <string.h>

enum { MOST_CHUNKS = 4, MOST_THREAD_POINTS = 32, MOST_LINES = 256 };

static size_t longest_line(bool packed, bool double_precision, const tf_target *target)
{
    const size_t number = tf_value_bytes(true, double_precision);
    size_t longest = TF_LONGEST_LINE * sizeof(float) / number;
    longest = tf_min(longest, MOST_THREAD_POINTS * target->limits.group_threads);
    longest = tf_min(longest, target->limits.shared_bytes / number * (packed ? 1 : 2));
    /* A strip holds a line and its partner. */
    return tf_min(longest, target->limits.storage_block_bytes / (4 * number));
}

static size_t shortest_padding(size_t length)
{
    const bool direct = tf_is_smooth(length, TF_LARGEST_RADIX_PRIME);
    return direct ? length : tf_next_smooth(2 * length - 1, TF_LARGEST_RADIX_PRIME);
}

bool tf_line_fits(size_t length, bool packed, bool double_precision, const tf_target *target)
{
    const size_t longest = longest_line(packed, double_precision, target);
    return length <= longest && shortest_padding(length) <= longest;
}

static size_t thread_values(const tf_shape *shape)
{
    size_t most = 1;
    for (int i = 0; i < shape->stages; i++) {
        const size_t radix = (size_t)shape->radix[i];
        most = tf_max(most, tf_ceil_div(shape->length / radix, shape->threads) * radix);
    }
    return most;
}

size_t tf_shape_chunk(const tf_shape *shape, int radix)
{
    return tf_ceil_div((size_t)radix, (size_t)shape->chunks) * (shape->length / (size_t)radix);
}

size_t tf_shape_cell_bytes(const tf_shape *shape, bool double_precision)
{
    return tf_value_bytes(shape->split, double_precision);
}

size_t tf_shape_shared_bytes(const tf_shape *shape, const tf_pass *pass)
{
    if (shape->stages == 1 && shape->length >= pass->length && pass->packing == TF_UNPACKED)
        return 0;
    size_t points = tf_max(shape->length, pass->length);
    if (shape->chunks > 1) {
        points = 0;
        for (int i = 0; i < shape->stages; i++)
            points = tf_max(points, tf_shape_chunk(shape, shape->radix[i]));
    }
    return points * shape->lines * tf_shape_cell_bytes(shape, pass->double_precision);
}

/* Keeps the `most` cheapest shapes, in order. */
static int insert(tf_shape *ranked, int count, int most, const tf_shape *shape)
{
    int place = count;
    while (place > 0 && shape->cost < ranked[place - 1].cost)
        place--;
    if (place == most)
        return count;
    count += count < most;
    memmove(&ranked[place + 1], &ranked[place], (size_t)(count - 1 - place) * sizeof *ranked);
    ranked[place] = *shape;
    return count;
}

/* How many values a thread should hold depends on the pass, so each tier keeps its own best. */
static const size_t tier_values[] = {5, 9, 13, 18, 26, 48};
enum { TIERS = TF_COUNT(tier_values), TIER_SIZE = TF_LADDERS / TIERS / 2 };

typedef struct climb {
    const tf_target *target;
    int most_stages;
    tf_shape trial, best[TIERS][TIER_SIZE];
    int count[TIERS];
} climb;

static void try_threads(climb *c)
{
    enum { MOST_ROUNDS = 4 };
    tf_shape *trial = &c->trial;
    size_t tried[TF_MOST_STAGES * MOST_ROUNDS], count = 0;
    for (int i = 0; i < trial->stages; i++)
        for (size_t rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
            const size_t butterflies = trial->length / (size_t)trial->radix[i];
            trial->threads =
                tf_min(tf_ceil_div(butterflies, rounds), c->target->limits.group_threads);
            size_t earlier = 0, tier = 0;
            while (earlier < count && tried[earlier] != trial->threads)
                earlier++;
            if (earlier < count)
                continue;
            tried[count++] = trial->threads;
            trial->values = thread_values(trial);
            while (tier < TIERS && trial->values > tier_values[tier])
                tier++;
            tf_count_instructions(trial);
            trial->cost = trial->instructions + trial->waiting / 2;
            if (tier < TIERS)
                c->count[tier] = insert(c->best[tier], c->count[tier], TIER_SIZE, trial);
        }
}

/* Radices go largest first, since the first stage needs no twiddles. */
static void add_radix(climb *c, size_t rest, int largest)
{
    if (rest == 1 && c->trial.stages > 0) {
        try_threads(c);
        return;
    }
    const int least = rest == 1 ? 1 : 2;
    for (int radix = largest; radix >= least; radix--) {
        size_t reach = 1;
        for (int stage = c->trial.stages; stage < c->most_stages && reach < rest; stage++)
            reach *= (size_t)radix;
        if (reach < rest)
            return;
        if (rest % (size_t)radix != 0)
            continue;
        c->trial.radix[c->trial.stages++] = radix;
        add_radix(c, rest / (size_t)radix, radix);
        c->trial.stages--;
    }
}

/* The stages needed with the largest radices up to 16, which every device can use. */
static int plain_stages(size_t length)
{
    int stages = 0;
    for (size_t radix = 16; radix >= 2; radix--)
        for (; length % radix == 0; length /= radix)
            stages++;
    return stages;
}

/* Adds the best ladders of the smooth lengths from `shortest` to `longest`. */
static void add_ladders(tf_ladders *ladders, size_t shortest, size_t longest, bool double_precision,
                        const tf_target *target)
{
    climb c = {.target = target};
    for (size_t length = shortest; length <= longest; length++) {
        if (!tf_is_smooth(length, TF_LARGEST_RADIX_PRIME))
            continue;
        c.trial = (tf_shape){.length = length, .lines = 1, .chunks = 1};
        /* More stages of smaller radices need fewer registers, and compile sooner. */
        const int most = plain_stages(length) + (target->software ? 3 : 1);
        c.most_stages = most < TF_MOST_STAGES ? most : TF_MOST_STAGES;
        add_radix(&c, length, target->software || double_precision ? 16 : TF_LARGEST_RADIX);
    }
    const double close = target->software ? 2 : 1.15;
    for (int tier = 0; tier < TIERS; tier++)
        for (int i = 0; i < c.count[tier]; i++)
            if (c.best[tier][i].cost <= close * c.best[tier][0].cost)
                ladders->ladder[ladders->count++] = c.best[tier][i];
}

static void find_ladders(tf_ladders *ladders, bool double_precision, const tf_target *target)
{
    const size_t length = ladders->length, shortest = shortest_padding(length);
    if (shortest == length) {
        add_ladders(ladders, length, length, double_precision, target);
        return;
    }
    /* Bluestein's convolution may be padded further, to a length with better radices. */
    const size_t longest = longest_line(ladders->packed, double_precision, target);
    add_ladders(ladders, shortest, tf_min(shortest + shortest / 12, longest), double_precision,
                target);
    if (tf_least_factor(length) == length)
        add_ladders(ladders, length - 1, length - 1, double_precision, target);
}

static const tf_ladders *recall_ladders(const tf_pass *pass, const tf_target *target,
                                        tf_shape_memo *memo)
{
    const bool packed = pass->packing != TF_UNPACKED;
    for (int i = 0; i < TF_REMEMBERED_LENGTHS; i++)
        if (memo->known[i].length == pass->length && memo->known[i].packed == packed)
            return &memo->known[i];
    tf_ladders *ladders = &memo->known[memo->next];
    memo->next = (memo->next + 1) % TF_REMEMBERED_LENGTHS;
    *ladders = (tf_ladders){.length = pass->length, .packed = packed};
    find_ladders(ladders, pass->double_precision, target);
    return ladders;
}

static bool take_more_turns(tf_shape *shape, const tf_pass *pass)
{
    /* Only Stockham's own exchanges can go in chunks. */
    const bool whole = pass->packing != TF_UNPACKED || shape->length < pass->length;
    if (shape->split && (whole || shape->chunks == MOST_CHUNKS))
        return false;
    shape->chunks *= shape->split ? 2 : 1;
    shape->split = true;
    return true;
}

/* Takes more turns in shared memory until the group fits, with room for padding if it can. */
static bool fit_shared(tf_shape *shape, const tf_pass *pass, const tf_target *target)
{
    const size_t limit = target->limits.shared_bytes;
    const size_t roomy = target->software ? limit : limit / 9 * 8;
    while (tf_shape_shared_bytes(shape, pass) > roomy)
        if (!take_more_turns(shape, pass))
            return tf_shape_shared_bytes(shape, pass) <= limit;
    return true;
}

typedef struct ranking {
    const tf_pass *pass;
    const tf_target *target;
    tf_traffic traffic;
    tf_shape *ranked;
    int count, most;
    double ceiling; /* It falls once the ranks are full. */
} ranking;

/* A group that takes more turns in less shared memory leaves room for more groups. */
static void rank(ranking *r, tf_shape shape)
{
    enum { NEGLIGIBLE_BYTES = 3072 };
    const bool software = r->target->software;
    do {
        shape.cost = software ? tf_software_cost(r->pass, &shape, &r->traffic)
                              : tf_hardware_cost(r->pass, &shape, &r->traffic, r->ceiling);
        if (shape.cost <= r->ceiling)
            r->count = insert(r->ranked, r->count, r->most, &shape);
        if (r->count == r->most)
            r->ceiling = r->ranked[r->most - 1].cost;
    } while (!software && tf_shape_shared_bytes(&shape, r->pass) > NEGLIGIBLE_BYTES &&
             take_more_turns(&shape, r->pass));
}

/* Ranks the ladders that go with this many lines in a group. */
static void rank_lines(ranking *r, const tf_shape_search *search, size_t lines)
{
    const tf_pass *pass = r->pass;
    const size_t group_points = longest_line(false, pass->double_precision, r->target) / 4 * 5;
    if (lines > 1 && (lines / 2 >= tf_pass_lines(pass, 1) || lines * pass->length > group_points))
        return;
    r->traffic = tf_pass_traffic(pass, lines, search->footprint);
    if (r->traffic.time > r->ceiling)
        return;
    const tf_ladders *ladders = recall_ladders(pass, r->target, search->memo);
    for (int i = 0; i < ladders->count; i++) {
        const size_t threads = lines * ladders->ladder[i].threads;
        if (search->threads ? threads != search->threads
                            : threads > r->target->limits.group_threads)
            continue;
        tf_shape shape = ladders->ladder[i];
        shape.lines = lines;
        if ((lines == 1 || lines * shape.length <= group_points) &&
            fit_shared(&shape, pass, r->target))
            rank(r, shape);
    }
}

/* Tries each number of lines with which some ladder fills the group. */
static void rank_fillings(ranking *r, const tf_shape_search *search)
{
    enum { SECTOR_VALUES = 4, LONG_RUN = 64 };
    const tf_ladders *ladders = recall_ladders(r->pass, r->target, search->memo);
    for (int i = 0; i < ladders->count; i++) {
        const size_t threads = ladders->ladder[i].threads, lines = search->threads / threads;
        int earlier = 0;
        while (ladders->ladder[earlier].threads != threads)
            earlier++;
        const bool aligned = lines <= 2 || lines % SECTOR_VALUES == 0 || lines >= LONG_RUN;
        if (earlier == i && lines * threads == search->threads && aligned)
            rank_lines(r, search, lines);
    }
}

int tf_rank_shapes(const tf_pass *pass, tf_shape_search search, tf_shape *ranked, int most)
{
    ranking r = {.pass = pass,
                 .target = search.target,
                 .ranked = ranked,
                 .most = most,
                 .ceiling = search.ceiling};
    if (search.threads)
        rank_fillings(&r, &search);
    /* Many lines make the longest runs, so a cheap shape is found early and rules out the rest. */
    for (size_t lines = MOST_LINES; lines > 0 && !search.threads; lines /= 2)
        rank_lines(&r, &search, lines);
    return r.count;
}
