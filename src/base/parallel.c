/* Shares a loop among threads that last as long as it does. */
#include "base/parallel.h"

#include "base/system.h"

typedef struct share {
    void (*body)(void *user, size_t item, int thread);
    void *user;
    size_t first, end;
    tf_thread thread;
    int number;
    bool started;
} share;

static void run_share(void *argument)
{
    const share *own = argument;
    for (size_t item = own->first; item < own->end; item++)
        own->body(own->user, item, own->number);
}

void tf_parallel(size_t count, int threads, void (*body)(void *user, size_t item, int thread),
                 void *user)
{
    size_t used = threads < 1 ? 1 : threads > TF_MOST_THREADS ? TF_MOST_THREADS : (size_t)threads;
    if (used > count)
        used = count;
    share shares[TF_MOST_THREADS];
    for (size_t i = 0, first = 0; i < used; first = shares[i++].end) {
        const size_t end = first + count / used + (i < count % used);
        shares[i] =
            (share){.body = body, .user = user, .first = first, .end = end, .number = (int)i};
        shares[i].started = i > 0 && tf_thread_start(&shares[i].thread, run_share, &shares[i]);
    }
    for (size_t i = 0; i < used; i++) {
        if (shares[i].started)
            tf_thread_join(&shares[i].thread);
        else
            run_share(&shares[i]);
    }
}
