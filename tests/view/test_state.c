/* Cameras, the layout, the input queue, paths and the readout. */
#include "math/integer.h"
#include "state/input.h"
#include "state/listing.h"
#include "state/readout.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define assert_near(value, wanted) assert_at_most(fabs((value) - (wanted)), 1e-9)

static const view_rect pane = {100, 50, 400, 300};
static const view_point content = {2000, 1000};

static void a_fitted_picture_is_centred(void **state)
{
    (void)state;
    const view_rect place = camera_place(CAMERA_FITTED, pane, content);
    assert_near(place.x, 100);
    assert_near(place.y, 100);
    assert_near(place.width, 400);
    assert_near(place.height, 200);
}

static void zooming_holds_the_point_under_the_pointer(void **state)
{
    (void)state;
    view_camera camera = CAMERA_FITTED;
    const view_point anchor = {200, 250};
    for (int i = 0; i < 20; i++) {
        camera_zoom(&camera, pane, content, anchor, 2);
        const view_point held = rect_fraction(camera_place(camera, pane, content), anchor);
        assert_near(held.x, 0.25);
        assert_near(held.y, 0.75);
    }
    assert_near(camera_place(camera, pane, content).width / content.x, 64);
}

static void panning_cannot_lose_the_picture(void **state)
{
    (void)state;
    view_camera camera = CAMERA_FITTED;
    camera_pan(&camera, pane, content, (view_point){30, -1e6});
    const view_rect place = camera_place(camera, pane, content);
    assert_near(place.x, 130);
    assert_near(place.y + place.height, 200);
}

static bool overlap(view_rect a, view_rect b, double header)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y - header < b.y + b.height &&
           b.y - header < a.y + a.height;
}

static void panes_fit_any_window_and_picture(void **state)
{
    (void)state;
    const double header = 32;
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        const view_rect area = {280, 40, 300 + (double)support_random_below(&seed, 3000),
                                300 + (double)support_random_below(&seed, 2000)};
        const view_point picture = {ceil(exp2(6 + 6 * support_random_unit(&seed))),
                                    ceil(exp2(6 + 6 * support_random_unit(&seed)))};
        const view_layout layout = layout_panes(area, picture, (view_point){1, 1}, header, 8);
        assert_near(layout.pane[PANE_PICTURE].width, layout.pane[PANE_RESULT].width);
        assert_near(layout.pane[PANE_PICTURE].height, layout.pane[PANE_RESULT].height);
        for (int i = 0; i < PANE_COUNT; i++) {
            const view_rect rect = layout.pane[i];
            assert_true(rect.x >= area.x && rect.x + rect.width <= area.x + area.width);
            assert_true(rect.y - header >= area.y && rect.y + rect.height <= area.y + area.height);
            assert_false(overlap(rect, layout.pane[(i + 1) % PANE_COUNT], header));
        }
    }
}

static void push_move(input_queue *queue, double x)
{
    input_push(queue, (input_event){INPUT_MOVE, .at = {x, 0}});
}

static void a_quick_drag_arrives_whole(void **state)
{
    (void)state;
    input_queue *queue = support_allocate(1, sizeof *queue);
    view_input input = {0};
    push_move(queue, 1);
    push_move(queue, 2);
    input_push(queue, (input_event){INPUT_PRESS, .code = INPUT_LEFT});
    push_move(queue, 3);
    push_move(queue, 5);
    input_push(queue, (input_event){INPUT_RELEASE, .code = INPUT_LEFT});

    static const struct {
        double x, motion;
        bool down;
    } frames[] = {{2, 2, false}, {2, 0, true}, {3, 1, true}, {5, 2, true}, {5, 0, false}};
    for (size_t i = 0; i < TF_COUNT(frames); i++) {
        assert_true(input_next(queue, &input));
        assert_near(input.pointer.x, frames[i].x);
        assert_near(input.motion.x, frames[i].motion);
        assert_int_equal(input.down[INPUT_LEFT], frames[i].down);
    }
    assert_false(input_next(queue, &input));
    free(queue);
}

static void a_flood_of_moves_does_not_lose_the_release(void **state)
{
    (void)state;
    input_queue *queue = support_allocate(1, sizeof *queue);
    view_input input = {0};
    input_push(queue, (input_event){INPUT_PRESS, .code = INPUT_LEFT});
    for (int i = 0; i <= 3 * INPUT_CAPACITY; i++)
        push_move(queue, i);
    input_push(queue, (input_event){INPUT_RELEASE, .code = INPUT_LEFT});
    while (input_next(queue, &input))
        continue;
    assert_false(input.down[INPUT_LEFT]);
    assert_near(input.pointer.x, 3 * INPUT_CAPACITY);
    free(queue);
}

static void paths_go_down_and_up(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"scans/pa", "page.tif", "scans/page.tif"},
        {"/a/b/c", "../", "/a/"},
        {"/a/", "../", "/"},
        {"/", "../", "/"},
        {"a/", "../", ""},
        {"", "../", "../"},
        {"../", "../", "../../"},
    };
    char path[16];
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        snprintf(path, sizeof path, "%s", cases[i][0]);
        assert_true(path_choose(path, sizeof path, cases[i][1]));
        assert_string_equal(path, cases[i][2]);
    }
    assert_false(path_choose(path, sizeof path, "far-too-long.png"));
    assert_string_equal(path, "../../");

    assert_int_equal(setenv("HOME", "/home/ab", 1), 0);
    snprintf(path, sizeof path, "~/12.png");
    path_expand_home(path, sizeof path);
    assert_string_equal(path, "/home/ab/12.png");
    snprintf(path, sizeof path, "~/123.png");
    path_expand_home(path, sizeof path);
    assert_string_equal(path, "~/123.png");
}

static void a_name_splits_at_its_format(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        path_parts parts;
    } cases[] = {{"a.b.png", {3, ".png"}},
                 {"m31.fits.GZ", {3, ".fits"}},
                 {"m31.fits.fz", {3, ".fits"}},
                 {"cells.ome.tif", {5, ".ome.tif"}},
                 {"scan", {4, ""}},
                 {".gz", {3, ""}}};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        const path_parts parts = path_split(cases[i].name);
        assert_int_equal(parts.stem, cases[i].parts.stem);
        assert_string_equal(parts.ending, cases[i].parts.ending);
    }
}

static void a_listing_puts_folders_first(void **state)
{
    (void)state;
    char path[4096];
    view_listing listing = {0};
    snprintf(path, sizeof path, "%s/cam", getenv("TEXFFT_ASSETS"));
    listing_update(&listing, path);
    assert_true(listing.count >= 2);
    assert_string_equal(listing.names[0], "fonts/");
    assert_string_equal(listing.names[1], "astronaut.png");
    listing_update(&listing, "no/such/folder/");
    assert_int_equal(listing.count, 0);
    listing_free(&listing);
}

static void the_readout_speaks_as_the_flags_do(void **state)
{
    (void)state;
    static const char *const wanted[] = {"0.1000,-0.0750", "0.1250 cycles/px", "8.00px", "-36.9°",
                                         "25"};
    view_readout readout = {0};
    readout_add_bin(&readout, (imaging_bin){0.1, -0.075, 3, 4}, IMAGING_SHOW_POWER);
    assert_int_equal(readout.count, TF_COUNT(wanted));
    for (size_t i = 0; i < TF_COUNT(wanted); i++)
        assert_string_equal(readout.field[i].value, wanted[i]);

    readout.count = 0; /* The mean has no period. */
    readout_add_bin(&readout, (imaging_bin){0, 0, -2, 0}, IMAGING_SHOW_PHASE);
    assert_int_equal(readout.count, 3);
    assert_string_equal(readout.field[2].value, "180.0°");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fitted_picture_is_centred),
        cmocka_unit_test(zooming_holds_the_point_under_the_pointer),
        cmocka_unit_test(panning_cannot_lose_the_picture),
        cmocka_unit_test(panes_fit_any_window_and_picture),
        cmocka_unit_test(a_quick_drag_arrives_whole),
        cmocka_unit_test(a_flood_of_moves_does_not_lose_the_release),
        cmocka_unit_test(paths_go_down_and_up),
        cmocka_unit_test(a_name_splits_at_its_format),
        cmocka_unit_test(a_listing_puts_folders_first),
        cmocka_unit_test(the_readout_speaks_as_the_flags_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
