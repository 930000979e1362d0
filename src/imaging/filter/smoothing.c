/* Two rounds of a bilateral filter, the first over twice the distance, and perhaps one along edges.
 * Three colours go through them together, and any other channel alone. */
#include "imaging/filter/smoothing.h"

#include "imaging/pass.h"
#include "imaging/patterns/blur.h"

#include "smooth.glsl.h"
#include "steer.glsl.h"
#include "tensor.glsl.h"

#include <math.h>

typedef struct job {
    imaging_smoothing smoothing;
    imaging_channel_filter *filter;
    void *user;
    imaging_texture colours; /* Already smoothed. It has no channels unless there are three. */
} job;

/* The sigma of the window in which detail has one direction. */
static double steering_window(int spacing)
{
    return fmin(3 * spacing, 24);
}

size_t imaging_smoothing_reach(imaging_smoothing smoothing)
{
    /* Two rounds of 5 x 5 pixels, and then the slopes in the window or the pixels along an edge. */
    const int spacing = imaging_smoothing_spacing(smoothing);
    const int steering = 3 * spacing + imaging_blur_reach(steering_window(spacing));
    return (size_t)6 * (size_t)spacing + (size_t)(smoothing.steered ? steering : 0);
}

/* These two take the place of `plane`. */

static imaging_plane steer(imaging *gpu, imaging_plane plane, imaging_smoothing smoothing)
{
    const int spacing = imaging_smoothing_spacing(smoothing);
    imaging_plane tensor =
        imaging_map(gpu, embedded_tensor_glsl, TEXFFT_RGBA32F, plane.size,
                    UNIFORMS(U_PLANE("plane", plane), U_INT("spacing", spacing),
                             U_FLOAT("level", smoothing.level),
                             U_OPTION("COLOUR", plane.format == TEXFFT_RGBA32F)));
    imaging_replace(gpu, &tensor, imaging_blur(gpu, tensor, steering_window(spacing)));
    imaging_replace(gpu, &plane,
                    imaging_map(gpu, embedded_steer_glsl, plane.format, plane.size,
                                UNIFORMS(U_PLANE("plane", plane), U_PLANE("tensor", tensor),
                                         U_INT("spacing", spacing))));
    imaging_give(gpu, tensor);
    return plane;
}

static imaging_plane smooth(imaging *gpu, imaging_plane plane, imaging_smoothing smoothing)
{
    for (int scale = 2; scale >= 1; scale--)
        imaging_replace(
            gpu, &plane,
            imaging_map(gpu, embedded_smooth_glsl, plane.format, plane.size,
                        UNIFORMS(U_PLANE("plane", plane), U_FLOAT("level", smoothing.level),
                                 U_INT("spacing", scale * imaging_smoothing_spacing(smoothing)),
                                 U_OPTION("COLOUR", plane.format == TEXFFT_RGBA32F))));
    return smoothing.steered ? steer(gpu, plane, smoothing) : plane;
}

static imaging_filtered smoothed_channel(imaging *gpu, void *user, int channel)
{
    const job *work = user;
    if (channel < work->colours.channels)
        return (imaging_filtered){.plane = imaging_load_plain(gpu, &work->colours, channel)};
    const imaging_plane rough =
        imaging_assemble(gpu, work->filter(gpu, work->user, channel), work->colours.size);
    return (imaging_filtered){.plane = smooth(gpu, rough, work->smoothing)};
}

void imaging_each_channel_smoothed(imaging *gpu, const imaging_texture *source,
                                   imaging_response response, imaging_smoothing smoothing,
                                   imaging_channel_filter *filter, void *user,
                                   const imaging_texture *result)
{
    if (smoothing.level == 0) {
        imaging_each_channel(gpu, source, response, filter, user, result);
        return;
    }
    job work = {smoothing, filter, user, {.size = source->size, .sample = IMAGING_FLOAT32}};
    imaging_plane *colours = &work.colours.layers[0];
    if (imaging_texture_colours(source) == 3) {
        work.colours.channels = 3;
        *colours = imaging_take(gpu, TEXFFT_RGBA32F, source->size);
        /* As a source it has no opacity, so the colours stay premultiplied. */
        imaging_each_channel(gpu, &work.colours, IMAGING_AVERAGES, filter, user, &work.colours);
        *colours = smooth(gpu, *colours, smoothing);
    }
    imaging_each_channel(gpu, source, response, smoothed_channel, &work, result);
    imaging_give(gpu, *colours);
}
