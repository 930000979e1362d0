/* What lies behind the public handles. */
#pragma once

#include "api/operand.h"
#include "gl/engine.h"
#include "gl/headless.h"
#include "gl/stand_in.h"
#include "gl/transfer.h"

struct texfft_context {
    tf_device *device;
    tf_headless *headless; /* Null in the host's own OpenGL context. */
    texfft_plan *plans;
};

struct texfft_plan {
    texfft_context *context;
    texfft_plan *next, **link; /* In the context's list; `link` is what points here. */
    texfft_plan_info info;
    int rank;
    bool in_place, convolution;
    bool on_host;      /* Some operand is host memory. */
    bool asynchronous; /* It has host output that the caller waits for later. */
    tf_endpoint endpoint[TF_ROLES];

    tf_problem problem; /* As the engine sees it, with host operands packed into buffers. */
    const tf_engine *engine;
    void *engine_plan;
    tf_engine_report report;
    tf_stand_in stand_in; /* Zeroed unless the engine cannot write the output itself. */
    unsigned state;       /* The tf_state_group bits that executing changes. */

    tf_readback readback;
    /* Work on GPU objects gets a fence only once someone asks after it. */
    bool unfenced;
    GLsync fence;
};

/* Sees to it that OpenGL commands have a context to go to. Whatever it returns, end with
 * tf_headless_give_back(). */
texfft_status tf_context_enter(const texfft_context *context, tf_loan *loan);
