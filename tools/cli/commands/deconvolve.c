/* texfft deconvolve: undoes a known blur. */
#include "files.h"
#include "kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct deconvolving {
    cli_convolving psf;
    bool reported; /* Its background has been. */
} deconvolving;

static bool finds_psf_background(const cli_options *options)
{
    return strcmp(options->psf_background.text, "auto") == 0;
}

static bool check(const cli_call *call, args_result *result)
{
    const cli_options *options = &call->options;
    if (options->wiener.given && options->lucy.given)
        return args_fail(result, "give --wiener or --lucy, not both");
    if (!options->wiener.given && !options->lucy.given)
        return args_fail(result, "deconvolve needs a method, such as --wiener 0.01 or --lucy 30");
    char *end;
    const double level = strtod(options->psf_background.text, &end);
    if (!finds_psf_background(options) && (*end || !isfinite(level)))
        return args_fail(result, "--psf-background takes auto or a number, not '%.80s'",
                         options->psf_background.text);
    return cli_check_kernel(call, result);
}

static texfft_status prepare(const cli_session *session, void *state)
{
    return cli_read_kernel(session, state, "PSF");
}

static texfft_status deconvolve_page(cli_imaging *state, const cli_page *page)
{
    const cli_options *options = state->options;
    const imaging_deconvolution how = {
        .method = options->wiener.given ? IMAGING_WIENER : IMAGING_LUCY,
        .iterations = (int)options->lucy.number,
        .balance = options->wiener.number,
        .edge = (imaging_edge)options->shared.edge.choice,
        .background = options->background.number,
        .psf_background_given = !finds_psf_background(options),
        .psf_background = strtod(options->psf_background.text, NULL)};
    return imaging_deconvolve(state->gpu, &page->source, &((cli_convolving *)state)->kernel, &how,
                              &page->result);
}

static texfft_status process(cli_session *session, void *memory, cli_job *job)
{
    deconvolving *state = memory;
    TF_TRY(cli_map_with_kernel(session, &state->psf, job, deconvolve_page));
    const imaging_picture *psf = &state->psf.kernel.weights;
    double level = 0;
    if (!state->reported && psf->data && finds_psf_background(session->options))
        TF_TRY(imaging_psf_background(psf, &level));
    if (level != 0)
        cli_note("%s: took off a background of %.6g; --psf-background 0 keeps it",
                 session->call->companion, level);
    state->reported = true;
    return TEXFFT_OK;
}

static const cli_task task = {
    .operands = CLI_IN_COMPANION_OUT,
    .state_bytes = sizeof(deconvolving),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_kernel,
};

static const args_flag flags[] = {
    {"wiener", CLI_OPTION(wiener), ARGS_NUMBER, .placeholder = "BALANCE", .most = 1e9,
     .help = "A Wiener filter with a Laplacian regulariser; more is smoother, so try 0.001 to 0.1"},
    {"lucy", CLI_OPTION(lucy), ARGS_INTEGER, .placeholder = "ITERATIONS", .least = 1, .most = 1e6,
     .help = "Richardson-Lucy; more is sharper and noisier, so try 10 to 100"},
    {"background", CLI_OPTION(background), ARGS_NUMBER, .placeholder = "X", .least = -1e300,
     .most = 1e300,
     .help = "The picture's constant offset, such as a camera's, which is taken off"},
    {"psf-background", CLI_OPTION(psf_background), ARGS_TEXT, .placeholder = "auto|X",
     .preset = "auto",
     .help = "The PSF's; auto takes off a level floor, and leaves any other PSF as it is"},
    {0},
};

const cli_command cli_deconvolve = {
    .syntax =
        {
            .program = "texfft",
            .name = "deconvolve",
            .operands = "IN PSF OUT",
            .batch_operands = "IN... PSF --out-dir DIR",
            .least_operands = 3,
            .most_operands = 3,
            .summary = "Undo a known blur, by Wiener or Richardson-Lucy",
            .description =
                "PSF is the point spread function: what one bright point looks like "
                "after the blur. It is scaled to sum 1. One with three dimensions works on each "
                "volume. It may be gaussian:SIGMA or gaussian:SZ,SY,SX, in pixels.",
            .examples = "texfft deconvolve cells.tif bead.tif sharp.tif --lucy 30\n"
                        "texfft deconvolve shaken.png streak.png steady.png --wiener 0.01\n"
                        "texfft deconvolve in.tif gaussian:3,1.2,1.2 out.tif --lucy 30 "
                        "--background 100",
            .groups = {flags, args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .check = check,
    .task = &task,
};
