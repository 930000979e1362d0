/* Sizes and fills the tables of twiddles, chirps, windows and taps. */
#include "fragment/tables.h"

#include "math/window.h"

#include <stdlib.h>

enum { TABLE_WIDTH_LOG2 = 6 };

static int stored_rows(const tf_fragment_table *table)
{
    if (table->fine_log2 == 0)
        return table->rows;
    return (1 << table->fine_log2) + ((table->rows - 1) >> table->fine_log2) + 1;
}

static tf_fragment_table paged(tf_fragment_table table, tf_fragment_limits limits)
{
    const size_t texels = (size_t)stored_rows(&table) * (size_t)table.row_texels;
    const tf_pages pages = tf_pages_fit(texels, TABLE_WIDTH_LOG2, limits);
    table.pages = pages;
    table.layers = tf_page_count(pages, texels);
    return table;
}

tf_fragment_table tf_twiddle_table(int length, int rows, int columns, tf_fragment_limits limits)
{
    tf_fragment_table table = {.kind = TF_TABLE_TWIDDLES,
                               .length = length,
                               .rows = rows,
                               .columns = columns,
                               .row_texels = (columns + 1) / 2};
    /* Any axis of a picture gets every row. A longer signal would need a table as large as it. */
    if (rows > limits.side)
        table.fine_log2 = (tf_log2_ceil((size_t)rows) + 1) / 2;
    return paged(table, limits);
}

tf_fragment_table tf_chirp_table(int length, int rows, tf_fragment_limits limits)
{
    return paged(
        (tf_fragment_table){
            .kind = TF_TABLE_CHIRP, .length = length, .rows = rows, .row_texels = 1},
        limits);
}

tf_fragment_table tf_chirp_spectrum_table(int length, int padded, int outputs,
                                          tf_fragment_limits limits)
{
    return paged((tf_fragment_table){.kind = TF_TABLE_CHIRP_SPECTRUM,
                                     .length = length,
                                     .rows = padded,
                                     .row_texels = 1,
                                     .extent = outputs},
                 limits);
}

tf_fragment_table tf_window_table(const tf_array *input, tf_fragment_limits limits)
{
    const size_t rows = input->extent[0] + input->extent[1] + input->extent[2];
    return paged((tf_fragment_table){.kind = TF_TABLE_WINDOW, .rows = (int)rows, .row_texels = 1},
                 limits);
}

tf_fragment_table tf_taps_table(const tf_operation *operation, tf_cosine_side side,
                                tf_fragment_limits limits)
{
    const bool input = side == TF_COSINE_INPUT;
    const size_t extent = (input ? operation->before : operation->after)[operation->axis];
    return paged((tf_fragment_table){.kind = input ? TF_TABLE_INPUT_TAPS : TF_TABLE_RESULT_TAPS,
                                     .length = (int)operation->length,
                                     .rows = (int)(input ? tf_cosine_points(operation) : extent),
                                     .row_texels = tf_cosine_terms(operation, side),
                                     .extent = (int)extent},
                 limits);
}

int tf_table_channels(const tf_fragment_table *table)
{
    static const int channels[] = {
        [TF_TABLE_TWIDDLES] = 4, [TF_TABLE_CHIRP] = 2,      [TF_TABLE_CHIRP_SPECTRUM] = 2,
        [TF_TABLE_WINDOW] = 1,   [TF_TABLE_INPUT_TAPS] = 4, [TF_TABLE_RESULT_TAPS] = 4,
    };
    return channels[table->kind];
}

static void put(float *texels, size_t index, double re, double im)
{
    texels[2 * index] = (float)re;
    texels[2 * index + 1] = (float)im;
}

/* The spare entry after an odd number of columns stays zero. */
static void fill_twiddles(const tf_fragment_table *table, float *texels)
{
    const size_t fine_rows = table->fine_log2 > 0 ? (size_t)1 << table->fine_log2 : 0;
    for (size_t row = 0; row < (size_t)stored_rows(table); row++) {
        const bool fine = row < fine_rows;
        const uint64_t power = fine ? row : (row - fine_rows) << table->fine_log2;
        for (size_t column = 0; column < (size_t)table->columns; column++) {
            const tf_complex w = tf_twiddle(power * column, (uint64_t)table->length);
            put(texels, 2 * row * (size_t)table->row_texels + column, fine ? w.re - 1 : w.re, w.im);
        }
    }
}

static void fill_chirp(const tf_fragment_table *table, float *texels)
{
    for (size_t row = 0; row < (size_t)table->rows; row++) {
        const tf_complex chirp = tf_chirp(row, (uint64_t)table->length);
        put(texels, row, chirp.re, chirp.im);
    }
}

static bool fill_chirp_spectrum(const tf_fragment_table *table, float *texels)
{
    tf_complex *spectrum = tf_cropped_chirp_spectrum((size_t)table->length, (size_t)table->rows,
                                                     (size_t)table->extent);
    if (!spectrum)
        return false;
    for (size_t row = 0; row < (size_t)table->rows; row++)
        put(texels, row, spectrum[row].re, -spectrum[row].im);
    free(spectrum);
    return true;
}

static void fill_window(const tf_problem *problem, float *texels)
{
    const tf_array *input = &problem->input;
    for (int axis = 0; axis < TF_AXES; axis++) {
        const texfft_window window = problem->skip[axis] ? TEXFFT_WINDOW_NONE : input->window;
        for (size_t i = 0; i < input->extent[axis]; i++)
            *texels++ = (float)tf_window(window, i, input->extent[axis]);
    }
}

/* Takes the row's first term that has no weight yet. Those left over read index 0, times zero. */
static void add_term(const tf_fragment_table *table, float *texels, size_t row, size_t index,
                     tf_complex weight)
{
    size_t term = row * (size_t)table->row_texels;
    while (texels[4 * term] != 0 || texels[4 * term + 1] != 0)
        term++;
    put(texels, 2 * term, weight.re, weight.im);
    put(texels, 2 * term + 1, (double)(index >> 16), (double)(index & 0xffff));
}

/* A fragment can only gather, so each input is listed in the row of each place it is added to. */
static void fill_taps(const tf_fragment_table *table, const tf_problem *problem, float *texels)
{
    const tf_operation operation = tf_real_to_real_operation(problem->kind, (size_t)table->length);
    const bool input = table->kind == TF_TABLE_INPUT_TAPS;
    for (size_t index = 0; index < (size_t)table->extent; index++) {
        const tf_taps taps = tf_cosine_taps(&operation, problem->orthogonal,
                                            input ? TF_COSINE_INPUT : TF_COSINE_RESULT, index);
        for (const tf_tap *tap = taps.at; tap < taps.at + taps.count; tap++)
            add_term(table, texels, input ? tap->place : index, input ? index : tap->place,
                     tap->weight);
    }
}

float *tf_table_compute(const tf_fragment_table *table, const tf_problem *problem)
{
    float *texels = calloc(tf_page_texels(table->pages) * (size_t)table->layers,
                           (size_t)tf_table_channels(table) * sizeof *texels);
    if (!texels)
        return NULL;
    if (table->kind == TF_TABLE_TWIDDLES) {
        fill_twiddles(table, texels);
    } else if (table->kind == TF_TABLE_CHIRP) {
        fill_chirp(table, texels);
    } else if (table->kind == TF_TABLE_WINDOW) {
        fill_window(problem, texels);
    } else if (table->kind != TF_TABLE_CHIRP_SPECTRUM) {
        fill_taps(table, problem, texels);
    } else if (!fill_chirp_spectrum(table, texels)) {
        free(texels);
        return NULL;
    }
    return texels;
}
