/* Writing a pass's geometry as GLSL constants. */
#include "compute/preamble.h"

#include "gl/storage.h"
#include "math/integer.h"

#include "complex.glsl.h"
#include "group.glsl.h"
#include "line.glsl.h"
#include "port.glsl.h"

#include <string.h>

static const char *const prefixes[][2] = {
    {"input", "INPUT"}, {"kernel", "KERNEL"}, {"output", "OUTPUT"}, {"port", "PORT"}};

const char *tf_port_prefix(tf_port_name name)
{
    return prefixes[name][0];
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

/* Strides may pass 2^32, but what one dispatch reaches does not, so they can wrap round. */
static void write_vector(tf_text *text, const size_t *v)
{
    tf_text_printf(text, "uvec4(%uu, %uu, %uu, %uu)", (uint32_t)v[0], (uint32_t)v[1],
                   (uint32_t)v[2], (uint32_t)v[3]);
}

/* A pass of one dispatch has its slice as constants, and needs no uniforms. */
static void write_only_slice(tf_text *text, const tf_slice *slice)
{
    tf_text_printf(text, "const uvec4 slice[2] = uvec4[](uvec4(0u, %uu, 0u, 0u), ",
                   slice->end_line);
    write_vector(text, (size_t[]){slice->origin[0], slice->origin[1], slice->origin[2], 0});
    tf_text_add(text, ");\n");
}

static void write_digits(tf_text *text, const tf_pass *pass)
{
    static const char *const shifts[] = {"0u", "member", "CHANNEL"};
    tf_text_add(text, "void take_digits(inout Line found, uint rest, uint member)\n{\n");
    for (int i = 0; i < pass->digits; i++) {
        const tf_digit *digit = &pass->digit[i];
        tf_text_printf(text, "    take_digit(found, rest, %zuu, %zuu, %zuu, %s, ",
                       tf_digit_slots(pass, i, pass->shape.lines), digit->count, digit->scale,
                       shifts[digit->kind]);
        for (tf_order order = 0; order < TF_ORDERS; order++) {
            size_t at[TF_COORDINATES] = {0};
            at[digit->coordinate] = digit->own ? 0 : digit->weight[order];
            write_vector(text, at);
            tf_text_add(text, ", ");
        }
        tf_text_printf(text, "uvec2(%zuu, %zuu));\n", digit->own * digit->weight[0],
                       digit->own * digit->weight[1]);
    }
    tf_text_add(text, "}\n");
}

void tf_write_preamble(tf_text *text, bool double_precision, size_t threads)
{
    const char *wide = double_precision ? "d" : "";
    tf_text_printf(text,
                   "#version 430\n"
                   "layout(local_size_x = %zu) in;\n"
                   "#define real %s\n#define complex %svec2\n#define complex_pair %svec4\n",
                   threads, double_precision ? "double" : "float", wide, wide);
    tf_text_add(text, embedded_complex_glsl);
    tf_text_add(text, embedded_group_glsl);
}

void tf_write_lines(tf_text *text, const tf_pass *pass, const tf_slicing *slicing)
{
    const bool sliced = slicing->count > 1;
    const tf_slice *slice = &slicing->dispatch[0].slice;
    const bool ragged = sliced || slice->end_line % pass->shape.lines != 0;
    tf_text_printf(text,
                   "#define GROUP_LINES %zuu\n#define LINE_THREADS %zuu\n"
                   "#define AXIS %c\n#define SLICED %d\n#define RAGGED %s\n"
                   "#define STRIP_LINES %zuu\n#define SCALE ",
                   pass->shape.lines, pass->shape.threads, "xyzw"[pass->coordinate], sliced,
                   truth(ragged), slicing -> strip_lines);
    tf_text_float(text, pass->scale, pass->double_precision);
    tf_text_add(text, "\n");
    if (!sliced)
        write_only_slice(text, slice);
    tf_text_add(text, embedded_line_glsl);
    write_digits(text, pass);
}

int tf_port_binding(const tf_pass *pass, tf_port_name name)
{
    if (pass->relay.role != TF_RELAY_SECOND || name == TF_PORT_KERNEL)
        return (int)name;
    return name == TF_PORT_INPUT ? TF_SECOND_INPUT_BINDING : TF_SECOND_OUTPUT_BINDING;
}

static const char *port_access(const tf_pass *pass, tf_port_name name)
{
    if (name == TF_PORT_OUTPUT)
        return pass->relay.role == TF_RELAY_FIRST ? "coherent writeonly" : "writeonly";
    const bool relayed = name == TF_PORT_INPUT && pass->relay.role == TF_RELAY_SECOND;
    return relayed ? "coherent readonly" : "readonly";
}

/* Appends the source, with the port's prefixes for "port_" and "PORT_". */
static void write_renamed(tf_text *text, const char *source, const char *const *prefix)
{
    enum { LETTERS = sizeof "port" - 1 };
    for (const char *mark; (mark = strchr(source, '_')); source = mark + 1) {
        const size_t before = (size_t)(mark - source);
        const bool lower = before >= LETTERS && memcmp(mark - LETTERS, "port", LETTERS) == 0;
        const bool upper = before >= LETTERS && memcmp(mark - LETTERS, "PORT", LETTERS) == 0;
        tf_text_append(text, source, lower || upper ? before - LETTERS : before);
        tf_text_add(text, lower || upper ? prefix[upper] : "");
        tf_text_add(text, "_");
    }
    tf_text_add(text, source);
}

static size_t last_position(const tf_pass *pass, const tf_port *port)
{
    size_t last = (port->points - 1) * pass->stride[port->order];
    for (int i = 0; i < pass->digits; i++)
        if (pass->digit[i].own)
            last += (pass->digit[i].count - 1) * pass->digit[i].weight[port->order];
    return last;
}

void tf_write_port(tf_text *text, const tf_pass *pass, const tf_slicing *slicing, tf_port_name name,
                   bool ferry)
{
    const tf_port *port = &pass->port[name];
    const tf_view *view = &port->view;
    const char *const *prefix = prefixes[ferry ? TF_PORTS : name];
    const bool clipped = last_position(pass, port) >= port->extent;
    tf_text defines = {0};
    tf_text_printf(&defines, "#define PORT_BINDING %d\n#define PORT_ACCESS %s\n",
                   tf_port_binding(pass, name), port_access(pass, name));
    tf_text_printf(&defines,
                   "#define PORT_INDEX %d\n#define PORT_WRITTEN %d\n#define PORT_TEXTURE %d\n"
                   "#define PORT_IN_STRIP %d\n#define PORT_VALUE %s\n#define PORT_REAL %d\n",
                   (int)name, name == TF_PORT_OUTPUT, view->texture,
                   !ferry && slicing->strip_bytes[name] > 0, view->real ? "real" : "complex",
                   view->real);
    tf_text_printf(&defines,
                   "#define PORT_ORDER %d\n#define PORT_STEP %zuu\n#define PORT_MEMBERS %zuu\n"
                   "#define PORT_EXTENT %zuu\n#define PORT_CLIPPED %d\n#define PORT_FOLDED %d\n"
                   "#define PORT_GUARDED %d\n#define PORT_PERIOD %zuu\n",
                   (int)port->order, pass->stride[port->order], port->members, port->extent,
                   clipped, port->folded, clipped || port->folded || port->members > 1,
                   tf_max(port->period, 1));
    if (view->texture)
        tf_text_printf(&defines, "#define PORT_FORMAT %s\n#define PORT_CORNER_LOCATION %d\n",
                       tf_format_find(view->format)->qualifier, TF_CORNER_LOCATION + (int)name);
    tf_text_add(&defines, "#define PORT_TILE ");
    write_vector(&defines, view->tile);
    tf_text_add(&defines, "\n#define PORT_STRIDE ");
    write_vector(&defines, view->stride);
    tf_text_add(&defines, "\n#define PORT_INNER ");
    write_vector(&defines, view->inner);
    tf_text_add(&defines, "\n");

    text->failed |= defines.failed;
    if (!defines.failed)
        write_renamed(text, defines.data, prefix);
    write_renamed(text, embedded_port_glsl, prefix);
    tf_text_free(&defines);
}
