/* Keeps a session in step with the recipe. */
#include "gpu/pipeline.h"

#include <ctype.h>

static texfft_status apply(view_pipeline *pipeline, const imaging_recipe *recipe)
{
    imaging_recipe_free(&pipeline->applied);
    TF_TRY(imaging_recipe_copy(&pipeline->applied, recipe));
    texfft_status status = imaging_session_apply(pipeline->session, recipe);
    tf_text_free(&pipeline->plans);
    tf_text_add(&pipeline->plans, imaging_session_describe(pipeline->session));
    pipeline->revision++;
    pipeline->timing = status == TEXFFT_OK;
    pipeline->picture = imaging_session_picture(pipeline->session);
    pipeline->result = imaging_session_result(pipeline->session);
    pipeline->gain = 0;
    if (status == TEXFFT_OK)
        status = imaging_session_gain(pipeline->session, &pipeline->gain);
    return status;
}

static texfft_status look(view_pipeline *pipeline, const imaging_view *view)
{
    pipeline->viewed = *view;
    pipeline->views++;
    return imaging_session_spectrum(pipeline->session, view, &pipeline->spectrum);
}

texfft_status pipeline_start(view_pipeline *pipeline, texfft_context *context,
                             const imaging_desc *desc, const imaging_picture *page,
                             const imaging_picture *mask, const imaging_recipe *recipe,
                             const imaging_view *view)
{
    view_pipeline next = {.desc = *desc,
                          .revision = pipeline->revision,
                          .views = pipeline->views,
                          .started = pipeline->revision};
    texfft_status status = imaging_session_create(&next.session, context, desc, page, mask);
    if (status == TEXFFT_OK)
        status = apply(&next, recipe);
    if (status == TEXFFT_OK)
        status = look(&next, view);
    pipeline_stop(status == TEXFFT_OK ? pipeline : &next);
    if (status == TEXFFT_OK)
        *pipeline = next;
    return status;
}

texfft_status pipeline_update(view_pipeline *pipeline, const imaging_recipe *recipe,
                              const imaging_view *view)
{
    if (!imaging_recipe_equal(recipe, &pipeline->applied)) {
        TF_TRY(apply(pipeline, recipe));
        pipeline->edits++;
    }
    const imaging_view *viewed = &pipeline->viewed;
    if (viewed->show == view->show && viewed->window == view->window &&
        viewed->linear == view->linear && viewed->exposure == view->exposure)
        return TEXFFT_OK;
    return look(pipeline, view);
}

texfft_status pipeline_descreen(view_pipeline *pipeline, view_editor *editor, double strength,
                                char words[IMAGING_FINDINGS_TEXT])
{
    imaging_recipe found;
    imaging_findings findings;
    TF_TRY(imaging_session_descreen(pipeline->session, strength, &found, &findings));
    const texfft_status status = editor_add_found(editor, &found);
    imaging_recipe_free(&found);
    TF_TRY(status);
    imaging_findings_text(&findings, "a Strength of ", words);
    words[0] = (char)toupper((unsigned char)words[0]);
    return TEXFFT_OK;
}

bool pipeline_collect_times(view_pipeline *pipeline)
{
    if (!pipeline->timing || !imaging_session_times(pipeline->session, false, &pipeline->times))
        return false;
    pipeline->timing = false;
    return true;
}

void pipeline_stop(view_pipeline *pipeline)
{
    imaging_session_destroy(pipeline->session);
    imaging_recipe_free(&pipeline->applied);
    tf_text_free(&pipeline->plans);
    *pipeline = (view_pipeline){0};
}
