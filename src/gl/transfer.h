/* Moving data between host memory and buffers from tf_buffer_create(), at the speed of the bus.
 * A buffer holds a region's packed form; tf_region_of(pointer, bytes) is a plain array.
 * All but the fence functions need TF_STATE_TRANSFER. Only reserving and creating read OpenGL's
 * errors. The barriers after earlier shader writes are included. */
#pragma once

#include "base/copier.h"
#include "gl/device.h"

/* Sizes the staging memory and starts the threads for transfers of about `bytes`. Call it once
 * before the first transfer, and again for a larger size; any size then works. */
texfft_status tf_transfer_reserve(tf_device *device, size_t bytes);

/* Those threads, for other short loops over host memory. Null until a large size is reserved. */
tf_pool *tf_transfer_pool(const tf_device *device);

/* On return the host memory may be reused. The data may still be on its way. */
texfft_status tf_upload(const tf_device *device, GLuint buffer, size_t offset, tf_region source);

/* Waits for earlier work, and returns when the host memory is written. */
texfft_status tf_download(const tf_device *device, GLuint buffer, size_t offset, tf_region target);

/* A download that the caller does not wait for. */
typedef struct tf_readback {
    GLuint landing_buffer; /* Takes the whole download, so the GPU never waits for the CPU. */
    void *landing;
    GLsync fence; /* Null unless a download is pending. */
    GLuint source;
    tf_region target;
    bool direct; /* The target is pinned, and the GPU writes it. */
} tf_readback;

/* Destroy accepts a zeroed or failed readback, and drops what is pending. */
texfft_status tf_readback_create(const tf_device *device, size_t bytes, tf_readback *readback);
void tf_readback_destroy(const tf_gl *gl, tf_readback *readback);

/* Nothing may be pending, and `buffer` must keep its contents until the download is finished. */
texfft_status tf_readback_start(const tf_device *device, tf_readback *readback, GLuint buffer,
                                tf_region target);

/* Writes the target, or without `wait` may return TEXFFT_PENDING. Fine when nothing is pending. */
texfft_status tf_readback_finish(const tf_device *device, tf_readback *readback, bool wait);

/* Replaces *fence, which may be null, with one after all the work queued so far. */
texfft_status tf_fence_place(const tf_device *device, GLsync *fence);

/* Clears a fence that has been passed. Without `wait` it may return TEXFFT_PENDING instead. */
texfft_status tf_fence_pass(const tf_device *device, GLsync *fence, bool wait);

void tf_fence_clear(const tf_gl *gl, GLsync *fence);

/* The device's own: staging that holds no memory until it is reserved. */
texfft_status tf_staging_create(struct tf_staging **staging);
void tf_staging_destroy(const tf_gl *gl, struct tf_staging *staging);
