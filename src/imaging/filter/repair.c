/* Strong interference drives pixels to black or white. The clipped waves then have a forest of
 * harmonics that follow the picture, and no filter removes those cleanly. So the waves and the
 * scene are estimated in turn, each from the other, until they explain the pixels that survived. */
#include "imaging/filter/repair.h"

#include "imaging/pass.h"

#include "despeckle.glsl.h"
#include "unclip.glsl.h"

/* Enough for a picture with half of its pixels clipped. */
enum { ROUNDS = 28, FILLS_PER_ROUND = 2, DESPECKLING_PASSES = 2 };

static imaging_waves steady_waves(const imaging_recipe *recipe)
{
    imaging_waves waves = {.weighted = true};
    for (size_t i = 0; i < recipe->notch_count && waves.count < IMAGING_MAX_STEADY; i++) {
        const imaging_notch *notch = &recipe->notches[i];
        if (notch->steady) {
            waves.frequency[waves.count++] = (imaging_point){notch->fx, notch->fy};
            waves.weighted &= notch->radius == 0;
        }
    }
    return waves;
}

imaging_repair imaging_repair_create(imaging *gpu, const imaging_recipe *recipe, imaging_size size)
{
    const imaging_waves waves = steady_waves(recipe);
    return (imaging_repair){imaging_fit_create(gpu, &waves, size), recipe->unclip,
                            recipe->despeckle};
}

bool imaging_same_repair(const imaging_recipe *a, const imaging_recipe *b)
{
    const imaging_waves first = steady_waves(a), second = steady_waves(b);
    bool same = a->unclip == b->unclip && a->despeckle == b->despeckle &&
                first.count == second.count && first.weighted == second.weighted;
    for (size_t i = 0; same && i < first.count; i++)
        same = first.frequency[i].fx == second.frequency[i].fx &&
               first.frequency[i].fy == second.frequency[i].fy;
    return same;
}

static imaging_plane fill(imaging *gpu, texfft_format format, imaging_plane observed,
                          imaging_plane rest, imaging_plane scene)
{
    return imaging_map(
        gpu, embedded_unclip_glsl, format, observed.size,
        UNIFORMS(U_PLANE("observed", observed), U_PLANE("rest", rest), U_PLANE("scene", scene)));
}

static imaging_plane despeckle(imaging *gpu, texfft_format format, imaging_plane plane)
{
    return imaging_map(gpu, embedded_despeckle_glsl, format, plane.size,
                       UNIFORMS(U_PLANE("plane", plane)));
}

/* The scene, or with `whole` the scene and the waves as they were before clipping. The fit is the
 * weighted one: in texture, the pixels that survive under a crest are the darker ones, which would
 * make the wave seem weaker than it is. */
static imaging_plane unclip(imaging *gpu, imaging_fit fit, imaging_plane observed, bool whole)
{
    imaging_plane fitted = imaging_fit_amplitudes(gpu, fit, observed), previous = {0};
    imaging_plane scene = imaging_without_waves(gpu, fitted, 1, observed);
    for (int round = 0; round < ROUNDS; round++) {
        const imaging_plane next =
            imaging_improve_amplitudes(gpu, fit, fitted, round ? previous : fitted, scene);
        imaging_replace(gpu, &previous, fitted);
        fitted = next;
        const imaging_plane rest = imaging_without_waves(gpu, fitted, 1, observed);
        for (int i = 0; i < FILLS_PER_ROUND; i++)
            imaging_replace(gpu, &scene, fill(gpu, TEXFFT_R32F, observed, rest, scene));
        imaging_give(gpu, rest);
    }
    if (whole)
        imaging_replace(gpu, &scene, imaging_without_waves(gpu, fitted, -1, scene));
    imaging_give(gpu, fitted);
    imaging_give(gpu, previous);
    return scene;
}

void imaging_refine_clipped_waves(imaging *gpu, const imaging_texture *source, double clipped,
                                  imaging_waves *waves)
{
    const imaging_fit fit = imaging_fit_create(gpu, waves, source->size);
    imaging_slopes slopes = {0};
    for (int channel = 0; channel < imaging_texture_colours(source); channel++) {
        const imaging_plane observed = imaging_load_plain(gpu, source, channel);
        imaging_add_slopes(gpu, fit, unclip(gpu, fit, observed, true), &slopes);
        imaging_give(gpu, observed);
    }
    imaging_fit_give(gpu, fit);
    imaging_follow_slopes(waves, &slopes, source->size, 1 - clipped);
}

imaging_plane imaging_repair_plane(imaging *gpu, const imaging_repair *repair, imaging_plane plane)
{
    if (repair->fit.waves.name)
        imaging_replace(gpu, &plane,
                        repair->unclip ? unclip(gpu, repair->fit, plane, false)
                                       : imaging_subtract_waves(gpu, repair->fit, plane));
    for (int i = 0; repair->despeckle && i < DESPECKLING_PASSES; i++)
        imaging_replace(gpu, &plane, despeckle(gpu, TEXFFT_R32F, plane));
    return plane;
}

static double mean_green(imaging *gpu, imaging_plane plane)
{
    double sum[4];
    imaging_read_texel(gpu, imaging_sum(gpu, plane), sum);
    imaging_give(gpu, plane);
    return sum[1] / (double)imaging_area(plane.size);
}

double imaging_clipped_part(imaging *gpu, imaging_plane plane)
{
    return mean_green(gpu, fill(gpu, TEXFFT_RG32F, plane, plane, plane));
}

double imaging_speckled_part(imaging *gpu, imaging_plane plane)
{
    return mean_green(gpu, despeckle(gpu, TEXFFT_RG32F, plane));
}
