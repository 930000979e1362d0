/* Runs the panes' shaders. */
#include "gpu/paint.h"

#include "base/text.h"
#include "gl/hash.h"
#include "gl/program.h"
#include "gl/state.h"

#include "lookup.glsl.h"
#include "pane.glsl.h"
#include "pane.vert.h"
#include "picture.glsl.h"
#include "spectrum.glsl.h"
#include "stage.glsl.h"

static const char *const shaders[PAINT_KINDS] = {
    [PAINT_PICTURE] = embedded_picture_glsl,
    [PAINT_SPECTRUM] = embedded_spectrum_glsl,
    [PAINT_STAGE] = embedded_stage_glsl,
    [PAINT_LOOKUP] = embedded_lookup_glsl,
};

void painter_create(view_painter *painter, texfft_context *context)
{
    *painter = (view_painter){.device = tf_context_device(context)};
    const tf_gl *gl = &painter->device->gl;
    gl->GenFramebuffers(1, &painter->framebuffer);
    for (int i = 0; i < PANE_COUNT; i++)
        gl->GenTextures(1, &painter->pane[i].texture);
}

void painter_destroy(view_painter *painter)
{
    if (!painter->device)
        return;
    const tf_gl *gl = &painter->device->gl;
    for (int i = 0; i < PAINT_KINDS; i++)
        tf_program_release(painter->device, painter->programs[i]);
    for (int i = 0; i < PANE_COUNT; i++)
        gl->DeleteTextures(1, &painter->pane[i].texture);
    gl->DeleteFramebuffers(1, &painter->framebuffer);
    *painter = (view_painter){0};
}

paint_levels paint_levels_of(const imaging_units *units, double black, double white)
{
    paint_levels levels;
    for (int i = 0; i < 4; i++) {
        levels.gain[i] = (GLfloat)(units->scale / (white - black));
        levels.bias[i] = (GLfloat)((units->offset[i] - black) / (white - black));
    }
    return levels;
}

void paint_place(paint_request *request, view_rect pane, view_rect content)
{
    request->size[0] = (GLint)pane.width;
    request->size[1] = (GLint)pane.height;
    request->place[0] = (GLfloat)(content.x - pane.x);
    request->place[1] = (GLfloat)(content.y - pane.y);
    request->place[2] = (GLfloat)content.width;
    request->place[3] = (GLfloat)content.height;
}

static texfft_status compile(view_painter *painter, paint_kind kind)
{
    if (painter->programs[kind])
        return TEXFFT_OK;
    tf_text source = {0};
    tf_text_add(&source, embedded_pane_glsl);
    tf_text_add(&source, shaders[kind]);
    const tf_sources sources = {.vertex = embedded_pane_vert, .fragment = source.data};
    if (source.failed) {
        tf_text_free(&source);
        return TF_OUT_OF_MEMORY();
    }
    const texfft_status status =
        tf_program_acquire(painter->device, sources, &painter->programs[kind]);
    tf_text_free(&source);
    return status;
}

static void target(view_painter *painter, view_pane pane, const GLint size[2])
{
    const tf_gl *gl = &painter->device->gl;
    GLint *held = painter->pane[pane].size;
    if (held[0] != size[0] || held[1] != size[1]) {
        gl->BindTexture(GL_TEXTURE_2D, painter->pane[pane].texture);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       NULL);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        held[0] = size[0];
        held[1] = size[1];
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, painter->framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             painter->pane[pane].texture, 0);
    gl->Viewport(0, 0, size[0], size[1]);
}

static void draw(const view_painter *painter, const paint_request *request)
{
    const tf_gl *gl = &painter->device->gl;
    const GLuint program = painter->programs[request->kind];
    static const char *const samplers[] = {"first", "second", "third"};
    const GLuint textures[] = {request->first, request->second,
                               request->third ? request->third : request->first};
    gl->UseProgram(program);
    for (GLuint unit = 0; unit < 3; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, textures[unit]);
        gl->BindSampler(unit, painter->device->nearest_sampler);
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), (GLint)unit);
    }
    gl->Uniform4fv(gl->GetUniformLocation(program, "place"), 1, request->place);
    gl->Uniform4fv(gl->GetUniformLocation(program, "value"), 1, request->value);
    gl->Uniform4fv(gl->GetUniformLocation(program, "levels"), 4, (const GLfloat *)request->levels);
    gl->Uniform2iv(gl->GetUniformLocation(program, "channels"), 1, request->channels);
    gl->Uniform1i(gl->GetUniformLocation(program, "mode"), request->mode);
    gl->Uniform1i(gl->GetUniformLocation(program, "palette"), request->palette);
    gl->BindVertexArray(painter->device->empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

texfft_status painter_paint(view_painter *painter, view_pane pane, const paint_request *request,
                            bool *changed)
{
    const uint64_t hash = tf_hash(TF_HASH_START, request, sizeof *request);
    if (hash == painter->pane[pane].painted)
        return TEXFFT_OK;
    painter->pane[pane].painted = hash;
    *changed = true;
    TF_TRY(compile(painter, request->kind));

    tf_state saved;
    tf_state_enter(painter->device, TF_STATE_DRAW | TF_STATE_TEXTURES | TF_STATE_TRANSFER, &saved);
    target(painter, pane, request->size);
    draw(painter, request);
    tf_state_leave(&saved);
    return TEXFFT_OK;
}

void painter_present(const view_painter *painter, view_pane pane)
{
    const tf_gl *gl = &painter->device->gl;
    const GLint *size = painter->pane[pane].size;
    tf_state saved;
    tf_state_enter(painter->device, TF_STATE_DRAW, &saved);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, painter->framebuffer);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             painter->pane[pane].texture, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl->BlitFramebuffer(0, 0, size[0], size[1], 0, size[1], size[0], 0, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    tf_state_leave(&saved);
}

void painter_read(const view_painter *painter, GLuint texture, int x, int y, float texel[4])
{
    const tf_gl *gl = &painter->device->gl;
    tf_state saved;
    tf_state_enter(painter->device, TF_STATE_DRAW | TF_STATE_TRANSFER, &saved);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, painter->framebuffer);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    gl->ReadPixels(x, y, 1, 1, GL_RGBA, GL_FLOAT, texel);
    /* Attached, the texture would outlive its deletion. */
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    tf_state_leave(&saved);
}
