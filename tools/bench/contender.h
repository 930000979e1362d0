/* A library that can be timed on a workload. */
#pragma once

#include "bench/bench.h"
#include "bench/workload.h"

/* How texfft is to run. The other libraries ignore it. */
typedef struct bench_settings {
    texfft_context *context;
    texfft_engine engine;
    texfft_schedule schedule;
    unsigned flags;
    texfft_storage input, output;
    texfft_format format; /* Of a texture: RG32F, RGBA32F or RGBA16F. */
    bool mapped;          /* Host memory comes from texfft_host_alloc(). */
} bench_settings;

typedef struct bench_contender {
    /* Plans, and puts the input where it will be read. UNSUPPORTED leaves the workload out without
     * a word. `*state` starts null, and is destroyed after a failure too. */
    texfft_status (*create)(void **state, const bench_workload *work,
                            const bench_settings *settings);
    /* Each sets texfft_last_error() when it returns false. */
    bool (*run)(void *state);
    bool (*finish)(void *state);
    bool (*read)(void *state);    /* Into the workload's output. Null for a plain copy. */
    void (*destroy)(void *state); /* Never given null. */
    /* The largest relative error that counts as a right answer. */
    double tolerance;
} bench_contender;

/* Those of absent libraries are not defined. */
extern const bench_contender bench_texfft, bench_gl_copy, bench_fftw;
extern const bench_contender bench_cufft, bench_vkfft, bench_cuda_copy;

/* The plan behind a state of bench_texfft, and the microseconds that planning took. */
const texfft_plan_info *bench_texfft_plan(const void *state, double *planning_us);

typedef struct bench_measurement {
    double us, error;
    double planning_us; /* texfft only. */
} bench_measurement;

/* Runs once and checks the output, then times. A wrong output is an error, and gets no time. */
texfft_status bench_measure(const bench_session *session, const bench_contender *contender,
                            const bench_workload *work, const bench_settings *settings,
                            bench_measurement *result);

/* The settings for data resident in buffers. */
bench_settings bench_resident(const bench_session *session);

/* The columns that this build can fill beside texfft's, as bits. */
unsigned bench_built_peers(void);

/* Fills those of the `columns`, given as bits, that are wanted and have no faster time yet. */
void bench_compare_placed(bench_session *session, const bench_workload *work, unsigned columns,
                          bench_record *record);

/* Times one problem on every wanted library and reports it, if the options keep it. A cosine or
 * sine transform is compared with texfft's real one instead. */
texfft_status bench_compare(bench_session *session, const bench_problem *problem);
