/* Lays out and fills a workload's arrays. */
#include "bench/workload.h"

#include "base/error.h"
#include "base/pool.h"
#include "base/system.h"
#include "bench/probe.h"
#include "math/integer.h"
#include "verify/case.h"
#include "verify/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int bench_problem_rank(const bench_problem *problem)
{
    int rank = 0;
    while (rank < TF_AXES && problem->size[rank])
        rank++;
    return rank;
}

size_t bench_problem_values(const bench_problem *problem)
{
    size_t values = tf_max(problem->batch, 1);
    for (int axis = 0; axis < bench_problem_rank(problem); axis++)
        values = tf_multiply(values, problem->size[axis]);
    return values;
}

void bench_problem_name(const bench_problem *problem, char *name, size_t bytes)
{
    verify_case test = {.plan = {.rank = bench_problem_rank(problem),
                                 .kind = problem->kind,
                                 .batch = problem->batch}};
    for (int axis = 0; axis < TF_AXES; axis++)
        test.plan.size[axis] = problem->size[axis];
    snprintf(name, bytes, "%.*s", (int)bytes - 1, verify_case_print(&test).text);
}

uint64_t bench_hash(uint64_t key)
{
    return verify_random(&key);
}

double complex bench_phase(int64_t numerator, size_t denominator)
{
    const double angle =
        M_PI * (double)(numerator % (2 * (int64_t)denominator)) / (double)denominator;
    return cos(angle) + I * sin(angle);
}

typedef struct shared_loop {
    void (*body)(void *user, size_t item, int part);
    void *user;
    size_t count;
} shared_loop;

static void run_part(void *user, size_t part)
{
    const shared_loop *loop = user;
    const size_t each = tf_ceil_div(loop->count, BENCH_PARTS);
    for (size_t item = part * each; item < tf_min((part + 1) * each, loop->count); item++)
        loop->body(loop->user, item, (int)part);
}

void bench_share(size_t count, void (*body)(void *user, size_t item, int part), void *user)
{
    tf_pool *pool = tf_pool_create((int)tf_min((size_t)tf_cores(), count) - 1);
    tf_pool_run(pool, BENCH_PARTS, run_part, &(shared_loop){body, user, count});
    tf_pool_destroy(pool);
}

size_t bench_chunk_count(const bench_array *array)
{
    return array->bytes / sizeof(float) / array->pitch * tf_ceil_div(array->columns, BENCH_CHUNK);
}

bench_chunk bench_chunk_at(const bench_workload *work, const bench_array *array, size_t index)
{
    const size_t per_row = tf_ceil_div(array->columns, BENCH_CHUNK);
    const size_t row = index / per_row, column = index % per_row * BENCH_CHUNK;
    return (bench_chunk){
        .array = row / work->size[1] / work->size[0],
        .place = {row / work->size[1] % work->size[0], row % work->size[1], column},
        .count = tf_min(array->columns - column, BENCH_CHUNK),
        .numbers = array->numbers + row * array->pitch + column * (array->real ? 1 : 2),
    };
}

size_t bench_chunk_kept(const bench_workload *work, const bench_chunk *chunk)
{
    if (chunk->place[1] >= work->kept[0] || chunk->place[2] >= work->kept[1])
        return 0;
    return tf_min(chunk->count, work->kept[1] - chunk->place[2]);
}

static void fill_input(void *user, size_t index, int part)
{
    (void)part;
    const bench_workload *work = user;
    const bench_chunk chunk = bench_chunk_at(work, &work->input, index);
    uint64_t state = bench_hash(index);
    for (size_t i = 0; i < chunk.count * (work->input.real ? 1 : 2); i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        chunk.numbers[i] = (float)(int32_t)(state >> 40) * 0x1p-23F - 1;
    }
}

static void fill_kernel(void *user, size_t index, int part)
{
    (void)part;
    const bench_workload *work = user;
    const bench_chunk chunk = bench_chunk_at(work, &work->kernel, index);
    for (int t = 0; t < BENCH_TAPS; t++) {
        const size_t *at = work->taps[t].at;
        double complex wave = work->taps[t].gain;
        for (int axis = 0; axis < TF_AXES; axis++)
            wave *= bench_phase(-2 * (int64_t)(at[axis] * chunk.place[axis]), work->size[axis]);
        const double complex step = bench_phase(-2 * (int64_t)at[2], work->size[2]);
        for (size_t i = 0; i < chunk.count; i++, wave *= step) {
            chunk.numbers[2 * i] += (float)creal(wave);
            chunk.numbers[2 * i + 1] += (float)cimag(wave);
        }
    }
}

/* cuFFT leaves other input undefined. Only the first column, and the last of an even length, hold
 * both a value and its mirror image. */
static void make_hermitian(const bench_workload *work)
{
    const size_t *size = work->size, columns[] = {0, size[2] % 2 ? 0 : size[2] / 2};
    for (size_t row = 0; row < work->rows; row++) {
        const size_t i = row / size[1] % size[0], j = row % size[1];
        const size_t mirror =
            row - i * size[1] - j + (size[0] - i) % size[0] * size[1] + (size[1] - j) % size[1];
        for (size_t c = 0; c < TF_COUNT(columns); c++) {
            const float *from = work->input.numbers + row * work->input.pitch + 2 * columns[c];
            float *to = work->input.numbers + mirror * work->input.pitch + 2 * columns[c];
            to[0] = from[0];
            to[1] = mirror == row ? 0 : -from[1];
        }
    }
}

static texfft_status create_array(bench_array *array, const bench_workload *work, bool spectrum,
                                  size_t rows)
{
    const size_t length = work->size[2], half = length / 2 + 1;
    array->real = tf_is_real_to_real(work->kind) || (tf_is_real(work->kind) && !spectrum);
    array->columns = tf_is_real(work->kind) && spectrum ? half : length;
    array->pitch = !array->real                               ? 2 * array->columns
                   : work->in_place && tf_is_real(work->kind) ? 2 * half
                                                              : length;
    array->bytes = tf_multiply(tf_multiply(rows, array->pitch), sizeof(float));
    array->numbers = calloc(tf_max(array->bytes, 1), 1);
    return array->numbers ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

texfft_status bench_workload_create(bench_workload *work, const bench_problem *problem,
                                    bool in_place)
{
    *work = (bench_workload){.kind = problem->kind,
                             .rank = bench_problem_rank(problem),
                             .size = {1, 1, 1},
                             .batch = tf_max(problem->batch, 1),
                             .in_place = in_place};
    for (int axis = 0; axis < work->rank; axis++)
        work->size[TF_AXES - work->rank + axis] = problem->size[axis];
    work->kept[0] = work->size[1];
    work->kept[1] = work->size[2];
    work->rows = work->batch * work->size[0] * work->size[1];
    TF_TRY(create_array(&work->input, work, work->kind == TEXFFT_COMPLEX_TO_REAL, work->rows));
    TF_TRY(create_array(&work->output, work, work->kind == TEXFFT_REAL_TO_COMPLEX, work->rows));
    bench_share(bench_chunk_count(&work->input), fill_input, work);
    if (work->kind == TEXFFT_COMPLEX_TO_REAL)
        make_hermitian(work);
    if (!tf_is_convolution(work->kind)) {
        bench_probe_input(work);
        return TEXFFT_OK;
    }
    TF_TRY(create_array(&work->kernel, work, true, work->rows / work->batch));
    for (size_t t = 0; t < BENCH_TAPS; t++) {
        work->taps[t].gain = 1 / (1 + 2 * (double)t);
        for (size_t axis = 0; axis < TF_AXES; axis++)
            work->taps[t].at[axis] = bench_hash(t * TF_AXES + axis) % work->size[axis];
    }
    bench_share(bench_chunk_count(&work->kernel), fill_kernel, work);
    return TEXFFT_OK;
}

static void crop_input(void *user, size_t index, int part)
{
    (void)part;
    const bench_workload *work = user;
    const bench_chunk chunk = bench_chunk_at(work, &work->input, index);
    const size_t kept = bench_chunk_kept(work, &chunk);
    for (size_t i = 0; i < chunk.count; i++)
        chunk.numbers[i] = i < kept ? rintf(1024 * chunk.numbers[i]) / 1024 : 0;
}

void bench_workload_crop(bench_workload *work, size_t rows, size_t columns)
{
    work->kept[0] = rows;
    work->kept[1] = columns;
    bench_share(bench_chunk_count(&work->input), crop_input, work);
    /* Taps this near the origin leave most of the picture within the part that is stored. */
    for (size_t t = 0; t < BENCH_TAPS; t++) {
        work->taps[t].gain /= (double)bench_points(work);
        work->taps[t].at[1] %= 1 + rows / 8;
        work->taps[t].at[2] %= 1 + columns / 8;
    }
    memset(work->kernel.numbers, 0, work->kernel.bytes);
    bench_share(bench_chunk_count(&work->kernel), fill_kernel, work);
}

void bench_workload_destroy(bench_workload *work)
{
    free(work->input.numbers);
    free(work->output.numbers);
    free(work->kernel.numbers);
    *work = (bench_workload){0};
}
