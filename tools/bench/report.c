/* Prints each group as a table with the columns that its rows fill. */
#include "bench/report.h"

#include "common/print.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_WIDTH = 40 };

const char *const bench_column_names[BENCH_COLUMNS] = {
    "texfft", "cufft", "vkfft", "fftw", "copy", "tuned", "classic", "buffer", "real", "faster"};

bool bench_wants(bench_session *session, const char *name, size_t values)
{
    if (session->only && !strstr(name, session->only))
        return false;
    session->too_large += values > session->most_values;
    return values <= session->most_values;
}

static unsigned filled_columns(const bench_record *record)
{
    unsigned columns = 1U << BENCH_TEXFFT;
    for (int column = 0; column < BENCH_COLUMNS; column++)
        columns |= (unsigned)(record->us[column] > 0) << column;
    return columns;
}

/* The columns that any row of the running group has filled, among the first `count` records. */
static unsigned group_columns(const bench_session *session, size_t count)
{
    unsigned columns = 0;
    for (size_t i = 0; i < count; i++)
        if (session->records[i].group == session->group)
            columns |= filled_columns(&session->records[i]);
    return columns;
}

static void print_heading(const bench_session *session, unsigned columns)
{
    printf("\n%-*s %9s", NAME_WIDTH, session->group, "texfft us");
    for (int column = BENCH_TEXFFT + 1; column < BENCH_COLUMNS; column++)
        if (columns & 1U << column)
            printf(" %7s us %6s", bench_column_names[column], "ratio");
    printf(" %8s\n", "error");
}

static void print_number(double value, int width, int decimals)
{
    if (value > 0)
        printf(" %*.*f", width, value < (decimals > 1 ? 100 : 10000) ? decimals : 0, value);
    else
        printf(" %*s", width, "-");
}

static double ratio(const bench_record *record, int column)
{
    return record->us[column] > 0 ? record->us[BENCH_TEXFFT] / record->us[column] : 0;
}

texfft_status bench_report(bench_session *session, texfft_status outcome,
                           const bench_record *record)
{
    if (outcome != TEXFFT_OK) {
        bench_report_failure(session, record->name);
        return TEXFFT_OK;
    }
    bench_record *records = realloc(session->records, (session->record_count + 1) * sizeof *record);
    if (!records)
        return TF_OUT_OF_MEMORY();
    session->records = records;
    records[session->record_count] = *record;
    records[session->record_count++].group = session->group;

    const unsigned columns = group_columns(session, session->record_count);
    if (columns != group_columns(session, session->record_count - 1))
        print_heading(session, columns);
    printf("  %-*s", NAME_WIDTH - 2, record->name);
    print_number(record->us[BENCH_TEXFFT], 9, 1);
    for (int column = BENCH_TEXFFT + 1; column < BENCH_COLUMNS; column++) {
        if (columns & 1U << column) {
            print_number(record->us[column], 10, 1);
            print_number(ratio(record, column), 6, 2);
        }
    }
    if (record->us[BENCH_TEXFFT] > 0)
        printf(" %8.1e", record->error);
    for (size_t i = 0; i < TF_COUNT(record->extras) && record->extras[i].key; i++) {
        printf("  %s", record->extras[i].key);
        print_number(record->extras[i].value, 0, 2);
    }
    putchar('\n');
    fflush(stdout);
    return TEXFFT_OK;
}

void bench_report_failure(bench_session *session, const char *name)
{
    session->failures++;
    fflush(stdout);
    common_print_line(stderr, "texfft-bench: %s: %s", name, texfft_last_error());
}

/* Zero if the group has no such ratio. */
static double summarise(const bench_session *session, int column, bool worst)
{
    double logarithms = 0, largest = 0, count = 0;
    for (size_t i = 0; i < session->record_count; i++) {
        const double value = ratio(&session->records[i], column);
        if (session->records[i].group == session->group && value > 0) {
            logarithms += log(value);
            largest = fmax(largest, value);
            count++;
        }
    }
    return worst || count == 0 ? largest : exp(logarithms / count);
}

void bench_report_means(const bench_session *session)
{
    const unsigned columns = group_columns(session, session->record_count);
    for (int worst = 0; worst <= 1 && columns > 1U << BENCH_TEXFFT; worst++) {
        printf("  %-*s %9s", NAME_WIDTH - 2, worst ? "worst" : "geometric mean", "");
        for (int column = BENCH_TEXFFT + 1; column < BENCH_COLUMNS; column++) {
            if (columns & 1U << column) {
                printf(" %10s", "");
                print_number(summarise(session, column, worst), 6, 2);
            }
        }
        putchar('\n');
    }
}

static void write_field(FILE *stream, const char *key, const char *suffix, double value, bool known)
{
    fprintf(stream, ", \"%s%s\": ", key, suffix);
    if (known && isfinite(value))
        fprintf(stream, "%.6g", value);
    else
        fputs("null", stream);
}

void bench_write_json(const bench_session *session, FILE *stream)
{
    const texfft_device_info *device = texfft_context_device(session->context);
    fputs("{\"device\": ", stream);
    common_print_json(stream, device->renderer);
    fputs(", \"driver\": ", stream);
    common_print_json(stream, device->version);
    fputs(", \"cases\": [", stream);
    for (size_t i = 0; i < session->record_count; i++) {
        const bench_record *record = &session->records[i];
        fputs(i ? ",\n  {\"name\": " : "\n  {\"name\": ", stream);
        common_print_json(stream, record->name);
        fputs(", \"group\": ", stream);
        common_print_json(stream, record->group);
        for (int column = 0; column < BENCH_COLUMNS; column++) {
            if (column <= BENCH_COPY || record->us[column] > 0)
                write_field(stream, bench_column_names[column], "_us", record->us[column],
                            record->us[column] > 0);
            if (column == BENCH_COPY)
                write_field(stream, "error", "", record->error, record->us[BENCH_TEXFFT] > 0);
        }
        for (size_t e = 0; e < TF_COUNT(record->extras) && record->extras[e].key; e++)
            write_field(stream, record->extras[e].key, "", record->extras[e].value, true);
        fputc('}', stream);
    }
    fputs("\n]}\n", stream);
}
