/* The public functions on contexts and their host memory. */
#include "api/objects.h"
#include "api/validate.h"
#include "gl/attach.h"
#include "gl/pinned.h"
#include "gl/state.h"

#include <stdlib.h>

const char *texfft_version(void)
{
    return TEXFFT_VERSION;
}

static texfft_status build(texfft_context *context, const texfft_context_desc *desc, bool headless)
{
    TF_TRY(tf_validate_context(desc));
    if (desc->device != 0 && !headless)
        return TF_INVALID("device is %d, but applies only to a headless context", desc->device);
    if (desc->flags & TEXFFT_CONTEXT_ES && !headless)
        return TF_INVALID("flags has TEXFFT_CONTEXT_ES, which applies only to a headless context");
    if (desc->get_proc_address && headless)
        return TF_INVALID("get_proc_address is set, but does not apply to a headless context");
    if (headless)
        TF_TRY(
            tf_headless_create(&context->headless, desc->device, desc->flags & TEXFFT_CONTEXT_ES));
    return tf_device_create(&context->device, desc, headless);
}

static texfft_status create(texfft_context **context, const texfft_context_desc *desc,
                            bool headless)
{
    if (!context)
        return TF_INVALID("context is null");
    *context = calloc(1, sizeof **context);
    if (!*context)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = build(*context, desc ? desc : &(texfft_context_desc){0}, headless);
    if (status != TEXFFT_OK) {
        texfft_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

texfft_status texfft_context_create(texfft_context **context, const texfft_context_desc *desc)
{
    return create(context, desc, false);
}

texfft_status texfft_context_create_headless(texfft_context **context,
                                             const texfft_context_desc *desc)
{
    return create(context, desc, true);
}

void texfft_context_destroy(texfft_context *context)
{
    if (!context)
        return;
    tf_loan loan;
    tf_headless_borrow(context->headless, &loan);
    while (context->plans)
        texfft_plan_destroy(context->plans);
    tf_device_destroy(context->device);
    tf_headless_give_back(&loan);
    tf_headless_destroy(context->headless);
    free(context);
}

texfft_status tf_context_enter(const texfft_context *context, tf_loan *loan)
{
    TF_TRY(tf_headless_borrow(context->headless, loan));
    return context->headless ? TEXFFT_OK : tf_check_current(context->device);
}

int texfft_device_count(void)
{
    return tf_native_count();
}

const texfft_device_info *texfft_context_device(const texfft_context *context)
{
    return context ? &context->device->info : NULL;
}

tf_device *tf_context_device(const texfft_context *context)
{
    return context->device;
}

static texfft_status allocate_pinned(tf_device *device, size_t bytes, void **pointer)
{
    TF_TRY(tf_device_forget_errors(device));
    tf_state host;
    tf_state_enter(device, TF_STATE_TRANSFER, &host);
    const texfft_status status = tf_pinned_allocate(device, bytes, pointer);
    tf_state_leave(&host);
    return status;
}

texfft_status texfft_host_alloc(texfft_context *context, void **pointer, size_t bytes)
{
    if (!pointer)
        return TF_INVALID("pointer is null");
    *pointer = NULL;
    if (!context)
        return TF_INVALID("context is null");
    if (bytes == 0)
        return TF_INVALID("bytes is 0");
    tf_loan loan;
    texfft_status status = tf_context_enter(context, &loan);
    if (status == TEXFFT_OK)
        status = allocate_pinned(context->device, bytes, pointer);
    tf_headless_give_back(&loan);
    return status;
}

void texfft_host_free(texfft_context *context, void *pointer)
{
    if (!context || !pointer)
        return;
    tf_loan loan;
    tf_headless_borrow(context->headless, &loan);
    tf_pinned_free(context->device, pointer);
    tf_headless_give_back(&loan);
}
