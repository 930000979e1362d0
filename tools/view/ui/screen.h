/* The parts of the screen. Each names its controls for one frame, and changes the app's state. */
#pragma once

#include "app.h"

#include <math.h>

/* A length at the screen's scale, in whole pixels. */
static inline double scaled(const view_app *app, double length)
{
    return round(length * app->scale);
}

/* One frame of the whole interface, for the event in app->input. It runs no GPU work. */
void screen_frame(view_app *app, double seconds, bool resting);

void sidebar_show(view_app *app, view_rect rect);
void dialogs_show(view_app *app);

/* ---- The panes: panes.c, overlay.c and content.c ---- */

/* Returns the shape that the pointer should take. */
ui_cursor panes_show(view_app *app, view_rect area);

/* For the keys. They act on the pane under the pointer, or else the one that last was. */
void panes_zoom(view_app *app, double factor);
void panes_actual_size(view_app *app);
void panes_enlarge(view_app *app);

/* Between the screen and the spectrum's pane. */
imaging_point panes_frequency(const view_app *app, view_point point);
view_point panes_point(const view_app *app, imaging_point frequency);

/* The distance on the spectrum that counts as touching, and where a click would put a notch. */
double panes_reach(const view_app *app);
imaging_point panes_snap(const view_app *app);

/* The rings, notches, scales and captions over a pane. */
void overlay_draw(view_app *app, view_pane pane);

/* Draws the panes' textures where they are out of date, and returns whether any was. */
bool content_paint(view_app *app);

/* Fills the readout for the place under the pointer. It reads back at most two texels. */
void content_read(view_app *app);

/* ---- Rows of controls: widgets.c ---- */

typedef struct widget_option {
    const char *name, *tip; /* A null name ends a list. */
} widget_option;

/* Buttons side by side, of which the chosen one has `look`. They share `width`, or with zero fill
 * the line. */
bool widget_choice(const view_app *app, const widget_option *options, int *value, double width,
                   ui_look look);

/* A name for the control that follows on the same line. */
void widget_name(const view_app *app, const char *name);

void widget_heading(const view_app *app, const char *text);

/* A named slider with a tooltip. */
bool widget_slider(const view_app *app, const char *name, const char *tip, double *value,
                   double least, double most, const char *format);

/* The same for a frequency, which it also shows as a period. */
bool widget_frequency(const view_app *app, const char *name, const char *tip, double *value,
                      double least, double most);

/* A slider between two arrows, for a file's planes, frames or channels. */
void widget_stepper(view_app *app, view_step step, double width);

/* Such as "1.25 ms", in `text`, which it returns. */
const char *widget_time(char text[static 24], double seconds);
