/* Turns flags into the options of src/io, and its warnings into messages. */
#include "files.h"

#include "batch/jobs.h"
#include "io/finite.h"
#include "io/output.h"

#include <float.h>
#include <math.h>

/* A transform sums a plane, with its mirror images or its margin. */
enum { SUM_HEADROOM = 8 };

static double largest_sample(const io_picture *picture)
{
    return picture->sample == IO_FLOAT32
               ? io_largest_magnitude(picture->data, io_picture_bytes(picture) / sizeof(float))
               : 1;
}

texfft_status cli_check_headroom(double largest, size_t pixels)
{
    if (largest * (double)pixels * SUM_HEADROOM <= FLT_MAX)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID,
                   "its values reach %.3g, so their sum would overflow single precision; scale "
                   "them, or if that value marks missing data, make it NaN for --fill-nan",
                   largest);
}

texfft_status cli_read_picture(const cli_session *session, const char *path, bool weights,
                               io_picture *picture)
{
    io_warnings warnings = {0};
    io_read_options options = args_read_options(&session->options->shared, &warnings);
    TF_TRY(io_picture_read(picture, path, &options));
    if (weights)
        TF_TRY(io_picture_convert(picture, IO_FLOAT32));
    cli_flush_warnings(path, &warnings);
    return cli_about(path,
                     cli_check_headroom(largest_sample(picture), picture->width * picture->height));
}

texfft_status cli_read_array(const cli_session *session, const char *path,
                             texfft_precision precision, io_array *array)
{
    io_warnings warnings = {0};
    io_read_options options = args_read_options(&session->options->shared, &warnings);
    options.precision = precision;
    TF_TRY(io_array_read(array, path, &options));
    cli_flush_warnings(path, &warnings);
    return TEXFFT_OK;
}

texfft_status cli_read_job_picture(const cli_session *session, cli_job *job)
{
    return cli_read_picture(session, job->input, false, &job->picture);
}

io_sample cli_stored_sample(const cli_session *session, const io_picture *picture, const char *path)
{
    const io_write_options options = args_write_options(&session->options->shared, NULL);
    return io_stored_sample(picture, path, &options);
}

texfft_status cli_write_job(const cli_session *session, cli_job *job)
{
    if (!job->output)
        return TEXFFT_OK;
    if (job->report.failed)
        return TF_OUT_OF_MEMORY();
    if (!isfinite(largest_sample(&job->picture)))
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "%s: the result overflows single precision",
                       job->input);
    io_warnings warnings = {0};
    const io_write_options options = args_write_options(&session->options->shared, &warnings);
    TF_TRY(job->picture.data ? io_picture_write(&job->picture, job->output, &options)
                             : io_array_write(&job->array, job->output, &options));
    cli_flush_warnings(job->output, &warnings);
    const char *report = cli_report_path(session->options);
    return report ? io_write_file(report, job->report.data, job->report.length) : TEXFFT_OK;
}
