/* Memory is fast in long runs. Short ones waste requests, and a group that strides over too many
 * pages outruns the caches of address translations. */
#include "compute/traffic.h"

#include "compute/relay.h"
#include "compute/weights.h"
#include "math/integer.h"

#include <math.h>

/* Some indices that a group goes through, and how many values apart they lie. */
typedef struct sweep {
    size_t count, step;
} sweep;

enum { SWEEPS = 4, MOST_ALIASING = 4 };

static const double mebibyte = 1 << 20;

/* Along a line and across the lines, each within a tile and from tile to tile. */
static void find_sweeps(const tf_pass *pass, tf_port_name name, size_t lines, sweep *sweeps)
{
    const tf_view *view = &pass->port[name].view;
    const tf_digit *digit = &pass->digit[0];
    sweeps[0] = (sweep){pass->port[name].points, tf_point_distance(pass, name)};
    sweeps[1] = sweeps[2] = sweeps[3] = (sweep){1, 0};
    if (pass->digits > 0)
        sweeps[1] =
            (sweep){tf_min(lines * digit->scale, digit->count), tf_digit_distance(pass, name, 0)};
    for (int i = 0; i < 2 && !view->texture; i++) {
        const int c = i == 0 ? pass->coordinate : digit->coordinate;
        if (view->tile[c] > 1 && sweeps[i].step == view->inner[c]) {
            sweeps[i + 2] = (sweep){tf_ceil_div(sweeps[i].count, view->tile[c]), view->stride[c]};
            sweeps[i].count = tf_min(sweeps[i].count, view->tile[c]);
        }
    }
}

static size_t longest_run(const sweep *sweeps)
{
    size_t run = 1;
    for (int round = 0; round < SWEEPS; round++)
        for (int i = 0; i < SWEEPS; i++)
            if (sweeps[i].step == run)
                run *= sweeps[i].count;
    return run;
}

static double pages_touched(const sweep *sweeps, size_t bytes)
{
    double pages = 1;
    for (int i = 0; i < SWEEPS; i++)
        pages *=
            1 + (double)(sweeps[i].count - 1) * fmin(1, (double)(sweeps[i].step * bytes) / PAGE);
    return pages;
}

static double narrowness(size_t run)
{
    return SECTOR / (double)tf_max(run, SECTOR);
}

/* Sets the port's run, and returns the time of each of its bytes over that of a plain copy's. */
static double port_slowness(const tf_pass *pass, tf_port_name name, const sweep *sweeps,
                            double uncached, tf_traffic *traffic)
{
    const size_t value = tf_port_value_bytes(pass, name), pitch = sweeps[0].step * value;
    const bool tiled = pass->port[name].view.tile[TF_ROW] > 1, across = tf_port_across(pass, name);
    size_t run = longest_run(sweeps) * value;
    /* Neighbouring groups take the rest of a tile's row at about the same time. */
    if (across && tiled && run >= SECTOR)
        run = tf_max(run, pitch);
    traffic->run[name] = run;
    traffic->across[name] = across;

    const double piece = narrowness(!across && sweeps[2].count > 1 ? sweeps[0].count * value : run);
    const bool skewed = name == TF_PORT_OUTPUT && across && !tiled && pitch % SECTOR != 0;
    const bool straddles = across && !tiled && pitch % CACHE_LINE != 0;
    const double aliased = across && pitch % ALIASING_BYTES == 0
                               ? fmin((double)pitch / ALIASING_BYTES, MOST_ALIASING)
                               : 0;
    const bool ragged = across && run > SECTOR && run % SECTOR != 0;
    return 1 + straddles * fit.straddle +
           (fit.short_run + skewed * fit.skew + ragged * fit.ragged_run +
            aliased * uncached * fit.aliased) *
               narrowness(run) / SECTOR +
           fit.piece * piece * piece * (1 + fit.cached_piece * (1 - uncached)) +
           fit.sliver * fmax(0, SECTOR / (double)run - 1);
}

/* The share of a port's traffic that reaches memory, where `usual` is that of a pass on its own. */
static double uncached_share(const tf_pass *pass, tf_port_name name, double usual)
{
    const bool first = pass->relay.role == TF_RELAY_FIRST;
    const bool cached =
        first ? name == TF_PORT_OUTPUT && pass->relay.overwrites : name == TF_PORT_INPUT;
    return cached && tf_relay_is_close(pass) ? 0 : usual;
}

static double byte_time(double uncached)
{
    return uncached / fit.memory_rate + (1 - uncached) / fit.cache_rate;
}

static double swept_bytes(const tf_pass *pass, double lines)
{
    size_t line = 0;
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        if (name != TF_PORT_OUTPUT || !tf_pass_works_in_place(pass))
            line += pass->port[name].points * pass->port[name].members *
                    tf_port_value_bytes(pass, name);
    return lines * (double)line;
}

/* The share of this much data that the cache does not keep. */
static double overflow(double bytes)
{
    return fmin(1, fmax(0, (bytes / mebibyte - fit.cache_mib) / fit.cache_fade));
}

tf_traffic tf_pass_traffic(const tf_pass *pass, size_t lines, size_t footprint)
{
    const double all_lines = (double)tf_pass_lines(pass, 1);
    const double swept = swept_bytes(pass, all_lines);
    /* The plan's other arrays crowd this pass's out of the cache, but only in part. */
    const double own = pass->relay.role == TF_RELAY_NONE ? swept : (double)footprint;
    const double uncached = (overflow(own) + overflow((double)footprint)) / 2;
    tf_traffic traffic = {.groups = tf_ceil_div(tf_pass_lines(pass, lines), lines)};
    double pages = 0, bytes = 0;
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        const tf_port *port = &pass->port[name];
        if (port->points == 0)
            continue;
        sweep sweeps[SWEEPS];
        find_sweeps(pass, name, lines, sweeps);
        const size_t value = tf_port_value_bytes(pass, name);
        bytes = all_lines * (double)(port->points * port->members * value);
        const double share = uncached_share(pass, name, uncached);
        traffic.moving +=
            bytes * byte_time(share) * port_slowness(pass, name, sweeps, share, &traffic);
        if (name != TF_PORT_OUTPUT || !tf_pass_works_in_place(pass))
            pages += pages_touched(sweeps, value);
    }
    const double both = narrowness(tf_max(traffic.run[TF_PORT_INPUT], traffic.run[TF_PORT_OUTPUT]));
    traffic.moving += uncached * fit.both_short * both * both * bytes * byte_time(uncached);

    const bool far = swept > FAR_MIB * mebibyte;
    if (far)
        traffic.translating = swept / PAGE * fit.far_sweep * (1 + fit.far_short * both);
    if (pages * (far ? 4 : 1) > NEAR_PAGES)
        traffic.missing = (double)traffic.groups * pages * (far ? fit.far_sweep : fit.near_miss);
    traffic.time = fmax(traffic.moving, traffic.translating) + traffic.missing;
    return traffic;
}
