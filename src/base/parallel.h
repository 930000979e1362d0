/* Sharing a loop among the cores. */
#pragma once

#include <stddef.h>

enum { TF_MOST_THREADS = 64 };

/* Calls `body` once for each item from 0 to count - 1, on up to `threads` threads, of which the
 * caller's is one. Each thread takes an equal run of items, and has a number below `threads`. Where
 * a thread cannot be started, the caller does its share. */
void tf_parallel(size_t count, int threads, void (*body)(void *user, size_t item, int thread),
                 void *user);
