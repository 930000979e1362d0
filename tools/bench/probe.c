/* If Y is the DFT of x, then for any u, sum u(k) Y(k) = sum U(j) x(j), where U is the DFT of u.
 * A chirp makes a good u, since its DFT is another chirp: for n + b even,
 *
 *     u(k) = exp(i pi (k^2 + b k) / n)   gives   U(j) = G exp(i pi (-j^2 + b j) / n),
 *     with the Gauss sum G = sqrt(n) exp(i pi (n - b^2) / (4 n)).
 *
 * Both have flat magnitude, so an error in any value counts fully, and the two sums differ by
 * about the L2 norm of the error. Each probe is a product of such chirps, one for each axis. */
#include "bench/probe.h"

#include <math.h>

/* The sums of an array times exp(+-i pi k^2 / n + i pi b k / n), one for each probe. */
typedef struct projection {
    const bench_workload *work;
    const bench_array *array;
    int64_t sign;  /* Of the square. */
    bool mirrored; /* Sum the conjugates of the values that half a spectrum leaves out. */
    struct {
        double complex sums[BENCH_PROBES];
        double energy, miss;
    } parts[BENCH_PARTS];
} projection;

static int64_t linear_term(const bench_workload *work, size_t probe, size_t axis)
{
    const size_t n = work->size[axis];
    return (int64_t)(n % 2 + 2 * (bench_hash(probe * TF_AXES + axis) % n));
}

static double complex value_at(const float *numbers, bool real, size_t i)
{
    return real ? numbers[i] : numbers[2 * i] + I * (double)numbers[2 * i + 1];
}

static double squared(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

static void project_chunk(void *user, size_t index, int part)
{
    projection *job = user;
    const bench_workload *work = job->work;
    const bench_chunk chunk = bench_chunk_at(work, job->array, index);
    const size_t n = work->size[2];
    /* Along a row the phase is quadratic, so its step turns by a constant. */
    const double complex bend = bench_phase(2 * job->sign, n);
    double complex weight[BENCH_PROBES], step[BENCH_PROBES], sums[BENCH_PROBES] = {0};
    for (size_t p = 0; p < BENCH_PROBES; p++) {
        const int64_t array_phase = (int64_t)(bench_hash(chunk.array * BENCH_PROBES + p) >> 40);
        weight[p] = bench_phase(array_phase, 1000003);
        for (size_t axis = 0; axis < TF_AXES; axis++) {
            const int64_t k = (int64_t)chunk.place[axis] * (job->mirrored ? -1 : 1);
            weight[p] *=
                bench_phase(k * (job->sign * k + linear_term(work, p, axis)), work->size[axis]);
        }
        step[p] = bench_phase(job->sign * (2 * (int64_t)chunk.place[2] + 1) +
                                  linear_term(work, p, 2) * (job->mirrored ? -1 : 1),
                              n);
    }
    double energy = 0;
    for (size_t i = 0; i < chunk.count; i++) {
        double complex value = value_at(chunk.numbers, job->array->real, i);
        const size_t k = chunk.place[2] + i;
        if (job->mirrored)
            value = k == 0 || 2 * k == n ? 0 : conj(value);
        energy += squared(value);
        for (size_t p = 0; p < BENCH_PROBES; p++) {
            sums[p] += weight[p] * value;
            weight[p] *= step[p];
            step[p] *= bend;
        }
    }
    for (size_t p = 0; p < BENCH_PROBES; p++)
        job->parts[part].sums[p] += sums[p];
    job->parts[part].energy += energy;
}

/* One side of the identity for each probe, with the phase of G but not its size. Returns the
 * L2 norm of the whole array. */
static double project(const bench_workload *work, const bench_array *array, bool spectrum,
                      double complex sums[BENCH_PROBES])
{
    projection job = {.work = work, .array = array, .sign = spectrum ? 1 : -1};
    bench_share(bench_chunk_count(array), project_chunk, &job);
    job.mirrored = spectrum && tf_is_real(work->kind);
    if (job.mirrored)
        bench_share(bench_chunk_count(array), project_chunk, &job);

    double energy = 0;
    for (int part = 0; part < BENCH_PARTS; part++)
        energy += job.parts[part].energy;
    for (size_t p = 0; p < BENCH_PROBES; p++) {
        sums[p] = 0;
        for (int part = 0; part < BENCH_PARTS; part++)
            sums[p] += job.parts[part].sums[p];
        for (size_t axis = 0; axis < TF_AXES && !spectrum; axis++) {
            const int64_t b = linear_term(work, p, axis);
            sums[p] *= bench_phase((int64_t)work->size[axis] - b * b, 4 * work->size[axis]);
        }
    }
    return sqrt(energy);
}

/* With the size of G left out, the sums are those of a unitary transform. An unscaled transform,
 * either way, is sqrt(N) times that. */
void bench_probe_input(bench_workload *work)
{
    const double gain = sqrt((double)bench_points(work));
    if (tf_is_real_to_real(work->kind)) {
        /* Each axis has the period of the data with its mirror image. */
        work->expected_norm =
            gain * sqrt(1 << work->rank) * bench_project_cosine(work, &work->input, work->expected);
        return;
    }
    const bool spectrum = bench_is_inverse(work);
    work->expected_norm = gain * project(work, &work->input, spectrum, work->expected);
    for (size_t p = 0; p < BENCH_PROBES; p++)
        work->expected[p] *= gain;
}

/* Convolving with a few taps adds a few shifted copies of the input. */
static void compare_with_taps(void *user, size_t index, int part)
{
    projection *job = user;
    const bench_workload *work = job->work;
    const size_t *size = work->size;
    const bench_chunk chunk = bench_chunk_at(work, &work->output, index);
    double complex wanted[BENCH_CHUNK] = {0};
    for (int t = 0; t < BENCH_TAPS; t++) {
        size_t from[TF_AXES];
        for (int axis = 0; axis < TF_AXES; axis++)
            from[axis] = (chunk.place[axis] + size[axis] - work->taps[t].at[axis]) % size[axis];
        const float *row =
            work->input.numbers +
            ((chunk.array * size[0] + from[0]) * size[1] + from[1]) * work->input.pitch;
        const double gain = work->taps[t].gain * (double)bench_points(work);
        for (size_t i = 0, k = from[2]; i < chunk.count; i++, k = k + 1 == size[2] ? 0 : k + 1)
            wanted[i] += gain * value_at(row, work->input.real, k);
    }
    double energy = 0, miss = 0;
    for (size_t i = 0; i < bench_chunk_kept(work, &chunk); i++) {
        energy += squared(wanted[i]);
        miss += squared(value_at(chunk.numbers, work->output.real, i) - wanted[i]);
    }
    job->parts[part].energy += energy;
    job->parts[part].miss += miss;
}

double bench_output_error(const bench_workload *work)
{
    double energy = 0, miss = 0;
    if (tf_is_convolution(work->kind)) {
        projection job = {.work = work};
        bench_share(bench_chunk_count(&work->output), compare_with_taps, &job);
        for (int part = 0; part < BENCH_PARTS; part++) {
            energy += job.parts[part].energy;
            miss += job.parts[part].miss;
        }
        return sqrt(miss / energy);
    }
    double complex found[BENCH_PROBES];
    if (tf_is_real_to_real(work->kind))
        bench_project_cosine(work, &work->output, found);
    else
        project(work, &work->output, !bench_is_inverse(work), found);
    for (size_t p = 0; p < BENCH_PROBES; p++)
        miss += squared(found[p] - work->expected[p]);
    return sqrt(miss / BENCH_PROBES) / work->expected_norm;
}
