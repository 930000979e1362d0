/* Recipes: what a stored one means, what is refused, and editing. */
#include "support/support.h"

#include "imaging/filter/recipe.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static texfft_status parse(imaging_recipe *recipe, const char *text)
{
    return imaging_recipe_parse(recipe, text, strlen(text));
}

/* People keep recipes. Never change this file: add another for a new version. */
static void test_version_1_opens(void **state)
{
    (void)state;
    imaging_point path[] = {{0.05, 0.15}, {0.2, 0.1}, {0.2, -0.05}}, dab = {-0.2, -0.1};
    imaging_stroke strokes[] = {{0.02, false, 3, path}, {0.03, true, 1, &dab}};
    imaging_notch notches[] = {{0.125, -0.2, 0.015, .steady = false},
                               {0.0731, 0.1, 0, .steady = true}};
    const imaging_recipe wanted = {.edge = IMAGING_EDGE_CLAMP,
                                   .drop_mean = true,
                                   .unclip = true,
                                   .despeckle = true,
                                   .pass_count = 3,
                                   .passes = {{IMAGING_LOWPASS, 0.25, IMAGING_BUTTERWORTH, 4, 0},
                                              {IMAGING_HIGHPASS, 0.01, IMAGING_GAUSSIAN, 2, 0},
                                              {IMAGING_LOWPASS, 0.45, IMAGING_IDEAL, 2, 0}},
                                   .stripes = {{true, 0.002, 0.03}, {true, 0.004, 0.05}},
                                   .notch_count = 2,
                                   .notches = notches,
                                   .stroke_count = 2,
                                   .strokes = strokes};
    imaging_recipe recipe;
    assert_ok(imaging_recipe_read(&recipe, RECIPE_V1));
    assert_true(imaging_recipe_equal(&recipe, &wanted));
    path[2].fy = 0.05;
    assert_false(imaging_recipe_equal(&recipe, &wanted));
    imaging_recipe_free(&recipe);
}

static void test_writing_keeps_every_bit(void **state)
{
    (void)state;
    imaging_recipe recipe, again;
    char *text;
    assert_ok(imaging_recipe_read(&recipe, RECIPE_V1));
    assert_ok(imaging_recipe_add_notch(
        &recipe, (imaging_notch){1.0 / 3, -0.1 - 0.2, 1e-7, .steady = false}));
    assert_ok(imaging_recipe_add_stroke(&recipe, M_PI / 100, false, (imaging_point){0.5, -0.5}));
    recipe.smoothing = (imaging_smoothing){0.1 / 3, .spacing = 4};
    recipe.stripes[IMAGING_HORIZONTAL].remove = false;
    recipe.stripes[IMAGING_VERTICAL].keep = 0;
    recipe.destripe[IMAGING_VERTICAL] = true;
    assert_ok(imaging_recipe_format(&recipe, &text));
    assert_non_null(strstr(text, "\"fx\": 0.0731, \"fy\": 0.1,"));
    assert_ok(parse(&again, text));
    assert_true(imaging_recipe_equal(&recipe, &again));
    free(text);
    imaging_recipe_free(&recipe);
    imaging_recipe_free(&again);
}

static void test_spelling_makes_no_difference(void **state)
{
    (void)state;
    static const char plain[] = "{\"version\":1,\"passes\":[{\"kind\":\"lowpass\",\"cutoff\":1}]}";
    imaging_recipe wanted, recipe;
    assert_ok(parse(&wanted, plain));
    assert_ok(parse(&recipe, "\xef\xbb\xbf{\r\n\"passes\": [{\"order\": 2.0, \"cutoff\": 1e0,\r\n"
                             "\t\"kind\": \" LowPass \"}],\r\n\"version\": 1.0}\r\n"));
    assert_true(imaging_recipe_equal(&recipe, &wanted));
    imaging_recipe_free(&recipe);
    for (size_t big = 0; big < 2; big++) {
        unsigned char wide[2 * sizeof plain] = {0};
        wide[big] = 0xff;
        wide[!big] = 0xfe;
        for (size_t i = 0; plain[i]; i++)
            wide[2 + 2 * i + big] = (unsigned char)plain[i];
        assert_ok(imaging_recipe_parse(&recipe, wide, sizeof wide));
        assert_true(imaging_recipe_equal(&recipe, &wanted));
        imaging_recipe_free(&recipe);
    }
    imaging_recipe_free(&wanted);
}

static void test_mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{'version': 1,\n'edge'", "line 2"},
        {"{'version': 1, 'passes': [{},\n]}", "no comma after the last"},
        {"{'version': 1,\n}", "no comma after the last"},
        {"// Mine\n{'version': 1}", "no comments"},
        {"[1]", "no \"version\""},
        {"{'version': '1'}", "\"version\" must be a number"},
        {"{'version': 1, 'version': 1}", "duplicate"},
        {"{'version': 1, 'lowpas': 1}", "unknown key \"lowpas\""},
        {"{'version': 1, 'edge': 'tile'}", "\"tile\" (expected mirror, clamp, zero or wrap)"},
        {"{'version': 1, 'destripe': 'both'}", "needs \"version\": 2"},
        {"{'version': 2, 'destripe': true}", "none, horizontal, vertical or both"},
        {"{'version': 1, 'screens': []}", "needs \"version\": 2"},
        {"{'version': 2, 'screens': [{'waves': []}]}", "screens[0]: \"waves\" must be a list"},
        {"{'version': 2, 'screens': [{'waves': [], 'grain': -1}]}", "grain is -1"},
        {"{'version': 1, 'smoothing': {'level': 1, 'steered': true}}", "needs \"version\": 2"},
        {"{'version': 2, 'screens': [{'waves': [[0, 0]]}]}", "period may be at most"},
        {"{'version': 2, 'passes': [{'kind': 'lowpass', 'cutoff': 1, 'screen': 1}]}", "0 screens"},
        {"{'version': 2, 'bands': [{'fx': 0.1, 'fy': 0, 'spread': 0.1}]}", "below its frequency"},
        {"{'version': 2, 'lines': [{'fx': 0.1, 'fy': 0, 'width': 6}]}", "half their period"},
        {"{'version': 1, 'drop_mean': 1}", "true or false"},
        {"{'version': 1, 'notches': {}}", "must be a list"},
        {"{'version': 1, 'notches': [{'fx': 0, 'fy': 0}]}", "notches[0]: the key \"radius\""},
        {"{'version': 1, 'notches': [{'fx': 40, 'fy': 0, 'radius': 1}]}", "(40, 0)"},
        {"{'version': 1, 'notches': [{'fx': 0, 'fy': 0, 'radius': 0}]}", "above zero"},
        {"{'version': 1, 'passes': [{'kind': 'lowpass', 'cutoff': 1, 'order': 1e99}]}",
         "\"order\""},
        {"{'version': 1, 'stripes': [{'direction': 'vertical', 'keep': -1}]}", "keep is -1"},
        {"{'version': 1, 'strokes': [{'radius': 1, 'points': [[0, 0], [0]]}]}", "points[1]"},
        {"{'version': 1, 'strokes': [{'radius': 1, 'points': [], 'soft': 1}]}", "\"soft\""},
    };
    imaging_recipe recipe;
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        char text[100] = {0};
        for (size_t j = 0; cases[i][0][j]; j++)
            text[j] = (char)(cases[i][0][j] == '\'' ? '"' : cases[i][0][j]);
        assert_refused(parse(&recipe, text), TEXFFT_ERROR_INVALID, cases[i][1]);
        assert_true(imaging_recipe_is_empty(&recipe));
    }
    assert_refused(parse(&recipe, "{\"new\": 1, \"version\": 3}"), TEXFFT_ERROR_UNSUPPORTED,
                   "version 3");
    assert_refused(imaging_recipe_read(&recipe, "absent.json"), TEXFFT_ERROR_INVALID,
                   "absent.json: No such file");
    assert_refused(imaging_recipe_read(&recipe, "."), TEXFFT_ERROR_INVALID, "directory");
}

static void test_editing(void **state)
{
    (void)state;
    imaging_recipe recipe = {0}, stored, before;
    assert_refused(imaging_recipe_add_point(&recipe, (imaging_point){0, 0}), TEXFFT_ERROR_INVALID,
                   "no stroke");
    assert_refused(imaging_recipe_add_notch(&recipe, (imaging_notch){NAN, 0, 1, .steady = false}),
                   TEXFFT_ERROR_INVALID, "notch");
    assert_ok(imaging_recipe_read(&stored, RECIPE_V1));
    assert_ok(imaging_recipe_merge(&recipe, &stored));
    assert_ok(imaging_recipe_merge(&recipe, &stored));
    assert_int_equal(recipe.edge, IMAGING_EDGE_MIRROR);
    assert_int_equal(recipe.stroke_count, 4);

    assert_ok(imaging_recipe_copy(&before, &recipe));
    assert_refused(imaging_recipe_merge(&recipe, &stored), TEXFFT_ERROR_INVALID, "8 passes");
    assert_true(imaging_recipe_equal(&recipe, &before));

    imaging_recipe_remove_notch(&recipe, 0);
    imaging_recipe_remove_pass(&recipe, 0);
    assert_int_equal(recipe.notch_count, 3);
    assert_true(recipe.notches[0].steady);
    assert_true(imaging_recipe_find_pass(&recipe, IMAGING_LOWPASS)->cutoff == 0.45);
    imaging_recipe_free(&recipe);
    imaging_recipe_free(&stored);
    imaging_recipe_free(&before);
}

static void test_screens_keep_their_own_filters(void **state)
{
    (void)state;
    imaging_recipe page, recipe, part;
    char *text;
    assert_ok(parse(
        &page, "{\"version\": 2, \"despeckle\": true,"
               "\"lines\": [{\"fx\": 0.05, \"fy\": 0, \"width\": 1.5}],"
               "\"bands\": [{\"fx\": 0, \"fy\": 0.1, \"spread\": 0.02, \"proportional\": true}],"
               "\"screens\": [{\"waves\": [[0.2, 0.2], [0.2, -0.2]], \"grain\": 0.5,"
               "\"smoothing\": {\"level\": 0.1, \"steered\": true}}],"
               "\"passes\": [{\"kind\": \"lowpass\", \"cutoff\": 0.3, \"screen\": 1}],"
               "\"notches\": [{\"fx\": 0.2, \"fy\": 0.2, \"radius\": 0.02, \"screen\": 1},"
               "{\"fx\": 0.1, \"fy\": 0, \"radius\": 0.01}]}"));
    assert_ok(imaging_recipe_format(&page, &text));
    assert_ok(parse(&recipe, text));
    assert_true(imaging_recipe_equal(&recipe, &page));
    assert_true(recipe.patterns.screens[0].grain == 0.5 &&
                recipe.patterns.screens[0].smoothing.steered);
    recipe.notches[1].radius = 0.03;
    assert_true(imaging_recipe_same_patterns(&recipe, &page));
    recipe.notches[0].radius = 0.03;
    assert_false(imaging_recipe_same_patterns(&recipe, &page));

    /* Merging numbers the new screen after the old one. It is the coarser. */
    page.patterns.screens[0].waves[0].fx = 0.1;
    page.passes[0].cutoff = 0.25;
    assert_ok(imaging_recipe_merge(&recipe, &page));
    assert_ok(imaging_recipe_part(&part, &recipe, 2));
    assert_true(part.notch_count == 1 && part.notches[0].radius == 0.02);
    assert_true(part.smoothing.level == 0.1 && !part.despeckle &&
                !imaging_recipe_has_patterns(&part));

    imaging_recipe_everywhere(&recipe);
    assert_ok(imaging_recipe_check(&recipe));
    assert_true(recipe.pass_count == 1 && recipe.passes[0].cutoff == 0.25);
    assert_true(recipe.notch_count == 4 && recipe.patterns.band_count == 2);
    imaging_recipe_remove_patterns(&page);
    assert_true(page.pass_count == 0 && page.notch_count == 1 && page.despeckle);
    free(text);
    imaging_recipe_free(&page);
    imaging_recipe_free(&recipe);
    imaging_recipe_free(&part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_version_1_opens),
        cmocka_unit_test(test_writing_keeps_every_bit),
        cmocka_unit_test(test_spelling_makes_no_difference),
        cmocka_unit_test(test_mistakes_are_named),
        cmocka_unit_test(test_editing),
        cmocka_unit_test(test_screens_keep_their_own_filters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
