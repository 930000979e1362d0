/* Plans that do more work on each result as they store it: see tf_epilogue. They serve the picture
 * code, and are no part of the public API. */
#pragma once

#include "gl/engine.h"

/* As texfft_plan_create(). The output must be real, and at level 0 of a texture. */
texfft_status tf_plan_create_with_epilogue(texfft_context *context, texfft_plan **plan,
                                           const texfft_plan_desc *desc, tf_epilogue epilogue);

/* As texfft_convolve(), or as texfft_execute() for another kind, which ignores `kernel`. The
 * epilogue's textures are of the output's kind and format. */
texfft_status tf_execute_with_epilogue(texfft_plan *plan, texfft_data input, texfft_data kernel,
                                       texfft_data output, tf_epilogue_data epilogue);
