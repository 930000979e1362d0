/* Facts that follow from a pass's fields. */
#include "compute/pass.h"

#include "math/integer.h"

size_t tf_view_distance(const tf_view *view, int coordinate, size_t step)
{
    if (!view->texture)
        return tf_view_term(view, coordinate, step);
    return coordinate == TF_ROW ? step
                                : step * view->stride[coordinate] * (view->extent[TF_ROW] + 1);
}

size_t tf_port_value_bytes(const tf_pass *pass, tf_port_name port)
{
    return tf_value_bytes(pass->port[port].view.real, pass->double_precision);
}

size_t tf_point_distance(const tf_pass *pass, tf_port_name port)
{
    const tf_port *own = &pass->port[port];
    return tf_view_distance(&own->view, pass->coordinate, pass->stride[own->order]);
}

size_t tf_digit_distance(const tf_pass *pass, tf_port_name port, int digit)
{
    const tf_port *own = &pass->port[port];
    const tf_digit *index = &pass->digit[digit];
    return tf_view_distance(&own->view, index->coordinate, index->weight[own->order]);
}

bool tf_port_across(const tf_pass *pass, tf_port_name port)
{
    return pass->digits > 0 && (pass->port[port].points == 1 ||
                                tf_digit_distance(pass, port, 0) < tf_point_distance(pass, port));
}

size_t tf_digit_slots(const tf_pass *pass, int digit, size_t lines)
{
    enum { GROUPS_WORTH_ALIGNING = 8 };
    const size_t slots = tf_ceil_div(pass->digit[digit].count, pass->digit[digit].scale);
    /* No group of a relay may span two blocks. */
    const bool worth = pass->relay.blocks > 1 || slots >= GROUPS_WORTH_ALIGNING * lines;
    const bool pad = digit == 0 && pass->digits > 1 && worth;
    return pad ? tf_round_up(slots, lines) : slots;
}

size_t tf_pass_lines(const tf_pass *pass, size_t lines)
{
    size_t total = 1;
    for (int digit = 0; digit < pass->digits; digit++)
        total = tf_multiply(total, tf_digit_slots(pass, digit, lines));
    return total;
}

bool tf_pass_works_in_place(const tf_pass *pass)
{
    return tf_same_object(pass->in_place, pass->port[TF_PORT_INPUT].view.home,
                          pass->port[TF_PORT_OUTPUT].view.home);
}

int tf_pass_transforms(const tf_pass *pass)
{
    int count = 0;
    for (int i = 0; i < pass->steps; i++)
        count += pass->step[i].kind == TF_STEP_TRANSFORM;
    return count;
}
