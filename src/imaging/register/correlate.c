/* Phase correlation, and Padfield's masked normalised cross-correlation. */
#include "imaging/register/correlate.h"

#include "imaging/tiles/tiles.h"

#include "frame_window.glsl.h"
#include "locate.glsl.h"
#include "masked_centre.glsl.h"
#include "masked_score.glsl.h"
#include "masked_term.glsl.h"
#include "phase.glsl.h"

#include <math.h>

/* Shifts that leave less of the smaller frame's valid samples in common are not considered. */
static const double least_overlap = 0.04;

/* ---- Windows --------------------------------------------------------------------------------- */

imaging_plane imaging_windowed_frame(imaging *gpu, const imaging_pair *pair, int which,
                                     const double *shift, double taper, double *kept)
{
    const imaging_frame *own = &pair->frames[which], *other = &pair->frames[!which];
    double offset[IMAGING_AXES], low[IMAGING_AXES], high[IMAGING_AXES];
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        const double length = (double)own->size.along[axis];
        offset[axis] = !shift ? 0 : which ? -shift[axis] : shift[axis];
        low[axis] = fmax(0, offset[axis]);
        high[axis] = shift ? fmin(length, (double)other->size.along[axis] + offset[axis]) : length;
    }
    const imaging_plane others = shift ? other->weights : (imaging_plane){0};
    imaging_uniform uniforms[] = {U_OPTION("SUMS", true),
                                  U_FLOAT("mean", 0),
                                  U_PLANE("values", own->values),
                                  U_AXES("size", own->size),
                                  U_PLANE("weights", own->weights),
                                  U_OPTION("WEIGHTS", own->weights.name),
                                  U_PLANE("others", others),
                                  U_OPTION("OTHERS", others.name),
                                  U_AXES("other_size", other->size),
                                  U_REALS("offset", offset),
                                  U_REALS("low", low),
                                  U_REALS("high", high),
                                  U_FLOAT("taper", taper),
                                  {.type = IMAGING_END}};
    double sums[4];
    imaging_total(gpu, embedded_frame_window_glsl, own->values.size, uniforms, sums);
    if (kept)
        *kept = sums[1] / fmax(sums[2], 1e-30);
    uniforms[0] = (imaging_uniform)U_OPTION("SUMS", false);
    uniforms[1] = (imaging_uniform)U_FLOAT("mean", sums[0] / fmax(sums[1], 1e-30));
    const imaging_plane windowed = imaging_take_block(gpu, TEXFFT_R32F, pair->size, pair->volume);
    imaging_merge(gpu, embedded_frame_window_glsl, windowed, IMAGING_ALL_CHANNELS, uniforms);
    return imaging_forward_block(gpu, windowed);
}

/* ---- Correlations ---------------------------------------------------------------------------- */

/* From two spectra, which are kept. With a band, from their phases alone. */
static imaging_plane correlate(imaging *gpu, imaging_plane a, imaging_plane b, imaging_axes size,
                               double band)
{
    const imaging_plane product = imaging_take_spectrum(gpu, size, a.layers);
    imaging_merge(
        gpu, embedded_phase_glsl, product, IMAGING_ALL_CHANNELS,
        UNIFORMS(U_PLANE("a", a), U_PLANE("b", b), U_AXES("size", size), U_FLOAT("band", band)));
    return imaging_inverse_block(gpu, product, size);
}

/* The largest value, and its place unless that is null. */
static double largest_value(imaging *gpu, imaging_plane surface, imaging_axes *place)
{
    const imaging_plane located =
        imaging_map(gpu, embedded_locate_glsl, TEXFFT_RGBA32F, surface.size,
                    UNIFORMS(U_PLANE("plane", surface),
                             U_INT("depth", imaging_plane_axes(surface).along[IMAGING_Z])));
    double peak[4];
    imaging_read_texel(gpu, imaging_largest(gpu, located), peak);
    imaging_give(gpu, located);
    if (place)
        *place = (imaging_axes){{(ptrdiff_t)peak[1], (ptrdiff_t)peak[2], (ptrdiff_t)peak[3]}};
    return peak[0];
}

/* The surface is given back. */
static imaging_axes highest_point(imaging *gpu, imaging_plane surface)
{
    imaging_axes place;
    largest_value(gpu, surface, &place);
    imaging_give(gpu, surface);
    return place;
}

imaging_axes imaging_phase_peak(imaging *gpu, const imaging_pair *pair, double band, double taper)
{
    const imaging_plane a = imaging_windowed_frame(gpu, pair, 0, NULL, taper, NULL);
    const imaging_plane b = imaging_windowed_frame(gpu, pair, 1, NULL, taper, NULL);
    const imaging_plane surface = correlate(gpu, a, b, pair->size, band);
    imaging_give(gpu, a);
    imaging_give(gpu, b);
    return highest_point(gpu, surface);
}

/* ---- Masked correlation ------------------------------------------------------------------------
 * At every shift, the correlation coefficient of the samples that are valid in both frames. Its six
 * sums are correlations of each frame's mask times the powers 0, 1 and 2 of its values. The values
 * lose their slow changes first, or any two small patches of a smooth scene would agree. */

typedef struct powers {
    imaging_plane spectrum[3];
} powers;

static powers transform_powers(imaging *gpu, const imaging_frame *frame, imaging_axes size)
{
    const imaging_plane smooth = imaging_frame_blur(gpu, frame->values);
    powers made;
    for (int power = 0; power < 3; power++) {
        const imaging_plane term = imaging_take_block(gpu, TEXFFT_R32F, size, smooth.layers);
        imaging_merge(
            gpu, embedded_masked_term_glsl, term, IMAGING_ALL_CHANNELS,
            UNIFORMS(U_PLANE("values", frame->values), U_PLANE("smooth_values", smooth),
                     U_PLANE("valid", frame->valid), U_OPTION("VALID", frame->valid.name),
                     U_AXES("size", frame->size), U_INT("power", power),
                     U_FLOAT("scale", frame->scale * (double)imaging_product(frame->size))));
        made.spectrum[power] = imaging_forward_block(gpu, term);
    }
    imaging_give(gpu, smooth);
    return made;
}

/* The sum of products about the means. It takes the place of `products`. */
static imaging_plane centre(imaging *gpu, imaging_plane products, imaging_plane first,
                            imaging_plane second, imaging_plane count)
{
    imaging_replace(
        gpu, &products,
        imaging_map_like(gpu, embedded_masked_centre_glsl, products,
                         UNIFORMS(U_PLANE("products", products), U_PLANE("first", first),
                                  U_PLANE("second", second), U_PLANE("count", count))));
    return products;
}

static imaging_plane masked_scores(imaging *gpu, const imaging_pair *pair, imaging_axes size)
{
    const powers a = transform_powers(gpu, &pair->frames[0], size);
    const powers b = transform_powers(gpu, &pair->frames[1], size);
    const imaging_plane count = correlate(gpu, a.spectrum[0], b.spectrum[0], size, 0);
    const imaging_plane sum_a = correlate(gpu, a.spectrum[1], b.spectrum[0], size, 0);
    const imaging_plane sum_b = correlate(gpu, a.spectrum[0], b.spectrum[1], size, 0);
    const imaging_plane aa =
        centre(gpu, correlate(gpu, a.spectrum[2], b.spectrum[0], size, 0), sum_a, sum_a, count);
    const imaging_plane bb =
        centre(gpu, correlate(gpu, a.spectrum[0], b.spectrum[2], size, 0), sum_b, sum_b, count);
    const imaging_plane ab =
        centre(gpu, correlate(gpu, a.spectrum[1], b.spectrum[1], size, 0), sum_a, sum_b, count);
    for (int power = 0; power < 3; power++) {
        imaging_give(gpu, a.spectrum[power]);
        imaging_give(gpu, b.spectrum[power]);
    }
    imaging_give(gpu, sum_a);
    imaging_give(gpu, sum_b);
    const double least = least_overlap * fmin(pair->frames[0].count, pair->frames[1].count);
    const double largest[] = {largest_value(gpu, aa, NULL), largest_value(gpu, bb, NULL)};
    const imaging_plane scores =
        imaging_map_like(gpu, embedded_masked_score_glsl, count,
                         UNIFORMS(U_PLANE("aa", aa), U_PLANE("bb", bb), U_PLANE("ab", ab),
                                  U_PLANE("count", count), U_FLOAT("least_count", fmax(least, 16)),
                                  U_VEC2("largest", largest[0], largest[1])));
    imaging_give(gpu, aa);
    imaging_give(gpu, bb);
    imaging_give(gpu, ab);
    imaging_give(gpu, count);
    return scores;
}

bool imaging_masked_peak(imaging *gpu, const imaging_pair *pair, double shift[IMAGING_AXES])
{
    const imaging_axes a = pair->frames[0].size, b = pair->frames[1].size;
    const imaging_demand demand = {.length = a,
                                   .margin = imaging_minus(b, (imaging_axes){{1, 1, 1}}),
                                   .volume = pair->volume,
                                   .cost = imaging_sample_cost(gpu, 15, 2)};
    imaging_tiling tiling;
    if (!imaging_plan_tiles(gpu, &demand, &tiling) || imaging_tile_count(&tiling) > 1)
        return false;
    const imaging_axes peak = highest_point(gpu, masked_scores(gpu, pair, tiling.size));
    for (int axis = 0; axis < IMAGING_AXES; axis++) {
        const ptrdiff_t place = peak.along[axis];
        shift[axis] = (double)(place < a.along[axis] ? place : place - tiling.size.along[axis]);
    }
    return true;
}
