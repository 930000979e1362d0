/* texfft tune: measures the candidate plans for a size, and leaves the best in the disk cache. */
#include "common/arguments/value.h"
#include "common/opengl.h"
#include "gl/trial.h"
#include "imaging/imaging.h"
#include "math/integer.h"
#include "session.h"

#include <stdlib.h>

static const double TIMING_SECONDS = 0.1;

enum use { PICTURES, ARRAYS };
static const char *const use_names[] = {"pictures", "arrays", NULL};

/* The library remembers a choice for each problem, so these are the usual ones of a size. */
static const struct problem {
    enum use use;
    const char *name;
    texfft_kind kind;
    unsigned flags;
} problems[] = {
    {PICTURES, "cosine forward", TEXFFT_DCT2, 0},
    {PICTURES, "cosine inverse", TEXFFT_DCT3, 0},
    {PICTURES, "picture forward", TEXFFT_REAL_TO_COMPLEX, 0},
    {PICTURES, "picture inverse", TEXFFT_COMPLEX_TO_REAL, 0},
    {PICTURES, "picture convolution", TEXFFT_REAL_CONVOLUTION, 0},
    {PICTURES, "k-space inverse", TEXFFT_INVERSE, 0},
    {ARRAYS, "forward", TEXFFT_FORWARD, 0},
    {ARRAYS, "inverse", TEXFFT_INVERSE, 0},
    {ARRAYS, "forward in place", TEXFFT_FORWARD, TEXFFT_PLAN_IN_PLACE},
    {ARRAYS, "inverse in place", TEXFFT_INVERSE, TEXFFT_PLAN_IN_PLACE},
    {ARRAYS, "real to complex", TEXFFT_REAL_TO_COMPLEX, 0},
    {ARRAYS, "complex to real", TEXFFT_COMPLEX_TO_REAL, 0},
    {ARRAYS, "real convolution", TEXFFT_REAL_CONVOLUTION, 0},
};

typedef struct outcome {
    texfft_engine engine;
    double before, after; /* Seconds. */
} outcome;

enum { INPUT, OUTPUT, KERNEL, BUFFERS };

typedef struct trial {
    const struct problem *problem;
    texfft_plan *plan;
    GLuint buffers[BUFFERS];
    texfft_status status;
} trial;

static bool check(const cli_call *call, args_result *result)
{
    size_t width, height;
    for (size_t i = 0; i < call->input_count; i++)
        if (!args_read_size(call->inputs[i], &width, &height))
            return args_fail(result, "a size is WxH, such as 1920x1080, not '%.80s'",
                             call->inputs[i]);
    return true;
}

static texfft_status make_buffers(trial *t)
{
    const texfft_plan_info *info = texfft_plan_describe(t->plan);
    const size_t bytes[BUFFERS] = {info->input_bytes, info->output_bytes, info->kernel_bytes};
    void *zeros = calloc(tf_max(tf_max(bytes[INPUT], bytes[OUTPUT]), bytes[KERNEL]), 1);
    if (!zeros)
        return TF_OUT_OF_MEMORY();
    glGenBuffers(BUFFERS, t->buffers);
    for (int i = 0; i < BUFFERS; i++) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, t->buffers[i]);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes[i], zeros, GL_STATIC_COPY);
    }
    free(zeros);
    if (glGetError() != GL_NO_ERROR)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "GPU memory ran out");
    return TEXFFT_OK;
}

static void execute(void *user)
{
    trial *t = user;
    const texfft_data input = texfft_buffer(t->buffers[INPUT]);
    const texfft_data output =
        t->problem->flags & TEXFFT_PLAN_IN_PLACE ? input : texfft_buffer(t->buffers[OUTPUT]);
    if (t->status == TEXFFT_OK)
        t->status = t->problem->kind == TEXFFT_REAL_CONVOLUTION
                        ? texfft_convolve(t->plan, input, texfft_buffer(t->buffers[KERNEL]), output)
                        : texfft_execute(t->plan, input, output);
}

static texfft_status time_plan(cli_session *session, const struct problem *problem,
                               const texfft_plan_desc *desc, double *seconds, texfft_engine *engine)
{
    trial t = {.problem = problem};
    TF_TRY(cli_create_plan(session, &t.plan, *desc));
    *engine = texfft_plan_describe(t.plan)->engine;
    t.status = make_buffers(&t);
    if (t.status == TEXFFT_OK)
        *seconds = tf_trial_time(&tf_context_device(session->gpu.context)->gl, execute, &t,
                                 TIMING_SECONDS);
    glDeleteBuffers(BUFFERS, t.buffers);
    texfft_plan_destroy(t.plan);
    return t.status;
}

static texfft_status tune_array(cli_session *session, const struct problem *problem, size_t width,
                                size_t height, outcome *result)
{
    texfft_plan_desc desc = {
        .rank = 2,
        .size = {height, width},
        .batch = (size_t)session->options->channels.number,
        .kind = problem->kind,
        .flags = problem->flags,
        .input.storage = TEXFFT_BUFFER,
        .output.storage = TEXFFT_BUFFER,
        .kernel.storage = problem->kind == TEXFFT_REAL_CONVOLUTION ? TEXFFT_BUFFER : TEXFFT_HOST,
    };
    TF_TRY(time_plan(session, problem, &desc, &result->before, &result->engine));
    desc.flags |= TEXFFT_PLAN_TUNE;
    return time_plan(session, problem, &desc, &result->after, &result->engine);
}

static texfft_status tune_picture(cli_session *session, const struct problem *problem, size_t width,
                                  size_t height, outcome *result)
{
    imaging *gpu = NULL;
    TF_TRY(imaging_create(&gpu, session->gpu.context, &(imaging_desc){.engine = session->engine}));
    result->engine = imaging_engine(gpu);
    const texfft_status status =
        imaging_tune(gpu, problem->kind, width, height, &result->before, &result->after);
    imaging_destroy(gpu);
    return status;
}

static texfft_status tune(cli_session *session, const char *size)
{
    const args_value *only = &session->options->only;
    size_t width, height;
    args_read_size(size, &width, &height);
    const bool fits =
        tf_max(width, height) <= texfft_context_device(session->gpu.context)->limits.texture_side;
    for (const struct problem *problem = problems; problem < problems + TF_COUNT(problems);
         problem++) {
        if (only->given ? only->choice != (int)problem->use : problem->use == PICTURES && !fits)
            continue;
        outcome result = {0};
        TF_TRY((problem->use == PICTURES ? tune_picture : tune_array)(session, problem, width,
                                                                      height, &result));
        cli_result("%-13s %-19s %-9s %11.1f %11.1f", size, problem->name,
                   cli_engine_name(result.engine), 1e6 * result.before, 1e6 * result.after);
    }
    return TEXFFT_OK;
}

static texfft_status run(cli_session *session)
{
    TF_TRY(cli_open_gpu(session));
    cli_announce_device(session);
    cli_result("%-13s %-19s %-9s %11s %11s", "Size", "Transform", "Engine", "Before (us)",
               "Tuned (us)");
    for (size_t i = 0; i < session->call->input_count; i++)
        TF_TRY(cli_about(session->call->inputs[i], tune(session, session->call->inputs[i])));
    return TEXFFT_OK;
}

static const args_flag flags[] = {
    {"only", CLI_OPTION(only), ARGS_CHOICE, .words = use_names,
     .help = "Just the plans of the picture commands and the window, or just those of arrays"},
    {"channels", CLI_OPTION(channels), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 1e6,
     .preset = "1", .help = "Arrays in a batch: 3 for fft of a colour picture"},
    {0},
};

const cli_command cli_tune = {
    .syntax =
        {
            .program = "texfft",
            .name = "tune",
            .operands = "WxH...",
            .least_operands = 1,
            .most_operands = SIZE_MAX,
            .summary = "Time the candidate plans, and remember the best for this device",
            .description =
                "Tunes the transforms and the convolution of each size, on the engine that "
                "--engine picks. The choices are kept in the cache, where the other commands, the "
                "window and any program that turns the library's cache on will find them.",
            .examples = "texfft tune 1920x1080 4096x4096\n"
                        "texfft tune 4000x3000 --only pictures",
            .groups = {flags, args_common_flags},
        },
    .check = check,
    .run = run,
};
