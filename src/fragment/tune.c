/* Tunes a mixed-radix plan, one setting at a time. */
#include "fragment/tune.h"

#include "gl/trial.h"
#include "gl/tuner.h"

#include <limits.h>

const char tf_choice_record[] = "fragment choice 1";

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

typedef struct tuning {
    tf_device *device;
    const tf_problem *problem;
} tuning;

/* One challenger at a time, since each plan has its own copies of the data. */
static int propose(void *user, int heat, const void *holder, void *challengers)
{
    (void)user;
    if ((size_t)heat == TF_COUNT(changes))
        return -1;
    *(tf_fragment_choice *)challengers =
        changed(*(const tf_fragment_choice *)holder, changes[heat]);
    return 1;
}

static texfft_status create(void *user, const void *choice, void **plan)
{
    const tuning *t = user;
    tf_fragment_plan *made = NULL;
    const texfft_status status = tf_fragment_plan_create(&made, t->device, t->problem, choice);
    *plan = made;
    return status;
}

static void run(void *plan, tf_operands operands)
{
    tf_fragment_plan_run(plan, operands, 0, ((tf_fragment_plan *)plan)->schedule.count);
}

static void destroy(void *plan)
{
    tf_fragment_plan_destroy(plan);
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

    const tf_contest contest = {
        sizeof *choice, &(tuning){device, problem}, propose, create, run, destroy, tf_time_plan};
    TF_TRY(tf_tune(device, problem, &contest, choice));
    tf_choice_store(device, tf_choice_record, problem, choice, sizeof *choice);
    return TEXFFT_OK;
}
