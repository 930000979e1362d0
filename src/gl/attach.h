/* Making a device for the current context, with all that its plans share. */
#pragma once

#include "gl/device.h"

/* `own` says that the library made the context, and so may set its lasting state. */
texfft_status tf_device_create(tf_device **device, const texfft_context_desc *desc, bool own);

/* Accepts null. */
void tf_device_destroy(tf_device *device);
