/* Sums are kept as a variable and a constant, so that a thread works out each address only once. */
#include "compute/codegen/writer.h"

#include "math/integer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tf_flush(tf_writer *w)
{
    w->code.failed |= w->block.failed;
    if (w->block.length > 0 && !w->block.failed) {
        if (w->guard.text[0])
            tf_text_printf(&w->code, "    if (%s) {\n%s    }\n", w->guard.text, w->block.data);
        else
            tf_text_add(&w->code, w->block.data);
    }
    tf_text_free(&w->block);
}

void tf_write(tf_writer *w, const char *guard, const char *format, ...)
{
    if (w->muted)
        return;
    if (strcmp(guard, w->guard.text) != 0) {
        tf_flush(w);
        w->guard = tf_say("%s", guard);
    }
    char statement[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(statement, sizeof statement, format, arguments);
    va_end(arguments);
    tf_text_printf(&w->block, "%*s%s\n", guard[0] ? 8 : 4, "", statement);
}

/* The number of the variable that holds an expression, or zero. */
static int find_name(const tf_text *names, const char *expression)
{
    const size_t length = strlen(expression);
    for (const char *line = names->data; line; line = strchr(line + 1, '\n'))
        if (strncmp(line + 1, expression, length) == 0 && line[1 + length] == '\t')
            return (int)strtol(line + 2 + length, NULL, 10);
    return 0;
}

int tf_name(tf_writer *w, const char *type, const char *expression)
{
    const int known = find_name(&w->names, expression);
    const int name = known ? known : ++w->variables;
    if (!known) {
        /* It depends on no statement, so it can go ahead of the block that is open. */
        if (!w->guard.text[0])
            tf_flush(w);
        tf_text_printf(&w->names, "\n%s\t%d", expression, name);
        tf_text_printf(w->start.length > 0 ? &w->start : &w->code, "    %s i%d = %s;\n", type, name,
                       expression);
    }
    return name;
}

tf_phrase tf_say_early(tf_writer *w, const char *guard, int values, const char *expression)
{
    const bool wide = w->pass->double_precision;
    const int words = find_name(&w->names, expression) ? 0 : values * (wide ? 4 : 2);
    if (guard[0] || w->start.length == 0 || words > w->spare)
        return tf_say("%s", expression);
    w->spare -= words;
    return tf_say("i%d", tf_name(w, values == 1 ? "complex" : wide ? "dvec4" : "vec4", expression));
}

tf_mapping tf_map_phase(tf_writer *w, int i)
{
    const tf_phase *phase = &w->phases.phase[i];
    tf_mapping m = {.phase = phase,
                    .butterflies = tf_digits_count(&w->phases, phase->digits & ~phase->held),
                    .held = (int)tf_digits_count(&w->phases, phase->held),
                    .first = w->mapping.first + w->mapping.values};
    m.digits = tf_thread_order(w->pass, &w->phases, i, m.order);
    m.values = m.held * (int)tf_ceil_div(m.butterflies, (size_t)w->pass->shape.threads);
    tf_flush(w);
    for (int value = 0; value < m.values && !w->muted; value++)
        tf_text_printf(&w->code, "%sv%d = ZERO%s", value == 0 ? "\n    complex " : ", ",
                       m.first + value, value + 1 == m.values ? ";\n" : "");
    return m;
}

tf_phrase tf_both(const char *first, const char *second)
{
    return tf_say("%s%s%s", first, first[0] && second[0] ? " && " : "", second);
}

static size_t first_butterfly(const tf_writer *w, const tf_mapping *m, int value)
{
    return (size_t)(value / m->held) * (size_t)w->pass->shape.threads;
}

tf_phrase tf_round_guard(const tf_writer *w, const tf_mapping *m, int value)
{
    const size_t left = m->butterflies - first_butterfly(w, m, value);
    return left < (size_t)w->pass->shape.threads ? tf_say("t < %zuu", left) : (tf_phrase){""};
}

bool tf_guard_range(tf_phrase *guard, tf_sum sum, size_t first, size_t end)
{
    if (sum.constant >= end || sum.constant + sum.most < first)
        return false;
    if (sum.constant < first)
        *guard =
            tf_both(guard->text, tf_say("i%d >= %zuu", sum.variable, first - sum.constant).text);
    if (sum.constant + sum.most >= end)
        *guard = tf_both(guard->text, tf_say("i%d < %zuu", sum.variable, end - sum.constant).text);
    return true;
}

tf_phrase tf_say_sum(tf_sum sum)
{
    if (sum.variable == 0)
        return tf_say("%uu", (unsigned)sum.constant);
    return (uint32_t)sum.constant == 0 ? tf_say("i%d", sum.variable)
           : (int32_t)sum.constant < 0
               ? tf_say("i%d - %uu", sum.variable, 0U - (unsigned)sum.constant)
               : tf_say("i%d + %uu", sum.variable, (unsigned)sum.constant);
}

tf_sum tf_sum_add(tf_writer *w, tf_sum a, tf_sum b, size_t scale)
{
    tf_sum sum = {a.variable, a.most + b.most * scale, a.constant + b.constant * scale};
    if (b.variable == 0 || scale == 0)
        return sum;
    const tf_phrase term =
        scale == 1 ? tf_say("i%d", b.variable) : tf_say("i%d * %uu", b.variable, (unsigned)scale);
    sum.variable = a.variable   ? tf_name(w, "uint", tf_say("i%d + %s", a.variable, term.text).text)
                   : scale == 1 ? b.variable
                                : tf_name(w, "uint", term.text);
    return sum;
}

/* b / below % count, where b is `start` plus the number of one of the first `threads` threads. */
static tf_sum take_digit(tf_writer *w, size_t start, size_t threads, size_t below, size_t count)
{
    const size_t first = start % (below * count);
    const bool wraps = first + threads > below * count;
    const size_t shift = wraps ? first : first % below;
    tf_sum sum = {.most = wraps ? count - 1 : (shift + threads - 1) / below,
                  .constant = wraps ? 0 : first / below};
    if (sum.most == 0)
        return sum;
    tf_phrase digit = shift > 0 ? tf_say("(t + %zuu)", shift) : tf_say("t");
    digit = below > 1 ? tf_say("%s / %zuu", digit.text, below) : digit;
    digit = wraps ? tf_say("%s %% %zuu", digit.text, count) : digit;
    sum.variable = tf_name(w, "uint", digit.text);
    return sum;
}

int tf_value_step(const tf_writer *w, const tf_mapping *m, int digit)
{
    return (int)tf_digits_count(&w->phases, m->phase->held & (tf_bit(digit) - 1));
}

int tf_held_digit(const tf_writer *w, const tf_mapping *m, int value, int digit)
{
    return m->phase->held & tf_bit(digit)
               ? value / tf_value_step(w, m, digit) % (int)w->phases.digit[digit].count
               : 0;
}

tf_sum tf_weigh(tf_writer *w, const tf_mapping *m, int value, const size_t weight[TF_MOST_DIGITS])
{
    const size_t start = first_butterfly(w, m, value);
    const size_t threads = tf_min((size_t)w->pass->shape.threads, m->butterflies - start);
    tf_sum sum = {0};
    for (int d = 0; d < w->phases.digits; d++)
        sum.constant += weight[d] ? (size_t)tf_held_digit(w, m, value, d) * weight[d] : 0;
    size_t below = 1;
    for (int i = 0; i < m->digits;) {
        /* Digits whose weights follow on from one another count as one. */
        const size_t step = weight[m->order[i]];
        size_t count = 1;
        do
            count *= w->phases.digit[m->order[i++]].count;
        while (i < m->digits && weight[m->order[i]] == step * count);
        if (step != 0)
            sum = tf_sum_add(w, sum, take_digit(w, start, threads, below, count), step);
        below *= count;
    }
    return sum;
}

tf_sum tf_index_of(tf_writer *w, const tf_mapping *m, int value, tf_digits digits,
                   tf_digits frequency)
{
    size_t weight[TF_MOST_DIGITS] = {0};
    for (int d = 0; d < w->phases.digits; d++)
        if (digits & m->phase->digits & tf_bit(d))
            weight[d] = w->phases.digit[d].weight[(frequency & tf_bit(d)) != 0];
    return tf_weigh(w, m, value, weight);
}

tf_sum tf_mirror(tf_writer *w, tf_sum sum, size_t length)
{
    if (sum.variable)
        sum.variable = tf_name(w, "uint", tf_say("%zuu - i%d", sum.most, sum.variable).text);
    sum.constant = length - sum.constant - sum.most;
    return sum;
}

tf_phrase tf_say_roots(tf_writer *w, size_t order)
{
    const tf_roots roots = tf_table_roots(&w->table, order);
    w->uses_roots = true;
    return tf_say("uvec3(%zuu, %zuu, %du)", roots.coarse, roots.fine, roots.fine_bits);
}
