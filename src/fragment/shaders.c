/* Puts each program's source together: a few defines, the shared files, then its own. */
#include "fragment/shaders.h"

#include "gl/program.h"
#include "gl/texture.h"
#include "math/twiddle.h"

#include "butterfly.frag.h"
#include "chirp.frag.h"
#include "cover.vert.h"
#include "dft.glsl.h"
#include "interpolated.frag.h"
#include "interpolated.vert.h"
#include "lanes.glsl.h"
#include "load.glsl.h"
#include "lookup.frag.h"
#include "merge.glsl.h"
#include "multiply.glsl.h"
#include "operand.glsl.h"
#include "packing.glsl.h"
#include "pages.glsl.h"
#include "pointwise.frag.h"
#include "split.glsl.h"
#include "store.frag.h"
#include "tables.glsl.h"
#include "taps.glsl.h"

enum { MOST_FILES = 4 };

/* What each kind adds to lanes.glsl, pages.glsl and tables.glsl. */
static const char *const files[][MOST_FILES] = {
    [TF_PASS_LOAD] = {embedded_packing_glsl, embedded_operand_glsl, embedded_taps_glsl,
                      embedded_load_glsl},
    [TF_PASS_BUTTERFLY] = {embedded_dft_glsl, embedded_butterfly_frag},
    [TF_PASS_CHIRP] = {embedded_chirp_frag},
    [TF_PASS_SPLIT] = {embedded_packing_glsl, embedded_split_glsl},
    [TF_PASS_MERGE] = {embedded_packing_glsl, embedded_merge_glsl},
    [TF_PASS_MULTIPLY] = {embedded_packing_glsl, embedded_operand_glsl, embedded_multiply_glsl},
    [TF_PASS_COSINE] = {embedded_taps_glsl},
    [TF_PASS_STORE] = {embedded_packing_glsl, embedded_taps_glsl, embedded_store_frag},
};

static const struct {
    const char *name;
    tf_unit unit;
} samplers[] = {
    {"source", TF_UNIT_SOURCE},           {"lookup", TF_UNIT_FIRST_TABLE},
    {"first_table", TF_UNIT_FIRST_TABLE}, {"second_table", TF_UNIT_SECOND_TABLE},
    {"operand", TF_UNIT_OPERAND},         {"epilogue_a", TF_UNIT_EPILOGUE},
    {"epilogue_b", TF_UNIT_EPILOGUE + 1},
};

static tf_program_source start(const char *vertex_file)
{
    tf_program_source source = {0};
    tf_text_add(&source.vertex, vertex_file);
    return source;
}

tf_program_source tf_stage_source(bool interpolated)
{
    tf_program_source source =
        start(interpolated ? embedded_interpolated_vert : embedded_cover_vert);
    tf_text_add(&source.fragment, embedded_lanes_glsl);
    tf_text_add(&source.fragment, interpolated ? embedded_interpolated_frag : embedded_lookup_frag);
    return source;
}

static void define(tf_text *source, const char *name, int value)
{
    tf_text_printf(source, "#define %s %d\n", name, value);
}

/* A loop written out, which keeps arrays in registers whatever the compiler would unroll. */
static void define_repetition(tf_text *source, const char *name, int count)
{
    tf_text_printf(source, "#define %s(DO)", name);
    for (int index = 0; index < count; index++)
        tf_text_printf(source, " DO(%d)", index);
    tf_text_add(source, "\n");
}

static void define_butterfly(tf_text *source, const tf_fragment_pass *pass)
{
    const tf_butterfly *butterfly = &pass->butterfly;
    define(source, "RADIX", butterfly->radix);
    define(source, "POINTS", butterfly->points);
    define(source, "OUTPUTS", butterfly->outputs);
    define(source, "OPENING", pass->done == 1);
    define(source, "CHIRPED", tf_is_chirped(pass));
    define(source, "FUSED", pass->input != pass->kind);
    define_repetition(source, "EACH_INPUT", butterfly->radix);
    define_repetition(source, "EACH_OUTPUT", butterfly->outputs);

    tf_text_add(source, "#define ROOTS");
    for (int power = 0; power < butterfly->points; power++) {
        const tf_complex root = tf_twiddle((uint64_t)power, (uint64_t)butterfly->points);
        tf_text_add(source, power == 0 ? " vec2(" : ", vec2(");
        tf_text_float(source, root.re, false);
        tf_text_add(source, ", ");
        tf_text_float(source, root.im, false);
        tf_text_add(source, ")");
    }
    tf_text_add(source, "\n");
}

static void define_operand(tf_text *source, const tf_fragment_pass *pass)
{
    const tf_operand *operand = &pass->operand;
    const tf_array *array = &operand->array;
    const bool single = operand->size[TF_BATCH] == 1;
    define(source, "STAGED", operand->staged);
    tf_text_printf(source, "#define SAMPLER %s\n",
                   operand->staged ? "sampler2DArray" : tf_texture_kind_of(array)->sampler);
    define(source, "LAYERED", tf_has_layers(array));
    define(source, "REAL", array->real);
    define(source, "PER_TEXEL", single || operand->staged ? 1 : (int)array->per_texel);
    define(source, "CENTRED", array->centred[0] || array->centred[1] || array->centred[2]);
    define(source, "WINDOWED", array->window != TEXFFT_WINDOW_NONE);
    define(source, "EPILOGUE", pass->epilogue.source ? pass->epilogue.operands : -1);

    /* What a file does not use gets one value, so that more passes have equal sources. */
    define(source, "SINGLE", single && pass->kind != TF_PASS_STORE);
    define(source, "PACKED_ARRAYS",
           array->real && pass->input != TF_PASS_MULTIPLY ? pass->packing.arrays : 1);
}

static void define_packing(tf_text *source, const tf_fragment_packing *packing)
{
    define(source, "ACROSS_LINES", !packing->axis[TF_LAST]);
    define(source, "SEQUENCES", packing->factor);
    define(source, "PACKED_ARRAYS", packing->arrays);
}

static void add_files(tf_text *source, tf_pass_kind kind)
{
    for (int file = 0; file < MOST_FILES && files[kind][file]; file++)
        tf_text_add(source, files[kind][file]);
}

static void define_tables(tf_text *source, const tf_fragment_pass *pass)
{
    const tf_fragment_table *twiddles = tf_pass_table(pass, TF_TABLE_TWIDDLES);
    const tf_fragment_table *input = tf_pass_table(pass, TF_TABLE_INPUT_TAPS);
    const tf_fragment_table *result = tf_pass_table(pass, TF_TABLE_RESULT_TAPS);
    define(source, "TWIDDLE_LEVELS", !twiddles ? 0 : twiddles->fine_log2 > 0 ? 2 : 1);
    define(source, "INPUT_TAPS", input ? input->row_texels : 0);
    define(source, "RESULT_TAPS", result ? result->row_texels : 0);
}

tf_program_source tf_pass_source(const tf_schedule *schedule, const tf_fragment_pass *pass)
{
    tf_program_source source = start(embedded_cover_vert);
    tf_text *text = &source.fragment;
    define(text, "CLASSIC", schedule->classic && pass->kind != TF_PASS_LOAD);
    define_tables(text, pass);
    if (pass->kind == TF_PASS_BUTTERFLY)
        define_butterfly(text, pass);
    if (pass->input == TF_PASS_SPLIT || pass->input == TF_PASS_MERGE)
        define_packing(text, &pass->packing);
    else if (tf_reads_operand(pass) || pass->kind == TF_PASS_STORE)
        define_operand(text, pass);

    tf_text_add(text, embedded_lanes_glsl);
    if (pass->kind == TF_PASS_STORE)
        tf_format_add_storable(text, pass->operand.array.format);
    if (pass->epilogue.source)
        tf_text_printf(text, "%s\n", pass->epilogue.source);
    tf_text_add(text, embedded_pages_glsl);
    tf_text_add(text, embedded_tables_glsl);
    if (pass->input != pass->kind)
        add_files(text, pass->input);
    add_files(text, pass->kind);
    if (tf_is_pointwise(pass->kind))
        tf_text_add(text, embedded_pointwise_frag);
    return source;
}

texfft_status tf_source_acquire(tf_device *device, tf_program_source source, GLuint *program)
{
    const tf_gl *gl = &device->gl;
    const tf_sources sources = {.vertex = source.vertex.data, .fragment = source.fragment.data};
    texfft_status status;
    if (source.vertex.failed || source.fragment.failed)
        status = TF_OUT_OF_MEMORY();
    else
        status = tf_program_acquire(device, sources, program);
    tf_text_free(&source.vertex);
    tf_text_free(&source.fragment);
    TF_TRY(status);

    /* Every user of a shared program gives its samplers these same units. */
    gl->UseProgram(*program);
    for (size_t row = 0; row < TF_COUNT(samplers); row++)
        gl->Uniform1i(gl->GetUniformLocation(*program, samplers[row].name),
                      (GLint)samplers[row].unit);
    return TEXFFT_OK;
}
