/* Calls FFTW's guru interface: in double for single-precision plans, in long double for double. */
#include "verify/reference.h"

#include "base/error.h"
#include "base/system.h"
#include "verify/layout.h"

#include <fftw3.h>
#include <math.h>

/* The axes that FFTW transforms, and those that it loops over. */
typedef struct geometry {
    fftw_iodim64 axes[TF_AXES], loops[TF_AXES + 1];
    int rank, loop_count;
    fftw_r2r_kind kinds[TF_AXES];
} geometry;

/* From TEXFFT_DCT1 on. */
static const fftw_r2r_kind real_to_real[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01,
                                             FFTW_REDFT11, FFTW_RODFT00, FFTW_RODFT10,
                                             FFTW_RODFT01, FFTW_RODFT11};

static geometry measure(const texfft_plan_desc *desc, const verify_values *from,
                        const verify_values *to)
{
    fftw_iodim64 all[TF_AXES];
    ptrdiff_t from_stride = 1, to_stride = 1;
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        const size_t length = from->real ? from->size[axis] : to->size[axis];
        all[axis] = (fftw_iodim64){(ptrdiff_t)length, from_stride, to_stride};
        from_stride *= (ptrdiff_t)from->size[axis];
        to_stride *= (ptrdiff_t)to->size[axis];
    }
    geometry shape = {.loops = {{(ptrdiff_t)from->batch, from_stride, to_stride}}, .loop_count = 1};
    for (int axis = TF_AXES - desc->rank; axis < TF_AXES; axis++) {
        if (desc->skip[verify_desc_axis(desc, axis)])
            shape.loops[shape.loop_count++] = all[axis];
        else
            shape.axes[shape.rank++] = all[axis];
    }
    for (int i = 0; i < shape.rank && tf_is_real_to_real(desc->kind); i++)
        shape.kinds[i] = real_to_real[desc->kind - TEXFFT_DCT1];
    return shape;
}

/* FFTW's precisions differ only in the prefix of their names. */
#define DEFINE_TRANSFORM(name, prefix)                                                             \
    static bool name(const geometry *g, const verify_values *from, const verify_values *to,        \
                     int sign)                                                                     \
    {                                                                                              \
        const prefix##plan plan =                                                                  \
            from->real && to->real                                                                 \
                ? prefix##plan_guru64_r2r(g->rank, g->axes, g->loop_count, g->loops,               \
                                          from->numbers, to->numbers, g->kinds, FFTW_ESTIMATE)     \
            : from->real ? prefix##plan_guru64_dft_r2c(g->rank, g->axes, g->loop_count, g->loops,  \
                                                       from->numbers, to->numbers, FFTW_ESTIMATE)  \
            : to->real   ? prefix##plan_guru64_dft_c2r(g->rank, g->axes, g->loop_count, g->loops,  \
                                                       from->numbers, to->numbers, FFTW_ESTIMATE)  \
                         : prefix##plan_guru64_dft(g->rank, g->axes, g->loop_count, g->loops,      \
                                                   from->numbers, to->numbers, sign, FFTW_ESTIMATE); \
        if (!plan)                                                                                 \
            return false;                                                                          \
        prefix##execute(plan);                                                                     \
        prefix##destroy_plan(plan);                                                                \
        return true;                                                                               \
    }

DEFINE_TRANSFORM(transform_double, fftw_)
DEFINE_TRANSFORM(transform_extended, fftwl_)

static texfft_status transform(const texfft_plan_desc *desc, const verify_values *from,
                               const verify_values *to, int sign)
{
    enum { NUMBERS_WORTH_THREADS = 1 << 23 };
    if (!from->extended && fftw_init_threads())
        fftw_plan_with_nthreads(from->count < NUMBERS_WORTH_THREADS ? 1 : (int)tf_cores());
    const geometry shape = measure(desc, from, to);
    if (!(from->extended ? transform_extended : transform_double)(&shape, from, to, sign))
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "FFTW has no plan for the reference");
    return TEXFFT_OK;
}

static void multiply(const verify_values *spectrum, const verify_values *kernel, bool conjugate)
{
    const size_t parts = verify_parts(kernel);
    for (size_t i = 0, k = 0; i < spectrum->count; i += 2, k += parts) {
        k = k == kernel->count ? 0 : k; /* One kernel may serve the whole batch. */
        const long double a = verify_get(spectrum, i), b = verify_get(spectrum, i + 1);
        const long double c = verify_get(kernel, k);
        const long double d = kernel->real ? 0 : verify_get(kernel, k + 1) * (conjugate ? -1 : 1);
        verify_set(spectrum, i, a * c - b * d);
        verify_set(spectrum, i + 1, a * d + b * c);
    }
}

static texfft_status convolve(const texfft_plan_desc *desc, const verify_values *input,
                              const verify_values *kernel, const verify_values *output)
{
    verify_values spectrum;
    TF_TRY(verify_values_create(&spectrum, desc, VERIFY_SPECTRUM));
    texfft_status status = transform(desc, input, &spectrum, FFTW_FORWARD);
    if (status == TEXFFT_OK) {
        multiply(&spectrum, kernel, desc->flags & TEXFFT_PLAN_CORRELATE);
        status = transform(desc, &spectrum, output, FFTW_BACKWARD);
    }
    verify_values_destroy(&spectrum);
    return status;
}

/* The factor on index i of a transformed axis. */
typedef long double weight(const texfft_plan_desc *desc, int axis, size_t i);

static long double window(const texfft_plan_desc *desc, int axis, size_t i)
{
    const verify_map map = verify_map_of(desc, VERIFY_INPUT, 0, 0);
    if (map.extent[axis] == 1 || i >= map.extent[axis])
        return 1;
    const long double angle =
        8 * atanl(1) * (long double)verify_map_index(&map, axis, i) / (long double)map.extent[axis];
    switch (desc->input.window) {
    case TEXFFT_WINDOW_HANN:
        return (1 - cosl(angle)) / 2;
    case TEXFFT_WINDOW_HAMMING:
        return 0.54L - 0.46L * cosl(angle);
    default:
        return 0.42L - 0.5L * cosl(angle) + 0.08L * cosl(2 * angle);
    }
}

/* What makes FFTW's sums orthogonal, as scipy.fft documents it. */
static long double orthogonal_input(const texfft_plan_desc *desc, int axis, size_t i)
{
    const bool first = i == 0 && (desc->kind == TEXFFT_DCT1 || desc->kind == TEXFFT_DCT3);
    const bool last = i + 1 == verify_length(desc, axis) &&
                      (desc->kind == TEXFFT_DCT1 || desc->kind == TEXFFT_DST3);
    return first || last ? sqrtl(2) : 1;
}

static long double orthogonal_output(const texfft_plan_desc *desc, int axis, size_t i)
{
    const bool first = i == 0 && (desc->kind == TEXFFT_DCT1 || desc->kind == TEXFFT_DCT2);
    const bool last = i + 1 == verify_length(desc, axis) &&
                      (desc->kind == TEXFFT_DCT1 || desc->kind == TEXFFT_DST2);
    return first || last ? sqrtl(0.5L) : 1;
}

static void weigh(const texfft_plan_desc *desc, const verify_values *values, weight *factor_of)
{
    size_t run = verify_parts(values); /* The numbers from one index of the axis to the next. */
    for (int axis = TF_LAST_AXIS; axis >= TF_AXES - desc->rank; run *= values->size[axis--]) {
        if (desc->skip[verify_desc_axis(desc, axis)])
            continue;
        for (size_t i = 0; i < values->size[axis]; i++) {
            const long double factor = factor_of(desc, axis, i);
            for (size_t at = i * run; factor != 1 && at < values->count;
                 at += run * values->size[axis])
                for (size_t n = at; n < at + run; n++)
                    verify_set(values, n, factor * verify_get(values, n));
        }
    }
}

texfft_status verify_reference(const texfft_plan_desc *desc, const verify_values *input,
                               const verify_values *kernel, const verify_values *output)
{
    const int sign = desc->kind == TEXFFT_INVERSE ? FFTW_BACKWARD : FFTW_FORWARD;
    const bool orthogonal = tf_is_real_to_real(desc->kind) && desc->norm == TEXFFT_NORM_ORTHO;
    if (desc->input.window != TEXFFT_WINDOW_NONE)
        weigh(desc, input, window);
    if (orthogonal)
        weigh(desc, input, orthogonal_input);
    TF_TRY(tf_is_convolution(desc->kind) ? convolve(desc, input, kernel, output)
                                         : transform(desc, input, output, sign));
    if (orthogonal)
        weigh(desc, output, orthogonal_output);
    const long double scale = verify_scale(desc);
    for (size_t i = 0; scale != 1 && i < output->count; i++)
        verify_set(output, i, verify_get(output, i) * scale);
    return TEXFFT_OK;
}
