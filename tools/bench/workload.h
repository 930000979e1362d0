/* One transform with its data on the host, laid out as every library takes it. */
#pragma once

#include "math/problem.h"

#include <complex.h>

/* Unscaled, in single precision. */
typedef struct bench_problem {
    texfft_kind kind;
    size_t size[TF_AXES]; /* Slowest first; the rank is the count that are not zero. */
    size_t batch;         /* Zero means one. */
} bench_problem;

enum { BENCH_PROBES = 4, BENCH_TAPS = 3, BENCH_CHUNK = 1024 };

/* Rows of floats, each `pitch` floats after the last. */
typedef struct bench_array {
    float *numbers;
    bool real;
    size_t columns, pitch, bytes;
} bench_array;

typedef struct bench_workload {
    texfft_kind kind;
    int rank;
    size_t size[TF_AXES]; /* With leading axes of length 1, unlike the problem's. */
    size_t batch, rows;   /* Rows count over the whole batch. */
    size_t kept[2];       /* The rows and columns of a picture that are stored. */
    bool in_place;        /* Real rows are then padded, and input and output have equal bytes. */
    bench_array input, output;

    /* Convolutions only: the spectrum of a few taps, so that the result is known exactly. */
    bench_array kernel;
    struct {
        size_t at[TF_AXES];
        double gain;
    } taps[BENCH_TAPS];

    /* Transforms only: what the probes must find in the output, and its norm. */
    double complex expected[BENCH_PROBES];
    double expected_norm;
} bench_workload;

int bench_problem_rank(const bench_problem *problem);
size_t bench_problem_values(const bench_problem *problem);

/* Such as "r2c 1080x1920" or "forward 256x256 batch=64", as texfft-verify --case takes it. */
void bench_problem_name(const bench_problem *problem, char *name, size_t bytes);

/* Fills the input with random numbers. Destroy accepts a failed workload. */
texfft_status bench_workload_create(bench_workload *work, const bench_problem *problem,
                                    bool in_place);
void bench_workload_destroy(bench_workload *work);

/* Makes a real convolution of pictures a bloom: only that many rows and columns are stored, the
 * input is exact in half floats, and the output is within their range. Only texfft can run it. */
void bench_workload_crop(bench_workload *work, size_t rows, size_t columns);

static inline bool bench_is_cropped(const bench_workload *work)
{
    return work->kept[0] < work->size[1] || work->kept[1] < work->size[2];
}

static inline bool bench_is_inverse(const bench_workload *work)
{
    return work->kind == TEXFFT_INVERSE || work->kind == TEXFFT_COMPLEX_TO_REAL;
}

/* The values of one array, and the floats from the start of one array to the next. */
static inline size_t bench_points(const bench_workload *work)
{
    return work->size[0] * work->size[1] * work->size[2];
}

static inline size_t bench_distance(const bench_workload *work, const bench_array *array)
{
    return work->size[0] * work->size[1] * array->pitch;
}

/* Loops run over chunks: up to BENCH_CHUNK values of one row. */
typedef struct bench_chunk {
    size_t array, place[TF_AXES]; /* Of its first value. */
    size_t count;
    float *numbers;
} bench_chunk;

/* Calls `body` for each item on all cores. The items fall into BENCH_PARTS runs, each done by one
 * thread, so that a part can keep sums of its own. */
enum { BENCH_PARTS = 64 };
void bench_share(size_t count, void (*body)(void *user, size_t item, int part), void *user);

size_t bench_chunk_count(const bench_array *array);
bench_chunk bench_chunk_at(const bench_workload *work, const bench_array *array, size_t index);

/* How many of its values, from the first, are stored. */
size_t bench_chunk_kept(const bench_workload *work, const bench_chunk *chunk);

/* exp(i pi numerator / denominator), with the angle reduced in integers. */
double complex bench_phase(int64_t numerator, size_t denominator);

/* A well-mixed function of `key`. */
uint64_t bench_hash(uint64_t key);
