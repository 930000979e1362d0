/* Recognising pictures whose tones are made of specks, with little or no pattern among them. */
#pragma once

#include "imaging/descreen/cut.h"

/* If the picture has two levels and enough grain, this fits the recipe's screens to that, or adds
 * one for it, and adds to the findings. */
void imaging_find_grain(imaging *gpu, const imaging_picture *picture, double strength,
                        imaging_recipe *recipe, imaging_findings *findings);
