/* Filtering a picture that does not fit the GPU. */
#pragma once

#include "imaging/filter/filter.h"

/* With the margin that the recipe's edge mode needs. */
bool imaging_filter_fits(const imaging *gpu, const imaging_picture *picture, imaging_edge edge);

/* From the work's source to its result, as imaging_filter_texture() would. */
texfft_status imaging_filter_large(imaging *gpu, const imaging_work *work,
                                   const imaging_recipe *recipe, const imaging_picture *mask);

/* Its one step that is not local: the gains of a recipe with no patterns. The result may be the
 * source itself, or lie on one of a single channel, but not otherwise overlap it. */
texfft_status imaging_apply_large_gains(imaging *gpu, const imaging_picture *source,
                                        const imaging_units *units, const imaging_recipe *recipe,
                                        const imaging_picture *mask, const imaging_picture *result);
