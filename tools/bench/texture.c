/* Transforms from one texture to another, beside the same work from one buffer to another. */
#include "bench/contender.h"

#include "math/integer.h"

/* A bloom has the frame's extent within its padded size, and a plane for each channel in a buffer.
 */
static const struct {
    const char *name;
    texfft_format format;
    bench_problem problem;
    size_t frame[2];
} cases[] = {
    {"rgba32f 256x256 batch=8", TEXFFT_RGBA32F, {TEXFFT_FORWARD, {256, 256}, 8}, {0}},
    {"rgba32f 512x512 batch=8", TEXFFT_RGBA32F, {TEXFFT_FORWARD, {512, 512}, 8}, {0}},
    {"rg32f 1024x1024", TEXFFT_RG32F, {TEXFFT_FORWARD, {1024, 1024}, 0}, {0}},
    {"rg32f 2048x2048", TEXFFT_RG32F, {TEXFFT_FORWARD, {2048, 2048}, 0}, {0}},
    {"rgba32f 2048x2048 batch=2", TEXFFT_RGBA32F, {TEXFFT_FORWARD, {2048, 2048}, 2}, {0}},
    {"rg32f 4096x4096", TEXFFT_RG32F, {TEXFFT_FORWARD, {4096, 4096}, 0}, {0}},
    {"bloom 1080x1920 batch=3",
     TEXFFT_RGBA16F,
     {TEXFFT_REAL_CONVOLUTION, {1536, 2560}, 3},
     {1080, 1920}},
    {"bloom 2160x3840 batch=4",
     TEXFFT_RGBA16F,
     {TEXFFT_REAL_CONVOLUTION, {2560, 4608}, 4},
     {2160, 3840}},
};

static texfft_status measure(bench_session *session, const bench_workload *work,
                             texfft_format format, bench_record *record)
{
    bench_settings settings = bench_resident(session);
    bench_measurement result;
    TF_TRY(bench_measure(session, &bench_texfft, work, &settings, &result));
    record->us[BENCH_BUFFER] = result.us;
    settings.input = settings.output = TEXFFT_TEXTURE;
    settings.format = format;
    TF_TRY(bench_measure(session, &bench_texfft, work, &settings, &result));
    record->us[BENCH_TEXFFT] = result.us;
    record->error = result.error;
    if (!bench_is_cropped(work))
        bench_compare_placed(session, work, 1U << BENCH_CUFFT, record);
    return TEXFFT_OK;
}

texfft_status bench_run_texture(bench_session *session)
{
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        if (!bench_wants(session, cases[i].name, bench_problem_values(&cases[i].problem)))
            continue;
        bench_record record = {0};
        snprintf(record.name, sizeof record.name, "%s", cases[i].name);
        bench_workload work;
        texfft_status status = bench_workload_create(&work, &cases[i].problem, false);
        if (status == TEXFFT_OK && cases[i].frame[0])
            bench_workload_crop(&work, cases[i].frame[0], cases[i].frame[1]);
        if (status == TEXFFT_OK)
            status = measure(session, &work, cases[i].format, &record);
        bench_workload_destroy(&work);
        TF_TRY(bench_report(session, status, &record));
    }
    return TEXFFT_OK;
}
