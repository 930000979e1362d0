/* What a work group does to its tile, as a list of phases with an exchange between each two.
 *
 * A point of the tile is named by digits: its line, its lane, and one digit for each stage of each
 * dimension. In a phase each thread holds every value of some digits in its registers, and the
 * other digits are spread over the threads. A stage is a butterfly along a digit that is held. */
#pragma once

#include "compute/plan/pass.h"

enum {
    TF_LINE_DIGIT,
    TF_LANE_DIGIT,
    TF_PRIME_DIGIT,     /* The stage that is a convolution. Inner digits stand for it meanwhile. */
    TF_MIRROR_DIGIT,    /* A frequency k in the lower half of the first dimension, */
    TF_SIDE_DIGIT,      /* and whether k itself is meant, or the one that goes with it. */
    TF_WHOLE_DIGIT,     /* The first dimension as one digit. */
    TF_REGROUPED_DIGIT, /* In an exchange: the digits that only one of its two phases has. */
    TF_STAGE_DIGITS,
    TF_MOST_DIGITS = 32,
    TF_MOST_PHASES = 2 * TF_MOST_DIGITS,
};

typedef uint32_t tf_digits; /* A bit for each. */

static inline tf_digits tf_bit(int digit)
{
    return (tf_digits)1 << digit;
}

typedef struct tf_digit {
    int dimension; /* Or -1. */
    size_t count;
    /* Its share of the dimension's index before its butterfly, and after. That of an inner digit is
     * its share of the convolution's index. */
    size_t weight[2];
    double instructions; /* Of its butterfly. */
} tf_digit;

typedef enum tf_step_kind {
    TF_STAGE_STEP,   /* A butterfly, with twiddles on the side that faces the earlier digits. */
    TF_TWIDDLE_STEP, /* Joins the last dimension to the later factors of its axis. */
    TF_REAL_STEP,    /* Parts the spectra of two real lines, or joins them. */
    TF_KERNEL_STEP,
    TF_CHIRP_STEP,    /* Of a whole axis. */
    TF_ENTER_STEP,    /* Before the prime stage's convolution, */
    TF_CONVOLVE_STEP, /* in its middle, */
    TF_LEAVE_STEP,    /* and after it. */
} tf_step_kind;

typedef struct tf_step {
    tf_step_kind kind;
    int phase, digit;
    bool backward;  /* From frequency order to time order. */
    bool conjugate; /* It works on the conjugates of the values, which makes it an inverse. */
} tf_step;

typedef struct tf_phase {
    tf_digits digits, held;
    tf_port_name port;   /* The next that is reached, which orders the threads, */
    tf_digits frequency; /* with these digits in frequency order. */
    size_t held_values, line_butterflies;
} tf_phase;

typedef struct tf_phases {
    int digits, count, steps;
    tf_digits inner;
    tf_digit digit[TF_MOST_DIGITS];
    tf_phase phase[TF_MOST_PHASES];
    tf_step step[2 * TF_MOST_PHASES];
} tf_phases;

/* Goes by the pass's shape, of which it does not need the threads and the turns. */
void tf_find_phases(const tf_pass *pass, tf_phases *phases);

/* The product of the digits' counts. */
size_t tf_digits_count(const tf_phases *phases, tf_digits digits);

/* The digits that phase i spreads over the threads, fastest first. Returns their number. */
int tf_thread_order(const tf_pass *pass, const tf_phases *phases, int i, int order[TF_MOST_DIGITS]);

/* The exchange that follows a phase. */
typedef struct tf_exchange {
    tf_digits common;
    size_t regrouped; /* The values of TF_REGROUPED_DIGIT. */
    int chunked;      /* The digit of which each turn takes a part, */
    size_t chunk;     /* and the values in that part. */
    size_t cells;     /* Of shared memory, without padding. */
} tf_exchange;

tf_exchange tf_exchange_after(const tf_pass *pass, const tf_phases *phases, int i);

/* The first points of Rader's convolutions, which wait in shared memory. */
size_t tf_rader_heads(const tf_pass *pass);

/* The least that a group needs. */
size_t tf_shared_bytes(const tf_pass *pass, const tf_phases *phases);

/* The most values that a thread holds in any phase. */
size_t tf_thread_values(const tf_pass *pass, const tf_phases *phases);
