/* A pass in, GLSL and its table of constants out. */
#pragma once

#include "compute/codegen/table.h"
#include "compute/plan/slice.h"

#include "base/text.h"

/* Writes the pass's kernel if `copies` is TF_PORTS, and otherwise that port's staging copy. The
 * caller frees the source and the table, even after a failure. */
texfft_status tf_write_kernel(const tf_pass *pass, const tf_slicing *slicing,
                              const tf_target *target, tf_port_name copies, tf_text *source,
                              tf_table *table);
