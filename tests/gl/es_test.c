/* What is particular to OpenGL ES: its refusals, its state, and its narrow ways to move texels. */
#include "gl/pixels.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "math/integer.h"
#include "support/support.h"

#include <stdlib.h>

static int setup(void **state)
{
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_ES};
    return texfft_context_create_headless((texfft_context **)state, &desc) != TEXFFT_OK;
}

static int teardown(void **state)
{
    texfft_context_destroy(*state);
    return 0;
}

static void what_es_lacks_is_refused_by_name(void **state)
{
    texfft_plan *plan = NULL;
    texfft_plan_desc desc = {.rank = 1, .size = {8}, .precision = TEXFFT_DOUBLE};
    assert_refused(texfft_plan_create(*state, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED,
                   "double, which OpenGL ES");

    texfft_context *old = support_attach(&(texfft_context_desc){.limits.gl_version = 33});
    desc = (texfft_plan_desc){.rank = 1, .size = {8}, .engine = TEXFFT_ENGINE_COMPUTE};
    assert_refused(texfft_plan_create(old, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED,
                   "needs OpenGL ES 3.1, but this device has 3.0");
    tf_context_device(old)->norm16 = false;
    desc = (texfft_plan_desc){
        .rank = 1, .size = {8}, .input = {TEXFFT_TEXTURE, .format = TEXFFT_RG16}};
    assert_refused(texfft_plan_create(old, &plan, &desc), TEXFFT_ERROR_UNSUPPORTED,
                   "EXT_texture_norm16");
    texfft_context_destroy(old);
}

static void a_hosts_state_neither_disturbs_nor_is_disturbed(void **state)
{
    static const GLenum switches[] = {GL_BLEND,        GL_SCISSOR_TEST, GL_CULL_FACE,
                                      GL_STENCIL_TEST, GL_DEPTH_TEST,   GL_RASTERIZER_DISCARD};
    static const GLenum stores[] = {GL_PACK_ROW_LENGTH,     GL_PACK_SKIP_PIXELS,
                                    GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_IMAGES,
                                    GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_ALIGNMENT};
    const float input[] = {3, 1, 1, 2};
    float output[4];
    GLuint texture = 0, buffer = 0;
    assert_ok(tf_texture_create(tf_context_device(*state), TEXFFT_RG32F, 2, 1, input, &texture));
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glViewport(5, 6, 7, 8);
    glScissor(1, 1, 0, 0);
    for (size_t i = 0; i < TF_COUNT(switches); i++) {
        glEnable(switches[i]);
        glPixelStorei(stores[i], 8);
    }

    texfft_plan *plan = NULL;
    const texfft_plan_desc desc = {.rank = 1, .size = {2}, .input.storage = TEXFFT_TEXTURE};
    assert_ok(texfft_plan_create(*state, &plan, &desc));
    assert_ok(texfft_execute(plan, texfft_texture(texture), texfft_host(output, sizeof output)));
    texfft_plan_destroy(plan);
    assert_memory_equal(output, ((float[]){4, 3, 2, -1}), sizeof output);

    GLint values[4];
    for (size_t i = 0; i < TF_COUNT(switches); i++) {
        assert_true(glIsEnabled(switches[i]));
        glGetIntegerv(stores[i], values);
        assert_int_equal(values[0], 8);
    }
    glGetIntegerv(GL_VIEWPORT, values);
    assert_memory_equal(values, ((GLint[]){5, 6, 7, 8}), sizeof values);
    glGetIntegerv(GL_COLOR_WRITEMASK, values);
    assert_memory_equal(values, ((GLint[]){0, 1, 0, 1}), sizeof values);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, values);
    assert_int_equal(values[0], buffer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* More texels than the bounce memory holds, so each way takes several pieces. */
enum { WIDTH = 700, HEIGHT = 400, TEXELS = WIDTH * HEIGHT, PITCH = WIDTH + 3 };

static void expect_in_buffer(const tf_device *device, const uint16_t *samples)
{
    enum { BYTES = sizeof(float) * 2 * (1 + PITCH * HEIGHT) };
    GLuint buffer = 0;
    float *zeros = support_allocate(BYTES, 1);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBufferData(GL_COPY_READ_BUFFER, BYTES, zeros, GL_DYNAMIC_COPY);
    free(zeros);
    tf_pixels_to_buffer(device, (tf_pixel_rectangle){0, 0, WIDTH, HEIGHT}, 2, buffer,
                        2 * sizeof(float), PITCH);
    const float *got = glMapBufferRange(GL_COPY_READ_BUFFER, 0, BYTES, GL_MAP_READ_BIT);
    size_t wrong = 0;
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < (size_t)2 * PITCH; x++) {
            const uint16_t sample = x / 2 < WIDTH ? samples[3 * (y * WIDTH + x / 2) + x % 2] : 0;
            wrong += got[2 + 2 * y * PITCH + x] != (float)sample / UINT16_MAX;
        }
    assert_int_equal(wrong, 0);
    glDeleteBuffers(1, &buffer);
}

static void texels_are_converted_both_ways(void **state)
{
    texfft_context *least =
        support_attach(&(texfft_context_desc){.flags = TEXFFT_CONTEXT_NO_EXTENSIONS});
    const tf_device *device = tf_context_device(least);
    const tf_format *format = tf_format_find(TEXFFT_RG32F);
    const tf_pixel_rectangle all = {0, 0, WIDTH, HEIGHT};
    uint16_t *samples = support_allocate(TEXELS, 3 * sizeof *samples);
    uint16_t *back = support_allocate(TEXELS, 3 * sizeof *back);
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)3 * TEXELS; i++) {
        samples[i] = (uint16_t)support_random(&seed);
        back[i] = i % 3 == 2 ? samples[i] : 0;
    }

    tf_state host;
    tf_state_enter(device, TF_STATE_ALL, &host);
    GLuint texture = 0, framebuffer = 0;
    assert_ok(tf_texture_create(device, TEXFFT_RG32F, WIDTH, HEIGHT, NULL, &texture));
    glBindTexture(GL_TEXTURE_2D, texture);
    tf_pixels_write(device, format, all, (tf_host_pixels){samples, GL_UNSIGNED_SHORT, 2, 3});
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    tf_pixels_read(device, format, all, (tf_host_pixels){back, GL_UNSIGNED_SHORT, 2, 3});
    assert_memory_equal(back, samples, sizeof *back * 3 * TEXELS);
    expect_in_buffer(device, samples);
    expect_in_buffer(tf_context_device(*state), samples);
    tf_state_leave(&host);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    free(samples);
    free(back);
    texfft_context_destroy(least);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_es_lacks_is_refused_by_name),
        cmocka_unit_test(texels_are_converted_both_ways),
        cmocka_unit_test(a_hosts_state_neither_disturbs_nor_is_disturbed),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
