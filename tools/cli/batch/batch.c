/* Joins a task to the pipeline, and accounts for every file. */
#include "batch/batch.h"

#include "base/system.h"
#include "batch/clash.h"
#include "batch/pipeline.h"
#include "files.h"
#include "io/memory.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

/* Decoding, a result and encoding each need about as much again as an input holds. */
enum { WORKING_COPIES = 4 };

/* CROWDED: memory ran out beside other files, so it gets a second try alone. */
typedef enum fate { PENDING = 0, CROWDED, FAILED, DONE } fate;

typedef struct record {
    fate fate;
    double read_seconds, process_seconds;
} record;

typedef struct batch {
    cli_session *session;
    const cli_task *task;
    cli_jobs jobs;
    record *records; /* One for each job, touched only by the thread that holds the job. */
    void *state;
    bool clashed;
    bool alone; /* Only one file is under way at a time. */
    double start;
    size_t settled; /* Guarded by the lock of stderr, like the progress line that shows it. */
} batch;

/* Ends a job. The error names `subject` first, if there is one. Returns false, to drop the job. */
static bool settle(batch *b, size_t item, texfft_status status, const char *subject)
{
    cli_empty_job(&b->jobs.at[item]);
    if (status == TEXFFT_ERROR_OUT_OF_MEMORY && !b->alone) {
        b->records[item].fate = CROWDED;
        return false;
    }
    b->records[item].fate = status == TEXFFT_OK ? DONE : FAILED;
    if (status != TEXFFT_OK)
        cli_error("%s%s%s", subject ? subject : "", subject ? ": " : "", texfft_last_error());
    flockfile(stderr);
    cli_progress(++b->settled, b->jobs.count, tf_seconds() - b->start);
    funlockfile(stderr);
    return false;
}

static size_t working_bytes(const cli_job *job)
{
    return WORKING_COPIES * ((job->picture.data ? io_picture_bytes(&job->picture) : 0) +
                             (job->array.data ? io_array_bytes(&job->array) : 0));
}

static texfft_status begin(void *user)
{
    batch *b = user;
    if (b->task->prepare)
        TF_TRY(b->task->prepare(b->session, b->state));
    TF_TRY(cli_open_gpu(b->session));
    const args_value *folder = &b->session->options->out_dir;
    if (folder->given) {
        TF_TRY(cli_make_folder(folder->text));
        /* A path through a new folder, such as new/.., leads somewhere only now. */
        const texfft_status status = cli_check_clashes(b->session->call, &b->jobs);
        b->clashed = status == TEXFFT_ERROR_INVALID;
        TF_TRY(status);
    }
    const char *report = cli_report_path(b->session->options);
    return report ? io_check_writable(report) : TEXFFT_OK;
}

static bool read_job(void *user, size_t item, size_t *bytes)
{
    batch *b = user;
    if (b->records[item].fate >= FAILED)
        return false;
    const double start = tf_seconds();
    const texfft_status status = b->task->read(b->session, &b->jobs.at[item]);
    b->records[item].read_seconds = tf_seconds() - start;
    *bytes = working_bytes(&b->jobs.at[item]);
    return status == TEXFFT_OK || settle(b, item, status, NULL);
}

static bool process_job(void *user, size_t item, size_t *bytes)
{
    batch *b = user;
    cli_job *job = &b->jobs.at[item];
    texfft_status status = cli_check_output(b->session, job);
    if (status != TEXFFT_OK)
        return settle(b, item, status, NULL);

    cli_announce_device(b->session);
    const double start = tf_seconds();
    status = b->task->process(b->session, b->state, job);
    b->records[item].process_seconds = tf_seconds() - start;
    *bytes = working_bytes(job);
    return status == TEXFFT_OK || settle(b, item, status, job->input);
}

static void write_job(void *user, size_t item)
{
    batch *b = user;
    cli_job *job = &b->jobs.at[item];
    const double start = tf_seconds();
    const texfft_status status = cli_write_job(b->session, job);
    if (status == TEXFFT_OK)
        cli_detail("%s: read in %.0f ms, processed in %.0f ms, written in %.0f ms", job->input,
                   1e3 * b->records[item].read_seconds, 1e3 * b->records[item].process_seconds,
                   1e3 * (tf_seconds() - start));
    settle(b, item, status, NULL);
}

/* Closing a GPU takes about as long as writing a picture, so the two overlap. */
static void end(void *user)
{
    batch *b = user;
    b->task->release(b->state);
    memset(b->state, 0, b->task->state_bytes);
    common_gpu_close(&b->session->gpu);
}

static size_t count_fate(const batch *b, fate wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < b->jobs.count; i++)
        count += b->records[i].fate == wanted;
    return count;
}

static texfft_status list_jobs(batch *b)
{
    if (!b->records || !b->state)
        return TF_OUT_OF_MEMORY();
    TF_TRY(cli_list_jobs(b->session->call, &b->jobs));
    return cli_check_clashes(b->session->call, &b->jobs);
}

static texfft_status run_jobs(batch *b)
{
    const cli_stages stages = {b, begin, read_job, process_job, write_job, end};
    const args_value *jobs = &b->session->options->jobs;
    const cli_pipeline_limits limits = {
        .workers = jobs->given ? (size_t)jobs->number : (size_t)tf_cores(),
        .bytes = io_available_memory() / 2,
    };
    b->alone = b->jobs.count == 1;
    cli_progress(0, b->jobs.count, 0);
    TF_TRY(cli_run_pipeline(&stages, b->jobs.count, limits));
    if (count_fate(b, CROWDED) == 0)
        return TEXFFT_OK;
    b->alone = true;
    return cli_run_pipeline(&stages, b->jobs.count, (cli_pipeline_limits){.workers = 1});
}

static cli_exit summarise(const batch *b)
{
    const size_t failed = count_fate(b, FAILED), count = b->jobs.count;
    const double seconds = tf_seconds() - b->start;
    const args_value *folder = &b->session->options->out_dir;
    if (folder->given && failed < count)
        cli_note("wrote %zu file%s to %s in %.1f s", count - failed, count - failed == 1 ? "" : "s",
                 folder->text, seconds);
    cli_detail("%.0f ms in all", 1e3 * seconds);
    if (failed > 0 && count > 1) {
        cli_error("%zu of %zu files failed:", failed, count);
        for (size_t i = 0; i < count; i++)
            if (b->records[i].fate == FAILED)
                cli_error("  %s", b->jobs.at[i].input);
    }
    return failed > 0 ? CLI_FAILURE : CLI_SUCCESS;
}

cli_exit cli_run_batch(cli_session *session)
{
    const cli_call *call = session->call;
    batch b = {
        .session = session,
        .task = call->command->task,
        .records = calloc(call->input_count, sizeof *b.records),
        .state = calloc(1, call->command->task->state_bytes),
        .start = tf_seconds(),
    };
    texfft_status status = list_jobs(&b);
    cli_exit outcome = status == TEXFFT_ERROR_INVALID ? CLI_WRONG_CALL : CLI_FAILURE;
    if (status == TEXFFT_OK)
        status = run_jobs(&b);
    cli_progress(b.jobs.count, b.jobs.count, 0);
    if (status == TEXFFT_OK)
        outcome = summarise(&b);
    else
        cli_error("%s", texfft_last_error());
    cli_free_jobs(&b.jobs);
    free(b.records);
    free(b.state);
    return b.clashed ? CLI_WRONG_CALL : outcome;
}
