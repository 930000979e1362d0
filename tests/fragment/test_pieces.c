/* Radices, tables and sheets, none of which needs a GPU. */
#include "fragment/classic.h"
#include "math/twiddle.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static void radices_multiply_to_the_length(void **state)
{
    (void)state;
    for (int largest = 2; largest <= 32; largest *= 4) {
        tf_fragment_choice choice = tf_default_choice;
        choice.largest_radix = largest;
        for (size_t length = 1; length <= 5000; length++) {
            if (!tf_is_smooth(length, TF_LARGEST_RADIX_PRIME))
                continue;
            const tf_radices found = tf_choose_radices(length, choice);
            size_t product = 1;
            for (int stage = 0; stage < found.count; stage++) {
                const size_t radix = (size_t)found.radix[stage];
                assert_true(radix <= (size_t)largest || tf_least_factor(radix) == radix);
                product *= radix;
            }
            assert_int_equal(product, length);
        }
    }
}

static void dear_writes_favour_high_radices(void **state)
{
    (void)state;
    tf_fragment_choice choice = tf_default_choice;
    assert_int_equal(tf_choose_radices(1024, choice).count, 3);
    choice.write_cost = 10;
    assert_int_equal(tf_choose_radices(1024, choice).count, 2);
}

static void parts_write_each_digit_once(void **state)
{
    (void)state;
    tf_fragment_choice choice = tf_default_choice;
    for (choice.most_outputs = 2; choice.most_outputs <= TF_MOST_OUTPUTS; choice.most_outputs++) {
        for (int radix = 2; radix <= 32; radix++) {
            const tf_butterfly butterfly = tf_butterfly_of(radix, choice);
            assert_in_range(butterfly.outputs, 2, choice.most_outputs);
            int written[64] = {0};
            for (int part = 0; part < butterfly.parts; part++)
                for (int output = 0; output < butterfly.outputs; output++)
                    written[part * butterfly.part_step + output * butterfly.digit_step]++;
            for (int digit = 0; digit < radix; digit++)
                assert_int_equal(written[digit], 1);
        }
    }
}

static void padded_lengths_are_smooth_and_close(void **state)
{
    (void)state;
    for (size_t least = 1; least < 200000000; least += least / 3 + 1) {
        const size_t padded = tf_choose_padded_length(least, tf_default_choice);
        assert_true(tf_is_smooth(padded, 7));
        assert_in_range(padded, tf_max(least, 2), least + least / 2 + 2);
    }
}

static void the_lookup_table_of_eight_points(void **state)
{
    (void)state;
    static const int sources[3][8][2] = {
        {{0, 4}, {0, 4}, {2, 6}, {2, 6}, {1, 5}, {1, 5}, {3, 7}, {3, 7}},
        {{0, 2}, {1, 3}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {4, 6}, {5, 7}},
        {{0, 4}, {1, 5}, {2, 6}, {3, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}},
    };
    float table[3][8][4];
    tf_classic_fill_lookup(&table[0][0][0], 3);
    for (int stage = 0; stage < 3; stage++) {
        for (int index = 0; index < 8; index++) {
            const float *entry = table[stage][index];
            const double angle = -M_PI * index / (1 << stage);
            assert_int_equal((int)entry[0], sources[stage][index][0]);
            assert_int_equal((int)entry[1], sources[stage][index][1]);
            assert_at_most(hypot(entry[2] - cos(angle), entry[3] - sin(angle)), 5e-8);
        }
    }
}

static void two_level_twiddles_are_small_and_accurate(void **state)
{
    (void)state;
    const int length = 1 << 26;
    const tf_fragment_table table =
        tf_twiddle_table(length, length / 8, 8, (tf_fragment_limits){16384, 2048});
    assert_at_most((double)tf_page_texels(table.pages) * table.layers, 1 << 15);

    float *texels = tf_table_compute(&table, NULL);
    assert_non_null(texels);
    const size_t fine_rows = (size_t)1 << table.fine_log2;
    for (size_t row = 0; row < (size_t)table.rows; row += 9973) {
        for (size_t column = 0; column < 8; column++) {
            const float *fine = texels + 2 * (8 * (row % fine_rows) + column);
            const float *coarse = texels + 2 * (8 * (fine_rows + row / fine_rows) + column);
            const float re = coarse[0] + (coarse[0] * fine[0] - coarse[1] * fine[1]);
            const float im = coarse[1] + (coarse[0] * fine[1] + coarse[1] * fine[0]);
            const tf_complex wanted = tf_twiddle(row * column, (uint64_t)length);
            assert_at_most(hypot(re - wanted.re, im - wanted.im), 1e-7);
        }
    }
    free(texels);
}

/* Copies each value's buffer position into a sheet by rectangles, and looks it up as operand.glsl
 * does. Returns how many rectangles that took. */
static int check_sheet(const tf_array *array, int side)
{
    tf_sheet sheet;
    assert_true(tf_sheet_plan(&sheet, array, (tf_fragment_limits){side, 2048}));
    const int width = sheet.cell_width * sheet.columns;
    assert_in_range(width, 1, side);
    assert_in_range(sheet.height, 1, side);
    size_t *texels = support_allocate((size_t)width * (size_t)sheet.height * (size_t)sheet.layers,
                                      sizeof *texels);
    int rectangles = 0;
    int first = 0;
    for (; first < sheet.shape.count; rectangles++) {
        const tf_rectangle part = tf_sheet_rectangle(&sheet, first);
        assert_true(part.x + part.width <= width && part.y + part.height <= sheet.height);
        assert_true(part.layer < sheet.layers && part.pitch >= part.width);
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                texels[(part.layer * sheet.height + part.y + y) * width + part.x + x] =
                    part.offset + (size_t)y * (size_t)part.pitch + (size_t)x;
        first += part.width * part.height;
    }
    assert_int_equal(first, sheet.shape.count);

    for (int value = 0; value < sheet.shape.count; value++) {
        size_t position = array->offset;
        int index = 0;
        for (int dimension = TF_LAST, rest = value; dimension >= 0; dimension--) {
            const int at = rest % sheet.shape.size[dimension];
            rest /= sheet.shape.size[dimension];
            index += at * sheet.shape.stride[dimension];
            position +=
                (size_t)at * (dimension > 0 ? array->stride[dimension - 1] : array->distance);
        }
        const int cell = index / sheet.cell_width;
        const int column = cell / sheet.height;
        const int row = column / sheet.columns * sheet.height + cell % sheet.height;
        const int x = column % sheet.columns * sheet.cell_width + index % sheet.cell_width;
        assert_int_equal(texels[row * width + x], position);
    }
    free(texels);
    return rectangles;
}

static void sheets_hold_any_strided_array(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        tf_array array = {.batch = 1 + support_random_below(&seed, 3),
                          .offset = support_random_below(&seed, 9)};
        size_t tight = 1;
        for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
            array.extent[axis] = 1 + support_random_below(&seed, 9);
            array.stride[axis] =
                support_random_below(&seed, 2) ? tight : 1 + support_random_below(&seed, 40);
            tight = array.stride[axis] * array.extent[axis];
        }
        array.distance = tight + support_random_below(&seed, 2);
        check_sheet(&array, 4 + (int)support_random_below(&seed, 60));
    }
}

static int picture_transfers(size_t batch, size_t distance, size_t y_stride, size_t x_stride)
{
    const tf_array array = {.batch = batch,
                            .extent = {1, 50, 60},
                            .stride = {distance, y_stride, x_stride},
                            .distance = distance};
    return check_sheet(&array, 16384);
}

static void common_layouts_take_one_transfer(void **state)
{
    (void)state;
    assert_int_equal(picture_transfers(4, 3000, 60, 1), 1);    /* Tight. */
    assert_int_equal(picture_transfers(3, 3100, 62, 1), 1);    /* FFTW's padded rows. */
    assert_int_equal(picture_transfers(1, 50000, 1000, 1), 1); /* A sub-rectangle. */
    assert_int_equal(picture_transfers(1, 9000, 180, 3), 1);   /* One channel of three. */
    assert_int_equal(picture_transfers(1, 3000, 1, 50), 1);    /* Transposed. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radices_multiply_to_the_length),
        cmocka_unit_test(dear_writes_favour_high_radices),
        cmocka_unit_test(parts_write_each_digit_once),
        cmocka_unit_test(padded_lengths_are_smooth_and_close),
        cmocka_unit_test(the_lookup_table_of_eight_points),
        cmocka_unit_test(two_level_twiddles_are_small_and_accurate),
        cmocka_unit_test(sheets_hold_any_strided_array),
        cmocka_unit_test(common_layouts_take_one_transfer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
