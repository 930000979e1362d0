/* Sorts every file of a call by its identity, so that those that clash lie side by side. */
#include "batch/clash.h"

#include "base/system.h"
#include "io/format.h"
#include "math/integer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* A file is a device and an inode. One that does not exist yet is its folder's, and a name. */
typedef struct use {
    uintmax_t device, inode;
    const char *name;
    const char *path;
    cli_job *job; /* Null for a file that serves the whole call. */
    bool written;
    size_t order;
} use;

typedef struct use_list {
    use *at;
    size_t count;
} use_list;

static void add_use(use_list *list, const char *path, cli_job *job, bool written)
{
    if (!path)
        return;
    use entry = {.name = "", .path = path, .job = job, .written = written, .order = list->count};
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return;
    } else if (!written) {
        return;
    } else {
        char folder[PATH_MAX];
        entry.name = cli_base_name(path);
        snprintf(folder, sizeof folder, "%.*s.", (int)(entry.name - path), path);
        if (stat(folder, &status) != 0) {
            status = (struct stat){0};
            entry.name = path;
        }
    }
    entry.device = (uintmax_t)status.st_dev;
    entry.inode = (uintmax_t)status.st_ino;
    list->at[list->count++] = entry;
}

static int compare_files(const use *a, const use *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Among the uses of one file, those that write it come first. */
static int compare_uses(const void *left, const void *right)
{
    const use *a = left, *b = right;
    const int files = compare_files(a, b);
    if (files != 0)
        return files;
    if (a->written != b->written)
        return a->written ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static texfft_status check_pair(const cli_call *call, const use *writer, const use *other)
{
    if (other->written && writer->job && other->job)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s and %s would both be written to %s",
                       writer->job->input, other->job->input, writer->path);
    if (other->written)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "two outputs would both be written to %s",
                       writer->path);
    const bool own = writer->job && writer->job == other->job;
    if (own && call->command->task->summarises)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "the output %s would replace the input %s, and hold less than it did, so "
                       "--replace cannot allow it",
                       writer->path, other->path);
    if (own && call->options.replace.given) {
        writer->job->replaces = true;
        return TEXFFT_OK;
    }
    return TF_FAIL(TEXFFT_ERROR_INVALID, "the output %s would replace the input %s%s", writer->path,
                   other->path, own ? "; give --replace if you mean that" : "");
}

/* Whatever its name, a picture has a zero byte near its start. So has a recipe in UTF-16. */
static bool holds_other_than_text(const char *path)
{
    struct stat status;
    if (io_has_extension(path, "json") || io_has_extension(path, "csv") ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[256];
    FILE *file = fopen(path, "rb");
    const bool zero = file && memchr(start, 0, fread(start, 1, sizeof start, file));
    if (file)
        fclose(file);
    return zero;
}

/* A forgotten value makes the flag swallow a picture's name, which text would then replace. */
static texfft_status check_report(const cli_options *options)
{
    const char *path = cli_report_path(options);
    if (!path || (io_check_format(path, NULL) != TEXFFT_OK && !holds_other_than_text(path)))
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID, "%s writes text, but %s names a picture or an array",
                   options->radial.given ? "--radial" : "--save-recipe", path);
}

typedef struct name_count {
    const char *start;
    size_t length, count;
} name_count;

static void count_name(void *user, tf_file_facts file)
{
    name_count *names = user;
    names->count += file.name[0] != '.' && strncmp(file.name, names->start, names->length) == 0;
}

/* Whether a pattern such as `*` or `m31.*` gives the operands: the last two are neighbours in a
 * folder, in a shell's order, and nothing but operands begins as both of them do. */
static bool may_be_expansion(const cli_call *call, const char *before, const char *output)
{
    const char *first = cli_base_name(before), *second = cli_base_name(output);
    const size_t lead = (size_t)(second - output);
    if (first != before + lead || strncmp(before, output, lead) != 0 ||
        (strcmp(first, second) > 0 && strcasecmp(first, second) > 0))
        return false;
    name_count names = {second, 0, 0};
    while (first[names.length] && first[names.length] == second[names.length])
        names.length++;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)lead, output);
    tf_folder_visit(folder, count_name, &names);
    return names.count <= (call->companion ? 3 : 2);
}

/* Scripts edit a picture's spectrum with NumPy and make it again. So an array is spared only where
 * it may be one more input: beside another array, or at the end of what a pattern matched. */
static bool is_spared(const cli_call *call, const cli_job *job)
{
    const bool kernel = call->command->task->operands == CLI_IN_COMPANION_OUT;
    const char *before = kernel ? call->companion : job->input;
    const bool may_be_input = call->output
                                  ? io_path_is_array(job->input) || io_path_is_array(before) ||
                                        may_be_expansion(call, before, job->output)
                                  : io_path_is_array(job->input) && !call->command->task->extension;
    return (!io_path_is_array(job->output) || may_be_input) && io_file_is_original(job->output);
}

/* A shell's pattern that matches two files makes the second an output. */
static texfft_status check_originals(const cli_call *call, const cli_jobs *jobs)
{
    for (const cli_job *job = jobs->at; job < jobs->at + jobs->count; job++)
        if (job->output && !job->replaces && is_spared(call, job))
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "the output %s exists and was not written by texfft; give --overwrite "
                           "to replace it%s",
                           job->output,
                           call->options.out_dir.given ? "" : ", or --out-dir if it is an input");
    return TEXFFT_OK;
}

texfft_status cli_check_clashes(const cli_call *call, const cli_jobs *jobs)
{
    const char *const read_once[] = {call->companion, call->options.shared.mask.text,
                                     call->options.shared.recipe.text};
    use_list list = {.at = calloc(2 * jobs->count + TF_COUNT(read_once) + 1, sizeof *list.at)};
    if (!list.at)
        return TF_OUT_OF_MEMORY();
    for (size_t i = 0; i < TF_COUNT(read_once); i++)
        add_use(&list, read_once[i], NULL, false);
    for (cli_job *job = jobs->at; job < jobs->at + jobs->count; job++) {
        add_use(&list, job->input, job, false);
        add_use(&list, job->output, job, true);
    }
    add_use(&list, cli_report_path(&call->options), NULL, true);
    qsort(list.at, list.count, sizeof *list.at, compare_uses);

    texfft_status status = TEXFFT_OK;
    for (size_t first = 0, i = 1; i < list.count && status == TEXFFT_OK; i++) {
        if (compare_files(&list.at[first], &list.at[i]) != 0)
            first = i;
        else if (list.at[first].written)
            status = check_pair(call, &list.at[first], &list.at[i]);
    }
    free(list.at);
    TF_TRY(status);
    TF_TRY(check_report(&call->options));
    return call->options.overwrite.given ? TEXFFT_OK : check_originals(call, jobs);
}
