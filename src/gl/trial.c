/* Throw-away operands, timing, and the cache records of tuning choices. */
#include "gl/trial.h"

#include "base/system.h"
#include "gl/cache.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "gl/texture.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Operands repeat this much noise, which is a whole number of values of any kind. */
enum { NOISE_BYTES = 1 << 20 };

static void *make_noise(size_t bytes, bool double_precision)
{
    void *noise = malloc(bytes);
    uint32_t seed = 1;
    for (size_t i = 0; noise && i < bytes / tf_value_bytes(true, double_precision); i++) {
        seed = seed * 1664525U + 1013904223U;
        const double value = seed * 0x1p-31 - 1;
        if (double_precision)
            ((double *)noise)[i] = value;
        else
            ((float *)noise)[i] = (float)value;
    }
    return noise;
}

static texfft_status make_buffer(const tf_device *device, size_t bytes, bool double_precision,
                                 GLuint *buffer)
{
    const tf_gl *gl = &device->gl;
    TF_TRY(tf_buffer_create(device, bytes, NULL, buffer));
    size_t filled = tf_min(bytes, NOISE_BYTES);
    void *noise = make_noise(filled, double_precision);
    if (!noise)
        return TF_OUT_OF_MEMORY();
    gl->BindBuffer(GL_COPY_READ_BUFFER, *buffer);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, *buffer);
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)filled, noise);
    free(noise);
    for (; filled < bytes; filled *= 2)
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, (GLintptr)filled,
                              (GLsizeiptr)tf_min(filled, bytes - filled));
    return TEXFFT_OK;
}

static texfft_status make_texture(const tf_device *device, const tf_array *a, const tf_array *b,
                                  GLuint *texture)
{
    const size_t width = tf_max(tf_array_right(a), tf_array_right(b));
    const size_t height = tf_max(tf_array_bottom(a), tf_array_bottom(b));
    const tf_array whole = {.storage = a->storage,
                            .format = a->format,
                            .level = a->level,
                            .extent = {tf_max(tf_array_back(a), tf_array_back(b)), height, width},
                            .batch = 1,
                            .per_texel = 1};
    TF_TRY(tf_texture_create_for(device, &whole, texture));
    const tf_format *found = tf_format_find(a->format);
    const size_t row_bytes = width * (size_t)found->channels * sizeof(float);
    const size_t rows = tf_min(height, tf_ceil_div(NOISE_BYTES, row_bytes));
    void *noise = make_noise(rows * row_bytes, false);
    if (!noise)
        return TF_OUT_OF_MEMORY();
    const tf_gl *gl = &device->gl;
    const GLenum target = tf_texture_kind_of(a)->target;
    gl->BindTexture(target, *texture);
    for (GLint layer = 0; layer < (GLint)whole.extent[0]; layer++) {
        for (size_t y = 0; y < height; y += rows) {
            const GLsizei part = (GLsizei)tf_min(rows, height - y);
            if (tf_has_layers(a))
                gl->TexSubImage3D(target, a->level, 0, (GLint)y, layer, (GLsizei)width, part, 1,
                                  tf_format_layout(found), GL_FLOAT, noise);
            else
                gl->TexSubImage2D(target, a->level, 0, (GLint)y, (GLsizei)width, part,
                                  tf_format_layout(found), GL_FLOAT, noise);
        }
    }
    free(noise);
    return TEXFFT_OK;
}

/* One object that holds both arrays, which are the same one unless the problem is in place. */
static texfft_status make_operand(const tf_device *device, const tf_array *a, const tf_array *b,
                                  bool double_precision, GLuint *name)
{
    if (!tf_is_texture(a))
        return make_buffer(
            device,
            tf_max(tf_array_bytes(a, double_precision), tf_array_bytes(b, double_precision)),
            double_precision, name);
    return make_texture(device, a, b, name);
}

static texfft_status make_operands(const tf_device *device, const tf_problem *problem,
                                   tf_operands *operands)
{
    const bool wide = problem->double_precision;
    const tf_array *partner = problem->in_place ? &problem->output : &problem->input;
    TF_TRY(make_operand(device, &problem->input, partner, wide, &operands->input));
    if (problem->in_place)
        operands->output = operands->input;
    else
        TF_TRY(make_operand(device, &problem->output, &problem->output, wide, &operands->output));
    if (tf_is_convolution(problem->kind))
        TF_TRY(make_operand(device, &problem->kernel, &problem->kernel, wide, &operands->kernel));
    for (int i = 0; i < problem->epilogue.operands; i++)
        TF_TRY(make_texture(device, &problem->output, &problem->output,
                            &operands->epilogue.textures[i]));
    return tf_device_check(device, "making data to tune on");
}

texfft_status tf_trial_create(const tf_device *device, const tf_problem *problem,
                              tf_operands *operands)
{
    *operands = (tf_operands){0};
    tf_state host;
    tf_state_enter(device, TF_STATE_TEXTURES | TF_STATE_TRANSFER, &host);
    const texfft_status status = make_operands(device, problem, operands);
    tf_state_leave(&host);
    if (status != TEXFFT_OK)
        tf_trial_destroy(&device->gl, problem, operands);
    return status;
}

static void delete_operand(const tf_gl *gl, const tf_array *array, GLuint name)
{
    if (tf_is_texture(array))
        gl->DeleteTextures(1, &name);
    else
        gl->DeleteBuffers(1, &name);
}

void tf_trial_destroy(const tf_gl *gl, const tf_problem *problem, tf_operands *operands)
{
    delete_operand(gl, &problem->input, operands->input);
    if (!problem->in_place)
        delete_operand(gl, &problem->output, operands->output);
    delete_operand(gl, &problem->kernel, operands->kernel);
    gl->DeleteTextures(TF_EPILOGUE_OPERANDS, operands->epilogue.textures);
    *operands = (tf_operands){0};
}

static double time_runs(const tf_gl *gl, void (*run)(void *user), void *user, size_t runs)
{
    const double start = tf_seconds();
    for (size_t i = 0; i < runs; i++)
        run(user);
    gl->Finish();
    return (tf_seconds() - start) / (double)runs;
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double tf_trial_time(const tf_gl *gl, void (*run)(void *user), void *user, double budget)
{
    enum { SAMPLES = 9, MOST_RUNS = 1 << 14 };
    time_runs(gl, run, user, 1); /* Drivers finish compiling on first use. */
    const double start = tf_seconds();
    double samples[SAMPLES] = {time_runs(gl, run, user, 1)};

    /* A sample queues many runs, so that the one wait at its end hardly counts. That wait can be
     * most of a lone run's time, so their number is found in steps. */
    size_t runs = 1, count = 1;
    while (runs < MOST_RUNS && samples[0] * (double)runs < 0.7 * budget / SAMPLES) {
        runs = (size_t)fmin(ceil(budget / SAMPLES / samples[0]), MOST_RUNS);
        samples[0] = time_runs(gl, run, user, runs);
    }
    while (count < SAMPLES && tf_seconds() - start < budget)
        samples[count++] = time_runs(gl, run, user, runs);
    qsort(samples, count, sizeof *samples, compare_seconds);
    return samples[(count - 1) / 2];
}

static void write_array_key(tf_text *key, const tf_array *array)
{
    tf_text_printf(key, "\n%d %d %d %d %d %d %d %zu %zu %zu %zu %zu", (int)array->storage,
                   array->real, (int)array->format, array->level, array->layer, (int)array->window,
                   array->stand_in, array->batch, array->offset, array->distance, array->origin[0],
                   array->origin[1]);
    for (int axis = 0; axis < TF_AXES; axis++)
        tf_text_printf(key, " %zu %zu %d", array->extent[axis], array->stride[axis],
                       array->centred[axis]);
}

/* Field by field, since the padding of a struct holds anything. The scale changes no choice. */
static tf_text choice_key(const tf_device *device, const char *kind, const tf_problem *problem)
{
    const texfft_limits *limits = &device->info.limits;
    tf_text key = {0};
    tf_text_printf(&key, "choice %s\n%d %d %zu %zu %zu %zu %zu\n", kind, device->extensions,
                   limits->gl_version, limits->texture_side, limits->storage_block_bytes,
                   limits->shared_bytes, limits->group_threads, limits->groups_per_axis);
    tf_text_printf(&key, "%d %zu %d %d %d %d", (int)problem->kind, problem->batch,
                   problem->epilogue.operands, problem->double_precision, problem->in_place,
                   problem->correlate);
    for (int axis = 0; axis < TF_AXES; axis++)
        tf_text_printf(&key, " %zu %d", problem->size[axis], problem->skip[axis]);
    write_array_key(&key, &problem->input);
    write_array_key(&key, &problem->output);
    write_array_key(&key, &problem->kernel);
    return key;
}

void tf_choice_store(const tf_device *device, const char *kind, const tf_problem *problem,
                     const void *choice, size_t bytes)
{
    if (!device->cache)
        return;
    tf_text key = choice_key(device, kind, problem);
    if (!key.failed)
        tf_cache_store(device->cache, (tf_bytes){key.data, key.length}, (tf_bytes){choice, bytes});
    tf_text_free(&key);
}

bool tf_choice_load(const tf_device *device, const char *kind, const tf_problem *problem,
                    void *choice, size_t bytes)
{
    if (!device->cache)
        return false;
    tf_text key = choice_key(device, kind, problem);
    size_t stored = 0;
    void *value =
        key.failed ? NULL : tf_cache_load(device->cache, (tf_bytes){key.data, key.length}, &stored);
    const bool found = value && stored == bytes;
    if (found)
        memcpy(choice, value, bytes);
    free(value);
    tf_text_free(&key);
    return found;
}
