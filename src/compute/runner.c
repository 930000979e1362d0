/* Compiling the passes' kernels, and binding and dispatching them. */
#include "compute/runner.h"

#include "compute/codegen/kernel.h"
#include "compute/codegen/port.h"
#include "gl/program.h"
#include "gl/scratch.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "gl/texture.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* The device's scratch slots: one for each scratch object, then each port's staging buffer. */
enum { STAGING_SLOT = TF_CHIRP_OBJECT - TF_SCRATCH_OBJECT };

_Static_assert((int)TF_TABLE_BINDING < (int)TF_STORAGE_BINDINGS,
               "the state guard keeps each binding");

typedef struct ready_pass {
    tf_pass pass;
    tf_slicing slicing;
    /* Each port's staging copy, then the pass's own kernel. */
    GLuint program[TF_PORTS + 1], table[TF_PORTS + 1];
} ready_pass;

struct tf_runner {
    tf_device *device;
    tf_scratch_claim scratch, staging;
    GLuint chirp[TF_AXES];
    unsigned state;
    int count;
    ready_pass ready[];
};

/* Uploads the values, which it rounds in place for single precision. */
static texfft_status upload(const tf_device *device, tf_complex *values, size_t count,
                            bool double_precision, GLuint *buffer)
{
    for (size_t i = 0; i < count && !double_precision; i++) {
        const float rounded[2] = {(float)values[i].re, (float)values[i].im};
        memcpy((char *)values + i * sizeof rounded, rounded, sizeof rounded);
    }
    return tf_buffer_create(device, count * tf_value_bytes(false, double_precision), values,
                            buffer);
}

/* The spectrum is stored as the data is between its factors, so that a tile reads it in runs. */
static texfft_status upload_chirp(tf_runner *runner, const tf_pass *pass)
{
    const tf_port *port = &pass->port[TF_KERNEL_PORT];
    if (port->view.object < TF_CHIRP_OBJECT || runner->chirp[port->view.object - TF_CHIRP_OBJECT])
        return TEXFFT_OK;
    const int coordinate = pass->index[0].coordinate;
    const size_t padded = port->extent[coordinate];
    tf_complex *spectrum = tf_chirp_spectrum(pass->chirp, padded);
    tf_complex *stored = spectrum ? malloc(padded * sizeof *stored) : NULL;
    for (size_t place = 0; stored && place < padded; place++) {
        size_t frequency = 0;
        for (const tf_index *index = pass->index; index < pass->index + pass->indices; index++)
            if (index->coordinate == coordinate)
                frequency +=
                    place / index->weight[TF_TIME] % index->count * index->weight[TF_FREQUENCY];
        stored[place] = spectrum[frequency];
    }
    free(spectrum);
    if (!stored)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = upload(runner->device, stored, padded, pass->double_precision,
                                        &runner->chirp[port->view.object - TF_CHIRP_OBJECT]);
    free(stored);
    return status;
}

static texfft_status start_kernel(tf_device *device, const tf_target *target, ready_pass *ready,
                                  tf_port_name copies)
{
    tf_text source = {0};
    tf_table table = {0};
    texfft_status status =
        tf_write_kernel(&ready->pass, &ready->slicing, target, copies, &source, &table);
    if (status == TEXFFT_OK)
        status =
            tf_program_start(device, (tf_sources){.compute = source.data}, &ready->program[copies]);
    if (status == TEXFFT_OK && table.count > 0)
        status = upload(device, table.value, table.count, ready->pass.double_precision,
                        &ready->table[copies]);
    tf_text_free(&source);
    free(table.value);
    return status;
}

static texfft_status start_pass(tf_runner *runner, const tf_target *target, ready_pass *ready)
{
    TF_TRY(tf_slice_pass(&ready->pass, target, &ready->slicing));
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        size_t *staging = &runner->staging.bytes[STAGING_SLOT + name];
        *staging = tf_max(*staging, ready->slicing.staging_bytes[name]);
        if (ready->slicing.staging_bytes[name] > 0)
            TF_TRY(start_kernel(runner->device, target, ready, name));
        if (tf_is_texture(&ready->pass.port[name].view.array))
            runner->state |= tf_is_image(&ready->pass, name) ? TF_STATE_IMAGES : TF_STATE_TEXTURES;
    }
    runner->state |= ready->pass.epilogue.operands > 0 ? TF_STATE_TEXTURES : 0;
    return start_kernel(runner->device, target, ready, TF_PORTS);
}

static texfft_status prepare(tf_runner *runner, const tf_target *target, const tf_passes *passes)
{
    /* Memory comes first: slicing data that cannot exist would take long. */
    memcpy(runner->scratch.bytes, passes->scratch_bytes, sizeof passes->scratch_bytes);
    TF_TRY(tf_scratch_acquire(runner->device, &runner->scratch));
    /* The driver may compile all the kernels side by side. */
    for (int i = 0; i < passes->count; i++) {
        runner->ready[i].pass = passes->pass[i];
        TF_TRY(start_pass(runner, target, &runner->ready[i]));
    }
    for (ready_pass *ready = runner->ready; ready < runner->ready + runner->count; ready++) {
        TF_TRY(upload_chirp(runner, &ready->pass));
        for (size_t j = 0; j < TF_COUNT(ready->program); j++)
            if (ready->program[j])
                TF_TRY(tf_program_finish(runner->device, &ready->program[j]));
    }
    return tf_scratch_acquire(runner->device, &runner->staging);
}

static texfft_status describe(const tf_runner *runner, const tf_passes *passes,
                              tf_engine_report *report)
{
    report->state = runner->state;
    report->passes = passes->count;
    report->scratch_bytes = passes->scratch_bytes[0] + passes->scratch_bytes[1];
    for (int slot = 0; slot < TF_SCRATCH_SLOTS; slot++)
        report->scratch_bytes += runner->staging.bytes[slot];
    for (int i = 0; i < passes->count; i++)
        tf_pass_describe(&passes->pass[i], &report->description);
    return report->description.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
}

texfft_status tf_runner_create(tf_device *device, const tf_target *target, const tf_passes *passes,
                               tf_runner **runner, tf_engine_report *report)
{
    tf_runner *made = calloc(1, sizeof *made + (size_t)passes->count * sizeof(ready_pass));
    *runner = NULL;
    if (!made)
        return TF_OUT_OF_MEMORY();
    made->device = device;
    made->state = TF_STATE_COMPUTE;
    made->count = passes->count;
    texfft_status status = prepare(made, target, passes);
    if (status == TEXFFT_OK && report)
        status = describe(made, passes, report);
    if (status == TEXFFT_OK)
        *runner = made;
    else
        tf_runner_destroy(made);
    return status;
}

void tf_runner_destroy(void *plan)
{
    tf_runner *runner = plan;
    if (!runner)
        return;
    const tf_gl *gl = &runner->device->gl;
    for (ready_pass *ready = runner->ready; ready < runner->ready + runner->count; ready++) {
        for (size_t j = 0; j < TF_COUNT(ready->program); j++)
            tf_program_release(runner->device, ready->program[j]);
        gl->DeleteBuffers(TF_PORTS + 1, ready->table);
        free(ready->slicing.dispatch);
    }
    gl->DeleteBuffers(TF_AXES, runner->chirp);
    tf_scratch_release(runner->device, &runner->scratch);
    tf_scratch_release(runner->device, &runner->staging);
    free(runner);
}

static void bind_texture(const tf_device *device, const tf_pass *pass, tf_port_name name,
                         GLuint texture, const tf_epilogue_data *epilogue)
{
    const tf_array *array = &pass->port[name].view.array;
    GLint origin[] = {(GLint)array->origin[0], (GLint)array->origin[1], array->layer, 0};
    if (tf_is_image(pass, name))
        tf_texture_bind_image(device, 0, array, texture, GL_READ_WRITE);
    else
        origin[3] = tf_texture_bind(device, name, array, texture);
    device->gl.Uniform4iv(TF_ORIGIN_LOCATION + (GLint)name, 1, origin);
    if (name != TF_OUTPUT_PORT || !pass->epilogue.source)
        return;
    tf_array operand = *array;
    operand.level = 0;
    for (int i = 0; i < pass->epilogue.operands; i++)
        tf_texture_bind(device, TF_FIRST_OPERAND_UNIT + (GLuint)i, &operand, epilogue->textures[i]);
    device->gl.Uniform4fv(TF_CONSTANTS_LOCATION, 1, epilogue->constants);
}

static void bind_buffer(const tf_gl *gl, int binding, GLuint buffer, tf_range range)
{
    gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, (GLuint)binding, buffer, (GLintptr)range.start,
                        (GLsizeiptr)range.bytes);
}

static void queue(const tf_device *device, const ready_pass *ready, const tf_dispatch *dispatch,
                  const GLuint *objects, const tf_epilogue_data *epilogue)
{
    const tf_gl *gl = &device->gl;
    const bool own = dispatch->copies == TF_PORTS;
    gl->UseProgram(ready->program[dispatch->copies]);
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        const tf_view *view = &ready->pass.port[name].view;
        const tf_range staging = {0, ready->slicing.staging_bytes[name]};
        if (staging.bytes > 0 && (own || dispatch->copies == name))
            bind_buffer(gl, own ? (int)name : tf_staging_binding(name),
                        tf_scratch_buffer(device, STAGING_SLOT + (int)name), staging);
        if (own && tf_is_texture(&view->array))
            bind_texture(device, &ready->pass, name, objects[view->object], epilogue);
        else if (dispatch->range[name].bytes > 0)
            bind_buffer(gl, (int)name, objects[view->object], dispatch->range[name]);
    }
    if (ready->table[dispatch->copies])
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, TF_TABLE_BINDING,
                           ready->table[dispatch->copies]);
    if (ready->slicing.count > 1)
        gl->Uniform4uiv(0, TF_SLICE_VECTORS, (const GLuint *)&dispatch->slice);
    gl->DispatchCompute(dispatch->groups, 1, 1);
}

void tf_runner_run(void *plan, tf_operands operands)
{
    /* These also hold a store back until earlier commands have read what it overwrites. */
    const GLbitfield stores = GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
    const tf_runner *runner = plan;
    const tf_gl *gl = &runner->device->gl;
    GLuint objects[TF_OBJECTS] = {operands.input, operands.kernel, operands.output,
                                  tf_scratch_buffer(runner->device, 0),
                                  tf_scratch_buffer(runner->device, 1)};
    memcpy(&objects[TF_CHIRP_OBJECT], runner->chirp, sizeof runner->chirp);

    if (tf_needs_leading_barrier(&runner->ready[0].pass))
        gl->MemoryBarrier(stores);
    size_t queued = 0;
    for (const ready_pass *ready = runner->ready; ready < runner->ready + runner->count; ready++) {
        const tf_slicing *slicing = &ready->slicing;
        const bool staged =
            slicing->staging_bytes[0] + slicing->staging_bytes[1] + slicing->staging_bytes[2] > 0;
        for (const tf_dispatch *dispatch = slicing->dispatch;
             dispatch < slicing->dispatch + slicing->count; dispatch++) {
            const size_t points = dispatch->groups * slicing->group_points;
            /* A watchdog limits a whole submission, not a dispatch. */
            if ((queued += points) > TF_MOST_QUEUED_POINTS) {
                gl->Flush();
                queued = points;
            }
            if (dispatch == slicing->dispatch ? ready > runner->ready : staged)
                gl->MemoryBarrier(stores | GL_TEXTURE_FETCH_BARRIER_BIT);
            queue(runner->device, ready, dispatch, objects, &operands.epilogue);
        }
    }
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
}
