/* The instructions and the registers of a work group, counted from its phases. */
#include "compute/plan/work.h"
#include "math/integer.h"

enum { PRODUCT = 4, INDEXING = 4 }; /* Instructions. */

/* For each value in a phase. */
typedef struct steps_work {
    double arithmetic, table_reads;
    bool multiplies; /* By the kernel port. */
} steps_work;

static void add_step(steps_work *sum, const tf_phases *phases, const tf_step *step)
{
    /* The twiddles between factors and the chirp scatter a warp's reads over their tables. */
    static const double table_reads[TF_LEAVE_STEP + 1] = {
        [TF_TWIDDLE_STEP] = 2, [TF_REAL_STEP] = 0.5,     [TF_CHIRP_STEP] = 8,
        [TF_ENTER_STEP] = 0.5, [TF_CONVOLVE_STEP] = 0.5, [TF_LEAVE_STEP] = 0.5};
    const tf_digit *digit = &phases->digit[step->digit];
    sum->multiplies |= step->kind == TF_KERNEL_STEP;
    sum->table_reads += table_reads[step->kind];
    sum->arithmetic +=
        step->kind == TF_STAGE_STEP ? digit->instructions / (double)digit->count : 2 * PRODUCT;
    /* Half of a stage's twiddles are fetched, and the others are products. */
    if (step->kind == TF_STAGE_STEP && digit->weight[TF_FREQUENCY] > 1) {
        sum->arithmetic += 1.5 * PRODUCT * (1 - 1 / (double)digit->count);
        sum->table_reads += 0.25;
    }
}

static void add_phase(const tf_pass *pass, const tf_phases *phases, int i, steps_work steps,
                      size_t warp, tf_work *work)
{
    const tf_shape *shape = &pass->shape;
    const tf_phase *phase = &phases->phase[i];
    const size_t threads = (size_t)shape->threads,
                 butterflies = phase->line_butterflies * (size_t)shape->lines;
    const size_t full_rounds = (butterflies - 1) / threads;
    const double rounds = (double)full_rounds + 1, held = (double)phase->held_values;
    const double slots = (double)full_rounds * work->threads +
                         (double)tf_round_up(butterflies - full_rounds * threads, warp);
    const double words = pass->double_precision ? 4 : 2,
                 chunks = shape->turns > 2 ? shape->turns / 2.0 : 1;
    const bool even = butterflies % threads == 0 && tf_is_power_of_two(butterflies);

    double accesses = 0, passages = 0, addresses = 0; /* For each value. */
    for (int side = -1; side <= 1; side += 2) {
        const bool exchange = i + side >= 0 && i + side < phases->count;
        const tf_digits changed = exchange ? phase->digits ^ phase[side].digits : 0;
        /* Rader's order comes from a table, and scatters a warp over the banks. */
        const bool scatters = tf_by_rader(shape) && (changed & phase->digits & phases->inner);
        accesses += !exchange ? 1
                              : (shape->turns > 1 ? 2 : 1) * (scatters  ? 2 * chunks
                                                              : changed ? chunks
                                                                        : (3 + chunks) / 4);
        passages += exchange + 2 * scatters;
        addresses = tf_larger(addresses, scatters ? chunks : exchange && !even ? chunks / held : 0);
    }
    const double each = held * (steps.arithmetic * words / 2 + accesses) +
                        INDEXING * (i > 0 && i + 1 < phases->count ? 2 : 4) * (even ? 1 : 2);
    work->instructions += slots * each;
    work->chain += rounds * each;
    work->thread_accesses += rounds * held * accesses;
    work->shared_traffic += slots * held * (passages + steps.table_reads) * words * sizeof(float);
    /* Addresses stay in registers from turn to turn. So do some of the kernel's values on their
     * way, and the partial sums of a large butterfly. */
    const double beside =
        (shape->turns > 1 ? addresses : 0) + steps.multiplies * words / 4 + (held > 32);
    work->words = tf_larger(work->words, rounds * held * (words + beside / 2));
}

void tf_count_instructions(const tf_pass *pass, const tf_phases *phases, size_t warp, tf_work *work)
{
    work->threads = (double)tf_round_up((size_t)pass->shape.threads, warp);
    work->words = work->instructions = work->chain = work->thread_accesses = work->shared_traffic =
        0;
    const tf_step *step = phases->step;
    for (int i = 0; i < phases->count; i++) {
        steps_work steps = {0};
        for (; step < phases->step + phases->steps && step->phase == i; step++)
            add_step(&steps, phases, step);
        add_phase(pass, phases, i, steps, warp, work);
    }
    work->shared_bytes = pass->shape.shared_bytes;
}
