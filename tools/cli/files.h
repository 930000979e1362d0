/* Reading and writing files as the flags ask, with their warnings printed. */
#pragma once

#include "batch/task.h"

/* With `weights`, a zero in a file of signed integers stays zero, and does not become mid-grey. */
texfft_status cli_read_picture(const cli_session *session, const char *path, bool weights,
                               io_picture *picture);
texfft_status cli_read_array(const cli_session *session, const char *path,
                             texfft_precision precision, io_array *array);

/* Refuses values so large that the transform of a plane could overflow. Pictures are checked as
 * they are read. */
texfft_status cli_check_headroom(double largest, size_t pixels);

/* A task's `read`, for a command that works on pictures. */
texfft_status cli_read_job_picture(const cli_session *session, cli_job *job);

/* The type of sample in which the file `path` would store the picture. */
io_sample cli_stored_sample(const cli_session *session, const io_picture *picture,
                            const char *path);

/* Writes the job's picture or array, and its report. An array may be used up. */
texfft_status cli_write_job(const cli_session *session, cli_job *job);
