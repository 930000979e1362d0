/* The lookup textures and the draws of the radix-2 stages. */
#include "fragment/classic.h"

#include "fragment/shaders.h"
#include "gl/program.h"
#include "gl/storage.h"
#include "math/twiddle.h"

#include <math.h>
#include <stdlib.h>

static size_t reversed(size_t index, int bits)
{
    size_t result = 0;
    for (int bit = 0; bit < bits; bit++)
        result = (result << 1) | ((index >> bit) & 1);
    return result;
}

void tf_classic_fill_lookup(float *table, int stages)
{
    const size_t length = (size_t)1 << stages;
    for (int stage = 0; stage < stages; stage++) {
        const size_t span = (size_t)1 << stage; /* Half a block. */
        for (size_t index = 0; index < length; index++, table += 4) {
            const size_t a = index & ~span;
            const size_t b = index | span;
            /* Decimation in time wants its input in bit-reversed order. Stage 0 reads it so, and
             * no pass has to move it there. */
            table[0] = (float)(stage == 0 ? reversed(a, stages) : a);
            table[1] = (float)(stage == 0 ? reversed(b, stages) : b);
            /* A block spans one turn, so its second half gets the first half's weights negated,
             * and the butterfly's a - w b needs no code of its own. */
            const tf_complex w = tf_twiddle(index, 2 * span);
            table[2] = (float)w.re;
            table[3] = (float)w.im;
        }
    }
}

static texfft_status create_lookup(const tf_device *device, int stages, GLuint *texture)
{
    const size_t length = (size_t)1 << stages;
    float *table = calloc(length * (size_t)stages, 4 * sizeof *table);
    if (!table)
        return TF_OUT_OF_MEMORY();
    tf_classic_fill_lookup(table, stages);
    const texfft_status status =
        tf_texture_create(device, TEXFFT_RGBA32F, length, (size_t)stages, table, texture);
    free(table);
    return status;
}

static texfft_status create_program(tf_device *device, tf_method method, tf_stage_program *program)
{
    const tf_gl *gl = &device->gl;
    TF_TRY(tf_source_acquire(device, tf_stage_source(method == TF_INTERPOLATED), &program->name));
    program->stage = gl->GetUniformLocation(program->name, "stage");
    program->stages = gl->GetUniformLocation(program->name, "stages");
    program->along = gl->GetUniformLocation(program->name, "along");
    program->spacing_log2 = gl->GetUniformLocation(program->name, "spacing_log2");
    program->size = gl->GetUniformLocation(program->name, "size");
    program->direction = gl->GetUniformLocation(program->name, "direction");
    program->turn_step = gl->GetUniformLocation(program->name, "turn_step");
    program->scale = gl->GetUniformLocation(program->name, "scale");
    return TEXFFT_OK;
}

texfft_status tf_classic_create(tf_classic *classic, tf_device *device, const tf_problem *problem)
{
    for (tf_method method = 0; method < TF_METHODS; method++)
        TF_TRY(create_program(device, method, &classic->program[method]));
    for (int axis = 0; axis < TF_AXES; axis++) {
        classic->stages[axis] = problem->skip[axis] ? 0 : tf_log2_ceil(problem->size[axis]);
        if (classic->stages[axis] > 0)
            TF_TRY(create_lookup(device, classic->stages[axis], &classic->lookup[axis]));
    }
    return TEXFFT_OK;
}

void tf_classic_destroy(tf_classic *classic, tf_device *device)
{
    for (tf_method method = 0; method < TF_METHODS; method++)
        tf_program_release(device, classic->program[method].name);
    device->gl.DeleteTextures(TF_AXES, classic->lookup);
}

void tf_classic_draw(const tf_gl *gl, const tf_classic *classic, const tf_fragment_pass *pass,
                     GLuint source)
{
    const tf_stage *stage = &pass->stage;
    const tf_method method = tf_classic_method(classic, pass);
    const tf_stage_program *program = &classic->program[method];
    const bool along_x = pass->axis == TF_LAST_AXIS;
    const int width = pass->target.size[TF_LAST];
    const int height = pass->target.count / width;
    const float direction = stage->inverse ? -1 : 1;

    gl->Viewport(0, 0, width, height);
    gl->UseProgram(program->name);
    gl->Uniform1i(program->stage, stage->index);
    gl->Uniform1i(program->stages, classic->stages[pass->axis]);
    gl->Uniform2i(program->along, along_x, !along_x);
    gl->Uniform1i(program->spacing_log2, stage->spacing_log2);
    gl->Uniform1f(program->scale, stage->scale);
    tf_bind_texture(gl, TF_UNIT_SOURCE, GL_TEXTURE_2D, source);

    if (method == TF_LOOKUP) {
        /* One triangle covers everything, and each fragment looks its butterfly up. */
        tf_bind_texture(gl, TF_UNIT_FIRST_TABLE, GL_TEXTURE_2D, classic->lookup[pass->axis]);
        gl->Uniform1f(program->direction, direction);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    } else {
        /* One quad for each half of each block: many thin ones early, and few wide ones late. */
        const int quads = (along_x ? width : height) >> (stage->spacing_log2 + stage->index);
        gl->Uniform2i(program->size, width, height);
        gl->Uniform1f(program->turn_step, direction * (float)ldexp(-0.5, -stage->index));
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, quads);
    }
}
