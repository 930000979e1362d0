/* Both engines plan any sound descriptor for any device, or refuse it as too large. No dispatch of
 * the compute engine reaches outside its buffers or passes a limit. No GPU is used. */
#include "api/validate.h"
#include "compute/kernel.h"
#include "compute/relay.h"
#include "compute/schedule.h"
#include "fragment/schedule.h"
#include "fuzz.h"
#include "math/integer.h"

/* Slicing takes time in proportion to the data, and is skipped above this many blocks. */
enum { MOST_BLOCKS = 16 };

typedef struct reader {
    const uint8_t *data;
    size_t size;
} reader;

static size_t below(reader *r, size_t bound)
{
    if (r->size == 0)
        return 0;
    r->size--;
    return *r->data++ % bound;
}

/* A number of up to `bits` bits, with each magnitude about as likely as any other. */
static size_t magnitude(reader *r, size_t bits)
{
    const size_t top = (size_t)1 << below(r, bits + 1);
    size_t rest = 0;
    for (int i = 0; i < 4; i++)
        rest = rest << 8 | below(r, 256);
    return top / 2 + rest % tf_max(top / 2, 1);
}

static texfft_layout draw_layout(reader *r, const texfft_plan_desc *desc)
{
    texfft_layout layout = {.storage = below(r, 4) == 1 ? TEXFFT_TEXTURE : TEXFFT_BUFFER};
    for (int i = 0; i < desc->rank; i++)
        layout.extent[i] = below(r, 8) == 1 ? magnitude(r, 16) % desc->size[i] : 0;
    if (layout.storage == TEXFFT_TEXTURE) {
        layout.format = (texfft_format)below(r, TEXFFT_RGBA32F + 1);
        return layout;
    }
    layout.offset = below(r, 4) == 1 ? magnitude(r, 36) : 0;
    layout.distance = below(r, 8) == 1 ? magnitude(r, 36) : 0;
    for (int i = 0; i < desc->rank; i++)
        layout.stride[i] = below(r, 8) == 1 ? magnitude(r, 34) : 0;
    return layout;
}

static texfft_plan_desc draw_desc(reader *r)
{
    texfft_plan_desc desc = {.rank = 1 + (int)below(r, TEXFFT_MAX_RANK)};
    for (int i = 0; i < desc.rank; i++) {
        desc.size[i] = tf_max(magnitude(r, 30 / (size_t)desc.rank + 4), 1);
        desc.skip[i] = below(r, 8) == 1;
    }
    desc.batch = below(r, 2) ? magnitude(r, 20) : 0;
    desc.kind = (texfft_kind)below(r, TEXFFT_REAL_CONVOLUTION + 1);
    desc.precision = below(r, 4) == 1 ? TEXFFT_DOUBLE : TEXFFT_SINGLE;
    desc.flags = (unsigned)below(r, 4);
    desc.input = draw_layout(r, &desc);
    desc.output = draw_layout(r, &desc);
    if (tf_is_convolution(desc.kind)) {
        desc.flags |= (unsigned)below(r, 8) * TEXFFT_PLAN_CORRELATE;
        desc.kernel = draw_layout(r, &desc);
    }
    return desc;
}

static tf_target draw_target(reader *r)
{
    tf_target target = {.limits = {.gl_version = 46, .texture_side = 32768 >> below(r, 10)}};
    target.limits.storage_block_bytes = (size_t)INT32_MAX >> below(r, 19);
    target.limits.shared_bytes = 49152 >> below(r, 5);
    target.limits.group_threads = 1024 >> below(r, 6);
    target.limits.groups_per_axis = below(r, 2) ? 65535 : INT32_MAX;
    target.alignment = (size_t)16 << below(r, 5);
    target.software = below(r, 2);
    target.relays = !target.software && below(r, 2);
    return target;
}

static size_t home_bytes(const tf_problem *problem, const tf_route *route, tf_home home)
{
    const bool wide = problem->double_precision;
    return home == TF_HOME_INPUT    ? tf_array_bytes(&problem->input, wide)
           : home == TF_HOME_KERNEL ? tf_array_bytes(&problem->kernel, wide)
           : home == TF_HOME_OUTPUT ? tf_array_bytes(&problem->output, wide)
                                    : route->bytes[home];
}

static void check_kernel(const tf_pass *pass, const tf_slicing *slicing, const tf_target *target)
{
    tf_text source = {0};
    tf_table table = {0};
    REQUIRE(tf_write_kernel(pass, slicing, target, &source, &table) == TEXFFT_OK);
    const char *cells = strstr(source.data, "#define CELLS ");
    REQUIRE(cells);
    const size_t cell =
        tf_value_bytes(strstr(source.data, "#define CELL real"), pass->double_precision);
    const size_t ticket = pass->relay.role == TF_RELAY_FIRST ? TF_TICKET_BYTES : 0;
    REQUIRE(strtoul(cells + strlen("#define CELLS "), NULL, 10) * cell + ticket <=
            target->limits.shared_bytes);
    tf_text_free(&source);
    free(table.value);
}

static void check_pass(const tf_planner *planner, const tf_pass *pass)
{
    const texfft_limits *limits = &planner->target.limits;
    REQUIRE(pass->shape.lines > 0 && pass->shape.threads > 0);
    REQUIRE(pass->shape.lines * pass->shape.threads <= limits->group_threads);
    REQUIRE(tf_pass_lines(pass, pass->shape.lines) <= UINT32_MAX);
    size_t bytes[TF_PORTS] = {0};
    for (int port = 0; port < TF_PORTS; port++)
        if (pass->port[port].points > 0 && !pass->port[port].view.texture)
            bytes[port] = home_bytes(planner->problem, &planner->route, pass->port[port].view.home);
    const size_t largest = tf_max(bytes[0], tf_max(bytes[1], bytes[2]));
    if (largest / limits->storage_block_bytes > MOST_BLOCKS ||
        tf_pass_lines(pass, 1) * pass->length / limits->storage_block_bytes > MOST_BLOCKS)
        return;

    tf_slicing slicing;
    REQUIRE(tf_slice_pass(pass, &planner->target, &slicing) == TEXFFT_OK);
    for (const tf_dispatch *d = slicing.dispatch; d < slicing.dispatch + slicing.count; d++) {
        REQUIRE(d->groups >= 1 && d->groups <= limits->groups_per_axis);
        for (int port = 0; port < TF_PORTS; port++) {
            REQUIRE(d->window[port].bytes <= limits->storage_block_bytes);
            REQUIRE(d->window[port].start + d->window[port].bytes <= bytes[port]);
        }
    }
    tf_slicing both[2] = {slicing};
    if (pass->relay.role == TF_RELAY_FIRST) {
        REQUIRE(tf_slice_pass(pass + 1, &planner->target, &both[1]) == TEXFFT_OK);
        for (int side = 0; side < 2; side++)
            REQUIRE(both[side].count == 1 && both[side].dispatch->groups ==
                                                 tf_relay_groups(pass + side) * pass->relay.blocks);
    }
    if (pass->relay.role != TF_RELAY_SECOND)
        check_kernel(pass, both, &planner->target);
    free(both[1].dispatch);
    free(slicing.dispatch);
}

static void plan_for_compute(reader *r, const tf_problem *problem, const tf_target *target)
{
    tf_planner *planner = NULL;
    const texfft_status status = tf_planner_create(problem, target, &planner);
    if (status != TEXFFT_OK) {
        const size_t values =
            problem->batch * problem->size[0] * problem->size[1] * problem->size[2];
        REQUIRE(status == TEXFFT_ERROR_UNSUPPORTED && values > 1 << 26);
        return;
    }
    tf_choice choice = {.outline = (uint8_t)below(r, TF_MOST_OUTLINES)};
    memset(choice.shape, (int)below(r, 8), sizeof choice.shape);
    const tf_route *route = tf_planner_route(planner, &choice);
    for (int i = 0; i < route->passes; i++)
        check_pass(planner, &route->pass[i]);
    free(planner);
}

static void plan_for_fragment(const tf_problem *problem, const tf_target *target)
{
    const tf_fragment_limits limits = {.side = (int)target->limits.texture_side, .layers = 256};
    tf_schedule schedule;
    const texfft_status status = tf_schedule_fast(&schedule, problem, limits, tf_default_choice);
    REQUIRE(status == TEXFFT_OK || status == TEXFFT_ERROR_UNSUPPORTED);
    if (status == TEXFFT_OK) {
        REQUIRE(schedule.layers[0] <= limits.layers && schedule.layers[1] <= limits.layers);
        REQUIRE(schedule.pages.height <= limits.side &&
                1 << schedule.pages.width_log2 <= limits.side);
    }
    tf_schedule_free(&schedule);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reader r = {data, size};
    const tf_target target = draw_target(&r);
    const texfft_plan_desc desc = draw_desc(&r);
    tf_problem problem;
    if (tf_validate_plan(&desc, &problem, &(tf_engine_options){0}) != TEXFFT_OK)
        return 0;
    plan_for_compute(&r, &problem, &target);
    plan_for_fragment(&problem, &target);
    return 0;
}
