/* What the commands that run src/imaging over each page of a picture have in common. */
#pragma once

#include "batch/task.h"
#include "common/page.h"
#include "imaging/imaging.h"

/* The state of such a task. Each uses the parts that it needs. */
typedef struct cli_imaging {
    const cli_options *options;
    imaging *gpu;         /* Made for the first picture, and kept for the batch. */
    io_picture companion; /* The kernel, PSF, mask or reference; or zeroed. */
    imaging_recipe recipe;
    size_t described[3]; /* The size and channels of the picture whose plans were last reported. */
    size_t parts, parts_done; /* The pages or volumes of the picture in hand. */
} cli_imaging;

typedef struct cli_page {
    cli_job *job;
    size_t index; /* Of the page, or of the volume. */
    imaging_picture source, result;
} cli_page;

typedef texfft_status cli_page_function(cli_imaging *state, const cli_page *page);

/* A note about the page, which names its file, and its number if it is one of several. */
void cli_note_page(const cli_page *page, const char *text);

/* Reads a companion that must have one page. `role` names it in the refusal. */
texfft_status cli_read_companion(const cli_session *session, cli_imaging *state, const char *path,
                                 const char *role);

/* Makes state->gpu, unless it exists. */
texfft_status cli_open_imaging(cli_session *session, cli_imaging *state);

/* Under --verbose, reports the plans last used, unless the picture before had this size too. */
void cli_describe_plans(cli_imaging *state, size_t width, size_t height, size_t channels);

/* Runs the function on each page, and replaces the job's picture by the result. That has the fields
 * of `like`, or of the job's picture if it is null, and the samples of cli_result_sample().
 * `like` owns no metadata. A page's result may overwrite its source. */
texfft_status cli_map_pages(cli_session *session, cli_imaging *state, cli_job *job,
                            const io_picture *like, cli_page_function *function);

/* The same on each volume of io_slices() pages, which the function gets as pictures with depth. */
texfft_status cli_map_volumes(cli_session *session, cli_imaging *state, cli_job *job,
                              cli_page_function *function);

/* As cli_map_pages(), but channels that are not the colours of one picture, such as a microscope's,
 * are taken one by one, as pages. Fails if that is a guess. */
texfft_status cli_map_planes(cli_session *session, cli_imaging *state, cli_job *job,
                             const io_picture *like, cli_page_function *function);

/* A task's `release`. */
void cli_release_imaging(void *state);
