/* Richardson-Lucy. Each iteration blurs the estimate, divides the picture by that, blurs the ratio
 * backwards and multiplies the estimate by it. The division and the product happen as the two
 * convolutions store their results, so an iteration is those two and nothing else.
 *
 * Light from beyond the border falls into the picture. So the scene is estimated in a margin too,
 * and compared with the picture only where there is one (Bertero and Boccacci's method). A missing
 * sample is treated as the outside is. */
#include "gl/transfer.h"
#include "imaging/restore/job.h"
#include "imaging/restore/range.h"

#include "lucy_bright.glsl.h"
#include "lucy_freeze.glsl.h"
#include "lucy_observed.glsl.h"
#include "lucy_part.glsl.h"
#include "lucy_start.glsl.h"
#include "lucy_store.glsl.h"

#include <math.h>
#include <stdlib.h>

enum { SEEN, FAINT, BRIGHT, IS_BRIGHT }; /* As in lucy_part.glsl. */
enum { PLAIN, RATIO, UPDATE };           /* As in lucy_store.glsl. */

/* The transforms' rounding error, as a part of the largest value that goes through them. */
static const double rounding = 1e-6;

/* A peak so far above the typical value would drown that in its rounding error. */
static const double widest_range = 1e5;

/* A pixel with less of its light in the picture is corrected more slowly. */
static const double least_coverage = 1e-3;

/* On a pedestal the margin would mostly fit noise, and draw light out of the picture. So there a
 * pixel is slowed as soon as it has less than this part of the best coverage. */
static const double noisy_coverage = 0.6;

/* More overlap than this between tiles costs more than taking the estimate back to the host. */
static const double most_waste = 2.5;

/* Where the predicted samples take more than this part of a transform, skipping the rest saves less
 * than it costs. Without, every step has the same shape, and so shares textures and programs. */
static const double most_predicted = 0.93;

/* By whether they read their second operand. */
static const tf_epilogue stores[] = {{embedded_lucy_store_glsl, 1}, {embedded_lucy_store_glsl, 2}};

typedef struct lucy {
    imaging_job *job;
    imaging *gpu;
    imaging_channel picture; /* With its pedestal. */
    imaging_picture gaps;    /* Its data is null if nothing is missing. */
    double noise, cap;       /* Values above the cap, unless it is zero, are blurred apart. */
    double slowing;          /* The coverage below which an iteration corrects more slowly. */
    bool weighted;           /* Some of the scene's light is not seen. */

    imaging_tiling tiling;
    imaging_block scene; /* The picture, and its margin along the axes that are cut. */
    imaging_axes halo;   /* Before each core. */
    imaging_axes extent; /* Of a tile's estimate. */
    imaging_margins margins;
    imaging_block blurred; /* The part of the estimate that its blur is computed for. */
    imaging_convolver blur, backwards;
    imaging_transfer transfer, support;

    int iterations, in_a_round;
    double steps_done;
    GLsync fences[2];
} lucy;

typedef struct tile {
    imaging_plane observed; /* Negative where nothing was. */
    imaging_plane coverage; /* The part of each pixel's light that is seen. Negative to keep it. */
    imaging_plane estimate;
} tile;

/* ---- Bright and faint apart --------------------------------------------------------------------
 * A transform spreads the rounding error of its largest value over everything. So the samples above
 * a cap are blurred by themselves, and count only within the kernel's reach of them. */

static imaging_plane part_of(const lucy *run, imaging_plane plane, int part)
{
    return imaging_map_like(run->gpu, embedded_lucy_part_glsl, plane,
                            UNIFORMS(U_PLANE("plane", plane), U_INT("part", part),
                                     U_FLOAT("cap", run->cap > 0 ? run->cap : 3e38)));
}

/* A part of a plane, convolved with no division or product. `like` has the result's shape. */
static imaging_plane convolve_part(const lucy *run, const imaging_convolver *convolver,
                                   imaging_plane plane, int part, imaging_plane like)
{
    const tf_epilogue_data plain = {{like.name, like.name}, {0, PLAIN}};
    const imaging_plane input = part_of(run, plane, part);
    const imaging_plane result = imaging_convolve_block(
        run->gpu, convolver, input, part == IS_BRIGHT ? run->support : run->transfer, &plain);
    imaging_give(run->gpu, input);
    return result;
}

/* "None" without a cap. */
static imaging_plane bright_light(const lucy *run, const imaging_convolver *convolver,
                                  imaging_plane plane, imaging_plane like)
{
    if (run->cap == 0)
        return (imaging_plane){0};
    const imaging_plane light = convolve_part(run, convolver, plane, BRIGHT, like);
    const imaging_plane reach = convolve_part(run, convolver, plane, IS_BRIGHT, like);
    const imaging_plane result =
        imaging_map_like(run->gpu, embedded_lucy_bright_glsl, light,
                         UNIFORMS(U_PLANE("light", light), U_PLANE("reach", reach)));
    imaging_give(run->gpu, light);
    imaging_give(run->gpu, reach);
    return result;
}

/* ---- One tile -------------------------------------------------------------------------------- */

/* The estimate is the picture, extended by its edge mode. */
static tile load_tile(const lucy *run, imaging_block block)
{
    imaging *gpu = run->gpu;
    const imaging_job *job = run->job;
    const imaging_block inside = {imaging_minus((imaging_axes){{0}}, block.origin),
                                  imaging_axes_of(&job->source)};
    const imaging_block predicted = {run->margins.before,
                                     imaging_minus(block.size, run->margins.both)};
    const imaging_block seen =
        job->edge == IMAGING_EDGE_WRAP ? predicted : imaging_intersect(predicted, inside);
    const imaging_channel gaps = {
        .picture = &run->gaps, .index = run->picture.index, .edge = job->edge};
    tile made = {.estimate = imaging_load_block(gpu, &run->picture, block, job->volume),
                 .observed = imaging_take_block(gpu, TEXFFT_R32F, run->blur.output, job->volume)};
    const imaging_plane missing =
        run->gaps.data ? imaging_load_block(gpu, &gaps, block, job->volume) : (imaging_plane){0};
    imaging_merge(gpu, embedded_lucy_observed_glsl, made.observed, IMAGING_ALL_CHANNELS,
                  UNIFORMS(U_PLANE("picture", made.estimate), U_PLANE("missing", missing),
                           U_OPTION("MISSING", missing.name), U_AXES("lead", run->blurred.origin),
                           U_AXES("origin", seen.origin), U_AXES("size", seen.size)));
    imaging_give(gpu, missing);
    if (run->weighted)
        made.coverage = convolve_part(run, &run->backwards, made.observed, SEEN, made.estimate);
    if (job->edge == IMAGING_EDGE_ZERO)
        imaging_replace(gpu, &made.coverage,
                        imaging_map_like(gpu, embedded_lucy_freeze_glsl, made.coverage,
                                         UNIFORMS(U_PLANE("coverage", made.coverage),
                                                  U_AXES("origin", inside.origin),
                                                  U_AXES("size", inside.size))));
    return made;
}

/* From an even grey, the first iteration is one convolution. */
static void start(const lucy *run, tile *at)
{
    imaging *gpu = run->gpu;
    const imaging_plane bright = bright_light(run, &run->backwards, at->observed, at->estimate);
    const imaging_plane faint =
        convolve_part(run, &run->backwards, at->observed, FAINT, at->estimate);
    imaging_replace(
        gpu, &at->estimate,
        imaging_map_like(gpu, embedded_lucy_start_glsl, faint,
                         UNIFORMS(U_PLANE("faint", faint), U_PLANE("guess", at->estimate),
                                  U_PLANE("bright", bright), U_OPTION("BRIGHT", bright.name),
                                  U_PLANE("coverage", at->coverage),
                                  U_OPTION("COVERAGE", at->coverage.name),
                                  U_FLOAT("least_coverage", least_coverage))));
    imaging_give(gpu, bright);
    imaging_give(gpu, faint);
}

static void iterate(const lucy *run, tile *at)
{
    imaging *gpu = run->gpu;
    const imaging_plane bright = bright_light(run, &run->blur, at->estimate, at->observed);
    const imaging_plane faint =
        bright.name ? part_of(run, at->estimate, FAINT) : (imaging_plane){0};
    const tf_epilogue_data divide = {
        {at->observed.name, bright.name ? bright.name : at->observed.name},
        {(float)run->noise, RATIO, bright.name ? 1.0F : 0}};
    const imaging_plane ratio = imaging_convolve_block(
        gpu, &run->blur, faint.name ? faint : at->estimate, run->transfer, &divide);
    imaging_give(gpu, bright);
    imaging_give(gpu, faint);
    const tf_epilogue_data multiply = {
        {at->estimate.name, run->weighted ? at->coverage.name : at->estimate.name},
        {run->weighted ? (float)run->slowing : 1, UPDATE, run->weighted ? 1.0F : 0}};
    imaging_replace(gpu, &at->estimate,
                    imaging_convolve_block(gpu, &run->backwards, ratio, run->transfer, &multiply));
    imaging_give(gpu, ratio);
}

/* Short batches of work keep a driver's watchdog content. Progress waits for the iteration before
 * the last, so that it is true and yet the GPU never idles. */
static void finish_step(lucy *run, int iteration)
{
    imaging *gpu = run->gpu;
    gpu->device->gl.Flush();
    run->steps_done++;
    if (!gpu->progress || !imaging_ok(gpu) ||
        !imaging_note(gpu, tf_fence_place(gpu->device, &run->fences[iteration % 2])) ||
        !imaging_note(gpu, tf_fence_pass(gpu->device, &run->fences[(iteration + 1) % 2], true)))
        return;
    imaging_job_report(run->job, run->steps_done / run->iterations /
                                     (double)imaging_tile_count(&run->tiling));
}

/* ---- Tiles -------------------------------------------------------------------------------------
 * An iteration carries a pixel's influence no further than the kernel's size. So tiles that overlap
 * by that for each iteration give what one piece would. When that is too much, the iterations go in
 * rounds, and the whole estimate waits on the host between them. */

static imaging_demand demand_for(const lucy *run, int in_a_round)
{
    imaging_demand demand = imaging_job_demand(run->job, run->cap > 0 ? 12 : 9, 3);
    const bool rounds = in_a_round < run->iterations;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        demand.overlap.along[axis] *= 2 * (ptrdiff_t)in_a_round;
        if (rounds && !demand.periodic) {
            demand.length.along[axis] += demand.margin.along[axis];
            demand.margin.along[axis] = 0;
        }
    }
    return demand;
}

/* The work on these tiles, over that in one piece. */
static double waste_of(const imaging_tiling *tiling)
{
    double waste = 1;
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (imaging_is_cut(tiling, axis))
            waste *= (double)tiling->size.along[axis] / (double)tiling->core.along[axis];
    return waste;
}

static bool choose_tiles(lucy *run)
{
    imaging_demand demand;
    for (run->in_a_round = run->iterations;; run->in_a_round = (run->in_a_round + 1) / 2) {
        demand = demand_for(run, run->in_a_round);
        if (run->in_a_round == 1)
            break;
        if (!imaging_plan_tiles(run->gpu, &demand, &run->tiling))
            continue;
        const double bytes = (double)imaging_product(run->tiling.size) * (double)demand.cost;
        if (bytes <= (double)imaging_memory(run->gpu) && waste_of(&run->tiling) <= most_waste)
            break;
    }
    if (!imaging_job_tiles(run->job, &demand, &run->tiling))
        return false;
    if (imaging_tile_count(&run->tiling) == 1)
        run->in_a_round = run->iterations;
    run->margins = imaging_job_margins(run->job, &run->tiling);
    run->scene = (imaging_block){.size = demand.length};
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        const bool cut = imaging_is_cut(&run->tiling, axis);
        const bool covered = demand.margin.along[axis] == 0 && !demand.periodic;
        const ptrdiff_t before = run->margins.before.along[axis];
        run->scene.origin.along[axis] = covered ? -before : 0;
        run->halo.along[axis] = cut ? demand.overlap.along[axis] / 2 : covered ? 0 : before;
        run->extent.along[axis] =
            run->tiling.core.along[axis] + (cut       ? demand.overlap.along[axis]
                                            : covered ? 0
                                                      : run->margins.both.along[axis]);
    }
    run->blurred =
        (imaging_block){run->margins.before, imaging_minus(run->extent, run->margins.both)};
    if ((double)imaging_product(run->blurred.size) >
        most_predicted * (double)imaging_product(run->tiling.size)) {
        run->extent = run->tiling.size;
        run->blurred = (imaging_block){.size = run->extent};
    }
    return true;
}

/* `earlier` holds the scene after `first` iterations, unless that is none. `to` is filled with the
 * part of it that begins at `origin`. */
static void run_round(lucy *run, int first, const imaging_channel *earlier,
                      const imaging_channel *to, imaging_axes origin)
{
    imaging *gpu = run->gpu;
    const int left = run->iterations - first;
    const int end = first + (left < run->in_a_round ? left : run->in_a_round);
    for (size_t i = 0; i < imaging_tile_count(&run->tiling) && imaging_ok(gpu); i++) {
        const imaging_block core = imaging_tile_core(&run->tiling, i);
        const imaging_block block = {imaging_minus(core.origin, run->halo), run->extent};
        tile at = load_tile(
            run, (imaging_block){imaging_plus(block.origin, run->scene.origin), block.size});
        if (first > 0)
            imaging_replace(gpu, &at.estimate,
                            imaging_load_block(gpu, earlier, block, run->job->volume));
        for (int iteration = first; iteration < end && imaging_ok(gpu); iteration++) {
            (iteration == 0 ? start : iterate)(run, &at);
            finish_step(run, iteration);
        }
        imaging_job_store(run->job, at.estimate, run->halo, to,
                          (imaging_block){imaging_minus(core.origin, origin), core.size});
        imaging_give(gpu, at.observed);
        imaging_give(gpu, at.coverage);
        imaging_give(gpu, at.estimate);
    }
}

static void run_rounds(lucy *run, const imaging_channel *to)
{
    imaging_picture scenes[] = {imaging_floats(run->scene.size, NULL),
                                imaging_floats(run->scene.size, NULL)};
    const imaging_edge edge =
        run->job->edge == IMAGING_EDGE_WRAP ? IMAGING_EDGE_WRAP : IMAGING_EDGE_ZERO;
    for (int first = 0, round = 0; first < run->iterations && imaging_ok(run->gpu);
         first += run->in_a_round, round++) {
        imaging_picture *later = &scenes[round % 2];
        const imaging_channel earlier = {.picture = &scenes[(round + 1) % 2], .edge = edge};
        if (run->iterations - first <= run->in_a_round) {
            run_round(run, first, &earlier, to,
                      imaging_minus((imaging_axes){{0}}, run->scene.origin));
            break;
        }
        if (!later->data)
            later->data = imaging_allocate(run->gpu, imaging_pixels(later), sizeof(float));
        run_round(run, first, &earlier, &(imaging_channel){.picture = later}, (imaging_axes){{0}});
    }
    free(scenes[0].data);
    free(scenes[1].data);
}

/* ---- One channel ----------------------------------------------------------------------------- */

/* Whether the taps, with the one at `first` on the origin, are the same backwards. */
static bool is_even(const imaging_taps *taps, imaging_axes first)
{
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (taps->size.along[axis] != 2 * first.along[axis] + 1)
            return false;
    const size_t count = imaging_product(taps->size);
    for (size_t i = 0; i < count / 2; i++)
        if ((float)taps->weights[i] != (float)taps->weights[count - 1 - i])
            return false;
    return true;
}

/* An even kernel blurs the same both ways, so one plan may do for the two. */
static void prepare(lucy *run)
{
    imaging_job *job = run->job;
    const imaging_axes size = run->tiling.size, blurred = run->blurred.size;
    const imaging_axes first = imaging_minus(job->taps.lead, run->blurred.origin);
    const tf_epilogue *store = &stores[run->weighted || run->cap > 0];
    run->transfer = imaging_transfer_create(job, size, first, false, true);
    if (run->cap > 0)
        run->support = imaging_transfer_create(job, size, first, true, true);
    run->blur =
        imaging_convolver_for(job, size, run->extent, blurred,
                              is_even(&job->taps, first) ? 0 : TEXFFT_PLAN_CORRELATE, store);
    run->backwards = imaging_convolver_for(job, size, blurred, run->extent, 0, store);
}

static double slowing_for(const imaging_job *job, imaging_range range)
{
    double coverage = range.pedestal > 0 ? noisy_coverage * range.pedestal / range.typical : 0;
    const imaging_axes size = imaging_axes_of(&job->source);
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        coverage *= fmin((double)size.along[axis] / (double)job->taps.size.along[axis], 1);
    return fmax(coverage, least_coverage);
}

/* The method needs counts that are not negative. Sky-subtracted data is lifted onto a pedestal,
 * which comes off again at the end, since cutting off its noise would add light. */
void imaging_lucy_channel(imaging_job *job, imaging_channel from, imaging_channel to)
{
    const imaging_deconvolution *how = job->settings;
    const imaging_range range = imaging_range_of(job->gpu, &from);
    from.outside = to.offset = (float)range.pedestal;
    from.offset += to.offset;
    lucy run = {.job = job,
                .gpu = job->gpu,
                .picture = from,
                .gaps = job->source,
                .slowing = slowing_for(job, range),
                .weighted = job->edge != IMAGING_EDGE_WRAP || job->work->missing,
                .iterations = how->iterations};
    run.gaps.sample = IMAGING_UINT8;
    run.gaps.alpha = false;
    run.gaps.data = job->work->missing;
    if (range.peak > widest_range * range.typical)
        run.cap = sqrt(range.peak * range.typical);
    run.noise = fmax(rounding * (run.cap > 0 ? run.cap : range.peak), 1e-36);
    if (choose_tiles(&run)) {
        prepare(&run);
        run_rounds(&run, &to);
    }
    imaging_transfer_give(job->gpu, &run.transfer);
    imaging_transfer_give(job->gpu, &run.support);
    tf_fence_clear(&job->gpu->device->gl, &run.fences[0]);
    tf_fence_clear(&job->gpu->device->gl, &run.fences[1]);
}
