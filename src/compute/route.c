/* Ordering a problem's legs, and finding the data a home before, between and within them. */
#include "compute/route.h"

#include "compute/relay.h"
#include "compute/view.h"
#include "math/integer.h"

#include <string.h>

typedef struct journey {
    const tf_problem *problem;
    int legs;
    tf_leg leg[TF_MOST_LEGS];
    size_t extent[TF_COORDINATES]; /* Of the data after the legs so far. */
} journey;

static bool is_real_axis(const tf_problem *problem, int axis)
{
    return axis == TF_LAST_AXIS && tf_is_real(problem->kind);
}

bool tf_axis_is_active(const tf_problem *problem, int axis)
{
    return is_real_axis(problem, axis) || (!problem->skip[axis] && problem->size[axis] > 1);
}

static size_t spectrum_length(const tf_problem *problem, int axis)
{
    return is_real_axis(problem, axis) ? problem->size[axis] / 2 + 1 : problem->size[axis];
}

/* Lines that the input's extent leaves zero, or the output's drops, are in no leg's extents. */
static tf_leg *add_leg(journey *j, const tf_outline *outline, int axis, tf_direction direction)
{
    const tf_problem *problem = j->problem;
    tf_leg *leg = &j->leg[j->legs++];
    *leg = (tf_leg){.direction = direction,
                    .factors = {.length = 1, .padded = 1, .count = 1, .factor = {1}}};
    memcpy(leg->from.extent, j->extent, sizeof j->extent);
    if (direction != TF_LEG_COPY) {
        leg->coordinate = axis + 1;
        leg->real = is_real_axis(problem, axis);
        if (tf_axis_is_active(problem, axis))
            leg->factors = outline->factors[axis];
        const bool returns = direction == TF_LEG_FORWARD && tf_is_convolution(problem->kind);
        j->extent[axis + 1] =
            returns ? spectrum_length(problem, axis) : problem->output.extent[axis];
    }
    memcpy(leg->to.extent, j->extent, sizeof j->extent);
    return leg;
}

static void add_convolution_legs(journey *j, const tf_outline *outline, const int *axes, int count)
{
    const int turn = axes[count - 1];
    for (int i = 0; i < count - 1; i++)
        add_leg(j, outline, axes[i], TF_LEG_FORWARD);
    /* A padded axis is a round trip already, so it cannot hold another. */
    const bool padded = outline->factors[turn].padded != outline->factors[turn].length;
    add_leg(j, outline, turn, padded ? TF_LEG_FORWARD : TF_LEG_ROUND_TRIP)->multiply = true;
    for (int i = padded ? count - 1 : count - 2; i >= 0; i--)
        add_leg(j, outline, axes[i], TF_LEG_INVERSE);
}

static void add_legs(journey *j, const tf_outline *outline)
{
    const texfft_kind kind = j->problem->kind;
    int axes[TF_AXES] = {0}, count = 0;
    for (int i = 0; i < TF_AXES; i++) {
        const int axis = outline->rows_last ? i : TF_LAST_AXIS - i;
        if (tf_axis_is_active(j->problem, axis))
            axes[count++] = axis;
    }
    /* Transforms of length 1 still copy, scale and multiply. */
    for (int axis = 0; axis < TF_AXES && count == 0; axis++)
        if (j->problem->size[axis] == 1)
            axes[count++] = axis;

    if (count == 0)
        add_leg(j, outline, 0, TF_LEG_COPY);
    else if (tf_is_convolution(kind))
        add_convolution_legs(j, outline, axes, count);
    else if (kind == TEXFFT_INVERSE || kind == TEXFFT_COMPLEX_TO_REAL)
        for (int i = count - 1; i >= 0; i--)
            add_leg(j, outline, axes[i], TF_LEG_INVERSE);
    else
        for (int i = 0; i < count; i++)
            add_leg(j, outline, axes[i], TF_LEG_FORWARD);
}

static bool same_object(const tf_problem *problem, const tf_view *a, const tf_view *b)
{
    return tf_same_object(problem->in_place, a->home, b->home);
}

/* Whether the view may be overwritten with complex data of this extent. */
static bool has_room(const tf_problem *problem, const tf_view *view, const size_t *extent)
{
    for (int c = 0; c < TF_COORDINATES; c++)
        if (view->extent[c] < extent[c])
            return false;
    if (view->home == TF_HOME_INPUT && !(problem->in_place && tf_view_is_nested(view)))
        return false;
    return !view->real && !view->texture;
}

static tf_view with_extent(tf_view view, const size_t *extent)
{
    memmove(view.extent, extent, sizeof view.extent);
    return view;
}

static void between_extent(const tf_leg *leg, size_t *extent)
{
    memcpy(extent, leg->to.extent, sizeof leg->to.extent);
    extent[leg->coordinate] = tf_leg_between_length(leg);
}

static void claim(tf_route *route, const tf_problem *problem, const tf_view *view)
{
    const size_t bytes =
        tf_multiply(tf_view_values(view), tf_value_bytes(view->real, problem->double_precision));
    route->bytes[view->home] = tf_max(route->bytes[view->home], bytes);
}

/* Whether `earlier` can change the order of the leg's axis, on its way to the leg. */
static bool can_sort(const tf_leg *earlier, const tf_leg *leg, const tf_problem *problem)
{
    const int c = leg->coordinate;
    const bool pairs_rows = earlier->real && earlier->factors.length % 2 != 0;
    return earlier->direction == leg->direction && !earlier->multiply &&
           earlier->factors.count == 1 && !pairs_rows &&
           !same_object(problem, &earlier->from, &earlier->to) &&
           leg->from.extent[c] == leg->factors.length && leg->to.extent[c] == leg->factors.length;
}

/* Passes between factors work in place, so the axis changes order on the way into their home or
 * on the way out of it. `from` and `to` have the extents of their storage. `earlier` may be null.
 */
static void house_factors(tf_leg *leg, tf_leg *earlier, const tf_problem *problem,
                          const tf_view *from, const tf_view *to, tf_route *route)
{
    size_t extent[TF_COORDINATES];
    between_extent(leg, extent);
    const bool whole = !leg->real && leg->factors.padded == leg->factors.length;
    const bool apart = !same_object(problem, from, to);
    const bool stays = leg->direction == TF_LEG_ROUND_TRIP && from->home == to->home;
    const bool at_start = whole && apart && has_room(problem, from, extent);
    /* A relay's second pass should work in place, or the cache has two copies to write back. */
    const bool follows_rows = leg->factors.lopsided && earlier && at_start;
    leg->sorted = whole && from->home == to->home && has_room(problem, to, extent) && earlier &&
                  can_sort(earlier, leg, problem);
    if (leg->sorted)
        earlier->sorts = leg;

    if (whole && (apart || stays || leg->sorted) && has_room(problem, to, extent) &&
        !follows_rows) {
        leg->between = with_extent(*to, extent);
        leg->between_order = leg->direction == TF_LEG_FORWARD ? TF_FREQUENCY_ORDER : TF_TIME_ORDER;
    } else if (at_start) {
        leg->between = with_extent(*from, extent);
        leg->between_order = leg->direction == TF_LEG_INVERSE ? TF_FREQUENCY_ORDER : TF_TIME_ORDER;
    } else {
        leg->between = tf_view_tiled(TF_HOME_SPARE, extent, 1, 1);
        claim(route, problem, &leg->between);
    }
}

/* The array that holds the data between legs. */
static bool find_lodging(const journey *j, const tf_outline *outline, const tf_view *input,
                         const tf_view *output, tf_view *lodging)
{
    size_t extent[TF_COORDINATES] = {1, 1, 1, 1};
    for (int i = 0; i < j->legs; i++) {
        const tf_leg *leg = &j->leg[i];
        for (int c = 0; c < TF_COORDINATES && i > 0; c++)
            extent[c] = tf_max(extent[c], leg->from.extent[c]);
        if (leg->factors.count > 1 && !leg->real)
            extent[leg->coordinate] = leg->factors.length;
    }
    if (outline->tile_width > 0) {
        *lodging =
            tf_view_tiled(TF_HOME_SCRATCH, extent, outline->tile_width, outline->tile_height);
        lodging->real = output->real && j->leg[1].direction == TF_LEG_COPY;
        return true;
    }
    *lodging = output->real ? *input : *output;
    return has_room(j->problem, lodging, extent);
}

bool tf_route_make(const tf_problem *problem, const tf_outline *outline, tf_route *route)
{
    const tf_view input = tf_view_of_array(&problem->input, TF_HOME_INPUT);
    const tf_view output = tf_view_of_array(&problem->output, TF_HOME_OUTPUT);
    journey j = {.problem = problem};
    memcpy(j.extent, input.extent, sizeof j.extent);
    add_legs(&j, outline);
    /* A lone leg goes through scratch memory only to get clear of its own input. */
    if (j.legs == 1 && outline->tile_width > 0)
        add_leg(&j, outline, 0, TF_LEG_COPY);

    route->passes = 0;
    memset(route->bytes, 0, sizeof route->bytes);
    tf_view lodging = output;
    if (j.legs > 1 && !find_lodging(&j, outline, &input, &output, &lodging))
        return false;
    if (lodging.home == TF_HOME_SCRATCH)
        claim(route, problem, &lodging);

    for (int i = 0; i < j.legs; i++) {
        tf_leg *leg = &j.leg[i];
        const tf_view *from = i == 0 ? &input : &lodging;
        const tf_view *to = i == j.legs - 1 ? &output : &lodging;
        leg->from = with_extent(*from, leg->from.extent);
        leg->to = with_extent(*to, leg->to.extent);
        if (leg->factors.count > 1)
            house_factors(leg, i > 0 ? leg - 1 : NULL, problem, from, to, route);
        else if (from->home != to->home && same_object(problem, from, to) &&
                 !tf_views_share_lines(from, to, leg->coordinate))
            return false;
        if (leg->factors.padded != leg->factors.length)
            route->bytes[TF_HOME_CHIRP + leg->coordinate - 1] =
                leg->factors.padded * tf_value_bytes(false, problem->double_precision);
    }
    for (int i = 0; i < j.legs; i++)
        route->passes += tf_leg_passes(&j.leg[i], problem, &route->pass[route->passes]);
    for (int i = 0; i < route->passes; i++)
        if (outline->relays >> i & 1)
            tf_relay_join(&route->pass[i]);
    route->pass[route->passes - 1].scale = problem->scale;
    return true;
}
