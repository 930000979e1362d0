/* A pass takes about as long as the slowest of three things: memory, the multiprocessors' work, and
 * the waves of groups that each gets through one after another. */
#include "compute/plan/cost.h"

#include "compute/plan/radices.h"
#include "math/integer.h"

#include <math.h>

const tf_gpu tf_default_gpu = {
    .processors = 132,
    .warp = 32,
    .resident_threads = 2048,
    .resident_groups = 32,
    .registers = 65536,
    .shared_bytes = 65536,
    .instruction_rate = 253000,
    .shared_rate = 253000,
    .processor_rate = 100000,
    .dependent_time = 0.002,
    .latency = 0.4,
    .dispatch_time = 3.3,
    .cache_bytes = 32 << 20,
    .cache_rate = 5.2e6,
    .memory_rate = 2.93e6,
    .run_bytes = 12,
    .reach_bytes = 128 << 20,
    .miss_time = 2.5e-5,
};

/* Caches move sectors, and look up lines. */
enum { SECTOR = 32, CACHE_LINE = 128, PAGE = 65536, GROUP_RESERVE = 1024 };

void tf_count_work(const tf_pass *pass, const tf_phases *phases, tf_work *work)
{
    enum { PRODUCT = 4, LOOK_UP = 4 };
    (void)pass;
    for (int i = 0; i < phases->count; i++)
        work->arithmetic[i] = 0;
    work->table_reads = 0;
    for (const tf_step *step = phases->step; step < phases->step + phases->steps; step++) {
        const tf_digit *digit = &phases->digit[step->digit];
        double each = PRODUCT + LOOK_UP;
        if (step->kind == TF_STAGE_STEP) {
            const double radix = (double)digit->count;
            const bool twiddled = digit->weight[TF_FREQUENCY] > 1;
            each = tf_butterfly_instructions((int)digit->count) / radix +
                   (twiddled ? 1.6 * PRODUCT * (radix - 1) / radix : 0);
            work->table_reads += twiddled ? 0.4 : 0;
        } else {
            work->table_reads += 1;
        }
        work->arithmetic[step->phase] += each;
    }
}

/* Some indices that a group or a warp goes through: how many along each coordinate are neighbours.
 */
typedef struct patch {
    size_t side[TF_COORDINATES];
} patch;

typedef struct sweep {
    int coordinate;
    size_t weight, count;
} sweep;

static patch find_patch(const sweep *sweeps, int count)
{
    patch p = {{1, 1, 1, 1}};
    uint32_t used = 0;
    for (int i = 0; i < count; i++)
        if (!(used >> i & 1) && sweeps[i].weight == p.side[sweeps[i].coordinate]) {
            p.side[sweeps[i].coordinate] *= sweeps[i].count;
            used |= 1U << i;
            i = -1;
        }
    return p;
}

/* The bytes in each contiguous run of a patch. A texture's sectors are 16 bytes by 2 rows. */
static double run_bytes(const tf_pass *pass, const tf_view *view, patch p)
{
    const size_t bytes = tf_view_bytes(view, pass->double_precision);
    if (tf_is_texture(&view->array)) {
        const size_t width = p.side[TF_X] * bytes, rows = p.side[TF_Y];
        return (double)(rows == 1    ? tf_min(width, 16)
                        : width < 16 ? 2 * width
                                     : tf_min(width, 64) * tf_min(rows, 8));
    }
    size_t run = view->strip > 1 ? tf_min(p.side[TF_X], view->strip) : 1;
    for (int c = 0; c < TF_COORDINATES; c++)
        if (tf_view_stride(view, c) == run && p.side[c] > 1) {
            run *= c == TF_X && view->strip > 1 ? p.side[c] / view->strip : p.side[c];
            p.side[c] = 1;
            c = -1;
        }
    return (double)(run * bytes);
}

static int add_line_sweeps(const tf_pass *pass, const tf_port *port, size_t lines, bool whole,
                           sweep *sweeps)
{
    int count = 0;
    for (int i = pass->dimensions; i < pass->indices && lines > 1; i++) {
        const tf_index *index = &pass->index[i];
        const size_t digits = tf_ceil_div(index->count, index->step), taken = tf_min(lines, digits);
        sweeps[count++] =
            (sweep){index->coordinate, tf_port_weight(port, index) * (whole ? 1 : index->step),
                    taken * (whole ? index->step : 1)};
        lines /= taken;
    }
    return count;
}

static double tile_run(const tf_pass *pass, const tf_port *port, double *pages)
{
    sweep sweeps[TF_MOST_INDICES + 2];
    int count = 0;
    for (; count < pass->dimensions; count++) {
        const tf_index *index = &pass->index[count];
        sweeps[count] = (sweep){index->coordinate, tf_port_weight(port, index),
                                count == 0 ? port->points : index->count};
    }
    count += add_line_sweeps(pass, port, (size_t)pass->shape.lines, true, &sweeps[count]);
    if (pass->shape.lines == 1 && pass->indices > pass->dimensions)
        sweeps[count++] = (sweep){pass->index[pass->dimensions].coordinate,
                                  tf_port_weight(port, &pass->index[pass->dimensions]),
                                  pass->index[pass->dimensions].step};
    *pages = 1;
    const double bytes = (double)tf_view_bytes(&port->view, pass->double_precision);
    for (const sweep *s = sweeps; s < sweeps + count && !tf_is_texture(&port->view.array); s++) {
        const double span =
            (double)tf_view_distance(&port->view, s->coordinate, s->weight * (s->count - 1));
        const size_t strip = s->coordinate == TF_X ? tf_max(port->view.strip, 1) : 1;
        *pages *= fmin(1 + span * bytes / PAGE,
                       (double)tf_ceil_div(s->count, s->weight == 1 ? strip : 1));
    }
    return run_bytes(pass, &port->view, find_patch(sweeps, count));
}

static double warp_run(const tf_pass *pass, const tf_phases *phases, tf_port_name name, int i,
                       size_t warp)
{
    const tf_port *port = &pass->port[name];
    const tf_phase *phase = &phases->phase[i];
    const bool frequency = name == TF_KERNEL_PORT  ? pass->direction == TF_ROUND_TRIP
                           : name == TF_INPUT_PORT ? pass->direction == TF_BACKWARD
                                                   : pass->direction == TF_FORWARD;
    int order[TF_MOST_DIGITS], count = 0;
    sweep sweeps[TF_MOST_INDICES + TF_MOST_DIGITS];
    const bool halves = pass->packing == TF_HALVES && port->view.array.real;
    /* The two reals of a point, and the two halves of a cosine transform's line, interleave. */
    const bool interleaved =
        (halves && !port->view.wide) ||
        (port->cosine && pass->cosine.type == (name == TF_INPUT_PORT ? 2 : 3) &&
         !tf_reorders(pass));
    if (halves || (interleaved && pass->index[0].coordinate == TF_X))
        sweeps[count++] = (sweep){TF_X, 1, 2};
    const size_t spread = count > 0 ? 2 : 1;
    const int digits = tf_thread_order(pass, phases, i, order);
    for (int j = 0; j < digits && warp > 1; j++) {
        const tf_digit *digit = &phases->digit[order[j]];
        const size_t taken = tf_min(digit->count, warp);
        warp = tf_ceil_div(warp, taken);
        if (order[j] == TF_LINE_DIGIT) {
            count += add_line_sweeps(pass, port, taken, port->view.wide, &sweeps[count]);
        } else if (order[j] == TF_LANE_DIGIT) {
            sweeps[count++] = (sweep){TF_BATCH, 1, taken};
        } else {
            const tf_index *index = &pass->index[digit->dimension];
            size_t weight = digit->weight[frequency && !(phases->inner & tf_bit(order[j]))];
            weight *= phases->inner & tf_bit(order[j])
                          ? phases->digit[TF_PRIME_DIGIT].weight[frequency]
                          : 1;
            sweeps[count++] = (sweep){
                index->coordinate,
                weight * tf_port_weight(port, index) * (digit->dimension == 0 ? spread : 1), taken};
        }
    }
    (void)phase;
    const double run = run_bytes(pass, &port->view, find_patch(sweeps, count));
    return interleaved && spread > 1 ? fmin(run, SECTOR) / 2 : run;
}

/* The bytes that move for each that is wanted, when runs start anywhere or on a sector. */
static double waste(double run, bool aligned, double unit)
{
    return aligned ? ceil(run / unit) * unit / run : (run + unit - 8) / run;
}

void tf_count_traffic(const tf_pass *pass, const tf_phases *phases, const tf_setting *setting,
                      tf_work *work)
{
    const tf_gpu *gpu = &setting->target->gpu;
    const double uncached =
        fmin(1, fmax(0, 2 * ((double)setting->footprint / gpu->cache_bytes - 1)));
    work->groups = (double)tf_ceil_div(tf_pass_lines(pass), (size_t)pass->shape.lines);
    work->requests = work->tile_bytes = 0;
    work->scattered = 0;
    double memory_bytes = 0, pages = 0;
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        const tf_port *port = &pass->port[name];
        if (!port->used)
            continue;
        int phase = name == TF_INPUT_PORT ? 0 : phases->count - 1;
        for (int s = 0; s < phases->steps && name == TF_KERNEL_PORT; s++)
            phase = phases->step[s].kind == TF_KERNEL_STEP ? phases->step[s].phase : phase;
        const tf_array *array = &port->view.array;
        double bytes =
            (double)tf_view_bytes(&port->view, pass->double_precision) * pass->shape.lines *
            (double)tf_ceil_div(pass->lanes, tf_is_texture(array) ? array->per_texel : 1) *
            (pass->packing == TF_PAIRS ? 2 : 1);
        for (int d = 0; d < pass->dimensions; d++)
            bytes *= (double)tf_min(d == 0 ? port->points : pass->index[d].count,
                                    port->extent[pass->index[d].coordinate]);
        double own_pages;
        const double tile = tile_run(pass, port, &own_pages);
        const double warp = warp_run(pass, phases, name, phase, (size_t)gpu->warp);
        const bool aligned = tf_is_texture(array) || port->extent[TF_Y] == 1 ||
                             tf_view_stride(&port->view, TF_Y) *
                                     tf_view_bytes(&port->view, pass->double_precision) % SECTOR ==
                                 0;
        work->requests += bytes *
                          waste(tf_is_texture(array) ? fmax(warp, 64) : warp, aligned, CACHE_LINE) /
                          CACHE_LINE;
        work->tile_bytes += bytes * waste(name == TF_OUTPUT_PORT ? warp : tile, aligned, SECTOR);
        memory_bytes += bytes * (1 + (tf_is_texture(array) ? 0.08 : gpu->run_bytes / tile));
        if (name != TF_KERNEL_PORT && warp < fmin(tile, 2 * SECTOR))
            work->scattered |= name == TF_INPUT_PORT ? 1 : 2;
        if (name != TF_OUTPUT_PORT || port->view.object != pass->port[TF_INPUT_PORT].view.object)
            pages += own_pages;
    }
    work->memory =
        work->groups *
        (fmax(work->tile_bytes / gpu->cache_rate, uncached * memory_bytes / gpu->memory_rate) +
         (pages * PAGE > 1.03 * gpu->reach_bytes ? pages * gpu->miss_time : 0));
    work->least = setting->target->software ? 0 : gpu->dispatch_time + work->memory;
}

size_t tf_padded_shared_bytes(size_t bytes, const tf_target *target)
{
    if (target->software || bytes == 0)
        return bytes;
    const size_t all = (size_t)target->gpu.shared_bytes;
    const size_t groups = tf_max(all / (bytes + bytes / 32 + GROUP_RESERVE), 1);
    return tf_max(bytes,
                  tf_min(tf_min(all / groups / 256 * 256 - GROUP_RESERVE, bytes + bytes / 8 + 256),
                         target->limits.shared_bytes));
}

/* A software renderer spends its time on accesses to memory: in running them, and above all in
 * compiling them. */
static double software_cost(const tf_pass *pass, const tf_phases *phases, const tf_work *work)
{
    const double compiling = 300, running = 0.012, starting = 2, lanes = 8;
    const double accesses =
        (double)tf_thread_values(pass, phases) * (phases->count + 1) * (1 + pass->shape.turns);
    return compiling * accesses +
           work->groups *
               (starting + running * accesses * ceil(pass->shape.threads / lanes) * lanes +
                running * work->requests);
}

double tf_pass_cost(const tf_pass *pass, const tf_phases *phases, const tf_work *work,
                    const tf_setting *setting)
{
    if (setting->target->software)
        return software_cost(pass, phases, work);
    const tf_gpu *gpu = &setting->target->gpu;
    const tf_shape *shape = &pass->shape;
    const double width = pass->double_precision ? 2 : 1,
                 threads = ceil(shape->threads / gpu->warp) * gpu->warp;
    double instructions = 0, longest = 0, shared = 0, values = 0;
    for (int i = 0; i < phases->count; i++) {
        const tf_phase *phase = &phases->phase[i];
        const double held = (double)tf_digits_count(phases, phase->held);
        const size_t butterflies = tf_digits_count(phases, phase->digits & ~phase->held);
        const size_t full = butterflies / (size_t)shape->threads,
                     rest = butterflies % (size_t)shape->threads;
        const double slots = (double)full * threads + ceil((double)rest / gpu->warp) * gpu->warp;
        const double sides = (i > 0) + (i + 1 < phases->count);
        const double each = held * (width * work->arithmetic[i] +
                                    sides * (shape->turns > 1 ? 2 : 1) + (2 - sides) * 3) +
                            12;
        instructions += slots * each;
        longest += (double)(full + (rest > 0)) * each;
        shared += slots * held * sides * 8 * width;
        values = fmax(values, held * (double)(full + (rest > 0)));
    }
    const double wanted = width * 2 * values * (shape->turns > 2 ? 1.4 : 1.2) + 16;
    const double allowed = fmin(255, gpu->registers / threads);
    const double spill = 1 + 2 * fmax(0, wanted / allowed - 1);
    const double resident =
        fmax(1, floor(fmin(fmin(gpu->resident_groups, gpu->resident_threads / threads),
                           fmin(gpu->registers / threads / fmin(wanted, allowed),
                                gpu->shared_bytes / (shape->shared_bytes + GROUP_RESERVE)))));
    const double each_processor = ceil(work->groups / gpu->processors);
    const double issue = spill * instructions / gpu->instruction_rate;
    const double moving = (shared + CACHE_LINE * work->requests +
                           8 * width * work->table_reads * (double)tf_tile_points(phases)) /
                          gpu->shared_rate;
    const double barriers = (phases->count - 1) * 2.0 * shape->turns;
    const double life = 2 * gpu->latency + work->tile_bytes / gpu->processor_rate +
                        barriers * 0.06 +
                        fmax(issue + moving, spill * longest * gpu->dependent_time);
    const double busy = each_processor * hypot(issue, moving),
                 waves = fmax(1, each_processor / resident) * life;
    return gpu->dispatch_time + cbrt(work->memory * work->memory * work->memory +
                                     busy * busy * busy + waves * waves * waves);
}
