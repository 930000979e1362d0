/* Plans on host arrays, made and run on the device's thread. */
#include "python/bridge/device.h"

typedef struct planning {
    texfft_plan_desc desc;
    texfft_plan **plan;
} planning;

static texfft_status create(texfft_context *context, void *arguments)
{
    const planning *call = arguments;
    return texfft_plan_create(context, call->plan, &call->desc);
}

texfft_status texfft_python_plan(python_device *device, const python_problem *problem,
                                 texfft_plan **plan, size_t *scratch_bytes)
{
    texfft_plan_desc desc = {
        .rank = (int)problem->rank,
        .batch = problem->batch,
        .kind = (texfft_kind)problem->kind,
        .norm = (texfft_norm)problem->norm,
        .precision = (texfft_precision)problem->precision,
        .flags = problem->in_place ? TEXFFT_PLAN_IN_PLACE : 0,
        .input.distance = problem->input_distance,
        .output.distance = problem->output_distance,
    };
    for (int i = 0; i < TEXFFT_MAX_RANK; i++) {
        const python_axis *axis = &problem->axis[i];
        desc.size[i] = axis->size;
        desc.skip[i] = axis->skip;
        desc.input.extent[i] = axis->input_extent;
        desc.input.stride[i] = axis->input_stride;
        desc.output.stride[i] = axis->output_stride;
    }
    const texfft_status status = python_run(device, create, &(planning){desc, plan});
    if (status == TEXFFT_OK)
        *scratch_bytes = texfft_plan_describe(*plan)->scratch_bytes;
    return status;
}

static texfft_status destroy(texfft_context *context, void *plan)
{
    (void)context;
    texfft_plan_destroy(plan);
    return TEXFFT_OK;
}

void texfft_python_destroy_plan(python_device *device, texfft_plan *plan)
{
    python_run(device, destroy, plan);
}

typedef struct execution {
    texfft_plan *plan;
    const void *input, *output;
} execution;

static texfft_status execute(texfft_context *context, void *arguments)
{
    (void)context;
    const execution *call = arguments;
    const texfft_plan_info *info = texfft_plan_describe(call->plan);
    return texfft_execute(call->plan, texfft_host(call->input, info->input_bytes),
                          texfft_host(call->output, info->output_bytes));
}

texfft_status texfft_python_execute(python_device *device, texfft_plan *plan, const void *input,
                                    void *output)
{
    return python_run(device, execute, &(execution){plan, input, output});
}
