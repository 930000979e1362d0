/* The values of all of texfft's flags, and the groups that only its own commands share. */
#pragma once

#include "common/arguments/recipe.h"

typedef struct cli_options {
    args_options shared; /* First, where the shared groups' offsets point. */
    args_value out_dir, format, jobs, replace, overwrite;
    args_value real, width, axes, norm, shift, precision, switch_stage;
    args_value show, linear, exposure, window, square, radial;
    args_value strength, everywhere, save_recipe;
    args_value wiener, lucy, background, psf_background, channel, volume;
    args_value output, dt, channels, only;
} cli_options;

#define CLI_OPTION(field) offsetof(cli_options, field)

extern const args_flag cli_batch_flags[];     /* --out-dir, --jobs, --replace, --overwrite. */
extern const args_flag cli_format_flags[];    /* --format. */
extern const args_flag cli_transform_flags[]; /* Those of both fft and ifft. */

/* Refuses transform flags that contradict each other. */
bool cli_check_transform_flags(const cli_options *options, args_result *result);

/* The value of --format without a leading dot, or null. */
const char *cli_format_extension(const cli_options *options);
