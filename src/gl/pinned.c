/* The list of a device's pinned host memory. */
#include "gl/pinned.h"

#include "base/error.h"
#include "gl/storage.h"

#include <stdlib.h>

struct tf_pinned {
    void *memory;
    size_t bytes;
    GLuint buffer; /* 0 for ordinary memory. */
    struct tf_pinned *next;
};

texfft_status tf_pinned_allocate(tf_device *device, size_t bytes, void **memory)
{
    *memory = NULL;
    struct tf_pinned *block = calloc(1, sizeof *block);
    if (!block)
        return TF_OUT_OF_MEMORY();
    texfft_status status = TEXFFT_OK;
    if (device->buffer_storage) {
        status = tf_mapped_buffer_create(device, bytes, &block->buffer, &block->memory);
    } else {
        block->memory = bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
        status = block->memory ? TEXFFT_OK : TF_OUT_OF_MEMORY();
    }
    if (status != TEXFFT_OK) {
        free(block);
        return status;
    }
    block->bytes = bytes;
    block->next = device->pinned;
    device->pinned = block;
    *memory = block->memory;
    return TEXFFT_OK;
}

static void remove_block(const tf_gl *gl, struct tf_pinned **link)
{
    struct tf_pinned *block = *link;
    *link = block->next;
    if (block->buffer)
        gl->DeleteBuffers(1, &block->buffer);
    else
        free(block->memory);
    free(block);
}

void tf_pinned_free(tf_device *device, void *memory)
{
    struct tf_pinned **link = &device->pinned;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    if (*link)
        remove_block(&device->gl, link);
}

void tf_pinned_free_all(tf_device *device)
{
    while (device->pinned)
        remove_block(&device->gl, &device->pinned);
}

GLuint tf_pinned_find(const tf_device *device, const void *start, size_t bytes, size_t *offset)
{
    for (const struct tf_pinned *block = device->pinned; block; block = block->next) {
        *offset = (uintptr_t)start - (uintptr_t)block->memory;
        if (*offset < block->bytes && bytes <= block->bytes - *offset)
            return block->buffer;
    }
    return 0;
}
