/* Runs a function over a picture's pages, in the picture's own memory. */
#include "pages.h"

#include "files.h"
#include "io/memory.h"
#include "io/order.h"
#include "io/reorder.h"
#include "math/integer.h"

#include <string.h>

void cli_note_page(const cli_page *page, const char *text)
{
    const size_t depth = imaging_depth(&page->source);
    if (page->job->picture.pages > depth)
        cli_note("%s, %s %zu: %s", page->job->input, depth > 1 ? "volume" : "page", page->index + 1,
                 text);
    else
        cli_note("%s: %s", page->job->input, text);
}

texfft_status cli_read_companion(const cli_session *session, cli_imaging *state, const char *path,
                                 const char *role)
{
    TF_TRY(cli_read_weights(session, path, NULL, &state->companion));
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

static bool show_progress(void *user, double done)
{
    const cli_imaging *state = user;
    cli_progress_within(((double)state->parts_done + done) / (double)state->parts);
    return true;
}

/* Pages that will grow are first moved to the end of the memory, so that each result overwrites
 * only sources that are done with. The function gets `depth` pages at a time. `rounded` is as in
 * imaging_picture. */
static texfft_status each_part(cli_imaging *state, cli_job *job, io_picture result, size_t depth,
                               bool *rounded, cli_page_function *function)
{
    io_picture *picture = &job->picture;
    const size_t before = io_picture_bytes(picture), after = io_picture_bytes(&result);
    const size_t growth = picture->pages > depth && after > before ? after - before : 0;
    const size_t lead = tf_round_up(growth, sizeof(double)), room = tf_max(lead + before, after);
    TF_TRY(io_resize(&picture->data, before, room));
    io_picture source = *picture;
    source.data = (char *)picture->data + lead;
    if (lead > 0)
        memmove(source.data, picture->data, before);
    result.data = picture->data;
    state->parts = source.pages / depth;
    imaging_set_progress(state->gpu, show_progress, state);
    for (size_t first = 0; first < source.pages; first += depth) {
        state->parts_done = first / depth;
        cli_page page = {job, first / depth, common_pages(&source, first, depth),
                         common_pages(&result, first, depth)};
        page.result.keep_gaps = state->options->shared.keep_nan.given;
        page.result.rounded = rounded;
        TF_TRY(function(state, &page));
        show_progress(state, 1);
    }
    cli_describe_plans(state, source.width, source.height, source.channels);
    return io_resize(&picture->data, room, rounded && *rounded ? before : after);
}

static texfft_status map(cli_session *session, cli_imaging *state, cli_job *job,
                         const io_picture *like, size_t depth, cli_page_function *function)
{
    TF_TRY(cli_open_imaging(session, state));
    io_picture result = like ? *like : job->picture;
    if (job->output)
        result.sample = cli_result_sample(session, job, &result);
    bool rounded = false;
    const bool may_round = !like && result.pages == depth && cli_keeps_counts(session, job);
    TF_TRY(each_part(state, job, result, depth, may_round ? &rounded : NULL, function));
    if (rounded)
        result.sample = job->picture.sample;
    /* The function may have changed the metadata, as a registration does. */
    if (!like)
        result.metadata = job->picture.metadata;
    result.data = job->picture.data;
    job->picture.data = NULL;
    if (like)
        io_picture_free(&job->picture);
    job->picture = result;
    return TEXFFT_OK;
}

texfft_status cli_map_pages(cli_session *session, cli_imaging *state, cli_job *job,
                            const io_picture *like, cli_page_function *function)
{
    return map(session, state, job, like, 1, function);
}

texfft_status cli_map_volumes(cli_session *session, cli_imaging *state, cli_job *job,
                              cli_page_function *function)
{
    return map(session, state, job, NULL, io_slices(&job->picture), function);
}

/* Turns each page's interleaved channels into planes, or back. */
static texfft_status transpose_pages(const io_picture *picture, bool to_planes)
{
    const size_t pixels = picture->width * picture->height, channels = picture->channels;
    for (size_t page = 0; page < picture->pages; page++)
        TF_TRY(io_transpose(
            (io_matrix){io_picture_page(picture, page), to_planes ? pixels : channels,
                        to_planes ? channels : pixels, io_sample_bytes(picture->sample)}));
    return TEXFFT_OK;
}

texfft_status cli_map_planes(cli_session *session, cli_imaging *state, cli_job *job,
                             const io_picture *like, cli_page_function *function)
{
    io_picture *picture = &job->picture;
    TF_TRY(io_require_known_channels(picture));
    const size_t channels = picture->channels;
    if (!common_has_separate_channels(picture))
        return map(session, state, job, like, 1, function);

    io_axes axes = io_picture_axes(picture);
    TF_TRY(transpose_pages(picture, true));
    picture->pages *= channels;
    picture->channels = 1;
    io_picture each = like ? *like : *picture;
    each.pages = picture->pages;
    TF_TRY(map(session, state, job, like ? &each : NULL, 1, function));
    picture->pages /= channels;
    picture->channels = channels;
    for (int i = 0; i < axes.shape.rank; i++)
        if (strchr("YX", axes.names[i]))
            axes.shape.size[i] = axes.names[i] == 'X' ? picture->width : picture->height;
    picture->metadata.axes = axes;
    return transpose_pages(picture, false);
}

void cli_release_imaging(void *state)
{
    cli_imaging *owned = state;
    imaging_destroy(owned->gpu);
    io_picture_free(&owned->companion);
    imaging_recipe_free(&owned->recipe);
}
