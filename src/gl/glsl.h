/* The text of shaders: the prologue that suits each to a device, and ways to show it to people. */
#pragma once

#include "base/text.h"

typedef enum tf_shader_stage {
    TF_VERTEX_SHADER,
    TF_FRAGMENT_SHADER,
    TF_COMPUTE_SHADER,
    TF_SHADER_STAGES,
} tf_shader_stage;

/* Appends the #version line, any #extension lines that `body` starts with, the default precisions
 * that ES needs, and the rest of `body`. A body that starts with its own #version stays as it is.
 */
void tf_glsl_complete(tf_text *source, bool es, tf_shader_stage stage, const char *body);

/* Copies a source to the folder that TEXFFT_DUMP_SHADERS names, if any, under its own hash. */
void tf_glsl_dump(tf_shader_stage stage, const char *source);

/* Makes the thread's message of a compiler's log, with the numbered lines round its first fault. */
texfft_status tf_glsl_rejected(tf_shader_stage stage, const char *source, const char *log);
