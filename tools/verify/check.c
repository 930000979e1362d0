/* Sets up what a case asks for, compares the plan with FFTW, and gives the verdict. */
#include "verify/check.h"

#include "math/integer.h"
#include "verify/laws.h"
#include "verify/reference.h"
#include "verify/rig.h"

#include "common/opengl.h"
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const verify_measure_names[VERIFY_MEASURES] = {
    "fftw", "impulse", "linearity", "shift", "parseval", "round-trip",
};

static verify_type type_of(const texfft_plan_desc *desc, verify_role role)
{
    const texfft_layout *layout = verify_layout(desc, role);
    if (layout->storage >= TEXFFT_TEXTURE)
        return verify_format_of(layout->format, true)->type;
    return desc->precision == TEXFFT_DOUBLE ? VERIFY_DOUBLE : VERIFY_FLOAT;
}

verify_type verify_output_type(const texfft_plan_desc *desc)
{
    return type_of(desc, VERIFY_OUTPUT);
}

double verify_bound(const texfft_plan_desc *desc)
{
    bool smooth = true, interpolated = false;
    for (int axis = TF_AXES - desc->rank; axis < TF_AXES; axis++) {
        const size_t length = verify_length(desc, axis);
        smooth &= tf_is_smooth(verify_period(desc, axis), TF_LARGEST_RADIX_PRIME);
        interpolated |= desc->schedule == TEXFFT_SCHEDULE_CLASSIC &&
                        desc->switch_stage[verify_desc_axis(desc, axis)] < tf_log2_ceil(length);
    }
    const double bound = desc->precision == TEXFFT_DOUBLE ? 5e-15
                         : interpolated                   ? 5e-6
                         : smooth                         ? 5e-7
                                                          : 1e-6;
    /* A convolution is two transforms, whose errors add as squares. */
    return tf_is_convolution(desc->kind) ? bound * M_SQRT2 : bound;
}

/* The relative L2 error of the values that the output stores, beyond their rounding. Where extents
 * keep only a few, those may be small by chance, so they count as no less than their share of the
 * whole result. */
static double stored_error(const verify_map *map, verify_type type, const verify_values *got,
                           const verify_values *wanted, size_t *worst)
{
    enum { FEW_NUMBERS = 32 };
    const size_t row_numbers = map->extent[2] * verify_parts(got), rows = verify_map_rows(map);
    long double miss = 0, energy = 0, whole = 0, largest = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t stored, first;
        verify_map_row(map, row, &stored, &first);
        for (size_t i = first; i < first + row_numbers; i++) {
            const long double number = verify_get(wanted, i);
            long double value = verify_get(got, i);
            /* A row's values all start in the same channel. */
            if (type < VERIFY_FLOAT)
                value = verify_unround(type, stored + i % verify_parts(got), (double)value, number);
            const long double difference = fabsl(value - number);
            if (!(difference <= largest)) {
                largest = difference;
                *worst = i;
            }
            if (!isfinite(difference))
                return NAN;
            miss += difference * difference;
            energy += number * number;
        }
    }
    if (rows * row_numbers < wanted->count) {
        for (size_t i = 0; i < wanted->count; i++)
            whole += verify_get(wanted, i) * verify_get(wanted, i);
        const size_t share = tf_min(tf_max(rows * row_numbers, FEW_NUMBERS), wanted->count);
        energy = fmaxl(energy, whole * (long double)share / (long double)wanted->count);
    }
    return (double)sqrtl(energy > 0 ? miss / energy : miss);
}

static texfft_status judge(const texfft_plan_desc *desc, const verify_values *got,
                           const verify_values *wanted, int run, verify_result *result)
{
    const verify_map map = verify_map_of(desc, VERIFY_OUTPUT, 0, 0);
    size_t worst = 0, place[TF_AXES];
    const double error = stored_error(&map, verify_output_type(desc), got, wanted, &worst),
                 bound = verify_bound(desc);
    result->measured = 1;
    result->bound[VERIFY_AGAINST_FFTW] = bound;
    if (!(error <= result->error[VERIFY_AGAINST_FFTW]))
        result->error[VERIFY_AGAINST_FFTW] = error;
    if (error <= bound)
        return TEXFFT_OK;
    const size_t array = verify_place(got, worst / verify_parts(got), place);
    const char *part = got->real ? "" : worst % 2 ? " (imaginary part)" : " (real part)";
    return TF_FAIL(TEXFFT_ERROR_DRIVER,
                   "the error of run %d is %.2e, above %.2e: value [%zu][%zu][%zu]%s of array %zu "
                   "is %.9Lg, not %.9Lg",
                   run + 1, error, bound, place[0], place[1], place[2], part, array,
                   verify_get(got, worst), verify_get(wanted, worst));
}

static texfft_status compare(const verify_rig *rig, uint64_t seed, verify_result *result)
{
    enum { SMALL_NUMBERS = 1 << 18 };
    const texfft_plan_desc *desc = &rig->desc;
    verify_values input = {0}, kernel = {0}, got = {0}, wanted = {0};
    texfft_status status = verify_values_create(&input, desc, VERIFY_INPUT);
    if (status == TEXFFT_OK && tf_is_convolution(desc->kind))
        status = verify_values_create(&kernel, desc, VERIFY_KERNEL);
    if (status == TEXFFT_OK)
        status = verify_values_create(&got, desc, VERIFY_OUTPUT);
    if (status == TEXFFT_OK)
        status = verify_values_create(&wanted, desc, VERIFY_OUTPUT);
    /* A second run shows a plan that counts on what its first run left behind. */
    const int runs = input.count <= SMALL_NUMBERS ? 2 : 1;
    for (int run = 0; run < runs && status == TEXFFT_OK; run++) {
        verify_fill(&input, 0, &seed);
        verify_fill(&kernel, 0.5, &seed); /* No gain is near zero, so no frequency hides. */
        status = verify_rig_run(rig, &input, &kernel, &got);
        if (status == TEXFFT_OK)
            status = verify_reference(desc, &input, &kernel, &wanted);
        if (status == TEXFFT_OK)
            status = judge(desc, &got, &wanted, run, result);
    }
    verify_values_destroy(&input);
    verify_values_destroy(&kernel);
    verify_values_destroy(&got);
    verify_values_destroy(&wanted);
    return status;
}

enum { SRGB_CODES = 256 };

/* Drivers decode sRGB only roughly. So this reads every code through a plan that transforms
 * nothing, and demands that each comes out nearer to its own value than to any other code's. */
static texfft_status learn_srgb(texfft_context *context, texfft_engine engine,
                                double decoded[SRGB_CODES])
{
    const texfft_plan_desc desc = {
        .rank = 2,
        .size = {16, SRGB_CODES / 16},
        .skip = {true, true},
        .kind = TEXFFT_DCT2,
        .engine = engine,
        .input = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_SRGB8_ALPHA8},
    };
    double exact[SRGB_CODES];
    for (int code = 0; code < SRGB_CODES; code++)
        exact[code] = verify_load(&(uint8_t){(uint8_t)code}, VERIFY_SRGB8, 0);
    verify_values input = verify_shape(&desc, VERIFY_INPUT), output = input;
    input.numbers = exact;
    output.numbers = decoded;
    verify_rig rig;
    texfft_status status = verify_rig_create(&rig, context, &desc, false);
    if (status == TEXFFT_OK)
        status = verify_rig_run(&rig, &input, NULL, &output);
    verify_rig_destroy(&rig);
    TF_TRY(status);
    for (int code = 0; code < SRGB_CODES; code++) {
        uint8_t nearest = 0;
        verify_store(&nearest, VERIFY_SRGB8, 0, decoded[code]);
        if (nearest != code || decoded[code] < 0)
            return TF_FAIL(TEXFFT_ERROR_DRIVER, "sRGB code %d is read as %g, not %g", code,
                           decoded[code], exact[code]);
    }
    return TEXFFT_OK;
}

/* Why the device cannot be asked to run a plan, or null. */
static const char *find_lack(const texfft_device_info *device, const texfft_plan_desc *desc)
{
    if (desc->engine == TEXFFT_ENGINE_COMPUTE && !device->compute)
        return "the device has no compute shaders";
    if (desc->precision == TEXFFT_DOUBLE && !device->double_precision)
        return "the device has no double precision";
    if (!verify_textures_fit(desc, verify_texture_limits_of(device)))
        return "the device has no texture of that size";
    if (!verify_has_format(desc->input.format) || !verify_has_format(desc->kernel.format) ||
        !verify_has_format(desc->output.format))
        return "the device has no textures of 16-bit integers";
    /* OpenGL promises every other format as a target. */
    if (desc->output.storage >= TEXFFT_TEXTURE &&
        (desc->output.format == TEXFFT_RGB16F || desc->output.format == TEXFFT_RGB32F) &&
        !verify_can_render(desc))
        return "the device cannot render to that format";
    return NULL;
}

static bool use_decimal_comma(void)
{
    static const char *const names[] = {"de_DE.UTF-8", "fr_FR.UTF-8", "es_ES.UTF-8",
                                        "it_IT.UTF-8", "pt_BR.UTF-8", "ru_RU.UTF-8",
                                        "nl_NL.UTF-8", "pl_PL.UTF-8", ""};
    for (size_t i = 0; i < TF_COUNT(names); i++)
        if (setlocale(LC_NUMERIC, names[i]) && strcmp(localeconv()->decimal_point, ",") == 0)
            return true;
    return false;
}

static void conclude(verify_result *result, verify_verdict verdict, const char *reason)
{
    result->verdict = verdict;
    snprintf(result->reason, sizeof result->reason, "%s", reason);
}

static void check_in(texfft_context *context, const verify_case *test, verify_result *result)
{
    const char *lack = find_lack(texfft_context_device(context), &test->plan);
    if (!lack && test->decimal_comma && !use_decimal_comma())
        lack = "no locale with a decimal comma is installed";
    verify_rig rig = {0};
    texfft_status status =
        lack ? TEXFFT_OK : verify_rig_create(&rig, context, &test->plan, test->atlas);
    if (test->decimal_comma)
        setlocale(LC_NUMERIC, "C");
    if (lack) {
        conclude(result, VERIFY_SKIPPED, lack);
        return;
    }
    if (rig.plan) {
        result->engine = texfft_plan_describe(rig.plan)->engine;
        tf_text_add(&result->description, texfft_plan_describe(rig.plan)->description);
    }
    double srgb[SRGB_CODES] = {0};
    if (status == TEXFFT_OK && (type_of(&test->plan, VERIFY_INPUT) == VERIFY_SRGB8 ||
                                type_of(&test->plan, VERIFY_KERNEL) == VERIFY_SRGB8)) {
        status = learn_srgb(context, result->engine, srgb);
        rig.srgb = srgb;
    }
    if (status == TEXFFT_OK)
        status = compare(&rig, test->seed, result);
    if (status == TEXFFT_OK && test->laws)
        status = verify_laws(context, &rig, test->seed, result);
    if (status != TEXFFT_OK)
        conclude(result, VERIFY_FAILED, texfft_last_error());
    verify_rig_destroy(&rig);
}

void verify_check(texfft_context *context, const verify_case *test, verify_result *result)
{
    *result = (verify_result){.verdict = VERIFY_PASSED};
    /* An error that earlier work left is not this case's. A lost context reports one for ever. */
    for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; i++)
        continue;
    if (!verify_case_is_limited(test)) {
        check_in(context, test, result);
        return;
    }
    const texfft_context_desc desc = {.flags = test->context_flags, .limits = test->limits};
    texfft_context *limited;
    if (texfft_context_create(&limited, &desc) == TEXFFT_OK)
        check_in(limited, test, result);
    else
        conclude(result, VERIFY_FAILED, texfft_last_error());
    texfft_context_destroy(limited);
}

texfft_status verify_one(texfft_context *context, const verify_case *test)
{
    verify_result result;
    verify_check(context, test, &result);
    tf_text_free(&result.description);
    if (result.verdict == VERIFY_PASSED)
        return TEXFFT_OK;
    return TF_FAIL(result.verdict == VERIFY_SKIPPED ? TEXFFT_ERROR_UNSUPPORTED
                                                    : TEXFFT_ERROR_DRIVER,
                   "%s, in '%s'", result.reason, verify_case_print(test).text);
}

texfft_status verify_desc(texfft_context *context, const texfft_plan_desc *desc)
{
    return verify_one(context, &(verify_case){.plan = *desc});
}

texfft_status verify_text(texfft_context *context, const char *text)
{
    verify_case test;
    TF_TRY(verify_case_parse(&test, text));
    return verify_one(context, &test);
}
