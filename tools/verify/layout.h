/* Where an operand's values lie in its storage, as texfft.h promises. It shares no code with the
 * library, so a fault in either shows. */
#pragma once

#include "verify/values.h"

/* All places and strides count numbers, from the start of the storage. */
typedef struct verify_map {
    verify_values shape;
    size_t extent[TF_AXES];
    size_t centre[TF_AXES]; /* Where index 0 of each axis is stored. */
    size_t first, stride[TF_AXES];
    size_t per_texel, distance; /* Arrays that share texels, and the step to the next such set. */
} verify_map;

typedef struct verify_texture_limits {
    size_t side, volume_side, layers;
} verify_texture_limits;

const texfft_layout *verify_layout(const texfft_plan_desc *desc, verify_role role);

/* The map into a buffer, or into one tight level of a texture that is `width` by `height` texels.
 */
verify_map verify_map_of(const texfft_plan_desc *desc, verify_role role, size_t width,
                         size_t height);

/* The width, height and layers of the least level that holds a texture operand. */
void verify_texture_size(const texfft_plan_desc *desc, verify_role role, size_t size[3]);

/* The same of the largest one that the limits allow a layout. */
void verify_largest_level(const texfft_layout *layout, verify_texture_limits limits,
                          size_t size[3]);

/* The numbers from the start of the storage to the end of the last value. */
size_t verify_map_span(const verify_map *map);

/* Stored rows: lines along the last axis. */
size_t verify_map_rows(const verify_map *map);

/* Where a stored row starts, in the storage and in a dense array. */
void verify_map_row(const verify_map *map, size_t row, size_t *stored, size_t *dense);

/* Where index i of an axis is stored along it. */
static inline size_t verify_map_index(const verify_map *map, int axis, size_t i)
{
    const size_t moved = i + map->centre[axis];
    return moved < map->extent[axis] ? moved : moved - map->extent[axis];
}
