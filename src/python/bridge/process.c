/* What the package needs of the process: memory that is ready to write, and a safe exit. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's own switch, for on_exit(). */

#include "base/pool.h"
#include "base/system.h"
#include "math/integer.h"
#include "python/bridge/bridge.h"

#include <stdio.h>
#include <stdlib.h>

/* A thread takes far less time to start than the system takes to clear this much. */
enum { PAGE_BYTES = 4096, BYTES_FOR_A_THREAD = 4 << 20 };

typedef struct region {
    volatile char *memory;
    size_t bytes;
} region;

static void touch_part(void *user, size_t part)
{
    const region *all = user;
    const size_t end = tf_min((part + 1) * BYTES_FOR_A_THREAD, all->bytes);
    for (size_t at = part * BYTES_FOR_A_THREAD; at < end; at += PAGE_BYTES)
        all->memory[at] = 0;
}

void texfft_python_touch(void *memory, size_t bytes)
{
    const size_t threads = tf_min(bytes / BYTES_FOR_A_THREAD, (size_t)tf_cores());
    tf_pool *pool = tf_pool_create((int)threads - 1);
    if (pool)
        tf_pool_run(pool, tf_ceil_div(bytes, BYTES_FOR_A_THREAD), touch_part,
                    &(region){memory, bytes});
    tf_pool_destroy(pool);
}

#ifdef __GLIBC__
static void leave_at_once(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    _Exit(status);
}
#endif

/* Exit handlers run from the latest to the earliest, so this one comes before the driver's. */
void texfft_python_skip_exit_handlers(void)
{
#ifdef __GLIBC__
    on_exit(leave_at_once, NULL);
#endif
}
