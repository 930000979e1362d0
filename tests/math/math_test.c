/* Sizes, number theory, overlap and twiddles, each against brute force or long double. */
#include "math/integer.h"
#include "math/overlap.h"
#include "math/problem.h"
#include "math/twiddle.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static const long double turn = 6.283185307179586476925286766559L;

static void sizes_saturate(void **state)
{
    (void)state;
    assert_true(tf_add(SIZE_MAX - 1, 2) == SIZE_MAX);
    assert_true(tf_multiply(SIZE_MAX / 2 + 1, 2) == SIZE_MAX);
    assert_true(tf_multiply(SIZE_MAX / 2, 2) == SIZE_MAX - 1);
    assert_int_equal(tf_multiply(SIZE_MAX, 0), 0);
    assert_true(tf_ceil_div(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
    assert_int_equal(tf_round_up(17, 8), 24);
    assert_int_equal(tf_log2_ceil(1), 0);
    assert_int_equal(tf_log2_ceil(1024), 10);
    assert_int_equal(tf_log2_ceil(1025), 11);
    assert_false(tf_is_power_of_two(0));
}

static void arrays_know_their_span(void **state)
{
    (void)state;
    tf_array array = {.extent = {1, 3, 4},
                      .batch = 5,
                      .offset = 2,
                      .stride = {0, 10, 2},
                      .distance = 100,
                      .per_texel = 2,
                      .origin = {6, 7}};
    assert_int_equal(tf_array_bytes(&array, false), (2 + 400 + 20 + 6 + 1) * 8);
    assert_int_equal(tf_array_right(&array), 10);
    assert_int_equal(tf_array_bottom(&array), 7 + 3 * 3);
    array.storage = TEXFFT_TEXTURE_ARRAY;
    array.layer = 4;
    assert_int_equal(tf_array_bottom(&array), 7 + 3);
    assert_int_equal(tf_array_back(&array), 4 + 3);
    array.distance = SIZE_MAX / 4;
    assert_true(tf_array_bytes(&array, false) == SIZE_MAX);
}

static void factors_and_smooth_numbers(void **state)
{
    (void)state;
    assert_int_equal(tf_gcd(1920, 1080), 120);
    assert_int_equal(tf_least_factor(1411), 17);
    assert_int_equal(tf_least_factor(10201), 101);
    assert_int_equal(tf_least_factor(4099), 4099);
    assert_true(tf_is_smooth(30030, 13));
    assert_false(tf_is_smooth(30030, 11));
    assert_int_equal(tf_next_smooth(2017, 5), 2025);
    assert_int_equal(tf_next_smooth(2017, 2), 2048);
    assert_true(tf_next_smooth(SIZE_MAX / 2 + 2, 2) == SIZE_MAX);
    for (size_t n = 3000, next = n; n > 0; n--) {
        next = tf_is_smooth(n, 13) ? n : next;
        assert_int_equal(tf_next_smooth(n, 13), next);
    }
}

static void primitive_roots_reach_every_residue(void **state)
{
    (void)state;
    for (size_t prime = 3; prime < 2000; prime++) {
        if (tf_least_factor(prime) != prime)
            continue;
        const size_t root = tf_primitive_root(prime);
        size_t order = 1;
        for (size_t power = root; power != 1; power = power * root % prime)
            order++;
        assert_int_equal(order, prime - 1);
    }
}

static bool overlaps_by_marking(const tf_dimension *steps)
{
    bool taken[1024] = {false};
    size_t values = 1;
    for (int i = 0; i < TF_MOST_DIMENSIONS; i++)
        values *= steps[i].count;
    for (size_t value = 0; value < values; value++) {
        size_t place = 0;
        for (size_t i = 0, rest = value; i < TF_MOST_DIMENSIONS; rest /= steps[i++].count)
            place += rest % steps[i].count * steps[i].stride;
        if (taken[place])
            return true;
        taken[place] = true;
    }
    return false;
}

static void overlap_is_exact(void **state)
{
    (void)state;
    uint64_t seed = 2;
    int overlapping = 0;
    for (int trial = 0; trial < 20000; trial++) {
        tf_dimension steps[TF_MOST_DIMENSIONS];
        for (int i = 0; i < TF_MOST_DIMENSIONS; i++) {
            steps[i].count = 1 + support_random_below(&seed, 5);
            steps[i].stride = 1 + support_random_below(&seed, 60);
        }
        int culprit = -1;
        const bool wanted = overlaps_by_marking(steps);
        assert_int_equal(tf_find_overlap(steps, TF_MOST_DIMENSIONS, &culprit),
                         wanted ? TF_OVERLAPPING : TF_DISTINCT);
        assert_true(!wanted || steps[culprit].count > 1);
        overlapping += wanted;
    }
    assert_in_range(overlapping, 5000, 15000);
}

static void overlap_search_is_bounded(void **state)
{
    (void)state;
    const tf_dimension coprime[] = {{1 << 28, (1 << 29) + 1}, {1 << 28, 1 << 29}};
    const tf_dimension nested[] = {{1 << 28, 1 << 28}, {1 << 28, 1}};
    int culprit = 0;
    assert_int_equal(tf_find_overlap(coprime, 2, &culprit), TF_UNDECIDED);
    assert_int_equal(tf_find_overlap(nested, 2, &culprit), TF_DISTINCT);
}

static double distance_from_angle(tf_complex value, long double turns)
{
    return (double)hypotl(value.re - cosl(turn * turns), value.im + sinl(turn * turns));
}

static void twiddles_are_good_at_any_size(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 5000; trial++) {
        const uint64_t n = 1 + support_random_below(&seed, trial % 2 ? 100 : 1U << 30);
        const uint64_t k = support_random(&seed) >> 33;
        assert_at_most(distance_from_angle(tf_twiddle(k, n), (long double)(k % n) / n), 3e-16);
        assert_at_most(distance_from_angle(tf_chirp(k, n), (long double)(k * k % (2 * n)) / n / 2),
                       3e-16);
    }
    assert_true(tf_twiddle(3, 12).re == 0 && tf_twiddle(3, 12).im == -1);
    assert_true(tf_twiddle(6, 12).re == -1 && tf_twiddle(6, 12).im == 0);
}

static double error_of_transform(const tf_complex *signal, const tf_complex *spectrum, size_t n)
{
    tf_complex *wanted = support_allocate(n, sizeof *wanted);
    for (size_t k = 0; k < n; k++) {
        long double re = 0;
        long double im = 0;
        for (size_t j = 0; j < n; j++) {
            const long double angle = -turn * (long double)(j * k % n) / n;
            re += signal[j].re * cosl(angle) - signal[j].im * sinl(angle);
            im += signal[j].re * sinl(angle) + signal[j].im * cosl(angle);
        }
        wanted[k] = (tf_complex){(double)re, (double)im};
    }
    const double error =
        support_error_doubles((const double *)spectrum, (const double *)wanted, 2 * n);
    free(wanted);
    return error;
}

static void tables_transform_as_the_definition(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (size_t n = 1; n <= 66; n++) {
        tf_complex signal[66];
        tf_complex spectrum[66];
        for (size_t i = 0; i < n; i++)
            spectrum[i] = signal[i] =
                (tf_complex){support_random_unit(&seed), support_random_unit(&seed)};
        assert_true(tf_transform_table(spectrum, n));
        assert_at_most(error_of_transform(signal, spectrum, n), 1e-15);
    }
}

static void chirp_spectrum_is_that_of_the_wrapped_chirp(void **state)
{
    (void)state;
    enum { N = 17, PADDED = 36 };
    tf_complex wrapped[PADDED] = {0};
    for (int k = 1 - N; k < N; k++) {
        const long double angle = turn * k * k / (2 * N);
        wrapped[(k + PADDED) % PADDED] =
            (tf_complex){(double)cosl(angle) / PADDED, (double)sinl(angle) / PADDED};
    }
    tf_complex *spectrum = tf_chirp_spectrum(N, PADDED);
    assert_at_most(error_of_transform(wrapped, spectrum, PADDED), 1e-15);
    free(spectrum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_saturate),
        cmocka_unit_test(arrays_know_their_span),
        cmocka_unit_test(factors_and_smooth_numbers),
        cmocka_unit_test(primitive_roots_reach_every_residue),
        cmocka_unit_test(overlap_is_exact),
        cmocka_unit_test(overlap_search_is_bounded),
        cmocka_unit_test(twiddles_are_good_at_any_size),
        cmocka_unit_test(tables_transform_as_the_definition),
        cmocka_unit_test(chirp_spectrum_is_that_of_the_wrapped_chirp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
