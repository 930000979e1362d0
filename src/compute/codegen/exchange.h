/* How the threads of a group trade values through shared memory. */
#pragma once

#include "compute/codegen/writer.h"

/* Moves the values from phase i's mapping to the next one's. */
void tf_write_exchange(tf_writer *w, int i);

/* The place in `heads` of the convolution that a value belongs to. */
tf_phrase tf_say_head(tf_writer *w, const tf_mapping *m, int value);
