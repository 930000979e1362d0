/* Asks the kernel how much memory is left. Linux grants far more than it can back, and then kills
 * the process that touches it, so a successful malloc() proves nothing. */
#include "io/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef MADV_HUGEPAGE
#include <malloc.h>
#endif

/* Asking costs more than a block of this size does. */
enum { SMALL_BYTES = 4 << 20 };

/* The number after `key` on the first line that starts with it, or `fallback`. */
static double number_in(const char *folder, const char *name, const char *key, double fallback)
{
    char path[1024], line[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return fallback;
    double number = fallback;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *end = NULL;
        const unsigned long long value = strtoull(line + strlen(key), &end, 10);
        if (end != line + strlen(key))
            number = (double)value;
        break;
    }
    fclose(file);
    return number;
}

static const struct hierarchy {
    const char *marker, *root, *limit, *usage, *cache[2];
} hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", {"inactive_file ", "active_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_inactive_file ", "total_active_file "}},
};

/* The least that a group or any of its ancestors has left. Cached files give way when pressed. */
static double left_in_group(const struct hierarchy *kind, char *group)
{
    double left = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[640];
        snprintf(folder, sizeof folder, "%s%s", kind->root, group);
        const double limit = number_in(folder, kind->limit, "", INFINITY);
        if (limit < 0x1p62)
            left = fmin(left, limit - number_in(folder, kind->usage, "", 0) +
                                  number_in(folder, "memory.stat", kind->cache[0], 0) +
                                  number_in(folder, "memory.stat", kind->cache[1], 0));
    }
    return left;
}

static double left_in_groups(void)
{
    double left = INFINITY;
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return left;
    char line[512];
    while (fgets(line, sizeof line, file))
        for (size_t i = 0; i < sizeof hierarchies / sizeof *hierarchies; i++) {
            char *marker = strstr(line, hierarchies[i].marker);
            if (marker)
                left = fmin(left,
                            left_in_group(&hierarchies[i], marker + strlen(hierarchies[i].marker)));
        }
    fclose(file);
    return left;
}

static double left_under_limit(struct rlimit limit, const char *usage_key)
{
    if (limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - 1024 * number_in("/proc/self", "status", usage_key, 0);
}

size_t io_available_memory(void)
{
    double left = 1024 * number_in("/proc", "meminfo", "MemAvailable:", INFINITY);
    left = fmin(left, left_in_groups());
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        left = fmin(left, left_under_limit(limit, "VmSize:"));
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        left = fmin(left, left_under_limit(limit, "VmData:"));
    return (size_t)fmax(0, fmin(left, (double)(SIZE_MAX / 4)));
}

texfft_status io_check_memory(double bytes)
{
    if (bytes <= SMALL_BYTES)
        return TEXFFT_OK;
    const double available = (double)io_available_memory();
    if (bytes <= available)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY,
                   "it needs %.0f MiB of memory, and only %.0f MiB are available",
                   ceil(bytes / 0x1p20), floor(available / 0x1p20));
}

/* Faulting a picture in 4 KiB at a time can take longer than decoding it, and shows in the time of
 * a whole command. The advice covers every page of the block: less would split its mapping, which
 * realloc() could then grow only by copying. */
static void ask_for_huge_pages(char *block)
{
#ifdef MADV_HUGEPAGE
    const size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise(block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
#else
    (void)block;
#endif
}

void *io_allocate(size_t bytes)
{
    void *block = NULL;
    return io_resize(&block, 0, bytes ? bytes : 1) == TEXFFT_OK ? block : NULL;
}

texfft_status io_resize(void **block, size_t bytes, size_t wanted)
{
    if (wanted == bytes || wanted == 0)
        return TEXFFT_OK;
    TF_TRY(io_check_memory((double)wanted - (double)bytes));
    void *resized = realloc(*block, wanted);
    if (!resized)
        return wanted < bytes ? TEXFFT_OK : TF_OUT_OF_MEMORY();
    if (wanted > bytes && wanted > SMALL_BYTES)
        ask_for_huge_pages(resized);
    *block = resized;
    return TEXFFT_OK;
}
