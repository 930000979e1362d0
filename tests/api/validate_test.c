/* Descriptors: every impossible one names its field, and every default is filled in. No GPU. */
#include "api/validate.h"
#include "math/integer.h"
#include "support/support.h"

#include <stdio.h>

#define PLANE .rank = 2, .size = {6, 10}
#define HALF (SIZE_MAX / 2)

static const struct {
    const char *words;
    texfft_plan_desc desc;
} impossible[] = {
    {"rank is 0", {.size = {4}}},
    {"rank is 4", {.rank = 4}},
    {"size[1] is 0", {.rank = 2, .size = {4}}},
    {"size[1] is set", {.rank = 1, .size = {4, 4}}},
    {"skip[2] is set", {PLANE, .skip = {[2] = true}}},
    {"size[0]", {.rank = 1, .size = {SIZE_MAX}}},
    {"size[2]", {.rank = 3, .size = {1 << 22, 1 << 22, 1 << 22}}},
    {"batch", {PLANE, .batch = HALF}},
    {"kind is 14", {PLANE, .kind = 14}},
    {"norm is 4", {PLANE, .norm = 4}},
    {"precision is 2", {PLANE, .precision = 2}},
    {"engine is 3", {PLANE, .engine = 3}},
    {"schedule is 3", {PLANE, .schedule = 3}},
    {"flags has unknown", {PLANE, .flags = 1 << 7}},
    {"flags", {PLANE, .flags = TEXFFT_PLAN_MASK}},
    {"reserved", {PLANE, .reserved = {[15] = 1}}},
    {"output.reserved", {PLANE, .output.reserved = {[1] = 1}}},
    {"kernel.offset", {PLANE, .kernel.offset = 1}},
    {"skip[1]", {PLANE, .kind = TEXFFT_REAL_TO_COMPLEX, .skip = {false, true}}},
    {"input.storage", {PLANE, .input.storage = 5}},
    {"input.format", {PLANE, .input.format = TEXFFT_RG32F}},
    {"input.origin", {PLANE, .input.origin = {0, 1}}},
    {"input.origin[1]", {PLANE, .input = {TEXFFT_TEXTURE, .origin = {0, SIZE_MAX}}}},
    {"input.stride", {PLANE, .input = {TEXFFT_TEXTURE, .stride = {16}}}},
    {"input.format is 18", {PLANE, .input = {.storage = TEXFFT_TEXTURE, .format = 18}}},
    {"input.format is GL_R32F",
     {PLANE, .input = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_R32F}}},
    {"input.level is set", {PLANE, .input.level = 1}},
    {"input.level is -1", {PLANE, .input = {.storage = TEXFFT_TEXTURE, .level = -1}}},
    {"input.level is 31", {PLANE, .input = {.storage = TEXFFT_TEXTURE_3D, .level = 31}}},
    {"input.layer is set", {PLANE, .input = {.storage = TEXFFT_TEXTURE, .layer = 1}}},
    {"output.layer is -2", {PLANE, .output = {.storage = TEXFFT_TEXTURE_ARRAY, .layer = -2}}},
    {"input.window is 4", {PLANE, .input.window = 4}},
    {"output.window", {PLANE, .output.window = TEXFFT_WINDOW_HANN}},
    {"input.window", {PLANE, .kind = TEXFFT_COMPLEX_TO_REAL, .input.window = TEXFFT_WINDOW_HANN}},
    {"kernel.centred", {PLANE, .kernel.centred = true}},
    {"a centred operand", {PLANE, .output = {.extent = {5}, .centred = true}}},
    {"size[0] is 1", {.rank = 2, .size = {1, 4}, .kind = TEXFFT_DCT1}},
    {"schedule",
     {.rank = 1, .size = {8}, .kind = TEXFFT_DST2, .schedule = TEXFFT_SCHEDULE_CLASSIC}},
    {"precision", {PLANE, .precision = TEXFFT_DOUBLE, .output.storage = TEXFFT_TEXTURE}},
    {"input.stride[2]", {PLANE, .input.stride = {[2] = 1}}},
    {"input.offset", {PLANE, .input.offset = HALF}},
    {"input.stride[1]", {PLANE, .input.stride = {0, HALF}}},
    {"output.distance", {PLANE, .batch = 3, .output.distance = HALF}},
    {"output.stride[0] is 9", {PLANE, .output.stride = {9, 1}}},
    {"output.distance is 59", {PLANE, .batch = 2, .output.distance = 59}},
    {"input.extent[0]", {PLANE, .input.extent = {7}}},
    {"input.extent[0]", {PLANE, .skip = {true}, .input.extent = {5}}},
    {"output.extent[1]", {PLANE, .kind = TEXFFT_REAL_TO_COMPLEX, .output.extent = {0, 5}}},
    {"kernel.extent[0]", {PLANE, .kind = TEXFFT_REAL_CONVOLUTION, .kernel.extent = {5}}},
    {"output.storage", {PLANE, .flags = TEXFFT_PLAN_IN_PLACE, .output.storage = TEXFFT_BUFFER}},
    {"output.format",
     {PLANE, .flags = TEXFFT_PLAN_IN_PLACE,
      .input = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RG16F},
      .output = {.storage = TEXFFT_TEXTURE}}},
    {"output.level",
     {PLANE, .flags = TEXFFT_PLAN_IN_PLACE, .input = {.storage = TEXFFT_TEXTURE, .level = 1},
      .output = {.storage = TEXFFT_TEXTURE}}},
    {"size[0] is 6", {PLANE, .schedule = TEXFFT_SCHEDULE_CLASSIC}},
    {"schedule", {PLANE, .schedule = TEXFFT_SCHEDULE_BALANCED, .engine = TEXFFT_ENGINE_COMPUTE}},
    {"switch_stage[1]", {PLANE, .switch_stage = {0, 1}}},
    {"switch_stage[0] is 4",
     {.rank = 1, .size = {8}, .schedule = TEXFFT_SCHEDULE_CLASSIC, .switch_stage = {4}}},
};

static tf_problem problem;
static tf_engine_options options;

static texfft_status validate(texfft_plan_desc desc)
{
    return tf_validate_plan(&desc, &problem, &options);
}

static void impossible_plans_name_their_field(void **state)
{
    (void)state;
    for (size_t i = 0; i < TF_COUNT(impossible); i++)
        assert_refused(validate(impossible[i].desc), TEXFFT_ERROR_INVALID, impossible[i].words);
    assert_refused(validate((texfft_plan_desc){.rank = 1, .size = {1 << 29}}),
                   TEXFFT_ERROR_UNSUPPORTED, "size[0]");
}

static void impossible_contexts_name_their_field(void **state)
{
    (void)state;
    const struct {
        const char *words;
        texfft_context_desc desc;
    } cases[] = {
        {"flags", {.flags = 16}},
        {"reserved", {.reserved = {[6] = 1}}},
        {"limits.reserved", {.limits.reserved = {1}}},
        {"limits.gl_version", {.limits.gl_version = 21}},
        {"cache_directory is empty", {.flags = TEXFFT_CONTEXT_CACHE, .cache_directory = ""}},
        {"cache_directory is set", {.cache_directory = "."}},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        texfft_context *context = NULL;
        assert_refused(texfft_context_create_headless(&context, &cases[i].desc),
                       TEXFFT_ERROR_INVALID, cases[i].words);
    }
    texfft_context *attached = NULL;
    assert_refused(texfft_context_create(&attached, &(texfft_context_desc){.device = 1}),
                   TEXFFT_ERROR_INVALID, "device");
}

static void expect_steps(const tf_array *array, size_t distance, size_t row, size_t value)
{
    assert_int_equal(array->distance, distance);
    assert_int_equal(array->stride[1], row);
    assert_int_equal(array->stride[2], value);
}

static void zero_strides_follow_on_tightly(void **state)
{
    (void)state;
    assert_ok(validate((texfft_plan_desc){PLANE, .input.stride = {0, 3}, .output.extent = {4, 7}}));
    assert_true(problem.size[0] == 1 && problem.skip[0] && problem.batch == 1);
    expect_steps(&problem.input, 180, 30, 3);
    expect_steps(&problem.output, 28, 7, 1);
}

static void real_rows_are_padded_only_in_place(void **state)
{
    (void)state;
    texfft_plan_desc desc = {.rank = 2, .size = {6, 9}, .kind = TEXFFT_REAL_TO_COMPLEX};
    assert_ok(validate(desc));
    assert_true(problem.input.real && !problem.output.real);
    expect_steps(&problem.input, 54, 9, 1);
    expect_steps(&problem.output, 30, 5, 1);

    desc.kind = TEXFFT_COMPLEX_TO_REAL;
    desc.flags = TEXFFT_PLAN_IN_PLACE;
    assert_ok(validate(desc));
    expect_steps(&problem.input, 30, 5, 1);
    expect_steps(&problem.output, 60, 10, 1);

    desc.flags |= TEXFFT_PLAN_TIGHT_REAL;
    assert_ok(validate(desc));
    expect_steps(&problem.output, 54, 9, 1);

    assert_ok(validate((texfft_plan_desc){
        .rank = 1, .size = {8}, .kind = TEXFFT_REAL_TO_COMPLEX, .flags = TEXFFT_PLAN_IN_PLACE}));
    assert_int_equal(problem.input.distance, 10);
}

static void kernels_have_the_shape_of_the_spectrum(void **state)
{
    (void)state;
    texfft_plan_desc desc = {PLANE, .batch = 3, .kind = TEXFFT_REAL_CONVOLUTION,
                             .flags = TEXFFT_PLAN_IN_PLACE};
    assert_ok(validate(desc));
    assert_true(!problem.kernel.real && problem.kernel.batch == 1);
    expect_steps(&problem.kernel, 36, 6, 1);
    expect_steps(&problem.input, 60, 10, 1);

    desc.flags = TEXFFT_PLAN_MASK | TEXFFT_PLAN_KERNEL_PER_BATCH;
    desc.kernel.storage = TEXFFT_TEXTURE;
    assert_ok(validate(desc));
    assert_true(problem.kernel.format == TEXFFT_R32F && problem.kernel.batch == 3);
}

static void only_outputs_must_be_distinct(void **state)
{
    (void)state;
    assert_ok(validate((texfft_plan_desc){PLANE, .batch = 9, .input.distance = 1}));
    assert_ok(validate((texfft_plan_desc){.rank = 2, .size = {2, 3}, .output.stride = {3, 2}}));
}

static void norms_count_transformed_axes(void **state)
{
    (void)state;
    /* By norm, then for forward, inverse and convolution. */
    const double wanted[4][3] = {
        {1, 1.0 / 16, 1.0 / 16}, {0.25, 0.25, 1.0 / 16}, {1.0 / 16, 1, 1.0 / 16}, {1, 1, 1}};
    for (texfft_norm norm = 0; norm <= TEXFFT_NORM_NONE; norm++)
        for (texfft_kind kind = 0; kind <= TEXFFT_REAL_CONVOLUTION; kind++) {
            assert_ok(validate((texfft_plan_desc){.rank = 3,
                                                  .size = {2, 5, 8},
                                                  .batch = 3,
                                                  .skip = {false, true},
                                                  .kind = kind,
                                                  .norm = norm}));
            assert_true(problem.scale == wanted[norm][tf_is_convolution(kind) ? 2 : kind % 2]);
        }
}

static void cosine_and_sine_norms_count_the_mirror_image(void **state)
{
    (void)state;
    for (texfft_kind kind = TEXFFT_DCT1; kind <= TEXFFT_DST4; kind++) {
        const double period = kind == TEXFFT_DCT1 ? 8 : kind == TEXFFT_DST1 ? 12 : 10;
        const double wanted[] = {1, 1 / period, 1 / (period * period), 1};
        for (texfft_norm norm = 0; norm <= TEXFFT_NORM_NONE; norm++) {
            assert_ok(validate((texfft_plan_desc){.rank = 3,
                                                  .size = {5, 5, 1},
                                                  .skip = {[2] = true},
                                                  .kind = kind,
                                                  .norm = norm,
                                                  .flags = TEXFFT_PLAN_IN_PLACE}));
            assert_true(problem.scale == wanted[norm]);
            assert_int_equal(problem.orthogonal, norm == TEXFFT_NORM_ORTHO);
            assert_true(problem.input.real && problem.output.real);
            expect_steps(&problem.input, 25, 1, 1);
        }
    }
}

static void centring_leaves_skipped_and_halved_axes(void **state)
{
    (void)state;
    assert_ok(validate((texfft_plan_desc){.rank = 3,
                                          .size = {4, 5, 6},
                                          .skip = {true},
                                          .kind = TEXFFT_REAL_TO_COMPLEX,
                                          .input.centred = true,
                                          .output.centred = true}));
    assert_memory_equal(problem.input.centred, ((bool[]){false, true, true}), TF_AXES);
    assert_memory_equal(problem.output.centred, ((bool[]){false, true, false}), TF_AXES);
}

static void fast_sizes_are_the_least_smooth_ones(void **state)
{
    (void)state;
    for (size_t size = 1; size < 3000; size++) {
        size_t any = size;
        while (!tf_is_smooth(any, 7))
            any++;
        size_t even = any;
        while (size > 1 && (even % 2 == 1 || !tf_is_smooth(even, 7)))
            even++;
        assert_int_equal(texfft_next_fast_size(size, false), any);
        assert_int_equal(texfft_next_fast_size(size, true), even);
    }
    assert_int_equal(texfft_next_fast_size(0, true), 1);
    assert_int_equal(texfft_next_fast_size((1 << 28) - 1, true), 1 << 28);
    assert_int_equal(texfft_next_fast_size((1 << 29) - 1, false), 0);
    assert_int_equal(texfft_next_fast_size(SIZE_MAX, false), 0);
}

static void switch_stages_move_with_their_axes(void **state)
{
    (void)state;
    assert_ok(validate((texfft_plan_desc){
        .rank = 2, .size = {4, 8}, .schedule = TEXFFT_SCHEDULE_CLASSIC, .switch_stage = {2, 3}}));
    assert_memory_equal(options.switch_stage, ((int[]){0, 2, 3}), sizeof options.switch_stage);
}

static void the_header_has_the_librarys_version(void **state)
{
    (void)state;
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", TEXFFT_VERSION_MAJOR, TEXFFT_VERSION_MINOR,
             TEXFFT_VERSION_PATCH);
    assert_string_equal(texfft_version(), version);
}

/* Programs that are already built rely on these. A new field takes its place from `reserved`. */
static void descriptors_keep_their_sizes(void **state)
{
    (void)state;
    if (sizeof(size_t) != 8)
        skip();
    assert_int_equal(sizeof(texfft_limits), 80);
    assert_int_equal(sizeof(texfft_context_desc), 160);
    assert_int_equal(sizeof(texfft_layout), 120);
    assert_int_equal(sizeof(texfft_plan_desc), 576);
    assert_int_equal(sizeof(texfft_data), 24);
    assert_int_equal(sizeof(texfft_stage), 56);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_plans_name_their_field),
        cmocka_unit_test(impossible_contexts_name_their_field),
        cmocka_unit_test(zero_strides_follow_on_tightly),
        cmocka_unit_test(real_rows_are_padded_only_in_place),
        cmocka_unit_test(kernels_have_the_shape_of_the_spectrum),
        cmocka_unit_test(only_outputs_must_be_distinct),
        cmocka_unit_test(norms_count_transformed_axes),
        cmocka_unit_test(cosine_and_sine_norms_count_the_mirror_image),
        cmocka_unit_test(centring_leaves_skipped_and_halved_axes),
        cmocka_unit_test(fast_sizes_are_the_least_smooth_ones),
        cmocka_unit_test(switch_stages_move_with_their_axes),
        cmocka_unit_test(the_header_has_the_librarys_version),
        cmocka_unit_test(descriptors_keep_their_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
