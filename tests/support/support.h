/* What the test programs share. It includes cmocka. */
#pragma once

#include "common/opengl.h"
#include "gl/device.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fails the test with the library's own sentence unless `call` gives TEXFFT_OK. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != TEXFFT_OK)                                                                   \
            support_fail(__FILE__, __LINE__, "%s: %s", #call, texfft_last_error());                \
    } while (0)

/* Fails unless `call` gives `status` and the library's sentence contains `words`. */
#define assert_refused(call, status, words)                                                        \
    support_check_refusal(__FILE__, __LINE__, (call), (status), (words))

/* Fails unless value <= bound, and so also on NaN. */
#define assert_at_most(value, bound)                                                               \
    support_check_bound(__FILE__, __LINE__, #value, (value), (bound))

/* Like cmocka's fail_msg, but analysers know that it does not return. */
_Noreturn void support_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void support_check_refusal(const char *file, int line, texfft_status got, texfft_status wanted,
                           const char *words);
void support_check_bound(const char *file, int line, const char *name, double value, double bound);

/* A cmocka group fixture. Each test's *state is a texfft_context, headless and current. */
int support_setup(void **state);
int support_teardown(void **state);

/* A further library context in the current OpenGL context, such as one with lowered limits.
 * Destroy it with texfft_context_destroy(). */
texfft_context *support_attach(const texfft_context_desc *desc);

/* Zeroed memory, never null. */
void *support_allocate(size_t count, size_t size);

/* A seeded stream of numbers. Any value of *seed starts one. */
uint64_t support_random(uint64_t *seed);
size_t support_random_below(uint64_t *seed, size_t bound);
double support_random_unit(uint64_t *seed); /* From -1 to 1. */
void support_fill_floats(uint64_t *seed, float *values, size_t count);
void support_fill_doubles(uint64_t *seed, double *values, size_t count);

/* The L2 norm of got - wanted over that of wanted; the plain norm where wanted is all zero. */
double support_error(const float *got, const double *wanted, size_t count);
double support_error_floats(const float *got, const float *wanted, size_t count);
double support_error_doubles(const double *got, const double *wanted, size_t count);
