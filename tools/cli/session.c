/* Opens the GPU as the flags ask, and reports on it. */
#include "session.h"

#include "base/system.h"
#include "gl/device.h"

cli_session cli_session_for(const cli_call *call)
{
    const args_options *shared = &call->options.shared;
    cli_set_volume(shared->quiet.given     ? CLI_QUIET
                   : shared->verbose.given ? CLI_VERBOSE
                                           : CLI_NORMAL);
    return (cli_session){
        .call = call, .options = &call->options, .engine = (texfft_engine)shared->engine.choice};
}

texfft_status cli_open_gpu(cli_session *session)
{
    const double start = tf_seconds();
    const texfft_context_desc desc = {
        .flags = TEXFFT_CONTEXT_CACHE,
        .device = (int)session->options->shared.device.number,
    };
    TF_TRY(common_gpu_open(&session->gpu, &desc));
    const texfft_device_info *device = texfft_context_device(session->gpu.context);
    cli_detail("device %d: %s, %s%s, opened in %.0f ms", desc.device, device->renderer,
               device->es ? "" : "OpenGL ", device->version, 1e3 * (tf_seconds() - start));
    if (session->engine == TEXFFT_ENGINE_COMPUTE &&
        tf_check_compute(tf_context_device(session->gpu.context)) != TEXFFT_OK)
        return TF_UNSUPPORTED("%s; use --engine fragment", texfft_last_error());
    return TEXFFT_OK;
}

void cli_announce_device(cli_session *session)
{
    const texfft_device_info *device = texfft_context_device(session->gpu.context);
    if (!session->announced && device->software)
        cli_note("running in software on %s, not on a GPU", device->renderer);
    session->announced = true;
}

texfft_status cli_create_plan(cli_session *session, texfft_plan **plan, texfft_plan_desc desc)
{
    const double start = tf_seconds();
    desc.engine = session->engine;
    TF_TRY(texfft_plan_create(session->gpu.context, plan, &desc));
    const texfft_plan_info *info = texfft_plan_describe(*plan);
    cli_detail("plan: %s engine, %d pass%s, %.1f MiB of scratch, made in %.0f ms",
               cli_engine_name(info->engine), info->passes, info->passes == 1 ? "" : "es",
               (double)info->scratch_bytes / (1 << 20), 1e3 * (tf_seconds() - start));
    cli_detail_lines(info->description);
    return TEXFFT_OK;
}

const char *cli_engine_name(texfft_engine engine)
{
    return engine == TEXFFT_ENGINE_COMPUTE ? "compute" : "fragment";
}
