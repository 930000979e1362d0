/* The lines and words drawn over the panes. */
#include "ui/screen.h"

#include <stdio.h>

static const ui_colour notch_colour = 0x62E6FFFF, ring_colour = 0x9DF58CFF;
static const ui_colour local_colour = 0xFFC857FF;
static const ui_colour picked_colour = 0xFFFFFFFF, shadow_colour = 0x00000090;

/* A dark edge keeps it visible on any part of the colour map. */
static void outline(const view_app *app, view_point centre, double radius, ui_colour colour)
{
    ui_circle(centre, radius, shadow_colour & (0xFFFFFF00 | colour), 3.5 * app->scale);
    ui_circle(centre, radius, colour, 1.5 * app->scale);
}

/* `side` is 0 to put the tag's left edge at `at`, 0.5 its middle, and 1 its right edge. */
static void tag(const view_app *app, view_point at, double side, ui_colour colour, const char *text)
{
    const view_point size = ui_measure(text), margin = {scaled(app, 6), scaled(app, 2)};
    const double width = size.x + 2 * margin.x;
    const view_rect box = {round(at.x - side * width), round(at.y), width, size.y + 2 * margin.y};
    ui_fill(box, 0x000000B0, scaled(app, 4));
    ui_write((view_point){box.x + margin.x, box.y + margin.y}, colour, text);
}

/* A circle on the spectrum and its mirror image, large enough to see. */
static void outline_pair(const view_app *app, imaging_point at, double radius, ui_colour colour,
                         bool faint)
{
    const view_rect pane = app->panes.rect[PANE_SPECTRUM];
    const double pixels =
        fmax(radius * app->panes.content[PANE_SPECTRUM].width, scaled(app, faint ? 3 : 6));
    const view_rect near = {pane.x - pixels, pane.y - pixels, pane.width + 2 * pixels,
                            pane.height + 2 * pixels};
    for (int side = -1; side <= 1; side += 2) {
        const view_point centre = panes_point(app, (imaging_point){side * at.fx, side * at.fy});
        if (!rect_contains(near, centre))
            continue;
        if (faint)
            ui_circle(centre, pixels, colour & 0xFFFFFF70, app->scale);
        else
            outline(app, centre, pixels, colour);
    }
}

static void write_shadowed(const view_app *app, view_point at, const char *text)
{
    ui_write((view_point){at.x + scaled(app, 1), at.y + scaled(app, 1)}, 0x000000E0, text);
    ui_write(at, 0xFFFFFFD0, text);
}

/* Frequencies along the bottom and the left, at a round step. */
static void draw_scales(const view_app *app)
{
    const view_rect pane = app->panes.rect[PANE_SPECTRUM];
    const view_rect content = app->panes.content[PANE_SPECTRUM];
    const double least = scaled(app, 48) / content.width, power = pow(10, floor(log10(least)));
    const double step = power * (least <= 2 * power ? 2 : (least <= 5 * power ? 5 : 10));
    const view_point first = {fmax(pane.x, content.x), fmax(pane.y, content.y)};
    const view_point last = {fmin(pane.x + pane.width, content.x + content.width),
                             fmin(pane.y + pane.height, content.y + content.height)};
    const double tick = scaled(app, 4), margin = scaled(app, 26);
    const ui_colour colour = 0xFFFFFFB0;
    for (int axis = 0; axis < 2; axis++) {
        const imaging_point from = panes_frequency(app, first), to = panes_frequency(app, last);
        const long end = lround((axis ? to.fy : to.fx) / step);
        for (long i = lround((axis ? from.fy : from.fx) / step); i <= end; i++) {
            const double frequency = (double)i * step;
            const view_point at = panes_point(app, (imaging_point){frequency, frequency});
            const double x = round(at.x), y = round(at.y);
            char text[24];
            snprintf(text, sizeof text, "%s%g", i < 0 ? "−" : "", fabs(frequency));
            const view_point size = ui_measure(text);
            if (axis == 0 && x > first.x + margin && x < last.x - margin) {
                ui_line((view_point){x, last.y - tick}, (view_point){x, last.y}, colour,
                        app->scale);
                write_shadowed(app, (view_point){x - size.x / 2, last.y - tick - size.y}, text);
            }
            if (axis == 1 && y > first.y + margin / 2 && y < last.y - margin) {
                ui_line((view_point){first.x, y}, (view_point){first.x + tick, y}, colour,
                        app->scale);
                write_shadowed(app, (view_point){first.x + 2 * tick, y - size.y / 2}, text);
            }
        }
    }
}

static void draw_ring(const view_app *app, const imaging_pass *pass, bool picked)
{
    const bool low = pass->kind == IMAGING_LOWPASS;
    const view_point centre = panes_point(app, (imaging_point){0});
    const double radius = pass->cutoff * app->panes.content[PANE_SPECTRUM].width;
    const ui_colour colour = picked ? picked_colour : (pass->screen ? local_colour : ring_colour);
    outline(app, centre, radius, colour);
    char text[48];
    const int lead = pass->screen ? snprintf(text, sizeof text, "screen %d: ", pass->screen) : 0;
    snprintf(text + lead, sizeof text - (size_t)lead, "%s-pass %.3g", low ? "low" : "high",
             pass->cutoff);
    const double y = low ? centre.y - radius - scaled(app, 26) : centre.y + radius + scaled(app, 6);
    tag(app, (view_point){centre.x, y}, 0.5, colour, text);
}

static void mark_pattern(const view_app *app, imaging_point at, double radius, const char *name)
{
    const view_point centre = panes_point(app, at);
    const double below = fmax(radius * app->panes.content[PANE_SPECTRUM].width, scaled(app, 6));
    outline_pair(app, at, radius, local_colour, false);
    tag(app, (view_point){centre.x, centre.y + below + scaled(app, 4)}, 0.5, local_colour, name);
}

static void draw_patterns(const view_app *app, const imaging_patterns *patterns)
{
    for (const imaging_band *band = patterns->bands; band < patterns->bands + patterns->band_count;
         band++)
        mark_pattern(app, (imaging_point){band->fx, band->fy}, band->spread, "band");
    for (const imaging_lines *lines = patterns->lines;
         lines < patterns->lines + patterns->line_count; lines++)
        mark_pattern(app, (imaging_point){lines->fx, lines->fy}, 0, "lines");
}

static void draw_spectrum(view_app *app)
{
    enum { CROWD = 24 }; /* So many bold outlines would hide the spectrum. */
    view_editor *editor = &app->editor;
    const view_panes *panes = &app->panes;
    const imaging_recipe *recipe = &editor->history.recipe;
    const imaging_point pointer = panes_frequency(app, app->input.pointer);
    const bool pointing = panes->hovering && panes->current == PANE_SPECTRUM &&
                          panes->drag != DRAG_PAN &&
                          rect_contains(panes->content[PANE_SPECTRUM], app->input.pointer);
    editor_grip grip = editor->held;
    if (pointing && grip.part == PART_NONE)
        grip = editor_grip_at(editor, pointer, panes_reach(app));

    draw_scales(app);
    ui_begin_clip(panes->content[PANE_SPECTRUM]);
    draw_patterns(app, &recipe->patterns);
    for (size_t i = 0; i < recipe->pass_count; i++)
        draw_ring(app, &recipe->passes[i], grip.part == PART_RING && grip.index == i);
    for (size_t i = 0; i < recipe->notch_count; i++) {
        const imaging_notch *notch = &recipe->notches[i];
        const bool gripped = (grip.part == PART_NOTCH || grip.part == PART_RIM) && grip.index == i;
        const bool picked = gripped || notch == editor_selected(editor);
        const ui_colour colour = notch->screen ? local_colour : notch_colour;
        outline_pair(app, (imaging_point){notch->fx, notch->fy}, notch->radius,
                     picked ? picked_colour : colour, !picked && recipe->notch_count > CROWD);
    }
    /* Where a click would act. */
    if (pointing && grip.part == PART_STROKE)
        outline_pair(app, pointer, editor->brush_radius, 0xFFFFFFC0, false);
    if (pointing && grip.part == PART_NONE)
        outline_pair(app, panes_snap(app), editor->notch_radius, 0xFFFFFF80, false);
    ui_end_clip();
}

static void draw_split(const view_app *app)
{
    const view_rect pane = app->panes.rect[PANE_RESULT];
    const double x = pane.x + round(app->display.split * pane.width), gap = scaled(app, 8);
    const double line = scaled(app, 1), grip = scaled(app, 4);
    const double top = fmax(pane.y, app->panes.content[PANE_RESULT].y);
    ui_fill((view_rect){x - line, pane.y, 2 * line, pane.height}, picked_colour, 0);
    ui_fill((view_rect){x - grip, pane.y + pane.height / 2 - 4 * grip, 2 * grip, 8 * grip},
            picked_colour, grip);
    tag(app, (view_point){x - gap, top + gap}, 1, UI_TEXT, "before");
    tag(app, (view_point){x + gap, top + gap}, 0, UI_TEXT, "after");
}

/* The texel under the pointer, and arcs to the places that its two sources had. */
static void draw_butterfly(const view_app *app)
{
    enum { SEGMENTS = 24 };
    const view_rect content = app->panes.content[PANE_SPECTRUM];
    const view_point output = rect_point(content, app->panes.butterfly[0]);
    for (int source = 1; source <= 2; source++) {
        const view_point end = rect_point(content, app->panes.butterfly[source]);
        const view_point span = {end.x - output.x, end.y - output.y};
        const ui_colour colour = source == 1 ? notch_colour : ring_colour;
        view_point from = output;
        for (int i = 1; i <= SEGMENTS; i++) {
            const double t = (double)i / SEGMENTS, bulge = 0.6 * t * (1 - t);
            const view_point to = {output.x + t * span.x + bulge * fabs(span.y),
                                   output.y + t * span.y - bulge * fabs(span.x)};
            ui_line(from, to, colour, 1.5 * app->scale);
            from = to;
        }
        outline(app, end, scaled(app, 4), colour);
        const double y = end.y + scaled(app, source == 1 ? -30 : 10);
        tag(app, (view_point){end.x, y}, 0.5, colour, source == 1 ? "a" : "b");
    }
}

static void draw_captions(const view_app *app)
{
    static const char *const captions[] = {"index of a", "index of b", "angle of the weight w"};
    const view_rect pane = app->panes.rect[PANE_RESULT];
    for (int band = 0; band < 3; band++) {
        const view_point at = {pane.x + scaled(app, 6),
                               round(pane.y + band * pane.height / 3 + scaled(app, 3))};
        ui_write(at, UI_DIM, captions[band]);
    }
    if (app->butterflies.last.interpolated)
        tag(app, rect_point(pane, (view_point){0.5, 0.5}), 0.5, UI_TEXT, "unused: interpolated");
}

/* A few lines at the foot of a pane, of which the first stands out. */
static void advise(const view_app *app, view_pane pane, const char *const lines[static 3])
{
    const view_rect rect = app->panes.rect[pane];
    const double margin = scaled(app, 8), line = scaled(app, 19);
    double width = 0;
    for (int i = 0; i < 3; i++)
        width = fmax(width, ui_measure(lines[i]).x + 2 * margin);
    const view_rect box = {round(rect.x + (rect.width - width) / 2),
                           rect.y + rect.height - 3 * line - 3 * margin, width,
                           3 * line + 2 * margin};
    ui_fill(box, 0x14161AE0, scaled(app, 6));
    for (int i = 0; i < 3; i++)
        ui_write((view_point){round(box.x + (width - ui_measure(lines[i]).x) / 2),
                              box.y + margin + i * line},
                 i ? UI_TEXT : UI_WARNING, lines[i]);
}

static void draw_advice(const view_app *app, view_pane pane)
{
    static const char *const no_file[] = {"This is a sample.", "Drop your picture here,",
                                          "or press Ctrl+O."};
    static const char *const no_filter[] = {"No filter yet.", "Press D to descreen, or click",
                                            "a bright dot in the spectrum."};
    if (pane == PANE_PICTURE && !app->document.path)
        advise(app, pane, no_file);
    if (pane == PANE_RESULT && app_is_unfiltered(app))
        advise(app, pane, no_filter);
}

void overlay_draw(view_app *app, view_pane pane)
{
    const bool stepping = app->display.stepping;
    if (pane == PANE_SPECTRUM && !stepping)
        draw_spectrum(app);
    if (pane == PANE_SPECTRUM && stepping && app->panes.has_butterfly)
        draw_butterfly(app);
    if (pane == PANE_RESULT && !stepping && app->display.comparison == PAINT_SPLIT)
        draw_split(app);
    if (pane == PANE_RESULT && stepping)
        draw_captions(app);
    if (!stepping)
        draw_advice(app, pane);
}
