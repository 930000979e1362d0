/* The top of a shader: the constants that specialise the GLSL files, and the files themselves. */
#pragma once

#include "base/text.h"
#include "compute/slice.h"

/* The storage bindings after those of the ports. */
enum {
    TF_TABLE_BINDING = TF_PORTS,
    TF_STRIP_BINDING,
    TF_PROGRESS_BINDING = TF_STRIP_BINDING, /* A relay has no strips. */
    TF_SECOND_INPUT_BINDING,
    TF_SECOND_OUTPUT_BINDING,
};

/* The version line, the group's size, and the GLSL that knows no pass. */
void tf_write_preamble(tf_text *text, bool double_precision, size_t threads);

/* line.glsl, with the pass's digits. */
void tf_write_lines(tf_text *text, const tf_pass *pass, const tf_slicing *slicing);

int tf_port_binding(const tf_pass *pass, tf_port_name name);

/* The prefix of a port's functions in a kernel: "input", "kernel" or "output". */
const char *tf_port_prefix(tf_port_name name);

/* port.glsl for one port. In a ferry it keeps the prefix "port", and reaches the array itself. */
void tf_write_port(tf_text *text, const tf_pass *pass, const tf_slicing *slicing, tf_port_name name,
                   bool ferry);
