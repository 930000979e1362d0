/* Starting and ending, messages, and the questions that stand between a request and its job. */
#include "app.h"

#include "common/arguments/recipe.h"
#include "common/print.h"
#include "io/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

void app_log(const view_app *app, const char *format, ...)
{
    if (!app->options->shared.verbose.given)
        return;
    char line[VIEW_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    common_print_line(stderr, "texfft-view: %s", line);
}

void app_notify(view_app *app, const char *format, ...)
{
    char line[VIEW_MESSAGE_BYTES]; /* The arguments may include the notice itself. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    memcpy(app->notice, line, sizeof line);
    app_log(app, "%s", line);
}

bool app_check(view_app *app, texfft_status status)
{
    if (status == TEXFFT_OK)
        return true;
    view_dialogs *dialogs = &app->dialogs;
    /* A dialog with a path stays, so that the path can be mended. */
    if (dialogs->shown != DIALOG_OPEN && dialogs->shown != DIALOG_SAVE_RESULT &&
        dialogs->shown != DIALOG_SAVE_RECIPE)
        app_show(app, DIALOG_ERROR);
    dialogs->focus = true;
    snprintf(dialogs->error, sizeof dialogs->error, "%s", texfft_last_error());
    common_print_line(stderr, "texfft-view: %s", texfft_last_error());
    app->failed = true;
    return false;
}

io_read_options app_read_options(const view_app *app, io_warnings *warnings)
{
    io_read_options options = args_read_options(&app->options->shared, warnings);
    options.keep_nan = !options.fill_nan;
    return options;
}

static texfft_status read_mask(view_app *app, const char *path)
{
    const io_read_options reading = args_weights_options(&app->options->shared, NULL);
    TF_TRY(io_picture_read(&app->mask, path, &reading));
    if (app->mask.pages > 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s: a mask is one picture, but this is a stack of %zu", path,
                       app->mask.pages);
    const imaging_picture mask = common_page(&app->mask, 0);
    return imaging_fill_missing(&mask);
}

texfft_status app_configure(view_app *app, const view_options *options)
{
    app->options = options;
    app->strength = 1;
    app->fill_gaps = options->shared.fill_nan.given;
    app->engine = (imaging_desc){.engine = (texfft_engine)options->shared.engine.choice,
                                 .switch_stage = {VIEW_ALL_LOOKUP, VIEW_ALL_LOOKUP}};
    if (options->switch_stage.given)
        app->engine = (imaging_desc){
            .engine = TEXFFT_ENGINE_FRAGMENT,
            .schedule = TEXFFT_SCHEDULE_CLASSIC,
            .switch_stage = {options->switch_stage.list[1], options->switch_stage.list[0]}};
    app->display = (view_display){
        .spectrum = {.show = (imaging_show)options->show.choice,
                     .window = (imaging_window)options->window.choice},
        .veil = 0.7,
        .comparison = (paint_comparison)options->compare.choice,
        .split = 0.5,
        .amplification = 2,
        .stepping = options->stage.given,
        .stage = options->stage.given ? (int)options->stage.number : 1,
        .tab = options->stage.given ? TAB_ENGINE : TAB_FILTER,
    };
    app->input.pointer = INPUT_NOWHERE;
    TF_TRY(args_make_recipe(&options->shared, &app->start));
    return options->shared.mask.given ? read_mask(app, options->shared.mask.text) : TEXFFT_OK;
}

static texfft_status open_first(view_app *app, const char *path, int page)
{
    io_warnings warnings = {0};
    const io_read_options reading = app_read_options(app, &warnings);
    TF_TRY(document_open(&app->arriving, app->context, path, &reading));
    const size_t pages = app->arriving.picture.pages;
    if ((size_t)page >= pages)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "--page is %d, but %s has %zu", page + 1,
                       document_name(&app->arriving), pages);
    TF_TRY(job_adopt(app, page, false));
    app_add_warnings(app, &warnings);
    return TEXFFT_OK;
}

texfft_status app_start(view_app *app, texfft_context *context, bool strict)
{
    const view_options *options = app->options;
    app->context = context;
    painter_create(&app->painter, context);
    if (options->shared.engine.choice == TEXFFT_ENGINE_COMPUTE &&
        !texfft_context_device(context)->compute)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "the compute engine needs OpenGL 4.3, but this "
                                                 "display has less; try --engine fragment");

    const texfft_status status = open_first(app, options->path, (int)options->page.number - 1);
    if (status == TEXFFT_OK) {
        app->job = options->descreen.given ? JOB_DESCREEN : JOB_NONE;
        return TEXFFT_OK;
    }
    if (strict || !options->path)
        return status;
    char reason[VIEW_MESSAGE_BYTES];
    snprintf(reason, sizeof reason, "%s", texfft_last_error());
    document_close(&app->arriving);
    TF_TRY(open_first(app, NULL, 0));
    app_check(app, TF_FAIL(status, "%s", reason));
    return TEXFFT_OK;
}

void app_destroy(view_app *app)
{
    painter_destroy(&app->painter);
    butterflies_free(&app->butterflies);
    pipeline_stop(&app->pipeline);
    editor_free(&app->editor);
    document_close(&app->document);
    document_close(&app->arriving);
    listing_free(&app->dialogs.listing);
    io_picture_free(&app->mask);
    imaging_recipe_free(&app->start);
}

void app_add_warnings(view_app *app, const io_warnings *warnings)
{
    for (int i = 0; i < warnings->count; i++)
        app_notify(app, "%s%sNote: %s", app->notice, app->notice[0] ? "\n" : "",
                   warnings->sentence[i]);
}

bool app_engine_is_live(const view_app *app)
{
    const imaging_desc *a = &app->engine, *b = &app->pipeline.desc;
    return a->engine == b->engine && a->schedule == b->schedule &&
           (a->schedule == TEXFFT_SCHEDULE_FAST ||
            memcmp(a->switch_stage, b->switch_stage, sizeof a->switch_stage) == 0);
}

bool app_is_unfiltered(const view_app *app)
{
    return imaging_recipe_is_empty(&app->editor.history.recipe) && !app->mask.data;
}

void app_settle(view_app *app)
{
    view_history *history = &app->editor.history;
    if (app->outcome.active || app->panes.drag == DRAG_EDIT)
        return;
    if (history_is_pending(history) && app_check(app, history_commit(history)))
        app_log(app, "edit: %s", history_undo_name(history));
    /* Before its times are shown, the pipeline starts once more, with its shaders compiled. */
    const bool cold = app->display.tab == TAB_ENGINE && !app->pipeline.warm;
    const bool moved = memcmp(&app->place, &app->live_place, sizeof app->place) != 0;
    if (app->job == JOB_NONE && (moved || !app_engine_is_live(app) || cold))
        app->job = JOB_RESTART;
}

texfft_status app_load_butterflies(view_app *app)
{
    if (app->butterflies.input)
        return TEXFFT_OK;
    const view_range *range = &app->range;
    const double shown[2] = {range->needs_stretch ? range->low : range->black,
                             range->needs_stretch ? range->high : range->white};
    imaging_picture plane;
    TF_TRY(document_plane(&app->document, app->live_place, &plane));
    const texfft_status status = butterflies_load(&app->butterflies, app->context, &plane, shown);
    free(plane.data);
    return status;
}

static texfft_status update_butterflies(view_app *app)
{
    view_butterflies *butterflies = &app->butterflies;
    TF_TRY(app_load_butterflies(app));
    const int count = butterflies->stages[AXIS_X] + butterflies->stages[AXIS_Y];
    const unsigned revision = butterflies->revision;
    if (app->display.stage > count)
        app->display.stage = count;
    TF_TRY(butterflies_run(butterflies, app->engine.switch_stage, app->display.stage));
    if (butterflies->revision != revision)
        app_log(app, "stage %d of %d: along %c, %s", butterflies->done, count,
                butterflies->last.axis == AXIS_X ? 'x' : 'y',
                butterflies->last.interpolated ? "interpolated" : "lookup");
    return TEXFFT_OK;
}

void app_update(view_app *app)
{
    view_display *display = &app->display;
    if (display->tab == TAB_ENGINE && !app_check(app, app_load_butterflies(app)))
        display->tab = TAB_FILTER;
    if (display->stepping)
        display->stepping = app_check(app, update_butterflies(app));
    if (!display->stepping)
        app_check(app,
                  pipeline_update(&app->pipeline, &app->editor.history.recipe, &display->spectrum));
    pipeline_collect_times(&app->pipeline);
}

static bool is_writable(const char *ending)
{
    char name[32];
    snprintf(name, sizeof name, "a%s", ending);
    return io_check_format(name, NULL) == TEXFFT_OK;
}

/* Beside the picture: scan.tif gives scan-filtered.tif and scan.json. */
static void suggest_path(view_app *app, view_dialog dialog)
{
    const view_document *document = &app->document;
    const char *source = document->path ? document->path : "sample.png", *name = path_name(source);
    const path_parts parts = path_split(name);
    const bool writable = !document->coils && is_writable(parts.ending);
    const bool plain =
        document->coils || (document->picture.pages == 1 && !document->picture.metadata.measured);
    char *typed = app->dialogs.typed;
    snprintf(app->dialogs.folder, VIEW_PATH_BYTES, "%.*s", (int)(name - source), source);
    if (dialog == DIALOG_OPEN)
        typed[0] = '\0';
    else if (dialog == DIALOG_SAVE_RECIPE)
        snprintf(typed, VIEW_PATH_BYTES, "%.*s.json", parts.stem, name);
    else
        snprintf(typed, VIEW_PATH_BYTES, "%.*s-filtered%s", parts.stem, name,
                 writable ? parts.ending : (plain ? ".png" : ".tif"));
}

void app_show(view_app *app, view_dialog dialog)
{
    view_dialogs *dialogs = &app->dialogs;
    const bool saving = dialog == DIALOG_SAVE_RESULT || dialog == DIALOG_SAVE_RECIPE;
    if ((saving && dialogs->shown != DIALOG_REPLACE) || dialog == DIALOG_OPEN) {
        suggest_path(app, dialog);
        dialogs->one_page = app->document.coils > 0;
    }
    if (!saving && dialog != DIALOG_REPLACE && dialog != DIALOG_UNSAVED) {
        dialogs->held_back = JOB_NONE;
        document_close(&app->arriving);
    }
    dialogs->shown = dialog;
    dialogs->focus = true;
    dialogs->error[0] = '\0';
    listing_free(&dialogs->listing);
    editor_release(&app->editor);
    app->panes.drag = DRAG_NONE;
}

void app_leave_by(view_app *app, view_job job)
{
    if (history_is_unsaved(&app->editor.history)) {
        app_show(app, DIALOG_UNSAVED);
        app->dialogs.held_back = job;
        app_log(app, "asking about unsaved work");
    } else {
        app->job = job;
    }
}

void app_open(view_app *app, const char *path)
{
    app_show(app, DIALOG_NONE);
    snprintf(app->dialogs.path, sizeof app->dialogs.path, "%s", path);
    app->job = JOB_OPEN;
}

static bool is_picture(const char *name)
{
    const path_parts parts = path_split(name);
    return !strchr(name, '/') &&
           (is_writable(parts.ending) || strcasecmp(parts.ending, ".gif") == 0);
}

void app_open_neighbour(view_app *app, int direction)
{
    if (!app->document.path)
        return;
    char path[VIEW_PATH_BYTES];
    snprintf(path, sizeof path, "%s", app->document.path);
    view_listing listing = {0};
    listing_update(&listing, path);
    const char *name = listing_neighbour(&listing, path_name(path), direction, is_picture);
    if (name && path_choose(path, sizeof path, name))
        app_open(app, path);
    else
        app_notify(app, "This is the %s picture in its folder.", direction < 0 ? "first" : "last");
    listing_free(&listing);
}

void app_save(view_app *app, view_dialog dialog, bool replace)
{
    const char *path = app->dialogs.path;
    const io_write_options writing = args_write_options(&app->options->shared, NULL);
    app->dialogs.shown = dialog;
    if (dialog == DIALOG_SAVE_RESULT && !app_check(app, io_check_format(path, &writing)))
        return;
    if (!app_check(app, io_check_writable(path)))
        return;
    if (!replace && access(path, F_OK) == 0) {
        app_show(app, DIALOG_REPLACE);
        app->dialogs.asking = dialog;
        app->dialogs.original = dialog == DIALOG_SAVE_RESULT && io_file_is_original(path);
        app_log(app, "asking before replacing %s", path);
        return;
    }
    app->job = dialog == DIALOG_SAVE_RESULT ? JOB_SAVE_RESULT : JOB_SAVE_RECIPE;
}
