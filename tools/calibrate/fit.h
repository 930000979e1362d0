/* Finding the properties of a GPU that best explain the times of some passes. */
#pragma once

#include "compute/plan/cost.h"

#include <stddef.h>

typedef struct calibrate_sample {
    tf_work work;
    double us;
    size_t pass; /* Samples of one pass in different shapes share this, and are neighbours. */
} calibrate_sample;

typedef struct calibrate_samples {
    const calibrate_sample *at;
    size_t count;
} calibrate_samples;

typedef struct calibrate_property {
    const char *name;
    size_t offset; /* In a tf_gpu. */
    bool counted; /* It is a number of things, which the fit leaves alone where the driver tells it.
                   */
} calibrate_property;

/* Every field of a tf_gpu, and then one with no name. */
extern const calibrate_property calibrate_properties[];

static inline double *calibrate_value(tf_gpu *gpu, const calibrate_property *property)
{
    return (double *)(void *)((char *)gpu + property->offset);
}

typedef struct calibrate_score {
    double error; /* The typical factor between predicted and measured times. */
    double
        regret;  /* The mean factor by which a pass's first-ranked shape is slower than its best. */
    double loss; /* What the fit makes least. */
} calibrate_score;

calibrate_score calibrate_judge(const tf_gpu *gpu, calibrate_samples samples);

/* Starts from `gpu`. The warp is never changed, since the samples' work was counted with it. */
tf_gpu calibrate_fit(tf_gpu gpu, calibrate_samples samples, bool counts_known);
