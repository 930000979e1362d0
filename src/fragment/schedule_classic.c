/* The radix-2 schedule: all stages along x, then all along y.
 *
 * The data keeps its natural place throughout. The last axis runs along x, and the others and the
 * batch are stacked along y. Real data is complex data whose imaginary part is zero. */
#include "fragment/builder.h"
#include "gl/format.h"

#include <string.h>

static void add_stages(tf_builder *builder, const tf_operation *operation)
{
    const tf_fragment_shape shape = builder->shape;
    const int axis = operation->axis;
    const int spacing = axis == TF_LAST_AXIS ? 1 : shape.stride[axis + 1] / shape.size[TF_LAST];
    for (int index = 0; (1 << index) < shape.size[axis + 1]; index++) {
        tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_STAGE, shape);
        pass->axis = axis;
        pass->stage =
            (tf_stage){index, tf_log2_ceil((size_t)spacing), operation->inverse, .scale = 1};
    }
}

/* Whether a stage can use the caller's array as if it were a working texture. */
static bool can_stand_in(const tf_array *array, const tf_fragment_shape *shape)
{
    bool same = array->storage == TEXFFT_TEXTURE && !array->real && array->level == 0 &&
                array->origin[0] == 0 && array->origin[1] == 0 &&
                array->window == TEXFFT_WINDOW_NONE &&
                (array->batch == 1 || (array->per_texel == 2 && array->batch % 2 == 0));
    for (int axis = 0; axis < TF_AXES; axis++)
        same &= array->extent[axis] == (size_t)shape->size[axis + 1] && !array->centred[axis];
    return same;
}

static void drop_needless_copies(tf_schedule *schedule, const tf_problem *problem)
{
    tf_fragment_pass *passes = schedule->passes;
    const tf_fragment_shape shape = passes[0].target;
    const tf_fragment_pass *store = &passes[schedule->count - 1];
    tf_fragment_pass *last = &passes[schedule->count - 2];
    /* Only the store rounds to small floats. */
    if (last->kind == TF_PASS_STAGE && can_stand_in(&problem->output, &shape) &&
        tf_format_find(problem->output.format)->fraction_bits[0] == 0) {
        last->operand = store->operand;
        last->stage.scale = store->gain[0];
        schedule->count--;
    }
    /* A lone pass cannot work in place. */
    if (schedule->count > 2 && passes[1].kind == TF_PASS_STAGE &&
        can_stand_in(&problem->input, &shape))
        memmove(passes, passes + 1, (size_t)--schedule->count * sizeof *passes);
}

/* Even a skipped axis takes a power of two, so that shifts and masks find a texel's indices. */
static size_t padded_size(const tf_problem *problem, int axis)
{
    return (size_t)1 << tf_log2_ceil(tf_min(problem->size[axis], TF_MOST_VALUES));
}

bool tf_classic_fits(const tf_problem *problem, tf_fragment_limits limits)
{
    const size_t width = padded_size(problem, TF_LAST_AXIS);
    const size_t height =
        tf_multiply(tf_ceil_div(problem->batch, 2),
                    tf_multiply(padded_size(problem, 0), padded_size(problem, 1)));
    return tf_max(width, height) <= (size_t)limits.side;
}

texfft_status tf_schedule_classic(tf_schedule *schedule, const tf_problem *problem,
                                  tf_fragment_limits limits)
{
    tf_builder builder;
    tf_builder_start(&builder, schedule, problem, limits);
    TF_TRY(builder.status);
    tf_fragment_shape shape = builder.shape;
    for (int axis = 0; axis < TF_AXES; axis++)
        shape.size[axis + 1] = (int)padded_size(problem, axis);
    if (!tf_shape_settle(&shape))
        tf_builder_refuse(&builder);
    schedule->classic = true;
    schedule->channels = 4;
    schedule->pages.width_log2 = tf_log2_ceil((size_t)shape.size[TF_LAST]);
    schedule->pages.height = shape.count / shape.size[TF_LAST];
    schedule->layers[0] = schedule->layers[1] = 1;

    tf_builder_load(&builder, shape);
    for (int index = 0; index < builder.operations.count; index++) {
        const tf_operation *operation = &builder.operations.at[index];
        const bool turning = operation->inverse && (index == 0 || !operation[-1].inverse);
        if (turning && tf_is_real(problem->kind))
            tf_builder_last(&builder)->doubled_below = shape.size[TF_LAST] / 2;
        if (operation->kind == TF_MULTIPLY)
            tf_builder_multiply(&builder);
        else
            add_stages(&builder, operation);
    }
    tf_builder_store(&builder);
    TF_TRY(builder.status);
    drop_needless_copies(schedule, problem);
    return TEXFFT_OK;
}
