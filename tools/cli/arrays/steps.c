/* A plan has a batch and three axes, each with a stride. Neighbouring axes that are only looped
 * over count as one, so one transformed axis always fits, and each step takes as many as do. */
#include "arrays/steps.h"

enum { NO_AXIS = -1 };

typedef struct dimension {
    size_t size, signal_stride, spectrum_stride;
    bool looped;
    int switch_stage;
} dimension;

typedef struct dimensions {
    int count;
    dimension at[IO_MAX_RANK];
} dimensions;

/* Lists the dimensions slowest first, but with the halved one last, where a plan wants it. */
static dimensions list_dimensions(const io_shape *shape, const cli_axes *axes, unsigned chosen,
                                  int halved)
{
    dimension all[IO_MAX_RANK] = {{0}};
    size_t signal_stride = 1, spectrum_stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        const size_t size = shape->size[axis];
        all[axis] = (dimension){size, signal_stride, spectrum_stride, !(chosen >> axis & 1),
                                axes->switch_stage[axis]};
        signal_stride *= size;
        spectrum_stride *= axis == halved ? size / 2 + 1 : size;
    }

    dimensions list = {0};
    bool merge = false;
    for (int axis = 0; axis < shape->rank; axis++) {
        dimension next = all[axis];
        if (next.looped && next.size == 1)
            continue;
        if (next.looped && merge)
            next.size *= list.at[--list.count].size;
        if (axis != halved)
            list.at[list.count++] = next;
        merge = next.looped;
    }
    if (halved != NO_AXIS)
        list.at[list.count++] = all[halved];
    return list;
}

/* False when the chosen axes do not fit one plan. */
static bool describe(const dimensions *list, texfft_plan_desc *desc)
{
    const bool forward = desc->kind == TEXFFT_FORWARD || desc->kind == TEXFFT_REAL_TO_COMPLEX;
    texfft_layout *signal = forward ? &desc->input : &desc->output;
    texfft_layout *spectrum = forward ? &desc->output : &desc->input;
    for (int i = 0; i < list->count; i++) {
        const dimension *next = &list->at[i];
        if (next->looped && !desc->batch && (i == 0 || list->count > TEXFFT_MAX_RANK)) {
            desc->batch = next->size;
            signal->distance = next->signal_stride;
            spectrum->distance = next->spectrum_stride;
            continue;
        }
        if (desc->rank == TEXFFT_MAX_RANK)
            return false;
        const int axis = desc->rank++;
        desc->size[axis] = next->size;
        desc->skip[axis] = next->looped;
        desc->switch_stage[axis] = next->looped ? 0 : next->switch_stage;
        signal->stride[axis] = next->signal_stride;
        spectrum->stride[axis] = next->spectrum_stride;
    }
    return true;
}

/* Describes one step over as many of the `remaining` axes as fit, and strikes them off. */
static texfft_plan_desc take_step(const io_shape *shape, const cli_axes *axes, texfft_kind kind,
                                  int halved, unsigned *remaining)
{
    const texfft_plan_desc blank = {
        .kind = kind,
        .flags = TEXFFT_PLAN_IN_PLACE | (halved == NO_AXIS ? 0 : TEXFFT_PLAN_TIGHT_REAL),
        .schedule = axes->classic ? TEXFFT_SCHEDULE_CLASSIC : TEXFFT_SCHEDULE_FAST,
    };
    texfft_plan_desc step = blank;
    unsigned chosen = halved == NO_AXIS ? 0 : 1U << halved;

    /* The halved axis is tried alone first, so that `step` is filled even if no other joins it. */
    for (int axis = shape->rank; axis >= 0; axis--) {
        const unsigned wider = chosen | (*remaining & 1U << axis);
        texfft_plan_desc trial = blank;
        const dimensions list = list_dimensions(shape, axes, wider, halved);
        if (wider && describe(&list, &trial)) {
            step = trial;
            chosen = wider;
        }
    }
    *remaining &= ~chosen;
    return step;
}

io_shape cli_halved_shape(const io_shape *shape, const cli_axes *axes)
{
    io_shape halved = *shape;
    size_t *length = &halved.size[axes->at[axes->count - 1]];
    *length = *length / 2 + 1;
    return halved;
}

cli_steps cli_split_transform(const io_shape *shape, const cli_axes *axes, texfft_kind kind)
{
    const bool real = kind == TEXFFT_REAL_TO_COMPLEX || kind == TEXFFT_COMPLEX_TO_REAL;
    const bool forward = kind == TEXFFT_FORWARD || kind == TEXFFT_REAL_TO_COMPLEX;
    const io_shape spectrum = real ? cli_halved_shape(shape, axes) : *shape;
    unsigned remaining = 0;
    for (int i = 0; i < axes->count; i++)
        remaining |= 1U << axes->at[i];

    cli_steps steps = {0};
    if (real)
        steps.at[steps.count++] =
            take_step(shape, axes, kind, axes->at[axes->count - 1], &remaining);
    while (remaining)
        steps.at[steps.count++] = take_step(
            &spectrum, axes, forward ? TEXFFT_FORWARD : TEXFFT_INVERSE, NO_AXIS, &remaining);

    /* Complex steps commute, so moving the real one to the end is enough. */
    if (!forward) {
        const texfft_plan_desc first = steps.at[0];
        steps.at[0] = steps.at[steps.count - 1];
        steps.at[steps.count - 1] = first;
    }
    return steps;
}
