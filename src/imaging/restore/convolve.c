/* Convolution, by overlap-save, and the way in to its two inverses. */
#include "imaging/restore/border.h"
#include "imaging/restore/job.h"

#include <math.h>
#include <stdlib.h>

/* Correlating with the kernel backwards puts the valid results first, so a tile needs no more room
 * than its samples take, and the transforms skip the rest. */
static void convolve_channel(imaging_job *job, imaging_channel from, imaging_channel to)
{
    imaging *gpu = job->gpu;
    const imaging_demand demand = imaging_job_demand(job, 5, 2);
    imaging_tiling tiling;
    if (!imaging_job_tiles(job, &demand, &tiling))
        return;
    const imaging_margins margins = imaging_job_margins(job, &tiling);
    const imaging_axes extent = imaging_plus(tiling.core, margins.both);
    if (!job->transfer.plane.name && !job->transfer.buffer)
        job->transfer = imaging_transfer_create(
            job, tiling.size, imaging_minus(job->taps.lead, margins.before), false, true);
    const imaging_convolver convolver =
        imaging_convolver_for(job, tiling.size, extent, tiling.core, TEXFFT_PLAN_CORRELATE, NULL);
    const size_t count = imaging_tile_count(&tiling);
    for (size_t i = 0; i < count && imaging_ok(gpu); i++) {
        const imaging_block core = imaging_tile_core(&tiling, i);
        const imaging_block tile = {imaging_minus(core.origin, margins.before), extent};
        imaging_plane plane = imaging_load_block(gpu, &from, tile, job->volume);
        imaging_replace(gpu, &plane,
                        imaging_convolve_block(gpu, &convolver, plane, job->transfer, NULL));
        imaging_job_store(job, plane, (imaging_axes){{0}}, &to, core);
        imaging_give(gpu, plane);
        imaging_job_report(job, (double)(i + 1) / (double)count);
    }
}

texfft_status imaging_convolve(imaging *gpu, const imaging_picture *source,
                               const imaging_kernel *kernel, imaging_edge edge,
                               const imaging_picture *result)
{
    imaging_job job = {.gpu = gpu,
                       .method = convolve_channel,
                       .edge = edge,
                       .kernel = kernel,
                       .taps_options = {.normalise = kernel->normalise}};
    const bool zero = edge == IMAGING_EDGE_ZERO;
    const imaging_needs needs = {.pedestal = !zero || result->sample == IMAGING_FLOAT64};
    TF_TRY(imaging_run_kernel_job(&job, source, result, needs));
    const size_t colours = imaging_colours(source);
    for (size_t channel = 0; zero && channel < colours; channel++) {
        const double pedestal = job.source_units.offset[channel];
        if (pedestal == 0)
            continue;
        imaging_taps taps;
        TF_TRY(imaging_taps_create(&taps, kernel, imaging_kernel_channel(kernel, colours, channel),
                                   &job.taps_options));
        imaging_darken_border(result, channel, &taps,
                              pedestal * (kernel->normalise ? 1 : job.taps_options.scale));
        free(taps.weights);
    }
    return TEXFFT_OK;
}

texfft_status imaging_deconvolve(imaging *gpu, const imaging_picture *source,
                                 const imaging_kernel *psf, const imaging_deconvolution *how,
                                 const imaging_picture *result)
{
    const bool lucy = how->method == IMAGING_LUCY;
    if (lucy && how->iterations < 1)
        return TF_INVALID("there must be at least one iteration");
    if (!lucy && !(how->balance >= 0 && how->balance <= 1e30))
        return TF_INVALID("the balance is %g, but must be from 0 to 1e30", how->balance);
    if (!isfinite(how->background) || !isfinite(how->psf_background))
        return TF_INVALID("a background must be finite");
    imaging_job job = {
        .gpu = gpu,
        .method = lucy ? imaging_lucy_channel : imaging_wiener_channel,
        .settings = how,
        .edge = how->edge,
        .background = how->background,
        .lowers_pedestal = lucy && how->edge != IMAGING_EDGE_ZERO,
        .kernel = psf,
        .taps_options = {.normalise = true,
                         .positive = lucy,
                         .find_background = !how->psf_background_given,
                         .background = how->psf_background_given ? how->psf_background : 0}};
    /* Richardson-Lucy depends on where zero is, so the job must put back what comes off. */
    const bool pedestal = !lucy || how->background != 0 || job.lowers_pedestal;
    return imaging_run_kernel_job(&job, source, result, (imaging_needs){.pedestal = pedestal});
}
