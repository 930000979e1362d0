/* A small prime's butterfly is written out, and the others are built from smaller ones. */
#include "compute/codegen/butterfly.h"

#include "compute/codegen/table.h"
#include "compute/codegen/template.h"
#include "compute/plan/radices.h"
#include "math/integer.h"

#include <stdlib.h>

static void write_call(tf_text *text, const int *name, int radix, int step)
{
    tf_text_printf(text, "    butterfly%d(", radix);
    for (int i = 0; i < radix; i++, name += step)
        tf_text_printf(text, "a%d%s", *name, i + 1 < radix ? ", " : ");\n");
}

static void write_product(tf_text *text, int name, tf_complex factor, bool wide)
{
    tf_text_printf(text, "    a%d = times(a%d, complex(%s, %s));\n", name, name,
                   tf_say_real(factor.re, wide).text, tf_say_real(factor.im, wide).text);
}

static void write_rotation(tf_text *text, int name, int k, int radix, bool wide)
{
    const tf_complex twiddle = tf_twiddle((uint64_t)k, (uint64_t)radix);
    if (4 * k == radix)
        tf_text_printf(text, "    a%d = turn(a%d);\n", name, name);
    else if (8 * k == radix || 8 * k == 3 * radix)
        tf_text_printf(text, "    a%d = %s * (turn(a%d) %c a%d);\n", name,
                       tf_say_real(-twiddle.im, wide).text, name, 8 * k == radix ? '+' : '-', name);
    else if (k > 0)
        write_product(text, name, twiddle, wide);
}

/* A small two-dimensional transform. Where the factors are coprime, Good's index map needs no
 * twiddles between them. */
static void write_composite(tf_text *text, int radix, bool wide)
{
    const int rows = tf_butterfly_rows(radix), columns = radix / rows;
    const bool good = tf_gcd((size_t)rows, (size_t)columns) == 1;
    int grid[TF_LARGEST_RADIX] = {0};
    for (int c = 0; c < columns; c++) {
        for (int r = 0; r < rows; r++)
            grid[r * columns + c] = (r * columns + c * (good ? rows : 1)) % radix;
        write_call(text, &grid[c], rows, columns);
        for (int r = 0; r < rows && !good; r++)
            write_rotation(text, grid[r * columns + c], r * c, radix, wide);
    }
    for (const int *row = grid; row < grid + radix; row += columns)
        write_call(text, row, columns, 1);
    for (int k = 0; k < radix; k++)
        tf_text_printf(text, "    x%d = a%d;\n", k,
                       grid[k % rows * columns + (good ? k % columns : k / rows)]);
}

/* Outputs k and n - k share their products. The sums of inputs j and n - j meet only cosines, and
 * their differences only sines. */
static void write_odd_prime(tf_text *text, int radix, bool wide)
{
    for (int j = 1; 2 * j < radix; j++)
        tf_text_printf(text, "    butterfly2(a%d, a%d);\n    x0 += a%d;\n", j, radix - j, j);
    for (int k = 1; 2 * k < radix; k++) {
        for (int sines = 0; sines <= 1; sines++) {
            tf_text_printf(text, "    x%d = %s", sines ? radix - k : k, sines ? "turn(" : "a0 + ");
            for (int j = 1; 2 * j < radix; j++) {
                const tf_complex root = tf_twiddle((uint64_t)j * (uint64_t)k, (uint64_t)radix);
                tf_text_printf(text, "%s%s * a%d", j > 1 ? " + " : "",
                               tf_say_real(sines ? -root.im : root.re, wide).text,
                               sines ? radix - j : j);
            }
            tf_text_add(text, sines ? ");\n" : ";\n");
        }
        tf_text_printf(text, "    butterfly2(x%d, x%d);\n", k, radix - k);
    }
}

/* See tf_table_rader_order(). */
static void write_rader(tf_text *text, int prime, bool wide)
{
    tf_table table = {0};
    const size_t order = tf_table_rader_order(&table, (size_t)prime);
    const size_t spectrum = tf_table_rader_spectrum(&table, (size_t)prime, order);
    text->failed |= table.failed;
    int name[TF_LARGEST_RADIX] = {0};
    for (int i = 0; i + 1 < prime && !table.failed; i++)
        name[i] = (int)table.value[order + (size_t)i].re;
    write_call(text, name, prime - 1, 1);
    tf_text_add(text, "    x0 += a1;\n");
    for (int i = 0; i + 1 < prime && !table.failed; i++)
        write_product(text, name[i], table.value[spectrum + (size_t)i], wide);
    tf_text_add(text, "    a1 += a0;\n");
    write_call(text, name, prime - 1, 1);
    for (int k = 1; k < prime; k++)
        tf_text_printf(text, "    x%d = a%d;\n", k, k);
    free(table.value);
}

void tf_define_butterfly(tf_text *text, int radix, bool double_precision, uint64_t *defined)
{
    if (radix <= 2 || (*defined >> radix & 1))
        return;
    *defined |= (uint64_t)1 << radix;
    const int rows = tf_butterfly_rows(radix);
    const bool rader = rows == radix && radix > TF_LARGEST_DIRECT_PRIME;
    tf_define_butterfly(text, rader ? radix - 1 : rows, double_precision, defined);
    tf_define_butterfly(text, radix / rows, double_precision, defined);

    tf_text_printf(text, "\nvoid butterfly%d(", radix);
    for (int i = 0; i < radix; i++)
        tf_text_printf(text, "inout complex x%d%s", i, i + 1 < radix ? ", " : ")\n{\n    complex ");
    for (int i = 0; i < radix; i++)
        tf_text_printf(text, "a%d = x%d%s", i, i, i + 1 < radix ? ", " : ";\n");
    (rader           ? write_rader
     : rows == radix ? write_odd_prime
                     : write_composite)(text, radix, double_precision);
    tf_text_add(text, "}\n");
}
