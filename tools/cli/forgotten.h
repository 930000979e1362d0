/* A batch whose kernel was forgotten would take its last picture for one. These refuse that, and
 * pass any call that is not a batch. `role` names the kernel in the message. */
#pragma once

#include "command.h"

/* From the kernel alone, before any picture is read. */
texfft_status cli_check_kernel_given(const cli_call *call, const io_picture *kernel,
                                     const char *role);

/* From the kernel beside one of the pictures. */
texfft_status cli_check_kernel_beside(const cli_call *call, const io_picture *kernel,
                                      const io_picture *picture, const char *role);
