/* Moving passes and notches between a recipe's screens and the picture as a whole. */
#include "imaging/filter/recipe.h"

#include "base/error.h"

#include <math.h>

/* Keeps the passes and notches of one screen, or of none, and makes them act everywhere. */
static void keep_only(imaging_recipe *recipe, int screen)
{
    size_t passes = 0, notches = 0;
    for (size_t i = 0; i < recipe->pass_count; i++)
        if (recipe->passes[i].screen == screen) {
            recipe->passes[passes] = recipe->passes[i];
            recipe->passes[passes++].screen = 0;
        }
    for (size_t i = 0; i < recipe->notch_count; i++)
        if (recipe->notches[i].screen == screen) {
            recipe->notches[notches] = recipe->notches[i];
            recipe->notches[notches++].screen = 0;
        }
    recipe->pass_count = passes;
    recipe->notch_count = notches;
    recipe->patterns = (imaging_patterns){0};
}

void imaging_recipe_remove_patterns(imaging_recipe *recipe)
{
    keep_only(recipe, 0);
}

texfft_status imaging_recipe_part(imaging_recipe *part, const imaging_recipe *recipe, int screen)
{
    TF_TRY(imaging_recipe_copy(part, recipe));
    keep_only(part, screen);
    if (screen > 0) {
        imaging_recipe_clear_strokes(part);
        part->drop_mean = part->unclip = part->despeckle = false;
        for (size_t i = 0; i < 2; i++)
            part->destripe[i] = part->stripes[i].remove = false;
        part->smoothing = recipe->patterns.screens[screen - 1].smoothing;
    }
    return TEXFFT_OK;
}

texfft_status imaging_recipe_add_screen(imaging_recipe *recipe, const imaging_screen *screen,
                                        const imaging_recipe *filter)
{
    imaging_recipe own;
    TF_TRY(imaging_recipe_copy(&own, filter));
    own.patterns = (imaging_patterns){1, .screens = {*screen}};
    own.patterns.screens[0].smoothing = own.smoothing;
    own.smoothing = (imaging_smoothing){0};
    for (size_t i = 0; i < own.pass_count; i++)
        own.passes[i].screen = 1;
    for (size_t i = 0; i < own.notch_count; i++)
        own.notches[i].screen = 1;
    const texfft_status status = imaging_recipe_merge(recipe, &own);
    imaging_recipe_free(&own);
    return status;
}

void imaging_recipe_everywhere(imaging_recipe *recipe)
{
    int coarsest = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < recipe->patterns.screen_count; i++) {
        const imaging_screen *screen = &recipe->patterns.screens[i];
        const imaging_point wave = screen->wave_count > 0
                                       ? screen->waves[0]
                                       : (imaging_point){1.0 / IMAGING_GRAIN_PERIOD, 0};
        coarsest = hypot(wave.fx, wave.fy) < lowest ? (int)i + 1 : coarsest;
        lowest = fmin(lowest, hypot(wave.fx, wave.fy));
    }
    if (coarsest > 0 && recipe->smoothing.level == 0)
        recipe->smoothing = recipe->patterns.screens[coarsest - 1].smoothing;
    for (size_t i = recipe->pass_count; i-- > 0;)
        if (recipe->passes[i].screen == 0 || recipe->passes[i].screen == coarsest)
            recipe->passes[i].screen = 0;
        else
            imaging_recipe_remove_pass(recipe, i);
    for (size_t i = 0; i < recipe->notch_count; i++)
        recipe->notches[i].screen = 0;
    recipe->patterns.screen_count = 0;
}
