/* The recipe being edited, with undo and redo, and whether it has been saved. */
#pragma once

#include "imaging/filter/recipe.h"

enum { HISTORY_STEPS = 1000 }; /* Older steps are forgotten. */

typedef struct history_step {
    imaging_recipe recipe, found;
} history_step;

/* Change `recipe` freely, for as long as a gesture lasts, and then commit it as one step. */
typedef struct view_history {
    imaging_recipe recipe;
    imaging_recipe found; /* What descreening last added to it. */
    imaging_recipe saved;
    history_step steps[HISTORY_STEPS + 1]; /* steps[position] is the last commit. */
    size_t count, position;
} view_history;

/* Forgets everything and starts from a copy of `start`, which counts as saved. `history` is zeroed
 * or in use. On failure it starts from an empty recipe. */
texfft_status history_reset(view_history *history, const imaging_recipe *start);
void history_free(view_history *history);

/* Whether the recipe has changed since the last commit. */
bool history_is_pending(const view_history *history);

/* Makes a step of any such change, and then forgets what could be redone. */
texfft_status history_commit(view_history *history);

/* Drops any such change. */
texfft_status history_revert(view_history *history);

/* Both commit first, and do nothing at the end of the history. */
texfft_status history_undo(view_history *history);
texfft_status history_redo(view_history *history);

/* What would be undone or redone, such as "add a notch", or null for nothing. */
const char *history_undo_name(const view_history *history);
const char *history_redo_name(const view_history *history);

texfft_status history_mark_saved(view_history *history);
bool history_is_unsaved(const view_history *history);
