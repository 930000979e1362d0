/* The steps of filtering by a recipe, which a session runs apart. */
#pragma once

#include "imaging/channels.h"
#include "imaging/filter/repair.h"

/* A recipe's gain, on the frequencies that its edge mode needs. */
typedef struct imaging_gain {
    imaging_plane plane;
    bool oriented; /* It differs between (fx, fy) and (fx, -fy). */
    imaging_response response;
} imaging_gain;

/* One channel's transform: of cosines for a mirrored picture, or else half a spectrum. */
typedef struct imaging_transformed {
    imaging_plane plane;
    imaging_plane sum; /* Of the picture, where a margin hides it from the transform. */
} imaging_transformed;

/* Of the transform along a side, with its margin. */
size_t imaging_filter_length(size_t length, imaging_edge edge);

imaging_response imaging_recipe_response(const imaging_recipe *recipe);

imaging_placement imaging_filter_placement(imaging *gpu, imaging_size size, imaging_edge edge);

/* "None" for null. */
imaging_plane imaging_upload_mask(imaging *gpu, const imaging_picture *mask);

imaging_gain imaging_gain_create(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                                 imaging_placement placement);

/* A part of it, from the bin at this x and y. */
imaging_gain imaging_gain_part(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                               imaging_placement placement, const int origin[2], imaging_size part);

/* The same gain as a centred picture. */
imaging_plane imaging_gain_picture(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                                   imaging_size size);

imaging_transformed imaging_filter_forward(imaging *gpu, const imaging_texture *source, int channel,
                                           const imaging_repair *repair,
                                           imaging_placement placement);

/* Keeps `transformed`. */
imaging_filtered imaging_filter_inverse(imaging *gpu, imaging_transformed transformed,
                                        const imaging_gain *gain, imaging_placement placement,
                                        imaging_size size);

/* Fills `target` with the source through a checked recipe that has no patterns. */
void imaging_filter_into(imaging *gpu, const imaging_texture *source, const imaging_recipe *recipe,
                         imaging_plane mask, const imaging_texture *target);

/* imaging_filter() for a picture that is on the GPU already. */
void imaging_filter_texture(imaging *gpu, const imaging_texture *source,
                            const imaging_recipe *recipe, imaging_plane mask,
                            const imaging_picture *result);
