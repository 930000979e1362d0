/* What each pane shows: the request that paints it, and the figures under the pointer. */
#include "math/integer.h"
#include "ui/screen.h"

static paint_palette choose_palette(const view_display *display, imaging_show show)
{
    if (display->grey)
        return PAINT_GREY;
    if (show == IMAGING_SHOW_PHASE)
        return PAINT_CYCLIC;
    return show == IMAGING_SHOW_REAL || show == IMAGING_SHOW_IMAG ? PAINT_DIVERGING : PAINT_GLOW;
}

/* The channel shown, or the first of all. */
static size_t first_channel(const view_app *app)
{
    const int channel = document_channel(&app->document, app->live_place);
    return channel == PLANE_ALL_COLOURS ? 0 : (size_t)channel;
}

/* The plane in the pipeline has these channels, and then any opacity. */
static size_t colours_shown(const view_app *app)
{
    const imaging_picture page = common_page(&app->document.picture, 0);
    const bool all = document_channel(&app->document, app->live_place) == PLANE_ALL_COLOURS;
    return all ? imaging_colours(&page) : 1;
}

/* Without its mean a stretched picture would be black, so it is shown about mid-grey. */
static paint_levels levels_of(const view_app *app, bool result)
{
    const view_range *range = &app->range;
    const imaging_units units = imaging_session_units(app->pipeline.session, result);
    if (!app->display.stretch)
        return paint_levels_of(&units, range->black, range->white);
    const double middle =
        result && app->pipeline.applied.drop_mean ? range->low / 2 + range->high / 2 : 0;
    return paint_levels_of(&units, range->low - middle, range->high - middle);
}

static paint_request request_picture(const view_app *app, view_pane pane)
{
    const view_display *display = &app->display;
    const io_picture *picture = &app->document.picture;
    const size_t colours = colours_shown(app);
    const bool result = pane == PANE_RESULT;
    paint_request request = {
        .kind = PAINT_PICTURE,
        .first = app->pipeline.picture,
        .second = result ? app->pipeline.result : app->pipeline.picture,
        .third = imaging_session_gaps(app->pipeline.session),
        .revision = result ? app->pipeline.revision : app->pipeline.started,
        .channels = {colours > 1 ? (GLint)picture->colour : IO_GREY,
                     picture->alpha && colours < 4 ? (GLint)colours : -1},
        .levels = {levels_of(app, false), levels_of(app, result)},
    };
    request.value[0] = request.third ? 1 : 0;
    request.value[1] = result && app->fill_gaps ? 0 : request.value[0];
    if (result) {
        request.mode = (GLint)display->comparison;
        request.value[2] = (GLfloat)round(display->split * app->panes.rect[pane].width);
        request.value[3] = (GLfloat)display->amplification;
    }
    return request;
}

static paint_request request_spectrum(const view_app *app)
{
    const imaging_view *view = &app->display.spectrum;
    const bool has_sign = view->show == IMAGING_SHOW_REAL || view->show == IMAGING_SHOW_IMAG;
    return (paint_request){
        .kind = PAINT_SPECTRUM,
        .first = app->pipeline.spectrum,
        .second = app->pipeline.gain,
        .revision = app->pipeline.revision + app->pipeline.views,
        .mode = view->show == IMAGING_SHOW_PHASE,
        .palette = (GLint)choose_palette(&app->display, view->show),
        .value = {(GLfloat)app->display.veil, has_sign ? 0.5F : 0},
    };
}

static double caption_share(const view_app *app)
{
    return fmin(3 * scaled(app, 22) / app->panes.rect[PANE_RESULT].height, 0.8);
}

static paint_request request_stage(const view_app *app, view_pane pane)
{
    const view_butterflies *butterflies = &app->butterflies;
    const texfft_stage *stage = &butterflies->last;
    const bool phase = app->display.spectrum.show == IMAGING_SHOW_PHASE;
    if (pane == PANE_PICTURE)
        return (paint_request){.kind = PAINT_PICTURE,
                               .first = butterflies->input,
                               .second = butterflies->input,
                               .revision = butterflies->revision,
                               .channels = {IO_GREY, -1},
                               .levels = {PAINT_AS_IT_IS, PAINT_AS_IT_IS}};
    if (pane == PANE_SPECTRUM)
        return (paint_request){
            .kind = PAINT_STAGE,
            .first = stage->texture,
            .revision = butterflies->revision,
            .mode = phase,
            .palette = (GLint)choose_palette(&app->display,
                                             phase ? IMAGING_SHOW_PHASE : IMAGING_SHOW_MAGNITUDE),
            .value = {(GLfloat)exp2(app->display.spectrum.exposure - 0.5 * butterflies->done), 0,
                      (GLfloat)butterflies->size[AXIS_X], (GLfloat)butterflies->size[AXIS_Y]}};
    return (paint_request){
        .kind = PAINT_LOOKUP,
        .first = stage->lookup_texture,
        .revision = butterflies->revision,
        .value = {(GLfloat)stage->index, (GLfloat)butterflies->stages[stage->axis],
                  (GLfloat)butterflies->size[stage->axis], (GLfloat)caption_share(app)}};
}

bool content_paint(view_app *app)
{
    bool changed = false;
    for (view_pane pane = 0; pane < PANE_COUNT; pane++) {
        if (app->panes.rect[pane].width == 0)
            continue;
        paint_request request;
        if (app->display.stepping)
            request = request_stage(app, pane);
        else
            request = pane == PANE_SPECTRUM ? request_spectrum(app) : request_picture(app, pane);
        paint_place(&request, app->panes.rect[pane], app->panes.content[pane]);
        app_check(app, painter_paint(&app->painter, pane, &request, &changed));
    }
    return changed;
}

/* Values are in the file's units, and a photograph's are the integers that it stores. */
static void read_pixel(view_app *app, view_point at, bool result)
{
    const view_document *document = &app->document;
    const imaging_picture page =
        common_page(&document->picture, document_page(document, app->live_place));
    const size_t x = (size_t)(at.x * (double)page.width), y = (size_t)(at.y * (double)page.height);
    const size_t colours = colours_shown(app);
    const imaging_units units = imaging_session_units(app->pipeline.session, result);
    const bool photograph = !page.counts && page.sample <= IMAGING_UINT16;
    float texel[4] = {0};
    if (result)
        painter_read(&app->painter, app->pipeline.result, (int)x, (int)y, texel);

    double values[4];
    const size_t count = tf_min(colours + page.channels - imaging_colours(&page), 4);
    for (size_t i = 0; i < count; i++) {
        const size_t channel = i < colours ? first_channel(app) + i : page.channels - 1;
        values[i] = imaging_value_at(&page, (y * page.width + x) * page.channels + channel);
        if (result && (app->fill_gaps || isfinite(values[i])))
            values[i] = i < colours ? units.offset[i] + units.scale * texel[i] : texel[i];
        if (photograph)
            values[i] = round(values[i] * (page.sample == IMAGING_UINT8 ? UINT8_MAX : UINT16_MAX));
    }
    readout_add(&app->panes.readout, "x,y", "%zu,%zu", x, y);
    readout_add_values(&app->panes.readout, result ? "result" : "value", values, count,
                       photograph ? 1 : app->range.high - app->range.low);
}

static void read_entry(view_app *app, int output, int row, float entry[4])
{
    painter_read(&app->painter, app->butterflies.last.lookup_texture, output, row, entry);
    readout_add(&app->panes.readout, "a + w·b", "[%d] = [%.0f] + (%.3f %+.3fi) · [%.0f]", output,
                entry[0], entry[2], entry[3], entry[1]);
}

static void read_stage(view_app *app, view_point at, view_pane pane)
{
    view_panes *panes = &app->panes;
    const view_butterflies *butterflies = &app->butterflies;
    const texfft_stage *stage = &butterflies->last;
    const double width = (double)butterflies->size[AXIS_X];
    const double height = (double)butterflies->size[AXIS_Y];
    const bool along_x = stage->axis == AXIS_X;
    float texel[4] = {0};
    if (pane == PANE_RESULT) {
        const double within = (fmod(3 * at.y, 1) - caption_share(app)) / (1 - caption_share(app));
        const int row = (int)(within * butterflies->stages[stage->axis]);
        if (within < 0 || !stage->lookup_texture)
            return;
        readout_add(&panes->readout, "stage", "%d", row);
        read_entry(app, (int)(at.x * (along_x ? width : height)), row, texel);
        return;
    }

    const int x = (int)(at.x * width), y = (int)(at.y * height);
    painter_read(&app->painter, pane == PANE_PICTURE ? butterflies->input : stage->texture, x, y,
                 texel);
    readout_add(&panes->readout, "x,y", "%d,%d", x, y);
    readout_add(&panes->readout, "value", "%.4g %+.4gi", texel[0], texel[1]);
    if (pane == PANE_PICTURE || !stage->lookup_texture)
        return;
    read_entry(app, along_x ? x : y, stage->index, texel);
    panes->has_butterfly = true;
    for (int i = 0; i < 3; i++)
        panes->butterfly[i] =
            (view_point){((i && along_x ? (int)texel[i - 1] : x) + 0.5) / width,
                         ((i && !along_x ? (int)texel[i - 1] : y) + 0.5) / height};
}

void content_read(view_app *app)
{
    view_panes *panes = &app->panes;
    const view_pane pane = panes->current;
    panes->readout.count = 0;
    panes->has_butterfly = false;
    if (!panes->hovering || !rect_contains(panes->content[pane], app->input.pointer))
        return;
    const view_point at = rect_fraction(panes->content[pane], app->input.pointer);
    if (app->display.stepping)
        read_stage(app, at, pane);
    else if (pane == PANE_SPECTRUM && app->pipeline.spectrum)
        readout_add_bin(
            &panes->readout,
            imaging_session_probe(app->pipeline.session, panes_frequency(app, app->input.pointer)),
            app->display.spectrum.show);
    else if (pane != PANE_SPECTRUM && app->pipeline.result)
        read_pixel(app, at, pane == PANE_RESULT);
}
