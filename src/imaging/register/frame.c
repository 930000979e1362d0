/* Finds which samples of a picture count, and uploads it with their weights. */
#include "imaging/register/frame.h"

#include "imaging/gaps.h"
#include "math/integer.h"

#include "frame_blur.glsl.h"
#include "frame_sums.glsl.h"
#include "frame_weights.glsl.h"

#include <math.h>
#include <stdlib.h>

/* The states of a pixel. The first two are also its byte in a mask of gaps. */
enum { VALID, LEFT_OUT, DARK, BLACK, SURROUNDING };

static const float least_opacity = 0.05F;

/* Surroundings take this part of the border. In 8 bits they may have JPEG's ripples. */
static const double least_black_border = 0.05;
static const float ripple = 0.04F;

/* ---- Black surroundings ---------------------------------------------------------------------- */

/* The channel as it is read to find black. Taking off a pedestal moved black to a value that this
 * offset brings back to zero exactly, though not in a mix of channels. */
static imaging_channel with_true_black(const imaging_work *work, imaging_channel channel)
{
    channel.offset = (float)(work->units.offset[channel.index] / work->units.scale);
    channel.colours = channel.offset == 0 ? channel.colours : 0;
    return channel;
}

static bool border_is_black(const imaging_channel *channel, imaging_block part)
{
    const ptrdiff_t height = part.size.along[IMAGING_Y], width = part.size.along[IMAGING_X];
    double black = 0, all = 0;
    for (ptrdiff_t z = 0; z < part.size.along[IMAGING_Z]; z++)
        for (ptrdiff_t y = 0; y < height; y++)
            for (ptrdiff_t x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : width - 1) {
                float value;
                imaging_read_row(channel, imaging_plus(part.origin, (imaging_axes){{z, y, x}}), 1,
                                 &value);
                black += value == 0;
                all++;
            }
    return black >= least_black_border * all;
}

/* A fill of the dark pixels that are joined to a plane's border. */
typedef struct flood {
    imaging *gpu;
    unsigned char *states;
    size_t width;
    size_t *seeds, waiting, room;
    size_t dark, black; /* Filled so far. */
} flood;

static bool is_dark(unsigned char state)
{
    return state == DARK || state == BLACK;
}

/* Leaves a seed in each dark run from one pixel of a row up to another. */
static void sow(flood *fill, size_t first, size_t end)
{
    for (size_t at = first; at < end && imaging_ok(fill->gpu); at++) {
        if (!is_dark(fill->states[at]) || (at > first && is_dark(fill->states[at - 1])))
            continue;
        if (fill->waiting == fill->room) {
            const size_t room = 2 * fill->room + 1024;
            size_t *seeds = realloc(fill->seeds, room * sizeof *seeds);
            if (!seeds) {
                imaging_note(fill->gpu, TF_OUT_OF_MEMORY());
                return;
            }
            fill->seeds = seeds;
            fill->room = room;
        }
        fill->seeds[fill->waiting++] = at;
    }
}

/* The plane runs from pixel `top` up to `bottom`. */
static void flood_plane(flood *fill, size_t top, size_t bottom)
{
    unsigned char *states = fill->states;
    const size_t width = fill->width;
    sow(fill, top, top + width);
    sow(fill, bottom - width, bottom);
    for (size_t row = top; row < bottom; row += width) {
        sow(fill, row, row + 1);
        sow(fill, row + width - 1, row + width);
    }
    while (fill->waiting > 0) {
        size_t first = fill->seeds[--fill->waiting];
        if (!is_dark(states[first]))
            continue;
        const size_t row = first - first % width;
        while (first > row && is_dark(states[first - 1]))
            first--;
        size_t end = first;
        for (; end < row + width && is_dark(states[end]); end++) {
            fill->black += states[end] == BLACK;
            states[end] = SURROUNDING;
        }
        fill->dark += end - first;
        if (row > top)
            sow(fill, first - width, end - width);
        if (row + width < bottom)
            sow(fill, first + width, end + width);
    }
}

/* A dark part of the scene is not exactly black in most of its pixels. */
static bool find_surroundings(imaging *gpu, unsigned char *states, imaging_axes size)
{
    flood fill = {gpu, .width = (size_t)size.along[IMAGING_X]};
    fill.states = states;
    const size_t plane = fill.width * (size_t)size.along[IMAGING_Y];
    for (size_t top = 0; top < imaging_product(size); top += plane)
        flood_plane(&fill, top, top + plane);
    free(fill.seeds);
    return 2 * fill.black > fill.dark;
}

/* ---- Masks ----------------------------------------------------------------------------------- */

/* Each channel's picture is null if it has no say. */
typedef struct sorting {
    imaging_channel values, opacity, gaps;
    imaging_block part;
    unsigned char *states;
} sorting;

static void sort_piece(const sorting *job, imaging_axes place, size_t count, unsigned char *states)
{
    float piece[IMAGING_PIECE];
    if (job->values.picture) {
        const float tolerance = job->values.picture->sample == IMAGING_UINT8 ? ripple : 0;
        imaging_read_row(&job->values, place, count, piece);
        for (size_t i = 0; i < count; i++)
            states[i] = (unsigned char)(DARK * (fabsf(piece[i]) <= tolerance) +
                                        (BLACK - DARK) * (piece[i] == 0));
    }
    if (job->opacity.picture) {
        imaging_read_row(&job->opacity, place, count, piece);
        for (size_t i = 0; i < count; i++)
            states[i] = piece[i] < least_opacity ? LEFT_OUT : states[i];
    }
    if (job->gaps.picture) {
        imaging_read_row(&job->gaps, place, count, piece);
        for (size_t i = 0; i < count; i++)
            states[i] = piece[i] > 0 ? LEFT_OUT : states[i];
    }
}

static void sort_row(void *user, size_t row)
{
    const sorting *job = user;
    const size_t width = (size_t)job->part.size.along[IMAGING_X], end = (row + 1) * width;
    for (size_t at = row * width; at < end; at += IMAGING_PIECE)
        sort_piece(job, imaging_plus(job->part.origin, imaging_place_of(job->part.size, at)),
                   tf_min(end - at, IMAGING_PIECE), job->states + at);
}

/* A byte for each pixel, which is 1 if it is left out, or null if none is. The caller frees it. */
static unsigned char *make_mask(imaging *gpu, const imaging_work *work,
                                const imaging_channel *channel, imaging_block part,
                                imaging_frame *frame)
{
    const size_t count = imaging_product(part.size), colours = imaging_colours(&work->source);
    const bool alpha = colours < work->source.channels;
    if (!frame->surrounded && !alpha && !work->missing)
        return NULL;
    unsigned char *states = imaging_allocate(gpu, count, 1);
    if (!states)
        return NULL;
    imaging_picture gaps = *channel->picture;
    gaps.sample = IMAGING_UINT8;
    gaps.data = work->missing;
    sorting job = {with_true_black(work, *channel),
                   {alpha ? channel->picture : NULL, .index = colours},
                   *channel,
                   part,
                   states};
    job.values.picture = frame->surrounded ? channel->picture : NULL;
    job.gaps.picture = work->missing ? &gaps : NULL;
    const size_t width = (size_t)part.size.along[IMAGING_X];
    imaging_share(gpu, count / width, width, sort_row, &job);
    frame->surrounded = frame->surrounded && find_surroundings(gpu, states, part.size);

    size_t left_out = 0;
    const unsigned char also = frame->surrounded ? SURROUNDING : LEFT_OUT;
    if (frame->surrounded || alpha || work->missing)
        for (size_t i = 0; i < count; i++) {
            states[i] = (states[i] == LEFT_OUT) | (states[i] == also);
            left_out += states[i];
        }
    frame->count -= (double)left_out;
    if (left_out > 0)
        return states;
    free(states);
    return NULL;
}

static imaging_plane upload(imaging *gpu, float *values, imaging_axes size, bool volume)
{
    const imaging_picture picture = imaging_floats(size, values);
    return imaging_load_block(gpu, &(imaging_channel){.picture = &picture},
                              (imaging_block){.size = size}, volume);
}

static void load_masked(imaging *gpu, const imaging_channel *channel, const unsigned char *mask,
                        imaging_block part, bool volume, imaging_frame *frame)
{
    const size_t count = imaging_product(part.size);
    float *values = imaging_allocate(gpu, count, sizeof *values);
    if (!values)
        return;
    imaging_read_rows(gpu, channel, part, 0, count / (size_t)part.size.along[IMAGING_X], values);
    const imaging_picture picture = imaging_floats(part.size, values);
    imaging_note(gpu, imaging_fill_gaps(&picture, mask));
    frame->values = upload(gpu, values, part.size, volume);
    for (size_t i = 0; i < count; i++)
        values[i] = mask[i] ? 0 : 1;
    frame->valid = upload(gpu, values, part.size, volume);
    free(values);
}

/* ---- On the GPU ------------------------------------------------------------------------------ */

imaging_plane imaging_frame_blur(imaging *gpu, imaging_plane plane)
{
    imaging_plane blurred = {0};
    for (int axis = plane.layers ? IMAGING_Z : IMAGING_Y; axis < IMAGING_AXES; axis++) {
        imaging_axes step = {{0}};
        step.along[axis] = 1;
        imaging_replace(gpu, &blurred,
                        imaging_map_like(gpu, embedded_frame_blur_glsl, plane,
                                         UNIFORMS(U_PLANE("plane", blurred.name ? blurred : plane),
                                                  U_AXES("size", imaging_plane_axes(plane)),
                                                  U_AXES("direction", step))));
    }
    return blurred;
}

static double sum_of_products(imaging *gpu, imaging_plane a, imaging_plane b)
{
    double sums[4];
    imaging_total(gpu, embedded_frame_sums_glsl, a.size,
                  UNIFORMS(U_PLANE("a", a), U_PLANE("b", b),
                           U_INT("depth", imaging_plane_axes(a).along[IMAGING_Z])),
                  sums);
    return sums[0];
}

/* Scattered gaps are filled well enough, so a pixel loses weight only where fewer of its neighbours
 * are valid than is usual. */
static imaging_plane feather(imaging *gpu, const imaging_frame *frame)
{
    imaging_plane plane = imaging_frame_blur(gpu, frame->valid);
    const double usual = sum_of_products(gpu, plane, frame->valid) / fmax(frame->count, 1);
    imaging_replace(
        gpu, &plane,
        imaging_map_like(gpu, embedded_frame_weights_glsl, plane,
                         UNIFORMS(U_PLANE("density", plane), U_FLOAT("usual", fmax(usual, 1e-6)))));
    return plane;
}

imaging_frame imaging_frame_load(imaging *gpu, const imaging_work *work, int channel,
                                 imaging_block part, bool volume, bool mask_black)
{
    imaging_picture opaque = work->source;
    opaque.alpha = false;
    const size_t colours = imaging_colours(&work->source);
    const imaging_channel from = {.picture = &opaque,
                                  .index = channel > 0 && colours > 1 ? (size_t)channel : 0,
                                  .colours = channel < 0 && colours > 1 ? colours : 0};
    const imaging_channel black = with_true_black(work, from);
    imaging_frame frame = {.size = part.size,
                           .count = (double)imaging_product(part.size),
                           .surrounded = mask_black && border_is_black(&black, part)};
    unsigned char *mask = make_mask(gpu, work, &from, part, &frame);
    if (mask)
        load_masked(gpu, &from, mask, part, volume, &frame);
    else
        frame.values = imaging_load_block(gpu, &from, part, volume);
    free(mask);
    if (frame.valid.name)
        frame.weights = feather(gpu, &frame);
    const double energy = sum_of_products(gpu, frame.values, frame.values);
    frame.scale = energy > 0 ? 1 / sqrt(energy * (double)imaging_product(part.size)) : 1;
    return frame;
}
