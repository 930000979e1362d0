/* texfft's table of commands, and the reading of a whole command line. */
#pragma once

#include "options.h"

typedef struct cli_call cli_call;
struct cli_session;
struct cli_task;

typedef struct cli_command {
    args_syntax syntax;
    /* Refuses flags and operands that make no sense together. It opens no file. May be null. */
    bool (*check)(const cli_call *call, args_result *result);
    /* A command either works on files one by one, which gives it a batch form, or just runs. */
    const struct cli_task *task;
    texfft_status (*run)(struct cli_session *session);
} cli_command;

struct cli_call {
    const cli_command *command; /* Null when the line names none. */
    cli_options options;
    char **inputs; /* The operands, but for the next two. Within the caller's argv. */
    size_t input_count;
    const char *companion; /* The kernel, PSF or reference that serves every input; or null. */
    const char *output;    /* Null in a batch, and when nothing is written. */
    const char *line;      /* As it was typed, after the program's name; or null. */
};

extern const cli_command *const cli_commands[]; /* Ended by null. */

extern const cli_command cli_info, cli_fft, cli_ifft, cli_spectrum, cli_filter, cli_descreen,
    cli_convolve, cli_deconvolve, cli_register, cli_mri, cli_peak, cli_tune;

/* Reads and checks the `count` words after the program's name, which it may reorder. Like
 * args_parse(), it opens no file and prints nothing. */
args_outcome cli_parse(size_t count, char **words, cli_call *call, args_result *result);
