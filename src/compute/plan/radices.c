/* A search over a length's divisors. */
#include "compute/plan/radices.h"

#include "math/integer.h"

/* The whole power of the least prime, or about the square root of a prime power. */
int tf_butterfly_rows(int radix)
{
    const int prime = (int)tf_least_factor((size_t)radix);
    int factor = prime;
    while (radix / factor % prime == 0)
        factor *= prime;
    if (factor == radix)
        while (factor > prime && factor * factor > radix)
            factor /= prime;
    return factor;
}

double tf_butterfly_instructions(int radix)
{
    if (radix <= 2)
        return 4 * (radix - 1);
    const int rows = tf_butterfly_rows(radix), columns = radix / rows;
    if (rows == radix)
        return radix <= TF_LARGEST_DIRECT_PRIME
                   ? (radix - 1) * (radix + 4)
                   : 2 * tf_butterfly_instructions(radix - 1) + 4 * radix;
    const bool twiddled = radix > 4 && tf_gcd((size_t)rows, (size_t)columns) > 1;
    return columns * tf_butterfly_instructions(rows) + rows * tf_butterfly_instructions(columns) +
           (twiddled ? 3 * (rows - 1) * (columns - 1) : 0);
}

size_t tf_rough_part(size_t length, size_t largest_prime)
{
    for (size_t factor = 2; factor <= largest_prime; factor++)
        while (length % factor == 0)
            length /= factor;
    return length;
}

typedef struct search {
    int most, stages;
    tf_stages trial, best;
    int best_sum;
} search;

static void extend(search *s, size_t rest, int largest, int sum)
{
    if (rest == 1 && sum < s->best_sum) {
        s->best = s->trial;
        s->best_sum = sum;
    }
    for (int radix = (int)tf_min((size_t)largest, rest); radix >= 2; radix--) {
        size_t reach = 1;
        for (int stage = s->trial.count; stage < s->stages && reach < rest; stage++)
            reach *= (size_t)radix;
        if (reach < rest)
            return;
        if (rest % (size_t)radix != 0 ||
            (radix > s->most && tf_least_factor((size_t)radix) != (size_t)radix))
            continue;
        s->trial.radix[s->trial.count++] = radix;
        extend(s, rest / (size_t)radix, radix, sum + radix);
        s->trial.count--;
    }
}

bool tf_find_radices(size_t length, int most, int company, tf_stages *radices)
{
    int last = company > 1 ? most / company : 1;
    while (last > 1 && length % (size_t)last != 0)
        last--;
    if (company > 1 && last < 2)
        return false;
    length /= (size_t)last;
    search s = {.most = most, .best_sum = TF_MOST_STAGES * TF_LARGEST_RADIX};
    const int largest = tf_rough_part(length, (size_t)most) > 1 ? TF_LARGEST_RADIX : most;
    while (length > 1 && s.best.count == 0 && ++s.stages < TF_MOST_STAGES)
        extend(&s, length, largest, 0);
    *radices = s.best;
    if (last > 1)
        radices->radix[radices->count++] = last;
    return length == 1 || s.best.count > 0;
}
