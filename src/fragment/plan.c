/* Makes the textures, framebuffers and programs of a schedule, so that running it makes nothing. */
#include "fragment/plan.h"

#include "gl/program.h"
#include "gl/storage.h"

#include <stdlib.h>
#include <string.h>

/* A pass brings at most its tables and one sheet. */
enum { TEXTURES_PER_PASS = TF_PASS_TABLES + 1 };

typedef struct array_desc {
    int channels, width, height, layers;
} array_desc;

tf_fragment_limits tf_fragment_limits_of(const tf_device *device)
{
    GLint viewport[2] = {0};
    device->gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    const size_t drawable = tf_min((size_t)viewport[0], (size_t)viewport[1]);
    return (tf_fragment_limits){(int)tf_min(device->info.limits.texture_side, drawable),
                                (int)device->array_layers};
}

static void count_bytes(tf_fragment_plan *plan, array_desc desc)
{
    plan->bytes += (size_t)desc.width * (size_t)desc.height * (size_t)desc.layers *
                   (size_t)desc.channels * sizeof(float);
}

/* `texels` may be null. */
static texfft_status create_array(tf_fragment_plan *plan, array_desc desc, const float *texels,
                                  GLuint *texture)
{
    const tf_gl *gl = &plan->device->gl;
    static const texfft_format formats[] = {
        [1] = TEXFFT_R32F, [2] = TEXFFT_RG32F, [4] = TEXFFT_RGBA32F};
    const tf_format *format = tf_format_find(formats[desc.channels]);
    gl->GenTextures(1, texture);
    plan->textures[plan->texture_count++] = *texture;
    count_bytes(plan, desc);

    tf_bind_texture(gl, TF_UNIT_SOURCE, GL_TEXTURE_2D_ARRAY, *texture);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format->internal, desc.width, desc.height,
                   desc.layers, 0, tf_format_layout(format), GL_FLOAT, texels);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, 0);
    return tf_device_check(plan->device, "allocating the fragment engine's textures");
}

static texfft_status create_working_texture(tf_fragment_plan *plan, int which)
{
    const tf_schedule *schedule = &plan->schedule;
    const array_desc desc = {schedule->channels, 1 << schedule->pages.width_log2,
                             schedule->pages.height, schedule->layers[which]};
    if (!schedule->classic)
        return desc.layers > 0 ? create_array(plan, desc, NULL, &plan->work[which]) : TEXFFT_OK;

    TF_TRY(tf_texture_create(plan->device, TEXFFT_RGBA32F, (size_t)desc.width, (size_t)desc.height,
                             NULL, &plan->work[which]));
    plan->textures[plan->texture_count++] = plan->work[which];
    count_bytes(plan, desc);
    return TEXFFT_OK;
}

/* Finds the table among those of the passes before `index`, or else makes it. */
static texfft_status get_table(tf_fragment_plan *plan, const tf_problem *problem, int index,
                               int slot)
{
    const tf_fragment_table *table = &plan->schedule.passes[index].tables[slot];
    GLuint *texture = &plan->objects[index].tables[slot];
    if (table->kind == TF_TABLE_NONE)
        return TEXFFT_OK;
    for (int earlier = 0; earlier < index; earlier++)
        if (memcmp(table, &plan->schedule.passes[earlier].tables[slot], sizeof *table) == 0)
            *texture = plan->objects[earlier].tables[slot];
    if (*texture)
        return TEXFFT_OK;

    float *texels = tf_table_compute(table, problem);
    if (!texels)
        return TF_OUT_OF_MEMORY();
    const array_desc desc = {tf_table_channels(table), 1 << table->pages.width_log2,
                             table->pages.height, table->layers};
    const texfft_status status = create_array(plan, desc, texels, texture);
    free(texels);
    return status;
}

static array_desc sheet_desc(const tf_operand *operand)
{
    const tf_sheet *sheet = &operand->sheet;
    return (array_desc){operand->array.real ? 1 : 2, sheet->cell_width * sheet->columns,
                        sheet->height, sheet->layers};
}

/* A sheet is in use for one pass only, so operands of one shape share theirs. */
static texfft_status get_sheet(tf_fragment_plan *plan, int index)
{
    const array_desc desc = sheet_desc(&plan->schedule.passes[index].operand);
    for (int earlier = 0; earlier < index; earlier++) {
        const array_desc other = sheet_desc(&plan->schedule.passes[earlier].operand);
        if (memcmp(&desc, &other, sizeof desc) == 0) {
            plan->objects[index].sheet = plan->objects[earlier].sheet;
            return TEXFFT_OK;
        }
    }
    return create_array(plan, desc, NULL, &plan->objects[index].sheet);
}

/* Appends a draw into `count` layers of a texture, `step` apart. A step of 0 means a 2D texture. */
static texfft_status add_draw(const tf_device *device, tf_pass_objects *objects, tf_draw draw,
                              GLuint texture, int layer, int step, int count)
{
    const tf_gl *gl = &device->gl;
    GLenum attachments[TF_MOST_OUTPUTS];
    gl->GenFramebuffers(1, &draw.framebuffer);
    objects->draws[objects->draw_count++] = draw;
    gl->BindFramebuffer(GL_FRAMEBUFFER, draw.framebuffer);
    for (int output = 0; output < count; output++) {
        attachments[output] = GL_COLOR_ATTACHMENT0 + (GLenum)output;
        if (step == 0)
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachments[output], GL_TEXTURE_2D, texture,
                                     0);
        else
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, attachments[output], texture, 0,
                                        layer + output * step);
    }
    gl->DrawBuffers(count, attachments);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return TEXFFT_OK;
    TF_TRY(tf_device_check(device, "making the fragment engine's framebuffers"));
    return TF_FAIL(TEXFFT_ERROR_DRIVER, "the driver cannot draw to %d float textures at once",
                   count);
}

static texfft_status reserve_draws(tf_pass_objects *objects, int count)
{
    objects->draws = calloc((size_t)count, sizeof *objects->draws);
    return objects->draws ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

static texfft_status add_sheet_draws(tf_fragment_plan *plan, int index)
{
    tf_pass_objects *objects = &plan->objects[index];
    const array_desc desc = sheet_desc(&plan->schedule.passes[index].operand);
    TF_TRY(reserve_draws(objects, desc.layers));
    for (int layer = 0; layer < desc.layers; layer++) {
        const tf_draw draw = {.page = layer, .width = desc.width, .height = desc.height};
        TF_TRY(add_draw(plan->device, objects, draw, objects->sheet, layer, 1, 1));
    }
    return TEXFFT_OK;
}

/* Page p of plane d is layer d * pages + p. A pass that is no butterfly has one plane. */
static texfft_status add_working_draws(tf_fragment_plan *plan, int index)
{
    const tf_schedule *schedule = &plan->schedule;
    const tf_fragment_pass *pass = &schedule->passes[index];
    const tf_butterfly butterfly =
        pass->kind == TF_PASS_BUTTERFLY
            ? pass->butterfly
            : (tf_butterfly){.radix = 1, .outputs = 1, .parts = 1, .digit_step = 1};
    const int pages = tf_pass_pages(schedule, pass);
    const int width = 1 << schedule->pages.width_log2;
    const int rows = (pass->count + width - 1) / width;
    const int layer_step = schedule->classic ? 0 : butterfly.digit_step * pages;

    TF_TRY(reserve_draws(&plan->objects[index], pages * butterfly.parts));
    for (int page = 0; page < pages; page++) {
        for (int part = 0; part < butterfly.parts; part++) {
            const int digit = part * butterfly.part_step;
            const int height =
                tf_least(schedule->pages.height, rows - page * schedule->pages.height);
            const tf_draw draw = {0, page, digit, tf_least(width, pass->count), height};
            TF_TRY(add_draw(plan->device, &plan->objects[index], draw, plan->work[index % 2],
                            digit * pages + page, layer_step,
                            tf_least(butterfly.outputs, butterfly.radix - digit)));
        }
    }
    return TEXFFT_OK;
}

static texfft_status prepare_pass(tf_fragment_plan *plan, const tf_problem *problem, int index)
{
    const tf_fragment_pass *pass = &plan->schedule.passes[index];
    tf_pass_objects *objects = &plan->objects[index];
    if (pass->kind != TF_PASS_STAGE) {
        TF_TRY(tf_source_acquire(plan->device, tf_pass_source(&plan->schedule, pass),
                                 &objects->program));
        tf_uniforms_find(&plan->device->gl, &objects->uniforms, objects->program);
    }
    for (int slot = 0; slot < TF_PASS_TABLES; slot++)
        TF_TRY(get_table(plan, problem, index, slot));
    if (pass->operand.staged)
        TF_TRY(get_sheet(plan, index));

    if (pass->kind != TF_PASS_STORE)
        return add_working_draws(plan, index);
    return pass->operand.staged ? add_sheet_draws(plan, index) : TEXFFT_OK;
}

static texfft_status build(tf_fragment_plan *plan, const tf_problem *problem,
                           const tf_fragment_choice *choice)
{
    const tf_fragment_limits limits = tf_fragment_limits_of(plan->device);
    TF_TRY(choice ? tf_schedule_fast(&plan->schedule, problem, limits, *choice)
                  : tf_schedule_classic(&plan->schedule, problem, limits));
    const size_t passes = (size_t)plan->schedule.count;
    plan->objects = calloc(passes, sizeof *plan->objects);
    plan->textures = calloc(2 + TEXTURES_PER_PASS * passes, sizeof *plan->textures);
    if (!plan->objects || !plan->textures)
        return TF_OUT_OF_MEMORY();

    TF_TRY(create_working_texture(plan, 0));
    TF_TRY(create_working_texture(plan, 1));
    if (plan->schedule.classic)
        TF_TRY(tf_classic_create(&plan->classic, plan->device, problem));
    for (int axis = 0; axis < TF_AXES; axis++) {
        const int stages = plan->classic.stages[axis];
        count_bytes(plan, (array_desc){4, 1 << stages, stages, 1});
    }
    for (int index = 0; index < plan->schedule.count; index++)
        TF_TRY(prepare_pass(plan, problem, index));
    plan->device->gl.GenFramebuffers(1, &plan->output_framebuffer);
    return tf_device_check(plan->device, "planning for the fragment engine");
}

texfft_status tf_fragment_plan_create(tf_fragment_plan **plan, tf_device *device,
                                      const tf_problem *problem, const tf_fragment_choice *choice)
{
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return TF_OUT_OF_MEMORY();
    (*plan)->device = device;
    const texfft_status status = build(*plan, problem, choice);
    if (status != TEXFFT_OK) {
        tf_fragment_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

void tf_fragment_plan_destroy(tf_fragment_plan *plan)
{
    if (!plan)
        return;
    const tf_gl *gl = &plan->device->gl;
    for (int index = 0; plan->objects && index < plan->schedule.count; index++) {
        tf_pass_objects *objects = &plan->objects[index];
        for (int draw = 0; draw < objects->draw_count; draw++)
            gl->DeleteFramebuffers(1, &objects->draws[draw].framebuffer);
        free(objects->draws);
        tf_program_release(plan->device, objects->program);
    }
    gl->DeleteFramebuffers(1, &plan->output_framebuffer);
    gl->DeleteTextures(plan->texture_count, plan->textures);
    tf_classic_destroy(&plan->classic, plan->device);
    tf_schedule_free(&plan->schedule);
    free(plan->textures);
    free(plan->objects);
    free(plan);
}
