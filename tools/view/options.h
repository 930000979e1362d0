/* The command line of texfft-view. */
#pragma once

#include "common/arguments/options.h"

enum { VIEW_LEAST_WIDTH = 800, VIEW_LEAST_HEIGHT = 520 }; /* Of the window, at a scale of 1. */

typedef struct view_options {
    args_options shared;
    args_value descreen, show, window, compare, page, switch_stage, stage;
    args_value size, scale, screenshot, overwrite;
    const char *path;     /* Null for the sample. */
    size_t width, height; /* From --size, or zero. */
} view_options;

extern const args_syntax view_syntax;

/* True when there is a window to open. Otherwise it has printed help or what was wrong, and *status
 * is the exit status. */
bool options_read(view_options *options, int argc, char **argv, int *status);
