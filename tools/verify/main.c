/* texfft-verify: reads the options, builds a list of cases, and runs it. */
#include "base/system.h"
#include "common/gpu.h"
#include "common/print.h"
#include "math/integer.h"
#include "verify/draw.h"
#include "verify/options.h"
#include "verify/report.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_MISS = 1, EXIT_TROUBLE = 2 };

static texfft_status build_suite(verify_suite *suite, const verify_options *chosen)
{
    suite->engine = (texfft_engine)chosen->engine.choice;
    suite->group = chosen->group.text;
    if (chosen->full.given || chosen->quick.given ||
        (!chosen->random.given && !chosen->cases.count))
        TF_TRY(verify_suite_add_fixed(suite, chosen->quick.given));
    if (chosen->full.given)
        TF_TRY(verify_suite_add_sweep(suite, chosen->exact_seed));
    for (size_t i = 0; i < chosen->cases.count; i++) {
        verify_case test;
        TF_TRY(verify_case_parse(&test, chosen->cases.at[i]));
        TF_TRY(verify_suite_add(suite, "yours", test));
    }
    uint64_t seed = chosen->exact_seed;
    for (size_t i = 0; chosen->low_limits.given && i < suite->count; i++)
        if (!verify_case_is_limited(&suite->entries[i].test))
            verify_lower_limits(&suite->entries[i].test, &seed);
    const verify_deck deck = {chosen->exact_seed, (size_t)chosen->max_values.number,
                              chosen->low_limits.given};
    TF_TRY(verify_suite_add_random(suite, &deck, (size_t)chosen->random.number));
    verify_suite_shard(suite, chosen->part - 1, chosen->parts);
    return suite->count ? TEXFFT_OK : TF_FAIL(TEXFFT_ERROR_INVALID, "the options leave no case");
}

/* A driver that crashes takes the report with it, so the case's command is kept ready. */
static char last_words[sizeof(verify_line) + 128];
static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
static struct sigaction former_actions[TF_COUNT(fatal_signals)];

static void say_last_words(int signal_number)
{
    (void)signal_number;
    for (size_t i = 0; i < TF_COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &former_actions[i], NULL);
    /* On return the fault repeats, and ends the program as it would have. */
    if (write(STDERR_FILENO, last_words, strlen(last_words)) < 0)
        _exit(EXIT_MISS);
}

static void run_suite(texfft_context *context, const verify_suite *suite, verify_report *report,
                      bool fail_fast)
{
    const struct sigaction action = {.sa_handler = say_last_words};
    for (size_t i = 0; i < TF_COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &former_actions[i]);
    const bool progress = isatty(STDERR_FILENO) && !report->verbose;
    const double start = tf_seconds();
    verify_report_begin(report, texfft_context_device(context));
    fflush(stdout);
    for (size_t i = 0; i < suite->count && !(fail_fast && report->verdicts[VERIFY_FAILED]); i++) {
        const verify_entry *entry = &suite->entries[i];
        char rerun[sizeof(verify_line) + 64];
        verify_report_rerun(report, &entry->test, rerun, sizeof rerun);
        snprintf(last_words, sizeof last_words, "\ntexfft-verify: crashed in: %s\n", rerun);
        if (progress)
            fprintf(stderr, "case %zu of %zu: %s", i + 1, suite->count, entry->group);
        const double case_start = tf_seconds();
        verify_result result;
        verify_check(context, &entry->test, &result);
        if (progress)
            fputs("\r\033[K", stderr);
        verify_report_case(report, entry, &result, tf_seconds() - case_start);
        tf_text_free(&result.description);
    }
    last_words[0] = '\0';
    verify_report_end(report, tf_seconds() - start);
}

static texfft_status run(const verify_options *chosen, const verify_suite *suite,
                         verify_report *report)
{
    common_gpu gpu;
    TF_TRY(common_gpu_open(&gpu,
                           &(texfft_context_desc){.flags = chosen->es.given ? TEXFFT_CONTEXT_ES : 0,
                                                  .device = (int)chosen->device.number}));
    common_note_software(stderr, "texfft-verify", gpu.context);
    report->es = chosen->es.given;
    report->device = (int)chosen->device.number;
    report->verbose = chosen->verbose.count > 0 || chosen->cases.count > 0;
    report->plans = chosen->verbose.count > 1 || chosen->cases.count > 0;
    report->csv = chosen->csv.text ? fopen(chosen->csv.text, "w") : NULL;
    bool written = !chosen->csv.text || report->csv;
    if (written)
        run_suite(gpu.context, suite, report, chosen->fail_fast.given);
    if (report->csv) {
        written = !ferror(report->csv);
        written &= fclose(report->csv) == 0;
    }
    const int cause = errno;
    common_gpu_close(&gpu);
    if (!written)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "cannot write %s: %s", chosen->csv.text,
                       strerror(cause));
    if (report->verdicts[VERIFY_SKIPPED] == suite->count)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "every case was skipped");
    return TEXFFT_OK;
}

int main(int count, char **arguments)
{
    static verify_report report;
    static verify_options chosen;
    int exit_status;
    if (!verify_read_options(&chosen, count, arguments, &exit_status))
        return exit_status;
    verify_suite suite = {0};
    texfft_status status = build_suite(&suite, &chosen);
    for (size_t i = 0; status == TEXFFT_OK && chosen.list.given && i < suite.count; i++)
        puts(verify_case_print(&suite.entries[i].test).text);
    if (status == TEXFFT_OK && !chosen.list.given)
        status = run(&chosen, &suite, &report);
    verify_suite_destroy(&suite);
    if (status != TEXFFT_OK)
        common_print_line(stderr, "texfft-verify: %s", texfft_last_error());
    return report.verdicts[VERIFY_FAILED] ? EXIT_MISS
           : status != TEXFFT_OK          ? EXIT_TROUBLE
                                          : EXIT_SUCCESS;
}
