/* Following a wave whose frequency changes from place to place, and subtracting it. */
#pragma once

#include "imaging/gpu.h"

/* Of a result's pixel: how far away the pixels lie that it noticeably depends on. */
double imaging_band_reach(imaging_band band);

/* A new plane without the bands. `plane` is kept. */
imaging_plane imaging_subtract_band(imaging *gpu, imaging_plane plane, imaging_band band);
