/* texfft: fast Fourier transforms inside an OpenGL context.
 *
 * This header is the whole public API and its reference manual. It is valid C99 and C++, and
 * includes no OpenGL header, so it sits beside any loader.
 *
 * Plan once, execute often. Sizes are in C order, and results match NumPy and FFTW.
 *
 * Descriptors   Zero means the default in every field. Zero the whole struct, `reserved` included.
 *               A field that does not apply must stay zero.
 * Errors        A call that can fail returns a status, and texfft_last_error() names the cause.
 *               The library never prints, exits or aborts.
 * Threads       A context and its plans belong to one OpenGL context, which must be current on the
 *               calling thread. Different contexts may be used on different threads at once.
 * Shaders       If the environment variable TEXFFT_DUMP_SHADERS names a folder, the source of every
 *               shader is copied there.
 * Versions      Later versions only add: functions, enumerators after the existing ones, fields in
 *               place of `reserved` words, and fields at the end of the two info structs.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef TEXFFT_H
#define TEXFFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On Windows, the same declarations serve the DLL and the static library. */
#if defined(_WIN32) && defined(TEXFFT_BUILDING_DLL)
#define TEXFFT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TEXFFT_API __attribute__((visibility("default")))
#else
#define TEXFFT_API
#endif

#define TEXFFT_VERSION_MAJOR 0
#define TEXFFT_VERSION_MINOR 1
#define TEXFFT_VERSION_PATCH 0

#define TEXFFT_MAX_RANK 3

/* The version of the library that is loaded, as "major.minor.patch". */
TEXFFT_API const char *texfft_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum texfft_status {
    TEXFFT_OK = 0,
    TEXFFT_PENDING,             /* texfft_poll() only: the result has not arrived yet. */
    TEXFFT_ERROR_INVALID,       /* An argument or a descriptor field is wrong. */
    TEXFFT_ERROR_UNSUPPORTED,   /* The request is sound, but this device cannot serve it. */
    TEXFFT_ERROR_NO_GL,         /* No usable OpenGL context is current, or can be made. */
    TEXFFT_ERROR_OUT_OF_MEMORY, /* Host or GPU memory ran out. */
    TEXFFT_ERROR_CONTEXT_LOST,  /* The GPU was reset. Destroy the plans and the context. */
    TEXFFT_ERROR_DRIVER,        /* The driver rejected valid work, such as a shader. */
} texfft_status;

/* One sentence on the last call that failed on this thread, naming the field or the limit.
 * Never null. Read it before the thread's next call, which may replace it even on success. */
TEXFFT_API const char *texfft_last_error(void);

/* ---- Contexts -------------------------------------------------------------------------------- */

typedef struct texfft_context texfft_context;

/* What a device can do. In a context descriptor, a non-zero field lowers the device's own value,
 * which lets small tests reach the paths of large data and old drivers. */
typedef struct texfft_limits {
    /* 10 * major + minor, such as 33. On OpenGL ES, a descriptor's value below 43 leaves ES 3.0. */
    int gl_version;
    size_t texture_side;        /* Texels along one side of a texture. */
    size_t storage_block_bytes; /* Bytes that a shader sees through one buffer binding. */
    size_t shared_bytes;        /* Shared memory of one work group. */
    size_t group_threads;       /* Invocations in one work group. */
    size_t groups_per_axis;     /* Work groups along one axis of a dispatch. */
    uint64_t reserved[4];
} texfft_limits;

enum texfft_context_flags {
    /* The host sets the OpenGL state it needs after every call, so the library saves and restores
     * none. It still sets all that its own work depends on. */
    TEXFFT_CONTEXT_NO_STATE_RESTORE = 1 << 0,
    /* Keep program binaries and tuning results on disk. Without it no cache is read or written. */
    TEXFFT_CONTEXT_CACHE = 1 << 1,
    /* Use core OpenGL of limits.gl_version alone: no extension, and no vendor's own guarantee. */
    TEXFFT_CONTEXT_NO_EXTENSIONS = 1 << 2,
    /* Headless only: make an OpenGL ES context even where the device has desktop OpenGL. */
    TEXFFT_CONTEXT_ES = 1 << 3,
};

typedef struct texfft_context_desc {
    unsigned flags; /* texfft_context_flags, or-ed together. */
    int device;     /* Headless only: 0 to texfft_device_count() - 1. Hardware comes first. */
    /* Where TEXFFT_CONTEXT_CACHE keeps its files. Null: $XDG_CACHE_HOME/texfft, or else
     * ~/.cache/texfft; ~/Library/Caches/texfft on macOS, and %LOCALAPPDATA%\texfft on Windows.
     * A cache that is stale, damaged or read-only never changes a result. */
    const char *cache_directory;
    texfft_limits limits;
    /* Finds the current context's OpenGL functions, as SDL_GL_GetProcAddress does. Null: the
     * library finds them itself. Not for a headless context. */
    void *(*get_proc_address)(const char *name);
    uint64_t reserved[7];
} texfft_context_desc;

typedef struct texfft_device_info {
    const char *vendor, *renderer, *version; /* The driver's own words. */
    bool software;                           /* The work runs on the CPU, as on Mesa llvmpipe. */
    bool compute;                            /* The compute engine is available. */
    bool double_precision;                   /* TEXFFT_DOUBLE is available. */
    texfft_limits limits;
    bool es; /* The context is OpenGL ES or WebGL, and limits.gl_version is a version of ES. */
} texfft_device_info;

/* Attaches to the OpenGL context that is current on this thread. `desc` may be null.
 * On failure *context is null. Errors: INVALID, NO_GL, OUT_OF_MEMORY. */
TEXFFT_API texfft_status texfft_context_create(texfft_context **context,
                                               const texfft_context_desc *desc);

/* Creates an OpenGL context with no window, makes it current on this thread, and attaches to it.
 * A device without desktop OpenGL 3.3 gives OpenGL ES. `desc` may be null. On failure *context is
 * null. Once the thread has made another context current, any thread may use this one, one at a
 * time: each call borrows it. Only a plan with no host operand needs it current already when it
 * runs. Errors: INVALID, NO_GL, OUT_OF_MEMORY; UNSUPPORTED when built without EGL, or for ES
 * without it. */
TEXFFT_API texfft_status texfft_context_create_headless(texfft_context **context,
                                                        const texfft_context_desc *desc);

/* Frees the context, with any plans and host memory still alive in it. Accepts null. */
TEXFFT_API void texfft_context_destroy(texfft_context *context);

/* The number of devices that a headless context can run on. */
TEXFFT_API int texfft_device_count(void);

/* Describes the context's device. The result lives as long as the context; null for null. */
TEXFFT_API const texfft_device_info *texfft_context_device(const texfft_context *context);

/* ---- Describing a transform ------------------------------------------------------------------ */

/* The spectrum of real data keeps n / 2 + 1 complex values along the last axis. */
typedef enum texfft_kind {
    TEXFFT_FORWARD = 0,     /* Complex to complex, with the exponent -2 pi i j k / n. */
    TEXFFT_INVERSE,         /* Complex to complex, with the exponent +2 pi i j k / n. */
    TEXFFT_REAL_TO_COMPLEX, /* Forward. */
    TEXFFT_COMPLEX_TO_REAL, /* Inverse. Input that is not Hermitian gives FFTW's result. */
    /* Circular convolution: forward, times the kernel's spectrum, then inverse. */
    TEXFFT_COMPLEX_CONVOLUTION,
    TEXFFT_REAL_CONVOLUTION,
    /* Real to real along every transformed axis, as scipy.fft's dctn and dstn of that type. Types 1
     * and 4 are their own inverses, and 2 and 3 each other's. DCT1 needs lengths of at least 2. */
    TEXFFT_DCT1,
    TEXFFT_DCT2,
    TEXFFT_DCT3,
    TEXFFT_DCT4,
    TEXFFT_DST1,
    TEXFFT_DST2,
    TEXFFT_DST3,
    TEXFFT_DST4,
} texfft_kind;

/* As NumPy's `norm`, with N the product of the transformed lengths. A convolution is scaled by
 * 1/N under the first three. Cosine and sine transforms all count as forward, as in SciPy: a length
 * n counts as 2n, or 2(n - 1) in DCT1 and 2(n + 1) in DST1, and ORTHO makes them orthogonal. */
typedef enum texfft_norm {
    TEXFFT_NORM_BACKWARD = 0, /* 1/N on the inverse. */
    TEXFFT_NORM_ORTHO,        /* 1/sqrt(N) both ways. */
    TEXFFT_NORM_FORWARD,      /* 1/N on the forward transform. */
    TEXFFT_NORM_NONE,         /* No scaling, as FFTW and cuFFT. */
} texfft_norm;

typedef enum texfft_precision {
    TEXFFT_SINGLE = 0,
    TEXFFT_DOUBLE, /* Compute engine only, on buffers and host memory. */
} texfft_precision;

typedef enum texfft_engine {
    TEXFFT_ENGINE_AUTO = 0, /* The faster one: compute on a GPU, fragment in software. */
    TEXFFT_ENGINE_FRAGMENT, /* Ping-pong textures; OpenGL 3.3, ES 3.0 or WebGL 2. */
    TEXFFT_ENGINE_COMPUTE,  /* Stockham kernels; OpenGL 4.3 or ES 3.1. */
} texfft_engine;

typedef enum texfft_storage {
    TEXFFT_HOST = 0,
    TEXFFT_BUFFER,
    TEXFFT_TEXTURE,       /* GL_TEXTURE_2D. */
    TEXFFT_TEXTURE_ARRAY, /* GL_TEXTURE_2D_ARRAY. */
    TEXFFT_TEXTURE_3D,    /* GL_TEXTURE_3D. */
} texfft_storage;

/* A texture's internal format. Integer formats stand for 0 to 1, and results are clamped to that.
 * In the small floating-point ones, a result that is too large becomes infinite. An output needs a
 * format that the device can render to or store. The default is R32F for real data and RG32F for
 * complex data. */
typedef enum texfft_format {
    TEXFFT_FORMAT_DEFAULT = 0,
    TEXFFT_R8,
    TEXFFT_RG8,
    TEXFFT_RGBA8, /* Also reads a GL_RGB8 texture, with a batch of three. */
    TEXFFT_R16,
    TEXFFT_RG16,
    TEXFFT_RGBA16,
    TEXFFT_R16F,
    TEXFFT_RG16F,
    TEXFFT_RGBA16F,
    TEXFFT_R32F,
    TEXFFT_RG32F,
    TEXFFT_RGBA32F,
    TEXFFT_R11F_G11F_B10F, /* It has no sign, so negative results become zero. */
    TEXFFT_SRGB8_ALPHA8,   /* Values are linear light. */
    TEXFFT_RGB10_A2,
    TEXFFT_RGB16F,
    TEXFFT_RGB32F,
} texfft_format;

/* A taper along each transformed axis, over the input's extent. It is periodic, as
 * scipy.signal.get_window makes it, and leaves an extent of 1 alone. */
typedef enum texfft_window {
    TEXFFT_WINDOW_NONE = 0,
    TEXFFT_WINDOW_HANN,
    TEXFFT_WINDOW_HAMMING,
    TEXFFT_WINDOW_BLACKMAN,
} texfft_window;

/* Where one operand's values lie.
 *
 * Buffers and host memory hold floats or doubles, a complex value as real then imaginary part.
 * Value [b][i][j] lies at offset + b * distance + i * stride[0] + j * stride[1], counted in whole
 * values of the operand: one number if it is real, two if it is complex.
 *
 * In a texture the last axis runs along x, and all other axes are stacked along y. The batch fills
 * a texel's channels first (RGBA holds four real or two complex arrays) and then continues along
 * y. In an array or 3D texture only the last axis but one runs along y: the first of three axes,
 * and then the batch, continue through the layers. Texels and channels that the batch does not
 * reach are left as they are. */
typedef struct texfft_layout {
    texfft_storage storage;
    texfft_format format; /* Textures only. */
    size_t origin[2];     /* Textures only: x and y of the first texel. */
    /* Buffers and host memory only. A stride or distance of zero follows on tightly from the axis
     * after it. No two values of an output may share a place. */
    size_t offset;
    size_t stride[TEXFFT_MAX_RANK];
    size_t distance;
    /* Stores only the first extent[i] values along axis i. The rest of an input counts as zero,
     * and the rest of an output is dropped; work on them is skipped. Zero means all. It applies to
     * transformed axes, and not to a kernel or to the last axis of a real transform's spectrum. */
    size_t extent[TEXFFT_MAX_RANK];
    int level; /* Textures only: the mipmap level. */
    int layer; /* Array and 3D textures only: the first layer, or z. */
    /* The input only, unless it is half a spectrum. It multiplies the values as they are stored. */
    texfft_window window;
    /* Index 0 of each transformed axis is stored at n / 2, as after NumPy's fftshift. The last axis
     * of a real transform's spectrum stays as it is. It does not go with an extent. */
    bool centred;
    uint64_t reserved[2];
} texfft_layout;

enum texfft_plan_flags {
    /* The input and the output are the same object, and of a texture the same level. By default
     * each real row is then padded to 2 * (n / 2 + 1) numbers, as in FFTW, except in a convolution,
     * which stores no spectrum. Without this flag the two may not share a texel or span memory in
     * common, and the input is never changed. */
    TEXFFT_PLAN_IN_PLACE = 1 << 0,
    /* Real rows and batches are tight in place too. The storage must still hold the spectrum. */
    TEXFFT_PLAN_TIGHT_REAL = 1 << 1,
    /* Time the candidate schedules on scratch data and keep the fastest. It takes seconds. With
     * TEXFFT_CONTEXT_CACHE, later plans for the same problem reuse the choice. */
    TEXFFT_PLAN_TUNE = 1 << 2,
    /* With host output, return once the work is queued. The output arrives during texfft_wait()
     * or texfft_poll(), and its memory must stay valid until then. Executing the plan again first
     * waits for that output. Host input may always be reused as soon as a call returns. */
    TEXFFT_PLAN_ASYNC = 1 << 3,
    /* Convolutions only. */
    TEXFFT_PLAN_CORRELATE = 1 << 4,        /* Multiply by the conjugate of the kernel's spectrum. */
    TEXFFT_PLAN_MASK = 1 << 5,             /* The kernel is one real gain for each frequency. */
    TEXFFT_PLAN_KERNEL_PER_BATCH = 1 << 6, /* Otherwise one kernel serves the whole batch. */
};

/* How the fragment engine orders its work. The radix-2 schedules are for Fourier transforms whose
 * lengths are powers of two, and make TEXFFT_ENGINE_AUTO mean the fragment engine. */
typedef enum texfft_schedule {
    TEXFFT_SCHEDULE_FAST = 0, /* Mixed radices and few passes. */
    TEXFFT_SCHEDULE_CLASSIC,  /* Radix 2, with the descriptor's switch stages. */
    TEXFFT_SCHEDULE_BALANCED, /* Radix 2, with the switch stages that measure best. */
} texfft_schedule;

typedef struct texfft_plan_desc {
    int rank;                     /* 1 to TEXFFT_MAX_RANK. */
    size_t size[TEXFFT_MAX_RANK]; /* Any lengths from 1, slowest axis first; of the real side. */
    size_t batch;                 /* How many arrays. Zero means one. */
    /* Axes that are only looped over. The last axis of real data cannot be skipped. */
    bool skip[TEXFFT_MAX_RANK];
    texfft_kind kind;
    texfft_norm norm;
    texfft_precision precision;
    unsigned flags; /* texfft_plan_flags, or-ed together. */
    texfft_layout input, output;
    /* Convolutions only: the kernel's spectrum, shaped and ordered as the forward transform of the
     * same size writes it. */
    texfft_layout kernel;
    texfft_engine engine;
    texfft_schedule schedule;
    /* TEXFFT_SCHEDULE_CLASSIC only. Along each axis, stages before this one use the lookup method
     * and the rest the interpolated method: 0 is all interpolated, log2 n all lookup. */
    int switch_stage[TEXFFT_MAX_RANK];
    uint64_t reserved[16];
} texfft_plan_desc;

/* The least length from `size` up that transforms quickly, as scipy.fft.next_fast_len: a good one
 * to pad to. Set `real` for the last axis of real data, and for cosine and sine transforms. Later
 * versions may choose differently. Zero if `size` is beyond any transform. */
TEXFFT_API size_t texfft_next_fast_size(size_t size, bool real);

/* ---- Plans ----------------------------------------------------------------------------------- */

typedef struct texfft_plan texfft_plan;

typedef struct texfft_plan_info {
    texfft_engine engine; /* Never TEXFFT_ENGINE_AUTO. */
    int passes;           /* Over the data, in one execution. */
    size_t scratch_bytes; /* GPU working memory. Compute plans of one context share theirs. */
    /* The least size of each buffer or host array, offset included; zero for a texture. */
    size_t input_bytes, output_bytes, kernel_bytes;
    int switch_stage[TEXFFT_MAX_RANK]; /* The stages in use, under a radix-2 schedule. */
    const char *description;           /* For people: one line for each pass, with its radices. */
} texfft_plan_info;

/* Compiles the shaders and allocates all that executing needs. It touches none of the caller's
 * data, but may consume pending OpenGL errors. On failure *plan is null.
 * Errors: INVALID, UNSUPPORTED, NO_GL, OUT_OF_MEMORY, CONTEXT_LOST, DRIVER. */
TEXFFT_API texfft_status texfft_plan_create(texfft_context *context, texfft_plan **plan,
                                            const texfft_plan_desc *desc);

/* Accepts null. A pending asynchronous result is dropped. */
TEXFFT_API void texfft_plan_destroy(texfft_plan *plan);

/* Describes the plan. The result lives as long as the plan; null for null. */
TEXFFT_API const texfft_plan_info *texfft_plan_describe(const texfft_plan *plan);

/* ---- Executing ------------------------------------------------------------------------------- */

/* One operand. Make it with one of the three functions below. */
typedef struct texfft_data {
    texfft_storage storage;
    unsigned name; /* The OpenGL name of a buffer or a texture. */
    void *pointer; /* Host memory, */
    size_t bytes;  /* and its size. */
} texfft_data;

TEXFFT_API texfft_data texfft_host(const void *pointer, size_t bytes);
TEXFFT_API texfft_data texfft_buffer(unsigned name);
TEXFFT_API texfft_data texfft_texture(unsigned name); /* 2D, array or 3D, as the plan says. */

/* Runs a transform. On buffers and textures it only queues work: it does not allocate, compile,
 * wait or read OpenGL's error state, and the output is visible to the caller's next OpenGL command.
 * Input that the caller's own shaders wrote with image or buffer stores needs the caller's
 * barrier first. With host output it returns when the result is there, unless TEXFFT_PLAN_ASYNC.
 * An operand of the wrong storage, format or size is refused before any memory is touched. On
 * OpenGL ES 3.0 and WebGL, checking a texture consumes pending OpenGL errors.
 * Errors: INVALID, CONTEXT_LOST; NO_GL and OUT_OF_MEMORY with host operands. */
TEXFFT_API texfft_status texfft_execute(texfft_plan *plan, texfft_data input, texfft_data output);

/* As texfft_execute(), for a convolution plan. The kernel is never changed, so it may not share
 * a texel or span memory with the output, or in place with the input. */
TEXFFT_API texfft_status texfft_convolve(texfft_plan *plan, texfft_data input, texfft_data kernel,
                                         texfft_data output);

/* Waits until the plan's last execution has finished and any host output is written.
 * Errors: INVALID, NO_GL, OUT_OF_MEMORY, CONTEXT_LOST. */
TEXFFT_API texfft_status texfft_wait(texfft_plan *plan);

/* As texfft_wait(), but returns TEXFFT_PENDING instead of waiting. */
TEXFFT_API texfft_status texfft_poll(texfft_plan *plan);

/* Allocates host memory that the GPU reads and writes directly where the driver allows, which
 * saves host operands a copy. Any other host memory works too. It may consume pending OpenGL
 * errors. On failure *pointer is null. Errors: INVALID, NO_GL, OUT_OF_MEMORY, CONTEXT_LOST. */
TEXFFT_API texfft_status texfft_host_alloc(texfft_context *context, void **pointer, size_t bytes);

/* Frees memory from texfft_host_alloc(). Accepts null. */
TEXFFT_API void texfft_host_free(texfft_context *context, void *pointer);

/* ---- Watching the fragment engine ------------------------------------------------------------ */

/* The state after one butterfly stage. The textures are the plan's own, and keep their contents
 * until it next runs. */
typedef struct texfft_stage {
    int count;         /* Butterfly stages in the whole plan. */
    int axis, index;   /* This stage's axis, and its number along that axis. */
    bool interpolated; /* It used the interpolated method, and read no lookup texture. */
    /* RGBA32F, a texel for each value: one complex array in red and green, a second in blue and
     * alpha. */
    unsigned texture;
    /* RGBA32F, a row for each stage of the axis and a texel for each output: its two source
     * indices, then its complex weight. */
    unsigned lookup_texture;
    uint64_t reserved[4];
} texfft_stage;

/* Runs a two-dimensional complex plan with a radix-2 schedule on a texture, up to and including
 * butterfly stage `stage`, counted from 0 over both axes. Errors: INVALID, UNSUPPORTED. */
TEXFFT_API texfft_status texfft_execute_until(texfft_plan *plan, texfft_data input, int stage,
                                              texfft_stage *result);

#ifdef __cplusplus
}
#endif

#endif
