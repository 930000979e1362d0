/* The problems span ranks, kinds and sizes, so that each property limits some of their passes. */
#include "calibrate/sample.h"

#include "api/validate.h"
#include "compute/runner.h"
#include "gl/state.h"
#include "gl/trial.h"
#include "verify/values.h"

#include <math.h>
#include <stdlib.h>

enum { OUTLINES = 2, SHAPES = 4 };

typedef struct trial {
    tf_runner *runner;
    tf_operands operands;
    bool leads; /* It starts with a barrier of its own. */
} trial;

typedef struct sampler {
    tf_device *device;
    const tf_target *target;
    tf_problem problem;
    tf_operands operands;
    tf_choice choices[OUTLINES];
    tf_passes all, one;
    calibrate_sample *samples;
    trial trials[CALIBRATE_MOST_SAMPLES];
    size_t count, pass;
} sampler;

bool calibrate_ask_driver(const tf_device *device, tf_gpu *gpu)
{
    enum { SUBGROUP_SIZE = 0x9532, WARPS_PER_PROCESSOR = 0x933A, PROCESSORS = 0x933B };
    GLint value = 0;
    if (tf_device_has_extension(device, "GL_KHR_shader_subgroup")) {
        device->gl.GetIntegerv(SUBGROUP_SIZE, &value);
        gpu->warp = value;
    }
    if (!tf_device_has_extension(device, "GL_NV_shader_thread_group"))
        return false;
    device->gl.GetIntegerv(PROCESSORS, &value);
    gpu->processors = value;
    device->gl.GetIntegerv(WARPS_PER_PROCESSOR, &value);
    gpu->resident_threads = value * gpu->warp;
    return true;
}

static texfft_plan_desc draw_problem(uint64_t number, double most_values)
{
    static const texfft_kind kinds[] = {TEXFFT_FORWARD, TEXFFT_REAL_TO_COMPLEX, TEXFFT_INVERSE,
                                        TEXFFT_COMPLEX_TO_REAL, TEXFFT_REAL_CONVOLUTION};
    uint64_t seed = number;
    const double values = most_values * exp2(-10 * verify_uniform(&seed, 0, 1));
    texfft_plan_desc desc = {.rank = 1 + (int)(number % 3),
                             .kind = kinds[number % 5],
                             .flags = number % 2 ? TEXFFT_PLAN_IN_PLACE : 0};
    for (int axis = 0; axis < desc.rank; axis++) {
        const size_t length =
            2 + (size_t)(pow(values, 1.0 / desc.rank) * exp2(verify_uniform(&seed, 0, 1) - 1));
        const double kind = verify_uniform(&seed, 0, 1);
        desc.size[axis] = kind < 0.4   ? (size_t)exp2(round(log2((double)length)))
                          : kind < 0.8 ? texfft_next_fast_size(length, false)
                                       : length;
    }
    return desc;
}

static void run(void *user)
{
    const trial *t = user;
    tf_runner_run(t->runner, t->operands);
}

/* Compiles a pass, alone, in each of its best shapes. */
static texfft_status prepare_pass(sampler *s, int i)
{
    const tf_setting setting = tf_setting_of(&s->problem, s->target, &s->all);
    tf_rated_shape shapes[SHAPES];
    const int count = tf_rank_shapes(&s->all.pass[i], &setting, shapes, SHAPES);
    s->one = s->all;
    s->one.count = 1;
    tf_pass *pass = s->one.pass;
    for (int j = 0; j < count && s->count < CALIBRATE_MOST_SAMPLES; j++) {
        *pass = s->all.pass[i];
        pass->shape = shapes[j].shape;
        calibrate_sample *sample = &s->samples[s->count];
        tf_phases phases;
        tf_find_phases(pass, &phases);
        tf_count_traffic(pass, &phases, (size_t)s->target->gpu.warp, &sample->work);
        tf_count_instructions(pass, &phases, (size_t)s->target->gpu.warp, &sample->work);
        sample->work.follows = false;
        sample->pass = s->pass;
        trial *t = &s->trials[s->count];
        *t = (trial){.operands = s->operands, .leads = tf_needs_leading_barrier(pass)};
        TF_TRY(tf_runner_create(s->device, s->target, &s->one, &t->runner, NULL));
        s->count++;
    }
    s->pass++;
    return TEXFFT_OK;
}

/* A GPU that waits for the compiler lowers its clocks, so all is compiled before any is timed. */
static texfft_status measure(sampler *s)
{
    const double seconds_each = 0.02;
    int outlines = 0;
    TF_TRY(tf_rank_choices(&s->problem, s->target, s->choices, OUTLINES, &outlines));
    TF_TRY(tf_trial_create(s->device, &s->problem, &s->operands));
    for (int o = 0;
         o < outlines && tf_choice_passes(&s->problem, s->target, &s->choices[o], &s->all); o++)
        for (int i = 0; i < s->all.count; i++)
            TF_TRY(prepare_pass(s, i));
    for (size_t i = 0; i < s->count; i++)
        run(&s->trials[i]); /* Drivers finish compiling on first use. */
    for (size_t i = 0; i < s->count; i++) {
        if (i == 0)
            tf_trial_time(&s->device->gl, run, s->trials, TF_WAKING_SECONDS);
        const double us = 1e6 * tf_trial_time(&s->device->gl, run, &s->trials[i], seconds_each);
        s->samples[i].us =
            fmax(us - s->trials[i].leads * tf_leading_barrier_time(&s->target->gpu), us / 2);
    }
    return tf_device_check(s->device, "timing passes");
}

texfft_status calibrate_sample_problem(tf_device *device, const tf_target *target, uint64_t number,
                                       double most_values, calibrate_sample *samples, size_t *count)
{
    sampler *s = calloc(1, sizeof *s);
    if (!s)
        return TF_OUT_OF_MEMORY();
    s->device = device;
    s->target = target;
    s->samples = samples + *count;
    s->pass = *count;
    const texfft_plan_desc desc = draw_problem(number, most_values);
    tf_state host;
    tf_state_enter(device, TF_STATE_ALL, &host);
    texfft_status status = tf_validate_plan(&desc, &s->problem, &(tf_engine_options){0});
    status = status == TEXFFT_OK ? measure(s) : status;
    *count += status == TEXFFT_OK ? s->count : 0;
    for (size_t i = 0; i < s->count; i++)
        tf_runner_destroy(s->trials[i].runner);
    tf_trial_destroy(&device->gl, &s->problem, &s->operands);
    tf_state_leave(&host);
    free(s);
    return status == TEXFFT_ERROR_OUT_OF_MEMORY ? TEXFFT_OK : status;
}
