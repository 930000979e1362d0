/* A box of lines is halved, slowest index first, until all that it touches can be bound at once. */
#include "compute/plan/slice.h"

#include "base/error.h"
#include "compute/plan/phases.h"
#include "math/integer.h"

#include <stdlib.h>

typedef struct interval {
    size_t first, last;
} interval;

/* The digits of the lines' numbers, at the places of their indices. */
typedef struct box {
    interval side[TF_MOST_INDICES];
} box;

typedef struct slicer {
    const tf_pass *pass;
    const tf_target *target;
    tf_slicing *slicing;
    size_t staged_groups; /* That the staging buffers hold. */
    size_t most_dispatches;
} slicer;

static interval line_numbers(const tf_pass *pass, const box *b)
{
    interval lines = {0, 0};
    for (int i = pass->indices - 1; i >= pass->dimensions; i--) {
        lines.first = lines.first * tf_line_digits(pass, i) + b->side[i].first;
        lines.last = lines.last * tf_line_digits(pass, i) + b->side[i].last;
    }
    return lines;
}

/* The places along a coordinate at which the box's values are stored. */
static interval stored_places(const tf_pass *pass, const tf_port *port, const box *b, int c)
{
    const size_t end = port->extent[c] - 1, extent = tf_view_extent(&port->view, c);
    interval at = {0, 0};
    for (int i = 0; i < pass->indices; i++) {
        const tf_index *index = &pass->index[i];
        const size_t weight = index->coordinate == c ? tf_port_weight(port, index) : 0;
        if (i < pass->dimensions) {
            at.last += ((i == 0 ? port->points : index->count) - 1) * weight;
        } else {
            at.first +=
                tf_min(b->side[i].first, (index->count - 1) / index->step) * index->step * weight;
            at.last += tf_min((b->side[i].last + 1) * index->step - 1,
                              c == TF_BATCH ? SIZE_MAX : index->count - 1) *
                       weight;
        }
    }
    if (port->mirror[c] || (port->cosine && c == pass->index[0].coordinate))
        at = (interval){0, end};
    at = (interval){tf_min(at.first, end), tf_min(at.last, end)};
    if (c == TF_BATCH || !port->view.array.centred[c - 1])
        return at;
    at = (interval){(at.first + extent / 2) % extent, (at.last + extent / 2) % extent};
    return at.first <= at.last ? at : (interval){0, extent - 1};
}

/* The bytes of a port's buffer from the first to the last that the box touches. */
static tf_range hull(const slicer *s, tf_port_name name, const box *b)
{
    const tf_port *port = &s->pass->port[name];
    if (!port->used || tf_is_texture(&port->view.array))
        return (tf_range){0, 0};
    interval values = {port->view.array.offset, port->view.array.offset};
    for (int c = 0; c < TF_COORDINATES; c++) {
        const interval at = stored_places(s->pass, port, b, c);
        values.first += tf_view_distance(&port->view, c, at.first);
        values.last += tf_view_distance(&port->view, c, at.last);
    }
    const size_t bytes = tf_view_bytes(&port->view, s->pass->double_precision);
    const size_t element = port->view.wide ? 2 * bytes : bytes;
    const size_t alignment = tf_max(s->target->alignment, element);
    const size_t start = values.first * bytes / alignment * alignment;
    return (tf_range){start, tf_round_up((values.last + 1) * bytes, element) - start};
}

static size_t element_bytes(const tf_pass *pass, tf_port_name name)
{
    const tf_view *view = &pass->port[name].view;
    return tf_value_bytes(view->array.real && !view->wide, pass->double_precision);
}

/* Addresses wrap round in the shader, so an origin before the range is fine. */
static void bind_range(const slicer *s, tf_port_name name, tf_range range, tf_dispatch *dispatch)
{
    const tf_view *view = &s->pass->port[name].view;
    dispatch->range[name] = range;
    dispatch->slice.origin[name] = (uint32_t)(view->array.offset / (view->wide ? 2 : 1) -
                                              range.start / element_bytes(s->pass, name));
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

static texfft_status append_copies(const slicer *s, tf_port_name name, const box *b,
                                   const tf_dispatch *kernel)
{
    const size_t alignment = tf_max(s->target->alignment, tf_value_bytes(false, true));
    const size_t block = s->target->limits.storage_block_bytes / alignment * alignment;
    if (s->slicing->staging_bytes[name] == 0)
        return TEXFFT_OK;
    if (block == 0)
        return TF_UNSUPPORTED("limits.storage_block_bytes is less than a binding's alignment, %zu",
                              alignment);
    const tf_range all = hull(s, name, b);
    for (size_t done = 0; done < all.bytes; done += block) {
        tf_dispatch copy = {.copies = name, .groups = kernel->groups, .slice = kernel->slice};
        bind_range(s, name, (tf_range){all.start + done, tf_min(block, all.bytes - done)}, &copy);
        copy.slice.bound = (uint32_t)(copy.range[name].bytes / element_bytes(s->pass, name));
        copy.slice.later = done > 0;
        TF_TRY(append(s->slicing, &copy));
    }
    return TEXFFT_OK;
}

static bool fits(const slicer *s, const box *b, tf_dispatch *dispatch)
{
    const interval lines = line_numbers(s->pass, b);
    const size_t groups = (lines.last - lines.first) / (size_t)s->pass->shape.lines + 1;
    *dispatch = (tf_dispatch){
        .copies = TF_PORTS,
        .groups = (uint32_t)groups,
        .slice = {.first_line = (uint32_t)lines.first, .end_line = (uint32_t)lines.last + 1}};
    if (groups > s->target->limits.groups_per_axis || groups > s->staged_groups ||
        groups > TF_MOST_QUEUED_POINTS / s->slicing->group_points)
        return false;
    for (tf_port_name name = 0; name < TF_PORTS; name++) {
        const tf_range range = hull(s, name, b);
        const bool staged = s->slicing->staging_bytes[name] > 0;
        if (staged ? range.bytes / element_bytes(s->pass, name) > UINT32_MAX
                   : range.bytes > s->target->limits.storage_block_bytes)
            return false;
        if (!staged && range.bytes > 0)
            bind_range(s, name, range, dispatch);
    }
    return true;
}

static texfft_status slice_box(const slicer *s, box b)
{
    tf_dispatch dispatch;
    if (s->slicing->count > s->most_dispatches)
        return TEXFFT_ERROR_UNSUPPORTED;
    if (fits(s, &b, &dispatch)) {
        TF_TRY(append_copies(s, TF_INPUT_PORT, &b, &dispatch));
        TF_TRY(append_copies(s, TF_KERNEL_PORT, &b, &dispatch));
        TF_TRY(append(s->slicing, &dispatch));
        return append_copies(s, TF_OUTPUT_PORT, &b, &dispatch);
    }
    int side = s->pass->indices - 1;
    while (side >= s->pass->dimensions && b.side[side].first == b.side[side].last)
        side--;
    if (side < s->pass->dimensions)
        return TF_UNSUPPORTED("the compute engine cannot reach a line that spans 2^32 values");
    /* Tiles stay whole, where a half has room for one. */
    const size_t half = (b.side[side].last - b.side[side].first + 1) / 2;
    const size_t tile = side == s->pass->dimensions ? (size_t)s->pass->shape.lines : 1;
    box upper = b;
    upper.side[side].first += half >= tile ? half / tile * tile : half;
    b.side[side].last = upper.side[side].first - 1;
    TF_TRY(slice_box(s, b));
    return slice_box(s, upper);
}

/* Where one line nearly fills a block, few of its neighbours fit beside it. */
static bool needs_staging(const slicer *s, tf_port_name name, const box *all, bool cautious)
{
    enum { MOST_EXTRA_SLICES = 8 };
    const size_t block = s->target->limits.storage_block_bytes;
    const size_t whole = hull(s, name, all).bytes;
    const size_t line = hull(s, name, &(box){0}).bytes + s->target->alignment;
    return whole > block && (cautious || line >= block ||
                             (whole - line) / (block - line) > MOST_EXTRA_SLICES * (whole / block));
}

/* About the most that the pass takes with every large port staged. */
static size_t staged_dispatches(const slicer *s, const box *all, size_t staged_groups)
{
    const texfft_limits *limits = &s->target->limits;
    const size_t lines =
        (size_t)s->pass->shape.lines * tf_min(staged_groups, limits->groups_per_axis);
    size_t each = 1;
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        each += tf_ceil_div(hull(s, name, all).bytes, limits->storage_block_bytes);
    return tf_multiply(2 * tf_ceil_div(tf_pass_lines(s->pass), lines), each);
}

texfft_status tf_slice_pass(const tf_pass *pass, const tf_target *target, tf_slicing *slicing)
{
    enum { MOST_STAGING_BYTES = 16 << 20 };
    tf_phases phases;
    tf_find_phases(pass, &phases);
    *slicing =
        (tf_slicing){.group_points = tf_thread_values(pass, &phases) * (size_t)pass->shape.threads};
    box all = {0};
    for (int i = pass->dimensions; i < pass->indices; i++)
        all.side[i].last = tf_line_digits(pass, i) - 1;
    const size_t group_bytes =
        slicing->group_points * tf_value_bytes(false, pass->double_precision);
    const size_t room = tf_min(MOST_STAGING_BYTES, target->limits.storage_block_bytes);
    const size_t staged_groups = tf_min(
        tf_max(room / group_bytes, 1), tf_ceil_div(tf_pass_lines(pass), (size_t)pass->shape.lines));

    /* A later line may span more than the first. And where two ports order the lines differently,
     * only a few at a time may fit the blocks of both. */
    texfft_status status = TEXFFT_ERROR_UNSUPPORTED;
    for (int cautious = 0; cautious <= 1 && status == TEXFFT_ERROR_UNSUPPORTED; cautious++) {
        slicer s = {pass, target, slicing, SIZE_MAX, SIZE_MAX};
        if (!cautious)
            s.most_dispatches = staged_dispatches(&s, &all, staged_groups);
        for (tf_port_name name = 0; name < TF_PORTS; name++)
            if (needs_staging(&s, name, &all, cautious)) {
                s.staged_groups = staged_groups;
                slicing->staging_bytes[name] = staged_groups * group_bytes;
            }
        slicing->count = 0;
        status = slice_box(&s, all);
    }
    return status;
}
