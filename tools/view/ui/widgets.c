/* Rows of controls that the sidebar, the panes and the bars have in common. */
#include "ui/keys.h"
#include "ui/screen.h"

#include <stdio.h>

bool widget_choice(const view_app *app, const widget_option *options, int *value, double width,
                   ui_look look)
{
    const double gap = scaled(app, 2);
    int count = 0;
    double text = 0;
    for (; options[count].name; count++)
        text += ui_measure(options[count].name).x;
    if (count == 0)
        return false;
    const double spare = (width > 0 ? width : ui_free_width()) - text - gap * (count - 1);

    const ui_look others = look == UI_TAB ? UI_IDLE_TAB : UI_NORMAL;
    bool changed = false;
    for (int i = 0; i < count; i++) {
        if (i > 0)
            ui_beside(gap);
        const double share = floor(spare * (i + 1) / count) - floor(spare * i / count);
        if (ui_button(options[i].name, ui_measure(options[i].name).x + share,
                      i == *value ? look : others)) {
            changed = i != *value;
            *value = i;
        }
        ui_tooltip(options[i].tip);
    }
    return changed;
}

void widget_name(const view_app *app, const char *name)
{
    ui_label(UI_FAINT, "%s", name);
    ui_beside_at(scaled(app, 86));
}

void widget_heading(const view_app *app, const char *text)
{
    ui_space(scaled(app, 2));
    ui_paragraph(UI_STRONG, "%s", text);
}

/* A range that starts above zero is one of ratios, so its slider is logarithmic. */
bool widget_slider(const view_app *app, const char *name, const char *tip, double *value,
                   double least, double most, const char *format)
{
    char id[64];
    snprintf(id, sizeof id, "##%s", name);
    widget_name(app, name);
    const bool changed = ui_slider(id, 0, value, least, most, format, least > 0);
    ui_tooltip(tip);
    return changed;
}

bool widget_frequency(const view_app *app, const char *name, const char *tip, double *value,
                      double least, double most)
{
    char format[48];
    snprintf(format, sizeof format, *value > 0.01 ? "%%.4f  (%.1fpx)" : "%%.4f  (%.0fpx)",
             1 / *value);
    return widget_slider(app, name, tip, value, least, most, format);
}

void widget_stepper(view_app *app, view_step step, double width)
{
    static const char *const tips[STEP_COUNT] = {
        [STEP_PLANE] = "One filter serves every page and slice.  (PgUp, PgDn)",
        [STEP_FRAME] = "One filter serves every frame.  (Shift+PgUp, Shift+PgDn)",
        [STEP_CHANNEL] = "One filter serves every channel, and all are saved.  (C)",
    };
    const double arrow = scaled(app, 22), gap = scaled(app, 2);
    int *index = &app->place.index[step];
    char name[80];
    document_name_step(&app->document, step, *index, name, sizeof name);
    ui_begin_group((int)step, true);
    if (ui_button("←", arrow, UI_NORMAL))
        keys_move(app, step, -1);
    ui_beside(gap);
    ui_integer_slider("##index", fmax(width - 2 * (arrow + gap), 1), index, 0,
                      document_steps(&app->document, step) - 1, name);
    ui_tooltip(tips[step]);
    ui_beside(gap);
    if (ui_button("→", arrow, UI_NORMAL))
        keys_move(app, step, 1);
    ui_end_group();
}

const char *widget_time(char text[static 24], double seconds)
{
    if (seconds < 1e-3)
        snprintf(text, 24, "%.0f µs", 1e6 * seconds);
    else
        snprintf(text, 24, seconds < 0.1 ? "%.1f ms" : "%.0f ms", 1e3 * seconds);
    return text;
}
