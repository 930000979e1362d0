/* Pictures on the GPU at their own depth, and the way each channel becomes a plane and returns. */
#pragma once

#include "imaging/gpu.h"
#include "imaging/values.h"

typedef struct imaging_texture {
    imaging_size size;
    int channels;
    imaging_sample sample;
    bool alpha;
    imaging_plane layers[IMAGING_MAX_CHANNELS / 4]; /* Four channels each. */
    const imaging_units *units;                     /* Borrowed. Null means no offset or scale. */
} imaging_texture;

static inline int imaging_texture_colours(const imaging_texture *texture)
{
    return texture->channels - texture->alpha;
}

static inline int imaging_texture_layers(const imaging_texture *texture)
{
    return (texture->channels + 3) / 4;
}

/* Deletes the idle planes when work on another size begins, so that memory does not pile up. */
void imaging_set_subject(imaging *gpu, imaging_size size);

/* An empty texture shaped like a picture, and one with its pixels. */
imaging_texture imaging_texture_like(imaging *gpu, const imaging_picture *picture);
imaging_texture imaging_upload(imaging *gpu, const imaging_picture *picture);

/* An empty texture of floats with another's size, channels and units. */
imaging_texture imaging_floats_like(imaging *gpu, const imaging_texture *model);

void imaging_give_texture(imaging *gpu, const imaging_texture *texture);

/* The upload of the picture that a job is about. */
imaging_texture imaging_upload_subject(imaging *gpu, const imaging_picture *picture);

/* The same for a work's source, with its units. */
imaging_texture imaging_upload_work(imaging *gpu, const imaging_work *work);

/* `picture` is the one that the texture was shaped like. Nothing is written after a failure. */
void imaging_download(imaging *gpu, const imaging_texture *texture, const imaging_picture *picture);

/* Fails unless a result has this size and these channels. */
void imaging_expect(imaging *gpu, const imaging_picture *result, imaging_size size, int channels);

/* ---- To planes. Colours are premultiplied. --------------------------------------------------- */

/* Where a picture lies in a periodic plane. */
typedef struct imaging_placement {
    imaging_size size; /* Of the plane. */
    imaging_edge edge;
    float outside; /* What a zero edge holds: see imaging_zero_level(). */
    bool cosines;  /* A mirrored edge is left to a cosine transform, and has no margin. */
} imaging_placement;

enum { IMAGING_LUMINANCE = -1 }; /* As a channel. */

/* The working value of a channel that stands for zero. */
double imaging_zero_level(const imaging_texture *source, int channel);

imaging_plane imaging_load(imaging *gpu, const imaging_texture *source, int channel,
                           imaging_placement placement);

/* Just the picture, with no margin. */
static inline imaging_plane imaging_load_plain(imaging *gpu, const imaging_texture *source,
                                               int channel)
{
    return imaging_load(gpu, source, channel, (imaging_placement){.size = source->size});
}

/* As imaging_load() for a plane, which is given back. */
imaging_plane imaging_place(imaging *gpu, imaging_plane plane, imaging_placement placement);

/* ---- And back -------------------------------------------------------------------------------- */

/* One channel's result. Only `plane` is needed, and it may be larger than the picture. */
typedef struct imaging_filtered {
    imaging_plane plane;
    imaging_plane odd;    /* The sine part of a mirrored picture's: see cosine_gain.glsl. */
    imaging_plane offset; /* One texel to add everywhere. */
} imaging_filtered;

/* The result as a plain plane of the picture's size. Its parts are given back. */
imaging_plane imaging_assemble(imaging *gpu, imaging_filtered filtered, imaging_size size);

typedef imaging_filtered imaging_channel_filter(imaging *gpu, void *user, int channel);

/* What a filter does to an even area. */
typedef enum imaging_response {
    IMAGING_AVERAGES,   /* It leaves it unchanged. Only then is opacity filtered too. */
    IMAGING_KEEPS_MEAN, /* It may become the picture's mean, which is that of what is visible. */
    IMAGING_DROPS_MEAN, /* The same, less that mean. */
    IMAGING_SCALES,     /* It multiplies it by a kernel's sum. */
} imaging_response;

/* Fills `result` with every channel of `source` through `filter`. */
void imaging_each_channel(imaging *gpu, const imaging_texture *source, imaging_response response,
                          imaging_channel_filter *filter, void *user,
                          const imaging_texture *result);

/* Copies every channel as it is, hidden colours too. */
void imaging_copy_channels(imaging *gpu, const imaging_texture *source,
                           const imaging_texture *result);

/* Downloads a plane as a picture of one channel. */
void imaging_download_plane(imaging *gpu, imaging_plane plane, const imaging_picture *picture);
