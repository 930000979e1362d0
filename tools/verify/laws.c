/* Any linear map that sends an impulse to a wave, and a shift to a turn of phase, is the DFT. So
 * these laws judge a plan without trusting another FFT. */
#include "verify/laws.h"

#include <math.h>

/* Random x and its spectrum, and room for a second pair and for what a law predicts. */
typedef struct workspace {
    texfft_context *context;
    const verify_rig *rig;
    verify_values x, x_spectrum, y, y_spectrum, predicted;
    uint64_t seed;
} workspace;

/* Multiplies each value [k] by exp(-2 pi i shift . k / n). */
static void turn(const texfft_plan_desc *desc, const verify_values *spectrum,
                 const size_t shift[TF_AXES])
{
    const long double full_turn = 8 * atanl(1);
    for (size_t i = 0; i < spectrum->count; i += 2) {
        size_t place[TF_AXES];
        verify_place(spectrum, i / 2, place);
        long double turns = 0;
        for (int axis = 0; axis < TF_AXES; axis++) {
            const size_t length = verify_length(desc, axis);
            turns += (long double)(shift[axis] * place[axis] % length) / (long double)length;
        }
        const long double c = cosl(full_turn * turns), s = -sinl(full_turn * turns);
        const long double a = verify_get(spectrum, i), b = verify_get(spectrum, i + 1);
        verify_set(spectrum, i, a * c - b * s);
        verify_set(spectrum, i + 1, a * s + b * c);
    }
}

/* From 1 to n - 1 along each transformed axis. */
static void draw_shift(workspace *work, size_t shift[TF_AXES])
{
    for (int axis = 0; axis < TF_AXES; axis++) {
        const size_t length = verify_length(&work->rig->desc, axis);
        shift[axis] = length > 1 ? 1 + verify_random(&work->seed) % (length - 1) : 0;
    }
}

static texfft_status compare_with_prediction(const workspace *work, double *error)
{
    TF_TRY(verify_rig_run(work->rig, &work->y, NULL, &work->y_spectrum));
    *error = verify_error(&work->y_spectrum, &work->predicted);
    return TEXFFT_OK;
}

static texfft_status impulse(workspace *work, double *error)
{
    const texfft_plan_desc *desc = &work->rig->desc;
    const size_t parts = verify_parts(&work->y);
    size_t at[TF_AXES], place[TF_AXES];
    draw_shift(work, at);
    for (size_t i = 0; i < work->y.count; i++) {
        verify_place(&work->y, i / parts, place);
        bool here = i % parts == 0;
        for (int axis = 0; axis < TF_AXES; axis++)
            here &= verify_length(desc, axis) == 1 || place[axis] == at[axis];
        verify_set(&work->y, i, here);
    }
    const long double scale = verify_scale(desc);
    for (size_t i = 0; i < work->predicted.count; i++)
        verify_set(&work->predicted, i, i % 2 ? 0 : scale);
    turn(desc, &work->predicted, at);
    return compare_with_prediction(work, error);
}

static texfft_status linearity(workspace *work, double *error)
{
    const long double a = 0.6L, b = -0.8L;
    verify_fill(&work->y, 0, &work->seed);
    TF_TRY(verify_rig_run(work->rig, &work->y, NULL, &work->y_spectrum));
    for (size_t i = 0; i < work->predicted.count; i++)
        verify_set(&work->predicted, i,
                   a * verify_get(&work->x_spectrum, i) + b * verify_get(&work->y_spectrum, i));
    for (size_t i = 0; i < work->y.count; i++)
        verify_set(&work->y, i, a * verify_get(&work->x, i) + b * verify_get(&work->y, i));
    return compare_with_prediction(work, error);
}

static texfft_status shift(workspace *work, double *error)
{
    const size_t parts = verify_parts(&work->x), *size = work->x.size;
    size_t by[TF_AXES], place[TF_AXES];
    draw_shift(work, by);
    for (size_t i = 0; i < work->x.count; i++) {
        size_t moved = verify_place(&work->x, i / parts, place);
        for (int axis = 0; axis < TF_AXES; axis++)
            moved = moved * size[axis] + (place[axis] + by[axis]) % size[axis];
        verify_set(&work->y, moved * parts + i % parts, verify_get(&work->x, i));
    }
    for (size_t i = 0; i < work->predicted.count; i++)
        verify_set(&work->predicted, i, verify_get(&work->x_spectrum, i));
    turn(&work->rig->desc, &work->predicted, by);
    return compare_with_prediction(work, error);
}

static texfft_status parseval(workspace *work, double *error)
{
    const verify_values *x = &work->x, *spectrum = &work->x_spectrum;
    long double signal_energy = 0, spectrum_energy = 0;
    for (size_t i = 0; i < x->count; i++)
        signal_energy += verify_get(x, i) * verify_get(x, i);
    for (size_t i = 0; i < spectrum->count; i++) {
        /* In half a spectrum, each value stands for its mirror image too, unless it is its own. */
        const size_t k = i / 2 % spectrum->size[TF_LAST_AXIS];
        const bool mirrored = x->real && k != 0 && 2 * k != x->size[TF_LAST_AXIS];
        spectrum_energy += (mirrored ? 2 : 1) * verify_get(spectrum, i) * verify_get(spectrum, i);
    }
    const texfft_plan_desc *desc = &work->rig->desc;
    const long double gain = verify_scale(desc) * sqrtl((long double)verify_points(desc));
    *error = (double)fabsl(sqrtl(spectrum_energy / signal_energy) / gain - 1);
    return TEXFFT_OK;
}

static texfft_status round_trip(workspace *work, double *error)
{
    const texfft_plan_desc *forward = &work->rig->desc;
    texfft_plan_desc desc = *forward;
    desc.kind = work->x.real ? TEXFFT_COMPLEX_TO_REAL : TEXFFT_INVERSE;
    desc.input = forward->output;
    desc.output = forward->input;
    /* Unscaled both ways, the trip would multiply by N. */
    desc.norm = desc.norm == TEXFFT_NORM_NONE ? TEXFFT_NORM_BACKWARD : desc.norm;
    verify_rig back;
    texfft_status status = verify_rig_create(&back, work->context, &desc, work->rig->atlas);
    if (status == TEXFFT_OK)
        status = verify_rig_run(&back, &work->x_spectrum, NULL, &work->y);
    if (status == TEXFFT_OK)
        *error = verify_error(&work->y, &work->x);
    verify_rig_destroy(&back);
    return status;
}

/* A law that sets one run of the plan against another allows the errors of both, added as
 * squares. */
static const struct {
    texfft_status (*measure)(workspace *work, double *error);
    double allowance;
} laws[VERIFY_MEASURES] = {
    [VERIFY_IMPULSE] = {impulse, 1},
    [VERIFY_LINEARITY] = {linearity, M_SQRT2},
    [VERIFY_SHIFT] = {shift, M_SQRT2},
    [VERIFY_PARSEVAL] = {parseval, 1},
    [VERIFY_ROUND_TRIP] = {round_trip, M_SQRT2},
};

static texfft_status try_laws(workspace *work, verify_result *result)
{
    const texfft_plan_desc *desc = &work->rig->desc;
    TF_TRY(verify_values_create(&work->x, desc, VERIFY_INPUT));
    TF_TRY(verify_values_create(&work->y, desc, VERIFY_INPUT));
    TF_TRY(verify_values_create(&work->x_spectrum, desc, VERIFY_OUTPUT));
    TF_TRY(verify_values_create(&work->y_spectrum, desc, VERIFY_OUTPUT));
    TF_TRY(verify_values_create(&work->predicted, desc, VERIFY_OUTPUT));
    verify_fill(&work->x, 0, &work->seed);
    TF_TRY(verify_rig_run(work->rig, &work->x, NULL, &work->x_spectrum));
    texfft_status status = TEXFFT_OK;
    for (int law = VERIFY_IMPULSE; law < VERIFY_MEASURES; law++) {
        TF_TRY(laws[law].measure(work, &result->error[law]));
        result->bound[law] = verify_bound(desc) * laws[law].allowance;
        result->measured = law + 1;
        if (status == TEXFFT_OK && !(result->error[law] <= result->bound[law]))
            status = TF_FAIL(TEXFFT_ERROR_DRIVER, "the %s error is %.2e, above %.2e",
                             verify_measure_names[law], result->error[law], result->bound[law]);
    }
    return status;
}

texfft_status verify_laws(texfft_context *context, const verify_rig *rig, uint64_t seed,
                          verify_result *result)
{
    if (rig->desc.kind != TEXFFT_FORWARD && rig->desc.kind != TEXFFT_REAL_TO_COMPLEX)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the laws are for forward and r2c cases");
    workspace work = {.context = context, .rig = rig, .seed = ~seed};
    const texfft_status status = try_laws(&work, result);
    verify_values_destroy(&work.x);
    verify_values_destroy(&work.y);
    verify_values_destroy(&work.x_spectrum);
    verify_values_destroy(&work.y_spectrum);
    verify_values_destroy(&work.predicted);
    return status;
}
