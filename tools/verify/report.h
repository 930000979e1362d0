/* What texfft-verify prints: a table of errors, each failure with its rerun, and a CSV file. */
#pragma once

#include "verify/check.h"
#include "verify/suite.h"

#include <stdio.h>

/* The worst of one check over the cases of one group, engine and type of output. */
typedef struct verify_row {
    const char *group, *method, *output;
    verify_measure measure;
    size_t cases, misses;
    double error, bound; /* Of the case nearest its bound, or furthest beyond it. */
} verify_row;

typedef struct verify_report {
    FILE *csv;    /* May be null. */
    bool verbose; /* Print every case, */
    bool plans;   /* and its plan. */
    int device;
    bool es;
    size_t verdicts[VERIFY_SKIPPED + 1];
    verify_row rows[512];
    size_t row_count;
    char last_skip[512];
} verify_report;

void verify_report_begin(const verify_report *report, const texfft_device_info *device);

/* The command that runs this case alone. */
void verify_report_rerun(const verify_report *report, const verify_case *test, char *text,
                         size_t bytes);

void verify_report_case(verify_report *report, const verify_entry *entry,
                        const verify_result *result, double seconds);
void verify_report_end(const verify_report *report, double seconds);
