/* Building, comparing and checking recipes. */
#include "imaging/filter/recipe.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const imaging_edge_names[] = {"mirror", "clamp", "zero", "wrap", NULL};
const char *const imaging_pass_names[] = {"lowpass", "highpass", NULL};
const char *const imaging_shape_names[] = {"butterworth", "gaussian", "ideal", NULL};
const char *const imaging_direction_names[] = {"horizontal", "vertical", NULL};
const char *const imaging_destripe_names[] = {"none", "horizontal", "vertical", "both", NULL};

/* Widths stay where their squares, and the inverses of those, are ordinary floats. */
static const double least_width = 1e-9;
static const double most_width = 1e9;

/* ---- Checking -------------------------------------------------------------------------------- */

static texfft_status check_width(const char *name, double value, bool may_be_zero)
{
    if ((value >= least_width && value <= most_width) || (may_be_zero && value == 0))
        return TEXFFT_OK;
    if (value > 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s is %g, but must be from %g to %g", name, value,
                       least_width, most_width);
    return TF_FAIL(TEXFFT_ERROR_INVALID, "%s is %g, but must be above zero", name, value);
}

static texfft_status check_point(const char *name, double fx, double fy)
{
    if (fabs(fx) <= 0.5 && fabs(fy) <= 0.5)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID,
                   "%s lies at (%g, %g), but frequencies run from -0.5 to 0.5 cycles per pixel",
                   name, fx, fy);
}

static texfft_status check_count(const char *name, size_t count, size_t most)
{
    if (count <= most)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID, "a recipe holds at most %zu %s", most, name);
}

static texfft_status check_pass(const imaging_pass *pass)
{
    if ((unsigned)pass->kind > IMAGING_HIGHPASS || (unsigned)pass->shape > IMAGING_IDEAL)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a pass has an unknown kind or shape");
    if (pass->order < 0 || pass->order > IMAGING_MAX_ORDER)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the order is %d, but must be from 1 to %d",
                       pass->order, IMAGING_MAX_ORDER);
    return check_width("the cutoff", pass->cutoff, false);
}

static texfft_status check_notch(const imaging_notch *notch)
{
    TF_TRY(check_point("a notch", notch->fx, notch->fy));
    return check_width("a notch's radius", notch->radius, notch->steady);
}

static size_t count_steady(const imaging_recipe *recipe)
{
    size_t count = 0;
    for (size_t i = 0; i < recipe->notch_count; i++)
        count += recipe->notches[i].steady;
    return count;
}

static size_t count_points(const imaging_recipe *recipe)
{
    size_t count = 0;
    for (size_t i = 0; i < recipe->stroke_count; i++)
        count += recipe->strokes[i].point_count;
    return count;
}

static texfft_status check_smoothing(imaging_smoothing smoothing)
{
    if (smoothing.spacing < 0 || smoothing.spacing > IMAGING_MAX_SPACING)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "the smoothing's spacing is %d, but must be from 1 to %d", smoothing.spacing,
                       IMAGING_MAX_SPACING);
    return check_width("the smoothing's level", smoothing.level, true);
}

/* The work of following a pattern grows with its period. */
static texfft_status check_wave(const char *name, double fx, double fy, double longest)
{
    TF_TRY(check_point(name, fx, fy));
    if (hypot(fx, fy) * longest >= 1)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID, "%s lies at (%g, %g), but its period may be at most %g",
                   name, fx, fy, longest);
}

static texfft_status check_screen(const imaging_screen *screen)
{
    if (!(screen->grain >= 0 && screen->grain <= 1e9))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a screen's grain is %g, but must be from 0 to 1e9",
                       screen->grain);
    if (screen->wave_count < (screen->grain == 0) || screen->wave_count > IMAGING_MAX_SCREEN_WAVES)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a screen has from 1 to %d waves, or grain",
                       IMAGING_MAX_SCREEN_WAVES);
    for (size_t i = 0; i < screen->wave_count; i++)
        TF_TRY(check_wave("a screen's wave", screen->waves[i].fx, screen->waves[i].fy,
                          IMAGING_COARSEST_SCREEN));
    return check_smoothing(screen->smoothing);
}

static texfft_status check_owner(int screen, const imaging_patterns *patterns)
{
    if (screen >= 0 && (size_t)screen <= patterns->screen_count)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID, "there is no screen %d: the recipe has %zu", screen,
                   patterns->screen_count);
}

static texfft_status check_patterns(const imaging_patterns *patterns)
{
    TF_TRY(check_count("screens", patterns->screen_count, IMAGING_MAX_SCREENS));
    TF_TRY(check_count("bands", patterns->band_count, IMAGING_MAX_BANDS));
    TF_TRY(check_count("sets of lines", patterns->line_count, IMAGING_MAX_LINES));
    for (size_t i = 0; i < patterns->screen_count; i++)
        TF_TRY(check_screen(&patterns->screens[i]));
    for (size_t i = 0; i < patterns->band_count; i++) {
        const imaging_band band = patterns->bands[i];
        TF_TRY(check_wave("a band", band.fx, band.fy, IMAGING_LONGEST_PERIOD));
        if (!(band.spread >= least_width && band.spread <= IMAGING_WIDEST_SPREAD &&
              band.spread < hypot(band.fx, band.fy)))
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "a band's spread is %g, but must be above zero, below its frequency and "
                           "at most %g",
                           band.spread, IMAGING_WIDEST_SPREAD);
    }
    for (size_t i = 0; i < patterns->line_count; i++) {
        const imaging_lines lines = patterns->lines[i];
        TF_TRY(check_wave("a set of lines", lines.fx, lines.fy, IMAGING_LONGEST_PERIOD));
        if (!(lines.width > 0 && lines.width <= IMAGING_WIDEST_LINE &&
              lines.width * hypot(lines.fx, lines.fy) <= 0.5))
            return TF_FAIL(
                TEXFFT_ERROR_INVALID,
                "the lines' width is %g, but must be above zero, and at most %d and half "
                "their period",
                lines.width, IMAGING_WIDEST_LINE);
    }
    return TEXFFT_OK;
}

texfft_status imaging_recipe_check(const imaging_recipe *recipe)
{
    TF_TRY(check_smoothing(recipe->smoothing));
    TF_TRY(check_patterns(&recipe->patterns));
    if ((unsigned)recipe->edge > IMAGING_EDGE_WRAP)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the edge mode is unknown");
    TF_TRY(check_count("passes", recipe->pass_count, IMAGING_MAX_PASSES));
    TF_TRY(check_count("notches", recipe->notch_count, IMAGING_MAX_NOTCHES));
    TF_TRY(check_count("steady notches", count_steady(recipe), IMAGING_MAX_STEADY));
    TF_TRY(check_count("stroke points", count_points(recipe), IMAGING_MAX_POINTS));
    for (size_t i = 0; i < recipe->pass_count; i++) {
        TF_TRY(check_pass(&recipe->passes[i]));
        TF_TRY(check_owner(recipe->passes[i].screen, &recipe->patterns));
    }
    for (size_t i = 0; i < 2; i++) {
        TF_TRY(check_width("the stripes' width", recipe->stripes[i].width, true));
        TF_TRY(check_width("the stripes' keep", recipe->stripes[i].keep, true));
    }
    for (size_t i = 0; i < recipe->notch_count; i++) {
        TF_TRY(check_notch(&recipe->notches[i]));
        TF_TRY(check_owner(recipe->notches[i].screen, &recipe->patterns));
    }
    for (size_t i = 0; i < recipe->stroke_count; i++) {
        const imaging_stroke *stroke = &recipe->strokes[i];
        TF_TRY(check_width("a stroke's radius", stroke->radius, false));
        if (stroke->point_count == 0)
            return TF_FAIL(TEXFFT_ERROR_INVALID, "a stroke has no points");
        for (size_t j = 0; j < stroke->point_count; j++)
            TF_TRY(check_point("a stroke's point", stroke->points[j].fx, stroke->points[j].fy));
    }
    return TEXFFT_OK;
}

/* ---- Building -------------------------------------------------------------------------------- */

/* Makes room for one more item. Capacities are powers of two, so appending takes linear time. */
static void *grow(void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    return realloc(items, (count ? 2 * count : 1) * size);
}

texfft_status imaging_recipe_add_pass(imaging_recipe *recipe, imaging_pass pass)
{
    TF_TRY(check_pass(&pass));
    TF_TRY(check_count("passes", recipe->pass_count + 1, IMAGING_MAX_PASSES));
    recipe->passes[recipe->pass_count++] = pass;
    return TEXFFT_OK;
}

texfft_status imaging_recipe_add_notch(imaging_recipe *recipe, imaging_notch notch)
{
    TF_TRY(check_notch(&notch));
    TF_TRY(check_count("notches", recipe->notch_count + 1, IMAGING_MAX_NOTCHES));
    if (notch.steady)
        TF_TRY(check_count("steady notches", count_steady(recipe) + 1, IMAGING_MAX_STEADY));
    imaging_notch *notches = grow(recipe->notches, recipe->notch_count, sizeof *notches);
    if (!notches)
        return TF_OUT_OF_MEMORY();
    notches[recipe->notch_count++] = notch;
    recipe->notches = notches;
    return TEXFFT_OK;
}

/* The two below leave the total of points to their callers: counting it each time is quadratic. */
static texfft_status append_point(imaging_stroke *stroke, imaging_point point)
{
    TF_TRY(check_point("a stroke's point", point.fx, point.fy));
    imaging_point *points = grow(stroke->points, stroke->point_count, sizeof *points);
    if (!points)
        return TF_OUT_OF_MEMORY();
    points[stroke->point_count++] = point;
    stroke->points = points;
    return TEXFFT_OK;
}

static texfft_status append_stroke(imaging_recipe *recipe, const imaging_stroke *model)
{
    TF_TRY(check_width("a stroke's radius", model->radius, false));
    imaging_stroke *strokes = grow(recipe->strokes, recipe->stroke_count, sizeof *strokes);
    if (!strokes)
        return TF_OUT_OF_MEMORY();
    recipe->strokes = strokes;
    imaging_stroke stroke = {.radius = model->radius, .erase = model->erase};
    texfft_status status = TEXFFT_OK;
    for (size_t i = 0; i < model->point_count && status == TEXFFT_OK; i++)
        status = append_point(&stroke, model->points[i]);
    if (status == TEXFFT_OK)
        strokes[recipe->stroke_count++] = stroke;
    else
        free(stroke.points);
    return status;
}

texfft_status imaging_recipe_add_stroke(imaging_recipe *recipe, double radius, bool erase,
                                        imaging_point first)
{
    TF_TRY(check_count("stroke points", count_points(recipe) + 1, IMAGING_MAX_POINTS));
    return append_stroke(recipe, &(imaging_stroke){radius, erase, 1, &first});
}

texfft_status imaging_recipe_add_point(imaging_recipe *recipe, imaging_point point)
{
    if (recipe->stroke_count == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "there is no stroke to continue");
    TF_TRY(check_count("stroke points", count_points(recipe) + 1, IMAGING_MAX_POINTS));
    return append_point(&recipe->strokes[recipe->stroke_count - 1], point);
}

static void remove_item(void *items, size_t *count, size_t size, size_t index)
{
    if (index >= *count)
        return;
    char *item = (char *)items + index * size;
    memmove(item, item + size, (--*count - index) * size);
}

void imaging_recipe_remove_pass(imaging_recipe *recipe, size_t index)
{
    remove_item(recipe->passes, &recipe->pass_count, sizeof *recipe->passes, index);
}

void imaging_recipe_remove_notch(imaging_recipe *recipe, size_t index)
{
    remove_item(recipe->notches, &recipe->notch_count, sizeof *recipe->notches, index);
}

void imaging_recipe_clear_strokes(imaging_recipe *recipe)
{
    for (size_t i = 0; i < recipe->stroke_count; i++)
        free(recipe->strokes[i].points);
    free(recipe->strokes);
    recipe->strokes = NULL;
    recipe->stroke_count = 0;
}

imaging_pass *imaging_recipe_find_pass(imaging_recipe *recipe, imaging_pass_kind kind)
{
    for (size_t i = 0; i < recipe->pass_count; i++)
        if (recipe->passes[i].kind == kind && !recipe->passes[i].screen)
            return &recipe->passes[i];
    return NULL;
}

static texfft_status append_patterns(imaging_patterns *to, const imaging_patterns *from)
{
    TF_TRY(check_count("screens", to->screen_count + from->screen_count, IMAGING_MAX_SCREENS));
    TF_TRY(check_count("bands", to->band_count + from->band_count, IMAGING_MAX_BANDS));
    TF_TRY(check_count("sets of lines", to->line_count + from->line_count, IMAGING_MAX_LINES));
    for (size_t i = 0; i < from->screen_count; i++)
        to->screens[to->screen_count++] = from->screens[i];
    for (size_t i = 0; i < from->band_count; i++)
        to->bands[to->band_count++] = from->bands[i];
    for (size_t i = 0; i < from->line_count; i++)
        to->lines[to->line_count++] = from->lines[i];
    return TEXFFT_OK;
}

static texfft_status append_recipe(imaging_recipe *recipe, const imaging_recipe *other)
{
    const int screens = (int)recipe->patterns.screen_count;
    TF_TRY(append_patterns(&recipe->patterns, &other->patterns));
    recipe->drop_mean |= other->drop_mean;
    recipe->unclip |= other->unclip;
    recipe->despeckle |= other->despeckle;
    if (recipe->smoothing.level == 0)
        recipe->smoothing = other->smoothing;
    for (size_t i = 0; i < 2; i++) {
        recipe->destripe[i] |= other->destripe[i];
        if (!recipe->stripes[i].remove)
            recipe->stripes[i] = other->stripes[i];
    }
    for (size_t i = 0; i < other->pass_count; i++) {
        imaging_pass pass = other->passes[i];
        pass.screen += pass.screen ? screens : 0;
        TF_TRY(imaging_recipe_add_pass(recipe, pass));
    }
    for (size_t i = 0; i < other->notch_count; i++) {
        imaging_notch notch = other->notches[i];
        notch.screen += notch.screen ? screens : 0;
        TF_TRY(imaging_recipe_add_notch(recipe, notch));
    }
    for (size_t i = 0; i < other->stroke_count; i++)
        TF_TRY(append_stroke(recipe, &other->strokes[i]));
    return imaging_recipe_check(recipe);
}

texfft_status imaging_recipe_copy(imaging_recipe *copy, const imaging_recipe *recipe)
{
    *copy = (imaging_recipe){.edge = recipe->edge};
    const texfft_status status = append_recipe(copy, recipe);
    if (status != TEXFFT_OK)
        imaging_recipe_free(copy);
    return status;
}

texfft_status imaging_recipe_merge(imaging_recipe *recipe, const imaging_recipe *other)
{
    imaging_recipe merged;
    TF_TRY(imaging_recipe_copy(&merged, recipe));
    const texfft_status status = append_recipe(&merged, other);
    imaging_recipe_free(status == TEXFFT_OK ? recipe : &merged);
    if (status == TEXFFT_OK)
        *recipe = merged;
    return status;
}

void imaging_recipe_free(imaging_recipe *recipe)
{
    if (!recipe)
        return;
    imaging_recipe_clear_strokes(recipe);
    free(recipe->notches);
    *recipe = (imaging_recipe){0};
}

/* ---- Comparing ------------------------------------------------------------------------------- */

static bool same_pass(const imaging_pass *a, const imaging_pass *b)
{
    return a->kind == b->kind && a->cutoff == b->cutoff && a->shape == b->shape &&
           imaging_pass_order(a) == imaging_pass_order(b) && a->screen == b->screen;
}

static bool same_stripes(imaging_stripes a, imaging_stripes b)
{
    a = imaging_stripes_in_full(a);
    b = imaging_stripes_in_full(b);
    return a.remove == b.remove && (!a.remove || (a.width == b.width && a.keep == b.keep));
}

static bool same_smoothing(imaging_smoothing a, imaging_smoothing b)
{
    return a.level == b.level &&
           (a.level == 0 || (imaging_smoothing_spacing(a) == imaging_smoothing_spacing(b) &&
                             a.steered == b.steered));
}

static bool same_notch(const imaging_notch *a, const imaging_notch *b)
{
    return a->fx == b->fx && a->fy == b->fy && a->radius == b->radius && a->steady == b->steady &&
           a->screen == b->screen;
}

static bool same_stroke(const imaging_stroke *a, const imaging_stroke *b)
{
    bool same = a->radius == b->radius && a->erase == b->erase && a->point_count == b->point_count;
    for (size_t i = 0; same && i < a->point_count; i++)
        same = a->points[i].fx == b->points[i].fx && a->points[i].fy == b->points[i].fy;
    return same;
}

static bool same_screen(const imaging_screen *a, const imaging_screen *b)
{
    bool same = a->wave_count == b->wave_count && a->grain == b->grain &&
                same_smoothing(a->smoothing, b->smoothing);
    for (size_t i = 0; same && i < a->wave_count; i++)
        same = a->waves[i].fx == b->waves[i].fx && a->waves[i].fy == b->waves[i].fy;
    return same;
}

static bool same_patterns(const imaging_patterns *a, const imaging_patterns *b)
{
    bool same = a->screen_count == b->screen_count && a->band_count == b->band_count &&
                a->line_count == b->line_count;
    for (size_t i = 0; same && i < a->screen_count; i++)
        same = same_screen(&a->screens[i], &b->screens[i]);
    for (size_t i = 0; same && i < a->band_count; i++)
        same = a->bands[i].fx == b->bands[i].fx && a->bands[i].fy == b->bands[i].fy &&
               a->bands[i].spread == b->bands[i].spread &&
               a->bands[i].proportional == b->bands[i].proportional;
    for (size_t i = 0; same && i < a->line_count; i++)
        same = a->lines[i].fx == b->lines[i].fx && a->lines[i].fy == b->lines[i].fy &&
               a->lines[i].width == b->lines[i].width;
    return same;
}

bool imaging_recipe_same_patterns(const imaging_recipe *a, const imaging_recipe *b)
{
    bool same = same_patterns(&a->patterns, &b->patterns);
    for (int screen = 1; same && screen <= (int)a->patterns.screen_count; screen++) {
        imaging_recipe first = {0}, second = {0};
        same = imaging_recipe_part(&first, a, screen) == TEXFFT_OK &&
               imaging_recipe_part(&second, b, screen) == TEXFFT_OK &&
               imaging_recipe_equal(&first, &second);
        imaging_recipe_free(&first);
        imaging_recipe_free(&second);
    }
    return same;
}

bool imaging_recipe_equal(const imaging_recipe *a, const imaging_recipe *b)
{
    bool same = a->edge == b->edge && a->drop_mean == b->drop_mean && a->unclip == b->unclip &&
                a->despeckle == b->despeckle && same_smoothing(a->smoothing, b->smoothing) &&
                a->pass_count == b->pass_count && a->notch_count == b->notch_count &&
                a->stroke_count == b->stroke_count && same_patterns(&a->patterns, &b->patterns);
    for (size_t i = 0; same && i < 2; i++)
        same = a->destripe[i] == b->destripe[i] && same_stripes(a->stripes[i], b->stripes[i]);
    for (size_t i = 0; same && i < a->pass_count; i++)
        same = same_pass(&a->passes[i], &b->passes[i]);
    for (size_t i = 0; same && i < a->notch_count; i++)
        same = same_notch(&a->notches[i], &b->notches[i]);
    for (size_t i = 0; same && i < a->stroke_count; i++)
        same = same_stroke(&a->strokes[i], &b->strokes[i]);
    return same;
}

bool imaging_recipe_has_levels(const imaging_recipe *recipe)
{
    bool steady = false;
    for (size_t i = 0; i < recipe->notch_count; i++)
        steady |= recipe->notches[i].steady;
    return steady || imaging_recipe_has_patterns(recipe) || recipe->unclip || recipe->despeckle ||
           recipe->smoothing.level > 0;
}

bool imaging_recipe_is_empty(const imaging_recipe *recipe)
{
    return imaging_recipe_equal(recipe, &(imaging_recipe){.edge = recipe->edge});
}
