/* texfft register: the shift between two pictures, by phase correlation. */
#include "imaging/register/register.h"
#include "files.h"
#include "imaging/restore/restore.h"
#include "pages.h"

#include <math.h>

static texfft_status prepare(const cli_session *session, void *state)
{
    io_picture *reference = &((cli_imaging *)state)->companion;
    TF_TRY(cli_read_picture(session, session->call->companion, reference));
    if (reference->pages > 1)
        cli_note("%s: the first of its %zu pages is the reference", session->call->companion,
                 reference->pages);
    return TEXFFT_OK;
}

/* Rounded as it will be printed. Adding zero turns a negative zero into a plain one. */
static double printable(double pixels)
{
    return round(1e4 * pixels) / 1e4 + 0.0;
}

static texfft_status register_page(cli_imaging *state, const cli_page *page)
{
    const imaging_picture reference = common_page(&state->companion, 0);
    imaging_match match;
    TF_TRY(imaging_register(state->gpu, &reference, &page->source, IMAGING_ALL_COLOURS, &match));
    const bool named = state->options->out_dir.given;
    cli_result("%.4f %.4f%s%s", printable(match.shift[1]), printable(match.shift[2]),
               named ? " " : "", named ? page->job->input : "");
    cli_detail("confidence %.3f", match.confidence);
    if (match.weak)
        cli_note_page(page, "warning: the match is weak, so the shift may be wrong");
    if (!page->job->output)
        return TEXFFT_OK;
    return imaging_shift(state->gpu, &page->source, match.shift,
                         (imaging_edge)state->options->shared.edge.choice, &page->result);
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    return cli_map_pages(session, state, job, NULL, register_page);
}

static const cli_task task = {
    .operands = CLI_COMPANION_IN,
    .state_bytes = sizeof(cli_imaging),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

static const args_flag flags[] = {
    {"output", CLI_OPTION(output), ARGS_FILE, .letter = 'o', .placeholder = "FILE",
     .help = "Write B, moved onto A"},
    {0},
};

const cli_command cli_register = {
    .syntax =
        {
            .program = "texfft",
            .name = "register",
            .operands = "A B",
            .batch_operands = "A B... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Measure the sub-pixel shift between pictures, and align them",
            .description = "Prints 'dy dx': how far down and to the right B must move to lie on A. "
                           "Each page of a stack B gets a line. With --out-dir each line ends with "
                           "its file's name.",
            .examples = "texfft register first.png second.png --output aligned.png\n"
                        "texfft register frame0.fits frame*.fits --out-dir aligned",
            .groups = {flags, args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .task = &task,
};
