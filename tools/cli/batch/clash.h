/* Refusing, before any work, a call that would write over something that it needs or has made. */
#pragma once

#include "batch/jobs.h"

/* Fails with TEXFFT_ERROR_INVALID when two outputs are one file, or an output is an input or
 * somebody's original. Marks the jobs that replace their own inputs. Files are compared as the
 * system sees them, whatever links or paths lead to them. */
texfft_status cli_check_clashes(const cli_call *call, const cli_jobs *jobs);
