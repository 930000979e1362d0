/* What each key does. */
#include "ui/keys.h"

#include "math/integer.h"
#include "ui/screen.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <ctype.h>

static void show_dialog(view_app *app, int dialog)
{
    app_show(app, (view_dialog)dialog);
}

static void start_job(view_app *app, int job)
{
    if (job == JOB_QUIT)
        app_leave_by(app, JOB_QUIT);
    else
        app->job = (view_job)job;
}

void keys_travel(view_app *app, int direction)
{
    view_editor *editor = &app->editor;
    const char *name = (direction < 0 ? history_undo_name : history_redo_name)(&editor->history);
    if (name && app_check(app, (direction < 0 ? editor_undo : editor_redo)(editor)))
        app_log(app, "%s: %s", direction < 0 ? "undo" : "redo", name);
}

static void take_tool(view_app *app, int tool)
{
    app->editor.tool = (editor_tool)tool;
}

static void resize_tool(view_app *app, int direction)
{
    editor_set_radius(&app->editor, editor_radius(&app->editor) * pow(1.25, direction));
}

static void toggle_band(view_app *app, int band)
{
    const unsigned toggled = editor_get_band(&app->editor) ^ (unsigned)band;
    app_check(app, editor_set_band(&app->editor, (editor_band)toggled));
}

static void drop_selection(view_app *app, int remove)
{
    if (remove)
        editor_remove_selected(&app->editor);
    else if (app->panes.drag == DRAG_NONE && app->display.enlarged)
        app->display.enlarged = false;
    else
        app_check(app, editor_cancel(&app->editor));
    app->panes.drag = DRAG_NONE;
}

static void compare(view_app *app, int comparison)
{
    app->display.comparison = (paint_comparison)comparison;
}

static void cycle_spectrum(view_app *app, int step)
{
    imaging_show *show = &app->display.spectrum.show;
    *show = (imaging_show)(((int)*show + step) % (IMAGING_SHOW_IMAG + 1));
}

static void zoom(view_app *app, int direction)
{
    view_display *display = &app->display;
    if (direction != 0) {
        panes_zoom(app, pow(1.5, direction));
        return;
    }
    display->picture_camera = display->spectrum_camera = CAMERA_FITTED;
    display->stage_camera = display->lookup_camera = CAMERA_FITTED;
}

static void magnify(view_app *app, int whole_pane)
{
    (whole_pane ? panes_enlarge : panes_actual_size)(app);
}

static void enlarge_result(view_app *app, int pane)
{
    view_display *display = &app->display;
    display->enlarged = !display->enlarged || display->enlarged_pane != (view_pane)pane;
    display->enlarged_pane = app->panes.current = (view_pane)pane;
}

static void toggle_keeping(view_app *app, int unused)
{
    (void)unused;
    app->keep_filter = !app->keep_filter;
    app_notify(app, app->keep_filter ? "The next picture will keep this filter."
                                     : "The next picture will start afresh.");
}

void keys_move(view_app *app, view_step step, int direction)
{
    const int index = app->place.index[step] + direction;
    if (index >= 0 && index < document_steps(&app->document, step))
        app->place.index[step] = index;
}

static void turn_plane(view_app *app, int direction)
{
    keys_move(app, STEP_PLANE, direction);
}

static void turn_frame(view_app *app, int direction)
{
    keys_move(app, STEP_FRAME, direction);
}

static void cycle_channel(view_app *app, int step)
{
    int *index = &app->place.index[STEP_CHANNEL];
    *index = (*index + step) % document_steps(&app->document, STEP_CHANNEL);
}

void keys_step(view_app *app, int direction)
{
    view_display *display = &app->display;
    if (direction == 0) {
        display->stepping = !display->stepping;
        display->tab = display->stepping ? TAB_ENGINE : TAB_FILTER;
        return;
    }
    const int stage = display->stage + direction;
    const bool counted = app->butterflies.done > 0;
    if (display->stepping && stage >= 1 && (!counted || stage <= app->butterflies.last.count))
        display->stage = stage;
}

/* TEXFFT_ENGINE_AUTO stands for the other one. */
void keys_use_engine(view_app *app, int engine)
{
    const bool compute = imaging_session_engine(app->pipeline.session) == TEXFFT_ENGINE_COMPUTE;
    if (engine == TEXFFT_ENGINE_AUTO)
        engine = compute ? TEXFFT_ENGINE_FRAGMENT : TEXFFT_ENGINE_COMPUTE;
    if (engine == TEXFFT_ENGINE_COMPUTE && !texfft_context_device(app->context)->compute) {
        app_notify(app, "The compute engine needs OpenGL 4.3.");
        return;
    }
    app->engine.engine = (texfft_engine)engine;
    app->engine.schedule = TEXFFT_SCHEDULE_FAST;
}

#define CONTROL(code) INPUT_KEY, code, INPUT_CONTROL
#define CONTROL_SHIFT(code) INPUT_KEY, code, INPUT_CONTROL | INPUT_SHIFT
#define SHIFT(code) INPUT_KEY, code, INPUT_SHIFT
#define KEY(code) INPUT_KEY, code, 0
#define TYPED(character) INPUT_CHARACTER, character, 0
#define MOUSE INPUT_NONE, 0, 0, 0, NULL

const key_binding key_bindings[] = {
    {"Ctrl+O", "Open a picture or a recipe", CONTROL(GLFW_KEY_O), DIALOG_OPEN, show_dialog},
    {"Ctrl+←, Ctrl+→", "Previous, next file", CONTROL(GLFW_KEY_LEFT), -1, app_open_neighbour},
    {NULL, NULL, CONTROL(GLFW_KEY_RIGHT), 1, app_open_neighbour},
    {"K", "Keep the filter for the next file", TYPED('k'), 0, toggle_keeping},
    {"Ctrl+S", "Save the result", CONTROL(GLFW_KEY_S), DIALOG_SAVE_RESULT, show_dialog},
    {"Ctrl+Shift+S", "Save the recipe", CONTROL_SHIFT(GLFW_KEY_S), DIALOG_SAVE_RECIPE, show_dialog},
    {"Ctrl+Q", "Quit", CONTROL(GLFW_KEY_Q), JOB_QUIT, start_job},
    {"Ctrl+Z, Ctrl+Y", "Undo, redo", CONTROL(GLFW_KEY_Z), -1, keys_travel},
    {NULL, NULL, CONTROL(GLFW_KEY_Y), 1, keys_travel},
    {NULL, NULL, CONTROL_SHIFT(GLFW_KEY_Z), 1, keys_travel},
    {"D", "Descreen", TYPED('d'), JOB_DESCREEN, start_job},
    {"N, B, E", "Notch, brush, eraser", TYPED('n'), TOOL_NOTCH, take_tool},
    {NULL, NULL, TYPED('b'), TOOL_BRUSH, take_tool},
    {NULL, NULL, TYPED('e'), TOOL_ERASER, take_tool},
    {"[  ]", "Smaller, larger radius", TYPED('['), -1, resize_tool},
    {NULL, NULL, TYPED(']'), 1, resize_tool},
    {"L, H", "Low-, high-pass on or off", TYPED('l'), BAND_LOW, toggle_band},
    {NULL, NULL, TYPED('h'), BAND_HIGH, toggle_band},
    {"Delete", "Remove the selected notch", KEY(GLFW_KEY_DELETE), true, drop_selection},
    {NULL, NULL, KEY(GLFW_KEY_BACKSPACE), true, drop_selection},
    {"Esc", "Cancel, show all panes, deselect", KEY(GLFW_KEY_ESCAPE), false, drop_selection},
    {"Shift+click", "A notch that does not snap", MOUSE},
    {"Ctrl+click", "Type a slider's value", MOUSE},
    {"Wheel, +, −", "Zoom", TYPED('+'), 1, zoom},
    {NULL, NULL, TYPED('='), 1, zoom},
    {NULL, NULL, TYPED('-'), -1, zoom},
    {"Right drag", "Pan, with any tool", MOUSE},
    {"F, A", "Fit, actual size", TYPED('f'), 0, zoom},
    {NULL, NULL, TYPED('a'), false, magnify},
    {"Space", "One pane alone, or all three", TYPED(' '), true, magnify},
    {"R", "The result alone", TYPED('r'), PANE_RESULT, enlarge_result},
    {"1, 2, 3", "Result, split, removed", TYPED('1'), PAINT_AFTER, compare},
    {NULL, NULL, TYPED('2'), PAINT_SPLIT, compare},
    {NULL, NULL, TYPED('3'), PAINT_REMOVED, compare},
    {"M", "Next view of the spectrum", TYPED('m'), 1, cycle_spectrum},
    {"PgUp, PgDn", "Previous, next page or slice", KEY(GLFW_KEY_PAGE_UP), -1, turn_plane},
    {NULL, NULL, KEY(GLFW_KEY_PAGE_DOWN), 1, turn_plane},
    {"With Shift", "Previous, next frame", SHIFT(GLFW_KEY_PAGE_UP), -1, turn_frame},
    {NULL, NULL, SHIFT(GLFW_KEY_PAGE_DOWN), 1, turn_frame},
    {"C", "Next channel", TYPED('c'), 1, cycle_channel},
    {"G", "The other engine", TYPED('g'), TEXFFT_ENGINE_AUTO, keys_use_engine},
    {"T", "Butterfly stages on or off", TYPED('t'), 0, keys_step},
    {"←, →", "Previous, next stage", KEY(GLFW_KEY_LEFT), -1, keys_step},
    {NULL, NULL, KEY(GLFW_KEY_RIGHT), 1, keys_step},
    {"U", "Balance the switch stages", TYPED('u'), JOB_BALANCE, start_job},
    {"F1, ?", "This list", KEY(GLFW_KEY_F1), DIALOG_KEYS, show_dialog},
    {NULL, NULL, TYPED('?'), DIALOG_KEYS, show_dialog},
};

const size_t key_binding_count = TF_COUNT(key_bindings);

void keys_handle(view_app *app)
{
    input_event event = app->input.event;
    if (event.kind == INPUT_CHARACTER && event.code < 128)
        event.code = tolower(event.code);
    const bool cancelling = event.kind == INPUT_KEY && event.code == GLFW_KEY_ESCAPE;
    if (app->panes.drag != DRAG_NONE && !cancelling)
        return;
    for (size_t i = 0; i < key_binding_count; i++) {
        const key_binding *key = &key_bindings[i];
        if (key->run && key->kind == event.kind && key->code == event.code &&
            key->modifiers == event.modifiers)
            key->run(app, key->argument);
    }
}
