/* A plan with its operands, which runs on dense arrays and watches every number that it must not
 * touch. A broken promise is TEXFFT_ERROR_DRIVER, and texfft_last_error() says where. */
#pragma once

#include "verify/object.h"

typedef struct verify_rig {
    texfft_plan_desc desc;
    bool atlas;
    texfft_plan *plan;
    verify_object objects[VERIFY_OUTPUT + 1]; /* By role. In one storage, the input's is unused. */
    const double *srgb; /* What the driver reads each sRGB code as. Null means the exact value. */
} verify_rig;

/* Destroy accepts a failed or zeroed rig. */
texfft_status verify_rig_create(verify_rig *rig, texfft_context *context,
                                const texfft_plan_desc *desc, bool atlas);
void verify_rig_destroy(verify_rig *rig);

/* Executes the plan once. `input` and `kernel` become what their storage really holds: rounded,
 * and zero beyond the extents. `output` is zero beyond its extents. */
texfft_status verify_rig_run(const verify_rig *rig, const verify_values *input,
                             const verify_values *kernel, const verify_values *output);
