/* Tunes a mixed-radix plan, one setting at a time. */
#include "fragment/tune.h"

#include "gl/trial.h"

#include <limits.h>
#include <math.h>

const char tf_choice_record[] = "fragment choice 1";
static const double seconds_per_candidate = 0.15;

/* A candidate must win by this factor, so that noise does not displace the default. */
static const double required_gain = 1.02;
enum { REMATCHES = 2 };

/* Each row changes the best choice so far in the fields that it sets. */
static const tf_fragment_choice changes[] = {
    {.largest_radix = 8},
    {.largest_radix = 32, .write_cost = 10},
    {.largest_radix = 4, .most_outputs = 4},
    {.largest_radix = 8, .most_outputs = 4},
    {.least_fused = 1},
    {.least_fused = INT_MAX},
    {.width_log2 = 6},
    {.width_log2 = 8},
    {.width_log2 = 11},
};

static tf_fragment_choice changed(tf_fragment_choice choice, tf_fragment_choice change)
{
    return (tf_fragment_choice){
        change.largest_radix ? change.largest_radix : choice.largest_radix,
        change.most_outputs ? change.most_outputs : choice.most_outputs,
        change.width_log2 ? change.width_log2 : choice.width_log2,
        change.least_fused ? change.least_fused : choice.least_fused,
        change.write_cost ? change.write_cost : choice.write_cost,
    };
}

static bool is_usable(tf_fragment_choice choice)
{
    return choice.largest_radix >= 2 && choice.most_outputs >= 2 &&
           choice.most_outputs <= TF_MOST_OUTPUTS && choice.width_log2 >= 0 &&
           choice.width_log2 <= 16 && choice.write_cost >= 0;
}

typedef struct trial_run {
    tf_fragment_plan *plan;
    tf_operands operands;
} trial_run;

static void run_trial(void *user)
{
    const trial_run *trial = user;
    tf_fragment_plan_run(trial->plan, trial->operands, 0, trial->plan->schedule.count);
}

static texfft_status measure(tf_device *device, const tf_problem *problem, tf_operands operands,
                             tf_fragment_choice choice, double *seconds)
{
    trial_run trial = {.operands = operands};
    TF_TRY(tf_fragment_plan_create(&trial.plan, device, problem, &choice));
    *seconds = tf_trial_time(&device->gl, run_trial, &trial, seconds_per_candidate);
    tf_fragment_plan_destroy(trial.plan);
    return tf_device_check(device, "tuning the fragment engine");
}

static texfft_status search(tf_device *device, const tf_problem *problem, tf_operands operands,
                            tf_fragment_choice *best)
{
    double least = INFINITY;
    TF_TRY(measure(device, problem, operands, *best, &least));
    for (size_t row = 0; row < TF_COUNT(changes); row++) {
        const tf_fragment_choice candidate = changed(*best, changes[row]);
        double seconds = INFINITY;
        const texfft_status status = measure(device, problem, operands, candidate, &seconds);
        /* A candidate that does not fit the device is only a loser. */
        if (status != TEXFFT_ERROR_UNSUPPORTED)
            TF_TRY(status);
        /* The holder may have met a slow spell, so a challenger has to win every rematch too. */
        for (int round = 0; round < REMATCHES && seconds * required_gain < least; round++) {
            TF_TRY(measure(device, problem, operands, *best, &least));
            TF_TRY(measure(device, problem, operands, candidate, &seconds));
        }
        if (seconds * required_gain < least) {
            least = seconds;
            *best = candidate;
        }
    }
    return TEXFFT_OK;
}

texfft_status tf_fragment_choose(tf_device *device, const tf_problem *problem, bool tune,
                                 tf_fragment_choice *choice)
{
    if (tf_choice_load(device, tf_choice_record, problem, choice, sizeof *choice) &&
        is_usable(*choice))
        return TEXFFT_OK;
    *choice = tf_default_choice;
    if (!tune)
        return TEXFFT_OK;

    tf_operands operands;
    TF_TRY(tf_trial_create(device, problem, &operands));
    const texfft_status status = search(device, problem, operands, choice);
    tf_trial_destroy(&device->gl, problem, &operands);
    if (status == TEXFFT_OK)
        tf_choice_store(device, tf_choice_record, problem, choice, sizeof *choice);
    return status;
}
