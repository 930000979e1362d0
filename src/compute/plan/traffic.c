/* How a tile, and each of its warps, lies in memory. Caches look up lines and move sectors. */
#include "compute/plan/work.h"

#include "math/integer.h"

#include <math.h>

/* The values that an index goes through, `weight` apart along its coordinate. */
typedef struct sweep {
    int coordinate;
    size_t weight, count;
} sweep;

typedef struct sweeps {
    int count;
    sweep at[TF_MOST_INDICES + TF_MOST_DIGITS];
} sweeps;

static void add_sweep(sweeps *list, int coordinate, size_t weight, size_t count)
{
    if (count > 1)
        list->at[list->count++] = (sweep){coordinate, weight, count};
}

/* With `whole`, each line counts with its lanes or its partner. */
static void add_lines(sweeps *list, const tf_pass *pass, const tf_port *port, size_t lines,
                      bool whole)
{
    for (int i = pass->dimensions; i < pass->indices; i++) {
        const tf_index *index = &pass->index[i];
        const size_t taken = tf_min(lines, tf_ceil_div(index->count, index->step));
        add_sweep(list, index->coordinate, tf_port_weight(port, index) * (whole ? 1 : index->step),
                  taken * (whole ? index->step : 1));
        lines /= taken;
    }
}

/* How many neighbours along a coordinate the sweeps cover. */
static size_t neighbours(const sweeps *list, int coordinate)
{
    size_t side = 1;
    for (int i = 0; i < list->count; i++)
        if (list->at[i].coordinate == coordinate && list->at[i].weight == side) {
            side *= list->at[i].count;
            i = -1;
        }
    return side;
}

/* A texture is stored in blocks of 64 bytes by 8 rows, whose sectors are 16 bytes by 2 rows. */
static size_t run_bytes(const sweeps *list, const tf_view *view, size_t bytes)
{
    const size_t columns = neighbours(list, TF_X);
    if (tf_is_texture(&view->array)) {
        const size_t width = tf_min(columns * bytes, 64), rows = tf_min(neighbours(list, TF_Y), 8);
        return rows == 1 ? tf_min(width, 16) : width < 16 ? 2 * width : width * rows;
    }
    size_t run = view->strip > 1 ? tf_min(columns, view->strip) : 1;
    for (int c = TF_X, used = 0; c >= 0; c--)
        if (!(used >> c & 1) && tf_view_stride(view, c) == run && tf_view_extent(view, c) > 1) {
            run *= c == TF_X ? tf_ceil_div(columns, tf_max(view->strip, 1)) : neighbours(list, c);
            used |= 1 << c;
            c = TF_COORDINATES;
        }
    return run * bytes;
}

static double count_pages(const sweeps *list, const tf_view *view, size_t bytes)
{
    double pages = 1;
    for (const sweep *s = list->at; s < list->at + list->count && !tf_is_texture(&view->array);
         s++) {
        const size_t span = tf_view_distance(view, s->coordinate, s->weight * (s->count - 1));
        const size_t strip = s->coordinate == TF_X && s->weight == 1 ? tf_max(view->strip, 1) : 1;
        pages *=
            fmin(1 + (double)(span * bytes) / TF_PAGE_BYTES, (double)tf_ceil_div(s->count, strip));
    }
    return pages;
}

static int phase_of(const tf_phases *phases, tf_port_name name)
{
    for (int s = 0; s < phases->steps && name == TF_KERNEL_PORT; s++)
        if (phases->step[s].kind == TF_KERNEL_STEP)
            return phases->step[s].phase;
    return name == TF_INPUT_PORT ? 0 : phases->count - 1;
}

/* One access of a warp. Where it takes every other real along x, it counts as taking both. */
static sweeps warp_sweeps(const tf_pass *pass, const tf_phases *phases, tf_port_name name,
                          size_t warp, size_t spread, bool pairs)
{
    const tf_port *port = &pass->port[name];
    const tf_direction in_frequency[] = {TF_BACKWARD, TF_ROUND_TRIP, TF_FORWARD};
    const bool frequency = pass->direction == in_frequency[name];
    int order[TF_MOST_DIGITS];
    sweeps list;
    list.count = 0;
    add_sweep(&list, TF_X, 1, spread);
    const int digits = tf_thread_order(pass, phases, phase_of(phases, name), order);
    for (int j = 0; j < digits && warp > 1; j++) {
        const tf_digit *digit = &phases->digit[order[j]];
        const size_t taken = tf_min(digit->count, warp);
        warp = tf_ceil_div(warp, taken);
        if (order[j] == TF_LINE_DIGIT) {
            add_lines(&list, pass, port, taken, pairs);
        } else if (order[j] == TF_LANE_DIGIT) {
            add_sweep(&list, pass->lane_coordinate, tf_lane_weight(pass, port), taken);
        } else {
            const tf_index *index = &pass->index[digit->dimension];
            const size_t weight =
                phases->inner & tf_bit(order[j])
                    ? digit->weight[TF_TIME] * phases->digit[TF_PRIME_DIGIT].weight[frequency]
                    : digit->weight[frequency];
            add_sweep(&list, index->coordinate,
                      weight * tf_port_weight(port, index) * (digit->dimension == 0 ? spread : 1),
                      taken);
        }
    }
    return list;
}

/* The units of that size that a run touches, if it starts on one or else anywhere. */
static double units(double run, size_t unit, size_t pitch)
{
    const size_t bytes = (size_t)run, smaller = tf_min(bytes, unit);
    return pitch % smaller == 0 && tf_max(bytes, unit) % smaller == 0
               ? (double)tf_ceil_div(bytes, unit)
               : (double)(bytes + unit - 8) / (double)unit;
}

static tf_traffic port_traffic(const tf_pass *pass, const tf_phases *phases, tf_port_name name,
                               size_t warp, bool *scattered)
{
    const tf_port *port = &pass->port[name];
    const tf_view *view = &port->view;
    const bool texture = tf_is_texture(&view->array), stores = name == TF_OUTPUT_PORT;
    const size_t bytes = tf_view_bytes(view, pass->double_precision),
                 lines = (size_t)pass->shape.lines;
    size_t values = lines * tf_ceil_div(pass->lanes, texture ? view->array.per_texel : 1) *
                    (pass->packing == TF_PAIRS ? 2 : 1);
    sweeps tile;
    tile.count = 0;
    for (int d = 0; d < pass->dimensions; d++) {
        const tf_index *index = &pass->index[d];
        const size_t weight = tf_port_weight(port, index);
        const size_t count = tf_min(d == 0 ? port->points : index->count,
                                    tf_ceil_div(port->extent[index->coordinate], weight));
        add_sweep(&tile, index->coordinate, weight, count);
        values *= count;
    }
    add_lines(&tile, pass, port, lines, true);
    tf_traffic traffic = {.bytes = (double)(values * bytes),
                          .run = (double)run_bytes(&tile, view, bytes),
                          .pages = count_pages(&tile, view, bytes)};

    /* The two reals of a point may interleave, and so do the halves of a cosine transform's line.
     */
    const bool packed = view->array.real && name != TF_KERNEL_PORT;
    const bool along_rows = pass->dimensions > 0 && tf_port_distance(port, pass->index, 1) == 1;
    const bool halves = packed && pass->packing == TF_HALVES && along_rows;
    const bool pairs = packed && tf_is_paired(pass, &pass->index[pass->dimensions]) &&
                       tf_port_distance(port, &pass->index[pass->dimensions], 1) == 1;
    const bool shuffled =
        port->cosine && along_rows && pass->cosine.type == (stores ? 3 : 2) && !tf_reorders(pass);
    const sweeps access = warp_sweeps(pass, phases, name, warp, halves || shuffled ? 2 : 1, pairs);
    const double run = (double)run_bytes(&access, view, bytes);
    const double runs =
        traffic.bytes / run * (((halves || pairs) && !view->wide) || shuffled ? 2 : 1);
    const int slower = tf_view_extent(view, TF_Y) > 1 ? TF_Y : TF_BATCH;
    const size_t pitch =
        texture || tf_view_extent(view, slower) == 1 ? 0 : tf_view_stride(view, slower) * bytes;
    traffic.requests =
        runs * units(run, TF_LINE_BYTES, pitch) /
        (texture && run <= TF_SECTOR_BYTES && neighbours(&access, TF_X) * bytes > 16 ? 2 : 1);
    /* What one warp loads needlessly, the first-level cache keeps for another. */
    traffic.sectors =
        stores ? runs * units(run, TF_SECTOR_BYTES, pitch)
               : traffic.bytes / traffic.run * units(traffic.run, TF_SECTOR_BYTES, pitch);
    /* Neighbouring tiles take the rest of a texture's block or a strip at about the same time. */
    if (texture || view->strip > 1)
        traffic.run = fmax(traffic.run, 256);
    *scattered = (run < TF_LINE_BYTES && run < (double)run_bytes(&tile, view, bytes)) || shuffled;
    return traffic;
}

void tf_count_traffic(const tf_pass *pass, const tf_phases *phases, size_t warp, tf_work *work)
{
    work->groups = (double)tf_ceil_div(tf_pass_lines(pass), (size_t)pass->shape.lines);
    work->scattered = 0;
    work->swept = 0;
    work->follows = pass->in_place && pass->port[TF_INPUT_PORT].view.object != TF_INPUT_OBJECT;
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        bool scattered = false;
        tf_traffic *traffic = &work->port[name];
        *traffic = pass->port[name].used ? port_traffic(pass, phases, name, warp, &scattered)
                                         : (tf_traffic){.run = 1};
        work->scattered |= (unsigned)(scattered && name != TF_KERNEL_PORT) << name / 2;
        if (name == TF_OUTPUT_PORT && pass->in_place)
            traffic->pages = 0;
        else
            work->swept += work->groups * traffic->bytes;
    }
}
