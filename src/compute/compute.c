/* The compute engine's entry points: choose a route, then make it ready to run. */
#include "compute/compute.h"

#include "compute/describe.h"
#include "compute/record.h"
#include "compute/runner.h"
#include "compute/tuner.h"

#include <stdlib.h>

/* A tuned record serves every plan. The caller frees *planner, even after a failure. */
static texfft_status choose(tf_device *device, const tf_problem *problem, bool tune,
                            tf_planner **planner, tf_choice *choice)
{
    TF_TRY(tf_record_load(device, problem, true, planner, choice));
    if (!*planner && !tune)
        TF_TRY(tf_record_load(device, problem, false, planner, choice));
    if (*planner)
        return TEXFFT_OK;

    const tf_target target = tf_device_target(device);
    TF_TRY(tf_planner_create(problem, &target, planner));
    if (tune)
        TF_TRY(tf_tune(device, *planner, choice));
    tf_record_store(device, *planner, *choice, tune);
    return TEXFFT_OK;
}

static texfft_status build(tf_device *device, const tf_route *route, void **plan,
                           tf_engine_report *report)
{
    for (int i = 0; i < route->passes; i++)
        tf_pass_describe(&route->pass[i], &report->description);
    if (report->description.failed)
        return TF_OUT_OF_MEMORY();

    tf_runner *runner;
    TF_TRY(tf_runner_create(device, route, &runner));
    report->passes = route->passes;
    report->scratch_bytes = tf_runner_scratch_bytes(runner);
    report->state = tf_runner_state(runner);
    *plan = runner;
    return TEXFFT_OK;
}

static texfft_status create(tf_device *device, const tf_problem *problem,
                            const tf_engine_options *options, void **plan, tf_engine_report *report)
{
    tf_planner *planner;
    tf_choice choice;
    *plan = NULL;
    texfft_status status = choose(device, problem, options->tune, &planner, &choice);
    if (status == TEXFFT_OK)
        status = build(device, tf_planner_route(planner, &choice), plan, report);
    free(planner);
    return status;
}

static void execute(void *plan, tf_operands operands)
{
    tf_runner_run(plan, operands);
}

static void destroy(void *plan)
{
    tf_runner_destroy(plan);
}

const tf_engine tf_compute_engine = {.create = create, .execute = execute, .destroy = destroy};
