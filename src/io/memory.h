/* Refusing an allocation that the machine could not back, before it is made. */
#pragma once

#include "base/error.h"

/* The least of the system's available memory, what the control group has left, and what the
 * process's own limits leave. */
size_t io_available_memory(void);

/* Fails with TEXFFT_ERROR_OUT_OF_MEMORY, and a sentence with both figures, when `bytes` more are
 * not available. A double, so that a product of sizes cannot overflow on its way here. */
texfft_status io_check_memory(double bytes);

/* Checks, then allocates with malloc(). Null on failure, with the error's sentence set. */
void *io_allocate(size_t bytes);

/* Changes a block's size from `bytes` to `wanted`, and keeps what fits. A large block is remapped,
 * not copied. Only growing can fail, and then the block is unchanged. */
texfft_status io_resize(void **block, size_t bytes, size_t wanted);
