/* texfft-bench's command line. */
#pragma once

#include "bench/bench.h"
#include "bench/workload.h"
#include "common/arguments/parse.h"

typedef struct bench_options {
    /* Zero placements, most_values or seconds are to be chosen for the device. */
    bench_session session;
    unsigned groups;                         /* Bit i is set for bench_groups[i]. */
    bench_problem sizes[ARGS_MAX_TEXTS + 1]; /* Ended by a zero size. */
    const char *json_path;
    int device;
} bench_options;

extern const args_syntax bench_syntax;

/* As args_read_program(). */
bool bench_read_options(bench_options *options, int argc, char **argv, int *exit_status);
