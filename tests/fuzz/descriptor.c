/* Any descriptor is refused, or gives a problem whose sizes are sound and whose output does not
 * overlap itself. The input is a list of edits to a valid descriptor. */
#include "api/validate.h"
#include "fuzz.h"

enum { SMALL_PLACES = 4096 };

/* Tries every pair of values the slow way, where there are few. */
static void check_distinct(const tf_array *array, size_t places)
{
    bool taken[SMALL_PLACES] = {false};
    for (size_t b = 0; b < array->batch; b++)
        for (size_t i = 0; i < array->extent[0]; i++)
            for (size_t j = 0; j < array->extent[1]; j++)
                for (size_t k = 0; k < array->extent[2]; k++) {
                    const size_t at = array->offset + b * array->distance + i * array->stride[0] +
                                      j * array->stride[1] + k * array->stride[2];
                    REQUIRE(at < places && !taken[at]);
                    taken[at] = true;
                }
}

static void check_array(const tf_problem *problem, const tf_array *array)
{
    for (int axis = 0; axis < TF_AXES; axis++)
        REQUIRE(array->extent[axis] >= 1 && array->extent[axis] <= problem->size[axis]);
    if (tf_is_texture(array)) {
        REQUIRE(array->per_texel >= 1 && array->per_texel <= 4);
        REQUIRE(tf_array_right(array) < SIZE_MAX && tf_array_bottom(array) < SIZE_MAX);
        return;
    }
    const size_t bytes = tf_array_bytes(array, problem->double_precision);
    const size_t places = bytes / tf_value_bytes(array->real, problem->double_precision);
    REQUIRE(bytes > 0 && bytes < SIZE_MAX);
    if (array == &problem->output && places <= SMALL_PLACES)
        check_distinct(array, places);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* An edit is a 32-bit word of the struct, a byte in it, and the value for that byte. */
    texfft_plan_desc desc = {.rank = 2, .size = {4, 6}};
    unsigned char *bytes = (unsigned char *)&desc;
    for (size_t i = 0; i + 3 <= size; i += 3)
        bytes[((size_t)4 * data[i] + data[i + 1] / 64) % sizeof desc] = data[i + 2];

    texfft_context_desc context = {0};
    memcpy(&context, data, size < sizeof context ? size : sizeof context);
    context.cache_directory = NULL;
    if (tf_validate_context(&context) != TEXFFT_OK)
        REQUIRE(texfft_last_error()[0]);

    tf_problem problem;
    tf_engine_options options;
    const texfft_status status = tf_validate_plan(&desc, &problem, &options);
    if (status != TEXFFT_OK) {
        REQUIRE(status == TEXFFT_ERROR_INVALID || status == TEXFFT_ERROR_UNSUPPORTED);
        return 0;
    }
    REQUIRE(problem.batch >= 1 && problem.scale > 0 && problem.scale <= 1);
    check_array(&problem, &problem.input);
    check_array(&problem, &problem.output);
    if (tf_is_convolution(problem.kind))
        check_array(&problem, &problem.kernel);
    return 0;
}
