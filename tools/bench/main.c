/* texfft-bench: opens the device, runs the chosen groups, and writes the results. */
#include "base/system.h"
#include "bench/groups.h"
#include "bench/options.h"
#include "bench/report.h"
#include "common/gpu.h"
#include "common/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_OUTPUT = 1, EXIT_TROUBLE = 2, MOST_VALUES_IN_SOFTWARE = 2100000 };

/* A processor is a thousand times slower than a GPU, and its timings are noisier. */
static void choose_defaults(bench_session *session)
{
    const bool software = texfft_context_device(session->context)->software;
    if (!session->most_values)
        session->most_values = software ? MOST_VALUES_IN_SOFTWARE : SIZE_MAX;
    if (!session->placements)
        session->placements = BENCH_OUT_OF_PLACE | (software ? 0 : BENCH_IN_PLACE);
    session->dozes = !software;
    if (session->seconds == 0)
        session->seconds = software ? 0.2 : 0.08;
}

static texfft_status run_groups(bench_session *session, const bench_options *options)
{
    const texfft_device_info *device = texfft_context_device(session->context);
    common_print_line(stdout, "texfft %s on %s, %s%s", texfft_version(), device->renderer,
                      device->es ? "" : "OpenGL ", device->version);
    puts("Each ratio is texfft's time over the one to its left, so below 1 is faster.");
    const double start = tf_seconds();
    for (unsigned i = 0; bench_groups[i].name; i++)
        if (options->groups & 1U << i)
            TF_TRY(bench_run_group(session, &bench_groups[i]));
    const size_t most_values = session->most_values;
    session->most_values = SIZE_MAX;
    TF_TRY(bench_run_group(session, &(bench_group){.name = "custom", .problems = options->sizes}));

    printf("\n%zu cases in %.1f s.", session->record_count, tf_seconds() - start);
    if (session->too_large)
        printf(" %zu with more than %zu values were left out; --max-values changes that.",
               session->too_large, most_values);
    putchar('\n');
    if (session->record_count == 0 && session->failures == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the options leave no case");
    return TEXFFT_OK;
}

static texfft_status cannot_write(const char *path)
{
    return TF_FAIL(TEXFFT_ERROR_INVALID, "cannot write %s: %s", path, strerror(errno));
}

static texfft_status run(bench_session *session, const bench_options *options)
{
    /* Opened first, so that a bad path costs no waiting. */
    FILE *json = options->json_path ? fopen(options->json_path, "w") : NULL;
    if (options->json_path && !json)
        return cannot_write(options->json_path);
    const texfft_status status = run_groups(session, options);
    if (!json)
        return status;
    bench_write_json(session, json);
    const bool failed = ferror(json);
    return fclose(json) != 0 || failed ? cannot_write(options->json_path) : status;
}

int main(int count, char **arguments)
{
    static bench_options options;
    bench_session *session = &options.session;
    int exit_status;
    if (!bench_read_options(&options, count, arguments, &exit_status))
        return exit_status;
    common_gpu gpu;
    texfft_status status = common_gpu_open(&gpu, &(texfft_context_desc){.device = options.device});
    if (status == TEXFFT_OK) {
        common_note_software(stderr, "texfft-bench", gpu.context);
        session->context = gpu.context;
        choose_defaults(session);
        status = run(session, &options);
    }
    if (status != TEXFFT_OK)
        common_print_line(stderr, "texfft-bench: %s", texfft_last_error());
    free(session->records);
    common_gpu_close(&gpu);
    return session->failures     ? EXIT_WRONG_OUTPUT
           : status != TEXFFT_OK ? EXIT_TROUBLE
                                 : EXIT_SUCCESS;
}
