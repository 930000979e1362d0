/* Who may read a file that replaces another. */
#pragma once

#include <sys/stat.h>

/* Gives a new file, which only its owner can use so far, the owner, group, permissions, access list
 * and extended attributes of the one at `path`. Whatever cannot be given, nobody gains by it. */
void io_inherit_access(int descriptor, const char *path, const struct stat *old);
