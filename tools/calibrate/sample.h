/* Timing the passes of random problems, each in several shapes. */
#pragma once

#include "calibrate/fit.h"
#include "gl/device.h"

enum { CALIBRATE_MOST_SAMPLES = 64 }; /* Of one problem. */

/* Fills in what the driver tells of the GPU. False unless that is all of its counts. */
bool calibrate_ask_driver(const tf_device *device, tf_gpu *gpu);

/* Times problem number `number`, of at most `most_values` values, and adds to the *count samples. A
 * problem that the device has no room for adds none. */
texfft_status calibrate_sample_problem(tf_device *device, const tf_target *target, uint64_t number,
                                       double most_values, calibrate_sample *samples,
                                       size_t *count);
