/* The spectrum of real data is Hermitian: X[-j][-k] = conj X[j][k]. So a complex transform of a
 * real array moves only half of its result over the bus, and the cores fill in the rest. */
#include "api/objects.h"
#include "math/integer.h"
#include "python/bridge/device.h"

enum { PIECE_BYTES = 64 << 10, LEAST_SHARED_BYTES = 1 << 20 };

/* The array is [line][n][inner], where n is the last transformed axis. */
typedef struct mirroring {
    void *spectrum;
    const size_t *shape;
    const bool *transformed;
    size_t axis, lines, n, inner, piece_lines;
    bool double_precision, inverse;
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
    static void name(const mirroring *job, size_t line)                                            \
    {                                                                                              \
        typedef number real;                                                                       \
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

static void mirror_piece(void *user, size_t piece)
{
    const mirroring *job = user;
    const size_t first = piece * job->piece_lines;
    for (size_t line = first; line < tf_min(first + job->piece_lines, job->lines); line++)
        (job->double_precision ? mirror_doubles : mirror_floats)(job, line);
}

static texfft_status mirror(texfft_context *context, void *arguments)
{
    mirroring *job = arguments;
    const size_t line_bytes = job->n * job->inner * (job->double_precision ? 16 : 8);
    const bool large = job->lines * line_bytes >= LEAST_SHARED_BYTES;
    job->piece_lines = tf_ceil_div(PIECE_BYTES, line_bytes);
    tf_pool_run(large ? tf_transfer_pool(context->device) : NULL,
                tf_ceil_div(job->lines, job->piece_lines), mirror_piece, job);
    return TEXFFT_OK;
}

void texfft_python_mirror(python_device *device, void *spectrum, size_t rank, const size_t *shape,
                          const bool *transformed, bool double_precision, bool inverse)
{
    mirroring job = {spectrum,
                     shape,
                     transformed,
                     .axis = rank - 1,
                     .lines = 1,
                     .inner = 1,
                     .double_precision = double_precision,
                     .inverse = inverse};
    for (; !transformed[job.axis]; job.axis--)
        job.inner *= shape[job.axis];
    job.n = shape[job.axis];
    for (size_t axis = 0; axis < job.axis; axis++)
        job.lines *= shape[axis];
    python_run(device, mirror, &job);
}
