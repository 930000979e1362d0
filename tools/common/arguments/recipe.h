/* The flags that describe a filter, for `texfft filter` and the window. */
#pragma once

#include "common/arguments/options.h"
#include "imaging/filter/recipe.h"

extern const args_flag args_edge_flags[];   /* --edge; its choice is an imaging_edge. */
extern const args_flag args_filter_flags[]; /* From --lowpass to --drop-mean. */

/* Whether any flag of args_filter_flags asks for a gain. */
bool args_has_filter(const args_options *options);

/* Reads --recipe, if it is given, and adds the other flags' gains. --edge overrides the file's edge
 * mode. --mask is left to the caller, since a recipe holds no picture. It overwrites *recipe
 * without freeing it, and zeroes it on failure. */
texfft_status args_make_recipe(const args_options *options, imaging_recipe *recipe);
