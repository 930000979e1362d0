/* For each promising size of group, each pass's best few shapes are tried with the other's. */
#include "compute/pairing.h"

#include "compute/cost.h"
#include "compute/relay.h"
#include "math/integer.h"

#include <string.h>

enum { FINALISTS = 8, USUAL_SIZES = 4, MOST_SIZES = USUAL_SIZES + 2 * FINALISTS };

typedef struct ranking {
    tf_pass pair[2];
    tf_shape_search search;
    tf_pairing *ranked;
    int count, most;
    size_t tried[MOST_SIZES];
    int sizes;
} ranking;

static void consider(ranking *r, const tf_traffic traffic[2])
{
    const double cost = tf_relay_cost(r->pair, traffic);
    int place = r->count;
    while (place > 0 && cost < r->ranked[place - 1].cost)
        place--;
    if (place == r->most || cost > r->search.ceiling || !tf_relay_fits(r->pair, r->search.target))
        return;
    r->count += r->count < r->most;
    memmove(&r->ranked[place + 1], &r->ranked[place],
            (size_t)(r->count - 1 - place) * sizeof *r->ranked);
    r->ranked[place] = (tf_pairing){{r->pair[0].shape, r->pair[1].shape}, cost};
}

static void try_size(ranking *r, size_t threads)
{
    for (int i = 0; i < r->sizes; i++)
        if (r->tried[i] == threads)
            return;
    r->tried[r->sizes++] = threads;
    if (threads > r->search.target->limits.group_threads)
        return;

    tf_shape_search search = r->search;
    search.threads = threads;
    tf_shape shapes[2][FINALISTS];
    tf_traffic traffic[2][FINALISTS];
    int count[2];
    for (int side = 0; side < 2; side++) {
        count[side] = tf_rank_shapes(&r->pair[side], search, shapes[side], FINALISTS);
        if (count[side] == 0)
            return;
        for (int i = 0; i < count[side]; i++)
            traffic[side][i] =
                tf_pass_traffic(&r->pair[side], shapes[side][i].lines, search.footprint);
    }
    for (int i = 0; i < count[0]; i++)
        for (int j = 0; j < count[1]; j++) {
            r->pair[0].shape = shapes[0][i];
            r->pair[1].shape = shapes[1][j];
            consider(r, (tf_traffic[]){traffic[0][i], traffic[1][j]});
        }
}

int tf_rank_pairings(const tf_pass pair[2], tf_shape_search search, tf_pairing *ranked, int most)
{
    ranking r = {.pair = {pair[0], pair[1]}, .search = search, .ranked = ranked, .most = most};
    for (size_t i = 0; i < USUAL_SIZES; i++)
        try_size(&r, (size_t)128 << i);
    for (int side = 0; side < 2; side++) {
        tf_shape alone[FINALISTS];
        const int count = tf_rank_shapes(&pair[side], search, alone, FINALISTS);
        for (int i = 0; i < count; i++)
            try_size(&r, alone[i].lines * alone[i].threads);
    }
    return r.count;
}
