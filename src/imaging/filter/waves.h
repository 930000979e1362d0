/* Fitting steady waves of known frequencies to a picture by least squares, and subtracting them.
 * A notch rings where a wave meets the border; a fitted wave has no border. */
#pragma once

#include "imaging/channels.h"

typedef struct imaging_waves {
    size_t count;
    imaging_point frequency[IMAGING_MAX_STEADY];
    bool weighted; /* Flat areas decide the fit. This is for waves of one strength everywhere. */
} imaging_waves;

/* What fitting needs on the GPU, for any plane of one size. "None" for no waves. */
typedef struct imaging_fit {
    imaging_plane waves, inverse_gram;
    bool weighted;
} imaging_fit;

imaging_fit imaging_fit_create(imaging *gpu, const imaging_waves *waves, imaging_size size);

static inline void imaging_fit_give(imaging *gpu, imaging_fit fit)
{
    imaging_give(gpu, fit.waves);
    imaging_give(gpu, fit.inverse_gram);
}

/* A new plane without the waves. `plane` is kept. */
imaging_plane imaging_subtract_waves(imaging *gpu, imaging_fit fit, imaging_plane plane);

/* Its steps, which keep their operands. Amplitudes are a texel for each wave: its frequency and its
 * cosine's and sine's share. The plain fit comes first. An improvement looks at `rest`, the plane
 * without the waves, and goes on in the direction from `previous` to `fitted`. */
imaging_plane imaging_fit_amplitudes(imaging *gpu, imaging_fit fit, imaging_plane plane);
imaging_plane imaging_improve_amplitudes(imaging *gpu, imaging_fit fit, imaging_plane fitted,
                                         imaging_plane previous, imaging_plane rest);

/* The plane less `share` times the waves. */
imaging_plane imaging_without_waves(imaging *gpu, imaging_plane fitted, double share,
                                    imaging_plane plane);

/* A new plane with the curvature of the flat areas, in which edges and texture count for little,
 * and what that multiplies a wave by. */
imaging_plane imaging_pull(imaging *gpu, imaging_plane rest);
double imaging_pull_gain(imaging_point f);

/* The same with other weights, which are taken as they are if `sums` is "none". */
imaging_plane imaging_weighted_pull(imaging *gpu, imaging_plane rest, imaging_plane weights,
                                    imaging_plane sums);

/* How the fit's error changes with each wave's frequency. Start from {0}. */
typedef struct imaging_slopes {
    double sums[IMAGING_MAX_STEADY][3];
} imaging_slopes;

/* The two halves of the step below. `plane` is given back. `seen` is the part of it that was
 * observed, where the rest was filled in from these very waves. */
void imaging_add_slopes(imaging *gpu, imaging_fit fit, imaging_plane plane, imaging_slopes *slopes);
void imaging_follow_slopes(imaging_waves *waves, const imaging_slopes *slopes, imaging_size size,
                           double seen);

/* Improves the frequencies by a Gauss-Newton step, over all colours. */
void imaging_refine_waves(imaging *gpu, const imaging_texture *source, imaging_waves *waves);
