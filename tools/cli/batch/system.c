/* Cores and folders. Built with _GNU_SOURCE, for the affinity mask where there is one. */
#include "batch/system.h"

#include "math/integer.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

size_t cli_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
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

void cli_spare_a_full_cache(void)
{
    enum { LEAST_BYTES = 4 << 20 }; /* The index takes a third of it. */
    const char *const folders[] = {getenv("MESA_SHADER_CACHE_DIR"), getenv("XDG_CACHE_HOME"),
                                   getenv("HOME")};
    for (size_t i = 0; i < TF_COUNT(folders); i++) {
        struct statvfs disk;
        if (!folders[i] || statvfs(folders[i], &disk) != 0)
            continue;
        if (disk.f_blocks > 0 && (double)disk.f_bavail * (double)disk.f_frsize < LEAST_BYTES)
            setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
        return;
    }
}
