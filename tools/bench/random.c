/* Sizes that nobody chose, drawn from a seed. They show whether the speed of the other groups holds
 * away from their round numbers. */
#include "bench/contender.h"

#include "math/integer.h"
#include "verify/values.h"

#include <math.h>

enum { CASES = 32, KINDS = TEXFFT_REAL_CONVOLUTION + 1 };

/* The kinds, the ranks and the two sorts of length take turns, and the seed decides the rest. */
static bench_problem draw(size_t index, uint64_t *seed)
{
    /* Of a batch's smallest array, by rank. */
    static const double least_octaves[] = {6, 10, 15};
    const size_t kind = index % KINDS, round = index / KINDS;
    const int rank = 1 + (int)((kind + round) % 3);
    const bool smooth = (kind + round) % 2 == 0;
    const bool batched = verify_uniform(seed, 0, 1) < (rank == 1 ? 0.75 : 0.25);

    /* Rounding the lengths keeps this within 2^20 to 2^25 values. */
    const double all_octaves = verify_uniform(seed, 20.5, 24.5);
    double octaves = batched ? verify_uniform(seed, least_octaves[rank - 1], 19) : all_octaves;
    bench_problem problem = {.kind = (texfft_kind)kind};
    for (int axis = 0; axis < rank; axis++) {
        const int left = rank - axis;
        const double share = left == 1 ? octaves : octaves / left * verify_uniform(seed, 0.8, 1.2);
        const size_t length = (size_t)exp2(share);
        const size_t largest_prime = verify_uniform(seed, 0, 1) < 0.5 ? 7 : TF_LARGEST_RADIX_PRIME;
        problem.size[axis] = smooth ? tf_next_smooth(length, largest_prime) : length;
        octaves -= log2((double)problem.size[axis]);
    }
    if (batched)
        problem.batch = (size_t)lrint(exp2(all_octaves) / (double)bench_problem_values(&problem));
    return problem;
}

texfft_status bench_run_random(bench_session *session)
{
    uint64_t seed = bench_hash(session->seed);
    for (size_t index = 0; index < CASES; index++) {
        const bench_problem problem = draw(index, &seed);
        TF_TRY(bench_compare(session, &problem));
    }
    return TEXFFT_OK;
}
