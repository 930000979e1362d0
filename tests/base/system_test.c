/* Cores and shared loops. Built with _GNU_SOURCE, for the affinity mask. */
#include "base/parallel.h"
#include "base/system.h"
#include "support/support.h"

#include <sched.h>

static void cores_follow_the_affinity_mask(void **state)
{
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(tf_cores(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(tf_cores(), CPU_COUNT(&all));
}

typedef struct visit {
    int count, thread;
} visit;

static void note_visit(void *visits, size_t item, int thread)
{
    visit *own = (visit *)visits + item;
    *own = (visit){own->count + 1, thread};
}

static void a_shared_loop_visits_each_item_once(void **state)
{
    (void)state;
    enum { MOST = 150 };
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        visit visits[MOST] = {0};
        const size_t count = round < 2 ? (size_t)round : support_random_below(&seed, MOST);
        const int threads = 1 + (int)support_random_below(&seed, TF_MOST_THREADS + 10);
        tf_parallel(count, threads, note_visit, visits);
        for (size_t i = 0; i < MOST; i++) {
            assert_int_equal(visits[i].count, i < count);
            assert_in_range(visits[i].thread, 0, threads - 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_follow_the_affinity_mask),
        cmocka_unit_test(a_shared_loop_visits_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
