/* What a comparison on random data cannot show: that arrays stay apart, that unused input is
 * ignored, and that the tuner's choices are right and remembered. */
#include "api/validate.h"
#include "fragment/tune.h"
#include "gl/state.h"
#include "gl/trial.h"
#include "support/support.h"

#include <math.h>

enum { MOST_FLOATS = 4096 };

/* Three arrays, as a batch or along a skipped axis. The middle one must not disturb the others. */
static void check_isolation(texfft_context *context, texfft_plan_desc desc)
{
    static float input[MOST_FLOATS], clean[MOST_FLOATS], got[MOST_FLOATS];
    desc.engine = TEXFFT_ENGINE_FRAGMENT;
    texfft_plan *plan;
    assert_ok(texfft_plan_create(context, &plan, &desc));
    const size_t in = texfft_plan_describe(plan)->input_bytes / sizeof(float) / 3;
    const size_t out = texfft_plan_describe(plan)->output_bytes / sizeof(float) / 3;
    uint64_t seed = 3;
    support_fill_floats(&seed, input, 3 * in);
    const texfft_data source = texfft_host(input, sizeof input);
    assert_ok(texfft_execute(plan, source, texfft_host(clean, sizeof clean)));

    const float poisons[] = {NAN, INFINITY, 1e30F};
    for (size_t row = 0; row < sizeof poisons / sizeof *poisons; row++) {
        for (size_t at = in; at < 2 * in; at++)
            input[at] = poisons[row];
        assert_ok(texfft_execute(plan, source, texfft_host(got, sizeof got)));
        assert_memory_equal(got, clean, out * sizeof *got);
        assert_memory_not_equal(got + out, clean + out, out * sizeof *got);
        assert_memory_equal(got + 2 * out, clean + 2 * out, out * sizeof *got);
    }
    texfft_plan_destroy(plan);
}

static void one_array_cannot_spoil_another(void **state)
{
    static const texfft_kind kinds[] = {TEXFFT_FORWARD, TEXFFT_REAL_TO_COMPLEX,
                                        TEXFFT_COMPLEX_TO_REAL};
    static const size_t lengths[] = {8, 9, 17};
    for (size_t kind = 0; kind < 3; kind++) {
        for (size_t row = 0; row < 3; row++) {
            texfft_plan_desc desc = {
                .rank = 2, .size = {3, lengths[row]}, .batch = 3, .kind = kinds[kind]};
            check_isolation(*state, desc);
            desc.batch = 1;
            desc.skip[0] = true;
            check_isolation(*state, desc);
        }
    }
}

/* FFTW never reads the imaginary parts that symmetry says are zero, so they may hold anything. */
static void imaginary_parts_that_must_be_zero_are_ignored(void **state)
{
    static const size_t lengths[] = {1, 8, 9, 17};
    for (size_t row = 0; row < 4; row++) {
        const size_t length = lengths[row];
        float spectrum[32] = {(float)length, NAN};
        float got[32] = {0};
        if (length % 2 == 0)
            spectrum[length + 1] = NAN;
        texfft_plan *plan;
        assert_ok(texfft_plan_create(*state, &plan,
                                     &(texfft_plan_desc){.rank = 1,
                                                         .size = {length},
                                                         .kind = TEXFFT_COMPLEX_TO_REAL,
                                                         .engine = TEXFFT_ENGINE_FRAGMENT}));
        assert_ok(texfft_execute(plan, texfft_host(spectrum, sizeof spectrum),
                                 texfft_host(got, sizeof got)));
        for (size_t at = 0; at < length; at++)
            assert_at_most(fabsf(got[at] - 1), 1e-6);
        texfft_plan_destroy(plan);
    }
}

static tf_problem texture_problem(size_t height, size_t width)
{
    const texfft_plan_desc desc = {.rank = 2,
                                   .size = {height, width},
                                   .input.storage = TEXFFT_TEXTURE,
                                   .output.storage = TEXFFT_TEXTURE};
    tf_problem problem;
    tf_engine_options options;
    assert_ok(tf_validate_plan(&desc, &problem, &options));
    return problem;
}

static void other_choices_give_the_same_result(void **state)
{
    enum { HEIGHT = 32, WIDTH = 35, FLOATS = 2 * HEIGHT * WIDTH };
    static float wanted[FLOATS], got[FLOATS];
    const tf_fragment_choice choices[] = {
        tf_default_choice,
        {.largest_radix = 32, .most_outputs = 8, .width_log2 = 11, .write_cost = 10},
        {.largest_radix = 8, .most_outputs = 4, .width_log2 = 0, .write_cost = 2},
    };
    tf_device *device = tf_context_device(*state);
    const tf_problem problem = texture_problem(HEIGHT, WIDTH);
    tf_state host;
    tf_operands operands;
    tf_state_enter(device, TF_STATE_ALL, &host);
    for (size_t row = 0; row < TF_COUNT(choices); row++) {
        tf_fragment_plan *plan;
        assert_ok(tf_trial_create(device, &problem, &operands));
        assert_ok(tf_fragment_plan_create(&plan, device, &problem, &choices[row]));
        tf_fragment_plan_run(plan, operands, 0, plan->schedule.count);
        glBindTexture(GL_TEXTURE_2D, operands.output);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_FLOAT, row == 0 ? wanted : got);
        if (row > 0)
            assert_at_most(support_error_floats(got, wanted, FLOATS), 5e-7);
        tf_fragment_plan_destroy(plan);
        tf_trial_destroy(&device->gl, &problem, &operands);
    }
    tf_state_leave(&host);
}

static void a_choice_is_remembered_unless_it_is_unusable(void **state)
{
    (void)state;
    texfft_context *context = support_attach(&(texfft_context_desc){.flags = TEXFFT_CONTEXT_CACHE});
    tf_device *device = tf_context_device(context);
    const tf_problem problem = texture_problem(2, 4);
    tf_state host;
    tf_state_enter(device, TF_STATE_ALL, &host);

    tf_fragment_choice choice = {.most_outputs = 99};
    tf_choice_store(device, tf_choice_record, &problem, &choice, sizeof choice);
    assert_ok(tf_fragment_choose(device, &problem, false, &choice));
    assert_memory_equal(&choice, &tf_default_choice, sizeof choice);

    tf_fragment_choice stored;
    assert_ok(tf_fragment_choose(device, &problem, true, &choice));
    assert_true(tf_choice_load(device, tf_choice_record, &problem, &stored, sizeof stored));
    assert_memory_equal(&stored, &choice, sizeof choice);

    stored.width_log2 = 1;
    tf_choice_store(device, tf_choice_record, &problem, &stored, sizeof stored);
    assert_ok(tf_fragment_choose(device, &problem, false, &choice));
    assert_int_equal(choice.width_log2, 1);

    tf_state_leave(&host);
    texfft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_array_cannot_spoil_another),
        cmocka_unit_test(imaginary_parts_that_must_be_zero_are_ignored),
        cmocka_unit_test(other_choices_give_the_same_result),
        cmocka_unit_test(a_choice_is_remembered_unless_it_is_unusable),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
