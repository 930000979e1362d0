/* Blocks on the GPU. A block of a volume is a plane with layers, and a block of a picture an
 * ordinary one; shaders read both as a BLOCK. */
#pragma once

#include "imaging/pass.h"
#include "imaging/tiles/rows.h"

/* clang-format off */
#define U_AXES(key, axes) {key, IMAGING_IVEC3, \
    .integers = {(int)(axes).along[2], (int)(axes).along[1], (int)(axes).along[0]}}
#define U_REALS(key, zyx) {key, IMAGING_VEC3, \
    .reals = {(float)(zyx)[2], (float)(zyx)[1], (float)(zyx)[0]}}
/* clang-format on */

static inline imaging_axes imaging_plane_axes(imaging_plane plane)
{
    return (imaging_axes){{plane.layers ? plane.layers : 1, plane.size.height, plane.size.width}};
}

static inline imaging_size imaging_face(imaging_axes size)
{
    return (imaging_size){(int)size.along[IMAGING_X], (int)size.along[IMAGING_Y]};
}

/* Without `volume`, the size is 1 along z. */
imaging_plane imaging_take_block(imaging *gpu, texfft_format format, imaging_axes size,
                                 bool volume);

/* As imaging_map(), with a result of R32F and the shape of `like`. */
imaging_plane imaging_map_like(imaging *gpu, const char *operation, imaging_plane like,
                               const imaging_uniform *uniforms);

imaging_plane imaging_load_block(imaging *gpu, const imaging_channel *channel, imaging_block block,
                                 bool volume);

/* Fills `block` of the channel, or as much as lies in the picture, from the plane's texels at
 * `origin`. The plane is kept. */
void imaging_store_block(imaging *gpu, imaging_plane plane, imaging_axes origin,
                         const imaging_channel *channel, imaging_block block);

/* Runs an operation whose pixel(p) sums over the layers at p, and adds up its four results. */
void imaging_total(imaging *gpu, const char *operation, imaging_size size,
                   const imaging_uniform *uniforms, double sums[4]);

/* The real transforms of a block. Each gives back its operand. */
imaging_plane imaging_forward_block(imaging *gpu, imaging_plane real);
imaging_plane imaging_inverse_block(imaging *gpu, imaging_plane spectrum, imaging_axes size);

/* Of the half of a real block's spectrum that is stored. Its contents are undefined. */
imaging_plane imaging_take_spectrum(imaging *gpu, imaging_axes size, bool volume);

imaging_transform imaging_block_transform(texfft_kind kind, imaging_axes size, bool volume);
