/* Divides the window, and shows the bars along its top and bottom. */
#include "ui/screen.h"

#include "ui/keys.h"

#include <stdio.h>

static void travel_button(view_app *app, int direction)
{
    const view_history *history = &app->editor.history;
    const char *label = direction < 0 ? "Undo" : "Redo";
    const char *step = (direction < 0 ? history_undo_name : history_redo_name)(history);
    char tip[96];
    snprintf(tip, sizeof tip, "%s: %s  (Ctrl+%c)", label, step ? step : "nothing",
             direction < 0 ? 'Z' : 'Y');
    ui_begin_group(direction, step != NULL);
    if (ui_button(label, 0, UI_FLAT))
        keys_travel(app, direction);
    ui_tooltip(tip);
    ui_end_group();
    ui_beside(scaled(app, 2));
}

static void dialog_button(view_app *app, const char *label, view_dialog dialog, const char *tip)
{
    if (ui_button(label, 0, UI_FLAT))
        app_show(app, dialog);
    ui_tooltip(tip);
    ui_beside(scaled(app, 2));
}

static void show_toolbar(view_app *app, view_rect rect)
{
    ui_begin_panel("toolbar", rect, (view_point){scaled(app, 6), scaled(app, 7)}, UI_PANEL, false);
    dialog_button(app, "Open…", DIALOG_OPEN,
                  "Open a picture, a stack, k-space or a recipe. Dropping a file on the window "
                  "works too.  (Ctrl+O)");
    dialog_button(app, "Save result…", DIALOG_SAVE_RESULT,
                  "Write the filtered picture at its full size and depth.  (Ctrl+S)");
    dialog_button(app, "Save recipe…", DIALOG_SAVE_RECIPE,
                  "Write the filter, for 'texfft filter --recipe' to apply to any number of "
                  "pictures.  (Ctrl+Shift+S)");
    ui_beside(scaled(app, 18));
    travel_button(app, -1);
    travel_button(app, 1);
    ui_beside(scaled(app, 18));
    const char *name = document_name(&app->document);
    const bool unsaved = history_is_unsaved(&app->editor.history);
    if (ui_measure(name).x + scaled(app, 140) < ui_free_width())
        ui_label(UI_FAINT, "%s%s", name, unsaved ? "  ·  edited" : "");
    ui_beside_at(rect.width - scaled(app, 60));
    dialog_button(app, "Keys", DIALOG_KEYS, "List the keys  (F1)");
    ui_end_panel();
}

/* A photograph's colours alone do not call for the bar. The Display tab has them. */
static bool is_stack(const view_app *app)
{
    const view_document *document = &app->document;
    return document->picture.pages > 1 ||
           (document_steps(document, STEP_CHANNEL) > 1 &&
            document_channel(document, app->live_place) != PLANE_ALL_COLOURS);
}

static void show_steppers(view_app *app, view_rect rect)
{
    const double margin = scaled(app, 8), gap = scaled(app, 14);
    int count = 0;
    for (view_step step = 0; step < STEP_COUNT; step++)
        count += document_steps(&app->document, step) > 1;
    ui_begin_panel("steppers", rect, (view_point){margin, scaled(app, 6)}, UI_PANEL, false);
    for (view_step step = 0; step < STEP_COUNT; step++) {
        if (document_steps(&app->document, step) == 1)
            continue;
        widget_stepper(app, step, floor((rect.width - 2 * margin + gap) / count - gap));
        ui_beside(gap);
    }
    ui_end_panel();
}

static const char *hint(const view_app *app)
{
    static const char *const for_tool[] = {
        [TOOL_NOTCH] =
            "Click a peak in the spectrum to remove it. Drag a notch or a ring to move it.",
        [TOOL_BRUSH] = "Paint on the spectrum to block those frequencies.",
        [TOOL_ERASER] = "Paint on the spectrum to take back brush strokes.",
    };
    return app->display.stepping ? "← and → step. Point at a texel to see its butterfly."
                                 : for_tool[app->editor.tool];
}

/* As the file stores them. */
static void describe_samples(const io_picture *picture, char *text, size_t capacity)
{
    static const char *const colours[] = {"", " RGB", " CMYK"};
    const io_metadata *file = &picture->metadata;
    const int bits = file->bits ? file->bits : 8 * (int)io_sample_bytes(picture->sample);
    const char *type = file->is_signed ? " signed" : "";
    if (file->floating || !file->bits)
        type = " float";
    else if (file->measured && !file->is_signed)
        type = " counts";
    snprintf(text, capacity, "%d-bit%s%s%s", bits, type,
             picture->colour == IO_GREY && !type[0] ? " grey" : colours[picture->colour],
             picture->alpha ? " + alpha" : "");
}

static void describe_work(const view_app *app, char *text, size_t capacity)
{
    const io_picture *picture = &app->document.picture;
    const imaging_times *times = &app->pipeline.times;
    const bool compute = imaging_session_engine(app->pipeline.session) == TEXFFT_ENGINE_COMPUTE;
    char samples[48], time[24], edit[48] = "";
    describe_samples(picture, samples, sizeof samples);
    if (app->pipeline.warm || app->pipeline.edits > 1)
        snprintf(edit, sizeof edit, ", %s an edit",
                 widget_time(time, times->mask + times->inverse));
    snprintf(text, capacity, "%zu × %zu  %s   ·   %s engine%s%s", picture->width, picture->height,
             samples, compute ? "compute" : "fragment",
             texfft_context_device(app->context)->software ? " in software" : "", edit);
}

static void show_status(view_app *app, view_rect rect)
{
    const view_readout *readout = &app->panes.readout;
    ui_begin_panel("status", rect, (view_point){0}, UI_PANEL, false);
    view_point at = {scaled(app, 14), rect.y + scaled(app, 6)};
    if (readout->count == 0) {
        ui_write(at, UI_DIM, hint(app));
        at.x += ui_measure(hint(app)).x;
    }
    for (int i = 0; i < readout->count; i++) {
        ui_write(at, UI_DIM, readout->field[i].name);
        at.x += ui_measure(readout->field[i].name).x + scaled(app, 6);
        ui_write(at, UI_TEXT, readout->field[i].value);
        /* Widths go in steps, so that the fields hold still while their digits change. */
        const double step = scaled(app, 16);
        at.x += step * (1 + ceil(ui_measure(readout->field[i].value).x / step));
    }
    char work[160];
    describe_work(app, work, sizeof work);
    const double x = rect.width - scaled(app, 14) - ui_measure(work).x;
    if (x > at.x + scaled(app, 16))
        ui_write((view_point){x, at.y}, UI_DIM, work);
    ui_end_panel();
}

void screen_frame(view_app *app, double seconds, bool resting)
{
    const input_kind event = app->input.event.kind;
    if (event == INPUT_PRESS || event == INPUT_KEY)
        app->notice[0] = '\0';
    const bool in_dialog = app->dialogs.shown != DIALOG_NONE;
    if (!in_dialog && !app->outcome.capturing && !app->outcome.active)
        keys_handle(app);
    if (!in_dialog && app->dialogs.shown != DIALOG_NONE)
        input_rest(&app->input); /* The key that opened a dialog must not also answer it. */

    const view_point size = app->size;
    const double top = scaled(app, 40), bottom = scaled(app, 28);
    const bool alone = app->display.enlarged && app->display.enlarged_pane != PANE_SPECTRUM;
    const double side = alone ? 0 : scaled(app, 276);
    const double height = fmax(size.y - top - bottom, 1);
    const double steppers = is_stack(app) ? scaled(app, 34) : 0;
    const view_rect area = {side, top, fmax(size.x - side, 1), fmax(height - steppers, 1)};
    ui_begin_frame(&app->input, size, seconds, resting);
    show_toolbar(app, (view_rect){0, 0, size.x, top});
    if (!alone)
        sidebar_show(app, (view_rect){0, top, side, height});
    const ui_cursor cursor = panes_show(app, area);
    if (steppers > 0)
        show_steppers(app, (view_rect){side, top + area.height, area.width, steppers});
    show_status(app, (view_rect){0, top + height, size.x, bottom});
    dialogs_show(app);

    const char *notice = job_name(app->job) ? job_name(app->job) : app->notice;
    const view_rect over =
        app->panes.rect[app->display.enlarged ? app->display.enlarged_pane : PANE_SPECTRUM];
    if (notice[0])
        ui_notice((view_point){round(over.x + over.width / 2), over.y + scaled(app, 10)},
                  over.width - scaled(app, 40), notice);
    app->outcome = ui_end_frame();
    if (cursor != UI_ARROW)
        app->outcome.cursor = cursor;
    app_settle(app);
}
