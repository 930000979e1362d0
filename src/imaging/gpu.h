/* The inside of an `imaging`: textures from a pool, transforms from a cache, and per-pixel passes.
 *
 * Work happens between imaging_begin() and imaging_end(). The first failure is remembered and makes
 * every later step do nothing, so a pipeline reads as its mathematics and is checked once. */
#pragma once

#include "base/pool.h"
#include "base/text.h"
#include "gl/state.h"
#include "imaging/imaging.h"
#include "math/problem.h"

typedef struct imaging_size {
    int width, height;
} imaging_size;

/* A texture. Its name is 0 after a failure, and for "none". */
typedef struct imaging_plane {
    GLuint name;
    texfft_format format;
    imaging_size size;
    int layers; /* Of an array texture, which holds a volume. Zero for a 2D one. */
} imaging_plane;

enum { IMAGING_PLANES = 192, IMAGING_PLANS = 6, IMAGING_PROGRAMS = 64 };

typedef enum imaging_use { IMAGING_IDLE, IMAGING_TAKEN, IMAGING_HELD } imaging_use;

typedef struct imaging_slot {
    imaging_plane plane;
    imaging_use use;
} imaging_slot;

/* What tells one plan from another. Zero is the default in every field. */
typedef struct imaging_transform {
    texfft_kind kind;
    unsigned flags;
    imaging_size size;
    int layers;               /* Of a volume. */
    int batch;                /* Of pictures, each below the one before. */
    int input[3], output[3];  /* Their extents along z, y and x. */
    bool buffered;            /* The spectrum is in a buffer. */
    const tf_epilogue *store; /* What the plan does to each result. */
} imaging_transform;

typedef struct imaging_cached_plan {
    texfft_plan *plan;
    imaging_transform transform;
    uint64_t last_job, last_use;
} imaging_cached_plan;

typedef struct imaging_program {
    const char *operation;
    texfft_format merge;
    unsigned options; /* A bit for each U_OPTION, in order, and one for layers. */
    GLuint name;
} imaging_program;

/* What blocks pass through on their way to and from the host: see tiles/transfer.c. */
typedef struct imaging_staging {
    size_t samples; /* In `buffer`, and in each of the two slots of `memory`. */
    void *memory;   /* That of `mapped`, or from malloc() where that is 0. */
    GLuint mapped, buffer;
    GLsync busy[2];
} imaging_staging;

struct imaging {
    texfft_context *context;
    tf_device *device;
    imaging_desc desc;  /* With the engine decided. */
    bool dispatches;    /* Passes are compute shaders, and not draws. */
    size_t free_memory; /* Of the GPU, at the start. Zero if the driver does not say. */
    texfft_status status;
    bool downloaded; /* The job has begun to write a picture, and cannot start again. */
    tf_state host_state;
    uint64_t job, plan_uses;
    imaging_size subject; /* The size that the idle planes were made for. */
    GLuint framebuffer;
    imaging_slot slots[IMAGING_PLANES];
    imaging_cached_plan plans[IMAGING_PLANS];
    imaging_program programs[IMAGING_PROGRAMS];
    imaging_staging staging;
    tf_pool *pool; /* Null until a loop is worth sharing. */
    tf_text description;
    imaging_progress *progress;
    void *progress_user;
};

void imaging_begin(imaging *gpu);

/* Gives back every plane that is not held, and returns the first failure. */
texfft_status imaging_end(imaging *gpu);

static inline bool imaging_ok(const imaging *gpu)
{
    return gpu->status == TEXFFT_OK;
}

/* Remembers `status` if it is the first failure, and returns whether all is still well. */
bool imaging_note(imaging *gpu, texfft_status status);

/* Tells the progress function, which may make the job fail. */
void imaging_report(imaging *gpu, double done);

/* Zeroed host memory for the caller to free, or null and a failure. */
void *imaging_allocate(imaging *gpu, size_t count, size_t size);

/* Calls `body` for each item from 0 to count - 1, on threads that are kept, since a job has many
 * such loops and they are short. An item is about `samples` samples' work, and must not use `gpu`.
 */
void imaging_share(imaging *gpu, size_t count, size_t samples,
                   void (*body)(void *user, size_t item), void *user);

/* ---- Planes ---------------------------------------------------------------------------------- */

static inline bool imaging_same_size(imaging_size a, imaging_size b)
{
    return a.width == b.width && a.height == b.height;
}

static inline size_t imaging_area(imaging_size size)
{
    return (size_t)size.width * (size_t)size.height;
}

/* Of the stored half of a real plane's spectrum. */
static inline imaging_size imaging_half(imaging_size size)
{
    return (imaging_size){size.width / 2 + 1, size.height};
}

/* Fails when a side is zero or more than a texture can have. */
imaging_size imaging_checked_size(imaging *gpu, size_t width, size_t height);

/* Its contents are undefined. */
imaging_plane imaging_take_layers(imaging *gpu, texfft_format format, imaging_size size,
                                  int layers);

static inline imaging_plane imaging_take(imaging *gpu, texfft_format format, imaging_size size)
{
    return imaging_take_layers(gpu, format, size, 0);
}

/* Keeps a plane beyond imaging_end(), until it is given back. Both accept "none". */
imaging_plane imaging_hold(imaging *gpu, imaging_plane plane);
void imaging_give(imaging *gpu, imaging_plane plane);

/* Gives *plane back, and puts `next` in its place. */
static inline void imaging_replace(imaging *gpu, imaging_plane *plane, imaging_plane next)
{
    imaging_give(gpu, *plane);
    *plane = next;
}

/* Deletes the idle planes. */
void imaging_trim(imaging *gpu);

/* ---- To and from the host -------------------------------------------------------------------- */

/* A plane's texels, in tight rows of pixels. A pixel may hold other layers' samples too. */
typedef struct imaging_texels {
    void *data;
    imaging_sample sample;
    int channels, pixel_samples;
} imaging_texels;

void imaging_release_staging(imaging *gpu);

void imaging_write_texels(imaging *gpu, imaging_plane plane, imaging_texels texels);
void imaging_read_texels(imaging *gpu, imaging_plane plane, imaging_texels texels);

/* A plane of floats, filled with tight rows of `texels`. */
imaging_plane imaging_take_filled(imaging *gpu, texfft_format format, imaging_size size,
                                  const float *texels);

/* Reads a plane of floats back. The caller frees the result, which is null after a failure. */
float *imaging_read(imaging *gpu, imaging_plane plane);

/* ---- Transforms. Each takes a new plane for its result, and gives back its first operand. -----
 */

/* It stays in the cache until IMAGING_PLANS others have been asked for. Null after a failure. */
texfft_plan *imaging_plan(imaging *gpu, imaging_transform transform);

/* Runs the plan, unless it is null. Gives the input back, and returns the output. */
imaging_plane imaging_execute(imaging *gpu, texfft_plan *plan, imaging_plane input,
                              imaging_plane output);

/* Whether a radix-2 schedule was asked for, and serves a plane of this size. */
bool imaging_is_radix_2(const imaging *gpu, imaging_size size);

/* Empties the cache, since a plan holds working memory. */
void imaging_drop_plans(imaging *gpu);

imaging_plane imaging_forward(imaging *gpu, imaging_plane real);
imaging_plane imaging_inverse(imaging *gpu, imaging_plane spectrum, imaging_size size);
imaging_plane imaging_inverse_complex(imaging *gpu, imaging_plane spectrum);

/* The spectrum of an endlessly mirrored plane, which is real, and the way back. */
imaging_plane imaging_forward_cosine(imaging *gpu, imaging_plane real);
imaging_plane imaging_inverse_cosine(imaging *gpu, imaging_plane cosines);

/* Plans a real plane's transform and its inverse now, so that timing them leaves out the planning.
 */
void imaging_plan_ahead(imaging *gpu, imaging_size size, bool cosines);

/* Keeps both operands. `spectrum` is a kernel's, or with one channel a mask. */
imaging_plane imaging_convolution(imaging *gpu, imaging_plane real, imaging_plane spectrum);
