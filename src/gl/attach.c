/* The life of a device. */
#include "gl/attach.h"

#include "gl/cache.h"
#include "gl/capabilities.h"
#include "gl/native/native.h"
#include "gl/pinned.h"
#include "gl/program.h"
#include "gl/scratch.h"
#include "gl/transfer.h"

#include <stdlib.h>

static texfft_status build(tf_device *device, const texfft_context_desc *desc, bool own)
{
    const tf_gl *gl = &device->gl;
    TF_TRY(tf_read_capabilities(
        device, desc, desc->get_proc_address ? desc->get_proc_address : tf_native_lookup()));
    TF_TRY(tf_scratch_create(&device->scratch));
    TF_TRY(tf_staging_create(&device->staging));
    if (desc->flags & TEXFFT_CONTEXT_CACHE)
        TF_TRY(tf_cache_create(&device->cache, desc->cache_directory, &device->info));
    if (own && gl->MaxShaderCompilerThreadsKHR &&
        tf_device_has_extension(device, "GL_KHR_parallel_shader_compile"))
        gl->MaxShaderCompilerThreadsKHR(UINT32_MAX); /* As many as the driver sees fit. */

    if (device->info.es) {
        device->bounce = malloc(TF_BOUNCE_BYTES);
        if (!device->bounce)
            return TF_OUT_OF_MEMORY();
    }
    if (!device->texture_queries)
        gl->GenFramebuffers(1, &device->probe_framebuffer);
    gl->GenVertexArrays(1, &device->empty_vertex_array);
    gl->GenSamplers(1, &device->nearest_sampler);
    if (!device->empty_vertex_array || !device->nearest_sampler)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create an object");
    gl->SamplerParameteri(device->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(device->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return TEXFFT_OK;
}

texfft_status tf_device_create(tf_device **device, const texfft_context_desc *desc, bool own)
{
    *device = calloc(1, sizeof **device);
    if (!*device)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = build(*device, desc, own);
    if (status != TEXFFT_OK) {
        tf_device_destroy(*device);
        *device = NULL;
    }
    return status;
}

void tf_device_destroy(tf_device *device)
{
    if (!device)
        return;
    const tf_gl *gl = &device->gl;
    tf_pinned_free_all(device);
    tf_staging_destroy(gl, device->staging);
    tf_scratch_destroy(gl, device->scratch);
    tf_program_release_all(device);
    tf_cache_destroy(device->cache);
    if (device->nearest_sampler)
        gl->DeleteSamplers(1, &device->nearest_sampler);
    if (device->empty_vertex_array)
        gl->DeleteVertexArrays(1, &device->empty_vertex_array);
    if (device->probe_framebuffer)
        gl->DeleteFramebuffers(1, &device->probe_framebuffer);
    free(device->bounce);
    free(device);
}
