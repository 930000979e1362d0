/* The stopwatch that every library is timed with. It reads the host's clock around a batch of
 * runs, so the cost of queueing counts wherever it exceeds the GPU's own time. */
#include "bench/bench.h"

#include "base/system.h"
#include "common/opengl.h"
#include "gl/trial.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 9, LEAST_SAMPLES = 3, MOST_RUNS_A_BATCH = 1 << 16 };

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Negative on failure. */
static double time_batch(bool (*run)(void *), bool (*finish)(void *), void *user, int runs)
{
    const double start = tf_seconds();
    for (int i = 0; i < runs; i++)
        if (!run(user))
            return -1;
    return finish(user) ? tf_seconds() - start : -1;
}

double bench_time(const bench_session *session, bool (*run)(void *user), bool (*finish)(void *user),
                  void *user)
{
    /* The warm-up also finds how many runs fill one sample. */
    const double warm_up = fmax(session->seconds / 3, session->dozes ? TF_WAKING_SECONDS : 0);
    const double sample_seconds = session->seconds / MOST_SAMPLES;
    int runs = 1;
    for (double warmed = 0; warmed < warm_up;) {
        const double seconds = time_batch(run, finish, user, runs);
        if (seconds < 0)
            return 0;
        warmed += seconds;
        runs = (int)fmin(ceil(runs * fmin(sample_seconds / seconds, 8)), MOST_RUNS_A_BATCH);
    }
    double samples[MOST_SAMPLES], spent = 0;
    size_t count = 0;
    /* Slow cases stop early, at an odd count. */
    while (count < MOST_SAMPLES &&
           (count < LEAST_SAMPLES || count % 2 == 0 || spent < 2 * session->seconds)) {
        const double seconds = time_batch(run, finish, user, runs);
        if (seconds < 0)
            return 0;
        spent += seconds;
        samples[count++] = seconds / runs;
    }
    qsort(samples, count, sizeof *samples, by_value);
    return 1e6 * samples[count / 2];
}

bool bench_finish_gl(void *user)
{
    (void)user;
    glFinish();
    return true;
}
