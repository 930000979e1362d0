/* Registration. Correlations propose shifts to the nearest pixel, and Newton's method refines them.
 * Each picture's window covers only what is valid in both, and follows the estimate; at the true
 * shift the windowed pictures are then exact copies, so no border or gap biases it. */
#include "imaging/register/register.h"

#include "imaging/channels.h"
#include "imaging/register/correlate.h"
#include "imaging/tiles/tiles.h"
#include "math/integer.h"

#include "moments.glsl.h"

#include <math.h>
#include <string.h>

enum { SLOPES, SQUARES, PRODUCTS }; /* As in moments.glsl. */
enum { MOST_STEPS = 24, LEAST_OVERLAP = 4 };

/* A sharp picture's shift shows best in a wide band. A smooth or noisy one has only noise there. */
static const struct {
    double band, taper;
} proposals[] = {{0.25, 0.1}, {0.05, 0.25}, {0.02, 0.5}};

static const double refining_taper = 0.25;
static const double settled_step = 1e-3;   /* Pixels. */
static const double sure_confidence = 0.9; /* No further proposal is tried. */
static const double weak_confidence = 0.5;

typedef struct candidate {
    double shift[IMAGING_AXES], confidence;
    double overlap; /* As a part of the smaller picture's valid samples. */
    bool textured;  /* Neither picture is even there. */
    bool settled;   /* It stopped at a peak that is sharp in every direction. */
} candidate;

/* ---- Refining -------------------------------------------------------------------------------- */

/* The samples that the two frames' boxes share. */
static double shared_samples(const imaging_pair *pair, const double shift[IMAGING_AXES])
{
    double samples = 1;
    for (int axis = pair->volume ? IMAGING_Z : IMAGING_Y; axis < IMAGING_AXES; axis++) {
        const double length = fmin((double)pair->frames[0].size.along[axis],
                                   (double)pair->frames[1].size.along[axis] + shift[axis]) -
                              fmax(0, shift[axis]);
        samples *= length < LEAST_OVERLAP - (axis == IMAGING_Z) ? 0 : length;
    }
    return samples;
}

static void sum_moments(imaging *gpu, const imaging_pair *pair, const imaging_plane spectra[2],
                        const double shift[IMAGING_AXES], double sums[3][4])
{
    imaging_axes whole;
    double fraction[IMAGING_AXES];
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        whole.along[axis] = lround(shift[axis]);
        fraction[axis] = shift[axis] - round(shift[axis]);
    }
    for (int part = SLOPES; part <= PRODUCTS; part++)
        imaging_total(gpu, embedded_moments_glsl, spectra[0].size,
                      UNIFORMS(U_PLANE("a", spectra[0]), U_PLANE("b", spectra[1]),
                               U_AXES("size", pair->size), U_AXES("whole", whole),
                               U_REALS("fraction", fraction), U_INT("part", part),
                               U_VEC2("scale", pair->frames[0].scale, pair->frames[1].scale)),
                      sums[part]);
}

/* Solves for Newton's step, with z eliminated last. False where there is no peak to climb. */
static bool solve(double sums[3][4], bool volume, double step[IMAGING_AXES], bool *sharp)
{
    const double *slope = sums[SLOPES];
    const double zz = sums[SQUARES][0], yy = sums[SQUARES][1], xx = sums[SQUARES][2];
    const double xy = sums[PRODUCTS][0], xz = sums[PRODUCTS][1], yz = sums[PRODUCTS][2];
    const double determinant = xx * yy - xy * xy;
    if (!(xx > 0 && determinant > 0))
        return false;
    const double x = (yy * slope[2] - xy * slope[1]) / determinant;
    const double y = (xx * slope[1] - xy * slope[2]) / determinant;
    const double x_by_z = (yy * xz - xy * yz) / determinant,
                 y_by_z = (xx * yz - xy * xz) / determinant;
    const double along_z = zz - xz * x_by_z - yz * y_by_z;
    if (volume && !(along_z > 0))
        return false;
    const double z = volume ? (slope[0] - xz * x - yz * y) / along_z : 0;
    step[IMAGING_Z] = z / (2 * M_PI);
    step[IMAGING_Y] = (y - y_by_z * z) / (2 * M_PI);
    step[IMAGING_X] = (x - x_by_z * z) / (2 * M_PI);
    /* Stripes can slide along themselves. A microscope is much less sharp along z than across. */
    *sharp = determinant > 0.01 * (xx + yy) * (xx + yy) && (!volume || along_z > 1e-3 * (xx + yy));
    return true;
}

/* Scores the candidate and finds the step from it. False if there is none. */
static bool examine(imaging *gpu, const imaging_pair *pair, candidate *at,
                    double step[IMAGING_AXES])
{
    const double shared = shared_samples(pair, at->shift);
    at->confidence = 0;
    if (shared == 0)
        return false;
    double kept, sums[3][4];
    const imaging_plane spectra[] = {
        imaging_windowed_frame(gpu, pair, 0, at->shift, refining_taper, &kept),
        imaging_windowed_frame(gpu, pair, 1, at->shift, refining_taper, NULL)};
    sum_moments(gpu, pair, spectra, at->shift, sums);
    imaging_give(gpu, spectra[0]);
    imaging_give(gpu, spectra[1]);
    at->overlap = shared * kept / fmax(fmin(pair->frames[0].count, pair->frames[1].count), 1);

    /* Less than this is the rounding error of an even picture. */
    at->textured = sums[SQUARES][3] > 1e-17 && sums[PRODUCTS][3] > 1e-17;
    if (!at->textured)
        return false;
    at->confidence = fmin(fmax(sums[SLOPES][3] / sqrt(sums[SQUARES][3] * sums[PRODUCTS][3]), 0), 1);
    return solve(sums, pair->volume, step, &at->settled);
}

static double distance(const double a[IMAGING_AXES], const double b[IMAGING_AXES])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static candidate refine(imaging *gpu, const imaging_pair *pair, candidate at)
{
    for (int i = 0; i < MOST_STEPS; i++) {
        double step[IMAGING_AXES];
        if (!examine(gpu, pair, &at, step))
            break;
        const double length = distance(step, (double[IMAGING_AXES]){0}), longest = 3;
        for (int axis = 0; axis < IMAGING_AXES; axis++)
            at.shift[axis] += step[axis] * longest / fmax(length, longest);
        if (length < settled_step)
            return at;
        if (i >= 3 && at.confidence < weak_confidence / 2)
            break;
    }
    at.settled = false;
    return at;
}

/* ---- Searching ------------------------------------------------------------------------------- */

/* A small overlap agrees by chance more easily. */
static double merit(const candidate *at)
{
    return at->confidence * sqrt(fmin(at->overlap / 0.25, 1));
}

static bool is_weak(const candidate *at)
{
    return !at->settled || merit(at) < weak_confidence;
}

/* The correlation is periodic, so a peak stands for two shifts along each axis. `longer` has a bit
 * for each. The longer shift is worth trying only when the two are comparable. */
static bool unwrap(imaging_axes peak, imaging_axes periods, int longer, double shift[IMAGING_AXES])
{
    for (int axis = IMAGING_X; axis >= 0; axis--, longer /= 2) {
        const double place = (double)peak.along[axis], period = (double)periods.along[axis];
        shift[axis] = (2 * place > period) != longer % 2 ? place - period : place;
        if (longer % 2 && fabs(shift[axis]) >= 0.8 * period)
            return false;
    }
    return true;
}

static candidate search(imaging *gpu, const imaging_pair *pair)
{
    const size_t count = TF_COUNT(proposals);
    candidate best = {0};
    if ((pair->frames[0].valid.name || pair->frames[1].valid.name) &&
        imaging_masked_peak(gpu, pair, best.shift))
        best = refine(gpu, pair, best);
    for (size_t i = 0; i < count && merit(&best) < sure_confidence; i++) {
        const imaging_axes peak =
            imaging_phase_peak(gpu, pair, proposals[i].band, proposals[i].taper);
        for (int longer = 0; longer < 1 << IMAGING_AXES && merit(&best) < sure_confidence;
             longer++) {
            candidate start = {0};
            if (!unwrap(peak, pair->size, longer, start.shift) ||
                (best.settled && distance(start.shift, best.shift) < 1))
                continue;
            const candidate found = refine(gpu, pair, start);
            if (merit(&found) > merit(&best))
                best = found;
        }
        imaging_report(gpu, (double)i / (double)count);
    }
    return best;
}

/* ---- Two pictures ---------------------------------------------------------------------------- */

typedef struct matching {
    imaging_work works[2];
    int channel;
    bool volume;
    imaging_block part; /* Of both pictures. */
    imaging_axes size;
} matching;

/* Of pictures too large for the GPU, the middle is matched. */
static bool choose_part(imaging *gpu, matching *job)
{
    const imaging_axes a = imaging_axes_of(&job->works[0].source);
    const imaging_axes b = imaging_axes_of(&job->works[1].source);
    const imaging_axes common =
        imaging_intersect((imaging_block){.size = a}, (imaging_block){.size = b}).size;
    const imaging_demand demand = {.length = imaging_minus(imaging_plus(a, b), common),
                                   .volume = job->volume,
                                   .cost = imaging_sample_cost(gpu, 13, 2)};
    imaging_tiling tiling;
    if (!imaging_plan_tiles(gpu, &demand, &tiling))
        return imaging_note(gpu, TF_UNSUPPORTED("there is too little GPU memory to register"));
    job->size = tiling.size;
    job->part = (imaging_block){.size = tiling.core};
    for (int axis = 0; axis < IMAGING_AXES; axis++)
        if (common.along[axis] > tiling.core.along[axis])
            job->part.origin.along[axis] = (common.along[axis] - tiling.core.along[axis]) / 2;
    imaging_set_subject(gpu, imaging_face(tiling.size));
    return true;
}

static imaging_pair load_pair(imaging *gpu, const matching *job, bool mask_black)
{
    imaging_pair pair = {.size = job->size, .volume = job->volume};
    for (int i = 0; i < 2; i++) {
        const imaging_block whole = {.size = imaging_axes_of(&job->works[i].source)};
        pair.frames[i] =
            imaging_frame_load(gpu, &job->works[i], job->channel,
                               imaging_intersect(job->part, whole), job->volume, mask_black);
    }
    return pair;
}

/* Black may be the scene's own, round shapes with nothing in them to match. Their outlines then
 * decide, unless what lies inside disagrees. */
static candidate match_pictures(imaging *gpu, const matching *job)
{
    const imaging_pair masked = load_pair(gpu, job, true);
    const candidate best = search(gpu, &masked);
    if (!is_weak(&best) || !(masked.frames[0].surrounded || masked.frames[1].surrounded))
        return best;
    const imaging_pair plain = load_pair(gpu, job, false);
    const candidate outlines = search(gpu, &plain);
    candidate inside = {0};
    double step[IMAGING_AXES];
    memcpy(inside.shift, outlines.shift, sizeof inside.shift);
    examine(gpu, &masked, &inside, step);
    return inside.textured && inside.confidence < weak_confidence ? best : outlines;
}

static texfft_status match_works(imaging *gpu, matching *job, imaging_match *match)
{
    imaging_begin(gpu);
    const candidate best = choose_part(gpu, job) ? match_pictures(gpu, job) : (candidate){0};
    if (imaging_ok(gpu)) {
        *match = (imaging_match){.confidence = best.confidence, .weak = is_weak(&best)};
        memcpy(match->shift, best.shift, sizeof match->shift);
    }
    return imaging_end(gpu);
}

static texfft_status check(const imaging_picture *picture, int channel, bool volume)
{
    const size_t colours = imaging_colours(picture);
    if (picture->width < LEAST_OVERLAP || picture->height < LEAST_OVERLAP)
        return TF_INVALID("registration needs pictures of at least %d by %d pixels", LEAST_OVERLAP,
                          LEAST_OVERLAP);
    if (volume && imaging_depth(picture) < LEAST_OVERLAP)
        return TF_INVALID("registering volumes needs at least %d planes in each, but one has %zu",
                          LEAST_OVERLAP, imaging_depth(picture));
    if (channel >= 0 && colours > 1 && (size_t)channel >= colours)
        return TF_INVALID("there is no such channel: the picture has %zu", colours);
    return TEXFFT_OK;
}

texfft_status imaging_register(imaging *gpu, const imaging_picture *a, const imaging_picture *b,
                               int channel, imaging_match *match)
{
    *match = (imaging_match){.weak = true};
    matching job = {.channel = channel, .volume = imaging_depth(a) > 1 || imaging_depth(b) > 1};
    TF_TRY(check(a, channel, job.volume));
    TF_TRY(check(b, channel, job.volume));
    if (channel > 0 && imaging_colours(a) == 1 && imaging_colours(b) == 1)
        return TF_INVALID("there is no such channel: the pictures have one");
    const imaging_needs needs = {.pedestal = true, .masks_black = true};
    TF_TRY(imaging_normalise(&job.works[0], a, NULL, needs));
    texfft_status status = imaging_normalise(&job.works[1], b, NULL, needs);
    if (status == TEXFFT_OK)
        status = imaging_denormalise(&job.works[1], match_works(gpu, &job, match));
    return imaging_denormalise(&job.works[0], status);
}
