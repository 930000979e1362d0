/* The radices that have butterflies, and the search for the cheapest product of them. */
#include "fragment/radices.h"

#include "math/integer.h"

#include <math.h>

static const int radices[] = {32, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2};

/* Of running one fragment, in texel fetches. */
static const double fragment_cost = 2.0;

/* Narrow pages keep a tile of fragments, and so what it reads, together in memory. */
const tf_fragment_choice tf_default_choice = {
    .largest_radix = 32,
    .most_outputs = TF_MOST_OUTPUTS,
    .width_log2 = 4,
    .least_fused = 1 << 16,
    .write_cost = 2,
};

static bool is_prime(int radix)
{
    return tf_least_factor((size_t)radix) == (size_t)radix;
}

tf_butterfly tf_butterfly_of(int radix, tf_fragment_choice choice)
{
    tf_butterfly butterfly = {.radix = radix, .outputs = choice.most_outputs};
    while (radix % butterfly.outputs != 0)
        butterfly.outputs--;

    if (butterfly.outputs > 1) {
        /* With a divisor each draw takes every nth digit, and a shorter transform is enough. */
        butterfly.parts = radix / butterfly.outputs;
        butterfly.part_step = 1;
        butterfly.digit_step = butterfly.parts;
        butterfly.points = butterfly.outputs;
    } else {
        butterfly.parts = (radix + choice.most_outputs - 1) / choice.most_outputs;
        butterfly.outputs = (radix + butterfly.parts - 1) / butterfly.parts;
        butterfly.part_step = butterfly.outputs;
        butterfly.digit_step = 1;
        butterfly.points = radix;
    }
    return butterfly;
}

/* Every part reads all the inputs, and half a texel of twiddles for each. */
static double stage_cost(int radix, tf_fragment_choice choice)
{
    const tf_butterfly butterfly = tf_butterfly_of(radix, choice);
    return choice.write_cost + butterfly.parts * (1.5 + fragment_cost / radix);
}

typedef struct radix_search {
    double cost[TF_COUNT(radices)]; /* Infinite for a radix that is not allowed. */
    double least_cost_per_bit;
    tf_radices best;
} radix_search;

/* Extends `trial` in every way that uses no radix before row `first`. */
static void extend(radix_search *search, tf_radices *trial, size_t rest, size_t first)
{
    const double cost = trial->cost;
    if (cost + search->least_cost_per_bit * log2((double)rest) >= search->best.cost)
        return;
    if (rest == 1)
        search->best = *trial;
    for (size_t row = first; row < TF_COUNT(radices); row++) {
        if (rest % (size_t)radices[row] != 0)
            continue;
        trial->radix[trial->count++] = radices[row];
        trial->cost = cost + search->cost[row];
        extend(search, trial, rest / (size_t)radices[row], row);
        trial->count--;
    }
}

/* The cheapest stages that cost less than `bound`. If there are none, the cost is the bound. */
static tf_radices cheapest(size_t length, tf_fragment_choice choice, double bound)
{
    radix_search search = {.least_cost_per_bit = INFINITY, .best.cost = bound};
    for (size_t row = 0; row < TF_COUNT(radices); row++) {
        const int radix = radices[row];
        const bool allowed = radix <= choice.largest_radix || is_prime(radix);
        search.cost[row] = allowed ? stage_cost(radix, choice) : INFINITY;
        search.least_cost_per_bit = fmin(search.least_cost_per_bit, search.cost[row] / log2(radix));
    }
    extend(&search, &(tf_radices){0}, length, 0);
    return search.best;
}

tf_radices tf_choose_radices(size_t length, tf_fragment_choice choice)
{
    /* An opening stage needs no twiddles if one draw does it, so the largest such radix leads. */
    tf_radices found = cheapest(length, choice, INFINITY);
    for (int stage = 0; stage < found.count; stage++) {
        const int radix = found.radix[stage];
        if (radix <= choice.most_outputs) {
            found.radix[stage] = found.radix[0];
            found.radix[0] = radix;
            break;
        }
    }
    return found;
}

size_t tf_choose_padded_length(size_t least, tf_fragment_choice choice)
{
    size_t best = 2;
    while (best < least)
        best *= 2;
    double best_cost = (double)best * tf_choose_radices(best, choice).cost;

    const size_t power_of_two = best;
    for (size_t sevens = 1; sevens < power_of_two; sevens *= 7) {
        for (size_t fives = sevens; fives < power_of_two; fives *= 5) {
            for (size_t threes = fives; threes < power_of_two; threes *= 3) {
                size_t length = threes;
                while (length < tf_max(least, 2))
                    length *= 2;
                const tf_radices found = cheapest(length, choice, best_cost / (double)length);
                if (found.count > 0) {
                    best = length;
                    best_cost = (double)length * found.cost;
                }
            }
        }
    }
    return best;
}
