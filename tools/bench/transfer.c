/* Transfers as a caller meets them: a plan with one end on the host. Its one pass over short lines
 * is counted too, and on a GPU takes about a fiftieth of the time. */
#include "bench/contender.h"

#include "math/integer.h"

enum { LINE = 256, MOST_VALUES = 1 << 25 };

static const struct {
    const char *name;
    bool upload, mapped;
} routes[] = {
    {"upload, malloc", true, false},
    {"upload, host_alloc", true, true},
    {"download, malloc", false, false},
    {"download, host_alloc", false, true},
};

static texfft_status measure_route(const bench_session *session, const bench_workload *work,
                                   size_t route, bench_record *record)
{
    bench_settings settings = bench_resident(session);
    *(routes[route].upload ? &settings.input : &settings.output) = TEXFFT_HOST;
    settings.mapped = routes[route].mapped;
    bench_measurement result;
    TF_TRY(bench_measure(session, &bench_texfft, work, &settings, &result));
    record->us[BENCH_TEXFFT] = result.us;
    record->error = result.error;
    record->extras[0].key = "gb_per_s";
    record->extras[0].value = (double)work->input.bytes / result.us / 1000;
#if BENCH_HAVE_CUDA
    if (session->columns & 1U << BENCH_COPY &&
        bench_measure(session, &bench_cuda_copy, work, &settings, &result) == TEXFFT_OK) {
        record->us[BENCH_COPY] = result.us;
        record->extras[1].key = "cuda_pinned_gb_per_s";
        record->extras[1].value = (double)work->input.bytes / result.us / 1000;
    }
#endif
    return TEXFFT_OK;
}

texfft_status bench_run_transfer(bench_session *session)
{
    const size_t lines = tf_ceil_div(tf_min(MOST_VALUES, session->most_values), LINE);
    const bench_problem problem = {TEXFFT_FORWARD, {LINE}, lines};
    bench_workload work = {0};
    texfft_status status = TEXFFT_OK;
    for (size_t route = 0; route < TF_COUNT(routes) && status == TEXFFT_OK; route++) {
        bench_record record = {0};
        snprintf(record.name, sizeof record.name, "%s, %.3g MiB", routes[route].name,
                 (double)(lines * LINE * 2 * sizeof(float)) / (1 << 20));
        if (!bench_wants(session, record.name, 0))
            continue;
        if (!work.input.numbers)
            status = bench_workload_create(&work, &problem, false);
        if (status == TEXFFT_OK)
            status = bench_report(session, measure_route(session, &work, route, &record), &record);
    }
    bench_workload_destroy(&work);
    return status;
}
