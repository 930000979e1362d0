/* Finding where a halftone screen lies on a page, and filtering only there. */
#pragma once

#include "imaging/channels.h"

/* The longest among its waves, in pixels. */
double imaging_screen_period(const imaging_screen *screen);

/* The side of the square cells for which a screen's presence is decided. */
int imaging_screen_cell(const imaging_screen *screen);

/* A new plane with the part of each cell that the screen covers. */
imaging_plane imaging_screen_cover(imaging *gpu, const imaging_texture *source,
                                   const imaging_screen *screen);

/* Of a result's pixel: how far away the pixels lie that it depends on. */
double imaging_screen_reach(const imaging_screen *screen);

/* A new texture of floats. Where no screen lies it has the source's own values. */
imaging_texture imaging_remove_screens(imaging *gpu, const imaging_texture *source,
                                       const imaging_recipe *recipe);
