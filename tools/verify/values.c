/* The shapes that a descriptor implies, worked out apart from the library. */
#include "verify/values.h"

#include "base/error.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

size_t verify_length(const texfft_plan_desc *desc, int axis)
{
    const int own = verify_desc_axis(desc, axis);
    return own < 0 || desc->skip[own] ? 1 : desc->size[own];
}

size_t verify_period(const texfft_plan_desc *desc, int axis)
{
    const int own = verify_desc_axis(desc, axis);
    const size_t length = verify_length(desc, axis);
    if (own < 0 || desc->skip[own] || !tf_is_real_to_real(desc->kind))
        return length;
    return 2 * (length + (desc->kind == TEXFFT_DST1) - (desc->kind == TEXFFT_DCT1));
}

size_t verify_points(const texfft_plan_desc *desc)
{
    return verify_length(desc, 0) * verify_length(desc, 1) * verify_length(desc, 2);
}

long double verify_scale(const texfft_plan_desc *desc)
{
    const long double points =
        (long double)(verify_period(desc, 0) * verify_period(desc, 1) * verify_period(desc, 2));
    const bool inverse = desc->kind == TEXFFT_INVERSE || desc->kind == TEXFFT_COMPLEX_TO_REAL;
    if (desc->norm == TEXFFT_NORM_NONE)
        return 1;
    if (tf_is_convolution(desc->kind))
        return 1 / points;
    if (desc->norm == TEXFFT_NORM_ORTHO)
        return 1 / sqrtl(points);
    return inverse == (desc->norm == TEXFFT_NORM_BACKWARD) ? 1 / points : 1;
}

bool verify_is_half_spectrum(const texfft_plan_desc *desc, verify_role role)
{
    const bool signal = role == VERIFY_INPUT    ? desc->kind != TEXFFT_COMPLEX_TO_REAL
                        : role == VERIFY_OUTPUT ? desc->kind != TEXFFT_REAL_TO_COMPLEX
                                                : false;
    return !signal && tf_is_real(desc->kind);
}

verify_values verify_shape(const texfft_plan_desc *desc, verify_role role)
{
    const bool halved = verify_is_half_spectrum(desc, role);
    verify_values shape = {.batch = tf_max(desc->batch, 1),
                           .real = (tf_is_real(desc->kind) && !halved) ||
                                   tf_is_real_to_real(desc->kind),
                           .extended = desc->precision == TEXFFT_DOUBLE};
    for (int axis = 0; axis < TF_AXES; axis++) {
        const int own = verify_desc_axis(desc, axis);
        shape.size[axis] = own < 0 ? 1 : desc->size[own];
    }
    if (halved)
        shape.size[TF_LAST_AXIS] = shape.size[TF_LAST_AXIS] / 2 + 1;
    if (role == VERIFY_KERNEL) {
        shape.real = desc->flags & TEXFFT_PLAN_MASK;
        shape.batch = desc->flags & TEXFFT_PLAN_KERNEL_PER_BATCH ? shape.batch : 1;
    }
    shape.count = tf_multiply(shape.batch, verify_parts(&shape));
    for (int axis = 0; axis < TF_AXES; axis++)
        shape.count = tf_multiply(shape.count, shape.size[axis]);
    return shape;
}

texfft_status verify_values_create(verify_values *values, const texfft_plan_desc *desc,
                                   verify_role role)
{
    *values = verify_shape(desc, role);
    values->numbers =
        calloc(tf_max(values->count, 1), values->extended ? sizeof(long double) : sizeof(double));
    return values->numbers ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

void verify_values_destroy(verify_values *values)
{
    free(values->numbers);
    values->numbers = NULL;
}

size_t verify_place(const verify_values *values, size_t value, size_t place[TF_AXES])
{
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        place[axis] = value % values->size[axis];
        value /= values->size[axis];
    }
    return value;
}

/* SplitMix64. */
uint64_t verify_random(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

double verify_uniform(uint64_t *seed, double least, double most)
{
    return least + (most - least) * (double)(verify_random(seed) >> 11) * 0x1p-53;
}

void verify_fill(const verify_values *values, double least, uint64_t *seed)
{
    for (size_t i = 0; i < values->count; i++) {
        const uint64_t bits = verify_random(seed);
        const double magnitude = least + (1 - least) * (double)(bits >> 11) * 0x1p-53;
        verify_set(values, i, magnitude * (1 - 2 * (int)(bits & 1)));
    }
}

double verify_error(const verify_values *got, const verify_values *wanted)
{
    long double miss = 0, energy = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        const long double number = verify_get(wanted, i), difference = verify_get(got, i) - number;
        miss += difference * difference;
        energy += number * number;
    }
    return (double)sqrtl(energy > 0 ? miss / energy : miss);
}
