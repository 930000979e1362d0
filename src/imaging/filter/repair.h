/* What a recipe does to a channel before any transform: subtracting steady waves, through clipping
 * if need be, and removing specks. */
#pragma once

#include "imaging/filter/waves.h"

typedef struct imaging_repair {
    imaging_fit fit;
    bool unclip, despeckle;
} imaging_repair;

imaging_repair imaging_repair_create(imaging *gpu, const imaging_recipe *recipe, imaging_size size);

/* Whether two checked recipes repair alike. */
bool imaging_same_repair(const imaging_recipe *a, const imaging_recipe *b);

/* `plane` is given back, unless there is nothing to do and it is the result. */
imaging_plane imaging_repair_plane(imaging *gpu, const imaging_repair *repair, imaging_plane plane);

/* imaging_refine_waves() through clipping, which hides the part `clipped` of the samples. */
void imaging_refine_clipped_waves(imaging *gpu, const imaging_texture *source, double clipped,
                                  imaging_waves *waves);

/* The part of a plane's pixels that are exactly 0 or 1, and that are specks. The plane is kept. */
double imaging_clipped_part(imaging *gpu, imaging_plane plane);
double imaging_speckled_part(imaging *gpu, imaging_plane plane);
