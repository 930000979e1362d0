/* The mixed-radix schedule: Stockham stages, Bluestein's convolution, packed real data, and the
 * steps between the axes of a cosine or sine transform.
 *
 * Every butterfly runs forward. An inverse is the conjugate of the conjugate's transform, and the
 * passes on either side conjugate for nothing. Transforming an axis makes it the slowest, so
 * cropping it afterwards only means ignoring the end of the flat array. */
#include "fragment/builder.h"

typedef struct fast_planner {
    tf_builder builder;
    tf_fragment_choice choice;
} fast_planner;

static const tf_fragment_table no_table = {.kind = TF_TABLE_NONE};

/* Lets the opening stage just added do the work of a pointwise pass before it, which saves a trip
 * over the data. Each such pair is one more shader, so it is only worth it for large data. */
static void fuse_opening(tf_schedule *schedule, tf_fragment_choice choice)
{
    const tf_fragment_pass *opening = &schedule->passes[schedule->count - 1];
    tf_fragment_pass *pass = &schedule->passes[schedule->count - 2];
    const int dimension = opening->axis + 1;
    const bool plain = opening->butterfly.parts == 1 && !tf_is_chirped(opening) &&
                       opening->source.size[dimension] == opening->target.size[dimension];
    if (!plain || !tf_is_pointwise(pass->kind) || pass->count < choice.least_fused)
        return;

    pass->kind = TF_PASS_BUTTERFLY;
    pass->axis = opening->axis;
    pass->butterfly = opening->butterfly;
    pass->target = opening->target;
    pass->planes = opening->planes;
    pass->count = opening->count;
    pass->done = opening->done;
    pass->grid.size[dimension] /= opening->butterfly.radix;
    pass->input_step[dimension] = pass->grid.size[dimension];
    tf_shape_settle(&pass->grid);
    schedule->count--;
}

/* Transforms an axis of a smooth length above 1. Its stored values are first multiplied by `chirp`,
 * if there is one, after conjugating them if `imaginary_sign` is -1, and then padded with zeros. */
static void add_stages(fast_planner *planner, int axis, int length, tf_fragment_table chirp,
                       float imaginary_sign)
{
    tf_builder *builder = &planner->builder;
    const tf_fragment_shape before = builder->shape;
    const int inner = before.stride[axis + 1];
    tf_fragment_shape after = before;
    after.size[axis + 1] = length;
    tf_shape_move_to_front(&after, axis + 1);

    const tf_radices radices = tf_choose_radices((size_t)length, planner->choice);
    for (int stage = 0, done = 1; stage < radices.count; done *= radices.radix[stage++]) {
        const tf_butterfly butterfly = tf_butterfly_of(radices.radix[stage], planner->choice);
        tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_BUTTERFLY, after);
        if (builder->status != TEXFFT_OK)
            return;
        pass->axis = axis;
        pass->butterfly = butterfly;
        pass->planes = butterfly.radix;
        pass->count /= butterfly.radix;
        pass->done = done;
        pass->stride = length / (done * butterfly.radix) * inner;
        pass->per_frequency = pass->count / done;
        const int rows = done * ((butterfly.parts - 1) * butterfly.part_step + 1);
        if (rows > 1)
            pass->tables[TF_FIRST_TABLE] =
                tf_twiddle_table(done * butterfly.radix, rows, butterfly.radix, builder->limits);
        if (stage == 0) {
            pass->inner = inner;
            pass->line_span = before.size[axis + 1] * inner;
            pass->tables[TF_SECOND_TABLE] = chirp;
            pass->gain[1] = imaginary_sign;
            fuse_opening(builder->schedule, planner->choice);
        }
    }
}

static void crop(tf_builder *builder, int axis, int kept)
{
    builder->shape.size[axis + 1] = kept;
    if (builder->status == TEXFFT_OK)
        tf_shape_settle(&builder->shape);
}

/* Since 2 j k = j^2 + k^2 - (k - j)^2, a transform of any length is a convolution between two
 * multiplications by a chirp. The convolution is done with transforms of a smooth length. */
static void add_bluestein(fast_planner *planner, int axis, int length, int kept)
{
    tf_builder *builder = &planner->builder;
    const size_t stored = (size_t)builder->shape.size[axis + 1];
    const size_t padded = tf_choose_padded_length(stored + (size_t)kept - 1, planner->choice);
    if (padded > TF_MOST_VALUES) {
        tf_builder_refuse(builder);
        return;
    }
    const tf_fragment_table chirp =
        tf_chirp_table(length, (int)tf_max(stored, (size_t)kept), builder->limits);
    add_stages(planner, axis, (int)padded, chirp, 1);
    add_stages(planner, axis, (int)padded,
               tf_chirp_spectrum_table(length, (int)padded, kept, builder->limits), -1);
    crop(builder, axis, kept);

    tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_CHIRP, builder->shape);
    pass->axis = axis;
    pass->inner = pass->source.stride[axis + 1];
    pass->tables[TF_SECOND_TABLE] = chirp;
    pass->gain[1] = -1;
}

/* Transforms an axis over `length` points, and keeps the first `kept` results. */
static void add_axis(fast_planner *planner, int axis, size_t length, size_t kept)
{
    if (length == 1)
        return;
    if (tf_is_smooth(length, TF_LARGEST_RADIX_PRIME)) {
        add_stages(planner, axis, (int)length, no_table, 1);
        crop(&planner->builder, axis, (int)kept);
    } else {
        add_bluestein(planner, axis, (int)length, (int)kept);
    }
}

/* Two real sequences make one complex one, which halves the work. They must be sequences that the
 * transform mixes anyway: a partner's NaN or rounding error would otherwise spoil a result. */
static tf_fragment_packing choose_packing(const tf_problem *problem)
{
    const int length = (int)problem->size[TF_LAST_AXIS];
    tf_fragment_packing packing = {.factor = 2, .arrays = 1, .real_length = length};

    /* An even line has its even and odd samples. An odd one takes the next line as its partner. */
    int axis = TF_LAST_AXIS;
    for (int other = 0; other < TF_LAST_AXIS && length % 2 == 1; other++)
        if (tf_transforms_axis(problem, other) &&
            (axis == TF_LAST_AXIS || problem->size[other] >= problem->size[axis]))
            axis = other;
    packing.axis[axis + 1] = 1;

    /* An odd line alone is dealt into an odd number of sequences, if it has a small factor. */
    if (axis == TF_LAST_AXIS && length % 2 == 1) {
        packing.factor = TF_LARGEST_RADIX_PRIME;
        while (length % packing.factor != 0)
            packing.factor -= 2;
        packing.arrays = (packing.factor + 1) / 2;
    }
    return packing;
}

/* The size of a dimension once `size` real values along it are packed. */
static size_t packed_size(const tf_fragment_packing *packing, int dimension, size_t size)
{
    if (dimension == TF_BATCH)
        return size * (size_t)packing->arrays;
    return packing->axis[dimension] ? tf_ceil_div(size, (size_t)packing->factor) : size;
}

static tf_fragment_shape packed_shape(const tf_fragment_packing *packing, tf_fragment_shape shape)
{
    for (int dimension = 0; dimension < TF_DIMENSIONS; dimension++) {
        const size_t size = packed_size(packing, dimension, (size_t)shape.size[dimension]);
        shape.size[dimension] = (int)tf_min(size, TF_MOST_VALUES + 1);
    }
    return shape;
}

/* From the real input to its half spectra. */
static void add_real_forward(fast_planner *planner, size_t length)
{
    tf_builder *builder = &planner->builder;
    const tf_fragment_packing *packing = &builder->packing;
    const tf_fragment_shape unpacked = builder->shape;
    tf_builder_load(builder, packed_shape(packing, unpacked));
    if (packing->factor == 1) {
        add_axis(planner, TF_LAST_AXIS, length, length / 2 + 1);
        return;
    }
    const size_t packed = packed_size(packing, TF_LAST, length);
    add_axis(planner, TF_LAST_AXIS, packed, packed);

    tf_fragment_shape half = builder->shape;
    for (int dimension = 0; dimension < TF_LAST; dimension++)
        half.size[dimension] = unpacked.size[dimension];
    half.size[TF_LAST] = packing->real_length / 2 + 1;
    tf_fragment_pass *pass = tf_builder_add(builder, TF_PASS_SPLIT, half);
    if (packing->axis[TF_LAST])
        pass->tables[TF_FIRST_TABLE] = tf_twiddle_table(packing->real_length, half.size[TF_LAST],
                                                        packing->factor, builder->limits);
}

/* From half spectra to packed real lines. */
static void add_real_inverse(fast_planner *planner, size_t length, size_t kept)
{
    tf_builder *builder = &planner->builder;
    const tf_fragment_packing *packing = &builder->packing;
    if (packing->factor > 1) {
        tf_fragment_shape whole = builder->shape;
        whole.size[TF_LAST] = packing->real_length;
        tf_fragment_pass *pass =
            tf_builder_add(builder, TF_PASS_MERGE, packed_shape(packing, whole));
        if (packing->axis[TF_LAST])
            pass->tables[TF_FIRST_TABLE] = tf_twiddle_table(
                packing->real_length, packing->real_length, packing->factor, builder->limits);
    }
    add_axis(planner, TF_LAST_AXIS, packed_size(packing, TF_LAST, length),
             packed_size(packing, TF_LAST, kept));
}

/* Makes the last pass hand its spectrum to the inverse transform. */
static void begin_inverse(tf_builder *builder)
{
    tf_fragment_pass *pass = tf_builder_last(builder);
    pass->gain[1] = -1;
    if (tf_is_real(builder->problem->kind) && builder->packing.factor == 1) {
        pass->doubled_below = (builder->packing.real_length + 1) / 2;
        pass->lone_line = true;
    }
}

/* Makes the last pass read the results of a cosine or sine transform from its complex line. */
static void tap_results(tf_builder *builder, const tf_operation *operation)
{
    tf_fragment_pass *pass = tf_builder_last(builder);
    pass->tables[TF_FIRST_TABLE] = tf_taps_table(operation, TF_COSINE_RESULT, builder->limits);
    pass->result_axis[operation->axis + 1] = 1;
}

/* One pass makes the complex lines, from the input or from the lines of the axis before. */
static void add_cosine(fast_planner *planner, const tf_operation *operation, bool first)
{
    tf_builder *builder = &planner->builder;
    const size_t points = tf_cosine_points(operation);
    tf_fragment_shape lines = builder->shape;
    for (int axis = 0; axis < TF_AXES; axis++)
        lines.size[axis + 1] = (int)(axis == operation->axis ? points : operation->before[axis]);
    tf_fragment_pass *pass =
        first ? tf_builder_load(builder, lines) : tf_builder_add(builder, TF_PASS_COSINE, lines);
    if (!first)
        tap_results(builder, operation - 1);
    pass->tables[TF_SECOND_TABLE] = tf_taps_table(operation, TF_COSINE_INPUT, builder->limits);
    pass->input_axis[operation->axis + 1] = 1;
    add_axis(planner, operation->axis, points, points);
}

static void add_operation(fast_planner *planner, const tf_operation *operation, bool first)
{
    const size_t kept = operation->after[operation->axis];
    if (operation->inverse && (first || !operation[-1].inverse))
        begin_inverse(&planner->builder);
    switch (operation->kind) {
    case TF_COMPLEX:
        add_axis(planner, operation->axis, operation->length, kept);
        break;
    case TF_REAL_TO_COMPLEX:
        add_real_forward(planner, operation->length);
        break;
    case TF_COMPLEX_TO_REAL:
        add_real_inverse(planner, operation->length, kept);
        break;
    case TF_COSINE:
    case TF_SINE:
        add_cosine(planner, operation, first);
        break;
    case TF_MULTIPLY:
        tf_builder_multiply(&planner->builder);
        break;
    }
}

static void add_passes(fast_planner *planner)
{
    tf_builder *builder = &planner->builder;
    const tf_operations *list = &builder->operations;
    if (tf_is_real(builder->problem->kind))
        builder->packing = choose_packing(builder->problem);

    /* The first operation on real input loads it in the form that it needs. */
    if (list->count == 0 || !builder->problem->input.real)
        tf_builder_load(builder, builder->shape);
    for (int index = 0; index < list->count; index++)
        add_operation(planner, &list->at[index], index == 0);

    tf_fragment_pass *store = tf_builder_store(builder);
    const tf_operation *last = list->count > 0 ? &list->at[list->count - 1] : NULL;
    if (last && last->inverse)
        store->gain[1] = -store->gain[0];
    if (last && tf_is_real_to_real(builder->problem->kind))
        tap_results(builder, last);
}

texfft_status tf_schedule_fast(tf_schedule *schedule, const tf_problem *problem,
                               tf_fragment_limits limits, tf_fragment_choice choice)
{
    fast_planner planner = {.choice = choice};
    tf_builder_start(&planner.builder, schedule, problem, limits);
    TF_TRY(planner.builder.status);
    add_passes(&planner);
    TF_TRY(planner.builder.status);
    if (!tf_schedule_paginate(schedule, choice.width_log2, limits))
        tf_builder_refuse(&planner.builder);
    return planner.builder.status;
}
