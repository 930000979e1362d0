/* The statements that load a tile, multiply it by the kernel port, or store it. */
#pragma once

#include "compute/codegen/writer.h"

/* Each port is reached once in a kernel. */
void tf_write_access(tf_writer *w, tf_port_name name);
