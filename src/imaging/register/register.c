/* Registration. Phase correlation proposes shifts to the nearest pixel, and Newton's method on the
 * correlation refines them. Each picture's window covers only what the two share, and follows the
 * estimate; at the true shift the windowed pictures are then exact copies, so no border biases it.
 */
#include "imaging/pass.h"
#include "imaging/spectrum/analysis.h"

#include "math/integer.h"

#include "locate.glsl.h"
#include "moments.glsl.h"
#include "phase.glsl.h"

#include <math.h>

enum { SLOPE, CURVATURE, AGREEMENT }; /* As in moments.glsl. */
enum { MOST_STEPS = 24, LEAST_OVERLAP = 4 };

/* A sharp picture's shift shows best in a wide band. A smooth or noisy one has only noise there. */
static const struct {
    double band, taper;
} proposals[] = {{0.25, 0.1}, {0.05, 0.25}, {0.02, IMAGING_HANN_TAPER}};

static const double refining_taper = 0.25;
static const double settled_step = 1e-3;   /* Pixels. */
static const double sure_confidence = 0.9; /* No further proposal is tried. */
static const double weak_confidence = 0.5;

typedef struct pair {
    imaging_plane a, b;
    imaging_size size; /* Of the transforms. */
    double scale[2];
} pair;

typedef struct candidate {
    double dx, dy, confidence;
    double overlap; /* As a part of the smaller picture. */
    bool settled;   /* It stopped at a peak that is sharp in every direction. */
} candidate;

static void sum_moments(imaging *gpu, const pair *pictures, const imaging_plane spectra[2],
                        const candidate *at, int part, double sums[4])
{
    const double whole[] = {round(at->dx), round(at->dy)};
    const imaging_plane terms = imaging_map(
        gpu, embedded_moments_glsl, TEXFFT_RGBA32F, spectra[0].size,
        UNIFORMS(U_PLANE("a", spectra[0]), U_PLANE("b", spectra[1]), U_SIZE("size", pictures->size),
                 U_VEC2("whole", whole[0], whole[1]),
                 U_VEC2("fraction", at->dx - whole[0], at->dy - whole[1]),
                 U_VEC2("scale", pictures->scale[0], pictures->scale[1]), U_INT("part", part)));
    imaging_read_texel(gpu, imaging_sum(gpu, terms), sums);
    imaging_give(gpu, terms);
}

/* Scores the candidate and finds Newton's step from it. False where there is no peak to climb. */
static bool examine(imaging *gpu, const pair *pictures, candidate *at, double step[2])
{
    const imaging_size a = pictures->a.size, b = pictures->b.size;
    const float dx = (float)at->dx, dy = (float)at->dy;
    const imaging_box in_a = {fmaxf(0, dx), fmaxf(0, dy),
                              fminf((float)a.width, (float)b.width + dx),
                              fminf((float)a.height, (float)b.height + dy)};
    const imaging_box in_b = {in_a.left - dx, in_a.top - dy, in_a.right - dx, in_a.bottom - dy};
    const double width = in_a.right - in_a.left, height = in_a.bottom - in_a.top;
    at->confidence = 0;
    if (width < LEAST_OVERLAP || height < LEAST_OVERLAP)
        return false;
    at->overlap = width * height / (double)tf_min(imaging_area(a), imaging_area(b));

    const imaging_plane spectra[] = {
        imaging_windowed_spectrum(gpu, pictures->a, in_a, refining_taper, true, pictures->size),
        imaging_windowed_spectrum(gpu, pictures->b, in_b, refining_taper, true, pictures->size)};
    double slope[4], curvature[4], agreement[4];
    sum_moments(gpu, pictures, spectra, at, SLOPE, slope);
    sum_moments(gpu, pictures, spectra, at, CURVATURE, curvature);
    sum_moments(gpu, pictures, spectra, at, AGREEMENT, agreement);
    imaging_give(gpu, spectra[0]);
    imaging_give(gpu, spectra[1]);

    /* Less than this is the rounding error of an even picture. */
    if (!(agreement[1] > 1e-17 && agreement[2] > 1e-17))
        return false;
    at->confidence = fmin(fmax(agreement[0] / sqrt(agreement[1] * agreement[2]), 0), 1);
    const double xx = curvature[0], yy = curvature[1], xy = curvature[2];
    const double determinant = xx * yy - xy * xy;
    if (!(xx > 0 && determinant > 0))
        return false;
    step[0] = (yy * slope[0] - xy * slope[1]) / (2 * M_PI * determinant);
    step[1] = (xx * slope[1] - xy * slope[0]) / (2 * M_PI * determinant);
    /* Stripes can slide along themselves. */
    at->settled = determinant > 0.01 * (xx + yy) * (xx + yy);
    return true;
}

static candidate refine(imaging *gpu, const pair *pictures, candidate at)
{
    for (int i = 0; i < MOST_STEPS; i++) {
        double step[2];
        if (!examine(gpu, pictures, &at, step))
            break;
        const double length = hypot(step[0], step[1]), longest = 3;
        at.dx += step[0] * longest / fmax(length, longest);
        at.dy += step[1] * longest / fmax(length, longest);
        if (length < settled_step)
            return at;
        if (i >= 3 && at.confidence < weak_confidence / 2)
            break;
    }
    at.settled = false;
    return at;
}

/* The highest point of the phase correlation, from 0 to the transform's size. */
static void propose(imaging *gpu, const pair *pictures, double band, double taper, double place[2])
{
    const imaging_plane a = imaging_windowed_spectrum(
        gpu, pictures->a, imaging_whole_box(pictures->a.size), taper, true, pictures->size);
    const imaging_plane b = imaging_windowed_spectrum(
        gpu, pictures->b, imaging_whole_box(pictures->b.size), taper, true, pictures->size);
    const imaging_plane phase =
        imaging_map(gpu, embedded_phase_glsl, TEXFFT_RG32F, a.size,
                    UNIFORMS(U_PLANE("a", a), U_PLANE("b", b), U_SIZE("size", pictures->size),
                             U_FLOAT("band", band)));
    imaging_give(gpu, a);
    imaging_give(gpu, b);
    const imaging_plane surface = imaging_inverse(gpu, phase, pictures->size);
    const imaging_plane located = imaging_map(gpu, embedded_locate_glsl, TEXFFT_RGBA32F,
                                              surface.size, UNIFORMS(U_PLANE("plane", surface)));
    double peak[4];
    imaging_read_texel(gpu, imaging_largest(gpu, located), peak);
    imaging_give(gpu, surface);
    imaging_give(gpu, located);
    place[0] = peak[1];
    place[1] = peak[2];
}

/* A small overlap agrees by chance more easily. */
static double merit(const candidate *at)
{
    return at->confidence * sqrt(fmin(at->overlap / 0.25, 1));
}

/* The correlation is periodic, so a peak stands for two shifts along each axis. The longer one is
 * worth trying only when the two are comparable. */
static bool unwrap(double place, int period, bool longer, double *shift)
{
    *shift = (2 * place > period) != longer ? place - period : place;
    return !longer || fabs(*shift) < 0.8 * period;
}

static candidate search(imaging *gpu, const pair *pictures)
{
    candidate best = {0};
    for (size_t i = 0; i < TF_COUNT(proposals) && merit(&best) < sure_confidence; i++) {
        double place[2];
        propose(gpu, pictures, proposals[i].band, proposals[i].taper, place);
        for (int wraps = 0; wraps < 4 && merit(&best) < sure_confidence; wraps++) {
            candidate start = {0};
            if (!unwrap(place[0], pictures->size.width, wraps & 1, &start.dx) ||
                !unwrap(place[1], pictures->size.height, wraps & 2, &start.dy) ||
                (best.settled && hypot(start.dx - best.dx, start.dy - best.dy) < 1))
                continue;
            const candidate found = refine(gpu, pictures, start);
            if (merit(&found) > merit(&best))
                best = found;
        }
    }
    return best;
}

static imaging_plane load(imaging *gpu, const imaging_texture *texture, double *scale)
{
    const imaging_plane plane = imaging_load_plain(gpu, texture, IMAGING_LUMINANCE);
    double largest[4];
    imaging_read_texel(gpu, imaging_largest(gpu, plane), largest);
    *scale = 1 / ((double)imaging_area(plane.size) * (largest[0] > 0 ? largest[0] : 1));
    return plane;
}

texfft_status imaging_register(imaging *gpu, const imaging_picture *a, const imaging_picture *b,
                               imaging_match *match)
{
    *match = (imaging_match){.weak = true};
    const size_t least = tf_min(tf_min(a->width, a->height), tf_min(b->width, b->height));
    if (least < LEAST_OVERLAP)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "registration needs pictures of at least %d by %d pixels", LEAST_OVERLAP,
                       LEAST_OVERLAP);
    imaging_begin(gpu);
    const imaging_texture first = imaging_upload_subject(gpu, a), second = imaging_upload(gpu, b);
    const imaging_size both =
        imaging_checked_size(gpu, tf_max(a->width, b->width), tf_max(a->height, b->height));
    pair pictures = {.size = imaging_padded_size(gpu, both, (imaging_size){0, 0})};
    pictures.a = load(gpu, &first, &pictures.scale[0]);
    pictures.b = load(gpu, &second, &pictures.scale[1]);
    const candidate best = search(gpu, &pictures);
    if (imaging_ok(gpu))
        *match = (imaging_match){.dy = best.dy,
                                 .dx = best.dx,
                                 .confidence = best.confidence,
                                 .weak = !best.settled || merit(&best) < weak_confidence};
    return imaging_end(gpu);
}
