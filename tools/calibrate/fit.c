/* Steepest descent along single properties and pairs of them, in steps that shrink. */
#include "calibrate/fit.h"

#include <math.h>

#define PROPERTY(name) #name, offsetof(tf_gpu, name)

const calibrate_property calibrate_properties[] = {
    {PROPERTY(processors), true},       {PROPERTY(warp), true},
    {PROPERTY(resident_threads), true}, {PROPERTY(registers), true},
    {PROPERTY(shared_bytes), false},    {PROPERTY(instruction_rate), false},
    {PROPERTY(shared_rate), false},     {PROPERTY(instruction_time), false},
    {PROPERTY(fetch_time), false},      {PROPERTY(latency), false},
    {PROPERTY(dispatch_time), false},   {PROPERTY(cache_bytes), false},
    {PROPERTY(store_rate), false},      {PROPERTY(sector_rate), false},
    {PROPERTY(memory_rate), false},     {PROPERTY(run_bytes), false},
    {PROPERTY(lone_share), false},      {PROPERTY(near_pages), false},
    {PROPERTY(near_time), false},       {PROPERTY(far_bytes), false},
    {PROPERTY(far_time), false},        {NULL, 0, false},
};

_Static_assert(sizeof calibrate_properties / sizeof *calibrate_properties ==
                   sizeof(tf_gpu) / sizeof(double) + 1,
               "every property has a row");

static double predict(const tf_gpu *gpu, const tf_work *work)
{
    return tf_pass_time(work, gpu, work->swept, tf_memory_time(work, gpu, work->swept));
}

/* Square for small errors and straight for large ones, so that no outlier decides. */
static double robust(double error)
{
    const double scale = 0.15;
    return scale * (sqrt(scale * scale + error * error) - scale);
}

/* The planner only has to find a pass's best shapes, so those count most. Its pick is blurred by a
 * few percent, which gives the descent a slope to follow. */
static calibrate_score judge_pass(const tf_gpu *gpu, const calibrate_sample *first,
                                  const calibrate_sample *end)
{
    const double blur = 0.025;
    double best = INFINITY, least = INFINITY, picked = 0;
    for (const calibrate_sample *s = first; s < end; s++) {
        const double predicted = predict(gpu, &s->work);
        best = fmin(best, s->us);
        picked = predicted < least ? s->us : picked;
        least = fmin(least, predicted);
    }
    calibrate_score score = {.regret = log(picked / best)};
    double weights = 0, chances = 0, regret = 0;
    for (const calibrate_sample *s = first; s < end; s++) {
        const double predicted = predict(gpu, &s->work), error = log(predicted / s->us);
        const double weight = pow(best / s->us, 3), chance = pow(least / predicted, 1 / blur);
        score.error += weight * fabs(error);
        score.loss += weight * robust(error);
        weights += weight;
        regret += chance * log(s->us / best);
        chances += chance;
    }
    score.error /= weights;
    score.loss += robust(sqrt(regret / chances));
    return score;
}

calibrate_score calibrate_judge(const tf_gpu *gpu, calibrate_samples samples)
{
    calibrate_score total = {0};
    double passes = 0;
    for (size_t first = 0, end = 0; first < samples.count; first = end) {
        while (end < samples.count && samples.at[end].pass == samples.at[first].pass)
            end++;
        const calibrate_score own = judge_pass(gpu, samples.at + first, samples.at + end);
        total = (calibrate_score){total.error + own.error, total.regret + own.regret,
                                  total.loss + own.loss};
        passes++;
    }
    return (calibrate_score){exp(total.error / passes), exp(total.regret / passes), total.loss};
}

typedef struct point {
    tf_gpu gpu;
    double loss;
} point;

typedef struct descent {
    calibrate_samples samples;
    const calibrate_property *free[sizeof(tf_gpu) / sizeof(double)];
    int free_count;
    point at, next;
} descent;

/* A property that the samples do not test must stay, so a move has to gain something. */
static bool gains(double loss, double before)
{
    return loss < 0.9995 * before;
}

/* Scales two properties for as long as that helps, and keeps the end if it is the best so far. */
static void try_move(descent *d, int first, double first_factor, int second, double second_factor)
{
    for (point trial = d->at;;) {
        const double before = trial.loss;
        *calibrate_value(&trial.gpu, d->free[first]) *= first_factor;
        *calibrate_value(&trial.gpu, d->free[second]) *= second_factor;
        trial.loss = calibrate_judge(&trial.gpu, d->samples).loss;
        if (!gains(trial.loss, before))
            return;
        if (trial.loss < d->next.loss)
            d->next = trial;
    }
}

/* Makes the best move, if any gains. One property can stand in for another, as a slow cache does
 * for slow memory, and only a move of both gets out of such a valley. */
static bool move(descent *d, double step)
{
    for (int i = 0; i < d->free_count; i++) {
        try_move(d, i, step, i, 1);
        try_move(d, i, 1 / step, i, 1);
    }
    const bool stuck = d->next.loss >= d->at.loss;
    for (int i = 0; stuck && i < d->free_count; i++)
        for (int j = 0; j < i; j++)
            for (int signs = 0; signs < 4; signs++)
                try_move(d, i, signs & 1 ? step : 1 / step, j, signs & 2 ? step : 1 / step);
    const bool moved = d->next.loss < d->at.loss;
    d->at = d->next;
    return moved;
}

/* Cards differ most in four properties, and by more than a descent can cross: it would blame the
 * caches for slow memory. So it starts from the best of a grid over those. */
static point survey(const tf_gpu *gpu, calibrate_samples samples, bool counts_known)
{
    static const double factors[] = {1, 2, 0.5, 0.25, 0.125, 0.0625};
    const int n = sizeof factors / sizeof *factors;
    point best = {*gpu, INFINITY};
    for (int i = 0; i < n * n * n * (counts_known ? 1 : n); i++) {
        point trial = {*gpu, 0};
        trial.gpu.memory_rate *= factors[i % n];
        trial.gpu.cache_bytes *= factors[i / n % n];
        trial.gpu.dispatch_time /= factors[i / n / n % n];
        trial.gpu.processors *= factors[i / n / n / n];
        trial.loss = calibrate_judge(&trial.gpu, samples).loss;
        if (gains(trial.loss, best.loss))
            best = trial;
    }
    return best;
}

tf_gpu calibrate_fit(tf_gpu gpu, calibrate_samples samples, bool counts_known)
{
    enum { STEP_SIZES = 5, MOST_MOVES = 40 };
    const point start = survey(&gpu, samples, counts_known);
    descent d = {.samples = samples, .at = start, .next = start};
    for (const calibrate_property *p = calibrate_properties; p->name; p++)
        if (p->offset != offsetof(tf_gpu, warp) && !(p->counted && counts_known))
            d.free[d.free_count++] = p;
    for (int size = 1; size <= STEP_SIZES; size++)
        for (int moves = 0; moves < MOST_MOVES; moves++)
            if (!move(&d, exp2(ldexp(1, -size))))
                break;
    return d.at.gpu;
}
