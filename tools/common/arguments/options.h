/* The values of texfft's flags, and the groups of flags that commands and the window share. */
#pragma once

#include "common/arguments/parse.h"
#include "io/io.h"

/* A program with flags of its own puts this first in a larger struct, and adds a group. */
typedef struct args_options {
    args_value engine, device, verbose, quiet;
    args_value max_pixels, fill_nan, fill_value;
    args_value depth, quality;
    args_value edge;
    args_value lowpass, highpass, shape, order, stripes, mask, recipe, drop_mean;
    args_notches notches;
} args_options;

#define ARGS_OPTION(field) offsetof(args_options, field)

extern const args_flag args_common_flags[]; /* --engine, --device, --verbose, --quiet. */
extern const args_flag args_read_flags[];   /* --max-pixels, --fill-nan, --fill-value. */
extern const args_flag args_write_flags[];  /* --depth, --quality. */

io_read_options args_read_options(const args_options *options, io_warnings *warnings);
io_write_options args_write_options(const args_options *options, io_warnings *warnings);
