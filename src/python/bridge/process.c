/* What the package needs of the process: memory that is ready to write, and a safe exit. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's own switch, for on_exit(). */

#include "base/parallel.h"
#include "base/system.h"
#include "math/integer.h"
#include "python/bridge/bridge.h"

#include <stdio.h>
#include <stdlib.h>

/* A thread takes far less time to start than the system takes to clear this much. */
enum { PAGE_BYTES = 4096, BYTES_FOR_A_THREAD = 4 << 20, MOST_THREADS = 16 };

static void touch_page(void *memory, size_t page, int thread)
{
    (void)thread;
    ((volatile char *)memory)[page * PAGE_BYTES] = 0;
}

void texfft_python_touch(void *memory, size_t bytes)
{
    const size_t threads = tf_min(bytes / BYTES_FOR_A_THREAD, MOST_THREADS);
    if (threads > 1)
        tf_parallel(bytes / PAGE_BYTES, (int)tf_min(threads, (size_t)tf_cores()), touch_page,
                    memory);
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
