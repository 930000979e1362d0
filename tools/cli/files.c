/* Turns flags into the options of src/io, and its warnings into messages. */
#include "files.h"

#include "batch/jobs.h"
#include "common/page.h"
#include "imaging/gaps.h"
#include "imaging/values.h"
#include "io/format.h"
#include "io/output.h"

/* ---- Reading --------------------------------------------------------------------------------- */

static texfft_status note_gaps(const cli_session *session, const char *path,
                               const imaging_picture *all)
{
    const size_t count = all->sample < IMAGING_FLOAT32 ? 0 : imaging_survey_of(all).missing;
    const bool fill = session->options->shared.fill_nan.given;
    const char *plural = count == 1 ? "" : "s";
    if (fill && count == imaging_pixels(all) * all->channels)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s: every sample is missing, so only --fill-value can fill them", path);
    if (count > 0 && fill)
        cli_note("%s: filling %zu missing sample%s from what lies around", path, count, plural);
    else if (count > 0)
        cli_note("%s: working around %zu missing sample%s", path, count, plural);
    return TEXFFT_OK;
}

/* `planes` pictures follow one another in memory. */
static texfft_status fill_planes(const cli_session *session, const char *path,
                                 imaging_picture plane, size_t planes)
{
    imaging_picture stack = plane;
    stack.depth = planes;
    TF_TRY(note_gaps(session, path, &stack));
    imaging_fill_empty_planes(&stack);
    for (size_t i = 0; i < planes; i++) {
        TF_TRY(cli_about(path, imaging_fill_missing(&plane)));
        plane.data = (char *)plane.data + imaging_picture_bytes(&plane);
    }
    return TEXFFT_OK;
}

static texfft_status read_picture(const char *path, io_read_options options, io_picture *picture)
{
    io_warnings warnings = {0};
    options.warnings = &warnings;
    TF_TRY(io_picture_read(picture, path, &options));
    cli_flush_warnings(path, &warnings);
    return TEXFFT_OK;
}

texfft_status cli_read_picture(const cli_session *session, const char *path, io_picture *picture)
{
    const io_read_options options = args_read_options(&session->options->shared, NULL);
    TF_TRY(read_picture(path, options, picture));
    if (options.keep_nan) {
        const imaging_picture all = common_pages(picture, 0, picture->pages);
        TF_TRY(note_gaps(session, path, &all));
        if (session->options->shared.fill_nan.given)
            imaging_fill_empty_planes(&all);
    }
    return TEXFFT_OK;
}

texfft_status cli_read_weights(const cli_session *session, const char *path, const char *layout,
                               io_picture *picture)
{
    io_read_options options = args_weights_options(&session->options->shared, NULL);
    options.layout = layout;
    TF_TRY(read_picture(path, options, picture));
    return options.keep_nan ? fill_planes(session, path, common_page(picture, 0), picture->pages)
                            : TEXFFT_OK;
}

/* A plane is the last two axes, or the two before a last axis of channels. */
static texfft_status fill_array(const cli_session *session, const char *path, const io_array *array)
{
    const io_shape *shape = &array->shape;
    imaging_picture plane = {.height = 1,
                             .channels = array->is_complex ? 2 : 1,
                             .sample = array->precision == TEXFFT_DOUBLE ? IMAGING_FLOAT64
                                                                         : IMAGING_FLOAT32,
                             .data = array->data};
    int rank = shape->rank;
    const bool channels_last = array->names[rank - 1] == 'C' || io_array_may_be_colour(array);
    if (channels_last && plane.channels * shape->size[rank - 1] <= IMAGING_MAX_CHANNELS)
        plane.channels *= shape->size[--rank];
    plane.width = shape->size[rank - 1];
    if (rank > 1)
        plane.height = shape->size[rank - 2];
    return fill_planes(session, path, plane, io_array_bytes(array) / imaging_picture_bytes(&plane));
}

texfft_status cli_read_array(const cli_session *session, const char *path,
                             texfft_precision precision, bool keep_doubles, io_array *array)
{
    io_warnings warnings = {0};
    io_read_options options = args_read_options(&session->options->shared, &warnings);
    options.precision = precision;
    options.keep_doubles = keep_doubles;
    TF_TRY(io_array_read(array, path, &options));
    cli_flush_warnings(path, &warnings);
    return options.keep_nan ? fill_array(session, path, array) : TEXFFT_OK;
}

texfft_status cli_read_job_picture(const cli_session *session, cli_job *job)
{
    return cli_read_picture(session, job->input, &job->picture);
}

/* ---- Writing --------------------------------------------------------------------------------- */

static io_write_options write_options(const cli_session *session, const cli_job *job,
                                      io_warnings *warnings)
{
    io_write_options options = args_write_options(&session->options->shared, warnings);
    options.clip = session->call->command->task->keeps_scans && job->picture.metadata.may_be_scan;
    options.whole = job->replaces;
    options.command = session->call->line;
    return options;
}

io_sample cli_result_sample(const cli_session *session, const cli_job *job,
                            const io_picture *picture)
{
    const io_write_options options = write_options(session, job, NULL);
    return io_stored_sample(picture, job->output, &options);
}

bool cli_keeps_counts(const cli_session *session, const cli_job *job)
{
    const io_picture *picture = &job->picture;
    const io_format *format = NULL;
    return job->output && picture->metadata.measured && picture->sample < IO_FLOAT32 &&
           !session->options->shared.depth.given && !io_path_is_array(job->output) &&
           io_format_of_path(job->output, &format) == TEXFFT_OK &&
           format->capabilities & IO_HAS_ANY_NUMBER;
}

texfft_status cli_check_output(const cli_session *session, const cli_job *job)
{
    if (!job->output)
        return TEXFFT_OK;
    TF_TRY(io_check_writable(job->output));
    const io_write_options options = write_options(session, job, NULL);
    return job->replaces && job->picture.data ? io_check_whole(&job->picture, job->output, &options)
                                              : TEXFFT_OK;
}

static texfft_status write_result(const cli_session *session, cli_job *job)
{
    io_warnings warnings = {0};
    const io_write_options options = write_options(session, job, &warnings);
    if (!job->picture.data)
        TF_TRY(io_array_write(&job->array, job->output, &options));
    else if (job->unchanged)
        TF_TRY(io_picture_write_unchanged(&job->picture, job->input, job->output, &options));
    else
        TF_TRY(io_picture_write(&job->picture, job->output, &options));
    cli_flush_warnings(job->output, &warnings);
    return TEXFFT_OK;
}

texfft_status cli_write_job(const cli_session *session, cli_job *job)
{
    if (job->report.failed)
        return TF_OUT_OF_MEMORY();
    if (job->output)
        TF_TRY(write_result(session, job));
    const char *report = cli_report_path(session->options);
    return report ? io_write_file(report, job->report.data, job->report.length) : TEXFFT_OK;
}
