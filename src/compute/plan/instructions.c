/* The instructions of a work group, counted from its phases. */
#include "compute/plan/work.h"
#include "math/integer.h"

#include <math.h>

enum { PRODUCT = 4, INDEXING = 4 };

void tf_count_instructions(const tf_pass *pass, const tf_phases *phases, size_t warp, tf_work *work)
{
    const tf_shape *shape = &pass->shape;
    const size_t threads = (size_t)shape->threads;
    const double words = pass->double_precision ? 4 : 2;
    work->threads = (double)tf_round_up(threads, warp);
    work->words = work->instructions = work->chain = work->thread_accesses = work->shared_traffic =
        0;
    const tf_step *step = phases->step;
    for (int i = 0; i < phases->count; i++) {
        const tf_phase *phase = &phases->phase[i];
        double arithmetic = 0, table_reads = 0; /* For each value. */
        for (; step < phases->step + phases->steps && step->phase == i; step++) {
            const tf_digit *digit = &phases->digit[step->digit];
            const bool twiddled = digit->weight[TF_FREQUENCY] > 1;
            if (step->kind != TF_STAGE_STEP) {
                arithmetic += 2 * PRODUCT;
                table_reads += step->kind == TF_TWIDDLE_STEP ? 4
                               : step->kind == TF_CHIRP_STEP ? 16
                                                             : step->kind != TF_KERNEL_STEP;
                continue;
            }
            /* Half of a stage's twiddles are fetched, and the others are products. */
            arithmetic +=
                (digit->instructions + twiddled * 1.5 * PRODUCT * ((double)digit->count - 1)) /
                (double)digit->count;
            table_reads += twiddled * 0.5;
        }
        const double held = (double)phase->held_values;
        const size_t butterflies = phase->line_butterflies * (size_t)shape->lines;
        const size_t rounds = tf_ceil_div(butterflies, threads);
        const double slots = (double)(rounds - 1) * work->threads +
                             (double)tf_round_up(butterflies - (rounds - 1) * threads, warp);
        const int sides = (i > 0) + (i + 1 < phases->count);
        /* Rader's order scatters a warp over the banks. */
        const int scattering =
            tf_by_rader(shape) && (phase->digits & phases->inner)
                ? !(phase[-1].digits & phases->inner) + !(phase[1].digits & phases->inner)
                : 0;
        const double accesses = held * (sides * (shape->turns > 1 ? 2 : 1) + 2 - sides);
        const double indexing =
            INDEXING * (sides == 2 ? 2 : 4) * (tf_is_power_of_two(butterflies) ? 1 : 2) +
            held * scattering * INDEXING;
        work->words = fmax(work->words, words * held * (double)rounds);
        const double each = held * arithmetic * words / 2 + accesses + indexing;
        work->instructions += slots * each;
        work->chain += (double)rounds * each;
        work->thread_accesses +=
            (double)rounds * accesses * (shape->turns > 2 ? shape->turns / 2.0 : 1);
        work->shared_traffic +=
            slots * held * (sides + 2 * scattering + table_reads / 2) * words * sizeof(float);
    }
    work->barriers = (phases->count - 1) * 2 * shape->turns;
    work->shared_bytes = shape->shared_bytes;
}
