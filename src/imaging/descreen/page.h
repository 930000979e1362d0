/* Finding the halftone screens of a page, each of which may fill only a part of it. */
#pragma once

#include "imaging/descreen/pattern.h"

/* Adds each screen to the recipe and the findings. `whole` is what the picture as a whole shows. If
 * that is a screen which cannot be traced, none is added. */
void imaging_find_screens(imaging *gpu, const imaging_picture *picture, double strength,
                          const imaging_pattern *whole, imaging_recipe *recipe,
                          imaging_findings *findings);
