/* Error messages, growing strings, and copies of strided regions. */
#include "base/copier.h"
#include "base/text.h"
#include "support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void *fail_elsewhere(void *started_empty)
{
    *(bool *)started_empty = *texfft_last_error() == '\0';
    tf_set_error("another thread's");
    return NULL;
}

static void each_thread_has_its_own_message(void **state)
{
    (void)state;
    tf_set_error("size is %d", 3);
    pthread_t thread;
    bool started_empty = false;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &started_empty), 0);
    pthread_join(thread, NULL);
    assert_true(started_empty);
    tf_set_error("a.png: %s", texfft_last_error());
    assert_string_equal(texfft_last_error(), "a.png: size is 3");
}

static void text_grows_and_stays_terminated(void **state)
{
    (void)state;
    tf_text text = {0};
    for (int i = 0; i < 1000; i++) {
        tf_text_printf(&text, "%03d", i);
        tf_text_add(&text, ",");
        assert_int_equal(strlen(text.data), 4 * (i + 1));
    }
    assert_int_equal(text.length, 4000);
    assert_memory_equal(text.data + 2000, "500,501,", 8);
    for (int width = 250; width < 260; width++) {
        const size_t before = text.length;
        tf_text_printf(&text, "%*d", width, 7);
        assert_string_equal(text.data + before + width - 2, " 7");
    }
    tf_text_free(&text);
    assert_null(text.data);
}

static void literals_keep_every_bit(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        const double value = support_random_unit(&seed) * (i % 2 ? 1e-20 : 1e20);
        tf_text narrow = {0};
        tf_text wide = {0};
        tf_text_float(&narrow, (float)value, false);
        tf_text_float(&wide, value, true);
        char *suffix = NULL;
        assert_true(strtof(narrow.data, NULL) == (float)value);
        assert_true(strtod(wide.data, &suffix) == value);
        assert_string_equal(suffix, "lf");
        tf_text_free(&narrow);
        tf_text_free(&wide);
    }
}

static void touching_runs_are_joined(void **state)
{
    (void)state;
    char memory[1] = "";
    tf_region region = tf_region_of(memory, 8);
    tf_region_repeat(&region, 5, 8);
    tf_region_repeat(&region, 1, 999);
    tf_region_repeat(&region, 3, 40);
    assert_int_equal(region.levels, 0);
    assert_int_equal(region.run_bytes, 120);
    tf_region_repeat(&region, 2, 128);
    tf_region_repeat(&region, 2, 120);
    assert_int_equal(region.levels, 2);
    assert_int_equal(tf_region_bytes(&region), 480);
}

/* Scatters a window of the packed form, compares with plain loops, then gathers it back. */
static void check_copies(tf_pool *pool, size_t run, size_t first, size_t last_gap)
{
    const size_t row = run + 3;
    const size_t plane = 7 * row + 1;
    const size_t span = 5 * plane;
    unsigned char *spread = support_allocate(span, 1);
    unsigned char *wanted = support_allocate(span, 1);
    tf_region region = tf_region_of(spread, run);
    tf_region_repeat(&region, 5, plane);
    tf_region_repeat(&region, 7, row);

    const size_t bytes = tf_region_bytes(&region) - first - last_gap;
    unsigned char *packed = support_allocate(bytes, 2);
    for (size_t i = 0; i < bytes; i++) {
        const size_t at = first + i;
        packed[i] = (unsigned char)(1 + i % 251);
        wanted[at % run + at / run % 5 * plane + at / run / 5 * row] = packed[i];
    }
    tf_copy_run(pool, (tf_copy){&region, first, bytes, (char *)packed, true});
    assert_true(memcmp(spread, wanted, span) == 0);
    tf_copy_run(pool, (tf_copy){&region, first, bytes, (char *)packed + bytes, false});
    assert_true(memcmp(packed, packed + bytes, bytes) == 0);
    free(packed);
    free(wanted);
    free(spread);
}

static void copies_start_and_end_anywhere(void **state)
{
    (void)state;
    for (size_t first = 0; first < 70; first++)
        check_copies(NULL, 4, first, first % 9);
}

static void helpers_share_a_large_copy(void **state)
{
    (void)state;
    tf_pool *pool = tf_pool_create(3);
    assert_non_null(pool);
    for (size_t round = 0; round < 4; round++)
        check_copies(pool, 50001, 777 * round, round);
    tf_pool_destroy(pool);
}

/* A [3][37][columns] array whose last two axes are swapped in memory, in pieces of any length. */
static void check_transposed(tf_pool *pool, size_t value, size_t columns, size_t piece)
{
    const size_t rows = 37, bytes = 3 * rows * columns * value;
    char *spread = support_allocate(bytes, 1), *packed = support_allocate(bytes, 2);
    tf_region region = tf_region_of(spread, value);
    tf_region_repeat(&region, columns, rows * value);
    tf_region_repeat(&region, rows, value);
    tf_region_repeat(&region, 3, rows * columns * value);
    for (size_t i = 0; i < bytes; i++)
        packed[i] = (char)(i % 251);
    for (size_t back = 0; back < 2; back++)
        for (size_t first = 0; first < bytes; first += piece)
            tf_copy_run(pool,
                        (tf_copy){&region, first, bytes - first < piece ? bytes - first : piece,
                                  packed + back * bytes + first, !back});
    size_t wrong = 0;
    for (size_t i = 0; i < bytes; i++) {
        const size_t column = i / value % columns, line = i / value / columns;
        const size_t place = (line / rows * columns + column) * rows + line % rows;
        wrong += spread[place * value + i % value] != packed[i] || packed[bytes + i] != packed[i];
    }
    assert_int_equal(wrong, 0);
    free(packed);
    free(spread);
}

static void transposed_values_move_in_blocks(void **state)
{
    (void)state;
    tf_pool *pool = tf_pool_create(3);
    for (size_t value = 4; value <= 16; value += 4) {
        for (size_t piece = 7; piece < 20000; piece *= 3)
            check_transposed(NULL, value, 9, piece);
        check_transposed(pool, value, 1301, 1 << 30);
    }
    tf_pool_destroy(pool);
}

static void count_visit(void *visits, size_t item)
{
    ((int *)visits)[item]++;
}

static void a_pool_visits_each_item_of_each_loop_once(void **state)
{
    (void)state;
    enum { ITEMS = 20, ROUNDS = 500 };
    tf_pool *pool = tf_pool_create(3);
    for (size_t loop = 0; loop < (size_t)ITEMS * ROUNDS; loop++) {
        int visits[ITEMS] = {0};
        tf_pool_run(pool, loop % ITEMS, count_visit, visits);
        for (size_t item = 0; item < ITEMS; item++)
            assert_int_equal(visits[item], item < loop % ITEMS);
    }
    tf_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(text_grows_and_stays_terminated),
        cmocka_unit_test(literals_keep_every_bit),
        cmocka_unit_test(touching_runs_are_joined),
        cmocka_unit_test(copies_start_and_end_anywhere),
        cmocka_unit_test(helpers_share_a_large_copy),
        cmocka_unit_test(transposed_values_move_in_blocks),
        cmocka_unit_test(a_pool_visits_each_item_of_each_loop_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
