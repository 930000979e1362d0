/* texfft as a contender, and OpenGL's plain copy as the floor. */
#include "bench/contender.h"

#include "base/system.h"
#include "common/opengl.h"
#include "gl/format.h"
#include "math/integer.h"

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

/* The stored part of an array as texfft takes it: tight, with the batch in a texel's channels. */
typedef struct packing {
    const bench_workload *work;
    const bench_array *array;
    size_t channels; /* Of a texel, or the numbers of one value in a buffer. */
    size_t width, height, bytes;
    float *numbers; /* Null until it is needed. */
    bool filling;   /* From the array, rather than back into it. */
} packing;

static packing packing_of(const operands *state, const bench_array *array, texfft_storage storage)
{
    const bench_workload *work = state->work;
    const size_t parts = array->real ? 1 : 2;
    packing pack = {.work = work, .array = array, .channels = parts};
    if (storage == TEXFFT_TEXTURE)
        pack.channels = (size_t)tf_format_find(state->settings.format)->channels;
    pack.width = tf_min(array->columns, work->kept[1]);
    pack.height = tf_ceil_div(work->batch, pack.channels / parts) * work->size[0] * work->kept[0];
    pack.bytes = pack.width * pack.height * pack.channels * sizeof(float);
    return pack;
}

static void move_chunk(void *user, size_t index, int unused)
{
    (void)unused;
    const packing *pack = user;
    const bench_workload *work = pack->work;
    const bench_chunk chunk = bench_chunk_at(work, pack->array, index);
    const size_t parts = pack->array->real ? 1 : 2, per_texel = pack->channels / parts;
    const size_t row =
        (chunk.array / per_texel * work->size[0] + chunk.place[0]) * work->kept[0] + chunk.place[1];
    const size_t first =
        (row * pack->width + chunk.place[2]) * pack->channels + chunk.array % per_texel * parts;
    const size_t count = bench_chunk_kept(work, &chunk);
    for (size_t i = 0; i < count; i++) {
        for (size_t part = 0; part < parts; part++) {
            float *packed = &pack->numbers[first + i * pack->channels + part];
            float *own = &chunk.numbers[i * parts + part];
            *(pack->filling ? packed : own) = *(pack->filling ? own : packed);
        }
    }
}

static void move_packed(packing *pack, bool filling)
{
    pack->filling = filling;
    bench_share(bench_chunk_count(pack->array), move_chunk, pack);
}

static bool is_packed(const operands *state, texfft_storage storage)
{
    return storage == TEXFFT_TEXTURE || bench_is_cropped(state->work);
}

/* A buffer or host memory. `contents` may be null. */
static texfft_status create_memory(const operands *state, texfft_storage storage, size_t bytes,
                                   const float *contents, texfft_data *data)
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

static texfft_status create_texture(const operands *state, const packing *pack, texfft_data *data)
{
    const tf_format *format = tf_format_find(state->settings.format);
    *data = texfft_texture(0);
    glGenTextures(1, &data->name);
    glBindTexture(GL_TEXTURE_2D, data->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format->internal, (GLsizei)pack->width,
                 (GLsizei)pack->height, 0, tf_format_layout(format), GL_FLOAT, pack->numbers);
    return check_gl();
}

/* The workload's input, filled, or its output. */
static texfft_status create_operand(const operands *state, texfft_storage storage,
                                    const bench_array *array, texfft_data *data)
{
    const bool filled = array == &state->work->input;
    if (!is_packed(state, storage))
        return create_memory(state, storage, array->bytes, filled ? array->numbers : NULL, data);
    packing pack = packing_of(state, array, storage);
    if (filled && !(pack.numbers = calloc(pack.bytes, 1)))
        return TF_OUT_OF_MEMORY();
    if (filled)
        move_packed(&pack, true);
    const texfft_status status =
        storage == TEXFFT_TEXTURE ? create_texture(state, &pack, data)
                                  : create_memory(state, storage, pack.bytes, pack.numbers, data);
    free(pack.numbers);
    return status;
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
                               texfft_storage storage, texfft_format format)
{
    texfft_layout layout = {.storage = storage};
    if (bench_is_cropped(work))
        memcpy(layout.extent, work->kept, sizeof work->kept);
    if (storage == TEXFFT_TEXTURE)
        layout.format = format;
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
        .input = layout_of(work, &work->input, settings->input, settings->format),
        .output = layout_of(work, &work->output, settings->output, settings->format),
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

    TF_TRY(create_operand(state, settings->input, &work->input, &state->input));
    if (work->kernel.numbers)
        TF_TRY(create_memory(state, TEXFFT_BUFFER, work->kernel.bytes, work->kernel.numbers,
                             &state->kernel));
    if (work->in_place)
        return TEXFFT_OK;
    return create_operand(state, settings->output, &work->output, &state->output);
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
static void read_buffer(GLuint buffer, size_t bytes, float *numbers)
{
    GLuint staging;
    glGenBuffers(1, &staging);
    glBindBuffer(GL_COPY_WRITE_BUFFER, staging);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)bytes);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)bytes, numbers);
    glDeleteBuffers(1, &staging);
}

static bool read_output(void *user)
{
    const operands *state = user;
    const bench_array *array = &state->work->output;
    const texfft_data output = output_of(state);
    packing pack = packing_of(state, array, output.storage);
    if (is_packed(state, output.storage) && !(pack.numbers = calloc(pack.bytes, 1)))
        return TF_OUT_OF_MEMORY() == TEXFFT_OK;
    float *numbers = pack.numbers ? pack.numbers : array->numbers;
    const size_t bytes = pack.numbers ? pack.bytes : array->bytes;
    if (output.storage == TEXFFT_BUFFER) {
        read_buffer(output.name, bytes, numbers);
    } else if (output.storage == TEXFFT_HOST) {
        memcpy(numbers, output.pointer, bytes);
    } else {
        glBindTexture(GL_TEXTURE_2D, output.name);
        glGetTexImage(GL_TEXTURE_2D, 0, tf_format_layout(tf_format_find(state->settings.format)),
                      GL_FLOAT, numbers);
    }
    if (pack.numbers)
        move_packed(&pack, false);
    free(pack.numbers);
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
    TF_TRY(
        create_memory(state, TEXFFT_BUFFER, state->copy_bytes, work->input.numbers, &state->input));
    TF_TRY(create_memory(state, TEXFFT_BUFFER, state->copy_bytes, NULL, &state->output));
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
