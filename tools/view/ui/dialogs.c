/* The modal boxes: paths to open and save, two questions, errors and the list of keys. */
#include "ui/keys.h"
#include "ui/screen.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool key_pressed(const view_app *app, int key)
{
    return app->input.event.kind == INPUT_KEY && app->input.event.code == key;
}

/* A button that its letter also presses, and then room for the next. */
static bool answer(const view_app *app, const char *label, ui_look look, char letter)
{
    const input_event *event = &app->input.event;
    const char tip[] = {'(', (char)toupper(letter), ')', '\0'};
    const bool clicked = ui_button(label, 0, look);
    if (letter)
        ui_tooltip(tip);
    ui_beside(scaled(app, 8));
    return clicked || (letter && event->kind == INPUT_CHARACTER && event->code < 128 &&
                       tolower(event->code) == letter);
}

static bool cancelled(const view_app *app)
{
    return ui_button("Cancel", 0, UI_NORMAL) || key_pressed(app, GLFW_KEY_ESCAPE);
}

static void join_path(view_dialogs *dialogs)
{
    path_join(dialogs->path, sizeof dialogs->path, dialogs->folder, dialogs->typed);
}

/* Goes to the folder that the path lies in, with `name` typed. */
static void settle_in_folder(view_dialogs *dialogs, const char *name)
{
    const int length = (int)(path_name(dialogs->path) - dialogs->path);
    snprintf(dialogs->folder, sizeof dialogs->folder, "%.*s", length, dialogs->path);
    snprintf(dialogs->typed, sizeof dialogs->typed, "%s", name);
    join_path(dialogs);
    dialogs->focus = true;
}

/* A file to be saved keeps its name from folder to folder. */
static void choose_name(view_dialogs *dialogs, const char *name)
{
    char kept[VIEW_PATH_BYTES] = "";
    const bool is_folder = strchr(name, '/');
    if (!is_folder || dialogs->shown != DIALOG_OPEN)
        snprintf(kept, sizeof kept, "%s", is_folder ? path_name(dialogs->path) : name);
    if (path_choose(dialogs->path, sizeof dialogs->path, name))
        settle_in_folder(dialogs, kept);
}

/* Returns whether a file was clicked. When opening, what has been typed narrows the list. */
static bool show_listing(view_app *app)
{
    enum { MOST_SHOWN = 2000 };
    view_dialogs *dialogs = &app->dialogs;
    listing_update(&dialogs->listing, dialogs->path);
    const char *location = dialogs->listing.location;
    ui_paragraph(UI_FAINT, "%s%s", location ? "In " : "There is no such folder.",
                 location ? location : "");
    const char *typed = dialogs->shown == DIALOG_OPEN ? path_name(dialogs->path) : "";
    const char *chosen = NULL;
    size_t shown = 0;
    ui_begin_list("files", fmax(fmin(scaled(app, 260), app->size.y - scaled(app, 350)), 1));
    if (ui_list_item("../", UI_STRONG))
        chosen = "../";
    for (size_t i = 0; i < dialogs->listing.count; i++) {
        const char *name = dialogs->listing.names[i];
        if (strncasecmp(name, typed, strlen(typed)) == 0 && shown++ < MOST_SHOWN &&
            ui_list_item(name, strchr(name, '/') ? UI_STRONG : UI_PLAIN))
            chosen = name;
    }
    if (shown > MOST_SHOWN)
        ui_paragraph(UI_FAINT, "and %zu more", shown - MOST_SHOWN);
    ui_end_list();
    if (chosen)
        choose_name(dialogs, chosen);
    return chosen && !strchr(chosen, '/');
}

static void accept_path(view_app *app)
{
    view_dialogs *dialogs = &app->dialogs;
    char *path = dialogs->path;
    const size_t length = strlen(path);
    struct stat status;
    if (length == 0 || (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        if (length > 0 && path[length - 1] != '/' && length + 1 < VIEW_PATH_BYTES)
            memcpy(path + length, "/", 2);
        settle_in_folder(dialogs, "");
    } else if (dialogs->shown == DIALOG_OPEN) {
        app->job = JOB_OPEN;
    } else {
        app_save(app, dialogs->shown, false);
    }
}

static void show_path(view_app *app)
{
    view_dialogs *dialogs = &app->dialogs;
    const bool opening = dialogs->shown == DIALOG_OPEN;
    const bool result = dialogs->shown == DIALOG_SAVE_RESULT;
    if (opening)
        ui_paragraph(UI_FAINT, "A picture, a stack, a k-space .npy file, or a recipe (.json).");
    else if (result)
        ui_paragraph(UI_FAINT, "The ending chooses the format, such as .png, .tif, .jpg or .npy.");
    else
        ui_paragraph(UI_FAINT, "'texfft filter --recipe' applies it to pictures of any size.");

    bool accepted = ui_field("##path", dialogs->typed, sizeof dialogs->typed, dialogs->focus);
    dialogs->focus = false;
    if (app->input.event.kind == INPUT_CHARACTER)
        dialogs->error[0] = '\0';
    path_expand_home(dialogs->typed, sizeof dialogs->typed);
    join_path(dialogs);
    accepted |= show_listing(app) && opening;
    if (result && app->document.picture.pages > 1)
        ui_checkbox("Only the page shown", &dialogs->one_page);
    if (opening)
        ui_checkbox("Keep the filter and its notches", &app->keep_filter);
    if (dialogs->error[0])
        ui_paragraph(UI_ALERT, "%s", dialogs->error);
    ui_space(scaled(app, 2));
    accepted |= answer(app, opening ? "Open" : "Save", UI_CHOSEN, 0);
    if (cancelled(app))
        app_show(app, DIALOG_NONE);
    else if (accepted || key_pressed(app, GLFW_KEY_ENTER))
        accept_path(app);
}

static void show_replace(view_app *app)
{
    ui_paragraph(UI_PLAIN, "%s exists already.", app->dialogs.path);
    if (app->dialogs.original)
        ui_paragraph(UI_ALERT, "It was not written by texfft, so it may be your only original.");
    ui_space(scaled(app, 6));
    if (answer(app, "Replace", UI_CHOSEN, 'r'))
        app_save(app, app->dialogs.asking, true);
    if (cancelled(app))
        app_show(app, app->dialogs.asking);
}

static void show_unsaved(view_app *app)
{
    view_dialogs *dialogs = &app->dialogs;
    const bool opening = dialogs->held_back == JOB_ADOPT;
    view_job job = JOB_NONE;
    ui_paragraph(UI_PLAIN, "The filter on %s has changed since it was saved.",
                 document_name(&app->document));
    ui_space(scaled(app, 6));
    if (answer(app, "Save result…", UI_CHOSEN, 's'))
        app_show(app, DIALOG_SAVE_RESULT);
    if (answer(app, "Save recipe…", UI_NORMAL, 'r'))
        app_show(app, DIALOG_SAVE_RECIPE);
    if (opening && answer(app, "Keep for the new picture", UI_NORMAL, 'k'))
        job = JOB_ADOPT_EDITS;
    if (answer(app, "Discard", UI_NORMAL, 'd'))
        job = dialogs->held_back;
    if (cancelled(app))
        app_show(app, DIALOG_NONE);
    if (job != JOB_NONE) {
        app->job = job;
        dialogs->shown = DIALOG_NONE;
    }
}

static void show_close(view_app *app)
{
    ui_space(scaled(app, 6));
    if (ui_button("Close", 0, UI_CHOSEN) || key_pressed(app, GLFW_KEY_ESCAPE) ||
        key_pressed(app, GLFW_KEY_ENTER))
        app_show(app, DIALOG_NONE);
}

static void show_error(view_app *app)
{
    ui_paragraph(UI_ALERT, "%s", app->dialogs.error);
    show_close(app);
}

static const key_binding *listed_key(size_t number)
{
    for (size_t i = 0; i < key_binding_count; i++)
        if (key_bindings[i].keys && number-- == 0)
            return &key_bindings[i];
    return NULL;
}

static void show_keys(view_app *app)
{
    size_t rows = 0;
    while (listed_key(2 * rows))
        rows++;
    for (size_t i = 0; i < 2 * rows; i++) {
        const key_binding *key = listed_key(i / 2 + i % 2 * rows);
        const double x = scaled(app, i % 2 ? 370 : 20);
        if (!key)
            continue;
        if (i % 2)
            ui_beside_at(x);
        ui_paragraph(UI_PLAIN, "%s", key->keys);
        ui_beside_at(x + scaled(app, 116));
        ui_paragraph(UI_FAINT, "%s", key->meaning);
    }
    show_close(app);
}

void dialogs_show(view_app *app)
{
    static const struct {
        const char *title;
        double width;
        void (*show)(view_app *app);
    } dialogs[] = {
        [DIALOG_OPEN] = {"Open", 600, show_path},
        [DIALOG_SAVE_RESULT] = {"Save the result", 600, show_path},
        [DIALOG_SAVE_RECIPE] = {"Save the recipe", 600, show_path},
        [DIALOG_REPLACE] = {"Replace the file?", 480, show_replace},
        [DIALOG_UNSAVED] = {"Save your work?", 620, show_unsaved},
        [DIALOG_ERROR] = {"That did not work", 520, show_error},
        [DIALOG_KEYS] = {"Keys", 710, show_keys},
    };
    const view_dialog shown = app->dialogs.shown;
    if (!dialogs[shown].show ||
        !ui_begin_dialog(dialogs[shown].title, scaled(app, dialogs[shown].width)))
        return;
    dialogs[shown].show(app);
    ui_end_dialog();
}
