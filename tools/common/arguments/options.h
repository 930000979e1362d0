/* The values of texfft's flags, and the groups of flags that commands and the window share. */
#pragma once

#include "common/arguments/parse.h"
#include "io/io.h"

/* A program with flags of its own puts this first in a larger struct, and adds a group. */
typedef struct args_options {
    args_value engine, device, verbose, quiet;
    args_value max_pixels, fill_nan, fill_value, keep_nan, values, layout, hdu;
    args_value depth, quality;
    args_value edge;
    args_value lowpass, highpass, shape, order, stripes, mask, recipe, drop_mean;
    args_notches notches;
} args_options;

#define ARGS_OPTION(field) offsetof(args_options, field)

extern const args_flag args_common_flags[]; /* --engine, --device, --verbose, --quiet. */
extern const args_flag args_read_flags[];   /* What a file's samples and axes mean. */
extern const args_flag args_write_flags[];  /* --depth, --quality. */

/* Refuses reading flags that contradict each other, and a layout that no file could have. */
bool args_check_read_flags(const args_options *options, args_result *result);

/* Doubles stay doubles, and the missing samples that are to be filled from their surroundings stay
 * NaN: both are for src/imaging to deal with. */
io_read_options args_read_options(const args_options *options, io_warnings *warnings);

/* For a kernel or a mask, which --values, --layout and --hdu are not about. */
io_read_options args_weights_options(const args_options *options, io_warnings *warnings);

io_write_options args_write_options(const args_options *options, io_warnings *warnings);
