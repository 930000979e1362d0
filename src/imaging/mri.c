/* Cartesian MRI: the root sum of squares of each coil's inverse transform. Centred k-space needs no
 * shift first, since that would change only the phase of each pixel. */
#include "imaging/analysis.h"
#include "imaging/pass.h"

#include "centre.glsl.h"

#include <math.h>

/* A driver stages a transfer whole in host memory, and one coil is twice the picture's size. */
static imaging_plane upload_coil(imaging *gpu, imaging_size size, const float *samples)
{
    enum { BAND_SAMPLES = 1 << 19 };
    const imaging_plane plane = imaging_take(gpu, TEXFFT_RG32F, size);
    if (!imaging_ok(gpu))
        return plane;
    const int band = BAND_SAMPLES / size.width + 1;
    glBindTexture(GL_TEXTURE_2D, plane.name);
    for (int top = 0; top < size.height; top += band) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, top, size.width,
                        band < size.height - top ? band : size.height - top, GL_RG, GL_FLOAT,
                        samples + 2 * (size_t)top * (size_t)size.width);
        glFlush();
    }
    return plane;
}

texfft_status imaging_mri(imaging *gpu, const float *kspace, size_t coils, bool to_peak,
                          const imaging_picture *result)
{
    if (coils == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "k-space has no coils");
    imaging_begin(gpu);
    const imaging_size size = imaging_checked_size(gpu, result->width, result->height);
    imaging_set_subject(gpu, size);
    imaging_plane total = {0};
    for (size_t coil = 0; coil < coils && imaging_ok(gpu); coil++) {
        const imaging_plane samples =
            upload_coil(gpu, size, kspace + 2 * coil * imaging_area(size));
        total = imaging_accumulate(gpu, total, imaging_inverse_complex(gpu, samples));
    }
    const imaging_plane peak = to_peak ? imaging_largest(gpu, total) : total;
    const imaging_plane picture = imaging_map(
        gpu, embedded_centre_glsl, TEXFFT_R32F, size,
        UNIFORMS(U_PLANE("plane", total), U_PLANE("peak", peak), U_INT("to_peak", to_peak),
                 U_FLOAT("factor", sqrt((double)imaging_area(size)))));
    imaging_download_plane(gpu, picture, result);
    return imaging_end(gpu);
}
