/* A Gaussian is separable: one pass along the rows, and one down the columns. */
#include "imaging/patterns/blur.h"

#include "imaging/pass.h"

#include "blur.glsl.h"

#include <math.h>

int imaging_blur_reach(double sigma)
{
    return (int)ceil(2.5 * sigma);
}

static imaging_plane blur(imaging *gpu, imaging_plane plane, texfft_format format, double narrow,
                          double wide)
{
    const float sigma[] = {(float)narrow, (float)wide, (float)wide, (float)wide};
    imaging_plane steps[3] = {plane};
    for (int axis = 0; axis < 2; axis++)
        steps[axis + 1] = imaging_map(
            gpu, embedded_blur_glsl, format, plane.size,
            UNIFORMS(U_PLANE("plane", steps[axis]), U_IVEC2("axis", !axis, axis),
                     U_VEC4("sigma", 1, sigma), U_INT("reach", imaging_blur_reach(wide)),
                     U_OPTION("SPREAD", axis == 0 && narrow != wide)));
    imaging_give(gpu, steps[1]);
    return steps[2];
}

imaging_plane imaging_blur(imaging *gpu, imaging_plane plane, double sigma)
{
    return blur(gpu, plane, plane.format, sigma, sigma);
}

imaging_plane imaging_blur_twice(imaging *gpu, imaging_plane plane, double narrow, double wide)
{
    return blur(gpu, plane, TEXFFT_RG32F, narrow, wide);
}
