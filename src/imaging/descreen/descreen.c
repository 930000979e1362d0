/* Automatic descreening. The picture's whole spectrum shows what fills the frame. Small blocks then
 * show the screens that fill only a part of it, and the bands that change across it. */
#include "imaging/descreen/descreen.h"

#include "imaging/descreen/drift.h"
#include "imaging/descreen/grain.h"
#include "imaging/descreen/page.h"
#include "imaging/descreen/peaks.h"
#include "imaging/descreen/subject.h"
#include "imaging/tiles/tiles.h"

#include <stdlib.h>

/* Of a picture that the GPU cannot hold, the middle stands for the whole. Its data is null if the
 * picture fits. */
static imaging_picture stand_in(imaging *gpu, const imaging_picture *picture)
{
    enum { LARGEST_PIECE = 4096 };
    if (imaging_fits(gpu, picture))
        return (imaging_picture){0};
    return imaging_cut(
        gpu, picture,
        imaging_middle(picture, imaging_workable_side(gpu, picture, LARGEST_PIECE), 1));
}

/* Bands take the place of notches that could only smear them. Other steady waves stay. */
static void add_bands(imaging *gpu, const imaging_picture *picture, double strength,
                      imaging_pattern *whole)
{
    imaging_patterns found = {0};
    imaging_find_bands(gpu, picture, strength, whole, &found);
    if (found.band_count == 0)
        return;
    const imaging_point first = {found.bands[0].fx, found.bands[0].fy};
    if (!whole->steady) {
        imaging_recipe_free(&whole->recipe);
        whole->findings = (imaging_findings){.strongest = first, .kept = first};
    }
    if (strength <= IMAGING_CAUTIOUS)
        return;
    imaging_recipe *recipe = &whole->recipe;
    const double bin = 1 / fmin((double)picture->width, (double)picture->height);
    for (const imaging_band *band = found.bands; band < found.bands + found.band_count; band++)
        for (size_t i = recipe->notch_count; i-- > 0;)
            if (imaging_separation((imaging_point){recipe->notches[i].fx, recipe->notches[i].fy},
                                   (imaging_point){band->fx, band->fy}) < band->spread + 3 * bin)
                imaging_recipe_remove_notch(recipe, i);
    recipe->patterns = found;
    whole->findings.peaks = recipe->notch_count + found.band_count;
    whole->findings.bands = found.band_count;
    whole->findings.doubtful |= !whole->steady;
}

/* A signed type's range has zero in its middle, but most data in it rises from zero as from black.
 * The scale stays, so the recipe's levels are right for either. */
static void make_zero_black(const imaging_picture *picture, const imaging_units *units)
{
    const double zero = -units->offset[0] / units->scale;
    if (!(zero > 0))
        return;
    const imaging_survey survey = imaging_survey_of(picture);
    if (zero - survey.least > (survey.most - zero) / 4)
        return;
    float *samples = picture->data;
    for (size_t pixel = 0; pixel < imaging_pixels(picture); pixel++)
        for (size_t channel = 0; channel < imaging_colours(picture); channel++)
            samples[pixel * picture->channels + channel] -= (float)zero;
}

/* The picture is a work's source. If its units have an offset, it is a copy and may be changed. */
static void descreen(imaging *gpu, const imaging_picture *picture, const imaging_units *units,
                     double strength, imaging_recipe *recipe, imaging_findings *findings)
{
    imaging_findings found = {0};
    if (!(strength >= 0.01 && strength <= 100) && imaging_ok(gpu))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_INVALID,
                                  "the strength is %g, but must be from 0.01 to 100", strength));
    if (imaging_ok(gpu))
        make_zero_black(picture, units);
    const imaging_picture middle = stand_in(gpu, picture);
    const imaging_sheet sheet = imaging_upload_sheet(gpu, middle.data ? &middle : picture);
    imaging_pattern whole = imaging_find_pattern(gpu, &sheet, strength, IMAGING_WHOLE, 0);
    if (!whole.settled && imaging_ok(gpu))
        imaging_find_screens(gpu, picture, &sheet, strength, &whole, recipe, &found);
    imaging_give_texture(gpu, &sheet.texture);
    free(middle.data);
    if (!whole.settled && (found.screens > 0 || !whole.findings.halftone) && imaging_ok(gpu))
        imaging_find_grain(gpu, picture, strength, recipe, &found);
    if (found.screens > 0) {
        imaging_recipe_free(&whole.recipe);
    } else {
        if (!whole.settled && !whole.recipe.unclip && !whole.findings.halftone && imaging_ok(gpu))
            add_bands(gpu, picture, strength, &whole);
        *recipe = whole.recipe;
        found = whole.findings;
    }
    if (findings)
        *findings = found;
}

void imaging_descreen_texture(imaging *gpu, const imaging_texture *source, double strength,
                              imaging_recipe *recipe, imaging_findings *findings)
{
    imaging_picture picture = {(size_t)source->size.width, (size_t)source->size.height,
                               (size_t)source->channels, source->sample, .alpha = source->alpha};
    *recipe = (imaging_recipe){0};
    picture.data = imaging_allocate(gpu, imaging_picture_bytes(&picture), 1);
    imaging_download(gpu, source, &picture);
    descreen(gpu, &picture, source->units, strength, recipe, findings);
    free(picture.data);
}

texfft_status imaging_descreen(imaging *gpu, const imaging_picture *source, double strength,
                               imaging_recipe *recipe, imaging_findings *findings)
{
    *recipe = (imaging_recipe){0};
    imaging_work work;
    TF_TRY(
        imaging_normalise(&work, source, NULL, (imaging_needs){.pedestal = true, .levels = true}));
    imaging_begin(gpu);
    imaging_set_subject(gpu, (imaging_size){(int)source->width, (int)source->height});
    descreen(gpu, &work.source, &work.units, strength, recipe, findings);
    const texfft_status status = imaging_denormalise(&work, imaging_end(gpu));
    if (status != TEXFFT_OK)
        imaging_recipe_free(recipe);
    return status;
}
