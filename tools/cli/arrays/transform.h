/* What fft and ifft have in common: choosing the axes, and running the plans. */
#pragma once

#include "batch/task.h"

/* The state of both tasks: the plans for the last shape, kept for the next file. */
typedef struct cli_transformer {
    io_shape shape;
    cli_axes axes;
    texfft_precision precision;
    cli_steps steps;
    texfft_plan *plans[IO_MAX_RANK];
} cli_transformer;

/* Reads the job's array, and finds the axes that the flags name in it. */
texfft_status cli_read_with_axes(const cli_session *session, cli_job *job);

/* Says so if the job's doubles will be transformed in single precision, or refuses if its file
 * would then be replaced. */
texfft_status cli_check_precision(const cli_session *session, const cli_job *job);

/* Replaces the array by its transform. `signal` is the shape on the signal's side. */
texfft_status cli_transform(cli_session *session, cli_transformer *transformer, io_array *array,
                            io_shape signal, const cli_axes *axes, texfft_kind kind);

/* As numpy.fft.fftshift, or ifftshift without `centre`. They differ along odd axes. The halved axis
 * of a real transform has no negative frequencies, and stays. */
void cli_shift_spectrum(io_array *array, const cli_axes *axes, bool real, bool centre);

/* A task's `release`. */
void cli_release_transformer(void *transformer);
