/* Walks regions, and hands pieces of a large copy to helper threads. */
#include "base/copier.h"

#include "base/system.h"

#include <stdlib.h>
#include <string.h>

/* A piece takes a core about as long as waking a thread does. */
enum { MOST_HELPERS = 15, PIECE_BYTES = 256 << 10 };

struct tf_copier {
    tf_mutex lock;
    tf_condition work_posted, work_done;
    tf_thread helper[MOST_HELPERS];
    int helpers;
    tf_copy copy;
    size_t taken, done; /* Bytes of `copy`. */
    bool stopping;
};

tf_region tf_region_of(const void *start, size_t bytes)
{
    return (tf_region){.start = (char *)start, .run_bytes = bytes};
}

void tf_region_repeat(tf_region *region, size_t count, size_t step)
{
    if (count == 1)
        return;
    if (region->levels == 0 && step == region->run_bytes) {
        region->run_bytes *= count;
        return;
    }
    region->count[region->levels] = count;
    region->step[region->levels++] = step;
}

size_t tf_region_bytes(const tf_region *region)
{
    size_t bytes = region->run_bytes;
    for (int level = 0; level < region->levels; level++)
        bytes *= region->count[level];
    return bytes;
}

static void copy_alone(tf_copy copy)
{
    const tf_region *region = copy.region;
    size_t index[TF_REGION_LEVELS];
    size_t run_offset = 0;
    size_t runs_before = copy.first / region->run_bytes;
    for (int level = 0; level < region->levels; level++) {
        index[level] = runs_before % region->count[level];
        runs_before /= region->count[level];
        run_offset += index[level] * region->step[level];
    }
    for (size_t within = copy.first % region->run_bytes; copy.bytes > 0; within = 0) {
        const size_t rest = region->run_bytes - within;
        const size_t bytes = rest < copy.bytes ? rest : copy.bytes;
        char *place = region->start + run_offset + within;
        memcpy(copy.to_region ? place : copy.packed, copy.to_region ? copy.packed : place, bytes);
        copy.packed += bytes;
        copy.bytes -= bytes;
        /* Count on to the next run, carrying from level to level. */
        for (int level = 0; level < region->levels; level++) {
            run_offset += region->step[level];
            if (++index[level] < region->count[level])
                break;
            run_offset -= index[level] * region->step[level];
            index[level] = 0;
        }
    }
}

/* Called with the lock held, which it lets go of while it copies. */
static void take_pieces(tf_copier *copier)
{
    while (copier->taken < copier->copy.bytes) {
        tf_copy piece = copier->copy;
        piece.first += copier->taken;
        piece.packed += copier->taken;
        piece.bytes -= copier->taken;
        if (piece.bytes > PIECE_BYTES)
            piece.bytes = PIECE_BYTES;
        copier->taken += piece.bytes;
        tf_unlock(&copier->lock);
        copy_alone(piece);
        tf_lock(&copier->lock);
        copier->done += piece.bytes;
        if (copier->done == copier->copy.bytes)
            tf_wake_all(&copier->work_done);
    }
}

static void help(void *argument)
{
    tf_copier *copier = argument;
    tf_lock(&copier->lock);
    for (take_pieces(copier); !copier->stopping; take_pieces(copier))
        tf_wait(&copier->work_posted, &copier->lock);
    tf_unlock(&copier->lock);
}

tf_copier *tf_copier_create(int helpers)
{
    tf_copier *copier = helpers > 0 ? calloc(1, sizeof *copier) : NULL;
    if (!copier)
        return NULL;
    *copier = (tf_copier){
        .lock = TF_MUTEX_INIT, .work_posted = TF_CONDITION_INIT, .work_done = TF_CONDITION_INIT};
    while (copier->helpers < helpers && copier->helpers < MOST_HELPERS &&
           tf_thread_start(&copier->helper[copier->helpers], help, copier))
        copier->helpers++;
    return copier;
}

void tf_copier_destroy(tf_copier *copier)
{
    if (!copier)
        return;
    tf_lock(&copier->lock);
    copier->stopping = true;
    tf_wake_all(&copier->work_posted);
    tf_unlock(&copier->lock);
    for (int i = 0; i < copier->helpers; i++)
        tf_thread_join(&copier->helper[i]);
    free(copier);
}

void tf_copier_run(tf_copier *copier, tf_copy copy)
{
    if (copy.bytes == 0)
        return;
    if (!copier || copy.bytes / PIECE_BYTES < 4) {
        copy_alone(copy);
        return;
    }
    tf_lock(&copier->lock);
    copier->copy = copy;
    copier->taken = copier->done = 0;
    tf_wake_all(&copier->work_posted);
    take_pieces(copier);
    while (copier->done < copy.bytes)
        tf_wait(&copier->work_done, &copier->lock);
    tf_unlock(&copier->lock);
}
