/* Facts that follow from a pass's fields, and its description for people. */
#include "compute/plan/pass.h"

#include "base/text.h"
#include "math/integer.h"

size_t tf_line_digits(const tf_pass *pass, int i)
{
    enum { TILES_WORTH_ALIGNING = 8 };
    const size_t lines = (size_t)pass->shape.lines;
    const size_t digits = tf_ceil_div(pass->index[i].count, pass->index[i].step);
    const bool padded = i == pass->dimensions && i + 1 < pass->indices && lines > 1 &&
                        digits >= TILES_WORTH_ALIGNING * lines;
    return padded ? tf_round_up(digits, lines) : digits;
}

size_t tf_pass_lines(const tf_pass *pass)
{
    size_t total = 1;
    for (int i = pass->dimensions; i < pass->indices; i++)
        total = tf_multiply(total, tf_line_digits(pass, i));
    return total;
}

size_t tf_lane_weight(const tf_pass *pass, const tf_port *port)
{
    for (int i = pass->dimensions; i < pass->indices; i++)
        if (tf_counts_lanes(pass, &pass->index[i]))
            return tf_port_weight(port, &pass->index[i]);
    return 1;
}

size_t tf_port_last(const tf_pass *pass, const tf_port *port, int coordinate)
{
    size_t last = 0;
    for (int i = 0; i < pass->indices; i++) {
        const tf_index *index = &pass->index[i];
        const size_t count = i == 0 && pass->dimensions > 0 ? port->points
                             : coordinate == TF_BATCH       ? tf_round_up(index->count, index->step)
                                                            : index->count;
        if (index->coordinate == coordinate)
            last += (count - 1) * tf_port_weight(port, index);
    }
    return last;
}

static void describe_radices(const tf_stages *radices, const char *before, tf_text *text)
{
    for (int i = 0; i < radices->count; i++)
        tf_text_printf(text, "%s%d", i == 0 ? before : "x", radices->radix[i]);
}

static void describe_view(const tf_view *view, tf_text *text)
{
    static const char *const objects[] = {"input", "kernel", "output", "scratch", "scratch"};
    tf_text_add(text, objects[view->object]);
    if (view->strip > 1)
        tf_text_printf(text, " in strips of %zu", view->strip);
}

void tf_pass_describe(const tf_pass *pass, tf_text *text)
{
    static const char *const directions[] = {"forward", "inverse", "forward, multiply, inverse"};
    static const char *const packings[] = {"", " (real halves)", " (real pairs)"};
    const tf_shape *shape = &pass->shape;
    if (tf_has_cosine(pass))
        tf_text_printf(text, "%s%d, ", pass->cosine.kind == TF_SINE ? "dst" : "dct",
                       pass->cosine.type);
    tf_text_add(text, pass->dimensions > 0 ? directions[pass->direction] : "copy");
    tf_text_add(text, pass->chirped ? ", chirp" : "");
    tf_text_add(text, pass->port[TF_KERNEL_PORT].used && pass->direction != TF_ROUND_TRIP
                          ? ", multiply"
                          : "");
    for (int d = 0; d < pass->dimensions; d++) {
        const tf_index *index = &pass->index[d];
        tf_text_printf(text, "%s %c %zu%s =", d > 0 ? "," : ":", "zyx"[index->coordinate - 1],
                       index -> count, packings[d == 0 ? pass->packing : TF_UNPACKED]);
        if (shape->prime) {
            tf_text_printf(text, " %d by %s", shape->prime,
                           tf_by_rader(shape) ? "Rader" : "Bluestein");
            describe_radices(&shape->inner, " in ", text);
        }
        describe_radices(&shape->stages[d], shape->prime ? ", then " : " ", text);
        tf_text_add(text, d == 1 && shape->joined ? " joined" : "");
        tf_text_add(text, tf_is_twiddled(index) ? " and twiddles" : "");
    }
    tf_text_printf(text, "; %d threads for %d line%s", shape->threads, shape->lines,
                   shape->lines > 1 ? "s" : "");
    if (pass->lanes > 1)
        tf_text_printf(text, " of %zu %slanes", pass->lanes, tf_swaps(pass) ? "swapped " : "");
    if (shape->turns > 1)
        tf_text_printf(text, " in %d turns", shape->turns);
    tf_text_add(text, shape->transposes[0] ? ", transposing the load" : "");
    tf_text_add(text, shape->transposes[1] ? ", transposing the store; " : "; ");
    describe_view(&pass->port[TF_INPUT_PORT].view, text);
    tf_text_add(text, " to ");
    describe_view(&pass->port[TF_OUTPUT_PORT].view, text);
    tf_text_add(text, "\n");
}
