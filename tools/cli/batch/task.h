/* What a command does to each file. A single IN OUT is a batch of one. */
#pragma once

#include "arrays/steps.h"
#include "base/text.h"
#include "session.h"

/* One input on its way to one output. */
typedef struct cli_job {
    const char *input;
    char *output;   /* Null when nothing is written. */
    bool replaces;  /* The output is the input's own file. */
    bool unchanged; /* The result is the picture as it was read, so its file may be copied. */
    /* The data, in one of these. Writing takes the picture if there is one, or else the array. */
    io_picture picture;
    io_array array;
    cli_axes axes;  /* Of the array, for a transform. */
    tf_text report; /* For the file that --radial or --save-recipe names. */
} cli_job;

/* The operands of a command's plain form. */
typedef enum cli_operands { CLI_IN_OUT, CLI_IN_COMPANION_OUT, CLI_COMPANION_IN } cli_operands;

/* `prepare`, `process` and `release` run on the GPU's thread, and share `state_bytes` of memory
 * that starts zeroed. `read` runs on any thread, for several jobs at once. Errors need
 * not name the input, except in `read`. */
typedef struct cli_task {
    cli_operands operands;
    const char *extension; /* Of the files in --out-dir. Null keeps each input's. */
    bool keeps_scans; /* What may be a scan keeps its integers, though its result outgrows them. */
    bool summarises;  /* A result always holds less than its input, so it may not replace that. */
    size_t state_bytes;
    /* Before the GPU opens: reads what serves every job. May be null. */
    texfft_status (*prepare)(const cli_session *session, void *state);
    texfft_status (*read)(const cli_session *session, cli_job *job);
    /* Replaces the job's data by the result. Jobs arrive in the order of their inputs. */
    texfft_status (*process)(cli_session *session, void *state, cli_job *job);
    void (*release)(void *state);
} cli_task;
