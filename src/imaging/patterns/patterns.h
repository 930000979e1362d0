/* A recipe's first step: the patterns that are looked for anew in each picture. Thin lines go
 * first, then bands, and then screens. */
#pragma once

#include "imaging/channels.h"

/* The source without the recipe's patterns, as a new texture of floats. With no patterns, it is the
 * source itself. */
imaging_texture imaging_remove_patterns(imaging *gpu, const imaging_texture *source,
                                        const imaging_recipe *recipe);

/* How far tiles must overlap for this step, in pixels. They start at multiples of
 * IMAGING_PATTERN_GRID. */
size_t imaging_patterns_reach(const imaging_recipe *recipe);
