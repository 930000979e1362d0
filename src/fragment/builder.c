/* Grows a list of passes, and makes those that read and write the caller's arrays. */
#include "fragment/builder.h"

#include <stdlib.h>

void tf_builder_refuse(tf_builder *builder)
{
    if (builder->status == TEXFFT_OK)
        builder->status =
            TF_UNSUPPORTED("size and batch are too large for the fragment engine, which "
                           "holds at most 2^30 values in %d textures of %d texels a side",
                           builder->limits.layers, builder->limits.side);
}

static void settle(tf_builder *builder, tf_fragment_shape *shape)
{
    if (!tf_shape_settle(shape))
        tf_builder_refuse(builder);
}

/* Complex transforms commute. A finished axis becomes the slowest, so taking the last one first
 * leaves the result in C order, and the store reads it in sequence. */
static tf_operations ordered_operations(const tf_problem *problem)
{
    tf_operations list = tf_lower(problem);
    for (tf_operation *next = list.at + 1; next < list.at + list.count; next++) {
        for (tf_operation *at = next; at > list.at && at->kind == TF_COMPLEX &&
                                      at[-1].kind == TF_COMPLEX && at[-1].axis < at->axis;
             at--) {
            const tf_operation earlier = at[-1];
            at[-1] = *at;
            *at = earlier;
        }
    }
    return list;
}

void tf_builder_start(tf_builder *builder, tf_schedule *schedule, const tf_problem *problem,
                      tf_fragment_limits limits)
{
    *schedule = (tf_schedule){.channels = problem->batch > 1 ? 4 : 2};
    *builder = (tf_builder){
        .schedule = schedule,
        .problem = problem,
        .operations = ordered_operations(problem),
        .limits = limits,
        .shape.order = {0, 1, 2, 3},
        .packing = {.axis[TF_LAST] = 1, .factor = 1, .arrays = 1},
    };
    size_t longest = problem->batch;
    for (int axis = 0; axis < TF_AXES; axis++)
        longest = tf_max(longest, problem->size[axis]);
    if (longest > TF_MOST_VALUES) {
        tf_builder_refuse(builder);
        return;
    }

    builder->packing.real_length = (int)problem->size[TF_LAST_AXIS];
    builder->shape.size[TF_BATCH] = (int)tf_ceil_div(problem->batch, 2);
    for (int axis = 0; axis < TF_AXES; axis++)
        builder->shape.size[axis + 1] = (int)problem->input.extent[axis];
    settle(builder, &builder->shape);
}

tf_fragment_pass *tf_builder_last(tf_builder *builder)
{
    tf_schedule *schedule = builder->schedule;
    return builder->status == TEXFFT_OK ? &schedule->passes[schedule->count - 1] : &builder->spare;
}

static tf_fragment_pass *append(tf_builder *builder)
{
    tf_schedule *schedule = builder->schedule;
    if (builder->status == TEXFFT_OK && schedule->count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 16;
        tf_fragment_pass *passes =
            realloc(schedule->passes, (size_t)builder->capacity * sizeof *passes);
        if (passes)
            schedule->passes = passes;
        else
            builder->status = TF_OUT_OF_MEMORY();
    }
    schedule->count += builder->status == TEXFFT_OK;
    return tf_builder_last(builder);
}

tf_fragment_pass *tf_builder_add(tf_builder *builder, tf_pass_kind kind, tf_fragment_shape target)
{
    settle(builder, &target);
    tf_fragment_pass *pass = append(builder);
    *pass = (tf_fragment_pass){
        .kind = kind,
        .input = kind,
        .source = builder->shape,
        .target = target,
        .grid = target,
        .planes = 1,
        .count = target.count,
        .plane_length = TF_MOST_VALUES,
        .gain = {1, 1},
        .packing = builder->packing,
    };
    builder->shape = target;
    return pass;
}

static tf_operand operand_of(tf_builder *builder, const tf_array *array)
{
    tf_operand operand = {
        .array = *array,
        .staged = !tf_is_texture(array),
        .size[TF_BATCH] = (int)array->batch,
        .origin = {(int)array->origin[0], (int)array->origin[1], array->layer},
    };
    for (int axis = 0; axis < TF_AXES; axis++) {
        operand.size[axis + 1] = (int)array->extent[axis];
        operand.centre[axis] = array->centred[axis] ? (int)array->extent[axis] / 2 : 0;
    }
    if (operand.staged && !tf_sheet_plan(&operand.sheet, array, builder->limits))
        tf_builder_refuse(builder);
    return operand;
}

tf_fragment_pass *tf_builder_load(tf_builder *builder, tf_fragment_shape target)
{
    const tf_array *input = &builder->problem->input;
    tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_LOAD, target);
    pass->operand = operand_of(builder, input);
    if (input->window != TEXFFT_WINDOW_NONE)
        pass->tables[TF_FIRST_TABLE] = tf_window_table(input, builder->limits);
    return pass;
}

tf_fragment_pass *tf_builder_multiply(tf_builder *builder)
{
    tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_MULTIPLY, builder->shape);
    pass->operand = operand_of(builder, &builder->problem->kernel);
    pass->kernel_gain[0] = 1;
    pass->kernel_gain[1] = builder->problem->correlate ? -1 : 1;
    return pass;
}

tf_fragment_pass *tf_builder_store(tf_builder *builder)
{
    const tf_operand operand = operand_of(builder, &builder->problem->output);
    tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_STORE,
                                            operand.staged ? operand.sheet.shape : builder->shape);
    pass->operand = operand;
    pass->epilogue = builder->problem->epilogue;
    pass->gain[0] = pass->gain[1] = (float)builder->problem->scale;
    return pass;
}

void tf_schedule_free(tf_schedule *schedule)
{
    free(schedule->passes);
    *schedule = (tf_schedule){0};
}
