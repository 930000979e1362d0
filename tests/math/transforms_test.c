/* Lowering, windows, and the taps of the cosine and sine transforms against their definitions. */
#include "api/validate.h"
#include "math/cosine.h"
#include "math/integer.h"
#include "math/window.h"
#include "support/support.h"

#include <math.h>

enum { LONGEST = 24 };

static void assert_lowered(texfft_plan_desc desc, const char *wanted)
{
    static const char *const names[] = {"c2c", "r2c", "c2r", "cos", "sin", "multiply"};
    tf_problem problem;
    tf_engine_options options;
    assert_ok(tf_validate_plan(&desc, &problem, &options));
    const tf_operations list = tf_lower(&problem);
    tf_text text = {0};
    tf_text_add(&text, "input");
    for (const tf_operation *at = list.at; at < list.at + list.count; at++)
        tf_text_printf(&text, ", %s%s %zu: %zux%zu", at->inverse ? "inverse " : "", names[at->kind],
                       at->length, at->after[1], at->after[2]);
    assert_string_equal(text.data, wanted);
    tf_text_free(&text);
}

static void problems_lower_to_their_axes(void **state)
{
    (void)state;
    assert_lowered((texfft_plan_desc){.rank = 2, .size = {1, 5}, .skip = {false, true}}, "input");
    assert_lowered((texfft_plan_desc){.rank = 2, .size = {1, 5}, .kind = TEXFFT_DST3},
                   "input, sin 5: 1x5, sin 1: 1x5");
    assert_lowered((texfft_plan_desc){.rank = 2,
                                      .size = {6, 10},
                                      .kind = TEXFFT_REAL_CONVOLUTION,
                                      .input.extent = {4, 7},
                                      .output.extent = {5, 3}},
                   "input, r2c 10: 4x6, c2c 6: 6x6, multiply 0: 6x6, inverse c2c 6: 5x6, "
                   "inverse c2r 10: 5x3");
}

/* The values are those of scipy.signal.get_window for 6 points. */
static void windows_are_periodic(void **state)
{
    (void)state;
    static const double wanted[][6] = {
        [TEXFFT_WINDOW_NONE] = {1, 1, 1, 1, 1, 1},
        [TEXFFT_WINDOW_HANN] = {0, 0.25, 0.75, 1, 0.75, 0.25},
        [TEXFFT_WINDOW_HAMMING] = {0.08, 0.31, 0.77, 1, 0.77, 0.31},
        [TEXFFT_WINDOW_BLACKMAN] = {0, 0.13, 0.63, 1, 0.63, 0.13},
    };
    for (texfft_window window = 0; window < TF_COUNT(wanted); window++) {
        for (size_t i = 0; i < 6; i++)
            assert_at_most(fabs(tf_window(window, i, 6) - wanted[window][i]), 1e-15);
        assert_true(tf_window(window, 0, 1) == 1);
    }
}

/* The factor on input j in result k. */
static double defined_entry(const tf_operation *operation, size_t k, size_t j)
{
    const bool sine = operation->kind == TF_SINE;
    const int type = operation->type;
    const size_t n = operation->length;
    const double half_period = (double)n + (type != 1 ? 0 : sine ? 1 : -1);
    const double x = (double)j + (type % 2 == 0 ? 0.5 : sine);
    const double y = (double)k + (type > 2 ? 0.5 : sine);
    const bool on_mirror = x == 0 || x == half_period;
    return (on_mirror ? 1 : 2) * (sine ? sin : cos)(acos(-1) * x * y / half_period);
}

static double tapped_entry(const tf_operation *operation, bool orthogonal, size_t k, size_t j)
{
    const tf_taps input = tf_cosine_taps(operation, orthogonal, TF_COSINE_INPUT, j);
    const tf_taps result = tf_cosine_taps(operation, orthogonal, TF_COSINE_RESULT, k);
    double sum = 0;
    for (const tf_tap *a = input.at; a < input.at + input.count; a++) {
        for (const tf_tap *b = result.at; b < result.at + result.count; b++) {
            const tf_complex w = tf_twiddle(a->place * b->place, tf_cosine_points(operation));
            sum += (a->weight.re * b->weight.re - a->weight.im * b->weight.im) * w.re -
                   (a->weight.re * b->weight.im + a->weight.im * b->weight.re) * w.im;
        }
    }
    return sum;
}

static void check_terms(const tf_operation *operation)
{
    int terms[LONGEST + 1] = {0};
    for (size_t i = 0; i < operation->length; i++) {
        const tf_taps input = tf_cosine_taps(operation, false, TF_COSINE_INPUT, i);
        for (int tap = 0; tap < input.count; tap++) {
            assert_true(input.at[tap].place < tf_cosine_points(operation));
            assert_true(++terms[input.at[tap].place] <=
                        tf_cosine_terms(operation, TF_COSINE_INPUT));
        }
        assert_true(tf_cosine_taps(operation, false, TF_COSINE_RESULT, i).count <=
                    tf_cosine_terms(operation, TF_COSINE_RESULT));
    }
}

static void taps_give_each_transform_and_its_orthogonal_form(void **state)
{
    (void)state;
    for (texfft_kind kind = TEXFFT_DCT1; kind <= TEXFFT_DST4; kind++) {
        for (size_t n = kind == TEXFFT_DCT1 ? 2 : 1; n <= LONGEST; n++) {
            const tf_operation operation = tf_real_to_real_operation(kind, n);
            const double period =
                2 * (double)(operation.type == 1 ? tf_cosine_points(&operation) : n);
            check_terms(&operation);
            for (size_t entry = 0; entry < n * n; entry++) {
                const size_t k = entry / n, j = entry % n;
                assert_at_most(
                    fabs(tapped_entry(&operation, false, k, j) - defined_entry(&operation, k, j)),
                    1e-13);
                double product = 0;
                for (size_t i = 0; i < n; i++)
                    product +=
                        tapped_entry(&operation, true, k, i) * tapped_entry(&operation, true, j, i);
                assert_at_most(fabs(product / period - (k == j)), 1e-14);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(problems_lower_to_their_axes),
        cmocka_unit_test(windows_are_periodic),
        cmocka_unit_test(taps_give_each_transform_and_its_orthogonal_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
