/* On a GPU a pass takes about as long as the slowest of three things: memory, the multiprocessors'
 * work, and the waves of groups that they get through one after another. */
#include "compute/cost.h"

#include "compute/butterfly.h"
#include "compute/shape.h"
#include "compute/weights.h"
#include "math/integer.h"

#include <math.h>

void tf_count_instructions(tf_shape *shape)
{
    enum { ADDRESSING = 8 };
    const double turn = fit.turn * (tf_is_power_of_two(shape->length) ? 1 : fit.uneven);
    shape->instructions = shape->waiting = 0;
    for (int i = 0; i < shape->stages; i++) {
        const int radix = shape->radix[i];
        const size_t butterflies = shape->length / (size_t)radix;
        const double idle = (double)(tf_round_up(butterflies, shape->threads) - butterflies);
        const double joining = i == 0 ? 0 : fit.twiddle * (radix - 1) + 2 * turn * radix;
        const double arithmetic = tf_butterfly_instructions(radix) *
                                  (tf_is_power_of_two((size_t)radix) ? 1 : fit.odd) *
                                  (radix > 16 ? fit.large : 1);
        const double each = arithmetic + joining + ADDRESSING;
        shape->waiting += idle * each;
        shape->instructions += ((double)butterflies + fit.idle * idle) * each;
        shape->instructions += idle > 0 ? fit.guard * (double)shape->length : 0;
    }
}

/* How often a pass goes through the shape's stages. */
static int climbs(const tf_pass *pass, const tf_shape *shape)
{
    return tf_pass_transforms(pass) * (shape->length != pass->length ? 2 : 1);
}

static double thread_instructions(const tf_pass *pass, const tf_shape *shape,
                                  const tf_traffic *traffic)
{
    const int transforms = tf_pass_transforms(pass), times = climbs(pass, shape);
    const double whole =
        (pass->packing != TF_UNPACKED) * fit.mirror + (shape->length < pass->length) * fit.rader;
    double each = 2 * fit.access + fit.step * (pass->steps - transforms) +
                  fit.convolving * (times - transforms) + transforms * whole;
    if (shape->split)
        each += times * (shape->stages - 1) * (fit.turn + fit.chunk * (shape->chunks - 1));
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        const size_t neighbours = traffic->across[name] ? shape->lines : shape->threads;
        const size_t run = tf_min(neighbours * tf_port_value_bytes(pass, name), traffic->run[name]);
        if (run > 0 && run < 4 * (size_t)SECTOR)
            each += fit.scatter * (8.0 * SECTOR / (double)run - 2);
    }
    return (times * shape->instructions + each * (double)shape->length) / (double)shape->threads;
}

static double registers_wanted(const tf_pass *pass, const tf_shape *shape)
{
    const bool whole = pass->packing != TF_UNPACKED || shape->length != pass->length;
    const bool relayed = pass->relay.role != TF_RELAY_NONE;
    const double data = (fit.registers + whole * fit.whole_registers) * (double)shape->values +
                        fit.radix_registers * shape->radix[shape->stages - 1];
    return (pass->double_precision ? 2 : 1) * data + fit.spare_registers +
           relayed * fit.relay_registers;
}

/* What one multiprocessor holds of a kernel. */
typedef struct tenancy {
    double warps;    /* Of a group. */
    double resident; /* Groups that run at once. */
    double allowed;  /* Registers for a thread. */
} tenancy;

static tenancy find_tenancy(const tf_shape *shape, double wanted, size_t shared_bytes)
{
    const size_t warps = tf_ceil_div(shape->threads * shape->lines, WARP);
    const size_t allowed = tf_min(255, REGISTERS / WARP / tf_round_up(warps, SCHEDULERS));
    const size_t most = tf_min(tf_min(MOST_WARPS / warps, MOST_GROUPS),
                               SHARED_BYTES / (shared_bytes / 16 * 17 + SHARED_RESERVE));
    /* The count of registers is a guess, so a shape near a step in the count of groups is a risk.
     */
    double crowding = 0;
    for (int guess = -1; guess <= 1; guess++) {
        const size_t registers = tf_min((size_t)(wanted * (1 + guess * fit.doubt)), allowed);
        const size_t room = REGISTERS / SCHEDULERS / WARP / registers * SCHEDULERS;
        crowding += 1 / (double)tf_max(tf_min(room / warps, most), 1);
    }
    return (tenancy){(double)warps, 3 / crowding, (double)allowed};
}

/* The three times in clocks, with the clocks that come before them. */
typedef struct burden {
    double memory, work, waves, start;
    double groups; /* For each multiprocessor. */
} burden;

static burden find_burden(const tf_pass *pass, const tf_shape *shape, const tf_traffic *traffic,
                          tenancy t)
{
    const bool relayed = pass->relay.role != TF_RELAY_NONE;
    const double width = pass->double_precision ? 2 : 1;
    const double spilling = 1 + fit.spill * fmax(0, registers_wanted(pass, shape) / t.allowed - 1);
    const double thread =
        width * spilling * thread_instructions(pass, shape, traffic) + relayed * fit.ticket_work;
    const double longest = thread + fit.busiest * width * climbs(pass, shape) * shape->waiting /
                                        (double)shape->threads;
    const double issuing = thread * t.warps / SCHEDULERS;
    const double groups = (double)tf_ceil_div(traffic->groups, PROCESSORS);
    const double stalling = 1 + fit.thin * 8 / (t.resident * t.warps);

    const int barriers =
        climbs(pass, shape) * (shape->stages - 1) * (shape->split ? 4 * shape->chunks : 2);
    const double life = fit.latency + relayed * fit.ticket +
                        fit.barrier * barriers * (1 + t.warps / 16) +
                        fmax(issuing, longest * fit.serial) +
                        fit.transfer * width * (double)(pass->length * shape->lines);
    return (burden){.memory = traffic->time * CLOCKS_PER_US,
                    .work = fit.work_share * (groups <= t.resident ? fit.lone_wave : 1) * groups *
                            fmax(issuing * stalling, fit.group_start),
                    .waves = fit.wave_share * fmax(1, groups / t.resident) * life,
                    .start = fit.fetch * longest + fit.warp_start * t.warps,
                    .groups = groups};
}

/* The more groups and warps overlap, the nearer the whole comes to the largest of the three. */
static double find_norm(const burden *b, tenancy t)
{
    const double overlapping = fmin(fmin(t.resident, 4), fmax(1, b->groups / 3)) - 1;
    const double occupancy = t.resident * t.warps / MOST_WARPS;
    return fit.sharp + overlapping * (fit.overlap + fit.crowd * occupancy * occupancy);
}

/* Microseconds, or infinity where a bound that is much quicker to find is above the ceiling. */
static double combine(const burden *b, double norm, double ceiling)
{
    const double least = norm <= 2
                             ? sqrt(b->memory * b->memory + b->work * b->work + b->waves * b->waves)
                             : fmax(b->memory, b->work);
    if ((b->start + least) / CLOCKS_PER_US > ceiling)
        return INFINITY;
    const double sum = pow(b->memory, norm) + pow(b->work, norm) + pow(b->waves, norm);
    return (b->start + pow(sum, 1 / norm)) / CLOCKS_PER_US;
}

double tf_hardware_cost(const tf_pass *pass, const tf_shape *shape, const tf_traffic *traffic,
                        double ceiling)
{
    const tenancy t =
        find_tenancy(shape, registers_wanted(pass, shape), tf_shape_shared_bytes(shape, pass));
    const burden b = find_burden(pass, shape, traffic, t);
    return fit.launch + combine(&b, find_norm(&b, t), ceiling - fit.launch);
}

double tf_relay_cost(const tf_pass pair[2], const tf_traffic traffic[2])
{
    const tf_shape *first = &pair[0].shape, *second = &pair[1].shape;
    const tenancy t = find_tenancy(
        first, fmax(registers_wanted(&pair[0], first), registers_wanted(&pair[1], second)),
        tf_max(tf_shape_shared_bytes(first, &pair[0]), tf_shape_shared_bytes(second, &pair[1])));
    const burden a = find_burden(&pair[0], first, &traffic[0], t);
    const burden b = find_burden(&pair[1], second, &traffic[1], t);
    if (pair->relay.lead == pair->relay.blocks) {
        const double both =
            combine(&a, find_norm(&a, t), INFINITY) + combine(&b, find_norm(&b, t), INFINITY);
        const bool crowded = pair->relay.blocks == 1 && t.resident >= 2;
        return fit.launch + fit.handover + both * (1 + crowded * fit.crowded_handover);
    }

    const double block = 1 / (double)pair->relay.lead; /* As a share of the lead. */
    const double occupancy = t.resident * t.warps / MOST_WARPS;
    const double moving = fit.relay_memory * (traffic[0].moving + traffic[1].moving);
    const double translating = fmax(traffic[0].translating, traffic[1].translating);
    const double memory =
        fmax(moving * (1 + fit.coarse_blocks * block),
             translating * (1 + fit.far_blocks * block + fit.far_crowd * occupancy)) +
        traffic[0].missing + traffic[1].missing;
    const burden both = {memory * CLOCKS_PER_US, fit.relay_work * (a.work + b.work),
                         a.waves + b.waves, a.start + b.start, a.groups + b.groups};
    return fit.launch + fit.relay_start +
           combine(&both, fit.relay_norm * find_norm(&both, t), INFINITY);
}

/* A software renderer spends its time on accesses to memory, shared or not: in compiling them,
 * which counts for a share of the plan's runs and grows faster than their number, and in running
 * them. */
double tf_software_cost(const tf_pass *pass, const tf_shape *shape, const tf_traffic *traffic)
{
    enum { LANES = 8, RUNS = 20, CPU_LINE = 64 };
    const double linking = 50e3, compiling = 5e3, crowding = 45;
    const double running = 0.012, missing = 0.02, starting = 2;
    const int transforms = tf_pass_transforms(pass), times = climbs(pass, shape);
    const double exchange = shape->split ? 2.5 + 2 * shape->chunks : 2.3;
    const int convolving = shape->length < pass->length ? 7 : 2;
    double accesses = (double)shape->values *
                      (2 + 1.5 * (pass->steps - transforms) + convolving * (times - transforms));
    for (int i = 1; i < shape->stages; i++) {
        const size_t radix = (size_t)shape->radix[i];
        const size_t values = tf_ceil_div(shape->length / radix, shape->threads) * radix;
        accesses += times * (2 + (double)values * exchange);
    }
    double misses = 0;
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        if (pass->port[name].points > 0)
            misses += (double)(pass->length * shape->lines * tf_port_value_bytes(pass, name)) /
                      (double)tf_min(traffic->run[name], CPU_LINE);
    const double lanes = (double)tf_round_up(shape->threads * shape->lines, LANES);
    return (linking + accesses * (compiling + accesses * crowding)) / RUNS +
           (double)traffic->groups * (starting + accesses * lanes * running + misses * missing);
}

double tf_least_pass_cost(void)
{
    return fit.launch;
}
