/* Puts a schedule into words. */
#include "fragment/schedule.h"

static void describe_operand(const char *action, const tf_operand *operand, tf_text *text)
{
    tf_text_printf(text, "%s %s %s", action, operand->array.real ? "real" : "complex",
                   operand->staged ? "buffer" : "texture");
}

static void describe_butterfly(const tf_fragment_pass *pass, tf_text *text)
{
    tf_text_printf(text, "radix %d of length %d, %d outputs a fragment", pass->butterfly.radix,
                   pass->target.size[pass->axis + 1], pass->butterfly.outputs);
    const tf_fragment_table *chirp = &pass->tables[TF_SECOND_TABLE];
    if (tf_is_chirped(pass))
        tf_text_printf(text, ", after Bluestein's %s for length %d",
                       chirp->kind == TF_TABLE_CHIRP ? "chirp" : "kernel", chirp->length);
}

static void describe_work(const tf_fragment_pass *pass, tf_pass_kind kind,
                          const int switch_stage[TF_AXES], tf_text *text)
{
    static const char axis_names[TF_AXES] = {'z', 'y', 'x'};
    if (kind == TF_PASS_STAGE || kind == TF_PASS_BUTTERFLY || kind == TF_PASS_CHIRP)
        tf_text_printf(text, "%c: ", axis_names[pass->axis]);

    switch (kind) {
    case TF_PASS_LOAD:
        describe_operand("load from a", &pass->operand, text);
        break;
    case TF_PASS_STAGE:
        tf_text_printf(text, "radix 2, stage %d, %s method", pass->stage.index,
                       pass->stage.index < switch_stage[pass->axis] ? "lookup" : "interpolated");
        break;
    case TF_PASS_BUTTERFLY:
        describe_butterfly(pass, text);
        break;
    case TF_PASS_CHIRP:
        tf_text_printf(text, "Bluestein's chirp for length %d",
                       pass->tables[TF_SECOND_TABLE].length);
        break;
    case TF_PASS_SPLIT:
        tf_text_printf(text, "split %d real sequences into a half spectrum", pass->packing.factor);
        break;
    case TF_PASS_MERGE:
        tf_text_printf(text, "merge a half spectrum into %d real sequences", pass->packing.factor);
        break;
    case TF_PASS_MULTIPLY:
        describe_operand("multiply by a", &pass->operand, text);
        break;
    case TF_PASS_COSINE:
        tf_text_add(text, "gather one axis's real results into the next one's lines");
        break;
    case TF_PASS_STORE:
        describe_operand("store to a", &pass->operand, text);
        break;
    }
}

void tf_schedule_describe(const tf_schedule *schedule, const int switch_stage[TF_AXES],
                          tf_text *text)
{
    for (int index = 0; index < schedule->count; index++) {
        const tf_fragment_pass *pass = &schedule->passes[index];
        if (pass->input != pass->kind) {
            describe_work(pass, pass->input, switch_stage, text);
            tf_text_add(text, ", and ");
        }
        describe_work(pass, pass->kind, switch_stage, text);
        tf_text_add(text, "\n");
    }
}
