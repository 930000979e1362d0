/* A kernel is a load, the steps of each phase with exchanges between them, and a store. Only the
 * forward transform exists: an inverse conjugates before and after it, which costs nothing. */
#include "compute/codegen/kernel.h"

#include "compute/codegen/access.h"
#include "compute/codegen/butterfly.h"
#include "compute/codegen/exchange.h"
#include "compute/codegen/place.h"
#include "compute/plan/cost.h"
#include "compute/plan/radices.h"
#include "math/integer.h"

#include "chirp.glsl.h"
#include "complex.glsl.h"
#include "real.glsl.h"

#include <stdlib.h>
#include <string.h>

static void set_conjugated(tf_writer *w, bool conjugated)
{
    for (int v = w->mapping.first;
         v < w->mapping.first + w->mapping.values && conjugated != w->conjugated; v++)
        tf_write(w, "", "v%d.y = -v%d.y;", v, v);
    w->conjugated = conjugated;
}

static void write_product(tf_writer *w, const char *guard, int value, const char *factor)
{
    const int v = w->mapping.first + value;
    tf_write(w, guard, "v%d = times(v%d, %s);", v, v, factor);
}

/* A compiler that saw a table being read a second time would keep the first reads in registers all
 * the while, and spill others. So each later use adds a zero that it cannot see to be one. */
static tf_sum disguise(tf_writer *w, tf_sum index, int use)
{
    const tf_sum zero = {use > 0 ? tf_name(w, "uint", "gl_WorkGroupID.y") : 0, 0, 0};
    return tf_sum_add(w, index, zero, (size_t)use);
}

/* A butterfly fetches its first few twiddles and every `reach`-th, and multiplies for the rest. */
static int twiddle_reach(int radix)
{
    return radix > 24 ? 6 : radix > 9 ? 4 : 3;
}

/* Defines w<n>_<j> for each point j of a round's butterflies, and returns n. */
static int write_stage_twiddles(tf_writer *w, int digit, int value, const char *guard)
{
    const tf_phases *phases = &w->phases;
    const int radix = (int)phases->digit[digit].count, reach = twiddle_reach(radix);
    const size_t span = phases->digit[digit].weight[TF_FREQUENCY];
    int powers[TF_LARGEST_RADIX], count = 0;
    for (int j = 1; j < radix; j++)
        if (j < reach || j % reach == 0)
            powers[count++] = j;
    if (w->stage_table[digit] == 0)
        w->stage_table[digit] = 1 + tf_table_stage(&w->twiddles, span, radix, powers, count) / 2;

    /* The earlier stages have made transforms that are each `span` long. */
    tf_digits earlier = 0;
    for (int d = 0; d < digit; d++)
        if ((d >= TF_STAGE_DIGITS || d == TF_PRIME_DIGIT) &&
            phases->digit[d].dimension == phases->digit[digit].dimension &&
            !(phases->inner & tf_bit(d)) == !(phases->inner & tf_bit(digit)))
            earlier |= tf_bit(d);
    tf_sum k = disguise(w, tf_index_of(w, &w->mapping, value, earlier, earlier), w->uses[digit]);
    k.constant += w->stage_table[digit] - 1;
    const int n = ++w->variables;
    for (int i = 0; i < count; i += 2, k.constant += span) {
        tf_write(w, guard, "%s p%d_%d = %s;", w->pass->double_precision ? "dvec4" : "vec4", n, i,
                 tf_say_early(w, guard, 2, tf_say("twiddles[%s]", tf_say_sum(k).text).text).text);
        for (int j = i; j < i + 2 && j < count; j++)
            tf_write(w, guard, "complex w%d_%d = p%d_%d.%s;", n, powers[j], n, i,
                     j == i ? "xy" : "zw");
    }
    for (int j = reach + 1; j < radix; j++)
        if (j % reach != 0)
            tf_write(w, guard, "complex w%d_%d = times(w%d_%d, w%d_%d);", n, j, n, j - j % reach, n,
                     j % reach);
    return n;
}

static void write_stage(tf_writer *w, const tf_step *step)
{
    const tf_mapping *m = &w->mapping;
    const tf_digit *digit = &w->phases.digit[step->digit];
    const int radix = (int)digit->count, apart = tf_value_step(w, m, step->digit);
    const bool twiddled = digit->weight[TF_FREQUENCY] > 1;
    if (!w->muted)
        tf_define_butterfly(&w->functions, radix, w->pass->double_precision, &w->butterflies);
    for (int value = 0, n = 0; value < m->values && radix > 1; value++) {
        if (tf_held_digit(w, m, value, step->digit) != 0)
            continue;
        const tf_phrase guard = tf_round_guard(w, m, value);
        if (twiddled && value % m->held == 0)
            n = write_stage_twiddles(w, step->digit, value, guard.text);
        tf_text points = {0};
        for (int j = 0; j < radix; j++)
            tf_text_printf(&points, "%sv%d", j > 0 ? ", " : "", m->first + value + j * apart);
        for (int late = 0; late <= 1; late++) {
            if (late)
                tf_write(w, guard.text, "butterfly%d(%s);", radix,
                         points.failed ? "" : points.data);
            for (int j = 1; j < radix && twiddled && late == step->backward; j++)
                write_product(w, guard.text, value + j * apart, tf_say("w%d_%d", n, j).text);
        }
        w->code.failed |= points.failed;
        tf_text_free(&points);
    }
    w->frequency =
        step->backward ? w->frequency & ~tf_bit(step->digit) : w->frequency | tf_bit(step->digit);
}

static tf_phrase say_root(tf_writer *w, const char *guard, const char *row, const char *column,
                          const char *roots)
{
    return tf_say_early(w, guard, 1, tf_say("root((%s) * (%s), %s)", row, column, roots).text);
}

/* Table reads scatter widely, so all but the few nearest points of a butterfly share theirs. */
static void write_twiddles(tf_writer *w)
{
    enum { NEAR_POINTS = 4 };
    const tf_pass *pass = w->pass;
    const int last = pass->dimensions - 1;
    const tf_index *index = &pass->index[last];
    const size_t length = index->count * (last == 0 && pass->packing == TF_HALVES ? 2 : 1);
    const tf_phrase roots = tf_say_roots(w, length * index->weight[TF_TIME]);
    size_t reach = 1;
    for (int d = TF_STAGE_DIGITS; d < w->phases.digits; d++)
        if ((w->mapping.phase->held & ~w->phases.inner & tf_bit(d)) &&
            w->phases.digit[d].dimension == last)
            reach = NEAR_POINTS * w->phases.digit[d].weight[TF_FREQUENCY];
    for (int value = 0; value < w->mapping.values; value++) {
        tf_phrase guard;
        if (!tf_point_guard(w, value, &guard))
            continue;
        tf_sum k = tf_point_index(w, value, last);
        const size_t near =
            k.constant % reach / tf_max(reach / NEAR_POINTS, 1) * (reach / NEAR_POINTS);
        const tf_phrase column = tf_say_sum(tf_column_of(w, value, last));
        k.constant -= near;
        tf_phrase factor = say_root(w, guard.text, tf_say_sum(k).text, column.text, roots.text);
        if (near)
            factor = tf_say(
                "times(%s, %s)", factor.text,
                say_root(w, guard.text, tf_say("%zuu", near).text, column.text, roots.text).text);
        write_product(w, guard.text, value, factor.text);
    }
}

static void write_chirp(tf_writer *w)
{
    const uint64_t period = 2 * (uint64_t)w->pass->chirp, inverse = UINT64_MAX / period;
    tf_text keys = {0};
    tf_set(&keys, "INVERSE", "uvec2(%uu, %uu)", (unsigned)(inverse >> 32), (unsigned)inverse);
    tf_set(&keys, "PERIOD", "%uu", (unsigned)period);
    tf_set(&keys, "ROOTS", "%s", tf_say_roots(w, (size_t)period).text);
    tf_fill(&w->functions, embedded_chirp_glsl, &keys);
    tf_text_free(&keys);
    for (int value = 0; value < w->mapping.values; value++) {
        tf_phrase guard;
        if (!tf_point_guard(w, value, &guard))
            continue;
        const tf_sum position =
            tf_sum_add(w, tf_column_of(w, value, 0), tf_point_index(w, value, 0),
                       w->pass->index[0].weight[TF_TIME]);
        write_product(w, guard.text, value, tf_say("chirp(%s)", tf_say_sum(position).text).text);
    }
}

/* Calls one of the functions of real.glsl on each frequency and its mirror image. */
static void write_real_step(tf_writer *w, bool backward)
{
    const tf_pass *pass = w->pass;
    const tf_mapping *m = &w->mapping;
    const size_t length = pass->index[0].count;
    const bool cosine = tf_has_cosine(pass), twiddled = cosine || pass->packing == TF_HALVES;
    const size_t table =
        twiddled ? tf_table_turns(&w->table, length / 2 + 1, 1, (cosine ? 4 : 2) * length) : 0;
    if (!(w->butterflies & 1))
        tf_text_add(&w->functions, embedded_real_glsl);
    w->butterflies |= 1;
    for (int value = 0; value < m->values; value++) {
        if (tf_held_digit(w, m, value, TF_SIDE_DIGIT) != 0)
            continue;
        const tf_phrase k = tf_say_sum(tf_index_of(w, m, value, tf_bit(TF_MIRROR_DIGIT), 0));
        const tf_phrase guard = tf_round_guard(w, m, value);
        const tf_phrase twiddle = tf_say("table[%s + %zuu]", k.text, table);
        tf_write(w, guard.text, "%s_%s(v%d, v%d%s%s);", backward ? "join" : "separate",
                 cosine     ? "cosines"
                 : twiddled ? "halves"
                            : "pair",
                 m->first + value, m->first + value + tf_value_step(w, m, TF_SIDE_DIGIT),
                 twiddled ? tf_say(", %s", tf_say_early(w, guard.text, 1, twiddle.text).text).text
                          : "",
                 backward ? tf_say(", %s == 0u", k.text).text : "");
    }
}

/* Bluestein's chirp, which also clears the padding. */
static void write_convolution_end(tf_writer *w, bool entering)
{
    for (int value = 0; value < w->mapping.values && !tf_by_rader(&w->pass->shape); value++) {
        tf_phrase guard;
        tf_sum k = tf_index_of(w, &w->mapping, value, w->phases.inner, 0);
        tf_phrase padding = {""};
        if (entering && tf_guard_range(&padding, k, (size_t)w->pass->shape.prime, SIZE_MAX))
            tf_write(w, padding.text, "v%d = ZERO;", w->mapping.first + value);
        k = disguise(w, k, w->uses[TF_PRIME_DIGIT]);
        k.constant += w->entry_table - 1;
        if (tf_point_guard(w, value, &guard))
            write_product(w, guard.text, value, tf_say("table[%s]", tf_say_sum(k).text).text);
    }
}

/* In Rader's method the first point joins at frequency zero, and the sum of all takes its place. */
static void write_convolution(tf_writer *w)
{
    const tf_mapping *m = &w->mapping;
    const char *sign = w->conjugated ? "conjugate" : "";
    for (int value = 0; value < m->values; value++) {
        const tf_phrase guard = tf_round_guard(w, m, value);
        tf_sum k = tf_index_of(w, m, value, w->phases.inner, w->phases.inner);
        tf_phrase first = guard;
        const bool joins = tf_by_rader(&w->pass->shape) && tf_guard_range(&first, k, 0, 1);
        const int v = m->first + value;
        if (joins) {
            const tf_phrase head = tf_say_head(w, m, value);
            tf_write(w, "", "complex h%d = ZERO;", v);
            tf_write(w, first.text, "h%d = %s(%s);", v, sign, head.text);
            tf_write(w, first.text, "%s = %s(h%d + v%d);", head.text, sign, v, v);
        }
        k = disguise(w, k, w->uses[TF_PRIME_DIGIT] / 2);
        k.constant += w->spectrum_table - 1;
        write_product(w, guard.text, value, tf_say("table[%s]", tf_say_sum(k).text).text);
        if (joins)
            tf_write(w, guard.text, "v%d += h%d;", v, v);
    }
}

static void write_step(tf_writer *w, const tf_step *step)
{
    set_conjugated(w, step->conjugate);
    switch (step->kind) {
    case TF_STAGE_STEP:
        write_stage(w, step);
        break;
    case TF_TWIDDLE_STEP:
        write_twiddles(w);
        break;
    case TF_REAL_STEP:
        write_real_step(w, step->backward);
        break;
    case TF_KERNEL_STEP:
        tf_write_access(w, TF_KERNEL_PORT);
        break;
    case TF_CHIRP_STEP:
        write_chirp(w);
        break;
    case TF_CONVOLVE_STEP:
        write_convolution(w);
        break;
    case TF_ENTER_STEP:
    case TF_LEAVE_STEP:
        write_convolution_end(w, step->kind == TF_ENTER_STEP);
        w->frequency ^= step->kind == TF_LEAVE_STEP ? tf_bit(TF_PRIME_DIGIT) : 0;
        break;
    }
    w->uses[step->digit]++;
}

static void write_main(tf_writer *w)
{
    const tf_shape *shape = &w->pass->shape;
    const size_t prime = (size_t)shape->prime;
    if (tf_by_rader(shape)) {
        w->entry_table = 1 + tf_table_rader_order(&w->table, prime);
        w->spectrum_table = 1 + tf_table_rader_spectrum(&w->table, prime, w->entry_table - 1);
    } else if (prime) {
        w->entry_table = 1 + tf_table_chirp(&w->table, prime);
        w->spectrum_table = 1 + tf_table_chirp_spectrum(&w->table, prime, (size_t)shape->padded);
    }
    tf_text_printf(&w->code,
                   "\nvoid main()\n{\n    uint t = gl_LocalInvocationID.x;\n"
                   "    uint first_line = %s%s * %du;\n",
                   w->slicing->count > 1 ? "slice[0].x + " : "",
                   w->pass->descending ? "(gl_NumWorkGroups.x - 1u - gl_WorkGroupID.x)"
                                       : "gl_WorkGroupID.x",
                   shape->lines);
    w->frequency = w->phases.phase[0].frequency;
    w->mapping = tf_map_phase(w, 0);
    tf_write_access(w, TF_INPUT_PORT);
    w->spare = w->muted || prime ? 0 : tf_spare_registers(w->pass, &w->phases, w->target);
    if (w->spare > 0) {
        tf_flush(w);
        w->start = w->code;
        w->code = (tf_text){0};
    }
    const tf_step *step = w->phases.step, *end = step + w->phases.steps;
    for (int i = 0; i < w->phases.count; i++) {
        if (i > 0)
            tf_write_exchange(w, i - 1);
        for (; step < end && step->phase == i; step++)
            write_step(w, step);
    }
    set_conjugated(w, false);
    /* Elsewhere a value overwrites only one that it was computed from. */
    if (tf_swaps(w->pass))
        tf_write(w, "", "groupMemoryBarrier(); barrier();");
    tf_write_access(w, TF_OUTPUT_PORT);
    tf_flush(w);
    tf_text_add(&w->code, "}\n");
}

static void write_declarations(const tf_writer *w, tf_text *source)
{
    const tf_pass *pass = w->pass;
    const bool wide = pass->double_precision, own = w->copies == TF_PORTS;
    tf_text keys = {0};
    tf_set(&keys, "THREADS", "%d", pass->shape.threads);
    tf_set(&keys, "REAL", "%s", wide ? "double" : "float");
    tf_set(&keys, "COMPLEX", "%s", wide ? "dvec2" : "vec2");
    tf_set(&keys, "PAIR", "%s", wide ? "dvec4" : "vec4");
    tf_set_flag(&keys, "TABLE", w->twiddles.count + w->table.count > 0);
    tf_set_flag(&keys, "TWIDDLES", w->twiddles.count > 0);
    tf_set(&keys, "TWIDDLECOUNT", "%zu", w->twiddles.count / 2);
    /* A buffer must hold at least one element of an unsized array. */
    tf_set_flag(&keys, "OTHERS", w->table.count > 0);
    tf_set_flag(&keys, "EXCHANGES", own && w->exchanged);
    tf_set(&keys, "CELL", "%s", pass->shape.turns > 1 ? "real" : "complex");
    tf_set(&keys, "CELLS", "%zu", w->cells);
    tf_set_flag(&keys, "HEADS", own && tf_by_rader(&pass->shape));
    tf_set(&keys, "HEADCOUNT", "%zu", tf_rader_heads(pass));
    tf_set_flag(&keys, "SLICED", w->slicing->count > 1);
    tf_set_flag(&keys, "ROOTS", w->uses_roots);
    tf_text_add(source, "// ");
    tf_pass_describe(pass, source);
    tf_fill(source, embedded_complex_glsl, &keys);
    tf_text_free(&keys);
}

texfft_status tf_write_kernel(const tf_pass *pass, const tf_slicing *slicing,
                              const tf_target *target, tf_port_name copies, tf_text *source,
                              tf_table *table)
{
    tf_writer *w = calloc(1, sizeof *w);
    if (!w)
        return TF_OUT_OF_MEMORY();
    w->pass = pass;
    w->slicing = slicing;
    w->target = target;
    w->copies = copies;
    w->muted = copies != TF_PORTS;
    tf_find_phases(pass, &w->phases);
    write_main(w);
    write_declarations(w, source);
    const bool failed = w->functions.failed || w->start.failed || w->code.failed || w->names.failed;
    if (!failed) {
        tf_text_add(source, w->functions.data);
        tf_text_add(source, w->start.data ? w->start.data : "");
        tf_text_add(source, w->code.data);
    }
    *table = w->twiddles;
    tf_table_append(table, &w->table);
    free(w->table.value);
    tf_text_free(&w->functions);
    tf_text_free(&w->start);
    tf_text_free(&w->code);
    tf_text_free(&w->names);
    free(w);
    return failed || source->failed || table->failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
}
