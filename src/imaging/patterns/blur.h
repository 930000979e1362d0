/* Small Gaussian blurs, which are quicker done directly than by a transform. */
#pragma once

#include "imaging/gpu.h"

/* The texels on each side that a Gaussian reaches. */
int imaging_blur_reach(double sigma);

/* Both return a new plane, and keep `plane`. The second puts two blurs of a plane's first channel
 * in red and green. */
imaging_plane imaging_blur(imaging *gpu, imaging_plane plane, double sigma);
imaging_plane imaging_blur_twice(imaging *gpu, imaging_plane plane, double narrow, double wide);
