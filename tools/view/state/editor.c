/* Gestures and commands on the recipe. None commits, since the caller knows when a step ends. */
#include "state/editor.h"

#include "base/error.h"

#include <math.h>

static double clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

static imaging_point within_spectrum(imaging_point at)
{
    return (imaging_point){clamp(at.fx, -0.5, 0.5), clamp(at.fy, -0.5, 0.5)};
}

static double distance_to(const imaging_notch *notch, double side, imaging_point at)
{
    return hypot(at.fx - side * notch->fx, at.fy - side * notch->fy);
}

static void let_go(view_editor *editor)
{
    editor_release(editor);
    editor->has_selection = false;
}

void editor_suit(view_editor *editor, size_t side)
{
    /* A peak leaks over a few bins, whatever the picture's size. */
    editor->notch_radius = clamp(5.0 / (double)side, 0.003, 0.05);
    editor->brush_radius = 0.02;
}

texfft_status editor_reset(view_editor *editor, const imaging_recipe *start, size_t side)
{
    let_go(editor);
    editor_suit(editor, side);
    return history_reset(&editor->history, start);
}

void editor_free(view_editor *editor)
{
    history_free(&editor->history);
}

editor_grip editor_grip_at(const view_editor *editor, imaging_point at, double reach)
{
    if (editor->tool != TOOL_NOTCH)
        return (editor_grip){.part = PART_STROKE};

    /* The nearest notch wins, then the nearest ring: a ring can be taken elsewhere. */
    const imaging_recipe *recipe = &editor->history.recipe;
    editor_grip grip = {0};
    double nearest = INFINITY;
    for (size_t i = 0; i < 2 * recipe->notch_count; i++) {
        const imaging_notch *notch = &recipe->notches[i / 2];
        const double side = i % 2 ? -1 : 1, distance = distance_to(notch, side, at);
        if (distance >= nearest || distance > fmax(notch->radius + reach / 2, reach))
            continue;
        const bool on_rim = distance > fmax(notch->radius - reach / 2, reach);
        grip = (editor_grip){on_rim ? PART_RIM : PART_NOTCH, i / 2, side};
        nearest = distance;
    }
    if (grip.part != PART_NONE)
        return grip;

    nearest = reach;
    for (size_t i = 0; i < recipe->pass_count; i++) {
        const double distance = fabs(hypot(at.fx, at.fy) - recipe->passes[i].cutoff);
        if (distance <= nearest) {
            grip = (editor_grip){PART_RING, i, 1};
            nearest = distance;
        }
    }
    return grip;
}

texfft_status editor_press(view_editor *editor, imaging_point at, double reach)
{
    const editor_grip grip = editor_grip_at(editor, at, reach);
    if (grip.part == PART_STROKE)
        TF_TRY(imaging_recipe_add_stroke(&editor->history.recipe, editor->brush_radius,
                                         editor->tool == TOOL_ERASER, within_spectrum(at)));
    if (grip.part == PART_NOTCH || grip.part == PART_RIM) {
        editor->has_selection = true;
        editor->selection = grip.index;
    }
    editor->held = grip;
    editor->last = at;
    editor->moved = false;
    return TEXFFT_OK;
}

texfft_status editor_drag(view_editor *editor, imaging_point at, double reach)
{
    imaging_recipe *recipe = &editor->history.recipe;
    const editor_grip held = editor->held;
    const imaging_point step = {at.fx - editor->last.fx, at.fy - editor->last.fy};

    /* A trembling click must not shift a notch off its peak, nor a slow stroke gather points. */
    if ((!editor->moved || held.part == PART_STROKE) && hypot(step.fx, step.fy) < reach / 2)
        return TEXFFT_OK;
    editor->moved = true;
    editor->last = at;

    switch (held.part) {
    case PART_NOTCH: {
        imaging_notch *notch = &recipe->notches[held.index];
        const imaging_point to = within_spectrum(
            (imaging_point){notch->fx + held.side * step.fx, notch->fy + held.side * step.fy});
        /* Off its wave, a steady notch has nothing to fit, so it needs a width of its own. */
        const double least = notch->steady ? editor->notch_radius : 0;
        *notch = (imaging_notch){.fx = to.fx,
                                 .fy = to.fy,
                                 .radius = fmax(notch->radius, least),
                                 .screen = notch->screen};
        break;
    }
    case PART_RIM:
        editor_set_radius(editor, distance_to(&recipe->notches[held.index], held.side, at));
        break;
    case PART_RING:
        recipe->passes[held.index].cutoff =
            clamp(hypot(at.fx, at.fy), EDITOR_LEAST_CUTOFF, EDITOR_MOST_CUTOFF);
        break;
    case PART_STROKE:
        return imaging_recipe_add_point(recipe, within_spectrum(at));
    case PART_NONE:
        break;
    }
    return TEXFFT_OK;
}

void editor_release(view_editor *editor)
{
    editor->held = (editor_grip){0};
}

texfft_status editor_cancel(view_editor *editor)
{
    let_go(editor);
    return history_revert(&editor->history);
}

texfft_status editor_undo(view_editor *editor)
{
    let_go(editor);
    return history_undo(&editor->history);
}

texfft_status editor_redo(view_editor *editor)
{
    let_go(editor);
    return history_redo(&editor->history);
}

static size_t find_notch(const imaging_recipe *recipe, imaging_point at)
{
    const double same = 1e-9;
    size_t i = 0;
    while (i < recipe->notch_count && distance_to(&recipe->notches[i], 1, at) > same &&
           distance_to(&recipe->notches[i], -1, at) > same)
        i++;
    return i;
}

texfft_status editor_place_notch(view_editor *editor, imaging_point at)
{
    imaging_recipe *recipe = &editor->history.recipe;
    at = within_spectrum(at);
    const size_t index = find_notch(recipe, at);
    if (index == recipe->notch_count)
        TF_TRY(imaging_recipe_add_notch(
            recipe, (imaging_notch){.fx = at.fx, .fy = at.fy, .radius = editor->notch_radius}));
    editor->has_selection = true;
    editor->selection = index;
    return TEXFFT_OK;
}

imaging_notch *editor_selected(view_editor *editor)
{
    imaging_recipe *recipe = &editor->history.recipe;
    const bool selected = editor->has_selection && editor->selection < recipe->notch_count;
    return selected ? &recipe->notches[editor->selection] : NULL;
}

void editor_remove_selected(view_editor *editor)
{
    if (editor_selected(editor))
        imaging_recipe_remove_notch(&editor->history.recipe, editor->selection);
    let_go(editor);
}

double editor_radius(view_editor *editor)
{
    if (editor->tool != TOOL_NOTCH)
        return editor->brush_radius;
    const imaging_notch *notch = editor_selected(editor);
    return notch ? notch->radius : editor->notch_radius;
}

void editor_set_radius(view_editor *editor, double radius)
{
    radius = clamp(radius, EDITOR_LEAST_RADIUS, EDITOR_MOST_RADIUS);
    if (editor->tool != TOOL_NOTCH) {
        editor->brush_radius = radius;
        return;
    }
    editor->notch_radius = radius;
    imaging_notch *notch = editor_selected(editor);
    if (notch)
        notch->radius = radius;
}

/* A screen's pass is no part of the band. */
static editor_band band_of(const imaging_pass *pass)
{
    if (pass->screen)
        return BAND_ALL;
    return pass->kind == IMAGING_LOWPASS ? BAND_LOW : BAND_HIGH;
}

editor_band editor_get_band(const view_editor *editor)
{
    const imaging_recipe *recipe = &editor->history.recipe;
    unsigned band = BAND_ALL;
    for (size_t i = 0; i < recipe->pass_count; i++)
        band |= band_of(&recipe->passes[i]);
    return (editor_band)band;
}

texfft_status editor_set_band(view_editor *editor, editor_band band)
{
    imaging_recipe *recipe = &editor->history.recipe;
    editor_release(editor);
    for (size_t i = recipe->pass_count; i-- > 0;)
        if (band_of(&recipe->passes[i]) & ~band)
            imaging_recipe_remove_pass(recipe, i);

    const imaging_pass *low = imaging_recipe_find_pass(recipe, IMAGING_LOWPASS);
    const imaging_pass *high = imaging_recipe_find_pass(recipe, IMAGING_HIGHPASS);
    const imaging_pass new_low = {.kind = IMAGING_LOWPASS,
                                  .cutoff = high ? clamp(3 * high->cutoff, 0.15, EDITOR_MOST_CUTOFF)
                                                 : 0.15};
    const imaging_pass new_high = {.kind = IMAGING_HIGHPASS,
                                   .cutoff = low ? fmin(low->cutoff / 3, 0.03) : 0.03};
    if ((band & BAND_LOW) && !low)
        TF_TRY(imaging_recipe_add_pass(recipe, new_low));
    if ((band & BAND_HIGH) && !high)
        TF_TRY(imaging_recipe_add_pass(recipe, new_high));
    return TEXFFT_OK;
}

/* Takes out the notches and passes that stand where `other` has one, and its repairs and patterns.
 */
static void remove_shared(imaging_recipe *recipe, const imaging_recipe *other)
{
    if (imaging_recipe_has_patterns(other))
        imaging_recipe_remove_patterns(recipe);
    recipe->unclip &= !other->unclip;
    recipe->despeckle &= !other->despeckle;
    if (other->smoothing.level > 0)
        recipe->smoothing = (imaging_smoothing){0};
    for (size_t i = recipe->notch_count; i-- > 0;) {
        const imaging_point at = {recipe->notches[i].fx, recipe->notches[i].fy};
        if (find_notch(other, at) < other->notch_count)
            imaging_recipe_remove_notch(recipe, i);
    }
    for (size_t i = recipe->pass_count; i-- > 0;) {
        bool shared = false;
        for (size_t j = 0; j < other->pass_count; j++)
            shared |= recipe->passes[i].kind == other->passes[j].kind &&
                      recipe->passes[i].cutoff == other->passes[j].cutoff;
        if (shared)
            imaging_recipe_remove_pass(recipe, i);
    }
}

texfft_status editor_add_found(view_editor *editor, const imaging_recipe *found)
{
    imaging_recipe merged;
    TF_TRY(imaging_recipe_copy(&merged, &editor->history.recipe));
    remove_shared(&merged, &editor->history.found);
    remove_shared(&merged, found);
    texfft_status status = imaging_recipe_merge(&merged, found);
    if (status == TEXFFT_OK)
        status = editor_replace(editor, &merged);
    imaging_recipe_free(&merged);
    TF_TRY(status);
    imaging_recipe_free(&editor->history.found);
    return imaging_recipe_copy(&editor->history.found, found);
}

void editor_remove_patterns(view_editor *editor)
{
    let_go(editor);
    imaging_recipe_remove_patterns(&editor->history.recipe);
}

void editor_filter_everywhere(view_editor *editor)
{
    let_go(editor);
    imaging_recipe_everywhere(&editor->history.recipe);
    imaging_recipe_everywhere(&editor->history.found);
}

texfft_status editor_replace(view_editor *editor, const imaging_recipe *recipe)
{
    imaging_recipe copy;
    TF_TRY(imaging_recipe_copy(&copy, recipe));
    let_go(editor);
    imaging_recipe_free(&editor->history.recipe);
    editor->history.recipe = copy;
    return TEXFFT_OK;
}
