/* Each window is a sum of cosines, a0 - a1 cos(t) + a2 cos(2 t), over one period. */
#include "math/window.h"

#include "math/twiddle.h"

static const double coefficients[][3] = {
    [TEXFFT_WINDOW_NONE] = {1, 0, 0},
    [TEXFFT_WINDOW_HANN] = {0.5, 0.5, 0},
    [TEXFFT_WINDOW_HAMMING] = {0.54, 0.46, 0},
    [TEXFFT_WINDOW_BLACKMAN] = {0.42, 0.5, 0.08},
};

double tf_window(texfft_window window, size_t i, size_t n)
{
    const double *a = coefficients[n > 1 ? window : TEXFFT_WINDOW_NONE];
    return a[0] + a[2] * tf_twiddle(2 * (uint64_t)i, n).re - a[1] * tf_twiddle(i, n).re;
}
