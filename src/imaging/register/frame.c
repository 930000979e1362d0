/* Finds which samples of a picture count, and uploads it with their weights. */
#include "imaging/register/frame.h"

#include "imaging/gaps.h"
#include "math/integer.h"

#include "frame_blur.glsl.h"
#include "frame_sums.glsl.h"
#include "frame_weights.glsl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALID, LEFT_OUT, DARK, SURROUNDING }; /* The states of a pixel. */

static const float least_opacity = 0.05F;

/* Surroundings take this part of the border. In 8 bits they may have JPEG's ripples. */
static const double least_black_border = 0.05;
static const float ripple = 0.04F;

/* ---- Black surroundings ---------------------------------------------------------------------- */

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

/* Marks the dark pixels of a row that are on the border or beside a marked one, in one direction.
 * Returns whether there were any. Most stretches have no dark pixel, and are skipped. */
static bool sweep_row(unsigned char *row, size_t width, bool outermost, bool backwards)
{
    enum { STRETCH = 64 };
    bool changed = false;
    for (size_t done = 0; done < width; done += STRETCH) {
        const size_t count = tf_min(STRETCH, width - done);
        if (!memchr(row + (backwards ? width - done - count : done), DARK, count))
            continue;
        for (size_t step = done; step < done + count; step++) {
            const size_t x = backwards ? width - 1 - step : step;
            unsigned char *at = row + x;
            if (*at == DARK && (outermost || x == 0 || x == width - 1 || at[-1] == SURROUNDING ||
                                at[1] == SURROUNDING || *(at - width) == SURROUNDING ||
                                at[width] == SURROUNDING)) {
                *at = SURROUNDING;
                changed = true;
            }
        }
    }
    return changed;
}

/* Marks the dark pixels of one plane that are joined to its border. Each sweep carries the mark
 * round one more bend. */
static void flood(unsigned char *states, size_t height, size_t width)
{
    enum { MOST_SWEEPS = 16 };
    bool changed = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
        changed = sweep == 0;
        for (size_t step = 0; step < height; step++) {
            const size_t y = sweep % 2 ? height - 1 - step : step;
            changed |= sweep_row(states + y * width, width, y == 0 || y == height - 1, sweep % 2);
        }
    }
}

/* A dark part of the scene is not exactly black in most of its pixels. The loops have no branches,
 * so that they are vectorised. */
static bool mask_surroundings(unsigned char *states, const float *values, imaging_axes size,
                              float tolerance)
{
    const size_t count = imaging_product(size);
    const size_t height = (size_t)size.along[IMAGING_Y], width = (size_t)size.along[IMAGING_X];
    for (size_t i = 0; i < count; i++)
        states[i] = ((states[i] == VALID) & (fabsf(values[i]) <= tolerance)) ? DARK : states[i];
    for (size_t first = 0; first < count; first += height * width)
        flood(states + first, height, width);
    size_t dark = 0, black = 0;
    for (size_t i = 0; i < count; i++) {
        dark += states[i] == SURROUNDING;
        black += (states[i] == SURROUNDING) & (values[i] == 0);
    }
    const bool found = 2 * black > dark;
    for (size_t i = 0; i < count; i++)
        states[i] = (states[i] == LEFT_OUT) | (found & (states[i] == SURROUNDING));
    return found;
}

/* ---- Masks ----------------------------------------------------------------------------------- */

static void read_block(imaging *gpu, const imaging_channel *channel, imaging_block part,
                       float *values)
{
    imaging_read_rows(gpu, channel, part, 0,
                      (size_t)(part.size.along[IMAGING_Z] * part.size.along[IMAGING_Y]), values);
}

/* `scratch` has a float for each pixel. */
static void mask_gaps(imaging *gpu, const imaging_work *work, imaging_channel channel,
                      imaging_block part, unsigned char *states, float *scratch)
{
    const size_t count = imaging_product(part.size), colours = imaging_colours(&work->source);
    if (colours < work->source.channels) {
        read_block(gpu, &(imaging_channel){.picture = channel.picture, .index = colours}, part,
                   scratch);
        for (size_t i = 0; i < count; i++)
            states[i] |= scratch[i] < least_opacity;
    }
    if (work->missing) {
        imaging_picture gaps = *channel.picture;
        gaps.sample = IMAGING_UINT8;
        gaps.data = work->missing;
        channel.picture = &gaps;
        read_block(gpu, &channel, part, scratch);
        for (size_t i = 0; i < count; i++)
            states[i] |= scratch[i] > 0;
    }
}

static imaging_plane upload(imaging *gpu, float *values, imaging_axes size, bool volume)
{
    const imaging_picture picture = imaging_floats(size, values);
    return imaging_load_block(gpu, &(imaging_channel){.picture = &picture},
                              (imaging_block){.size = size}, volume);
}

static void load_masked(imaging *gpu, const imaging_work *work, const imaging_channel *channel,
                        imaging_block part, bool volume, imaging_frame *frame)
{
    const size_t count = imaging_product(part.size);
    float *values = imaging_allocate(gpu, count, sizeof *values);
    unsigned char *states = imaging_allocate(gpu, count, 1);
    if (values && states) {
        mask_gaps(gpu, work, *channel, part, states, values);
        read_block(gpu, channel, part, values);
        frame->surrounded = frame->surrounded &&
                            mask_surroundings(states, values, part.size,
                                              work->source.sample == IMAGING_UINT8 ? ripple : 0);
        size_t left_out = 0;
        for (size_t i = 0; i < count; i++)
            left_out += states[i];
        const imaging_picture picture = imaging_floats(part.size, values);
        if (left_out)
            imaging_note(gpu, imaging_fill_gaps(&picture, states));
        frame->values = upload(gpu, values, part.size, volume);
        for (size_t i = 0; left_out && i < count; i++)
            values[i] = states[i] ? 0 : 1;
        if (left_out)
            frame->valid = upload(gpu, values, part.size, volume);
        frame->count -= (double)left_out;
    }
    free(values);
    free(states);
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
    imaging_frame frame = {.size = part.size,
                           .count = (double)imaging_product(part.size),
                           .surrounded = mask_black && work->units.offset[from.index] == 0 &&
                                         border_is_black(&from, part)};
    if (frame.surrounded || work->missing || colours < opaque.channels)
        load_masked(gpu, work, &from, part, volume, &frame);
    else
        frame.values = imaging_load_block(gpu, &from, part, volume);
    if (frame.valid.name)
        frame.weights = feather(gpu, &frame);
    const double energy = sum_of_products(gpu, frame.values, frame.values);
    frame.scale = energy > 0 ? 1 / sqrt(energy * (double)imaging_product(part.size)) : 1;
    return frame;
}
