/* The page's edits, passed on to the window's editor. */
#include "page.h"

#include "state/readout.h"

#include <math.h>
#include <stdlib.h>

static view_editor *const editor = &page.editor;
static view_history *const history = &page.editor.history;
static imaging_recipe *const recipe = &page.editor.history.recipe;

const char *page_recipe(void)
{
    char *text;
    if (imaging_recipe_format(recipe, &text) != TEXFFT_OK)
        return NULL;
    tf_text_free(&page.answer);
    tf_text_add(&page.answer, text);
    free(text);
    return page_answer();
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

const char *page_state(void)
{
    char *text;
    if (imaging_recipe_format(recipe, &text) != TEXFFT_OK)
        return NULL;
    char patterns[80];
    readout_name_patterns(&recipe->patterns, patterns, sizeof patterns);
    tf_text_free(&page.answer);
    tf_text_printf(&page.answer,
                   "{\"recipe\": %s, \"empty\": %d, \"unsaved\": %d, \"undo\": \"%s\", "
                   "\"redo\": \"%s\", \"tool\": %d, \"band\": %d, \"radius\": %g, "
                   "\"selected\": %d, \"patterns\": \"%s\"}",
                   text, imaging_recipe_is_empty(recipe), history_is_unsaved(history),
                   or_empty(history_undo_name(history)), or_empty(history_redo_name(history)),
                   (int)editor->tool, (int)editor_get_band(editor), editor_radius(editor),
                   editor_selected(editor) ? (int)editor->selection : -1, patterns);
    free(text);
    return page_answer();
}

texfft_status page_mark_saved(void)
{
    return history_mark_saved(history);
}

editor_part page_part_at(double fx, double fy, double reach)
{
    return editor_grip_at(editor, (imaging_point){fx, fy}, reach).part;
}

texfft_status page_press(double fx, double fy, double reach)
{
    return editor_press(editor, (imaging_point){fx, fy}, reach);
}

texfft_status page_drag(double fx, double fy, double reach)
{
    return editor_drag(editor, (imaging_point){fx, fy}, reach);
}

texfft_status page_cancel(void)
{
    return editor_cancel(editor);
}

texfft_status page_place_notch(double fx, double fy, double reach)
{
    return editor_place_notch(
        editor, imaging_session_snap(page.pipeline.session, (imaging_point){fx, fy}, reach));
}

texfft_status page_remove_notch(void)
{
    editor_remove_selected(editor);
    return TEXFFT_OK;
}

texfft_status page_clear(void)
{
    return editor_replace(editor, &(imaging_recipe){0});
}

texfft_status page_set_tool(editor_tool tool)
{
    editor->tool = tool;
    return TEXFFT_OK;
}

texfft_status page_set_radius(double radius)
{
    editor_set_radius(editor, radius);
    return TEXFFT_OK;
}

texfft_status page_set_band(editor_band band)
{
    return editor_set_band(editor, band);
}

texfft_status page_set_cutoff(size_t pass, double cutoff)
{
    if (pass >= recipe->pass_count)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "there is no such ring");
    recipe->passes[pass].cutoff = fmin(fmax(cutoff, EDITOR_LEAST_CUTOFF), EDITOR_MOST_CUTOFF);
    return TEXFFT_OK;
}

texfft_status page_set_stripes(imaging_direction direction, bool remove)
{
    recipe->destripe[direction] = remove;
    return TEXFFT_OK;
}

const char *page_descreen(double strength)
{
    static char findings[IMAGING_FINDINGS_TEXT];
    const texfft_status status = pipeline_descreen(&page.pipeline, editor, strength, findings);
    return status == TEXFFT_OK ? findings : NULL;
}

texfft_status page_remove_patterns(void)
{
    editor_remove_patterns(editor);
    return TEXFFT_OK;
}

texfft_status page_filter_everywhere(void)
{
    editor_filter_everywhere(editor);
    return TEXFFT_OK;
}

texfft_status page_commit(void)
{
    editor_release(editor);
    return history_commit(history);
}

texfft_status page_undo(void)
{
    return editor_undo(editor);
}

texfft_status page_redo(void)
{
    return editor_redo(editor);
}
