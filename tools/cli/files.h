/* Reading and writing files as the flags ask, with their warnings printed. */
#pragma once

#include "batch/task.h"

/* Missing samples that the flags allow are left as NaN, for src/imaging to work around. */
texfft_status cli_read_picture(const cli_session *session, const char *path, io_picture *picture);

/* A kernel or a mask, with its gaps filled. --values and --hdu are about the inputs, and so is
 * --layout unless the caller passes it on. `layout` may be null. */
texfft_status cli_read_weights(const cli_session *session, const char *path, const char *layout,
                               io_picture *picture);

/* With its gaps filled. With `keep_doubles`, a file of doubles gives doubles at either precision.
 */
texfft_status cli_read_array(const cli_session *session, const char *path,
                             texfft_precision precision, bool keep_doubles, io_array *array);

/* A task's `read`, for a command that works on pictures. */
texfft_status cli_read_job_picture(const cli_session *session, cli_job *job);

/* The type of sample in which to keep the job's result, if it is like `picture`. */
io_sample cli_result_sample(const cli_session *session, const cli_job *job,
                            const io_picture *picture);

/* Whether the job's picture holds counts that its output will store as they are, if they fit. */
bool cli_keeps_counts(const cli_session *session, const cli_job *job);

/* Fails if the job's result cannot be written, as far as that is known before the work. */
texfft_status cli_check_output(const cli_session *session, const cli_job *job);

/* Writes the job's picture or array, and its report. An array may be used up. */
texfft_status cli_write_job(const cli_session *session, cli_job *job);
