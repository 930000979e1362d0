/* Compiling a route's kernels, and binding and dispatching them. */
#include "compute/runner.h"

#include "compute/kernel.h"
#include "compute/preamble.h"
#include "compute/relay.h"
#include "gl/program.h"
#include "gl/scratch.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* The scratch slots: one for each of the engine's two homes, then a strip for each port. */
enum { SCRATCH_SLOT, SPARE_SLOT, STRIP_SLOT };

_Static_assert((int)TF_SECOND_OUTPUT_BINDING < (int)TF_STORAGE_BINDINGS,
               "the state guard saves every binding of a relay");

typedef struct ready_pass {
    tf_view view[TF_PORTS];
    int binding[TF_PORTS];
    tf_slicing slicing;
    GLuint program[TF_NO_FERRY + 1]; /* Each port's ferry, then the kernel. */
    GLuint table;
    GLuint progress; /* Only the first pass of a relay has it, and runs both. */
} ready_pass;

struct tf_runner {
    tf_device *device;
    tf_scratch_claim claim, strips;
    GLuint chirp[TF_AXES];
    unsigned state;
    int passes;
    ready_pass pass[];
};

tf_target tf_device_target(const tf_device *device)
{
    return (tf_target){.limits = device->info.limits,
                       .alignment = device->storage_alignment,
                       .software = device->info.software,
                       .relays = device->groups_can_wait};
}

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

static texfft_status upload_chirp(tf_runner *runner, const tf_pass *pass)
{
    const tf_port *port = &pass->port[TF_PORT_KERNEL];
    if (port->view.home < TF_HOME_CHIRP || runner->chirp[port->view.home - TF_HOME_CHIRP])
        return TEXFFT_OK;
    tf_complex *spectrum = tf_chirp_spectrum(pass->chirp, port->extent);
    if (!spectrum)
        return TF_OUT_OF_MEMORY();
    const texfft_status status =
        upload(runner->device, spectrum, port->extent, pass->double_precision,
               &runner->chirp[port->view.home - TF_HOME_CHIRP]);
    free(spectrum);
    return status;
}

static texfft_status compile(tf_device *device, const tf_pass *pass, int ferry, ready_pass *ready)
{
    const tf_target target = tf_device_target(device);
    tf_text source = {0};
    tf_table table = {0};
    const tf_slicing slicings[2] = {ready->slicing,
                                    ready[pass->relay.role == TF_RELAY_FIRST].slicing};
    texfft_status status =
        ferry == TF_NO_FERRY
            ? tf_write_kernel(pass, slicings, &target, &source, &table)
            : tf_write_ferry(pass, &ready->slicing, &target, (tf_port_name)ferry, &source);
    if (status == TEXFFT_OK)
        status = tf_program_acquire(device, (tf_sources){.compute = source.data},
                                    &ready->program[ferry]);
    if (status == TEXFFT_OK && table.count > 0)
        status = upload(device, table.value, table.count, pass->double_precision, &ready->table);
    tf_text_free(&source);
    free(table.value);
    return status;
}

static texfft_status make_progress(const tf_device *device, size_t bytes, GLuint *buffer)
{
    void *zeros = calloc(bytes, 1);
    if (!zeros)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = tf_buffer_create(device, bytes, zeros, buffer);
    free(zeros);
    return status;
}

static texfft_status prepare(tf_runner *runner, const tf_route *route)
{
    const tf_target target = tf_device_target(runner->device);
    size_t *bytes = runner->claim.bytes;
    bytes[SCRATCH_SLOT] = route->bytes[TF_HOME_SCRATCH];
    /* A lone spare takes the first slot, which other plans are more likely to share. */
    bytes[bytes[SCRATCH_SLOT] > 0 ? SPARE_SLOT : SCRATCH_SLOT] = route->bytes[TF_HOME_SPARE];
    /* Memory comes first: slicing data that cannot exist would take long. */
    TF_TRY(tf_scratch_acquire(runner->device, &runner->claim));
    size_t *strips = &runner->strips.bytes[STRIP_SLOT];
    for (int i = 0; i < route->passes; i++)
        TF_TRY(tf_slice_pass(&route->pass[i], &target, &runner->pass[i].slicing));
    for (int i = 0; i < route->passes; i++) {
        const tf_pass *pass = &route->pass[i];
        ready_pass *ready = &runner->pass[i];
        for (int port = 0; port < TF_PORTS; port++) {
            ready->view[port] = pass->port[port].view;
            ready->binding[port] = tf_port_binding(pass, (tf_port_name)port);
            if (ready->view[port].texture)
                runner->state |= port == TF_PORT_OUTPUT ? TF_STATE_IMAGES : TF_STATE_TEXTURES;
            strips[port] = tf_max(strips[port], ready->slicing.strip_bytes[port]);
            if (ready->slicing.strip_bytes[port] > 0)
                TF_TRY(compile(runner->device, pass, port, ready));
        }
        if (pass->relay.role != TF_RELAY_SECOND)
            TF_TRY(compile(runner->device, pass, TF_NO_FERRY, ready));
        if (pass->relay.role == TF_RELAY_FIRST)
            TF_TRY(make_progress(runner->device, tf_relay_progress_bytes(pass), &ready->progress));
        TF_TRY(upload_chirp(runner, pass));
    }
    return tf_scratch_acquire(runner->device, &runner->strips);
}

texfft_status tf_runner_create(tf_device *device, const tf_route *route, tf_runner **runner)
{
    tf_runner *made = calloc(1, sizeof *made + (size_t)route->passes * sizeof(ready_pass));
    *runner = NULL;
    if (!made)
        return TF_OUT_OF_MEMORY();
    made->device = device;
    made->state = TF_STATE_COMPUTE;
    made->passes = route->passes;
    const texfft_status status = prepare(made, route);
    if (status == TEXFFT_OK)
        *runner = made;
    else
        tf_runner_destroy(made);
    return status;
}

void tf_runner_destroy(tf_runner *runner)
{
    if (!runner)
        return;
    const tf_gl *gl = &runner->device->gl;
    for (int i = 0; i < runner->passes; i++) {
        ready_pass *ready = &runner->pass[i];
        for (size_t j = 0; j < TF_COUNT(ready->program); j++)
            tf_program_release(runner->device, ready->program[j]);
        gl->DeleteBuffers(1, &ready->table);
        gl->DeleteBuffers(1, &ready->progress);
        free(ready->slicing.dispatch);
    }
    gl->DeleteBuffers(TF_AXES, runner->chirp);
    tf_scratch_release(runner->device, &runner->claim);
    tf_scratch_release(runner->device, &runner->strips);
    free(runner);
}

static void bind_texture(const tf_device *device, int port, const tf_view *view, GLuint texture)
{
    const tf_gl *gl = &device->gl;
    gl->Uniform2ui(TF_CORNER_LOCATION + port, (GLuint)view->corner[0], (GLuint)view->corner[1]);
    if (port == TF_PORT_OUTPUT) {
        gl->BindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE,
                             tf_format_find(view->format)->internal);
    } else {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)port);
        gl->BindTexture(GL_TEXTURE_2D, texture);
        gl->BindSampler((GLuint)port, device->nearest_sampler);
    }
}

static void bind_buffer(const tf_gl *gl, int binding, GLuint buffer, tf_window window)
{
    gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, (GLuint)binding, buffer, (GLintptr)window.start,
                        (GLsizeiptr)window.bytes);
}

static void bind_ports(const tf_runner *runner, const ready_pass *ready,
                       const tf_dispatch *dispatch, const GLuint *objects)
{
    const tf_gl *gl = &runner->device->gl;
    for (int port = 0; port < TF_PORTS; port++) {
        const tf_view *view = &ready->view[port];
        const tf_window strip = {0, ready->slicing.strip_bytes[port]};
        if (strip.bytes > 0 && (dispatch->ferry == port || dispatch->ferry == TF_NO_FERRY))
            bind_buffer(gl, dispatch->ferry == port ? TF_STRIP_BINDING : port,
                        tf_scratch_buffer(runner->device, STRIP_SLOT + port), strip);
        if (view->texture && dispatch->ferry == TF_NO_FERRY)
            bind_texture(runner->device, port, view, objects[view->home]);
        else if (dispatch->window[port].bytes > 0)
            bind_buffer(gl, ready->binding[port], objects[view->home], dispatch->window[port]);
    }
}

static void queue(const tf_runner *runner, const ready_pass *ready, const tf_dispatch *dispatch,
                  const GLuint *objects)
{
    const tf_gl *gl = &runner->device->gl;
    GLuint groups = dispatch->groups;
    gl->UseProgram(ready->program[dispatch->ferry]);
    bind_ports(runner, ready, dispatch, objects);
    if (ready->progress) {
        const ready_pass *second = ready + 1;
        bind_ports(runner, second, second->slicing.dispatch, objects);
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, TF_PROGRESS_BINDING, ready->progress);
        groups += second->slicing.dispatch->groups;
    }
    if (ready->table)
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, TF_TABLE_BINDING, ready->table);
    if (ready->slicing.count > 1)
        gl->Uniform4uiv(0, TF_SLICE_VECTORS, (const GLuint *)&dispatch->slice);
    gl->DispatchCompute(groups, 1, 1);
}

void tf_runner_run(const tf_runner *runner, tf_operands operands)
{
    const int spare = runner->claim.bytes[SPARE_SLOT] > 0 ? SPARE_SLOT : SCRATCH_SLOT;
    GLuint objects[TF_HOMES] = {[TF_HOME_INPUT] = operands.input,
                                [TF_HOME_KERNEL] = operands.kernel,
                                [TF_HOME_OUTPUT] = operands.output,
                                [TF_HOME_SCRATCH] = tf_scratch_buffer(runner->device, SCRATCH_SLOT),
                                [TF_HOME_SPARE] = tf_scratch_buffer(runner->device, spare)};
    memcpy(&objects[TF_HOME_CHIRP], runner->chirp, sizeof runner->chirp);

    for (int i = 0; i < runner->passes; i++) {
        const ready_pass *ready = &runner->pass[i];
        i += ready->progress != 0;
        GLbitfield barriers = GL_SHADER_STORAGE_BARRIER_BIT;
        if (runner->pass[i].view[TF_PORT_OUTPUT].texture)
            barriers |= GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;
        for (size_t j = 0; j < ready->slicing.count; j++) {
            queue(runner, ready, &ready->slicing.dispatch[j], objects);
            const bool last = i + 1 == runner->passes && j + 1 == ready->slicing.count;
            runner->device->gl.MemoryBarrier(last ? GL_ALL_BARRIER_BITS : barriers);
        }
    }
}

size_t tf_runner_scratch_bytes(const tf_runner *runner)
{
    size_t total = 0;
    for (int slot = 0; slot < TF_SCRATCH_SLOTS; slot++)
        total += runner->claim.bytes[slot] + runner->strips.bytes[slot];
    return total;
}

unsigned tf_runner_state(const tf_runner *runner)
{
    return runner->state;
}
