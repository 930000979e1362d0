/* Filling in the files of shaders/compute, so that a kernel holds only the code that it runs.
 *
 * $KEY stands for a key's value. The lines between "#for KEY" and "#end" are written once for each
 * character of its value, which $c stands for, and those after "#unless KEY" only if it has none.
 */
#pragma once

#include "base/text.h"

/* Sets a key, of capital letters, in a list that starts as an empty text. */
void tf_set(tf_text *keys, const char *key, const char *format, ...) TF_PRINTF(3);

/* Gives it one character, or none. */
void tf_set_flag(tf_text *keys, const char *key, bool flag);

void tf_fill(tf_text *text, const char *source, const tf_text *keys);

/* A short piece of GLSL, by value. */
typedef struct tf_phrase {
    char text[200];
} tf_phrase;

tf_phrase tf_say(const char *format, ...) TF_PRINTF(1);

/* A literal that keeps every bit of the precision. */
tf_phrase tf_say_real(double value, bool double_precision);

/* Strides may pass 2^32, but what one dispatch reaches does not, so they can wrap round. */
tf_phrase tf_say_vector(const size_t values[4]);
