/* Cartesian MRI: the root sum of squares of each coil's inverse transform. Centred k-space needs no
 * shift first, since that would change only the phase of each pixel. */
#include "imaging/pass.h"
#include "imaging/spectrum/analysis.h"

#include "centre.glsl.h"

#include <math.h>

texfft_status imaging_mri(imaging *gpu, const float *kspace, size_t coils,
                          const imaging_picture *result)
{
    if (coils == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "k-space has no coils");
    /* The result may take k-space's place, so that is looked at first. */
    const imaging_picture samples = {2 * result->width, coils * result->height, 1, IMAGING_FLOAT32,
                                     .data = (void *)kspace};
    const imaging_survey survey = imaging_survey_of(&samples);
    imaging_begin(gpu);
    const imaging_size size = imaging_checked_size(gpu, result->width, result->height);
    imaging_set_subject(gpu, size);
    imaging_plane total = {0};
    for (size_t coil = 0; coil < coils && imaging_ok(gpu); coil++) {
        const imaging_plane plane =
            imaging_take_filled(gpu, TEXFFT_RG32F, size, kspace + 2 * coil * imaging_area(size));
        total = imaging_accumulate(gpu, total, imaging_inverse_complex(gpu, plane));
    }
    const imaging_plane picture = imaging_map(
        gpu, embedded_centre_glsl, TEXFFT_R32F, size,
        UNIFORMS(U_PLANE("plane", total), U_FLOAT("factor", sqrt((double)imaging_area(size)))));
    imaging_download_plane(gpu, picture, result);
    TF_TRY(imaging_end(gpu));
    if (!imaging_survey_of(result).missing)
        return TEXFFT_OK;
    return TF_UNSUPPORTED("k-space with values of %.3g overflows single precision",
                          fmax(-survey.least, survey.most));
}
