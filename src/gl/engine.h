/* What an engine gives the API layer. All its functions run inside the state guard. */
#pragma once

#include "base/text.h"
#include "gl/device.h"
#include "math/problem.h"

/* What a tf_epilogue is given in one execution. */
typedef struct tf_epilogue_data {
    GLuint textures[TF_EPILOGUE_OPERANDS];
    float constants[4];
} tf_epilogue_data;

/* The OpenGL names of buffers or textures, as the problem says, and already checked against it. */
typedef struct tf_operands {
    GLuint input, kernel, output;
    tf_epilogue_data epilogue;
} tf_operands;

typedef struct tf_engine_options {
    bool tune;
    texfft_schedule schedule;
    int switch_stage[TF_AXES];
} tf_engine_options;

/* What an engine says of the plan that it made. */
typedef struct tf_engine_report {
    unsigned state; /* The tf_state_group bits that executing changes. */
    int passes;
    size_t scratch_bytes;
    int switch_stage[TF_AXES];
    tf_text description; /* One line for each pass. The caller frees it, even after a failure. */
} tf_engine_report;

typedef struct tf_engine {
    /* `report` arrives zeroed. On failure *plan is null and nothing is left allocated. */
    texfft_status (*create)(tf_device *device, const tf_problem *problem,
                            const tf_engine_options *options, void **plan,
                            tf_engine_report *report);
    /* Only queues work, and ends with the barriers that any later command needs. */
    void (*execute)(void *plan, tf_operands operands);
    /* Accepts null. */
    void (*destroy)(void *plan);
} tf_engine;
