/* The kernels that a GPU would get, and those that only tuning would pick, against FFTW.
 *
 * A software renderer gets small radices by default, so these tests claim to be on hardware, and
 * plant each choice in the cache. With a number as its argument, the program instead tries that
 * many random choices on random problems: a soak test for a real GPU. */
#include "support/support.h"

#include "api/validate.h"
#include "base/text.h"
#include "compute/choose.h"
#include "verify/check.h"
#include "verify/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CANDIDATES = 24 };

static struct {
    texfft_context *context;
    tf_device *device;
    verify_case test;
    tf_problem problem;
    tf_target target;
    int count;
    tf_choice ranked[CANDIDATES], choice;
    tf_passes passes;
} bench;

static void open_bench(void)
{
    /* Its own folder, so that no other test finds these choices, and one that git ignores. */
    char folder[1024];
    const char *cache = getenv("XDG_CACHE_HOME");
    snprintf(folder, sizeof folder, "%s/planted-choices", cache ? cache : "build");
    verify_case *test = &bench.test;
    bench.context = support_attach(&(texfft_context_desc){
        .flags = TEXFFT_CONTEXT_CACHE, .cache_directory = folder, .limits = test->limits});
    test->limits = (texfft_limits){0};
    test->context_flags = 0;
    test->plan.engine = TEXFFT_ENGINE_COMPUTE;
    bench.device = tf_context_device(bench.context);
    bench.device->info.software = false;

    texfft_layout *layouts[] = {&test->plan.input, &test->plan.output, &test->plan.kernel};
    for (int i = 0; i < (tf_is_convolution(test->plan.kind) ? 3 : 2); i++)
        if (layouts[i]->storage == TEXFFT_HOST)
            layouts[i]->storage = TEXFFT_BUFFER;
    bench.target = tf_device_target(bench.device);
    assert_ok(tf_validate_plan(&test->plan, &bench.problem, &(tf_engine_options){0}));
    assert_ok(
        tf_rank_choices(&bench.problem, &bench.target, bench.ranked, CANDIDATES, &bench.count));
}

/* Gives each pass any of the planner's shapes, in any turns that fit. */
static void draw_shapes(uint64_t *seed)
{
    const tf_setting setting = tf_setting_of(&bench.problem, &bench.target, &bench.passes);
    for (int i = 0; i < bench.passes.count; i++) {
        tf_pass *pass = &bench.passes.pass[i];
        tf_rated_shape shapes[CANDIDATES];
        const int count = tf_rank_shapes(pass, &setting, shapes, CANDIDATES);
        bench.choice.shape[i] = pass->shape =
            shapes[support_random_below(seed, (size_t)count)].shape;
        pass->shape.turns = 1 << support_random_below(seed, 4);
        pass->shape.shared_bytes = (int)bench.target.limits.shared_bytes;
        for (int end = 0; end < 2; end++)
            pass->shape.transposes[end] = support_random_below(seed, 4) == 0;
        if (tf_shape_is_sound(pass, &bench.target))
            bench.choice.shape[i] = pass->shape;
        pass->shape = bench.choice.shape[i];
    }
}

/* Any of the planner's outlines. */
static void draw_choice(uint64_t *seed)
{
    bench.choice = bench.ranked[support_random_below(seed, (size_t)bench.count)];
    assert_true(tf_choice_passes(&bench.problem, &bench.target, &bench.choice, &bench.passes));
    draw_shapes(seed);
}

/* Checks the choice and closes the bench. The plan must describe itself with `words`. */
static void check_choice(const char *words)
{
    verify_result result;
    tf_store_choice(bench.device, &bench.problem, &bench.target, &bench.choice, true);
    verify_check(bench.context, &bench.test, &result);
    const char *description = result.description.data ? result.description.data : "";
    if (result.verdict == VERIFY_FAILED || !strstr(description, words))
        support_fail(__FILE__, __LINE__, "%s: %s%s; wanted \"%s\" in\n%s",
                     verify_case_print(&bench.test).text, result.reason,
                     tf_device_check_reset(bench.device) ? ", and the context is lost" : "", words,
                     description);
    tf_text_free(&result.description);
    texfft_context_destroy(bench.context);
}

/* Runs the first choice drawn whose description has the words, and which is quick to compile. */
static void check_kind(const char *text, const char *words)
{
    enum { MOST_VALUES = 32, MOST_PASSES = 3 };
    assert_ok(verify_case_parse(&bench.test, text));
    open_bench();
    uint64_t seed = 1;
    for (int draw = 0; draw < 3000; draw++) {
        draw_choice(&seed);
        tf_text description = {0};
        size_t values = 0;
        for (int i = 0; i < bench.passes.count; i++) {
            tf_phases phases;
            tf_find_phases(&bench.passes.pass[i], &phases);
            values += tf_thread_values(&bench.passes.pass[i], &phases);
            tf_pass_describe(&bench.passes.pass[i], &description);
        }
        const bool found = description.data && strstr(description.data, words);
        tf_text_free(&description);
        if (found && values <= MOST_VALUES && bench.passes.count <= MOST_PASSES) {
            check_choice(words);
            return;
        }
    }
    support_fail(__FILE__, __LINE__, "no candidate for %s has \"%s\"", text, words);
}

static void primes_by_rader(void **state)
{
    (void)state;
    check_kind("inverse 37 batch=5", "37 by Rader");
    check_kind("convolve-real 34 batch=3", "17 by Rader");
    check_kind("201 batch=3", "67 by Rader in 11x6, then 3");
    check_kind("inverse 201 batch=3", ", then 3");
}

static void primes_by_bluestein(void **state)
{
    (void)state;
    check_kind("r2c 3x17", "(real pairs) = 17 by Bluestein");
    check_kind("c2r 68 batch=2", ", then 2");
}

static void primes_in_registers(void **state)
{
    (void)state;
    check_kind("19 batch=9", "19 = 19;");
    check_kind("29 batch=2", "29 = 29;");
}

static void exchanges_in_turns(void **state)
{
    (void)state;
    check_kind("900 batch=3", "in 4 turns");
    check_kind("c2r 200", "in 8 turns");
    check_kind("360", "in 2 turns");
}

static void axes_that_share_a_pass(void **state)
{
    (void)state;
    check_kind("16x12 batch=5", "joined;");
    check_kind("convolve-real 6x16 batch=3", "inverse: x 8 (real halves)");
    check_kind("4x6x5", ", z 4 =");
    check_kind("r2c 64x32", "joined and twiddles");
    check_kind("c2r 64x32 in-place", "joined and twiddles");
}

static void exchanges_at_the_ends(void **state)
{
    (void)state;
    check_kind("8 batch=70", "transposing the load, transposing the store");
    check_kind("dst3 6x20", "transposing the store");
}

/* Only a large problem gains by a swap, so this cuts the slowest axis of a small one itself. */
static void check_swap(const char *text, size_t first)
{
    assert_ok(verify_case_parse(&bench.test, text));
    open_bench();
    tf_operation axes[TF_AXES];
    const int last = tf_outline_axes(&bench.problem, false, axes) - 1;
    bench.choice = (tf_choice){0};
    tf_outline *outline = &bench.choice.outline;
    for (int a = 0; a < last; a++)
        outline->cut[a] = (tf_cut){.count = 1, .factor = {axes[a].length}};
    outline->cut[last] = (tf_cut){2, {first, axes[last].length / first}, .swaps = true};
    assert_true(tf_outline_passes(&bench.problem, outline, &bench.passes));
    draw_shapes(&(uint64_t){first});
    check_choice("swapped lanes");
}

static void axes_sorted_in_place(void **state)
{
    (void)state;
    check_swap("256 batch=3 in-place", 16);
    check_swap("inverse 60x3 in-place in.centred out.centred", 2);
    check_swap("r2c 153x4 in-place", 3);
    check_swap("c2r 128x6 in-place block-bytes=2048", 4);
}

static void scratch_storage(void **state)
{
    (void)state;
    check_kind("r2c 12x256", "in strips");
    check_kind("c2r 12x256 batch=2", "strips of 8 to output");
}

static size_t soak_count = 12;
static uint64_t soak_seed = 1;
static size_t soak_octaves = 1;

static void random_choices(void **state)
{
    (void)state;
    for (size_t i = 0; i < soak_count; i++) {
        const verify_deck deck = {.seed = soak_seed,
                                  .most_values = (size_t)1 << (8 + i % soak_octaves),
                                  .low_limits = i % 5 == 4};
        uint64_t seed = soak_seed << 32 | i;
        bench.test = verify_draw(&deck, i, TEXFFT_ENGINE_COMPUTE);
        open_bench();
        draw_choice(&seed);
        check_choice("");
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primes_by_rader),        cmocka_unit_test(primes_by_bluestein),
        cmocka_unit_test(primes_in_registers),    cmocka_unit_test(exchanges_in_turns),
        cmocka_unit_test(axes_that_share_a_pass), cmocka_unit_test(exchanges_at_the_ends),
        cmocka_unit_test(axes_sorted_in_place),   cmocka_unit_test(scratch_storage),
        cmocka_unit_test(random_choices),
    };
    const struct CMUnitTest soak[] = {cmocka_unit_test(random_choices)};
    if (argc == 1)
        return cmocka_run_group_tests(tests, support_setup, support_teardown);
    soak_count = strtoul(argv[1], NULL, 10);
    soak_seed = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    soak_octaves = 14;
    return cmocka_run_group_tests(soak, support_setup, support_teardown);
}
