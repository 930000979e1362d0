/* Each allocation fails in turn, and the context is lost: a status, no leak, no crash. */
#include "api/sample.h"
#include "api/spy.h"
#include "math/integer.h"

#include <string.h>

static sample samples[SAMPLE_KINDS];

static void clear_errors(void)
{
    while (glGetError() != GL_NO_ERROR)
        continue;
}

/* Runs `attempt` with its first allocation failing, then its second, until it makes no more. It may
 * succeed all the same, since some allocations only save time or space. */
static void fail_each(texfft_status (*attempt)(sample *s), sample *s)
{
    const long alive = spy_census() - spy.fences;
    const long blocks = spy.blocks;
    long refusals = 0;
    for (long victim = 1;; victim++) {
        spy.allocations = 0;
        spy.failing = victim;
        const texfft_status status = attempt(s);
        spy.failing = 0;
        clear_errors();
        if (status != TEXFFT_OK && status != TEXFFT_ERROR_OUT_OF_MEMORY)
            support_fail(__FILE__, __LINE__, "%s, allocation %ld: status %d, %s", s->kind->name,
                         victim, status, texfft_last_error());
        if (spy.blocks != blocks)
            support_fail(__FILE__, __LINE__, "%s, allocation %ld: a leak", s->kind->name, victim);
        refusals += status != TEXFFT_OK;
        if (spy.allocations < victim) {
            assert_ok(status);
            break;
        }
    }
    assert_true(refusals > 0);
    assert_int_equal(spy_census() - spy.fences, alive);
}

static texfft_status plan_and_execute(sample *s)
{
    texfft_plan *plan = NULL;
    texfft_status status = texfft_plan_create(s->context, &plan, &s->kind->desc);
    assert_true((status == TEXFFT_OK) == (plan != NULL));
    if (status == TEXFFT_OK)
        status = sample_execute(s, plan);
    const long victim = spy.failing;
    spy.failing = 0; /* The check allocates too. */
    if (status == TEXFFT_OK)
        assert_at_most(sample_take_error(s), 5e-6);
    spy.failing = victim;
    texfft_plan_destroy(plan);
    return status;
}

/* The samples' own plans keep the programs alive, so that no attempt has to compile. */
static void planning_and_executing_survive_each_failure(void **state)
{
    const size_t count = sample_open_all(*state, samples);
    for (sample *s = samples; s < samples + count; s++) {
        fail_each(plan_and_execute, s);
        sample_check(s, s->plan);
    }
    sample_close_all(samples, count);
}

static texfft_status plan_only(sample *s)
{
    texfft_plan *plan = NULL;
    const texfft_status status = texfft_plan_create(s->context, &plan, &s->kind->desc);
    texfft_plan_destroy(plan);
    return status;
}

static void split_plans_survive_each_failure(void **state)
{
    (void)state;
    const sample_kind kinds[] = {
        {"long prime", {.rank = 1, .size = {1031}}},
        {"real volume", {.rank = 3, .size = {6, 20, 34}, .kind = TEXFFT_COMPLEX_TO_REAL}},
    };
    texfft_context *small = support_attach(&(texfft_context_desc){
        .limits = {.texture_side = 64, .storage_block_bytes = 4096, .shared_bytes = 2048}});
    for (size_t i = 0; i < 2 * TF_COUNT(kinds); i++) {
        sample_kind kind = kinds[i / 2];
        kind.desc.engine = i % 2 && texfft_context_device(small)->compute ? TEXFFT_ENGINE_COMPUTE
                                                                          : TEXFFT_ENGINE_FRAGMENT;
        samples[0] = (sample){.kind = &kind, .context = small};
        assert_ok(texfft_plan_create(small, &samples[0].plan, &kind.desc));
        fail_each(plan_only, &samples[0]);
        texfft_plan_destroy(samples[0].plan);
    }
    texfft_context_destroy(small);
}

static void tuning_survives_each_failure(void **state)
{
    const sample_kind kinds[] = {
        {"tuned fragment",
         {.rank = 1, .size = {2}, .engine = TEXFFT_ENGINE_FRAGMENT, .flags = TEXFFT_PLAN_TUNE}},
        {"balanced", {.rank = 1, .size = {2}, .schedule = TEXFFT_SCHEDULE_BALANCED}},
        {"tuned compute",
         {.rank = 1, .size = {2}, .engine = TEXFFT_ENGINE_COMPUTE, .flags = TEXFFT_PLAN_TUNE}},
    };
    spy.hurried = true;
    for (size_t i = 0; i < TF_COUNT(kinds) - !texfft_context_device(*state)->compute; i++) {
        samples[0] = (sample){.kind = &kinds[i], .context = *state};
        assert_ok(texfft_plan_create(*state, &samples[0].plan, &kinds[i].desc));
        fail_each(plan_only, &samples[0]);
        texfft_plan_destroy(samples[0].plan);
    }
    spy.hurried = false;
}

static texfft_status plan_in_a_new_context(sample *s)
{
    texfft_context *context = NULL;
    texfft_plan *plan = NULL;
    void *memory = NULL;
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_CACHE};
    texfft_status status = texfft_context_create(&context, &desc);
    if (status == TEXFFT_OK)
        status = texfft_host_alloc(context, &memory, 64);
    if (status == TEXFFT_OK)
        status = texfft_plan_create(context, &plan, &s->kind->desc);
    texfft_context_destroy(context);
    return status;
}

static void contexts_and_compiling_survive_each_failure(void **state)
{
    const size_t count = sample_open_all(*state, samples);
    for (sample *s = samples; s < samples + count; s++)
        if (strstr(s->kind->name, "host"))
            fail_each(plan_in_a_new_context, s);
    sample_close_all(samples, count);
}

static void data_beyond_any_memory_is_a_status(void **state)
{
    texfft_plan *plan = NULL;
    void *memory = NULL;
    const texfft_plan_desc desc = {.rank = 3, .size = {65536, 65536, 65536}};
    assert_refused(texfft_plan_create(*state, &plan, &desc), TEXFFT_ERROR_OUT_OF_MEMORY, "memory");
    const texfft_plan_desc sparse = {
        .rank = 1, .size = {1 << 28}, .input = {TEXFFT_BUFFER, .stride = {1 << 30}}};
    assert_refused(texfft_plan_create(*state, &plan, &sparse), TEXFFT_ERROR_UNSUPPORTED, "stride");
    assert_refused(texfft_host_alloc(*state, &memory, SIZE_MAX), TEXFFT_ERROR_OUT_OF_MEMORY,
                   "memory");
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void a_lost_context_is_a_status(void **state)
{
    if (!tf_context_device(*state)->driver.reports_resets)
        skip();
    const long blocks = spy.blocks;
    texfft_context *context = support_attach(NULL);
    const size_t count = sample_open_all(context, samples);
    spy.lost = true;
    for (sample *s = samples; s < samples + count; s++) {
        texfft_plan *plan = NULL;
        assert_refused(sample_execute(s, s->plan), TEXFFT_ERROR_CONTEXT_LOST, "reset");
        assert_refused(texfft_wait(s->plan), TEXFFT_ERROR_CONTEXT_LOST, "reset");
        assert_refused(texfft_plan_create(context, &plan, &s->kind->desc),
                       TEXFFT_ERROR_CONTEXT_LOST, "reset");
    }
    sample_close_all(samples, count);
    texfft_context_destroy(context);
    spy.lost = false;
    assert_int_equal(spy.blocks, blocks);
}

static void executing_on_the_gpu_only_queues_work(void **state)
{
    const size_t count = sample_open_all(*state, samples);
    for (sample *s = samples; s < samples + count; s++) {
        spy.allocations = spy.error_reads = spy.finishes = 0;
        assert_ok(sample_execute(s, s->plan));
        assert_int_equal(spy.error_reads + spy.finishes, 0);
        if (s->input_data.storage != TEXFFT_HOST)
            assert_int_equal(spy.allocations, 0);
    }
    sample_close_all(samples, count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(executing_on_the_gpu_only_queues_work),
        cmocka_unit_test(planning_and_executing_survive_each_failure),
        cmocka_unit_test(split_plans_survive_each_failure),
        cmocka_unit_test(tuning_survives_each_failure),
        cmocka_unit_test(contexts_and_compiling_survive_each_failure),
        cmocka_unit_test(data_beyond_any_memory_is_a_status),
        cmocka_unit_test(a_lost_context_is_a_status),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
