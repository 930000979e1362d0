/* Plans and runs the transform that the window shows stage by stage. */
#include "gpu/butterflies.h"

#include "base/error.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "imaging/values.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STAGES = 10 }; /* Along one axis. More would not show on a screen. */

static double grey_at(const imaging_picture *page, size_t x, size_t y)
{
    const size_t first = (y * page->width + x) * page->channels, count = imaging_colours(page);
    double sum = 0;
    for (size_t i = first; i < first + count; i++)
        sum += imaging_value_at(page, i);
    return sum / (double)count;
}

/* A side of one pixel is repeated, since a butterfly needs two. */
static size_t source_index(size_t index, size_t length, size_t side)
{
    return side < length ? 0 : (side - length) / 2 + index;
}

texfft_status butterflies_load(view_butterflies *butterflies, texfft_context *context,
                               const imaging_picture *page, const double range[2])
{
    butterflies_free(butterflies);
    butterflies->context = context;
    const size_t sides[2] = {page->height, page->width};
    for (int axis = 0; axis < 2; axis++) {
        int stages = 1;
        while (stages < MOST_STAGES && (size_t)2 << stages <= sides[axis])
            stages++;
        butterflies->stages[axis] = stages;
        butterflies->size[axis] = (size_t)1 << stages;
    }

    const size_t width = butterflies->size[AXIS_X], height = butterflies->size[AXIS_Y];
    float *texels = calloc(width * height, 2 * sizeof *texels);
    if (!texels)
        return TF_OUT_OF_MEMORY();
    for (size_t i = 0; i < width * height; i++) {
        const double grey = grey_at(page, source_index(i % width, width, page->width),
                                    source_index(i / width, height, page->height));
        texels[2 * i] = isfinite(grey) ? (float)((grey - range[0]) / (range[1] - range[0])) : 0;
    }
    const tf_device *device = tf_context_device(context);
    tf_state saved;
    tf_state_enter(device, TF_STATE_TRANSFER | TF_STATE_TEXTURES, &saved);
    const texfft_status status =
        tf_texture_create(device, TEXFFT_RG32F, width, height, texels, &butterflies->input);
    tf_state_leave(&saved);
    free(texels);
    return status;
}

static texfft_plan_desc describe(const view_butterflies *butterflies, texfft_schedule schedule)
{
    return (texfft_plan_desc){.rank = 2,
                              .size = {butterflies->size[AXIS_Y], butterflies->size[AXIS_X]},
                              .input = {.storage = TEXFFT_TEXTURE},
                              .output = {.storage = TEXFFT_TEXTURE},
                              .engine = TEXFFT_ENGINE_FRAGMENT,
                              .schedule = schedule};
}

static texfft_status replan(view_butterflies *butterflies, const int switch_stage[2])
{
    texfft_plan_desc desc = describe(butterflies, TEXFFT_SCHEDULE_CLASSIC);
    bool same = butterflies->plan != NULL;
    for (int axis = 0; axis < 2; axis++) {
        const int last = butterflies->stages[axis];
        desc.switch_stage[axis] = switch_stage[axis] < last ? switch_stage[axis] : last;
        same &= desc.switch_stage[axis] == butterflies->switch_stage[axis];
    }
    if (same)
        return TEXFFT_OK;
    texfft_plan *plan;
    TF_TRY(texfft_plan_create(butterflies->context, &plan, &desc));
    texfft_plan_destroy(butterflies->plan);
    butterflies->plan = plan;
    butterflies->switch_stage[AXIS_Y] = desc.switch_stage[AXIS_Y];
    butterflies->switch_stage[AXIS_X] = desc.switch_stage[AXIS_X];
    butterflies->done = 0;
    /* Some drivers compile a shader when it first draws, which must not be timed. */
    const int last = butterflies->stages[AXIS_X] + butterflies->stages[AXIS_Y] - 1;
    TF_TRY(
        texfft_execute_until(plan, texfft_texture(butterflies->input), last, &butterflies->last));
    tf_context_device(butterflies->context)->gl.Finish();
    return TEXFFT_OK;
}

texfft_status butterflies_run(view_butterflies *butterflies, const int switch_stage[2], int count)
{
    TF_TRY(replan(butterflies, switch_stage));
    if (count == butterflies->done)
        return TEXFFT_OK;
    const tf_gl *gl = &tf_context_device(butterflies->context)->gl;
    GLuint query;
    GLuint64 nanoseconds = 0;
    gl->GenQueries(1, &query);
    gl->BeginQuery(GL_TIME_ELAPSED, query);
    const texfft_status status = texfft_execute_until(
        butterflies->plan, texfft_texture(butterflies->input), count - 1, &butterflies->last);
    gl->EndQuery(GL_TIME_ELAPSED);
    gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    gl->DeleteQueries(1, &query);
    butterflies->seconds = 1e-9 * (double)nanoseconds;
    butterflies->done = status == TEXFFT_OK ? count : 0;
    butterflies->revision++;
    return status;
}

texfft_status butterflies_balance(const view_butterflies *butterflies, int switch_stage[2])
{
    const texfft_plan_desc desc = describe(butterflies, TEXFFT_SCHEDULE_BALANCED);
    texfft_plan *plan;
    TF_TRY(texfft_plan_create(butterflies->context, &plan, &desc));
    for (int axis = 0; axis < 2; axis++)
        switch_stage[axis] = texfft_plan_describe(plan)->switch_stage[axis];
    texfft_plan_destroy(plan);
    return TEXFFT_OK;
}

void butterflies_free(view_butterflies *butterflies)
{
    texfft_plan_destroy(butterflies->plan);
    if (butterflies->input)
        tf_context_device(butterflies->context)->gl.DeleteTextures(1, &butterflies->input);
    *butterflies = (view_butterflies){.revision = butterflies->revision + 1};
}
