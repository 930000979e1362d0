/* Load balancing: where each axis switches from the lookup method to the interpolated one.
 *
 * Looking up costs every fragment a third fetch. Interpolating costs a sine, a cosine and many
 * thin quads in the early stages. Which is cheaper depends on the device, and so does whether its
 * arithmetic is good enough, so both are measured. */
#include "fragment/tune.h"

#include "fragment/builder.h"
#include "gl/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char record_kind[] = "fragment switch stages 1";
static const double seconds_per_stage = 0.01;

/* How far the interpolated stages may move the result from that of the lookup method, whose own
 * error is about 2e-7. Errors add as squares, which keeps the whole below 5e-7. */
static const double allowed_difference = 3.5e-7;

enum { MOST_COMPARED_TEXELS = 1 << 18 };

/* A forward transform of the problem's shape, on noise. */
typedef struct test_bench {
    const tf_problem *problem;
    tf_fragment_plan *plan;
    tf_operands operands;
    int pass;                  /* The one being timed. */
    float *reference, *result; /* Sample rows: by the lookup method alone, and by a candidate. */
    int width, rows;
} test_bench;

static tf_problem plain_problem(const tf_problem *problem)
{
    tf_problem plain = {.kind = TEXFFT_FORWARD, .batch = problem->batch, .scale = 1};
    plain.input = (tf_array){.storage = TEXFFT_TEXTURE,
                             .batch = problem->batch,
                             .format = TEXFFT_RGBA32F,
                             .per_texel = 2};
    for (int axis = 0; axis < TF_AXES; axis++) {
        plain.size[axis] = plain.input.extent[axis] = problem->size[axis];
        plain.skip[axis] = problem->skip[axis];
    }
    plain.output = plain.input;
    return plain;
}

/* Runs every stage, and reads rows that are spread over the result. */
static void sample(const test_bench *bench, float *rows)
{
    const tf_fragment_plan *plan = bench->plan;
    const tf_gl *gl = &plan->device->gl;
    int end = plan->schedule.count;
    end -= plan->schedule.passes[end - 1].kind == TF_PASS_STORE;
    tf_fragment_plan_run(plan, (tf_operands){.input = bench->operands.input}, 0, end);

    /* An odd step meets every kind of frequency; a power of two would meet only the easy ones. */
    const int height = plan->schedule.pages.height;
    const int step = (height / bench->rows) | 1;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, plan->objects[end - 1].draws[0].framebuffer);
    for (int row = 0; row < bench->rows; row++)
        gl->ReadPixels(0, row * step % height, bench->width, 1, GL_RGBA, GL_FLOAT,
                       rows + (size_t)4 * (size_t)bench->width * (size_t)row);
}

/* The relative L2 distance of the present switch stages' result from the reference. */
static double difference(const test_bench *bench)
{
    sample(bench, bench->result);
    double distance = 0;
    double size = 0;
    for (size_t at = 0; at < (size_t)4 * (size_t)bench->width * (size_t)bench->rows; at++) {
        distance += pow((double)bench->result[at] - bench->reference[at], 2);
        size += pow(bench->reference[at], 2);
    }
    return sqrt(distance / size);
}

static void run_one_pass(void *user)
{
    const test_bench *bench = user;
    tf_fragment_plan_run(bench->plan, bench->operands, bench->pass, bench->pass + 1);
}

/* The time of an axis under each switch stage. Stages take their times independently, so timing
 * each once with each method prices all the candidates. */
static void price_candidates(test_bench *bench, int axis, double seconds[TF_MOST_AXIS_STAGES + 1])
{
    tf_classic *classic = &bench->plan->classic;
    const tf_gl *gl = &bench->plan->device->gl;
    for (bench->pass = 0; bench->pass < bench->plan->schedule.count; bench->pass++) {
        const tf_fragment_pass *pass = &bench->plan->schedule.passes[bench->pass];
        if (pass->kind != TF_PASS_STAGE || pass->axis != axis)
            continue;
        classic->switch_stage[axis] = 0;
        const double interpolated = tf_trial_time(gl, run_one_pass, bench, seconds_per_stage);
        classic->switch_stage[axis] = classic->stages[axis];
        const double lookup = tf_trial_time(gl, run_one_pass, bench, seconds_per_stage);
        for (int candidate = 0; candidate <= classic->stages[axis]; candidate++)
            seconds[candidate] += pass->stage.index < candidate ? lookup : interpolated;
    }
}

/* Tries the candidates from the fastest on. The other axes use the lookup method meanwhile. */
static int balance_axis(test_bench *bench, int axis, double allowed)
{
    tf_classic *classic = &bench->plan->classic;
    const int all_lookup = classic->stages[axis];
    double seconds[TF_MOST_AXIS_STAGES + 1] = {0};
    price_candidates(bench, axis, seconds);
    for (;;) {
        int fastest = all_lookup;
        for (int candidate = 0; candidate < all_lookup; candidate++)
            if (seconds[candidate] < seconds[fastest])
                fastest = candidate;
        classic->switch_stage[axis] = fastest;
        const bool accurate = fastest == all_lookup || difference(bench) <= allowed;
        classic->switch_stage[axis] = all_lookup;
        if (accurate)
            return fastest;
        seconds[fastest] = INFINITY;
    }
}

static texfft_status measure(test_bench *bench, tf_device *device, int transforms,
                             int switch_stage[TF_AXES])
{
    TF_TRY(tf_fragment_plan_create(&bench->plan, device, bench->problem, NULL));
    TF_TRY(tf_trial_create(device, bench->problem, &bench->operands));
    const tf_pages pages = bench->plan->schedule.pages;
    bench->width = 1 << pages.width_log2;
    bench->rows = tf_least(pages.height, 1 + (MOST_COMPARED_TEXELS - 1) / bench->width);
    const size_t floats = (size_t)4 * (size_t)bench->width * (size_t)bench->rows;
    bench->reference = calloc(floats, sizeof(float));
    bench->result = calloc(floats, sizeof(float));
    if (!bench->reference || !bench->result)
        return TF_OUT_OF_MEMORY();

    tf_classic *classic = &bench->plan->classic;
    memcpy(classic->switch_stage, classic->stages, sizeof classic->stages);
    sample(bench, bench->reference);

    int sweeps = 0;
    for (int axis = 0; axis < TF_AXES; axis++)
        sweeps += tf_transforms_axis(bench->problem, axis) ? transforms : 0;
    for (int axis = 0; axis < TF_AXES; axis++)
        switch_stage[axis] = tf_transforms_axis(bench->problem, axis)
                                 ? balance_axis(bench, axis, allowed_difference / sqrt(sweeps))
                                 : 0;
    return tf_device_check(device, "balancing the radix-2 stages");
}

static bool is_usable(const tf_problem *problem, const int switch_stage[TF_AXES])
{
    for (int axis = 0; axis < TF_AXES; axis++)
        if (switch_stage[axis] < 0 || switch_stage[axis] > tf_log2_ceil(problem->size[axis]))
            return false;
    return true;
}

texfft_status tf_fragment_balance(tf_device *device, const tf_problem *problem,
                                  int switch_stage[TF_AXES])
{
    const size_t bytes = TF_AXES * sizeof *switch_stage;
    if (tf_choice_load(device, record_kind, problem, switch_stage, bytes) &&
        is_usable(problem, switch_stage))
        return TEXFFT_OK;

    const tf_problem plain = plain_problem(problem);
    test_bench bench = {.problem = &plain};
    const texfft_status status =
        measure(&bench, device, tf_is_convolution(problem->kind) ? 2 : 1, switch_stage);
    free(bench.reference);
    free(bench.result);
    tf_trial_destroy(&device->gl, &plain, &bench.operands);
    tf_fragment_plan_destroy(bench.plan);
    if (status == TEXFFT_OK)
        tf_choice_store(device, record_kind, problem, switch_stage, bytes);
    return status;
}
