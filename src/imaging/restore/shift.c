/* Shifting. Whole pixels are moved while loading, and only the fraction by a transform. */
#include "imaging/restore/job.h"

#include "ramp.glsl.h"

#include <math.h>
#include <stdlib.h>

/* Fourier interpolation draws on distant pixels too. This is its room, both sides together. */
static const imaging_axes room = {{64, 256, 256}};

typedef struct shifting {
    imaging_axes whole;
    double fraction[IMAGING_AXES];
} shifting;

static imaging_demand demand_for(const imaging_job *job, const shifting *shift)
{
    const imaging_axes from = imaging_axes_of(&job->source);
    imaging_demand demand = {.length = imaging_axes_of(&job->work->result),
                             .periodic = job->edge == IMAGING_EDGE_WRAP,
                             .volume = job->volume,
                             .cost = imaging_sample_cost(job->gpu, 3, 1)};
    const ptrdiff_t most = (ptrdiff_t)job->gpu->device->info.limits.texture_side / 2;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        demand.periodic &= demand.length.along[axis] == from.along[axis];
        if (shift->fraction[axis] != 0)
            demand.margin.along[axis] = room.along[axis] < most ? room.along[axis] : most;
    }
    demand.overlap = demand.margin;
    return demand;
}

static void interpolate(imaging_job *job, const imaging_channel *from, const imaging_channel *to)
{
    imaging *gpu = job->gpu;
    const shifting *shift = job->settings;
    const imaging_demand demand = demand_for(job, shift);
    imaging_tiling tiling;
    if (!imaging_job_tiles(job, &demand, &tiling))
        return;
    if (!job->transfer.plane.name) {
        job->transfer.plane = imaging_take_spectrum(gpu, tiling.size, job->volume);
        imaging_merge(gpu, embedded_ramp_glsl, job->transfer.plane, IMAGING_ALL_CHANNELS,
                      UNIFORMS(U_AXES("size", tiling.size), U_REALS("shift", shift->fraction)));
    }
    const imaging_convolver convolver =
        imaging_convolver_for(job, tiling.size, tiling.size, tiling.size, 0, NULL);
    imaging_axes lead;
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        lead.along[axis] = (tiling.size.along[axis] - tiling.core.along[axis]) / 2;
    for (size_t i = 0; i < imaging_tile_count(&tiling) && imaging_ok(gpu); i++) {
        const imaging_block core = imaging_tile_core(&tiling, i);
        const imaging_block tile = {imaging_minus(core.origin, imaging_plus(lead, shift->whole)),
                                    tiling.size};
        imaging_plane plane = imaging_load_block(gpu, from, tile, job->volume);
        imaging_replace(gpu, &plane,
                        imaging_convolve_block(gpu, &convolver, plane, job->transfer, NULL));
        imaging_job_store(job, plane, lead, to, core);
        imaging_give(gpu, plane);
    }
}

static void shift_channel(imaging_job *job, imaging_channel from, imaging_channel to)
{
    const shifting *shift = job->settings;
    if (shift->fraction[0] != 0 || shift->fraction[1] != 0 || shift->fraction[2] != 0) {
        interpolate(job, &from, &to);
        return;
    }
    imaging_protect_source(job,
                           shift->whole.along[0] || shift->whole.along[1] || shift->whole.along[2]);
    if (imaging_ok(job->gpu))
        imaging_copy_block(job->gpu, &from, imaging_minus((imaging_axes){{0}}, shift->whole), &to,
                           (imaging_block){.size = imaging_axes_of(to.picture)});
}

/* Each sample of the result is missing if its nearest in the source was. */
static texfft_status move_gaps(imaging *gpu, imaging_work *work, imaging_axes whole,
                               imaging_edge edge)
{
    imaging_picture before = work->source, after = work->result;
    before.sample = after.sample = IMAGING_UINT8;
    before.alpha = after.alpha = false;
    before.data = work->missing;
    after.data = malloc(imaging_picture_bytes(&after));
    if (!after.data)
        return TF_OUT_OF_MEMORY();
    for (size_t index = 0; index < after.channels; index++)
        imaging_copy_block(gpu,
                           &(imaging_channel){.picture = &before, .index = index, .edge = edge},
                           imaging_minus((imaging_axes){{0}}, whole),
                           &(imaging_channel){.picture = &after, .index = index},
                           (imaging_block){.size = imaging_axes_of(&after)});
    free(work->missing);
    work->missing = after.data;
    return TEXFFT_OK;
}

texfft_status imaging_shift(imaging *gpu, const imaging_picture *source, const double shift[3],
                            imaging_edge edge, const imaging_picture *result)
{
    shifting settings;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        if (!(fabs(shift[axis]) <= 1e9))
            return TF_INVALID("a shift is at most 1e9 pixels");
        settings.whole.along[axis] = (ptrdiff_t)round(shift[axis]);
        settings.fraction[axis] = shift[axis] - round(shift[axis]);
    }
    if (imaging_pixels(source) == 0 || imaging_pixels(result) == 0)
        return TF_INVALID("the picture is empty");
    if (result->channels != source->channels)
        return TF_INVALID("the result must have the source's %zu channels", source->channels);
    imaging_job job = {.gpu = gpu,
                       .method = shift_channel,
                       .settings = &settings,
                       .edge = edge,
                       .volume = settings.fraction[IMAGING_Z] != 0};
    imaging_work work;
    TF_TRY(imaging_normalise(&work, source, result,
                             (imaging_needs){.pedestal = edge != IMAGING_EDGE_ZERO}));
    texfft_status status = imaging_run_job(&job, &work);
    if (status == TEXFFT_OK && work.missing)
        status = move_gaps(gpu, &work, settings.whole, edge);
    return imaging_denormalise(&work, status);
}
