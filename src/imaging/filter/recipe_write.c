/* Recipes as JSON that people can edit: an item a line, and numbers no longer than they need be. */
#include "imaging/filter/recipe.h"

#include "base/text.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>

typedef json_t *item_writer(const imaging_recipe *recipe, size_t index);

static json_t *write_pass(const imaging_recipe *recipe, size_t index)
{
    const imaging_pass *pass = &recipe->passes[index];
    return json_pack("{ss sf ss si}", "kind", imaging_pass_names[pass->kind], "cutoff",
                     pass->cutoff, "shape", imaging_shape_names[pass->shape], "order",
                     imaging_pass_order(pass));
}

static json_t *write_stripes(const imaging_recipe *recipe, size_t index)
{
    const size_t direction = recipe->stripes[IMAGING_HORIZONTAL].remove ? index : IMAGING_VERTICAL;
    const imaging_stripes stripes = imaging_stripes_in_full(recipe->stripes[direction]);
    return json_pack("{ss sf sf}", "direction", imaging_direction_names[direction], "width",
                     stripes.width, "keep", stripes.keep);
}

static json_t *write_notch(const imaging_recipe *recipe, size_t index)
{
    const imaging_notch *notch = &recipe->notches[index];
    return json_pack("{sf sf sf sb}", "fx", notch->fx, "fy", notch->fy, "radius", notch->radius,
                     "steady", notch->steady);
}

static json_t *write_stroke(const imaging_recipe *recipe, size_t index)
{
    const imaging_stroke *stroke = &recipe->strokes[index];
    json_t *points = json_array();
    for (size_t i = 0; i < stroke->point_count; i++) {
        const imaging_point point = stroke->points[i];
        if (json_array_append_new(points, json_pack("[ff]", point.fx, point.fy)) != 0) {
            json_decref(points);
            return NULL;
        }
    }
    return json_pack("{sf sb so}", "radius", stroke->radius, "erase", stroke->erase, "points",
                     points);
}

/* With the fewest digits that read back as the same numbers, so 0.1 stays 0.1. */
static char *dump(const json_t *item)
{
    char *text = json_dumps(item, JSON_REAL_PRECISION(DBL_DIG));
    json_t *again = text ? json_loads(text, 0, NULL) : NULL;
    const bool exact = json_equal(item, again);
    json_decref(again);
    if (exact)
        return text;
    free(text);
    return json_dumps(item, JSON_REAL_PRECISION(DBL_DECIMAL_DIG));
}

static void write_flag(tf_text *text, const char *key, bool value)
{
    tf_text_printf(text, ",\n  \"%s\": %s", key, value ? "true" : "false");
}

/* Releases the item, which is null if memory ran out. */
static void write_line(tf_text *text, json_t *item)
{
    char *line = item ? dump(item) : NULL;
    if (line)
        tf_text_add(text, line);
    else
        text->failed = true;
    free(line);
    json_decref(item);
}

static void write_list(tf_text *text, const imaging_recipe *recipe, const char *key, size_t count,
                       item_writer *write_item)
{
    tf_text_printf(text, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        tf_text_add(text, i ? ",\n    " : "\n    ");
        write_line(text, write_item(recipe, i));
    }
    tf_text_add(text, count ? "\n  ]" : "]");
}

texfft_status imaging_recipe_format(const imaging_recipe *recipe, char **text)
{
    *text = NULL;
    TF_TRY(imaging_recipe_check(recipe));
    const size_t stripes = (size_t)recipe->stripes[0].remove + recipe->stripes[1].remove;
    tf_text json = {0};
    tf_text_printf(&json, "{\n  \"version\": %d,\n  \"edge\": \"%s\"", IMAGING_RECIPE_VERSION,
                   imaging_edge_names[recipe->edge]);
    write_flag(&json, "drop_mean", recipe->drop_mean);
    write_flag(&json, "unclip", recipe->unclip);
    write_flag(&json, "despeckle", recipe->despeckle);
    if (recipe->smoothing.level > 0) {
        tf_text_add(&json, ",\n  \"smoothing\": ");
        write_line(&json, json_pack("{sf si}", "level", recipe->smoothing.level, "spacing",
                                    imaging_smoothing_spacing(recipe->smoothing)));
    }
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
