/* The kernels that a GPU would get, and those that only tuning would pick, against FFTW.
 *
 * A software renderer gets small radices by default, so these tests claim to be on hardware, and
 * plant each choice in the cache. With a number as its argument, the program instead tries that
 * many random choices on random problems: a soak test for a real GPU. */
#include "support/support.h"

#include "api/validate.h"
#include "compute/record.h"
#include "compute/runner.h"
#include "verify/check.h"
#include "verify/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct bench {
    texfft_context *context;
    tf_device *device;
    verify_case test;
    tf_problem problem;
    tf_planner *planner;
} bench;

static void open_bench(bench *b)
{
    /* Its own folder, so that no other test finds these choices, and one that git ignores. */
    char folder[1024];
    const char *cache = getenv("XDG_CACHE_HOME");
    snprintf(folder, sizeof folder, "%s/planted-choices", cache ? cache : "build");
    b->context = support_attach(&(texfft_context_desc){
        .flags = TEXFFT_CONTEXT_CACHE, .cache_directory = folder, .limits = b->test.limits});
    b->test.limits = (texfft_limits){0};
    b->test.context_flags = 0;
    b->test.plan.engine = TEXFFT_ENGINE_COMPUTE;
    b->device = tf_context_device(b->context);
    /* llvmpipe gives up on a loop that waits long, so there a relay needs LP_NUM_THREADS=0. */
    b->device->groups_can_wait |= b->device->info.software;
    b->device->info.software = false;

    texfft_layout *layouts[] = {&b->test.plan.input, &b->test.plan.output, &b->test.plan.kernel};
    for (int i = 0; i < (tf_is_convolution(b->test.plan.kind) ? 3 : 2); i++)
        if (layouts[i]->storage == TEXFFT_HOST)
            layouts[i]->storage = TEXFFT_BUFFER;
    const tf_target target = tf_device_target(b->device);
    assert_ok(tf_validate_plan(&b->test.plan, &b->problem, &(tf_engine_options){0}));
    assert_ok(tf_planner_create(&b->problem, &target, &b->planner));
}

/* Checks the choice and closes the bench. The plan must describe itself with `words`. */
static void check_choice(bench *b, const tf_choice *choice, const char *words)
{
    verify_result result;
    tf_record_store(b->device, b->planner, *choice, true);
    verify_check(b->context, &b->test, &result);
    const char *description = result.description.data ? result.description.data : "";
    if (result.verdict != VERIFY_PASSED || !strstr(description, words))
        support_fail(__FILE__, __LINE__, "%s: %s%s; wanted \"%s\" in\n%s",
                     verify_case_print(&b->test).text, result.reason,
                     tf_device_check_reset(b->device) ? ", and the context is lost" : "", words,
                     description);
    tf_text_free(&result.description);
    free(b->planner);
    texfft_context_destroy(b->context);
}

static bool by_rader(const tf_pass *pass)
{
    return pass->shape.length < pass->length;
}

static bool by_bluestein(const tf_pass *pass)
{
    return pass->shape.length > pass->length;
}

static bool in_chunks(const tf_pass *pass)
{
    return pass->shape.chunks > 1;
}

static bool in_parts(const tf_pass *pass)
{
    return pass->shape.split;
}

static bool with_large_radix(const tf_pass *pass)
{
    return pass->shape.radix[0] > 16 && pass->shape.stages > 1;
}

static bool into_tiles(const tf_pass *pass)
{
    return pass->port[TF_PORT_OUTPUT].view.tile[TF_ROW] > 1;
}

static bool relayed_whole(const tf_pass *pass)
{
    return pass->relay.role == TF_RELAY_FIRST && pass->relay.blocks == 1;
}

static bool relayed_in_blocks(const tf_pass *pass)
{
    return pass->relay.role == TF_RELAY_FIRST && pass->relay.blocks > 1;
}

static bool relayed_in_turns(const tf_pass *pass)
{
    return pass->relay.role == TF_RELAY_FIRST && pass->relay.lead < pass->relay.blocks;
}

static bool sorts_lines(const tf_pass *pass)
{
    const tf_digit *digit = &pass->digit[0];
    return !digit->own && digit->weight[TF_TIME_ORDER] != digit->weight[TF_FREQUENCY_ORDER];
}

/* Runs the best candidate whose first pass has the trait. */
static void check_trait(const char *text, bool (*trait)(const tf_pass *), const char *words)
{
    bench b;
    assert_ok(verify_case_parse(&b.test, text));
    open_bench(&b);
    for (int rank = 0; rank < b.planner->outlines * TF_MOST_SHAPES; rank++) {
        const tf_choice choice = {(uint8_t)(rank / TF_MOST_SHAPES),
                                  {(uint8_t)(rank % TF_MOST_SHAPES)}};
        if (trait(&tf_planner_route(b.planner, &choice)->pass[0])) {
            check_choice(&b, &choice, words);
            return;
        }
    }
    support_fail(__FILE__, __LINE__, "no candidate for %s has %s", text, words);
}

static void primes_by_rader(void **state)
{
    (void)state;
    check_trait("inverse 37 batch=5", by_rader, "Rader in 36");
    check_trait("convolve-real 34 batch=3", by_rader, "Rader in 16");
}

static void primes_by_bluestein(void **state)
{
    (void)state;
    check_trait("r2c 3x17", by_bluestein, "(real pairs) by Bluestein");
}

static void exchanges_in_turns(void **state)
{
    (void)state;
    check_trait("900 batch=3 shared-bytes=2048", in_chunks, "turns an exchange");
    check_trait("c2r 1000 shared-bytes=2560", in_parts, "2 turns");
}

static void composite_radices(void **state)
{
    (void)state;
    check_trait("360", with_large_radix, "360 points");
}

static void tiled_scratch(void **state)
{
    (void)state;
    check_trait("r2c 256x512", into_tiles, "tiles");
}

static void relays(void **state)
{
    (void)state;
    check_trait("r2c 24x32 in=r32f out=rg32f", relayed_whole, "relayed in 1 block");
    check_trait("16x20 batch=7 in-place", relayed_in_blocks, "relayed in 7 blocks");
    check_trait("64x64 batch=800", relayed_in_turns, "relayed in 800 blocks");
}

static void rows_sorted_for_cut_columns(void **state)
{
    (void)state;
    check_trait("r2c 1056x8 shared-bytes=2048", sorts_lines, "output to output");
    check_trait("inverse 1056x5 shared-bytes=2048", sorts_lines, "output to output");
}

static size_t soak_count;
static uint64_t soak_seed;

static void random_choices(void **state)
{
    (void)state;
    for (size_t i = 0; i < soak_count; i++) {
        const verify_deck deck = {.seed = soak_seed, .most_values = (size_t)1 << (12 + i % 10)};
        bench b = {.test = verify_draw(&deck, i, TEXFFT_ENGINE_COMPUTE)};
        uint64_t seed = soak_seed << 32 | i;
        tf_choice choice = {.outline = (uint8_t)support_random(&seed)};
        for (int pass = 0; pass < TF_MOST_PASSES; pass++)
            choice.shape[pass] = (uint8_t)support_random(&seed);
        open_bench(&b);
        check_choice(&b, &choice, "");
    }
}

static void tuning_keeps_results_right(void **state)
{
    assert_ok(verify_text(*state, "4 batch=2 tune engine=compute"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primes_by_rader),
        cmocka_unit_test(primes_by_bluestein),
        cmocka_unit_test(exchanges_in_turns),
        cmocka_unit_test(composite_radices),
        cmocka_unit_test(relays),
        cmocka_unit_test(rows_sorted_for_cut_columns),
        cmocka_unit_test(tiled_scratch),
        cmocka_unit_test(tuning_keeps_results_right),
    };
    const struct CMUnitTest soak[] = {cmocka_unit_test(random_choices)};
    if (argc == 1)
        return cmocka_run_group_tests(tests, support_setup, support_teardown);
    soak_count = strtoul(argv[1], NULL, 10);
    soak_seed = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    return cmocka_run_group_tests(soak, support_setup, support_teardown);
}
