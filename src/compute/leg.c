/* Turning a leg into passes.
 *
 * Forward, an axis of length n1 * n2 is transformed along n1, multiplied by twiddles, and then
 * transformed along n2. The inverse is the mirror image of that. A real axis keeps only half of n1,
 * and its last pass folds the outputs that land in the upper half of the spectrum. */
#include "compute/leg.h"

#include "compute/view.h"
#include "math/integer.h"

static bool is_padded(const tf_leg *leg)
{
    return leg->factors.padded != leg->factors.length;
}

static bool is_halved(const tf_leg *leg)
{
    return leg->real && !is_padded(leg);
}

/* The indices that a factor keeps once it is transformed. */
static size_t frequencies(const tf_leg *leg, int factor)
{
    const size_t length = leg->factors.factor[factor];
    return factor == 0 && is_halved(leg) ? length / 2 + 1 : length;
}

size_t tf_leg_between_length(const tf_leg *leg)
{
    return leg->factors.padded / leg->factors.factor[0] * frequencies(leg, 0);
}

static void add_digit(tf_pass *pass, tf_digit digit)
{
    digit.scale = 1;
    if (digit.count > 1)
        pass->digit[pass->digits++] = digit;
}

static void add_step(tf_pass *pass, tf_step step)
{
    pass->step[pass->steps++] = step;
}

/* Adds a digit for each of an axis's factors but `skipped`, and sets the pass's strides to that
 * one's. */
static void add_factor_digits(tf_pass *pass, const tf_leg *leg, int skipped)
{
    size_t later = leg->factors.padded, earlier = 1;
    for (int i = 0; i < leg->factors.count; i++) {
        later /= leg->factors.factor[i];
        if (i == skipped) {
            pass->stride[TF_TIME_ORDER] = later;
            pass->stride[TF_FREQUENCY_ORDER] = earlier;
        } else {
            add_digit(pass, (tf_digit){.coordinate = leg->coordinate,
                                       .count = frequencies(leg, i),
                                       .weight = {later, earlier},
                                       .own = leg->coordinate == pass->coordinate});
        }
        earlier *= leg->factors.factor[i];
    }
}

/* A pass along one factor, with the digits that loop over everything else. */
static tf_pass open_pass(const tf_leg *leg, const tf_problem *problem, int factor)
{
    tf_pass pass = {.coordinate = leg->coordinate,
                    .length = leg->factors.factor[factor],
                    .chirp = leg->factors.length,
                    .double_precision = problem->double_precision,
                    .in_place = problem->in_place,
                    .scale = 1};
    add_factor_digits(&pass, leg, factor);
    for (int c = TF_ROW; c >= 0; c--)
        if (leg->sorts && c == leg->sorts->coordinate)
            add_factor_digits(&pass, leg->sorts, -1);
        else if (c != leg->coordinate || leg->direction == TF_LEG_COPY)
            add_digit(&pass,
                      (tf_digit){.coordinate = c, .count = leg->to.extent[c], .weight = {1, 1}});
    return pass;
}

/* Rows of one picture may share a transform, and so may the columns of one long signal. Unrelated
 * arrays may not: the rounding errors or NaNs of one would reach the other. */
static void pack_real_lines(tf_pass *pass, const tf_problem *problem)
{
    if (pass->length % 2 == 0) {
        pass->packing = TF_HALVES;
        pass->length /= 2;
        return;
    }
    for (int i = 0; i < pass->digits; i++) {
        tf_digit *digit = &pass->digit[i];
        if (digit->coordinate != TF_BATCH && !problem->skip[digit->coordinate - 1]) {
            pass->packing = TF_PAIRS;
            digit->kind = TF_DIGIT_PAIRED;
            digit->scale = 2;
            return;
        }
    }
}

static tf_port make_port(const tf_pass *pass, const tf_view *view, tf_order order, size_t points)
{
    return (tf_port){.view = *view,
                     .order = order,
                     .points = points,
                     .members = pass->packing == TF_PAIRS ? 2 : 1,
                     .extent = view->extent[pass->coordinate]};
}

/* The port on the time side of a factor's transform. */
static tf_port time_port(const tf_leg *leg, const tf_pass *pass, int factor, const tf_view *end)
{
    const size_t points = leg->factors.factor[factor];
    if (factor > 0 || leg->sorted)
        return make_port(pass, &leg->between, leg->between_order, points);
    tf_view view = *end;
    if (pass->packing == TF_HALVES && leg->factors.count == 1 && tf_view_pair_up(&view))
        return make_port(pass, &view, TF_TIME_ORDER, pass->length);
    return make_port(pass, &view, TF_TIME_ORDER, points);
}

static void fold(tf_port *port, const tf_leg *leg)
{
    port->folded = true;
    port->extent = leg->factors.length;
    port->period = leg->factors.factor[0];
}

/* The port on the frequency side. */
static tf_port frequency_port(const tf_leg *leg, const tf_pass *pass, int factor,
                              const tf_view *end)
{
    const bool packed = pass->packing != TF_UNPACKED;
    const size_t points = packed ? frequencies(leg, factor) : pass->length;
    if (factor + 1 < leg->factors.count || leg->sorted)
        return make_port(pass, &leg->between, leg->between_order, points);
    tf_port port = make_port(pass, end, TF_FREQUENCY_ORDER, points);
    if (is_halved(leg) && !packed)
        fold(&port, leg);
    /* A whole line is its own mirror image. */
    if (port.folded && factor == 0)
        port.period = 1;
    return port;
}

/* Puts first the digit along which lines are neighbours in memory, and the others in the order of
 * the output, so that a run of lines covers a small part of it. */
static void order_digits(tf_pass *pass)
{
    const tf_view *output = &pass->port[TF_PORT_OUTPUT].view;
    const size_t along = tf_point_distance(pass, TF_PORT_OUTPUT);
    for (int place = 0; place < pass->digits; place++) {
        tf_port_name guide = place == 0 ? TF_PORT_INPUT : TF_PORT_OUTPUT;
        for (int i = 0; i < pass->digits; i++)
            if (tf_digit_distance(pass, TF_PORT_OUTPUT, i) < along)
                guide = TF_PORT_OUTPUT;
        int nearest = place;
        for (int i = place + 1; i < pass->digits; i++)
            if (tf_digit_distance(pass, guide, i) < tf_digit_distance(pass, guide, nearest) &&
                !(output->texture && pass->digit[i].coordinate == TF_BATCH))
                nearest = i;
        const tf_digit chosen = pass->digit[nearest];
        pass->digit[nearest] = pass->digit[place];
        pass->digit[place] = chosen;
    }
    /* A texel is stored whole, so the arrays that share one are written a dispatch apart. */
    if (output->texture && output->tile[TF_BATCH] > 1 && output->extent[TF_BATCH] > 1) {
        pass->digit[pass->digits - 1].kind = TF_DIGIT_CHANNELS;
        pass->digit[pass->digits - 1].scale = output->tile[TF_BATCH];
    }
}

static tf_pass factor_pass(const tf_leg *leg, const tf_problem *problem, int factor,
                           tf_direction direction, const tf_view *kernel)
{
    tf_pass pass = open_pass(leg, problem, factor);
    if (factor == 0 && is_halved(leg))
        pack_real_lines(&pass, problem);
    const bool twiddled = factor + 1 < leg->factors.count;

    if (direction == TF_LEG_INVERSE) {
        pass.port[TF_PORT_INPUT] = frequency_port(leg, &pass, factor, &leg->from);
        if (twiddled)
            add_step(&pass, (tf_step){TF_STEP_TWIDDLE, true});
    } else {
        pass.port[TF_PORT_INPUT] = time_port(leg, &pass, factor, &leg->from);
        if (factor == 0 && is_padded(leg))
            add_step(&pass, (tf_step){TF_STEP_CHIRP, leg->direction == TF_LEG_INVERSE});
        if (direction != TF_LEG_COPY)
            add_step(&pass, (tf_step){TF_STEP_TRANSFORM, false});
        if (twiddled)
            add_step(&pass, (tf_step){TF_STEP_TWIDDLE, false});
    }
    if (kernel) {
        const bool conjugate =
            is_padded(leg) ? leg->direction == TF_LEG_INVERSE : problem->correlate;
        pass.port[TF_PORT_KERNEL] = frequency_port(leg, &pass, factor, kernel);
        add_step(&pass, (tf_step){TF_STEP_MULTIPLY, conjugate});
    }
    if (direction == TF_LEG_INVERSE || direction == TF_LEG_ROUND_TRIP) {
        add_step(&pass, (tf_step){TF_STEP_TRANSFORM, true});
        pass.port[TF_PORT_OUTPUT] = time_port(leg, &pass, factor, &leg->to);
    } else {
        pass.port[TF_PORT_OUTPUT] = frequency_port(leg, &pass, factor, &leg->to);
    }
    order_digits(&pass);
    return pass;
}

static tf_view problem_kernel(const tf_problem *problem)
{
    tf_view view = tf_view_of_array(&problem->kernel, TF_HOME_KERNEL);
    if (problem->kernel.batch == 1) {
        view.tile[TF_BATCH] = 1;
        view.stride[TF_BATCH] = 0;
    }
    return view;
}

static tf_view chirp_spectrum(const tf_leg *leg)
{
    tf_view view = {.home = (tf_home)(TF_HOME_CHIRP + leg->coordinate - 1),
                    .extent = {1, 1, 1, 1},
                    .tile = {1, 1, 1, 1}};
    view.extent[leg->coordinate] = leg->factors.padded;
    view.stride[leg->coordinate] = 1;
    return view;
}

/* Bluestein's transform is a round trip between two chirps, and leaves the spectrum in time order.
 */
static void finish_bluestein(const tf_leg *leg, const tf_problem *problem, tf_pass *first,
                             tf_pass *last)
{
    const bool inverse = leg->direction == TF_LEG_INVERSE;
    if (leg->real && inverse)
        fold(&first->port[TF_PORT_INPUT], leg);
    add_step(last, (tf_step){TF_STEP_CHIRP, inverse});
    if (leg->multiply) {
        const tf_view kernel = problem_kernel(problem);
        last->port[TF_PORT_KERNEL] = make_port(last, &kernel, TF_TIME_ORDER, last->length);
        add_step(last, (tf_step){TF_STEP_MULTIPLY, problem->correlate});
    }
}

int tf_leg_passes(const tf_leg *leg, const tf_problem *problem, tf_pass *passes)
{
    const tf_direction direction = is_padded(leg) ? TF_LEG_ROUND_TRIP : leg->direction;
    const int last = leg->factors.count - 1;
    tf_view kernel = {0};
    if (is_padded(leg) || leg->multiply)
        kernel = is_padded(leg) ? chirp_spectrum(leg) : problem_kernel(problem);

    int count = 0;
    for (int factor = 0; factor < last && direction != TF_LEG_INVERSE; factor++)
        passes[count++] = factor_pass(leg, problem, factor, TF_LEG_FORWARD, NULL);
    passes[count++] =
        factor_pass(leg, problem, last, direction, direction == TF_LEG_ROUND_TRIP ? &kernel : NULL);
    for (int factor = last - 1; factor >= 0 && direction != TF_LEG_FORWARD; factor--)
        passes[count++] = factor_pass(leg, problem, factor, TF_LEG_INVERSE, NULL);
    if (is_padded(leg))
        finish_bluestein(leg, problem, &passes[0], &passes[count - 1]);
    return count;
}
