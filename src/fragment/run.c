/* Queues a plan's passes. Each reads what the one before it drew: the ping-pong. */
#include "fragment/plan.h"

#include "gl/pixels.h"
#include "gl/texture.h"

/* Pixel transfers take an offset into the bound buffer in place of a pointer. */
static void *buffer_offset(const tf_operand *operand, tf_rectangle rectangle)
{
    const uintptr_t bytes = rectangle.offset * tf_value_bytes(operand->array.real, false);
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
                          part.height, 1, operand->array.real ? GL_RED : GL_RG, GL_FLOAT,
                          buffer_offset(operand, part));
        first += part.width * part.height;
    }
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

/* The store's draws have a framebuffer for each layer of the sheet. */
static void copy_sheet_to_buffer(const tf_device *device, const tf_operand *operand,
                                 const tf_draw *layers, GLuint buffer)
{
    const bool real = operand->array.real;
    for (int first = 0; first < operand->sheet.shape.count;) {
        const tf_rectangle part = tf_sheet_rectangle(&operand->sheet, first);
        device->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, layers[part.layer].framebuffer);
        tf_pixels_to_buffer(device, (tf_pixel_rectangle){part.x, part.y, part.width, part.height},
                            real ? 1 : 2, buffer, part.offset * tf_value_bytes(real, false),
                            part.pitch);
        first += part.width * part.height;
    }
}

/* One pass on its way into the caller's texture. */
typedef struct last_pass {
    const tf_fragment_plan *plan;
    int index;
    GLuint source;
} last_pass;

static void draw_stage(const void *user, int slice)
{
    const last_pass *last = user;
    (void)slice;
    tf_classic_draw(&last->plan->device->gl, &last->plan->classic,
                    &last->plan->schedule.passes[last->index], last->source);
}

static void draw_store(const void *user, int slice)
{
    const last_pass *last = user;
    const tf_gl *gl = &last->plan->device->gl;
    gl->Uniform1i(last->plan->objects[last->index].uniforms.page, slice);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

static void run_stage(const tf_fragment_plan *plan, int index, tf_operands operands)
{
    const last_pass stage = {plan, index,
                             index == 0 ? operands.input : plan->work[(index - 1) % 2]};
    if (index + 1 == plan->schedule.count && operands.output != 0) {
        tf_texture_draw(plan->device, &plan->schedule.passes[index].operand.array, operands.output,
                        plan->output_framebuffer, draw_stage, &stage);
        return;
    }
    plan->device->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER,
                                     plan->objects[index].draws[0].framebuffer);
    draw_stage(&stage, 0);
}

static void bind_operand(const tf_fragment_plan *plan, int index, GLuint name)
{
    const tf_device *device = plan->device;
    const tf_operand *operand = &plan->schedule.passes[index].operand;
    if (operand->staged)
        copy_buffer_to_sheet(&device->gl, operand, name, plan->objects[index].sheet);
    else
        device->gl.Uniform1i(plan->objects[index].uniforms.lod,
                             tf_texture_bind(device, TF_UNIT_OPERAND, &operand->array, name));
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
    for (tf_unit slot = 0; slot < (tf_unit)TF_PASS_TABLES; slot++)
        if (objects->tables[slot])
            tf_bind_texture(gl, TF_UNIT_FIRST_TABLE + slot, GL_TEXTURE_2D_ARRAY,
                            objects->tables[slot]);
    if (tf_reads_operand(pass))
        bind_operand(plan, index, pass->input == TF_PASS_LOAD ? operands.input : operands.kernel);
    for (int i = 0; i < pass->epilogue.operands; i++)
        tf_texture_bind(plan->device, TF_UNIT_EPILOGUE + (GLuint)i, &pass->operand.array,
                        operands.epilogue.textures[i]);
    if (pass->epilogue.source)
        gl->Uniform4fv(objects->uniforms.constants, 1, operands.epilogue.constants);

    for (int at = 0; at < objects->draw_count; at++) {
        const tf_draw *draw = &objects->draws[at];
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw->framebuffer);
        gl->Viewport(0, 0, draw->width, draw->height);
        gl->Uniform1i(objects->uniforms.page, draw->page);
        gl->Uniform1i(objects->uniforms.first_digit, draw->first_digit);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    }

    if (pass->kind == TF_PASS_STORE && pass->operand.staged)
        copy_sheet_to_buffer(plan->device, &pass->operand, objects->draws, operands.output);
    else if (pass->kind == TF_PASS_STORE)
        tf_texture_draw(plan->device, &pass->operand.array, operands.output,
                        plan->output_framebuffer, draw_store, &(last_pass){plan, index, 0});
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
