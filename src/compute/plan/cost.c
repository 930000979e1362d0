/* Memory, the arithmetic units and shared memory work side by side, and a multiprocessor gets
 * through its groups in waves. None of the four hides the others wholly, so their times add as
 * squares. */
#include "compute/plan/cost.h"

#include "math/integer.h"

#include <math.h>

const tf_gpu tf_default_gpu = {
    .processors = 132,
    .warp = 32,
    .resident_threads = 2048,
    .registers = 65536,
    .shared_bytes = 65536,
    .instruction_rate = 467e3,
    .shared_rate = 233e3,
    .instruction_time = 0.00115,
    .fetch_time = 0.0037,
    .latency = 1.04,
    .dispatch_time = 3.05,
    .cache_bytes = 25.5e6,
    .store_rate = 44.8e3,
    .sector_rate = 143e3,
    .memory_rate = 3.21e6,
    .run_bytes = 20.5,
    .lone_share = 0.05,
    .near_pages = 2150,
    .near_time = 5.3e-5,
    .far_bytes = 420e6,
    .far_time = 0.0334,
};

/* The shared memory that the driver keeps for each group. */
enum { GROUP_RESERVE = 1024 };

/* From 0 where the data fits, to 1 where it is half as large again. */
static double overflow(double bytes, double room)
{
    return tf_smaller(1, tf_larger(0, 2 * (bytes / room - 1)));
}

double tf_memory_time(const tf_work *work, const tf_gpu *gpu, double footprint)
{
    const tf_traffic *stored = &work->port[TF_OUTPUT_PORT];
    /* Part of a sector has to be read before it can be written. */
    double bytes = tf_larger(0, stored->sectors * TF_SECTOR_BYTES - stored->bytes);
    double sectors = 0, pages = 0;
    for (const tf_traffic *port = work->port; port <= stored; port++) {
        bytes += port->bytes * (1 + gpu->run_bytes / port->run);
        sectors += port->sectors;
        pages += port->pages;
    }
    /* Some of what the pass before stored is still in the cache. */
    bytes *= 1 - (work->follows ? tf_smaller(1, gpu->cache_bytes / work->swept) / 2 : 0);
    const double moving =
        tf_larger(overflow(footprint, gpu->cache_bytes) * bytes / gpu->memory_rate,
                  tf_larger(stored->requests / gpu->store_rate, sectors / gpu->sector_rate));
    /* Past the last cache of translations, the first one misses sooner too. */
    const double far = overflow(work->swept, gpu->far_bytes);
    return tf_larger(work->groups *
                         (moving + (pages > gpu->near_pages ? pages * gpu->near_time : 0)),
                     far * work->swept / TF_PAGE_BYTES * gpu->far_time) +
           far * work->groups * pages * gpu->near_time / 3;
}

/* An exchange keeps old and new values alive together. */
static double wanted_registers(double words)
{
    return 1.85 * words + 4;
}

static double allowed_registers(const tf_gpu *gpu, double threads)
{
    return tf_smaller(255, gpu->registers / (ceil(threads / gpu->warp / 4) * 4 * gpu->warp));
}

int tf_spare_registers(const tf_pass *pass, const tf_phases *phases, const tf_target *target)
{
    enum { FEW_WORDS = 16 };
    const tf_gpu *gpu = &target->gpu;
    const double groups = ceil((double)tf_pass_lines(pass) / pass->shape.lines / gpu->processors);
    const double words = (double)tf_thread_values(pass, phases) * (pass->double_precision ? 4 : 2);
    /* Small threads are held back by their number, and not by their registers. */
    return (int)tf_larger(words <= FEW_WORDS ? FEW_WORDS : 0,
                          allowed_registers(gpu, groups * pass->shape.threads) -
                              wanted_registers(words));
}

double tf_pass_time(const tf_work *work, const tf_gpu *gpu, double footprint, double memory_time)
{
    /* The compiler spills what does not fit. */
    const double wanted = wanted_registers(work->words),
                 allowed = allowed_registers(gpu, work->threads);
    const double crowding = tf_larger(1, wanted / allowed),
                 spilling = crowding * crowding * tf_larger(1, crowding - 0.5);
    /* The count of registers is a guess, so it is not rounded to whole groups. */
    const double resident = tf_larger(
        1, tf_smaller(floor(tf_smaller(gpu->resident_threads / work->threads,
                                       gpu->shared_bytes / (work->shared_bytes + GROUP_RESERVE))),
                      gpu->registers / work->threads / wanted - 0.5));

    double requests = 0;
    for (int port = 0; port < TF_PORTS; port++)
        requests += work->port[port].requests;
    const double issuing = spilling * work->instructions / gpu->instruction_rate;
    const double sharing = (work->shared_traffic + requests * TF_LINE_BYTES) / gpu->shared_rate;
    const double chain = spilling * work->chain * gpu->instruction_time;
    const double life =
        gpu->latency + sqrt((issuing + sharing) * (issuing + sharing) + chain * chain);
    const double groups = ceil(work->groups / gpu->processors),
                 waves = tf_larger(1, groups / resident) * life;
    /* Nothing hides the first group's chain. Data that overflows the cache evicts its code too. */
    const double first = work->chain * (gpu->instruction_time +
                                        overflow(footprint, gpu->cache_bytes) * gpu->fetch_time);
    /* With few groups resident, memory waits between one's store and the next one's load. */
    const double gaps =
        groups > 1 ? gpu->lone_share * memory_time / tf_smaller(groups, resident) : 0;
    return gpu->dispatch_time + first + gaps +
           sqrt(memory_time * memory_time +
                groups * groups * (issuing * issuing + sharing * sharing) + waves * waves);
}

/* It spends its time on accesses to memory: in running them, and above all in compiling them. */
double tf_software_time(const tf_work *work)
{
    const double compiling = 300, running = 0.012, starting = 2;
    double requests = 0;
    for (int port = 0; port < TF_PORTS; port++)
        requests += work->port[port].requests;
    return compiling * work->thread_accesses +
           work->groups * (starting + running * (work->thread_accesses * work->threads + requests));
}

size_t tf_padded_shared_bytes(size_t bytes, const tf_target *target)
{
    if (target->software || bytes == 0)
        return bytes;
    /* Beyond a sixteenth, padding is not worth crowding out another group. */
    const size_t needed = bytes + bytes / 16 + 128, all = (size_t)target->gpu.shared_bytes;
    const size_t share = all / tf_max(all / (needed + GROUP_RESERVE), 1) / 256 * 256;
    const size_t room =
        bytes <= all / 16 ? SIZE_MAX : tf_max(share, needed + GROUP_RESERVE) - GROUP_RESERVE;
    return tf_min(tf_min(room, bytes + bytes / 8 + 256), target->limits.shared_bytes);
}
