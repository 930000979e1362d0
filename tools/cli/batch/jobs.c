/* Names each input's output, and makes their folder. */
#include "batch/jobs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *cli_report_path(const cli_options *options)
{
    return options->radial.given ? options->radial.text : options->save_recipe.text;
}

/* Null when the input's own name will do. A GIF, or a JPEG asked for at 16 bits, cannot be written
 * back, and goes to a lossless format that can hold it. */
static const char *new_extension(const cli_call *call, const char *input)
{
    if (call->options.format.given)
        return cli_format_extension(&call->options);
    const io_write_options write = args_write_options(&call->options.shared, NULL);
    const char *extension = call->command->task->extension;
    if (!extension && io_check_format(input, &write) == TEXFFT_OK)
        return NULL;
    if (extension && strcmp(extension, "png") != 0)
        return extension;
    return write.depth == 32 ? "tif" : "png";
}

/* Results are not compressed, so that of m31.fits.gz is m31.fits. The caller frees the name. */
static char *unwrapped_name(const char *input)
{
    char *name = strdup(cli_base_name(input)), *dot = name ? strrchr(name, '.') : NULL;
    if (dot && dot != name && (strcasecmp(dot, ".gz") == 0 || strcasecmp(dot, ".fz") == 0))
        *dot = '\0';
    return name;
}

static char *name_in_folder(const cli_call *call, const char *input)
{
    char *name = unwrapped_name(input);
    if (!name)
        return NULL;
    const char *folder = call->options.out_dir.text;
    const char *extension = new_extension(call, name);
    const char *dot = strrchr(name, '.');

    tf_text path = {0};
    tf_text_printf(&path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    tf_text_append(&path, name,
                   extension && dot && dot != name ? (size_t)(dot - name) : strlen(name));
    if (extension)
        tf_text_printf(&path, ".%s", extension);
    if (path.failed)
        tf_text_free(&path);
    free(name);
    return path.data;
}

texfft_status cli_list_jobs(const cli_call *call, cli_jobs *jobs)
{
    *jobs = (cli_jobs){.at = calloc(call->input_count, sizeof *jobs->at)};
    if (!jobs->at)
        return TF_OUT_OF_MEMORY();
    jobs->count = call->input_count;
    for (size_t i = 0; i < jobs->count; i++) {
        cli_job *job = &jobs->at[i];
        job->input = call->inputs[i];
        if (!call->output && !call->options.out_dir.given)
            continue;
        job->output = call->output ? strdup(call->output) : name_in_folder(call, job->input);
        if (!job->output)
            return TF_OUT_OF_MEMORY();
    }
    return TEXFFT_OK;
}

void cli_empty_job(cli_job *job)
{
    io_picture_free(&job->picture);
    io_array_free(&job->array);
    tf_text_free(&job->report);
}

void cli_free_jobs(cli_jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        cli_empty_job(&jobs->at[i]);
        free(jobs->at[i].output);
    }
    free(jobs->at);
    *jobs = (cli_jobs){0};
}

/* Returns an errno value. A parent that cannot be made shows in the last step's error. */
static int make_with_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    struct stat status;
    if ((mkdir(path, 0777) != 0 && errno != EEXIST) || stat(path, &status) != 0)
        return errno;
    if (!S_ISDIR(status.st_mode))
        return ENOTDIR;
    return access(path, W_OK | X_OK) == 0 ? 0 : errno;
}

texfft_status cli_make_folder(const char *path)
{
    char *copy = strdup(path);
    if (!copy)
        return TF_OUT_OF_MEMORY();
    const int error = make_with_parents(copy);
    free(copy);
    if (error)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s: cannot be the output folder: %s", path,
                       strerror(error));
    return TEXFFT_OK;
}
