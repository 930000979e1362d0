/* Each pass takes its own best shape. The relays are then a best matching along the route. */
#include "compute/shaping.h"

#include "compute/cost.h"
#include "compute/pairing.h"
#include "compute/relay.h"
#include "math/integer.h"

#include <math.h>

/* A relay that the model finds this much dearer than its passes apart is not worth tuning. */
static const double worth_relaying = 1.05;
/* In passes that take longer than this many launches, one launch goes unnoticed. */
static const double noticeable_launches = 12;

static size_t footprint(const tf_planner *planner)
{
    const tf_problem *problem = planner->problem;
    const tf_array *arrays[] = {&problem->output, &problem->input, &problem->kernel};
    size_t total = 0;
    for (size_t i = 0; i < TF_COUNT(arrays); i++) {
        const tf_array *array = arrays[i];
        if (array != &problem->input || !problem->in_place)
            total += array->batch * array->extent[0] * array->extent[1] * array->extent[2] *
                     tf_value_bytes(array->real, problem->double_precision);
    }
    for (int home = 0; home < TF_HOMES; home++)
        total += planner->route.bytes[home];
    return total;
}

/* Gives a pass, or both of a relay, the shape of that rank. False if there is none. */
static bool shape_pass(tf_pass *pass, tf_shape_search search, int rank)
{
    if (pass->relay.role == TF_RELAY_NONE) {
        tf_shape ranked[TF_MOST_SHAPES];
        const int count = tf_rank_shapes(pass, search, ranked, rank + 1);
        if (count > 0)
            pass->shape = ranked[count - 1];
        return count > 0;
    }
    tf_pairing ranked[TF_MOST_SHAPES];
    const int count = tf_rank_pairings(pass, search, ranked, rank + 1);
    if (count == 0)
        return false;
    for (int side = 0; side < 2; side++) {
        pass[side].shape = ranked[count - 1].shape[side];
        pass[side].shape.cost = side == 0 ? ranked[count - 1].cost : 0;
    }
    return true;
}

static tf_shape_search open_search(tf_planner *planner, double ceiling)
{
    return (tf_shape_search){&planner->target, &planner->memo, footprint(planner), ceiling, 0};
}

double tf_shape_route(tf_planner *planner, const uint8_t *ranks, double ceiling)
{
    tf_route *route = &planner->route;
    double cost = 0;
    for (int i = 0; i < route->passes; i++) {
        const double room = ceiling - cost - (route->passes - 1 - i) * tf_least_pass_cost();
        if (route->pass[i].relay.role != TF_RELAY_SECOND &&
            !shape_pass(&route->pass[i], open_search(planner, room), ranks[i] % TF_MOST_SHAPES))
            return INFINITY;
        cost += route->pass[i].shape.cost;
    }
    return cost;
}

/* What a relay of this pass and the next saves of their separate costs. It may be a loss. */
static double relay_saving(tf_planner *planner, const tf_pass *pass)
{
    const double apart = pass[0].shape.cost + pass[1].shape.cost;
    tf_pass pair[2] = {pass[0], pass[1]};
    tf_relay_join(pair);
    /* Without the cache, only a launch is saved. */
    if (!tf_relay_is_close(pair) && apart > noticeable_launches * tf_least_pass_cost())
        return -INFINITY;
    return shape_pass(pair, open_search(planner, worth_relaying * apart), 0)
               ? apart - pair[0].shape.cost
               : -INFINITY;
}

double tf_choose_relays(tf_planner *planner, tf_outline *outline)
{
    typedef struct option {
        double saving;
        uint64_t relays;
    } option;
    const tf_route *route = &planner->route;
    option before_last = {0}, best = {0}, best_single = {-INFINITY, 0};
    for (int i = 0; i + 1 < route->passes; i++) {
        const option single = {relay_saving(planner, &route->pass[i]), (uint64_t)1 << i};
        const option with = {before_last.saving + single.saving,
                             before_last.relays | single.relays};
        before_last = best;
        best = with.saving > best.saving ? with : best;
        best_single = single.saving > best_single.saving ? single : best_single;
    }
    best = best.relays ? best : best_single;
    outline->relays = best.relays;
    return best.saving;
}
