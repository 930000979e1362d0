/* Wrapping an operation for either engine, and running it. */
#include "imaging/pass.h"

#include "gl/program.h"
#include "gl/storage.h"

#include "common.glsl.h"
#include "pass.comp.h"
#include "pass.frag.h"
#include "pass.vert.h"
#include "reduce.glsl.h"

#include <stdlib.h>

enum { GROUP_WIDTH = 32, GROUP_HEIGHT = 8 }; /* As in pass.comp. */
enum { REDUCTION_BLOCK = 16 };

static bool reads_layers(const imaging_uniform *uniform)
{
    for (; uniform->type != IMAGING_END; uniform++)
        if (uniform->type == IMAGING_SAMPLER && uniform->integers[0])
            return true;
    return false;
}

static texfft_status build(const imaging *gpu, imaging_program *program,
                           const imaging_uniform *uniforms)
{
    const bool compute = gpu->dispatches;
    tf_text main = {0};
    if (program->merge != TEXFFT_FORMAT_DEFAULT)
        tf_text_printf(&main, "#define MERGE %s\n", tf_format_find(program->merge)->qualifier);
    for (const imaging_uniform *option = uniforms; option->type != IMAGING_END; option++)
        if (option->type == IMAGING_OPTION)
            tf_text_printf(&main, "#define %s %d\n", option->name, option->integers[0]);
    tf_text_printf(&main, "#define LAYERS %d\n", reads_layers(uniforms));
    tf_text_add(&main, embedded_common_glsl);
    tf_text_add(&main, program->operation);
    tf_text_add(&main, compute ? embedded_pass_comp : embedded_pass_frag);
    const tf_sources sources =
        compute ? (tf_sources){.compute = main.data}
                : (tf_sources){.vertex = embedded_pass_vert, .fragment = main.data};
    texfft_status status;
    if (main.failed)
        status = TF_OUT_OF_MEMORY();
    else
        status = tf_program_acquire(gpu->device, sources, &program->name);
    tf_text_free(&main);
    return status;
}

static GLuint find_program(imaging *gpu, const char *operation, texfft_format merge,
                           const imaging_uniform *uniforms)
{
    unsigned options = reads_layers(uniforms);
    for (const imaging_uniform *option = uniforms; option->type != IMAGING_END; option++)
        if (option->type == IMAGING_OPTION)
            options = 2 * options + (unsigned)option->integers[0];
    /* When the table is full, its last place is used again. */
    imaging_program *program = gpu->programs;
    for (; program->name; program++) {
        if (program->operation == operation && program->merge == merge &&
            program->options == options)
            return program->name;
        if (program == &gpu->programs[IMAGING_PROGRAMS - 1])
            break;
    }
    tf_program_release(gpu->device, program->name);
    *program = (imaging_program){operation, merge, options, 0};
    imaging_note(gpu, build(gpu, program, uniforms));
    return program->name;
}

static void set_uniforms(const imaging *gpu, GLuint program, const imaging_uniform *uniform)
{
    const tf_gl *gl = &gpu->device->gl;
    for (GLuint unit = 0; uniform->type != IMAGING_END; uniform++) {
        const GLint location = gl->GetUniformLocation(program, uniform->name);
        switch (uniform->type) {
        case IMAGING_OPTION:
            break;
        case IMAGING_SAMPLER:
            gl->ActiveTexture(GL_TEXTURE0 + unit);
            gl->BindTexture(uniform->integers[0] ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
                            uniform->texture);
            gl->BindSampler(unit, gpu->device->nearest_sampler);
            gl->Uniform1i(location, (GLint)unit++);
            break;
        case IMAGING_INT:
            gl->Uniform1iv(location, 1, uniform->integers);
            break;
        case IMAGING_IVEC2:
            gl->Uniform2iv(location, 1, uniform->integers);
            break;
        case IMAGING_IVEC3:
            gl->Uniform3iv(location, 1, uniform->integers);
            break;
        case IMAGING_VEC3:
            gl->Uniform3fv(location, 1, uniform->reals);
            break;
        case IMAGING_FLOAT:
            gl->Uniform1fv(location, 1, uniform->reals);
            break;
        case IMAGING_VEC2:
            gl->Uniform2fv(location, 1, uniform->reals);
            break;
        default:
            gl->Uniform4fv(location, uniform->integers[0], uniform->vectors);
        }
    }
    gl->ActiveTexture(GL_TEXTURE0);
}

static void dispatch(const tf_gl *gl, GLuint program, imaging_plane target, int layer, int channel)
{
    gl->Uniform1i(gl->GetUniformLocation(program, "target_channel"), channel);
    gl->BindImageTexture(0, target.name, 0, GL_FALSE, layer,
                         channel == IMAGING_ALL_CHANNELS ? GL_WRITE_ONLY : GL_READ_WRITE,
                         tf_format_find(target.format)->internal);
    gl->DispatchCompute((GLuint)(target.size.width + GROUP_WIDTH - 1) / GROUP_WIDTH,
                        (GLuint)(target.size.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT, 1);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                      GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

static void draw(const imaging *gpu, imaging_plane target, int layer, int channel)
{
    const tf_gl *gl = &gpu->device->gl;
    const bool all = channel == IMAGING_ALL_CHANNELS;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, gpu->framebuffer);
    if (target.layers)
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target.name, 0,
                                    layer);
    else
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                 target.name, 0);
    gl->Viewport(0, 0, target.size.width, target.size.height);
    gl->ColorMask(all || channel == 0, all || channel == 1, all || channel == 2,
                  all || channel == 3);
    gl->BindVertexArray(gpu->device->empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    /* An attachment would keep a deleted texture's memory alive. */
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
}

void imaging_merge(imaging *gpu, const char *operation, imaging_plane target, int channel,
                   const imaging_uniform *uniforms)
{
    const tf_gl *gl = &gpu->device->gl;
    if (!imaging_ok(gpu))
        return;
    if (tf_format_find(target.format)->channels == 1)
        channel = IMAGING_ALL_CHANNELS;
    const bool compute = gpu->dispatches;
    const GLuint program = find_program(
        gpu, operation,
        compute && channel != IMAGING_ALL_CHANNELS ? target.format : TEXFFT_FORMAT_DEFAULT,
        uniforms);
    if (!program)
        return;
    gl->UseProgram(program);
    gl->Uniform2i(gl->GetUniformLocation(program, "target_size"), target.size.width,
                  target.size.height);
    set_uniforms(gpu, program, uniforms);
    for (int layer = 0; layer == 0 || layer < target.layers; layer++) {
        gl->Uniform1i(gl->GetUniformLocation(program, "target_layer"), layer);
        if (compute)
            dispatch(gl, program, target, layer, channel);
        else
            draw(gpu, target, layer, channel);
    }
}

imaging_plane imaging_map(imaging *gpu, const char *operation, texfft_format format,
                          imaging_size size, const imaging_uniform *uniforms)
{
    const imaging_plane target = imaging_take(gpu, format, size);
    imaging_merge(gpu, operation, target, IMAGING_ALL_CHANNELS, uniforms);
    return target;
}

/* ---- Reductions. Summing in a tree also keeps the rounding error small. ---------------------- */

static imaging_plane reduce(imaging *gpu, imaging_plane plane, imaging_size block, bool largest)
{
    const imaging_size size = {(plane.size.width + block.width - 1) / block.width,
                               (plane.size.height + block.height - 1) / block.height};
    const imaging_plane reduced =
        imaging_map(gpu, embedded_reduce_glsl, TEXFFT_RGBA32F, size,
                    UNIFORMS(U_PLANE("plane", plane), U_SIZE("size", plane.size),
                             U_SIZE("block", block), U_INT("largest", largest)));
    if (size.height == 1 && (size.width == 1 || block.width == 1))
        return reduced;
    const imaging_plane result = reduce(gpu, reduced, block, largest);
    imaging_give(gpu, reduced);
    return result;
}

imaging_plane imaging_sum(imaging *gpu, imaging_plane plane)
{
    return reduce(gpu, plane, (imaging_size){REDUCTION_BLOCK, REDUCTION_BLOCK}, false);
}

imaging_plane imaging_largest(imaging *gpu, imaging_plane plane)
{
    return reduce(gpu, plane, (imaging_size){REDUCTION_BLOCK, REDUCTION_BLOCK}, true);
}

imaging_plane imaging_sum_columns(imaging *gpu, imaging_plane plane)
{
    return reduce(gpu, plane, (imaging_size){1, REDUCTION_BLOCK * REDUCTION_BLOCK}, false);
}

void imaging_read_texel(imaging *gpu, imaging_plane texel, double value[4])
{
    float *channels = imaging_read(gpu, texel);
    for (int i = 0; i < 4; i++)
        value[i] = channels ? channels[i] : 0;
    free(channels);
    imaging_give(gpu, texel);
}
