/* The kernel generator: a pass in, GLSL and a table of constants out. It needs no GPU. */
#pragma once

#include "base/text.h"
#include "compute/slice.h"
#include "compute/table.h"

/* Writes one pass, or both of a relay if it is the first of one: then `pass` and `slicing` point to
 * two. `source` and `table` arrive zeroed. The caller frees both, even after a failure. */
texfft_status tf_write_kernel(const tf_pass *pass, const tf_slicing *slicing,
                              const tf_target *target, tf_text *source, tf_table *table);

/* The kernel that moves a port's points to or from its strip. */
texfft_status tf_write_ferry(const tf_pass *pass, const tf_slicing *slicing,
                             const tf_target *target, tf_port_name port, tf_text *source);
