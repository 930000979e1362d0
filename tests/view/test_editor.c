/* The tools and the undo history, with no window and no OpenGL. */
#include "state/editor.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static const double reach = 0.01;

#define assert_near(value, wanted) assert_at_most(fabs((value) - (wanted)), 1e-12)

static int setup(void **state)
{
    view_editor *editor = *state = support_allocate(1, sizeof *editor);
    return editor_reset(editor, &(imaging_recipe){0}, 250) != TEXFFT_OK;
}

static int teardown(void **state)
{
    editor_free(*state);
    free(*state);
    return 0;
}

static void drag(view_editor *editor, imaging_point from, imaging_point to)
{
    assert_ok(editor_press(editor, from, reach));
    for (int i = 1; i <= 4; i++) {
        const imaging_point at = {from.fx + (to.fx - from.fx) * i / 4,
                                  from.fy + (to.fy - from.fy) * i / 4};
        assert_ok(editor_drag(editor, at, reach));
    }
    editor_release(editor);
    assert_ok(history_commit(&editor->history));
}

static void place(view_editor *editor, double fx, double fy)
{
    assert_ok(editor_place_notch(editor, (imaging_point){fx, fy}));
    assert_ok(history_commit(&editor->history));
}

static void a_notch_moves_by_either_image(void **state)
{
    view_editor *editor = *state;
    place(editor, 0.2, 0.1);
    drag(editor, (imaging_point){0.205, 0.1}, (imaging_point){0.305, 0.15});
    assert_near(editor_selected(editor)->fx, 0.3);
    assert_near(editor_selected(editor)->fy, 0.15);
    drag(editor, (imaging_point){-0.3, -0.15}, (imaging_point){-0.1, -0.9});
    assert_near(editor_selected(editor)->fx, 0.1);
    assert_near(editor_selected(editor)->fy, 0.5);
    assert_string_equal(history_undo_name(&editor->history), "change a notch");
}

static void a_rim_resizes_its_notch(void **state)
{
    view_editor *editor = *state;
    place(editor, 0.2, 0.1);
    assert_near(editor_selected(editor)->radius, 0.02);
    drag(editor, (imaging_point){0.22, 0.1}, (imaging_point){0.25, 0.1});
    assert_near(editor_selected(editor)->radius, 0.05);
    assert_near(editor_selected(editor)->fx, 0.2);
}

static void a_peak_gets_one_notch(void **state)
{
    view_editor *editor = *state;
    place(editor, 0.2, 0.1);
    place(editor, 0.3, 0.1);
    place(editor, -0.2, -0.1);
    assert_int_equal(editor->history.recipe.notch_count, 2);
    editor_remove_selected(editor);
    assert_int_equal(editor->history.recipe.notch_count, 1);
    assert_near(editor->history.recipe.notches[0].fx, 0.3);
    assert_null(editor_selected(editor));
}

static void a_steady_notch_survives_a_click_but_not_a_move(void **state)
{
    view_editor *editor = *state;
    imaging_recipe *recipe = &editor->history.recipe;
    assert_ok(imaging_recipe_add_notch(recipe, (imaging_notch){0.2, 0.1, 0, .steady = true}));
    drag(editor, (imaging_point){0.2, 0.1}, (imaging_point){0.202, 0.1});
    assert_true(recipe->notches[0].steady);
    assert_near(recipe->notches[0].fx, 0.2);
    drag(editor, (imaging_point){0.2, 0.1}, (imaging_point){0.3, 0.1});
    assert_false(recipe->notches[0].steady);
    assert_near(recipe->notches[0].radius, 0.02);
}

static void the_nearer_ring_follows_the_pointer(void **state)
{
    view_editor *editor = *state;
    imaging_recipe *recipe = &editor->history.recipe;
    assert_ok(editor_set_band(editor, BAND_BETWEEN));
    assert_ok(history_commit(&editor->history));
    assert_int_equal(editor_grip_at(editor, (imaging_point){0.1, 0}, reach).part, PART_NONE);
    drag(editor, (imaging_point){0, -0.152}, (imaging_point){0.3, 0.4});
    assert_near(imaging_recipe_find_pass(recipe, IMAGING_LOWPASS)->cutoff, 0.5);
    assert_near(imaging_recipe_find_pass(recipe, IMAGING_HIGHPASS)->cutoff, 0.03);
    assert_string_equal(history_undo_name(&editor->history), "change a ring");
    drag(editor, (imaging_point){0.03, 0}, (imaging_point){0, 0});
    assert_ok(imaging_recipe_check(recipe));
}

static void a_new_ring_leaves_a_band_open(void **state)
{
    view_editor *editor = *state;
    imaging_recipe *recipe = &editor->history.recipe;
    assert_ok(editor_set_band(editor, BAND_LOW));
    recipe->passes[0].cutoff = 0.012;
    assert_ok(editor_set_band(editor, BAND_BETWEEN));
    assert_near(imaging_recipe_find_pass(recipe, IMAGING_LOWPASS)->cutoff, 0.012);
    assert_near(imaging_recipe_find_pass(recipe, IMAGING_HIGHPASS)->cutoff, 0.004);
    assert_ok(editor_set_band(editor, BAND_HIGH));
    assert_int_equal(editor_get_band(editor), BAND_HIGH);
    assert_int_equal(recipe->pass_count, 1);
}

static void a_stroke_is_one_step(void **state)
{
    view_editor *editor = *state;
    const imaging_recipe *recipe = &editor->history.recipe;
    editor->tool = TOOL_BRUSH;
    drag(editor, (imaging_point){0.1, 0.1}, (imaging_point){0.7, 0.1});
    editor->tool = TOOL_ERASER;
    drag(editor, (imaging_point){0.2, 0.1}, (imaging_point){0.201, 0.1});
    assert_int_equal(recipe->strokes[0].point_count, 5);
    assert_near(recipe->strokes[0].points[4].fx, 0.5);
    assert_int_equal(recipe->strokes[1].point_count, 1);
    assert_true(recipe->strokes[1].erase);
    assert_ok(editor_undo(editor));
    assert_int_equal(recipe->stroke_count, 1);
    assert_string_equal(history_redo_name(&editor->history), "erase");
    assert_ok(editor_undo(editor));
    assert_true(imaging_recipe_is_empty(recipe));
}

static void cancelling_takes_back_a_drag(void **state)
{
    view_editor *editor = *state;
    place(editor, 0.2, 0.1);
    assert_ok(editor_press(editor, (imaging_point){0.2, 0.1}, reach));
    assert_ok(editor_drag(editor, (imaging_point){0.3, 0.3}, reach));
    assert_ok(editor_cancel(editor));
    assert_ok(editor_drag(editor, (imaging_point){0.4, 0.4}, reach));
    assert_near(editor->history.recipe.notches[0].fx, 0.2);
}

static void descreening_again_replaces_only_its_own(void **state)
{
    view_editor *editor = *state;
    const imaging_recipe *recipe = &editor->history.recipe;
    imaging_recipe found = {.unclip = true};
    assert_ok(imaging_recipe_add_notch(&found, (imaging_notch){0.1, 0.1, 0.01, .steady = false}));
    assert_ok(imaging_recipe_add_notch(&found, (imaging_notch){0.2, 0.2, 0.01, .steady = false}));
    assert_ok(imaging_recipe_add_pass(&found, (imaging_pass){.cutoff = 0.2}));
    place(editor, 0.4, 0);
    assert_ok(editor_add_found(editor, &found));
    assert_int_equal(recipe->notch_count, 3);
    assert_true(recipe->unclip);
    found.unclip = false;
    found.notch_count = 1;
    found.passes[0].cutoff = 0.25;
    assert_ok(editor_add_found(editor, &found));
    assert_int_equal(recipe->notch_count, 2);
    assert_near(recipe->notches[0].fx, 0.4);
    assert_int_equal(recipe->pass_count, 1);
    assert_near(recipe->passes[0].cutoff, 0.25);
    assert_false(recipe->unclip);
    imaging_recipe_free(&found);
}

static void descreening_after_an_undo_replaces_what_came_back(void **state)
{
    view_editor *editor = *state;
    const imaging_recipe nothing = {0}, found = {.pass_count = 1, .passes = {{.cutoff = 0.2}}};
    assert_ok(editor_add_found(editor, &found));
    assert_ok(history_commit(&editor->history));
    assert_ok(editor_add_found(editor, &nothing));
    assert_ok(editor_undo(editor));
    assert_true(imaging_recipe_equal(&editor->history.recipe, &found));
    assert_ok(editor_add_found(editor, &nothing));
    assert_true(imaging_recipe_is_empty(&editor->history.recipe));
}

static void edit_at_random(view_editor *editor, uint64_t *seed)
{
    const imaging_point from = {support_random_unit(seed) / 2, support_random_unit(seed) / 2};
    const imaging_point to = {support_random_unit(seed), support_random_unit(seed)};
    editor->tool = (editor_tool)support_random_below(seed, 3);
    switch (support_random_below(seed, 6)) {
    case 0:
        assert_ok(editor_place_notch(editor, from));
        break;
    case 1:
        assert_ok(editor_set_band(editor, (editor_band)support_random_below(seed, 4)));
        break;
    case 2:
        editor_set_radius(editor, to.fx);
        break;
    case 3:
        editor_remove_selected(editor);
        break;
    case 4:
        editor->history.recipe.stripes[support_random_below(seed, 2)].remove ^= true;
        break;
    default:
        drag(editor, from, to);
    }
}

static void undo_and_redo_retrace_any_edits(void **state)
{
    enum { STEPS = 150 };
    view_editor *editor = *state;
    view_history *history = &editor->history;
    imaging_recipe seen[STEPS + 1] = {{0}};
    uint64_t seed = 5;
    for (size_t count = 0; count < STEPS;) {
        edit_at_random(editor, &seed);
        assert_ok(imaging_recipe_check(&history->recipe));
        assert_ok(history_commit(history));
        if (!imaging_recipe_equal(&history->recipe, &seen[count]))
            assert_ok(imaging_recipe_copy(&seen[++count], &history->recipe));
    }
    for (size_t i = STEPS; i-- > 0;) {
        assert_ok(editor_undo(editor));
        assert_true(imaging_recipe_equal(&history->recipe, &seen[i]));
    }
    assert_null(history_undo_name(history));
    for (size_t i = 1; i <= STEPS; i++) {
        assert_ok(editor_redo(editor));
        assert_true(imaging_recipe_equal(&history->recipe, &seen[i]));
        imaging_recipe_free(&seen[i]);
    }
    assert_null(history_redo_name(history));
}

static void an_edit_ends_redo_and_saving_is_remembered(void **state)
{
    view_editor *editor = *state;
    view_history *history = &editor->history;
    assert_false(history_is_unsaved(history));
    place(editor, 0.1, 0.1);
    assert_true(history_is_unsaved(history));
    assert_ok(history_mark_saved(history));
    assert_ok(editor_undo(editor));
    assert_true(history_is_unsaved(history));
    assert_ok(editor_redo(editor));
    assert_false(history_is_unsaved(history));
    assert_ok(editor_undo(editor));
    place(editor, 0.2, 0.2);
    assert_null(history_redo_name(history));
}

static void the_oldest_steps_are_forgotten(void **state)
{
    view_editor *editor = *state;
    view_history *history = &editor->history;
    assert_ok(editor_set_band(editor, BAND_LOW));
    for (int i = 1; i <= HISTORY_STEPS + 5; i++) {
        history->recipe.passes[0].cutoff = i * 1e-4;
        assert_ok(history_commit(history));
    }
    while (history_undo_name(history))
        assert_ok(editor_undo(editor));
    assert_near(history->recipe.passes[0].cutoff, 5e-4);
}

static void a_screen_keeps_its_own_filter_through_edits(void **state)
{
    view_editor *editor = *state;
    const imaging_recipe *recipe = &editor->history.recipe;
    const imaging_screen screen = {.wave_count = 1, .waves = {{0.3, 0.1}}};
    imaging_recipe filter = {0}, found = {0};
    assert_ok(
        imaging_recipe_add_notch(&filter, (imaging_notch){.fx = 0.3, .fy = 0.1, .radius = 0.02}));
    assert_ok(imaging_recipe_add_pass(&filter, (imaging_pass){.cutoff = 0.2}));
    assert_ok(imaging_recipe_add_screen(&found, &screen, &filter));
    assert_ok(editor_add_found(editor, &found));

    assert_int_equal(editor_get_band(editor), BAND_ALL);
    assert_ok(editor_set_band(editor, BAND_LOW));
    assert_int_equal(recipe->pass_count, 2);
    assert_ok(editor_set_band(editor, BAND_ALL));
    drag(editor, (imaging_point){0.3, 0.1}, (imaging_point){0.35, 0.1});
    assert_int_equal(recipe->pass_count, 1);
    assert_int_equal(recipe->passes[0].screen, 1);
    assert_int_equal(recipe->notches[0].screen, 1);

    assert_ok(editor_add_found(editor, &found));
    editor_filter_everywhere(editor);
    assert_int_equal(editor_get_band(editor), BAND_LOW);
    assert_ok(editor_add_found(editor, &found));
    assert_true(imaging_recipe_equal(recipe, &found));
    editor_remove_patterns(editor);
    assert_true(imaging_recipe_is_empty(recipe));
    imaging_recipe_free(&filter);
    imaging_recipe_free(&found);
}

#define EDITOR_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(a_notch_moves_by_either_image),
        EDITOR_TEST(a_rim_resizes_its_notch),
        EDITOR_TEST(a_peak_gets_one_notch),
        EDITOR_TEST(a_steady_notch_survives_a_click_but_not_a_move),
        EDITOR_TEST(the_nearer_ring_follows_the_pointer),
        EDITOR_TEST(a_new_ring_leaves_a_band_open),
        EDITOR_TEST(a_stroke_is_one_step),
        EDITOR_TEST(cancelling_takes_back_a_drag),
        EDITOR_TEST(descreening_again_replaces_only_its_own),
        EDITOR_TEST(descreening_after_an_undo_replaces_what_came_back),
        EDITOR_TEST(a_screen_keeps_its_own_filter_through_edits),
        EDITOR_TEST(undo_and_redo_retrace_any_edits),
        EDITOR_TEST(an_edit_ends_redo_and_saving_is_remembered),
        EDITOR_TEST(the_oldest_steps_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
