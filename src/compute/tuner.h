/* Timing the planner's best candidates on the device. */
#pragma once

#include "compute/schedule.h"
#include "gl/device.h"

/* Finds the fastest choice that it can in some seconds. */
texfft_status tf_tune(tf_device *device, tf_planner *planner, tf_choice *best);
