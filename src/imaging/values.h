/* Between a picture's own values and those that the GPU works with.
 *
 * The GPU has single precision and no notion of a missing sample. So an operation runs on a working
 * picture that is finite and of moderate size, and its result is then put back into the source's
 * units. Most pictures are fit as they are, and nothing is copied. It all happens on the host:
 *
 *     imaging_work work;
 *     TF_TRY(imaging_normalise(&work, source, result, needs));
 *     return imaging_denormalise(&work, operation(gpu, &work.source, &work.result));
 */
#pragma once

#include "base/error.h"
#include "imaging/picture.h"

/* The number that a sample stands for. `index` counts every channel. */
double imaging_value_at(const imaging_picture *picture, size_t index);

/* Of the colours of a picture. With none that is finite, both ends are zero. */
typedef struct imaging_survey {
    double least, most;
    size_t missing; /* Opacities too. */
} imaging_survey;

imaging_survey imaging_survey_of(const imaging_picture *picture);

/* Fills the missing samples of a picture from their surroundings, in place. */
texfft_status imaging_fill_missing(const imaging_picture *picture);

/* A working value w stands for offset[channel] + scale * w. Opacity stands for itself. */
typedef struct imaging_units {
    double scale;
    double offset[IMAGING_MAX_CHANNELS];
} imaging_units;

/* What an operation allows or needs. Zero keeps zero at zero, and chooses only a scale. */
typedef struct imaging_needs {
    /* Doubles on a pedestal have it taken off before they are narrowed. The operation then
     * multiplies each of the work's offsets by its gain at frequency zero. */
    bool pedestal;
    bool masks_black; /* The operation ignores it, so the pedestal is that of the rest. */
    /* The operation has thresholds, so the picture's black and white must become 0 and 1. Values
     * whose squares would overflow are still scaled down. */
    bool levels;
    bool rescales; /* The operation will change the work's scale. */
    bool writable; /* The working source is to be floats that the operation may change. */
    const imaging_units *units; /* Its own choice, in place of the first two; or null. */
} imaging_needs;

typedef struct imaging_work {
    /* Neither has doubles or counts, and the source's gaps are filled from their surroundings. They
     * may overlap. The result is zeroed if none was given. */
    imaging_picture source, result;
    imaging_units units;
    /* Null, or a byte for each of the source's samples that is 1 where it was missing. An operation
     * that moves the picture replaces it by the result's, from malloc(). */
    unsigned char *missing;

    imaging_picture target; /* The caller's result. */
    void *source_copy, *result_copy;
} imaging_work;

/* `result` may be null. If it holds floats, its memory may be used at once, so a source that it
 * overlaps is then no longer valid. After a failure there is nothing to release. */
texfft_status imaging_normalise(imaging_work *work, const imaging_picture *source,
                                const imaging_picture *result, imaging_needs needs);

/* Finishes the result if `status` is a success, and releases the work either way. Returns `status`,
 * or a refusal if the result is not finite. */
texfft_status imaging_denormalise(imaging_work *work, texfft_status status);
