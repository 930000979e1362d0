/* Messages and the progress line, on standard error. Any thread may call these. All text is printed
 * as plain text, so a file name cannot act on the terminal. */
#pragma once

#include "io/io.h"

typedef enum cli_volume { CLI_QUIET, CLI_NORMAL, CLI_VERBOSE } cli_volume;

/* Call it before any thread starts. */
void cli_set_volume(cli_volume volume);

void cli_error(const char *format, ...) TF_PRINTF(1);  /* Always printed. */
void cli_note(const char *format, ...) TF_PRINTF(1);   /* Unless --quiet. */
void cli_detail(const char *format, ...) TF_PRINTF(1); /* With --verbose. */

/* Prints each line of `text` as a detail. */
void cli_detail_lines(const char *text);

/* Prints the warnings about one file, and empties the list. */
void cli_flush_warnings(const char *path, io_warnings *warnings);

/* One line of results on standard output, which may share the terminal with the progress line. */
void cli_result(const char *format, ...) TF_PRINTF(1);

/* Draws the progress line when standard error is a terminal. It goes when `done` is `total`. */
void cli_progress(size_t done, size_t total, double seconds);

/* The same for the part of one file's work that is done, once that has taken a while. */
void cli_progress_within(double part);
