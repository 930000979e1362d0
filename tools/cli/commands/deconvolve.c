/* texfft deconvolve: undoes a known blur. */
#include "files.h"
#include "imaging/restore/restore.h"
#include "pages.h"

static bool check(const cli_call *call, args_result *result)
{
    if (call->options.wiener.given && call->options.lucy.given)
        return args_fail(result, "give --wiener or --lucy, not both");
    return call->options.wiener.given || call->options.lucy.given ||
           args_fail(result, "deconvolve needs a method, such as --wiener 0.01 or --lucy 30");
}

static texfft_status prepare(const cli_session *session, void *state)
{
    return cli_read_companion(session, state, session->call->companion, "PSF");
}

static texfft_status deconvolve_page(cli_imaging *state, const cli_page *page)
{
    const cli_options *options = state->options;
    const imaging_kernel psf = {.weights = common_page(&state->companion, 0)};
    const imaging_deconvolution how = {.method =
                                           options->wiener.given ? IMAGING_WIENER : IMAGING_LUCY,
                                       .iterations = (int)options->lucy.number,
                                       .balance = options->wiener.number,
                                       .edge = (imaging_edge)options->shared.edge.choice};
    return imaging_deconvolve(state->gpu, &page->source, &psf, &how, &page->result);
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    return cli_map_pages(session, state, job, NULL, deconvolve_page);
}

static const cli_task task = {
    .operands = CLI_IN_COMPANION_OUT,
    .state_bytes = sizeof(cli_imaging),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

static const args_flag flags[] = {
    {"wiener", CLI_OPTION(wiener), ARGS_NUMBER, .placeholder = "BALANCE", .most = 1e9,
     .help = "A Wiener filter with a Laplacian regulariser; more is smoother, so try 0.001 to 0.1"},
    {"lucy", CLI_OPTION(lucy), ARGS_INTEGER, .placeholder = "ITERATIONS", .least = 1, .most = 1e6,
     .help = "Richardson-Lucy; more is sharper and noisier, so try 10 to 100"},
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
            .description = "PSF is the point spread function: what one bright point looks like "
                           "after the blur. It is scaled to sum 1.",
            .examples = "texfft deconvolve cells.tif bead.tif sharp.tif --lucy 30\n"
                        "texfft deconvolve shaken.png streak.png steady.png --wiener 0.01",
            .groups = {flags, args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .check = check,
    .task = &task,
};
