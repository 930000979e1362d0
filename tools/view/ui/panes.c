/* The three panes: their headers, and what the mouse does in them. */
#include "ui/screen.h"

#include <stdio.h>

static view_camera *camera_of(view_app *app, view_pane pane)
{
    view_display *display = &app->display;
    if (display->stepping)
        return pane == PANE_RESULT ? &display->lookup_camera : &display->stage_camera;
    return pane == PANE_SPECTRUM ? &display->spectrum_camera : &display->picture_camera;
}

static view_point picture_size(const view_app *app)
{
    const size_t *size = app->butterflies.size;
    if (app->display.stepping && app->butterflies.input)
        return (view_point){(double)size[AXIS_X], (double)size[AXIS_Y]};
    return (view_point){(double)app->document.picture.width, (double)app->document.picture.height};
}

/* A spectrum is square whatever the picture's shape, which keeps its rings round. */
static view_point content_size(const view_app *app, view_pane pane)
{
    const view_point size = picture_size(app);
    const view_rect rect = app->panes.rect[pane];
    const double side = fmax(size.x, size.y);
    if (app->display.stepping)
        return pane == PANE_RESULT ? (view_point){side, side * rect.height / rect.width} : size;
    return pane == PANE_SPECTRUM ? (view_point){side, side} : size;
}

static void place_content(view_app *app, view_pane pane)
{
    const view_rect rect = app->panes.rect[pane];
    view_rect *content = &app->panes.content[pane];
    *content = camera_place(*camera_of(app, pane), rect, content_size(app, pane));
    if (app->display.stepping && pane == PANE_RESULT) { /* A table zooms along its rows alone. */
        content->y = rect.y;
        content->height = rect.height;
    }
}

imaging_point panes_frequency(const view_app *app, view_point point)
{
    const view_point fraction = rect_fraction(app->panes.content[PANE_SPECTRUM], point);
    return (imaging_point){fraction.x - 0.5, fraction.y - 0.5};
}

view_point panes_point(const view_app *app, imaging_point frequency)
{
    return rect_point(app->panes.content[PANE_SPECTRUM],
                      (view_point){frequency.fx + 0.5, frequency.fy + 0.5});
}

double panes_reach(const view_app *app)
{
    return scaled(app, 6) / app->panes.content[PANE_SPECTRUM].width;
}

imaging_point panes_snap(const view_app *app)
{
    const imaging_point at = panes_frequency(app, app->input.pointer);
    if (!app->pipeline.spectrum)
        return at;
    return imaging_session_snap(app->pipeline.session, at, 2.5 * panes_reach(app));
}

void panes_zoom(view_app *app, double factor)
{
    const view_pane pane = app->panes.current;
    const view_rect rect = app->panes.rect[pane];
    if (rect.width == 0)
        return;
    const view_point anchor =
        app->panes.hovering ? app->input.pointer : rect_point(rect, (view_point){0.5, 0.5});
    camera_zoom(camera_of(app, pane), rect, content_size(app, pane), anchor, factor);
}

static double magnification(const view_app *app, view_pane pane)
{
    return app->panes.content[pane].width / content_size(app, pane).x;
}

void panes_actual_size(view_app *app)
{
    panes_zoom(app, 1 / magnification(app, app->panes.current));
}

void panes_enlarge(view_app *app)
{
    app->display.enlarged = !app->display.enlarged;
    app->display.enlarged_pane = app->panes.current;
}

static bool is_editable(const view_app *app, view_pane pane)
{
    return pane == PANE_SPECTRUM && !app->display.stepping &&
           rect_contains(app->panes.content[pane], app->input.pointer);
}

static bool is_on_split(const view_app *app, view_pane pane)
{
    const view_display *display = &app->display;
    const view_rect rect = app->panes.rect[pane];
    return pane == PANE_RESULT && !display->stepping && display->comparison == PAINT_SPLIT &&
           fabs(app->input.pointer.x - rect.x - display->split * rect.width) <= scaled(app, 10);
}

static view_drag begin_drag(view_app *app, view_pane pane)
{
    if (app->input.event.code != INPUT_LEFT)
        return DRAG_PAN;
    if (!is_editable(app, pane))
        return is_on_split(app, pane) ? DRAG_SPLIT : DRAG_PAN;
    const imaging_point at = panes_frequency(app, app->input.pointer);
    if (!app_check(app, editor_press(&app->editor, at, panes_reach(app))))
        return DRAG_NONE;
    return app->editor.held.part == PART_NONE ? DRAG_CLICK : DRAG_EDIT;
}

static void continue_drag(view_app *app, view_pane pane)
{
    view_panes *panes = &app->panes;
    const view_point pointer = app->input.pointer;
    view_point shift = app->input.motion;
    if (panes->drag == DRAG_CLICK) {
        shift = (view_point){pointer.x - panes->pressed_at.x, pointer.y - panes->pressed_at.y};
        if (hypot(shift.x, shift.y) > scaled(app, 4))
            panes->drag = DRAG_PAN;
    }
    if (panes->drag == DRAG_PAN)
        camera_pan(camera_of(app, pane), panes->rect[pane], content_size(app, pane), shift);
    if (panes->drag == DRAG_SPLIT)
        app->display.split = fmin(fmax(rect_fraction(panes->rect[pane], pointer).x, 0.02), 0.98);
    if (panes->drag == DRAG_EDIT)
        app_check(app, editor_drag(&app->editor, panes_frequency(app, pointer), panes_reach(app)));
}

static void end_drag(view_app *app)
{
    const bool clicked = app->panes.drag == DRAG_CLICK;
    const bool exact = app->input.event.modifiers & INPUT_SHIFT;
    editor_release(&app->editor);
    app->panes.drag = DRAG_NONE;
    if (clicked)
        app_check(app,
                  editor_place_notch(&app->editor, exact ? panes_frequency(app, app->input.pointer)
                                                         : panes_snap(app)));
}

static void follow_mouse(view_app *app)
{
    view_panes *panes = &app->panes;
    const input_event *event = &app->input.event;
    if (event->kind == INPUT_WHEEL && panes->hovering)
        panes_zoom(app, pow(1.25, event->at.y));
    if (panes->drag == DRAG_NONE) {
        if (event->kind == INPUT_PRESS && panes->hovering) {
            panes->button = event->code;
            panes->pressed_at = app->input.pointer;
            panes->drag = begin_drag(app, panes->current);
        }
    } else if (event->kind == INPUT_MOVE) {
        continue_drag(app, panes->current);
    } else if (!app->input.down[panes->button]) {
        end_drag(app);
    }
}

static ui_cursor choose_cursor(const view_app *app)
{
    const view_panes *panes = &app->panes;
    if (panes->drag == DRAG_PAN)
        return UI_HAND;
    if (panes->drag == DRAG_SPLIT || (panes->hovering && is_on_split(app, panes->current)))
        return UI_SIDEWAYS;
    if (!panes->hovering || !is_editable(app, panes->current))
        return UI_ARROW;
    const imaging_point at = panes_frequency(app, app->input.pointer);
    const editor_part part = editor_grip_at(&app->editor, at, panes_reach(app)).part;
    return part == PART_NONE || part == PART_STROKE ? UI_CROSS : UI_HAND;
}

static void show_title(view_app *app, view_pane pane)
{
    static const char *const shows[] = {"magnitude", "power", "phase", "real part",
                                        "imaginary part"};
    static const widget_option comparisons[] = {
        {"Result", "The filtered picture.  (1)"},
        {"Split", "Before and after, on the two sides of a line that can be dragged.  (2)"},
        {"Removed", "The picture less the result, about mid-grey. If the subject shows here, the "
                    "filter takes too much.  (3)"},
        {0},
    };
    view_display *display = &app->display;
    const texfft_stage *stage = &app->butterflies.last;
    if (display->stepping && pane == PANE_SPECTRUM) {
        ui_label(UI_STRONG, "After %d stage%s", app->butterflies.done,
                 app->butterflies.done == 1 ? "" : "s");
        ui_beside(scaled(app, 8));
        ui_label(UI_FAINT, "%c, stage %d", stage->axis == AXIS_X ? 'x' : 'y', stage->index);
    } else if (display->stepping) {
        ui_label(UI_STRONG, pane == PANE_PICTURE ? "Input" : "Lookup texture");
    } else if (pane == PANE_PICTURE) {
        ui_label(UI_STRONG, "Picture");
    } else if (pane == PANE_SPECTRUM) {
        ui_label(UI_STRONG, "Spectrum");
        ui_beside(scaled(app, 8));
        ui_label(UI_FAINT, "%s", shows[display->spectrum.show]);
    } else {
        int comparison = (int)display->comparison;
        const double width = fmin(scaled(app, 200), app->panes.rect[pane].width - scaled(app, 30));
        if (widget_choice(app, comparisons, &comparison, width, UI_TAB))
            display->comparison = (paint_comparison)comparison;
    }
}

/* Four corners, which point outwards to enlarge and inwards to restore. */
static void draw_corners(const view_app *app, view_point centre)
{
    const double inner = scaled(app, 2), outer = scaled(app, 6);
    const double corner = app->display.enlarged ? inner : outer, end = inner + outer - corner;
    for (int i = 0; i < 4; i++) {
        const double x = i % 2 ? 1 : -1, y = i / 2 ? 1 : -1;
        const view_point at = {centre.x + x * corner, centre.y + y * corner};
        ui_line(at, (view_point){centre.x + x * end, at.y}, UI_TEXT, 1.5 * app->scale);
        ui_line(at, (view_point){at.x, centre.y + y * end}, UI_TEXT, 1.5 * app->scale);
    }
}

static void show_zoom(view_app *app, view_pane pane, double width)
{
    char label[32];
    snprintf(label, sizeof label, "%.0f%%###zoom", 100 * magnification(app, pane));
    if (ui_button(label, width, UI_FLAT)) {
        app->panes.current = pane;
        if (camera_of(app, pane)->zoom == 1)
            panes_actual_size(app);
        else
            *camera_of(app, pane) = CAMERA_FITTED;
    }
    ui_tooltip(
        "Switch between fitting (F) and actual size (A). The wheel zooms, and dragging pans.");
}

/* The zoom is left out of a pane too narrow for it. */
static void show_header(view_app *app, view_pane pane, view_rect area, double header)
{
    const view_rect rect = app->panes.rect[pane];
    const double top = rect.y - header + scaled(app, 2), right = rect.x + rect.width - area.x;
    const double zoom_width = scaled(app, 56), enlarge_width = scaled(app, 28);
    ui_place((view_point){rect.x, top});
    show_title(app, pane);
    ui_beside(0);
    if (right - (area.width - ui_free_width()) >= zoom_width + enlarge_width) {
        ui_beside_at(right - zoom_width - enlarge_width);
        show_zoom(app, pane, zoom_width);
    }
    ui_beside_at(right - enlarge_width);
    if (ui_button("##enlarge", enlarge_width, UI_FLAT)) {
        app->panes.current = pane;
        panes_enlarge(app);
    }
    ui_tooltip(app->display.enlarged ? "Show all three panes.  (Space or Esc)"
                                     : "Give this pane the whole window.  (Space)");
    draw_corners(app, (view_point){area.x + right - enlarge_width / 2, top + scaled(app, 13)});
}

static void arrange(view_app *app, view_rect area, double header)
{
    const double gap = scaled(app, 8);
    const view_rect inner = {area.x + gap, area.y + gap / 4, fmax(area.width - 2 * gap, 1),
                             fmax(area.height - gap - gap / 4, 1)};
    const view_point square = {1, 1};
    view_layout layout = {0};
    if (app->display.enlarged)
        layout.pane[app->display.enlarged_pane] =
            (view_rect){inner.x, inner.y + header, inner.width, fmax(inner.height - header, 1)};
    else if (app->display.stepping) /* Then the stage is what matters, and a table has no shape. */
        layout = layout_panes(inner, square, picture_size(app), header, gap);
    else
        layout = layout_panes(inner, picture_size(app), square, header, gap);
    for (int i = 0; i < PANE_COUNT; i++) {
        const view_rect rect = layout.pane[i];
        app->panes.rect[i] =
            (view_rect){round(rect.x), round(rect.y), round(rect.width), round(rect.height)};
    }
}

ui_cursor panes_show(view_app *app, view_rect area)
{
    view_panes *panes = &app->panes;
    const double header = scaled(app, 32);
    arrange(app, area, header);
    ui_begin_panel("panes", area, (view_point){0}, UI_CANVAS, false);
    panes->hovering = false;
    for (view_pane pane = 0; pane < PANE_COUNT; pane++) {
        if (panes->rect[pane].width == 0)
            continue;
        place_content(app, pane);
        const bool hovered = ui_surface(panes->rect[pane], app->painter.pane[pane].texture);
        const bool available =
            panes->drag == DRAG_NONE
                ? !app->outcome.capturing && !(app->outcome.active && app->input.down[INPUT_LEFT])
                : pane == panes->current;
        if (hovered && available) {
            panes->hovering = true;
            panes->current = pane;
        }
    }
    follow_mouse(app);
    for (view_pane pane = 0; pane < PANE_COUNT; pane++) {
        if (panes->rect[pane].width == 0)
            continue;
        place_content(app, pane);
        ui_begin_clip(panes->rect[pane]);
        overlay_draw(app, pane);
        ui_end_clip();
        ui_begin_group((int)pane, true);
        show_header(app, pane, area, header);
        ui_end_group();
    }
    ui_end_panel();
    return choose_cursor(app);
}
