/* The normal equations depend only on the frequencies and the picture's size, so the host inverts
 * them and the GPU does the rest, with nothing read back. Under a window that is symmetric about
 * the centre, cosines are orthogonal to sines, which leaves two separate systems. */
#include "imaging/filter/waves.h"

#include "imaging/pass.h"

#include "flatness.glsl.h"
#include "wave_project.glsl.h"
#include "wave_pull.glsl.h"
#include "wave_slope.glsl.h"
#include "wave_solve.glsl.h"
#include "wave_step.glsl.h"
#include "wave_subtract.glsl.h"

#include <math.h>
#include <stdlib.h>

/* Keeps the equations solvable when two waves coincide, or one is zero at every pixel. */
static const double ridge = 1e-5;

/* The sum of cos(2 pi f t) over n pixels, with t counted from their middle. */
static double dirichlet(double f, int n)
{
    const double below = sin(M_PI * f);
    return fabs(below) > 1e-9 ? sin(M_PI * f * n) / below : n * cos(M_PI * f * n) / cos(M_PI * f);
}

/* The same over a picture, under the sine window of wave_project.glsl. */
static double windowed_sum(double fx, double fy, imaging_size size)
{
    const int w = size.width, h = size.height;
    return (dirichlet(fx + 0.5 / w, w) + dirichlet(fx - 0.5 / w, w)) *
           (dirichlet(fy + 0.5 / h, h) + dirichlet(fy - 0.5 / h, h)) / 4;
}

/* Gauss-Jordan in place. A positive definite matrix needs no pivoting. */
static void invert(double *matrix, size_t n)
{
    for (size_t k = 0; k < n; k++) {
        double *pivot_row = matrix + k * n;
        const double pivot = pivot_row[k];
        pivot_row[k] = 1;
        for (size_t j = 0; j < n; j++)
            pivot_row[j] /= pivot;
        for (double *row = matrix; row < matrix + n * n; row += n) {
            if (row == pivot_row)
                continue;
            const double factor = row[k];
            row[k] = 0;
            for (size_t j = 0; j < n; j++)
                row[j] -= factor * pivot_row[j];
        }
    }
}

/* Writes every other float of `texels`: the system of the cosines (sign 1) or the sines (-1). */
static void solve(const float *f, size_t n, imaging_size size, double sign, double *gram,
                  float *texels)
{
    for (size_t i = 0; i < n; i++) {
        const double fx = f[2 * i], fy = f[2 * i + 1];
        for (size_t j = 0; j < n; j++)
            gram[i * n + j] = (windowed_sum(fx - f[2 * j], fy - f[2 * j + 1], size) +
                               sign * windowed_sum(fx + f[2 * j], fy + f[2 * j + 1], size)) /
                              2;
        gram[i * n + i] += ridge * windowed_sum(0, 0, size);
    }
    invert(gram, n);
    for (size_t i = 0; i < n * n; i++)
        texels[2 * i] = (float)gram[i];
}

imaging_fit imaging_fit_create(imaging *gpu, const imaging_waves *waves, imaging_size size)
{
    imaging_fit fit = {.weighted = waves->weighted};
    if (waves->count == 0)
        return fit;
    /* The mean is fitted too, as wave 0, so that none of it is taken for a slow wave. */
    const size_t n = waves->count + 1;
    float frequencies[2 * (IMAGING_MAX_STEADY + 1)] = {0};
    for (size_t i = 1; i < n; i++) {
        frequencies[2 * i] = (float)waves->frequency[i - 1].fx;
        frequencies[2 * i + 1] = (float)waves->frequency[i - 1].fy;
    }
    double *gram = imaging_allocate(gpu, n * n, sizeof *gram);
    float *texels = imaging_allocate(gpu, 2 * n * n, sizeof *texels);
    if (gram && texels) {
        solve(frequencies, n, size, 1, gram, texels);
        solve(frequencies, n, size, -1, gram, texels + 1);
        fit.waves = imaging_take_filled(gpu, TEXFFT_RG32F, (imaging_size){(int)n, 1}, frequencies);
        fit.inverse_gram =
            imaging_take_filled(gpu, TEXFFT_RG32F, (imaging_size){(int)n, (int)n}, texels);
    }
    free(gram);
    free(texels);
    return fit;
}

imaging_plane imaging_fit_amplitudes(imaging *gpu, imaging_fit fit, imaging_plane plane)
{
    imaging_plane step = imaging_map(
        gpu, embedded_wave_project_glsl, TEXFFT_RG32F,
        (imaging_size){fit.waves.size.width, plane.size.height},
        UNIFORMS(U_PLANE("plane", plane), U_PLANE("waves", fit.waves), U_SIZE("size", plane.size)));
    imaging_replace(gpu, &step, imaging_sum_columns(gpu, step));
    imaging_replace(gpu, &step,
                    imaging_map(gpu, embedded_wave_solve_glsl, TEXFFT_RGBA32F, fit.waves.size,
                                UNIFORMS(U_PLANE("waves", fit.waves), U_PLANE("projections", step),
                                         U_PLANE("inverse_gram", fit.inverse_gram))));
    return step;
}

imaging_plane imaging_without_waves(imaging *gpu, imaging_plane fitted, double share,
                                    imaging_plane plane)
{
    return imaging_map(
        gpu, embedded_wave_subtract_glsl, TEXFFT_R32F, plane.size,
        UNIFORMS(U_PLANE("plane", plane), U_PLANE("fitted", fitted), U_FLOAT("share", share)));
}

/* ---- Weighting ---------------------------------------------------------------------------------
 * Plain least squares takes the scene's own share of a frequency for part of the wave, and that
 * share is large when the wave is slow. But it comes from edges and texture. So the fit is improved
 * by minimising the gradients that remain, weighted towards flat areas. The plain normal equations
 * are near enough to that problem's to give each step. */

imaging_plane imaging_weighted_pull(imaging *gpu, imaging_plane rest, imaging_plane weights,
                                    imaging_plane sums)
{
    return imaging_map(gpu, embedded_wave_pull_glsl, TEXFFT_R32F, rest.size,
                       UNIFORMS(U_PLANE("plane", rest), U_PLANE("weights", weights),
                                U_PLANE("sums", sums), U_OPTION("SCALED", sums.name)));
}

imaging_plane imaging_pull(imaging *gpu, imaging_plane rest)
{
    const imaging_plane weights = imaging_map(gpu, embedded_flatness_glsl, TEXFFT_RG32F, rest.size,
                                              UNIFORMS(U_PLANE("plane", rest)));
    const imaging_plane sums = imaging_sum(gpu, weights);
    const imaging_plane pull = imaging_weighted_pull(gpu, rest, weights, sums);
    imaging_give(gpu, weights);
    imaging_give(gpu, sums);
    return pull;
}

double imaging_pull_gain(imaging_point f)
{
    return fmax(4 * (pow(sin(M_PI * f.fx), 2) + pow(sin(M_PI * f.fy), 2)), 1e-4);
}

imaging_plane imaging_improve_amplitudes(imaging *gpu, imaging_fit fit, imaging_plane fitted,
                                         imaging_plane previous, imaging_plane rest)
{
    imaging_plane step = imaging_pull(gpu, rest);
    imaging_replace(gpu, &step, imaging_fit_amplitudes(gpu, fit, step));
    imaging_replace(gpu, &step,
                    imaging_map(gpu, embedded_wave_step_glsl, TEXFFT_RGBA32F, fitted.size,
                                UNIFORMS(U_PLANE("fitted", fitted), U_PLANE("previous", previous),
                                         U_PLANE("pull", step))));
    return step;
}

/* The plane without the waves, whose amplitudes go to *fitted. */
static imaging_plane separate(imaging *gpu, imaging_fit fit, imaging_plane plane,
                              imaging_plane *fitted)
{
    enum { WEIGHTED_STEPS = 2 };
    *fitted = imaging_fit_amplitudes(gpu, fit, plane);
    imaging_plane rest = imaging_without_waves(gpu, *fitted, 1, plane);
    for (int step = 0; fit.weighted && step < WEIGHTED_STEPS; step++) {
        imaging_replace(gpu, fitted, imaging_improve_amplitudes(gpu, fit, *fitted, *fitted, rest));
        imaging_replace(gpu, &rest, imaging_without_waves(gpu, *fitted, 1, plane));
    }
    return rest;
}

imaging_plane imaging_subtract_waves(imaging *gpu, imaging_fit fit, imaging_plane plane)
{
    imaging_plane fitted;
    const imaging_plane rest = separate(gpu, fit, plane, &fitted);
    imaging_give(gpu, fitted);
    return rest;
}

/* ---- Frequencies ----------------------------------------------------------------------------- */

void imaging_add_slopes(imaging *gpu, imaging_fit fit, imaging_plane plane, imaging_slopes *slopes)
{
    const imaging_size size = plane.size;
    imaging_plane fitted;
    imaging_replace(gpu, &plane, separate(gpu, fit, plane, &fitted));
    if (fit.weighted)
        imaging_replace(gpu, &plane, imaging_pull(gpu, plane));
    imaging_replace(gpu, &plane,
                    imaging_map(gpu, embedded_wave_slope_glsl, TEXFFT_RGBA32F,
                                (imaging_size){fitted.size.width, size.height},
                                UNIFORMS(U_PLANE("rest", plane), U_PLANE("fitted", fitted),
                                         U_SIZE("size", size))));
    imaging_replace(gpu, &plane, imaging_sum_columns(gpu, plane));
    float *texels = imaging_read(gpu, plane);
    for (size_t i = 1; texels && i < (size_t)fitted.size.width; i++)
        for (size_t j = 0; j < 3; j++)
            slopes->sums[i - 1][j] += texels[4 * i + j];
    free(texels);
    imaging_give(gpu, plane);
    imaging_give(gpu, fitted);
}

void imaging_follow_slopes(imaging_waves *waves, const imaging_slopes *slopes, imaging_size size,
                           double seen)
{
    /* pi times the mean of window * t^2, for t from -1/2 to 1/2. No step exceeds a quarter bin. */
    const double stiffness = 1 / M_PI - 8 / pow(M_PI, 3);
    for (size_t i = 0; i < waves->count; i++) {
        const double *sums = slopes->sums[i];
        imaging_point *f = &waves->frequency[i];
        /* Flat areas may all lie far from the centre, so the step is halved. */
        const double curvature =
            seen * stiffness * sums[2] * (waves->weighted ? 2 * imaging_pull_gain(*f) : 1);
        const double scale = fmax(curvature, 4 * hypot(sums[0], sums[1]));
        if (curvature > 0)
            *f = (imaging_point){remainder(f->fx + sums[0] / (scale * size.width), 1),
                                 remainder(f->fy + sums[1] / (scale * size.height), 1)};
    }
}

void imaging_refine_waves(imaging *gpu, const imaging_texture *source, imaging_waves *waves)
{
    const imaging_fit fit = imaging_fit_create(gpu, waves, source->size);
    imaging_slopes slopes = {0};
    for (int channel = 0; waves->count > 0 && channel < imaging_texture_colours(source); channel++)
        imaging_add_slopes(gpu, fit, imaging_load_plain(gpu, source, channel), &slopes);
    imaging_fit_give(gpu, fit);
    imaging_follow_slopes(waves, &slopes, source->size, 1);
}
