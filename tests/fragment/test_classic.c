/* The radix-2 schedule stage by stage, beside the textbook algorithm on the CPU. */
#include "gl/storage.h"
#include "support/support.h"

#include <complex.h>
#include <math.h>

enum { X_STAGES = 4, Y_STAGES = 3, WIDTH = 1 << X_STAGES, HEIGHT = 1 << Y_STAGES };
enum { LANES = 2, VALUES = HEIGHT * WIDTH * LANES, FLOATS = 2 * VALUES };

static texfft_plan_desc classic_desc(texfft_kind kind, int switch_y, int switch_x)
{
    const texfft_layout layout = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RGBA32F};
    return (texfft_plan_desc){.rank = 2,
                              .size = {HEIGHT, WIDTH},
                              .batch = LANES,
                              .kind = kind,
                              .norm = TEXFFT_NORM_NONE,
                              .input = layout,
                              .output = layout,
                              .schedule = TEXFFT_SCHEDULE_CLASSIC,
                              .switch_stage = {switch_y, switch_x}};
}

/* One stage along the axis of `length` values that lie `stride` apart. */
static void cpu_stage(double complex *values, int length, int stride, int stage, double sign)
{
    double complex before[VALUES];
    for (int at = 0; at < VALUES; at++) {
        const int index = at / stride % length;
        int reversed = 0;
        for (int bit = 1; bit < length; bit *= 2)
            reversed = 2 * reversed + (index / bit) % 2;
        before[at] = values[stage == 0 ? at + (reversed - index) * stride : at];
    }
    const int span = 1 << stage;
    for (int at = 0; at < VALUES; at++) {
        const int position = at / stride % (2 * span);
        if (position >= span)
            continue;
        const int partner = at + span * stride;
        const double complex turned = before[partner] * cexp(sign * I * M_PI * position / span);
        values[at] = before[at] + turned;
        values[partner] = before[at] - turned;
    }
}

static void follow_stages(texfft_context *context, const texfft_plan_desc *desc)
{
    uint64_t seed = 7;
    float texels[FLOATS];
    double complex wanted[VALUES];
    support_fill_floats(&seed, texels, FLOATS);
    for (size_t at = 0; at < VALUES; at++)
        wanted[at] = texels[2 * at] + I * texels[2 * at + 1];
    GLuint input;
    texfft_plan *plan;
    assert_ok(tf_texture_create(tf_context_device(context), TEXFFT_RGBA32F, WIDTH, HEIGHT, texels,
                                &input));
    assert_ok(texfft_plan_create(context, &plan, desc));
    assert_int_equal(texfft_plan_describe(plan)->passes, X_STAGES + Y_STAGES);

    for (int stage = 0; stage < X_STAGES + Y_STAGES; stage++) {
        const bool along_x = stage < X_STAGES;
        const int index = along_x ? stage : stage - X_STAGES;
        cpu_stage(wanted, along_x ? WIDTH : HEIGHT, along_x ? LANES : LANES * WIDTH, index,
                  desc->kind == TEXFFT_INVERSE ? 1 : -1);

        texfft_stage got;
        assert_ok(texfft_execute_until(plan, texfft_texture(input), stage, &got));
        assert_int_equal(got.count, X_STAGES + Y_STAGES);
        assert_int_equal(got.axis, along_x);
        assert_int_equal(got.index, index);
        assert_int_equal(got.interpolated, index >= desc->switch_stage[along_x]);
        glBindTexture(GL_TEXTURE_2D, got.texture);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
        assert_at_most(support_error(texels, (const double *)wanted, FLOATS),
                       got.axis == 1 && !got.interpolated ? 5e-7 : 5e-6);

        GLint rows = 0;
        glBindTexture(GL_TEXTURE_2D, got.lookup_texture);
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &rows);
        assert_int_equal(rows, along_x ? X_STAGES : Y_STAGES);
    }
    texfft_stage beyond;
    assert_refused(texfft_execute_until(plan, texfft_texture(input), X_STAGES + Y_STAGES, &beyond),
                   TEXFFT_ERROR_INVALID, "stage is 7");
    assert_refused(texfft_execute_until(plan, texfft_texture(input), -1, &beyond),
                   TEXFFT_ERROR_INVALID, "stage is -1");
    texfft_plan_destroy(plan);
    glDeleteTextures(1, &input);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void every_stage_is_the_textbook_one(void **state)
{
    for (int switch_x = 0; switch_x <= X_STAGES; switch_x++) {
        for (int switch_y = 0; switch_y <= Y_STAGES; switch_y++) {
            const texfft_kind kind = (switch_x + switch_y) % 2 ? TEXFFT_INVERSE : TEXFFT_FORWARD;
            const texfft_plan_desc desc = classic_desc(kind, switch_y, switch_x);
            follow_stages(*state, &desc);
        }
    }
}

static void a_mixed_radix_plan_has_no_stages_to_show(void **state)
{
    texfft_plan_desc desc = classic_desc(TEXFFT_FORWARD, 0, 0);
    desc.schedule = TEXFFT_SCHEDULE_FAST;
    desc.engine = TEXFFT_ENGINE_FRAGMENT;
    GLuint input;
    texfft_plan *plan;
    texfft_stage stage;
    assert_ok(
        tf_texture_create(tf_context_device(*state), TEXFFT_RGBA32F, WIDTH, HEIGHT, NULL, &input));
    assert_ok(texfft_plan_create(*state, &plan, &desc));
    assert_refused(texfft_execute_until(plan, texfft_texture(input), 0, &stage),
                   TEXFFT_ERROR_UNSUPPORTED, "radix-2 schedule");
    texfft_plan_destroy(plan);
    glDeleteTextures(1, &input);
}

/* Stands in for a device on which interpolated stages cost nothing but give wrong results. */
static int interpolated_draws;

static void GLAPIENTRY clear_instead(GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    (void)mode, (void)first, (void)count, (void)instances;
    glClear(GL_COLOR_BUFFER_BIT);
    interpolated_draws++;
}

static void balancing_rejects_fast_but_wrong_stages(void **state)
{
    texfft_plan_desc desc = classic_desc(TEXFFT_FORWARD, 0, 0);
    desc.schedule = TEXFFT_SCHEDULE_BALANCED;
    texfft_plan *plan;
    tf_gl *gl = &tf_context_device(*state)->gl;
    const tf_gl real = *gl;
    gl->DrawArraysInstanced = clear_instead;
    const texfft_status status = texfft_plan_create(*state, &plan, &desc);
    *gl = real;
    assert_ok(status);
    assert_true(interpolated_draws > 0);
    assert_int_equal(texfft_plan_describe(plan)->switch_stage[0], Y_STAGES);
    assert_int_equal(texfft_plan_describe(plan)->switch_stage[1], X_STAGES);
    texfft_plan_destroy(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_is_the_textbook_one),
        cmocka_unit_test(a_mixed_radix_plan_has_no_stages_to_show),
        cmocka_unit_test(balancing_rejects_fast_but_wrong_stages),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
