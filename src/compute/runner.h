/* A plan's passes, compiled and ready to be dispatched. */
#pragma once

#include "compute/plan/search.h"
#include "gl/engine.h"

typedef struct tf_runner tf_runner;

/* `report` may be null. TEXFFT_ERROR_DRIVER means that the driver rejected a kernel. */
texfft_status tf_runner_create(tf_device *device, const tf_target *target, const tf_passes *passes,
                               tf_runner **runner, tf_engine_report *report);

/* Both take a tf_runner, as a tf_engine's do. */
void tf_runner_run(void *plan, tf_operands operands);
void tf_runner_destroy(void *plan);
