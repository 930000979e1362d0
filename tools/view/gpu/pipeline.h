/* A live session, with the textures it last gave and a record of what they are up to date with. */
#pragma once

#include "base/text.h"
#include "imaging/filter/session.h"
#include "state/editor.h"

typedef struct view_pipeline {
    imaging_session *session;
    imaging_desc desc;
    imaging_recipe applied;
    imaging_view viewed;
    unsigned picture, result, spectrum, gain; /* Textures. */
    unsigned revision;                        /* Counts the changes to the result and the gain. */
    unsigned views;                           /* Counts the changes to the spectrum. */
    unsigned started;                         /* The revision at which the picture last changed. */
    tf_text plans;                            /* Those of the filter, in lines. */
    imaging_times times;
    bool timing; /* The GPU has newer times to give. */
    /* Early times include compiling shaders, unless it is `warm`: started again on one engine. */
    bool warm;
    unsigned edits;
} view_pipeline;

/* Starts on a page and brings it up to date. Only then does it replace what `pipeline` held, which
 * a failure leaves alone. `mask` may be null. */
texfft_status pipeline_start(view_pipeline *pipeline, texfft_context *context,
                             const imaging_desc *desc, const imaging_picture *page,
                             const imaging_picture *mask, const imaging_recipe *recipe,
                             const imaging_view *view);

/* Queues only the work that a changed recipe or view needs. What fails leaves its textures 0, and
 * is not tried again until it changes. */
texfft_status pipeline_update(view_pipeline *pipeline, const imaging_recipe *recipe,
                              const imaging_view *view);

/* Adds to the editor's recipe what descreening finds, and says what that was. */
texfft_status pipeline_descreen(view_pipeline *pipeline, view_editor *editor, double strength,
                                char words[IMAGING_FINDINGS_TEXT]);

/* Whether new times have arrived. It never waits. */
bool pipeline_collect_times(view_pipeline *pipeline);

/* Frees and zeroes it. */
void pipeline_stop(view_pipeline *pipeline);
