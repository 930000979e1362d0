/* Runs a function over a picture's pages, in the picture's own memory. */
#include "pages.h"

#include "files.h"
#include "io/memory.h"
#include "math/integer.h"

#include <string.h>

void cli_note_page(const cli_page *page, const char *text)
{
    if (page->job->picture.pages > 1)
        cli_note("%s, page %zu: %s", page->job->input, page->index + 1, text);
    else
        cli_note("%s: %s", page->job->input, text);
}

texfft_status cli_read_companion(const cli_session *session, cli_imaging *state, const char *path,
                                 const char *role)
{
    TF_TRY(cli_read_picture(session, path, true, &state->companion));
    if (state->companion.pages > 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s: a %s is one picture, but this is a stack of %zu",
                       path, role, state->companion.pages);
    return TEXFFT_OK;
}

texfft_status cli_open_imaging(cli_session *session, cli_imaging *state)
{
    state->options = session->options;
    if (state->gpu)
        return TEXFFT_OK;
    const imaging_desc desc = {.engine = session->engine};
    return imaging_create(&state->gpu, session->gpu.context, &desc);
}

void cli_describe_plans(cli_imaging *state, size_t width, size_t height, size_t channels)
{
    const size_t size[] = {width, height, channels};
    if (!state->options->shared.verbose.given || memcmp(size, state->described, sizeof size) == 0)
        return;
    memcpy(state->described, size, sizeof size);
    cli_detail("plans for %zux%zu with %zu channel%s, on the %s engine:", size[0], size[1], size[2],
               size[2] == 1 ? "" : "s", cli_engine_name(imaging_engine(state->gpu)));
    cli_detail_lines(imaging_describe(state->gpu));
}

/* Pages that will grow are first moved to the end of the memory, so that each result overwrites
 * only sources that are done with. */
static texfft_status each_page(cli_imaging *state, cli_job *job, io_picture result,
                               cli_page_function *function)
{
    io_picture *picture = &job->picture;
    const size_t before = io_picture_bytes(picture), after = io_picture_bytes(&result);
    const size_t growth = picture->pages > 1 && after > before ? after - before : 0;
    const size_t lead = tf_round_up(growth, sizeof(float)), room = tf_max(lead + before, after);
    TF_TRY(io_resize(&picture->data, before, room));
    io_picture source = *picture;
    source.data = (char *)picture->data + lead;
    if (lead > 0)
        memmove(source.data, picture->data, before);
    result.data = picture->data;
    for (size_t i = 0; i < source.pages; i++) {
        const cli_page page = {job, i, common_page(&source, i), common_page(&result, i)};
        TF_TRY(function(state, &page));
    }
    cli_describe_plans(state, source.width, source.height, source.channels);
    return io_resize(&picture->data, room, after);
}

texfft_status cli_map_pages(cli_session *session, cli_imaging *state, cli_job *job,
                            const io_picture *like, cli_page_function *function)
{
    TF_TRY(cli_open_imaging(session, state));
    io_picture result = like ? *like : job->picture;
    /* Floats stay floats until they are written, where any that are clipped get counted. */
    const bool floats = !like && (result.metadata.floating || result.metadata.bits == 0);
    if (job->output && !floats)
        result.sample = cli_stored_sample(session, &result, job->output);
    TF_TRY(each_page(state, job, result, function));
    result.data = job->picture.data;
    job->picture.data = NULL;
    if (like)
        io_picture_free(&job->picture);
    job->picture = result;
    return TEXFFT_OK;
}

void cli_release_imaging(void *state)
{
    cli_imaging *owned = state;
    imaging_destroy(owned->gpu);
    io_picture_free(&owned->companion);
    imaging_recipe_free(&owned->recipe);
}
