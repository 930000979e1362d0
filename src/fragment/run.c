/* Queues a plan's passes. Each reads what the one before it drew: the ping-pong. */
#include "fragment/plan.h"

/* Pixel transfers take an offset into the bound buffer in place of a pointer. */
static void *buffer_offset(const tf_operand *operand, tf_rectangle rectangle)
{
    const uintptr_t bytes = rectangle.offset * tf_value_bytes(operand->real, false);
    return (void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* Leaves the sheet bound for the pass to read. */
static void copy_buffer_to_sheet(const tf_gl *gl, const tf_operand *operand, GLuint buffer,
                                 GLuint sheet)
{
    tf_bind_texture(gl, TF_UNIT_OPERAND, GL_TEXTURE_2D_ARRAY, sheet);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    for (int first = 0; first < operand->sheet.shape.count;) {
        const tf_rectangle part = tf_sheet_rectangle(&operand->sheet, first);
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, part.pitch);
        gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, part.x, part.y, part.layer, part.width,
                          part.height, 1, operand->real ? GL_RED : GL_RG, GL_FLOAT,
                          buffer_offset(operand, part));
        first += part.width * part.height;
    }
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

/* The store's draws have a framebuffer for each layer of the sheet. */
static void copy_sheet_to_buffer(const tf_gl *gl, const tf_operand *operand, const tf_draw *layers,
                                 GLuint buffer)
{
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (int first = 0; first < operand->sheet.shape.count;) {
        const tf_rectangle part = tf_sheet_rectangle(&operand->sheet, first);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, layers[part.layer].framebuffer);
        gl->PixelStorei(GL_PACK_ROW_LENGTH, part.pitch);
        gl->ReadPixels(part.x, part.y, part.width, part.height, operand->real ? GL_RED : GL_RG,
                       GL_FLOAT, buffer_offset(operand, part));
        first += part.width * part.height;
    }
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void attach_output(const tf_fragment_plan *plan, GLuint texture)
{
    const tf_gl *gl = &plan->device->gl;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, plan->output_framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

/* The caller may delete its texture. Drivers warn for as long as an empty framebuffer is bound. */
static void detach_output(const tf_gl *gl)
{
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

/* Lets draws reach only the channels of a texel's first `members` arrays. */
static void mask_channels(const tf_gl *gl, const tf_operand *operand, int members)
{
    const int channels = operand->real ? members : 2 * members;
    gl->ColorMask(channels > 0, channels > 1, channels > 2, channels > 3);
}

static void unmask_channels(const tf_gl *gl)
{
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void draw_to_texture(const tf_fragment_plan *plan, const tf_operand *operand, GLuint texture)
{
    const tf_gl *gl = &plan->device->gl;
    const int rows = operand->size[1] * operand->size[2];
    const int full_rows = operand->size[TF_BATCH] / operand->per_texel * rows;
    const int left_over = operand->size[TF_BATCH] % operand->per_texel;
    attach_output(plan, texture);
    if (full_rows > 0) {
        gl->Viewport(operand->origin[0], operand->origin[1], operand->size[TF_LAST], full_rows);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (left_over > 0) {
        mask_channels(gl, operand, left_over);
        gl->Viewport(operand->origin[0], operand->origin[1] + full_rows, operand->size[TF_LAST],
                     rows);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
        unmask_channels(gl);
    }
    detach_output(gl);
}

static void run_stage(const tf_fragment_plan *plan, int index, tf_operands operands)
{
    const tf_gl *gl = &plan->device->gl;
    const tf_fragment_pass *pass = &plan->schedule.passes[index];
    const GLuint source = index == 0 ? operands.input : plan->work[(index - 1) % 2];
    if (index + 1 < plan->schedule.count || operands.output == 0) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, plan->objects[index].draws[0].framebuffer);
        tf_classic_draw(gl, &plan->classic, pass, source);
        return;
    }
    attach_output(plan, operands.output);
    mask_channels(gl, &pass->operand, pass->operand.size[TF_BATCH]);
    tf_classic_draw(gl, &plan->classic, pass, source);
    unmask_channels(gl);
    detach_output(gl);
}

static void run_pass(const tf_fragment_plan *plan, int index, tf_operands operands)
{
    const tf_gl *gl = &plan->device->gl;
    const tf_fragment_pass *pass = &plan->schedule.passes[index];
    const tf_pass_objects *objects = &plan->objects[index];
    gl->UseProgram(objects->program);
    tf_uniforms_set(gl, &objects->uniforms, &plan->schedule, pass);

    if (index > 0)
        tf_bind_texture(gl, TF_UNIT_SOURCE,
                        plan->schedule.classic ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY,
                        plan->work[(index - 1) % 2]);
    if (objects->twiddles)
        tf_bind_texture(gl, TF_UNIT_TWIDDLES, GL_TEXTURE_2D_ARRAY, objects->twiddles);
    if (objects->chirp)
        tf_bind_texture(gl, TF_UNIT_CHIRP, GL_TEXTURE_2D_ARRAY, objects->chirp);
    if (tf_reads_operand(pass)) {
        const GLuint name = pass->input == TF_PASS_LOAD ? operands.input : operands.kernel;
        if (pass->operand.staged)
            copy_buffer_to_sheet(gl, &pass->operand, name, objects->sheet);
        else
            tf_bind_texture(gl, TF_UNIT_OPERAND, GL_TEXTURE_2D, name);
    }

    for (int at = 0; at < objects->draw_count; at++) {
        const tf_draw *draw = &objects->draws[at];
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw->framebuffer);
        gl->Viewport(0, 0, draw->width, draw->height);
        gl->Uniform1i(objects->uniforms.page, draw->page);
        gl->Uniform1i(objects->uniforms.first_digit, draw->first_digit);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    }

    if (pass->kind == TF_PASS_STORE && pass->operand.staged)
        copy_sheet_to_buffer(gl, &pass->operand, objects->draws, operands.output);
    else if (pass->kind == TF_PASS_STORE)
        draw_to_texture(plan, &pass->operand, operands.output);
}

void tf_fragment_plan_run(const tf_fragment_plan *plan, tf_operands operands, int first, int end)
{
    const tf_gl *gl = &plan->device->gl;
    gl->BindVertexArray(plan->device->empty_vertex_array);
    for (GLuint unit = 0; unit < TF_UNITS; unit++)
        gl->BindSampler(unit, plan->device->nearest_sampler);
    for (int index = first; index < end; index++) {
        if (plan->schedule.passes[index].kind == TF_PASS_STAGE)
            run_stage(plan, index, operands);
        else
            run_pass(plan, index, operands);
    }
}
