/* The checker: runs any plan on random data, and judges what comes back.
 *
 * Tests reach it through Meson's verify_dep:
 *
 *     assert_ok(verify_desc(context, &(texfft_plan_desc){.rank = 1, .size = {157}}));
 *     assert_ok(verify_text(context, "r2c 30x45 in-place engine=compute"));
 */
#pragma once

#include "base/text.h"
#include "verify/case.h"
#include "verify/number.h"

/* All but the first need no reference, and run when a case says "laws". */
typedef enum verify_measure {
    VERIFY_AGAINST_FFTW,
    VERIFY_IMPULSE,
    VERIFY_LINEARITY,
    VERIFY_SHIFT,
    VERIFY_PARSEVAL,
    VERIFY_ROUND_TRIP,
    VERIFY_MEASURES,
} verify_measure;

extern const char *const verify_measure_names[VERIFY_MEASURES];

typedef enum verify_verdict { VERIFY_PASSED, VERIFY_FAILED, VERIFY_SKIPPED } verify_verdict;

typedef struct verify_result {
    verify_verdict verdict;
    int measured; /* How many of the errors were reached. */
    double error[VERIFY_MEASURES], bound[VERIFY_MEASURES]; /* Relative L2. */
    texfft_engine engine;                                  /* AUTO if no plan was made. */
    char reason[512];                                      /* Why it failed or was skipped. */
    tf_text description; /* The plan's own. Free it with tf_text_free(). */
} verify_result;

verify_type verify_output_type(const texfft_plan_desc *desc);

/* The error that the documentation allows a plan, before its result is rounded to the output's
 * format. */
double verify_bound(const texfft_plan_desc *desc);

/* A case is skipped only when the device lacks its engine, precision, texture size or output
 * format, or the system its locale. Any other refusal is a failure, and so is running out of
 * memory. */
void verify_check(texfft_context *context, const verify_case *test, verify_result *result);

/* TEXFFT_OK if the case passes, and TEXFFT_ERROR_UNSUPPORTED if it is skipped. After a failure,
 * texfft_last_error() holds the reason and the case. */
texfft_status verify_one(texfft_context *context, const verify_case *test);
texfft_status verify_desc(texfft_context *context, const texfft_plan_desc *desc);
texfft_status verify_text(texfft_context *context, const char *text);
