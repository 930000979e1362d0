/* The work that runs between frames: opening, saving, descreening and replanning. */
#include "app.h"

#include "io/output.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void name_place(const view_document *document, view_place place, tf_text *text)
{
    for (view_step step = 0; step < STEP_COUNT; step++) {
        char name[80];
        document_name_step(document, step, place.index[step], name, sizeof name);
        if (step == STEP_PLANE || document_steps(document, step) > 1)
            tf_text_printf(text, "%s, ", name);
    }
}

static texfft_status start_pipeline(view_app *app, const view_document *document, view_place place,
                                    const imaging_recipe *recipe)
{
    imaging_picture plane;
    TF_TRY(document_plane(document, place, &plane));
    const imaging_picture mask = app->mask.data ? common_page(&app->mask, 0) : plane;
    const texfft_status status =
        pipeline_start(&app->pipeline, app->context, &app->engine, &plane,
                       app->mask.data ? &mask : NULL, recipe, &app->display.spectrum);
    free(plane.data);
    TF_TRY(status);
    if (document != &app->document ||
        place.index[STEP_CHANNEL] != app->live_place.index[STEP_CHANNEL]) {
        app->range = document_range(document, place);
        app->display.stretch = app->range.needs_stretch;
    }
    app->place = app->live_place = place;
    butterflies_free(&app->butterflies);

    tf_text name = {0};
    name_place(document, place, &name);
    const bool compute = imaging_session_engine(app->pipeline.session) == TEXFFT_ENGINE_COMPUTE;
    app_log(app, "%son the %s engine", name.data ? name.data : "",
            compute ? "compute" : "fragment");
    tf_text_free(&name);
    for (const char *line = app->pipeline.plans.data; line && *line;) {
        const size_t length = strcspn(line, "\n");
        app_log(app, "  %.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    return TEXFFT_OK;
}

texfft_status job_adopt(view_app *app, int page, bool keep_edits)
{
    const imaging_recipe *recipe = keep_edits ? &app->editor.history.recipe : &app->start;
    const texfft_status status = start_pipeline(
        app, &app->arriving, document_place_of(&app->arriving, (size_t)page), recipe);
    if (status != TEXFFT_OK)
        return TF_FAIL(status, "%s: %s%s", document_name(&app->arriving), texfft_last_error(),
                       status == TEXFFT_ERROR_UNSUPPORTED ? "; 'texfft filter' takes any size"
                                                          : "");
    document_close(&app->document);
    app->document = app->arriving;
    app->arriving = (view_document){0};
    app_show(app, DIALOG_NONE);

    view_display *display = &app->display;
    const io_picture *picture = &app->document.picture;
    display->picture_camera = display->spectrum_camera = CAMERA_FITTED;
    display->stage_camera = display->lookup_camera = CAMERA_FITTED;
    app_log(app, "opened %s: %zux%zu", document_name(&app->document), picture->width,
            picture->height);
    return keep_edits
               ? TEXFFT_OK
               : editor_reset(&app->editor, &app->start, tf_min(picture->width, picture->height));
}

static texfft_status adopt(view_app *app)
{
    return job_adopt(app, 0, false);
}

static texfft_status adopt_with_edits(view_app *app)
{
    return job_adopt(app, 0, true);
}

static texfft_status open_recipe(view_app *app, const char *path)
{
    imaging_recipe recipe;
    TF_TRY(imaging_recipe_read(&recipe, path));
    const texfft_status status = editor_replace(&app->editor, &recipe);
    imaging_recipe_free(&recipe);
    TF_TRY(status);
    app_notify(app, "Loaded the recipe %s. Undo brings back the one before.", path_name(path));
    app_show(app, DIALOG_NONE);
    return history_mark_saved(&app->editor.history);
}

/* The file is read before any question is asked, so that a bad one costs nothing. */
static texfft_status open_path(view_app *app)
{
    const char *path = app->dialogs.path, *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".json") == 0)
        return open_recipe(app, path);
    io_warnings warnings = {0};
    const io_read_options reading = app_read_options(app, &warnings);
    document_close(&app->arriving);
    TF_TRY(document_open(&app->arriving, app->context, path, &reading));
    app_add_warnings(app, &warnings);
    if (app->keep_filter)
        app->job = JOB_ADOPT_EDITS;
    else
        app_leave_by(app, JOB_ADOPT);
    return TEXFFT_OK;
}

static texfft_status finish_saving(view_app *app)
{
    app->job = app->dialogs.held_back;
    app->dialogs.held_back = JOB_NONE;
    app->dialogs.shown = DIALOG_NONE;
    return history_mark_saved(&app->editor.history);
}

/* It uses the command line's engine, whichever the window has switched to: engines differ in their
 * last bits, and the file must equal the one that `texfft filter` writes. */
static texfft_status save_result(view_app *app)
{
    const args_options *flags = &app->options->shared;
    const bool one_page = app->dialogs.one_page;
    const imaging_picture mask = app->mask.data ? common_page(&app->mask, 0) : (imaging_picture){0};
    const document_filter filter = {
        .context = app->context,
        .engine = (texfft_engine)flags->engine.choice,
        .recipe = &app->editor.history.recipe,
        .mask = mask.data ? &mask : NULL,
        .first_page = one_page ? document_page(&app->document, app->live_place) : 0,
        .pages = one_page ? 1 : app->document.picture.pages,
        .fill_gaps = app->fill_gaps};
    io_warnings warnings = {0};
    const io_write_options writing = args_write_options(flags, &warnings);
    TF_TRY(document_save(&app->document, &filter, app->dialogs.path, writing));
    app_notify(app, "Saved %s", app->dialogs.path);
    app_add_warnings(app, &warnings);
    return finish_saving(app);
}

static texfft_status save_recipe(view_app *app)
{
    const char *path = app->dialogs.path;
    const args_value *mask = &app->options->shared.mask;
    const char *gaps = app->fill_gaps ? " --fill-nan" : " --keep-nan";
    char *text;
    TF_TRY(imaging_recipe_format(&app->editor.history.recipe, &text));
    const texfft_status status = io_write_file(path, text, strlen(text));
    free(text);
    TF_TRY(status);
    app_notify(app, "Saved %s\nTo use it:  texfft filter IN... --out-dir DIR --recipe %s%s%s%s",
               path, path_name(path), mask->given ? " --mask " : "", mask->given ? mask->text : "",
               app->document.missing ? gaps : "");
    return finish_saving(app);
}

static texfft_status descreen(view_app *app)
{
    char findings[IMAGING_FINDINGS_TEXT];
    TF_TRY(pipeline_descreen(&app->pipeline, &app->editor, app->strength, findings));
    app_notify(app, "%s.", findings);
    return TEXFFT_OK;
}

static texfft_status restart(view_app *app)
{
    const bool warm = app_engine_is_live(app);
    const texfft_status status =
        start_pipeline(app, &app->document, app->place, &app->editor.history.recipe);
    app->place = app->live_place;
    app->engine = app->pipeline.desc;
    app->pipeline.warm = warm;
    return status;
}

static texfft_status balance(view_app *app)
{
    int *stage = app->engine.switch_stage;
    TF_TRY(app_load_butterflies(app));
    TF_TRY(butterflies_balance(&app->butterflies, stage));
    app_notify(app, "Balanced at %zu × %zu: the fastest accurate switch stages are %d,%d",
               app->butterflies.size[AXIS_X], app->butterflies.size[AXIS_Y], stage[AXIS_X],
               stage[AXIS_Y]);
    return TEXFFT_OK;
}

static const struct {
    const char *name;
    texfft_status (*run)(view_app *app);
} jobs[JOB_QUIT + 1] = {
    [JOB_OPEN] = {"Opening…", open_path},
    [JOB_ADOPT] = {"Transforming…", adopt},
    [JOB_ADOPT_EDITS] = {"Transforming…", adopt_with_edits},
    [JOB_SAVE_RESULT] = {"Saving…", save_result},
    [JOB_SAVE_RECIPE] = {NULL, save_recipe},
    [JOB_DESCREEN] = {"Looking for patterns…", descreen},
    [JOB_RESTART] = {NULL, restart},
    [JOB_BALANCE] = {"Timing the switch stages…", balance},
};

const char *job_name(view_job job)
{
    return jobs[job].name;
}

void job_run(view_app *app)
{
    const view_job job = app->job;
    if (!jobs[job].run)
        return;
    app->job = JOB_NONE;
    app_check(app, jobs[job].run(app));
}
