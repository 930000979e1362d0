/* Finding out what the current context can do. */
#pragma once

#include "gl/device.h"

/* Fills in a zeroed device's functions, description and capabilities, and creates no object. A null
 * `lookup` means that no context is current. */
texfft_status tf_read_capabilities(tf_device *device, const texfft_context_desc *desc,
                                   tf_gl_lookup lookup);
