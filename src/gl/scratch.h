/* Working buffers that all plans of a device share. OpenGL runs plans one after another, so each
 * slot only has to be as large as its largest claim. */
#pragma once

#include "gl/device.h"

enum { TF_SCRATCH_SLOTS = 6 };

/* Zero it, fill in `bytes`, and keep it at one address from claim to release. */
typedef struct tf_scratch_claim {
    size_t bytes[TF_SCRATCH_SLOTS];
    struct tf_scratch_claim *next;
} tf_scratch_claim;

/* Grows the slots to fit. On failure, earlier claims keep their buffers. */
texfft_status tf_scratch_acquire(tf_device *device, tf_scratch_claim *claim);

/* Gives back what no other claim needs. Accepts a claim that was never acquired. */
void tf_scratch_release(tf_device *device, tf_scratch_claim *claim);

/* Ask on each execution: the name changes when a slot is resized. */
GLuint tf_scratch_buffer(const tf_device *device, int slot);

/* The device's own: the slots, all empty. */
texfft_status tf_scratch_create(struct tf_scratch **scratch);
void tf_scratch_destroy(const tf_gl *gl, struct tf_scratch *scratch);
