/* Running a local step of filtering on overlapping tiles of a picture, and blending the results. */
#pragma once

#include "imaging/channels.h"

/* The step's result on one tile, as a texture of floats with the tile's size and channels. */
typedef imaging_texture imaging_tile_step(imaging *gpu, const imaging_texture *tile,
                                          const void *user);

typedef struct imaging_local_step {
    imaging_tile_step *run;
    const void *user;
    size_t reach; /* How far a result draws on the pixels round it. */
    size_t grid;  /* Tiles start at multiples of this. */
    const imaging_units *units;
} imaging_local_step;

/* `result` holds floats that are zero, apart from the source. Each tile is a job of its own. */
texfft_status imaging_blend_tiles(imaging *gpu, const imaging_picture *source,
                                  const imaging_local_step *step, const imaging_picture *result);
