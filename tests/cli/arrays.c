/* The parts of fft, ifft and peak that need no GPU. */
#include "arrays/rearrange.h"
#include "arrays/steps.h"
#include "arrays/tone.h"
#include "io/reorder.h"
#include "math/integer.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

/* Distinct primes, so that a product tells which axes went into it. */
static const io_shape primes = {IO_MAX_RANK, {2, 3, 5, 7, 11, 13, 17, 19}};

static size_t stride_of(const io_shape *shape, int axis)
{
    size_t stride = 1;
    while (++axis < shape->rank)
        stride *= shape->size[axis];
    return stride;
}

/* Checks that the step spans the whole array, and returns the axes that it transforms. */
static unsigned check_step(const texfft_plan_desc *step, const io_shape *in, const io_shape *out)
{
    unsigned transformed = 0;
    size_t values = tf_max(step->batch, 1), last = (values - 1) * step->input.distance;
    for (int i = 0; i < step->rank; i++) {
        values *= step->size[i];
        last += (step->size[i] - 1) * step->input.stride[i];
        for (int axis = 0; axis < in->rank && !step->skip[i]; axis++)
            if (step->size[i] == in->size[axis] && step->input.stride[i] == stride_of(in, axis) &&
                step->output.stride[i] == stride_of(out, axis))
                transformed |= 1U << axis;
    }
    assert_int_equal(values, io_shape_count(in));
    assert_int_equal(last, values - 1);
    return transformed;
}

static void check_split(const cli_axes *axes, unsigned wanted, texfft_kind kind)
{
    const bool real = kind == TEXFFT_REAL_TO_COMPLEX;
    const io_shape spectrum = real ? cli_halved_shape(&primes, axes) : primes;
    const cli_steps steps = cli_split_transform(&primes, axes, kind);
    if (real)
        assert_int_equal(steps.at[0].size[steps.at[0].rank - 1],
                         primes.size[axes->at[axes->count - 1]]);
    unsigned done = 0;
    for (int i = 0; i < steps.count; i++) {
        assert_int_equal(steps.at[i].kind, i == 0 ? kind : TEXFFT_FORWARD);
        const unsigned now = check_step(&steps.at[i], i == 0 ? &primes : &spectrum, &spectrum);
        assert_int_equal(now & done, 0);
        done |= now;
    }
    assert_int_equal(done, wanted);
}

static void every_axis_is_transformed_once(void **state)
{
    (void)state;
    for (unsigned wanted = 1; wanted < 1U << IO_MAX_RANK; wanted++) {
        for (int first = 0; first < IO_MAX_RANK; first++) {
            cli_axes axes = {0};
            for (int i = first; i < first + IO_MAX_RANK; i++)
                if (wanted >> i % IO_MAX_RANK & 1)
                    axes.at[axes.count++] = i % IO_MAX_RANK;
            check_split(&axes, wanted, TEXFFT_FORWARD);
            check_split(&axes, wanted, TEXFFT_REAL_TO_COMPLEX);
        }
    }
}

static void a_stack_of_pictures_is_one_plan(void **state)
{
    (void)state;
    const cli_steps steps = cli_split_transform(&(io_shape){4, {5, 3, 20, 30}},
                                                &(cli_axes){2, .at = {2, 3}}, TEXFFT_FORWARD);
    assert_int_equal(steps.count, 1);
    assert_int_equal(steps.at[0].rank, 2);
    assert_int_equal(steps.at[0].batch, 15);
}

static void rolling_matches_its_definition(void **state)
{
    (void)state;
    enum { ROWS = 7, COLUMNS = 9001 }; /* Runs on both sides of the spare buffer's size. */
    static float values[ROWS][COLUMNS];
    io_array array = {.shape = {2, {ROWS, COLUMNS}}, .data = values};
    for (size_t down = 0; down < ROWS; down++) {
        const size_t across = 1400 * down + 1;
        for (size_t y = 0; y < ROWS; y++)
            for (size_t x = 0; x < COLUMNS; x++)
                values[y][x] = (float)(y * COLUMNS + x);
        cli_roll(&array, 0, down);
        cli_roll(&array, 1, across);
        for (size_t y = 0; y < ROWS; y++)
            for (size_t x = 0; x < COLUMNS; x++)
                assert_int_equal(values[(y + down) % ROWS][(x + across) % COLUMNS],
                                 y * COLUMNS + x);
    }
}

static void transposing_in_place_matches_its_definition(void **state)
{
    (void)state;
    static const size_t sides[] = {1, 2, 3, 5, 8, 67, 263}, cells[] = {1, 2, 3, 4, 8, 12};
    static unsigned char before[263 * 263 * 12], after[sizeof before];
    for (size_t i = 0; i < sizeof before; i++)
        before[i] = (unsigned char)(i * 2654435761U >> 13);
    for (size_t i = 0; i < TF_COUNT(sides) * TF_COUNT(sides) * TF_COUNT(cells); i++) {
        const size_t rows = sides[i % TF_COUNT(sides)];
        const size_t columns = sides[i / TF_COUNT(sides) % TF_COUNT(sides)];
        const size_t cell = cells[i / TF_COUNT(sides) / TF_COUNT(sides)];
        memcpy(after, before, rows * columns * cell);
        assert_int_equal(io_transpose((io_matrix){after, rows, columns, cell}), TEXFFT_OK);
        for (size_t at = 0; at < rows * columns; at++)
            assert_memory_equal(after + (at % columns * rows + at / columns) * cell,
                                before + at * cell, cell);
    }
}

enum { SAMPLES = 101, PADDED = 256 };

/* The strongest tone, in bins, of one at `bin` beside another of amplitude `rival` at `rival_bin`.
 */
static double find_tone(size_t length, bool is_complex, double bin, double rival, double rival_bin)
{
    double samples[2 * SAMPLES];
    const size_t parts = is_complex ? 2 : 1;
    for (size_t i = 0; i < parts * length; i++) {
        const size_t index = i / parts;
        const double turn = 2 * M_PI * (double)index / (double)length;
        const double lag = i % parts ? M_PI / 2 : 0;
        samples[i] = 50 + cos(bin * turn + 1 - lag) + rival * cos(rival_bin * turn - lag);
    }
    const cli_signal signal = {samples, length, is_complex};
    assert_true(cli_normalise_signal(&signal));

    float spectrum[2 * PADDED] = {0};
    for (size_t k = 0; k < PADDED; k++) {
        for (size_t i = 0; i < length; i++) {
            const double angle = -2 * M_PI * (double)(k * i) / PADDED;
            const double real = samples[parts * i], imag = is_complex ? samples[2 * i + 1] : 0;
            spectrum[2 * k] += (float)(real * cos(angle) - imag * sin(angle));
            spectrum[2 * k + 1] += (float)(real * sin(angle) + imag * cos(angle));
        }
    }
    return (double)length * cli_strongest_tone(&signal, spectrum, PADDED);
}

static void a_lone_tone_is_exact_from_zero_to_nyquist(void **state)
{
    (void)state;
    static const double bins[] = {0.6, 1, 1.3, 2.5, 17.25, 33.5, 48.7, 49.6, 50};
    for (size_t i = 0; i < TF_COUNT(bins); i++) {
        assert_float_equal(find_tone(SAMPLES, false, bins[i], 0, 0), bins[i], 1e-3);
        assert_float_equal(find_tone(SAMPLES - 1, false, bins[i], 0, 0), bins[i], 1e-3);
        assert_float_equal(find_tone(SAMPLES, true, -bins[i], 0, 0), -bins[i], 1e-3);
    }
    assert_float_equal(find_tone(5, false, 1.4, 0, 0), 1.4, 1e-3);
}

static void a_stronger_tone_between_bins_beats_a_weaker_one_on_a_bin(void **state)
{
    (void)state;
    assert_float_equal(find_tone(SAMPLES, false, 20.5, 0.97, 30), 20.5, 0.05);
    assert_float_equal(find_tone(SAMPLES, false, 20.5, 0.8, 24), 20.5, 0.05);
    assert_float_equal(find_tone(SAMPLES, true, 20.5, 0.97, -20), 20.5, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_axis_is_transformed_once),
        cmocka_unit_test(a_stack_of_pictures_is_one_plan),
        cmocka_unit_test(rolling_matches_its_definition),
        cmocka_unit_test(transposing_in_place_matches_its_definition),
        cmocka_unit_test(a_lone_tone_is_exact_from_zero_to_nyquist),
        cmocka_unit_test(a_stronger_tone_between_bins_beats_a_weaker_one_on_a_bin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
