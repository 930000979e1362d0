/* Any descriptor is refused, or gives a problem whose sizes are sound and whose output does not
 * overlap itself. The input is a list of edits to a valid descriptor. */
#include "api/validate.h"
#include "fuzz.h"
#include "math/cosine.h"
#include "math/integer.h"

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
    for (int axis = 0; axis < TF_AXES; axis++) {
        REQUIRE(array->extent[axis] >= 1 && array->extent[axis] <= problem->size[axis]);
        REQUIRE(!array->centred[axis] ||
                (!problem->skip[axis] && array->extent[axis] == problem->size[axis]));
    }
    REQUIRE(array->window <=
            (array == &problem->input ? TEXFFT_WINDOW_BLACKMAN : TEXFFT_WINDOW_NONE));
    if (tf_is_texture(array)) {
        REQUIRE(array->per_texel >= 1 && array->per_texel <= 4);
        REQUIRE(tf_array_right(array) < SIZE_MAX && tf_array_bottom(array) < SIZE_MAX);
        REQUIRE(array->level >= 0 && array->level <= 30 && array->layer >= 0);
        REQUIRE(tf_has_layers(array) ? tf_array_back(array) < SIZE_MAX : tf_array_back(array) == 1);
        REQUIRE(tf_arrays_share_texels(array, array));
        return;
    }
    const size_t bytes = tf_array_bytes(array, problem->double_precision);
    const size_t places = bytes / tf_value_bytes(array->real, problem->double_precision);
    REQUIRE(bytes > 0 && bytes < SIZE_MAX);
    if (array == &problem->output && places <= SMALL_PLACES)
        check_distinct(array, places);
}

/* The operations lead from the input's extents to the output's, and taps stay in their lines. */
static void check_operations(const tf_problem *problem)
{
    const tf_operations list = tf_lower(problem);
    const size_t *extent = problem->input.extent;
    for (const tf_operation *at = list.at; at < list.at + list.count; extent = at++->after) {
        REQUIRE(memcmp(at->before, extent, sizeof at->before) == 0);
        for (int end = 0; end < 4 && tf_is_real_to_real(problem->kind); end++) {
            const tf_taps taps = tf_cosine_taps(at, problem->orthogonal, (tf_cosine_side)(end / 2),
                                                end % 2 ? at->length - 1 : 0);
            for (int tap = 0; tap < taps.count; tap++)
                REQUIRE(taps.at[tap].place < tf_cosine_points(at));
        }
    }
    REQUIRE(memcmp(extent, problem->output.extent, sizeof problem->output.extent) == 0);
}

static void check_fast_size(size_t size)
{
    const size_t any = texfft_next_fast_size(size, false), even = texfft_next_fast_size(size, true);
    REQUIRE(any == 0 || (any >= size && tf_is_smooth(any, 7)));
    REQUIRE(even == 0 || (even >= any && tf_is_smooth(even, 7)));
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

    check_fast_size(desc.size[0]);
    tf_problem problem;
    tf_engine_options options;
    const texfft_status status = tf_validate_plan(&desc, &problem, &options);
    if (status != TEXFFT_OK) {
        REQUIRE(status == TEXFFT_ERROR_INVALID || status == TEXFFT_ERROR_UNSUPPORTED);
        return 0;
    }
    REQUIRE(problem.batch >= 1 && problem.scale > 0 && problem.scale <= 1);
    check_operations(&problem);
    check_array(&problem, &problem.input);
    check_array(&problem, &problem.output);
    if (tf_is_convolution(problem.kind))
        check_array(&problem, &problem.kernel);
    return 0;
}
