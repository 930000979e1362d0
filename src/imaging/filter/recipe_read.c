/* Recipes from JSON. Whatever is not understood is refused by name, never skipped. */
#include "imaging/filter/recipe.h"

#include "base/text.h"
#include "math/integer.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

#define REFUSE(...) TF_FAIL(TEXFFT_ERROR_INVALID, __VA_ARGS__)

typedef texfft_status item_reader(imaging_recipe *recipe, json_t *item);

/* ---- Values. An absent key leaves its value alone. ------------------------------------------- */

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

/* As a person may type it: in any letter case, and with spaces round it. */
static int find_word(const char *const *names, const char *typed)
{
    char word[16] = "";
    typed = typed ? typed + strspn(typed, " ") : "";
    size_t length = strlen(typed);
    while (length > 0 && typed[length - 1] == ' ')
        length--;
    for (size_t i = 0; length < sizeof word && i < length; i++)
        word[i] = (char)(typed[i] >= 'A' && typed[i] <= 'Z' ? typed[i] - 'A' + 'a' : typed[i]);
    return find_name(names, word);
}

/* Adds what would have been accepted to the message. */
static texfft_status offer(const char *const *names)
{
    tf_text list = {0};
    for (size_t i = 0; names[i]; i++)
        tf_text_printf(&list, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    if (!list.failed)
        tf_set_error("%s (expected %s)", texfft_last_error(), list.data);
    tf_text_free(&list);
    return TEXFFT_ERROR_INVALID;
}

/* The first `required` of the keys must be there, and no others than these may be. */
static texfft_status check_keys(json_t *object, const char *const *keys, size_t required)
{
    if (!json_is_object(object))
        return REFUSE("expected an object in { }");
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (find_name(keys, json_object_iter_key(at)) < 0) {
            tf_set_error("unknown key \"%.60s\"", json_object_iter_key(at));
            return offer(keys);
        }
    for (size_t i = 0; i < required; i++)
        if (!json_object_get(object, keys[i]))
            return REFUSE("the key \"%s\" is missing", keys[i]);
    return TEXFFT_OK;
}

static texfft_status read_number(const json_t *object, const char *key, double *value)
{
    const json_t *item = json_object_get(object, key);
    if (item && !json_is_number(item))
        return REFUSE("\"%s\" must be a number, without quotes", key);
    if (item)
        *value = json_number_value(item);
    return TEXFFT_OK;
}

static texfft_status read_flag(const json_t *object, const char *key, bool *value)
{
    const json_t *item = json_object_get(object, key);
    if (item && !json_is_boolean(item))
        return REFUSE("\"%s\" must be true or false", key);
    if (item)
        *value = json_is_true(item);
    return TEXFFT_OK;
}

static texfft_status read_word(const json_t *object, const char *key, const char *const *names,
                               int *value)
{
    const json_t *item = json_object_get(object, key);
    if (!item)
        return TEXFFT_OK;
    *value = find_word(names, json_string_value(item));
    if (*value >= 0)
        return TEXFFT_OK;
    if (json_is_string(item))
        tf_set_error("\"%s\" cannot be \"%.60s\"", key, json_string_value(item));
    else
        tf_set_error("\"%s\" must be a word in quotes", key);
    return offer(names);
}

static texfft_status read_list(imaging_recipe *recipe, const json_t *object, const char *key,
                               item_reader *read_item)
{
    const json_t *list = json_object_get(object, key);
    if (list && !json_is_array(list))
        return REFUSE("\"%s\" must be a list in [ ]", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const texfft_status status = read_item(recipe, json_array_get(list, i));
        if (status != TEXFFT_OK)
            return TF_FAIL(status, "%s[%zu]: %s", key, i, texfft_last_error());
    }
    return TEXFFT_OK;
}

/* ---- Items ----------------------------------------------------------------------------------- */

/* The screen that a pass or a notch belongs to. The screens are read first. */
static texfft_status read_owner(const imaging_recipe *recipe, const json_t *item, int *screen)
{
    double number = 0;
    TF_TRY(read_number(item, "screen", &number));
    if (json_object_get(item, "screen") &&
        (number < 1 || number > (double)recipe->patterns.screen_count || number != floor(number)))
        return REFUSE("\"screen\" must be the number, from 1, of one of the recipe's %zu screens",
                      recipe->patterns.screen_count);
    *screen = (int)number;
    return TEXFFT_OK;
}

static texfft_status read_pass(imaging_recipe *recipe, json_t *item)
{
    int kind = 0, shape = 0, screen = 0;
    double cutoff = 0, order = 2;
    TF_TRY(check_keys(
        item, (const char *const[]){"kind", "cutoff", "shape", "order", "screen", NULL}, 2));
    TF_TRY(read_owner(recipe, item, &screen));
    TF_TRY(read_word(item, "kind", imaging_pass_names, &kind));
    TF_TRY(read_word(item, "shape", imaging_shape_names, &shape));
    TF_TRY(read_number(item, "cutoff", &cutoff));
    TF_TRY(read_number(item, "order", &order));
    if (order < 1 || order > IMAGING_MAX_ORDER || order != floor(order))
        return REFUSE("\"order\" must be a whole number from 1 to %d", IMAGING_MAX_ORDER);
    return imaging_recipe_add_pass(
        recipe,
        (imaging_pass){(imaging_pass_kind)kind, cutoff, (imaging_shape)shape, (int)order, screen});
}

static texfft_status read_smoothing_keys(json_t *item, imaging_smoothing *smoothing)
{
    double spacing = 1;
    TF_TRY(check_keys(item, (const char *const[]){"level", "spacing", "steered", NULL}, 1));
    TF_TRY(read_number(item, "level", &smoothing->level));
    TF_TRY(read_number(item, "spacing", &spacing));
    TF_TRY(read_flag(item, "steered", &smoothing->steered));
    if (spacing < 1 || spacing > IMAGING_MAX_SPACING || spacing != floor(spacing))
        return REFUSE("\"spacing\" must be a whole number from 1 to %d", IMAGING_MAX_SPACING);
    smoothing->spacing = (int)spacing;
    return TEXFFT_OK;
}

static texfft_status read_smoothing(const json_t *object, imaging_smoothing *smoothing)
{
    json_t *item = json_object_get(object, "smoothing");
    if (item && read_smoothing_keys(item, smoothing) != TEXFFT_OK)
        return REFUSE("smoothing: %s", texfft_last_error());
    return TEXFFT_OK;
}

static texfft_status read_screen(imaging_recipe *recipe, json_t *item)
{
    imaging_screen screen = {0};
    TF_TRY(check_keys(item, (const char *const[]){"waves", "smoothing", "grain", NULL}, 1));
    TF_TRY(read_number(item, "grain", &screen.grain));
    TF_TRY(read_smoothing(item, &screen.smoothing));
    const json_t *waves = json_object_get(item, "waves");
    screen.wave_count = json_array_size(waves);
    if (!json_is_array(waves) || screen.wave_count < (screen.grain == 0) ||
        screen.wave_count > IMAGING_MAX_SCREEN_WAVES)
        return REFUSE("\"waves\" must be a list of 1 to %d [fx, fy]", IMAGING_MAX_SCREEN_WAVES);
    for (size_t i = 0; i < screen.wave_count; i++)
        if (json_unpack(json_array_get(waves, i), "[FF!]", &screen.waves[i].fx,
                        &screen.waves[i].fy) != 0)
            return REFUSE("waves[%zu] must be two numbers, [fx, fy]", i);
    return imaging_recipe_merge(recipe, &(imaging_recipe){.patterns = {1, .screens = {screen}}});
}

static texfft_status read_band(imaging_recipe *recipe, json_t *item)
{
    imaging_recipe own = {.patterns.band_count = 1};
    imaging_band *band = own.patterns.bands;
    TF_TRY(check_keys(item, (const char *const[]){"fx", "fy", "spread", "proportional", NULL}, 3));
    TF_TRY(read_number(item, "fx", &band->fx));
    TF_TRY(read_number(item, "fy", &band->fy));
    TF_TRY(read_number(item, "spread", &band->spread));
    TF_TRY(read_flag(item, "proportional", &band->proportional));
    return imaging_recipe_merge(recipe, &own);
}

static texfft_status read_lines(imaging_recipe *recipe, json_t *item)
{
    imaging_recipe own = {.patterns.line_count = 1};
    imaging_lines *lines = own.patterns.lines;
    TF_TRY(check_keys(item, (const char *const[]){"fx", "fy", "width", NULL}, 3));
    TF_TRY(read_number(item, "fx", &lines->fx));
    TF_TRY(read_number(item, "fy", &lines->fy));
    TF_TRY(read_number(item, "width", &lines->width));
    return imaging_recipe_merge(recipe, &own);
}

static texfft_status read_stripes(imaging_recipe *recipe, json_t *item)
{
    int direction = 0;
    TF_TRY(check_keys(item, (const char *const[]){"direction", "width", "keep", NULL}, 1));
    TF_TRY(read_word(item, "direction", imaging_direction_names, &direction));
    imaging_stripes *stripes = &recipe->stripes[direction];
    if (stripes->remove)
        return REFUSE("%s stripes are listed twice", imaging_direction_names[direction]);
    stripes->remove = true;
    TF_TRY(read_number(item, "width", &stripes->width));
    return read_number(item, "keep", &stripes->keep);
}

static texfft_status read_notch(imaging_recipe *recipe, json_t *item)
{
    imaging_notch notch = {0};
    TF_TRY(
        check_keys(item, (const char *const[]){"fx", "fy", "radius", "steady", "screen", NULL}, 3));
    TF_TRY(read_owner(recipe, item, &notch.screen));
    TF_TRY(read_number(item, "fx", &notch.fx));
    TF_TRY(read_number(item, "fy", &notch.fy));
    TF_TRY(read_number(item, "radius", &notch.radius));
    TF_TRY(read_flag(item, "steady", &notch.steady));
    return imaging_recipe_add_notch(recipe, notch);
}

/* Builds the stroke in a recipe of its own, which counts its points in constant time. */
static texfft_status read_path(imaging_recipe *own, json_t *item)
{
    double radius = 0;
    bool erase = false;
    TF_TRY(check_keys(item, (const char *const[]){"radius", "points", "erase", NULL}, 2));
    TF_TRY(read_number(item, "radius", &radius));
    TF_TRY(read_flag(item, "erase", &erase));
    const json_t *points = json_object_get(item, "points");
    if (json_array_size(points) == 0)
        return REFUSE("\"points\" must be a list of one or more [fx, fy]");
    for (size_t i = 0; i < json_array_size(points); i++) {
        imaging_point point;
        if (json_unpack(json_array_get(points, i), "[FF!]", &point.fx, &point.fy) != 0)
            return REFUSE("points[%zu] must be two numbers, [fx, fy]", i);
        TF_TRY(i ? imaging_recipe_add_point(own, point)
                 : imaging_recipe_add_stroke(own, radius, erase, point));
    }
    return TEXFFT_OK;
}

/* Moves the stroke into the room that read_recipe() made. */
static texfft_status read_stroke(imaging_recipe *recipe, json_t *item)
{
    imaging_recipe own = {0};
    const texfft_status status = read_path(&own, item);
    if (status == TEXFFT_OK && own.strokes)
        recipe->strokes[recipe->stroke_count++] = own.strokes[--own.stroke_count];
    imaging_recipe_free(&own);
    return status;
}

/* It comes first, since the keys of a newer version are not mistakes. */
static texfft_status read_version(const json_t *root, int *found)
{
    double version = 0;
    if (!json_object_get(root, "version"))
        return REFUSE("this is not a recipe: it has no \"version\" key");
    TF_TRY(read_number(root, "version", &version));
    if (version < 1 || version != floor(version))
        return REFUSE("\"version\" must be a whole number from 1");
    if (version > IMAGING_RECIPE_VERSION)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                       "the recipe has version %g, which is newer than this texfft reads (%d)",
                       version, IMAGING_RECIPE_VERSION);
    *found = (int)version;
    return TEXFFT_OK;
}

/* A recipe that calls itself version 1 must open in a release that knows no other. */
static texfft_status check_root(json_t *root)
{
    enum { VERSION_1_KEYS = 10 };
    static const char *const keys[] = {"version",   "edge",    "drop_mean", "unclip",  "despeckle",
                                       "smoothing", "passes",  "stripes",   "notches", "strokes",
                                       "destripe",  "screens", "bands",     "lines",   NULL};
    int version = 0;
    TF_TRY(read_version(root, &version));
    for (size_t i = VERSION_1_KEYS; version == 1 && keys[i]; i++)
        if (json_object_get(root, keys[i]))
            return REFUSE("the key \"%s\" needs \"version\": 2", keys[i]);
    if (version == 1 && json_object_get(json_object_get(root, "smoothing"), "steered"))
        return REFUSE("the key \"steered\" needs \"version\": 2");
    return check_keys(root, keys, 1);
}

static texfft_status read_recipe(imaging_recipe *recipe, json_t *root)
{
    int edge = 0, directions = 0;
    TF_TRY(check_root(root));
    TF_TRY(read_word(root, "destripe", imaging_destripe_names, &directions));
    for (int i = 0; i < 2; i++)
        recipe->destripe[i] = directions >> i & 1;
    TF_TRY(read_word(root, "edge", imaging_edge_names, &edge));
    recipe->edge = (imaging_edge)edge;
    TF_TRY(read_flag(root, "drop_mean", &recipe->drop_mean));
    TF_TRY(read_flag(root, "unclip", &recipe->unclip));
    TF_TRY(read_flag(root, "despeckle", &recipe->despeckle));
    TF_TRY(read_list(recipe, root, "screens", read_screen));
    TF_TRY(read_list(recipe, root, "bands", read_band));
    TF_TRY(read_list(recipe, root, "lines", read_lines));
    TF_TRY(read_smoothing(root, &recipe->smoothing));
    TF_TRY(read_list(recipe, root, "passes", read_pass));
    TF_TRY(read_list(recipe, root, "stripes", read_stripes));
    TF_TRY(read_list(recipe, root, "notches", read_notch));
    /* A list's capacity is a power of two. */
    const size_t strokes = json_array_size(json_object_get(root, "strokes"));
    recipe->strokes = calloc((size_t)1 << tf_log2_ceil(strokes + 1), sizeof *recipe->strokes);
    if (!recipe->strokes)
        return TF_OUT_OF_MEMORY();
    TF_TRY(read_list(recipe, root, "strokes", read_stroke));
    return imaging_recipe_check(recipe);
}

/* ---- Text ------------------------------------------------------------------------------------ */

/* Windows saves "Unicode" as UTF-16. A sound recipe is all ASCII, so other characters need only
 * stay wrong. */
static void narrow(tf_text *text, const unsigned char *bytes, size_t size, bool big_endian)
{
    for (size_t i = 0; i + 1 < size; i += 2) {
        const unsigned unit = bytes[i + big_endian] | (unsigned)bytes[i + !big_endian] << 8;
        tf_text_append(text, &(char){(char)(unit < 0x80 ? unit : '?')}, 1);
    }
}

/* The two slips that other formats forgive. The parser stopped just before `end`. */
static const char *name_slip(const char *text, size_t end)
{
    if (end > 0 && (text[end - 1] == '/' || text[end - 1] == '#'))
        return "; JSON has no comments";
    if (end == 0 || (text[end - 1] != '}' && text[end - 1] != ']'))
        return "";
    for (end--; end > 0 && strchr(" \t\r\n", text[end - 1]);)
        end--;
    return end > 0 && text[end - 1] == ',' ? "; JSON has no comma after the last item" : "";
}

static texfft_status parse_utf8(imaging_recipe *recipe, const char *text, size_t size)
{
    if (size == 0)
        return REFUSE("the recipe is empty");
    json_error_t error;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        return REFUSE("not valid JSON at line %d, column %d: %s%s", error.line, error.column,
                      error.text, name_slip(text, tf_min((size_t)error.position, size)));
    const texfft_status status = read_recipe(recipe, root);
    json_decref(root);
    if (status != TEXFFT_OK)
        imaging_recipe_free(recipe);
    return status;
}

texfft_status imaging_recipe_parse(imaging_recipe *recipe, const void *bytes, size_t size)
{
    *recipe = (imaging_recipe){0};
    const unsigned char *byte = bytes;
    if (size > LARGEST_FILE)
        return REFUSE("a recipe is at most %d MiB", LARGEST_FILE >> 20);
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        return parse_utf8(recipe, (const char *)bytes + 3, size - 3);
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return parse_utf8(recipe, bytes, size);
    tf_text text = {0};
    narrow(&text, byte + 2, size - 2, byte[0] == 0xfe);
    texfft_status status;
    if (text.failed)
        status = TF_OUT_OF_MEMORY();
    else
        status = parse_utf8(recipe, text.data, text.length);
    tf_text_free(&text);
    return status;
}

texfft_status imaging_recipe_read(imaging_recipe *recipe, const char *path)
{
    *recipe = (imaging_recipe){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE("%s: %s", path, strerror(errno));
    tf_text text = {0};
    char block[4096];
    while (!feof(file) && !ferror(file) && !text.failed && text.length <= LARGEST_FILE)
        tf_text_append(&text, block, fread(block, 1, sizeof block, file));
    texfft_status status;
    if (ferror(file))
        status = REFUSE("%s", strerror(errno));
    else if (text.failed)
        status = TF_OUT_OF_MEMORY();
    else
        status = imaging_recipe_parse(recipe, text.data, text.length);
    fclose(file);
    tf_text_free(&text);
    if (status != TEXFFT_OK)
        tf_set_error("%s: %s", path, texfft_last_error());
    return status;
}
