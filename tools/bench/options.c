/* The table of texfft-bench's flags, which also gives its help and its man page. */
#include "bench/options.h"

#include "bench/contender.h"
#include "bench/groups.h"
#include "bench/probe.h"
#include "common/arguments/program.h"
#include "verify/case.h"

#include <limits.h>
#include <string.h>

typedef struct typed_flags {
    args_texts groups, sizes;
    args_value only, max_values, peers, no_fftw, tune, engine, placement, seconds, device;
    args_value seed, json, verbose;
    bench_options *options; /* What they mean. */
} typed_flags;

#define OPTION(field) offsetof(typed_flags, field)

static const args_choice placements[] = {
    {"in", BENCH_IN_PLACE},
    {"out", BENCH_OUT_OF_PLACE},
    {"both", BENCH_IN_PLACE | BENCH_OUT_OF_PLACE},
    {0},
};

static const args_flag flags[] = {
    {"group", OPTION(groups), ARGS_TEXTS, .placeholder = "A,B",
     .help = "Run these groups; by default all of them, or none when --size is given"},
    {"size", OPTION(sizes), ARGS_TEXTS, .placeholder = "CASE",
     .help = "Add a case to the group custom: a size such as 1080x1920 or 2^22, and optionally "
             "batch=N and a kind such as r2c, convolve-real or dct2; may be repeated"},
    {"only", OPTION(only), ARGS_TEXT, .placeholder = "TEXT",
     .help = "Keep the cases whose name holds TEXT"},
    {"max-values", OPTION(max_values), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 1e15,
     .help = "Leave out the groups' larger cases; by default no limit on a GPU, and 2.1e6 in "
             "software"},
    {"seed", OPTION(seed), ARGS_INTEGER, .placeholder = "N", .most = 1e15, .preset = "1",
     .help = "Choose other sizes for the group random"},
    {"peers", OPTION(peers), ARGS_TEXT, .placeholder = "A,B",
     .help = "Choose from cufft, vkfft, fftw and copy, or give none; by default all that were "
             "built in"},
    {"no-fftw", OPTION(no_fftw), ARGS_SWITCH,
     .help = "Leave out FFTW, which takes minutes on the large cases"},
    {"tune", OPTION(tune), ARGS_SWITCH, .help = "Time a tuned plan beside the default one"},
    {"engine", OPTION(engine), ARGS_CHOICE, .words = verify_engine_names, .preset = "auto",
     .help = "The FFT engine; auto is the faster one that the device has"},
    {"placement", OPTION(placement), ARGS_CHOICE, .choices = placements,
     .help = "In place, out of place, or both, where each library's faster one counts; by default "
             "both on a GPU, and out in software"},
    {"seconds", OPTION(seconds), ARGS_NUMBER, .placeholder = "S", .least = 1e-4, .most = 60,
     .help = "Time each plan for about this long; by default 0.08 on a GPU, and 0.2 in software"},
    {"device", OPTION(device), ARGS_INTEGER, .placeholder = "N", .most = INT_MAX, .preset = "0",
     .help = "The device, as 'texfft info' numbers them"},
    {"json", OPTION(json), ARGS_FILE, .placeholder = "FILE", .help = "Write the results to FILE"},
    {"verbose", OPTION(verbose), ARGS_SWITCH, .letter = 'v',
     .help = "Print each plan, and each library's time in each placement"},
    {0},
};

static void print_groups(FILE *stream)
{
    fputs("\nGroups:\n", stream);
    for (const bench_group *group = bench_groups; group->name; group++)
        fprintf(stream, "  %-16s %s\n", group->name, group->summary);
}

const args_syntax bench_syntax = {
    .program = "texfft-bench",
    .operands = "",
    .summary = "Time texfft beside cuFFT, VkFFT and FFTW",
    .description = "Every output is checked. Sizes have the slowest axis first.",
    .examples = "texfft-bench --no-fftw --json results.json\n"
                "texfft-bench --size 'r2c 1080x1920 batch=3' --tune --verbose",
    .groups = {flags},
    .print_more_help = print_groups,
};

static const char *group_name(size_t index)
{
    return bench_groups[index].name;
}

static const char *peer_name(size_t index)
{
    return index == BENCH_TEXFFT ? "none" : index <= BENCH_COPY ? bench_column_names[index] : NULL;
}

static texfft_status find_name(const char *option, const char *(*name_at)(size_t), const char *text,
                               size_t length, unsigned *index)
{
    for (*index = 0; name_at(*index); ++*index)
        if (strlen(name_at(*index)) == length && strncmp(name_at(*index), text, length) == 0)
            return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_INVALID, "%s has no choice '%.*s'; see --help", option, (int)length,
                   text);
}

static texfft_status parse_list(const char *option, const char *(*name_at)(size_t),
                                const char *text, unsigned *bits)
{
    for (;; text++) {
        const size_t length = strcspn(text, ",");
        unsigned index;
        TF_TRY(find_name(option, name_at, text, length, &index));
        *bits |= 1U << index;
        text += length;
        if (!*text)
            return TEXFFT_OK;
    }
}

static texfft_status parse_size(bench_problem *size, const char *text)
{
    /* cuFFT counts in ints, and the probes square an index in 64 bits. */
    enum { MOST_VALUES = 1 << 30 };
    verify_case test;
    TF_TRY(verify_case_parse(&test, text));
    const texfft_plan_desc *desc = &test.plan;
    const bench_problem problem = {
        desc->kind, {desc->size[0], desc->size[1], desc->size[2]}, desc->batch};
    char name[sizeof(verify_line)];
    bench_problem_name(&problem, name, sizeof name);
    if (strcmp(name, verify_case_print(&test).text) != 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "--size takes a size, batch=N, and a kind such as r2c, not '%s'", text);
    if (bench_problem_values(&problem) > MOST_VALUES)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "--size takes at most 2^30 values, not '%s'", text);
    for (int axis = 0; axis < desc->rank && tf_is_real_to_real(desc->kind); axis++)
        if (desc->size[axis] > BENCH_LONGEST_COSINE || desc->size[axis] < 2)
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "--size takes cosine and sine transforms of lengths 2 to %d, not '%s'",
                           BENCH_LONGEST_COSINE, text);
    *size = problem;
    return TEXFFT_OK;
}

static texfft_status choose_peers(bench_session *session, const char *text)
{
    unsigned wanted = 1U << BENCH_TEXFFT;
    TF_TRY(parse_list("--peers", peer_name, text, &wanted));
    for (int column = BENCH_CUFFT; column <= BENCH_COPY; column++)
        if (wanted & ~bench_built_peers() & 1U << column)
            return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "this build has no %s; Meson's -D%s adds it",
                           bench_column_names[column],
                           column == BENCH_FFTW ? "fftw=enabled" : "cuda=enabled");
    session->columns = wanted;
    return TEXFFT_OK;
}

static texfft_status interpret(const typed_flags *typed, bench_options *options)
{
    *options = (bench_options){
        .session =
            {
                .engine = (texfft_engine)typed->engine.choice,
                .columns = 1U << BENCH_TEXFFT | bench_built_peers(),
                .placements = (unsigned)typed->placement.choice,
                .most_values = (size_t)typed->max_values.number,
                .only = typed->only.text,
                .seconds = typed->seconds.number,
                .seed = (uint64_t)typed->seed.number,
                .verbose = typed->verbose.given,
            },
        .groups = typed->groups.count || typed->sizes.count ? 0 : UINT_MAX,
        .json_path = typed->json.text,
        .device = (int)typed->device.number,
    };
    for (size_t i = 0; i < typed->groups.count; i++)
        TF_TRY(parse_list("--group", group_name, typed->groups.at[i], &options->groups));
    for (size_t i = 0; i < typed->sizes.count; i++)
        TF_TRY(parse_size(&options->sizes[i], typed->sizes.at[i]));
    if (typed->peers.given)
        TF_TRY(choose_peers(&options->session, typed->peers.text));
    if (typed->no_fftw.given)
        options->session.columns &= ~(1U << BENCH_FFTW);
    if (typed->tune.given)
        options->session.columns |= 1U << BENCH_TUNED;
    return TEXFFT_OK;
}

static bool check(void *values, args_result *result)
{
    const typed_flags *typed = values;
    return interpret(typed, typed->options) == TEXFFT_OK ||
           args_fail(result, "%s", texfft_last_error());
}

bool bench_read_options(bench_options *options, int argc, char **argv, int *exit_status)
{
    typed_flags typed = {.options = options};
    return args_read_program(&bench_syntax, argc, argv, &typed, check, exit_status);
}
