/* The benchmark's check, against a plain DFT. */
#include "bench/contender.h"
#include "bench/probe.h"
#include "math/integer.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static const bench_problem problems[] = {
    {TEXFFT_FORWARD, {1100}, 0}, /* More than one chunk. */
    {TEXFFT_FORWARD, {3, 4, 5}, 2},       {TEXFFT_REAL_TO_COMPLEX, {5, 6}, 3},
    {TEXFFT_REAL_TO_COMPLEX, {4, 7}, 0},  {TEXFFT_COMPLEX_TO_REAL, {2, 3, 8}, 2},
    {TEXFFT_COMPLEX_TO_REAL, {9}, 3},     {TEXFFT_COMPLEX_CONVOLUTION, {6, 7}, 2},
    {TEXFFT_REAL_CONVOLUTION, {5, 8}, 2}, {TEXFFT_INVERSE, {4, 5}, 2},
    {TEXFFT_DCT2, {3, 4, 5}, 2},          {TEXFFT_DCT3, {6, 7}, 0},
};

/* Value `index` of a whole array, where half a spectrum supplies the rest by symmetry. */
static double complex whole_value(const bench_workload *work, const bench_array *array,
                                  size_t batch, size_t index)
{
    const size_t *n = work->size;
    size_t i = index / n[2] / n[1], j = index / n[2] % n[1], k = index % n[2];
    const bool mirrored = k >= array->columns;
    if (mirrored) {
        i = (n[0] - i) % n[0];
        j = (n[1] - j) % n[1];
        k = n[2] - k;
    }
    const float *row = array->numbers + ((batch * n[0] + i) * n[1] + j) * array->pitch;
    return array->real ? row[k] : row[2 * k] + (mirrored ? -I : I) * (double)row[2 * k + 1];
}

static void plain_dft(const size_t n[TF_AXES], const double complex *from, double complex *to,
                      int64_t sign)
{
    const size_t points = n[0] * n[1] * n[2];
    for (size_t k = 0; k < points; k++) {
        to[k] = 0;
        for (size_t j = 0; j < points; j++) {
            size_t turn = 0; /* In units of 1 / points. */
            for (size_t axis = TF_AXES, a = j, b = k; axis-- > 0; a /= n[axis], b /= n[axis])
                turn += a % n[axis] * (b % n[axis]) * (points / n[axis]);
            to[k] += from[j] * bench_phase(2 * sign * (int64_t)turn, points);
        }
    }
}

/* Of type 2 or 3. */
static void plain_cosine(const bench_workload *work, const double complex *from, double complex *to)
{
    const size_t *n = work->size;
    for (size_t k = 0; k < bench_points(work); k++) {
        to[k] = 0;
        for (size_t j = 0; j < bench_points(work); j++) {
            double complex term = from[j];
            size_t a = j, b = k;
            for (int axis = TF_LAST_AXIS; axis >= TF_AXES - work->rank;
                 a /= n[axis], b /= n[axis--]) {
                const size_t sample = (work->kind == TEXFFT_DCT2 ? a : b) % n[axis];
                const size_t frequency = (work->kind == TEXFFT_DCT2 ? b : a) % n[axis];
                term *= (work->kind == TEXFFT_DCT3 && frequency == 0 ? 1 : 2) *
                        creal(bench_phase((int64_t)((2 * sample + 1) * frequency), 2 * n[axis]));
            }
            to[k] += term;
        }
    }
}

static void solve(const bench_workload *work)
{
    const size_t points = bench_points(work), length = work->size[2];
    const bench_array *output = &work->output;
    double complex *x = support_allocate(2 * points, sizeof *x), *y = x + points;
    for (size_t batch = 0; batch < work->batch; batch++) {
        for (size_t i = 0; i < points; i++)
            x[i] = whole_value(work, &work->input, batch, i);
        plain_dft(work->size, x, y, bench_is_inverse(work) ? 1 : -1);
        if (tf_is_real_to_real(work->kind))
            plain_cosine(work, x, y);
        if (tf_is_convolution(work->kind)) {
            for (size_t i = 0; i < points; i++)
                x[i] = y[i] * whole_value(work, &work->kernel, 0, i);
            plain_dft(work->size, x, y, 1);
        }
        for (size_t i = 0; i < points; i++) {
            float *row = output->numbers + (batch * points + i) / length * output->pitch;
            const size_t k = i % length;
            if (output->real) {
                row[k] = (float)creal(y[i]);
            } else if (k < output->columns) {
                row[2 * k] = (float)creal(y[i]);
                row[2 * k + 1] = (float)cimag(y[i]);
            }
        }
    }
    free(x);
}

static void the_probes_pass_the_truth_and_see_every_number(void **state)
{
    (void)state;
    for (size_t i = 0; i < TF_COUNT(problems); i++) {
        bench_workload work;
        assert_ok(bench_workload_create(&work, &problems[i], i % 2));
        solve(&work);
        assert_at_most(bench_output_error(&work), 2e-7);

        const size_t row_numbers = work.output.columns * (work.output.real ? 1 : 2);
        const size_t count = work.rows * row_numbers;
        for (size_t n = 0; n < count; n += 1 + count / 40) {
            float *number =
                work.output.numbers + n / row_numbers * work.output.pitch + n % row_numbers;
            const float right = *number;
            *number += 1;
            assert_true(bench_output_error(&work) > 1e-4);
            *number = NAN;
            assert_true(isnan(bench_output_error(&work)));
            *number = right;
        }
        bench_workload_destroy(&work);
    }
}

static void the_estimate_is_near_the_true_error(void **state)
{
    (void)state;
    bench_workload work;
    assert_ok(bench_workload_create(&work, &problems[1], false));
    solve(&work);
    uint64_t seed = 1;
    double miss = 0;
    for (size_t i = 0; i < work.output.bytes / sizeof(float); i++) {
        const double noise = 1e-3 * support_random_unit(&seed);
        work.output.numbers[i] += (float)noise;
        miss += noise * noise;
    }
    assert_at_most(fabs(log2(bench_output_error(&work) * work.expected_norm / sqrt(miss))), 1);
    bench_workload_destroy(&work);
}

static void a_bloom_is_checked_on_buffers_and_half_floats(void **state)
{
    const bench_session session = {
        .context = *state, .engine = TEXFFT_ENGINE_FRAGMENT, .seconds = 1e-4};
    bench_workload work;
    assert_ok(bench_workload_create(&work, &(bench_problem){TEXFFT_REAL_CONVOLUTION, {24, 32}, 3},
                                    false));
    bench_workload_crop(&work, 17, 21);
    bench_settings settings = bench_resident(&session);
    bench_measurement result;
    assert_ok(bench_measure(&session, &bench_texfft, &work, &settings, &result));
    assert_at_most(result.error, 5e-7);
    settings.input = settings.output = TEXFFT_TEXTURE;
    settings.format = TEXFFT_RGBA16F;
    assert_ok(bench_measure(&session, &bench_texfft, &work, &settings, &result));
    work.output.numbers[(2 * 24 + 16) * 32 + 20] += 1;
    assert_true(bench_output_error(&work) > 0.01);
    bench_workload_destroy(&work);
}

static texfft_status create_idler(void **state, const bench_workload *work,
                                  const bench_settings *settings)
{
    (void)state, (void)work, (void)settings;
    return TEXFFT_OK;
}

static bool idle(void *state)
{
    (void)state;
    return true;
}

static void a_library_that_does_nothing_gets_no_time(void **state)
{
    (void)state;
    bench_workload work;
    assert_ok(bench_workload_create(&work, &problems[1], false));
    solve(&work); /* As the library before it would leave the output. */
    const bench_contender idler = {create_idler, idle, idle, idle, NULL, 1e-4};
    bench_measurement result;
    assert_refused(bench_measure(&(bench_session){0}, &idler, &work, NULL, &result),
                   TEXFFT_ERROR_DRIVER, "the output is wrong");
    assert_true(result.us == 0);
    bench_workload_destroy(&work);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_probes_pass_the_truth_and_see_every_number),
        cmocka_unit_test(the_estimate_is_near_the_true_error),
        cmocka_unit_test(a_bloom_is_checked_on_buffers_and_half_floats),
        cmocka_unit_test(a_library_that_does_nothing_gets_no_time),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
