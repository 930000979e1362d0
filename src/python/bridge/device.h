/* Running work on a device's own thread. */
#pragma once

#include "python/bridge/bridge.h"

typedef texfft_status python_job(texfft_context *context, void *arguments);

/* Waits for the job. Callers take turns. */
texfft_status python_run(python_device *device, python_job *job, void *arguments);
