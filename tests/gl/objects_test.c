/* The device, storage, scratch slots and the tuners' tools. */
#include "gl/exposure.h"
#include "gl/scratch.h"
#include "gl/storage.h"
#include "gl/trial.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static void limits_are_lowered_and_never_raised(void **state)
{
    const texfft_limits own = texfft_context_device(*state)->limits;
    texfft_context *context = support_attach(&(texfft_context_desc){
        .flags = TEXFFT_CONTEXT_NO_EXTENSIONS, .limits = {.gl_version = 33, .texture_side = 64}});
    const tf_device *device = tf_context_device(context);
    assert_int_equal(device->info.limits.texture_side, 64);
    assert_false(device->info.compute || device->info.double_precision || device->buffer_storage);
    assert_int_equal(device->driver.version, own.gl_version);
    const char *extension = (const char *)glGetStringi(GL_EXTENSIONS, 0);
    assert_false(tf_device_has_extension(device, extension));
    assert_true(tf_device_has_extension(tf_context_device(*state), extension));
    texfft_context_destroy(context);

    context = support_attach(&(texfft_context_desc){
        .limits = {.gl_version = 99, .texture_side = SIZE_MAX, .shared_bytes = SIZE_MAX}});
    assert_memory_equal(&texfft_context_device(context)->limits.texture_side, &own.texture_side,
                        5 * sizeof(size_t));
    texfft_context_destroy(context);
}

static void impossible_storage_is_a_status(void **state)
{
    const tf_device *device = tf_context_device(*state);
    GLuint name = 1;
    assert_refused(tf_buffer_create(device, (size_t)1 << 50, NULL, &name),
                   TEXFFT_ERROR_OUT_OF_MEMORY, "1125899906842624 bytes");
    assert_int_equal(name, 0);
    assert_refused(tf_texture_create(device, TEXFFT_R32F, device->info.limits.texture_side + 1, 1,
                                     NULL, &name),
                   TEXFFT_ERROR_UNSUPPORTED, "a side");
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static size_t size_of(GLuint buffer)
{
    GLint size = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    if (buffer)
        glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    return (size_t)size;
}

static void expect_slots(const tf_device *device, size_t first, size_t second)
{
    assert_int_equal(size_of(tf_scratch_buffer(device, 0)), first);
    assert_int_equal(size_of(tf_scratch_buffer(device, 1)), second);
}

static void scratch_follows_the_largest_claim(void **state)
{
    tf_device *device = tf_context_device(*state);
    tf_scratch_claim small = {.bytes = {100, 300}};
    tf_scratch_claim large = {.bytes = {4000}};
    tf_scratch_claim vast = {.bytes = {8000, (size_t)1 << 50}};
    assert_ok(tf_scratch_acquire(device, &small));
    assert_ok(tf_scratch_acquire(device, &large));
    expect_slots(device, 4000, 300);
    assert_int_equal(tf_scratch_acquire(device, &vast), TEXFFT_ERROR_OUT_OF_MEMORY);
    tf_scratch_release(device, &vast);
    expect_slots(device, 4000, 300);
    tf_scratch_release(device, &large);
    expect_slots(device, 100, 300);
    tf_scratch_release(device, &small);
    expect_slots(device, 0, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void trial_operands_fit_and_hold_noise(void **state)
{
    const tf_device *device = tf_context_device(*state);
    enum { VALUES = 700001 };
    const tf_problem problem = {
        .kind = TEXFFT_REAL_TO_COMPLEX,
        .input = {.real = true, .extent = {1, 1, VALUES}, .batch = 1, .stride = {0, 0, 1}},
        .output = {.storage = TEXFFT_TEXTURE,
                   .extent = {1, 3, 5},
                   .batch = 1,
                   .format = TEXFFT_RG16F,
                   .per_texel = 1,
                   .origin = {2, 1}},
    };
    tf_operands operands;
    assert_ok(tf_trial_create(device, &problem, &operands));
    assert_int_equal(size_of(operands.input), VALUES * sizeof(float));
    float last[2];
    glGetBufferSubData(GL_COPY_READ_BUFFER, (VALUES - 2) * sizeof(float), sizeof last, last);
    assert_true(last[0] != last[1] && last[1] >= -1 && last[1] <= 1);
    GLint width = 0;
    glBindTexture(GL_TEXTURE_2D, operands.output);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    assert_int_equal(width, 7);

    const tf_operands made = operands;
    tf_trial_destroy(&device->gl, &problem, &operands);
    assert_false(glIsBuffer(made.input) || glIsTexture(made.output));
}

static void count_run(void *runs)
{
    ++*(int *)runs;
}

static void a_spent_budget_allows_one_timed_run(void **state)
{
    int runs = 0;
    assert_true(tf_trial_time(&tf_context_device(*state)->gl, count_run, &runs, 0) >= 0);
    assert_int_equal(runs, 2);
}

/* The base level while level 2 is drawn to, in a texture whose levels start at `first`. */
static GLint base_while_drawing(const tf_device *device, int first)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int level = first; level < 3; level++)
        glTexImage2D(GL_TEXTURE_2D, level, GL_R32F, 21 >> level, 5 >> level, 0, GL_RED, GL_FLOAT,
                     NULL);
    tf_exposure exposure = {0};
    tf_exposure_add(&exposure, &(tf_array){.storage = TEXFFT_TEXTURE, .level = 2}, texture,
                    TF_DRAWN_TO);
    tf_exposure_begin(device, &exposure);
    GLint base = -1;
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base);
    tf_exposure_end(&device->gl, &exposure);
    glDeleteTextures(1, &texture);
    return base;
}

/* NVIDIA's driver can lose the levels below the base of a texture that is written. */
static void an_output_keeps_its_base_level_where_it_can(void **state)
{
    assert_int_equal(base_while_drawing(tf_context_device(*state), 0), 0);
    assert_int_equal(base_while_drawing(tf_context_device(*state), 2), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_lowered_and_never_raised),
        cmocka_unit_test(an_output_keeps_its_base_level_where_it_can),
        cmocka_unit_test(impossible_storage_is_a_status),
        cmocka_unit_test(scratch_follows_the_largest_claim),
        cmocka_unit_test(trial_operands_fit_and_hold_noise),
        cmocka_unit_test(a_spent_budget_allows_one_timed_run),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
