/* The tables of the mixed-radix passes: what they hold, computed in double precision. */
#pragma once

#include "fragment/shape.h"
#include "math/cosine.h"

typedef enum tf_table_kind {
    TF_TABLE_NONE,
    /* Entry [row][column] is w^(row * column) for w = exp(-2 pi i / length), two to a texel. */
    TF_TABLE_TWIDDLES,
    /* exp(-pi i row^2 / length), one to a texel. */
    TF_TABLE_CHIRP,
    /* The conjugate spectrum of Bluestein's kernel, over `rows` points and divided by them. */
    TF_TABLE_CHIRP_SPECTRUM,
    /* The weight of each stored index of the input, one axis after another. */
    TF_TABLE_WINDOW,
    /* A row of terms for each complex value that a cosine or sine transform starts from, */
    TF_TABLE_INPUT_TAPS,
    /* or for each of its results. See taps.glsl. */
    TF_TABLE_RESULT_TAPS,
} tf_table_kind;

/* A pass has up to two tables. The second is a chirp, its spectrum, or input taps. */
enum { TF_FIRST_TABLE, TF_SECOND_TABLE, TF_PASS_TABLES };

/* Tables whose descriptions are equal, byte for byte, are one texture. */
typedef struct tf_fragment_table {
    tf_table_kind kind;
    int length;
    int rows, row_texels;
    int columns;   /* Twiddles: entries in a row. */
    int fine_log2; /* Twiddles: not zero when it has two levels. See tables.glsl. */
    int extent; /* How many frequencies a chirp spectrum must give, or inputs there are to tap. */
    tf_pages pages;
    int layers;
} tf_fragment_table;

tf_fragment_table tf_twiddle_table(int length, int rows, int columns, tf_fragment_limits limits);
tf_fragment_table tf_chirp_table(int length, int rows, tf_fragment_limits limits);
tf_fragment_table tf_chirp_spectrum_table(int length, int padded, int outputs,
                                          tf_fragment_limits limits);
tf_fragment_table tf_window_table(const tf_array *input, tf_fragment_limits limits);
tf_fragment_table tf_taps_table(const tf_operation *operation, tf_cosine_side side,
                                tf_fragment_limits limits);

int tf_table_channels(const tf_fragment_table *table);

/* The texels of all its pages, which the caller frees. Null when memory runs out. */
float *tf_table_compute(const tf_fragment_table *table, const tf_problem *problem);
