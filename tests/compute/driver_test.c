/* What the engine asks of a driver, seen through the context's own table of functions: its barriers
 * and flushes, its answer to a rejected kernel, and the tuner's verdicts. */
#include "support/support.h"

#include "api/validate.h"
#include "gl/tuner.h"
#include "verify/check.h"

#include <stdlib.h>
#include <string.h>

static tf_gl real_gl;
static char calls[256]; /* A letter for each: barrier, dispatch or flush. */
static unsigned long most_threads, rejections;

static void note(char call)
{
    const size_t length = strlen(calls);
    assert_in_range(length, 0, sizeof calls - 2);
    calls[length] = call;
    calls[length + 1] = '\0';
}

static void note_barrier(GLbitfield bits)
{
    const GLbitfield stores = GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
    assert_int_equal(bits & stores, stores);
    note('b');
}

/* It runs nothing, so a huge plan takes no time. */
static void note_dispatch(GLuint x, GLuint y, GLuint z)
{
    assert_true(x > 0 && y == 1 && z == 1);
    note('d');
}

static void note_flush(void)
{
    note('f');
}

/* The calls of one execution from one buffer to another. */
static const char *trace(texfft_plan_desc desc)
{
    texfft_context *context = support_attach(NULL);
    texfft_plan *plan = NULL;
    desc.engine = TEXFFT_ENGINE_COMPUTE;
    desc.input.storage = desc.output.storage = TEXFFT_BUFFER;
    assert_ok(texfft_plan_create(context, &plan, &desc));
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        const texfft_plan_info *info = texfft_plan_describe(plan);
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffers[i]);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(i ? info->output_bytes : info->input_bytes),
                     NULL, GL_STATIC_COPY);
    }
    tf_gl *gl = &tf_context_device(context)->gl;
    gl->MemoryBarrier = note_barrier;
    gl->DispatchCompute = note_dispatch;
    gl->Flush = note_flush;
    calls[0] = '\0';
    assert_ok(texfft_execute(plan, texfft_buffer(buffers[0]), texfft_buffer(buffers[1])));
    glDeleteBuffers(2, buffers);
    texfft_context_destroy(context);
    return calls;
}

/* The caller may still be drawing from the output. */
static void a_barrier_comes_before_the_first_store_to_the_output(void **state)
{
    (void)state;
    assert_string_equal(trace((texfft_plan_desc){.rank = 1, .size = {8}}), "bdb");
    /* This one writes to scratch memory first. */
    assert_string_equal(
        trace((texfft_plan_desc){.rank = 2, .size = {256, 256}, .kind = TEXFFT_COMPLEX_TO_REAL}),
        "dbdb");
}

static void long_work_is_flushed_in_slices(void **state)
{
    (void)state;
    const char *traced = trace((texfft_plan_desc){
        .rank = 1, .size = {4096}, .batch = 100000, .input.extent = {1}, .output.extent = {1}});
    size_t flushes = 0;
    for (const char *call = traced; *call; call++)
        flushes += *call == 'f';
    /* 4e8 points are more than three submissions of 2^27. */
    assert_in_range(flushes, 3, 8);
    assert_non_null(strstr(traced, "dfd"));
}

static void reject_large_groups(GLuint shader, GLsizei count, const GLchar *const *sources,
                                const GLint *lengths)
{
    static const GLchar *const broken[] = {"#version 430\n#error too large\n"};
    const char *size = strstr(sources[0], "local_size_x = ");
    const bool rejected =
        size && strtoul(size + strlen("local_size_x = "), NULL, 10) > most_threads;
    rejections += rejected;
    real_gl.ShaderSource(shader, rejected ? 1 : count, rejected ? broken : sources,
                         rejected ? NULL : lengths);
}

static void a_rejected_kernel_gives_way_to_a_simpler_one(void **state)
{
    (void)state;
    texfft_context *context = support_attach(NULL);
    tf_gl *gl = &tf_context_device(context)->gl;
    real_gl = *gl;
    gl->ShaderSource = reject_large_groups;
    most_threads = 64;
    assert_ok(verify_text(context, "1024 engine=compute"));
    assert_int_not_equal(rejections, 0);

    most_threads = 0;
    texfft_plan *plan = NULL;
    const texfft_plan_desc desc = {.rank = 1, .size = {512}, .engine = TEXFFT_ENGINE_COMPUTE};
    assert_refused(texfft_plan_create(context, &plan, &desc), TEXFFT_ERROR_DRIVER, "too large");
    texfft_context_destroy(context);
}

/* A contest in which the choices are numbers, and their times come from a script. */
typedef struct script {
    double seconds[3][2]; /* Of each choice, in the heat and in the rematch. */
    int creations[3];
} script;

static int propose_the_others(void *user, int heat, const void *holder, void *challengers)
{
    (void)user;
    assert_int_equal(heat > 0 || *(const int *)holder == 0, 1);
    memcpy(challengers, (const int[]){1, 2}, 2 * sizeof(int));
    return heat == 0 ? 2 : -1;
}

static texfft_status create_scripted(void *user, const void *choice, void **plan)
{
    script *s = user;
    const int i = *(const int *)choice;
    double *seconds = &s->seconds[i][s->creations[i]++];
    *plan = *seconds > 0 ? seconds : NULL;
    return *plan ? TEXFFT_OK : TEXFFT_ERROR_UNSUPPORTED;
}

static double read_script(const tf_device *device, const tf_contest *contest, void *plan,
                          tf_operands operands, double budget)
{
    (void)device, (void)contest, (void)operands, (void)budget;
    return *(const double *)plan;
}

static void run_nothing(void *plan, tf_operands operands)
{
    (void)plan, (void)operands;
}

static void destroy_nothing(void *plan)
{
    (void)plan;
}

static int winner(texfft_context *context, script s)
{
    tf_problem problem;
    assert_ok(tf_validate_plan(&(texfft_plan_desc){.rank = 1, .size = {4}}, &problem,
                               &(tf_engine_options){0}));
    const tf_contest contest = {sizeof(int),     &s,          propose_the_others,
                                create_scripted, run_nothing, destroy_nothing,
                                read_script};
    int choice = 0;
    assert_ok(tf_tune(tf_context_device(context), &problem, &contest, &choice));
    return choice;
}

static void a_winner_must_beat_the_default_again(void **state)
{
    assert_int_equal(winner(*state, (script){.seconds = {{9, 9}, {8, 8}, {7, 7}}}), 2);
    assert_int_equal(winner(*state, (script){.seconds = {{9, 9}, {8, 8}, {0, 0}}}), 1);
    assert_int_equal(winner(*state, (script){.seconds = {{9, 9}, {8, 8}, {7, 27}}}), 0);
    assert_int_equal(winner(*state, (script){.seconds = {{30, 9}, {10, 10}, {11, 11}}}), 0);
    assert_int_equal(winner(*state, (script){.seconds = {{9, 9}, {8.95, 8.95}, {10, 10}}}), 0);
}

static void tuning_keeps_results_right(void **state)
{
    assert_ok(verify_text(*state, "4x8 batch=4 tune engine=compute"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_barrier_comes_before_the_first_store_to_the_output),
        cmocka_unit_test(long_work_is_flushed_in_slices),
        cmocka_unit_test(a_rejected_kernel_gives_way_to_a_simpler_one),
        cmocka_unit_test(a_winner_must_beat_the_default_again),
        cmocka_unit_test(tuning_keeps_results_right),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
