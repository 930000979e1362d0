/* The ways in which a work group can transform a pass's lines. */
#pragma once

#include "compute/pass.h"

/* The points that the registers of one group hold, in single precision. */
enum { TF_LONGEST_LINE = 16384 };

/* Whether one group can transform a complex line of this length. A `packed` real line needs to be
 * in shared memory all at once. */
bool tf_line_fits(size_t length, bool packed, bool double_precision, const tf_target *target);

/* The points of a line that shared memory holds at once, for a stage of this radix to read. */
size_t tf_shape_chunk(const tf_shape *shape, int radix);

size_t tf_shape_cell_bytes(const tf_shape *shape, bool double_precision);

/* A group's shared memory, without padding. */
size_t tf_shape_shared_bytes(const tf_shape *shape, const tf_pass *pass);

/* Remembers the radices worth trying for the last few lengths. Start from {0}. */
enum { TF_LADDERS = 36, TF_REMEMBERED_LENGTHS = 12 };
typedef struct tf_ladders {
    size_t length;
    bool packed;
    int count;
    tf_shape ladder[TF_LADDERS];
} tf_ladders;
typedef struct tf_shape_memo {
    tf_ladders known[TF_REMEMBERED_LENGTHS];
    int next;
} tf_shape_memo;

typedef struct tf_shape_search {
    const tf_target *target;
    tf_shape_memo *memo;
    size_t footprint; /* All the memory that the plan goes through. */
    double ceiling;   /* Shapes that cost more are left out. */
    size_t threads;   /* That a group must have, or zero for any number. */
} tf_shape_search;

/* Writes up to `most` shapes, the cheapest first, and returns how many. With no ceiling and any
 * threads, a pass whose line fits has at least one. */
int tf_rank_shapes(const tf_pass *pass, tf_shape_search search, tf_shape *ranked, int most);
