/* The compute engine's entry points: choose the passes, then make them ready to run. */
#include "compute/compute.h"

#include "compute/choose.h"
#include "compute/runner.h"
#include "math/integer.h"

#include <stdlib.h>

/* Halves all that makes a kernel large. False once it is as small as is any use. */
static bool simplify(tf_target *target)
{
    enum { LEAST_THREADS = 64, LEAST_SHARED_BYTES = 4096, LEAST_RADIX = 4 };
    texfft_limits *limits = &target->limits;
    if (limits->group_threads <= LEAST_THREADS)
        return false;
    limits->group_threads /= 2;
    limits->shared_bytes =
        tf_min(limits->shared_bytes, tf_max(limits->shared_bytes / 2, LEAST_SHARED_BYTES));
    target->largest_radix = (int)tf_max((size_t)target->largest_radix / 2, LEAST_RADIX);
    return true;
}

static texfft_status create(tf_device *device, const tf_problem *problem,
                            const tf_engine_options *options, void **plan, tf_engine_report *report)
{
    tf_target target = tf_device_target(device);
    tf_passes *passes = malloc(sizeof *passes);
    tf_runner *runner = NULL;
    texfft_status status = passes ? TEXFFT_ERROR_DRIVER : TF_OUT_OF_MEMORY();
    /* A driver may reject a kernel that is within its stated limits. */
    for (bool again = true; again && status == TEXFFT_ERROR_DRIVER; again = simplify(&target)) {
        status = tf_choose_passes(device, problem, &target, options->tune, passes);
        if (status == TEXFFT_OK)
            status = tf_runner_create(device, &target, passes, &runner, report);
    }
    free(passes);
    *plan = runner;
    return status;
}

const tf_engine tf_compute_engine = {create, tf_runner_run, tf_runner_destroy};
