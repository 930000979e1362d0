/* Host transfers, by the first way that applies:
 *   pinned  the host memory is a buffer already, and the GPU copies it;
 *   staged  the CPU fills or empties one chunk of a mapped ring while the GPU moves the others;
 *   mapped  before OpenGL 4.4, the driver maps the buffer itself;
 *   called  WebGL maps nothing, so each piece goes through a call. */
#include "gl/transfer.h"

#include "base/system.h"
#include "gl/pinned.h"
#include "gl/storage.h"
#include "math/integer.h"

#include <stdlib.h>

/* Only the first and last chunks are not overlapped, so a transfer should have many; but each costs
 * a fence and a flush, some tens of microseconds. */
enum {
    SLOTS = 4,
    CHUNKS_WANTED = 8,
    LEAST_CHUNK = 1 << 20,
    LARGEST_CHUNK = 8 << 20,
    THREADED_BYTES = 4 << 20,
    MOST_THREADS = 12,
};

struct tf_staging {
    GLuint buffer;
    char *memory;
    size_t chunk_bytes;
    GLsync busy[SLOTS]; /* The GPU's last use of each slot. */
    size_t next_slot;
    tf_pool *pool;
};

void tf_fence_clear(const tf_gl *gl, GLsync *fence)
{
    if (*fence)
        gl->DeleteSync(*fence);
    *fence = NULL;
}

texfft_status tf_fence_place(const tf_device *device, GLsync *fence)
{
    const tf_gl *gl = &device->gl;
    tf_fence_clear(gl, fence);
    *fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (*fence) {
        gl->Flush();
        return TEXFFT_OK;
    }
    /* With nothing to wait on later, leave no copy running on the caller's memory. */
    gl->Finish();
    TF_TRY(tf_device_check_reset(device));
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "OpenGL could not create a fence");
}

/* A page's fences signal only after it has returned to the browser, so a wait cannot use them. */
static texfft_status pass_web_fence(const tf_device *device, GLsync *fence, bool wait)
{
    GLint state = 0;
    if (wait)
        device->gl.Finish();
    else
        device->gl.GetSynciv(*fence, GL_SYNC_STATUS, 1, NULL, &state);
    const texfft_status status = tf_device_check_reset(device);
    if (status == TEXFFT_OK && !wait && state != GL_SIGNALED)
        return TEXFFT_PENDING;
    tf_fence_clear(&device->gl, fence);
    return status;
}

texfft_status tf_fence_pass(const tf_device *device, GLsync *fence, bool wait)
{
    const tf_gl *gl = &device->gl;
    if (!*fence)
        return TEXFFT_OK;
    if (device->web)
        return pass_web_fence(device, fence, wait);
    const GLuint64 second = 1000000000;
    GLenum result = gl->ClientWaitSync(*fence, 0, 0);
    texfft_status status = TEXFFT_OK;
    while (result == GL_TIMEOUT_EXPIRED && status == TEXFFT_OK) {
        if (!wait)
            return TEXFFT_PENDING;
        result = gl->ClientWaitSync(*fence, 0, second);
        if (result == GL_TIMEOUT_EXPIRED)
            status = tf_device_check_reset(device);
    }
    tf_fence_clear(gl, fence);
    if (result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED)
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_CONTEXT_LOST, "the GPU stopped answering, so the context is lost");
}

static void release_ring(const tf_gl *gl, struct tf_staging *staging)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        tf_fence_clear(gl, &staging->busy[slot]);
    if (staging->buffer)
        gl->DeleteBuffers(1, &staging->buffer);
}

texfft_status tf_staging_create(struct tf_staging **staging)
{
    *staging = calloc(1, sizeof **staging);
    return *staging ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

void tf_staging_destroy(const tf_gl *gl, struct tf_staging *staging)
{
    if (!staging)
        return;
    release_ring(gl, staging);
    tf_pool_destroy(staging->pool);
    free(staging);
}

texfft_status tf_transfer_reserve(tf_device *device, size_t bytes)
{
    struct tf_staging *staging = device->staging;
    if (bytes >= THREADED_BYTES && !staging->pool) {
        const int cores = tf_cores();
        staging->pool = tf_pool_create((cores < MOST_THREADS ? cores : MOST_THREADS) - 1);
    }
    const size_t wanted = tf_max(bytes / CHUNKS_WANTED, tf_min(bytes, LEAST_CHUNK));
    const size_t chunk_bytes = (size_t)1 << tf_log2_ceil(tf_min(wanted, LARGEST_CHUNK));
    if (!device->buffer_storage || chunk_bytes <= staging->chunk_bytes)
        return TEXFFT_OK;
    GLuint buffer = 0;
    void *memory = NULL;
    TF_TRY(tf_mapped_buffer_create(device, SLOTS * chunk_bytes, &buffer, &memory));
    release_ring(&device->gl, staging);
    staging->buffer = buffer;
    staging->memory = memory;
    staging->chunk_bytes = chunk_bytes;
    return TEXFFT_OK;
}

tf_pool *tf_transfer_pool(const tf_device *device)
{
    return device->staging->pool;
}

static void order_after_shaders(const tf_device *device)
{
    if (device->info.compute)
        device->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void copy_on_gpu(const tf_gl *gl, GLuint from, size_t from_offset, GLuint to,
                        size_t to_offset, size_t bytes)
{
    gl->BindBuffer(GL_COPY_READ_BUFFER, from);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, to);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                          (GLintptr)to_offset, (GLsizeiptr)bytes);
}

static GLuint find_pinned(const tf_device *device, const tf_region *region, size_t *offset)
{
    return region->levels == 0 ? tf_pinned_find(device, region->start, region->run_bytes, offset)
                               : 0;
}

static texfft_status wait_for_gpu(const tf_device *device)
{
    GLsync fence = NULL;
    TF_TRY(tf_fence_place(device, &fence));
    return tf_fence_pass(device, &fence, true);
}

static texfft_status copy_called(const tf_device *device, size_t offset, const tf_region *region,
                                 bool to_region)
{
    const size_t bytes = tf_region_bytes(region);
    const bool packed = region->levels == 0;
    char *memory = packed ? region->start : device->bounce;
    for (size_t first = 0, count; first < bytes; first += count) {
        count = packed ? bytes : tf_min(bytes - first, TF_BOUNCE_BYTES);
        if (to_region)
            device->gl.GetBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(offset + first),
                                        (GLsizeiptr)count, memory);
        if (!packed)
            tf_copy_run(NULL, (tf_copy){region, first, count, memory, to_region});
        if (!to_region)
            device->gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(offset + first),
                                     (GLsizeiptr)count, memory);
    }
    return tf_device_check_reset(device);
}

static texfft_status copy_mapped(const tf_device *device, GLuint buffer, size_t offset,
                                 const tf_region *region, bool to_region)
{
    const tf_gl *gl = &device->gl;
    const size_t bytes = tf_region_bytes(region);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    if (device->web)
        return copy_called(device, offset, region, to_region);
    char *memory = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes,
                                      to_region ? GL_MAP_READ_BIT
                                                : GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    if (memory) {
        tf_copy_run(device->staging->pool, (tf_copy){region, 0, bytes, memory, to_region});
        if (gl->UnmapBuffer(GL_COPY_WRITE_BUFFER))
            return TEXFFT_OK;
    }
    TF_TRY(tf_device_check_reset(device));
    return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "memory ran out while mapping %zu bytes", bytes);
}

/* One chunk of a region, in one slot of the ring. */
static tf_copy chunk_of(const struct tf_staging *staging, const tf_region *region, size_t chunk,
                        size_t slot, bool to_region)
{
    const size_t first = chunk * staging->chunk_bytes;
    return (tf_copy){region, first, tf_min(staging->chunk_bytes, tf_region_bytes(region) - first),
                     staging->memory + slot * staging->chunk_bytes, to_region};
}

static texfft_status upload_staged(const tf_device *device, GLuint buffer, size_t offset,
                                   const tf_region *source)
{
    struct tf_staging *staging = device->staging;
    const size_t chunks = tf_ceil_div(tf_region_bytes(source), staging->chunk_bytes);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        const size_t slot = staging->next_slot++ % SLOTS;
        const tf_copy copy = chunk_of(staging, source, chunk, slot, false);
        TF_TRY(tf_fence_pass(device, &staging->busy[slot], true));
        tf_copy_run(staging->pool, copy);
        copy_on_gpu(&device->gl, staging->buffer, slot * staging->chunk_bytes, buffer,
                    offset + copy.first, copy.bytes);
        TF_TRY(tf_fence_place(device, &staging->busy[slot]));
    }
    return TEXFFT_OK;
}

/* The GPU runs a ring's length ahead of the CPU. It needs no wait for earlier uploads from the same
 * slots, since it does its own copies in order. */
static texfft_status download_staged(const tf_device *device, GLuint buffer, size_t offset,
                                     const tf_region *target)
{
    struct tf_staging *staging = device->staging;
    const size_t chunks = tf_ceil_div(tf_region_bytes(target), staging->chunk_bytes);
    for (size_t asked = 0, arrived = 0; arrived < chunks; arrived++) {
        for (; asked < chunks && asked < arrived + SLOTS; asked++) {
            const size_t slot = asked % SLOTS;
            const tf_copy copy = chunk_of(staging, target, asked, slot, true);
            copy_on_gpu(&device->gl, buffer, offset + copy.first, staging->buffer,
                        slot * staging->chunk_bytes, copy.bytes);
            TF_TRY(tf_fence_place(device, &staging->busy[slot]));
        }
        TF_TRY(tf_fence_pass(device, &staging->busy[arrived % SLOTS], true));
        tf_copy_run(staging->pool, chunk_of(staging, target, arrived, arrived % SLOTS, true));
    }
    return TEXFFT_OK;
}

static texfft_status not_reserved(void)
{
    return TF_INVALID("no staging memory was reserved before a transfer");
}

texfft_status tf_upload(const tf_device *device, GLuint buffer, size_t offset, tf_region source)
{
    if (tf_region_bytes(&source) == 0)
        return TEXFFT_OK;
    order_after_shaders(device);
    size_t pinned_offset = 0;
    const GLuint pinned = find_pinned(device, &source, &pinned_offset);
    if (pinned) {
        copy_on_gpu(&device->gl, pinned, pinned_offset, buffer, offset, source.run_bytes);
        return wait_for_gpu(device);
    }
    if (!device->buffer_storage)
        return copy_mapped(device, buffer, offset, &source, false);
    return device->staging->buffer ? upload_staged(device, buffer, offset, &source)
                                   : not_reserved();
}

texfft_status tf_download(const tf_device *device, GLuint buffer, size_t offset, tf_region target)
{
    if (tf_region_bytes(&target) == 0)
        return TEXFFT_OK;
    order_after_shaders(device);
    size_t pinned_offset = 0;
    const GLuint pinned = find_pinned(device, &target, &pinned_offset);
    if (pinned) {
        copy_on_gpu(&device->gl, buffer, offset, pinned, pinned_offset, target.run_bytes);
        TF_TRY(wait_for_gpu(device));
    } else if (!device->buffer_storage) {
        TF_TRY(copy_mapped(device, buffer, offset, &target, true));
    } else {
        TF_TRY(device->staging->buffer ? download_staged(device, buffer, offset, &target)
                                       : not_reserved());
    }
    /* A reset signals every fence, so only this tells that the data is real. */
    return tf_device_check_reset(device);
}

texfft_status tf_readback_create(const tf_device *device, size_t bytes, tf_readback *readback)
{
    *readback = (tf_readback){0};
    if (!device->buffer_storage)
        return TEXFFT_OK;
    return tf_mapped_buffer_create(device, bytes, &readback->landing_buffer, &readback->landing);
}

void tf_readback_destroy(const tf_gl *gl, tf_readback *readback)
{
    /* The caller may reuse pinned memory at once, so the GPU must be done with it. */
    if (readback->fence && readback->direct)
        gl->Finish();
    tf_fence_clear(gl, &readback->fence);
    if (readback->landing_buffer)
        gl->DeleteBuffers(1, &readback->landing_buffer);
    *readback = (tf_readback){0};
}

texfft_status tf_readback_start(const tf_device *device, tf_readback *readback, GLuint buffer,
                                tf_region target)
{
    order_after_shaders(device);
    size_t pinned_offset = 0;
    const GLuint pinned = find_pinned(device, &target, &pinned_offset);
    readback->source = buffer;
    readback->target = target;
    readback->direct = pinned != 0;
    if (pinned)
        copy_on_gpu(&device->gl, buffer, 0, pinned, pinned_offset, target.run_bytes);
    else if (readback->landing)
        copy_on_gpu(&device->gl, buffer, 0, readback->landing_buffer, 0, tf_region_bytes(&target));
    return tf_fence_place(device, &readback->fence);
}

texfft_status tf_readback_finish(const tf_device *device, tf_readback *readback, bool wait)
{
    if (!readback->fence)
        return TEXFFT_OK;
    TF_TRY(tf_fence_pass(device, &readback->fence, wait));
    TF_TRY(tf_device_check_reset(device));
    const tf_region *target = &readback->target;
    if (readback->direct)
        return TEXFFT_OK;
    if (!readback->landing)
        return copy_mapped(device, readback->source, 0, target, true);
    tf_copy_run(device->staging->pool,
                (tf_copy){target, 0, tf_region_bytes(target), readback->landing, true});
    return TEXFFT_OK;
}
