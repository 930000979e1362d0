/* The table of texfft-calibrate's flags, which also gives its help and its man page. */
#include "calibrate/options.h"

#include <limits.h>

#define OPTION(field) offsetof(calibrate_options, field)

static const args_flag flags[] = {
    {"problems", OPTION(problems), ARGS_INTEGER, .placeholder = "N", .least = 3, .most = 10000,
     .preset = "60", .help = "Time this many problems, for a few seconds each"},
    {"max-values", OPTION(max_values), ARGS_INTEGER, .placeholder = "N", .least = 4096,
     .most = 268435456, .preset = "134217728", .help = "The most values in a problem"},
    {"seed", OPTION(seed), ARGS_INTEGER, .placeholder = "N", .most = 1e9, .preset = "1",
     .help = "Choose other problems"},
    {"device", OPTION(device), ARGS_INTEGER, .placeholder = "N", .most = INT_MAX, .preset = "0",
     .help = "The device, as 'texfft info' numbers them"},
    {"save", OPTION(save), ARGS_SWITCH,
     .help = "Keep the properties in the disk cache, if they plan better than those in use"},
    {0},
};

const args_syntax calibrate_syntax = {
    .program = "texfft-calibrate",
    .operands = "",
    .summary = "Measure the properties of a GPU that texfft plans by",
    .description =
        "It times the compute engine's passes, and finds the properties that explain the times.",
    .examples = "texfft-calibrate --save",
    .groups = {flags},
};
