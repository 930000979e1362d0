/* The jobs of a call, with their output names. */
#pragma once

#include "batch/task.h"

typedef struct cli_jobs {
    cli_job *at;
    size_t count;
} cli_jobs;

/* Touches no file. Free the list whether or not it succeeds. */
texfft_status cli_list_jobs(const cli_call *call, cli_jobs *jobs);

void cli_free_jobs(cli_jobs *jobs);

/* Frees the job's data, and keeps its names. */
void cli_empty_job(cli_job *job);

/* The file that --radial or --save-recipe names, or null. */
const char *cli_report_path(const cli_options *options);

/* The part of a path after its last slash. */
const char *cli_base_name(const char *path);

/* Creates the folder and any missing parents, and fails unless files can be made in it. */
texfft_status cli_make_folder(const char *path);
