/* Hands a part of a picture from src/io to src/imaging, which do not know each other. */
#pragma once

#include "imaging/filter/recipe.h"
#include "io/axes.h"

_Static_assert((int)IMAGING_UINT8 == IO_UINT8 && (int)IMAGING_UINT16 == IO_UINT16 &&
                   (int)IMAGING_FLOAT32 == IO_FLOAT32 && (int)IMAGING_FLOAT64 == IO_FLOAT64,
               "the two layers number their samples alike");

/* Borrows the picture's memory. */
static inline imaging_picture common_page(const io_picture *picture, size_t page)
{
    const io_metadata *metadata = &picture->metadata;
    imaging_picture view = {
        .width = picture->width,
        .height = picture->height,
        .channels = picture->channels,
        .sample = (imaging_sample)picture->sample,
        .alpha = picture->alpha,
        .counts = metadata->measured,
        .data = io_picture_page(picture, page),
    };
    /* As docs/recipes.md says under Levels. */
    if (!metadata->floating && !metadata->from_array && io_is_identity(metadata->declared))
        io_nominal_range(picture, &view.black, &view.white);
    if (metadata->bits > 16)
        view.black = 0;
    return view;
}

/* The same for `depth` pages from `first` on, as a volume. */
static inline imaging_picture common_pages(const io_picture *picture, size_t first, size_t depth)
{
    imaging_picture view = common_page(picture, first);
    view.depth = depth;
    return view;
}

static inline imaging_picture common_volume(const io_picture *picture, size_t volume)
{
    return common_pages(picture, volume * io_slices(picture), io_slices(picture));
}

/* Whether its channels are pictures of their own, as a microscope's are, and not colours. Three
 * planes that --layout calls channels are how an array holds a colour picture. */
static inline bool common_has_separate_channels(const io_picture *picture)
{
    return picture->channels > 1 && picture->colour == IO_GREY && !picture->alpha &&
           !(picture->metadata.from_array && picture->channels == 3);
}

/* Whether such channels must be filtered one by one. Smoothing takes three colours together. */
static inline bool common_filters_apart(const io_picture *picture, const imaging_recipe *recipe)
{
    return (picture->channels == 3 && recipe->smoothing.level > 0) ||
           picture->channels > IMAGING_MAX_CHANNELS;
}
