/* texfft-verify's command line. */
#pragma once

#include "common/arguments/parse.h"

#include <stdint.h>

typedef struct verify_options {
    args_value quick, full, random;
    args_texts cases; /* Of both --size and --case. */
    args_value engine, group, low_limits, seed, max_values, shard, device, es, fail_fast;
    args_value csv, list, verbose;
    uint64_t exact_seed; /* A double would round a long one. */
    size_t part, parts;  /* From --shard. */
} verify_options;

extern const args_syntax verify_syntax;

/* As args_read_program(). */
bool verify_read_options(verify_options *options, int argc, char **argv, int *exit_status);
