/* Output that is either whole or absent: a temporary file beside the target, synced and renamed. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct io_output {
    FILE *stream; /* Write here. Errors need no checking: committing finds them. */
    char *path, *target, *temporary;
} io_output;

/* A link is followed, and a replaced file keeps its permissions and access list. A device or a
 * pipe, which cannot be replaced, is written directly. On failure *output is zeroed. */
texfft_status io_output_open(io_output *output, const char *path);

/* As fwrite(), for many megabytes. The disk takes each part while the next is copied, so that less
 * is left to wait for at the end. */
void io_write_bulk(FILE *stream, const void *bytes, size_t size);

/* Puts the file in place, or removes it when any write failed. Either way *output is zeroed. */
texfft_status io_output_commit(io_output *output);

/* Removes the temporary file. Accepts a zeroed output. */
void io_output_abandon(io_output *output);

/* Opens, writes and commits. */
texfft_status io_write_file(const char *path, const void *bytes, size_t size);

/* Fails when `path` could not be written: its folder is missing or read-only, say. It creates
 * nothing, so that a command can refuse before its work. */
texfft_status io_check_writable(const char *path);

/* Makes SIGINT, SIGTERM and SIGHUP remove all temporary files before they end the process, and
 * makes a file size limit an error instead of a signal. Call it once, at the start of main(). */
void io_clean_up_on_signals(void);
