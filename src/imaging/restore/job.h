/* What convolving, deconvolving and shifting share: a method runs on each channel in turn, from
 * the host's picture to the host's result, in as many tiles as it needs. */
#pragma once

#include "gl/engine.h"
#include "imaging/restore/taps.h"
#include "imaging/tiles/planes.h"
#include "imaging/tiles/tiles.h"
#include "imaging/values.h"

/* A kernel's spectrum, in a texture or in a buffer. */
typedef struct imaging_transfer {
    imaging_plane plane;
    GLuint buffer;
} imaging_transfer;

typedef struct imaging_job imaging_job;

struct imaging_job {
    imaging *gpu;
    void (*method)(imaging_job *job, imaging_channel from, imaging_channel to);
    const void *settings; /* The method's own. */
    imaging_edge edge;
    bool volume;
    double background;            /* In the source's own units. */
    bool lowers_pedestal;         /* The method needs the pedestal, but not all of a vast one. */
    const imaging_kernel *kernel; /* May be null. */
    imaging_taps_options taps_options;

    /* The rest is filled in as it runs. */
    imaging_work *work;
    imaging_units source_units;
    imaging_picture source; /* The work's, or a copy that the result cannot overwrite. */
    void *source_copy;
    imaging_taps taps;         /* Of the channel in hand. */
    imaging_transfer transfer; /* The method's. It is given back when the taps change. */
    size_t channels_done;
    bool written; /* Some of the result is, so the job cannot start again. */
};

/* The work is normalised, and its units are updated. */
texfft_status imaging_run_job(imaging_job *job, imaging_work *work);

/* The same with normalising round it, for a job with a kernel. */
texfft_status imaging_run_kernel_job(imaging_job *job, const imaging_picture *source,
                                     const imaging_picture *result, imaging_needs needs);

/* ---- For the methods ------------------------------------------------------------------------- */

/* What the taps need of a picture: each tile has their size less one beyond its core. */
imaging_demand imaging_job_demand(const imaging_job *job, size_t planes, size_t plans);

/* Copies the source if the result could overwrite it too soon. */
void imaging_protect_source(imaging_job *job, bool tiled);

/* Plans the tiles, and protects the source from them. False after a failure. */
bool imaging_job_tiles(imaging_job *job, const imaging_demand *demand, imaging_tiling *tiling);

/* Whether a tile is a whole period of a wrapped picture along this axis, and so has no margin. */
static inline bool imaging_is_periodic(const imaging_job *job, const imaging_tiling *tiling,
                                       int axis)
{
    return job->edge == IMAGING_EDGE_WRAP && !imaging_is_cut(tiling, axis);
}

/* How far a tile's samples reach before and beyond those that it predicts. */
typedef struct imaging_margins {
    imaging_axes before, both;
} imaging_margins;

imaging_margins imaging_job_margins(const imaging_job *job, const imaging_tiling *tiling);

/* The spectrum of the taps at this size, with the tap `first` at the origin. With `support` every
 * tap but zeros counts as 1. A buffer is used if that is allowed and faster. */
imaging_transfer imaging_transfer_create(imaging_job *job, imaging_axes size, imaging_axes first,
                                         bool support, bool allow_buffer);
void imaging_transfer_give(imaging *gpu, imaging_transfer *transfer);

/* A real convolution plan, and the extent of its result. */
typedef struct imaging_convolver {
    imaging_transform transform;
    imaging_axes output;
} imaging_convolver;

imaging_convolver imaging_convolver_for(const imaging_job *job, imaging_axes size,
                                        imaging_axes input, imaging_axes output, unsigned flags,
                                        const tf_epilogue *store);

/* A new plane. The operands are kept. `store` is null unless the plan has an epilogue. */
imaging_plane imaging_convolve_block(imaging *gpu, const imaging_convolver *convolver,
                                     imaging_plane input, imaging_transfer transfer,
                                     const tf_epilogue_data *store);

/* imaging_store_block() into the result. */
void imaging_job_store(imaging_job *job, imaging_plane plane, imaging_axes origin,
                       const imaging_channel *to, imaging_block block);

/* Reports the part of the channel in hand that is done. */
void imaging_job_report(const imaging_job *job, double done);

/* The methods of imaging_deconvolve(). Their settings are its imaging_deconvolution. */
void imaging_wiener_channel(imaging_job *job, imaging_channel from, imaging_channel to);
void imaging_lucy_channel(imaging_job *job, imaging_channel from, imaging_channel to);
