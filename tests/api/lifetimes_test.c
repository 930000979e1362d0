/* Nothing outlives its plan or its context. */
#include "api/sample.h"
#include "api/spy.h"

static sample samples[SAMPLE_KINDS];

static void the_census_sees_a_leak(void **state)
{
    const long before = spy_census();
    void *memory = NULL;
    assert_ok(texfft_host_alloc(*state, &memory, 8));
    assert_int_equal(spy_census(), before + 2);
    texfft_host_free(*state, memory);
    assert_int_equal(spy_census(), before);
}

static void ten_thousand_plans_leave_nothing(void **state)
{
    (void)state;
    const long at_first = spy_census();
    texfft_context *context = support_attach(NULL);
    const size_t count = sample_open_all(context, samples);
    /* A name that planning reserved becomes an object when it is first used. */
    for (sample *s = samples; s < samples + count; s++)
        sample_check(s, s->plan);
    const long with_samples = spy_census() - spy.fences;
    for (size_t i = 0, next = 0; i < 10000; i++, next = next + 1 < count ? next + 1 : 0) {
        /* A convolution takes longest to plan, so it mostly gives way to its neighbour. */
        const bool checked = i % 101 == 0;
        sample *s = &samples[next];
        s -= !checked && s->kind->desc.kind == TEXFFT_COMPLEX_CONVOLUTION;
        texfft_plan *plan = NULL;
        assert_ok(texfft_plan_create(context, &plan, &s->kind->desc));
        if (checked) {
            sample_check(s, plan);
            assert_in_range(texfft_poll(plan), TEXFFT_OK, TEXFFT_PENDING);
        }
        texfft_plan_destroy(plan);
    }
    /* The staging ring keeps a fence for each of its four slots. */
    assert_in_range(spy.fences, 0, 4);
    assert_int_equal(spy_census() - spy.fences, with_samples);
    /* Mesa keeps a program that directly followed a compute one, until the next of those is used.
     */
    sample_check(&samples[count - 1], samples[count - 1].plan);
    sample_close_all(samples, count);
    texfft_context_destroy(context);
    assert_int_equal(spy_census(), at_first);
}

static void a_context_takes_its_plans_and_memory_with_it(void **state)
{
    (void)state;
    const long before = spy_census();
    texfft_context *context = support_attach(NULL);
    void *memory = NULL;
    assert_ok(texfft_host_alloc(context, &memory, 100));
    const size_t count = sample_open_all(context, samples);
    sample *last = &samples[count - 1];
    assert_ok(texfft_convolve(last->plan, last->input_data, last->kernel_data, last->output_data));
    texfft_context_destroy(context);
    for (size_t i = 0; i < count; i++)
        samples[i].plan = NULL;
    sample_close_all(samples, count);
    assert_int_equal(spy_census(), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_census_sees_a_leak),
        cmocka_unit_test(ten_thousand_plans_leave_nothing),
        cmocka_unit_test(a_context_takes_its_plans_and_memory_with_it),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
