/* Lines are numbered in a mixed radix, with a digit for each index that is not a dimension. */
#include "compute/codegen/place.h"

#include "math/integer.h"

bool tf_point_guard(tf_writer *w, int value, tf_phrase *guard)
{
    const tf_mapping *m = &w->mapping;
    *guard = tf_round_guard(w, m, value);
    return !(m->phase->digits & w->phases.inner) ||
           tf_guard_range(guard, tf_index_of(w, m, value, w->phases.inner, 0), 0,
                          (size_t)w->pass->shape.prime);
}

bool tf_is_partner(const tf_writer *w, int value)
{
    return w->pass->packing == TF_PAIRS && !tf_has_cosine(w->pass) &&
           tf_held_digit(w, &w->mapping, value, TF_SIDE_DIGIT);
}

tf_sum tf_point_index(tf_writer *w, int value, int dimension)
{
    const tf_phases *phases = &w->phases;
    const tf_mapping *m = &w->mapping;
    tf_digits digits = 0;
    for (int d = 0; d < phases->digits; d++)
        digits |= phases->digit[d].dimension == dimension ? tf_bit(d) : 0;
    const tf_sum index = tf_sum_add(
        w, tf_index_of(w, m, value, digits & ~phases->inner, w->frequency),
        tf_index_of(w, m, value, digits & phases->inner, 0),
        phases->digit[TF_PRIME_DIGIT].weight[(w->frequency & tf_bit(TF_PRIME_DIGIT)) != 0]);
    return dimension == 0 && tf_held_digit(w, m, value, TF_SIDE_DIGIT) && !tf_is_partner(w, value)
               ? tf_mirror(w, index, w->pass->index[0].count)
               : index;
}

static bool is_ragged(const tf_writer *w)
{
    return w->pass->shape.lines > 1 &&
           (w->slicing->count > 1 || tf_pass_lines(w->pass) % (size_t)w->pass->shape.lines != 0);
}

static tf_phrase end_line(const tf_writer *w)
{
    return w->slicing->count > 1 ? tf_say("slice[0].y") : tf_say("%zuu", tf_pass_lines(w->pass));
}

static int line_number(tf_writer *w, int value)
{
    const tf_sum line = tf_index_of(w, &w->mapping, value, tf_bit(TF_LINE_DIGIT), 0);
    return tf_name(w, "uint", tf_say("first_line + %s", tf_say_sum(line).text).text);
}

static int line_digit(tf_writer *w, int value, int i)
{
    int rest = line_number(w, value);
    if (is_ragged(w))
        rest = tf_name(w, "uint", tf_say("min(i%d, %s - 1u)", rest, end_line(w).text).text);
    for (int faster = w->pass->dimensions; faster < i; faster++)
        rest = tf_name(w, "uint", tf_say("i%d / %zuu", rest, tf_line_digits(w->pass, faster)).text);
    return i + 1 == w->pass->indices
               ? rest
               : tf_name(w, "uint", tf_say("i%d %% %zuu", rest, tf_line_digits(w->pass, i)).text);
}

tf_sum tf_line_index(tf_writer *w, int value, int i, bool partner)
{
    const tf_index *index = &w->pass->index[i];
    const size_t last = (index->count - 1) / index->step;
    tf_sum digit = {last > 0 ? line_digit(w, value, i) : 0, last, 0};
    if (tf_line_digits(w->pass, i) > last + 1)
        digit.variable = tf_name(w, "uint", tf_say("min(i%d, %zuu)", digit.variable, last).text);
    tf_sum sum = tf_sum_add(w, (tf_sum){0}, digit, index->step);
    if (tf_counts_lanes(w->pass, index))
        return tf_sum_add(w, sum, tf_index_of(w, &w->mapping, value, tf_bit(TF_LANE_DIGIT), 0), 1);
    if (!partner || !tf_is_paired(w->pass, index))
        return sum;
    /* The last of an odd number of lines is its own partner. */
    sum.constant = 1;
    return index->count % 2 == 0
               ? sum
               : (tf_sum){
                     tf_name(w, "uint",
                             tf_say("min(%s, %zuu)", tf_say_sum(sum).text, index->count - 1).text),
                     index->count - 1, 0};
}

tf_phrase tf_line_guard(tf_writer *w, int value)
{
    const tf_pass *pass = w->pass;
    tf_phrase guard = {""};
    if (is_ragged(w))
        guard = tf_say("i%d < %s", line_number(w, value), end_line(w).text);
    if (pass->indices == pass->dimensions)
        return guard;
    const tf_index *fastest = &pass->index[pass->dimensions];
    const size_t digits = tf_ceil_div(fastest->count, fastest->step);
    return tf_line_digits(pass, pass->dimensions) == digits
               ? guard
               : tf_both(guard.text,
                         tf_say("i%d < %zuu", line_digit(w, value, pass->dimensions), digits).text);
}

tf_sum tf_column_of(tf_writer *w, int value, int dimension)
{
    const tf_pass *pass = w->pass;
    const tf_index *own = &pass->index[dimension];
    tf_sum column = {0};
    for (int i = pass->dimensions; i < pass->indices; i++) {
        const tf_index *index = &pass->index[i];
        if (index->coordinate == own->coordinate && index->weight[TF_TIME] < own->weight[TF_TIME])
            column = tf_sum_add(w, column, tf_line_index(w, value, i, tf_is_partner(w, value)),
                                index->weight[TF_TIME]);
    }
    return column;
}
