/* Filtering by a recipe. A mirrored picture is filtered exactly, and with no padding, through its
 * cosine transform. The other edge modes multiply an ordinary spectrum by a mask. */
#include "imaging/filter/filter.h"

#include "imaging/filter/destripe.h"
#include "imaging/filter/large.h"
#include "imaging/filter/marks.h"
#include "imaging/filter/smoothing.h"
#include "imaging/pass.h"
#include "imaging/patterns/patterns.h"
#include "imaging/tiles/tiles.h"

#include "cosine_gain.glsl.h"
#include "gain.glsl.h"
#include "mean.glsl.h"
#include "multiply.glsl.h"

enum { HALF_SPECTRUM, COSINES, CENTRED }; /* As in gain.glsl. */

/* The room, both sides together, that a clamped or zero edge gets. It does not depend on the
 * recipe, so that one forward transform serves every edit. */
enum { LEAST_ROOM = 128, MOST_ROOM = 2048 };

static bool has_margin(imaging_edge edge)
{
    return edge == IMAGING_EDGE_CLAMP || edge == IMAGING_EDGE_ZERO;
}

size_t imaging_filter_length(size_t length, imaging_edge edge)
{
    const size_t room = length < LEAST_ROOM ? LEAST_ROOM : length > MOST_ROOM ? MOST_ROOM : length;
    return has_margin(edge) ? texfft_next_fast_size(length + room, true) : length;
}

imaging_placement imaging_filter_placement(imaging *gpu, imaging_size size, imaging_edge edge)
{
    /* A radix-2 schedule has no cosine transform, so it gets the picture and its reflections. */
    const imaging_size doubled = {2 * size.width, 2 * size.height};
    if (edge == IMAGING_EDGE_MIRROR && imaging_is_radix_2(gpu, doubled))
        return (imaging_placement){.size = doubled, .edge = edge};
    return (imaging_placement){
        .size = imaging_checked_size(gpu, imaging_filter_length((size_t)size.width, edge),
                                     imaging_filter_length((size_t)size.height, edge)),
        .edge = edge,
        .cosines = edge == IMAGING_EDGE_MIRROR};
}

/* ---- The gain -------------------------------------------------------------------------------- */

imaging_plane imaging_upload_mask(imaging *gpu, const imaging_picture *mask)
{
    if (!mask)
        return (imaging_plane){0};
    /* White passes, and in a mask of whole numbers that goes no higher, so does 1. */
    const bool as_it_is = imaging_survey_of(mask).most <= 1;
    imaging_picture gains = *mask;
    gains.counts &= as_it_is;
    const bool widened = mask->sample >= IMAGING_FLOAT32 && mask->white > mask->black;
    const imaging_units units = {.scale = widened && !as_it_is ? mask->white : 1};
    imaging_work work;
    if (!imaging_note(gpu,
                      imaging_normalise(&work, &gains, NULL, (imaging_needs){.units = &units})))
        return (imaging_plane){0};
    const imaging_texture texture = imaging_upload(gpu, &work.source);
    imaging_denormalise(&work, TEXFFT_OK);
    return imaging_load_plain(gpu, &texture, IMAGING_LUMINANCE);
}

imaging_response imaging_recipe_response(const imaging_recipe *recipe)
{
    if (recipe->drop_mean)
        return IMAGING_DROPS_MEAN;
    for (size_t i = 0; i < recipe->pass_count; i++)
        if (recipe->passes[i].kind != IMAGING_LOWPASS)
            return IMAGING_KEEPS_MEAN;
    return IMAGING_AVERAGES;
}

static imaging_gain evaluate(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                             int grid, imaging_size size, const int origin[2], imaging_size part)
{
    imaging_gain gain = {.response = imaging_recipe_response(recipe)};
    float passes[IMAGING_MAX_PASSES][4] = {{0}}, stripes[4] = {0};
    for (size_t i = 0; i < recipe->pass_count; i++) {
        const imaging_pass *pass = &recipe->passes[i];
        passes[i][0] = (float)pass->kind;
        passes[i][1] = (float)pass->cutoff;
        passes[i][2] = (float)pass->shape;
        passes[i][3] = (float)imaging_pass_order(pass);
    }
    for (size_t i = 0; i < 2; i++) {
        const imaging_stripes full = imaging_stripes_in_full(recipe->stripes[i]);
        stripes[2 * i] = full.remove ? (float)full.width : 0;
        stripes[2 * i + 1] = (float)full.keep;
    }
    const imaging_plane marks = imaging_marks_table(gpu, recipe);
    gain.oriented = marks.name || mask.name;
    /* With a margin, bin zero is not the picture's mean, and mean.glsl sees to that instead. */
    const bool leave_mean = grid == HALF_SPECTRUM && has_margin(recipe->edge);
    gain.plane = imaging_map(
        gpu, embedded_gain_glsl, grid == COSINES && gain.oriented ? TEXFFT_RG32F : TEXFFT_R32F,
        part,
        UNIFORMS(U_INT("grid", grid), U_SIZE("size", size), U_IVEC2("origin", origin[0], origin[1]),
                 U_FLOAT("mean_gain", leave_mean ? -1 : !recipe->drop_mean),
                 U_INT("pass_count", recipe->pass_count),
                 U_OPTION("SEVERAL_PASSES", recipe->pass_count > 1),
                 U_VEC4("passes", IMAGING_MAX_PASSES, passes[0]), U_VEC4("stripes", 1, stripes),
                 U_PLANE("marks", marks), U_OPTION("MARKS", marks.name), U_PLANE("mask", mask),
                 U_OPTION("MASK", mask.name),
                 U_OPTION("STRIPES", stripes[0] > 0 || stripes[2] > 0)));
    imaging_give(gpu, marks);
    return gain;
}

imaging_gain imaging_gain_part(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                               imaging_placement placement, const int origin[2], imaging_size part)
{
    return evaluate(gpu, recipe, mask, placement.cosines ? COSINES : HALF_SPECTRUM, placement.size,
                    origin, part);
}

imaging_gain imaging_gain_create(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                                 imaging_placement placement)
{
    return imaging_gain_part(gpu, recipe, mask, placement, (int[2]){0},
                             placement.cosines ? placement.size : imaging_half(placement.size));
}

imaging_plane imaging_gain_picture(imaging *gpu, const imaging_recipe *recipe, imaging_plane mask,
                                   imaging_size size)
{
    return evaluate(gpu, recipe, mask, CENTRED, size, (int[2]){0}, size).plane;
}

/* ---- One channel ----------------------------------------------------------------------------- */

/* The channel repaired, and placed for transforming. */
static imaging_transformed prepare(imaging *gpu, const imaging_texture *source, int channel,
                                   const imaging_repair *repair, imaging_placement placement)
{
    imaging_transformed result = {.plane = imaging_load_plain(gpu, source, channel)};
    result.plane = imaging_repair_plane(gpu, repair, result.plane);
    placement.outside = (float)imaging_zero_level(source, channel);
    if (has_margin(placement.edge))
        result.sum = imaging_sum(gpu, result.plane);
    if (!imaging_same_size(placement.size, source->size))
        result.plane = imaging_place(gpu, result.plane, placement);
    return result;
}

imaging_transformed imaging_filter_forward(imaging *gpu, const imaging_texture *source, int channel,
                                           const imaging_repair *repair,
                                           imaging_placement placement)
{
    imaging_transformed result = prepare(gpu, source, channel, repair, placement);
    result.plane = placement.cosines ? imaging_forward_cosine(gpu, result.plane)
                                     : imaging_forward(gpu, result.plane);
    return result;
}

static imaging_plane mean_offset(imaging *gpu, imaging_plane sum, const imaging_gain *gain,
                                 imaging_size size)
{
    if (!sum.name)
        return sum;
    return imaging_map(gpu, embedded_mean_glsl, TEXFFT_R32F, sum.size,
                       UNIFORMS(U_PLANE("sum", sum), U_PLANE("gain", gain->plane),
                                U_FLOAT("pixels", imaging_area(size)),
                                U_FLOAT("mean_gain", gain->response != IMAGING_DROPS_MEAN)));
}

static imaging_plane inverse_cosines(imaging *gpu, imaging_plane cosines, imaging_plane gain,
                                     bool odd)
{
    return imaging_inverse_cosine(
        gpu, imaging_map(
                 gpu, embedded_cosine_gain_glsl, TEXFFT_R32F, cosines.size,
                 UNIFORMS(U_PLANE("cosines", cosines), U_PLANE("gain", gain), U_INT("odd", odd))));
}

imaging_filtered imaging_filter_inverse(imaging *gpu, imaging_transformed transformed,
                                        const imaging_gain *gain, imaging_placement placement,
                                        imaging_size size)
{
    imaging_filtered result = {.offset = mean_offset(gpu, transformed.sum, gain, size)};
    if (placement.cosines) {
        result.plane = inverse_cosines(gpu, transformed.plane, gain->plane, false);
        if (gain->oriented)
            result.odd = inverse_cosines(gpu, transformed.plane, gain->plane, true);
        return result;
    }
    const imaging_plane product =
        imaging_map(gpu, embedded_multiply_glsl, TEXFFT_RG32F, transformed.plane.size,
                    UNIFORMS(U_PLANE("spectrum", transformed.plane), U_PLANE("gain", gain->plane)));
    result.plane = imaging_inverse(gpu, product, placement.size);
    return result;
}

/* ---- A whole picture ------------------------------------------------------------------------- */

typedef struct filtering {
    const imaging_texture *source;
    imaging_placement placement;
    imaging_repair repair;
    imaging_gain gain;
} filtering;

static imaging_filtered filter_channel(imaging *gpu, void *user, int channel)
{
    const filtering *job = user;
    imaging_transformed input;
    imaging_filtered result = {0};
    if (job->placement.cosines) {
        input = imaging_filter_forward(gpu, job->source, channel, &job->repair, job->placement);
        result = imaging_filter_inverse(gpu, input, &job->gain, job->placement, job->source->size);
    } else {
        input = prepare(gpu, job->source, channel, &job->repair, job->placement);
        result.plane = imaging_convolution(gpu, input.plane, job->gain.plane);
        result.offset = mean_offset(gpu, input.sum, &job->gain, job->source->size);
    }
    imaging_give(gpu, input.plane);
    imaging_give(gpu, input.sum);
    return result;
}

void imaging_filter_into(imaging *gpu, const imaging_texture *source, const imaging_recipe *recipe,
                         imaging_plane mask, const imaging_texture *target)
{
    if (imaging_recipe_is_empty(recipe) && !mask.name) {
        imaging_copy_channels(gpu, source, target);
        return;
    }
    filtering job = {.source = source,
                     .placement = imaging_filter_placement(gpu, source->size, recipe->edge),
                     .repair = imaging_repair_create(gpu, recipe, source->size)};
    job.gain = imaging_gain_create(gpu, recipe, mask, job.placement);
    imaging_each_channel_smoothed(gpu, source, job.gain.response, recipe->smoothing, filter_channel,
                                  &job, target);
    imaging_give(gpu, job.gain.plane);
    imaging_fit_give(gpu, job.repair.fit);
}

void imaging_filter_texture(imaging *gpu, const imaging_texture *source,
                            const imaging_recipe *recipe, imaging_plane mask,
                            const imaging_picture *result)
{
    imaging_recipe rest;
    if (!imaging_ok(gpu) || !imaging_note(gpu, imaging_recipe_check(recipe)) ||
        !imaging_note(gpu, imaging_recipe_part(&rest, recipe, 0)))
        return;
    imaging_expect(gpu, result, source->size, source->channels);
    const imaging_texture cleaned = imaging_remove_patterns(gpu, source, recipe);
    const imaging_texture target = imaging_texture_like(gpu, result);
    imaging_filter_into(gpu, &cleaned, &rest, mask, &target);
    imaging_download(gpu, &target, result);
    imaging_recipe_free(&rest);
}

/* The pictures are the work's own. */
static texfft_status filter_work(imaging *gpu, const imaging_work *work,
                                 const imaging_recipe *recipe, const imaging_picture *mask)
{
    while (imaging_filter_fits(gpu, &work->source, recipe->edge)) {
        imaging_begin(gpu);
        const imaging_texture texture = imaging_upload_work(gpu, work);
        imaging_filter_texture(gpu, &texture, recipe, imaging_upload_mask(gpu, mask),
                               &work->result);
        const texfft_status status = imaging_end(gpu);
        if (gpu->downloaded || !imaging_use_less_memory(gpu, status))
            return status;
    }
    return imaging_filter_large(gpu, work, recipe, mask);
}

texfft_status imaging_filter(imaging *gpu, const imaging_picture *source,
                             const imaging_recipe *recipe, const imaging_picture *mask,
                             const imaging_picture *result)
{
    TF_TRY(imaging_recipe_check(recipe));
    const imaging_needs needs = {.pedestal = !recipe->unclip,
                                 .levels = imaging_recipe_has_levels(recipe),
                                 .rescales = recipe->drop_mean && source->sample >= IMAGING_FLOAT32,
                                 .writable = imaging_recipe_destripes(recipe)};
    imaging_work work;
    TF_TRY(imaging_normalise(&work, source, result, needs));
    imaging_recipe rest = *recipe;
    rest.destripe[IMAGING_HORIZONTAL] = rest.destripe[IMAGING_VERTICAL] = false;
    texfft_status status = imaging_destripe(&work, recipe);
    if (status == TEXFFT_OK)
        status = filter_work(gpu, &work, &rest, mask);
    if (recipe->drop_mean)
        work.units = (imaging_units){.scale = work.units.scale};
    return imaging_denormalise(&work, status);
}
