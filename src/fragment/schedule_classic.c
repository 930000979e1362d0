/* The radix-2 schedule: all stages along x, then all along y.
 *
 * The data keeps its natural place throughout. The last axis runs along x, and the others and the
 * batch are stacked along y. Real data is complex data whose imaginary part is zero. */
#include "fragment/builder.h"

#include <string.h>

static void add_stages(tf_builder *builder, bool inverse)
{
    const tf_fragment_shape *shape = &builder->shape;
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        if (builder->problem->skip[axis])
            continue;
        const int spacing =
            axis == TF_LAST_AXIS ? 1 : shape->stride[axis + 1] / shape->size[TF_LAST];
        for (int index = 0; (1 << index) < shape->size[axis + 1]; index++) {
            tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_STAGE, *shape);
            pass->axis = axis;
            pass->stage = (tf_stage){index, tf_log2_ceil((size_t)spacing), inverse, .scale = 1};
        }
    }
}

/* Whether a stage can use the caller's array as if it were a working texture. */
static bool can_stand_in(const tf_array *array, const tf_fragment_shape *shape)
{
    bool same = tf_is_texture(array) && !array->real && array->origin[0] == 0 &&
                array->origin[1] == 0 &&
                (array->batch == 1 || (array->per_texel == 2 && array->batch % 2 == 0));
    for (int axis = 0; axis < TF_AXES; axis++)
        same = same && array->extent[axis] == (size_t)shape->size[axis + 1];
    return same;
}

static void drop_needless_copies(tf_schedule *schedule, const tf_problem *problem)
{
    tf_fragment_pass *passes = schedule->passes;
    const tf_fragment_shape shape = passes[0].target;
    const tf_fragment_pass *store = &passes[schedule->count - 1];
    tf_fragment_pass *last = &passes[schedule->count - 2];
    if (last->kind == TF_PASS_STAGE && can_stand_in(&problem->output, &shape)) {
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

    tf_fragment_pass *spectrum = tf_builder_load(&builder, shape);
    if (tf_has_forward(problem->kind))
        add_stages(&builder, false);
    if (tf_is_convolution(problem->kind))
        spectrum = tf_builder_multiply(&builder);
    if (tf_has_inverse(problem->kind)) {
        if (tf_is_real(problem->kind))
            spectrum->doubled_below = shape.size[TF_LAST] / 2;
        add_stages(&builder, true);
    }
    tf_builder_store(&builder);
    TF_TRY(builder.status);
    drop_needless_copies(schedule, problem);
    return TEXFFT_OK;
}
