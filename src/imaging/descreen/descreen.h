/* imaging_descreen() for a picture that is on the GPU already. */
#pragma once

#include "imaging/channels.h"

/* Overwrites *recipe, which the caller frees after a failure too. */
void imaging_descreen_texture(imaging *gpu, const imaging_texture *source, double strength,
                              imaging_recipe *recipe, imaging_findings *findings);
