/* Fills in a layout's defaults, and turns indices into places. */
#include "verify/layout.h"

#include "math/integer.h"
#include "verify/number.h"

const texfft_layout *verify_layout(const texfft_plan_desc *desc, verify_role role)
{
    return role == VERIFY_INPUT    ? &desc->input
           : role == VERIFY_OUTPUT ? &desc->output
                                   : &desc->kernel;
}

static void map_texture(verify_map *map, const texfft_layout *layout, size_t width, size_t height)
{
    const size_t channels = verify_format_of(layout->format, map->shape.real)->channels;
    map->per_texel = tf_max(channels / verify_parts(&map->shape), 1);
    map->first =
        (((size_t)layout->layer * height + layout->origin[1]) * width + layout->origin[0]) *
        channels;
    map->stride[2] = channels;
    map->stride[1] = width * channels;
    map->stride[0] = (layout->storage == TEXFFT_TEXTURE ? map->extent[1] : height) * map->stride[1];
    map->distance = map->extent[0] * map->stride[0];
}

static void map_buffer(verify_map *map, const texfft_plan_desc *desc, const texfft_layout *layout)
{
    const size_t parts = verify_parts(&map->shape);
    const bool padded = map->shape.real && tf_is_real(desc->kind) &&
                        !tf_is_convolution(desc->kind) && desc->flags & TEXFFT_PLAN_IN_PLACE &&
                        !(desc->flags & TEXFFT_PLAN_TIGHT_REAL);
    size_t tight = parts;
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        const int own = verify_desc_axis(desc, axis);
        map->stride[axis] = own >= 0 && layout->stride[own] ? layout->stride[own] * parts : tight;
        const bool padded_row = padded && axis == TF_LAST_AXIS;
        tight = map->stride[axis] *
                (padded_row ? 2 * (map->shape.size[axis] / 2 + 1) : map->extent[axis]);
    }
    map->per_texel = 1;
    map->first = layout->offset * parts;
    map->distance = layout->distance ? layout->distance * parts : tight;
}

verify_map verify_map_of(const texfft_plan_desc *desc, verify_role role, size_t width,
                         size_t height)
{
    const texfft_layout *layout = verify_layout(desc, role);
    verify_map map = {.shape = verify_shape(desc, role)};
    for (int axis = 0; axis < TF_AXES; axis++) {
        const int own = verify_desc_axis(desc, axis);
        map.extent[axis] =
            own >= 0 && layout->extent[own] ? layout->extent[own] : map.shape.size[axis];
        const bool halved = axis == TF_LAST_AXIS && verify_is_half_spectrum(desc, role);
        if (layout->centred && !halved)
            map.centre[axis] = verify_length(desc, axis) / 2;
    }
    if (layout->storage >= TEXFFT_TEXTURE)
        map_texture(&map, layout, width, height);
    else
        map_buffer(&map, desc, layout);
    return map;
}

void verify_texture_size(const texfft_plan_desc *desc, verify_role role, size_t size[3])
{
    const texfft_layout *layout = verify_layout(desc, role);
    const verify_map map = verify_map_of(desc, role, 0, 0);
    const size_t planes = tf_ceil_div(map.shape.batch, map.per_texel) * map.extent[0];
    const bool stacked = layout->storage == TEXFFT_TEXTURE;
    size[0] = layout->origin[0] + map.extent[2];
    size[1] = layout->origin[1] + (stacked ? planes : 1) * map.extent[1];
    size[2] = (size_t)layout->layer + (stacked ? 1 : planes);
}

void verify_largest_level(const texfft_layout *layout, verify_texture_limits limits, size_t size[3])
{
    const bool solid = layout->storage == TEXFFT_TEXTURE_3D;
    size[0] = size[1] =
        (solid ? limits.volume_side : limits.side) >> tf_min((size_t)layout->level, 31);
    size[2] = solid ? size[0] : layout->storage == TEXFFT_TEXTURE ? 1 : limits.layers;
}

size_t verify_map_rows(const verify_map *map)
{
    return map->shape.batch * map->extent[0] * map->extent[1];
}

void verify_map_row(const verify_map *map, size_t row, size_t *stored, size_t *dense)
{
    const size_t parts = verify_parts(&map->shape), *size = map->shape.size;
    const size_t j = row % map->extent[1], i = row / map->extent[1] % map->extent[0];
    const size_t b = row / map->extent[1] / map->extent[0];
    *stored = map->first + b / map->per_texel * map->distance + b % map->per_texel * parts +
              verify_map_index(map, 0, i) * map->stride[0] +
              verify_map_index(map, 1, j) * map->stride[1];
    *dense = ((b * size[0] + i) * size[1] + j) * size[2] * parts;
}

size_t verify_map_span(const verify_map *map)
{
    size_t stored, dense;
    verify_map plain = *map;
    plain.centre[0] = plain.centre[1] = 0;
    verify_map_row(&plain, verify_map_rows(map) - 1, &stored, &dense);
    return stored + (map->extent[2] - 1) * map->stride[2] + verify_parts(&map->shape);
}
