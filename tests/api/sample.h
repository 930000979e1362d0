/* A few small transforms that between them use both engines and every storage, each with its
 * operands and its right answer. Tests of the API run them under hard conditions. */
#pragma once

#include "support/support.h"

typedef struct sample_kind {
    const char *name;
    texfft_plan_desc desc;
} sample_kind;

enum { SAMPLE_KINDS = 11, SAMPLE_FLOATS = 256 };
extern const sample_kind sample_kinds[SAMPLE_KINDS];

typedef struct sample {
    const sample_kind *kind;
    texfft_context *context;
    size_t floats;
    float input[SAMPLE_FLOATS], kernel[SAMPLE_FLOATS], output[SAMPLE_FLOATS];
    double wanted[SAMPLE_FLOATS];
    texfft_data input_data, kernel_data, output_data;
    texfft_plan *plan;
} sample;

/* Makes a plan and operands for each kind that the device can run, and counts them. */
size_t sample_open_all(texfft_context *context, sample samples[SAMPLE_KINDS]);
void sample_close_all(sample *samples, size_t count);

/* Executes `plan`, which is the sample's own or one like it, and waits if it is asynchronous. */
texfft_status sample_execute(sample *s, texfft_plan *plan);

/* The relative error of the output, which is then overwritten with rubbish. */
double sample_take_error(sample *s);

/* Fails the test unless executing `plan` gives the right answer. */
void sample_check(sample *s, texfft_plan *plan);
