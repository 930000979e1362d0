/* A kernel is a load, the pass's steps, and a store. */
#include "compute/kernel.h"

#include "compute/butterfly.h"
#include "compute/preamble.h"
#include "compute/relay.h"
#include "compute/transform.h"
#include "math/integer.h"

#include "butterflies.glsl.h"
#include "exchange.glsl.h"
#include "ferry.glsl.h"
#include "real.glsl.h"
#include "relay.glsl.h"
#include "second.glsl.h"
#include "steps.glsl.h"

#include <stdio.h>
#include <string.h>

/* Finds the thread's line, for the seat that it is in now. */
static void write_aim(tf_writer *w)
{
    const tf_pass *pass = w->pass;
    for (size_t member = 0; member < pass->port[TF_PORT_INPUT].members; member++) {
        tf_text_printf(&w->text, "    find_line(%zuu, line_number(group, seat%d));\n", member,
                       w->seat);
        for (tf_port_name name = 0; name < TF_PORTS; name++)
            if (pass->port[name].points > 0)
                tf_text_printf(&w->text, "    %s_aim(%zuu);\n", tf_port_prefix(name), member);
    }
}

static void write_access(tf_writer *w, const char *statement)
{
    tf_text_add(&w->text, "    if (line[0].live) {\n");
    tf_write_each(w, w->pass->length, statement, NULL);
    tf_text_add(&w->text, "    }\n");
}

/* How a port's values pack into points. */
static tf_packing port_packing(const tf_writer *w, tf_port_name name)
{
    return w->pass->port[name].view.real ? w->pass->packing : TF_UNPACKED;
}

static void write_load(tf_writer *w)
{
    static const char *const loads[] = {"$v = input_read($m, $p, $a);", "$v = read_halves($p, $a);",
                                        "$v = read_pair($p, $a);"};
    const tf_pass *pass = w->pass;
    const bool spectrum = pass->packing != TF_UNPACKED && pass->step[0].conjugate;
    w->deal = tf_new_deal(w, spectrum ? TF_MIRRORED_DEAL : tf_first_radix(w));
    write_access(w, loads[port_packing(w, TF_PORT_INPUT)]);
}

static void write_store(tf_writer *w)
{
    static const char *const stores[] = {"output_write($m, $p, $a, $v);",
                                         "write_halves($p, $a, $v);", "write_pair($p, $a, $v);"};
    write_access(w, stores[port_packing(w, TF_PORT_OUTPUT)]);
}

static void write_product(tf_writer *w, tf_step step)
{
    enum { TWIDDLES_APART = 4 };
    const tf_pass *pass = w->pass;
    char factor[64], statement[96];
    if (step.kind == TF_STEP_TWIDDLE) {
        const size_t length = pass->length * (pass->packing == TF_HALVES ? 2 : 1);
        w->twiddle_roots = tf_table_roots(&w->table, length * pass->stride[TF_TIME_ORDER]);
        snprintf(factor, sizeof factor, "twiddle($m, $p, $a, %zuu)",
                 w->twiddle_roots.fine_bits > 0 ? TWIDDLES_APART * w->deal.butterflies : 1);
    } else if (step.kind == TF_STEP_CHIRP) {
        w->chirp_roots = tf_table_roots(&w->table, 2 * pass->chirp);
        snprintf(factor, sizeof factor, "chirp($p + $a)");
    } else {
        snprintf(factor, sizeof factor, "kernel_read($m, $p, $a)");
    }
    if (step.kind == TF_STEP_MULTIPLY && pass->port[TF_PORT_KERNEL].view.real)
        snprintf(statement, sizeof statement, "$v *= %s.x;", factor);
    else
        snprintf(statement, sizeof statement, "$v = times($v, %s(%s));",
                 step.conjugate ? "conjugate" : "", factor);
    write_access(w, statement);
}

static void write_run(tf_writer *w)
{
    const tf_pass *pass = w->pass;
    w->exchanges_left = tf_pass_transforms(pass) * tf_transform_exchanges(pass);
    w->across[0] = tf_port_across(pass, TF_PORT_INPUT);
    w->across[1] = tf_port_across(pass, TF_PORT_OUTPUT);
    tf_text_printf(
        &w->text,
        "void run_pass(uint group)\n{\n    Seat seat0 = take_seat(%s), seat1 = take_seat(%s);\n",
        w->across[0] ? "true" : "false", w->across[1] ? "true" : "false");
    write_aim(w);
    write_load(w);
    for (int i = 0; i < pass->steps; i++) {
        const int seat = w->seat;
        if (pass->step[i].kind == TF_STEP_TRANSFORM)
            tf_write_transform(w, pass->step[i].conjugate);
        else
            write_product(w, pass->step[i]);
        if (w->seat != seat)
            write_aim(w);
    }
    write_store(w);
    tf_text_add(&w->text, "}\n");
}

static void define_roots(tf_text *text, const char *name, tf_roots roots)
{
    tf_text_printf(text, "#define %s_TABLES %zuu, %zuu, %du\n", name, roots.coarse, roots.fine,
                   roots.fine_bits);
}

/* All that is one pass's own. */
static void write_pass(const tf_writer *w, const tf_slicing *slicing, tf_text *source)
{
    const tf_pass *pass = w->pass;
    const uint64_t period = 2 * pass->chirp, inverse = UINT64_MAX / period;
    tf_write_lines(source, pass, slicing);
    tf_text_printf(source,
                   "#define TIME_STRIDE %zuu\n"
                   "#define CHIRP_PERIOD %uu\n#define CHIRP_INVERSE uvec2(%uu, %uu)\n",
                   pass->stride[TF_TIME_ORDER], (uint32_t)period, (uint32_t)(inverse >> 32),
                   (uint32_t)inverse);
    define_roots(source, "TWIDDLE", w->twiddle_roots);
    define_roots(source, "CHIRP", w->chirp_roots);
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        if (pass->port[name].points > 0)
            tf_write_port(source, pass, slicing, name, false);
    tf_text_add(source, embedded_steps_glsl);
    source->failed |= w->text.failed;
    if (!w->text.failed)
        tf_text_add(source, w->text.data);
}

/* Undefines each macro that the source defines from `start` on. */
static void forget_macros(tf_text *source, size_t start)
{
    static const char mark[] = "#define ";
    tf_text lines = {0};
    for (const char *at = source->failed ? "" : source->data + start; (at = strstr(at, mark));) {
        at += strlen(mark);
        tf_text_printf(&lines, "#undef %.*s\n", (int)strcspn(at, " (\n"), at);
    }
    source->failed |= lines.failed;
    if (lines.data)
        tf_text_add(source, lines.data);
    tf_text_free(&lines);
}

static void write_relay(const tf_writer w[2], const tf_slicing slicing[2], tf_text *source)
{
    const tf_relay *relay = &w[0].pass->relay;
    const size_t start = source->length;
    write_pass(&w[0], &slicing[0], source);
    forget_macros(source, start);
    tf_text_add(source, embedded_second_glsl);
    write_pass(&w[1], &slicing[1], source);
    tf_text_printf(source,
                   "#undef run_pass\n#define BLOCKS %zuu\n#define LEAD %zuu\n"
                   "#define FIRST_GROUPS %zuu\n#define SECOND_GROUPS %zuu\n"
                   "#define PROGRESS_BINDING %d\n#define COUNT_PITCH %du\n",
                   relay->blocks, relay->lead, tf_relay_groups(w[0].pass),
                   tf_relay_groups(w[1].pass), TF_PROGRESS_BINDING, TF_COUNT_PITCH);
    tf_text_add(source, embedded_relay_glsl);
}

texfft_status tf_write_kernel(const tf_pass *pass, const tf_slicing *slicing,
                              const tf_target *target, tf_text *source, tf_table *table)
{
    const int passes = pass->relay.role == TF_RELAY_FIRST ? 2 : 1;
    tf_target room = *target;
    room.limits.shared_bytes -= passes == 2 ? TF_TICKET_BYTES : 0;
    tf_writer w[2] = {0};
    for (int i = 0; i < passes; i++) {
        w[i] = (tf_writer){
            .pass = &pass[i], .shape = &pass[i].shape, .target = &room, .table = *table};
        write_run(&w[i]);
        *table = w[i].table;
    }

    const tf_writer *roomiest = &w[w[1].cells > w[0].cells];
    tf_write_preamble(source, pass->double_precision, pass->shape.threads * pass->shape.lines);
    tf_text_printf(source, "#define CELL %s\n#define CELLS %zu\n",
                   roomiest->shape->split ? "real" : "complex", tf_max(roomiest->cells, 1));
    tf_write_butterfly_constants(source, w[0].butterflies | w[1].butterflies,
                                 pass->double_precision);
    tf_text_add(source, embedded_butterflies_glsl);
    tf_text_add(source, embedded_exchange_glsl);
    tf_text_add(source, embedded_real_glsl);
    if (passes == 2) {
        write_relay(w, slicing, source);
    } else {
        write_pass(w, slicing, source);
        tf_text_add(source, "void main()\n{\n    run_pass(gl_WorkGroupID.x);\n}\n");
    }
    for (int i = 0; i < passes; i++)
        tf_text_free(&w[i].text);
    return source->failed || table->failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
}

texfft_status tf_write_ferry(const tf_pass *pass, const tf_slicing *slicing,
                             const tf_target *target, tf_port_name port, tf_text *source)
{
    tf_write_preamble(source, pass->double_precision,
                      tf_min(TF_FERRY_THREADS, target->limits.group_threads));
    tf_write_lines(source, pass, slicing);
    tf_write_port(source, pass, slicing, port, true);
    tf_text_add(source, embedded_ferry_glsl);
    return source->failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
}
