/* The time to plan in a new context: first with an empty cache folder, then with what that left.
 * No other group has these sizes, but the driver's own shader cache may still know them. */
#include "bench/contender.h"

#include "math/integer.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const bench_problem problems[] = {
    {TEXFFT_FORWARD, {64, 32}, 0},
    {TEXFFT_FORWARD, {512, 512}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {720, 1280}, 0},
    {TEXFFT_REAL_CONVOLUTION, {1200, 1600}, 0},
    {TEXFFT_FORWARD, {1013, 1021}, 0},
};

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

static texfft_status plan_once(const bench_session *session, const bench_workload *work,
                               const char *folder, bench_measurement *result)
{
    bench_settings settings = bench_resident(session);
    TF_TRY(texfft_context_create(
        &settings.context,
        &(texfft_context_desc){.flags = TEXFFT_CONTEXT_CACHE, .cache_directory = folder}));
    bench_session brief = *session; /* The plan runs only to be checked. */
    brief.seconds = 0;
    const texfft_status status = bench_measure(&brief, &bench_texfft, work, &settings, result);
    texfft_context_destroy(settings.context);
    return status;
}

static texfft_status measure_planning(const bench_session *session, const bench_workload *work,
                                      bench_record *record)
{
    const char *temporary = getenv("TMPDIR");
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/texfft-bench-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "cannot create %s: %s", folder, strerror(errno));
    bench_measurement cold = {0}, warm[3] = {{0}};
    texfft_status status = plan_once(session, work, folder, &cold);
    for (size_t i = 0; i < TF_COUNT(warm) && status == TEXFFT_OK; i++)
        status = plan_once(session, work, folder, &warm[i]);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

    const double a = warm[0].planning_us, b = warm[1].planning_us, c = warm[2].planning_us;
    record->us[BENCH_TEXFFT] = fmax(fmin(a, b), fmin(fmax(a, b), c)); /* The median. */
    record->error = warm[0].error;
    record->extras[0].key = "cold_us";
    record->extras[0].value = cold.planning_us;
    return status;
}

texfft_status bench_run_planning(bench_session *session)
{
    for (const bench_problem *problem = problems; problem < problems + TF_COUNT(problems);
         problem++) {
        bench_record record = {0};
        bench_problem_name(problem, record.name, sizeof record.name);
        if (!bench_wants(session, record.name, bench_problem_values(problem)))
            continue;
        bench_workload work;
        texfft_status status = bench_workload_create(&work, problem, false);
        if (status == TEXFFT_OK)
            status = measure_planning(session, &work, &record);
        bench_workload_destroy(&work);
        TF_TRY(bench_report(session, status, &record));
    }
    return TEXFFT_OK;
}
