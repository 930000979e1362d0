/* Each turn of an exchange is: write, barrier, read. A barrier also parts it from the turn before.
 *
 * The tile lies in shared memory in the order of one side's threads. Padding between its
 * digits keeps the other side's in different banks too, and is found by playing out their accesses.
 */
#include "compute/codegen/exchange.h"

#include "math/integer.h"

enum { BANKS_BYTES = 128, MOST_BANKS = 32, SAMPLED_THREADS = 96 };

typedef struct layout {
    tf_writer *w;
    tf_exchange exchange;
    tf_mapping side[2]; /* The writers, then the readers. */
    int digits, order[TF_MOST_DIGITS];
    size_t count[TF_MOST_DIGITS], padding[TF_MOST_DIGITS]; /* In that order. */
    size_t stride[TF_MOST_DIGITS];
} layout;

/* Those of a side's own digits that count in frequency order. The prime digit alone counts by ones.
 */
static tf_digits regrouped_order(const layout *l)
{
    const tf_digits both = l->side[0].phase->digits | l->side[1].phase->digits;
    return l->w->frequency | (both & l->w->phases.inner ? tf_bit(TF_PRIME_DIGIT) : 0);
}

static void add_digit(layout *l, int digit)
{
    digit = l->exchange.common & tf_bit(digit) ? digit : TF_REGROUPED_DIGIT;
    const size_t count =
        digit == TF_REGROUPED_DIGIT ? l->exchange.regrouped : l->w->phases.digit[digit].count;
    for (int i = 0; i < l->digits; i++)
        if (l->order[i] == digit)
            return;
    l->count[l->digits] = digit == l->exchange.chunked ? l->exchange.chunk : count;
    l->order[l->digits++] = digit;
}

/* Returns the cells that the layout takes. */
static size_t set_strides(layout *l)
{
    size_t cells = 1;
    for (int i = 0; i < l->digits; i++) {
        l->stride[l->order[i]] = cells + l->padding[i];
        cells += l->stride[l->order[i]] * (l->count[i] - 1);
    }
    return cells;
}

/* The cycles that the first threads of both sides need. A bank gives one cell in each. */
static size_t count_cycles(const layout *l, size_t banks)
{
    const tf_phases *phases = &l->w->phases;
    size_t cycles = 0;
    for (const tf_mapping *m = l->side; m < l->side + 2; m++) {
        size_t cell[SAMPLED_THREADS] = {0}, threads = 1;
        for (int i = 0; i < m->digits && threads < SAMPLED_THREADS; i++) {
            const int d = m->order[i];
            const size_t step =
                l->exchange.common & tf_bit(d)
                    ? l->stride[d]
                    : l->stride[TF_REGROUPED_DIGIT] *
                          phases->digit[d].weight[(regrouped_order(l) & tf_bit(d)) != 0];
            const size_t below = threads;
            for (; threads < tf_min(below * phases->digit[d].count, SAMPLED_THREADS); threads++)
                cell[threads] = cell[threads - below] + step;
        }
        for (size_t first = 0; first < threads; first += banks) {
            uint8_t requests[MOST_BANKS] = {0};
            size_t most = 0;
            for (size_t t = first; t < tf_min(first + banks, threads); t++)
                most = tf_max(most, ++requests[cell[t] & (banks - 1)]);
            cycles += most - 1;
        }
    }
    return cycles;
}

/* Orders the digits as one side's threads do, and pads them. Returns the cycles lost. */
static size_t lay_out(layout *l, const tf_mapping *m)
{
    tf_writer *w = l->w;
    const tf_pass *pass = w->pass;
    for (int i = 0; i < m->digits; i++)
        add_digit(l, m->order[i]);
    for (int d = 0; d < w->phases.digits; d++)
        if (m->phase->digits & tf_bit(d))
            add_digit(l, d);

    const size_t bytes = tf_value_bytes(pass->shape.turns > 1, pass->double_precision);
    const size_t heads = tf_rader_heads(pass) * tf_value_bytes(false, pass->double_precision);
    const size_t room = ((size_t)pass->shape.shared_bytes - heads) / bytes,
                 banks = BANKS_BYTES / bytes;
    set_strides(l);
    size_t fewest = w->target->software ? 0 : count_cycles(l, banks);
    while (fewest > 0) {
        /* Each round takes the one change of padding that gains most. */
        size_t *best = NULL, best_padding = 0;
        for (size_t *padding = &l->padding[l->digits - 1]; padding > l->padding; padding--) {
            const size_t before = *padding;
            for (*padding = 0; *padding < banks && fewest > 0 && set_strides(l) <= room;
                 ++*padding) {
                const size_t cycles = count_cycles(l, banks);
                if (cycles < fewest) {
                    fewest = cycles;
                    best = padding;
                    best_padding = *padding;
                }
            }
            *padding = before;
        }
        if (!best)
            break;
        *best = best_padding;
    }
    return fewest;
}

static tf_sum look_up(tf_writer *w, const char *expression, size_t count)
{
    return (tf_sum){tf_name(w, "uint", expression), count - 1, 0};
}

/* Where a side's value lies in the regrouped digit. False if it is only Bluestein's padding. */
static bool regrouped_index(const layout *l, int side, int value, tf_sum *index, tf_phrase *guard)
{
    tf_writer *w = l->w;
    const tf_mapping *m = &l->side[side];
    const tf_digits own = m->phase->digits & ~l->exchange.common;
    const size_t length = w->pass->index[0].count, count = l->exchange.regrouped;
    *index = tf_index_of(w, m, value, own, regrouped_order(l));
    if (own & w->phases.inner) {
        if (!tf_by_rader(&w->pass->shape) && !tf_guard_range(guard, *index, 0, count))
            return false;
        /* Each end reads its own part of the table, or the compiler would keep it in registers. */
        if (tf_by_rader(&w->pass->shape))
            *index = look_up(
                w,
                tf_say("uint(table[%s + %zuu].%c)",
                       tf_round_guard(w, m, value).text[0]
                           ? tf_say("min(%s, %zuu)", tf_say_sum(*index).text, count - 2).text
                           : tf_say_sum(*index).text,
                       w->entry_table - 1, "xy"[side])
                    .text,
                count);
    } else if (own & tf_bit(TF_SIDE_DIGIT) && tf_held_digit(w, m, value, TF_SIDE_DIGIT)) {
        const tf_phrase k = tf_say_sum(*index);
        *index = index->constant > 0 || count > length
                     ? tf_mirror(w, *index, length)
                     : look_up(w, tf_say("%s == 0u ? 0u : %zuu - %s", k.text, length, k.text).text,
                               count);
    }
    if (side == 0 && tf_reorders(w->pass) &&
        (l->side[1].phase->digits & ~l->exchange.common & tf_bit(TF_WHOLE_DIGIT))) {
        const tf_phrase k = tf_say("(%s)", tf_say_sum(*index).text);
        *index = look_up(
            w, tf_say("min(2u * %s, %zuu - 2u * %s)", k.text, 2 * length - 1, k.text).text, count);
    }
    return true;
}

static void write_side(const layout *l, int side, size_t first, const char *part)
{
    tf_writer *w = l->w;
    const tf_mapping *m = &l->side[side];
    const int chunked = l->exchange.chunked;
    for (int value = 0; value < m->values; value++) {
        tf_phrase guard = tf_round_guard(w, m, value);
        tf_sum index = {0};
        if (l->exchange.common != m->phase->digits &&
            !regrouped_index(l, side, value, &index, &guard))
            continue;
        size_t unit[TF_MOST_DIGITS] = {0};
        unit[chunked] = 1;
        if (w->pass->shape.turns > 2 &&
            !tf_guard_range(&guard,
                            chunked == TF_REGROUPED_DIGIT ? index : tf_weigh(w, m, value, unit),
                            first, first + l->exchange.chunk))
            continue;
        tf_sum cell =
            tf_sum_add(w, tf_weigh(w, m, value, l->stride), index, l->stride[TF_REGROUPED_DIGIT]);
        cell.constant -= first * l->stride[chunked];
        if (side == 0)
            tf_write(w, guard.text, "cells[%s] = v%d%s;", tf_say_sum(cell).text, m->first + value,
                     part);
        else
            tf_write(w, guard.text, "v%d%s = cells[%s];", m->first + value, part,
                     tf_say_sum(cell).text);
    }
}

tf_phrase tf_say_head(tf_writer *w, const tf_mapping *m, int value)
{
    size_t weight[TF_MOST_DIGITS] = {0}, heads = 1;
    for (int d = 0; d < w->phases.digits; d++)
        if ((d <= TF_LANE_DIGIT || d >= TF_STAGE_DIGITS) && !(w->phases.inner & tf_bit(d))) {
            weight[d] = heads;
            heads *= w->phases.digit[d].count;
        }
    return tf_say("heads[%s]", tf_say_sum(tf_weigh(w, m, value, weight)).text);
}

/* The first point takes no part in Rader's convolution, so it waits beside the cells. */
static void write_heads(const layout *l, int side)
{
    tf_writer *w = l->w;
    const tf_mapping *m = &l->side[side];
    if (!tf_by_rader(&w->pass->shape) || (m->phase->digits & w->phases.inner) ||
        !(l->side[!side].phase->digits & w->phases.inner))
        return;
    const char *sign = w->conjugated ? "conjugate" : "";
    for (int value = 0; value < m->values; value++) {
        tf_phrase guard = tf_round_guard(w, m, value);
        tf_sum index;
        if (!regrouped_index(l, side, value, &index, &guard) ||
            !tf_guard_range(&guard, index, 0, 1))
            continue;
        if (side == 0)
            tf_write(w, guard.text, "%s = %s(v%d);", tf_say_head(w, m, value).text, sign,
                     m->first + value);
        else
            tf_write(w, guard.text, "v%d = %s(%s);", m->first + value, sign,
                     tf_say_head(w, m, value).text);
    }
}

void tf_write_exchange(tf_writer *w, int i)
{
    static const char *const parts[] = {"", ".x", ".y"};
    layout l = {.w = w,
                .exchange = tf_exchange_after(w->pass, &w->phases, i),
                .side = {w->mapping, tf_map_phase(w, i + 1)}};
    layout other = l;
    const size_t lost = lay_out(&l, &l.side[1]);
    if (lost > 0 && lay_out(&other, &other.side[0]) < lost)
        l = other;
    w->cells = tf_max(w->cells, set_strides(&l));
    const bool split = w->pass->shape.turns > 1;
    const size_t count = l.exchange.chunked == TF_REGROUPED_DIGIT
                             ? l.exchange.regrouped
                             : w->phases.digit[l.exchange.chunked].count;
    for (int part = split; part <= 2 * split; part++)
        for (size_t first = 0; first < count; first += l.exchange.chunk) {
            if (w->exchanged)
                tf_write(w, "", "synchronise();");
            if (part == split && first == 0)
                write_heads(&l, 0);
            write_side(&l, 0, first, parts[part]);
            tf_write(w, "", "synchronise();");
            write_side(&l, 1, first, parts[part]);
            w->exchanged = true;
        }
    write_heads(&l, 1);
    w->mapping = l.side[1];
}
