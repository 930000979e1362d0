/* Finding the halftone screens of a page, each of which may fill only a part of it. */
#pragma once

#include "imaging/descreen/pattern.h"

/* Adds each screen to the recipe and the findings. `sheet` is the picture or its middle, and
 * `whole` is what that shows. If it is a screen which cannot be traced, none is added. */
void imaging_find_screens(imaging *gpu, const imaging_picture *picture, const imaging_sheet *sheet,
                          double strength, const imaging_pattern *whole, imaging_recipe *recipe,
                          imaging_findings *findings);
