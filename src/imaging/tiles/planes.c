/* Passes and transforms on blocks. */
#include "imaging/tiles/planes.h"

imaging_plane imaging_take_block(imaging *gpu, texfft_format format, imaging_axes size, bool volume)
{
    return imaging_take_layers(gpu, format, imaging_face(size),
                               volume ? (int)size.along[IMAGING_Z] : 0);
}

imaging_plane imaging_map_like(imaging *gpu, const char *operation, imaging_plane like,
                               const imaging_uniform *uniforms)
{
    const imaging_plane result = imaging_take_layers(gpu, TEXFFT_R32F, like.size, like.layers);
    imaging_merge(gpu, operation, result, IMAGING_ALL_CHANNELS, uniforms);
    return result;
}

void imaging_total(imaging *gpu, const char *operation, imaging_size size,
                   const imaging_uniform *uniforms, double sums[4])
{
    const imaging_plane terms = imaging_map(gpu, operation, TEXFFT_RGBA32F, size, uniforms);
    imaging_read_texel(gpu, imaging_sum(gpu, terms), sums);
    imaging_give(gpu, terms);
}

/* ---- Transforms ------------------------------------------------------------------------------ */

imaging_transform imaging_block_transform(texfft_kind kind, imaging_axes size, bool volume)
{
    return (imaging_transform){.kind = kind,
                               .size = imaging_face(size),
                               .layers = volume ? (int)size.along[IMAGING_Z] : 0};
}

imaging_plane imaging_take_spectrum(imaging *gpu, imaging_axes size, bool volume)
{
    size.along[IMAGING_X] = size.along[IMAGING_X] / 2 + 1;
    return imaging_take_block(gpu, TEXFFT_RG32F, size, volume);
}

static imaging_plane transform(imaging *gpu, texfft_kind kind, imaging_axes size,
                               imaging_plane input, imaging_plane output)
{
    texfft_plan *plan = imaging_plan(gpu, imaging_block_transform(kind, size, input.layers));
    return imaging_execute(gpu, plan, input, output);
}

imaging_plane imaging_forward_block(imaging *gpu, imaging_plane real)
{
    const imaging_axes size = imaging_plane_axes(real);
    return transform(gpu, TEXFFT_REAL_TO_COMPLEX, size, real,
                     imaging_take_spectrum(gpu, size, real.layers));
}

imaging_plane imaging_inverse_block(imaging *gpu, imaging_plane spectrum, imaging_axes size)
{
    return transform(gpu, TEXFFT_COMPLEX_TO_REAL, size, spectrum,
                     imaging_take_block(gpu, TEXFFT_R32F, size, spectrum.layers));
}
