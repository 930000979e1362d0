/* Any bytes are refused, or give a valid recipe that survives being written. */
#include "imaging/filter/recipe.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    imaging_recipe recipe, back;
    if (imaging_recipe_parse(&recipe, data, size) != TEXFFT_OK) {
        REQUIRE(imaging_recipe_is_empty(&recipe));
        return 0;
    }
    char *text = NULL;
    REQUIRE(imaging_recipe_check(&recipe) == TEXFFT_OK);
    REQUIRE(imaging_recipe_format(&recipe, &text) == TEXFFT_OK);
    REQUIRE(imaging_recipe_parse(&back, text, strlen(text)) == TEXFFT_OK);
    REQUIRE(imaging_recipe_equal(&recipe, &back));
    free(text);
    imaging_recipe_free(&back);
    imaging_recipe_free(&recipe);
    return 0;
}
