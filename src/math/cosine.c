/* The taps of the eight cosine and sine transforms. Below, n is the length, and w_m is
 * exp(-2 pi i / m). */
#include "math/cosine.h"

static const double root_two = 1.41421356237309504880;

static tf_complex times(tf_complex a, tf_complex b)
{
    return (tf_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static tf_taps one_tap(size_t place, tf_complex weight)
{
    return (tf_taps){1, {{place, weight}}};
}

static tf_taps scaled(tf_taps taps, double factor)
{
    for (int i = 0; i < taps.count; i++)
        taps.at[i].weight = times(taps.at[i].weight, (tf_complex){factor, 0});
    return taps;
}

/* Where sample m of a real sequence goes. One of even length packs its even and odd samples into
 * the real and imaginary parts of a line half as long. */
static tf_tap sample_tap(size_t m, size_t length, double weight)
{
    if (length % 2 == 1)
        return (tf_tap){m, {weight, 0}};
    return (tf_tap){m / 2, m % 2 ? (tf_complex){0, weight} : (tf_complex){weight, 0}};
}

/* The taps that give Re(c V[k]), where V is the spectrum of that sequence. With Z the packed line's
 * spectrum and w = w_length^k, V[k] is (1 - i w) / 2 Z[k] + (1 + i w) / 2 conj Z[-k]. */
static tf_taps frequency_taps(size_t k, size_t length, tf_complex c)
{
    if (length % 2 == 1)
        return one_tap(k, c);
    const size_t half = length / 2;
    const tf_complex w = tf_twiddle(k, length);
    const tf_complex own = times(c, (tf_complex){(1 + w.im) / 2, -w.re / 2});
    const tf_complex mirror = times(c, (tf_complex){(1 - w.im) / 2, w.re / 2});
    return (tf_taps){2, {{k % half, own}, {(half - k % half) % half, {mirror.re, -mirror.im}}}};
}

/* Makhoul's order: the even samples, and then the odd ones backwards. */
static size_t folded(size_t j, size_t n)
{
    return j % 2 == 0 ? j / 2 : n - 1 - j / 2;
}

/* Type 1 is the spectrum of the data followed by its mirror image: the real part for the cosine,
 * and for the sine, whose image is negated and set off by zeros, minus the imaginary part. */
static tf_taps type_1(const tf_operation *operation, bool orthogonal, tf_cosine_side side,
                      size_t index)
{
    const bool sine = operation->kind == TF_SINE;
    const size_t half = tf_cosine_points(operation);
    const size_t m = index + sine;
    const bool end = m == 0 || m == half;
    const double weight = end && orthogonal ? root_two : 1;
    if (side == TF_COSINE_RESULT)
        return frequency_taps(m, 2 * half, sine ? (tf_complex){0, 1} : (tf_complex){1 / weight, 0});
    return (tf_taps){
        end ? 1 : 2,
        {sample_tap(m, 2 * half, weight), sample_tap(2 * half - m, 2 * half, sine ? -1 : 1)}};
}

/* Result k of type 2 is 2 Re(w_4n^k V[k]), where V is the spectrum of the folded data. Type 3 is
 * its transpose, and a Fourier transform is symmetric, so the same taps serve with the sides
 * swapped. */
static tf_taps type_2_or_3(const tf_operation *operation, bool orthogonal, bool frequency,
                           size_t index)
{
    const size_t n = operation->length;
    if (!frequency)
        return (tf_taps){1, {sample_tap(folded(index, n), n, 1)}};
    const double first = orthogonal ? root_two : operation->type == 3 ? 1 : 2;
    return scaled(frequency_taps(index, n, tf_twiddle(index, 4 * (uint64_t)n)),
                  index == 0 ? first : 2);
}

/* An even length pairs sample 2 m with sample n - 1 - 2 m as its imaginary part, and the results
 * come in the same pairs. An odd one is folded, with its odd samples negated. */
static tf_taps type_4(const tf_operation *operation, bool frequency, size_t index)
{
    const uint64_t n = operation->length;
    const bool odd = index % 2 == 1;
    if (n % 2 == 1 && frequency)
        return scaled(one_tap(index, tf_twiddle(2 * (uint64_t)index + 1, 8 * n)), 2);
    if (n % 2 == 1) {
        const size_t m = folded(index, operation->length);
        return scaled(one_tap(m, tf_twiddle(m, 2 * n)), odd ? -1 : 1);
    }
    const size_t m = (odd ? operation->length - 1 - index : index) / 2;
    const tf_complex w = tf_twiddle(4 * (uint64_t)m + !frequency, 8 * n);
    return scaled(one_tap(m, odd ? times(w, (tf_complex){0, 1}) : w), frequency ? 2 : 1);
}

size_t tf_cosine_points(const tf_operation *operation)
{
    const size_t n = operation->length;
    if (operation->type == 1)
        return operation->kind == TF_SINE ? n + 1 : n - 1;
    return n % 2 == 0 ? n / 2 : n;
}

int tf_cosine_terms(const tf_operation *operation, tf_cosine_side side)
{
    if (operation->type == 1)
        return 2;
    if (operation->length % 2 == 1)
        return 1;
    if (side == TF_COSINE_INPUT)
        return operation->type == 3 ? 4 : 2;
    return operation->type == 2 ? 2 : 1;
}

tf_taps tf_cosine_taps(const tf_operation *operation, bool orthogonal, tf_cosine_side side,
                       size_t index)
{
    if (operation->type == 1)
        return type_1(operation, orthogonal, side, index);

    /* A sine transform is the cosine transform of alternating samples, from the last frequency. */
    const bool frequency = (side == TF_COSINE_RESULT) != (operation->type == 3);
    const bool sine = operation->kind == TF_SINE;
    const size_t at = sine && frequency ? operation->length - 1 - index : index;
    const tf_taps taps = operation->type == 4 ? type_4(operation, frequency, at)
                                              : type_2_or_3(operation, orthogonal, frequency, at);
    return scaled(taps, sine && !frequency && index % 2 == 1 ? -1 : 1);
}
