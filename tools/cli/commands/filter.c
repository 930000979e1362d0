/* texfft filter: multiplies a picture's spectrum by the gains that the flags describe. */
#include "files.h"
#include "io/samples.h"
#include "pages.h"

static bool check(const cli_call *call, args_result *result)
{
    return args_has_filter(&call->options.shared) ||
           args_fail(result, "filter needs --lowpass, --highpass, --notch, --stripes, --mask or "
                             "--recipe");
}

static void warn_of_slips(const args_options *flags)
{
    if (flags->lowpass.given && flags->highpass.given &&
        flags->highpass.number >= flags->lowpass.number)
        cli_note("warning: little will pass, as --highpass %s is not a lower frequency than "
                 "--lowpass %s",
                 flags->highpass.text, flags->lowpass.text);
    if (!flags->lowpass.given && !flags->highpass.given &&
        (flags->shape.given || flags->order.given))
        cli_note("warning: --shape and --order act only on --lowpass and --highpass");
    else if (flags->order.given && flags->shape.choice != IMAGING_BUTTERWORTH)
        cli_note("warning: --order does not act on --shape %s", flags->shape.text);
}

static texfft_status prepare(const cli_session *session, void *state)
{
    const args_options *flags = &session->options->shared;
    warn_of_slips(flags);
    if (flags->mask.given)
        TF_TRY(cli_read_companion(session, state, flags->mask.text, "mask"));
    return args_make_recipe(flags, &((cli_imaging *)state)->recipe);
}

static texfft_status filter_page(cli_imaging *state, const cli_page *page)
{
    if (!state->companion.data)
        return imaging_filter(state->gpu, &page->source, &state->recipe, NULL, &page->result);
    const imaging_picture mask = common_page(&state->companion, 0);
    return imaging_filter(state->gpu, &page->source, &state->recipe, &mask, &page->result);
}

static texfft_status process(cli_session *session, void *memory, cli_job *job)
{
    cli_imaging *state = memory;
    const imaging_recipe *recipe = &state->recipe;
    job->unchanged = imaging_recipe_is_empty(recipe) && !state->companion.data;
    if (recipe->drop_mean) /* Half of the result is negative, which no scan's type holds. */
        job->picture.metadata.may_be_scan = false;
    if (common_filters_apart(&job->picture, recipe))
        TF_TRY(cli_map_planes(session, state, job, NULL, filter_page));
    else
        TF_TRY(cli_map_pages(session, state, job, NULL, filter_page));
    if (recipe->drop_mean && !io_is_float(job->picture.sample))
        cli_note("%s: warning: without the mean about half the values are negative, and a "
                 "photograph's integers clip them; a float TIFF or .npy keeps them",
                 job->output);
    return TEXFFT_OK;
}

static const cli_task task = {
    .keeps_scans = true,
    .state_bytes = sizeof(cli_imaging),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

const cli_command cli_filter = {
    .syntax =
        {
            .program = "texfft",
            .name = "filter",
            .operands = "IN OUT",
            .batch_operands = "IN... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Apply low-, high- and band-pass filters, notches and masks",
            .description = "All the gains multiply. Frequencies are in cycles per pixel, where 0.5 "
                           "is Nyquist, or are periods such as 12px. FX runs along a row, and FY "
                           "down the rows.",
            .examples = "texfft filter photo.jpg soft.jpg --lowpass 12px\n"
                        "texfft filter cells.tif flat.tif --highpass 0.01 --shape gaussian\n"
                        "texfft filter pages/*.png --out-dir clean --recipe screen.json",
            .groups = {args_filter_flags, args_edge_flags, args_write_flags, cli_batch_flags,
                       cli_format_flags, args_read_flags, args_common_flags},
        },
    .check = check,
    .task = &task,
};
