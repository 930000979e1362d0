/* Walks regions, and hands pieces of a large copy to helper threads. */
#include "base/copier.h"

#include <string.h>

enum {
    PIECE_BYTES = 64 << 10,
    LEAST_SHARED_BYTES = 512 << 10,
    /* Runs up to this long are single values, which are moved a line of level 0 at a time. */
    VALUE_BYTES = 16,
    LINES_AT_ONCE = 16,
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

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline void move_values(const tf_copy *copy, char *place, size_t lines, size_t bytes)
{
    const size_t count = copy->region->count[0], step = copy->region->step[0];
    const size_t line_step = lines > 1 ? copy->region->step[1] : 0;
    char *const packed = copy->packed;
    const bool to_region = copy->to_region;
    for (size_t i = 0; i < count; i++)
        for (size_t line = 0; line < lines; line++) {
            char *spread = place + i * step + line * line_step;
            char *tight = packed + (line * count + i) * bytes;
            memcpy(to_region ? spread : tight, to_region ? tight : spread, bytes);
        }
}

/* Moves whole lines of single values from `place` on, and returns how many. The lines of a
 * transposed array share cache lines, so several go together. */
static size_t move_lines(const tf_copy *copy, char *place, const size_t *index)
{
    const tf_region *region = copy->region;
    if (region->levels == 0 || index[0] != 0 || region->run_bytes > VALUE_BYTES)
        return 0;
    size_t most = 1;
    if (region->levels > 1 && region->step[1] < region->step[0])
        most = least(region->count[1] - index[1], LINES_AT_ONCE);
    const size_t lines = least(copy->bytes / (region->count[0] * region->run_bytes), most);
    if (lines == 0)
        return 0;
    /* With a constant size, each memcpy is one instruction. */
    if (region->run_bytes == 4)
        move_values(copy, place, lines, 4);
    else if (region->run_bytes == 8)
        move_values(copy, place, lines, 8);
    else if (region->run_bytes == 16)
        move_values(copy, place, lines, 16);
    else
        move_values(copy, place, lines, region->run_bytes);
    return lines;
}

static void copy_alone(tf_copy copy)
{
    const tf_region *region = copy.region;
    size_t index[TF_REGION_LEVELS] = {0};
    size_t run_offset = 0;
    size_t runs_before = copy.first / region->run_bytes;
    for (int level = 0; level < region->levels; level++) {
        index[level] = runs_before % region->count[level];
        runs_before /= region->count[level];
        run_offset += index[level] * region->step[level];
    }
    for (size_t within = copy.first % region->run_bytes; copy.bytes > 0; within = 0) {
        char *place = region->start + run_offset + within;
        const size_t lines = within == 0 ? move_lines(&copy, place, index) : 0;
        const size_t bytes = lines ? lines * region->count[0] * region->run_bytes
                                   : least(region->run_bytes - within, copy.bytes);
        if (!lines)
            memcpy(copy.to_region ? place : copy.packed, copy.to_region ? copy.packed : place,
                   bytes);
        copy.packed += bytes;
        copy.bytes -= bytes;
        /* Count on to the next run, carrying from level to level. */
        size_t steps = lines ? lines : 1;
        for (int level = lines ? 1 : 0; level < region->levels; level++, steps = 1) {
            run_offset += steps * region->step[level];
            index[level] += steps;
            if (index[level] < region->count[level])
                break;
            run_offset -= index[level] * region->step[level];
            index[level] = 0;
        }
    }
}

/* A piece of single values should hold several lines. */
static size_t piece_bytes(const tf_copy *copy)
{
    return (size_t)PIECE_BYTES * (copy->region->run_bytes > VALUE_BYTES ? 1 : 2);
}

static void copy_piece(void *user, size_t number)
{
    tf_copy piece = *(const tf_copy *)user;
    const size_t size = piece_bytes(&piece), before = number * size;
    piece.first += before;
    piece.packed += before;
    piece.bytes = least(piece.bytes - before, size);
    copy_alone(piece);
}

void tf_copy_run(tf_pool *pool, tf_copy copy)
{
    if (pool && copy.bytes >= LEAST_SHARED_BYTES)
        tf_pool_run(pool, (copy.bytes - 1) / piece_bytes(&copy) + 1, copy_piece, &copy);
    else if (copy.bytes > 0)
        copy_alone(copy);
}
