/* Sharing a loop among the cores. Keep a pool while loops follow one another, since many are too
 * short to start threads for. */
#pragma once

#include <stddef.h>

typedef struct tf_pool tf_pool;

/* Starts up to `helpers` threads. Null when there are none to be had; the other functions accept
 * that, and the caller then works alone. */
tf_pool *tf_pool_create(int helpers);
void tf_pool_destroy(tf_pool *pool);

/* Calls `body` once for each item from 0 to count - 1, on the helpers and on this thread, and
 * returns when all are done. One thread at a time may use a pool. */
void tf_pool_run(tf_pool *pool, size_t count, void (*body)(void *user, size_t item), void *user);
