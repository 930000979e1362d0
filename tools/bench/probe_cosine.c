/* Probes of a cosine or sine transform y = A x. For any u, u . y = (A^T u) . x. Here u is a product
 * of random phases, one vector for each axis, so A^T u is a product too, and its vectors are worked
 * out from the definition. Phases have flat magnitude, so an error in any value counts fully. */
#include "bench/probe.h"

#include "math/cosine.h"

#include <math.h>
#include <stdlib.h>

typedef double complex weights[BENCH_PROBES];

typedef struct transposition {
    tf_operation operation;
    size_t half_period;
    const double *wave; /* One period of the cosine or sine, in steps of pi / (4 half_period). */
    weights *phases, *result;
} transposition;

/* Positions are doubled here, since some types have their samples between the whole numbers. */
static void transpose_entry(void *user, size_t j, int part)
{
    (void)part;
    const transposition *job = user;
    const size_t sine = job->operation.kind == TF_SINE, period = 8 * job->half_period;
    const size_t x = 2 * j + (job->operation.type % 2 == 0 ? 1 : 2 * sine);
    const double factor = x % (2 * job->half_period) == 0 ? 1 : 2;
    size_t angle = x * (job->operation.type > 2 ? 1 : 2 * sine);
    weights sums = {0};
    for (size_t k = 0; k < job->operation.length; k++) {
        for (size_t p = 0; p < BENCH_PROBES; p++)
            sums[p] += job->phases[k][p] * job->wave[angle];
        angle += 2 * x;
        angle -= angle >= period ? period : 0;
    }
    for (size_t p = 0; p < BENCH_PROBES; p++)
        job->result[j][p] = factor * sums[p];
}

/* One axis's part of u, or of A^T u. Null when memory runs out. */
static weights *axis_weights(const bench_workload *work, size_t axis, bool transposed)
{
    const size_t n = work->size[axis];
    weights *phases = calloc(n, sizeof *phases);
    for (size_t i = 0; phases && i < n * BENCH_PROBES; i++)
        phases[i / BENCH_PROBES][i % BENCH_PROBES] =
            bench_phase((int64_t)(bench_hash(i * TF_AXES + axis) >> 40), 1000003);
    if (!phases || !transposed || axis < (size_t)(TF_AXES - work->rank))
        return phases;

    transposition job = {.operation = tf_real_to_real_operation(work->kind, n), .phases = phases};
    job.half_period = job.operation.type == 1 ? tf_cosine_points(&job.operation) : n;
    double *wave = calloc(8 * job.half_period, sizeof *wave);
    job.result = wave ? calloc(n, sizeof *job.result) : NULL;
    for (size_t i = 0; job.result && i < 8 * job.half_period; i++) {
        const double complex turn = bench_phase((int64_t)i, 4 * job.half_period);
        wave[i] = job.operation.kind == TF_SINE ? cimag(turn) : creal(turn);
    }
    job.wave = wave;
    if (job.result)
        bench_share(n, transpose_entry, &job);
    free(wave);
    free(phases);
    return job.result;
}

typedef struct projection {
    const bench_workload *work;
    const bench_array *array;
    weights *along[TF_AXES];
    struct {
        weights sums;
        double energy;
    } parts[BENCH_PARTS];
} projection;

static void project_chunk(void *user, size_t index, int part)
{
    projection *job = user;
    const bench_chunk chunk = bench_chunk_at(job->work, job->array, index);
    weights sums = {0};
    double energy = 0;
    for (size_t i = 0; i < chunk.count; i++) {
        const double value = chunk.numbers[i];
        energy += value * value;
        for (size_t p = 0; p < BENCH_PROBES; p++)
            sums[p] += job->along[2][chunk.place[2] + i][p] * value;
    }
    job->parts[part].energy += energy;
    for (size_t p = 0; p < BENCH_PROBES; p++)
        job->parts[part].sums[p] +=
            sums[p] * job->along[0][chunk.place[0]][p] * job->along[1][chunk.place[1]][p] *
            bench_phase((int64_t)(bench_hash(~(chunk.array * BENCH_PROBES + p)) >> 40), 1000003);
}

double bench_project_cosine(const bench_workload *work, const bench_array *array,
                            double complex sums[BENCH_PROBES])
{
    projection job = {.work = work, .array = array};
    for (size_t axis = 0; axis < TF_AXES; axis++)
        job.along[axis] = axis_weights(work, axis, array == &work->input);
    const bool ready = job.along[0] && job.along[1] && job.along[2];
    if (ready)
        bench_share(bench_chunk_count(array), project_chunk, &job);
    for (size_t axis = 0; axis < TF_AXES; axis++)
        free(job.along[axis]);

    double energy = 0;
    for (size_t p = 0; p < BENCH_PROBES; p++)
        sums[p] = ready ? 0 : NAN;
    for (int part = 0; part < BENCH_PARTS; part++) {
        energy += job.parts[part].energy;
        for (size_t p = 0; p < BENCH_PROBES; p++)
            sums[p] += job.parts[part].sums[p];
    }
    return sqrt(energy);
}
