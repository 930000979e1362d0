/* A picture kept on the GPU between edits. */
#include "imaging/filter/session.h"

#include "imaging/descreen/descreen.h"
#include "imaging/filter/destripe.h"
#include "imaging/filter/filter.h"
#include "imaging/filter/smoothing.h"
#include "imaging/patterns/patterns.h"
#include "imaging/spectrum/analysis.h"

#include <stdlib.h>
#include <string.h>

/* The channels that a texture shows, and then opacity where it is not one of them. */
enum { SHOWN = 4, KEPT = SHOWN + 1 };

enum { FORWARD_START, FORWARD_END, EDIT_START, MASK_END, EDIT_END, STAMPS };

struct imaging_session {
    imaging *gpu;
    imaging_texture source, result;
    imaging_units units;
    imaging_plane mask, gaps;
    unsigned char *missing; /* As in imaging_work. */

    bool applied;          /* The fields below hold for `recipe`. */
    imaging_recipe recipe; /* The last one applied. */
    imaging_placement placement;
    imaging_transformed transformed[KEPT];
    imaging_gain gain;
    imaging_plane gain_picture; /* "None" until it is asked for. */

    imaging_view view;
    imaging_analysis analysis;
    imaging_plane levels;

    GLuint stamps[STAMPS];
    imaging_times times;
};

static void stamp(const imaging_session *session, int which)
{
    const tf_device *device = session->gpu->device;
    if (device->timers)
        device->gl.QueryCounter(session->stamps[which], GL_TIMESTAMP);
}

static void let_go(imaging_session *session, imaging_plane *plane)
{
    imaging_give(session->gpu, *plane);
    *plane = (imaging_plane){0};
}

static texfft_status upload(imaging_session *session, const imaging_work *work,
                            const imaging_picture *mask)
{
    imaging *gpu = session->gpu;
    imaging_begin(gpu);
    session->units = work->units;
    session->source = imaging_upload_subject(gpu, &work->source);
    session->source.units = &session->units;
    for (int layer = 0; layer < imaging_texture_layers(&session->source); layer++)
        imaging_hold(gpu, session->source.layers[layer]);
    /* Starting as a copy makes the texture's unused channels those of the picture's. */
    session->result = imaging_upload(gpu, &work->source);
    session->result.channels = session->result.channels < SHOWN ? session->result.channels : SHOWN;
    imaging_hold(gpu, session->result.layers[0]);
    session->mask = imaging_hold(gpu, imaging_upload_mask(gpu, mask));
    if (work->missing) {
        imaging_picture gaps = work->source;
        gaps.sample = IMAGING_UINT8;
        gaps.data = work->missing;
        session->gaps = imaging_hold(gpu, imaging_upload(gpu, &gaps).layers[0]);
    }
    const texfft_status status = imaging_end(gpu);
    imaging_trim(gpu);
    return status;
}

/* Any recipe may follow, so the working values are those that every one can use. */
static texfft_status open_picture(imaging_session *session, const imaging_picture *picture,
                                  const imaging_picture *mask)
{
    imaging_work work;
    TF_TRY(
        imaging_normalise(&work, picture, NULL, (imaging_needs){.pedestal = true, .levels = true}));
    const texfft_status status = upload(session, &work, mask);
    session->missing = work.missing;
    work.missing = NULL;
    return imaging_denormalise(&work, status);
}

texfft_status imaging_session_create(imaging_session **session, texfft_context *context,
                                     const imaging_desc *desc, const imaging_picture *picture,
                                     const imaging_picture *mask)
{
    *session = NULL;
    imaging_session *made = calloc(1, sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    tf_context_device(context)->gl.GenQueries(STAMPS, made->stamps);
    texfft_status status = imaging_create(&made->gpu, context, desc);
    if (status == TEXFFT_OK)
        status = open_picture(made, picture, mask);
    if (status == TEXFFT_OK)
        *session = made;
    else
        imaging_session_destroy(made);
    return status;
}

void imaging_session_destroy(imaging_session *session)
{
    if (!session)
        return;
    session->gpu->device->gl.DeleteQueries(STAMPS, session->stamps);
    imaging_destroy(session->gpu);
    imaging_recipe_free(&session->recipe);
    free(session->analysis.values);
    free(session->missing);
    free(session);
}

/* ---- Editing --------------------------------------------------------------------------------- */

/* The source without its stripes, which are measured on the host. */
static imaging_texture destriped(imaging_session *session, const imaging_recipe *recipe)
{
    imaging *gpu = session->gpu;
    imaging_texture texture = session->source;
    if (!imaging_recipe_destripes(recipe))
        return texture;
    const size_t samples = imaging_area(texture.size) * (size_t)texture.channels;
    const imaging_work work = {.source = {(size_t)texture.size.width, (size_t)texture.size.height,
                                          (size_t)texture.channels, IMAGING_FLOAT32, texture.alpha,
                                          .data = imaging_allocate(gpu, samples, sizeof(float))},
                               .units = session->units,
                               .missing = session->missing};
    texture.sample = IMAGING_FLOAT32;
    imaging_download(gpu, &texture, &work.source);
    if (imaging_ok(gpu) && imaging_note(gpu, imaging_destripe(&work, recipe)))
        texture = imaging_upload(gpu, &work.source);
    texture.units = &session->units;
    free(work.source.data);
    return texture;
}

/* `rest` is what follows the recipe's patterns. */
static void forward(imaging_session *session, const imaging_recipe *recipe,
                    const imaging_recipe *rest)
{
    imaging *gpu = session->gpu;
    const imaging_texture even = destriped(session, recipe);
    const imaging_texture cleaned = imaging_remove_patterns(gpu, &even, recipe), *source = &cleaned;
    for (int i = 0; i < KEPT; i++) {
        let_go(session, &session->transformed[i].plane);
        let_go(session, &session->transformed[i].sum);
    }
    imaging_trim(gpu);
    const imaging_repair repair = imaging_repair_create(gpu, rest, source->size);
    session->placement = imaging_filter_placement(gpu, source->size, recipe->edge);
    imaging_plan_ahead(gpu, session->placement.size, session->placement.cosines);
    stamp(session, FORWARD_START);
    for (int i = 0; i < source->channels && i < (source->alpha ? KEPT : SHOWN); i++) {
        const imaging_transformed channel = imaging_filter_forward(
            gpu, source, i < SHOWN ? i : source->channels - 1, &repair, session->placement);
        session->transformed[i].plane = imaging_hold(gpu, channel.plane);
        session->transformed[i].sum = imaging_hold(gpu, channel.sum);
    }
    stamp(session, FORWARD_END);
}

static imaging_filtered inverse(imaging *gpu, void *user, int channel)
{
    const imaging_session *session = user;
    return imaging_filter_inverse(gpu, session->transformed[channel < SHOWN ? channel : SHOWN],
                                  &session->gain, session->placement, session->source.size);
}

texfft_status imaging_session_apply(imaging_session *session, const imaging_recipe *recipe)
{
    imaging *gpu = session->gpu;
    imaging_recipe copy, rest;
    TF_TRY(imaging_recipe_check(recipe));
    TF_TRY(imaging_recipe_copy(&copy, recipe));
    imaging_begin(gpu);
    imaging_note(gpu, imaging_recipe_part(&rest, recipe, 0));
    if (!session->applied || session->recipe.edge != recipe->edge ||
        !imaging_recipe_same_patterns(&session->recipe, recipe) ||
        !imaging_same_repair(&session->recipe, recipe) ||
        memcmp(session->recipe.destripe, recipe->destripe, sizeof recipe->destripe) != 0)
        forward(session, recipe, &rest);
    imaging_recipe_free(&session->recipe);
    session->recipe = copy;
    let_go(session, &session->gain_picture);

    stamp(session, EDIT_START);
    session->gain = imaging_gain_create(gpu, &rest, session->mask, session->placement);
    stamp(session, MASK_END);
    imaging_each_channel_smoothed(gpu, &session->source, session->gain.response, recipe->smoothing,
                                  inverse, session, &session->result);
    stamp(session, EDIT_END);
    imaging_recipe_free(&rest);
    const texfft_status status = imaging_end(gpu);
    session->applied = status == TEXFFT_OK;
    return status;
}

unsigned imaging_session_picture(const imaging_session *session)
{
    return session->source.layers[0].name;
}

unsigned imaging_session_result(const imaging_session *session)
{
    return session->applied ? session->result.layers[0].name : 0;
}

unsigned imaging_session_gaps(const imaging_session *session)
{
    return session->gaps.name;
}

imaging_units imaging_session_units(const imaging_session *session, bool of_result)
{
    return of_result && session->recipe.drop_mean ? (imaging_units){.scale = session->units.scale}
                                                  : session->units;
}

bool imaging_session_times(imaging_session *session, bool wait, imaging_times *times)
{
    const tf_gl *gl = &session->gpu->device->gl;
    const bool timed = session->applied && session->gpu->device->timers;
    GLuint ready = 1;
    for (int i = 0; timed && !wait && ready && i < STAMPS; i++)
        gl->GetQueryObjectuiv(session->stamps[i], GL_QUERY_RESULT_AVAILABLE, &ready);
    if (timed && ready) {
        GLuint64 at[STAMPS];
        for (int i = 0; i < STAMPS; i++)
            gl->GetQueryObjectui64v(session->stamps[i], GL_QUERY_RESULT, &at[i]);
        session->times =
            (imaging_times){.forward = 1e-9 * (double)(at[FORWARD_END] - at[FORWARD_START]),
                            .mask = 1e-9 * (double)(at[MASK_END] - at[EDIT_START]),
                            .inverse = 1e-9 * (double)(at[EDIT_END] - at[MASK_END])};
    }
    *times = session->times;
    return ready;
}

/* ---- Looking --------------------------------------------------------------------------------- */

texfft_status imaging_session_spectrum(imaging_session *session, const imaging_view *view,
                                       unsigned *texture)
{
    const imaging_view *shown = &session->view;
    const bool same_window = session->levels.name && shown->window == view->window;
    texfft_status status = TEXFFT_OK;
    if (!same_window || shown->show != view->show || shown->linear != view->linear ||
        shown->exposure != view->exposure) {
        imaging *gpu = session->gpu;
        imaging_begin(gpu);
        let_go(session, &session->levels);
        if (!same_window) {
            let_go(session, &session->analysis.plane);
            free(session->analysis.values);
            session->analysis = imaging_analyse(gpu, &session->source, view->window);
            imaging_hold(gpu, session->analysis.plane);
        }
        session->levels = imaging_hold(
            gpu, imaging_draw_levels(gpu, &session->analysis, view, session->source.size));
        session->view = *view;
        status = imaging_end(gpu);
    }
    if (status != TEXFFT_OK)
        let_go(session, &session->levels);
    *texture = session->levels.name;
    return status;
}

texfft_status imaging_session_gain(imaging_session *session, unsigned *texture)
{
    texfft_status status = TEXFFT_OK;
    if (!session->gain_picture.name) {
        imaging *gpu = session->gpu;
        imaging_begin(gpu);
        session->gain_picture = imaging_hold(
            gpu, imaging_gain_picture(gpu, &session->recipe, session->mask, session->source.size));
        status = imaging_end(gpu);
    }
    if (status != TEXFFT_OK)
        let_go(session, &session->gain_picture);
    *texture = session->gain_picture.name;
    return status;
}

imaging_bin imaging_session_probe(const imaging_session *session, imaging_point at)
{
    imaging_bin bin = imaging_probe(&session->analysis, at);
    bin.real *= session->units.scale;
    bin.imag *= session->units.scale;
    return bin;
}

imaging_point imaging_session_snap(const imaging_session *session, imaging_point near, double reach)
{
    return imaging_snap(&session->analysis, session->view.window, near, reach);
}

/* ---- As the commands ------------------------------------------------------------------------- */

texfft_status imaging_session_descreen(imaging_session *session, double strength,
                                       imaging_recipe *recipe, imaging_findings *findings)
{
    imaging_begin(session->gpu);
    imaging_descreen_texture(session->gpu, &session->source, strength, recipe, findings);
    const texfft_status status = imaging_end(session->gpu);
    if (status != TEXFFT_OK)
        imaging_recipe_free(recipe);
    return status;
}

texfft_engine imaging_session_engine(const imaging_session *session)
{
    return imaging_engine(session->gpu);
}

const char *imaging_session_describe(imaging_session *session)
{
    return imaging_describe(session->gpu);
}
