/* Removing the stripes that a sensor's rows or columns make, on the host. */
#pragma once

#include "imaging/filter/recipe.h"
#include "imaging/values.h"

/* Does what the recipe's `destripe` asks to the work's source, which is one plane of floats that
 * may be written. Missing, hidden and clipped samples have no say. */
texfft_status imaging_destripe(const imaging_work *work, const imaging_recipe *recipe);
