/* What a batch asks of the operating system. */
#pragma once

#include "base/error.h"

/* The cores that this process may run on: one or more. */
size_t cli_core_count(void);

/* Creates the folder and any missing parents, and fails unless files can be made in it. */
texfft_status cli_make_folder(const char *path);

/* Mesa maps a sparse index in its shader cache, and dies of SIGBUS when the disk has no room for a
 * page of it. This turns that cache off on a full disk. Call it before any thread starts. */
void cli_spare_a_full_cache(void);
