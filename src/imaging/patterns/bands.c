/* Close up, curved bands are a plane wave. So a coarse grid of nodes holds one each, and two steps
 * alternate: the amplitudes are fitted under a window that follows the present frequencies, and the
 * frequencies are read from the fitted phases. The window starts small enough to catch any
 * frequency within the spread, and grows until little of the scene passes it. */
#include "imaging/patterns/bands.h"

#include "imaging/filter/waves.h"
#include "imaging/pass.h"
#include "imaging/patterns/blur.h"

#include "band_drift.glsl.h"
#include "band_project.glsl.h"
#include "band_steer.glsl.h"
#include "band_subtract.glsl.h"
#include "band_tune.glsl.h"
#include "band_weights.glsl.h"

#include <math.h>

enum { GROWING_ROUNDS = 4, ROUNDS = 9 };

typedef struct tracker {
    imaging *gpu;
    imaging_band band;
    int spacing; /* Of the nodes. */
    imaging_plane nodes;
    imaging_plane rest; /* The picture without the bands as they now stand. */
} tracker;

/* The last window's sigma, in pixels. */
static double full_window(imaging_band band)
{
    return fmax(1.2 / hypot(band.fx, band.fy), 12);
}

double imaging_band_reach(imaging_band band)
{
    return 10 * full_window(band);
}

static void fit_amplitudes(tracker *track, double tolerance, double window)
{
    imaging *gpu = track->gpu;
    const imaging_plane nodes = track->nodes, rest = track->rest;
    const imaging_plane weights =
        imaging_map(gpu, embedded_band_weights_glsl, TEXFFT_R32F, rest.size,
                    UNIFORMS(U_PLANE("rest", rest), U_PLANE("nodes", nodes),
                             U_INT("spacing", track->spacing), U_FLOAT("tolerance", tolerance),
                             U_OPTION("PROPORTIONAL", track->band.proportional)));
    const imaging_plane pull = imaging_weighted_pull(gpu, rest, weights, (imaging_plane){0});
    const imaging_plane sums = imaging_map(
        gpu, embedded_band_project_glsl, TEXFFT_RGBA32F, nodes.size,
        UNIFORMS(U_PLANE("pull", pull), U_PLANE("weights", weights), U_PLANE("rest", rest),
                 U_PLANE("nodes", nodes), U_OPTION("PROPORTIONAL", track->band.proportional),
                 U_INT("spacing", track->spacing)));
    imaging_give(gpu, weights);
    imaging_give(gpu, pull);
    const double sigma = window / track->spacing;
    imaging_plane steps[3] = {sums};
    for (int axis = 0; axis < 2; axis++)
        steps[axis + 1] =
            imaging_map(gpu, embedded_band_steer_glsl, TEXFFT_RGBA32F, nodes.size,
                        UNIFORMS(U_PLANE("sums", steps[axis]), U_PLANE("nodes", nodes),
                                 U_IVEC2("axis", !axis, axis), U_FLOAT("sigma", sigma),
                                 U_INT("reach", imaging_blur_reach(sigma)),
                                 U_FLOAT("spacing", track->spacing), U_OPTION("LAST", axis),
                                 U_FLOAT("least_share", track->band.proportional ? 2 : 0)));
    imaging_give(gpu, sums);
    imaging_give(gpu, steps[1]);
    imaging_replace(gpu, &track->nodes, steps[2]);
}

static imaging_plane smoothed_drift(const tracker *track, imaging_plane estimate, double window)
{
    imaging_plane drift = imaging_map(
        track->gpu, embedded_band_drift_glsl, TEXFFT_RGBA32F, track->nodes.size,
        UNIFORMS(U_PLANE("nodes", track->nodes), U_PLANE("estimate", estimate),
                 U_PLANE("rest", track->rest), U_OPTION("PROPORTIONAL", track->band.proportional),
                 U_FLOAT("spacing", track->spacing), U_OPTION("AGAIN", estimate.name)));
    imaging_replace(track->gpu, &drift, imaging_blur(track->gpu, drift, window / track->spacing));
    return drift;
}

/* Gives both estimates back. With neither, it starts the nodes. */
static void tune(tracker *track, imaging_plane estimate, imaging_plane remainder)
{
    const imaging_band band = track->band;
    imaging_replace(
        track->gpu, &track->nodes,
        imaging_map(track->gpu, embedded_band_tune_glsl, TEXFFT_RGBA32F, track->nodes.size,
                    UNIFORMS(U_PLANE("nodes", track->nodes), U_PLANE("estimate", estimate),
                             U_PLANE("remainder", remainder), U_VEC2("centre", band.fx, band.fy),
                             U_FLOAT("spread", band.spread), U_OPTION("START", !estimate.name))));
    imaging_give(track->gpu, estimate);
    imaging_give(track->gpu, remainder);
}

static imaging_plane subtract(const tracker *track, imaging_plane plane)
{
    return imaging_map(track->gpu, embedded_band_subtract_glsl, TEXFFT_R32F, plane.size,
                       UNIFORMS(U_PLANE("plane", plane),
                                U_OPTION("PROPORTIONAL", track->band.proportional),
                                U_PLANE("nodes", track->nodes), U_INT("spacing", track->spacing)));
}

imaging_plane imaging_subtract_band(imaging *gpu, imaging_plane plane, imaging_band band)
{
    const double last = full_window(band), first = fmin(0.2 / band.spread, last);
    /* From one node to the next, the phase must slip by well under half a turn. */
    tracker track = {gpu, band, .spacing = 2};
    while (track.spacing < IMAGING_PATTERN_GRID && 2 * track.spacing <= 1.5 * first &&
           3 * track.spacing <= last)
        track.spacing *= 2;
    track.nodes.size = (imaging_size){(plane.size.width - 1) / track.spacing + 2,
                                      (plane.size.height - 1) / track.spacing + 2};
    tune(&track, (imaging_plane){0}, (imaging_plane){0});
    track.rest = subtract(&track, plane);
    for (int round = 0; round < ROUNDS; round++) {
        const double window = first * pow(last / first, fmin((double)round / GROWING_ROUNDS, 1));
        /* At first, what is left of the bands would itself pass for texture. */
        const double tolerance = round == 0 ? 0 : round == 1 ? 1 : 0.01;
        fit_amplitudes(&track, tolerance, window);
        if (round < ROUNDS - 1) {
            const double smoothing = fmax(1.3 * window, 0.8 * last);
            const imaging_plane estimate = smoothed_drift(&track, (imaging_plane){0}, smoothing);
            tune(&track, estimate, smoothed_drift(&track, estimate, smoothing));
        }
        imaging_replace(gpu, &track.rest, subtract(&track, plane));
    }
    imaging_give(gpu, track.nodes);
    return track.rest;
}
