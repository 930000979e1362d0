/* Runs a method over a picture's channels, and gives it tiles, spectra and convolutions. */
#include "imaging/restore/job.h"

#include "api/epilogue.h"
#include "base/system.h"
#include "gl/storage.h"
#include "imaging/channels.h"
#include "imaging/restore/range.h"

#include "kernel.glsl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Richardson-Lucy on a pedestal this many times the picture's range differs from that on any higher
 * one by about as much as single precision then rounds: under a thousandth of the range. */
static const double highest_pedestal = 1024;

/* ---- Channels -------------------------------------------------------------------------------- */

static void copy_source_row(void *user, size_t row)
{
    const imaging_job *job = user;
    const imaging_picture *source = &job->source;
    const size_t bytes = source->width * source->channels * imaging_sample_bytes(source->sample);
    memcpy((char *)job->source_copy + row * bytes, (const char *)source->data + row * bytes, bytes);
}

/* Channels of the result that lie exactly on the source's overwrite only what is done with. */
void imaging_protect_source(imaging_job *job, bool tiled)
{
    const imaging_picture *source = &job->source, *result = &job->work->result;
    const bool aligned = source->data == result->data && source->sample == result->sample &&
                         source->width == result->width && source->height == result->height;
    if (!imaging_overlap(source, result) || (!tiled && (aligned || source->channels == 1)))
        return;
    job->source_copy = imaging_allocate(job->gpu, imaging_picture_bytes(source), 1);
    if (!job->source_copy)
        return;
    imaging_share(job->gpu, source->height * imaging_depth(source),
                  source->width * source->channels, copy_source_row, job);
    job->source.data = job->source_copy;
}

static void prepare_taps(imaging_job *job, size_t channel)
{
    if (!job->kernel || !imaging_ok(job->gpu))
        return;
    channel = imaging_kernel_channel(job->kernel, imaging_colours(&job->source), channel);
    if (job->taps.weights && channel == IMAGING_MEAN_COLOUR)
        return;
    free(job->taps.weights);
    imaging_transfer_give(job->gpu, &job->transfer);
    imaging_note(job->gpu,
                 imaging_taps_create(&job->taps, job->kernel, channel, &job->taps_options));
}

static double kernel_scale(const imaging_job *job)
{
    return job->kernel && !job->taps_options.normalise ? job->taps_options.scale : 1;
}

static imaging_channel source_channel(const imaging_job *job, size_t index)
{
    return (imaging_channel){.picture = &job->source, .index = index, .edge = job->edge};
}

/* Opacity is filtered too if an even area stays as it is. */
static void find_opacity(imaging_job *job, const imaging_picture *opacity)
{
    const imaging_channel from = source_channel(job, imaging_colours(&job->source));
    const imaging_channel to = {.picture = opacity};
    prepare_taps(job, from.index);
    if (!imaging_ok(job->gpu))
        return;
    if (!job->kernel || fabs(job->taps.sum * kernel_scale(job) - 1) < 1e-3)
        job->method(job, from, to);
    else
        imaging_copy_block(job->gpu, &from, (imaging_axes){{0}}, &to,
                           (imaging_block){.size = imaging_axes_of(opacity)});
    job->channels_done++;
}

/* Returns what the method must add to a channel's working values for zero to mean no light. What is
 * left of the channel's offset goes round the method. */
static float restore_zero(const imaging_job *job, imaging_channel from, imaging_units *units)
{
    const double above = units->offset[from.index] - job->background;
    const double height = above / units->scale;
    double restored = height;
    if (job->lowers_pedestal && units->offset[from.index] != 0)
        restored = fmin(fmax(height, 0), highest_pedestal * imaging_range_of(job->gpu, &from).peak);
    units->offset[from.index] = restored == height ? 0 : above - restored * units->scale;
    return (float)restored;
}

static void run_colour(imaging_job *job, size_t index, const float *opacity, imaging_units *units)
{
    imaging_channel from = source_channel(job, index);
    prepare_taps(job, index);
    if (!imaging_ok(job->gpu))
        return;
    if (job->background != 0 || job->lowers_pedestal)
        from.offset = restore_zero(job, from, units);
    job->method(
        job, from,
        (imaging_channel){.picture = &job->work->result, .index = index, .opacity = opacity});
    if (job->kernel)
        units->offset[index] *= job->taps.sum * kernel_scale(job);
    job->channels_done++;
}

static void run_channels(imaging_job *job)
{
    const imaging_picture *result = &job->work->result;
    const size_t colours = imaging_colours(&job->source);
    imaging_units units = job->work->units;
    imaging_picture opacity = imaging_floats(imaging_axes_of(result), NULL);
    if (colours < result->channels) {
        opacity.data = imaging_allocate(job->gpu, imaging_pixels(result), sizeof(float));
        find_opacity(job, &opacity);
    }
    for (size_t index = 0; index < colours; index++)
        run_colour(job, index, opacity.data, &units);
    if (opacity.data && imaging_ok(job->gpu))
        imaging_copy_block(job->gpu, &(imaging_channel){.picture = &opacity}, (imaging_axes){{0}},
                           &(imaging_channel){.picture = result, .index = colours},
                           (imaging_block){.size = imaging_axes_of(result)});
    free(opacity.data);
    units.scale *= kernel_scale(job);
    if (imaging_ok(job->gpu))
        job->work->units = units;
}

texfft_status imaging_run_job(imaging_job *job, imaging_work *work)
{
    job->work = work;
    job->source = work->source;
    texfft_status status;
    do {
        imaging_begin(job->gpu);
        job->channels_done = 0;
        imaging_protect_source(job, false);
        run_channels(job);
        imaging_transfer_give(job->gpu, &job->transfer);
        status = imaging_end(job->gpu);
    } while (!job->written && imaging_use_less_memory(job->gpu, status));
    free(job->taps.weights);
    free(job->source_copy);
    return status;
}

texfft_status imaging_run_kernel_job(imaging_job *job, const imaging_picture *source,
                                     const imaging_picture *result, imaging_needs needs)
{
    const imaging_axes size = imaging_axes_of(source);
    TF_TRY(imaging_kernel_scale(job->kernel, &job->taps_options.scale));
    job->volume = imaging_kernel_is_volume(job->kernel);
    if (imaging_product(size) == 0)
        return TF_INVALID("the picture is empty");
    if (job->volume && size.along[IMAGING_Z] == 1)
        return TF_INVALID("the kernel has three dimensions, but the picture has one plane");
    if (result->width != source->width || result->height != source->height ||
        imaging_depth(result) != imaging_depth(source) || result->channels != source->channels)
        return TF_INVALID("the result must have the source's size and channels");
    if (job->edge == IMAGING_EDGE_WRAP)
        job->taps_options.period = size;
    needs.rescales = kernel_scale(job) != 1;
    imaging_work work;
    TF_TRY(imaging_normalise(&work, source, result, needs));
    job->source_units = work.units;
    return imaging_denormalise(&work, imaging_run_job(job, &work));
}

void imaging_job_report(const imaging_job *job, double done)
{
    imaging_report(job->gpu, ((double)job->channels_done + done) / (double)job->source.channels);
}

/* ---- Tiles ----------------------------------------------------------------------------------- */

imaging_demand imaging_job_demand(const imaging_job *job, size_t planes, size_t plans)
{
    const imaging_axes reach = imaging_minus(job->taps.size, (imaging_axes){{1, 1, 1}});
    return (imaging_demand){.length = imaging_axes_of(&job->source),
                            .margin = reach,
                            .overlap = reach,
                            .periodic = job->edge == IMAGING_EDGE_WRAP,
                            .volume = job->volume,
                            .cost = imaging_sample_cost(job->gpu, planes, plans)};
}

bool imaging_job_tiles(imaging_job *job, const imaging_demand *demand, imaging_tiling *tiling)
{
    imaging *gpu = job->gpu;
    if (!imaging_ok(gpu))
        return false;
    if (!imaging_plan_tiles(gpu, demand, tiling))
        return imaging_note(
            gpu, TF_UNSUPPORTED("the kernel is too large: tiles of this picture must overlap by "
                                "%tdx%tdx%td pixels, but may take %zu MiB and have sides of %zu",
                                demand->overlap.along[IMAGING_X], demand->overlap.along[IMAGING_Y],
                                demand->overlap.along[IMAGING_Z], imaging_memory(gpu) >> 20,
                                gpu->device->info.limits.texture_side));
    imaging_size subject = imaging_face(tiling->size);
    subject.height *= (int)tiling->size.along[IMAGING_Z];
    imaging_set_subject(gpu, subject);
    imaging_protect_source(job, imaging_tile_count(tiling) > 1);
    return imaging_ok(gpu);
}

imaging_margins imaging_job_margins(const imaging_job *job, const imaging_tiling *tiling)
{
    imaging_margins margins = {0};
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (!imaging_is_periodic(job, tiling, axis)) {
            margins.before.along[axis] = job->taps.lead.along[axis];
            margins.both.along[axis] = job->taps.size.along[axis] - 1;
        }
    return margins;
}

typedef struct end_search {
    const imaging_picture *counts;
    tf_atomic found;
} end_search;

static void search_row(void *user, size_t row)
{
    end_search *search = user;
    const size_t width = search->counts->width;
    uint16_t touches = 0; /* A loop with no exit is vectorised. */
    if (search->counts->sample == IMAGING_UINT8) {
        const uint8_t *bytes = (const uint8_t *)search->counts->data + row * width;
        touches = memchr(bytes, 0, width) || memchr(bytes, UINT8_MAX, width);
    } else {
        const uint16_t *words = (const uint16_t *)search->counts->data + row * width;
        for (size_t i = 0; i < width; i++)
            touches |= (uint16_t)(words[i] - 1) >= UINT16_MAX - 1;
    }
    if (touches)
        tf_atomic_set(&search->found, 1);
}

/* Whether a count at either end of its type may have been clipped. */
static bool touches_an_end(imaging *gpu, const imaging_picture *counts)
{
    end_search search = {counts, {0}};
    imaging_share(gpu, counts->height * imaging_depth(counts), counts->width, search_row, &search);
    return tf_atomic_get(&search.found);
}

/* A whole result is tried as counts first, where the caller allows it. It stays on the GPU, so
 * nothing is lost if they do not hold it. */
static bool store_rounded(imaging_job *job, imaging_plane plane, imaging_axes origin,
                          imaging_channel to, imaging_block block)
{
    imaging_work *work = job->work;
    imaging_picture counts = work->result;
    if (!work->target.rounded || job->source.sample >= IMAGING_FLOAT32 || counts.channels > 1 ||
        !job->kernel || kernel_scale(job) != 1 || job->background != 0 ||
        imaging_product(
            imaging_intersect(block, (imaging_block){.size = imaging_axes_of(&counts)}).size) <
            imaging_pixels(&counts))
        return false;
    counts.sample = job->source.sample;
    to.picture = &counts;
    imaging_store_block(job->gpu, plane, origin, &to, block);
    if (!imaging_ok(job->gpu) || touches_an_end(job->gpu, &counts))
        return false;
    work->result.sample = work->target.sample = counts.sample;
    return *work->target.rounded = true;
}

void imaging_job_store(imaging_job *job, imaging_plane plane, imaging_axes origin,
                       const imaging_channel *to, imaging_block block)
{
    const bool final = to->picture == &job->work->result;
    job->written |= imaging_ok(job->gpu) && final;
    if (!final || !store_rounded(job, plane, origin, *to, block))
        imaging_store_block(job->gpu, plane, origin, to, block);
}

/* ---- Convolutions ---------------------------------------------------------------------------- */

static GLuint transform_to_buffer(imaging *gpu, imaging_plane real)
{
    imaging_transform transform =
        imaging_block_transform(TEXFFT_REAL_TO_COMPLEX, imaging_plane_axes(real), real.layers);
    transform.buffered = true;
    texfft_plan *plan = imaging_plan(gpu, transform);
    GLuint buffer = 0;
    if (plan &&
        imaging_note(gpu, tf_buffer_create(gpu->device, texfft_plan_describe(plan)->output_bytes,
                                           NULL, &buffer)))
        imaging_note(gpu, texfft_execute(plan, texfft_texture(real.name), texfft_buffer(buffer)));
    imaging_give(gpu, real);
    return buffer;
}

imaging_transfer imaging_transfer_create(imaging_job *job, imaging_axes size, imaging_axes first,
                                         bool support, bool allow_buffer)
{
    imaging *gpu = job->gpu;
    const size_t count = imaging_product(job->taps.size);
    float *floats = imaging_allocate(gpu, count, sizeof *floats);
    for (size_t i = 0; floats && i < count; i++)
        floats[i] = (float)job->taps.weights[i];
    const imaging_picture weights = imaging_floats(job->taps.size, floats);
    const imaging_plane taps =
        imaging_load_block(gpu, &(imaging_channel){.picture = &weights},
                           (imaging_block){.size = job->taps.size}, job->volume);
    free(floats);
    const imaging_plane laid = imaging_take_block(gpu, TEXFFT_R32F, size, job->volume);
    imaging_merge(gpu, embedded_kernel_glsl, laid, IMAGING_ALL_CHANNELS,
                  UNIFORMS(U_PLANE("taps", taps), U_AXES("count", job->taps.size),
                           U_AXES("size", size), U_AXES("first", first),
                           U_INT("support", support)));
    imaging_give(gpu, taps);
    return allow_buffer && gpu->desc.engine == TEXFFT_ENGINE_COMPUTE
               ? (imaging_transfer){.buffer = transform_to_buffer(gpu, laid)}
               : (imaging_transfer){.plane = imaging_forward_block(gpu, laid)};
}

void imaging_transfer_give(imaging *gpu, imaging_transfer *transfer)
{
    imaging_give(gpu, transfer->plane);
    gpu->device->gl.DeleteBuffers(1, &transfer->buffer);
    *transfer = (imaging_transfer){0};
}

imaging_convolver imaging_convolver_for(const imaging_job *job, imaging_axes size,
                                        imaging_axes input, imaging_axes output, unsigned flags,
                                        const tf_epilogue *store)
{
    imaging_convolver made = {imaging_block_transform(TEXFFT_REAL_CONVOLUTION, size, job->volume),
                              output};
    made.transform.flags = flags;
    made.transform.store = store;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        made.transform.input[axis] = (int)input.along[axis];
        made.transform.output[axis] = (int)output.along[axis];
    }
    return made;
}

imaging_plane imaging_convolve_block(imaging *gpu, const imaging_convolver *convolver,
                                     imaging_plane input, imaging_transfer transfer,
                                     const tf_epilogue_data *store)
{
    const imaging_plane result =
        imaging_take_block(gpu, TEXFFT_R32F, convolver->output, input.layers);
    imaging_transform transform = convolver->transform;
    transform.buffered = transfer.buffer != 0;
    texfft_plan *plan = imaging_plan(gpu, transform);
    if (!plan)
        return result;
    const texfft_data from = texfft_texture(input.name), to = texfft_texture(result.name);
    const texfft_data kernel =
        transfer.buffer ? texfft_buffer(transfer.buffer) : texfft_texture(transfer.plane.name);
    imaging_note(gpu, store ? tf_execute_with_epilogue(plan, from, kernel, to, *store)
                            : texfft_convolve(plan, from, kernel, to));
    return result;
}
