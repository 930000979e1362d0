/* A block is one value of each digit that both passes loop over. No line of either leaves it. */
#include "compute/relay.h"

#include "compute/shape.h"
#include "compute/slice.h"
#include "compute/weights.h"
#include "math/integer.h"

#include <string.h>

/* The port at which a pass meets its partner. */
static const tf_port *meeting(const tf_pass *pass)
{
    return &pass->port[pass->relay.role == TF_RELAY_FIRST ? TF_PORT_OUTPUT : TF_PORT_INPUT];
}

/* Lines that are neighbours in memory have to stay in one group. */
static bool is_pinned(const tf_pass *pass, int digit)
{
    bool across = false;
    for (tf_port_name name = 0; name < TF_PORTS; name++)
        across |= pass->port[name].points > 0 && tf_port_across(pass, name);
    return (digit == 0 && across) || pass->digit[digit].scale > 1;
}

/* Where `cut` takes one factor of an axis that `whole` loops over, gives `whole` a digit for each
 * factor. */
static void split_digit(tf_pass *whole, const tf_pass *cut)
{
    const tf_port *port = meeting(cut);
    int place = 0;
    while (place < whole->digits && whole->digit[place].coordinate != cut->coordinate)
        place++;
    if (whole->coordinate == cut->coordinate || place == whole->digits || is_pinned(whole, place))
        return;
    tf_pass split = *whole;
    size_t length = split.digit[place].count = port->points;
    for (tf_order order = 0; order < TF_ORDERS; order++)
        split.digit[place].weight[order] = cut->stride[port->order];
    for (int i = 0; i < cut->digits; i++) {
        const tf_digit *factor = &cut->digit[i];
        if (!factor->own)
            continue;
        const size_t weight = factor->weight[port->order];
        if (split.digits == TF_MOST_DIGITS)
            return;
        split.digit[split.digits++] = (tf_digit){.coordinate = cut->coordinate,
                                                 .count = factor->count,
                                                 .weight = {weight, weight},
                                                 .scale = 1};
        length *= factor->count;
    }
    if (length == whole->digit[place].count && !port->folded)
        *whole = split;
}

static size_t digit_weight(const tf_pass *pass, int digit)
{
    return pass->digit[digit].weight[meeting(pass)->order];
}

static void make_slowest(tf_pass *pass, int digit)
{
    const tf_digit moved = pass->digit[digit];
    memmove(&pass->digit[digit], &pass->digit[digit + 1],
            (size_t)(pass->digits - 1 - digit) * sizeof moved);
    pass->digit[pass->digits - 1] = moved;
}

/* The digit of `first` that loops over the same indices as one of `second`, or -1. */
static int find_twin(const tf_pass *first, const tf_pass *second, int digit)
{
    const tf_digit *wanted = &second->digit[digit];
    for (int i = 0; i < first->digits; i++)
        if (first->digit[i].coordinate == wanted->coordinate &&
            first->digit[i].count == wanted->count &&
            digit_weight(first, i) == digit_weight(second, digit) && !is_pinned(first, i))
            return i;
    return -1;
}

static size_t gather_blocks(tf_pass *first, tf_pass *second)
{
    size_t blocks = 1;
    for (int digit = 0, left = second->digits; left > 0; left--) {
        const int twin = is_pinned(second, digit) ? -1 : find_twin(first, second, digit);
        if (twin < 0) {
            digit++;
            continue;
        }
        blocks *= second->digit[digit].count;
        make_slowest(first, twin);
        make_slowest(second, digit);
    }
    return blocks;
}

/* The second pass must not overwrite what the first has yet to read or write. */
static bool may_overlap(const tf_pass *first, const tf_pass *second)
{
    const tf_home start = first->port[TF_PORT_INPUT].view.home;
    const tf_home end = second->port[TF_PORT_OUTPUT].view.home;
    return second->port[TF_PORT_INPUT].view.home == end ||
           (!tf_same_object(first->in_place, start, end) && !tf_pass_works_in_place(second));
}

static size_t block_bytes(const tf_pass *pass)
{
    const tf_port *port = meeting(pass);
    return tf_pass_lines(pass, 1) / pass->relay.blocks * port->points * port->members *
           tf_value_bytes(port->view.real, pass->double_precision);
}

static size_t find_lead(const tf_pass *first)
{
    const size_t blocks = first->relay.blocks, bytes = block_bytes(first);
    const size_t swept = blocks * bytes * (tf_pass_works_in_place(first) ? 1 : 2);
    const size_t lead = swept > (size_t)FAR_MIB << 20 ? FAR_LEAD_BYTES : LEAD_BYTES;
    return swept <= CACHED_BYTES ? blocks : tf_min(lead / bytes + 1, blocks);
}

void tf_relay_join(tf_pass pair[2])
{
    tf_pass *first = &pair[0], *second = &pair[1];
    first->relay = (tf_relay){.role = TF_RELAY_FIRST, .blocks = 1};
    second->relay.role = TF_RELAY_SECOND;
    if (may_overlap(first, second)) {
        const tf_pass unsplit = *first;
        split_digit(first, second);
        split_digit(second, &unsplit);
        first->relay.blocks = gather_blocks(first, second);
    }
    first->relay.lead = find_lead(first);
    first->relay.overwrites = tf_pass_works_in_place(second);
    second->relay = first->relay;
    second->relay.role = TF_RELAY_SECOND;
}

/* A group must lie within one block. Padding sees to that, unless a block is a single line. */
static bool keeps_to_blocks(const tf_pass *pass)
{
    return pass->shape.lines == 1 || tf_pass_lines(pass, 1) > pass->relay.blocks;
}

bool tf_relay_fits(const tf_pass pair[2], const tf_target *target)
{
    const tf_shape *a = &pair[0].shape, *b = &pair[1].shape;
    const size_t shared[2] = {tf_shape_shared_bytes(a, &pair[0]),
                              tf_shape_shared_bytes(b, &pair[1])};
    const size_t groups = tf_relay_groups(&pair[0]) + tf_relay_groups(&pair[1]);
    return a->lines * a->threads == b->lines * b->threads && keeps_to_blocks(&pair[0]) &&
           keeps_to_blocks(&pair[1]) &&
           (a->split == b->split || shared[0] == 0 || shared[1] == 0) &&
           tf_max(shared[0], shared[1]) + TF_TICKET_BYTES <= target->limits.shared_bytes &&
           (pair[0].port[TF_PORT_KERNEL].points == 0 || pair[1].port[TF_PORT_KERNEL].points == 0) &&
           groups * pair->relay.blocks <= target->limits.groups_per_axis &&
           tf_relay_progress_bytes(pair) <= target->limits.storage_block_bytes &&
           tf_pass_is_one_dispatch(&pair[0], target) && tf_pass_is_one_dispatch(&pair[1], target);
}

bool tf_relay_is_close(const tf_pass *pass)
{
    return pass->relay.blocks > 1 && block_bytes(pass) <= LARGEST_BLOCK_BYTES;
}

size_t tf_relay_progress_bytes(const tf_pass *pass)
{
    return (pass->relay.blocks + 1) * TF_COUNT_PITCH * sizeof(uint32_t);
}

size_t tf_relay_groups(const tf_pass *pass)
{
    const size_t lines = pass->shape.lines;
    return tf_ceil_div(tf_pass_lines(pass, lines), lines) / pass->relay.blocks;
}
