/* A recipe's steps, each over the whole picture in turn. Patterns, repairs and smoothing are local,
 * and go in tiles. A gain may reach across the whole picture, so its transform is the whole
 * picture's. */
#include "imaging/filter/large.h"

#include "imaging/filter/smoothing.h"
#include "imaging/patterns/patterns.h"
#include "imaging/tiles/blend.h"
#include "imaging/tiles/rows.h"
#include "imaging/tiles/tiles.h"

#include <stdlib.h>

/* Clipped pixels are filled from their neighbours, one ring of them at a time. */
enum { REPAIR_REACH = 64 };

bool imaging_filter_fits(const imaging *gpu, const imaging_picture *picture, imaging_edge edge)
{
    imaging_picture padded = *picture;
    padded.width = imaging_filter_length(picture->width, edge);
    padded.height = imaging_filter_length(picture->height, edge);
    return imaging_fits(gpu, &padded);
}

/* ---- The local steps ------------------------------------------------------------------------- */

typedef struct tile_job {
    const imaging_texture *tile;
    imaging_repair repair;
} tile_job;

static imaging_filtered repaired_channel(imaging *gpu, void *user, int channel)
{
    const tile_job *job = user;
    return (imaging_filtered){.plane = imaging_repair_plane(
                                  gpu, &job->repair, imaging_load_plain(gpu, job->tile, channel))};
}

static imaging_response response_of(const imaging_recipe *recipe)
{
    return imaging_recipe_response(recipe) == IMAGING_AVERAGES ? IMAGING_AVERAGES : IMAGING_SCALES;
}

static imaging_texture remove_patterns(imaging *gpu, const imaging_texture *tile,
                                       const void *recipe)
{
    return imaging_remove_patterns(gpu, tile, recipe);
}

static imaging_texture repair(imaging *gpu, const imaging_texture *tile, const void *recipe)
{
    tile_job job = {tile, imaging_repair_create(gpu, recipe, tile->size)};
    const imaging_texture result = imaging_floats_like(gpu, tile);
    imaging_each_channel(gpu, tile, response_of(recipe), repaired_channel, &job, &result);
    return result;
}

static imaging_texture smooth(imaging *gpu, const imaging_texture *tile, const void *user)
{
    const imaging_recipe *recipe = user;
    tile_job job = {.tile = tile};
    const imaging_texture result = imaging_floats_like(gpu, tile);
    imaging_each_channel_smoothed(gpu, tile, response_of(recipe), recipe->smoothing,
                                  repaired_channel, &job, &result);
    return result;
}

/* ---- One step after another ------------------------------------------------------------------ */

typedef struct progressing {
    imaging *gpu;
    const imaging_work *work;
    imaging_picture picture; /* As far as it has come. */
    void *memory;            /* Its data, if that is neither the work's source nor its result. */
    int steps, steps_done;
    imaging_progress *progress; /* The caller's. */
    void *progress_user;
} progressing;

static bool report_step(void *user, double done)
{
    const progressing *job = user;
    return !job->progress ||
           job->progress(job->progress_user, (job->steps_done + done) / job->steps);
}

static texfft_status make_floats(const progressing *job, imaging_picture *floats)
{
    *floats = job->picture;
    floats->sample = IMAGING_FLOAT32;
    floats->data = calloc(imaging_picture_bytes(floats), 1);
    return floats->data ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

static texfft_status advance(progressing *job, imaging_picture next, texfft_status status)
{
    if (next.data != job->memory) {
        free(job->memory);
        job->memory = next.data == job->work->result.data ? NULL : next.data;
    }
    job->picture = next;
    job->steps_done++;
    return status;
}

static texfft_status run_local(progressing *job, imaging_tile_step *run,
                               const imaging_recipe *recipe, size_t reach)
{
    const imaging_local_step step = {run, recipe, reach, IMAGING_PATTERN_GRID, &job->work->units};
    imaging_picture next;
    TF_TRY(make_floats(job, &next));
    return advance(job, next, imaging_blend_tiles(job->gpu, &job->picture, &step, &next));
}

static texfft_status run_gains(progressing *job, const imaging_recipe *recipe,
                               const imaging_picture *mask)
{
    const imaging_picture *source = &job->picture, *result = &job->work->result;
    const bool safe = !imaging_overlap(source, result) || source->channels == 1 ||
                      (source->data == result->data && source->sample == result->sample);
    imaging_picture next = job->steps_done + 1 == job->steps && safe ? *result : *source;
    if (!job->memory && !(job->steps_done + 1 == job->steps && safe))
        TF_TRY(make_floats(job, &next));
    return advance(
        job, next,
        imaging_apply_large_gains(job->gpu, source, &job->work->units, recipe, mask, &next));
}

/* Hidden colours are copied too. */
static texfft_status finish(progressing *job)
{
    imaging_picture from = job->picture, to = job->work->result;
    if (from.data == to.data && from.sample == to.sample)
        return TEXFFT_OK;
    if (imaging_overlap(&from, &to)) {
        imaging_begin(job->gpu);
        from = imaging_crop(job->gpu, &from, 0, 0, from.width, from.height);
        job->memory = from.data;
        TF_TRY(imaging_end(job->gpu));
    }
    from.width = to.width = from.width * from.channels;
    from.channels = to.channels = 1;
    imaging_copy_block(job->gpu, &(imaging_channel){.picture = &from}, (imaging_axes){{0}},
                       &(imaging_channel){.picture = &to},
                       (imaging_block){.size = imaging_axes_of(&to)});
    return TEXFFT_OK;
}

static texfft_status run_steps(progressing *job, const imaging_recipe *recipe,
                               const imaging_recipe *rest, const imaging_picture *mask)
{
    bool repairs = rest->despeckle;
    bool gains = mask || rest->drop_mean || rest->pass_count > 0 || rest->stroke_count > 0 ||
                 rest->stripes[IMAGING_HORIZONTAL].remove || rest->stripes[IMAGING_VERTICAL].remove;
    for (size_t i = 0; i < rest->notch_count; i++) {
        repairs |= rest->notches[i].steady;
        gains |= rest->notches[i].radius > 0;
    }
    const bool patterns = imaging_recipe_has_patterns(recipe),
               smoothing = rest->smoothing.level != 0;
    job->steps = patterns + repairs + gains + smoothing;
    if (patterns)
        TF_TRY(run_local(job, remove_patterns, recipe, imaging_patterns_reach(recipe)));
    if (repairs)
        TF_TRY(run_local(job, repair, rest, REPAIR_REACH));
    if (gains)
        TF_TRY(run_gains(job, rest, mask));
    if (smoothing)
        TF_TRY(run_local(job, smooth, rest, imaging_smoothing_reach(rest->smoothing)));
    return finish(job);
}

texfft_status imaging_filter_large(imaging *gpu, const imaging_work *work,
                                   const imaging_recipe *recipe, const imaging_picture *mask)
{
    const imaging_picture *source = &work->source, *result = &work->result;
    if (result->width != source->width || result->height != source->height ||
        result->channels != source->channels || imaging_pixels(source) == 0)
        return TF_INVALID("the result must have the source's size and channels, and not be empty");
    imaging_recipe rest;
    TF_TRY(imaging_recipe_part(&rest, recipe, 0));
    progressing job = {gpu, work, *source, .progress = gpu->progress,
                       .progress_user = gpu->progress_user};
    imaging_set_progress(gpu, report_step, &job);
    const texfft_status status = run_steps(&job, recipe, &rest, mask);
    imaging_set_progress(gpu, job.progress, job.progress_user);
    free(job.memory);
    imaging_recipe_free(&rest);
    return status;
}
