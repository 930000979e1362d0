/* Both engines plan any sound descriptor for any device, or refuse it as too large. No dispatch of
 * the compute engine reaches outside its buffers or passes a limit. No GPU is used. */
#include "api/validate.h"
#include "compute/codegen/kernel.h"
#include "compute/plan/radices.h"
#include "compute/plan/search.h"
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
    desc.kind = (texfft_kind)below(r, TEXFFT_DST4 + 1);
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
    target.largest_radix = TF_LARGEST_RADIX >> below(r, 4);
    target.gpu = tf_default_gpu;
    return target;
}

static void check_kernel(const tf_pass *pass, const tf_slicing *slicing, const tf_target *target)
{
    tf_text source = {0};
    tf_table table = {0};
    REQUIRE(tf_write_kernel(pass, slicing, target, TF_PORTS, &source, &table) == TEXFFT_OK);
    const char *cells = strstr(source.data, " cells[");
    const size_t bytes = (cells ? strtoul(cells + strlen(" cells["), NULL, 10) : 0) *
                         tf_value_bytes(pass->shape.turns > 1, pass->double_precision);
    REQUIRE(bytes + tf_rader_heads(pass) * tf_value_bytes(false, pass->double_precision) <=
            target->limits.shared_bytes);
    tf_text_free(&source);
    free(table.value);
}

static void check_pass(const tf_pass *pass, const tf_passes *passes, const tf_target *target)
{
    const texfft_limits *limits = &target->limits;
    REQUIRE(pass->shape.lines > 0 && pass->shape.threads > 0);
    REQUIRE((size_t)pass->shape.threads <= limits->group_threads);
    REQUIRE(tf_pass_lines(pass) <= UINT32_MAX);
    size_t bytes[TF_PORTS] = {0};
    for (int port = 0; port < TF_PORTS; port++) {
        const tf_view *view = &pass->port[port].view;
        if (pass->port[port].used && !tf_is_texture(&view->array))
            bytes[port] =
                tf_multiply(tf_view_span(view), tf_view_bytes(view, pass->double_precision));
        if (view->object == TF_SCRATCH_OBJECT || view->object == TF_SCRATCH_OBJECT + 1)
            REQUIRE(bytes[port] <= passes->scratch_bytes[view->object - TF_SCRATCH_OBJECT]);
    }
    size_t points = tf_pass_lines(pass);
    for (int d = 0; d < pass->dimensions; d++)
        points = tf_multiply(points, pass->index[d].count);
    if (tf_max(tf_max(bytes[0], points), tf_max(bytes[1], bytes[2])) / limits->storage_block_bytes >
        MOST_BLOCKS)
        return;

    tf_slicing slicing;
    const texfft_status status = tf_slice_pass(pass, target, &slicing);
    REQUIRE(status == TEXFFT_OK || tf_max(bytes[0], tf_max(bytes[1], bytes[2])) / 4 > UINT32_MAX);
    for (const tf_dispatch *d = slicing.dispatch; d < slicing.dispatch + slicing.count; d++) {
        REQUIRE(d->groups >= 1 && d->groups <= limits->groups_per_axis);
        for (int port = 0; port < TF_PORTS; port++) {
            REQUIRE(d->range[port].bytes <= limits->storage_block_bytes);
            REQUIRE(d->range[port].start + d->range[port].bytes <= bytes[port]);
        }
    }
    if (status == TEXFFT_OK)
        check_kernel(pass, &slicing, target);
    free(slicing.dispatch);
}

static void plan_for_compute(reader *r, const tf_problem *problem, const tf_target *target)
{
    static tf_choice choices[3];
    static tf_passes passes;
    int count = 0;
    const texfft_status status =
        tf_rank_choices(problem, target, choices, 1 + (int)below(r, 3), &count);
    if (status != TEXFFT_OK) {
        const size_t values =
            problem->batch * problem->size[0] * problem->size[1] * problem->size[2];
        REQUIRE(status == TEXFFT_ERROR_UNSUPPORTED && values > 1 << 26);
        return;
    }
    REQUIRE(tf_choice_passes(problem, target, &choices[count - 1], &passes));
    for (int i = 0; i < passes.count; i++)
        check_pass(&passes.pass[i], &passes, target);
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
