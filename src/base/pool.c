/* Waking the helpers takes longer than they need to copy a megabyte. So they take items with no
 * lock, and after a loop they poll for the next one a little while before they sleep. */
#include "base/pool.h"

#include "base/system.h"

#include <stdint.h>
#include <stdlib.h>

enum { MOST_HELPERS = 15 };

/* Long enough to span the wait for one chunk of a transfer, or for a small transform. */
static const double POLL_SECONDS = 250e-6;

struct tf_pool {
    tf_mutex lock;
    tf_condition posted, finished;
    tf_thread helper[MOST_HELPERS];
    int helpers;
    bool stopping;

    /* A loop is posted by setting `untaken`, and the rest stays as it is until none is unfinished.
     * A helper that comes too late takes `untaken` below zero, which does no harm. */
    tf_atomic untaken, unfinished;
    size_t count;
    void (*body)(void *user, size_t item);
    void *user;
};

static void take_items(tf_pool *pool)
{
    for (long after; (after = tf_atomic_add(&pool->untaken, -1)) >= 0;) {
        pool->body(pool->user, pool->count - 1 - (size_t)after);
        if (tf_atomic_add(&pool->unfinished, -1) == 0) {
            tf_lock(&pool->lock);
            tf_wake_all(&pool->finished);
            tf_unlock(&pool->lock);
        }
    }
}

/* Whether the counter comes to be above zero, or not to be, in a short while. */
static bool poll_for(tf_atomic *counter, bool positive)
{
    for (const double end = tf_seconds() + POLL_SECONDS; tf_seconds() < end;)
        if ((tf_atomic_get(counter) > 0) == positive)
            return true;
    return false;
}

/* False when the pool is stopping. */
static bool await_items(tf_pool *pool)
{
    if (poll_for(&pool->untaken, true))
        return true;
    tf_lock(&pool->lock);
    /* Once woken it polls again even if it finds nothing left, since more loops tend to follow. */
    if (!pool->stopping && tf_atomic_get(&pool->untaken) <= 0)
        tf_wait(&pool->posted, &pool->lock);
    const bool stopping = pool->stopping;
    tf_unlock(&pool->lock);
    return !stopping;
}

static void help(void *pool)
{
    while (await_items(pool))
        take_items(pool);
}

tf_pool *tf_pool_create(int helpers)
{
    tf_pool *pool = helpers > 0 ? malloc(sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    *pool = (tf_pool){
        .lock = TF_MUTEX_INIT, .posted = TF_CONDITION_INIT, .finished = TF_CONDITION_INIT};
    while (pool->helpers < helpers && pool->helpers < MOST_HELPERS &&
           tf_thread_start(&pool->helper[pool->helpers], help, pool))
        pool->helpers++;
    return pool;
}

void tf_pool_destroy(tf_pool *pool)
{
    if (!pool)
        return;
    tf_lock(&pool->lock);
    pool->stopping = true;
    tf_wake_all(&pool->posted);
    tf_unlock(&pool->lock);
    for (int i = 0; i < pool->helpers; i++)
        tf_thread_join(&pool->helper[i]);
    free(pool);
}

void tf_pool_run(tf_pool *pool, size_t count, void (*body)(void *user, size_t item), void *user)
{
    if (!pool || count < 2 || count > INT32_MAX) {
        for (size_t item = 0; item < count; item++)
            body(user, item);
        return;
    }
    pool->count = count;
    pool->body = body;
    pool->user = user;
    tf_atomic_set(&pool->unfinished, (long)count);
    tf_atomic_set(&pool->untaken, (long)count);
    tf_lock(&pool->lock);
    tf_wake_all(&pool->posted);
    tf_unlock(&pool->lock);

    take_items(pool);
    if (poll_for(&pool->unfinished, false))
        return;
    tf_lock(&pool->lock);
    while (tf_atomic_get(&pool->unfinished) > 0)
        tf_wait(&pool->finished, &pool->lock);
    tf_unlock(&pool->lock);
}
