/* The kernel of convolve and the PSF of deconvolve: a file, or gaussian:SIGMA. */
#pragma once

#include "imaging/restore/restore.h"
#include "pages.h"

/* The state of such a task. Its page function gets `imaging`, and may cast that back. */
typedef struct cli_convolving {
    cli_imaging imaging; /* Its companion is the kernel's file. */
    io_picture slices;   /* The same as a volume, if its planes may be colours or slices. */
    const char *role;
    imaging_kernel kernel; /* For the picture in hand. */
} cli_convolving;

/* A command's `check`. */
bool cli_check_kernel(const cli_call *call, args_result *result);

/* `role` names it in messages. */
texfft_status cli_read_kernel(const cli_session *session, cli_convolving *state, const char *role);

/* Sets state->kernel, and runs the function on each page of the job, or on each volume. */
texfft_status cli_map_with_kernel(cli_session *session, cli_convolving *state, cli_job *job,
                                  cli_page_function *function);

/* The mean over the kernel's channels of the sum of its weights, as they are applied. */
double cli_kernel_sum(const imaging_kernel *kernel);

/* A task's `release`. */
void cli_release_kernel(void *state);
