/* A recipe's notches and strokes as a table in which each frequency finds only those near it. */
#pragma once

#include "imaging/gpu.h"

/* "None" when the recipe has no such marks. */
imaging_plane imaging_marks_table(imaging *gpu, const imaging_recipe *recipe);
