/* The spectrum of real data is Hermitian: X[-j][-k] = conj X[j][k]. So a complex transform of a
 * real array moves only half of its result over the bus, and the cores fill in the rest. */
#include "base/parallel.h"
#include "base/system.h"
#include "math/integer.h"
#include "python/bridge/bridge.h"

/* A thread takes about as long to start as this much takes to fill. */
enum { BYTES_FOR_A_THREAD = 2 << 20, MOST_THREADS = 12 };

/* The array is [line][n][inner], where n is the last transformed axis. */
typedef struct mirroring {
    void *spectrum;
    const size_t *shape;
    const bool *transformed;
    size_t axis, n, inner;
    bool inverse;
} mirroring;

/* The line whose transformed indices are the negatives of this one's. */
static size_t opposite_line(const mirroring *job, size_t line)
{
    size_t opposite = 0, step = 1;
    for (size_t axis = job->axis; axis-- > 0;) {
        const size_t length = job->shape[axis], index = line % length;
        opposite += step * (job->transformed[axis] ? (length - index) % length : index);
        step *= length;
        line /= length;
    }
    return opposite;
}

/* Each call touches the first half of its own line and the second half of the opposite one, so no
 * two calls meet. */
#define DEFINE_MIRROR(name, number)                                                                \
    static void name(void *user, size_t line, int thread)                                          \
    {                                                                                              \
        typedef number real;                                                                       \
        (void)thread;                                                                              \
        const mirroring *job = user;                                                               \
        const size_t n = job->n, run = 2 * job->inner;                                             \
        real *from = (real *)job->spectrum + line * n * run;                                       \
        real *to = (real *)job->spectrum + opposite_line(job, line) * n * run;                     \
        const real sign = job->inverse ? 1 : -1;                                                   \
        for (size_t k = 1; 2 * k < n; k++)                                                         \
            for (size_t i = 0; i < run; i += 2) {                                                  \
                to[(n - k) * run + i] = from[k * run + i];                                         \
                to[(n - k) * run + i + 1] = sign * from[k * run + i + 1];                          \
            }                                                                                      \
        for (size_t i = 1; job->inverse && i < (n / 2 + 1) * run; i += 2)                          \
            from[i] = -from[i];                                                                    \
    }

DEFINE_MIRROR(mirror_floats, float)
DEFINE_MIRROR(mirror_doubles, double)

void texfft_python_mirror(void *spectrum, size_t rank, const size_t *shape, const bool *transformed,
                          bool double_precision, bool inverse)
{
    mirroring job = {spectrum, shape, transformed, rank - 1, .inner = 1, .inverse = inverse};
    for (; !transformed[job.axis]; job.axis--)
        job.inner *= shape[job.axis];
    job.n = shape[job.axis];
    size_t lines = 1;
    for (size_t axis = 0; axis < job.axis; axis++)
        lines *= shape[axis];

    const size_t bytes = lines * job.n * job.inner * (double_precision ? 16 : 8);
    size_t threads = tf_min(tf_min(bytes / BYTES_FOR_A_THREAD, lines), MOST_THREADS);
    threads = threads > 1 ? tf_min(threads, (size_t)tf_cores()) : 1;
    tf_parallel(lines, (int)threads, double_precision ? mirror_doubles : mirror_floats, &job);
}
