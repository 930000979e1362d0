// Reading the tables that the CPU computed in double precision. A pass has up to two: see tables.h.
//
// TWIDDLE_LEVELS  1: the twiddle table has every row. 2: it is too long for that, and a row is the
//                 product of a coarse row and a fine one.

uniform sampler2DArray first_table, second_table;
uniform Pages first_pages, second_pages;
uniform int twiddle_pairs;     // Texels in a row.
uniform int twiddle_fine_log2; // The table starts with 2^twiddle_fine_log2 fine rows.

vec4 first_entry(int index)
{
    return texelFetch(first_table, texel_at(first_pages, index), 0);
}

vec4 second_entry(int index)
{
    return texelFetch(second_table, texel_at(second_pages, index), 0);
}

// w^(row * 2 pair) and w^(row * (2 pair + 1)), where w is the first table's root of unity.
vec4 twiddles(int row, int pair)
{
#if TWIDDLE_LEVELS == 2
    // A fine row holds its small difference from 1, so the product adds almost no error.
    int fine_rows = 1 << twiddle_fine_log2;
    vec4 coarse = first_entry((fine_rows + (row >> twiddle_fine_log2)) * twiddle_pairs + pair);
    vec4 fine = first_entry((row & (fine_rows - 1)) * twiddle_pairs + pair);
    return coarse + times_each(coarse, fine);
#else
    return first_entry(row * twiddle_pairs + pair);
#endif
}

// Bluestein's chirp or its spectrum, whichever the pass was given.
vec2 chirp(int index)
{
    return second_entry(index).xy;
}
