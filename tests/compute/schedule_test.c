/* What the planner promises, for the limits of a large GPU and of llvmpipe. No GPU is used. */
#include "support/support.h"

#include "api/validate.h"
#include "compute/describe.h"
#include "compute/kernel.h"
#include "compute/schedule.h"
#include "math/integer.h"
#include "verify/draw.h"

#include <stdlib.h>
#include <string.h>

static const tf_target gpu = {
    .limits = {46, 32768, ((size_t)1 << 31) - 1, 49152, 1024, INT32_MAX, {0}}, .alignment = 32};
static const tf_target relaying_gpu = {
    .limits = {46, 32768, ((size_t)1 << 31) - 1, 49152, 1024, 65535, {0}},
    .alignment = 32,
    .relays = true};
static const tf_target least = {.limits = {43, 16384, 1 << 24, 32768, 1024, 65535, {0}},
                                .alignment = 256};

typedef struct planned {
    tf_problem problem;
    tf_planner *planner;
    const tf_route *route;
} planned;

static void plan_desc(planned *p, const texfft_plan_desc *desc, const tf_target *target)
{
    assert_ok(tf_validate_plan(desc, &p->problem, &(tf_engine_options){0}));
    assert_ok(tf_planner_create(&p->problem, target, &p->planner));
    p->route = tf_planner_route(p->planner, &(tf_choice){0});
}

static void plan(planned *p, const char *text, const tf_target *target)
{
    verify_case test;
    assert_ok(verify_case_parse(&test, text));
    plan_desc(p, &test.plan, target);
}

static int passes(const char *text)
{
    planned p;
    plan(&p, text, &relaying_gpu);
    const int count = p.route->passes;
    free(p.planner);
    return count;
}

static void an_axis_that_fits_takes_one_pass(void **state)
{
    (void)state;
    assert_int_equal(passes("4096 batch=100"), 1);
    assert_int_equal(passes("r2c 1080x1920 in=r8 out=rg16f"), 2);
    assert_int_equal(passes("c2r 1009x1009"), 2);
    assert_int_equal(passes("256x256x256"), 3);
}

static void a_convolution_takes_three_passes(void **state)
{
    (void)state;
    assert_int_equal(passes("convolve 1024x1024"), 3);
    assert_int_equal(passes("convolve 4096x4096"), 3);
    assert_int_equal(passes("convolve 2160x3840"), 3);
    assert_int_equal(passes("convolve-real 2160x3840 mask"), 3);
    assert_int_equal(passes("convolve-real 1000 batch=50"), 1);
}

static void rows_known_to_be_zero_are_skipped(void **state)
{
    (void)state;
    planned p;
    plan(&p, "convolve-real 1024x1024 in.extent=600,700 out.extent=500,700", &gpu);
    assert_int_equal(tf_pass_lines(&p.route->pass[0], 1), 600);
    assert_int_equal(tf_pass_lines(&p.route->pass[2], 1), 500);
    free(p.planner);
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
        planned p;
        plan(&p, cases[i], &gpu);
        const size_t *size = p.problem.size;
        const size_t row = tf_is_real(p.problem.kind) ? size[2] / 2 + 1 : size[2];
        const double copy = (double)(p.problem.batch * size[0] * size[1] * row * 2 * sizeof(float));
        /* Rows are rounded up to whole tiles. */
        assert_at_most((double)(p.route->bytes[TF_HOME_SCRATCH] + p.route->bytes[TF_HOME_SPARE]),
                       copy * 1.06);
        free(p.planner);
    }
}

static int dispatches(const tf_route *route)
{
    int count = 0;
    for (int i = 0; i < route->passes; i++)
        count += route->pass[i].relay.role != TF_RELAY_SECOND;
    return count;
}

static void long_columns_take_no_third_trip_and_no_scratch(void **state)
{
    (void)state;
    static const char *const cases[] = {"4096x4096", "8192x8192", "inverse 6144x6144",
                                        "r2c 8192x8192", "256x256x256"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        planned p;
        plan(&p, cases[i], &relaying_gpu);
        assert_int_equal(dispatches(p.route), 2);
        assert_int_equal(p.route->bytes[TF_HOME_SCRATCH] + p.route->bytes[TF_HOME_SPARE], 0);
        free(p.planner);
    }
}

static int plain_outlines(const tf_planner *planner)
{
    int count = 0;
    for (int i = 0; i < planner->outlines; i++)
        count += planner->outline[i].relays == 0;
    return count;
}

static void relays_are_never_the_only_choice(void **state)
{
    (void)state;
    planned with, without;
    plan(&with, "4096x4096", &relaying_gpu);
    plan(&without, "4096x4096", &gpu);
    assert_in_range(plain_outlines(with.planner), 1, with.planner->outlines - 1);
    assert_int_equal(plain_outlines(without.planner), without.planner->outlines);
    free(with.planner);
    free(without.planner);
}

static void a_serial_recalls_its_plan(void **state)
{
    (void)state;
    planned p;
    plan(&p, "convolve 2160x3840", &relaying_gpu);
    for (int rank = 0; rank < p.planner->outlines; rank++) {
        tf_planner *recalled;
        assert_ok(tf_planner_recall(&p.problem, &relaying_gpu, p.planner->outline[rank].serial,
                                    &recalled));
        assert_non_null(recalled);
        const tf_route *routes[] = {tf_planner_route(p.planner, &(tf_choice){(uint8_t)rank, {0}}),
                                    tf_planner_route(recalled, &(tf_choice){0})};
        tf_text text[2] = {0};
        for (int side = 0; side < 2; side++)
            for (int i = 0; i < routes[side]->passes; i++)
                tf_pass_describe(&routes[side]->pass[i], &text[side]);
        assert_string_equal(text[0].data, text[1].data);
        tf_text_free(&text[0]);
        tf_text_free(&text[1]);
        free(recalled);
    }
    tf_planner *none;
    assert_ok(tf_planner_recall(&p.problem, &relaying_gpu, UINT32_MAX, &none));
    assert_null(none);
    free(p.planner);
}

/* A guard on each access costs a fifth of the speed. */
static void whole_arrays_are_not_guarded(void **state)
{
    (void)state;
    planned p;
    plan(&p, "2160x3840", &gpu);
    tf_slicing slicing;
    tf_text source = {0};
    tf_table table = {0};
    assert_ok(tf_slice_pass(p.route->pass, &gpu, &slicing));
    assert_ok(tf_write_kernel(p.route->pass, &slicing, &gpu, &source, &table));
    assert_non_null(strstr(source.data, "#define INPUT_GUARDED 0"));
    assert_non_null(strstr(source.data, "#define OUTPUT_GUARDED 0"));
    tf_text_free(&source);
    free(table.value);
    free(slicing.dispatch);
    free(p.planner);
}

static void check_shape(const tf_pass *pass, const tf_target *target)
{
    size_t product = 1;
    for (int i = 0; i < pass->shape.stages; i++)
        product *= (size_t)pass->shape.radix[i];
    assert_int_equal(product, pass->shape.length);
    assert_true(product == pass->length || product == pass->length - 1 ||
                product >= 2 * pass->length - 1);
    assert_in_range(pass->shape.lines * pass->shape.threads, 1, target->limits.group_threads);
    assert_in_range(tf_shape_shared_bytes(&pass->shape, pass), 0, target->limits.shared_bytes);
}

/* Every line is transformed once, by dispatches that the device accepts. */
static void check_slices(const tf_pass *pass, const tf_target *target)
{
    tf_slicing slicing;
    assert_ok(tf_slice_pass(pass, target, &slicing));
    size_t next = 0, channel = 0;
    for (size_t i = 0; i < slicing.count; i++) {
        const tf_dispatch *dispatch = &slicing.dispatch[i];
        assert_in_range(dispatch->groups, 1, target->limits.groups_per_axis);
        for (int port = 0; port < TF_PORTS; port++) {
            assert_in_range(dispatch->window[port].bytes, 0, target->limits.storage_block_bytes);
            assert_in_range(slicing.strip_bytes[port], 0, target->limits.storage_block_bytes);
            assert_int_equal(dispatch->window[port].start % target->alignment, 0);
        }
        if (dispatch->ferry != TF_NO_FERRY)
            continue;
        assert_int_equal(dispatch->slice.first_line, dispatch->slice.channel == channel ? next : 0);
        channel = dispatch->slice.channel;
        next = dispatch->slice.end_line;
    }
    assert_int_equal(next, tf_pass_lines(pass, pass->shape.lines));
    free(slicing.dispatch);
}

static void check_route(planned *p, const tf_target *target)
{
    for (int i = 0; i < p->route->passes; i++) {
        check_shape(&p->route->pass[i], target);
        check_slices(&p->route->pass[i], target);
    }
    free(p->planner);
}

static void the_largest_sizes_fit_the_least_device(void **state)
{
    (void)state;
    static const char *const cases[] = {"67108864",
                                        "r2c 67108864",
                                        "67108859",
                                        "16384x16384",
                                        "convolve-real 4000x6000 batch=3",
                                        "c2r 300x400x500 double"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        planned p;
        plan(&p, cases[i], &least);
        check_route(&p, &least);
    }
}

static void every_length_has_a_plan(void **state)
{
    (void)state;
    for (size_t length = 1; length < 40000; length += 1 + length / 60)
        for (texfft_kind kind = TEXFFT_INVERSE; kind <= TEXFFT_REAL_TO_COMPLEX; kind++) {
            planned p;
            plan_desc(&p, &(texfft_plan_desc){.rank = 1, .size = {length}, .kind = kind}, &gpu);
            check_route(&p, &gpu);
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
    for (size_t i = 0; i < 300; i++) {
        const verify_case test = verify_draw(&deck, i, TEXFFT_ENGINE_COMPUTE);
        tf_target target = gpu;
        texfft_limits *limits = &target.limits;
        limits->storage_block_bytes =
            lowered(limits->storage_block_bytes, test.limits.storage_block_bytes);
        limits->shared_bytes = lowered(limits->shared_bytes, test.limits.shared_bytes);
        limits->group_threads = lowered(limits->group_threads, test.limits.group_threads);
        limits->groups_per_axis = lowered(limits->groups_per_axis, test.limits.groups_per_axis);
        target.software = i % 2;
        planned p;
        plan_desc(&p, &test.plan, &target);
        check_route(&p, &target);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_that_fits_takes_one_pass),
        cmocka_unit_test(a_convolution_takes_three_passes),
        cmocka_unit_test(rows_known_to_be_zero_are_skipped),
        cmocka_unit_test(scratch_is_one_copy_at_most),
        cmocka_unit_test(long_columns_take_no_third_trip_and_no_scratch),
        cmocka_unit_test(relays_are_never_the_only_choice),
        cmocka_unit_test(a_serial_recalls_its_plan),
        cmocka_unit_test(whole_arrays_are_not_guarded),
        cmocka_unit_test(the_largest_sizes_fit_the_least_device),
        cmocka_unit_test(every_length_has_a_plan),
        cmocka_unit_test(random_problems_fit_lowered_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
