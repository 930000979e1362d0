/* Wiener's filter. An inverse filter turns any pixel that was not blurred by the PSF into waves
 * across the whole picture, and no edge mode makes such pixels. So the margin is estimated first:
 * restore, blur again, and put the observed pixels back. Starting with a high balance settles the
 * slow waves before the fast ones. */
#include "imaging/restore/job.h"

#include "outside.glsl.h"
#include "tail.glsl.h"
#include "wiener.glsl.h"

#include <math.h>

enum { ROUNDS = 24, SPARE_MARGIN = 32 };

/* Tiles overlap until the filter's response beyond them is this part of it, in root mean square. */
static const double least_tail = 3e-4;

typedef struct restoring {
    imaging_job *job;
    double balance;
    imaging_axes size;
    imaging_transfer transfer; /* Of the kernel backwards. */
    imaging_convolver convolver;
} restoring;

static void prepare(restoring *work, imaging_axes size)
{
    imaging_job *job = work->job;
    imaging_transfer_give(job->gpu, &work->transfer);
    work->size = size;
    work->transfer = imaging_transfer_create(job, size, job->taps.lead, false, false);
    work->convolver = imaging_convolver_for(job, size, size, size, 0, NULL);
}

static imaging_plane make_filter(const restoring *work, double balance, bool reblur)
{
    imaging *gpu = work->job->gpu;
    const imaging_plane filter = imaging_take_spectrum(gpu, work->size, work->job->volume);
    imaging_merge(gpu, embedded_wiener_glsl, filter, IMAGING_ALL_CHANNELS,
                  UNIFORMS(U_PLANE("transfer", work->transfer.plane), U_AXES("size", work->size),
                           U_FLOAT("balance", balance), U_INT("reblur", reblur)));
    return filter;
}

static imaging_plane apply_filter(const restoring *work, imaging_plane picture, double balance,
                                  bool reblur)
{
    const imaging_transfer filter = {.plane = make_filter(work, balance, reblur)};
    const imaging_plane result =
        imaging_convolve_block(work->job->gpu, &work->convolver, picture, filter, NULL);
    imaging_give(work->job->gpu, filter.plane);
    return result;
}

/* Takes the place of `picture`, of which only `seen` was observed. */
static imaging_plane estimate_margin(const restoring *work, imaging_plane picture,
                                     imaging_block seen)
{
    imaging *gpu = work->job->gpu;
    const double first = fmax(work->balance, 1), last = fmax(work->balance, 1e-6);
    imaging_plane previous = {0};
    for (int i = 0; i < ROUNDS; i++) {
        const double balance = first * pow(last / first, i / (ROUNDS - 1.0));
        const imaging_plane latest = apply_filter(work, picture, balance, true);
        imaging_replace(
            gpu, &picture,
            imaging_map_like(gpu, embedded_outside_glsl, picture,
                             UNIFORMS(U_PLANE("observed", picture), U_PLANE("latest", latest),
                                      U_PLANE("previous", i ? previous : latest),
                                      U_AXES("origin", seen.origin), U_AXES("size", seen.size),
                                      U_FLOAT("momentum", i < ROUNDS - 1 ? 0.75 : 0))));
        imaging_replace(gpu, &previous, latest);
        gpu->device->gl.Flush();
    }
    imaging_give(gpu, previous);
    return picture;
}

/* ---- Tiles ----------------------------------------------------------------------------------- */

/* How far the filter's response reaches along each axis, up to a quarter of the tile. */
static imaging_axes measure_reach(const restoring *work)
{
    imaging *gpu = work->job->gpu;
    const imaging_plane response =
        imaging_inverse_block(gpu, make_filter(work, work->balance, false), work->size);
    imaging_axes reach = {{1, 1, 1}};
    for (bool growing = true; growing && imaging_ok(gpu);) {
        double energy[4];
        imaging_total(gpu, embedded_tail_glsl, response.size,
                      UNIFORMS(U_PLANE("response", response), U_AXES("size", work->size),
                               U_AXES("reach", reach)),
                      energy);
        growing = false;
        for (int axis = 0; axis < IMAGING_AXES; axis++) {
            const ptrdiff_t further = reach.along[axis] + reach.along[axis] / 3 + 4;
            if (energy[axis] > least_tail * least_tail * energy[3] &&
                further <= work->size.along[axis] / 4) {
                reach.along[axis] = further;
                growing = true;
            }
        }
    }
    imaging_give(gpu, response);
    return reach;
}

/* The margin along each axis, both sides together, is in `demand`. */
static bool choose_tiles(restoring *work, imaging_demand *demand, imaging_tiling *tiling)
{
    imaging_job *job = work->job;
    *demand = imaging_job_demand(job, 7, 2);
    for (int axis = job->volume ? IMAGING_Z : IMAGING_Y; axis < IMAGING_AXES; axis++)
        demand->margin.along[axis] = 2 * job->taps.size.along[axis] + SPARE_MARGIN;
    demand->overlap = demand->margin;
    if (!imaging_job_tiles(job, demand, tiling))
        return false;
    prepare(work, tiling->size);
    if (imaging_tile_count(tiling) == (size_t)(job->volume ? 1 : tiling->count.along[IMAGING_Z]))
        return true;
    imaging_axes reach = measure_reach(work);
    imaging_demand wider = *demand;
    do { /* With no reach left it is the demand that was met before. */
        for (int axis = job->volume ? IMAGING_Z : IMAGING_Y; axis < IMAGING_AXES; axis++) {
            wider.overlap.along[axis] = demand->overlap.along[axis] + 2 * reach.along[axis];
            reach.along[axis] /= 2;
        }
    } while (!imaging_plan_tiles(job->gpu, &wider, tiling));
    if (!imaging_job_tiles(job, &wider, tiling))
        return false;
    prepare(work, tiling->size);
    return true;
}

/* The core lies in the middle of its tile. What lies in the margin counts as unseen, even where it
 * is the picture's, so that the tile's two ends can join. */
static imaging_block seen_part(const imaging_job *job, const imaging_tiling *tiling,
                               imaging_axes margin, imaging_axes origin)
{
    imaging_block seen = {.size = tiling->size};
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (!imaging_is_periodic(job, tiling, axis)) {
            seen.origin.along[axis] = margin.along[axis] / 2;
            seen.size.along[axis] -= margin.along[axis];
        }
    if (job->edge == IMAGING_EDGE_WRAP)
        return seen;
    return imaging_intersect(
        seen, (imaging_block){imaging_minus((imaging_axes){{0}}, origin), tiling->length});
}

static void restore_tiles(const restoring *work, const imaging_tiling *tiling, imaging_axes margin,
                          const imaging_channel *from, const imaging_channel *to)
{
    imaging_job *job = work->job;
    imaging *gpu = job->gpu;
    imaging_axes lead;
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        lead.along[axis] = (tiling->size.along[axis] - tiling->core.along[axis]) / 2;
    const size_t count = imaging_tile_count(tiling);
    for (size_t i = 0; i < count && imaging_ok(gpu); i++) {
        const imaging_block core = imaging_tile_core(tiling, i);
        const imaging_block tile = {imaging_minus(core.origin, lead), tiling->size};
        const imaging_block seen = seen_part(job, tiling, margin, tile.origin);
        imaging_plane plane = imaging_load_block(gpu, from, tile, job->volume);
        if (imaging_product(seen.size) < imaging_product(tile.size))
            plane = estimate_margin(work, plane, seen);
        imaging_replace(gpu, &plane, apply_filter(work, plane, work->balance, false));
        imaging_job_store(job, plane, lead, to, core);
        imaging_give(gpu, plane);
        imaging_job_report(job, (double)(i + 1) / (double)count);
    }
}

void imaging_wiener_channel(imaging_job *job, imaging_channel from, imaging_channel to)
{
    const imaging_deconvolution *how = job->settings;
    restoring work = {.job = job, .balance = how->balance};
    imaging_demand demand;
    imaging_tiling tiling;
    if (choose_tiles(&work, &demand, &tiling))
        restore_tiles(&work, &tiling, demand.margin, &from, &to);
    imaging_transfer_give(job->gpu, &work.transfer);
}
