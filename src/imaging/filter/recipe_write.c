/* Recipes as JSON that people can edit: an item a line, and numbers no longer than they need be.
 * All of its strings are the recipe's own words, so none needs escaping. */
#include "imaging/filter/recipe.h"

#include "base/text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void item_writer(tf_text *text, const imaging_recipe *recipe, size_t index);

/* ---- Values. Each follows `lead`, which holds its key and whatever comes before. --------------
 */

/* With the fewest digits that read back as the same number, so 0.1 stays 0.1. */
static void write_number(tf_text *text, const char *lead, double value)
{
    char digits[40];
    snprintf(digits, sizeof digits, "%.*g", DBL_DIG, value);
    if (strtod(digits, NULL) != value)
        snprintf(digits, sizeof digits, "%.*g", DBL_DECIMAL_DIG, value);
    /* The host's locale chose the decimal point. */
    const size_t whole = strspn(digits, "-+e0123456789");
    const char *fraction = digits + whole + strcspn(digits + whole, "0123456789");
    tf_text_printf(text, "%s%.*s%s%s", lead, (int)whole, digits, *fraction ? "." : "", fraction);
}

static void write_flag(tf_text *text, const char *lead, bool value)
{
    tf_text_printf(text, "%s%s", lead, value ? "true" : "false");
}

static void write_word(tf_text *text, const char *lead, const char *word)
{
    tf_text_printf(text, "%s\"%s\"", lead, word);
}

static void write_smoothing(tf_text *text, const char *lead, imaging_smoothing smoothing)
{
    if (smoothing.level == 0)
        return;
    tf_text_add(text, lead);
    write_number(text, "{\"level\": ", smoothing.level);
    tf_text_printf(text, ", \"spacing\": %d%s}", imaging_smoothing_spacing(smoothing),
                   smoothing.steered ? ", \"steered\": true" : "");
}

static void write_points(tf_text *text, const char *lead, const imaging_point *points, size_t count)
{
    tf_text_printf(text, "%s[", lead);
    for (size_t i = 0; i < count; i++) {
        write_number(text, i ? ", [" : "[", points[i].fx);
        write_number(text, ", ", points[i].fy);
        tf_text_add(text, "]");
    }
    tf_text_add(text, "]");
}

/* ---- Lists ----------------------------------------------------------------------------------- */

static void write_pass(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_pass *pass = &recipe->passes[index];
    write_word(text, "\"kind\": ", imaging_pass_names[pass->kind]);
    write_number(text, ", \"cutoff\": ", pass->cutoff);
    write_word(text, ", \"shape\": ", imaging_shape_names[pass->shape]);
    write_number(text, ", \"order\": ", imaging_pass_order(pass));
    if (pass->screen)
        write_number(text, ", \"screen\": ", pass->screen);
}

static void write_stripes(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const size_t direction = recipe->stripes[IMAGING_HORIZONTAL].remove ? index : IMAGING_VERTICAL;
    const imaging_stripes stripes = imaging_stripes_in_full(recipe->stripes[direction]);
    write_word(text, "\"direction\": ", imaging_direction_names[direction]);
    write_number(text, ", \"width\": ", stripes.width);
    write_number(text, ", \"keep\": ", stripes.keep);
}

static void write_notch(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_notch *notch = &recipe->notches[index];
    write_number(text, "\"fx\": ", notch->fx);
    write_number(text, ", \"fy\": ", notch->fy);
    write_number(text, ", \"radius\": ", notch->radius);
    write_flag(text, ", \"steady\": ", notch->steady);
    if (notch->screen)
        write_number(text, ", \"screen\": ", notch->screen);
}

static void write_stroke(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_stroke *stroke = &recipe->strokes[index];
    write_number(text, "\"radius\": ", stroke->radius);
    write_flag(text, ", \"erase\": ", stroke->erase);
    write_points(text, ", \"points\": ", stroke->points, stroke->point_count);
}

static void write_screen(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_screen *screen = &recipe->patterns.screens[index];
    write_points(text, "\"waves\": ", screen->waves, screen->wave_count);
    if (screen->grain > 0)
        write_number(text, ", \"grain\": ", screen->grain);
    write_smoothing(text, ", \"smoothing\": ", screen->smoothing);
}

static void write_band(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_band *band = &recipe->patterns.bands[index];
    write_number(text, "\"fx\": ", band->fx);
    write_number(text, ", \"fy\": ", band->fy);
    write_number(text, ", \"spread\": ", band->spread);
    write_flag(text, ", \"proportional\": ", band->proportional);
}

static void write_lines(tf_text *text, const imaging_recipe *recipe, size_t index)
{
    const imaging_lines *lines = &recipe->patterns.lines[index];
    write_number(text, "\"fx\": ", lines->fx);
    write_number(text, ", \"fy\": ", lines->fy);
    write_number(text, ", \"width\": ", lines->width);
}

/* Each item is an object, whose members `write_item` writes. */
static void write_list(tf_text *text, const imaging_recipe *recipe, const char *key, size_t count,
                       item_writer *write_item)
{
    tf_text_printf(text, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        tf_text_add(text, i ? "},\n    {" : "\n    {");
        write_item(text, recipe, i);
    }
    tf_text_add(text, count ? "}\n  ]" : "]");
}

texfft_status imaging_recipe_format(const imaging_recipe *recipe, char **text)
{
    *text = NULL;
    TF_TRY(imaging_recipe_check(recipe));
    const size_t stripes = (size_t)recipe->stripes[0].remove + recipe->stripes[1].remove;
    tf_text json = {0};
    write_number(&json, "{\n  \"version\": ", IMAGING_RECIPE_VERSION);
    write_word(&json, ",\n  \"edge\": ", imaging_edge_names[recipe->edge]);
    write_flag(&json, ",\n  \"drop_mean\": ", recipe->drop_mean);
    write_flag(&json, ",\n  \"unclip\": ", recipe->unclip);
    write_flag(&json, ",\n  \"despeckle\": ", recipe->despeckle);
    if (imaging_recipe_destripes(recipe))
        write_word(&json, ",\n  \"destripe\": ",
                   imaging_destripe_names[recipe->destripe[IMAGING_HORIZONTAL] +
                                          2 * recipe->destripe[IMAGING_VERTICAL]]);
    write_smoothing(&json, ",\n  \"smoothing\": ", recipe->smoothing);
    const imaging_patterns *patterns = &recipe->patterns;
    if (patterns->line_count > 0)
        write_list(&json, recipe, "lines", patterns->line_count, write_lines);
    if (patterns->band_count > 0)
        write_list(&json, recipe, "bands", patterns->band_count, write_band);
    if (patterns->screen_count > 0)
        write_list(&json, recipe, "screens", patterns->screen_count, write_screen);
    write_list(&json, recipe, "passes", recipe->pass_count, write_pass);
    write_list(&json, recipe, "stripes", stripes, write_stripes);
    write_list(&json, recipe, "notches", recipe->notch_count, write_notch);
    write_list(&json, recipe, "strokes", recipe->stroke_count, write_stroke);
    tf_text_add(&json, "\n}\n");
    if (json.failed) {
        tf_text_free(&json);
        return TF_OUT_OF_MEMORY();
    }
    *text = json.data;
    return TEXFFT_OK;
}
