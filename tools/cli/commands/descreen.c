/* texfft descreen: finds periodic patterns in a picture, and removes them. */
#include "files.h"
#include "pages.h"

#include <stdlib.h>

static texfft_status keep_recipe(const imaging_recipe *recipe, tf_text *report)
{
    char *json = NULL;
    TF_TRY(imaging_recipe_format(recipe, &json));
    tf_text_add(report, json);
    free(json);
    return TEXFFT_OK;
}

/* Floats may have gaps, which filtering fills. */
static bool is_its_own_result(const cli_page *page)
{
    return page->result.data == page->source.data && page->result.sample == page->source.sample &&
           page->source.sample < IMAGING_FLOAT32;
}

static texfft_status descreen_page(cli_imaging *state, const cli_page *page)
{
    const cli_options *options = state->options;
    imaging_findings found;
    imaging_recipe_free(&state->recipe);
    TF_TRY(imaging_descreen(state->gpu, &page->source, options->strength.number, &state->recipe,
                            &found));
    if (options->everywhere.given)
        imaging_recipe_everywhere(&state->recipe);
    if (options->shared.edge.given)
        state->recipe.edge = (imaging_edge)options->shared.edge.choice;
    if (found.peaks > 0 || !is_its_own_result(page))
        TF_TRY(imaging_filter(state->gpu, &page->source, &state->recipe, NULL, &page->result));
    page->job->unchanged = found.peaks == 0 && (page->index == 0 || page->job->unchanged);
    char text[IMAGING_FINDINGS_TEXT];
    imaging_findings_text(&found, "--strength ", text);
    cli_note_page(page, text);
    if (options->save_recipe.given && page->index == 0)
        return keep_recipe(&state->recipe, &page->job->report);
    return TEXFFT_OK;
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    return cli_map_planes(session, state, job, NULL, descreen_page);
}

static const cli_task task = {
    .keeps_scans = true,
    .state_bytes = sizeof(cli_imaging),
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

static const args_flag flags[] = {
    {"strength", CLI_OPTION(strength), ARGS_NUMBER, .placeholder = "X", .least = 0.01, .most = 10,
     .preset = "1", .help = "More finds fainter patterns and cuts wider"},
    {"everywhere", CLI_OPTION(everywhere), ARGS_SWITCH,
     .help = "Filter the whole picture, not only where a halftone screen is"},
    {"save-recipe", CLI_OPTION(save_recipe), ARGS_FILE, .placeholder = "FILE.json",
     .help = "Keep what was found, in a stack's first page, for 'filter --recipe' or texfft-view"},
    {0},
};

const cli_command cli_descreen = {
    .syntax =
        {
            .program = "texfft",
            .name = "descreen",
            .operands = "IN OUT",
            .batch_operands = "IN... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Find and remove halftone screens, moire and periodic noise",
            .description = "It needs no parameters. A picture with no such pattern comes back "
                           "unchanged, with a message.",
            .examples = "texfft descreen scan.png clean.png\n"
                        "texfft descreen page1.tif clean1.tif --save-recipe screen.json",
            .groups = {flags, args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .task = &task,
};
