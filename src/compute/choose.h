/* The choice for a problem on a device: from the cache, from the planner, or by tuning. */
#pragma once

#include "compute/plan/search.h"
#include "gl/device.h"

/* With the GPU's own properties, if the cache holds them. */
tf_target tf_device_target(const tf_device *device);

/* Keeps a GPU's properties for later plans, where there is a disk cache. */
void tf_store_gpu(const tf_device *device, const tf_gpu *gpu);

/* A tuned choice in the cache serves every later plan. */
void tf_store_choice(const tf_device *device, const tf_problem *problem, const tf_target *target,
                     const tf_choice *choice, bool tuned);

texfft_status tf_choose_passes(tf_device *device, const tf_problem *problem,
                               const tf_target *target, bool tune, tf_passes *passes);
