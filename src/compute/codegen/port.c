/* A port is up to four layers, each from its file in shaders/compute: the storage, the array's
 * extent and symmetry, the packing of real values, and a cosine transform's shuffle. */
#include "compute/codegen/port.h"

#include "gl/texture.h"
#include "math/integer.h"
#include "math/window.h"

#include "buffer.glsl.h"
#include "cosine.glsl.h"
#include "pair.glsl.h"
#include "port.glsl.h"
#include "texture.glsl.h"

#include <math.h>

static const char *const port_names[] = {"input", "kernel", "output"};
static const char components[] = "xyzw";

typedef struct definition {
    tf_writer *w;
    const tf_pass *pass;
    const tf_port *port;
    tf_port_name name;
    bool written;
    unsigned clipped;
    tf_text keys;
    tf_phrase outermost;
} definition;

static void add_layer(definition *d, const char *source, const char *suffix)
{
    tf_fill(&d->w->functions, source, &d->keys);
    d->outermost = tf_say("%s_%s", port_names[d->name], suffix);
    tf_set(&d->keys, "INNER", "%s", d->outermost.text);
}

static void set_components(definition *d, const char *key, unsigned coordinates)
{
    tf_phrase list = {""};
    for (int c = 0, count = 0; c < TF_COORDINATES; c++)
        if (coordinates >> c & 1)
            list.text[count++] = components[c];
    tf_set(&d->keys, key, "%s", list.text);
}

static void add_buffer(definition *d)
{
    const tf_view *view = &d->port->view;
    const tf_slicing *slicing = d->w->slicing;
    const bool real = view->array.real && !view->wide;
    const bool shares = d->pass->port[TF_INPUT_PORT].view.object != TF_INPUT_OBJECT ||
                        d->pass->port[TF_OUTPUT_PORT].view.object == TF_OUTPUT_OBJECT ||
                        d->pass->port[TF_OUTPUT_PORT].view.object == TF_INPUT_OBJECT;
    tf_text *keys = &d->keys;
    tf_phrase offset = view->wide ? tf_say("at.w / 2u")
                       : view->strip > 1
                           ? tf_say("at.w / %zuu * %uu + at.w %% %zuu", view->strip,
                                    (unsigned)tf_view_stride(view, TF_X), view->strip)
                           : tf_say("at.w * %uu", (unsigned)tf_view_stride(view, TF_X));
    for (int c = TF_Y; c >= 0; c--)
        if (tf_view_extent(view, c) > 1)
            offset =
                tf_say("at.%c * %uu + %s", components[c],
                       (unsigned)(tf_view_stride(view, c) / (view->wide ? 2 : 1)), offset.text);
    tf_set(keys, "OFFSET", "%s", offset.text);
    tf_set_flag(keys, "STRIPS", view->strip > 1);
    tf_set(keys, "STRIP", "%zuu", view->strip);
    tf_set(keys, "ORIGIN", "%s",
           slicing->count > 1 ? tf_say("slice[1].%c", components[d->name]).text
                              : tf_say("%uu", slicing->dispatch->slice.origin[d->name]).text);
    /* A compiler that saw the load's addresses again would keep them all in registers until then.
     * So the other ports add a zero that it cannot see to be one. */
    if (d->name != TF_INPUT_PORT)
        tf_set(keys, "DISGUISE", " + gl_WorkGroupID.%c", components[d->name]);
    tf_set(keys, "BINDING", "%d", (int)d->name);
    tf_set(keys, "ACCESS", "%s%s", shares && d->name != TF_KERNEL_PORT ? "" : "restrict ",
           d->written ? "writeonly" : "readonly");
    tf_set(keys, "ELEMENT", "%s", real ? "real" : "complex");
    tf_set(keys, "WIDEN", "%s", real ? "complex" : "");
    tf_set(keys, "IMAGINARY", "%s", real ? ", 0.0" : "");
    tf_set(keys, "VALUE", "%s", real ? "re" : "complex(re, im)");
    if (d->w->copies == d->name)
        tf_set(keys, "BOUND", "%s",
               d->written ? "if (i < slice[0].z) " : "i >= slice[0].z ? ZERO : ");
    add_layer(d, embedded_buffer_glsl, d->written ? "store" : "load");
}

static void set_texel_stores(definition *d)
{
    const tf_array *array = &d->port->view.array;
    const tf_epilogue *epilogue = &d->pass->epilogue;
    const size_t channels = (size_t)tf_format_find(array->format)->channels;
    const size_t numbers = array->real ? 1 : 2;
    const bool keeps = !array->stand_in && (array->batch % array->per_texel != 0 ||
                                            array->per_texel * numbers < channels);
    tf_text *keys = &d->keys;
    tf_format_add_storable(&d->w->functions, array->format);
    if (epilogue->source)
        tf_text_add(&d->w->functions, epilogue->source);
    tf_set_flag(keys, "EPILOGUE", epilogue->source);
    set_components(d, "FINISHED", epilogue->source ? (1U << d->pass->lanes) - 1 : 0);
    tf_set(keys, "OPERANDS", "%.*s", epilogue->operands, "23");
    tf_set(keys, "CONSTANTS", "%d", TF_CONSTANTS_LOCATION);
    tf_set(keys, "VALUE", "%s", array->real ? "re" : "vec4(re.x, im.x, re.y, im.y)");
    tf_set_flag(keys, "KEEPS", keeps);
    tf_set(keys, "ACCESS", "%s", keeps && !d->pass->in_place ? "restrict writeonly" : "writeonly");
    tf_set(keys, "BATCH", "%zuu", array->batch);
    tf_set(keys, "NUMBERS", "%zuu", numbers);
    tf_set(keys, "CHANNELS", "%zuu", channels);
}

static void add_texture(definition *d)
{
    const tf_array *array = &d->port->view.array;
    const tf_texture_kind *kind = tf_texture_kind_of(array);
    const bool image = tf_is_image(d->pass, d->name);
    tf_text *keys = &d->keys;
    if (image)
        tf_set(keys, "LAYOUT", "%s, binding = 0", tf_format_find(array->format)->qualifier);
    else
        tf_set(keys, "LAYOUT", "binding = %d", (int)d->name);
    tf_set(keys, "TYPE", "%s", image ? kind->image : kind->sampler);
    tf_set(keys, "SAMPLER", "%s", kind->sampler);
    tf_set(keys, "FETCH", "%s", image ? "imageLoad" : "texelFetch");
    tf_set(keys, "LEVEL", "%s", image ? "" : tf_say(", %s_origin.w", port_names[d->name]).text);
    tf_set(keys, "LOCATION", "%d", TF_ORIGIN_LOCATION + (int)d->name);
    tf_set_flag(keys, "LAYERED", tf_has_layers(array));
    tf_set(keys, "TEXEL", "ivec%d", tf_has_layers(array) ? 3 : 2);
    tf_set(keys, "SHARING", "%zuu", array->per_texel);
    /* Then a value's lane is a constant, and a texel is fetched once for all of them. */
    tf_set_flag(keys, "ALIGNED",
                d->name == TF_INPUT_PORT && !(d->clipped & 1) && array->per_texel > 1 &&
                    (d->pass->lanes == array->per_texel || d->pass->lanes == array->batch));
    if (d->written)
        set_texel_stores(d);
    add_layer(d, embedded_texture_glsl, d->written ? "store" : "load");
}

static void set_window(definition *d)
{
    const tf_array *array = &d->port->view.array;
    const bool wide = d->pass->double_precision;
    size_t tables[3][TF_COORDINATES] = {{0}};
    for (int c = 1; c < TF_COORDINATES; c++)
        if (d->port->windowed >> c & 1) {
            const tf_roots roots = tf_table_roots(&d->w->table, 2 * array->extent[c - 1]);
            tables[0][c] = roots.coarse;
            tables[1][c] = roots.fine;
            tables[2][c] = (size_t)roots.fine_bits;
            d->w->uses_roots = true;
        }
    set_components(d, "WINDOWED", d->port->windowed);
    tf_set(&d->keys, "COARSE", "%s", tf_say_vector(tables[0]).text);
    tf_set(&d->keys, "FINE", "%s", tf_say_vector(tables[1]).text);
    tf_set(&d->keys, "BITS", "%s", tf_say_vector(tables[2]).text);
    /* The parabola through its values where the square is 0, 1/2 and 1. */
    const double end = tf_window(array->window, 0, 4), middle = tf_window(array->window, 2, 4);
    const double bend = 2 * (end + middle) - 4 * tf_window(array->window, 1, 4);
    tf_set(&d->keys, "WINDOW", "%s + s * s * (%s + s * s * %s)", tf_say_real(end, wide).text,
           tf_say_real(middle - end - bend, wide).text, tf_say_real(bend, wide).text);
}

static void add_extent(definition *d)
{
    const tf_port *port = d->port;
    unsigned mirrored = 0, centred = 0;
    for (int c = 1; c < TF_COORDINATES; c++) {
        mirrored |= (unsigned)(port->mirror[c] > 0) << c;
        centred |= (unsigned)port->view.array.centred[c - 1] << c;
    }
    if (!(d->clipped | mirrored | centred | port->windowed))
        return;
    tf_set(&d->keys, "EXTENT", "%s", tf_say_vector(port->extent).text);
    tf_set(&d->keys, "WHOLE", "%s", tf_say_vector(port->mirror).text);
    tf_set(&d->keys, "PERIOD", "%zuu", port->period);
    tf_set_flag(&d->keys, "HALF", mirrored);
    set_components(d, "MOVED", mirrored | centred);
    set_components(d, "MIRRORED", mirrored);
    set_components(d, "CLIPPED", d->clipped);
    set_components(d, "CENTRED", centred);
    if (port->windowed)
        set_window(d);
    add_layer(d, embedded_port_glsl, d->written ? "write" : "read");
}

static void add_cosine(definition *d)
{
    const tf_pass *pass = d->pass;
    const int type = pass->cosine.type;
    const size_t n = pass->cosine.length;
    const bool out = d->written, sine = pass->cosine.kind == TF_SINE;
    /* Types 2 and 3 are each other's mirror images, and type 4 has something of both. */
    const bool natural = type == (out ? 2 : 3),
               shuffled = type == (out ? 3 : 2) || (out && type == 4);
    const bool rotates = type == 4 || (natural && !(out && pass->packing == TF_PAIRS));
    tf_text *keys = &d->keys;
    tf_set(keys, "AXIS", "%c", components[pass->index[0].coordinate]);
    tf_set(keys, "N", "%zuu", n);
    tf_set(keys, "POINTS", "%zuu", type == 1 ? 2 * n + (sine ? 2 : 0) - (sine ? 0 : 2) : n);
    tf_set(keys, "SINE", "%s", sine ? "true" : "false");
    tf_set_flag(keys, "PADDED", pass->chirp);
    tf_set_flag(keys, "EXTENDS", type == 1 && !out);
    tf_set_flag(keys, "TRIMS", type == 1 && out);
    tf_set_flag(keys, "INTERLEAVES", shuffled && !(out && tf_reorders(pass)));
    tf_set_flag(keys, "ALTERNATES", shuffled && sine != (type == 4));
    tf_set_flag(keys, "REVERSES", sine && type > 1 && !shuffled);
    tf_set_flag(keys, "TWICE", type == 3);
    tf_set_flag(keys, "REALFACTOR", !rotates && !(type == 1 && out && sine));
    tf_set_flag(keys, "ROTATES", rotates);
    tf_set(keys, "GAIN", "%s", out ? "2.0" : "1.0");
    tf_set(keys, "ANGLE", "%s", type == 4 && !out ? "2u * k + 1u" : "k");
    if (rotates)
        tf_set(keys, "ROOTS", "%s", tf_say_roots(d->w, (type < 4 ? 4 : out ? 2 : 8) * n).text);
    tf_set_flag(keys, "WEIGHS", pass->orthogonal && (natural || (type == 1 && !sine)));
    tf_set(keys, "END", "%s", type == 1 ? "index == 0u || index == n - 1u" : "k == 0u");
    tf_set(keys, "WEIGHT", "%s", tf_say_real(sqrt(out ? 0.5 : 2), pass->double_precision).text);
    add_layer(d, embedded_cosine_glsl, "cosine");
}

static unsigned find_clipped(const tf_pass *pass, tf_port_name name)
{
    const tf_port *port = &pass->port[name];
    unsigned clipped = 0;
    for (int c = 0; c < TF_COORDINATES; c++)
        clipped |= (unsigned)(tf_port_last(pass, port, c) >= port->extent[c]) << c;
    /* A texel's lanes are stored together. */
    if (name == TF_OUTPUT_PORT && tf_is_texture(&port->view.array) &&
        port->view.array.per_texel > 1)
        clipped &= ~1U;
    /* These shuffles also have points that stand for no value. */
    const int type = port->cosine ? pass->cosine.type : 0;
    if (type == 1 || (name == TF_INPUT_PORT ? type == 3 : type == 2 && pass->packing == TF_PAIRS))
        clipped |= 1U << pass->index[0].coordinate;
    return clipped;
}

tf_phrase tf_define_port(tf_writer *w, tf_port_name name, unsigned *clipped)
{
    const tf_pass *pass = w->pass;
    const tf_port *port = &pass->port[name];
    const tf_array *array = &port->view.array;
    definition d = {
        w, pass, port, name, name == TF_OUTPUT_PORT, .clipped = find_clipped(pass, name)};
    const size_t size[] = {array->batch, array->extent[0], array->extent[1], array->extent[2]};
    tf_set(&d.keys, "NAME", "%s", port_names[name]);
    tf_set(&d.keys, "SIZE", "%s", tf_say_vector(size).text);
    tf_set(&d.keys, "LANES", "%s", tf_is_texture(array) ? "vec4" : "real");
    tf_set_flag(&d.keys, "WRITTEN", d.written);
    tf_set_flag(&d.keys, "REAL", array->real);
    if (pass->scale != 1)
        tf_set(&d.keys, "SCALE", "%s * ", tf_say_real(pass->scale, pass->double_precision).text);
    (tf_is_texture(array) ? add_texture : add_buffer)(&d);
    add_extent(&d);
    if (array->real && name != TF_KERNEL_PORT && pass->packing != TF_UNPACKED && !port->view.wide) {
        const size_t second[] = {
            0, 0, 0, pass->packing == TF_HALVES ? tf_port_weight(port, pass->index) : 0};
        tf_set(&d.keys, "SECOND", "%s", tf_say_vector(second).text);
        add_layer(&d, embedded_pair_glsl, "pair");
    }
    if (port->cosine)
        add_cosine(&d);
    tf_text_free(&d.keys);
    *clipped = d.clipped && (port->cosine || port->mirror[TF_X]) ? ~0U : d.clipped;
    return d.outermost;
}
