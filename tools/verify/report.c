/* Gathers results into rows, and prints them. */
#include "verify/report.h"

#include "common/print.h"
#include "math/integer.h"
#include "verify/values.h"

#include <math.h>
#include <string.h>

static const char *const verdict_names[] = {"ok", "FAILED", "skipped"};

/* The engine, or for a radix-2 schedule the method. */
static const char *method_name(const texfft_plan_desc *desc)
{
    if (desc->schedule == TEXFFT_SCHEDULE_FAST)
        return verify_engine_names[desc->engine];
    if (desc->schedule == TEXFFT_SCHEDULE_BALANCED)
        return "fragment, balanced";
    bool lookup = false, interpolated = false;
    for (int axis = 0; axis < desc->rank; axis++) {
        lookup |= !desc->skip[axis] && desc->switch_stage[axis] > 0;
        interpolated |=
            !desc->skip[axis] && desc->switch_stage[axis] < tf_log2_ceil(desc->size[axis]);
    }
    return !interpolated ? "fragment, lookup"
           : lookup      ? "fragment, both methods"
                         : "fragment, interpolated";
}

static const char *output_name(const texfft_plan_desc *desc)
{
    const verify_type type = verify_output_type(desc);
    if (verify_is_normalised(type))
        return "0 to 1";
    return type == VERIFY_DOUBLE ? "double" : type == VERIFY_FLOAT ? "float" : "small";
}

void verify_report_begin(const verify_report *report, const texfft_device_info *device)
{
    common_print_line(stdout, "texfft %s on %s, %s%s", texfft_version(), device->renderer,
                      device->es ? "" : "OpenGL ", device->version);
    if (report->csv)
        fputs("group,engine,kind,precision,rank,points,smooth,check,error,bound,verdict,seconds,"
              "case\n",
              report->csv);
}

void verify_report_rerun(const verify_report *report, const verify_case *test, char *text,
                         size_t bytes)
{
    char device[32] = "";
    if (report->device)
        snprintf(device, sizeof device, " --device %d", report->device);
    snprintf(text, bytes, "texfft-verify%s%s --case '%s'", device, report->es ? " --es" : "",
             verify_case_print(test).text);
}

static void write_csv(FILE *csv, const verify_entry *entry, const verify_result *result,
                      double seconds)
{
    const texfft_plan_desc *desc = &entry->test.plan;
    const size_t periods = verify_period(desc, 0) * verify_period(desc, 1) * verify_period(desc, 2);
    for (int i = 0; i == 0 || i < result->measured; i++) {
        fprintf(csv, "%s,%s,%s,%s,%d,%zu,%d,%s,", entry->group, verify_engine_names[desc->engine],
                verify_kind_names[desc->kind], desc->precision ? "double" : "single", desc->rank,
                verify_points(desc), tf_is_smooth(periods, TF_LARGEST_RADIX_PRIME),
                verify_measure_names[i]);
        if (i < result->measured)
            fprintf(csv, "%.3e,%.3e,", result->error[i], result->bound[i]);
        else
            fputs(",,", csv);
        fprintf(csv, "%s,%.3f,", verdict_names[result->verdict], seconds);
        common_print_csv(csv, verify_case_print(&entry->test).text);
        fputc('\n', csv);
    }
    fflush(csv);
}

static verify_row *find_row(verify_report *report, const verify_row *key)
{
    for (verify_row *row = report->rows; row < report->rows + report->row_count; row++)
        if (strcmp(row->group, key->group) == 0 && strcmp(row->method, key->method) == 0 &&
            strcmp(row->output, key->output) == 0 && row->measure == key->measure)
            return row;
    if (report->row_count == TF_COUNT(report->rows))
        return NULL;
    report->rows[report->row_count] = *key;
    return &report->rows[report->row_count++];
}

static void tally(verify_report *report, const verify_entry *entry, const verify_result *result)
{
    bool missed = false;
    for (int i = result->measured - 1; i >= 0; i--)
        missed |= !(result->error[i] <= result->bound[i]);
    for (int i = 0; i == 0 || i < result->measured; i++) {
        verify_row *row = find_row(report, &(verify_row){.group = entry->group,
                                                         .method = method_name(&entry->test.plan),
                                                         .output = output_name(&entry->test.plan),
                                                         .measure = (verify_measure)i});
        if (!row)
            return;
        row->cases++;
        /* A failure with no error to show for it, such as a changed guard, counts in the first. */
        row->misses += !(result->error[i] <= result->bound[i]) ||
                       (i == 0 && result->verdict == VERIFY_FAILED && !missed);
        if (i < result->measured && !isnan(row->error) &&
            (row->bound == 0 ||
             !(result->error[i] / result->bound[i] <= row->error / row->bound))) {
            row->error = result->error[i];
            row->bound = result->bound[i];
        }
    }
}

static void print_plan(const verify_result *result)
{
    for (const char *line = result->description.data; line && *line;) {
        const size_t length = strcspn(line, "\n");
        printf("        | %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

void verify_report_case(verify_report *report, const verify_entry *entry,
                        const verify_result *result, double seconds)
{
    report->verdicts[result->verdict]++;
    if (report->csv)
        write_csv(report->csv, entry, result, seconds);
    if (result->verdict != VERIFY_SKIPPED)
        tally(report, entry, result);

    const bool failed = result->verdict == VERIFY_FAILED;
    const bool new_skip =
        result->verdict == VERIFY_SKIPPED && strcmp(report->last_skip, result->reason) != 0;
    if (new_skip)
        snprintf(report->last_skip, sizeof report->last_skip, "%s", result->reason);
    if (!report->verbose && !failed && !new_skip)
        return;
    printf("%-7s ", verdict_names[result->verdict]);
    if (result->measured)
        printf("%.1e  ", result->error[VERIFY_AGAINST_FFTW]);
    printf("%s  (%.2f s)\n", verify_case_print(&entry->test).text, seconds);
    if (result->verdict != VERIFY_PASSED)
        common_print_line(stdout, "        %s", result->reason);
    if (failed || report->plans)
        print_plan(result);
    if (failed) {
        char rerun[sizeof(verify_line) + 64];
        verify_report_rerun(report, &entry->test, rerun, sizeof rerun);
        printf("        rerun: %s\n", rerun);
    }
    fflush(stdout);
}

void verify_report_end(const verify_report *report, double seconds)
{
    if (report->row_count)
        printf("\n%-13s %-23s %-6s %-10s %5s  %11s %8s\n", "group", "engine", "output", "check",
               "cases", "worst error", "bound");
    for (const verify_row *row = report->rows; row < report->rows + report->row_count; row++) {
        printf("%-13s %-23s %-6s %-10s %5zu  ", row->group, row->method, row->output,
               verify_measure_names[row->measure], row->cases);
        if (row->bound > 0)
            printf("%11.1e %8.1e  ", row->error, row->bound);
        else
            printf("%11s %8s  ", "-", "-");
        if (row->misses)
            printf("%zu FAILED\n", row->misses);
        else
            puts("ok");
    }
    printf("\n%zu passed, %zu failed, %zu skipped, in %.1f s\n", report->verdicts[VERIFY_PASSED],
           report->verdicts[VERIFY_FAILED], report->verdicts[VERIFY_SKIPPED], seconds);
    if (report->verdicts[VERIFY_PASSED] && !report->verdicts[VERIFY_FAILED])
        puts("Every output was fully written; no guard and no out-of-place input changed.");
}
