/* The fit finds a made-up GPU again, sampling counts what it times, and plans use what is saved. */
#include "support/support.h"

#include "api/validate.h"
#include "calibrate/sample.h"
#include "compute/choose.h"
#include "compute/plan/radices.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static calibrate_sample samples[400];

/* The times that `gpu` would give for the best shapes of a problem. */
static size_t imagine(const tf_gpu *gpu, texfft_plan_desc desc, size_t count)
{
    static tf_choice choice;
    static tf_passes passes;
    const tf_target target = {{46, 32768, INT32_MAX, 49152, 1024, 65535, {0}},
                              32,
                              TF_LARGEST_RADIX,
                              false,
                              tf_default_gpu};
    tf_problem problem;
    int found = 0;
    assert_ok(tf_validate_plan(&desc, &problem, &(tf_engine_options){0}));
    assert_ok(tf_rank_choices(&problem, &target, &choice, 1, &found));
    assert_true(tf_choice_passes(&problem, &target, &choice, &passes));
    const tf_setting setting = tf_setting_of(&problem, &target, &passes);
    for (tf_pass *pass = passes.pass; pass < passes.pass + passes.count; pass++) {
        tf_rated_shape shapes[6];
        const size_t first = count;
        for (int i = tf_rank_shapes(pass, &setting, shapes, 6) - 1; i >= 0; i--) {
            calibrate_sample *sample = &samples[count++];
            tf_phases phases;
            pass->shape = shapes[i].shape;
            tf_find_phases(pass, &phases);
            tf_count_traffic(pass, &phases, 32, &sample->work);
            tf_count_instructions(pass, &phases, 32, &sample->work);
            sample->us = tf_pass_time(&sample->work, gpu, sample->work.swept,
                                      tf_memory_time(&sample->work, gpu, sample->work.swept));
            sample->pass = first;
        }
    }
    return count;
}

static void a_small_card_is_found_from_its_times(void **state)
{
    (void)state;
    tf_gpu card = tf_default_gpu;
    card.processors = 24;
    card.memory_rate = 0.3e6;
    card.cache_bytes = 4e6;
    card.dispatch_time = 9;
    size_t count = 0;
    for (size_t side = 64; side <= 4096; side += side / 2)
        count =
            imagine(&card, (texfft_plan_desc){.rank = 2, .size = {side, side + side / 4}}, count);
    const calibrate_samples all = {samples, count};
    const tf_gpu fitted = calibrate_fit(tf_default_gpu, all, false);
    assert_at_most(3, calibrate_judge(&tf_default_gpu, all).error);
    assert_at_most(calibrate_judge(&fitted, all).error, 1.06);
    assert_at_most(fabs(log(fitted.memory_rate / card.memory_rate)), 0.15);
    assert_at_most(fabs(log(fitted.dispatch_time / card.dispatch_time)), 0.15);
}

static void sampling_times_each_pass_in_several_shapes(void **state)
{
    tf_device *device = tf_context_device(*state);
    const tf_target target = tf_device_target(device);
    size_t count = 0;
    assert_ok(calibrate_sample_problem(device, &target, 15, 64, samples, &count));
    assert_in_range(count, 1, CALIBRATE_MOST_SAMPLES);
    for (size_t i = 0; i < count; i++)
        assert_true(samples[i].us > 0 && samples[i].work.port[TF_INPUT_PORT].bytes > 0);
}

static void saved_properties_reach_the_planner(void **state)
{
    char folder[1024];
    const char *cache = getenv("XDG_CACHE_HOME");
    snprintf(folder, sizeof folder, "%s/calibrated", cache ? cache : "build");
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_CACHE, .cache_directory = folder};
    tf_gpu card = tf_default_gpu;
    card.processors = 7;
    texfft_context *saver = support_attach(&desc), *later = support_attach(&desc);
    tf_store_gpu(tf_context_device(saver), &card);
    assert_int_equal(tf_device_target(tf_context_device(later)).gpu.processors, 7);
    assert_int_equal(tf_device_target(tf_context_device(*state)).gpu.processors,
                     tf_default_gpu.processors);
    texfft_context_destroy(later);
    texfft_context_destroy(saver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_card_is_found_from_its_times),
        cmocka_unit_test(sampling_times_each_pass_in_several_shapes),
        cmocka_unit_test(saved_properties_reach_the_planner),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
