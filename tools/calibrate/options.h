/* What texfft-calibrate is asked to do. */
#pragma once

#include "common/arguments/parse.h"

typedef struct calibrate_options {
    args_value problems, max_values, seed, device, save;
} calibrate_options;

extern const args_syntax calibrate_syntax;
