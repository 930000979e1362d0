/* Being a guest in the host's context: save its state, set a known one, and put it back. */
#pragma once

#include "gl/device.h"

/* The library stays below these indices, so no others need saving. */
enum { TF_TEXTURE_UNITS = 4, TF_STORAGE_BINDINGS = 4, TF_IMAGE_UNITS = 1 };

/* What a piece of work may change. */
enum tf_state_group {
    /* The program, and the storage buffer bindings, indexed and generic. */
    TF_STATE_COMPUTE = 1 << 0,
    /* The active unit, and each unit's 2D, array and 3D textures and its sampler. */
    TF_STATE_TEXTURES = 1 << 1,
    TF_STATE_IMAGES = 1 << 2,
    /* The program, vertex array, both framebuffers, viewport, scissor and colour masks. Entering
     * turns off all that would disturb a plain draw: blending, tests, culling and the like. */
    TF_STATE_DRAW = 1 << 3,
    /* The pack, unpack and copy buffers, and the pixel store, which entering makes tight. */
    TF_STATE_TRANSFER = 1 << 4,
    TF_STATE_ALL = (1 << 5) - 1,
};

/* How much indexed state is kept. No known driver has more. */
enum { TF_VIEWPORTS = 16, TF_DRAW_BUFFERS = 8, TF_CLIP_DISTANCES = 32 };
enum { TF_TEXTURE_TARGETS = 3, TF_TRANSFER_BUFFERS = 4 };
enum { TF_PIXEL_STORE_VALUES = 18, TF_PIXEL_TRANSFER_VALUES = 9 };

typedef struct tf_draw_state {
    GLint vertex_array, draw_framebuffer, read_framebuffer;
    GLfloat viewport[TF_VIEWPORTS][4];
    GLint scissor[TF_VIEWPORTS][4];
    GLboolean colour_mask[TF_DRAW_BUFFERS][4];
    uint32_t scissoring, blending, clipping, switches; /* A bit for each one that was enabled. */
    GLint polygon_mode[2], clip_origin, clip_depth, provoking_vertex;
    GLint clamp_vertex, clamp_fragment;
} tf_draw_state;

/* The host's state, between entering and leaving. Only the guard reads its fields. */
typedef struct tf_state {
    const tf_device *device;
    unsigned groups; /* Those to restore. */
    bool paused_feedback;
    GLint program, storage_buffer, active_unit;
    struct {
        GLint buffer;
        GLint64 start, size;
    } storage[TF_STORAGE_BINDINGS];
    struct {
        GLint texture[TF_TEXTURE_TARGETS], sampler;
    } unit[TF_TEXTURE_UNITS];
    struct {
        GLint texture, level, layered, layer, access, format;
    } image[TF_IMAGE_UNITS];
    tf_draw_state draw;
    GLint transfer_buffer[TF_TRANSFER_BUFFERS], pixel_store[TF_PIXEL_STORE_VALUES], clamp_read;
    GLfloat pixel_transfer[TF_PIXEL_TRANSFER_VALUES];
} tf_state;

/* Saves the groups, unless the context was made with TEXFFT_CONTEXT_NO_STATE_RESTORE, and sets what
 * they promise. With TF_STATE_TEXTURES, unit 0 is active. Guards may nest. Neither function raises
 * or reads an OpenGL error. */
void tf_state_enter(const tf_device *device, unsigned groups, tf_state *saved);
void tf_state_leave(const tf_state *saved);
