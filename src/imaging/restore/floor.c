/* A PSF's own light falls away from its centre, and an offset does not. So a border that is as
 * bright as a shell further in is a floor. */
#include "imaging/restore/floor.h"

#include <math.h>
#include <stdlib.h>

/* A shorter axis has no room for a peak and two shells. */
enum { LEAST_SIDE = 7 };

/* The inner shell lies this part of the way from the border to the centre. There wings that fall as
 * 1 / r^2 are half as bright again. */
static const double inset_share = 0.2;

/* The step between the shells may be this much of the border's level, and of the peak above it. */
static const double step_of_level = 0.25, step_of_peak = 0.02;

static int compare(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return count ? values[count / 2] : 0;
}

/* The shell is round the sides alone, since a microscope's PSF does not fade along z. */
static bool in_shell(imaging_axes size, ptrdiff_t y, ptrdiff_t x, double share)
{
    const ptrdiff_t place[] = {0, y, x};
    bool on = false;
    for (int axis = IMAGING_Y; axis <= IMAGING_X; axis++) {
        const ptrdiff_t side = size.along[axis], back = side - 1 - place[axis];
        const ptrdiff_t depth =
            (place[axis] < back ? place[axis] : back) - (ptrdiff_t)lround(share * (double)side / 2);
        if (side >= LEAST_SIDE && depth < 0)
            return false;
        on |= side >= LEAST_SIDE && depth == 0;
    }
    return on;
}

static size_t gather_shell(const double *psf, imaging_axes size, double share, double *values)
{
    size_t count = 0;
    for (ptrdiff_t z = 0; z < size.along[IMAGING_Z]; z++)
        for (ptrdiff_t y = 0; y < size.along[IMAGING_Y]; y++)
            for (ptrdiff_t x = 0; x < size.along[IMAGING_X]; x++, psf++)
                if (in_shell(size, y, x, share))
                    values[count++] = *psf;
    return count;
}

texfft_status imaging_find_floor(const double *psf, imaging_axes size, imaging_floor *floor)
{
    const ptrdiff_t perimeter = 2 * (size.along[IMAGING_Y] + size.along[IMAGING_X]);
    double *values = malloc((size_t)(perimeter * size.along[IMAGING_Z]) * sizeof *values);
    if (!values)
        return TF_OUT_OF_MEMORY();
    const double inner = median(values, gather_shell(psf, size, inset_share, values));
    const size_t count = gather_shell(psf, size, 0, values);
    const double outer = median(values, count);

    /* The median difference of two samples of Gaussian noise is 0.954 of its deviation. */
    gather_shell(psf, size, 0, values);
    for (size_t i = 1; i < count; i++)
        values[i - 1] = fabs(values[i] - values[i - 1]);
    const double noise = count ? median(values, count - 1) / 0.954 : 0;
    free(values);

    double peak = 0;
    for (size_t i = 0; i < imaging_product(size); i++)
        peak = fmax(peak, psf[i] - outer);
    const double chance = 5 * noise / sqrt((double)count + 1);
    const double step = fmin(step_of_level * outer, step_of_peak * peak + chance);
    const bool level = outer > 0 && peak > 8 * noise && peak > 0.1 * outer && inner - outer <= step;
    *floor = (imaging_floor){level ? outer : 0, noise};
    return TEXFFT_OK;
}

/* Whether the sample and its neighbours together stand out of the noise. */
static bool is_lit(const double *psf, imaging_axes size, size_t index, double noise)
{
    const imaging_block near = imaging_intersect(
        (imaging_block){imaging_plus(imaging_place_of(size, index), (imaging_axes){{-1, -1, -1}}),
                        {{3, 3, 3}}},
        (imaging_block){.size = size});
    double sum = 0;
    for (ptrdiff_t z = 0; z < near.size.along[IMAGING_Z]; z++)
        for (ptrdiff_t y = 0; y < near.size.along[IMAGING_Y]; y++) {
            const double *row =
                psf + imaging_index_of(size, imaging_plus(near.origin, (imaging_axes){{z, y, 0}}));
            for (ptrdiff_t x = 0; x < near.size.along[IMAGING_X]; x++)
                sum += row[x];
        }
    return sum > 3 * noise * sqrt((double)imaging_product(near.size));
}

/* Richardson-Lucy drops negative weights, and the positive half of the noise would be a floor. */
texfft_status imaging_remove_floor(double *psf, imaging_axes size, imaging_floor floor)
{
    const size_t count = imaging_product(size);
    bool *lit = malloc(count * sizeof *lit);
    if (!lit)
        return TF_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        psf[i] -= floor.level;
    for (size_t i = 0; i < count; i++)
        lit[i] = is_lit(psf, size, i, floor.noise);
    for (size_t i = 0; i < count; i++)
        psf[i] = lit[i] ? psf[i] : 0;
    free(lit);
    return TEXFFT_OK;
}
