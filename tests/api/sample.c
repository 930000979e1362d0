/* The samples' table, their operands, and their answers from the definition of the transform. */
#include "api/sample.h"

#include "gl/state.h"
#include "gl/storage.h"
#include "gl/texture.h"
#include "math/twiddle.h"

#include <math.h>
#include <string.h>

#define PLANE(on, storage_kind)                                                                    \
    .rank = 2, .size = {4, 8}, .engine = (on), .input.storage = (storage_kind),                    \
    .output.storage = (storage_kind)

/* A prime length needs tables, and the longest chains of passes. */
#define PRIME(on)                                                                                  \
    .rank = 2, .size = {2, 47}, .engine = (on), .kind = TEXFFT_COMPLEX_CONVOLUTION,                \
    .flags = TEXFFT_PLAN_ASYNC

const sample_kind sample_kinds[SAMPLE_KINDS] = {
    {"fragment, host", {PLANE(TEXFFT_ENGINE_FRAGMENT, TEXFFT_HOST)}},
    {"fragment, buffers", {PLANE(TEXFFT_ENGINE_FRAGMENT, TEXFFT_BUFFER)}},
    {"fragment, textures", {PLANE(TEXFFT_ENGINE_FRAGMENT, TEXFFT_TEXTURE)}},
    {"fragment, classic",
     {PLANE(TEXFFT_ENGINE_FRAGMENT, TEXFFT_TEXTURE), .schedule = TEXFFT_SCHEDULE_CLASSIC,
      .switch_stage = {1, 1}}},
    {"fragment, convolution", {PRIME(TEXFFT_ENGINE_FRAGMENT)}},
    {"fragment, 3D",
     {PLANE(TEXFFT_ENGINE_FRAGMENT, TEXFFT_TEXTURE_3D), .input.level = 1, .output.level = 1}},
    {"compute, host", {PLANE(TEXFFT_ENGINE_COMPUTE, TEXFFT_HOST)}},
    {"compute, buffers", {PLANE(TEXFFT_ENGINE_COMPUTE, TEXFFT_BUFFER)}},
    {"compute, textures", {PLANE(TEXFFT_ENGINE_COMPUTE, TEXFFT_TEXTURE)}},
    /* No image has this format, so the result is drawn. */
    {"compute, stand-in",
     {PLANE(TEXFFT_ENGINE_COMPUTE, TEXFFT_TEXTURE), .input.format = TEXFFT_RGB32F,
      .output.format = TEXFFT_RGB32F}},
    {"compute, convolution", {PRIME(TEXFFT_ENGINE_COMPUTE)}},
};

static bool convolves(const sample *s)
{
    return s->kind->desc.kind == TEXFFT_COMPLEX_CONVOLUTION;
}

static void work_out_transform(sample *s)
{
    const size_t height = s->kind->desc.size[0];
    const size_t width = s->kind->desc.size[1];
    const size_t n = width * height;
    for (size_t k = 0; k < n; k++)
        for (size_t j = 0; j < n; j++) {
            const tf_complex w = tf_twiddle(
                (j / width) * (k / width) * width + (j % width) * (k % width) * height, n);
            s->wanted[2 * k] += s->input[2 * j] * w.re - s->input[2 * j + 1] * w.im;
            s->wanted[2 * k + 1] += s->input[2 * j] * w.im + s->input[2 * j + 1] * w.re;
        }
}

/* A kernel whose spectrum turns once along each row shifts the rows by one place. */
static void work_out_shift(sample *s)
{
    const size_t width = s->kind->desc.size[1];
    for (size_t k = 0; k < s->floats / 2; k++) {
        const tf_complex w = tf_twiddle(k, width);
        const size_t source = k % width == 0 ? k + width - 1 : k - 1;
        s->kernel[2 * k] = (float)w.re;
        s->kernel[2 * k + 1] = (float)w.im;
        s->wanted[2 * k] = s->input[2 * source];
        s->wanted[2 * k + 1] = s->input[2 * source + 1];
    }
}

/* Of a sample's input or output, which are alike. */
static tf_array texture_array(const texfft_plan_desc *desc)
{
    return (tf_array){.storage = desc->input.storage,
                      .format = desc->input.format ? desc->input.format : TEXFFT_RG32F,
                      .level = desc->input.level,
                      .extent = {1, desc->size[0], desc->size[1]},
                      .batch = 1,
                      .per_texel = 1};
}

static void fill_bound_texture(const tf_array *array, const float *values)
{
    const GLsizei width = (GLsizei)array->extent[2], height = (GLsizei)array->extent[1];
    if (tf_has_layers(array))
        glTexSubImage3D(tf_texture_kind_of(array)->target, array->level, 0, 0, 0, width, height, 1,
                        GL_RG, GL_FLOAT, values);
    else
        glTexSubImage2D(GL_TEXTURE_2D, array->level, 0, 0, width, height, GL_RG, GL_FLOAT, values);
}

static texfft_data make_operand(const sample *s, const float *values)
{
    const tf_device *device = tf_context_device(s->context);
    const texfft_plan_desc *desc = &s->kind->desc;
    GLuint name = 0;
    if (desc->input.storage == TEXFFT_HOST)
        return texfft_host(values, s->floats * sizeof *values);
    if (desc->input.storage == TEXFFT_BUFFER) {
        assert_ok(tf_buffer_create(device, s->floats * sizeof *values, values, &name));
        return texfft_buffer(name);
    }
    const tf_array array = texture_array(desc);
    const GLenum target = tf_texture_kind_of(&array)->target;
    assert_ok(tf_texture_create_for(device, &array, &name));
    glBindTexture(target, name);
    fill_bound_texture(&array, values);
    /* As a careless host leaves it: incomplete, for want of mipmaps. */
    glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, 0);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 1000);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
    return texfft_texture(name);
}

static void open_sample(sample *s, texfft_context *context, const sample_kind *kind)
{
    *s = (sample){
        .kind = kind, .context = context, .floats = 2 * kind->desc.size[0] * kind->desc.size[1]};
    uint64_t seed = 5;
    support_fill_floats(&seed, s->input, s->floats);
    (convolves(s) ? work_out_shift : work_out_transform)(s);
    tf_state host;
    tf_state_enter(tf_context_device(context), TF_STATE_TRANSFER | TF_STATE_TEXTURES, &host);
    s->input_data = make_operand(s, s->input);
    s->output_data = make_operand(s, s->output);
    s->kernel_data = texfft_host(s->kernel, sizeof s->kernel);
    tf_state_leave(&host);
    assert_ok(texfft_plan_create(context, &s->plan, &kind->desc));
}

size_t sample_open_all(texfft_context *context, sample samples[SAMPLE_KINDS])
{
    size_t count = 0;
    for (const sample_kind *kind = sample_kinds; kind < sample_kinds + SAMPLE_KINDS; kind++)
        if (kind->desc.engine != TEXFFT_ENGINE_COMPUTE || texfft_context_device(context)->compute)
            open_sample(&samples[count++], context, kind);
    return count;
}

void sample_close_all(sample *samples, size_t count)
{
    for (sample *s = samples; s < samples + count; s++) {
        texfft_plan_destroy(s->plan);
        const GLuint names[] = {s->input_data.name, s->output_data.name};
        if (s->input_data.storage == TEXFFT_BUFFER)
            glDeleteBuffers(2, names);
        if (s->input_data.storage == TEXFFT_TEXTURE)
            glDeleteTextures(2, names);
    }
}

texfft_status sample_execute(sample *s, texfft_plan *plan)
{
    if (!convolves(s))
        return texfft_execute(plan, s->input_data, s->output_data);
    const texfft_status status =
        texfft_convolve(plan, s->input_data, s->kernel_data, s->output_data);
    return status == TEXFFT_OK ? texfft_wait(plan) : status;
}

double sample_take_error(sample *s)
{
    const GLsizeiptr bytes = (GLsizeiptr)(s->floats * sizeof(float));
    tf_state host;
    tf_state_enter(tf_context_device(s->context), TF_STATE_TRANSFER | TF_STATE_TEXTURES, &host);
    if (s->output_data.storage == TEXFFT_BUFFER) {
        /* Through a copy, since NVIDIA's driver moves a buffer that is read back, and warns. */
        GLuint copy = 0;
        glGenBuffers(1, &copy);
        glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
        glBufferData(GL_COPY_WRITE_BUFFER, bytes, NULL, GL_STREAM_READ);
        glBindBuffer(GL_COPY_READ_BUFFER, s->output_data.name);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes);
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes, s->output);
        glDeleteBuffers(1, &copy);
        glBufferSubData(GL_COPY_READ_BUFFER, 0, bytes, s->input);
    }
    if (s->output_data.storage == TEXFFT_TEXTURE) {
        const tf_array array = texture_array(&s->kind->desc);
        const GLenum target = tf_texture_kind_of(&array)->target;
        glBindTexture(target, s->output_data.name);
        glGetTexImage(target, array.level, GL_RG, GL_FLOAT, s->output);
        fill_bound_texture(&array, s->input);
        GLint filter = 0;
        glGetTexParameteriv(target, GL_TEXTURE_MIN_FILTER, &filter);
        if (filter != GL_NEAREST_MIPMAP_LINEAR)
            s->output[0] = NAN; /* The host's texture came back changed. */
    }
    tf_state_leave(&host);
    const double error = support_error(s->output, s->wanted, s->floats);
    memcpy(s->output, s->input, sizeof s->output);
    return error;
}

void sample_check(sample *s, texfft_plan *plan)
{
    assert_ok(sample_execute(s, plan));
    const double bound = s->kind->desc.schedule == TEXFFT_SCHEDULE_CLASSIC ? 5e-6 : 1e-6;
    support_check_bound(__FILE__, __LINE__, s->kind->name, sample_take_error(s), bound);
}
