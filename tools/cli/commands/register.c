/* texfft register: the shift between two pictures or volumes. */
#include "imaging/register/register.h"
#include "files.h"
#include "imaging/restore/restore.h"
#include "pages.h"

#include <math.h>

/* Registration leaves missing samples out, so they need no flag. */
static texfft_status read_with_gaps(const cli_session *session, const char *path,
                                    io_picture *picture)
{
    cli_options options = *session->options;
    options.shared.keep_nan.given =
        !options.shared.fill_nan.given && !options.shared.fill_value.given;
    cli_session lenient = {.call = session->call, .options = &options};
    return cli_read_picture(&lenient, path, picture);
}

static texfft_status check_axes(const cli_options *options, const io_picture *picture)
{
    TF_TRY(io_require_known_channels(picture));
    if (options->volume.given && io_slices(picture) == 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "--volume needs slices, but %s",
                       picture->pages > 1 ? "these pages are frames; if they are slices, give "
                                            "--layout ZYX"
                                          : "this is one plane");
    return TEXFFT_OK;
}

static texfft_status read_job(const cli_session *session, cli_job *job)
{
    return read_with_gaps(session, job->input, &job->picture);
}

static texfft_status prepare(const cli_session *session, void *state)
{
    io_picture *reference = &((cli_imaging *)state)->companion;
    TF_TRY(read_with_gaps(session, session->call->companion, reference));
    TF_TRY(cli_about(session->call->companion, check_axes(session->options, reference)));
    const bool volumes = session->options->volume.given;
    const size_t count = reference->pages / (volumes ? io_slices(reference) : 1);
    const bool has_volumes =
        !volumes && io_slices(reference) > 1 && io_has_axis(&reference->metadata.axes, 'Z');
    if (count > 1)
        cli_note("%s: the first of its %zu %s is the reference%s", session->call->companion, count,
                 volumes ? "volumes" : "pages",
                 has_volumes ? "; --volume matches whole volumes instead" : "");
    return TEXFFT_OK;
}

/* Rounded as it will be printed. Adding zero turns a negative zero into a plain one. */
static double printable(double pixels)
{
    return round(1e4 * pixels) / 1e4 + 0.0;
}

static void print_match(const cli_options *options, const cli_page *page,
                        const imaging_match *match)
{
    char dz[32] = "";
    if (options->volume.given)
        snprintf(dz, sizeof dz, "%.4f ", printable(match->shift[0]));
    const bool named = options->out_dir.given;
    cli_result("%s%.4f %.4f%s%s", dz, printable(match->shift[1]), printable(match->shift[2]),
               named ? " " : "", named ? page->job->input : "");
    cli_detail("confidence %.3f", match->confidence);
    if (match->weak)
        cli_note_page(page, "warning: the match is weak, so the shift may be wrong");
}

static texfft_status register_page(cli_imaging *state, const cli_page *page)
{
    const cli_options *options = state->options;
    const bool volume = options->volume.given;
    const imaging_picture reference = (volume ? common_volume : common_page)(&state->companion, 0);
    imaging_match match;
    TF_TRY(imaging_register(
        state->gpu, &reference, &page->source,
        options->channel.given ? (int)options->channel.number : IMAGING_ALL_COLOURS, &match));
    print_match(options, page, &match);
    if (!page->job->output)
        return TEXFFT_OK;
    /* What is written is what was printed, so a match at whole pixels copies them exactly. */
    const double by[] = {printable(match.shift[0]), printable(match.shift[1]),
                         printable(match.shift[2])};
    imaging_picture result = page->result;
    result.keep_gaps = !options->shared.fill_nan.given;
    TF_TRY(imaging_shift(state->gpu, &page->source, by, (imaging_edge)options->shared.edge.choice,
                         &result));
    return volume ? io_volume_moved(&page->job->picture, page->index, by[0], by[1], by[2])
                  : io_page_moved(&page->job->picture, page->index, by[1], by[2]);
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    TF_TRY(check_axes(session->options, &job->picture));
    return session->options->volume.given ? cli_map_volumes(session, state, job, register_page)
                                          : cli_map_pages(session, state, job, NULL, register_page);
}

static const cli_task task = {
    .operands = CLI_COMPANION_IN,
    .state_bytes = sizeof(cli_imaging),
    .prepare = prepare,
    .read = read_job,
    .process = process,
    .release = cli_release_imaging,
};

static const args_flag flags[] = {
    {"output", CLI_OPTION(output), ARGS_FILE, .letter = 'o', .placeholder = "FILE",
     .help = "Write B, moved onto A"},
    {"channel", CLI_OPTION(channel), ARGS_INTEGER, .placeholder = "N",
     .most = IMAGING_MAX_CHANNELS - 1,
     .help = "The channel to match, counted from 0; by default all. All channels move together"},
    {"volume", CLI_OPTION(volume),
     .help = "Match whole volumes instead of pages, and print 'dz dy dx'"},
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
                           "its file's name. Missing samples, transparent pixels and black "
                           "surroundings are left out of the match.",
            .examples = "texfft register first.png second.png --output aligned.png\n"
                        "texfft register frame0.fits frame*.fits --out-dir aligned\n"
                        "texfft register series.tif series.tif --volume --channel 1 -o steady.tif",
            .groups = {flags, args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .task = &task,
};
