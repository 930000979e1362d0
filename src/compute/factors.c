/* A search over an axis's divisors for the cut whose longest line is shortest. */
#include "compute/factors.h"

#include "compute/shape.h"
#include "math/integer.h"

typedef struct search {
    const tf_target *target;
    bool real, double_precision;
    tf_factors trial, best;
    size_t best_load;
} search;

static size_t complex_length(const search *s, int index, size_t factor)
{
    return s->real && index == 0 && factor % 2 == 0 ? factor / 2 : factor;
}

/* The points that a group holds for one line. */
static size_t load(const search *s, int index, size_t factor)
{
    const size_t length = complex_length(s, index, factor);
    return tf_is_smooth(length, TF_LARGEST_RADIX_PRIME) ? length : 2 * length;
}

static void consider(search *s, size_t heaviest)
{
    for (int i = 0; i < s->trial.count; i++)
        if (!tf_line_fits(complex_length(s, i, s->trial.factor[i]), s->real && i == 0,
                          s->double_precision, s->target))
            return;
    s->best = s->trial;
    s->best_load = heaviest;
}

static void choose(search *s, int index, size_t rest, size_t heaviest);

static void try_factor(search *s, int index, size_t rest, size_t heaviest, size_t factor)
{
    heaviest = tf_max(heaviest, load(s, index, factor));
    if (heaviest >= s->best_load)
        return;
    s->trial.factor[index] = factor;
    if (index + 1 == s->trial.count)
        consider(s, heaviest);
    else
        choose(s, index + 1, rest / factor, heaviest);
}

static void choose(search *s, int index, size_t rest, size_t heaviest)
{
    if (index + 1 == s->trial.count) {
        try_factor(s, index, rest, heaviest, rest);
        return;
    }
    /* From the middle outwards, so that a good cut is found early and prunes the rest. */
    size_t middle = 1;
    while (middle < TF_LONGEST_LINE && (middle + 1) * (middle + 1) <= rest)
        middle++;
    for (size_t factor = middle; factor >= 2; factor--)
        if (rest % factor == 0) {
            try_factor(s, index, rest, heaviest, factor);
            try_factor(s, index, rest, heaviest, rest / factor);
        }
}

size_t tf_padded_length(size_t length)
{
    enum { QUICK_PRIME = 5 };
    return tf_next_smooth(2 * length - 1, QUICK_PRIME);
}

bool tf_factorise(tf_factors *factors, bool real, bool double_precision, const tf_target *target)
{
    search s = {.target = target,
                .real = real && factors->padded == factors->length,
                .double_precision = double_precision,
                .trial = *factors,
                .best = *factors,
                .best_load = SIZE_MAX};
    choose(&s, 0, factors->padded, 0);
    *factors = s.best;
    return s.best_load != SIZE_MAX;
}

bool tf_factorise_lopsided(tf_factors *factors, size_t most, bool double_precision,
                           const tf_target *target)
{
    enum { LONGEST_REST = 1024 };
    const size_t length = factors->length;
    size_t first = most;
    while (length % first != 0)
        first--;
    const size_t rest = length / first;
    *factors = (tf_factors){length, length, 2, {first, rest}, true};
    return 2 * first > most && rest > most && rest <= LONGEST_REST &&
           tf_line_fits(first, false, double_precision, target) &&
           tf_line_fits(rest, false, double_precision, target);
}
