/* Where a port is staged, the pass's kernel and the staging copy map threads alike. So a value's
 * place in the staging buffer is simply its group, its number and its thread. */
#include "compute/codegen/access.h"

#include "compute/codegen/place.h"
#include "compute/codegen/port.h"
#include "math/integer.h"

typedef struct access {
    tf_writer *w;
    tf_port_name name;
    const tf_port *port;
    tf_phrase function;
    unsigned clipped;
    bool halves, pairs; /* Each point is two of the port's real values. */
} access;

/* A value's index along a dimension, with its two digits exchanged where the port says so. */
static tf_sum stored_point(const access *a, int value, int dimension)
{
    tf_sum point = tf_point_index(a->w, value, dimension);
    const size_t radix = a->port->swapped, whole = point.constant;
    if (dimension > 0 || radix == 0)
        return point;
    const size_t rest = a->w->pass->index[0].count / radix;
    point.constant %= radix;
    const tf_phrase i = tf_say("(%s)", tf_say_sum(point).text);
    const tf_phrase place =
        tf_say("%s %% %zuu * %zuu + %s / %zuu", i.text, radix, rest, i.text, radix);
    return (tf_sum){tf_name(a->w, "uint", place.text),
                    (radix - 1) * rest + (point.most + point.constant) / radix, whole / radix};
}

/* Returns the part that varies as a variable, and adds the constant part to `ahead`. */
static int find_coordinates(const access *a, int value, bool partner, size_t *ahead, bool *edge)
{
    tf_writer *w = a->w;
    const tf_pass *pass = w->pass;
    tf_sum at[TF_COORDINATES] = {{0}};
    for (int i = pass->indices - 1; i >= 0; i--) {
        const tf_index *index = &pass->index[i];
        const size_t weight = tf_port_weight(a->port, index);
        const bool halved = i == 0 && a->halves;
        tf_sum *sum = &at[index->coordinate];
        if (weight > 0)
            *sum = tf_sum_add(w, *sum,
                              i < pass->dimensions ? stored_point(a, value, i)
                                                   : tf_line_index(w, value, i, partner),
                              halved ? 2 * weight : weight);
        sum->most += halved ? weight : 0;
    }
    tf_phrase parts[TF_COORDINATES];
    for (int c = 0; c < TF_COORDINATES; c++) {
        *edge |= (a->clipped >> c & 1) && at[c].most + at[c].constant >= a->port->extent[c];
        /* The partner shares the line's constants. */
        ahead[c] = partner && a->pairs ? ahead[c] : at[c].constant;
        at[c].constant -= ahead[c];
        parts[c] = tf_say_sum(at[c]);
    }
    return tf_name(
        w, "uvec4",
        tf_say("uvec4(%s, %s, %s, %s)", parts[0].text, parts[1].text, parts[2].text, parts[3].text)
            .text);
}

/* The first two arguments of the port's function. False if the value is wholly past the extent. */
static bool find_place(const access *a, int value, tf_phrase *arguments)
{
    size_t ahead[TF_COORDINATES] = {0};
    bool edge = a->clipped == ~0U;
    const int at = find_coordinates(a, value, tf_is_partner(a->w, value), ahead, &edge);
    const int partner = a->pairs ? find_coordinates(a, value, true, ahead, &edge) : at;
    const int place = tf_name(
        a->w, "Place", tf_say("Place(i%d, i%d, %s)", at, partner, edge ? "true" : "false").text);
    *arguments = tf_say("i%d, %s", place, tf_say_vector(ahead).text);
    for (int c = 0; c < TF_COORDINATES && a->clipped != ~0U; c++)
        if (ahead[c] >= a->port->extent[c])
            return false;
    return true;
}

static tf_phrase say_staged(const access *a, int value)
{
    const size_t threads = (size_t)a->w->pass->shape.threads;
    const int first = tf_name(
        a->w, "uint", tf_say("gl_WorkGroupID.x * %zuu + t", a->w->slicing->group_points).text);
    return tf_say("staged%d[i%d + %zuu]", (int)a->name, first, (size_t)value * threads);
}

static tf_phrase say_value(const access *a, int value)
{
    return a->w->copies == a->name ? say_staged(a, value)
                                   : tf_say("v%d", a->w->mapping.first + value);
}

static void write_load(const access *a, int value, const char *guard)
{
    tf_writer *w = a->w;
    const tf_phrase target = say_value(a, value);
    tf_phrase source, place;
    if (a->function.text[0])
        source = find_place(a, value, &place) ? tf_say("%s(%s)", a->function.text, place.text)
                                              : tf_say("ZERO");
    else
        source = say_staged(a, value);
    if (w->copies == a->name)
        tf_write(w, guard, "%s = (slice[0].w > 0u ? %s : ZERO) + %s;", target.text, target.text,
                 source.text);
    else if (a->name == TF_INPUT_PORT)
        tf_write(w, guard, "%s = %s;", target.text, source.text);
    else if (a->port->view.array.real)
        tf_write(w, guard, "%s *= %s.x;", target.text, source.text);
    else
        tf_write(w, guard, "%s = times(%s, %s);", target.text, target.text, source.text);
}

static void write_store(const access *a, int value, const char *guard)
{
    tf_writer *w = a->w;
    if (!a->function.text[0]) {
        tf_write(w, guard, "%s = %s;", say_staged(a, value).text, say_value(a, value).text);
        return;
    }
    const tf_array *array = &a->port->view.array;
    const int lanes = tf_is_texture(array) && array->per_texel > 1 ? (int)w->pass->lanes : 1;
    tf_phrase place, parts[2];
    if (value % lanes != 0 || !find_place(a, value, &place))
        return;
    for (int part = 0; part < 2; part++) {
        parts[part] = tf_say("%s.%c", say_value(a, value).text, "xy"[part]);
        for (int lane = 1; lane < 4 && tf_is_texture(array); lane++)
            parts[part] = tf_say(
                "%s%s, %s%s", lane == 1 ? "vec4(" : "", parts[part].text,
                lane < lanes ? tf_say("v%d.%c", w->mapping.first + value + lane, "xy"[part]).text
                             : "0.0",
                lane == 3 ? ")" : "");
    }
    tf_write(w, tf_both(guard, tf_line_guard(w, value).text).text, "%s(%s, %s, %s);",
             a->function.text, place.text, parts[0].text, parts[1].text);
}

void tf_write_access(tf_writer *w, tf_port_name name)
{
    const tf_pass *pass = w->pass;
    const bool staged = w->slicing->staging_bytes[name] > 0, copies = w->copies == name;
    if (w->copies != TF_PORTS && !copies)
        return;
    access a = {.w = w, .name = name, .port = &pass->port[name]};
    const bool packed = a.port->view.array.real && name != TF_KERNEL_PORT;
    a.halves = packed && pass->packing == TF_HALVES;
    a.pairs = packed && pass->packing == TF_PAIRS;
    if (staged)
        tf_text_printf(&w->functions,
                       "\nlayout(std430, binding = %d) buffer Staged%d { complex staged%d[]; };\n",
                       copies ? tf_staging_binding(name) : (int)name, (int)name, (int)name);
    if (copies || !staged)
        a.function = tf_define_port(w, name, &a.clipped);
    w->muted = false;
    for (int value = 0; value < w->mapping.values; value++) {
        tf_phrase guard;
        if (tf_point_guard(w, value, &guard))
            (name == TF_OUTPUT_PORT ? write_store : write_load)(&a, value, guard.text);
    }
    w->muted = copies;
}
