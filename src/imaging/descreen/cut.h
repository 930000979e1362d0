/* Pieces of a picture on the host, so that looking at one needs little of the GPU, whatever the
 * picture's size. The picture is a work's source: see values.h. */
#pragma once

#include "imaging/patterns/lines.h"

/* `size` pixels from (x, y) on, each the mean of `step` by `step` of the picture's. */
typedef struct imaging_region {
    size_t x, y;
    imaging_size size;
    size_t step;
} imaging_region;

/* The longest side, up to `most`, of a piece of the picture that the GPU can work on at once. */
size_t imaging_workable_side(imaging *gpu, const imaging_picture *picture, size_t most);

/* With sides of at most `most`, and as near to being centred on (x, y) as the picture allows. */
imaging_region imaging_region_round(const imaging_picture *picture, size_t x, size_t y, size_t most,
                                    size_t step);

static inline imaging_region imaging_middle(const imaging_picture *picture, size_t most,
                                            size_t step)
{
    return imaging_region_round(picture, picture->width / 2, picture->height / 2, most, step);
}

/* The caller frees the samples of these two, which are null after a failure. Both hold floats,
 * premultiplied. The first has the picture's colours, and the second their mean. */
imaging_picture imaging_cut(imaging *gpu, const imaging_picture *picture, imaging_region region);
imaging_raster imaging_cut_grey(imaging *gpu, const imaging_picture *picture,
                                imaging_region region);

/* Either of those for several regions of one size and step, each below the one before. */
imaging_picture imaging_cut_stack(imaging *gpu, const imaging_picture *picture,
                                  const imaging_region *regions, size_t count, bool grey);

static inline imaging_picture imaging_raster_picture(imaging_raster raster)
{
    return (imaging_picture){(size_t)raster.size.width, (size_t)raster.size.height, 1,
                             IMAGING_FLOAT32, .data = raster.values};
}

/* A copy in which the few samples that lie far beyond all others, such as stars and hot pixels, are
 * cut down. Its data is null if there are none. */
imaging_picture imaging_without_outliers(imaging *gpu, const imaging_picture *picture);

/* Sorts the values. `count` is not zero. */
double imaging_quantile(float *values, size_t count, double part);
