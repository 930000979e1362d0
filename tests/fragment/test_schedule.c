/* The passes that problems become, and what they cost. None of this needs a GPU. */
#include "cases.h"
#include "fragment/shaders.h"
#include "gl/hash.h"

#include <stdio.h>

static void assert_description(tf_schedule schedule, const char *wanted)
{
    tf_text text = {0};
    tf_schedule_describe(&schedule, (const int[TF_AXES]){0, 1, 2}, &text);
    assert_string_equal(text.data, wanted);
    tf_text_free(&text);
    tf_schedule_free(&schedule);
}

static void classic_is_its_stages_and_nothing_else(void **state)
{
    (void)state;
    assert_description(classic_schedule("4x8 batch=2 in=rgba32f out=rgba32f"),
                       "x: radix 2, stage 0, lookup method\n"
                       "x: radix 2, stage 1, lookup method\n"
                       "x: radix 2, stage 2, interpolated method\n"
                       "y: radix 2, stage 0, lookup method\n"
                       "y: radix 2, stage 1, interpolated method\n");
}

static void a_lone_stage_never_reads_what_it_writes(void **state)
{
    (void)state;
    assert_description(classic_schedule("2 in-place in=rg32f out=rg32f"),
                       "load from a complex texture\n"
                       "x: radix 2, stage 0, lookup method\n");
}

static void a_large_real_picture_fuses_its_pointwise_passes(void **state)
{
    (void)state;
    assert_description(
        fast_schedule("r2c 512x1024 in=r8 out=buffer"),
        "load from a real texture, and x: radix 8 of length 512, 8 outputs a fragment\n"
        "x: radix 8 of length 512, 8 outputs a fragment\n"
        "x: radix 8 of length 512, 8 outputs a fragment\n"
        "split 2 real sequences into a half spectrum, and y: radix 8 of length 512, 8 outputs a "
        "fragment\n"
        "y: radix 8 of length 512, 8 outputs a fragment\n"
        "y: radix 8 of length 512, 8 outputs a fragment\n"
        "store to a complex buffer\n");
}

static void a_cosine_transform_has_the_passes_of_a_real_one(void **state)
{
    (void)state;
    static const char *const kinds[] = {"dct2", "dct3", "dct4", "dst2", "dst3", "dst4"};
    tf_schedule real = fast_schedule("r2c 1024x1024");
    for (size_t row = 0; row < TF_COUNT(kinds); row++) {
        char text[64];
        snprintf(text, sizeof text, "%s 1024x1024 in.window=hann out.centred", kinds[row]);
        tf_schedule schedule = fast_schedule(text);
        assert_true(schedule.count <= real.count);
        for (int index = 0; index + 1 < schedule.count; index++) {
            assert_int_equal(schedule.passes[index].kind, TF_PASS_BUTTERFLY);
            assert_int_equal(schedule.passes[index].target.count, 512 * 1024);
        }
        tf_schedule_free(&schedule);
    }
    tf_schedule_free(&real);
}

typedef struct expense {
    double written, memory; /* In complex values. */
} expense;

static expense expense_of(const char *kind, const char *rest)
{
    char text[128];
    snprintf(text, sizeof text, "%s %s", kind, rest);
    tf_schedule schedule = fast_schedule(text);
    expense total = {.memory = (double)tf_page_texels(schedule.pages) *
                               (schedule.layers[0] + schedule.layers[1])};
    for (int index = 0; index + 1 < schedule.count; index++)
        total.written += schedule.passes[index].target.count;
    tf_schedule_free(&schedule);
    return total;
}

static void real_transforms_cost_about_half(void **state)
{
    (void)state;
    static const char *const sizes[] = {"1024x1024", "1080x1920", "1001x1001", "1009x1009",
                                        "63x63x63",  "2^20",      "1002001"};
    for (size_t row = 0; row < TF_COUNT(sizes); row++) {
        const expense whole = expense_of("forward", sizes[row]);
        for (int inverse = 0; inverse < 2; inverse++) {
            const expense real = expense_of(inverse ? "c2r" : "r2c", sizes[row]);
            assert_at_most(real.written / whole.written, 0.65);
            assert_at_most(real.memory / whole.memory, 0.65);
        }
    }
}

static void lines_known_to_be_zero_are_skipped(void **state)
{
    (void)state;
    const expense whole = expense_of("convolve", "512x512");
    const expense padded = expense_of("convolve", "512x512 in.extent=128,128 out.extent=128,128");
    assert_at_most(padded.written / whole.written, 0.9);
}

static void large_data_fits_with_little_waste(void **state)
{
    (void)state;
    static const struct {
        const char *size;
        double values;
    } cases[] = {{"2^26", 0x1p26},      {"16384x16384", 0x1p28}, {"4000x6000", 24e6},
                 {"40000x3", 120000.0}, {"256x256x256", 0x1p24}, {"1331 batch=50000", 33275e3}};
    for (size_t row = 0; row < TF_COUNT(cases); row++)
        assert_at_most(expense_of("forward", cases[row].size).memory, 2.6 * cases[row].values);
}

static void the_largest_square_wastes_nothing(void **state)
{
    (void)state;
    assert_at_most(expense_of("forward", "16384x16384").memory, 2 * 0x1p28);
}

static void what_cannot_fit_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        tf_fragment_limits limits;
    } cases[] = {
        {"65536x65536", {32768, 2048}},
        {"536870909 batch=3", {32768, 2048}},
        {"65536x65536 in.extent=2,2 out.extent=65536,65536", {32768, 2048}},
        {"2048x2048", {64, 256}},
    };
    for (size_t row = 0; row < TF_COUNT(cases); row++) {
        const tf_problem problem = problem_of(cases[row].text);
        tf_schedule schedule;
        assert_refused(tf_schedule_fast(&schedule, &problem, cases[row].limits, tf_default_choice),
                       TEXFFT_ERROR_UNSUPPORTED, "too large for the fragment engine");
        tf_schedule_free(&schedule);
    }
}

static void every_length_to_2048_shares_few_shaders(void **state)
{
    (void)state;
    enum { MOST = 64 };
    uint64_t seen[MOST];
    size_t count = 0;
    for (int length = 1; length <= 2048; length++) {
        char text[16];
        snprintf(text, sizeof text, "%d", length);
        tf_schedule schedule = fast_schedule(text);
        for (int index = 0; index < schedule.count; index++) {
            tf_program_source source = tf_pass_source(&schedule, &schedule.passes[index]);
            const uint64_t hash =
                tf_hash(TF_HASH_START, source.fragment.data, source.fragment.length);
            size_t at = 0;
            while (at < count && seen[at] != hash)
                at++;
            assert_true(at < MOST);
            seen[at] = hash;
            count += at == count;
            tf_text_free(&source.vertex);
            tf_text_free(&source.fragment);
        }
        tf_schedule_free(&schedule);
    }
    print_message("%zu shaders\n", count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_is_its_stages_and_nothing_else),
        cmocka_unit_test(a_lone_stage_never_reads_what_it_writes),
        cmocka_unit_test(a_large_real_picture_fuses_its_pointwise_passes),
        cmocka_unit_test(a_cosine_transform_has_the_passes_of_a_real_one),
        cmocka_unit_test(real_transforms_cost_about_half),
        cmocka_unit_test(lines_known_to_be_zero_are_skipped),
        cmocka_unit_test(large_data_fits_with_little_waste),
        cmocka_unit_test(the_largest_square_wastes_nothing),
        cmocka_unit_test(what_cannot_fit_is_refused),
        cmocka_unit_test(every_length_to_2048_shares_few_shaders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
