/* Checks every value of an output in O(N) time, with no second FFT. */
#pragma once

#include "bench/workload.h"

/* Works out from the input what the probes must find. */
void bench_probe_input(bench_workload *work);

/* The relative L2 error of the workload's output; NaN if it holds one. For a convolution it is
 * exact. For a transform it is an estimate, which is nearly always within a factor of two. */
double bench_output_error(const bench_workload *work);

/* The probes of a cosine or sine transform take a time that grows as the square of each length. */
enum { BENCH_LONGEST_COSINE = 16384 };

/* The sums of such a workload's input or output, which agree if the output is right, and are NaN if
 * memory runs out. Returns the array's L2 norm. */
double bench_project_cosine(const bench_workload *work, const bench_array *array,
                            double complex sums[BENCH_PROBES]);
