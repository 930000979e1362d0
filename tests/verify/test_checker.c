/* The checker must be able to fail. The linker sends its calls of texfft_execute here, where each
 * test does one kind of damage to a plan that is otherwise right. */
#include "support/support.h"
#include "verify/check.h"

#include <string.h>

texfft_status real_execute(texfft_plan *plan, texfft_data input,
                           texfft_data output) __asm__("__real_texfft_execute");
texfft_status damaging_execute(texfft_plan *plan, texfft_data input,
                               texfft_data output) __asm__("__wrap_texfft_execute");

static void (*damage)(texfft_data input, texfft_data output);
static int calls, calls_before_damage;
static bool do_nothing, out_of_memory;

texfft_status damaging_execute(texfft_plan *plan, texfft_data input, texfft_data output)
{
    if (out_of_memory)
        return TF_OUT_OF_MEMORY();
    const bool due = calls++ >= calls_before_damage;
    if (do_nothing && due)
        return TEXFFT_OK;
    const texfft_status status = real_execute(plan, input, output);
    if (damage && due)
        damage(input, output);
    return status;
}

/* The case passes as it is, and fails with `words` in its reason once it is damaged. */
static verify_result expect_caught(void **state, const char *text,
                                   void (*how)(texfft_data, texfft_data), int after,
                                   const char *words)
{
    verify_case test;
    assert_ok(verify_case_parse(&test, text));
    test.plan.engine = TEXFFT_ENGINE_FRAGMENT;
    damage = NULL;
    do_nothing = false;
    assert_ok(verify_one(*state, &test));

    damage = how;
    do_nothing = !how;
    calls = 0;
    calls_before_damage = after;
    verify_result result;
    verify_check(*state, &test, &result);
    tf_text_free(&result.description);
    assert_int_equal(result.verdict, VERIFY_FAILED);
    if (!strstr(result.reason, words))
        support_fail(__FILE__, __LINE__, "'%s' does not mention '%s'", result.reason, words);
    return result;
}

static void nudge_one_value(texfft_data input, texfft_data output)
{
    (void)input;
    ((float *)output.pointer)[5] += 3e-5F;
}

static void write_before(texfft_data input, texfft_data output)
{
    (void)input;
    ((float *)output.pointer)[-1] = 0;
}

static void write_after(texfft_data input, texfft_data output)
{
    (void)input;
    ((float *)output.pointer)[output.bytes / sizeof(float)] = 0;
}

static void write_second_value(texfft_data input, texfft_data output)
{
    (void)input;
    ((float *)output.pointer)[2] = 0;
}

static void write_input(texfft_data input, texfft_data output)
{
    (void)output;
    ((float *)input.pointer)[3] = 2;
}

static void use_input_gap(texfft_data input, texfft_data output)
{
    ((float *)output.pointer)[0] += 0 * ((float *)input.pointer)[2];
}

static void write_buffer_start(texfft_data input, texfft_data output)
{
    (void)input;
    glBindBuffer(GL_COPY_WRITE_BUFFER, output.name);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, sizeof(float), &(float){0});
}

static void write_alpha(texfft_data input, texfft_data output)
{
    (void)input;
    float texels[4 * 32];
    glBindTexture(GL_TEXTURE_2D, output.name);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
    texels[3] = 1;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, texels);
}

static void write_level_0(texfft_data input, texfft_data output)
{
    (void)input;
    glBindTexture(GL_TEXTURE_2D_ARRAY, output.name);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 4, 3, 2, 1, 1, 1, GL_RG, GL_FLOAT, (float[2]){0});
}

static void write_first_texel(texfft_data input, texfft_data output)
{
    (void)input;
    glBindTexture(GL_TEXTURE_2D, output.name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RG, GL_FLOAT, (float[2]){0.5F, 0.5F});
}

static void raise_gl_error(texfft_data input, texfft_data output)
{
    (void)input, (void)output;
    glEnable(0);
}

static void conjugate(texfft_data input, texfft_data output)
{
    (void)input;
    for (size_t i = 1; i < output.bytes / sizeof(float); i += 2)
        ((float *)output.pointer)[i] *= -1;
}

static void add_constant(texfft_data input, texfft_data output)
{
    (void)input;
    for (size_t i = 0; i < output.bytes / sizeof(float); i++)
        ((float *)output.pointer)[i] += 1e-3F;
}

static void wrong_values_are_caught(void **state)
{
    expect_caught(state, "8", nudge_one_value, 0, "value [0][0][2] (imaginary part)");
    expect_caught(state, "8", NULL, 0, "run 1 is nan");
    expect_caught(state, "8", NULL, 1, "run 2 is nan");
    expect_caught(state, "8 norm=ortho out=rg8", write_first_texel, 0, "value [0][0][0]");
    expect_caught(state, "8 in=srgb8_alpha8", add_constant, 0, "sRGB code 0 is read as 0.001");
    expect_caught(state, "8 in=srgb8_alpha8", nudge_one_value, 1, "run 1");
    expect_caught(state, "8 in-place", NULL, 0, "above");
    expect_caught(state, "8 in.stride=2", use_input_gap, 0, "nan");
}

static void stray_writes_are_caught(void **state)
{
    expect_caught(state, "8", write_before, 0, "guard beside the output changed: number -1 ");
    expect_caught(state, "8", write_after, 0, "guard beside the output changed: number 16 ");
    expect_caught(state, "8 out.stride=2", write_second_value, 0, "guard");
    expect_caught(state, "8 out=buffer out.offset=1", write_buffer_start, 0, "guard");
    expect_caught(state, "8 out=rgba32f", write_alpha, 0, "channel 3 of texel (0, 0)");
    expect_caught(state, "8 out=texture:array out.level=1", write_level_0, 0,
                  "(4, 3) in layer 2 of level 0");
    expect_caught(state, "8 out=rg8 out.origin=1,0", write_first_texel, 0, "guard");
    expect_caught(state, "8 atlas in=texture out=texture out.origin=8,0", write_first_texel, 0,
                  "texel (0, 0)");
    expect_caught(state, "8", write_input, 0, "the input changed: number 3 ");
    expect_caught(state, "8", raise_gl_error, 0, "OpenGL error 0x0500");
}

/* The damage starts after the two runs against FFTW, so only the laws can see it. */
static void each_law_can_fail(void **state)
{
    const verify_result mirrored = expect_caught(state, "8 laws", conjugate, 2, "impulse");
    assert_true(mirrored.error[VERIFY_SHIFT] > 0.1 && mirrored.error[VERIFY_ROUND_TRIP] > 0.1);
    assert_at_most(mirrored.error[VERIFY_LINEARITY], mirrored.bound[VERIFY_LINEARITY]);

    const verify_result biased = expect_caught(state, "8 laws", add_constant, 2, "impulse");
    for (int law = VERIFY_IMPULSE; law < VERIFY_MEASURES; law++)
        assert_true(biased.error[law] > biased.bound[law]);
}

static void only_a_lack_is_skipped(void **state)
{
    assert_refused(verify_text(*state, "8 engine=compute gl=33"), TEXFFT_ERROR_UNSUPPORTED,
                   "no compute shaders");
    assert_refused(verify_text(*state, "8 out.extent=9"), TEXFFT_ERROR_DRIVER, "extent");
    out_of_memory = true;
    assert_refused(verify_text(*state, "8 engine=fragment"), TEXFFT_ERROR_DRIVER, "memory ran out");
    out_of_memory = false;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_values_are_caught),
        cmocka_unit_test(stray_writes_are_caught),
        cmocka_unit_test(each_law_can_fail),
        cmocka_unit_test(only_a_lack_is_skipped),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
