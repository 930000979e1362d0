/* Checks and times each library on a problem, in place and out of place. */
#include "bench/contender.h"

#include "bench/probe.h"
#include "common/print.h"
#include "math/integer.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* Where two fill one column, the faster counts. */
static const struct {
    const bench_contender *contender;
    bench_column column;
} entrants[] = {
    {&bench_texfft, BENCH_TEXFFT},  {&bench_texfft, BENCH_TUNED}, {&bench_gl_copy, BENCH_COPY},
#if BENCH_HAVE_CUDA
    {&bench_cuda_copy, BENCH_COPY}, {&bench_cufft, BENCH_CUFFT},
#endif
#if BENCH_HAVE_VKFFT
    {&bench_vkfft, BENCH_VKFFT},
#endif
#if BENCH_HAVE_FFTW
    {&bench_fftw, BENCH_FFTW},
#endif
};

unsigned bench_built_peers(void)
{
    unsigned columns = 0;
    for (size_t i = 0; i < TF_COUNT(entrants); i++)
        if (entrants[i].contender != &bench_texfft)
            columns |= 1U << entrants[i].column;
    return columns;
}

bench_settings bench_resident(const bench_session *session)
{
    return (bench_settings){.context = session->context,
                            .engine = session->engine,
                            .input = TEXFFT_BUFFER,
                            .output = TEXFFT_BUFFER};
}

static void describe(const texfft_plan_info *plan, const bench_workload *work,
                     const bench_settings *settings, const bench_measurement *result)
{
    printf("    %s%s%s: %.1f us, planned in %.0f ms, %zu KiB of scratch\n",
           work->in_place ? "in place" : "out of place",
           settings->output == TEXFFT_TEXTURE ? ", textures" : "",
           settings->flags & TEXFFT_PLAN_TUNE ? ", tuned" : "", result->us,
           result->planning_us / 1000, plan->scratch_bytes >> 10);
    for (const char *line = plan->description; *line;) {
        const size_t length = strcspn(line, "\n");
        printf("    | %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

/* Fills the output with NaN, so that the last library's answer cannot pass for the next one's. */
static void poison_chunk(void *user, size_t index, int part)
{
    (void)part;
    const bench_workload *work = user;
    const bench_chunk chunk = bench_chunk_at(work, &work->output, index);
    memset(chunk.numbers, 0xff, chunk.count * tf_value_bytes(work->output.real, false));
}

static texfft_status check_and_time(const bench_session *session, const bench_contender *contender,
                                    const bench_workload *work, void *state, double tolerance,
                                    bench_measurement *result)
{
    if (!contender->run(state) || !contender->finish(state))
        return TEXFFT_ERROR_DRIVER;
    if (contender->read) {
        bench_share(bench_chunk_count(&work->output), poison_chunk, (void *)work);
        if (!contender->read(state))
            return TEXFFT_ERROR_DRIVER;
        result->error = bench_output_error(work);
        if (!(result->error <= tolerance))
            return TF_FAIL(TEXFFT_ERROR_DRIVER, "the output is wrong, with an error of %.1e",
                           result->error);
    }
    result->us = bench_time(session, contender->run, contender->finish, state);
    return result->us > 0 ? TEXFFT_OK : TEXFFT_ERROR_DRIVER;
}

texfft_status bench_measure(const bench_session *session, const bench_contender *contender,
                            const bench_workload *work, const bench_settings *settings,
                            bench_measurement *result)
{
    *result = (bench_measurement){0};
    void *state = NULL;
    texfft_status status = contender->create(&state, work, settings);
    if (status == TEXFFT_OK) {
        const bool halves = contender == &bench_texfft && settings->format == TEXFFT_RGBA16F;
        status = check_and_time(session, contender, work, state,
                                halves ? 0x1p-11 : contender->tolerance, result);
        if (contender == &bench_texfft) {
            const texfft_plan_info *plan = bench_texfft_plan(state, &result->planning_us);
            if (session->verbose)
                describe(plan, work, settings, result);
        }
    }
    if (state)
        contender->destroy(state);
    return status;
}

void bench_compare_placed(bench_session *session, const bench_workload *work, unsigned columns,
                          bench_record *record)
{
    const char *placement = work->in_place ? "in place" : "out of place";
    for (size_t i = 0; i < TF_COUNT(entrants); i++) {
        const bench_contender *contender = entrants[i].contender;
        const bench_column column = entrants[i].column;
        /* A copy has no placement, so it runs once. */
        const bool repeated =
            column == BENCH_COPY && work->in_place && session->placements & BENCH_OUT_OF_PLACE;
        if (!(session->columns & columns & 1U << column) || repeated)
            continue;
        bench_settings settings = bench_resident(session);
        settings.flags = column == BENCH_TUNED ? TEXFFT_PLAN_TUNE : 0;
        bench_measurement result;
        const texfft_status status = bench_measure(session, contender, work, &settings, &result);
        if (status != TEXFFT_OK) {
            tf_set_error("%s, %s: %s", bench_column_names[column], placement, texfft_last_error());
            if (contender == &bench_texfft)
                bench_report_failure(session, record->name);
            else if (status != TEXFFT_ERROR_UNSUPPORTED)
                common_print_line(stdout, "    %s: %s", record->name, texfft_last_error());
            continue;
        }
        /* CUDA keeps the clocks up from here on, for OpenGL too. */
        session->dozes &= column != BENCH_CUFFT && column != BENCH_VKFFT;
        if (session->verbose && contender != &bench_texfft && contender->read)
            printf("    %s, %s: %.1f us, error %.1e\n", bench_column_names[column], placement,
                   result.us, result.error);
        if (record->us[column] == 0 || result.us < record->us[column]) {
            record->us[column] = result.us;
            record->error = column == BENCH_TEXFFT ? result.error : record->error;
        }
    }
}

static void compare_problem(bench_session *session, const bench_problem *problem, bool in_place,
                            unsigned columns, bench_record *record)
{
    bench_workload work;
    if (bench_workload_create(&work, problem, in_place) == TEXFFT_OK)
        bench_compare_placed(session, &work, columns, record);
    else
        bench_report_failure(session, record->name);
    bench_workload_destroy(&work);
}

/* Type 3 is the inverse of type 2, so it meets the inverse real transform. */
static void compare_with_real(bench_session *session, const bench_problem *problem,
                              bench_record *record)
{
    const bool in_place = session->placements == BENCH_IN_PLACE;
    const bool inverse = problem->kind == TEXFFT_DCT3 || problem->kind == TEXFFT_DST3;
    bench_problem real = *problem;
    real.kind = inverse ? TEXFFT_COMPLEX_TO_REAL : TEXFFT_REAL_TO_COMPLEX;
    bench_record other = *record;
    compare_problem(session, problem, in_place, 1U << BENCH_TEXFFT | 1U << BENCH_TUNED, record);
    compare_problem(session, &real, in_place, 1U << BENCH_TEXFFT, &other);
    record->us[BENCH_REAL] = other.us[BENCH_TEXFFT];
}

static void compare_with_peers(bench_session *session, const bench_problem *problem,
                               bench_record *record)
{
    for (unsigned placement = BENCH_OUT_OF_PLACE; placement <= BENCH_IN_PLACE; placement <<= 1)
        if (session->placements & placement)
            compare_problem(session, problem, placement == BENCH_IN_PLACE, UINT_MAX, record);
    const double cufft = record->us[BENCH_CUFFT], vkfft = record->us[BENCH_VKFFT];
    if (session->columns & 1U << BENCH_CUFFT && session->columns & 1U << BENCH_VKFFT)
        record->us[BENCH_FASTER] = cufft > 0 && vkfft > 0 ? fmin(cufft, vkfft) : fmax(cufft, vkfft);
}

texfft_status bench_compare(bench_session *session, const bench_problem *problem)
{
    bench_record record = {0};
    bench_problem_name(problem, record.name, sizeof record.name);
    if (!bench_wants(session, record.name, bench_problem_values(problem)))
        return TEXFFT_OK;
    (tf_is_real_to_real(problem->kind) ? compare_with_real : compare_with_peers)(session, problem,
                                                                                 &record);
    return bench_report(session, TEXFFT_OK, &record);
}
