/* Cutting work that is too large for the GPU into overlapping tiles. Each tile gives the result in
 * its core, and the cores fit together. All tiles have one size, so they share plans and planes. */
#pragma once

#include "imaging/gpu.h"
#include "imaging/tiles/block.h"

/* The GPU memory that one piece of work may take: see imaging_desc. */
size_t imaging_memory(const imaging *gpu);

/* After running out of memory, lowers that for good. False if there is no sense in trying again. */
bool imaging_use_less_memory(imaging *gpu, texfft_status status);

/* The bytes for each sample of work that keeps so many planes of floats and plans at once. */
size_t imaging_sample_cost(const imaging *gpu, size_t planes, size_t plans);

typedef struct imaging_demand {
    imaging_axes length; /* What the cores must cover. */
    imaging_axes margin; /* What a tile needs beyond that, along an axis that is not cut. */
    imaging_axes
        overlap;   /* What it needs beyond its core along one that is, both sides together. */
    bool periodic; /* An axis that is not cut is transformed at exactly its length. */
    bool volume;   /* Otherwise every plane is a tile of its own. */
    size_t cost;   /* Bytes for each sample of a tile. */
} imaging_demand;

typedef struct imaging_tiling {
    imaging_axes length, core, count;
    imaging_axes size; /* Of a tile's transforms, which has room for the margin or the overlap. */
} imaging_tiling;

/* False if even the smallest tiles are too large. */
bool imaging_plan_tiles(const imaging *gpu, const imaging_demand *demand, imaging_tiling *tiling);

static inline size_t imaging_tile_count(const imaging_tiling *tiling)
{
    return imaging_product(tiling->count);
}

static inline bool imaging_is_cut(const imaging_tiling *tiling, int axis)
{
    return tiling->count.along[axis] > 1;
}

/* The last core along an axis is shorter than the others. */
imaging_block imaging_tile_core(const imaging_tiling *tiling, size_t index);

/* Whether a picture can be filtered or descreened in one piece. */
bool imaging_fits(const imaging *gpu, const imaging_picture *picture);

/* The side of a square picture with these channels that fits, and is no larger than is useful. */
size_t imaging_fitting_side(const imaging *gpu, const imaging_picture *picture);

/* A copy of a part of a picture's first plane, whose data the caller frees. The part lies in the
 * picture. After a failure, which is noted, the data is null. */
imaging_picture imaging_crop(imaging *gpu, const imaging_picture *picture, size_t x, size_t y,
                             size_t width, size_t height);

/* Whether two pictures have memory in common. */
bool imaging_overlap(const imaging_picture *a, const imaging_picture *b);
