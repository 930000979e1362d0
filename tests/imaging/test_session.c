/* A live session shows what the command would write, on each engine. */
#include "support/support.h"

#include "imaging/filter/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 32, HEIGHT = 32, PIXELS = WIDTH * HEIGHT };

static void read_texture(unsigned texture, GLenum layout, GLenum type, void *pixels)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, layout, type, pixels);
}

static void check_edits(texfft_context *context, const imaging_desc *desc)
{
    static uint8_t pixels[4 * PIXELS], shown[4 * PIXELS], wanted[4 * PIXELS];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(100 + support_random_below(&seed, 156));
    imaging_picture picture = {WIDTH, HEIGHT, 4, IMAGING_UINT8, true, .data = pixels};
    imaging *gpu;
    imaging_session *session;
    imaging_recipe recipe = {0};
    assert_ok(imaging_create(&gpu, context, desc));
    assert_ok(imaging_session_create(&session, context, desc, &picture, NULL));
    assert_int_equal(imaging_session_result(session), 0);

    /* Each edit adds to the last; the final three need a new forward transform. */
    for (int edit = 0; edit < 5; edit++) {
        if (edit == 0)
            assert_ok(imaging_recipe_add_pass(&recipe, (imaging_pass){.cutoff = 0.3}));
        else
            assert_ok(imaging_recipe_add_notch(
                &recipe, (imaging_notch){0.1, -0.1 * edit, 0.04, .steady = edit == 2}));
        recipe.edge = edit == 4 ? IMAGING_EDGE_WRAP : IMAGING_EDGE_MIRROR;
        recipe.destripe[IMAGING_VERTICAL] = edit == 3;
        assert_ok(imaging_session_apply(session, &recipe));
        read_texture(imaging_session_result(session), GL_RGBA, GL_UNSIGNED_BYTE, shown);
        imaging_picture result = picture;
        result.data = wanted;
        assert_ok(imaging_filter(gpu, &picture, &recipe, NULL, &result));
        assert_memory_not_equal(wanted, pixels, sizeof wanted);
        for (size_t i = 0; i < sizeof wanted; i++)
            assert_at_most(abs(shown[i] - wanted[i]), edit >= 3);
    }
    read_texture(imaging_session_picture(session), GL_RGBA, GL_UNSIGNED_BYTE, shown);
    assert_memory_equal(shown, pixels, sizeof pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    imaging_recipe_free(&recipe);
    imaging_session_destroy(session);
    imaging_destroy(gpu);
}

static void test_edits(void **state)
{
    check_edits(*state, NULL);
}

static void test_edits_on_the_classic_schedule(void **state)
{
    check_edits(*state,
                &(imaging_desc){.schedule = TEXFFT_SCHEDULE_CLASSIC, .switch_stage = {2, 99}});
}

static imaging_session *open_wave(texfft_context *context, double fx, double fy)
{
    static float pixels[PIXELS];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y * WIDTH + x] = (float)sin(2 * M_PI * (fx * x + fy * y));
    imaging_session *session;
    assert_ok(imaging_session_create(
        &session, context, NULL,
        &(imaging_picture){WIDTH, HEIGHT, 1, IMAGING_FLOAT32, false, .data = pixels}, NULL));
    return session;
}

static void test_spectrum_gain_and_probe(void **state)
{
    static float levels[PIXELS];
    const int bin = (HEIGHT / 2 - 4) * WIDTH + WIDTH / 2 + 8;
    imaging_session *session = open_wave(*state, 0.25, -0.125);
    unsigned texture;
    assert_ok(imaging_session_spectrum(session, &(imaging_view){0}, &texture));
    read_texture(texture, GL_RED, GL_FLOAT, levels);
    assert_at_most(fabsf(levels[bin] - 1), 1e-5);
    assert_ok(imaging_session_spectrum(session, &(imaging_view){.linear = true, .exposure = -1},
                                       &texture));
    read_texture(texture, GL_RED, GL_FLOAT, levels);
    assert_at_most(fabs(levels[bin] - 0.5), 1e-5);

    const imaging_bin mirrored = imaging_session_probe(session, (imaging_point){-0.255, 0.12});
    assert_true(mirrored.fx == -0.25 && mirrored.fy == 0.125);
    assert_at_most(hypot(mirrored.real, mirrored.imag - PIXELS / 2.0), 1e-2);

    imaging_notch notch = {0.25, -0.125, 1.0 / WIDTH, .steady = false};
    assert_ok(
        imaging_session_apply(session, &(imaging_recipe){.notch_count = 1, .notches = &notch}));
    assert_ok(imaging_session_gain(session, &texture));
    read_texture(texture, GL_RED, GL_FLOAT, levels);
    assert_at_most(levels[bin], 1e-6);
    assert_at_most(fabs(levels[bin + 1] - 0.5), 1e-5);
    imaging_session_destroy(session);
}

static void test_snapping_finds_a_peak_between_bins(void **state)
{
    imaging_session *session = open_wave(*state, -0.26, 0.2);
    unsigned texture;
    assert_ok(imaging_session_spectrum(session, &(imaging_view){0}, &texture));
    const imaging_point peak = imaging_session_snap(session, (imaging_point){-0.2, 0.24}, 0.1);
    assert_at_most(hypot(peak.fx + 0.26, peak.fy - 0.2), 0.05 / WIDTH);
    const imaging_point nothing = imaging_session_snap(session, (imaging_point){0.1, 0.4}, 0.05);
    assert_true(nothing.fx == 0.1 && nothing.fy == 0.4);
    imaging_session_destroy(session);
}

/* The timer of the forward transform would change if it ran again. */
static void test_an_edit_does_not_transform_again(void **state)
{
    imaging_session *session = open_wave(*state, 0.1, 0.2);
    imaging_recipe recipe = {0};
    imaging_times first, second;
    assert_ok(imaging_session_apply(session, &recipe));
    assert_true(imaging_session_times(session, true, &first));
    assert_ok(imaging_recipe_add_pass(&recipe, (imaging_pass){.cutoff = 0.3}));
    assert_ok(imaging_session_apply(session, &recipe));
    assert_true(imaging_session_times(session, true, &second));
    assert_true(first.forward > 0 && first.forward == second.forward);
    imaging_session_destroy(session);
}

/* The left half is a print, and the right half paper with specks of ink. */
static void test_a_screen_is_removed_only_where_it_lies(void **state)
{
    enum { SIDE = 192, AREA = SIDE * SIDE };
    static uint8_t pixels[AREA], shown[AREA], wanted[AREA];
    /* Marks of three pixels a side stand in for type. Lone pixels would be grain. */
    bool marks[SIDE / 3][SIDE / 3];
    uint64_t seed = 1;
    for (int i = 0; i < AREA / 9; i++)
        marks[i / (SIDE / 3)][i % (SIDE / 3)] = support_random_below(&seed, 9) == 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double dots = cos(0.9 * (x + y)) + cos(0.9 * (x - y)) + sin(0.05 * y);
            const bool ink = x < SIDE / 2 ? dots > 0 : marks[y / 3][x / 3];
            pixels[y * SIDE + x] = ink ? 30 : 240;
        }
    const imaging_picture picture = {SIDE, SIDE, 1, IMAGING_UINT8, .data = pixels};
    const imaging_picture result = {SIDE, SIDE, 1, IMAGING_UINT8, .data = wanted};
    imaging *gpu;
    imaging_session *session;
    imaging_recipe recipe, direct;
    assert_ok(imaging_create(&gpu, *state, NULL));
    assert_ok(imaging_session_create(&session, *state, NULL, &picture, NULL));
    assert_ok(imaging_session_descreen(session, 1, &recipe, NULL));
    assert_ok(imaging_descreen(gpu, &picture, 1, &direct, NULL));
    assert_int_equal(recipe.patterns.screen_count, 1);
    assert_true(imaging_recipe_equal(&recipe, &direct));
    for (int edit = 0; edit < 2; edit++) {
        assert_ok(imaging_session_apply(session, &recipe));
        read_texture(imaging_session_result(session), GL_RED, GL_UNSIGNED_BYTE, shown);
        assert_ok(imaging_filter(gpu, &picture, &recipe, NULL, &result));
        for (int i = 0; i < AREA; i++) {
            assert_at_most(abs(shown[i] - wanted[i]), 1);
            assert_true(i % SIDE < SIDE / 2 + 16 || shown[i] == pixels[i]);
        }
        assert_memory_not_equal(shown, pixels, AREA);
        recipe.passes[0].cutoff /= 4;
    }
    imaging_recipe_free(&recipe);
    imaging_recipe_free(&direct);
    imaging_session_destroy(session);
    imaging_destroy(gpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_edits),
        cmocka_unit_test(test_edits_on_the_classic_schedule),
        cmocka_unit_test(test_spectrum_gain_and_probe),
        cmocka_unit_test(test_snapping_finds_a_peak_between_bins),
        cmocka_unit_test(test_an_edit_does_not_transform_again),
        cmocka_unit_test(test_a_screen_is_removed_only_where_it_lies),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
