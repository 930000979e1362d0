/* What a group of the benchmark works with: the session, the stopwatch and the report.
 * A new group is a function declared here and a row of the table in groups.c. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Who was timed. All are in microseconds, and zero where one did not run. */
typedef enum bench_column {
    BENCH_TEXFFT,
    BENCH_CUFFT,
    BENCH_VKFFT,
    BENCH_FFTW,
    BENCH_COPY,
    BENCH_TUNED,
    BENCH_CLASSIC,
    BENCH_BUFFER, /* texfft on buffers, where its own column is on textures. */
    BENCH_REAL,   /* Its real transform, where its own column is a cosine or sine one. */
    BENCH_FASTER, /* Of cuFFT and VkFFT, when both are wanted. */
    BENCH_COLUMNS,
} bench_column;

extern const char *const bench_column_names[BENCH_COLUMNS];

typedef struct bench_record {
    const char *group; /* Filled in by bench_report(). */
    char name[64];
    double us[BENCH_COLUMNS];
    double error; /* Relative L2 error of texfft's output. */
    struct {
        const char *key; /* A JSON key, or null. */
        double value;
    } extras[4];
} bench_record;

enum { BENCH_OUT_OF_PLACE = 1 << 0, BENCH_IN_PLACE = 1 << 1 };

typedef struct bench_session {
    texfft_context *context;
    texfft_engine engine;
    unsigned columns;    /* Bit c is set if column c is wanted. */
    unsigned placements; /* Those to try; the faster one counts. */
    size_t most_values;  /* Larger cases are left out, */
    const char *only;    /* as are those whose name lacks this text, unless it is null. */
    double seconds;      /* To spend timing one plan. */
    bool dozes;          /* The GPU lowers its clocks while an output is checked. */
    uint64_t seed;       /* Of the group random. */
    bool verbose;

    const char *group; /* The one that is running. */
    bench_record *records;
    size_t record_count, too_large, failures;
} bench_session;

/* Whether the options keep a case of that name, with that many values. */
bool bench_wants(bench_session *session, const char *name, size_t values);

/* The median microseconds of one `run`, queued back to back after a warm-up. `finish` waits for
 * all that was queued. Either returns false to give up, and then the result is zero. */
double bench_time(const bench_session *session, bool (*run)(void *user), bool (*finish)(void *user),
                  void *user);

/* A `finish` for OpenGL. */
bool bench_finish_gl(void *user);

/* Prints one row of the table, and keeps it for the means and the JSON file. If the outcome of
 * measuring it is an error, that is reported instead. */
texfft_status bench_report(bench_session *session, texfft_status outcome,
                           const bench_record *record);

/* Prints texfft_last_error() as the failure of one case. The run goes on, and exits non-zero. */
void bench_report_failure(bench_session *session, const char *name);

/* The groups with code of their own. */
texfft_status bench_run_random(bench_session *session);
texfft_status bench_run_texture(bench_session *session);
texfft_status bench_run_fragment(bench_session *session);
texfft_status bench_run_transfer(bench_session *session);
texfft_status bench_run_planning(bench_session *session);
texfft_status bench_run_edit(bench_session *session);
