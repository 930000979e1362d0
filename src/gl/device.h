/* One OpenGL context as the library knows it: what it can do, what its plans share, and how its
 * errors become statuses. gl/attach.h makes one. */
#pragma once

#include "gl/functions.h"
#include "texfft.h"

/* What the host's context really has, whatever the descriptor lowered. The host may have used any
 * of it, so the state guard goes by this. */
typedef struct tf_driver {
    int version;
    bool compatibility; /* The fixed-function state exists. */
    bool images, viewport_arrays, clip_control, feedback_pause;
    bool indexed_colour; /* Each draw buffer has its own blending and colour mask. */
    bool direct_access;  /* Objects can be examined without binding them. */
    bool reports_resets; /* The context was made to be told of a GPU reset. */
    bool takes_turns;    /* Its contexts are not safe on several threads at once. */
    int storage_bindings, viewports, draw_buffers, clip_distances;
} tf_driver;

enum { TF_BOUNCE_BYTES = 4 << 20 };

typedef struct tf_device {
    tf_gl gl;
    texfft_device_info info;  /* Already lowered by the context descriptor. */
    size_t storage_alignment; /* Of the offset in a storage buffer binding, in bytes. */
    size_t array_layers;      /* Of an array texture. */
    size_t volume_side;       /* Texels along one side of a 3D texture. */
    bool web;             /* WebGL 2: OpenGL ES 3.0 that maps no buffer and blocks on no fence. */
    bool extensions;      /* False under TEXFFT_CONTEXT_NO_EXTENSIONS. */
    bool buffer_storage;  /* Immutable buffers and persistent mapping may be used. */
    bool norm16;          /* Textures of 16-bit integers, such as GL_R16, exist. */
    bool texture_queries; /* GetTexLevelParameteriv exists. */
    bool timers;          /* QueryCounter and GetQueryObjectui64v exist. */
    bool program_binaries;
    bool restores_state; /* False under TEXFFT_CONTEXT_NO_STATE_RESTORE. */
    tf_driver driver;
    GLuint nearest_sampler; /* Makes any texture complete for texelFetch. */
    GLuint empty_vertex_array;
    GLuint probe_framebuffer; /* Only without texture_queries. */
    void *bounce; /* Only on ES: TF_BOUNCE_BYTES of host memory, for what it cannot copy itself. */
    struct tf_program *programs;
    struct tf_cache *cache; /* Null unless the caller asked for one. */
    struct tf_scratch *scratch;
    struct tf_staging *staging;
    struct tf_pinned *pinned;
} tf_device;

/* The device behind a public context, for the layers that draw beside the library. */
tf_device *tf_context_device(const texfft_context *context);

/* TEXFFT_ERROR_NO_GL when this thread has no OpenGL context. */
texfft_status tf_check_current(const tf_device *device);

/* TEXFFT_ERROR_UNSUPPORTED, naming the version needed, unless the device has compute shaders. */
texfft_status tf_check_compute(const tf_device *device);

/* Drains OpenGL's errors into a status whose message mentions `doing`. Never while executing. */
texfft_status tf_device_check(const tf_device *device, const char *doing);

/* Forgets pending errors, so that the next check sees only the library's own. */
texfft_status tf_device_forget_errors(const tf_device *device);

/* TEXFFT_ERROR_CONTEXT_LOST after a GPU reset. It leaves OpenGL's errors alone. */
texfft_status tf_device_check_reset(const tf_device *device);

/* Whether the driver lists the extension, such as "GL_KHR_shader_subgroup". */
bool tf_driver_lists(const tf_gl *gl, const char *extension);

/* Whether it does, and the context's flags allow extensions. */
bool tf_device_has_extension(const tf_device *device, const char *name);
