/* The fragment engine's tuned plan against its classic radix-2 schedule, on textures that hold two
 * complex pictures. The classic time is the better of all lookup and the balanced stages. */
#include "bench/contender.h"

#include "math/integer.h"

static const struct {
    bench_column column;
    texfft_schedule schedule;
    unsigned flags;
} variants[] = {
    {BENCH_TEXFFT, TEXFFT_SCHEDULE_FAST, 0},
    {BENCH_TUNED, TEXFFT_SCHEDULE_FAST, TEXFFT_PLAN_TUNE},
    {BENCH_CLASSIC, TEXFFT_SCHEDULE_CLASSIC, 0},
    {BENCH_CLASSIC, TEXFFT_SCHEDULE_BALANCED, 0},
};

static texfft_status measure_variants(const bench_session *session, const bench_workload *work,
                                      bench_record *record)
{
    for (size_t i = 0; i < TF_COUNT(variants); i++) {
        const bench_settings settings = {.context = session->context,
                                         .engine = TEXFFT_ENGINE_FRAGMENT,
                                         .schedule = variants[i].schedule,
                                         .flags = variants[i].flags,
                                         .input = TEXFFT_TEXTURE,
                                         .output = TEXFFT_TEXTURE,
                                         .format = TEXFFT_RGBA32F};
        bench_measurement result;
        TF_TRY(bench_measure(session, &bench_texfft, work, &settings, &result));
        double *us = &record->us[variants[i].column];
        *us = *us > 0 && *us < result.us ? *us : result.us;
        record->error = variants[i].column == BENCH_TEXFFT ? result.error : record->error;
    }
    record->extras[0].key = "classic_over_tuned";
    record->extras[0].value = record->us[BENCH_CLASSIC] / record->us[BENCH_TUNED];
    return TEXFFT_OK;
}

texfft_status bench_run_fragment(bench_session *session)
{
    for (size_t side = 1024; side <= 2048; side *= 2) {
        const bench_problem problem = {TEXFFT_FORWARD, {side, side}, 2};
        bench_record record = {0};
        bench_problem_name(&problem, record.name, sizeof record.name);
        if (!bench_wants(session, record.name, bench_problem_values(&problem)))
            continue;
        bench_workload work;
        texfft_status status = bench_workload_create(&work, &problem, false);
        if (status == TEXFFT_OK)
            status = measure_variants(session, &work, &record);
        bench_workload_destroy(&work);
        TF_TRY(bench_report(session, status, &record));
    }
    return TEXFFT_OK;
}
