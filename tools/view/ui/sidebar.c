/* The sidebar's three tabs: the filter, how things are displayed, and the engine. */
#include "ui/keys.h"
#include "ui/screen.h"

#include <stdio.h>

static void show_descreen(view_app *app)
{
    widget_heading(app, "Automatic");
    if (ui_button("Descreen", ui_free_width(), UI_NORMAL))
        app->job = JOB_DESCREEN;
    ui_tooltip("Find halftone, moiré and other periodic patterns, and put a notch on each peak. "
               "The notches can then be edited.  (D)");
    widget_slider(app, "Strength", "More finds fainter peaks, the next time you descreen.",
                  &app->strength, 0.25, 4, "%.2f");
    imaging_recipe *recipe = &app->editor.history.recipe;
    ui_checkbox("Unclip", &recipe->unclip);
    ui_tooltip("Restore what a pattern pushed beyond black or white. Descreening decides this.");
    ui_beside_at(scaled(app, 132));
    ui_checkbox("Despeckle", &recipe->despeckle);
    ui_tooltip("Replace lone pixels that are far from their neighbours. Descreening decides this.");
    widget_slider(
        app, "Smooth",
        "Even out ripples below this height, and keep edges. It acts on the whole picture.",
        &recipe->smoothing.level, 0, 0.3, "%.3f");
}

static void show_tools(view_app *app)
{
    static const widget_option tools[] = {
        {"Notch", "Click to remove the nearest peak, or Shift+click to remove exactly that spot. "
                  "Drag a notch, its rim or a ring to change it.  (N)"},
        {"Brush", "Paint over frequencies to block them. Strokes are mirrored.  (B)"},
        {"Eraser", "Take back brush strokes.  (E)"},
        {0},
    };
    view_editor *editor = &app->editor;
    imaging_recipe *recipe = &editor->history.recipe;
    widget_heading(app, "By hand");
    int tool = (int)editor->tool;
    if (widget_choice(app, tools, &tool, 0, UI_CHOSEN))
        editor->tool = (editor_tool)tool;
    double radius = editor_radius(editor);
    if (widget_slider(app, "Radius",
                      "Of the brush, or of the selected notch and the next, in cycles per pixel. "
                      "The effect is one half there.  ([ and ])",
                      &radius, EDITOR_LEAST_RADIUS, EDITOR_MOST_RADIUS, "%.4f"))
        editor_set_radius(editor, radius);

    const bool notching = editor->tool == TOOL_NOTCH;
    const bool one = notching && editor_selected(editor);
    const size_t count = notching ? recipe->notch_count : recipe->stroke_count;
    ui_label(UI_FAINT, "%zu %s%s", count, notching ? "notch" : "stroke",
             count == 1 ? "" : (notching ? "es" : "s"));
    ui_beside_at(scaled(app, 132));
    ui_begin_group(0, count > 0);
    if (ui_button(one ? "Remove selected" : "Remove all", ui_free_width(), UI_NORMAL)) {
        if (one)
            editor_remove_selected(editor);
        else if (notching)
            recipe->notch_count = 0;
        else
            imaging_recipe_clear_strokes(recipe);
    }
    ui_end_group();
}

static void show_pass(const view_app *app, imaging_pass *pass)
{
    static const char *const shapes[] = {"Butterworth", "Gaussian", "Ideal", NULL};
    const bool low = pass->kind == IMAGING_LOWPASS;
    widget_frequency(
        app, low ? "Low-pass" : "High-pass",
        low ? "Finer detail than this is removed. In cycles per pixel, and as a period."
            : "Slower changes than this are removed. In cycles per pixel, and as a "
              "period.",
        &pass->cutoff, EDITOR_LEAST_CUTOFF, EDITOR_MOST_CUTOFF);
    int shape = (int)pass->shape, order = imaging_pass_order(pass);
    widget_name(app, "Shape");
    if (ui_menu("##shape", &shape, shapes))
        pass->shape = (imaging_shape)shape;
    ui_tooltip("Gaussian is the gentlest. Ideal cuts sharply, and rings at edges.");
    if (pass->shape != IMAGING_BUTTERWORTH)
        return;
    widget_name(app, "Order");
    if (ui_integer_slider("##order", 0, &order, 1, 12, "%d"))
        pass->order = order;
    ui_tooltip("A higher order cuts more steeply.");
}

/* Those of one screen, or with zero those that act everywhere. */
static void show_passes(view_app *app, int screen)
{
    imaging_recipe *recipe = &app->editor.history.recipe;
    for (size_t i = 0; i < recipe->pass_count; i++) {
        if (recipe->passes[i].screen != screen)
            continue;
        ui_begin_group((int)i, true);
        show_pass(app, &recipe->passes[i]);
        ui_end_group();
    }
}

static void show_rings(view_app *app)
{
    static const widget_option bands[] = {
        {"Off", "Pass all frequencies."},
        {"Low", "Low-pass: smooths, and removes noise.  (L)"},
        {"High", "High-pass: keeps detail, and evens out the lighting.  (H)"},
        {"Band", "Band-pass: keeps what lies between two rings."},
        {0},
    };
    widget_heading(app, "Pass band");
    int band = (int)editor_get_band(&app->editor);
    if (widget_choice(app, bands, &band, 0, UI_CHOSEN))
        app_check(app, editor_set_band(&app->editor, (editor_band)band));
    show_passes(app, 0);
}

static void show_patterns(view_app *app)
{
    imaging_recipe *recipe = &app->editor.history.recipe;
    imaging_patterns *patterns = &recipe->patterns;
    if (!imaging_recipe_has_patterns(recipe))
        return;
    char names[80];
    readout_name_patterns(patterns, names, sizeof names);
    widget_heading(app, "Local patterns");
    ui_paragraph(UI_FAINT, "%s: drawn in amber, and removed only where found.", names);
    for (size_t i = 0; i < patterns->screen_count; i++) {
        ui_begin_group((int)i, true);
        if (patterns->screen_count > 1)
            ui_paragraph(UI_PLAIN, "Screen %zu", i + 1);
        ui_begin_group(-1, true);
        widget_slider(app, "Smooth", "Even out ripples below this height, where the screen lies.",
                      &patterns->screens[i].smoothing.level, 0, 0.3, "%.3f");
        ui_end_group();
        show_passes(app, (int)i + 1);
        ui_end_group();
    }
    ui_begin_group(-2, patterns->screen_count > 0);
    if (ui_button("Everywhere", scaled(app, 112), UI_NORMAL))
        editor_filter_everywhere(&app->editor);
    ui_tooltip("Let the screens' filters act on the whole picture, text included.");
    ui_end_group();
    ui_beside_at(scaled(app, 132));
    if (ui_button("Remove them", ui_free_width(), UI_NORMAL))
        editor_remove_patterns(&app->editor);
}

static void show_gaps(view_app *app)
{
    const size_t missing = app->document.missing;
    if (missing == 0)
        return;
    widget_heading(app, "Gaps");
    ui_paragraph(UI_FAINT, "%zu missing sample%s hatched in pink.", missing,
                 missing == 1 ? " is" : "s are");
    ui_checkbox("Fill them in the result", &app->fill_gaps);
    ui_tooltip("From their surroundings. Otherwise they stay missing. Either way they carry no "
               "weight in the filter.");
}

static void show_filter(view_app *app)
{
    static const char *const edges[] = {"Mirror", "Clamp", "Zero", "Wrap", NULL};
    imaging_recipe *recipe = &app->editor.history.recipe;
    show_gaps(app);
    show_descreen(app);
    show_patterns(app);
    show_tools(app);
    show_rings(app);

    widget_heading(app, "Remove stripes");
    ui_checkbox("Horizontal", &recipe->destripe[IMAGING_HORIZONTAL]);
    ui_tooltip("Stripes that run along the rows, such as scan lines.");
    ui_beside_at(scaled(app, 132));
    ui_checkbox("Vertical", &recipe->destripe[IMAGING_VERTICAL]);
    ui_tooltip("Stripes that run down the columns, such as curtaining.");
    for (int i = IMAGING_HORIZONTAL; i <= IMAGING_VERTICAL; i++) {
        if (!recipe->stripes[i].remove)
            continue;
        ui_checkbox(i == IMAGING_HORIZONTAL ? "Horizontal, by blocking an axis"
                                            : "Vertical, by blocking an axis",
                    &recipe->stripes[i].remove);
        ui_tooltip(
            "The recipe's \"stripes\" key. The boxes above cope better with bright objects.");
    }

    widget_heading(app, "Borders and mean");
    int edge = (int)recipe->edge;
    widget_name(app, "Edge");
    if (ui_menu("##edge", &edge, edges))
        recipe->edge = (imaging_edge)edge;
    ui_tooltip("What lies outside the picture. Wrap is the plain circular transform.");
    ui_checkbox("Drop the mean", &recipe->drop_mean);
    ui_tooltip("Otherwise the overall brightness is kept, whatever the filter.");
    if (app->mask.data)
        ui_paragraph(UI_FAINT, "The mask %s applies too.",
                     path_name(app->options->shared.mask.text));

    ui_checkbox("Keep for the next picture", &app->keep_filter);
    ui_tooltip("The next picture opens with these notches, rings and strokes.  (K)");
    ui_begin_group(-1, !imaging_recipe_is_empty(recipe));
    if (ui_button("Remove all filters", ui_free_width(), UI_NORMAL))
        app_check(app, editor_replace(&app->editor, &(imaging_recipe){.edge = recipe->edge}));
    ui_end_group();
}

static void show_display(view_app *app)
{
    static const char *const shows[] = {"Magnitude", "Power", "Phase", "Real", "Imaginary", NULL};
    static const char *const windows[] = {"None", "Hann", "Periodic part", NULL};
    static const widget_option scales[] = {
        {"Log", "Shows weak peaks beside strong ones."}, {"Linear", "True proportions."}, {0}};
    static const widget_option palettes[] = {
        {"Colour", "A perceptual map: equal steps look equal."}, {"Grey", "Lightness alone."}, {0}};
    view_display *display = &app->display;
    imaging_view *view = &display->spectrum;
    int show = (int)view->show, window = (int)view->window;
    int linear = view->linear, grey = display->grey;

    widget_heading(app, "Spectrum");
    widget_name(app, "Show");
    if (ui_menu("##show", &show, shows))
        view->show = (imaging_show)show;
    ui_tooltip("Which part of each complex value is shown.  (M)");
    widget_name(app, "Window");
    if (ui_menu("##window", &window, windows))
        view->window = (imaging_window)window;
    ui_tooltip("Hann and the periodic part hide the cross that the picture's borders cause. The "
               "filter is not affected.");
    ui_begin_group(0, view->show != IMAGING_SHOW_PHASE);
    widget_name(app, "Scale");
    if (widget_choice(app, scales, &linear, 0, UI_CHOSEN))
        view->linear = linear;
    widget_slider(app, "Exposure", "Zero is the automatic contrast.", &view->exposure, -8, 8,
                  "%.1f stops");
    ui_end_group();
    widget_name(app, "Map");
    if (widget_choice(app, palettes, &grey, 0, UI_CHOSEN))
        display->grey = grey;
    widget_slider(app, "Mask", "How strongly blocked frequencies are veiled in blue.",
                  &display->veil, 0, 1, "%.2f");

    widget_heading(app, "Picture and result");
    if (document_steps(&app->document, STEP_CHANNEL) > 1) {
        widget_name(app, "Channel");
        widget_stepper(app, STEP_CHANNEL, ui_free_width());
    }
    widget_slider(app, "Removed", "How much the view of what was removed is amplified.",
                  &display->amplification, 1, 64, "%.1f ×");
    ui_checkbox("Stretch the contrast", &display->stretch);
    ui_tooltip("Show the picture's own range of values from black to white. Saving is not "
               "affected.");
}

static void show_switch_stages(view_app *app)
{
    if (!app->butterflies.input)
        return;
    for (int axis = AXIS_X; axis >= AXIS_Y; axis--) {
        const int last = app->butterflies.stages[axis];
        int *setting = &app->engine.switch_stage[axis], stage = *setting < last ? *setting : last;
        const char *format = stage == 0 ? "%d: all interpolated" : "%d";
        widget_name(app, axis == AXIS_X ? "Switch x" : "Switch y");
        if (ui_integer_slider(axis == AXIS_X ? "##x" : "##y", 0, &stage, 0, last,
                              stage == last ? "%d: all lookup" : format))
            *setting = stage == last ? VIEW_ALL_LOOKUP : stage;
        ui_tooltip("This many stages read their sources and weights from the lookup texture. The "
                   "rest have the rasteriser interpolate them.");
    }
    if (ui_button("Auto-balance", ui_free_width(), UI_NORMAL))
        app->job = JOB_BALANCE;
    ui_tooltip("Time the switch stages on this device, and take the fastest accurate ones.  (U)");
}

static void show_stepper(view_app *app)
{
    view_display *display = &app->display;
    const view_butterflies *butterflies = &app->butterflies;
    widget_heading(app, "Radix-2 butterflies");
    if (ui_button("Step through the stages", ui_free_width(),
                  display->stepping ? UI_CHOSEN : UI_NORMAL))
        display->stepping = !display->stepping;
    ui_tooltip("Watch the fragment engine transform the middle of the picture, one pass at a "
               "time.  (T)");
    if (display->stepping && butterflies->done > 0) {
        char text[32], time[24];
        snprintf(text, sizeof text, "%%d of %d", butterflies->last.count);
        if (ui_button("←", scaled(app, 30), UI_NORMAL))
            keys_step(app, -1);
        ui_beside(scaled(app, 2));
        ui_integer_slider("##stage", ui_free_width() - scaled(app, 32), &display->stage, 1,
                          butterflies->last.count, text);
        ui_beside(scaled(app, 2));
        if (ui_button("→", scaled(app, 30), UI_NORMAL))
            keys_step(app, 1);
        const size_t span = (size_t)2 << butterflies->last.index;
        ui_paragraph(UI_FAINT,
                     "Each texel became a + w·b, joining transforms of length %zu along %c into "
                     "ones of %zu. "
                     "%s The stages so far took %s.",
                     span / 2, butterflies->last.axis == AXIS_X ? 'x' : 'y', span,
                     butterflies->last.interpolated
                         ? "The rasteriser interpolated where a and b lie."
                         : "The lookup texture gave w, and where a and b lie.",
                     widget_time(time, butterflies->seconds));
    }
    show_switch_stages(app);
}

static void show_time(const view_app *app, const char *name, double seconds, const char *when)
{
    char time[24];
    ui_paragraph(UI_FAINT, "%s", name);
    ui_beside_at(scaled(app, 86));
    ui_paragraph(UI_PLAIN, "%s", widget_time(time, seconds));
    ui_beside_at(scaled(app, 160));
    ui_paragraph(UI_FAINT, "%s", when);
}

static void show_engine(view_app *app)
{
    static const widget_option engines[] = {
        {"Fragment", "A draw call a pass, between two textures. Needs OpenGL 3.3.  (G)"},
        {"Compute", "Stockham kernels in shared memory. Needs OpenGL 4.3.  (G)"},
        {0},
    };
    static const widget_option schedules[] = {
        {"Fast", "Mixed radices, and few passes."},
        {"Radix 2", "The classic schedule, with the switch stages below. It runs where a "
                    "transform's lengths are powers of two: see the plan."},
        {0},
    };
    imaging_session *session = app->pipeline.session;
    int compute = imaging_session_engine(session) == TEXFFT_ENGINE_COMPUTE;
    int classic = app->engine.schedule != TEXFFT_SCHEDULE_FAST;
    widget_heading(app, "Engine of the filter");
    if (widget_choice(app, engines, &compute, 0, UI_CHOSEN))
        keys_use_engine(app, compute ? TEXFFT_ENGINE_COMPUTE : TEXFFT_ENGINE_FRAGMENT);
    ui_begin_group(0, !compute);
    widget_name(app, "Schedule");
    if (widget_choice(app, schedules, &classic, 0, UI_CHOSEN))
        app->engine.schedule = classic ? TEXFFT_SCHEDULE_CLASSIC : TEXFFT_SCHEDULE_FAST;
    ui_end_group();

    const imaging_times *times = &app->pipeline.times;
    widget_heading(app, "GPU time");
    show_time(app, "Forward", times->forward, "once");
    show_time(app, "Mask", times->mask, "each edit");
    show_time(app, "Inverse", times->inverse, "each edit");
    show_stepper(app);

    const texfft_device_info *device = texfft_context_device(app->context);
    widget_heading(app, "Device and plan");
    ui_paragraph(UI_FAINT, "%s%s", device->renderer, device->software ? ", in software" : "");
    if (app->pipeline.plans.data)
        ui_paragraph(UI_FAINT, "%s", app->pipeline.plans.data);
}

void sidebar_show(view_app *app, view_rect rect)
{
    static const widget_option tabs[] = {
        {"Filter", "What is removed from the picture."},
        {"Display", "How the spectrum and the pictures are shown."},
        {"Engine", "How the GPU computes the transforms."},
        {0},
    };
    static void (*const show[])(view_app *) = {show_filter, show_display, show_engine};
    view_display *display = &app->display;
    ui_begin_panel("sidebar", rect, (view_point){scaled(app, 14), scaled(app, 8)}, UI_PANEL, true);
    int tab = (int)display->tab;
    if (widget_choice(app, tabs, &tab, 0, UI_TAB)) {
        display->tab = (view_tab)tab;
        display->stepping &= display->tab != TAB_FILTER;
    }
    ui_begin_group(tab, true);
    show[display->tab](app);
    ui_end_group();
    ui_end_panel();
}
