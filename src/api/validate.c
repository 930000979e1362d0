/* The checks on a descriptor as a whole. Those on one operand are in layout.c. */
#include "api/validate.h"

#include "api/layout.h"
#include "math/integer.h"

#include <math.h>

enum {
    CONTEXT_FLAGS = TEXFFT_CONTEXT_NO_STATE_RESTORE | TEXFFT_CONTEXT_CACHE |
                    TEXFFT_CONTEXT_NO_EXTENSIONS | TEXFFT_CONTEXT_ES,
    CONVOLUTION_FLAGS = TEXFFT_PLAN_CORRELATE | TEXFFT_PLAN_MASK | TEXFFT_PLAN_KERNEL_PER_BATCH,
    PLAN_FLAGS = TEXFFT_PLAN_IN_PLACE | TEXFFT_PLAN_TIGHT_REAL | TEXFFT_PLAN_TUNE |
                 TEXFFT_PLAN_ASYNC | CONVOLUTION_FLAGS,
    /* Shaders index a line with 32-bit integers, and Bluestein pads it up to four times. */
    LONGEST_AXIS = (1 << 29) - 1,
};

texfft_status tf_validate_context(const texfft_context_desc *desc)
{
    if (!tf_is_zero(desc->reserved, sizeof desc->reserved))
        return TF_INVALID("reserved must be zero");
    if (!tf_is_zero(desc->limits.reserved, sizeof desc->limits.reserved))
        return TF_INVALID("limits.reserved must be zero");
    if (desc->flags & ~(unsigned)CONTEXT_FLAGS)
        return TF_INVALID("flags has unknown bits 0x%x", desc->flags & ~(unsigned)CONTEXT_FLAGS);
    if (desc->limits.gl_version != 0 && desc->limits.gl_version < 33)
        return TF_INVALID("limits.gl_version is %d, but the least is 33", desc->limits.gl_version);
    if (desc->cache_directory && !*desc->cache_directory)
        return TF_INVALID("cache_directory is empty; null means the default");
    if (desc->cache_directory && !(desc->flags & TEXFFT_CONTEXT_CACHE))
        return TF_INVALID("cache_directory is set, but flags lacks TEXFFT_CONTEXT_CACHE");
    return TEXFFT_OK;
}

static texfft_status check_choices(const texfft_plan_desc *desc)
{
    const struct {
        const char *name;
        unsigned value, last;
    } choices[] = {
        {"kind", desc->kind, TEXFFT_DST4},
        {"norm", desc->norm, TEXFFT_NORM_NONE},
        {"precision", desc->precision, TEXFFT_DOUBLE},
        {"engine", desc->engine, TEXFFT_ENGINE_COMPUTE},
        {"schedule", desc->schedule, TEXFFT_SCHEDULE_BALANCED},
    };
    for (size_t i = 0; i < TF_COUNT(choices); i++)
        if (choices[i].value > choices[i].last)
            return TF_INVALID("%s is %d, which is no texfft_%s", choices[i].name,
                              (int)choices[i].value, choices[i].name);
    if (!tf_is_zero(desc->reserved, sizeof desc->reserved))
        return TF_INVALID("reserved must be zero");
    if (desc->flags & ~(unsigned)PLAN_FLAGS)
        return TF_INVALID("flags has unknown bits 0x%x", desc->flags & ~(unsigned)PLAN_FLAGS);
    if (tf_is_convolution(desc->kind))
        return TEXFFT_OK;
    if (desc->flags & CONVOLUTION_FLAGS)
        return TF_INVALID("flags has bits 0x%x, which need kind to be a convolution",
                          desc->flags & CONVOLUTION_FLAGS);
    if (tf_layout_first_field(&desc->kernel))
        return TF_INVALID("kernel.%s is set, but kind is not a convolution",
                          tf_layout_first_field(&desc->kernel));
    return TEXFFT_OK;
}

/* A caller in another language may put any byte in a bool. */
static bool is_skipped(const texfft_plan_desc *desc, int i)
{
    return !tf_is_zero(&desc->skip[i], sizeof desc->skip[i]);
}

static texfft_status resolve_shape(const texfft_plan_desc *desc, tf_problem *problem)
{
    if (desc->rank < 1 || desc->rank > TEXFFT_MAX_RANK)
        return TF_INVALID("rank is %d, but must be 1 to %d", desc->rank, TEXFFT_MAX_RANK);
    for (int i = desc->rank; i < TEXFFT_MAX_RANK; i++)
        if (desc->size[i] || is_skipped(desc, i))
            return TF_INVALID("%s[%d] is set, but rank is %d", desc->size[i] ? "size" : "skip", i,
                              desc->rank);

    size_t bytes = tf_value_bytes(false, true);
    for (int axis = 0; axis < TF_AXES; axis++) {
        const int i = axis - (TF_AXES - desc->rank);
        problem->size[axis] = i < 0 ? 1 : desc->size[i];
        problem->skip[axis] = i < 0 || is_skipped(desc, i);
        if (problem->size[axis] == 0)
            return TF_INVALID("size[%d] is 0, but every length must be at least 1", i);
        if (desc->kind == TEXFFT_DCT1 && !problem->skip[axis] && problem->size[axis] == 1)
            return TF_INVALID("size[%d] is 1, but TEXFFT_DCT1 needs a length of at least 2", i);
        bytes = tf_multiply(bytes, problem->size[axis]);
        if (bytes > PTRDIFF_MAX)
            return TF_INVALID("size[%d] is %zu, so the size of the array overflows", i,
                              desc->size[i]);
    }
    problem->batch = tf_max(desc->batch, 1);
    if (tf_multiply(bytes, problem->batch) > PTRDIFF_MAX)
        return TF_INVALID("batch is %zu, so the size of the data overflows", desc->batch);
    for (int i = 0; i < desc->rank; i++)
        if (desc->size[i] > LONGEST_AXIS)
            return TF_UNSUPPORTED("size[%d] is %zu, but the longest axis is %d", i, desc->size[i],
                                  LONGEST_AXIS);
    if (tf_is_real(desc->kind) && problem->skip[TF_LAST_AXIS])
        return TF_INVALID("skip[%d] is set, but the last axis of real data cannot be skipped",
                          desc->rank - 1);
    return TEXFFT_OK;
}

/* A cosine or sine transform is a Fourier transform of the data and its mirror image. */
static double period_of(texfft_kind kind, size_t length)
{
    const double ends = kind == TEXFFT_DCT1 ? -1 : kind == TEXFFT_DST1 ? 1 : 0;
    return tf_is_real_to_real(kind) ? 2 * ((double)length + ends) : (double)length;
}

static double scale_of(const tf_problem *problem, texfft_norm norm)
{
    double points = 1;
    for (int axis = 0; axis < TF_AXES; axis++)
        points *= problem->skip[axis] ? 1 : period_of(problem->kind, problem->size[axis]);
    if (norm == TEXFFT_NORM_NONE)
        return 1;
    if (tf_is_convolution(problem->kind))
        return 1 / points;
    if (norm == TEXFFT_NORM_ORTHO)
        return 1 / sqrt(points);
    const bool inverse = problem->kind == TEXFFT_INVERSE || problem->kind == TEXFFT_COMPLEX_TO_REAL;
    return inverse == (norm == TEXFFT_NORM_BACKWARD) ? 1 / points : 1;
}

static texfft_status resolve_options(const texfft_plan_desc *desc, tf_engine_options *options)
{
    *options =
        (tf_engine_options){.tune = desc->flags & TEXFFT_PLAN_TUNE, .schedule = desc->schedule};
    const bool radix_2 = desc->schedule != TEXFFT_SCHEDULE_FAST;
    if (radix_2 && desc->engine == TEXFFT_ENGINE_COMPUTE)
        return TF_INVALID("schedule is a radix-2 one, which only the fragment engine has");
    if (radix_2 && tf_is_real_to_real(desc->kind))
        return TF_INVALID("schedule is a radix-2 one, which has no cosine or sine transform");
    for (int i = 0; i < TEXFFT_MAX_RANK; i++) {
        const int stage = desc->switch_stage[i];
        if (stage != 0 && desc->schedule != TEXFFT_SCHEDULE_CLASSIC)
            return TF_INVALID(
                "switch_stage[%d] is set, but schedule is not TEXFFT_SCHEDULE_CLASSIC", i);
        if (stage < 0 || stage > tf_log2_ceil(desc->size[i]))
            return TF_INVALID("switch_stage[%d] is %d, but must be 0 to %d", i, stage,
                              tf_log2_ceil(desc->size[i]));
        if (i >= desc->rank)
            continue;
        if (radix_2 && !is_skipped(desc, i) && !tf_is_power_of_two(desc->size[i]))
            return TF_INVALID("size[%d] is %zu, but a radix-2 schedule needs a power of two", i,
                              desc->size[i]);
        options->switch_stage[i + TF_AXES - desc->rank] = stage;
    }
    return TEXFFT_OK;
}

texfft_status tf_validate_plan(const texfft_plan_desc *desc, tf_problem *problem,
                               tf_engine_options *options)
{
    TF_TRY(check_choices(desc));
    *problem = (tf_problem){
        .kind = desc->kind,
        .orthogonal = tf_is_real_to_real(desc->kind) && desc->norm == TEXFFT_NORM_ORTHO,
        .double_precision = desc->precision == TEXFFT_DOUBLE,
        .in_place = desc->flags & TEXFFT_PLAN_IN_PLACE,
        .correlate = desc->flags & TEXFFT_PLAN_CORRELATE,
    };
    TF_TRY(resolve_shape(desc, problem));
    problem->scale = scale_of(problem, desc->norm);
    TF_TRY(resolve_options(desc, options));
    TF_TRY(tf_layout_resolve(desc, problem, TF_INPUT, &problem->input));
    TF_TRY(tf_layout_resolve(desc, problem, TF_OUTPUT, &problem->output));
    if (tf_is_convolution(desc->kind))
        TF_TRY(tf_layout_resolve(desc, problem, TF_KERNEL, &problem->kernel));
    if (problem->in_place && desc->input.storage != desc->output.storage)
        return TF_INVALID("output.storage differs from input.storage, but the plan is in place");
    if (problem->in_place && problem->input.format != problem->output.format)
        return TF_INVALID("output.format differs from input.format, but the plan is in place");
    if (problem->in_place && problem->input.level != problem->output.level)
        return TF_INVALID("output.level differs from input.level, but the plan is in place");
    return TEXFFT_OK;
}

/* Radices up to 7 cost about the same for each bit of the length. An even real line packs into a
 * complex one of half its length. */
size_t texfft_next_fast_size(size_t size, bool real)
{
    if (size > LONGEST_AXIS)
        return 0;
    const size_t unit = real && size > 1 ? 2 : 1;
    const size_t fast = unit * tf_next_smooth(tf_ceil_div(size, unit), 7);
    return fast <= LONGEST_AXIS ? fast : 0;
}
