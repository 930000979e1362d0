/* Small forward transforms in registers, as GLSL functions. */
#pragma once

#include "base/text.h"

/* Defines butterfly<radix>(), in place and in natural order, after the smaller ones that it calls.
 * `defined` has a bit for each radix that the text has already. */
void tf_define_butterfly(tf_text *text, int radix, bool double_precision, uint64_t *defined);
