/* A mean belongs to frequency zero alone, so it can go round a transform in double precision. */
#include "arrays/narrow.h"

#include "io/samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The part that holds value `index`. *origin says whether it is the first value of that part. */
static size_t part_of(const io_shape *shape, unsigned axes, size_t index, bool *origin)
{
    size_t part = 0, parts = 1;
    *origin = true;
    for (int axis = shape->rank - 1; axis >= 0; index /= shape->size[axis--]) {
        const size_t place = index % shape->size[axis];
        if (axes >> axis & 1) {
            *origin &= place == 0;
        } else {
            part += place * parts;
            parts *= shape->size[axis];
        }
    }
    return part;
}

texfft_status cli_take_means(io_array *array, const cli_axes *axes, cli_means *means)
{
    const io_shape *shape = &array->shape;
    *means = (cli_means){.length = 1};
    for (int i = 0; i < axes->count; i++) {
        means->axes |= 1U << axes->at[i];
        means->length *= shape->size[axes->at[i]];
    }
    const size_t count = io_shape_count(shape), numbers = array->is_complex ? 2 : 1;
    const size_t width = shape->size[shape->rank - 1];
    const size_t step = means->axes >> (shape->rank - 1) ? 0 : 2; /* Of the mean, along a row. */
    means->values = calloc(count / means->length, 2 * sizeof *means->values);
    if (!means->values)
        return TF_OUT_OF_MEMORY();
    const double share = 1 / (double)means->length;
    for (int subtract = 0; subtract < 2; subtract++)
        for (size_t first = 0; first < count; first += width) {
            bool origin;
            double *mean = means->values + 2 * part_of(shape, means->axes, first, &origin);
            double *value = (double *)array->data + first * numbers;
            for (size_t x = 0; x < width; x++, mean += step)
                for (size_t i = 0; i < numbers; i++, value++)
                    if (subtract)
                        *value -= mean[i];
                    else
                        mean[i] += *value * share;
        }
    return TEXFFT_OK;
}

void cli_restore_means(io_array *spectrum, const cli_means *means, texfft_norm norm)
{
    const io_shape *shape = &spectrum->shape;
    const double length = (double)means->length;
    const double gain = norm == TEXFFT_NORM_FORWARD ? 1
                        : norm == TEXFFT_NORM_ORTHO ? sqrt(length)
                                                    : length;
    const size_t width = shape->size[shape->rank - 1];
    const size_t numbers = 2 * (means->axes >> (shape->rank - 1) ? 1 : width);
    for (size_t first = 0; first < io_shape_count(shape); first += width) {
        bool origin;
        const double *mean = means->values + 2 * part_of(shape, means->axes, first, &origin);
        float *value = (float *)spectrum->data + 2 * first;
        for (size_t i = 0; origin && i < numbers; i++)
            value[i] = (float)(value[i] + gain * mean[i]);
    }
}

texfft_status cli_narrow(io_array *array)
{
    const size_t count = io_array_bytes(array) / sizeof(double);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(((const double *)array->data)[i]);
        largest = size > largest ? size : largest;
    }
    if (largest > FLT_MAX || (largest > 0 && largest < FLT_MIN / FLT_EPSILON))
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                       "values of %.3g are beyond single precision; try --precision double",
                       largest);
    io_convert((io_run){.data = array->data, .sample = IO_FLOAT32, .stride = 1},
               (io_run){.data = array->data, .sample = IO_FLOAT64, .stride = 1}, count);
    io_array narrowed = *array;
    narrowed.precision = TEXFFT_SINGLE;
    io_array_shrink(array, &narrowed);
    return TEXFFT_OK;
}
