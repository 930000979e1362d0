/* Choices in the disk cache. They hold only serials and ranks, so any record gives a right plan. */
#pragma once

#include "compute/schedule.h"
#include "gl/device.h"

void tf_record_store(const tf_device *device, const tf_planner *planner, tf_choice choice,
                     bool tuned);

/* A planner for the problem's record, with its choice. Without a usable record *planner is null. */
texfft_status tf_record_load(const tf_device *device, const tf_problem *problem, bool tuned,
                             tf_planner **planner, tf_choice *choice);
