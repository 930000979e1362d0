/* Convolution, its inverses and shifting, for pictures and volumes of any size. What imaging.h says
 * of every function holds here too. */
#pragma once

#include "imaging/imaging.h"

/* A kernel with more than one plane works in three dimensions, and needs a volume. Any other works
 * on each plane by itself. */
typedef struct imaging_kernel {
    /* Of any size, with the centre at half of each side, rounded down. It has one colour channel,
     * or one for each of the source's; any other counts as the mean of its colours. */
    imaging_picture weights;
    /* When the weights have no data: a Gaussian along z, y and x, in pixels, that is cut at four
     * times these as scipy.ndimage.gaussian_filter does. */
    double sigma[3];
    bool normalise; /* Scale the weights to sum 1, and refuse if they sum to zero. A PSF always is.
                     */
} imaging_kernel;

bool imaging_kernel_is_volume(const imaging_kernel *kernel);

texfft_status imaging_convolve(imaging *gpu, const imaging_picture *source,
                               const imaging_kernel *kernel, imaging_edge edge,
                               const imaging_picture *result);

typedef enum imaging_method { IMAGING_LUCY, IMAGING_WIENER } imaging_method;

typedef struct imaging_deconvolution {
    imaging_method method;
    int iterations; /* Of Richardson-Lucy; at least one. */
    double balance; /* Of Wiener's filter; more is smoother. */
    imaging_edge edge;
    double background; /* The source's constant offset, in its own units. The result has none. */
    /* The PSF's, in its units. Unless it is given, it is what imaging_psf_background() finds. */
    bool psf_background_given;
    double psf_background;
} imaging_deconvolution;

texfft_status imaging_deconvolve(imaging *gpu, const imaging_picture *source,
                                 const imaging_kernel *psf, const imaging_deconvolution *how,
                                 const imaging_picture *result);

/* The level floor that a measured PSF stands on, as a mean over its colours. It is zero for a PSF
 * that is black at its border, or still falls there. */
texfft_status imaging_psf_background(const imaging_picture *psf, double *background);

/* result(z, y, x) = source(z - shift[0], y - shift[1], x - shift[2]), by Fourier interpolation.
 * The result may have any size. Gaps move with the picture. */
texfft_status imaging_shift(imaging *gpu, const imaging_picture *source, const double shift[3],
                            imaging_edge edge, const imaging_picture *result);
