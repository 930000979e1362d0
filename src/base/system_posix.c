/* The system interface on Linux, Android, macOS and Emscripten. */

/* Cores and loaded libraries are beyond what POSIX itself declares. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "base/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double tf_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* ---- Threads --------------------------------------------------------------------------------- */

int tf_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

void tf_lock(tf_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void tf_unlock(tf_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void tf_wait(tf_condition *condition, tf_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void tf_wake_all(tf_condition *condition)
{
    pthread_cond_broadcast(condition);
}

long tf_atomic_get(tf_atomic *counter)
{
    return __atomic_load_n(&counter->value, __ATOMIC_SEQ_CST);
}

void tf_atomic_set(tf_atomic *counter, long value)
{
    __atomic_store_n(&counter->value, value, __ATOMIC_SEQ_CST);
}

long tf_atomic_add(tf_atomic *counter, long step)
{
    return __atomic_add_fetch(&counter->value, step, __ATOMIC_SEQ_CST);
}

tf_thread_data *tf_this_thread(void)
{
    static _Thread_local tf_thread_data data;
    return &data;
}

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
bool tf_thread_start(tf_thread *thread, void (*body)(void *user), void *user)
{
    *thread = (tf_thread){.body = body, .user = user};
    return false;
}

void tf_thread_join(tf_thread *thread)
{
    (void)thread;
}
#else
static void *run_thread(void *argument)
{
    const tf_thread *thread = argument;
    thread->body(thread->user);
    return NULL;
}

bool tf_thread_start(tf_thread *thread, void (*body)(void *user), void *user)
{
    *thread = (tf_thread){.body = body, .user = user};
    /* A thread inherits its mask. Faults stay open: blocked, they would bypass their handlers. */
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    const bool started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

void tf_thread_join(tf_thread *thread)
{
    pthread_join(thread->handle, NULL);
}
#endif

/* ---- Files ----------------------------------------------------------------------------------- */

void *tf_file_read(const char *path, size_t most, size_t *bytes)
{
    /* Without O_NONBLOCK, a pipe in the file's place would hang the caller. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat facts;
    void *contents = NULL;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0 &&
        (uint64_t)facts.st_size <= most) {
        *bytes = (size_t)facts.st_size;
        contents = malloc(*bytes);
        if (contents && read(file, contents, *bytes) != facts.st_size) {
            free(contents);
            contents = NULL;
        }
    }
    close(file);
    return contents;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool replace_through(char *temporary, const char *path, const tf_bytes *pieces, size_t count)
{
    make_parents(temporary);
    const int file = mkstemp(temporary);
    if (file < 0)
        return false;
    bool written = true;
    for (size_t i = 0; i < count && written; i++)
        written = write(file, pieces[i].data, pieces[i].count) == (ssize_t)pieces[i].count;
    if (close(file) == 0 && written && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}

bool tf_file_replace(const char *path, const tf_bytes *pieces, size_t count)
{
    tf_text temporary = {0};
    tf_text_printf(&temporary, "%s.XXXXXX", path);
    const bool replaced = !temporary.failed && replace_through(temporary.data, path, pieces, count);
    tf_text_free(&temporary);
    return replaced;
}

bool tf_file_delete(const char *path)
{
    return unlink(path) == 0;
}

void tf_folder_visit(const char *folder, void (*visit)(void *user, tf_file_facts file), void *user)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat facts;
        if (fstatat(dirfd(listing), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(facts.st_mode))
            visit(user, (tf_file_facts){entry->d_name, (uint64_t)facts.st_size, facts.st_mtime});
    }
    closedir(listing);
}

/* The XDG specification has a relative path ignored. */
static bool add_absolute_path(tf_text *path, const char *variable, const char *suffix)
{
    const char *value = getenv(variable);
    if (!value || value[0] != '/')
        return false;
    tf_text_printf(path, "%s%s", value, suffix);
    return true;
}

bool tf_user_cache_folder(tf_text *path)
{
#ifdef __APPLE__
    const char *const under_home = "/Library/Caches";
#else
    const char *const under_home = "/.cache";
#endif
    return add_absolute_path(path, "XDG_CACHE_HOME", "") ||
           add_absolute_path(path, "HOME", under_home);
}

bool tf_environment(const char *name, tf_text *value)
{
    const char *found = getenv(name);
    if (!found || !*found)
        return false;
    tf_text_add(value, found);
    return true;
}

/* ---- Shared libraries ------------------------------------------------------------------------ */

#ifndef __EMSCRIPTEN__
void *tf_library_open(const char *name, bool only_if_loaded)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | (only_if_loaded ? RTLD_NOLOAD : 0));
}

void *tf_library_symbol(void *library, const char *name)
{
    return library ? dlsym(library, name) : NULL;
}
#endif
