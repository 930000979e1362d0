/* The functions through which a kernel reaches an array. */
#pragma once

#include "compute/codegen/writer.h"

/* Each port's buffer or texture has the port's own number, and so has its staging buffer in the
 * pass's kernel. */
enum {
    TF_TABLE_BINDING = TF_PORTS,
    TF_FIRST_OPERAND_UNIT = 2, /* The epilogue's. */
    TF_ORIGIN_LOCATION = TF_SLICE_VECTORS,
    TF_CONSTANTS_LOCATION = TF_ORIGIN_LOCATION + TF_PORTS,
};

/* Where a staging copy has the staging buffer. */
static inline int tf_staging_binding(tf_port_name port)
{
    return port == TF_INPUT_PORT ? TF_OUTPUT_PORT : TF_INPUT_PORT;
}

/* Whether a texture is bound as an image, and not to a sampler. */
static inline bool tf_is_image(const tf_pass *pass, tf_port_name port)
{
    return port == TF_OUTPUT_PORT || pass->port[port].view.object == TF_OUTPUT_OBJECT;
}

/* Defines a port's functions, and returns the name of the outermost. `clipped` gets a bit for each
 * coordinate that can pass the extent, or every bit where only the shader can tell. */
tf_phrase tf_define_port(tf_writer *w, tf_port_name name, unsigned *clipped);
