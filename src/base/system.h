/* All that the library asks of the operating system: a clock, threads, files and shared libraries.
 * system_posix.c and system_windows.c are behind it. Paths are UTF-8. */
#pragma once

#include "base/text.h"

#ifndef _WIN32
#include <pthread.h>
#endif

/* Seconds on a clock that never goes back. Only differences mean anything. */
double tf_seconds(void);

/* ---- Threads --------------------------------------------------------------------------------- */

/* The cores that this process may run on; at least 1. */
int tf_cores(void);

#ifdef _WIN32
typedef void *tf_mutex, *tf_condition, *tf_thread_handle;
#define TF_MUTEX_INIT NULL
#define TF_CONDITION_INIT NULL
#else
typedef pthread_mutex_t tf_mutex;
typedef pthread_cond_t tf_condition;
typedef pthread_t tf_thread_handle;
#define TF_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define TF_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

/* Mutexes and conditions start from their _INIT value, and need no clean-up. */
void tf_lock(tf_mutex *mutex);
void tf_unlock(tf_mutex *mutex);

/* Unlocks the mutex while it sleeps. It may return without cause. */
void tf_wait(tf_condition *condition, tf_mutex *mutex);
void tf_wake_all(tf_condition *condition);

/* A counter that threads share with no lock. Its operations are sequentially consistent. */
typedef struct tf_atomic {
    volatile long value;
} tf_atomic;

long tf_atomic_get(tf_atomic *counter);
void tf_atomic_set(tf_atomic *counter, long value);
long tf_atomic_add(tf_atomic *counter, long step); /* Returns the new value. */

/* Keep it at one address from start to join. */
typedef struct tf_thread {
    void (*body)(void *user);
    void *user;
    tf_thread_handle handle;
} tf_thread;

/* False where no thread can be had, as in a browser. The thread blocks asynchronous signals, so
 * that they go to the program's own threads. */
bool tf_thread_start(tf_thread *thread, void (*body)(void *user), void *user);
void tf_thread_join(tf_thread *thread);

/* What each thread has a copy of. A message has room for a shader compiler's log. */
typedef struct tf_thread_data {
    char message[8192];
    int guard_depth;
} tf_thread_data;

/* This thread's copy, which starts as zeros. Never null. */
tf_thread_data *tf_this_thread(void);

/* ---- Files ----------------------------------------------------------------------------------- */

typedef struct tf_bytes {
    const void *data;
    size_t count;
} tf_bytes;

/* A regular file's contents, which the caller frees. Null if it is empty or larger than `most`. */
void *tf_file_read(const char *path, size_t most, size_t *bytes);

/* Writes the pieces as one file that is private to the user, and makes its folders. A reader sees
 * the old file or the new one, never a part. The temporary file's name starts with `path`. */
bool tf_file_replace(const char *path, const tf_bytes *pieces, size_t count);

bool tf_file_delete(const char *path);

typedef struct tf_file_facts {
    const char *name; /* Within its folder. */
    uint64_t bytes;
    int64_t written; /* A later time is greater. */
} tf_file_facts;

/* Visits each regular file of a folder. */
void tf_folder_visit(const char *folder, void (*visit)(void *user, tf_file_facts file), void *user);

/* Appends the folder where this user's programs keep their caches. False if there is none. */
bool tf_user_cache_folder(tf_text *path);

/* Appends an environment variable's value. False if it is unset or empty. */
bool tf_environment(const char *name, tf_text *value);

/* ---- Shared libraries ------------------------------------------------------------------------ */

/* Null if it is absent or, with `only_if_loaded`, not yet in this process. It is never unloaded. */
void *tf_library_open(const char *name, bool only_if_loaded);

/* Null if the library is null, or lacks the symbol. */
void *tf_library_symbol(void *library, const char *name);
