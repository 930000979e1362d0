/* Running a plan: check the operands, bring host data over, call the engine, bring results back. */
#include "api/epilogue.h"
#include "api/objects.h"
#include "fragment/fragment.h"
#include "gl/exposure.h"
#include "gl/state.h"

texfft_data texfft_host(const void *pointer, size_t bytes)
{
    return (texfft_data){.storage = TEXFFT_HOST, .pointer = (void *)pointer, .bytes = bytes};
}

texfft_data texfft_buffer(unsigned name)
{
    return (texfft_data){.storage = TEXFFT_BUFFER, .name = name};
}

texfft_data texfft_texture(unsigned name)
{
    return (texfft_data){.storage = TEXFFT_TEXTURE, .name = name};
}

static texfft_status check_operands(const texfft_plan *plan, const texfft_data data[TF_ROLES])
{
    const tf_device *device = plan->context->device;
    const tf_endpoint *endpoint = plan->endpoint;
    const texfft_data input = data[TF_INPUT];
    const texfft_data output = data[TF_OUTPUT];
    TF_TRY(tf_operand_check(device, &endpoint[TF_INPUT], input));
    TF_TRY(tf_operand_check(device, &endpoint[TF_OUTPUT], output));
    if (plan->in_place && (input.storage == TEXFFT_HOST ? input.pointer != output.pointer
                                                        : input.name != output.name))
        return TF_INVALID("the input and the output differ, but flags has TEXFFT_PLAN_IN_PLACE");
    if (!plan->in_place &&
        tf_operands_overlap(&endpoint[TF_INPUT], input, &endpoint[TF_OUTPUT], output))
        return TF_INVALID("the input and the output overlap, but flags lacks TEXFFT_PLAN_IN_PLACE");
    if (!plan->convolution)
        return TEXFFT_OK;
    TF_TRY(tf_operand_check(device, &endpoint[TF_KERNEL], data[TF_KERNEL]));
    if (tf_operands_overlap(&endpoint[TF_KERNEL], data[TF_KERNEL], &endpoint[TF_OUTPUT], output))
        return TF_INVALID("the kernel and the output overlap");
    if (plan->in_place &&
        tf_operands_overlap(&endpoint[TF_KERNEL], data[TF_KERNEL], &endpoint[TF_INPUT], input))
        return TF_INVALID("the kernel and the input overlap, and the plan is in place");
    return TEXFFT_OK;
}

static texfft_status check_levels(const texfft_plan *plan, const texfft_data data[TF_ROLES])
{
    for (tf_role a = 0; a < TF_ROLES; a++)
        for (tf_role b = 0; b < TF_ROLES; b++)
            TF_TRY(tf_operands_check_levels(plan->context->device, &plan->endpoint[a], data[a],
                                            &plan->endpoint[b], data[b]));
    return TEXFFT_OK;
}

static texfft_status check_epilogue(const texfft_plan *plan, texfft_data output,
                                    const tf_epilogue_data *epilogue)
{
    for (int i = 0; i < plan->problem.epilogue.operands; i++) {
        const texfft_data operand = texfft_texture(epilogue->textures[i]);
        if (operand.name == output.name)
            return TF_INVALID("the epilogue's texture %d is the output", i);
        const texfft_status status =
            tf_operand_check(plan->context->device, &plan->endpoint[TF_OUTPUT], operand);
        if (status != TEXFFT_OK)
            return TF_FAIL(status, "the epilogue's texture %d is not like the output: %s", i,
                           texfft_last_error());
    }
    return TEXFFT_OK;
}

/* The values of a host operand, without the gaps between them. */
static tf_region region_of(const tf_endpoint *endpoint, texfft_data data)
{
    const tf_array *array = &endpoint->array;
    tf_region region = tf_region_of((char *)data.pointer + array->offset * endpoint->value_bytes,
                                    endpoint->value_bytes);
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--)
        tf_region_repeat(&region, array->extent[axis], array->stride[axis] * endpoint->value_bytes);
    tf_region_repeat(&region, array->batch, array->distance * endpoint->value_bytes);
    return region;
}

static texfft_status run_engine(const texfft_plan *plan, tf_operands operands)
{
    const tf_device *device = plan->context->device;
    const tf_array *output = &plan->endpoint[TF_OUTPUT].array;
    const GLuint target = operands.output;
    const bool stands_in = plan->stand_in.texture != 0;
    tf_exposure exposure = {0};
    tf_exposure_add(&exposure, &plan->problem.input, operands.input, TF_SAMPLED);
    tf_exposure_add(&exposure, &plan->problem.kernel, operands.kernel, TF_SAMPLED);
    tf_exposure_add(&exposure, output, target,
                    !stands_in && (plan->state & TF_STATE_IMAGES) ? TF_STORED_TO : TF_DRAWN_TO);
    for (int i = 0; i < plan->problem.epilogue.operands; i++)
        tf_exposure_add(&exposure, output, operands.epilogue.textures[i], TF_SAMPLED);

    TF_TRY(tf_exposure_begin(device, &exposure));
    if (stands_in)
        operands.output = plan->stand_in.texture;
    plan->engine->execute(plan->engine_plan, operands);
    if (stands_in)
        tf_stand_in_copy(device, &plan->stand_in, output, target);
    tf_exposure_end(&device->gl, &exposure);
    return TEXFFT_OK;
}

static texfft_status run(texfft_plan *plan, const texfft_data data[TF_ROLES],
                         const tf_epilogue_data *epilogue)
{
    const tf_device *device = plan->context->device;
    TF_TRY(tf_readback_finish(device, &plan->readback, true));
    GLuint name[TF_ROLES];
    for (tf_role role = 0; role < TF_ROLES; role++) {
        const tf_endpoint *endpoint = &plan->endpoint[role];
        name[role] = endpoint->buffer ? endpoint->buffer : data[role].name;
        if (endpoint->buffer && role != TF_OUTPUT)
            TF_TRY(tf_upload(device, endpoint->buffer, 0, region_of(endpoint, data[role])));
    }
    TF_TRY(run_engine(plan,
                      (tf_operands){name[TF_INPUT], name[TF_KERNEL], name[TF_OUTPUT], *epilogue}));

    const tf_endpoint *output = &plan->endpoint[TF_OUTPUT];
    if (!output->buffer) {
        plan->unfenced = true;
        return TEXFFT_OK;
    }
    const tf_region target = region_of(output, data[TF_OUTPUT]);
    return plan->asynchronous ? tf_readback_start(device, &plan->readback, output->buffer, target)
                              : tf_download(device, output->buffer, 0, target);
}

/* The names of buffers and textures mean something only to a caller whose context is current, so
 * work on those alone is spared the question, which can cost a system call. */
static texfft_status enter(const texfft_plan *plan, tf_loan *loan)
{
    *loan = (tf_loan){0};
    return plan->on_host ? tf_context_enter(plan->context, loan) : TEXFFT_OK;
}

static texfft_status run_guarded(texfft_plan *plan, const texfft_data data[TF_ROLES],
                                 const tf_epilogue_data *epilogue)
{
    TF_TRY(check_operands(plan, data));
    TF_TRY(check_levels(plan, data));
    TF_TRY(check_epilogue(plan, data[TF_OUTPUT], epilogue));
    tf_state host;
    tf_state_enter(plan->context->device, plan->state, &host);
    const texfft_status status = run(plan, data, epilogue);
    tf_state_leave(&host);
    return status;
}

static texfft_status execute(texfft_plan *plan, const texfft_data data[TF_ROLES], bool convolution,
                             tf_epilogue_data epilogue)
{
    if (!plan)
        return TF_INVALID("plan is null");
    if (plan->convolution != convolution)
        return TF_INVALID(convolution
                              ? "the plan's kind is not a convolution: call texfft_execute()"
                              : "the plan's kind is a convolution: call texfft_convolve()");
    tf_loan loan;
    texfft_status status = enter(plan, &loan);
    if (status == TEXFFT_OK)
        status = run_guarded(plan, data, &epilogue);
    tf_headless_give_back(&loan);
    return status;
}

texfft_status texfft_execute(texfft_plan *plan, texfft_data input, texfft_data output)
{
    return execute(plan, (texfft_data[TF_ROLES]){[TF_INPUT] = input, [TF_OUTPUT] = output}, false,
                   (tf_epilogue_data){0});
}

texfft_status texfft_convolve(texfft_plan *plan, texfft_data input, texfft_data kernel,
                              texfft_data output)
{
    return execute(plan, (texfft_data[TF_ROLES]){input, kernel, output}, true,
                   (tf_epilogue_data){0});
}

texfft_status tf_execute_with_epilogue(texfft_plan *plan, texfft_data input, texfft_data kernel,
                                       texfft_data output, tf_epilogue_data epilogue)
{
    return execute(plan, (texfft_data[TF_ROLES]){input, kernel, output}, plan && plan->convolution,
                   epilogue);
}

static texfft_status collect(texfft_plan *plan, bool wait)
{
    const tf_device *device = plan->context->device;
    if (plan->readback.fence) {
        tf_state host;
        tf_state_enter(device, TF_STATE_TRANSFER, &host);
        const texfft_status status = tf_readback_finish(device, &plan->readback, wait);
        tf_state_leave(&host);
        return status;
    }
    if (plan->unfenced)
        TF_TRY(tf_fence_place(device, &plan->fence));
    plan->unfenced = false;
    TF_TRY(tf_fence_pass(device, &plan->fence, wait));
    return tf_device_check_reset(device);
}

static texfft_status finish(texfft_plan *plan, bool wait)
{
    if (!plan)
        return TF_INVALID("plan is null");
    tf_loan loan;
    texfft_status status = enter(plan, &loan);
    if (status == TEXFFT_OK)
        status = collect(plan, wait);
    tf_headless_give_back(&loan);
    return status;
}

texfft_status texfft_wait(texfft_plan *plan)
{
    return finish(plan, true);
}

texfft_status texfft_poll(texfft_plan *plan)
{
    return finish(plan, false);
}

texfft_status texfft_execute_until(texfft_plan *plan, texfft_data input, int stage,
                                   texfft_stage *result)
{
    if (!plan || !result)
        return TF_INVALID("%s is null", plan ? "result" : "plan");
    *result = (texfft_stage){0};
    if (plan->info.engine != TEXFFT_ENGINE_FRAGMENT)
        return TF_UNSUPPORTED("only a plan with a radix-2 schedule can stop after a stage");
    if (!tf_is_texture(&plan->problem.input))
        return TF_UNSUPPORTED(
            "only a plan whose input.storage is a texture can stop after a stage");
    const tf_device *device = plan->context->device;
    TF_TRY(tf_operand_check(device, &plan->endpoint[TF_INPUT], input));
    tf_state host;
    tf_state_enter(device, plan->state, &host);
    tf_exposure exposure = {0};
    tf_exposure_add(&exposure, &plan->problem.input, input.name, TF_SAMPLED);
    texfft_status status = tf_exposure_begin(device, &exposure);
    if (status == TEXFFT_OK) {
        status = tf_fragment_execute_until(plan->engine_plan, input.name, stage, result);
        tf_exposure_end(&device->gl, &exposure);
    }
    tf_state_leave(&host);
    if (status == TEXFFT_OK)
        result->axis -= TF_AXES - plan->rank;
    return status;
}
