/* Transforming doubles in single precision, without losing the detail on a pedestal. */
#pragma once

#include "arrays/steps.h"
#include "io/array.h"

/* The mean of each part of an array that is transformed on its own. */
typedef struct cli_means {
    unsigned axes;  /* A bit for each transformed axis. */
    size_t length;  /* Of one part. */
    double *values; /* Real and imaginary, for each part. The caller frees them. */
} cli_means;

/* Subtracts the means from an array of doubles. */
texfft_status cli_take_means(io_array *array, const cli_axes *axes, cli_means *means);

/* Adds them to frequency zero of the array's forward transform, in single precision. */
void cli_restore_means(io_array *spectrum, const cli_means *means, texfft_norm norm);

/* Turns doubles into floats, in place. Fails if they are too large or too small for that. */
texfft_status cli_narrow(io_array *array);
