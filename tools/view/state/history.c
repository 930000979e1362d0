/* Undo by snapshots: a recipe is small, so every step keeps a whole one. */
#include "state/history.h"

#include "base/error.h"

#include <string.h>

static texfft_status assign(imaging_recipe *target, const imaging_recipe *source)
{
    imaging_recipe copy;
    TF_TRY(imaging_recipe_copy(&copy, source));
    imaging_recipe_free(target);
    *target = copy;
    return TEXFFT_OK;
}

static void free_step(history_step *step)
{
    imaging_recipe_free(&step->recipe);
    imaging_recipe_free(&step->found);
}

static void truncate_steps(view_history *history, size_t count)
{
    while (history->count > count)
        free_step(&history->steps[--history->count]);
}

void history_free(view_history *history)
{
    truncate_steps(history, 0);
    imaging_recipe_free(&history->recipe);
    imaging_recipe_free(&history->found);
    imaging_recipe_free(&history->saved);
    history->position = 0;
}

texfft_status history_reset(view_history *history, const imaging_recipe *start)
{
    history_free(history);
    history->count = 1;
    TF_TRY(imaging_recipe_copy(&history->steps[0].recipe, start));
    TF_TRY(history_revert(history));
    return history_mark_saved(history);
}

bool history_is_pending(const view_history *history)
{
    return !imaging_recipe_equal(&history->recipe, &history->steps[history->position].recipe);
}

texfft_status history_commit(view_history *history)
{
    if (!history_is_pending(history))
        return TEXFFT_OK;
    history_step step = {0};
    texfft_status status = assign(&step.recipe, &history->recipe);
    if (status == TEXFFT_OK)
        status = assign(&step.found, &history->found);
    if (status != TEXFFT_OK) {
        free_step(&step);
        return status;
    }
    truncate_steps(history, history->position + 1);
    if (history->count > HISTORY_STEPS) {
        free_step(&history->steps[0]);
        memmove(history->steps, history->steps + 1, --history->count * sizeof step);
    }
    history->position = history->count++;
    history->steps[history->position] = step;
    return TEXFFT_OK;
}

static texfft_status go_to(view_history *history, size_t position)
{
    TF_TRY(assign(&history->found, &history->steps[position].found));
    TF_TRY(assign(&history->recipe, &history->steps[position].recipe));
    history->position = position;
    return TEXFFT_OK;
}

texfft_status history_revert(view_history *history)
{
    return go_to(history, history->position);
}

texfft_status history_undo(view_history *history)
{
    TF_TRY(history_commit(history));
    return history->position > 0 ? go_to(history, history->position - 1) : TEXFFT_OK;
}

texfft_status history_redo(view_history *history)
{
    TF_TRY(history_commit(history));
    return history_redo_name(history) ? go_to(history, history->position + 1) : TEXFFT_OK;
}

/* Names a step by what it changed, so that no edit needs a label of its own. */
static const char *name_change(const imaging_recipe *before, const imaging_recipe *after)
{
    if (imaging_recipe_has_patterns(after) != imaging_recipe_has_patterns(before))
        return "change the patterns";
    if (after->notch_count > before->notch_count)
        return after->notch_count == before->notch_count + 1 ? "add a notch" : "add notches";
    if (after->stroke_count > before->stroke_count)
        return after->strokes[after->stroke_count - 1].erase ? "erase" : "paint";
    if (imaging_recipe_is_empty(after) && after->edge == before->edge)
        return "remove all filters";
    if (after->notch_count < before->notch_count)
        return after->notch_count + 1 == before->notch_count ? "remove a notch" : "remove notches";
    if (after->stroke_count < before->stroke_count)
        return "remove the strokes";
    if (after->pass_count != before->pass_count)
        return after->pass_count > before->pass_count ? "add a ring" : "remove a ring";

    /* Borrow one part from the later recipe, and see whether that is the whole difference. */
    imaging_recipe blend = *before;
    blend.notches = after->notches;
    if (imaging_recipe_equal(&blend, after))
        return "change a notch";
    memcpy(blend.passes, after->passes, sizeof blend.passes);
    return imaging_recipe_equal(&blend, after) ? "change a ring" : "change a setting";
}

const char *history_undo_name(const view_history *history)
{
    const history_step *step = &history->steps[history->position];
    return history->position > 0 ? name_change(&step[-1].recipe, &step->recipe) : NULL;
}

const char *history_redo_name(const view_history *history)
{
    const history_step *step = &history->steps[history->position];
    return history->position + 1 < history->count ? name_change(&step->recipe, &step[1].recipe)
                                                  : NULL;
}

texfft_status history_mark_saved(view_history *history)
{
    return assign(&history->saved, &history->recipe);
}

bool history_is_unsaved(const view_history *history)
{
    return !imaging_recipe_equal(&history->recipe, &history->saved);
}
