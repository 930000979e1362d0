/* Recipes from JSON. */
#include "base/error.h"
#include "python/bridge/bridge.h"

#include <stdlib.h>

texfft_status texfft_python_parse_recipe(imaging_recipe **recipe, const char *json, size_t bytes)
{
    *recipe = calloc(1, sizeof **recipe);
    if (!*recipe)
        return TF_OUT_OF_MEMORY();
    return imaging_recipe_parse(*recipe, json, bytes);
}

void texfft_python_free_recipe(imaging_recipe *recipe)
{
    imaging_recipe_free(recipe);
    free(recipe);
}
