/* The budget of GPU memory, and the choice of tiles within it. */
#include "imaging/tiles/tiles.h"

#include "math/integer.h"

#include <math.h>
#include <string.h>

enum { MIB = 1 << 20 };

/* Larger tiles of a picture would save almost none of the overlap. */
enum { USEFUL_SIDE = 8192 };

/* ---- Memory ---------------------------------------------------------------------------------- */

size_t imaging_memory(const imaging *gpu)
{
    if (gpu->desc.memory)
        return gpu->desc.memory;
    const size_t most = tf_multiply(8192, MIB), guess = tf_multiply(4096, MIB);
    return gpu->free_memory ? tf_min(gpu->free_memory / 2, most) : guess;
}

bool imaging_use_less_memory(imaging *gpu, texfft_status status)
{
    const size_t less = imaging_memory(gpu) / 4;
    if (status != TEXFFT_ERROR_OUT_OF_MEMORY || less < (size_t)64 * MIB)
        return false;
    gpu->desc.memory = less;
    imaging_drop_plans(gpu);
    return true;
}

/* Compute plans share their scratch, which is the data and its padding, or two copies. Each
 * fragment plan has two of its own, in texels that have room for two arrays. */
size_t imaging_sample_cost(const imaging *gpu, size_t planes, size_t plans)
{
    return sizeof(float) * (planes + (gpu->desc.engine == TEXFFT_ENGINE_COMPUTE ? 2 : 4 * plans));
}

/* ---- Tiles ----------------------------------------------------------------------------------- */

static ptrdiff_t longest(const imaging *gpu, const imaging_demand *demand, int axis)
{
    const size_t side = gpu->device->info.limits.texture_side;
    if (axis != IMAGING_Z)
        return (ptrdiff_t)side;
    return demand->volume ? (ptrdiff_t)tf_min(side, gpu->device->array_layers) : 1;
}

static ptrdiff_t ceil_div(ptrdiff_t a, ptrdiff_t b)
{
    return (ptrdiff_t)tf_ceil_div((size_t)a, (size_t)b);
}

/* Gives one axis cores of at most this length, as even as they can be. */
static void set_core(const imaging_demand *demand, imaging_tiling *tiling, int axis, ptrdiff_t core)
{
    const ptrdiff_t length = demand->length.along[axis], count = ceil_div(length, core);
    core = ceil_div(length, count);
    const ptrdiff_t least = core + (count > 1 ? demand->overlap : demand->margin).along[axis];
    tiling->count.along[axis] = count;
    tiling->core.along[axis] = core;
    tiling->size.along[axis] =
        count == 1 && demand->periodic ? length
        : least == 1                   ? 1
                     : (ptrdiff_t)texfft_next_fast_size((size_t)least, axis == IMAGING_X);
}

/* Cuts an axis finer until its tiles are shorter than `size`, if cores of `least_core` allow it. */
static bool shorten(const imaging_demand *demand, imaging_tiling *tiling, int axis, ptrdiff_t size,
                    ptrdiff_t least_core)
{
    const ptrdiff_t room = size - 1 - demand->overlap.along[axis];
    while (tiling->size.along[axis] >= size) {
        const ptrdiff_t core =
            tiling->core.along[axis] <= room ? tiling->core.along[axis] - 1 : room;
        if (core < least_core)
            return false;
        set_core(demand, tiling, axis, core);
    }
    return true;
}

static double work_of(const imaging_tiling *tiling)
{
    return (double)imaging_product(tiling->size) * (double)imaging_tile_count(tiling);
}

/* Takes the cut that adds the least work for the memory that it saves. A budget that nobody asked
 * for gives way to a kernel so large that the tiles would be nearly all overlap. */
static bool cut_once(const imaging *gpu, const imaging_demand *demand, imaging_tiling *tiling)
{
    imaging_tiling best = *tiling;
    double least_price = INFINITY;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        imaging_tiling finer = *tiling;
        const ptrdiff_t least_core = demand->overlap.along[axis] / (gpu->desc.memory ? 4 : 2) + 1;
        if (!shorten(demand, &finer, axis, tiling->size.along[axis], least_core))
            continue;
        const double price = log(work_of(&finer) / work_of(tiling)) /
                             log((double)tiling->size.along[axis] / (double)finer.size.along[axis]);
        if (price < least_price) {
            least_price = price;
            best = finer;
        }
    }
    *tiling = best;
    return least_price < INFINITY;
}

bool imaging_plan_tiles(const imaging *gpu, const imaging_demand *demand, imaging_tiling *tiling)
{
    tiling->length = demand->length;
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        set_core(demand, tiling, axis, demand->length.along[axis]);
        if (!shorten(demand, tiling, axis, longest(gpu, demand, axis) + 1, 1))
            return false;
    }
    const size_t samples = imaging_memory(gpu) / demand->cost;
    const bool cut = imaging_is_cut(tiling, IMAGING_Y) || imaging_is_cut(tiling, IMAGING_X) ||
                     imaging_product(tiling->size) > samples;
    const size_t wanted =
        cut && !demand->volume ? tf_min(samples, (size_t)USEFUL_SIDE * USEFUL_SIDE) : samples;
    while (imaging_product(tiling->size) > wanted)
        if (!cut_once(gpu, demand, tiling))
            return !gpu->desc.memory || imaging_product(tiling->size) <= samples;
    return true;
}

imaging_block imaging_tile_core(const imaging_tiling *tiling, size_t index)
{
    imaging_block core = {imaging_place_of(tiling->count, index), tiling->core};
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        core.origin.along[axis] *= tiling->core.along[axis];
    return imaging_intersect(core, (imaging_block){.size = tiling->length});
}

/* ---- Pictures that are filtered in one piece ------------------------------------------------- */

/* The source and the result, with a copy of one on its way, and what one channel needs. */
static size_t pixel_cost(const imaging *gpu, const imaging_picture *picture)
{
    const size_t texel =
        picture->channels > 2 ? tf_round_up(picture->channels, 4) : picture->channels;
    return imaging_sample_cost(gpu, 3 * texel + 6, 2);
}

bool imaging_fits(const imaging *gpu, const imaging_picture *picture)
{
    const size_t side = gpu->device->info.limits.texture_side;
    return picture->width <= side && picture->height <= side &&
           picture->width * picture->height <= imaging_memory(gpu) / pixel_cost(gpu, picture);
}

size_t imaging_fitting_side(const imaging *gpu, const imaging_picture *picture)
{
    const size_t pixels = imaging_memory(gpu) / pixel_cost(gpu, picture);
    return tf_min(tf_min((size_t)sqrt((double)pixels), USEFUL_SIDE),
                  gpu->device->info.limits.texture_side);
}

imaging_picture imaging_crop(imaging *gpu, const imaging_picture *picture, size_t x, size_t y,
                             size_t width, size_t height)
{
    const size_t pixel = picture->channels * imaging_sample_bytes(picture->sample);
    imaging_picture part = *picture;
    part.width = width;
    part.height = height;
    part.depth = 0;
    part.data = imaging_allocate(gpu, width * height, pixel);
    for (size_t row = 0; part.data && row < height; row++)
        memcpy((char *)part.data + row * width * pixel,
               (const char *)picture->data + ((y + row) * picture->width + x) * pixel,
               width * pixel);
    return part;
}

bool imaging_overlap(const imaging_picture *a, const imaging_picture *b)
{
    const uintptr_t first = (uintptr_t)a->data, second = (uintptr_t)b->data;
    return first < second + imaging_picture_bytes(b) && second < first + imaging_picture_bytes(a);
}
