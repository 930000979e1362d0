/* texfft as a contender, and OpenGL's plain copy as the floor. */
#include "bench/contender.h"

#include "base/system.h"
#include "math/integer.h"

#include "common/opengl.h"
#include "gl/device.h"
#include <stdlib.h>
#include <string.h>

typedef struct operands {
    const bench_workload *work;
    bench_settings settings;
    texfft_plan *plan;
    double planning_us;
    texfft_data input, kernel, output;
    size_t copy_bytes;
} operands;

static texfft_status check_gl(void)
{
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "the GPU has no memory for the data");
    return error ? TF_FAIL(TEXFFT_ERROR_DRIVER, "OpenGL gave error 0x%04x", error) : TEXFFT_OK;
}

/* Moves a batch of two complex arrays into the texels of an RGBA texture, or back. */
static bool move_texels(const bench_workload *work, GLuint texture, float *arrays, bool upload)
{
    const size_t points = bench_points(work);
    float *texels = malloc(4 * points * sizeof(float));
    if (!texels)
        return TF_OUT_OF_MEMORY() == TEXFFT_OK;
    glBindTexture(GL_TEXTURE_2D, texture);
    if (!upload)
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
    for (size_t i = 0; i < 2 * points; i++) {
        float *texel = texels + 2 * i, *value = arrays + 2 * (i % 2 * points + i / 2);
        memcpy(upload ? texel : value, upload ? value : texel, 2 * sizeof(float));
    }
    if (upload)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)work->size[2], (GLsizei)work->size[1],
                        GL_RGBA, GL_FLOAT, texels);
    free(texels);
    return true;
}

/* `contents` may be null. */
static texfft_status create_operand(const operands *state, texfft_storage storage, size_t bytes,
                                    float *contents, texfft_data *data)
{
    *data = (texfft_data){.storage = storage, .bytes = bytes};
    if (storage == TEXFFT_BUFFER) {
        glGenBuffers(1, &data->name);
        glBindBuffer(GL_COPY_WRITE_BUFFER, data->name);
        /* Storage that cannot be mapped stays in the GPU's own memory, even after a readback. */
        if (tf_context_device(state->settings.context)->buffer_storage)
            glBufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, contents, 0);
        else
            glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, contents, GL_STATIC_COPY);
    } else if (storage == TEXFFT_TEXTURE) {
        glGenTextures(1, &data->name);
        glBindTexture(GL_TEXTURE_2D, data->name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, (GLsizei)state->work->size[2],
                     (GLsizei)state->work->size[1], 0, GL_RGBA, GL_FLOAT, NULL);
        if (contents && !move_texels(state->work, data->name, contents, true))
            return TEXFFT_ERROR_OUT_OF_MEMORY;
    } else {
        if (state->settings.mapped)
            TF_TRY(texfft_host_alloc(state->settings.context, &data->pointer, bytes));
        else if (!(data->pointer = calloc(bytes, 1)))
            return TF_OUT_OF_MEMORY();
        if (contents)
            memcpy(data->pointer, contents, bytes);
    }
    return check_gl();
}

static void destroy_operand(const operands *state, const texfft_data *data)
{
    if (data->storage == TEXFFT_BUFFER)
        glDeleteBuffers(1, &data->name);
    else if (data->storage == TEXFFT_TEXTURE)
        glDeleteTextures(1, &data->name);
    else if (state->settings.mapped)
        texfft_host_free(state->settings.context, data->pointer);
    else
        free(data->pointer);
}

static void destroy(void *user)
{
    operands *state = user;
    texfft_plan_destroy(state->plan);
    destroy_operand(state, &state->input);
    destroy_operand(state, &state->kernel);
    destroy_operand(state, &state->output);
    free(state);
}

static texfft_layout layout_of(const bench_workload *work, const bench_array *array,
                               texfft_storage storage)
{
    texfft_layout layout = {.storage = storage};
    if (storage == TEXFFT_TEXTURE)
        layout.format = TEXFFT_RGBA32F;
    else if (array->real && work->in_place)
        *(work->rank > 1 ? &layout.stride[work->rank - 2] : &layout.distance) = array->pitch;
    return layout;
}

static texfft_status create(void **user, const bench_workload *work, const bench_settings *settings)
{
    operands *state = *user = calloc(1, sizeof *state);
    if (!state)
        return TF_OUT_OF_MEMORY();
    *state = (operands){.work = work, .settings = *settings};
    texfft_plan_desc desc = {
        .rank = work->rank,
        .batch = work->batch,
        .kind = work->kind,
        .norm = TEXFFT_NORM_NONE,
        .flags = settings->flags | (work->in_place ? TEXFFT_PLAN_IN_PLACE : 0),
        .input = layout_of(work, &work->input, settings->input),
        .output = layout_of(work, &work->output, settings->output),
        .kernel.storage = work->kernel.numbers ? TEXFFT_BUFFER : TEXFFT_HOST,
        .engine = settings->engine,
        .schedule = settings->schedule,
    };
    for (int axis = 0; axis < work->rank; axis++) {
        desc.size[axis] = work->size[TF_AXES - work->rank + axis];
        if (desc.schedule == TEXFFT_SCHEDULE_CLASSIC)
            desc.switch_stage[axis] = tf_log2_ceil(desc.size[axis]);
    }
    const double start = tf_seconds();
    TF_TRY(texfft_plan_create(settings->context, &state->plan, &desc));
    state->planning_us = 1e6 * (tf_seconds() - start);

    TF_TRY(create_operand(state, settings->input, work->input.bytes, work->input.numbers,
                          &state->input));
    if (work->kernel.numbers)
        TF_TRY(create_operand(state, TEXFFT_BUFFER, work->kernel.bytes, work->kernel.numbers,
                              &state->kernel));
    if (work->in_place)
        return TEXFFT_OK;
    return create_operand(state, settings->output, work->output.bytes, NULL, &state->output);
}

static texfft_data output_of(const operands *state)
{
    return state->work->in_place ? state->input : state->output;
}

static bool run(void *user)
{
    const operands *state = user;
    return (state->work->kernel.numbers
                ? texfft_convolve(state->plan, state->input, state->kernel, output_of(state))
                : texfft_execute(state->plan, state->input, output_of(state))) == TEXFFT_OK;
}

/* Through a second buffer, since a driver may move one that is read back into the host's memory. */
static void read_buffer(GLuint buffer, const bench_array *array)
{
    GLuint staging;
    glGenBuffers(1, &staging);
    glBindBuffer(GL_COPY_WRITE_BUFFER, staging);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)array->bytes, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)array->bytes);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)array->bytes, array->numbers);
    glDeleteBuffers(1, &staging);
}

static bool read_output(void *user)
{
    const operands *state = user;
    const bench_array *array = &state->work->output;
    const texfft_data output = output_of(state);
    if (output.storage == TEXFFT_BUFFER)
        read_buffer(output.name, array);
    else if (output.storage == TEXFFT_HOST)
        memcpy(array->numbers, output.pointer, array->bytes);
    else if (!move_texels(state->work, output.name, array->numbers, false))
        return false;
    return check_gl() == TEXFFT_OK;
}

const texfft_plan_info *bench_texfft_plan(const void *state, double *planning_us)
{
    *planning_us = ((const operands *)state)->planning_us;
    return texfft_plan_describe(((const operands *)state)->plan);
}

/* The accuracy bounds are texfft-verify's to hold. This leaves room for the probes' scatter. */
const bench_contender bench_texfft = {create, run, bench_finish_gl, read_output, destroy, 4e-6};

static texfft_status create_copy(void **user, const bench_workload *work,
                                 const bench_settings *settings)
{
    operands *state = *user = calloc(1, sizeof *state);
    if (!state)
        return TF_OUT_OF_MEMORY();
    *state = (operands){.work = work, .settings = *settings, .copy_bytes = work->input.bytes};
    TF_TRY(create_operand(state, TEXFFT_BUFFER, state->copy_bytes, work->input.numbers,
                          &state->input));
    TF_TRY(create_operand(state, TEXFFT_BUFFER, state->copy_bytes, NULL, &state->output));
    glBindBuffer(GL_COPY_READ_BUFFER, state->input.name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, state->output.name);
    return TEXFFT_OK;
}

static bool run_copy(void *user)
{
    const operands *state = user;
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                        (GLsizeiptr)state->copy_bytes);
    return true;
}

const bench_contender bench_gl_copy = {create_copy, run_copy, bench_finish_gl, NULL, destroy, 0};
