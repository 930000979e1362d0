/* Dense arrays on the CPU, in more precision than the plan that they judge. */
#pragma once

#include "math/problem.h"

/* Value [b][i][j][k] of a tight batch. A lower rank has leading axes of length 1. */
typedef struct verify_values {
    size_t batch, size[TF_AXES];
    bool real;
    bool extended; /* The numbers are long doubles, not doubles. */
    size_t count;  /* Of numbers: two for each complex value. */
    void *numbers;
} verify_values;

typedef enum verify_role {
    VERIFY_INPUT,
    VERIFY_KERNEL,
    VERIFY_OUTPUT,
    VERIFY_SPECTRUM, /* Of a convolution's input. */
} verify_role;

/* The axis of the descriptor that `axis` of three stands for; negative where the rank lacks it. */
static inline int verify_desc_axis(const texfft_plan_desc *desc, int axis)
{
    return axis - (TF_AXES - desc->rank);
}

/* The length that is transformed along one of three axes: 1 where there is no transform. */
size_t verify_length(const texfft_plan_desc *desc, int axis);

/* The period of the Fourier transform that stands behind an axis: its length, or for a cosine or
 * sine transform, that of the data with its mirror image. */
size_t verify_period(const texfft_plan_desc *desc, int axis);

/* The product of the transformed lengths. */
size_t verify_points(const texfft_plan_desc *desc);

/* The factor that the descriptor's norm puts on the plain sum. */
long double verify_scale(const texfft_plan_desc *desc);

/* Whether the operand keeps only n / 2 + 1 values along its last axis. */
bool verify_is_half_spectrum(const texfft_plan_desc *desc, verify_role role);

/* The whole shape of an operand, whatever its extents, with no numbers. */
verify_values verify_shape(const texfft_plan_desc *desc, verify_role role);

/* The same shape, filled with zeros. */
texfft_status verify_values_create(verify_values *values, const texfft_plan_desc *desc,
                                   verify_role role);
void verify_values_destroy(verify_values *values);

static inline size_t verify_parts(const verify_values *values)
{
    return values->real ? 1 : 2;
}

static inline long double verify_get(const verify_values *values, size_t index)
{
    return values->extended ? ((const long double *)values->numbers)[index]
                            : ((const double *)values->numbers)[index];
}

static inline void verify_set(const verify_values *values, size_t index, long double number)
{
    if (values->extended)
        ((long double *)values->numbers)[index] = number;
    else
        ((double *)values->numbers)[index] = (double)number;
}

/* Splits the index of a value into its place along each axis, and returns its array. */
size_t verify_place(const verify_values *values, size_t value, size_t place[TF_AXES]);

/* A seeded stream of numbers. Any value of *seed starts one. */
uint64_t verify_random(uint64_t *seed);
double verify_uniform(uint64_t *seed, double least, double most);

/* Fills with numbers of either sign, whose magnitudes are uniform from `least` to 1. */
void verify_fill(const verify_values *values, double least, uint64_t *seed);

/* The L2 norm of got - wanted over that of wanted. NaN if either holds one. */
double verify_error(const verify_values *got, const verify_values *wanted);
