/* The line that texfft_plan_describe() gives for each pass. */
#include "compute/describe.h"

static void describe_view(const tf_view *view, tf_text *text)
{
    static const char *const homes[] = {"input", "kernel", "output", "scratch", "scratch"};
    tf_text_add(text, homes[view->home]);
    if (view->tile[TF_ROW] > 1)
        tf_text_printf(text, " (%zux%zu tiles)", view->tile[TF_ROW], view->tile[TF_ROW - 1]);
}

void tf_pass_describe(const tf_pass *pass, tf_text *text)
{
    static const char *const axes[] = {"copy", "z", "y", "x"};
    static const char *const packings[] = {"", " (real halves)", " (real pairs)"};
    static const char *const steps[][2] = {{"forward", "inverse"},
                                           {"twiddle", "twiddle"},
                                           {"multiply", "multiply"},
                                           {"chirp", "chirp"}};
    const tf_shape *shape = &pass->shape;
    tf_text_printf(text, "%s: ", axes[pass->coordinate]);
    for (int i = 0; i < pass->steps; i++)
        tf_text_printf(text, "%s, ", steps[pass->step[i].kind][pass->step[i].conjugate]);
    tf_text_printf(text, "%zu points%s", pass->length, packings[pass->packing]);
    if (shape->length != pass->length)
        tf_text_printf(text, " by %s in %zu", shape->length < pass->length ? "Rader" : "Bluestein",
                       shape->length);
    for (int i = 0; i < shape->stages; i++)
        tf_text_printf(text, "%s%d", i == 0 ? ", radices " : "x", shape->radix[i]);
    tf_text_printf(text, ", groups of %zu lines x %zu threads", shape->lines, shape->threads);
    if (shape->split)
        tf_text_printf(text, ", %d turns an exchange", 2 * shape->chunks);
    tf_text_add(text, ", ");
    describe_view(&pass->port[TF_PORT_INPUT].view, text);
    tf_text_add(text, " to ");
    describe_view(&pass->port[TF_PORT_OUTPUT].view, text);
    if (pass->relay.role == TF_RELAY_SECOND)
        tf_text_printf(text, ", relayed in %zu block%s", pass->relay.blocks,
                       pass->relay.blocks > 1 ? "s" : "");
    tf_text_add(text, "\n");
}
