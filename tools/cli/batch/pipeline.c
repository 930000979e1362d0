/* One lock guards the items' phases. Workers prefer writing to reading, as it frees memory. */
#include "batch/pipeline.h"

#include "base/system.h"
#include "math/integer.h"

#include <stdlib.h>

/* Items beyond one for each worker: one on the GPU, and one ready to follow it. */
enum { SPARE_ITEMS = 2 };

typedef enum phase { UNREAD = 0, READ, PROCESSED, GONE } phase;

typedef struct pipeline {
    const cli_stages *stages;
    cli_pipeline_limits limits;
    size_t count;
    tf_mutex lock;
    tf_condition changed;
    phase *phases;
    size_t next_read, next_write;
    size_t under_way;
    size_t largest_bytes; /* Zero until an item has been read. */
    bool cancelled;
} pipeline;

static bool may_read(const pipeline *p)
{
    if (p->next_read == p->count || p->under_way >= p->limits.workers + SPARE_ITEMS)
        return false;
    return p->under_way == 0 ||
           (p->largest_bytes > 0 &&
            tf_multiply(p->under_way + 1, p->largest_bytes) <= p->limits.bytes);
}

/* Runs a stage without the lock, and records what came of it. */
static void advance(pipeline *p, size_t item, bool (*stage)(void *, size_t, size_t *), phase next)
{
    size_t bytes = 0;
    tf_unlock(&p->lock);
    const bool kept = stage(p->stages->user, item, &bytes);
    tf_lock(&p->lock);
    p->phases[item] = kept ? next : GONE;
    p->under_way -= !kept;
    p->largest_bytes = tf_max(p->largest_bytes, bytes);
    tf_wake_all(&p->changed);
}

static void write_item(pipeline *p, size_t item)
{
    tf_unlock(&p->lock);
    p->stages->write(p->stages->user, item);
    tf_lock(&p->lock);
    p->under_way--;
    tf_wake_all(&p->changed);
}

static void work(void *argument)
{
    pipeline *p = argument;
    tf_lock(&p->lock);
    while (!p->cancelled && p->next_write < p->count) {
        if (p->phases[p->next_write] == GONE) {
            p->next_write++;
        } else if (p->phases[p->next_write] == PROCESSED) {
            write_item(p, p->next_write++);
        } else if (may_read(p)) {
            p->under_way++;
            advance(p, p->next_read++, p->stages->read, READ);
        } else {
            tf_wait(&p->changed, &p->lock);
        }
    }
    tf_wake_all(&p->changed);
    tf_unlock(&p->lock);
}

static texfft_status process_all(pipeline *p)
{
    const texfft_status status = p->stages->begin(p->stages->user);
    tf_lock(&p->lock);
    p->cancelled = status != TEXFFT_OK;
    for (size_t item = 0; item < p->count && !p->cancelled; item++) {
        while (p->phases[item] == UNREAD)
            tf_wait(&p->changed, &p->lock);
        if (p->phases[item] == READ)
            advance(p, item, p->stages->process, PROCESSED);
    }
    tf_wake_all(&p->changed);
    tf_unlock(&p->lock);
    p->stages->end(p->stages->user);
    return status;
}

static texfft_status run_threads(pipeline *p, tf_thread *threads)
{
    if (!p->phases || !threads)
        return TF_OUT_OF_MEMORY();

    /* Fewer threads than were asked for only make it slower. */
    size_t started = 0;
    while (started < p->limits.workers && tf_thread_start(&threads[started], work, p))
        started++;
    if (started == 0)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "no thread could start");
    const texfft_status status = process_all(p);
    while (started > 0)
        tf_thread_join(&threads[--started]);
    return status;
}

texfft_status cli_run_pipeline(const cli_stages *stages, size_t count, cli_pipeline_limits limits)
{
    limits.workers = tf_max(1, tf_min(limits.workers, count));
    pipeline p = {
        .stages = stages,
        .limits = limits,
        .count = count,
        .lock = TF_MUTEX_INIT,
        .changed = TF_CONDITION_INIT,
        .phases = calloc(count + 1, sizeof *p.phases),
    };
    tf_thread *threads = calloc(limits.workers, sizeof *threads);
    const texfft_status status = run_threads(&p, threads);
    free(threads);
    free(p.phases);
    return status;
}
