/* Which engine runs a plan that names none. */
#pragma once

#include "texfft.h"

/* What TEXFFT_ENGINE_AUTO means in single precision. A software renderer runs fragment shaders
 * faster than compute kernels, and compiles far fewer of them. */
static inline texfft_engine tf_faster_engine(const texfft_device_info *device,
                                             texfft_schedule schedule)
{
    return device->compute && !device->software && schedule == TEXFFT_SCHEDULE_FAST
               ? TEXFFT_ENGINE_COMPUTE
               : TEXFFT_ENGINE_FRAGMENT;
}
