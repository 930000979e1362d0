/* Choosing an engine, refusing wrong operands, host layouts, and asynchronous results. */
#include "api/sample.h"

#include <string.h>

#define refused(call, words) assert_refused(call, TEXFFT_ERROR_INVALID, words)

/* The first samples run on the fragment engine, which every device has. */
enum { ON_HOST, ON_BUFFERS, ON_TEXTURES, CLASSIC, CONVOLUTION };
static sample samples[SAMPLE_KINDS];
static size_t sample_count;

static int setup(void **state)
{
    if (support_setup(state) != 0)
        return -1;
    sample_count = sample_open_all(*state, samples);
    return 0;
}

static int teardown(void **state)
{
    sample_close_all(samples, sample_count);
    return support_teardown(state);
}

static texfft_plan *make_plan(texfft_context *context, texfft_plan_desc desc)
{
    texfft_plan *plan = NULL;
    assert_ok(texfft_plan_create(context, &plan, &desc));
    return plan;
}

static void null_is_refused_or_accepted_as_documented(void **state)
{
    texfft_plan *plan = samples[0].plan;
    refused(texfft_plan_create(*state, &plan, NULL), "desc");
    assert_null(plan);
    refused(texfft_plan_create(NULL, &plan, &sample_kinds[0].desc), "context");
    refused(texfft_plan_create(*state, NULL, &sample_kinds[0].desc), "plan");
    refused(texfft_context_create(NULL, NULL), "context");
    refused(texfft_execute(NULL, texfft_buffer(1), texfft_buffer(2)), "plan");
    refused(texfft_wait(NULL), "plan");
    refused(texfft_host_alloc(*state, NULL, 1), "pointer");
    assert_true(!texfft_plan_describe(NULL) && !texfft_context_device(NULL));
    texfft_plan_destroy(NULL);
    texfft_context_destroy(NULL);
    texfft_host_free(*state, NULL);
}

static void auto_reports_the_engine_that_it_took(void **state)
{
    texfft_plan_desc desc = {.rank = 2, .size = {4, 8}};
    texfft_plan *plan = make_plan(*state, desc);
    const texfft_plan_info *info = texfft_plan_describe(plan);
    const texfft_device_info *device = texfft_context_device(*state);
    assert_int_equal(info->engine, device->compute && !device->software ? TEXFFT_ENGINE_COMPUTE
                                                                        : TEXFFT_ENGINE_FRAGMENT);
    assert_true(info->passes > 0 && *info->description && info->input_bytes == 256);
    texfft_plan_destroy(plan);

    texfft_context *old =
        support_attach(&(texfft_context_desc){.limits = {.gl_version = 33, .texture_side = 16}});
    plan = make_plan(old, desc);
    assert_int_equal(texfft_plan_describe(plan)->engine, TEXFFT_ENGINE_FRAGMENT);
    sample_check(&samples[ON_HOST], plan);
    desc.precision = TEXFFT_DOUBLE;
    assert_refused(texfft_plan_create(old, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED, "precision");
    desc = (texfft_plan_desc){.rank = 1, .size = {17}, .engine = TEXFFT_ENGINE_COMPUTE};
    assert_refused(texfft_plan_create(old, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED, "4.3");
    desc = (texfft_plan_desc){.rank = 1, .size = {17}, .input.storage = TEXFFT_TEXTURE};
    assert_refused(texfft_plan_create(old, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED, "texture_side");
    texfft_context_destroy(old);
}

static void auto_falls_back_when_the_compute_engine_refuses(void **state)
{
    (void)state;
    texfft_context *cramped =
        support_attach(&(texfft_context_desc){.limits.storage_block_bytes = 4});
    texfft_plan *plan = NULL;
    texfft_plan_desc desc = {.rank = 2, .size = {4, 8}, .engine = TEXFFT_ENGINE_COMPUTE};
    assert_refused(texfft_plan_create(cramped, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED, "compute");
    desc.engine = TEXFFT_ENGINE_AUTO;
    tf_context_device(cramped)->info.software = false;
    plan = make_plan(cramped, desc);
    assert_int_equal(texfft_plan_describe(plan)->engine, TEXFFT_ENGINE_FRAGMENT);
    sample_check(&samples[ON_HOST], plan);
    texfft_context_destroy(cramped);
}

static void auto_is_compute_on_a_gpu_and_fragment_in_software(void **state)
{
    (void)state;
    texfft_context *context = support_attach(NULL);
    texfft_device_info *device = &tf_context_device(context)->info;
    for (int software = 0; software < 2 && device->compute; software++) {
        device->software = software;
        texfft_plan_desc desc = {.rank = 1, .size = {4}};
        assert_int_equal(texfft_plan_describe(make_plan(context, desc))->engine,
                         software ? TEXFFT_ENGINE_FRAGMENT : TEXFFT_ENGINE_COMPUTE);
        desc.precision = TEXFFT_DOUBLE;
        assert_int_equal(texfft_plan_describe(make_plan(context, desc))->engine,
                         TEXFFT_ENGINE_COMPUTE);
        texfft_plan *plan = NULL;
        desc.schedule = TEXFFT_SCHEDULE_CLASSIC;
        assert_refused(texfft_plan_create(context, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED,
                       "precision");
    }
    texfft_context_destroy(context);
}

static void wrong_host_arrays_are_refused_untouched(void **state)
{
    (void)state;
    const sample *s = &samples[ON_HOST];
    float memory[128] = {1};
    const texfft_data whole = texfft_host(memory, 256);
    refused(texfft_execute(s->plan, s->input_data, texfft_host(memory, 255)),
            "output is too small");
    refused(texfft_execute(s->plan, texfft_host(NULL, 256), whole), "input is null");
    refused(texfft_execute(s->plan, texfft_buffer(1), whole), "input.storage");
    refused(texfft_execute(s->plan, texfft_host(memory + 63, 256), whole), "overlap");
    refused(texfft_convolve(s->plan, s->input_data, s->input_data, whole), "texfft_execute");
    s = &samples[CONVOLUTION];
    refused(texfft_execute(s->plan, s->input_data, s->output_data), "texfft_convolve");
    refused(texfft_convolve(s->plan, s->input_data, whole, s->output_data), "kernel is too small");
    refused(texfft_convolve(s->plan, s->input_data, s->output_data, s->output_data), "overlap");
    assert_memory_equal(memory, (float[128]){1}, sizeof memory);
    assert_ok(texfft_execute(samples[ON_HOST].plan, texfft_host(memory + 64, 256), whole));
}

/* An engine may work in any part of an in-place operand, and not only where the output lies. */
static void a_kernel_must_be_clear_of_an_in_place_input(void **state)
{
    float memory[16] = {0};
    texfft_plan *plan = make_plan(*state, (texfft_plan_desc){.rank = 1,
                                                             .size = {4},
                                                             .kind = TEXFFT_COMPLEX_CONVOLUTION,
                                                             .flags = TEXFFT_PLAN_IN_PLACE,
                                                             .output.offset = 4});
    const texfft_data whole = texfft_host(memory, sizeof memory);
    refused(texfft_convolve(plan, whole, whole, whole), "the kernel and the input overlap");
    texfft_plan_destroy(plan);
}

static void wrong_buffers_are_refused_quietly(void **state)
{
    (void)state;
    const sample *s = &samples[ON_BUFFERS];
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    refused(texfft_execute(s->plan, s->input_data, texfft_buffer(buffer)), "not a buffer");
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 255, NULL, GL_STREAM_READ);
    refused(texfft_execute(s->plan, s->input_data, texfft_buffer(buffer)), "needs 256");
    glBufferData(GL_ARRAY_BUFFER, 256, NULL, GL_STREAM_READ);
    assert_non_null(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY));
    refused(texfft_execute(s->plan, s->input_data, texfft_buffer(buffer)), "mapped");
    refused(texfft_execute(s->plan, s->input_data, s->input_data), "TEXFFT_PLAN_IN_PLACE");
    glDeleteBuffers(1, &buffer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void wrong_textures_are_refused_quietly(void **state)
{
    const sample *s = &samples[ON_TEXTURES];
    GLuint names[2];
    glGenTextures(2, names);
    const texfft_data flat = texfft_texture(names[0]);
    refused(texfft_execute(s->plan, flat, s->output_data), "not a 2D texture");
    glBindTexture(GL_TEXTURE_2D, names[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, 8, 3, 0, GL_RG, GL_FLOAT, NULL);
    refused(texfft_execute(s->plan, flat, s->output_data), "needs 8x4");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16F, 8, 4, 0, GL_RG, GL_FLOAT, NULL);
    refused(texfft_execute(s->plan, s->input_data, flat), "output.format");
    refused(texfft_execute(s->plan, s->input_data, s->input_data), "overlap");
    assert_int_equal(glGetError(), GL_NO_ERROR);

    glBindTexture(GL_TEXTURE_3D, names[1]);
    refused(texfft_execute(s->plan, texfft_texture(names[1]), s->output_data), "not a 2D texture");
    const bool quiet = tf_context_device(*state)->driver.direct_access;
    assert_int_equal(glGetError(), quiet ? GL_NO_ERROR : GL_INVALID_OPERATION);
    glDeleteTextures(2, names);
}

static void a_three_channel_picture_is_a_batch_of_three(void **state)
{
    const unsigned char texels[] = {255, 0, 51, 255, 255, 0};
    const double wanted[] = {2, 0, 0, 0, 1, 0, -1, 0, 0.2, 0, 0.2, 0};
    float spectrum[16] = {0};
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 2, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    texfft_plan_desc desc = {.rank = 1,
                             .size = {2},
                             .batch = 3,
                             .kind = TEXFFT_REAL_TO_COMPLEX,
                             .input = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RGBA8}};
    const texfft_data output = texfft_host(spectrum, sizeof spectrum);
    assert_ok(texfft_execute(make_plan(*state, desc), texfft_texture(texture), output));
    assert_at_most(support_error(spectrum, wanted, 12), 5e-7);
    desc.batch = 4;
    refused(texfft_execute(make_plan(*state, desc), texfft_texture(texture), output), "format");
    glDeleteTextures(1, &texture);
}

static void gaps_in_a_host_output_stay_untouched(void **state)
{
    const sample *s = &samples[ON_HOST];
    texfft_plan_desc desc = s->kind->desc;
    desc.output = (texfft_layout){.offset = 3, .stride = {2, 9}};
    for (int asynchronous = 0; asynchronous <= 1; asynchronous++) {
        desc.flags = asynchronous ? TEXFFT_PLAN_ASYNC : 0;
        texfft_plan *plan = make_plan(*state, desc);
        float spread[160];
        float gathered[64];
        for (size_t i = 0; i < 160; i++)
            spread[i] = 77;
        assert_int_equal(texfft_plan_describe(plan)->output_bytes, 8 * (3 + 6 + 63 + 1));
        assert_ok(texfft_execute(plan, s->input_data, texfft_host(spread, sizeof spread)));
        assert_ok(texfft_wait(plan));
        for (size_t i = 0; i < 64; i++) {
            float *place = &spread[2 * (3 + i / 16 * 2 + i / 2 % 8 * 9) + i % 2];
            gathered[i] = *place;
            *place = 77;
        }
        assert_at_most(support_error(gathered, s->wanted, 64), 5e-7);
        for (size_t i = 0; i < 160; i++)
            assert_true(spread[i] == 77);
        texfft_plan_destroy(plan);
    }
}

static void in_place_needs_one_object(void **state)
{
    sample *s = &samples[ON_HOST];
    texfft_plan_desc desc = s->kind->desc;
    desc.flags = TEXFFT_PLAN_IN_PLACE;
    texfft_plan *plan = make_plan(*state, desc);
    refused(texfft_execute(plan, s->input_data, s->output_data), "differ");
    memcpy(s->output, s->input, sizeof s->output);
    assert_ok(texfft_execute(plan, s->output_data, s->output_data));
    assert_at_most(sample_take_error(s), 5e-7);
    texfft_plan_destroy(plan);
}

static void poll_until_done(texfft_plan *plan)
{
    texfft_status status = TEXFFT_PENDING;
    while (status == TEXFFT_PENDING)
        status = texfft_poll(plan);
    assert_ok(status);
}

static void asynchronous_results_all_arrive(void **state)
{
    const sample *s = &samples[ON_HOST];
    texfft_plan_desc desc = s->kind->desc;
    desc.flags = TEXFFT_PLAN_ASYNC;
    texfft_plan *plan = make_plan(*state, desc);
    assert_ok(texfft_poll(plan));
    void *pinned = NULL;
    float plain[64] = {0};
    assert_ok(texfft_host_alloc(*state, &pinned, sizeof plain));

    /* A second execution delivers the first one's result before it starts. */
    assert_ok(texfft_execute(plan, s->input_data, texfft_host(plain, sizeof plain)));
    assert_true(plain[0] == 0);
    assert_ok(texfft_execute(plan, s->input_data, texfft_host(pinned, sizeof plain)));
    assert_at_most(support_error(plain, s->wanted, 64), 5e-7);
    poll_until_done(plan);
    assert_memory_equal(pinned, plain, sizeof plain);

    plain[0] = 0;
    assert_ok(texfft_execute(plan, s->input_data, texfft_host(plain, sizeof plain)));
    texfft_plan_destroy(plan);
    assert_true(plain[0] == 0);
    texfft_host_free(*state, pinned);

    assert_ok(sample_execute(&samples[ON_BUFFERS], samples[ON_BUFFERS].plan));
    poll_until_done(samples[ON_BUFFERS].plan);
    assert_at_most(sample_take_error(&samples[ON_BUFFERS]), 5e-7);
}

static void stages_count_the_callers_axes(void **state)
{
    (void)state;
    const sample *s = &samples[CLASSIC];
    texfft_stage stage;
    assert_ok(texfft_execute_until(s->plan, s->input_data, 0, &stage));
    assert_true(stage.count == 5 && stage.axis == 1 && stage.index == 0);
    assert_ok(texfft_execute_until(s->plan, s->input_data, 4, &stage));
    assert_true(stage.axis == 0 && stage.index == 1 && glIsTexture(stage.texture));
    assert_memory_equal(texfft_plan_describe(s->plan)->switch_stage, ((int[]){1, 1, 0}),
                        3 * sizeof(int));
    assert_refused(texfft_execute_until(samples[ON_HOST].plan, s->input_data, 0, &stage),
                   TEXFFT_ERROR_UNSUPPORTED, "texture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_is_refused_or_accepted_as_documented),
        cmocka_unit_test(auto_reports_the_engine_that_it_took),
        cmocka_unit_test(auto_is_compute_on_a_gpu_and_fragment_in_software),
        cmocka_unit_test(auto_falls_back_when_the_compute_engine_refuses),
        cmocka_unit_test(wrong_host_arrays_are_refused_untouched),
        cmocka_unit_test(a_kernel_must_be_clear_of_an_in_place_input),
        cmocka_unit_test(wrong_buffers_are_refused_quietly),
        cmocka_unit_test(wrong_textures_are_refused_quietly),
        cmocka_unit_test(a_three_channel_picture_is_a_batch_of_three),
        cmocka_unit_test(gaps_in_a_host_output_stay_untouched),
        cmocka_unit_test(in_place_needs_one_object),
        cmocka_unit_test(asynchronous_results_all_arrive),
        cmocka_unit_test(stages_count_the_callers_axes),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
