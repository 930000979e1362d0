/* The table of texfft-verify's flags, which also gives its help and its man page. */
#include "verify/options.h"

#include "common/arguments/program.h"
#include "common/arguments/value.h"
#include "verify/case.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define OPTION(field) offsetof(verify_options, field)

static const args_flag flags[] = {
    {"quick", OPTION(quick), ARGS_SWITCH, .help = "Run a small part of the default cases"},
    {"full", OPTION(full), ARGS_SWITCH,
     .help = "Also run every length to 2048, long lines to 2^22, a seeded sample of larger shapes, "
             "random descriptors and a 24-megapixel picture"},
    {"random", OPTION(random), ARGS_INTEGER, .placeholder = "COUNT", .least = 1, .most = 100000,
     .help = "Run COUNT random descriptors on each engine"},
    {"size", OPTION(cases), ARGS_TEXTS, .placeholder = "SIZE",
     .help = "Run one forward transform, such as 2^26 or 1080x1920, with the slowest axis first; "
             "may be repeated"},
    {"case", OPTION(cases), ARGS_TEXTS, .placeholder = "'WORDS'",
     .help = "Run any one case, as a failure prints it; may be repeated"},
    {"engine", OPTION(engine), ARGS_CHOICE, .words = verify_engine_names,
     .help = "Keep only that engine's cases; auto keeps those of both"},
    {"group", OPTION(group), ARGS_TEXT, .placeholder = "NAME",
     .help = "Keep only one group of the table, such as real or, with --full, octaves"},
    {"low-limits", OPTION(low_limits), ARGS_SWITCH,
     .help = "Lower the device's limits at random for each case, so that small data takes the "
             "paths of large data"},
    {"seed", OPTION(seed), ARGS_INTEGER, .placeholder = "N", .most = 1e19, .preset = "1",
     .help = "Choose other random cases"},
    {"max-values", OPTION(max_values), ARGS_INTEGER, .placeholder = "N", .least = 1,
     .most = 1 << 26, .preset = "16384", .help = "The most values in a case of --random"},
    {"shard", OPTION(shard), ARGS_TEXT, .placeholder = "K/N", .preset = "1/1",
     .help = "Run part K of N, counted from 1"},
    {"device", OPTION(device), ARGS_INTEGER, .placeholder = "N", .most = INT_MAX, .preset = "0",
     .help = "The device, as 'texfft info' numbers them"},
    {"es", OPTION(es), ARGS_SWITCH, .help = "Run on OpenGL ES, as a phone would"},
    {"fail-fast", OPTION(fail_fast), ARGS_SWITCH, .help = "Stop at the first failure"},
    {"csv", OPTION(csv), ARGS_FILE, .placeholder = "FILE",
     .help = "Write a row for each check of each case"},
    {"list", OPTION(list), ARGS_SWITCH, .help = "Print the cases, and run none"},
    {"verbose", OPTION(verbose), ARGS_SWITCH, .letter = 'v',
     .help = "Print each case; given twice, its plan too"},
    {0},
};

const args_syntax verify_syntax = {
    .program = "texfft-verify",
    .operands = "",
    .summary = "Check texfft's results on this OpenGL driver",
    .description = "It runs transforms on the GPU, reads them back, and compares them with FFTW; "
                   "by default, one case for each feature. The exit status is 0 if all passed, 1 "
                   "after a miss, and 2 if nothing could be checked.",
    .examples = "texfft-verify --random 100 --low-limits --seed 7\n"
                "texfft-verify --case 'r2c 300x451 batch=3 in=rgba8 out=buffer'\n"
                "seq 8 | xargs -P 8 -I K texfft-verify --full --shard K/8 --csv errors-K.csv",
    .groups = {flags},
};

static bool check(void *values, args_result *result)
{
    verify_options *options = values;
    const char *seed = options->seed.text, *shard = options->shard.text;
    options->exact_seed = seed[strspn(seed, "0123456789")] ? (uint64_t)options->seed.number
                                                           : strtoull(seed, NULL, 10);
    if (!args_read_pair(shard, "/", &options->part, &options->parts))
        return args_fail(result, "--shard takes K/N, such as 1/8, not '%.80s'", shard);
    if (options->part > options->parts)
        return args_fail(result, "K in --shard K/N takes a number from 1 to %zu, not %zu",
                         options->parts, options->part);
    return true;
}

bool verify_read_options(verify_options *options, int argc, char **argv, int *exit_status)
{
    return args_read_program(&verify_syntax, argc, argv, options, check, exit_status);
}
