/* No group of a relay may touch what another could be writing, unless it waits for that one.
 *
 * llvmpipe runs groups in turn and would hide such a race. So this test follows each line of both
 * passes to its addresses, on the CPU, for every relay of many outlines. */
#include "support/support.h"

#include "api/validate.h"
#include "compute/pairing.h"
#include "compute/relay.h"
#include "compute/schedule.h"
#include "math/integer.h"
#include "verify/draw.h"

#include <stdlib.h>

static const tf_target gpu = {
    .limits = {46, 32768, INT32_MAX, 49152, 1024, 65535, {0}}, .alignment = 32, .relays = true};

/* Who has touched a number in memory. Blocks count from 1. */
typedef struct visitor {
    uint32_t reader, writer; /* Blocks of the first pass. The reader is MANY for more than one. */
} visitor;

static const uint32_t many = UINT32_MAX;

typedef struct ledger {
    visitor *home[TF_HOMES];
    const char *name;
} ledger;

static visitor *find_visitor(ledger *l, const tf_pass *pass, tf_home home, size_t number)
{
    return &l->home[pass->in_place && home == TF_HOME_INPUT ? TF_HOME_OUTPUT : home][number];
}

static void touch(ledger *l, const tf_pass *pass, tf_port_name name, size_t number, uint32_t block)
{
    visitor *v = find_visitor(l, pass, pass->port[name].view.home, number);
    if (pass->relay.role == TF_RELAY_FIRST && name == TF_PORT_OUTPUT)
        v->writer = block;
    else if (pass->relay.role == TF_RELAY_FIRST)
        v->reader = v->reader == 0 || v->reader == block ? block : many;
    else if ((v->writer && v->writer != block) ||
             (name == TF_PORT_OUTPUT && v->reader && v->reader != block))
        support_fail(__FILE__, __LINE__, "%s: block %u of the second pass races with the first",
                     l->name, block);
}

/* As line.glsl does. False for a line in the padding. */
static bool find_line(const tf_pass *pass, tf_order order, size_t line, size_t member, size_t *at)
{
    bool live = true;
    for (int i = 0; i < pass->digits; i++) {
        const tf_digit *digit = &pass->digit[i];
        const size_t slots = tf_digit_slots(pass, i, pass->shape.lines);
        const size_t index =
            line % slots * digit->scale + (digit->kind == TF_DIGIT_PAIRED ? member : 0);
        line /= slots;
        live &= index < digit->count;
        at[digit->coordinate] += index * digit->weight[order];
    }
    return live;
}

static void follow_line(ledger *l, const tf_pass *pass, tf_port_name name, size_t line,
                        size_t member)
{
    const tf_port *port = &pass->port[name];
    const uint32_t block = (uint32_t)(line / pass->shape.lines / tf_relay_groups(pass)) + 1;
    size_t at[TF_COORDINATES] = {0};
    if (!find_line(pass, port->order, line, member, at))
        return;
    assert_in_range(block, 1, pass->relay.blocks);
    const size_t first = at[pass->coordinate], numbers = port->view.real ? 1 : 2;
    for (size_t point = 0; point < port->points; point++) {
        const size_t position = first + point * pass->stride[port->order];
        if (position >= port->extent)
            break;
        const bool mirrored = port->folded && position > port->extent / 2;
        at[pass->coordinate] = mirrored ? port->extent - position : position;
        size_t value = port->view.offset;
        for (int c = 0; c < TF_COORDINATES; c++)
            value += tf_view_term(&port->view, c, at[c]);
        for (size_t part = 0; part < numbers; part++)
            touch(l, pass, name, value * numbers + part, block);
    }
}

static void check_relay(const tf_planner *planner, const tf_pass pair[2], const char *name)
{
    const tf_problem *problem = planner->problem;
    const bool wide = problem->double_precision;
    const size_t callers =
        tf_max(tf_array_bytes(&problem->input, wide), tf_array_bytes(&problem->output, wide));
    ledger l = {.name = name};
    for (int home = 0; home < TF_HOMES; home++) {
        const size_t bytes = home <= TF_HOME_OUTPUT ? callers : planner->route.bytes[home];
        l.home[home] = calloc(bytes / tf_value_bytes(true, wide) + 1, sizeof(visitor));
        assert_non_null(l.home[home]);
    }
    for (const tf_pass *pass = pair; pass < pair + 2; pass++)
        for (tf_port_name port = TF_PORT_INPUT; port < TF_PORTS; port += TF_PORT_OUTPUT)
            for (size_t line = 0; line < tf_pass_lines(pass, pass->shape.lines); line++)
                for (size_t member = 0; member < pass->port[port].members; member++)
                    follow_line(&l, pass, port, line, member);
    for (int home = 0; home < TF_HOMES; home++)
        free(l.home[home]);
}

/* Joins each two passes of each outline, whether or not that would be fast. Returns how many of
 * those relays had blocks to get wrong. */
static int check_case(verify_case test)
{
    tf_problem problem;
    tf_planner *planner;
    if (test.plan.input.storage == TEXFFT_TEXTURE || test.plan.output.storage == TEXFFT_TEXTURE)
        return 0;
    tf_target target = gpu;
    target.limits.shared_bytes = test.limits.shared_bytes ? test.limits.shared_bytes : 49152;
    assert_ok(tf_validate_plan(&test.plan, &problem, &(tf_engine_options){0}));
    assert_ok(tf_planner_create(&problem, &target, &planner));
    const tf_shape_search search = {&target, &planner->memo, 0, 1e30, 0};
    int checked = 0;
    for (int rank = 0; rank < planner->outlines; rank++) {
        tf_outline outline = planner->outline[rank];
        outline.relays = 0;
        assert_true(tf_route_make(&problem, &outline, &planner->route));
        for (int i = 0; i + 1 < planner->route.passes; i++) {
            tf_pass pair[2] = {planner->route.pass[i], planner->route.pass[i + 1]};
            tf_pairing pairing;
            tf_relay_join(pair);
            if (pair->relay.blocks == 1 || tf_rank_pairings(pair, search, &pairing, 1) == 0)
                continue;
            pair[0].shape = pairing.shape[0];
            pair[1].shape = pairing.shape[1];
            check_relay(planner, pair, verify_case_print(&test).text);
            checked++;
        }
    }
    free(planner);
    return checked;
}

static void chosen_problems_have_no_race(void **state)
{
    (void)state;
    static const char *const cases[] = {"1280x24 shared-bytes=2048",
                                        "inverse 1280x24 in-place shared-bytes=2048",
                                        "r2c 1152x30 shared-bytes=2048",
                                        "c2r 1152x31 batch=2 shared-bytes=2048",
                                        "convolve-real 1280x20 in.extent=700,16 shared-bytes=2048",
                                        "convolve-real 53x819x1",
                                        "12x20x24 in-place"};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        verify_case test;
        assert_ok(verify_case_parse(&test, cases[i]));
        assert_true(check_case(test) > 0);
    }
}

static void random_problems_have_no_race(void **state)
{
    (void)state;
    const verify_deck deck = {.seed = 9, .most_values = 1 << 14, .low_limits = true};
    int checked = 0;
    for (size_t i = 0; i < 400; i++)
        checked += check_case(verify_draw(&deck, i, TEXFFT_ENGINE_COMPUTE));
    assert_true(checked > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(chosen_problems_have_no_race),
                                       cmocka_unit_test(random_problems_have_no_race)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
