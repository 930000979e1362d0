/* Where a thread's values lie in the data. */
#pragma once

#include "compute/codegen/writer.h"

/* The condition that a value is a point of the tile, and not padding. False if it never is. */
bool tf_point_guard(tf_writer *w, int value, tf_phrase *guard);

/* A value's index along a dimension of the tile. */
tf_sum tf_point_index(tf_writer *w, int value, int dimension);

/* Whether the value belongs to the partner of its line. */
bool tf_is_partner(const tf_writer *w, int value);

/* Index i, which is not a dimension, of a value's line or of its partner. The lines that pad a
 * dispatch repeat real ones. */
tf_sum tf_line_index(tf_writer *w, int value, int i, bool partner);

/* The condition that its line is a real one. */
tf_phrase tf_line_guard(tf_writer *w, int value);

/* What the later factors of a dimension's axis add to a value's position in time. */
tf_sum tf_column_of(tf_writer *w, int value, int dimension);
