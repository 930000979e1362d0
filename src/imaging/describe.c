/* The plans that the last job used, in words. */
#include "imaging/gpu.h"

#include <string.h>

const char *imaging_describe(imaging *gpu)
{
    static const char *const kinds[] = {
        [TEXFFT_INVERSE] = "complex inverse",      [TEXFFT_REAL_TO_COMPLEX] = "real forward",
        [TEXFFT_COMPLEX_TO_REAL] = "real inverse", [TEXFFT_REAL_CONVOLUTION] = "real convolution",
        [TEXFFT_DCT2] = "cosine forward",          [TEXFFT_DCT3] = "cosine inverse"};
    tf_text *text = &gpu->description;
    tf_text_free(text);
    uint64_t latest = 0;
    for (size_t i = 0; i < IMAGING_PLANS; i++)
        latest = gpu->plans[i].last_job > latest ? gpu->plans[i].last_job : latest;
    for (imaging_cached_plan *cached = gpu->plans; cached < gpu->plans + IMAGING_PLANS; cached++) {
        if (!cached->plan || cached->last_job != latest)
            continue;
        const char *passes = texfft_plan_describe(cached->plan)->description;
        const bool ended = *passes == 0 || passes[strlen(passes) - 1] == '\n';
        const imaging_transform *transform = &cached->transform;
        tf_text_printf(text, "%s, %dx%d", kinds[transform->kind], transform->size.width,
                       transform->size.height);
        if (transform->layers)
            tf_text_printf(text, "x%d", transform->layers);
        tf_text_printf(text, ":\n%s%s", passes, ended ? "" : "\n");
    }
    return text->data && !text->failed ? text->data : "";
}
