/* Runs an array through the steps of its transform, in host memory. */
#include "arrays/transform.h"

#include "arrays/narrow.h"
#include "arrays/rearrange.h"
#include "files.h"
#include "io/memory.h"
#include "io/values.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static texfft_status name_axes(const args_value *flag, const io_shape *shape, cli_axes *axes)
{
    unsigned seen = 0;
    for (int i = 0; i < flag->count; i++) {
        const int axis = flag->list[i] + (flag->list[i] < 0 ? shape->rank : 0);
        if (axis < 0 || axis >= shape->rank)
            return TF_FAIL(TEXFFT_ERROR_INVALID, "--axes names axis %d, which the shape %s lacks",
                           flag->list[i], cli_shape_text(shape).text);
        if (seen >> axis & 1)
            return TF_FAIL(TEXFFT_ERROR_INVALID, "--axes names axis %d of the shape %s twice", axis,
                           cli_shape_text(shape).text);
        seen |= 1U << axis;
        axes->at[axes->count++] = axis;
    }
    return TEXFFT_OK;
}

/* X is the last of the axes, and Y the one before. One stage alone serves them all. */
static texfft_status place_switch_stages(const args_value *flag, cli_axes *axes)
{
    axes->classic = true;
    if (flag->count > 1 && flag->count < axes->count)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "--switch-stage has %d stages for %d axes",
                       flag->count, axes->count);
    for (int i = 0; i < axes->count; i++)
        axes->switch_stage[axes->at[axes->count - 1 - i]] = flag->list[flag->count > 1 ? i : 0];
    return TEXFFT_OK;
}

/* Such an axis may be colours, or the parts of a complex number. */
static bool ends_in_short_axis(const io_array *array)
{
    const size_t *end = array->shape.size + array->shape.rank;
    return io_array_may_be_colour(array) || (!array->from_picture && array->shape.rank >= 3 &&
                                             end[-1] <= 4 && end[-2] > 4 && end[-3] > 4);
}

static texfft_status choose_axes(const cli_options *options, const io_array *array, cli_axes *axes)
{
    const int rank = array->shape.rank;
    const char *y = strchr(array->names, 'Y'), *x = strchr(array->names, 'X');
    *axes = (cli_axes){0};
    if (options->axes.given)
        TF_TRY(name_axes(&options->axes, &array->shape, axes));
    else if (y && x)
        *axes = (cli_axes){2, .at = {(int)(y - array->names), (int)(x - array->names)}};
    else if (ends_in_short_axis(array))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "the shape %s may be a colour picture saved from Python; give --layout "
                       "%sYXC or --axes=-3,-2 if it is, and --axes=-2,-1 if it is not",
                       cli_shape_text(&array->shape).text, rank > 3 ? "T" : "");
    else
        *axes = rank == 1 ? (cli_axes){.count = 1} : (cli_axes){2, .at = {rank - 2, rank - 1}};
    return options->switch_stage.given ? place_switch_stages(&options->switch_stage, axes)
                                       : TEXFFT_OK;
}

static texfft_status check_switch_stages(const io_shape *shape, const cli_axes *axes)
{
    for (int i = 0; i < axes->count && axes->classic; i++) {
        const size_t length = shape->size[axes->at[i]];
        const int stage = axes->switch_stage[axes->at[i]];
        if (!tf_is_power_of_two(length))
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "--switch-stage needs lengths that are powers of two, not %zu", length);
        if (stage > tf_log2_ceil(length))
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "--switch-stage takes 0 to %d along an axis of length %zu, not %d",
                           tf_log2_ceil(length), length, stage);
    }
    return TEXFFT_OK;
}

texfft_status cli_read_with_axes(const cli_session *session, cli_job *job)
{
    const cli_options *options = session->options;
    TF_TRY(cli_read_array(session, job->input, (texfft_precision)options->precision.choice, true,
                          &job->array));
    return cli_about(job->input, choose_axes(options, &job->array, &job->axes));
}

static bool same_problem(const cli_transformer *last, const io_shape *shape, const cli_axes *axes,
                         texfft_precision precision)
{
    return shape->rank == last->shape.rank && precision == last->precision &&
           memcmp(shape->size, last->shape.size, (size_t)shape->rank * sizeof(size_t)) == 0 &&
           memcmp(axes->at, last->axes.at, sizeof axes->at) == 0;
}

static texfft_status make_plans(cli_session *session, cli_transformer *transformer,
                                const io_shape *shape, const cli_axes *axes, texfft_kind kind,
                                texfft_precision precision)
{
    if (same_problem(transformer, shape, axes, precision))
        return TEXFFT_OK;
    cli_release_transformer(transformer);
    TF_TRY(check_switch_stages(shape, axes));
    transformer->steps = cli_split_transform(shape, axes, kind);
    for (int i = 0; i < transformer->steps.count; i++) {
        texfft_plan_desc desc = transformer->steps.at[i];
        desc.norm = (texfft_norm)session->options->norm.choice;
        desc.precision = precision;
        TF_TRY(cli_create_plan(session, &transformer->plans[i], desc));
    }
    transformer->shape = *shape;
    transformer->axes = *axes;
    transformer->precision = precision;
    return TEXFFT_OK;
}

/* The result has this shape, and takes the input's place. */
static texfft_status run_step(texfft_plan *plan, io_array *array, io_shape shape, bool is_complex)
{
    io_array result = *array;
    result.shape = shape;
    result.is_complex = is_complex;
    const size_t room = tf_max(io_array_bytes(array), io_array_bytes(&result));
    TF_TRY(io_resize(&array->data, io_array_bytes(array), room));
    const texfft_data data = texfft_host(array->data, room);
    TF_TRY(texfft_execute(plan, data, data));
    io_array_shrink(array, &result);
    return TEXFFT_OK;
}

/* The input was finite, so anything else in the result is a sum that overflowed. */
static texfft_status check_range(const io_array *array)
{
    const size_t count = io_shape_count(&array->shape) * (array->is_complex ? 2 : 1);
    const bool single = array->precision == TEXFFT_SINGLE;
    bool finite = !single || io_floats_are_finite(array->data, count);
    for (size_t i = 0; !single && finite && i < count; i++)
        finite = isfinite(cli_number_at(array, i));
    if (!finite)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "the result overflows %s",
                       single ? "single precision; try --precision double" : "double precision");
    return TEXFFT_OK;
}

static texfft_status run_steps(cli_session *session, cli_transformer *transformer, io_array *array,
                               io_shape signal, const cli_axes *axes, texfft_kind kind)
{
    TF_TRY(make_plans(session, transformer, &signal, axes, kind, array->precision));
    for (int i = 0; i < transformer->steps.count; i++) {
        const texfft_kind step = transformer->steps.at[i].kind;
        const io_shape shape = step == TEXFFT_REAL_TO_COMPLEX   ? cli_halved_shape(&signal, axes)
                               : step == TEXFFT_COMPLEX_TO_REAL ? signal
                                                                : array->shape;
        TF_TRY(run_step(transformer->plans[i], array, shape, step != TEXFFT_COMPLEX_TO_REAL));
    }
    return TEXFFT_OK;
}

/* Doubles are transformed as doubles, unless the flags or the device forbid it. */
static bool must_narrow(const cli_session *session, const io_array *array)
{
    const cli_options *options = session->options;
    if (array->precision == TEXFFT_SINGLE || options->precision.given)
        return array->precision != (texfft_precision)options->precision.choice;
    return session->engine == TEXFFT_ENGINE_FRAGMENT || options->switch_stage.given ||
           !texfft_context_device(session->gpu.context)->double_precision;
}

texfft_status cli_transform(cli_session *session, cli_transformer *transformer, io_array *array,
                            io_shape signal, const cli_axes *axes, texfft_kind kind)
{
    cli_means means = {0};
    texfft_status status = TEXFFT_OK;
    if (must_narrow(session, array)) {
        if (kind == TEXFFT_FORWARD || kind == TEXFFT_REAL_TO_COMPLEX)
            status = cli_take_means(array, axes, &means);
        if (status == TEXFFT_OK)
            status = cli_narrow(array);
    }
    if (status == TEXFFT_OK)
        status = run_steps(session, transformer, array, signal, axes, kind);
    if (status == TEXFFT_OK && means.values)
        cli_restore_means(array, &means, (texfft_norm)session->options->norm.choice);
    free(means.values);
    return status == TEXFFT_OK ? check_range(array) : status;
}

texfft_status cli_check_precision(const cli_session *session, const cli_job *job)
{
    if (!must_narrow(session, &job->array))
        return TEXFFT_OK;
    if (job->replaces)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "it holds doubles and the result would not, so --replace is refused");
    if (!session->options->precision.given)
        cli_note("%s: this engine has no double precision, so the result is single", job->input);
    return TEXFFT_OK;
}

void cli_shift_spectrum(io_array *array, const cli_axes *axes, bool real, bool centre)
{
    for (int i = 0; i < axes->count - real; i++) {
        const size_t length = array->shape.size[axes->at[i]];
        cli_roll(array, axes->at[i], centre ? length / 2 : length - length / 2);
    }
}

void cli_release_transformer(void *transformer)
{
    cli_transformer *owned = transformer;
    for (size_t i = 0; i < TF_COUNT(owned->plans); i++)
        texfft_plan_destroy(owned->plans[i]);
    *owned = (cli_transformer){0};
}
