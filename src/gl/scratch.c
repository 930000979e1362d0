/* Keeps each shared working buffer as large as its largest claim. */
#include "gl/scratch.h"

#include "base/error.h"
#include "gl/state.h"
#include "gl/storage.h"
#include "math/integer.h"

#include <stdlib.h>

struct tf_scratch {
    GLuint buffer[TF_SCRATCH_SLOTS];
    size_t bytes[TF_SCRATCH_SLOTS];
    tf_scratch_claim *claims;
};

static void replace(const tf_gl *gl, struct tf_scratch *scratch, int slot, GLuint buffer,
                    size_t bytes)
{
    if (scratch->buffer[slot])
        gl->DeleteBuffers(1, &scratch->buffer[slot]);
    scratch->buffer[slot] = buffer;
    scratch->bytes[slot] = bytes;
}

/* A slot keeps its large buffer if a smaller one cannot be had. */
static void shrink(const tf_device *device)
{
    struct tf_scratch *scratch = device->scratch;
    for (int slot = 0; slot < TF_SCRATCH_SLOTS; slot++) {
        size_t needed = 0;
        for (const tf_scratch_claim *claim = scratch->claims; claim; claim = claim->next)
            needed = tf_max(needed, claim->bytes[slot]);
        if (needed == scratch->bytes[slot])
            continue;
        const GLuint smaller = needed > 0 ? tf_buffer_try(device, needed) : 0;
        if (smaller || needed == 0)
            replace(&device->gl, scratch, slot, smaller, needed);
    }
}

static texfft_status grow(const tf_device *device, const tf_scratch_claim *claim)
{
    for (int slot = 0; slot < TF_SCRATCH_SLOTS; slot++)
        if (claim->bytes[slot] > device->scratch->bytes[slot]) {
            GLuint larger = 0;
            TF_TRY(tf_buffer_create(device, claim->bytes[slot], NULL, &larger));
            replace(&device->gl, device->scratch, slot, larger, claim->bytes[slot]);
        }
    return TEXFFT_OK;
}

texfft_status tf_scratch_acquire(tf_device *device, tf_scratch_claim *claim)
{
    tf_state host;
    tf_state_enter(device, TF_STATE_TRANSFER, &host);
    const texfft_status status = grow(device, claim);
    if (status == TEXFFT_OK) {
        claim->next = device->scratch->claims;
        device->scratch->claims = claim;
    } else {
        shrink(device);
    }
    tf_state_leave(&host);
    return status;
}

void tf_scratch_release(tf_device *device, tf_scratch_claim *claim)
{
    tf_scratch_claim **link = &device->scratch->claims;
    while (*link && *link != claim)
        link = &(*link)->next;
    if (!*link)
        return;
    *link = claim->next;
    claim->next = NULL;
    tf_state host;
    tf_state_enter(device, TF_STATE_TRANSFER, &host);
    shrink(device);
    tf_state_leave(&host);
}

GLuint tf_scratch_buffer(const tf_device *device, int slot)
{
    return device->scratch->buffer[slot];
}

texfft_status tf_scratch_create(struct tf_scratch **scratch)
{
    *scratch = calloc(1, sizeof **scratch);
    return *scratch ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

void tf_scratch_destroy(const tf_gl *gl, struct tf_scratch *scratch)
{
    for (int slot = 0; scratch && slot < TF_SCRATCH_SLOTS; slot++)
        replace(gl, scratch, slot, 0, 0);
    free(scratch);
}
