/* A box of lines is halved, slowest digit first, until all that it touches can be bound at once. */
#include "compute/slice.h"

#include "base/error.h"
#include "math/integer.h"

#include <stdlib.h>

/* More work than this in one dispatch could wake a slow GPU's watchdog. */
static const size_t most_dispatch_points = (size_t)1 << 27;
static const size_t most_strip_bytes = (size_t)16 << 20;

typedef struct range {
    size_t first, last;
} range;

/* A range for each digit of the line number, then for the point and the member of a pair. */
enum { POINT = TF_MOST_DIGITS, MEMBER, SIDES };
typedef struct box {
    range side[SIDES];
} box;

typedef struct slicer {
    const tf_pass *pass;
    const tf_target *target;
    tf_slicing *slicing;
    size_t channel, strip_line;
} slicer;

static box with_whole_lines(box b, const tf_port *port)
{
    b.side[POINT] = (range){0, port->points - 1};
    b.side[MEMBER] = (range){0, port->members - 1};
    return b;
}

static range line_numbers(const tf_pass *pass, const box *b)
{
    range lines = {0, 0};
    for (int i = pass->digits - 1; i >= 0; i--) {
        const size_t slots = tf_digit_slots(pass, i, pass->shape.lines);
        lines.first = lines.first * slots + b->side[i].first;
        lines.last = lines.last * slots + b->side[i].last;
    }
    return lines;
}

static size_t length(range r)
{
    return r.last - r.first + 1;
}

static range stored_positions(const tf_port *port, range r)
{
    const size_t extent = port->extent, middle = extent / 2;
    r = (range){tf_min(r.first, extent - 1), tf_min(r.last, extent - 1)};
    if (!port->folded || r.last <= middle)
        return r;
    return (range){tf_min(r.first, extent - r.last), tf_min(extent - r.first, middle)};
}

/* The bytes of the port's buffer from the first to the last that the box touches. */
static tf_window hull(const slicer *s, tf_port_name name, const box *b)
{
    const tf_pass *pass = s->pass;
    const tf_port *port = &pass->port[name];
    const size_t stride = pass->stride[port->order];
    range at[TF_COORDINATES] = {{0}};
    range position = {b->side[POINT].first * stride, b->side[POINT].last * stride};
    for (int i = 0; i < pass->digits; i++) {
        const tf_digit *digit = &pass->digit[i];
        const range shift = digit->kind == TF_DIGIT_PAIRED     ? b->side[MEMBER]
                            : digit->kind == TF_DIGIT_CHANNELS ? (range){s->channel, s->channel}
                                                               : (range){0, 0};
        const size_t step = digit->weight[port->order];
        range *sum = digit->own ? &position : &at[digit->coordinate];
        sum->first +=
            tf_min(b->side[i].first * digit->scale + shift.first, digit->count - 1) * step;
        sum->last += tf_min(b->side[i].last * digit->scale + shift.last, digit->count - 1) * step;
    }
    position = stored_positions(port, position);
    at[pass->coordinate].first += position.first;
    at[pass->coordinate].last += position.last;

    range values = {port->view.offset, port->view.offset};
    for (int c = 0; c < TF_COORDINATES; c++) {
        values.first += tf_view_term(&port->view, c, at[c].first);
        values.last += tf_view_term(&port->view, c, at[c].last);
    }
    const size_t bytes = tf_port_value_bytes(pass, name);
    const size_t alignment = tf_max(s->target->alignment, bytes);
    const size_t start = values.first * bytes / alignment * alignment;
    return (tf_window){start, (values.last + 1) * bytes - start};
}

static bool is_buffer(const tf_port *port)
{
    return port->points > 0 && !port->view.texture;
}

/* Gives the dispatch its window on a port, if one block holds it. */
static bool open_window(const slicer *s, tf_port_name name, const box *b, tf_dispatch *dispatch)
{
    const tf_window window = hull(s, name, b);
    dispatch->window[name] = window;
    /* Addresses wrap round in the shader, so an origin before the window is fine. */
    dispatch->slice.origin[name] = (uint32_t)(s->pass->port[name].view.offset -
                                              window.start / tf_port_value_bytes(s->pass, name));
    return window.bytes <= s->target->limits.storage_block_bytes;
}

static tf_dispatch open_dispatch(const slicer *s, int ferry, const box *b)
{
    const range lines = line_numbers(s->pass, b);
    return (tf_dispatch){.ferry = ferry,
                         .slice = {.first_line = (uint32_t)lines.first,
                                   .end_line = (uint32_t)lines.last + 1,
                                   .channel = (uint32_t)s->channel,
                                   .strip_line = (uint32_t)s->strip_line,
                                   .first_point = (uint32_t)b->side[POINT].first,
                                   .points = (uint32_t)length(b->side[POINT]),
                                   .member = (uint32_t)b->side[MEMBER].first}};
}

static texfft_status append(tf_slicing *slicing, const tf_dispatch *dispatch)
{
    if (slicing->count == slicing->capacity) {
        const size_t capacity = 2 * slicing->capacity + 1;
        tf_dispatch *grown = realloc(slicing->dispatch, capacity * sizeof *grown);
        if (!grown)
            return TF_OUT_OF_MEMORY();
        slicing->dispatch = grown;
        slicing->capacity = capacity;
    }
    slicing->dispatch[slicing->count++] = *dispatch;
    return TEXFFT_OK;
}

/* Moves the upper half of the box's slowest side into `upper`. False for a single value. */
static bool halve(box *lower, box *upper)
{
    int side = SIDES - 1;
    while (side >= 0 && length(lower->side[side]) == 1)
        side--;
    if (side < 0)
        return false;
    *upper = *lower;
    upper->side[side].first += length(lower->side[side]) / 2;
    lower->side[side].last = upper->side[side].first - 1;
    return true;
}

static texfft_status limits_too_low(void)
{
    return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                   "limits.storage_block_bytes is too small for the compute engine");
}

static texfft_status slice_ferry(const slicer *s, tf_port_name name, box b)
{
    tf_dispatch dispatch = open_dispatch(s, (int)name, &b);
    const size_t values = length(line_numbers(s->pass, &b)) * length(b.side[POINT]);
    const size_t threads = tf_min(TF_FERRY_THREADS, s->target->limits.group_threads);
    const size_t groups = tf_ceil_div(values, threads);
    if (length(b.side[MEMBER]) == 1 && groups <= s->target->limits.groups_per_axis &&
        open_window(s, name, &b, &dispatch)) {
        dispatch.groups = (uint32_t)groups;
        return append(s->slicing, &dispatch);
    }
    box upper;
    if (!halve(&b, &upper))
        return limits_too_low();
    TF_TRY(slice_ferry(s, name, b));
    return slice_ferry(s, name, upper);
}

static bool fits(const slicer *s, const box *b, tf_dispatch *dispatch)
{
    const tf_shape *shape = &s->pass->shape;
    const size_t lines = length(line_numbers(s->pass, b));
    const size_t groups = tf_ceil_div(lines, shape->lines);
    dispatch->groups = (uint32_t)groups;
    bool fitting = groups <= s->target->limits.groups_per_axis &&
                   lines * shape->length <= most_dispatch_points;
    for (tf_port_name name = 0; name < TF_PORTS && fitting; name++) {
        const box whole = with_whole_lines(*b, &s->pass->port[name]);
        if (s->slicing->strip_bytes[name] > 0)
            fitting = lines <= s->slicing->strip_lines;
        else if (is_buffer(&s->pass->port[name]))
            fitting = open_window(s, name, &whole, dispatch);
    }
    return fitting;
}

static texfft_status slice_lines(slicer *s, box b)
{
    s->strip_line = line_numbers(s->pass, &b).first;
    tf_dispatch dispatch = open_dispatch(s, TF_NO_FERRY, &b);
    if (!fits(s, &b, &dispatch)) {
        box upper;
        if (!halve(&b, &upper))
            return limits_too_low();
        TF_TRY(slice_lines(s, b));
        return slice_lines(s, upper);
    }
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        if (name == TF_PORT_OUTPUT)
            TF_TRY(append(s->slicing, &dispatch));
        if (s->slicing->strip_bytes[name] > 0)
            TF_TRY(slice_ferry(s, name, with_whole_lines(b, &s->pass->port[name])));
    }
    return TEXFFT_OK;
}

/* A line of more than half a block would leave few lines for each dispatch, if any. Folds and
 * tiles make some lines span more than the first, but never twice as much. */
static bool needs_strip(const slicer *s, tf_port_name name, const box *all)
{
    const tf_port *port = &s->pass->port[name];
    const size_t block = s->target->limits.storage_block_bytes;
    if (!is_buffer(port))
        return false;
    const box everything = with_whole_lines(*all, port), first = with_whole_lines((box){0}, port);
    return hull(s, name, &everything).bytes > block &&
           hull(s, name, &first).bytes + s->target->alignment > block / 2;
}

static void plan_strips(const slicer *s, const box *all)
{
    tf_slicing *slicing = s->slicing;
    const size_t room = tf_min(most_strip_bytes, s->target->limits.storage_block_bytes);
    slicing->strip_lines = length(line_numbers(s->pass, all));
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        if (needs_strip(s, name, all)) {
            const tf_port *port = &s->pass->port[name];
            const size_t line = port->points * port->members * tf_port_value_bytes(s->pass, name);
            slicing->strip_bytes[name] = line;
            slicing->strip_lines = tf_min(slicing->strip_lines, tf_max(room / line, 1));
        }
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        slicing->strip_bytes[name] *= slicing->strip_lines;
}

static box all_lines(const tf_pass *pass)
{
    box all = {0};
    for (int i = 0; i < pass->digits; i++)
        all.side[i].last = tf_digit_slots(pass, i, pass->shape.lines) - 1;
    return all;
}

static size_t channels(const tf_pass *pass)
{
    for (int i = 0; i < pass->digits; i++)
        if (pass->digit[i].kind == TF_DIGIT_CHANNELS)
            return tf_min(pass->digit[i].scale, pass->digit[i].count);
    return 1;
}

bool tf_pass_is_one_dispatch(const tf_pass *pass, const tf_target *target)
{
    tf_slicing no_strips = {0};
    const slicer s = {.pass = pass, .target = target, .slicing = &no_strips};
    const box all = all_lines(pass);
    return channels(pass) == 1 && fits(&s, &all, &(tf_dispatch){0});
}

texfft_status tf_slice_pass(const tf_pass *pass, const tf_target *target, tf_slicing *slicing)
{
    *slicing = (tf_slicing){0};
    slicer s = {.pass = pass, .target = target, .slicing = slicing};
    const box all = all_lines(pass);
    plan_strips(&s, &all);
    for (; s.channel < channels(pass); s.channel++)
        TF_TRY(slice_lines(&s, all));
    return TEXFFT_OK;
}
