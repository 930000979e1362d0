/* Writes beside the target and renames. Where the file system allows, the temporary file has no
 * name until it is whole, so that not even SIGKILL leaves part of one behind. */
#include "io/output.h"

#include "io/access.h"
#include "io/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PENDING = 256, MAX_LINKS = 40, BUFFER_BYTES = 1 << 16 };

/* The temporary files that have names.  Once `ending` is set, no name is freed. */
static _Atomic(const char *) pending[MAX_PENDING];
static atomic_bool ending;
static atomic_uint next_serial;

static void remember(const char *name)
{
    for (int i = 0; i < MAX_PENDING; i++) {
        const char *empty = NULL;
        if (atomic_compare_exchange_strong(&pending[i], &empty, name))
            return;
    }
}

static void forget(char *name)
{
    for (int i = 0; name && i < MAX_PENDING; i++) {
        const char *expected = name;
        if (atomic_compare_exchange_strong(&pending[i], &expected, NULL))
            break;
    }
    if (!atomic_load(&ending)) /* The handler may be reading it on another thread. */
        free(name);
}

static void remove_pending(int number)
{
    atomic_store(&ending, true);
    for (int i = 0; i < MAX_PENDING; i++) {
        const char *name = atomic_exchange(&pending[i], NULL);
        if (name)
            unlink(name);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void io_clean_up_on_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_handler = remove_pending}, before;
        sigfillset(&action.sa_mask);
        /* A signal that nohup turned off stays off. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

/* The path of `name` in the folder that holds `path`. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    const size_t bytes = (size_t)folder + strlen(name) + 1;
    char *joined = malloc(bytes);
    if (joined)
        snprintf(joined, bytes, "%.*s%s", folder, path, name);
    return joined;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *target = strdup(path);
    for (int depth = 0; target && depth < MAX_LINKS; depth++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        char *next = beside(target, link);
        free(target);
        target = next;
    }
    return target;
}

static texfft_status cannot_write(const char *path, int error)
{
    return io_name_failure(path, io_system_failure("cannot be written", error));
}

texfft_status io_check_writable(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode))
            return cannot_write(path, EISDIR);
        if (access(path, W_OK) != 0)
            return cannot_write(path, errno);
        if (!S_ISREG(file.st_mode))
            return TEXFFT_OK;
    } else if (errno != ENOENT || !path[0]) {
        return cannot_write(path, errno);
    }
    char *target = follow_links(path);
    char *folder = target ? beside(target, ".") : NULL;
    const int error = !folder ? ENOMEM : access(folder, W_OK | X_OK) != 0 ? errno : 0;
    free(folder);
    free(target);
    if (error == ENOENT)
        return IO_REFUSE("%s: cannot be written: its folder does not exist", path);
    return error ? cannot_write(path, error) : TEXFFT_OK;
}

/* Gives a hidden name to the open file `descriptor`, or to a new file if that is negative. Returns
 * the file's descriptor, or -1. */
static int name_temporary(io_output *output, int descriptor, mode_t mode)
{
    for (;;) {
        char name[64], open_file[64];
        snprintf(name, sizeof name, ".texfft-%ld-%u.tmp", (long)getpid(),
                 atomic_fetch_add(&next_serial, 1));
        snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", descriptor);
        char *path = beside(output->target, name);
        if (!path)
            return -1;
        remember(path);
        const int result = descriptor < 0
                               ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
                               : linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
        if (result >= 0) {
            output->temporary = path;
            return descriptor < 0 ? result : descriptor;
        }
        const int error = errno;
        forget(path);
        errno = error;
        if (error != EEXIST)
            return -1;
    }
}

static int open_temporary(io_output *output, mode_t mode)
{
#ifdef O_TMPFILE
    char *folder = access("/proc/self/fd", X_OK) == 0 ? beside(output->target, ".") : NULL;
    const int descriptor = folder ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode) : -1;
    free(folder);
    if (descriptor >= 0)
        return descriptor;
#endif
    return name_temporary(output, -1, mode);
}

static FILE *open_stream(io_output *output)
{
    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fopen(output->path, "wb");
    /* A file that the shell opened may be a log, which renaming would replace. */
    if (exists &&
        (strncmp(output->path, "/dev/std", 8) == 0 || strncmp(output->path, "/dev/fd/", 8) == 0))
        return fopen(output->path, "ab");
    output->target = follow_links(output->path);
    const int descriptor = output->target ? open_temporary(output, exists ? 0600 : 0666) : -1;
    if (descriptor < 0)
        return NULL;
    if (exists)
        io_inherit_access(descriptor, output->target, &old);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

texfft_status io_output_open(io_output *output, const char *path)
{
    *output = (io_output){0};
    TF_TRY(io_check_writable(path));
    output->path = strdup(path);
    output->stream = output->path ? open_stream(output) : NULL;
    if (!output->stream) {
        const int error = errno;
        io_output_abandon(output);
        return cannot_write(path, error);
    }
    setvbuf(output->stream, NULL, _IOFBF, BUFFER_BYTES);
    errno = 0;
    return TEXFFT_OK;
}

void io_write_bulk(FILE *stream, const void *bytes, size_t size)
{
    enum { PART_BYTES = 2 << 20 };
    for (size_t done = 0, part; done < size && !ferror(stream); done += part) {
        part = size - done < PART_BYTES ? size - done : PART_BYTES;
        if (fwrite((const char *)bytes + done, 1, part, stream) < PART_BYTES)
            return;
#ifdef SYNC_FILE_RANGE_WRITE
        sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    }
}

static bool put_in_place(io_output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return false;
    if (!output->target)
        return true;
    /* Without the sync, a power cut could keep the rename and lose the data. */
    const int descriptor = fileno(output->stream);
    if (fsync(descriptor) != 0 && errno != EINVAL)
        return false;
    if (!output->temporary && name_temporary(output, descriptor, 0) < 0)
        return false;
    const int closed = fclose(output->stream);
    output->stream = NULL;
    if (closed != 0 || rename(output->temporary, output->target) != 0)
        return false;
    forget(output->temporary);
    output->temporary = NULL;
    return true;
}

texfft_status io_output_commit(io_output *output)
{
    const texfft_status status =
        put_in_place(output) ? TEXFFT_OK : cannot_write(output->path, errno ? errno : EIO);
    io_output_abandon(output);
    return status;
}

void io_output_abandon(io_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    forget(output->temporary);
    free(output->target);
    free(output->path);
    *output = (io_output){0};
}

texfft_status io_write_file(const char *path, const void *bytes, size_t size)
{
    io_output output;
    TF_TRY(io_output_open(&output, path));
    if (size > 0)
        fwrite(bytes, 1, size, output.stream);
    return io_output_commit(&output);
}
