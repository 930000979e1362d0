/* The state of the generator while it writes main(), and the arithmetic on a thread's number.
 *
 * Every value lives in a variable of its own, v<n>, so that no compiler has to unroll a loop to
 * keep it in a register. */
#pragma once

#include "compute/codegen/table.h"
#include "compute/codegen/template.h"
#include "compute/plan/phases.h"
#include "compute/plan/slice.h"

/* Which points each thread holds in a phase. Thread t takes butterflies t, t + threads and so on,
 * one in each round. Its values count through the held digits, and then through the rounds. */
typedef struct tf_mapping {
    const tf_phase *phase;
    int digits, order[TF_MOST_DIGITS]; /* Those that number the butterflies, fastest first. */
    size_t butterflies;
    int held, values;
    int first; /* The variable of value 0. */
} tf_mapping;

/* A whole number that is a function of the thread: a variable from 0 to `most`, plus a constant. */
typedef struct tf_sum {
    int variable; /* The n of i<n>, or 0 for none. */
    size_t most, constant;
} tf_sum;

typedef struct tf_writer {
    const tf_pass *pass;
    const tf_slicing *slicing;
    const tf_target *target;
    tf_port_name copies; /* The port whose staging copy is being written, or TF_PORTS. */
    tf_phases phases;

    tf_text functions, code;
    /* While the input is on its way, tables can be read too, into this many spare registers. Those
     * reads, and every named expression, then go at the end of `start`, which precedes the code. */
    tf_text start;
    int spare;
    tf_text block;   /* The statements under the latest condition, */
    tf_phrase guard; /* which is this. */
    tf_text names;   /* Each expression that has a variable. */
    int variables;
    bool muted; /* A staging copy needs only one port's statements. */

    tf_mapping mapping;
    tf_digits frequency; /* The digits that are in frequency order now. */
    bool conjugated;     /* The variables hold the conjugates of the values. */
    bool exchanged, uses_roots;
    size_t cells;
    uint64_t butterflies; /* That are defined. */
    tf_table twiddles, table;
    int uses[TF_MOST_DIGITS]; /* The steps so far on each digit. */
    /* Offsets in the tables, plus one; zero until they are needed. */
    size_t stage_table[TF_MOST_DIGITS], entry_table, spectrum_table;
} tf_writer;

/* Declares the variables of phase i. */
tf_mapping tf_map_phase(tf_writer *w, int i);

/* Writes a statement that runs where `guard` holds, or everywhere if that is empty. */
void tf_write(tf_writer *w, const char *guard, const char *format, ...) TF_PRINTF(3);

/* Ends the latest condition's block. */
void tf_flush(tf_writer *w);

/* Gives an expression in the thread's number a variable i<n>, unless it has one, and returns n. */
int tf_name(tf_writer *w, const char *type, const char *expression);

/* An expression that reads a table, or a variable that took it at the start. */
tf_phrase tf_say_early(tf_writer *w, const char *guard, int values, const char *expression);

/* Two conditions together. Either may be empty. */
tf_phrase tf_both(const char *first, const char *second);

/* The condition that a thread has this value at all. */
tf_phrase tf_round_guard(const tf_writer *w, const tf_mapping *m, int value);

/* Narrows a condition to first <= sum < end. False if that never holds. */
bool tf_guard_range(tf_phrase *guard, tf_sum sum, size_t first, size_t end);

tf_phrase tf_say_sum(tf_sum sum);

/* a + b * scale. */
tf_sum tf_sum_add(tf_writer *w, tf_sum a, tf_sum b, size_t scale);

/* The sum of a value's digits, each times its weight. */
tf_sum tf_weigh(tf_writer *w, const tf_mapping *m, int value, const size_t weight[TF_MOST_DIGITS]);

/* The same for some digits with their own weights, in frequency order for those in `frequency`. */
tf_sum tf_index_of(tf_writer *w, const tf_mapping *m, int value, tf_digits digits,
                   tf_digits frequency);

/* How far apart two values are that differ by one in a held digit. */
int tf_value_step(const tf_writer *w, const tf_mapping *m, int digit);

/* A value's own count in a held digit, or 0 if it is not held. */
int tf_held_digit(const tf_writer *w, const tf_mapping *m, int value, int digit);

/* `length` less a sum. */
tf_sum tf_mirror(tf_writer *w, tf_sum sum, size_t length);

/* A table of every root of unity of an order, as the second argument of root(). */
tf_phrase tf_say_roots(tf_writer *w, size_t order);
