/* The parts of the verifier that need no GPU: cases, layouts, numbers, bounds and shards. */
#include "api/validate.h"
#include "math/integer.h"
#include "support/support.h"
#include "verify/check.h"
#include "verify/draw.h"
#include "verify/layout.h"
#include "verify/number.h"
#include "verify/suite.h"

#include <math.h>
#include <string.h>

static verify_case parse(const char *text)
{
    verify_case test;
    assert_ok(verify_case_parse(&test, text));
    return test;
}

static void assert_same_problem(const texfft_plan_desc *a, const texfft_plan_desc *b)
{
    assert_true(a->rank == b->rank && a->batch == b->batch && a->kind == b->kind &&
                a->norm == b->norm && a->precision == b->precision && a->flags == b->flags &&
                a->engine == b->engine && a->schedule == b->schedule);
    assert_memory_equal(a->size, b->size, sizeof a->size);
    assert_memory_equal(a->skip, b->skip, sizeof a->skip);
    assert_memory_equal(a->switch_stage, b->switch_stage, sizeof a->switch_stage);
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++)
        assert_memory_equal(verify_layout(a, role), verify_layout(b, role), sizeof a->input);
}

static void assert_same_span(const texfft_plan_desc *desc, verify_role role, const tf_array *array)
{
    const verify_map map = verify_map_of(desc, role, 0, 0);
    if (!tf_is_texture(array)) {
        assert_int_equal(verify_map_span(&map) * sizeof(float), tf_array_bytes(array, false));
    } else {
        size_t size[3];
        verify_texture_size(desc, role, size);
        const size_t wanted[] = {tf_array_right(array), tf_array_bottom(array),
                                 tf_array_back(array)};
        assert_memory_equal(size, wanted, sizeof size);
    }
}

static void drawn_cases_are_valid_and_rerun_exactly(void **state)
{
    (void)state;
    for (size_t i = 0; i < 6000; i++) {
        const verify_deck deck = {7, (size_t)1 << i % 23, i / 64 % 2};
        const verify_case drawn = verify_draw(&deck, i, (texfft_engine)(1 + i / 32 % 2));
        assert_true(verify_points(&drawn.plan) <= deck.most_values);
        const verify_case again = parse(verify_case_print(&drawn).text);
        assert_same_problem(&drawn.plan, &again.plan);
        assert_memory_equal(&drawn.limits.texture_side, &again.limits.texture_side,
                            sizeof drawn.limits - offsetof(texfft_limits, texture_side));
        assert_true(drawn.seed == again.seed && drawn.atlas == again.atlas &&
                    drawn.context_flags == again.context_flags &&
                    drawn.limits.gl_version == again.limits.gl_version);

        tf_problem problem;
        tf_engine_options options;
        assert_ok(tf_validate_plan(&drawn.plan, &problem, &options));
        assert_same_span(&drawn.plan, VERIFY_INPUT, &problem.input);
        assert_same_span(&drawn.plan, VERIFY_OUTPUT, &problem.output);
        assert_false(drawn.atlas && tf_arrays_share_texels(&problem.input, &problem.output));
    }
}

static void bad_words_are_named(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"", "no size"},
        {"0x4", "'0x4'"},
        {"1x2x3x4", "'1x2x3x4'"},
        {"2^64", "'2^64'"},
        {"8x", "'8x'"},
        {"8 batch=-1", "batch"},
        {"8 batch", "batch"},
        {"8 double=1", "double"},
        {"8 in=rgb8", "in=rgb8"},
        {"8 in=rg8:cube", "in=rg8:cube"},
        {"8 in=buffer:3d", "in=buffer:3d"},
        {"8 norm=half", "norm"},
        {"8 skip=2", "skip"},
        {"8 in.origin=1,2,3", "in.origin"},
        {"8 sideways", "sideways"},
        {"99999999999999999999", "not a size"},
    };
    for (size_t i = 0; i < TF_COUNT(bad); i++) {
        verify_case test;
        assert_refused(verify_case_parse(&test, bad[i][0]), TEXFFT_ERROR_INVALID, bad[i][1]);
    }
    assert_int_equal(parse("2^26").plan.size[0], 1 << 26);
}

static void bounds_are_those_promised(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double bound;
    } bounds[] = {
        {"30030", 5e-7},
        {"17x4 skip=1,0", 5e-7},
        {"4x17", 1e-6},
        {"17 double", 5e-15},
        {"8 schedule=classic switch=3", 5e-7},
        {"8 schedule=classic switch=2", 5e-6},
        {"8 schedule=balanced", 5e-7},
        {"8 in=rg16f", 5e-7},
        {"8 out=rg16f", 5e-7},
        {"dct1 17", 5e-7},
        {"dst1 16", 1e-6},
    };
    for (size_t i = 0; i < TF_COUNT(bounds); i++) {
        const verify_case test = parse(bounds[i].text);
        assert_true(verify_bound(&test.plan) == bounds[i].bound);
    }
}

static void halves_are_exact(void **state)
{
    (void)state;
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        const double number = verify_load(&(uint16_t){(uint16_t)bits}, VERIFY_HALF, 0);
        uint16_t again;
        verify_store(&again, VERIFY_HALF, 0, number);
        assert_true(isnan(number) ? (bits & 0x7fff) > 0x7c00 : again == bits);
    }
    assert_true(verify_load(&(uint16_t){0xc100}, VERIFY_HALF, 0) == -2.5);
    assert_true(verify_load(&(uint16_t){1}, VERIFY_HALF, 0) == 0x1p-24);
}

static void packed_formats_have_opengls_bits(void **state)
{
    (void)state;
    uint32_t word = 0;
    const double colour[] = {1, 65024, 0.5, 1};
    for (size_t channel = 0; channel < 3; channel++)
        verify_store(&word, VERIFY_FLOAT11_11_10, channel, colour[channel]);
    assert_int_equal(word, 15U << 6 | (30U << 6 | 63) << 11 | 14U << 5 << 22);
    assert_true(verify_load(&word, VERIFY_FLOAT11_11_10, 1) == 65024);
    for (size_t channel = 0; channel < 4; channel++)
        verify_store(&word, VERIFY_UNORM10_10_10_2, channel, colour[channel] / 3);
    assert_int_equal(word, 341U | 1023U << 10 | 170U << 20 | 1U << 30);
    uint8_t texel[4];
    for (size_t channel = 0; channel < 4; channel++)
        verify_store(texel, VERIFY_SRGB8, channel, 0.2);
    assert_memory_equal(texel, ((uint8_t[]){124, 124, 124, 51}), sizeof texel);
}

static void only_rounding_and_clamping_are_forgiven(void **state)
{
    (void)state;
    static const struct {
        verify_type type;
        double stored, wanted, nearest;
    } rows[] = {
        {VERIFY_FLOAT, 1, 2, 1},
        {VERIFY_HALF, 1025, 1025.4, 1025.4},
        {VERIFY_HALF, -1025, -1025.9, -1025.5},
        {VERIFY_HALF, 65504, 1e6, 65520},
        {VERIFY_HALF, INFINITY, 1e6, 1e6},
        {VERIFY_HALF, INFINITY, 65000, 65520},
        {VERIFY_HALF, -INFINITY, 1e6, -65520},
        {VERIFY_FLOAT11_11_10, 0, -3, -3},
        {VERIFY_FLOAT11_11_10, 65024, 1e6, 65280},
        {VERIFY_UNORM8, 1, 7, 7},
        {VERIFY_UNORM8, 0, 7, 1 / 255.0},
    };
    for (size_t i = 0; i < TF_COUNT(rows); i++)
        assert_true(verify_unround(rows[i].type, 0, rows[i].stored, rows[i].wanted) ==
                    rows[i].nearest);
}

static void shards_cover_the_sweep_with_every_kind(void **state)
{
    (void)state;
    enum { SHARDS = 8, LENGTHS = 2048, KINDS = VERIFY_KINDS };
    static int swept[TEXFFT_ENGINE_COMPUTE + 1][LENGTHS + 1];
    size_t whole = 0, dealt = 0;
    for (size_t shard = 0; shard < SHARDS; shard++) {
        verify_suite suite = {0};
        assert_ok(verify_suite_add_fixed(&suite, false));
        assert_ok(verify_suite_add_sweep(&suite, 1));
        whole = suite.count;
        verify_suite_shard(&suite, shard, SHARDS);
        dealt += suite.count;
        unsigned kinds[3] = {0}; /* Fragment, compute, and compute in double. */
        for (const verify_entry *e = suite.entries; e < suite.entries + suite.count; e++) {
            const texfft_plan_desc *desc = &e->test.plan;
            kinds[desc->engine - 1 + desc->precision] |= 1U << desc->kind;
            if (strcmp(e->group, "every-length") == 0 && !tf_is_real(desc->kind))
                swept[desc->engine][desc->size[0]]++;
        }
        for (size_t i = 0; i < TF_COUNT(kinds); i++)
            assert_int_equal(kinds[i], (1U << KINDS) - 1);
        verify_suite_destroy(&suite);
    }
    assert_int_equal(dealt, whole);
    for (size_t length = 1; length <= LENGTHS; length++)
        assert_true(swept[TEXFFT_ENGINE_FRAGMENT][length] == 1 &&
                    swept[TEXFFT_ENGINE_COMPUTE][length] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_cases_are_valid_and_rerun_exactly),
        cmocka_unit_test(bad_words_are_named),
        cmocka_unit_test(bounds_are_those_promised),
        cmocka_unit_test(halves_are_exact),
        cmocka_unit_test(packed_formats_have_opengls_bits),
        cmocka_unit_test(only_rounding_and_clamping_are_forgiven),
        cmocka_unit_test(shards_cover_the_sweep_with_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
