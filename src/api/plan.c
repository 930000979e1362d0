/* Making a plan: validate, give host operands their buffers, and pick an engine. */
#include "api/engine_choice.h"
#include "api/epilogue.h"
#include "api/objects.h"
#include "api/validate.h"
#include "compute/compute.h"
#include "fragment/fragment.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* No GPU has one so large, and planning costs time and memory for each block of a buffer. */
static const uint64_t largest_buffer = UINT64_C(1) << 40;

static tf_array *array_of(tf_problem *problem, tf_role role)
{
    return role == TF_INPUT    ? &problem->input
           : role == TF_KERNEL ? &problem->kernel
                               : &problem->output;
}

static bool has_role(const texfft_plan *plan, tf_role role)
{
    return role != TF_KERNEL || plan->convolution;
}

static texfft_status open_endpoint(texfft_plan *plan, const texfft_plan_desc *desc, tf_role role)
{
    const bool wide = plan->problem.double_precision;
    const tf_array *array = array_of(&plan->problem, role);
    plan->endpoint[role] = (tf_endpoint){
        .role = role,
        .storage = tf_role_layout(desc, role)->storage,
        .array = *array,
        .value_bytes = tf_value_bytes(array->real, wide),
        .bytes = tf_is_texture(array) ? 0 : tf_array_bytes(array, wide),
    };
    if (tf_is_texture(array))
        return tf_texture_check_size(plan->context->device, array, tf_role_name(role));
    if (plan->endpoint[role].storage == TEXFFT_BUFFER &&
        plan->endpoint[role].bytes > largest_buffer)
        return TF_UNSUPPORTED(
            "size, batch and the %s's offset, stride and distance need a buffer of %zu "
            "bytes, but the limit is 2^40",
            tf_role_name(role), plan->endpoint[role].bytes);
    return TEXFFT_OK;
}

/* Only a host array's values cross the bus, so the engine finds them tight. */
static void pack(tf_array *array)
{
    array->offset = 0;
    array->distance = 1;
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        array->stride[axis] = array->distance;
        array->distance *= array->extent[axis];
    }
}

static texfft_status make_host_buffer(texfft_plan *plan, tf_role role)
{
    tf_device *device = plan->context->device;
    tf_problem *problem = &plan->problem;
    tf_array *array = array_of(problem, role);
    pack(array);
    const size_t bytes = tf_array_bytes(array, problem->double_precision);
    /* Packed arrays of different shapes would overlap awkwardly, so they get a buffer each. */
    if (role == TF_OUTPUT)
        problem->in_place = problem->in_place && array->real == problem->input.real &&
                            memcmp(array->extent, problem->input.extent, sizeof array->extent) == 0;
    if (role == TF_OUTPUT && problem->in_place)
        plan->endpoint[role].buffer = plan->endpoint[TF_INPUT].buffer;
    else
        TF_TRY(tf_buffer_create(device, bytes, NULL, &plan->endpoint[role].buffer));
    if (role == TF_OUTPUT && plan->asynchronous)
        TF_TRY(tf_readback_create(device, bytes, &plan->readback));
    plan->on_host = true;
    plan->state |= TF_STATE_TRANSFER;
    return tf_transfer_reserve(device, bytes);
}

static texfft_status choose_engine(const tf_device *device, const texfft_plan_desc *desc,
                                   texfft_engine *engine)
{
    const texfft_device_info *info = &device->info;
    const int version = info->limits.gl_version;
    *engine = desc->engine;
    if (*engine == TEXFFT_ENGINE_AUTO)
        *engine = desc->precision == TEXFFT_DOUBLE && info->compute &&
                          desc->schedule == TEXFFT_SCHEDULE_FAST
                      ? TEXFFT_ENGINE_COMPUTE
                      : tf_faster_engine(info, desc->schedule);
    if (desc->precision == TEXFFT_DOUBLE && info->es)
        return TF_UNSUPPORTED("precision is double, which OpenGL ES and WebGL lack");
    if (*engine == TEXFFT_ENGINE_COMPUTE)
        TF_TRY(tf_check_compute(device));
    if (desc->precision == TEXFFT_DOUBLE && !info->double_precision)
        return TF_UNSUPPORTED(
            "precision is double, which needs the compute engine and so OpenGL 4.3, "
            "not %d.%d",
            version / 10, version % 10);
    if (desc->precision == TEXFFT_DOUBLE && *engine == TEXFFT_ENGINE_FRAGMENT)
        return TF_UNSUPPORTED("precision is double, which only the compute engine has");
    return TEXFFT_OK;
}

/* The fragment engine draws into an output texture. The compute engine stores to it, or else to a
 * stand-in. */
static texfft_status prepare_output(texfft_plan *plan, texfft_engine engine)
{
    tf_device *device = plan->context->device;
    tf_problem *problem = &plan->problem;
    const tf_array *output = &plan->endpoint[TF_OUTPUT].array;
    tf_stand_in_destroy(device, &plan->stand_in);
    problem->output = *output;
    problem->in_place = plan->in_place;
    if (engine == TEXFFT_ENGINE_COMPUTE && tf_texture_is_storable(device, output))
        return TEXFFT_OK;
    TF_TRY(tf_texture_check_renderable(device, output));
    if (engine == TEXFFT_ENGINE_FRAGMENT)
        return TEXFFT_OK;
    /* An epilogue finds its textures' values at the place that it stores to. */
    TF_TRY(tf_stand_in_create(device, output, problem->epilogue.operands > 0, &plan->stand_in));
    problem->output = plan->stand_in.array;
    problem->in_place = false;
    return TEXFFT_OK;
}

static texfft_status report_stand_in(texfft_plan *plan)
{
    tf_engine_report *report = &plan->report;
    report->state |= TF_STATE_DRAW | TF_STATE_TEXTURES;
    report->passes++;
    report->scratch_bytes += tf_stand_in_bytes(&plan->stand_in);
    tf_text_printf(&report->description, "draw the result into the %s texture\n",
                   tf_format_find(plan->endpoint[TF_OUTPUT].array.format)->gl_name);
    return report->description.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
}

static texfft_status start_engine(texfft_plan *plan, texfft_engine engine,
                                  const tf_engine_options *options)
{
    tf_text_free(&plan->report.description);
    plan->report = (tf_engine_report){0};
    plan->info.engine = engine;
    plan->engine = engine == TEXFFT_ENGINE_COMPUTE ? &tf_compute_engine : &tf_fragment_engine;
    if (tf_is_texture(&plan->problem.output))
        TF_TRY(prepare_output(plan, engine));
    TF_TRY(plan->engine->create(plan->context->device, &plan->problem, options, &plan->engine_plan,
                                &plan->report));
    return plan->stand_in.texture ? report_stand_in(plan) : TEXFFT_OK;
}

static texfft_status allocate(texfft_plan *plan, texfft_engine engine, bool may_fall_back,
                              const tf_engine_options *options)
{
    for (tf_role role = 0; role < TF_ROLES; role++)
        if (has_role(plan, role) && plan->endpoint[role].storage == TEXFFT_HOST)
            TF_TRY(make_host_buffer(plan, role));
    texfft_status status = start_engine(plan, engine, options);
    /* The compute engine needs the less memory. */
    const bool fragment = engine == TEXFFT_ENGINE_FRAGMENT;
    if (may_fall_back && !plan->engine_plan &&
        (status == TEXFFT_ERROR_UNSUPPORTED || (fragment && status == TEXFFT_ERROR_OUT_OF_MEMORY)))
        status =
            start_engine(plan, fragment ? TEXFFT_ENGINE_COMPUTE : TEXFFT_ENGINE_FRAGMENT, options);
    TF_TRY(status);
    plan->state |= plan->report.state;
    return tf_device_check(plan->context->device, "planning");
}

static void fill_info(texfft_plan *plan)
{
    texfft_plan_info *info = &plan->info;
    info->passes = plan->report.passes;
    info->scratch_bytes = plan->report.scratch_bytes;
    info->input_bytes = plan->endpoint[TF_INPUT].bytes;
    info->output_bytes = plan->endpoint[TF_OUTPUT].bytes;
    info->kernel_bytes = plan->endpoint[TF_KERNEL].bytes;
    if (plan->in_place)
        info->input_bytes = info->output_bytes = tf_max(info->input_bytes, info->output_bytes);
    for (int i = 0; i < plan->rank; i++)
        info->switch_stage[i] = plan->report.switch_stage[i + TF_AXES - plan->rank];
    info->description = plan->report.description.data ? plan->report.description.data : "";
}

static texfft_status build(texfft_plan *plan, const texfft_plan_desc *desc, tf_epilogue epilogue)
{
    const tf_device *device = plan->context->device;
    tf_engine_options options;
    TF_TRY(tf_validate_plan(desc, &plan->problem, &options));
    const tf_array *output = &plan->problem.output;
    if (epilogue.source && !(tf_is_texture(output) && output->real && output->level == 0))
        return TF_INVALID("an epilogue needs real output at level 0 of a texture");
    if (epilogue.operands < 0 || epilogue.operands > (epilogue.source ? TF_EPILOGUE_OPERANDS : 0))
        return TF_INVALID("the epilogue cannot have %d operands", epilogue.operands);
    plan->problem.epilogue = epilogue;
    plan->rank = desc->rank;
    plan->in_place = plan->problem.in_place;
    plan->convolution = tf_is_convolution(desc->kind);
    plan->asynchronous = (desc->flags & TEXFFT_PLAN_ASYNC) && desc->output.storage == TEXFFT_HOST;
    for (tf_role role = 0; role < TF_ROLES; role++)
        if (has_role(plan, role))
            TF_TRY(open_endpoint(plan, desc, role));
    texfft_engine engine = TEXFFT_ENGINE_AUTO;
    TF_TRY(choose_engine(device, desc, &engine));
    const bool may_fall_back = desc->engine == TEXFFT_ENGINE_AUTO && device->info.compute &&
                               desc->precision == TEXFFT_SINGLE &&
                               desc->schedule == TEXFFT_SCHEDULE_FAST;

    TF_TRY(tf_device_forget_errors(device));
    tf_state host;
    tf_state_enter(device, TF_STATE_ALL, &host);
    const texfft_status status = allocate(plan, engine, may_fall_back, &options);
    tf_state_leave(&host);
    fill_info(plan);
    return status;
}

texfft_status texfft_plan_create(texfft_context *context, texfft_plan **plan,
                                 const texfft_plan_desc *desc)
{
    return tf_plan_create_with_epilogue(context, plan, desc, (tf_epilogue){0});
}

texfft_status tf_plan_create_with_epilogue(texfft_context *context, texfft_plan **plan,
                                           const texfft_plan_desc *desc, tf_epilogue epilogue)
{
    if (!plan)
        return TF_INVALID("plan is null");
    *plan = NULL;
    if (!context || !desc)
        return TF_INVALID("%s is null", context ? "desc" : "context");
    texfft_plan *made = calloc(1, sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    made->context = context;
    made->link = &context->plans;
    made->next = context->plans;
    if (made->next)
        made->next->link = &made->next;
    context->plans = made;

    tf_loan loan;
    texfft_status status = tf_context_enter(context, &loan);
    if (status == TEXFFT_OK)
        status = build(made, desc, epilogue);
    if (status == TEXFFT_OK)
        *plan = made;
    else
        texfft_plan_destroy(made);
    tf_headless_give_back(&loan);
    return status;
}

void texfft_plan_destroy(texfft_plan *plan)
{
    if (!plan)
        return;
    const tf_gl *gl = &plan->context->device->gl;
    *plan->link = plan->next;
    if (plan->next)
        plan->next->link = plan->link;
    tf_loan loan;
    tf_headless_borrow(plan->context->headless, &loan);
    if (plan->engine_plan) {
        /* The host may have a stage's texture bound, which cannot be bound again once deleted. */
        tf_state host;
        tf_state_enter(plan->context->device, TF_STATE_ALL & ~TF_STATE_TEXTURES, &host);
        plan->engine->destroy(plan->engine_plan);
        tf_state_leave(&host);
    }
    tf_stand_in_destroy(plan->context->device, &plan->stand_in);
    tf_readback_destroy(gl, &plan->readback);
    tf_fence_clear(gl, &plan->fence);
    for (tf_role role = 0; role < TF_ROLES; role++) {
        const GLuint buffer = plan->endpoint[role].buffer;
        if (buffer && (role == TF_INPUT || buffer != plan->endpoint[TF_INPUT].buffer))
            gl->DeleteBuffers(1, &buffer);
    }
    tf_headless_give_back(&loan);
    tf_text_free(&plan->report.description);
    free(plan);
}

const texfft_plan_info *texfft_plan_describe(const texfft_plan *plan)
{
    return plan ? &plan->info : NULL;
}
