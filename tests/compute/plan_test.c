/* What the planner promises, for the limits of a large GPU and of the least one. No GPU is used. */
#include "support/support.h"

#include "api/validate.h"
#include "compute/codegen/kernel.h"
#include "compute/plan/radices.h"
#include "compute/plan/search.h"
#include "math/integer.h"
#include "verify/draw.h"

#include <stdlib.h>
#include <string.h>

static tf_target gpu, least;
static tf_problem problem;
static tf_passes passes;
static tf_choice choices[8];

static void plan_desc(const texfft_plan_desc *desc, const tf_target *target)
{
    int count = 0;
    assert_ok(tf_validate_plan(desc, &problem, &(tf_engine_options){0}));
    assert_ok(tf_rank_choices(&problem, target, choices, 1, &count));
    assert_true(tf_choice_passes(&problem, target, choices, &passes));
}

/* Returns the number of passes. */
static int plan(const char *text, const tf_target *target)
{
    verify_case test;
    assert_ok(verify_case_parse(&test, text));
    plan_desc(&test.plan, target);
    return passes.count;
}

static void an_axis_that_fits_takes_one_pass(void **state)
{
    (void)state;
    assert_int_equal(plan("4096 batch=1000", &gpu), 1);
    assert_int_equal(plan("r2c 1080x1920 in=r8 out=rg16f", &gpu), 2);
    assert_int_equal(plan("c2r 1009x1009", &gpu), 2);
    assert_int_equal(plan("dct2 1080x1920", &gpu), 2);
    assert_int_equal(plan("dct3 2048x2048", &gpu), 2);
}

static void axes_share_passes(void **state)
{
    (void)state;
    assert_int_equal(plan("32x32 batch=16384", &gpu), 1);
    assert_int_equal(plan("convolve-real 32x32 batch=16384", &gpu), 1);
    assert_int_equal(plan("64x64x64", &gpu), 2);
    assert_int_equal(plan("4096x4096", &gpu), 2);
}

static void a_convolution_takes_three_passes(void **state)
{
    (void)state;
    assert_int_equal(plan("convolve 1024x1024", &gpu), 3);
    assert_int_equal(plan("convolve 2160x3840", &gpu), 3);
    assert_int_equal(plan("convolve-real 2160x3840 mask", &gpu), 3);
    assert_int_equal(plan("convolve-real 1000 batch=5000", &gpu), 1);
}

static void a_large_prime_is_one_stage(void **state)
{
    (void)state;
    assert_int_equal(plan("889 batch=20000", &gpu), 1);
    assert_int_equal(passes.pass[0].shape.prime, 127);
    assert_true(tf_by_rader(&passes.pass[0].shape));
}

static void only_a_store_holds_all_four_channels(void **state)
{
    (void)state;
    assert_int_equal(plan("convolve-real 2560x4608 batch=4 in=rgba16f out=rgba16f", &gpu), 3);
    const tf_pass *first = passes.pass;
    assert_int_equal(first->lanes, 1);
    assert_int_equal(first->index[first->dimensions].coordinate, TF_BATCH);
    assert_int_equal(passes.pass[2].lanes, 4);
}

static void rows_known_to_be_zero_are_skipped(void **state)
{
    (void)state;
    plan("convolve-real 1024x1024 in.extent=300,700 out.extent=200,700", &gpu);
    assert_int_equal(passes.count, 3);
    assert_int_equal(passes.pass[0].port[TF_OUTPUT_PORT].extent[TF_Y], 300);
    assert_int_equal(passes.pass[2].port[TF_INPUT_PORT].extent[TF_Y], 200);
}

static void scratch_is_one_copy_at_most(void **state)
{
    (void)state;
    static const char *const cases[] = {"16384x16384 in-place",
                                        "67108864 in-place",
                                        "c2r 16384x16384",
                                        "convolve 8192x8192",
                                        "convolve-real 8192x8192",
                                        "r2c 4000x6000 in=r8 out=rg32f",
                                        "c2r 512x512x512",
                                        "r2c 33554432",
                                        "convolve-real 1080x1920 batch=3"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        plan(cases[i], &gpu);
        const size_t *size = problem.size;
        const size_t row = tf_is_real(problem.kind) ? size[2] / 2 + 1 : size[2];
        const double copy = (double)(problem.batch * size[0] * size[1] * row * 2 * sizeof(float));
        /* Rows are rounded up to whole cache lines. */
        assert_at_most((double)(passes.scratch_bytes[0] + passes.scratch_bytes[1]), copy * 1.06);
    }
}

static void a_large_picture_in_place_needs_no_scratch(void **state)
{
    (void)state;
    static const char *const cases[] = {"8192x8192 in-place", "inverse 10000x10000 in-place",
                                        "r2c 16384x16384 in-place"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        assert_int_equal(plan(cases[i], &gpu), 3);
        assert_int_equal(passes.scratch_bytes[0], 0);
    }
}

static void the_candidates_for_tuning_differ(void **state)
{
    (void)state;
    int count = 0;
    plan("2048x2048", &gpu);
    assert_ok(tf_rank_choices(&problem, &gpu, choices, (int)TF_COUNT(choices), &count));
    assert_in_range(count, 4, TF_COUNT(choices));
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            assert_memory_not_equal(&choices[i].outline, &choices[j].outline, sizeof(tf_outline));

    const tf_setting setting = tf_setting_of(&problem, &gpu, &passes);
    tf_rated_shape shapes[8];
    assert_int_equal(tf_rank_shapes(passes.pass, &setting, shapes, 8), 8);
    int lines = 0;
    for (int i = 0; i < 8; i++)
        lines |= shapes[i].shape.lines;
    assert_false(tf_is_power_of_two((size_t)lines));
}

static void a_choice_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    plan("1024x1024", &gpu);
    tf_choice damaged = choices[0];
    damaged.shape[0].stages[0].radix[0] /= 2;
    assert_false(tf_choice_passes(&problem, &gpu, &damaged, &passes));
    damaged = choices[0];
    damaged.outline.cut[0].factor[0] *= 2;
    assert_false(tf_choice_passes(&problem, &gpu, &damaged, &passes));
    tf_target small = gpu;
    small.limits.group_threads = 2;
    assert_false(tf_choice_passes(&problem, &small, choices, &passes));
}

static tf_text source_of(const tf_pass *pass)
{
    tf_slicing slicing;
    tf_text source = {0};
    tf_table table = {0};
    assert_ok(tf_slice_pass(pass, &gpu, &slicing));
    assert_ok(tf_write_kernel(pass, &slicing, &gpu, TF_PORTS, &source, &table));
    free(table.value);
    free(slicing.dispatch);
    return source;
}

/* Groups never wait for one another, which OpenGL does not promise to work. A guard on each access
 * would cost a fifth of the speed. */
static void kernels_have_no_loop_atomic_or_needless_guard(void **state)
{
    (void)state;
    plan("4096x4096", &gpu);
    for (const tf_pass *pass = passes.pass; pass < passes.pass + passes.count; pass++) {
        tf_text source = source_of(pass);
        static const char *const words[] = {"while (", "for (", "atomic", "coherent", "_find("};
        for (size_t i = 0; i < TF_COUNT(words); i++)
            assert_null(strstr(source.data, words[i]));
        tf_text_free(&source);
    }
}

static bool reads_twiddles_after_an_exchange(const char *text)
{
    plan(text, &gpu);
    tf_text source = source_of(&passes.pass[passes.count - 1]);
    const bool late = strstr(strstr(source.data, "synchronise();"), "twiddles[") != NULL;
    tf_text_free(&source);
    return late;
}

static void twiddles_are_read_early_only_into_spare_registers(void **state)
{
    (void)state;
    assert_false(reads_twiddles_after_an_exchange("256x256"));
    assert_true(reads_twiddles_after_an_exchange("4096x4096"));
}

static void a_sweep_starts_where_the_last_one_ended(void **state)
{
    (void)state;
    assert_int_equal(plan("256x256 batch=64", &gpu), 2);
    assert_true(passes.pass[0].descending != passes.pass[1].descending);
    assert_int_equal(plan("convolve 2160x3840", &gpu), 3);
    assert_true(passes.pass[0].descending != passes.pass[2].descending);
}

/* Every line is transformed once, by dispatches that the device accepts. Returns the staged bytes.
 */
static size_t check_slices(const tf_target *target)
{
    size_t staged = 0;
    for (const tf_pass *pass = passes.pass; pass < passes.pass + passes.count; pass++) {
        tf_slicing slicing;
        assert_ok(tf_slice_pass(pass, target, &slicing));
        size_t next = 0;
        for (const tf_dispatch *d = slicing.dispatch; d < slicing.dispatch + slicing.count; d++) {
            assert_in_range(d->groups, 1, target->limits.groups_per_axis);
            assert_in_range(d->groups * slicing.group_points, 1, TF_MOST_QUEUED_POINTS);
            for (int port = 0; port < TF_PORTS; port++) {
                assert_in_range(d->range[port].bytes, 0, target->limits.storage_block_bytes);
                assert_in_range(slicing.staging_bytes[port], 0, target->limits.storage_block_bytes);
                assert_int_equal(d->range[port].start % target->alignment, 0);
                staged += slicing.staging_bytes[port];
            }
            if (d->copies == TF_PORTS) {
                assert_int_equal(d->slice.first_line, next);
                next = d->slice.end_line;
            }
        }
        assert_int_equal(next, tf_pass_lines(pass));
        free(slicing.dispatch);
    }
    return staged;
}

static void an_array_just_past_a_block_is_not_staged(void **state)
{
    (void)state;
    plan("16384x16384 in-place", &gpu);
    assert_int_equal(check_slices(&gpu), 0);
}

static void the_largest_sizes_fit_the_least_device(void **state)
{
    (void)state;
    static const char *const cases[] = {"67108864",
                                        "r2c 67108864",
                                        "67108859",
                                        "16384x16384",
                                        "dst1 30000001",
                                        "convolve-real 4000x6000 batch=3",
                                        "c2r 300x400x500 double"};
    size_t staged = 0;
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        plan(cases[i], &least);
        staged += check_slices(&least);
    }
    assert_int_not_equal(staged, 0);
}

/* Without staging, these would take a dispatch for every few lines. */
static void lines_in_conflicting_orders_take_few_dispatches(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "dct2 253x4x3461 batch=24 skip=0,0,1 out.stride=332256,24,96 out.distance=1",
        "r2c 33554432x3 in-place", "inverse 33554432x2 in.centred"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        plan(cases[i], &least);
        check_slices(&least);
        for (const tf_pass *pass = passes.pass; pass < passes.pass + passes.count; pass++) {
            tf_slicing slicing;
            assert_ok(tf_slice_pass(pass, &least, &slicing));
            assert_in_range(slicing.count, 1, 4096);
            free(slicing.dispatch);
        }
    }
}

static void a_pass_has_up_to_2_to_the_31_lines(void **state)
{
    (void)state;
    if (sizeof(size_t) < sizeof(uint64_t))
        skip();
    plan("r2c 2 batch=2147483647", &gpu);
    check_slices(&gpu);
}

static void a_block_below_the_alignment_is_refused(void **state)
{
    (void)state;
    tf_target target = least;
    target.limits.storage_block_bytes = target.alignment / 2;
    plan("64", &target);
    tf_slicing slicing;
    assert_int_equal(tf_slice_pass(passes.pass, &target, &slicing), TEXFFT_ERROR_UNSUPPORTED);
    free(slicing.dispatch);
}

/* OpenGL leaves a block undefined if its buffer lacks an element of its unsized array. */
static void a_table_of_twiddles_alone_declares_no_more(void **state)
{
    (void)state;
    tf_slicing slicing;
    tf_text source = {0};
    tf_table table = {0};
    plan("1024 batch=1000", &gpu);
    assert_ok(tf_slice_pass(passes.pass, &gpu, &slicing));
    assert_ok(tf_write_kernel(passes.pass, &slicing, &gpu, TF_PORTS, &source, &table));
    assert_non_null(strstr(source.data, "twiddles["));
    assert_null(strstr(source.data, "table["));
    tf_text_free(&source);
    free(table.value);
    free(slicing.dispatch);
}

static void every_length_has_a_plan(void **state)
{
    (void)state;
    for (size_t length = 1; length < 40000; length += 1 + length / 20)
        for (texfft_kind kind = TEXFFT_INVERSE; kind <= TEXFFT_REAL_TO_COMPLEX; kind++) {
            plan_desc(&(texfft_plan_desc){.rank = 1, .size = {length}, .kind = kind}, &gpu);
            check_slices(&gpu);
        }
}

static size_t lowered(size_t own, size_t asked)
{
    return asked ? tf_min(own, asked) : own;
}

static void random_problems_fit_lowered_limits(void **state)
{
    (void)state;
    const verify_deck deck = {.seed = 5, .most_values = 1 << 18, .low_limits = true};
    for (size_t i = 0; i < 200; i++) {
        const verify_case test = verify_draw(&deck, i, TEXFFT_ENGINE_COMPUTE);
        tf_target target = gpu;
        texfft_limits *limits = &target.limits;
        limits->storage_block_bytes =
            lowered(limits->storage_block_bytes, test.limits.storage_block_bytes);
        limits->shared_bytes = lowered(limits->shared_bytes, test.limits.shared_bytes);
        limits->group_threads = lowered(limits->group_threads, test.limits.group_threads);
        limits->groups_per_axis = lowered(limits->groups_per_axis, test.limits.groups_per_axis);
        target.software = i % 2;
        plan_desc(&test.plan, &target);
        check_slices(&target);
    }
}

int main(void)
{
    gpu = (tf_target){.limits = {46, 32768, INT32_MAX, 49152, 1024, INT32_MAX, {0}},
                      .alignment = 32,
                      .largest_radix = TF_LARGEST_RADIX,
                      .gpu = tf_default_gpu};
    least = gpu;
    least.limits = (texfft_limits){31, 2048, 1 << 27, 16384, 128, 65535, {0}};
    least.alignment = 256;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_that_fits_takes_one_pass),
        cmocka_unit_test(axes_share_passes),
        cmocka_unit_test(a_convolution_takes_three_passes),
        cmocka_unit_test(a_large_prime_is_one_stage),
        cmocka_unit_test(only_a_store_holds_all_four_channels),
        cmocka_unit_test(rows_known_to_be_zero_are_skipped),
        cmocka_unit_test(scratch_is_one_copy_at_most),
        cmocka_unit_test(a_large_picture_in_place_needs_no_scratch),
        cmocka_unit_test(the_candidates_for_tuning_differ),
        cmocka_unit_test(a_choice_that_does_not_fit_is_refused),
        cmocka_unit_test(kernels_have_no_loop_atomic_or_needless_guard),
        cmocka_unit_test(twiddles_are_read_early_only_into_spare_registers),
        cmocka_unit_test(a_sweep_starts_where_the_last_one_ended),
        cmocka_unit_test(an_array_just_past_a_block_is_not_staged),
        cmocka_unit_test(the_largest_sizes_fit_the_least_device),
        cmocka_unit_test(lines_in_conflicting_orders_take_few_dispatches),
        cmocka_unit_test(a_pass_has_up_to_2_to_the_31_lines),
        cmocka_unit_test(a_block_below_the_alignment_is_refused),
        cmocka_unit_test(a_table_of_twiddles_alone_declares_no_more),
        cmocka_unit_test(every_length_has_a_plan),
        cmocka_unit_test(random_problems_fit_lowered_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
